//! Which skill a query picks by the words that they share, and the cases that test that.

mod best;
pub mod case_file;
pub mod cases;
pub mod evals;
pub mod ranking;
pub mod terms;

//! The only code that prints.

pub mod audit;
pub mod drift;
mod escape;
mod frame;
mod stream;

use std::io;

use owo_colors::OwoColorize;

pub use self::stream::{Stream, json};
use crate::exit::Refusal;

pub fn refusal(refusal: &Refusal) -> io::Result<()> {
    let width = Stream::Err.width();
    let reason = stream::wrap(&escape::line(&refusal.reason), width, &format!("{} ", "✗".red()), "  ");
    Stream::Err.print(&(reason + &stream::wrap(&escape::line(&refusal.remedy), width, "  ", "  ")))
}

//! What a rule, a profile and a finding are, and running a profile over one item.

pub mod engine;
pub mod example;
pub mod finding;
pub mod fix;
mod hit;
pub mod known;
mod merge;
pub mod profile;
mod readiness;
mod registry;
mod rule;
pub mod suppress;

pub use self::finding::Finding;
pub use self::fix::{Change, Fix};
pub use self::hit::{HIT_LIMIT, Hit, first_with_all_fixes, hits, milder_in_page};
pub use self::profile::Profile;
pub use self::registry::Registry;
pub use self::rule::{
    Check, Context, Evidence, MARKDOWN, Needs, PROMPTS, Rule, SKILLS, Severity, WITH_HOOKS,
    WITH_PAGES,
};

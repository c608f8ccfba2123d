//! The rules, by subject. Each stands with its explanation and its examples.

pub mod body;
pub mod content;
pub mod description;
pub mod expansion;
pub mod frontmatter;
pub mod headings;
pub mod keys;
pub mod layout;
pub mod links;
pub mod mentions;
pub mod names;
pub mod notation;
pub mod placement;
pub mod reading;
pub mod requirement;
pub mod tags;
pub mod tools;
pub mod values;
pub mod verification;
pub mod wording;
pub mod workflow;

/// What every file of rules uses.
mod prelude {
    pub use crate::edit::Span;
    pub use crate::lint::example::Part::*;
    pub use crate::lint::profile::Parameter;
    pub use crate::lint::prose;
    pub use crate::lint::rule::Evidence::{Pattern, Verified};
    pub use crate::lint::rule::{Context, Hit, Mend, Needs, Rule, hits};
    pub use crate::skill::{Document, Reader};
    pub use crate::words::{clip, count, thousands};

    pub const OBSERVED: &str = "Observed in Claude Code 2.1.358";
    pub const CLAUDE_DOCS: &str = "Claude Code's documentation of skills";
    pub const CODEX_DOCS: &str = "Codex's documentation, source and bug reports";
    pub const LOADERS: &str =
        "The Agent Skills specification (agentskills.io); observed in Claude Code 2.1.358";
    pub const SPECIFICATION: &str = "The Agent Skills specification (agentskills.io)";
    pub const UPLOADS: &str = "Anthropic's documentation of skill uploads";
    pub const COMMONMARK: &str = "CommonMark, and the files on disk";
    pub const AITK: &str = "The aitk standard (erclx/aitk)";
    pub const HEADINGS: &str = "The `headings` standard";
    pub const CHECKLIST: &str = "The `checklist` standard";
    pub const DISCOVERY: &str = "The `discovery` standard";
    pub const XML: &str = "The `xml` standard";
    pub const STANDARDS: &str = "Each house standard that holds it";
}

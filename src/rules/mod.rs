//! The rules about what loaders do, by subject. Each stands with its explanation and examples.

pub mod body;
pub mod calls;
pub mod description;
pub mod expansion;
pub mod frontmatter;
mod frontmatter_fixes;
pub mod grants;
pub mod hidden;
mod hook_fixes;
pub mod hooks;
pub mod keys;
pub mod links;
pub mod machine_paths;
pub mod mentions;
pub mod names;
pub mod path_refs;
pub mod placement;
pub mod plugins;
pub mod profiles;
pub mod reading;
pub mod scripts;
pub mod subagents;
pub mod upload;
pub mod values;

/// What every file of rules uses.
pub mod prelude {
    pub use crate::agent::CauseKind;
    pub use crate::check::Evidence::{Pattern, Verified};
    pub use crate::check::example::Part::*;
    pub use crate::check::{
        Change, Context, Hit, MARKDOWN, Needs, PROMPTS, Rule, SKILLS, WITH_HOOKS, WITH_PAGES,
        first_with_all_fixes, hits, milder_in_page,
    };
    pub use crate::format::{clip, count, thousands};
    pub use crate::syntax::edit::Edit;
    pub use crate::syntax::{Document, Span, english, references};
    pub(crate) use crate::words;
    pub use crate::workspace::Kind;

    // The sources that rules cite.
    pub const OBSERVED: &str = "Observed in Claude Code 2.1.358";
    pub const CLAUDE_DOCS: &str = "Claude Code's documentation of skills";
    pub const OTHER_AGENTS: &str = "Observed in Codex 0.177.3, Gemini CLI 0.72.0, OpenCode 1.19.5 \
        and Copilot CLI 1.0.102";
    pub const LOADERS: &str =
        "The Agent Skills specification (agentskills.io); observed in Claude Code 2.1.358";
    pub const SPECIFICATION: &str = "The Agent Skills specification (agentskills.io)";
    pub const UPLOADS: &str = "Anthropic's documentation of skill uploads";
    pub const COMMONMARK: &str = "CommonMark, and the files on disk";
}

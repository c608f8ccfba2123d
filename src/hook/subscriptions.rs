//! The events that `install` adds the hook to.

use crate::agent::claude_code::hooks::{SUBSCRIPTIONS, Subscription};

pub const START: &str = "SessionStart";
pub const AFTER_TOOL: &str = "PostToolUse";
/// A shell command that fails may have written files first.
pub const AFTER_FAILED_TOOL: &str = "PostToolUseFailure";

/// These stand for every tool.
const ANY_TOOL: &[&str] = &["Skill", "Bash", "Edit", "Write", "Read", "mcp__files__move"];

/// What following edits needs. Any tool may write a file.
pub static FOR_EDITS: [Subscription; 2] = [
    Subscription {
        event: AFTER_TOOL,
        matcher: None,
        values: ANY_TOOL,
    },
    Subscription {
        event: AFTER_FAILED_TOOL,
        matcher: None,
        values: ANY_TOOL,
    },
];

/// What watching loaded bodies needs of `event`, if anything.
pub fn for_bodies(event: &str) -> Option<&'static Subscription> {
    SUBSCRIPTIONS.iter().find(|needed| needed.event == event)
}

/// Each event once, with all that is needed of it.
pub fn all() -> impl Iterator<Item = &'static Subscription> {
    let others = SUBSCRIPTIONS.iter();
    let others = others.filter(|needed| needed.event != AFTER_TOOL);
    others.chain(&FOR_EDITS)
}

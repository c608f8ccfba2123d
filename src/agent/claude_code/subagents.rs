//! The agents that Claude Code 2.1.358 can start, and the names that reach them. Observed.

/// The guide is offered only in an interactive session.
#[rustfmt::skip]
pub const BUILT_IN: [&str; 6] = [
    "general-purpose", "Explore", "Plan", "claude", "statusline-setup", "claude-code-guide",
];
/// What runs a fork whose agent is not found.
pub const FALLBACK: &str = BUILT_IN[0];

/// The form in which the Agent tool compares names. A skill's `agent` key must match exactly.
pub fn as_the_tool_compares(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_'], "")
}

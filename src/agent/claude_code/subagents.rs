//! The agents that Claude Code 2.1.358 can start, what it reads in their files, and the names that
//! reach them. Observed, but for the sets of values and of tools. Those were not, and so are kept wide.

use super::EFFORT;
use super::plugin_hooks::misshapen_guards;
use crate::agent::keys::{Holds, Key, key};
use crate::agent::{Cause, CauseKind, Place};
use crate::syntax::frontmatter::FrontmatterError;
use crate::syntax::yaml::{Node, Value};
use crate::syntax::{Document, english};
use crate::words::{PAGE_NAMES, ROLE_ENDINGS};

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

/// The key that lists the only tools which a subagent has.
pub const TOOLS: &str = "tools";
pub const DENIED_TOOLS: &str = "disallowedTools";
/// The key that lists the skills whose text it starts with.
pub const PRELOADS: &str = "skills";

/// The keys of a subagent's frontmatter.
pub const KEYS: [Key; 16] = [
    key("name", Holds::Text),
    key("description", Holds::Text),
    key(TOOLS, Holds::Texts),
    key(DENIED_TOOLS, Holds::Texts),
    key(PRELOADS, Holds::Texts),
    key("model", Holds::Text),
    key("effort", EFFORT),
    key("permissionMode", Holds::Exactly(PERMISSION_MODES)),
    key("memory", Holds::Exactly(&["user", "project", "local"])),
    key("isolation", Holds::Exactly(&["worktree", "remote"])),
    key("background", Holds::Flag),
    key("hooks", Holds::Map),
    key("mcpServers", Holds::Anything),
    key("maxTurns", Holds::Anything),
    key("initialPrompt", Holds::Anything),
    key("color", Holds::Anything),
];
const PERMISSION_MODES: &[&str] = &[
    "default",
    "manual",
    "acceptEdits",
    "auto",
    "dontAsk",
    "bypassPermissions",
    "plan",
];
/// The keys that do nothing in a plugin's subagent.
pub const IGNORED_IN_PLUGINS: [&str; 3] = ["hooks", "permissionMode", "mcpServers"];
/// What becomes of a plugin's subagent whose fields cannot be read.
pub const WITHOUT_FIELDS: &str = "offers the subagent with no description, and with every tool";
pub const LOSES: &str = "does not load the subagent";

/// The built-in tools and their aliases. Some are there only in one kind of session.
const TOOL_NAMES: &str = "Agent Artifact AskUserQuestion Bash BashOutput CronCreate CronDelete \
    CronList Edit EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob Grep KillBash \
    KillShell LSP ListAgents ListMcpResourcesTool Monitor NotebookEdit PowerShell \
    PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup \
    SendMessage SendUserFile Skill StructuredOutput Task TaskCreate TaskGet TaskList TaskOutput \
    TaskStop TaskUpdate TeamCreate TeamDelete TodoWrite ToolSearch WebFetch WebSearch Workflow \
    Write";
/// The tools that earlier versions had, and whose work others now do.
pub const RETIRED_TOOLS: [&str; 5] = [
    "LS",
    "MultiEdit",
    "NotebookRead",
    "SlashCommand",
    "TodoRead",
];

pub fn tools() -> impl Iterator<Item = &'static str> {
    TOOL_NAMES.split(' ')
}

/// Whether an entry under `tools` may give a tool. Those of MCP servers are an open set.
pub fn is_tool(name: &str) -> bool {
    name == "*" || name.starts_with("mcp__") || tools().any(|tool| tool == name)
}

/// Why a project's subagent is dropped. A plugin's is loaded whatever it holds.
pub fn losses(body: &Document) -> Vec<Cause> {
    let front = &body.front;
    let at =
        |kind, span, reason: &str, fix: &str| Cause::new(kind, reason, fix).at(Place::Body(span));
    if !body.is_legible() {
        let fix = "Save it as UTF-8.";
        return vec![Cause::new(CauseKind::Encoding, "it is not text", fix)];
    }
    if let Some(error) = front.error.as_ref().filter(|_| !front.is_read()) {
        let fix = error.remedy(&body.text);
        return vec![Cause::new(CauseKind::Frontmatter, error.to_string(), fix)];
    }
    let mut losses = Vec::new();
    for (key, absent) in [
        ("name", CauseKind::MissingName),
        ("description", CauseKind::MissingDescription),
    ] {
        let span = front.span_of(key);
        if front.text(key).is_none() && !front.get(key).is_some_and(Node::is_nested) {
            losses.push(at(absent, span, &format!("there is no {key}"), "Add one."));
        } else if front.get(key).and_then(Node::string).is_none() {
            let reason = format!("`{key}` is not a string");
            losses.push(at(CauseKind::WrongType, span, &reason, "Put it in quotes."));
        }
    }
    let name = front.get("name").and_then(Node::string).unwrap_or_default();
    if name.starts_with('-') || name.contains(':') {
        let reason = "`name` starts with a hyphen or holds a colon";
        let fix = "Use letters, digits and inner hyphens.";
        losses.push(at(CauseKind::WrongType, front.span_of("name"), reason, fix));
    }
    if let Some((reason, fix)) = front.get("hooks").and_then(fatal_hooks) {
        losses.push(at(
            CauseKind::WrongType,
            front.span_of("hooks"),
            reason,
            fix,
        ));
    }
    losses
}

/// The reason and the fix, if `hooks` costs the subagent. Other faults cost only the hook.
pub fn fatal_hooks(table: &Node) -> Option<(&'static str, &'static str)> {
    if table.is_map() {
        let reason = "a hook that may guard a tool has the wrong shape";
        let fix = "Give the event a list of entries, each with its own `hooks` list.";
        return (!misshapen_guards(table).is_empty()).then_some((reason, fix));
    }
    let fix = "Remove it, or make it a map from each event to a list of entries.";
    (!matches!(table.value(), Value::Null)).then_some(("`hooks` is not a map", fix))
}

/// Whether a file among the subagents was written for people, or to be read by one of them.
pub fn is_page(body: &Document) -> bool {
    let front = &body.front;
    let stem = body.path.file_stem().unwrap_or_default().to_string_lossy();
    let has_page_name = stem.starts_with('_')
        || (stem.contains(char::is_uppercase) && !stem.contains(char::is_lowercase))
        || english::is_any(&stem, PAGE_NAMES);
    if !body.is_legible() || front.text("name").is_some() {
        return false;
    }
    let has_own_keys = KEYS.iter().any(|key| front.get(key.name).is_some());
    let is_broken = !front.is_read() && front.error != Some(FrontmatterError::Missing);
    let is_named_for_a_role =
        !body.text.trim().is_empty() && ROLE_ENDINGS.iter().any(|ending| stem.ends_with(ending));
    has_page_name || !(has_own_keys || is_broken || is_named_for_a_role || gives_a_role(body))
}

/// Whether the text opens by telling its reader what it is, as a system prompt does.
fn gives_a_role(body: &Document) -> bool {
    const OPENING_LINES: usize = 3;
    let lines = body.lines().map(|(_, line)| line.trim());
    let mut opening = lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .take(OPENING_LINES);
    opening.any(|line| {
        let is_aside = ["You can ", "You may "]
            .iter()
            .any(|start| line.starts_with(start));
        !is_aside
            && ["You ", "Your ", "name: "]
                .iter()
                .any(|start| line.starts_with(start))
    })
}

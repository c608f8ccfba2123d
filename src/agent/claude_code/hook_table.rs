//! The table of hooks in a skill's frontmatter or a plugin's `hooks.json`, as Claude Code 2.1.358
//! reads it. Observed.

use super::firing;
use super::hooks::SUBSCRIPTIONS;
use crate::syntax::Span;
use crate::syntax::yaml::{self, Node, Value};

/// The events whose matcher is held against the name of a tool.
#[rustfmt::skip]
const TOOL_EVENTS: &[&str] = &[
    "PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied",
];
#[rustfmt::skip]
const OTHER_EVENTS: &[&str] = &[
    "PostToolBatch", "Notification", "UserPromptSubmit", "UserPromptExpansion", "SessionStart",
    "SessionEnd", "Stop", "StopFailure", "SubagentStart", "SubagentStop", "PreCompact",
    "PostCompact", "Setup", "TeammateIdle", "TaskCreated", "TaskCompleted", "Elicitation",
    "ElicitationResult", "ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded",
    "CwdChanged", "FileChanged", "DirectoryAdded", "MessageDisplay", "PreModelSwitch",
    "PostModelSwitch",
];
/// Each type of hook, and the text that it cannot do without.
const TYPES: &[(&str, &str)] = &[
    ("command", "command"),
    ("prompt", "prompt"),
    ("agent", "prompt"),
    ("http", "url"),
    ("mcp_tool", "tool"),
];
/// The tools that matchers most often name. The set is open.
#[rustfmt::skip]
const TOOLS: &[&str] = &[
    "Bash", "Edit", "Write", "Read", "Glob", "Grep", "NotebookEdit", "WebFetch", "WebSearch",
    "Agent", "Skill",
];
/// Aliases can repeat a list many times over, so a table is read only this far.
const MOST_PARTS: usize = 1000;

/// What a table of hooks holds.
#[derive(Default)]
pub struct Table<'a> {
    /// The hooks that the client accepts.
    pub hooks: Vec<Hook<'a>>,
    /// Each place that keeps a hook from firing.
    pub flaws: Vec<(Span, Flaw<'a>)>,
    /// Whether it has more than was read.
    pub is_cut: bool,
    entries_read: usize,
}

/// One thing that is done at an event.
pub struct Hook<'a> {
    /// The map with its `type` and the rest.
    pub fields: &'a Node,
    event: &'a str,
    matcher: Option<&'a str>,
}

/// Why a hook never fires.
pub enum Flaw<'a> {
    /// The table is a list.
    NotByEvent,
    UnknownEvent(&'a str),
    /// The value of an event is not a list.
    EventNotList,
    /// An entry of that list has no `hooks` list of its own.
    NoInnerList,
    UnknownType,
    /// The key, and what it must hold.
    BadField(&'static str, &'static str),
    /// The matcher has this tool's name in another letter case.
    MatcherCase(&'static str),
    /// The matcher is a grant, a condition or a glob.
    MatcherNotName,
    /// The matcher names an MCP server, and none of its tools.
    MatcherIsServer,
    /// The matcher lets none of these values through.
    MatcherMisses(&'static [&'static str]),
}

pub fn events() -> impl Iterator<Item = &'static str> {
    TOOL_EVENTS.iter().chain(OTHER_EVENTS).copied()
}

impl<'a> Hook<'a> {
    /// The text of its `command`, and where that is written.
    pub fn command(&self) -> Option<(&'a str, Span)> {
        if self.fields.get("type")?.scalar()? != "command" {
            return None;
        }
        let command = self.fields.get("command")?;
        Some((command.scalar()?, command.span.clone()))
    }

    /// With these, `command` is a program that is started with no shell.
    pub fn arguments(&self) -> Option<Vec<&'a str>> {
        let arguments = self.fields.get("args")?.items();
        Some(arguments.iter().filter_map(Node::scalar).collect())
    }

    /// What it does, and where that is written: a command with its arguments, or else its type and
    /// the text that this needs.
    pub fn action(&self) -> Option<(String, Span)> {
        if let Some((command, span)) = self.command() {
            let mut words = vec![command];
            words.extend(self.arguments().unwrap_or_default());
            return Some((words.join(" "), span));
        }
        let written = self.fields.get("type")?.scalar()?;
        let (_, key) = TYPES.iter().find(|(name, _)| *name == written)?;
        let text = self.fields.get(key)?;
        Some((format!("{written}: {}", text.scalar()?), text.span.clone()))
    }

    /// Whether it asks a model, and runs nothing itself.
    pub fn is_prompt(&self) -> bool {
        let written = self.fields.get("type").and_then(Node::scalar);
        matches!(written, Some("prompt" | "agent"))
    }

    /// Its event, with the matcher and the condition that narrow it.
    pub fn when(&self) -> String {
        let mut when = match self.matcher {
            None | Some("" | "*") => self.event.to_owned(),
            Some(matcher) => format!("{}({matcher})", self.event),
        };
        if let Some(condition) = self.fields.get("if").and_then(Node::string) {
            when += &format!(" if {condition}");
        }
        when
    }

    pub fn is_powershell(&self) -> bool {
        self.fields.get("shell").and_then(Node::scalar) == Some("powershell")
    }
}

impl<'a> Table<'a> {
    /// `table` is the value of the `hooks` key: a map from events to lists.
    pub fn read(table: &'a Node) -> Self {
        let mut read = Self::default();
        if table.pairs().is_empty() && table.items().iter().any(has_fields) {
            read.flag(table, Flaw::NotByEvent);
        }
        for (key, entries) in table.pairs() {
            let event = key.scalar().unwrap_or_default();
            if !events().any(|known| known == event) {
                // A description or a comment holds no hook to lose.
                if entries.items().iter().any(has_fields) {
                    read.flag(key, Flaw::UnknownEvent(event));
                }
                continue;
            }
            match entries.value() {
                Value::List(entries) => {
                    for entry in entries {
                        read.add_entry(event, entry);
                    }
                }
                Value::Null => {}
                _ => read.flag(key, Flaw::EventNotList),
            }
        }
        read
    }

    fn flag(&mut self, node: &Node, flaw: Flaw<'a>) {
        self.flaws.push((node.span.clone(), flaw));
    }

    fn add_entry(&mut self, event: &'a str, entry: &'a Node) {
        self.entries_read += 1;
        if self.entries_read + self.hooks.len() + self.flaws.len() > MOST_PARTS {
            self.is_cut = true;
            return;
        }
        let Some(Value::List(hooks)) = entry.get("hooks").map(Node::value) else {
            return self.flag(first_key(entry), Flaw::NoInnerList);
        };
        if let Some((key, matcher)) = entry.pair("matcher") {
            let Value::Text(text) = matcher.value() else {
                return self.flag(key, Flaw::BadField("matcher", "text"));
            };
            if let Some(flaw) = matcher_flaw(event, text) {
                self.flag(matcher, flaw);
            }
        }
        for fields in hooks {
            match field_flaw(fields) {
                Some(flaw) => self.flag(first_key(fields), flaw),
                None => self.hooks.push(Hook {
                    fields,
                    event,
                    matcher: entry.get("matcher").and_then(Node::string),
                }),
            }
        }
    }
}

fn has_fields(node: &Node) -> bool {
    !node.pairs().is_empty()
}

/// Where a finding about a whole map points.
fn first_key(map: &Node) -> &Node {
    map.pairs().first().map_or(map, |(key, _)| key)
}

fn field_flaw(fields: &Node) -> Option<Flaw<'static>> {
    let written = fields.get("type").and_then(Node::scalar);
    let Some((_, needed)) = TYPES.iter().find(|(name, _)| Some(*name) == written) else {
        return Some(Flaw::UnknownType);
    };
    if !matches!(fields.get(needed).map(Node::value), Some(Value::Text(_))) {
        return Some(Flaw::BadField(needed, "text"));
    }
    match fields.get("timeout")?.value() {
        Value::Number(seconds) if yaml::number(seconds).is_none_or(|seconds| seconds > 0.0) => None,
        _ => Some(Flaw::BadField("timeout", "a number above 0")),
    }
}

fn matcher_flaw(event: &str, matcher: &str) -> Option<Flaw<'static>> {
    if TOOL_EVENTS.contains(&event) {
        return tool_matcher_flaw(matcher);
    }
    if event != "SessionStart" {
        return None;
    }
    let values = SUBSCRIPTIONS
        .iter()
        .find(|subscription| subscription.event == event)?
        .values;
    if values.iter().all(|value| misses(matcher, value)) {
        return Some(Flaw::MatcherMisses(values));
    }
    None
}

fn misses(matcher: &str, value: &str) -> bool {
    firing::accepts(matcher, value) == Some(false)
}

fn tool_matcher_flaw(matcher: &str) -> Option<Flaw<'static>> {
    if (matcher.starts_with('*') && matcher != "*") || matcher.contains("==") {
        return Some(Flaw::MatcherNotName);
    }
    let names: Vec<&str> = matcher.split(['|', ',']).map(str::trim).collect();
    for tool in TOOLS {
        let has_more = names
            .iter()
            .any(|name| name.starts_with(&format!("{tool} ")));
        if has_more || is_grant_of(tool, matcher) {
            return Some(Flaw::MatcherNotName);
        }
        if names.iter().any(|name| name.eq_ignore_ascii_case(tool)) && misses(matcher, tool) {
            return Some(Flaw::MatcherCase(tool));
        }
    }
    let mut mcp_names = names.iter().filter_map(|name| name.strip_prefix("mcp__"));
    if firing::is_list_of_names(matcher) && mcp_names.any(|name| !name.contains("__")) {
        return Some(Flaw::MatcherIsServer);
    }
    None
}

/// `Bash(git *)` or `Edit(*.rs)`, and not such an expression as `Bash(Output)?`.
fn is_grant_of(tool: &str, matcher: &str) -> bool {
    let Some((_, inside)) = matcher.split_once(&format!("{tool}(")) else {
        return false;
    };
    inside.starts_with(|c: char| c.is_ascii_lowercase() || "*/".contains(c))
        && !inside.contains(")?")
}

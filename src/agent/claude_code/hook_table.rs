//! The table of hooks in a skill's frontmatter or a plugin's `hooks.json`, as Claude Code 2.1.358
//! reads it. Observed.

use super::firing;
use super::hooks::SUBSCRIPTIONS;
use super::shape::Shape::{self, All, Open, Such};
use super::shape::{BOOLEAN, Fault, OBJECT, TEXT, TEXT_BY_NAME, TEXTS, URL};
use super::shape::{may, need, one_of, text};
use crate::syntax::Span;
use crate::syntax::yaml::{Node, Value};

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
/// The events that have no conversation for a hook to ask a model about.
const EVENTS_WITHOUT_MODEL: &[&str] = &["SessionStart", "Setup", "SessionEnd"];
/// Each type of hook, the key that says what it does, and its own fields.
const TYPES: &[(&str, &str, Shape)] = &[
    ("command", "command", COMMAND),
    ("prompt", "prompt", PROMPT),
    ("agent", "prompt", AGENT),
    ("http", "url", HTTP),
    ("mcp_tool", "tool", MCP_TOOL),
];
const COMMAND: Shape = Open(&[
    need("command", TEXT),
    may("args", TEXTS),
    may("shell", one_of(&["bash", "powershell"])),
    may("async", BOOLEAN),
    may("asyncRewake", BOOLEAN),
]);
const PROMPT: Shape = All(&[AGENT, Open(&[may("continueOnBlock", BOOLEAN)])]);
const AGENT: Shape = Open(&[need("prompt", TEXT), may("model", TEXT)]);
const HTTP: Shape = Open(&[
    need("url", URL),
    may("headers", TEXT_BY_NAME),
    may("allowedEnvVars", TEXTS),
]);
const MCP_TOOL: Shape = Open(&[
    need("tool", TEXT),
    need("server", TEXT),
    may("input", OBJECT),
]);
/// The fields of every type.
const COMMON: Shape = Open(&[
    may("timeout", SECONDS),
    may("if", TEXT),
    may("statusMessage", TEXT),
    may("once", BOOLEAN),
]);
const SECONDS: Shape = Such(
    |node| matches!(node.value(), Value::Number(_)) && node.number().is_none_or(|n| n > 0.0),
    "`{}` does not hold a number above 0",
    "Set `{}` to a number above 0.",
);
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
    BadField(Fault),
    /// It has an `if`, and its event has no tool to hold that against.
    ConditionWithoutTool,
    /// It asks a model, and its event has no conversation.
    PromptWithoutModel,
    /// A command for a shell holds one of the plugin's options.
    OptionInShell,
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
        let (_, key, _) = TYPES.iter().find(|(name, ..)| *name == written)?;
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

    /// Why it never runs, though the client accepts it.
    fn why_idle(&self) -> Option<(Span, Flaw<'a>)> {
        if let Some((key, condition)) = self.fields.pair("if")
            && !text(condition).is_empty()
            && !TOOL_EVENTS.contains(&self.event)
        {
            return Some((key.span.clone(), Flaw::ConditionWithoutTool));
        }
        if self.is_prompt() && EVENTS_WITHOUT_MODEL.contains(&self.event) {
            return Some((
                self.fields.get("type")?.span.clone(),
                Flaw::PromptWithoutModel,
            ));
        }
        let (command, span) = self.command()?;
        (command.contains("${user_config.") && self.arguments().is_none())
            .then_some((span, Flaw::OptionInShell))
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
            if let Some(fault) = TEXT.faults("matcher", matcher).pop() {
                return self.flag(key, Flaw::BadField(fault));
            }
            if let Some(flaw) = matcher_flaw(event, text(matcher)) {
                self.flag(matcher, flaw);
            }
        }
        for fields in hooks {
            if let Some(flaw) = field_flaw(fields) {
                self.flag(first_key(fields), flaw);
                continue;
            }
            let hook = Hook {
                fields,
                event,
                matcher: entry.get("matcher").and_then(Node::string),
            };
            self.flaws.extend(hook.why_idle());
            self.hooks.push(hook);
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
    let Some((.., own)) = TYPES.iter().find(|(name, ..)| Some(*name) == written) else {
        return Some(Flaw::UnknownType);
    };
    let mut faults = [*own, COMMON]
        .into_iter()
        .flat_map(|shape| shape.faults("", fields));
    faults.next().map(Flaw::BadField)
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

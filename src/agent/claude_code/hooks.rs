//! The hook events of Claude Code 2.1.358: what each one gives a command, and what it takes back.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::variables;
use crate::format;
use crate::fs::paths;
use crate::machine::Machine;
use crate::syntax::{edit, text};

/// The most text that a hook may give the model, in UTF-16 units. Documented.
pub const CONTEXT_LIMIT: usize = 10_000;

/// The settings of a project or a user, in its `.claude`.
pub const SETTINGS: &str = "settings.json";
/// The settings of a project that are not shared.
pub const LOCAL_SETTINGS: &str = "settings.local.json";

/// The tool with which the model invokes a skill.
const SKILL_TOOL: &str = "Skill";
/// An invoked name is cut to this many characters.
const NAME_LIMIT: usize = 300;

/// An event as a settings file names it.
pub struct Subscription {
    pub event: &'static str,
    /// Narrows the event to the times that it concerns a skill.
    pub matcher: Option<&'static str>,
    /// The values that a matcher is held against, and must let through. Empty if it is ignored.
    pub values: &'static [&'static str],
}

/// The events that together show a conversation's turns and the skills that it invokes.
pub const SUBSCRIPTIONS: [Subscription; 4] = [
    Subscription {
        event: "SessionStart",
        matcher: None,
        values: &["startup", "resume", "clear", "compact", "fork"],
    },
    Subscription {
        event: "UserPromptSubmit",
        matcher: None,
        values: &[],
    },
    Subscription {
        event: "UserPromptExpansion",
        matcher: None,
        // Any name may be typed. These two have no letter in common, and stand for them all.
        values: &["q", "my-plugin:tidy"],
    },
    Subscription {
        event: "PostToolUse",
        matcher: Some(SKILL_TOOL),
        values: &[SKILL_TOOL],
    },
];

/// The setting that stops every hook.
pub const OFF_SWITCH: &str = "disableAllHooks";

/// The value of [`OFF_SWITCH`] in one settings file.
pub struct Switch {
    pub file: PathBuf,
    pub is_off: bool,
}

/// The file that has hooks switched off, if one has. The local settings have the last word, but
/// the project's shared ones cannot undo the user's.
pub fn switched_off_by(switches: &[Switch]) -> Option<&Path> {
    let local = switches
        .iter()
        .find(|switch| switch.file.ends_with(LOCAL_SETTINGS));
    let deciding = local.or(switches.iter().find(|switch| switch.is_off))?;
    if deciding.is_off {
        Some(&deciding.file)
    } else {
        None
    }
}

/// One run of a hook, as its stdin describes it.
pub struct Event {
    /// The client's name for the event, which a reply must repeat.
    pub name: String,
    pub kind: EventKind,
    /// The conversation's id. It survives a resume.
    pub session: String,
    /// Set inside a subagent, whose conversation is its own.
    pub subagent: Option<String>,
    pub cwd: Option<PathBuf>,
    /// `None` inside a subagent: the event names its parent's, which does not hold its loads.
    pub transcript: Option<PathBuf>,
}

/// What happened to the conversation.
#[derive(PartialEq, Eq)]
pub enum EventKind {
    Started,
    /// A resume or a fork.
    Resumed,
    Cleared,
    Compacted,
    Prompted,
    Invoked(Invocation),
}

/// The user or the model invoked a skill.
#[derive(PartialEq, Eq)]
pub struct Invocation {
    pub name: String,
    /// `None` if the event does not tell.
    pub arguments: Option<String>,
    /// The id of the tool call or the prompt, which the transcript repeats.
    pub call: Option<String>,
}

/// Why some input is no event.
#[derive(Debug, thiserror::Error)]
pub enum EventError {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("it has no {0}")]
    MissingField(&'static str),
}

/// Loosely typed, so that a field which changes its shape is only absent.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    hook_event_name: Value,
    session_id: Value,
    agent_id: Value,
    cwd: Value,
    transcript_path: Value,
    source: Value,
    command_name: Value,
    command_args: Value,
    prompt_id: Value,
    tool_use_id: Value,
    tool_name: Value,
    tool_input: Value,
}

impl Event {
    /// `None` for an event that is of no [`EventKind`].
    pub fn parse(input: &[u8]) -> Result<Option<Self>, EventError> {
        let fields: Fields = serde_json::from_str(&text::from_bytes(input))?;
        let Some(name) = non_empty(&fields.hook_event_name) else {
            return Err(EventError::MissingField("hook_event_name"));
        };
        let Some(kind) = kind_of(name, &fields) else {
            return Ok(None);
        };
        let Some(session) = fields.session_id.as_str() else {
            return Err(EventError::MissingField("session_id"));
        };
        let subagent = non_empty(&fields.agent_id);
        let transcript = match subagent {
            Some(_) => None,
            None => non_empty(&fields.transcript_path),
        };
        Ok(Some(Self {
            name: name.to_owned(),
            kind,
            session: session.to_owned(),
            subagent: subagent.map(str::to_owned),
            cwd: non_empty(&fields.cwd).map(PathBuf::from),
            transcript: transcript.map(PathBuf::from),
        }))
    }

    /// The top of the project. The event's own `cwd` moves when the model changes folder.
    pub fn project(&self, machine: &Machine) -> PathBuf {
        if let Some(project) = machine.folder(variables::PROJECT_DIR) {
            return project;
        }
        paths::join(&machine.cwd, self.cwd.as_deref().unwrap_or(&machine.cwd))
    }
}

/// What a hook prints for `context` to reach the model, after the event of this name.
pub fn reply(event: &str, context: &str) -> Value {
    json!({
        "hookSpecificOutput": { "hookEventName": event, "additionalContext": context }
    })
}

fn kind_of(event: &str, fields: &Fields) -> Option<EventKind> {
    match event {
        "SessionStart" => Some(match fields.source.as_str() {
            Some("startup") => EventKind::Started,
            Some("clear") => EventKind::Cleared,
            Some("compact") => EventKind::Compacted,
            _ => EventKind::Resumed,
        }),
        "UserPromptSubmit" => Some(EventKind::Prompted),
        "UserPromptExpansion" => invoked(
            &fields.command_name,
            fields.command_args.as_str(),
            &fields.prompt_id,
        ),
        "PostToolUse" => match fields.tool_name.as_str() {
            Some(SKILL_TOOL) | None => invoked_by_model(fields),
            Some(_) => None,
        },
        _ => None,
    }
}

fn invoked_by_model(fields: &Fields) -> Option<EventKind> {
    let mut arguments = fields.tool_input["args"].as_str();
    // The record of a whole call has its id, and leaves `args` out only if there were none.
    if fields.tool_use_id.is_string() && fields.tool_input["args"].is_null() {
        arguments = Some("");
    }
    invoked(&fields.tool_input["skill"], arguments, &fields.tool_use_id)
}

fn invoked(name: &Value, arguments: Option<&str>, call: &Value) -> Option<EventKind> {
    let name = non_empty(name)?.trim().trim_start_matches('/');
    Some(EventKind::Invoked(Invocation {
        name: format::clip(name, NAME_LIMIT),
        arguments: arguments.map(|arguments| edit::fold_line_ends(arguments).into_owned()),
        call: non_empty(call).map(str::to_owned),
    }))
}

fn non_empty(field: &Value) -> Option<&str> {
    field.as_str().filter(|text| !text.is_empty())
}

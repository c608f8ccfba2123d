//! A tool call that has ended, as Claude Code 2.1.358 describes it to a hook. Observed.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Deserialize;
use serde_json::Value;

use super::mentions::path_words;
use crate::agent::claude_code::variables;
use crate::fs::{Disk, Files, paths};
use crate::hook::body::Stamp;
use crate::hook::subscriptions::{AFTER_FAILED_TOOL, AFTER_TOOL};
use crate::machine::Machine;
use crate::syntax::text;

/// The tools that write the one file which they name.
const EDITORS: &[&str] = &["Write", "Edit", "MultiEdit", "NotebookEdit"];
const READER: &str = "Read";
/// The tools that write no file of a project. Some wait for a person, who may edit meanwhile, and
/// a subagent's own calls have events of their own.
const OTHER_WORK: &[&str] = &[
    "Skill",
    "Agent",
    "Task",
    "Workflow",
    "Glob",
    "Grep",
    "LSP",
    "WebFetch",
    "WebSearch",
    "ToolSearch",
    "TodoWrite",
    "AskUserQuestion",
    "ExitPlanMode",
];
/// How much of each argument is searched for paths, in bytes.
const ARGUMENT_LIMIT: usize = 32 << 10;
/// How many of those paths are looked at.
const MOST_PATHS: usize = 100;

/// One run of the hook after a tool call.
pub struct ToolEvent {
    /// The client's name for the event, which a reply must repeat.
    pub name: String,
    /// A subagent has its parent's.
    pub session: String,
    pub project: PathBuf,
    /// It follows the shell and the worktree that the agent is in.
    pub cwd: PathBuf,
    pub action: Action,
}

/// What may have been done to the files since the hook last looked.
pub enum Action {
    /// No tool ran, so each change is another's.
    Waited,
    /// A file was read, or an edit of it failed. Links in the path are resolved.
    Read(PathBuf),
    Wrote(PathBuf),
    /// The shell, or any other tool that does not say what it writes.
    Ran {
        /// By the time that it took, so a little later than in truth.
        started: Option<SystemTime>,
        /// The words of its input that may be paths.
        named: Vec<PathBuf>,
    },
}

/// Loosely typed, so that a field which changes its shape is only absent.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    hook_event_name: Value,
    session_id: Value,
    cwd: Value,
    tool_name: Value,
    tool_input: Value,
    duration_ms: Value,
}

impl ToolEvent {
    /// `None` for any other input, and for a call that has nothing to do with files.
    pub fn parse(input: &[u8], machine: &Machine) -> Option<Self> {
        let fields: Fields = serde_json::from_str(&text::from_bytes(input)).ok()?;
        let name = fields.hook_event_name.as_str()?;
        let tool = fields.tool_name.as_str()?;
        if ![AFTER_TOOL, AFTER_FAILED_TOOL].contains(&name) || OTHER_WORK.contains(&tool) {
            return None;
        }
        let cwd = paths::join(&machine.cwd, Path::new(fields.cwd.as_str().unwrap_or(".")));
        let action = if tool == READER || EDITORS.contains(&tool) {
            let given = &fields.tool_input;
            let file = given["file_path"].as_str();
            let file = machine.expand_home(file.or(given["notebook_path"].as_str())?, &cwd);
            let file = Disk.real_path(&file).ok()?;
            if tool == READER || name == AFTER_FAILED_TOOL {
                Action::Read(file)
            } else {
                Action::Wrote(file)
            }
        } else {
            let took = fields.duration_ms.as_u64().map(Duration::from_millis);
            Action::Ran {
                started: took.and_then(|took| SystemTime::now().checked_sub(took)),
                named: paths_in(&fields.tool_input, machine, &cwd),
            }
        };
        Some(Self {
            name: name.to_owned(),
            session: fields.session_id.as_str()?.to_owned(),
            project: (machine.folder(variables::PROJECT_DIR)).unwrap_or_else(|| cwd.clone()),
            cwd,
            action,
        })
    }
}

impl Action {
    /// The one file that the call was about, if it says.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Read(file) | Self::Wrote(file) => Some(file),
            Self::Waited | Self::Ran { .. } => None,
        }
    }

    /// Each path that the call names.
    pub fn named(&self) -> &[PathBuf] {
        match self {
            Self::Waited => &[],
            Self::Read(file) | Self::Wrote(file) => std::slice::from_ref(file),
            Self::Ran { named, .. } => named,
        }
    }

    /// From when on a change may be this call's, if that is known.
    pub fn started(&self) -> Option<SystemTime> {
        match self {
            Self::Waited | Self::Read(_) => None,
            Self::Wrote(file) => Some(Stamp::of(file).changed_at()),
            Self::Ran { started, .. } => *started,
        }
    }
}

fn paths_in(tool_input: &Value, machine: &Machine, cwd: &Path) -> Vec<PathBuf> {
    let arguments = tool_input
        .as_object()
        .into_iter()
        .flat_map(|input| input.values());
    let mut named = Vec::new();
    for argument in arguments.filter_map(Value::as_str) {
        let argument = &argument[..argument.floor_char_boundary(ARGUMENT_LIMIT)];
        // A path with a space in it is a whole argument, or stands in quotes.
        let quoted = argument.split(['"', '\'']);
        let quoted = quoted.filter(|part| part.contains(' ') && part.contains('/'));
        for word in path_words(argument).chain(quoted) {
            let path = paths::join(cwd, &machine.expand_home(word, cwd));
            if named.len() < MOST_PATHS && !named.contains(&path) {
                named.push(path);
            }
        }
    }
    named
}

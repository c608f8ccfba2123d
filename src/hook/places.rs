//! The folders that the environment names.

use std::path::PathBuf;

use crate::exit::{Answer, Refusal};

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

fn home() -> Option<PathBuf> {
    std::env::home_dir().filter(|path| path.is_absolute())
}

/// Claude Code sets it for hooks. An event's `cwd` follows the agent's `cd`.
pub fn project() -> Option<PathBuf> {
    variable("CLAUDE_PROJECT_DIR")
}

/// The user's own `.claude`.
pub fn claude() -> Option<PathBuf> {
    variable("CLAUDE_CONFIG_DIR").or_else(|| Some(home()?.join(".claude")))
}

pub fn conversations() -> Answer<PathBuf> {
    let platform = || match std::env::consts::OS {
        "windows" => variable("LOCALAPPDATA"),
        "macos" => Some(home()?.join("Library/Application Support")),
        _ => Some(home()?.join(".local/state")),
    };
    let state = variable("XDG_STATE_HOME").or_else(platform);
    let state = state.ok_or_else(|| {
        Refusal::new("there is no folder to keep the hook's state in", "Set HOME or XDG_STATE_HOME.")
    })?;
    Ok(state.join("skills").join("conversations"))
}

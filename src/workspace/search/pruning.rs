//! The folders that tools fill. A walk stays out of them, unless git tracks something there.

use std::path::Path;

use super::is_in_skills_folder;
use crate::fs::{BODY, Entry, Files, find};

/// Whether a walk passes over `folder` for its name.
pub fn is_pruned(files: &dyn Files, folder: &Path) -> bool {
    is_tool_folder(folder) && (folder.ends_with(".git") || !files.is_tracked(folder))
}

/// A skill may still be called `target` or `venv`.
pub fn is_tool_folder(folder: &Path) -> bool {
    match folder.file_name().and_then(|name| name.to_str()) {
        Some(".git" | "node_modules" | "__pycache__") => true,
        Some("target" | "venv" | ".venv") => !is_in_skills_folder(folder),
        Some("worktrees") => folder.ends_with(".claude/worktrees"),
        _ => false,
    }
}

/// Whether a walk passes over `folder` for the `entries` that it holds.
pub fn is_virtual_environment(files: &dyn Files, folder: &Path, entries: &[Entry]) -> bool {
    let holds = |name| find(entries, name).is_some();
    (holds("pyvenv.cfg") || holds("conda-meta")) && !holds(BODY) && !files.is_tracked(folder)
}

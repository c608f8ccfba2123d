//! The folders whose edits are followed. Each is checked as `skills lint` would check it there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::tool_call::Action;
use crate::agent::{self, claude_code, plugins};
use crate::fs::{BODY, Disk, FileKind, Files, paths};
use crate::hook::body::identity;
use crate::machine::Machine;
use crate::workspace::search::is_tool_folder;

/// A folder with more folders below it, and no checkout, is taken for a store of other things.
const MOST_FOLDERS: usize = 5000;

/// The project, the user's own `.claude`, and any other checkout that the agent is working in.
pub fn around(machine: &Machine, project: &Path, cwd: &Path, action: &Action) -> BTreeSet<PathBuf> {
    let project = identity(project);
    let user = user_folder(machine);
    let mut roots = BTreeSet::new();
    let named = action.named().iter().filter(|path| has_telling_name(path));
    for place in named.map(PathBuf::as_path).chain([cwd]) {
        if let Some(top) = paths::checkout_root(place).map(identity)
            && Some(&*top) != paths::checkout_root(&project)
            // The client keeps its clones of marketplaces there.
            && user.as_ref().is_none_or(|user| !top.starts_with(user))
        {
            roots.insert(top);
        }
    }
    roots.extend(user);
    roots.insert(project);
    roots
}

/// What is searched under `root`. Not all of it need be there.
pub fn starts(machine: &Machine, root: &Path) -> Vec<PathBuf> {
    let folder = if user_folder(machine).is_some_and(|user| user == root) {
        root.to_owned()
    } else if machine.is_home(root) || (paths::checkout_root(root).is_none() && is_vast(root)) {
        root.join(claude_code::FOLDER)
    } else {
        return vec![root.to_owned()];
    };
    claude_code::PROMPT_FOLDERS
        .iter()
        .map(|name| folder.join(name))
        .collect()
}

/// Whether one of the names in `path` shows that it leads to a skill or a plugin.
pub fn has_telling_name(path: &Path) -> bool {
    path.iter().map(Path::new).any(|name| {
        let known = [BODY]
            .iter()
            .chain(&claude_code::PROMPT_FOLDERS)
            .chain(&plugins::MANIFEST_FOLDERS);
        known.map(Path::new).any(|known| name == known) || agent::is_agent_folder(name)
    })
}

fn user_folder(machine: &Machine) -> Option<PathBuf> {
    Disk.real_path(&claude_code::user_folder(machine)?).ok()
}

fn is_vast(root: &Path) -> bool {
    let mut pending = vec![root.to_owned()];
    for _ in 0..MOST_FOLDERS {
        let Some(folder) = pending.pop() else {
            return false;
        };
        for entry in Disk.list(&folder).unwrap_or_default() {
            let path = folder.join(&entry.name);
            if entry.kind == FileKind::Folder && !entry.linked && !is_tool_folder(&path) {
                pending.push(path);
            }
        }
    }
    true
}

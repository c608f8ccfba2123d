//! The links in an agent's folders that git wrote as text files, as it does by default on Windows.

use std::path::{Path, PathBuf};

use crate::agent::install::command;
use crate::agent::setup::{Content, Scope, Setup};
use crate::agent::{Cause, CauseKind};
use crate::fs::{Disk, FileKind, Files, links, paths};

/// A text file that stands where a link was meant to.
pub struct TextLink {
    path: PathBuf,
    pub target: PathBuf,
}

/// Those that stand for a project's skills folder, for the folder above it, or for a skill in it.
pub fn find(setup: &Setup) -> Vec<TextLink> {
    let mut found = Vec::new();
    for source in &setup.sources {
        if source.scope != Scope::Project || source.holds != Content::Skills {
            continue;
        }
        let Ok(entries) = Disk.list(&source.path) else {
            let folders = source.path.ancestors().take(2);
            found.extend(folders.filter_map(TextLink::at));
            continue;
        };
        for entry in entries.iter().filter(|entry| entry.kind == FileKind::File) {
            found.extend(TextLink::at(&source.path.join(&entry.name)));
        }
    }
    found
}

/// Whether one stands at `path`, and the folder that it was meant to lead to is there.
pub fn stands_for(path: &Path) -> bool {
    TextLink::at(path).is_some_and(|link| link.target.is_dir())
}

impl TextLink {
    fn at(path: &Path) -> Option<Self> {
        let target = links::target_left_as_text(&Disk, path, || None)?;
        Some(Self {
            path: path.to_owned(),
            target: paths::join(path.parent()?, Path::new(&target)),
        })
    }

    pub fn cause(&self, cwd: &Path) -> Cause {
        let path = paths::show_from(&self.path, cwd);
        let fix = format!(
            "Run `git config core.symlinks true` and then {}. Windows needs Developer Mode for that.",
            command(&["git", "checkout", "--", &path])
        );
        let reason = "git wrote a text file in place of the link that leads to it";
        Cause::new(CauseKind::LinkLeftAsText, reason, fix).in_file(&self.path)
    }
}

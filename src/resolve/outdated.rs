//! The installed copies that their source, as it is on this disk, has left behind.

use std::path::{Path, PathBuf};

use super::contents::{Contents, is_clearly_later, last_change};
use crate::agent::BODY;
use crate::agent::install::Install;
use crate::fs::{Disk, Files, paths};

/// The `skills` installer copies no file of this name.
const NEVER_COPIED: &str = "metadata.json";

/// A plugin or a skill that is not as its source is.
pub struct Outdated {
    pub install: Install,
    /// The id of the agent whose plugin it is. `None` for a skill that a lock file names.
    pub agent: Option<&'static str>,
    /// The files of skills and commands that differ, from its top.
    pub files: Vec<PathBuf>,
    /// Whether one of those was written later in the copy than in the source.
    pub is_edited: bool,
}

impl Outdated {
    pub fn of(install: Install, agent: Option<&'static str>) -> Option<Self> {
        let Install { copy, source, .. } = &install;
        let source_root = Disk.real_path(&source.root).ok()?;
        let mut files = Vec::new();
        for part in &install.parts {
            let [own, theirs] =
                [&copy.root, &source_root].map(|root| Contents::at(root.join(part)));
            for file in own.differences(&theirs) {
                let path = paths::join(part, file);
                let is_news = match [&own, &theirs].map(|side| side.digests().contains_key(file)) {
                    [true, true] => true,
                    [false, _] => is_always_copied(&source_root.join(&path)),
                    // A skill may have written files of its own into the copy.
                    [true, false] => file.ends_with(BODY),
                };
                files.extend(is_news.then_some(path));
            }
        }
        files.sort();
        files.dedup();
        let has_other_version = install.has_other_version();
        if files.is_empty() && !has_other_version {
            return None;
        }
        let is_edited = !has_other_version
            && files.chunks(1).any(|file| {
                let theirs = last_change(&source_root, file);
                theirs.is_some() && is_clearly_later(last_change(&copy.root, file), theirs)
            });
        Some(Self {
            install,
            agent,
            files,
            is_edited,
        })
    }
}

/// Some installers leave out what a link leads to, and no update would bring that.
fn is_always_copied(file: &Path) -> bool {
    !file.ends_with(NEVER_COPIED) && Disk.real_path(file).is_ok_and(|real| real == file)
}

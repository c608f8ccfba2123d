//! How a walk honours `.gitignore`, and where it does not.

use std::path::Path;

use crate::agent;
use crate::fs::{Entry, FileKind, Files};
use crate::git::Patterns;

/// What a visit passes over for git's sake. That is never a path which git tracks.
#[derive(Clone)]
pub enum Ignoring {
    Nothing,
    /// What these patterns match, or those that the folder adds to them.
    Matches(Patterns),
    /// What these match, in a folder that was given by name. Its own body is read regardless.
    BelowHere(Patterns),
    /// The folder is entered only for what git tracks in it, or for an agent's skills folder.
    Everything,
}

impl Ignoring {
    /// Takes in the patterns that a folder's listing shows.
    pub fn inside(&self, folder: &Path, entries: &[Entry]) -> Self {
        match self {
            Self::Matches(patterns) => Self::Matches(patterns.inside(folder, entries)),
            Self::BelowHere(patterns) => Self::Matches(patterns.clone()),
            Self::Nothing | Self::Everything => self.clone(),
        }
    }

    pub fn covers(&self, files: &dyn Files, path: &Path, entry: &Entry) -> bool {
        self.matches(path, entry) && !files.is_tracked(path)
    }

    /// To git, a link is never a folder.
    fn matches(&self, path: &Path, entry: &Entry) -> bool {
        match self {
            Self::Nothing => false,
            Self::Matches(patterns) | Self::BelowHere(patterns) => {
                patterns.ignore(path, entry.kind == FileKind::Folder && !entry.linked)
            }
            Self::Everything => true,
        }
    }

    /// What holds in a subfolder, or `None` if it is passed over. Agents load from their own
    /// skills folders whatever git thinks of those.
    pub fn for_subfolder(&self, files: &dyn Files, folder: &Path, entry: &Entry) -> Option<Self> {
        if !agent::readers_of(folder).is_empty() {
            Some(Self::Nothing)
        } else if !self.matches(folder, entry) {
            Some(self.clone())
        } else if agent::is_agent_folder(folder) || files.is_tracked(folder) {
            Some(Self::Everything)
        } else {
            None
        }
    }
}

//! The part of a project that was asked for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The paths that a verb was given, and the project that they are in.
#[derive(Clone, Default)]
pub struct Extent {
    /// Where stored paths start from, so that they hold in any working directory and any clone.
    pub project: PathBuf,
    pub respects_gitignore: bool,
    /// Only the skills at the paths given: not their plugins' own files, and no rival for a name.
    pub is_skills_alone: bool,
    /// The paths given, made absolute.
    pub starts: Arc<[PathBuf]>,
    /// The same, to look up.
    start_set: Arc<HashSet<PathBuf>>,
}

impl Extent {
    pub fn new(project: PathBuf, starts: Vec<PathBuf>, respects_gitignore: bool) -> Self {
        Self {
            project,
            respects_gitignore,
            is_skills_alone: false,
            start_set: Arc::new(starts.iter().cloned().collect()),
            starts: starts.into(),
        }
    }

    /// Whether exactly this path was given.
    pub fn names(&self, path: &Path) -> bool {
        self.start_set.contains(path)
    }

    /// Whether this path, or a folder above it, was given.
    pub fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.names(above))
    }

    /// Whether a path that was given is at, above or below `folder`.
    pub fn touches(&self, folder: &Path) -> bool {
        self.covers(folder) || self.starts.iter().any(|start| start.starts_with(folder))
    }

    /// The paths given that are at or above any of `paths`.
    pub(super) fn starts_above<'p>(&self, paths: impl Iterator<Item = &'p Path>) -> HashSet<&Path> {
        let mut starts = HashSet::new();
        for path in paths {
            if starts.len() == self.start_set.len() {
                break;
            }
            let given = path
                .ancestors()
                .filter_map(|above| self.start_set.get(above));
            starts.extend(given.map(PathBuf::as_path));
        }
        starts
    }
}

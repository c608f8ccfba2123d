//! The drift record.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::format;
use crate::fs::paths;

/// Everything that one run found.
#[derive(Serialize)]
pub struct Report {
    pub root: String,
    /// The ref, or the time, as it was typed.
    #[serde(rename = "ref")]
    pub reference: String,
    /// With `--since`, the time as it was understood.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    pub base: String,
    pub head: String,
    pub moved: Vec<Body>,
    /// Present with `--worktree`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uncommitted: Option<Vec<Body>>,
    pub unmeasured: Vec<String>,
    /// How many commits the range holds.
    #[serde(skip)]
    pub commits: usize,
}

/// A `SKILL.md` that has moved.
#[derive(Serialize)]
pub struct Body {
    /// The name of the skill's folder.
    pub name: String,
    /// The commit that made it what it is at `HEAD`. An uncommitted change has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// From the working directory.
    pub path: String,
    pub change: Change,
    /// `commit` is where a shallow clone ends, so the change may be older.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub boundary: bool,
    /// Present with `--diff`.
    #[serde(flatten)]
    pub diff: Option<Diff>,
}

impl Body {
    pub fn new(path: &Path, root: &Path, change: Change) -> Self {
        Self {
            name: paths::last_name(path.parent().unwrap_or(path)),
            commit: None,
            path: paths::show_from(path, root),
            change,
            boundary: false,
            diff: None,
        }
    }
}

/// What became of a body.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Modified,
    Deleted,
}

impl Change {
    /// A body that came and went inside the range counts as deleted.
    pub fn between(existed: bool, exists: bool) -> Self {
        if !exists {
            Self::Deleted
        } else if existed {
            Self::Modified
        } else {
            Self::Added
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
        }
    }
}

/// A unified diff, or why there is none.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    pub diff: Option<String>,
    /// Why `diff` is null.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_diff: Option<String>,
}

/// The paths that could not be followed or read, each with the first cause that was found.
#[derive(Default)]
pub struct Unmeasured(BTreeMap<PathBuf, String>);

impl Unmeasured {
    /// `cause` is what follows the path in a sentence.
    pub fn add(&mut self, path: &Path, cause: &str) {
        if !self.0.contains_key(path) {
            self.0.insert(path.to_owned(), cause.to_owned());
        }
    }

    /// Adds what was found later.
    pub fn append(&mut self, later: Self) {
        for (path, cause) in later.0 {
            self.0.entry(path).or_insert(cause);
        }
    }

    pub fn add_unreadable(&mut self, path: &Path, error: &io::Error) {
        let cause = format::cause(error);
        self.add(path, &format!("cannot be read on disk: {cause}"));
    }

    pub fn sentences(&self, root: &Path) -> impl Iterator<Item = String> {
        let noted = self.0.iter();
        noted.map(move |(path, cause)| format!("{} {cause}.", paths::show_from(path, root)))
    }
}

//! A corpus as it was typed: one folder of skills, or a glob that matches several.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};

use crate::fs::BODY;
use crate::fs::paths;

/// The paths of a corpus's bodies: `base`, then one name for each of `parts`.
pub struct Corpus {
    /// As reports spell it.
    pub shown: String,
    /// The folder above the first wildcard.
    pub base: PathBuf,
    /// The last two stand for the skill's folder and its body.
    pub parts: Vec<Part>,
}

/// What one name in a path must be.
pub enum Part {
    Name(OsString),
    Glob(GlobMatcher),
    AnyName,
    /// `**`: any number of folders. As in a shell, it does not pass through links.
    AnyDepth,
}

impl Corpus {
    pub fn new(root: &Path, typed: &Path) -> Self {
        let from_root = paths::relative(&paths::join(root, typed), root);
        let mut base = root.to_owned();
        let mut parts = Vec::new();
        for name in &from_root {
            match Part::new(name) {
                Part::Name(name) if parts.is_empty() => base = paths::join(&base, name.as_ref()),
                part => parts.push(part),
            }
        }
        parts.extend([Part::AnyName, Part::Name(BODY.into())]);
        Self {
            shown: paths::show(from_root),
            base,
            parts,
        }
    }

    /// How many of the parts lead to a folder of skills.
    pub fn depth(&self) -> usize {
        self.parts.len() - 2
    }
}

impl Part {
    fn new(name: &OsStr) -> Self {
        match name.to_str() {
            Some("*") => Self::AnyName,
            Some("**") => Self::AnyDepth,
            Some(text) if text.contains(['*', '?', '[', '{']) => match Glob::new(text) {
                Ok(glob) => Self::Glob(glob.compile_matcher()),
                Err(_) => Self::Name(name.to_owned()),
            },
            _ => Self::Name(name.to_owned()),
        }
    }

    /// A glob also matches its own text, for a folder that is really called `[id]`.
    pub fn matches(&self, name: &OsStr) -> bool {
        match self {
            Self::Name(wanted) => name == wanted,
            Self::Glob(glob) => glob.is_match(name) || name == glob.glob().glob(),
            Self::AnyName | Self::AnyDepth => name != ".git",
        }
    }
}

//! Comparing the text of two versions of a body.

use std::io;

use super::report::Diff;
use super::watch::why_unknown;
use crate::format;
use crate::fs::paths;
use crate::git::{Destination, Follower, Found};
use crate::syntax::edit;

/// A body as one commit, the index or the disk has it.
#[derive(PartialEq, Eq)]
pub enum Version {
    Absent,
    /// The text, with its line ends folded and any byte that is not UTF-8 spelled out.
    Text(String),
    /// Why there is no text to show.
    Unreadable(String),
}

impl Version {
    pub fn of_bytes(read: io::Result<Vec<u8>>) -> Self {
        match read {
            Ok(bytes) => Self::Text(edit::fold_line_ends(&paths::show_bytes(&bytes)).into()),
            Err(error) => Self::Unreadable(format::cause(&error)),
        }
    }

    pub fn at(follower: &Follower, place: Option<&Destination>) -> Self {
        let Some(place) = place else {
            return Self::Absent;
        };
        if let Found::File(item) = place.found {
            return Self::of_bytes(follower.blob(place, item.id));
        }
        match why_unknown(place.found) {
            Some(cause) => Self::Unreadable(format!("it {cause}")),
            None => Self::Absent,
        }
    }

    pub fn exists(&self) -> bool {
        *self != Self::Absent
    }

    fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// The diff from `old` to `new` of the body at `path`.
pub fn diff(path: &str, old: &Version, new: &Version) -> Diff {
    if let (Version::Unreadable(cause), _) | (_, Version::Unreadable(cause)) = (old, new) {
        return Diff {
            diff: None,
            no_diff: Some(cause.clone()),
        };
    }
    Diff {
        diff: Some(edit::unified_diff(path, old.text(), new.text())),
        no_diff: None,
    }
}

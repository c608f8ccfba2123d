//! An item in one of the agents' sources, read once for every agent that meets it.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;

use super::contents::Contents;
use crate::format;
use crate::fs::{Disk, Files};
use crate::workspace::{Form, Location};

/// A location with its bytes.
pub struct Candidate {
    pub location: Location,
    /// As it was reached.
    pub path: PathBuf,
    /// With every link resolved.
    pub file: PathBuf,
    /// All that its folder holds. `None` for a command, and for a body that cannot be read.
    pub contents: Option<Arc<Contents>>,
    /// Whether its folder is a link that leads nowhere.
    pub is_dangling: bool,
    /// The bytes, or why there are none.
    content: Result<Vec<u8>, String>,
}

impl Candidate {
    pub fn read(location: Location) -> Self {
        let read = Disk.read(&location.file);
        let is_dangling =
            read.is_err() && location.folder.is_symlink() && !location.folder.is_dir();
        let has_folder = read.is_ok() && location.form != Form::File;
        let content = read.map_err(|error| match error.kind() {
            ErrorKind::NotFound if location.file_is_link => "the link leads nowhere".into(),
            _ if is_dangling => "its folder is a link that leads nowhere".into(),
            _ => format::cause(&error),
        });
        let behind_link = location
            .file_is_link
            .then(|| Disk.real_path(&location.file).ok());
        Self {
            path: location.path(),
            file: behind_link
                .flatten()
                .unwrap_or_else(|| location.file.clone()),
            contents: has_folder.then(|| Arc::new(Contents::at(location.folder.clone()))),
            is_dangling,
            location,
            content,
        }
    }

    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        self.content.clone().map_err(io::Error::other)
    }

    /// Whether the two are copies of each other, scripts and all.
    pub fn is_like(&self, other: &Self) -> bool {
        match (&self.contents, &other.contents) {
            (Some(own), Some(others)) => own.digests() == others.digests(),
            _ => self.content == other.content,
        }
    }
}

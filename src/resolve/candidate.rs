//! An item in one of the agents' sources, read once for every agent that meets it.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use crate::format;
use crate::fs::{Disk, Files};
use crate::workspace::Location;

/// A location with its bytes.
pub struct Candidate {
    pub location: Location,
    /// As it was reached.
    pub path: PathBuf,
    /// With every link resolved.
    pub file: PathBuf,
    /// The bytes, or why there are none.
    content: Result<Vec<u8>, String>,
}

impl Candidate {
    pub fn read(location: Location) -> Self {
        let content = Disk
            .read(&location.file)
            .map_err(|error| match error.kind() {
                ErrorKind::NotFound if location.file_is_link => "the link leads nowhere".into(),
                _ if location.folder.is_symlink() && !location.folder.is_dir() => {
                    "its folder is a link that leads nowhere".into()
                }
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
            location,
            content,
        }
    }

    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        self.content.clone().map_err(io::Error::other)
    }

    pub fn has_the_bytes_of(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

//! Where files come from: the disk, or anything else that can list and read.

pub mod atomic;
mod disk;
pub mod links;
pub mod paths;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

pub use self::disk::{Disk, leads_nowhere};

/// The file that makes a folder a skill.
pub const BODY: &str = "SKILL.md";

/// The largest file that is read, in bytes.
pub const FILE_LIMIT: u64 = 4 << 20;

/// The longest target that a link can have, in bytes, as on Linux.
pub const LINK_TARGET_LIMIT: usize = 4095;

/// What a report says in place of the text that [`Files::may_quote`] withholds.
pub const NOT_QUOTED: &str = "not quoted, since a link leads out of the project's own files";

/// What a name leads to, once links are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    /// A pipe, a device, or a link that loops or leads nowhere. Reading it gives the cause.
    Other,
}

/// One name in a folder.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: OsString,
    pub kind: FileKind,
    /// Whether the name itself is a symbolic link.
    pub linked: bool,
}

impl Entry {
    /// Whether the name starts with a dot.
    pub fn is_hidden(&self) -> bool {
        self.name.as_encoded_bytes().starts_with(b".")
    }
}

/// A source of files and folders. Every method follows links.
pub trait Files: Send + Sync {
    /// A folder's entries, sorted by the bytes of the name.
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    /// The bytes of a regular file that is within [`FILE_LIMIT`].
    fn read(&self, file: &Path) -> io::Result<Vec<u8>>;

    /// The length of a regular file in bytes, however large it is.
    fn size(&self, file: &Path) -> io::Result<u64>;

    /// What `path` leads to.
    fn kind(&self, path: &Path) -> io::Result<FileKind>;

    /// `path` with every link resolved.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// Whether `file` has its execute bit. `None` where nothing records one.
    fn is_executable(&self, file: &Path) -> Option<bool>;

    /// As [`Files::read`], but without the line ends that git gives a checkout on Windows.
    fn read_as_shipped(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.read(file)
    }

    /// Whether git tracks `path`, or anything in it.
    fn is_tracked(&self, _path: &Path) -> bool {
        false
    }

    /// Whether git ignores `path` and does not track it, so that no clone has it.
    fn is_ignored(&self, _path: &Path) -> bool {
        false
    }

    /// Where a change that is still to be written puts the `file`.
    fn destination(&self, _file: &Path) -> Option<PathBuf> {
        None
    }

    /// Whether `link` is followed here, though git wrote it to the disk as a text file.
    fn is_link_left_as_text(&self, _link: &Path) -> bool {
        false
    }

    /// Whether a report may hold the text of the file that is reached by `path`. The links on the
    /// way decide that, so they must not have been resolved.
    fn may_quote(&self, _path: &Path) -> bool {
        true
    }

    /// Whether `folder` holds a regular file with exactly this name.
    fn holds_file(&self, folder: &Path, name: &str) -> bool {
        self.is_file(&folder.join(name))
            && self
                .list(folder)
                .is_ok_and(|entries| find(&entries, name).is_some())
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.kind(path).is_ok_and(|kind| kind == FileKind::Folder)
    }

    /// Whether `path` leads to a regular file.
    fn is_file(&self, path: &Path) -> bool {
        self.kind(path).is_ok_and(|kind| kind == FileKind::File)
    }
}

/// The entry of a listing with exactly this name, whatever the file system makes of letter case.
pub fn find<'a>(entries: &'a [Entry], name: &str) -> Option<&'a Entry> {
    let at = entries
        .binary_search_by(|entry| entry.name.as_encoded_bytes().cmp(name.as_bytes()))
        .ok()?;
    entries.get(at)
}

/// The error for a file past [`FILE_LIMIT`].
pub fn too_large() -> io::Error {
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        "larger than the limit of 4 MiB",
    )
}

/// Why a submodule that is not checked out cannot be listed.
#[derive(Debug, thiserror::Error)]
#[error("a submodule that is not checked out")]
pub struct MissingSubmodule;

impl MissingSubmodule {
    pub fn is_cause_of(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|cause| cause.is::<Self>())
    }
}

//! The files on disk.

use std::fs::{self, DirEntry, File, FileType};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::{Entry, FILE_LIMIT, FileKind, Files, too_large};

/// The machine's own file system.
pub struct Disk;

impl Files for Disk {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for listed in fs::read_dir(folder)? {
            entries.push(entry_of(&listed?));
        }
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = open_without_waiting(path)?;
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::Error::other("a folder, not a regular file"));
        }
        if !metadata.is_file() {
            return Err(io::Error::other("a pipe or a device, not a regular file"));
        }
        if metadata.len() > FILE_LIMIT {
            return Err(too_large());
        }
        // The file may grow while it is read, so the limit is checked again.
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        file.take(FILE_LIMIT + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > FILE_LIMIT {
            return Err(too_large());
        }
        Ok(bytes)
    }

    fn size(&self, file: &Path) -> io::Result<u64> {
        Ok(fs::metadata(file)?.len())
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        Ok(kind_of(fs::metadata(path)?.file_type()))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        dunce::canonicalize(path)
    }

    #[cfg(unix)]
    fn is_executable(&self, file: &Path) -> Option<bool> {
        use std::os::unix::fs::PermissionsExt;
        Some(fs::metadata(file).ok()?.permissions().mode() & 0o100 != 0)
    }

    #[cfg(not(unix))]
    fn is_executable(&self, _: &Path) -> Option<bool> {
        None
    }
}

/// Whether `error` shows that nothing is at a path. After any other, something may be.
pub fn leads_nowhere(error: &io::Error) -> bool {
    #[cfg(unix)]
    if rustix::io::Errno::from_io_error(error) == Some(rustix::io::Errno::LOOP) {
        return true;
    }
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// The listing gives each name's own type, so only a link costs another system call.
fn entry_of(listed: &DirEntry) -> Entry {
    let (kind, linked) = match listed.file_type() {
        Ok(own) if own.is_symlink() => (Disk.kind(&listed.path()).unwrap_or(FileKind::Other), true),
        Ok(own) => (kind_of(own), false),
        Err(_) => (FileKind::Other, false),
    };
    Entry {
        name: listed.file_name(),
        kind,
        linked,
    }
}

fn kind_of(file_type: FileType) -> FileKind {
    if file_type.is_file() {
        FileKind::File
    } else if file_type.is_dir() {
        FileKind::Folder
    } else {
        FileKind::Other
    }
}

/// Opening a pipe in the usual way would wait for a writer.
fn open_without_waiting(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt;
        options.custom_flags(rustix::fs::OFlags::NONBLOCK.bits() as i32);
    }
    options.read(true).open(path)
}

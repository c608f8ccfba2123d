//! Replacing a file whole, or not at all.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::{Disk, Files};
use crate::exit::{Answer, Refusal};
use crate::format;

const DRAFT_PREFIX: &str = ".skills-";
const DRAFT_SUFFIX: &str = ".tmp";

/// Whose file is written, which decides the care that it gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// A user's file: flushed to the disk, and created with the usual permissions.
    User,
    /// State that can be rebuilt: private, and not worth waiting for the disk.
    Program,
}

/// Replaces a file whole or not at all. A link's target is what is replaced, and the mode is kept.
/// A user's file that has other hard links is refused.
pub fn replace(path: &Path, bytes: &[u8], owner: Owner) -> io::Result<()> {
    let (target, existing) = match Disk.real_path(path) {
        Ok(target) => (target, Some(path.metadata()?)),
        Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
            (path.to_owned(), None)
        }
        Err(error) => return Err(error),
    };
    if existing.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("not a regular file"));
    }
    // A rename would split the link, and a write in place would change files that nobody named.
    if owner == Owner::User && is_hard_linked(&target) {
        return Err(io::Error::other("it has other hard links"));
    }
    // A file that replaces another is private until it has been given that one's mode.
    let private = owner == Owner::Program || existing.is_some();
    let mut draft = draft_beside(&target, private)?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(old) = &existing {
        copy_owner_and_mode(old, draft.as_file())?;
    }
    if owner == Owner::User {
        draft.as_file().sync_all()?;
    }
    draft.persist(target)?;
    Ok(())
}

/// [`replace`] for a user's file, with the refusal that names it as `shown`.
pub fn save(path: &Path, shown: &str, bytes: &[u8]) -> Answer<()> {
    replace(path, bytes, Owner::User).map_err(|error| {
        Refusal::new(
            format!("{shown} could not be written: {}", format::cause(&error)),
            "It is as it was. Remove the cause, then run the command again.",
        )
    })
}

/// Removes what a run that was killed has left in `folder`.
pub fn remove_drafts(folder: &Path) {
    for entry in Disk.list(folder).unwrap_or_default() {
        let name = entry.name.to_string_lossy();
        if name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX) {
            // One that stays is only litter.
            let _ = std::fs::remove_file(folder.join(&entry.name));
        }
    }
}

/// Whether `file` has another name too.
#[cfg(unix)]
pub fn is_hard_linked(file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|about| about.nlink() > 1)
}

/// Whether `file` has another name too.
#[cfg(windows)]
pub fn is_hard_linked(file: &Path) -> bool {
    let about = File::open(file).and_then(winapi_util::file::information);
    about.is_ok_and(|about| about.number_of_links() > 1)
}

/// A temporary file in the target's own folder, since a rename cannot cross file systems.
fn draft_beside(target: &Path, private: bool) -> io::Result<NamedTempFile> {
    let folder = target.parent().ok_or(ErrorKind::InvalidInput)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(DRAFT_PREFIX).suffix(DRAFT_SUFFIX);
    if !private {
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    // The full error would name the temporary file, which means nothing to a user.
    builder
        .tempfile_in(folder)
        .map_err(|error| io::Error::from(error.kind()))
}

fn copy_owner_and_mode(old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only root needs to.
        let _ = fchown(new, Some(old.uid()), Some(old.gid()));
    }
    new.set_permissions(old.permissions())
}

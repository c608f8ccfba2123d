//! One commit, seen as the files that its checkout would hold.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Destination, EntryKind, Follower, Found, History, Id, Repository, TreeEntry, os_name};
use crate::exit::{Answer, Refusal};
use crate::fs::{Disk, Entry, FileKind, Files, MissingSubmodule};

/// The files of a commit. Paths outside the checkout are read from the disk, since no commit
/// says anything of them.
pub struct Snapshot(Mutex<Reader>);

/// The state of a [`Snapshot`], which one thread uses at a time.
struct Reader {
    follower: Follower,
    commit: Id,
    /// The commit's tree.
    root: Id,
    /// The first object that could not be read. What was seen is then not the whole commit.
    failure: Option<Refusal>,
}

impl Snapshot {
    /// The commit that `revision` names, in the repository that holds `folder`.
    pub fn of(folder: &Path, revision: &str) -> Answer<Self> {
        let repository = Repository::open(folder)?;
        let commit = repository.resolve(revision)?;
        let root = History::new(&repository).commit(commit)?.tree;
        Ok(Self(Mutex::new(Reader {
            follower: Follower::new(repository),
            commit,
            root,
            failure: None,
        })))
    }

    /// The commit that is checked out in the submodule at `folder`.
    pub fn checked_out_at(folder: &Path) -> Option<Id> {
        Repository::open_at(folder).ok()?.head().ok()
    }

    pub fn id(&self) -> Id {
        self.reader().commit
    }

    /// The top of the checkout.
    pub fn top(&self) -> PathBuf {
        self.reader().follower.repository().top().to_owned()
    }

    /// The commit's tree.
    pub(super) fn tree(&self) -> Id {
        self.reader().root
    }

    /// What the commit has under the last name of `path`, be it a link or a submodule.
    pub fn entry(&self, path: &Path) -> Option<TreeEntry> {
        let mut reader = self.reader();
        let folder = reader.find(path.parent()?).ok()?;
        reader
            .follower
            .tree(&folder)
            .ok()?
            .get(path.file_name()?.as_encoded_bytes())
    }

    /// The blob that `file` leads to.
    pub fn item(&self, file: &Path) -> Option<TreeEntry> {
        match self.reader().find(file).ok()?.found {
            Found::File(item) => Some(item),
            _ => None,
        }
    }

    /// Refuses if any object that was asked for could not be read.
    pub fn was_read_whole(&self) -> Answer<()> {
        match self.reader().failure.take() {
            Some(refusal) => Err(refusal),
            None => Ok(()),
        }
    }

    fn reader(&self) -> MutexGuard<'_, Reader> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Snapshot {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut reader = self.reader();
        let place = reader.find(folder)?;
        let tree = match place.found {
            Found::Outside => return Disk.list(&place.real),
            Found::File(_) => return Err(ErrorKind::NotADirectory.into()),
            Found::MissingSubmodule(_) => return Err(io::Error::other(MissingSubmodule)),
            _ => reader.follower.tree(&place),
        };
        let tree = tree.map_err(|refusal| reader.fail(refusal))?;
        let mut entries = Vec::new();
        for (name, held) in tree.entries() {
            let name = os_name(name);
            let kind = match held {
                EntryKind::Link => reader
                    .kind(&place.real.join(&name))
                    .unwrap_or(FileKind::Other),
                EntryKind::Blob | EntryKind::BlobExecutable => FileKind::File,
                EntryKind::Tree | EntryKind::Commit => FileKind::Folder,
            };
            let linked = held == EntryKind::Link;
            entries.push(Entry { name, kind, linked });
        }
        // Git sorts a folder as if its name ended in a slash, so `a-b` stands before `a`.
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let mut reader = self.reader();
        let place = reader.find(file)?;
        match place.found {
            Found::Outside => Disk.read(&place.real),
            Found::File(item) => reader.blob(&place, item.id),
            _ => Err(ErrorKind::IsADirectory.into()),
        }
    }

    fn size(&self, file: &Path) -> io::Result<u64> {
        let mut reader = self.reader();
        let place = reader.find(file)?;
        match place.found {
            Found::Outside => Disk.size(&place.real),
            Found::File(item) => reader.follower.blob_size(&place, item.id),
            _ => Err(ErrorKind::IsADirectory.into()),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        self.reader().kind(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let place = self.reader().find(path)?;
        match place.found {
            Found::Outside => Disk.real_path(&place.real),
            _ => Ok(place.real),
        }
    }

    fn is_executable(&self, file: &Path) -> Option<bool> {
        let place = self.reader().find(file).ok()?;
        match place.found {
            Found::File(item) => Some(item.kind == EntryKind::BlobExecutable),
            _ => Disk.is_executable(&place.real),
        }
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.entry(path).is_some()
    }

    fn is_link_left_as_text(&self, link: &Path) -> bool {
        let writes_links = self.reader().follower.repository().writes_links();
        !writes_links
            && self
                .entry(link)
                .is_some_and(|item| item.kind == EntryKind::Link)
    }

    /// All of a commit's links are the repository's, and all of its files are its own.
    fn may_quote(&self, path: &Path) -> bool {
        let place = self.reader().find(path);
        !place.is_ok_and(|place| place.found == Found::Outside && !place.links.is_empty())
    }
}

impl Reader {
    fn kind(&mut self, path: &Path) -> io::Result<FileKind> {
        let place = self.find(path)?;
        match place.found {
            Found::Outside => Disk.kind(&place.real),
            Found::File(_) => Ok(FileKind::File),
            _ => Ok(FileKind::Folder),
        }
    }

    /// A file, a folder, or a place outside the checkout.
    fn find(&mut self, path: &Path) -> io::Result<Destination> {
        let place = self.follower.follow(self.root, path);
        let place = place.map_err(|refusal| self.fail(refusal))?;
        match place.found {
            Found::File(_) | Found::Folder(_) | Found::Outside => Ok(place),
            // Its checkout would have an empty folder.
            Found::MissingSubmodule(_) if place.is_submodule_top => Ok(place),
            Found::Nothing | Found::MissingSubmodule(_) => Err(ErrorKind::NotFound.into()),
            Found::Loop => Err(io::Error::other("a loop of links")),
            // Reading it again gives the cause.
            Found::MissingLink(id) => self.blob(&place, id).and(Err(ErrorKind::NotFound.into())),
        }
    }

    fn blob(&mut self, place: &Destination, id: Id) -> io::Result<Vec<u8>> {
        match self.follower.blob(place, id) {
            Err(error) if error.kind() != ErrorKind::FileTooLarge => Err(self.fail(Refusal::new(
                error.to_string(),
                "Fetch that commit's files, or use a full clone.",
            ))),
            read => read,
        }
    }

    /// Keeps the first failure for [`Snapshot::was_read_whole`], and gives it as an I/O error.
    fn fail(&mut self, refusal: Refusal) -> io::Error {
        io::Error::other(self.failure.get_or_insert(refusal).reason.clone())
    }
}

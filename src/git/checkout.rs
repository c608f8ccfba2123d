//! The working tree, as its clones will have it.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::unwritten::Unwritten;
use super::{EntryKind, Id, Ignores, Index, Repository, Snapshot, TreeEntry, quoting};
use crate::exit::Answer;
use crate::fs::{Disk, Entry, FileKind, Files, MissingSubmodule, paths};
use crate::machine::Machine;

/// The disk, with what git records of it. A tracked file has the mode that the index gives it, a
/// link is followed even if git left it as text, and a sparse checkout has all of its files.
pub struct Checkout {
    /// Where there is no repository, this folder stands for one, as an unpacked archive does.
    pub(super) unpacked: PathBuf,
    /// The index that git gives a commit hook, which holds what is being committed.
    hook_index: Option<PathBuf>,
    /// By the top of each checkout that was asked about. `None` if it is no repository.
    repositories: Mutex<HashMap<PathBuf, Option<Arc<Opened>>>>,
    ignores: Ignores,
    unwritten: Option<Arc<Unwritten>>,
    /// The commit that is read in place of the disk, as if it were checked out.
    commit: Option<Arc<Snapshot>>,
}

/// One repository. Most runs never need its index.
struct Opened {
    repository: Mutex<Repository>,
    index: OnceLock<Answer<Arc<Index>>>,
}

impl Checkout {
    /// With the files that are on disk, and no others.
    pub fn new(machine: &Machine) -> Self {
        Self {
            unpacked: machine.cwd.clone(),
            hook_index: machine.path("GIT_INDEX_FILE"),
            repositories: Mutex::default(),
            ignores: Ignores::default(),
            unwritten: None,
            commit: None,
        }
    }

    /// As it would be after a checkout of `commit`, whatever is on disk.
    pub fn of_commit(machine: &Machine, commit: Arc<Snapshot>) -> Answer<Self> {
        let top = commit.top();
        let repository = Repository::open(&top)?;
        let index = Index::of_tree(&repository, commit.tree())?;
        let opened = Opened {
            repository: Mutex::new(repository),
            index: OnceLock::from(Ok(Arc::new(index))),
        };
        Ok(Self {
            repositories: Mutex::new(HashMap::from([(top, Some(Arc::new(opened)))])),
            commit: Some(commit),
            ..Self::new(machine)
        })
    }

    /// The commit that stands in for the disk, if one does.
    pub fn commit(&self) -> Option<&Snapshot> {
        self.commit.as_deref()
    }

    /// With `project`, and not the working directory, to stand for a repository.
    pub fn unpacked_in(mut self, project: &Path) -> Self {
        self.unpacked = Disk
            .real_path(project)
            .unwrap_or_else(|_| project.to_owned());
        self
    }

    /// With what git did not write to the disk in the checkout of `project`, too.
    pub fn completed(mut self, project: &Path) -> Answer<Self> {
        let Some(opened) = self.open(project) else {
            return Ok(self);
        };
        let repository = opened.repository().clone();
        let has_links = repository.writes_links();
        if !has_links || repository.setting("core.sparseCheckout") == Some(true) {
            self.unwritten =
                Unwritten::of(repository.top(), self.index_of(&opened)?, has_links)?.map(Arc::new);
        }
        Ok(self)
    }

    /// The same checkout, after a change to its index.
    pub fn read_afresh(&self) -> Self {
        Self {
            unpacked: self.unpacked.clone(),
            hook_index: self.hook_index.clone(),
            repositories: Mutex::default(),
            ignores: Ignores::default(),
            unwritten: self.unwritten.clone(),
            commit: self.commit.clone(),
        }
    }

    /// The index of the repository that holds `folder`, if one does.
    pub fn index(&self, folder: &Path) -> Answer<Option<Arc<Index>>> {
        self.open(folder)
            .map(|opened| self.index_of(&opened))
            .transpose()
    }

    /// Whether `file` holds the blob `id`, however large it is.
    pub fn holds_blob(&self, file: &Path, id: Id) -> bool {
        if let Some(commit) = self.commit() {
            return commit.item(file).is_some_and(|item| item.id == id);
        }
        let real = self.real_path(file).unwrap_or_default();
        match self.staged(file) {
            Some((_, staged)) if !real.exists() => staged.id == id,
            _ => blob_id(&real, id.kind()) == Some(id),
        }
    }

    /// The repository that holds `real`, which has no link in it.
    fn open(&self, real: &Path) -> Option<Arc<Opened>> {
        let top = paths::checkout_root(real)?;
        let mut repositories = self
            .repositories
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let opened = repositories.entry(top.into()).or_insert_with(|| {
            Some(Arc::new(Opened {
                repository: Mutex::new(Repository::open(top).ok()?),
                index: OnceLock::new(),
            }))
        });
        opened.clone()
    }

    fn index_of(&self, opened: &Opened) -> Answer<Arc<Index>> {
        let read = opened.index.get_or_init(|| {
            let repository = opened.repository();
            let usual = repository.git.index_path();
            // A hook may go on to check another repository than its own.
            let given = self
                .hook_index
                .as_ref()
                .filter(|file| real_folder(file) == real_folder(&usual));
            Index::read_file(&repository, given.unwrap_or(&usual)).map(Arc::new)
        });
        read.clone()
    }

    /// What is staged for the file that `path` leads to.
    fn staged(&self, path: &Path) -> Option<(Arc<Opened>, TreeEntry)> {
        let real = self.real_path(path).ok()?;
        let opened = self.open(real.parent()?)?;
        let item = self.index_of(&opened).ok()?.item(&real)?;
        Some((opened, item))
    }

    /// `path` with the links in its folder resolved. To git, a link is a file of its own.
    pub fn in_real_folder(&self, path: &Path) -> Option<PathBuf> {
        Some(self.real_path(path.parent()?).ok()?.join(path.file_name()?))
    }

    /// What `ask` gets from the disk, or from the commit that stands in for it at `path`.
    fn ask<T>(
        &self,
        path: &Path,
        ask: impl Fn(&dyn Files, &Path) -> io::Result<T>,
    ) -> io::Result<T> {
        if let Some(commit) = self.commit() {
            return ask(commit, path);
        }
        match &self.unwritten {
            Some(unwritten) => unwritten
                .locate(path)
                .and_then(|(holder, real)| ask(holder, &real)),
            None => ask(&Disk, path),
        }
    }

    /// The target of a link, as it is written.
    pub fn read_link(&self, link: &Path) -> Option<PathBuf> {
        let as_text = self
            .unwritten
            .as_ref()
            .and_then(|unwritten| unwritten.text_link(link));
        as_text.cloned().or_else(|| link.read_link().ok())
    }
}

impl Opened {
    fn repository(&self) -> MutexGuard<'_, Repository> {
        self.repository
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Repository {
    fn setting(&self, key: &str) -> Option<bool> {
        self.git.config_snapshot().boolean(key)
    }

    /// False where git writes each link as a text file, as it does by default on Windows.
    pub(super) fn writes_links(&self) -> bool {
        self.setting("core.symlinks") != Some(false)
    }
}

fn real_folder(file: &Path) -> Option<PathBuf> {
    Disk.real_path(file.parent()?).ok()
}

fn blob_id(file: &Path, hash: gix::hash::Kind) -> Option<Id> {
    let length = file.metadata().ok().filter(|about| about.is_file())?.len();
    let (mut stream, progress) = (File::open(file).ok()?, &mut gix::progress::Discard);
    gix::objs::compute_stream_hash(
        hash,
        gix::objs::Kind::Blob,
        &mut stream,
        length,
        progress,
        &false.into(),
    )
    .ok()
}

impl Files for Checkout {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        if let Some(commit) = self.commit() {
            return commit.list(folder);
        }
        let entries = match &self.unwritten {
            Some(unwritten) => unwritten.list(folder)?,
            None => Disk.list(folder)?,
        };
        if entries.is_empty()
            && self
                .staged(folder)
                .is_some_and(|(_, item)| item.kind == EntryKind::Commit)
        {
            return Err(io::Error::other(MissingSubmodule));
        }
        Ok(entries)
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.ask(file, |holder, file| holder.read(file))
    }

    fn size(&self, file: &Path) -> io::Result<u64> {
        self.ask(file, |holder, file| holder.size(file))
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        self.ask(path, |holder, path| holder.kind(path))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.ask(path, |holder, path| holder.real_path(path))
    }

    fn is_executable(&self, file: &Path) -> Option<bool> {
        match self.staged(file) {
            Some((_, item)) if item.kind != EntryKind::Tree => {
                Some(item.kind == EntryKind::BlobExecutable)
            }
            _ => self
                .ask(file, |holder, file| Ok(holder.is_executable(file)))
                .ok()?,
        }
    }

    fn read_as_shipped(&self, file: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.read(file)?;
        if bytes.contains(&b'\r')
            && let Some((opened, item)) = self.staged(file)
        {
            let repository = opened.repository();
            // Git for Windows sets this for the whole system.
            if cfg!(windows) || repository.setting("core.autocrlf") == Some(true) {
                return repository.blob(item.id);
            }
        }
        Ok(bytes)
    }

    /// With an index that cannot be read, anything may be, so more is searched and never less.
    fn is_tracked(&self, path: &Path) -> bool {
        let Some(real) = self.in_real_folder(path) else {
            return false;
        };
        match self.index(real.parent().unwrap_or(&real)) {
            Ok(index) => index.is_some_and(|index| index.tracks(&real)),
            Err(_) => true,
        }
    }

    fn is_ignored(&self, path: &Path) -> bool {
        self.ignores.covers(path) && !self.is_tracked(path)
    }

    fn is_link_left_as_text(&self, link: &Path) -> bool {
        self.unwritten
            .as_ref()
            .is_some_and(|unwritten| unwritten.text_link(link).is_some())
    }

    fn may_quote(&self, path: &Path) -> bool {
        match self.commit() {
            Some(commit) => commit.may_quote(path),
            None => quoting::may_quote(self, path),
        }
    }
}

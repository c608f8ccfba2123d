//! The index: what the next commit would hold.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use gix::bstr::{BStr, BString, ByteSlice};
use gix::index::Entry;
use gix::index::entry::{Flags, Mode, Stat, stat};
use gix::index::fs::Metadata;

use super::{EntryKind, Id, Repository, TreeEntry, damaged, os_name};
use crate::exit::Answer;

/// What is staged. An entry is a file, a link, a submodule, or a folder that a sparse index folds.
pub struct Index {
    top: PathBuf,
    file: gix::index::File,
}

impl Index {
    pub fn read(repository: &Repository) -> Answer<Self> {
        Self::read_file(repository, &repository.git.index_path())
    }

    /// As git does, this leaves the checksum to `git fsck`.
    pub(super) fn read_file(repository: &Repository, file: &Path) -> Answer<Self> {
        let hash = repository.git.object_hash();
        let file = gix::index::File::at_or_default(file, hash, true, Default::default());
        Ok(Self {
            top: repository.top.clone(),
            file: file.map_err(|error| damaged("the index", &error))?,
        })
    }

    /// The index that a fresh checkout of `tree` would have.
    pub(super) fn of_tree(repository: &Repository, tree: Id) -> Answer<Self> {
        let file = repository.git.index_from_tree(&tree);
        Ok(Self {
            top: repository.top.clone(),
            file: file.map_err(|error| damaged(&format!("tree {tree}"), &error))?,
        })
    }

    /// The paths that are staged in `folder`, at any depth, each from `folder`.
    pub fn paths_in(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let inside = self.entries_in(folder).iter();
        inside.map(move |entry| {
            self.path_of(entry)
                .strip_prefix(folder)
                .map(Path::to_owned)
                .unwrap_or_default()
        })
    }

    /// The object that is staged at `path`.
    pub fn id(&self, path: &Path) -> Option<Id> {
        Some(self.entry(path)?.id)
    }

    /// What is staged at `path`.
    pub fn item(&self, path: &Path) -> Option<TreeEntry> {
        item_of(self.entry(path)?)
    }

    /// Every link, or every submodule, with its object.
    pub fn all_of_kind(&self, kind: EntryKind) -> impl Iterator<Item = (PathBuf, Id)> {
        let entries = self.file.entries().iter();
        entries
            .filter(move |entry| item_of(entry).is_some_and(|item| item.kind == kind))
            .map(|entry| (self.path_of(entry), entry.id))
    }

    /// Each staged path, from the top.
    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let entries = self.file.entries().iter();
        entries.map(|entry| os_name(entry.path(&self.file)).into())
    }

    /// The files that are staged and that `tree` does not have, each from the top.
    pub(super) fn added_to(&self, repository: &Repository, tree: Id) -> Answer<Vec<(PathBuf, Id)>> {
        let mut added = Vec::new();
        for entry in self.file.entries() {
            let path = PathBuf::from(os_name(entry.path(&self.file)));
            if repository.entry_at(tree, &path)?.is_none() {
                added.push((path, entry.id));
            }
        }
        Ok(added)
    }

    /// Whether `path` is staged, or anything in it.
    pub fn tracks(&self, path: &Path) -> bool {
        self.entry(path).is_some() || !self.entries_in(path).is_empty() || self.leaves_out(path)
    }

    /// Whether one entry stands for a whole folder above `path`, as a submodule's does.
    pub fn folds(&self, path: &Path) -> bool {
        let mut folders = path.ancestors().skip(1);
        folders.any(|folder| self.entry(folder).is_some())
    }

    /// The regular file that is staged at `path`, if its size, times and inode on disk show that
    /// it has not been touched since.
    pub fn unedited(&self, path: &Path) -> Option<TreeEntry> {
        let entry = self.entry(path)?;
        let is_file = matches!(entry.mode, Mode::FILE | Mode::FILE_EXECUTABLE);
        // A file that is as new as the index may have been edited since with no trace.
        if !is_file || entry.stat.is_racy(self.file.timestamp(), exact_times()) {
            return None;
        }
        let on_disk = Stat::from_fs(&Metadata::from_path_no_follow(path).ok()?).ok()?;
        item_of(entry).filter(|_| entry.stat.matches(&on_disk, exact_times()))
    }

    /// Whether a sparse checkout leaves `path` off the disk.
    pub fn leaves_out(&self, path: &Path) -> bool {
        path.ancestors()
            .any(|path| self.entry(path).is_some_and(is_left_out))
    }

    /// Whether it leaves out `path`, or anything in it.
    pub fn leaves_out_any_of(&self, path: &Path) -> bool {
        self.leaves_out(path) || self.entries_in(path).iter().any(is_left_out)
    }

    fn entry(&self, path: &Path) -> Option<&Entry> {
        let name = self.name_of(path)?;
        let folded = || self.file.entry_by_path(as_folder(&name).as_bstr());
        self.file
            .entry_by_path(&name)
            .or_else(|| self.file.is_sparse().then(folded)?)
    }

    fn entries_in(&self, folder: &Path) -> &[Entry] {
        match self.name_of(folder) {
            Some(name) if name.is_empty() => self.file.entries(),
            Some(name) => self
                .file
                .prefixed_entries(as_folder(&name).as_bstr())
                .unwrap_or_default(),
            None => &[],
        }
    }

    /// `path` as git spells it.
    fn name_of<'p>(&self, path: &'p Path) -> Option<Cow<'p, BStr>> {
        let inside = path
            .strip_prefix(&self.top)
            .ok()?
            .as_os_str()
            .as_encoded_bytes();
        Some(gix::path::to_unix_separators_on_windows(inside.as_bstr()))
    }

    fn path_of(&self, entry: &Entry) -> PathBuf {
        self.top.join(os_name(entry.path(&self.file)))
    }
}

fn item_of(entry: &Entry) -> Option<TreeEntry> {
    Some(TreeEntry {
        id: entry.id,
        kind: entry.mode.to_tree_entry_mode()?.kind(),
    })
}

fn as_folder(name: &BStr) -> BString {
    [name.as_bytes(), b"/"].concat().into()
}

fn is_left_out(entry: &Entry) -> bool {
    entry.flags.contains(Flags::SKIP_WORKTREE)
}

fn exact_times() -> stat::Options {
    stat::Options {
        use_nsec: true,
        ..stat::Options::default()
    }
}

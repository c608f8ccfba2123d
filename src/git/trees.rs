//! Trees and blobs.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use gix::objs::tree::EntryKind;
use gix::objs::tree::{EntryMode, name_order};

use super::{Id, Repository, damaged};
use crate::exit::Answer;
use crate::fs::{FILE_LIMIT, too_large};

/// How many decoded trees are kept from one commit to the next.
const TREES_KEPT: usize = 48;

/// What a tree holds under one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TreeEntry {
    pub id: Id,
    pub kind: EntryKind,
}

/// A tree, and where each of its entries lies.
#[derive(Default)]
pub struct Tree {
    bytes: Vec<u8>,
    /// In git's order: by name, with a slash after that of a folder.
    entries: Vec<Entry>,
}

/// The place of one entry in a tree's bytes: its name, a zero byte, and its id.
struct Entry {
    kind: EntryKind,
    name: Range<usize>,
    end: usize,
}

impl Tree {
    /// `None` if it is damaged. A walk decodes several trees for each commit, and gix's own
    /// decoder takes twice as long.
    fn decode(bytes: Vec<u8>, hash: gix::hash::Kind) -> Option<Self> {
        let mut entries = Vec::with_capacity(bytes.len() / 32);
        let mut start = 0;
        while start < bytes.len() {
            let (kind, name_start) = mode(&bytes[start..])?;
            let name_start = start + name_start;
            let name_end = name_start + memchr::memchr(0, &bytes[name_start..])?;
            start = name_end + 1 + hash.len_in_bytes();
            entries.push(Entry {
                kind,
                name: name_start..name_end,
                end: start,
            });
        }
        (start == bytes.len()).then_some(Self { bytes, entries })
    }

    pub fn entries(&self) -> impl Iterator<Item = (&[u8], EntryKind)> {
        self.entries
            .iter()
            .map(|entry| (self.name(entry), entry.kind))
    }

    pub fn get(&self, name: &[u8]) -> Option<TreeEntry> {
        let entry = self
            .search(name, true)
            .or_else(|| self.search(name, false))?;
        self.item(entry)
    }

    /// The names that two trees do not hold alike, one level deep.
    pub fn differences<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a [u8]> {
        let (ours, theirs) = self.unmatched(other);
        let ours = ours.into_iter().map(|entry| self.name(entry));
        ours.chain(theirs.into_iter().map(|entry| other.name(entry)))
            .collect()
    }

    /// Its own entries that a `later` tree has changed or lost.
    pub fn changed_in<'a>(
        &'a self,
        later: &'a Self,
    ) -> impl Iterator<Item = (&'a [u8], TreeEntry)> {
        let (ours, _) = self.unmatched(later);
        ours.into_iter()
            .filter_map(|entry| Some((self.name(entry), self.item(entry)?)))
    }

    /// The entries of each tree that the other does not have alike.
    fn unmatched<'a>(&'a self, other: &'a Self) -> (Vec<&'a Entry>, Vec<&'a Entry>) {
        let (mut only_ours, mut only_theirs) = (Vec::new(), Vec::new());
        let (mut ours, mut theirs) = (&self.entries[..], &other.entries[..]);
        while let ([our, our_rest @ ..], [their, their_rest @ ..]) = (ours, theirs) {
            if our.kind == their.kind && self.name_and_id(our) == other.name_and_id(their) {
                (ours, theirs) = (our_rest, their_rest);
            } else if self
                .order(our, other.name(their), their.kind == EntryKind::Tree)
                .is_le()
            {
                only_ours.push(our);
                ours = our_rest;
            } else {
                only_theirs.push(their);
                theirs = their_rest;
            }
        }
        only_ours.extend(ours);
        only_theirs.extend(theirs);
        (only_ours, only_theirs)
    }

    fn item(&self, entry: &Entry) -> Option<TreeEntry> {
        Some(TreeEntry {
            id: Id::try_from(&self.bytes[entry.name.end + 1..entry.end]).ok()?,
            kind: entry.kind,
        })
    }

    fn search(&self, name: &[u8], is_folder: bool) -> Option<&Entry> {
        let at = self
            .entries
            .binary_search_by(|entry| self.order(entry, name, is_folder));
        self.entries.get(at.ok()?)
    }

    /// Whether `entry` comes before or after `name` in a tree.
    fn order(&self, entry: &Entry, name: &[u8], is_folder: bool) -> Ordering {
        name_order(
            self.name(entry),
            entry.kind == EntryKind::Tree,
            name,
            is_folder,
        )
    }

    fn name(&self, entry: &Entry) -> &[u8] {
        &self.bytes[entry.name.clone()]
    }

    fn name_and_id(&self, entry: &Entry) -> &[u8] {
        &self.bytes[entry.name.start..entry.end]
    }
}

/// The kind of the entry that `bytes` start with, and where its name starts.
fn mode(bytes: &[u8]) -> Option<(EntryKind, usize)> {
    for (usual, kind) in [("100644 ", EntryKind::Blob), ("40000 ", EntryKind::Tree)] {
        if bytes.starts_with(usual.as_bytes()) {
            return Some((kind, usual.len()));
        }
    }
    let kind = EntryMode::from_bytes(bytes)?.kind();
    Some((kind, memchr::memchr(b' ', bytes)? + 1))
}

impl Repository {
    /// A tree of this repository, decoded once for as long as it is kept.
    pub fn tree(&self, id: Id) -> Answer<Arc<Tree>> {
        if let Some(known) = self.trees.borrow().get(&id) {
            return Ok(known.clone());
        }
        let bytes = self.tree_bytes(self.replacement(id));
        let bytes = bytes.map_err(|error| damaged(&format!("tree {id}"), &error))?;
        let Some(tree) = Tree::decode(bytes, id.kind()).map(Arc::new) else {
            let cause = io::Error::other("an entry is malformed");
            return Err(damaged(&format!("tree {id}"), &cause));
        };
        self.trees.borrow_mut().insert(id, tree.clone());
        Ok(tree)
    }

    pub(super) fn tree_or_empty(&self, id: Option<Id>) -> Answer<Arc<Tree>> {
        id.map_or_else(|| Ok(Arc::default()), |id| self.tree(id))
    }

    /// What the tree `top` has at `path`. No link is followed.
    pub(super) fn entry_at(&self, top: Id, path: &Path) -> Answer<Option<TreeEntry>> {
        let mut entry = Some(TreeEntry {
            id: top,
            kind: EntryKind::Tree,
        });
        for name in path {
            let folder = entry.filter(|entry| entry.kind == EntryKind::Tree);
            entry = self
                .tree_or_empty(folder.map(|folder| folder.id))?
                .get(name.as_encoded_bytes());
        }
        Ok(entry)
    }

    fn tree_bytes(&self, id: Id) -> Result<Vec<u8>, gix::Error> {
        match self.packs().tree(id) {
            Some(bytes) => Ok(bytes.to_vec()),
            None => Ok(self.git.find_tree(id)?.detach().data),
        }
    }

    /// Bounds the memory of a long walk, which calls this between commits.
    pub fn forget_old_trees(&self) {
        let mut trees = self.trees.borrow_mut();
        if trees.len() > TREES_KEPT {
            trees.clear();
        }
    }

    /// The bytes of a file. `NotFound` for a blob that a partial clone never fetched.
    pub fn blob(&self, id: Id) -> io::Result<Vec<u8>> {
        if self.blob_size(id)? > FILE_LIMIT {
            return Err(too_large());
        }
        match self.git.find_object(self.replacement(id)) {
            Ok(object) => Ok(object.detach().data),
            Err(error) => Err(bad_blob(id, &error)),
        }
    }

    /// The length of a file in bytes, without reading it.
    pub fn blob_size(&self, id: Id) -> io::Result<u64> {
        let header = self.git.try_find_header(self.replacement(id));
        let Some(header) = header.map_err(|error| bad_blob(id, &error))? else {
            let cause = format!("blob {id} is missing from this clone");
            return Err(io::Error::new(ErrorKind::NotFound, cause));
        };
        Ok(header.size())
    }
}

fn bad_blob(id: Id, error: &gix::Error) -> io::Error {
    let refusal = damaged(&format!("blob {id}"), error);
    io::Error::new(ErrorKind::InvalidData, refusal.reason)
}

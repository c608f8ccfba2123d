//! All that a skill's folder holds, in a form that can be compared with another's.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use jiff::Timestamp;

use crate::fs::{Disk, Entry, FileKind, Files};

/// What tools leave in a folder, beside dot-files.
const LITTER: [&str; 5] = [
    "node_modules",
    "__pycache__",
    "venv",
    "Thumbs.db",
    "desktop.ini",
];
/// A link can lead to any folder, so a walk ends after this many names.
const MOST_ENTRIES: usize = 10_000;

/// The files at and below one path. They are read when first compared.
pub struct Contents {
    pub top: PathBuf,
    walk: OnceLock<Walk>,
}

/// What a walk found.
#[derive(Default)]
struct Walk {
    /// By the path from the top.
    digests: BTreeMap<PathBuf, u64>,
    is_partial: bool,
    entries: usize,
    followed_links: HashSet<PathBuf>,
}

impl Contents {
    pub fn at(top: PathBuf) -> Self {
        Self {
            top,
            walk: OnceLock::new(),
        }
    }

    /// Two copies are alike if these are equal.
    pub fn digests(&self) -> &BTreeMap<PathBuf, u64> {
        &self.walk().digests
    }

    /// Whether something could not be read, and so counts by its size or not at all.
    pub fn is_partial(&self) -> bool {
        self.walk().is_partial
    }

    /// The files that only one of the two has, or that differ.
    pub fn differences<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a Path> {
        let (own, others) = (self.digests(), other.digests());
        let files = own.keys().chain(others.keys());
        files
            .filter(|&file| own.get(file) != others.get(file))
            .map(PathBuf::as_path)
            .collect()
    }

    fn walk(&self) -> &Walk {
        self.walk.get_or_init(|| {
            let mut walk = Walk::default();
            match Disk.kind(&self.top) {
                Ok(FileKind::Folder) => walk.add_folder(&self.top),
                Ok(_) => walk.add_file(&self.top, PathBuf::new()),
                Err(_) => {}
            }
            walk
        })
    }
}

impl Walk {
    fn add_folder(&mut self, top: &Path) {
        let mut pending = vec![PathBuf::new()];
        while let Some(folder) = pending.pop() {
            let listed = Disk.list(&top.join(&folder)).ok();
            let Some(entries) = listed.filter(|_| self.entries < MOST_ENTRIES) else {
                self.is_partial = true;
                continue;
            };
            self.entries += entries.len();
            for entry in entries.iter().filter(|entry| !is_litter(entry)) {
                let relative = folder.join(&entry.name);
                let path = top.join(&relative);
                match entry.kind {
                    FileKind::File => self.add_file(&path, relative),
                    FileKind::Folder if !entry.linked || self.follows(&path) => {
                        pending.push(relative)
                    }
                    _ => {}
                }
            }
        }
    }

    /// Each link once, and none that leads to a folder above itself.
    fn follows(&mut self, link: &Path) -> bool {
        let folder = link.parent().and_then(|folder| Disk.real_path(folder).ok());
        match (folder, Disk.real_path(link)) {
            (Some(folder), Ok(target)) => {
                !folder.starts_with(&target) && self.followed_links.insert(target)
            }
            _ => false,
        }
    }

    fn add_file(&mut self, path: &Path, relative: PathBuf) {
        let digest = Disk.read(path).map(digest).unwrap_or_else(|_| {
            self.is_partial = true;
            Disk.size(path).unwrap_or_default()
        });
        self.digests.insert(relative, digest);
    }
}

fn is_litter(entry: &Entry) -> bool {
    entry.is_hidden() || LITTER.iter().any(|&name| entry.name == name)
}

/// CRLF counts as LF, since git converts a checkout and not an installer's copy.
fn digest(bytes: Vec<u8>) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut start = 0;
    for at in memchr::memmem::find_iter(&bytes, b"\r\n") {
        hasher.write(&bytes[start..at]);
        start = at + 1;
    }
    hasher.write(&bytes[start..]);
    hasher.finish()
}

/// When the latest of these `files` under `top` was written.
pub fn last_change(top: &Path, files: &[PathBuf]) -> Option<Timestamp> {
    let written = |file: &PathBuf| top.join(file).metadata().ok()?.modified().ok();
    files.iter().filter_map(written).max()?.try_into().ok()
}

/// Files that one clone or one install wrote are less than a second apart, in no telling order.
pub fn is_clearly_later(time: Option<Timestamp>, other: Option<Timestamp>) -> bool {
    match (time, other) {
        (Some(time), Some(other)) => time.duration_since(other).as_secs() >= 1,
        (time, _) => time.is_some(),
    }
}

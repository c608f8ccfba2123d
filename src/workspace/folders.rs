//! Looking paths up by their exact spelling, whatever the file system makes of letter case.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use unicode_normalization::UnicodeNormalization;

use crate::format;
use crate::fs::{Entry, FileKind, Files, find};

/// A folder with fewer entries is cheaper to list again than to keep for a whole run.
const LARGE_FOLDER: usize = 32;

/// The folder listings that one skill asks for, each made once.
pub struct Folders<'a> {
    pub files: &'a dyn Files,
    listings: RefCell<HashMap<OsString, Listed>>,
    sharing: Option<Sharing<'a>>,
}

/// The large folders that skills have looked into, outside their own. Without this, each skill
/// that links to a neighbour would list all of its neighbours.
#[derive(Default)]
pub struct SharedListings {
    listings: Mutex<HashMap<OsString, Arc<Listing>>>,
}

/// Where a skill shares its listings.
struct Sharing<'a> {
    listings: &'a SharedListings,
    /// What is in here is the skill's alone, and is dropped with it.
    own_folder: &'a Path,
}

/// A folder's entries.
pub struct Listing {
    pub entries: Vec<Entry>,
    /// The index of each entry by its name in lower case, or `None` if two have that name.
    by_lower_case: OnceLock<Index>,
    /// The same, by its [`outline`].
    by_outline: OnceLock<Index>,
}

type Index = HashMap<String, Option<usize>>;

/// A listing, or why the folder cannot be listed.
type Listed = Result<Arc<Listing>, String>;

/// What a written path leads to.
#[derive(Debug, PartialEq, Eq)]
pub enum Lookup {
    Found(FileKind),
    /// Exactly one path differs only in letter case, and this is its spelling.
    OtherCase(String),
    /// The path differs only in Unicode normal form, as `é` does from `e` and an accent.
    OtherForm,
    /// A symbolic link on the way leads nowhere.
    Dangling,
    /// It is here, but git ignores it, so no clone has it.
    Ignored,
    Missing,
    /// A folder on the way could not be listed.
    Unknown,
}

impl<'a> Folders<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            listings: RefCell::default(),
            sharing: None,
        }
    }

    pub fn share(&mut self, listings: &'a SharedListings, own_folder: &'a Path) {
        self.sharing = Some(Sharing {
            listings,
            own_folder,
        });
    }

    /// Takes `entries` for the listing of `folder`, which the caller has already seen.
    pub fn know(&mut self, folder: &Path, entries: Vec<Entry>) {
        let listings = self.listings.get_mut();
        listings.insert(folder.into(), Ok(Listing::of(entries)));
    }

    pub fn list(&self, folder: &Path) -> Listed {
        if let Some(listed) = self.listings.borrow().get(folder.as_os_str()) {
            return listed.clone();
        }
        let listed = match &self.sharing {
            Some(sharing) if !folder.starts_with(sharing.own_folder) => {
                sharing.listings.list(self.files, folder)
            }
            _ => Listing::read(self.files, folder),
        };
        self.listings
            .borrow_mut()
            .insert(folder.into(), listed.clone());
        listed
    }

    /// Follows `relative`, written with `/`, as a file system that minds letter case would.
    pub fn look_up(&self, from: &Path, relative: &str) -> Lookup {
        let mut reached = from.to_owned();
        let mut kind = FileKind::Folder;
        let mut spelled = Vec::new();
        for name in relative.split('/') {
            if matches!(name, "" | "." | "..") {
                if name == ".." {
                    reached.pop();
                }
                spelled.push(name.to_owned());
                continue;
            }
            if kind != FileKind::Folder {
                return Lookup::Missing;
            }
            let Ok(listing) = self.list(&reached) else {
                return Lookup::Unknown;
            };
            let Some(entry) = listing.find_by(name, &listing.by_lower_case, fold) else {
                return Lookup::Missing;
            };
            kind = entry.kind;
            reached.push(&entry.name);
            if entry.linked && kind == FileKind::Other && self.is_absent(&reached) {
                return Lookup::Dangling;
            }
            spelled.push(entry.name.to_string_lossy().into_owned());
        }
        let spelling = spelled.join("/");
        if kind == FileKind::Other {
            Lookup::Missing
        } else if spelling == relative {
            Lookup::Found(kind)
        } else if spelling.nfc().eq(relative.nfc()) {
            Lookup::OtherForm
        } else {
            Lookup::OtherCase(spelling)
        }
    }

    /// The file that `relative` leads to, if each name may be spelled any way that keeps its
    /// [`outline`].
    pub fn look_up_loosely(&self, from: &Path, relative: &str) -> Option<PathBuf> {
        let (mut reached, mut kind) = (from.to_owned(), FileKind::Folder);
        for name in relative
            .split('/')
            .filter(|name| !matches!(*name, "" | "."))
        {
            if name == ".." {
                reached.pop();
                continue;
            }
            let listing = self.list(&reached).ok()?;
            let entry = listing.find_by(name, &listing.by_outline, outline)?;
            kind = entry.kind;
            reached.push(&entry.name);
        }
        (kind == FileKind::File).then_some(reached)
    }

    fn is_absent(&self, path: &Path) -> bool {
        let kind = self.files.kind(path);
        kind.is_err_and(|error| error.kind() == ErrorKind::NotFound)
    }

    /// Whether `relative` is there, exactly as spelled.
    pub fn holds(&self, from: &Path, relative: &str) -> bool {
        matches!(self.look_up(from, relative), Lookup::Found(_))
    }
}

impl SharedListings {
    fn list(&self, files: &dyn Files, folder: &Path) -> Listed {
        if let Some(listing) = self.lock().get(folder.as_os_str()) {
            return Ok(listing.clone());
        }
        let listing = Listing::read(files, folder)?;
        if listing.entries.len() >= LARGE_FOLDER {
            self.lock().insert(folder.into(), listing.clone());
        }
        Ok(listing)
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<OsString, Arc<Listing>>> {
        self.listings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Listing {
    fn read(files: &dyn Files, folder: &Path) -> Listed {
        let entries = files.list(folder).map_err(|error| format::cause(&error))?;
        Ok(Self::of(entries))
    }

    fn of(entries: Vec<Entry>) -> Arc<Self> {
        Arc::new(Self {
            entries,
            by_lower_case: OnceLock::new(),
            by_outline: OnceLock::new(),
        })
    }

    /// The entry called `name`, or else the one with the same `key`. Of two such, neither is the
    /// answer.
    fn find_by(
        &self,
        name: &str,
        index: &OnceLock<Index>,
        key: fn(&str) -> String,
    ) -> Option<&Entry> {
        if let Some(exact) = find(&self.entries, name) {
            return Some(exact);
        }
        let index = index.get_or_init(|| self.index_by(key));
        self.entries.get((*index.get(&key(name))?)?)
    }

    fn index_by(&self, key: fn(&str) -> String) -> Index {
        let mut by_key = HashMap::with_capacity(self.entries.len());
        for (index, entry) in self.entries.iter().enumerate() {
            by_key
                .entry(key(&entry.name.to_string_lossy()))
                .and_modify(|only| *only = None)
                .or_insert(Some(index));
        }
        by_key
    }
}

/// A name less its letter case, the marks between its words, and the `s` of a plural.
fn outline(name: &str) -> String {
    let name = fold(name);
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let stem = stem.strip_suffix('s').unwrap_or(stem);
    stem.replace(['-', '_'], "") + ending
}

/// A name as macOS compares it: in lower case, and in one normal form.
fn fold(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.to_lowercase().nfc().collect()
    }
}

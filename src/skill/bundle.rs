//! The files that a skill carries, and looking paths up by their exact spelling.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::discover::{is_pruned, is_virtual_environment};
use super::files::{Entry, Kind, find};
use super::{BODY, Files};
use crate::words;

/// Folder listings, each made once.
pub struct Folders<'a> {
    pub files: &'a dyn Files,
    listings: RefCell<HashMap<OsString, Listing>>,
}

type Listing = Result<Rc<[Entry]>, String>;

#[derive(Debug, PartialEq, Eq)]
pub enum Lookup {
    Found(Kind),
    /// Exactly one path differs only in letter case, and this is its spelling.
    OtherCase(String),
    Missing,
    /// A folder on the way could not be listed.
    Unknown,
}

impl<'a> Folders<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, listings: RefCell::default() }
    }

    pub fn list(&self, folder: &Path) -> Listing {
        let list = || self.files.list(folder).map(Rc::from).map_err(|error| words::cause(&error));
        self.listings.borrow_mut().entry(folder.into()).or_insert_with(list).clone()
    }

    /// Follows `relative`, written with `/`, as a file system that minds letter case would.
    pub fn look_up(&self, from: &Path, relative: &str) -> Lookup {
        let (mut at, mut kind, mut spelled) = (from.to_owned(), Kind::Folder, Vec::new());
        for name in relative.split('/') {
            match Path::new(name).components().next() {
                None | Some(Component::CurDir) => {}
                Some(Component::ParentDir) => drop(at.pop()),
                _ if kind != Kind::Folder => return Lookup::Missing,
                _ => {
                    let Ok(entries) = self.list(&at) else { return Lookup::Unknown };
                    let Some(entry) = find(&entries, name).or_else(|| only_other_case(&entries, name)) else {
                        return Lookup::Missing;
                    };
                    kind = entry.kind;
                    at.push(&entry.name);
                    spelled.push(entry.name.to_string_lossy().into_owned());
                    continue;
                }
            }
            spelled.push(name.to_owned());
        }
        match spelled.join("/") {
            _ if kind == Kind::Other => Lookup::Missing,
            same if same == relative => Lookup::Found(kind),
            other => Lookup::OtherCase(other),
        }
    }

    pub fn holds(&self, from: &Path, relative: &str) -> bool {
        matches!(self.look_up(from, relative), Lookup::Found(_))
    }
}

fn only_other_case<'e>(entries: &'e [Entry], name: &str) -> Option<&'e Entry> {
    let lower = (!name.is_ascii()).then(|| name.to_lowercase());
    let mut alike = entries.iter().filter(|entry| match &lower {
        Some(lower) => entry.name.to_string_lossy().to_lowercase() == *lower,
        None => entry.name.eq_ignore_ascii_case(name),
    });
    alike.next().filter(|_| alike.next().is_none())
}

/// Paths from the skill's folder, in order. Dot-files and what nested skills hold are left out.
#[derive(Default)]
pub struct Bundle {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    pub unlisted: Vec<(PathBuf, String)>,
}

impl Bundle {
    pub fn of(folders: &Folders<'_>, top: &Path, body: &Path) -> Self {
        let mut bundle = Self::default();
        let mut followed = HashSet::new();
        let mut pending = vec![(PathBuf::new(), top.to_owned())];
        while let Some((relative, folder)) = pending.pop() {
            let entries = match folders.list(&folder) {
                Ok(entries)
                    if folder != top
                        && (find(&entries, BODY).is_some() || is_virtual_environment(&entries)) =>
                {
                    continue;
                }
                Ok(entries) => entries,
                Err(cause) => {
                    bundle.unlisted.push((relative, cause));
                    continue;
                }
            };
            for entry in entries.iter().filter(|entry| !entry.name.as_encoded_bytes().starts_with(b".")) {
                let (path, full) = (relative.join(&entry.name), folder.join(&entry.name));
                if entry.kind != Kind::Folder {
                    bundle.files.extend((path != body).then_some(path));
                    continue;
                }
                let leads_somewhere_new = |real: PathBuf| {
                    !top.starts_with(&real) && !real.starts_with(top) && followed.insert(real)
                };
                if !is_pruned(&full)
                    && (!entry.linked || folders.files.real_path(&full).is_ok_and(leads_somewhere_new))
                {
                    bundle.folders.push(path.clone());
                    pending.push((path, full));
                }
            }
        }
        bundle.files.sort();
        bundle.folders.sort();
        bundle
    }
}

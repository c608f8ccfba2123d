//! The working tree with fixes laid over it, so that they are checked before any is written.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::check::{Change, Fix};
use crate::fs::{self, Entry, FileKind, Files};
use crate::git::Checkout;
use crate::syntax::edit::{self, Edit};

/// A file as the fixes leave it.
#[derive(Clone)]
pub struct Changed {
    /// Where it is on the disk, with links resolved.
    pub origin: PathBuf,
    pub before: Arc<str>,
    pub after: Arc<str>,
    pub gains_execute_bit: bool,
}

/// A checkout, with some of its files changed.
#[derive(Clone)]
pub struct Overlay {
    checkout: Arc<Checkout>,
    /// By where each is to be, with links resolved.
    pub changed: BTreeMap<PathBuf, Changed>,
    /// The places that renames leave empty.
    vacated: HashSet<PathBuf>,
    /// A digest of each file as it was first read, which is the text that its findings are in.
    first_read: Arc<Mutex<HashMap<PathBuf, u64>>>,
}

/// Why a fix cannot be made in this pass.
pub enum Obstacle {
    /// Another fix changes the same text. The next check shows whether it is still wanted.
    Overlap,
    /// This file is no longer what was read.
    Stale(PathBuf),
}

/// The changes of one pass, which all speak of the same texts.
#[derive(Default)]
pub struct Pass {
    /// By real file, and there by span.
    edits: HashMap<PathBuf, BTreeMap<(usize, usize), Edit>>,
    renames: HashMap<PathBuf, PathBuf>,
    execute_bits: HashSet<PathBuf>,
}

impl Overlay {
    pub fn new(checkout: Arc<Checkout>) -> Self {
        Self {
            checkout,
            changed: BTreeMap::new(),
            vacated: HashSet::new(),
            first_read: Arc::default(),
        }
    }

    /// Adds the whole of `fix` to the `pass`, or none of it.
    pub fn add(&mut self, fix: &Fix, pass: &mut Pass) -> Result<(), Obstacle> {
        let mut real_files = Vec::new();
        for change in &fix.changes {
            let real = self
                .pin(change.file())
                .ok_or_else(|| Obstacle::Stale(change.file().into()))?;
            let is_in_the_way = match change {
                Change::Edit(_, edit) => pass.overlaps(&real, edit),
                Change::Rename(_, to) => pass.renames.values().any(|other| other == to),
                Change::SetExecutable(_) => false,
            };
            if is_in_the_way {
                return Err(Obstacle::Overlap);
            }
            real_files.push(real);
        }
        for (change, real) in fix.changes.iter().zip(real_files) {
            match change {
                Change::Edit(_, edit) => pass.add_edit(real, edit),
                Change::Rename(_, to) => _ = pass.renames.insert(real, to.clone()),
                Change::SetExecutable(_) => _ = pass.execute_bits.insert(real),
            }
        }
        Ok(())
    }

    pub fn apply(&mut self, mut pass: Pass) {
        for (real, file) in &mut self.changed {
            if let Some(edits) = pass.edits.remove(real) {
                let edits: Vec<Edit> = edits.into_values().collect();
                file.after = edit::apply(&file.after, &edits).into();
            }
            file.gains_execute_bit |= pass.execute_bits.contains(real);
        }
        for (from, to) in pass.renames {
            if let Some(file) = self.changed.remove(&from) {
                self.changed.insert(to, file);
                self.vacated.insert(from);
            }
        }
    }

    /// Takes `file` in, if it is still the text that was checked, and gives its real path.
    fn pin(&mut self, file: &Path) -> Option<PathBuf> {
        let real = self.real_path(file).ok()?;
        if !self.changed.contains_key(&real) {
            let bytes = self.checkout.read(&real).ok()?;
            if !self.is_as_first_read(&real, &bytes) {
                return None;
            }
            let text: Arc<str> = String::from_utf8(bytes).ok()?.into();
            let changed = Changed {
                origin: real.clone(),
                before: text.clone(),
                after: text,
                gains_execute_bit: false,
            };
            self.changed.insert(real.clone(), changed);
        }
        Some(real)
    }

    fn is_as_first_read(&self, real: &Path, bytes: &[u8]) -> bool {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        let digest = hasher.finish();
        let mut first_read = self
            .first_read
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        *first_read.entry(real.to_owned()).or_insert(digest) == digest
    }

    fn changed_at(&self, path: &Path) -> Option<&Changed> {
        self.changed.get(&self.real_path(path).ok()?)
    }

    /// The changed files at or below `real`.
    fn changed_below<'s>(&'s self, real: &'s Path) -> impl Iterator<Item = &'s PathBuf> {
        let later = self.changed.range(real.to_owned()..).map(|(path, _)| path);
        later.take_while(move |path| path.starts_with(real))
    }

    /// Where what is at `path` lies on the disk.
    pub fn origin(&self, path: &Path) -> PathBuf {
        let is_moved = |file: &&Changed| self.vacated.contains(&file.origin);
        let moved = self.changed_at(path).filter(is_moved);
        moved.map_or(path, |file| &file.origin).to_owned()
    }
}

impl Pass {
    fn add_edit(&mut self, real: PathBuf, edit: &Edit) {
        let edits = self.edits.entry(real).or_default();
        let place = (edit.span.start, edit.span.end);
        let there = edits.entry(place).or_insert_with(|| edit.clone());
        if !there.with.contains(&edit.with) {
            there.with.push_str(&edit.with);
        }
    }

    /// The same edit twice, as through two links to one file, is no overlap. Nor are two items for
    /// one list.
    fn overlaps(&self, real: &Path, edit: &Edit) -> bool {
        let span = &edit.span;
        let Some(edits) = self.edits.get(real) else {
            return false;
        };
        if let Some(same_span) = edits.get(&(span.start, span.end)) {
            let follows = same_span.adds_list_item() && edit.adds_list_item();
            return same_span.with != edit.with && !follows;
        }
        let last_before_end = edits.range(..(span.end, 0)).next_back();
        last_before_end.is_some_and(|((_, end), _)| *end > span.start)
    }
}

impl Files for Overlay {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        if self.vacated.is_empty() {
            return self.checkout.list(folder);
        }
        let real = self.real_path(folder)?;
        let is_new = self.checkout.kind(&real).is_err();
        let mut entries = if is_new {
            Vec::new()
        } else {
            self.checkout.list(folder)?
        };
        entries.retain(|entry| !self.vacated.contains(&real.join(&entry.name)));
        for file in self.changed_below(&real) {
            let name = file.iter().nth(real.iter().count()).unwrap_or_default();
            if let Err(at) = entries.binary_search_by(|entry| entry.name.as_os_str().cmp(name)) {
                let entry = Entry {
                    name: name.to_owned(),
                    kind: self.kind(&real.join(name))?,
                    linked: false,
                };
                entries.insert(at, entry);
            }
        }
        Ok(entries)
    }

    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let real = self.real_path(file)?;
        if let Some(changed) = self.changed.get(&real) {
            return Ok(changed.after.as_bytes().to_vec());
        }
        let bytes = self.checkout.read(file)?;
        self.is_as_first_read(&real, &bytes);
        Ok(bytes)
    }

    fn size(&self, file: &Path) -> io::Result<u64> {
        match self.changed_at(file) {
            Some(changed) => Ok(changed.after.len() as u64),
            None => self.checkout.size(file),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        if self.vacated.is_empty() {
            return self.checkout.kind(path);
        }
        let real = self.real_path(path)?;
        match self.changed_below(&real).next() {
            Some(file) if *file == real => Ok(FileKind::File),
            Some(_) => Ok(FileKind::Folder),
            None => self.checkout.kind(path),
        }
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let error = match self.checkout.real_path(path) {
            Ok(real) if self.vacated.contains(&real) => ErrorKind::NotFound.into(),
            Err(error) if !self.vacated.is_empty() && fs::leads_nowhere(&error) => error,
            answer => return answer,
        };
        // A rename may have put something there.
        let real = match path.parent().zip(path.file_name()) {
            Some((folder, name)) => self.real_path(folder)?.join(name),
            None => return Err(error),
        };
        let is_filled = self.changed_below(&real).next().is_some();
        if is_filled { Ok(real) } else { Err(error) }
    }

    fn is_executable(&self, file: &Path) -> Option<bool> {
        match self.changed_at(file) {
            Some(changed) if changed.gains_execute_bit => Some(true),
            _ => self.checkout.is_executable(&self.origin(file)),
        }
    }

    fn read_as_shipped(&self, file: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.read(file)?;
        match self.changed_at(file) {
            Some(changed) if changed.after != changed.before => Ok(bytes),
            _ => self.checkout.read_as_shipped(&self.origin(file)),
        }
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.checkout.is_tracked(path)
    }

    fn is_ignored(&self, path: &Path) -> bool {
        self.checkout.is_ignored(path)
    }

    fn destination(&self, file: &Path) -> Option<PathBuf> {
        self.vacated.get(file)?;
        let (to, _) = self
            .changed
            .iter()
            .find(|(_, changed)| changed.origin == file)?;
        Some(to.clone())
    }

    fn is_link_left_as_text(&self, link: &Path) -> bool {
        self.checkout.is_link_left_as_text(link)
    }

    fn may_quote(&self, path: &Path) -> bool {
        self.checkout.may_quote(path)
    }
}

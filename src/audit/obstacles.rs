//! Links and submodules that a checkout did not make usable, behind which there may be skills.

use std::fs;
use std::path::Path;

use crate::fs::{Disk, Entry, FileKind, Files, links, paths};
use crate::git::{Checkout, EntryKind};

/// Says what stands in the way of a folder.
pub struct Obstacles<'a> {
    pub files: &'a dyn Files,
    /// Its index is read only for an empty folder, or for a file that could be a link.
    pub checkout: &'a Checkout,
    pub is_sparse: bool,
    pub root: &'a Path,
}

impl Obstacles<'_> {
    /// What stands at `rel` or above it, as what follows `rel` in a sentence.
    pub fn on_the_way_to(&self, rel: &Path) -> Option<String> {
        if let Some(obstacle) = self.at(&self.root.join(rel)) {
            return Some(obstacle);
        }
        let above = rel.parent().filter(|above| above.file_name().is_some())?;
        let obstacle = self.at(&self.root.join(above))?;
        Some(format!("is in {}, which {obstacle}", paths::show(above)))
    }

    /// What stands at `path`, if that may be a folder in another checkout.
    pub fn at(&self, path: &Path) -> Option<String> {
        match self.files.kind(path) {
            Ok(FileKind::File) => self.text_link_to_folder(path),
            Ok(FileKind::Folder) => self.absent_submodule(path),
            Ok(FileKind::Other) => None,
            Err(_) => self.dangling_link(path),
        }
    }

    /// Names `file` if git wrote it in place of a link, as it does by default on Windows.
    pub fn text_link(&self, file: &Path) -> Option<String> {
        Some(describe_text_link(&self.text_target(file)?))
    }

    /// A link to a file is no skill, however it is checked out.
    fn text_link_to_folder(&self, path: &Path) -> Option<String> {
        // A real link may lead to one that is text.
        let file = self.files.real_path(path).ok()?;
        let target = self.text_target(&file)?;
        let end = file.with_file_name(&target);
        if self.files.is_file(&end) && self.text_target(&end).is_none() {
            return None;
        }
        Some(describe_text_link(&target))
    }

    fn absent_submodule(&self, folder: &Path) -> Option<String> {
        let entries = Disk.list(folder).ok()?;
        if is_unfilled(&entries) && self.staged_as(folder) == Some(EntryKind::Commit) {
            return Some("is a submodule that is not checked out".into());
        }
        None
    }

    fn dangling_link(&self, path: &Path) -> Option<String> {
        if let Ok(target) = fs::read_link(path) {
            let target = paths::show(target);
            return Some(format!("is a link to {target}, which leads to no folder"));
        }
        if !self.is_sparse {
            return None;
        }
        // It may be a link that is left out, and so is in a listing but not on disk.
        let beside = self.files.list(path.parent()?).ok()?;
        let entry = beside.iter().find(|entry| path.ends_with(&entry.name))?;
        entry
            .linked
            .then(|| "is a link that leads to no folder".into())
    }

    fn text_target(&self, file: &Path) -> Option<String> {
        let is_link = || Some(self.staged_as(file)? == EntryKind::Link);
        links::target_left_as_text(self.files, file, is_link)
    }

    fn staged_as(&self, path: &Path) -> Option<EntryKind> {
        let real = self.files.real_path(path).ok()?;
        let index = self.checkout.index(real.parent()?).ok()??;
        Some(index.item(&real)?.kind)
    }
}

/// Whether a folder with these entries may be a submodule that git has put nothing in.
pub fn is_unfilled(entries: &[Entry]) -> bool {
    let is_from_git = |entry: &Entry| entry.name.as_encoded_bytes().starts_with(b".git");
    entries
        .iter()
        .all(|entry| entry.is_hidden() && !is_from_git(entry))
}

fn describe_text_link(target: &str) -> String {
    format!("is a link to {target} that git left as a text file (core.symlinks=false)")
}

//! What git tracks, and did not write to the disk as it is: the links that it left as text files,
//! and all that a sparse checkout leaves out.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{EntryKind, Index, Snapshot, os_name};
use crate::exit::Answer;
use crate::fs::links::Route;
use crate::fs::{Disk, Entry, FileKind, Files};

/// The difference between one checkout and a full one.
pub struct Unwritten {
    index: Arc<Index>,
    /// The target of each link that is a text file on disk.
    text_links: HashMap<PathBuf, PathBuf>,
    /// In a sparse checkout, the commit that stands in for what is left out.
    head: Option<Snapshot>,
}

impl Unwritten {
    /// `None` if the disk has everything.
    pub fn of(top: &Path, index: Arc<Index>, has_links: bool) -> Answer<Option<Self>> {
        let mut text_links = HashMap::new();
        for (link, _) in index.all_of_kind(EntryKind::Link) {
            if !has_links
                && !link.is_symlink()
                && let Ok(target) = Disk.read(&link)
            {
                text_links.insert(link, os_name(&target).into());
            }
        }
        let mut head = None;
        if index.leaves_out_any_of(top) {
            head = Some(Snapshot::of(top, "HEAD")?);
        } else if text_links.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            index,
            text_links,
            head,
        }))
    }

    pub fn text_link(&self, path: &Path) -> Option<&PathBuf> {
        self.text_links.get(path)
    }

    /// What holds the file or the folder that `path` leads to, and its path there.
    pub fn locate(&self, path: &Path) -> io::Result<(&dyn Files, PathBuf)> {
        let read_link = |link: &Path| {
            self.text_link(link)
                .cloned()
                .or_else(|| link.read_link().ok())
        };
        let real = Route::of(path, &read_link)?.end;
        match &self.head {
            Some(head) if self.is_left_out(&real) => Ok((head, real)),
            _ => Ok((&Disk, real)),
        }
    }

    pub fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let (holder, real) = self.locate(folder)?;
        let mut entries = holder.list(&real)?;
        if let Some(head) = &self.head {
            let mut left_out = head.list(&real).unwrap_or_default();
            left_out.retain(|entry| self.is_left_out(&real.join(&entry.name)));
            entries.extend(left_out);
            entries.sort_by(|a, b| a.name.cmp(&b.name));
            entries.dedup_by(|a, b| a.name == b.name);
        }
        for entry in &mut entries {
            let path = real.join(&entry.name);
            if entry.linked || self.text_link(&path).is_some() {
                let kind = self
                    .locate(&path)
                    .and_then(|(holder, real)| holder.kind(&real));
                entry.kind = kind.unwrap_or(FileKind::Other);
                entry.linked = true;
            }
        }
        Ok(entries)
    }

    fn is_left_out(&self, real: &Path) -> bool {
        real.symlink_metadata().is_err() && self.index.leaves_out_any_of(real)
    }
}

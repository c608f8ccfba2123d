//! The files that a skill carries.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::search::{is_pruned, is_virtual_environment};
use super::{BODY, Folders};
use crate::fs::{Entry, FileKind, find};

/// Paths from the skill's folder, in order. What nested skills hold is left out.
#[derive(Default)]
pub struct Bundle {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    /// The files and the folders that are links.
    pub links: Vec<PathBuf>,
    /// The folders that could not be listed, each with the cause.
    pub unlisted: Vec<(PathBuf, String)>,
}

impl Bundle {
    /// Everything under `top` but the dot-files and `body`, which is a path from there.
    pub fn of(folders: &Folders<'_>, top: &Path, body: &Path) -> Self {
        Self::of_those(folders, top, body, &|_, entry| !entry.is_hidden())
    }

    /// The same with the entries that `takes` wants, given the whole path of each.
    pub fn of_those(
        folders: &Folders<'_>,
        top: &Path,
        body: &Path,
        takes: &dyn Fn(&Path, &Entry) -> bool,
    ) -> Self {
        let mut bundle = Self::default();
        let mut followed_links = HashSet::new();
        // Each folder still to list: its path from the top, and its whole path.
        let mut pending = vec![(PathBuf::new(), top.to_owned())];
        while let Some((relative, folder)) = pending.pop() {
            let listing = match folders.list(&folder) {
                Ok(listing) => listing,
                Err(cause) => {
                    bundle.unlisted.push((relative, cause));
                    continue;
                }
            };
            let entries = &listing.entries;
            let is_foreign = find(entries, BODY).is_some()
                || is_virtual_environment(folders.files, &folder, entries);
            if is_foreign && folder != top {
                continue;
            }
            for entry in entries {
                let whole_path = folder.join(&entry.name);
                if !takes(&whole_path, entry) {
                    continue;
                }
                let path = relative.join(&entry.name);
                if entry.linked {
                    bundle.links.push(path.clone());
                }
                if entry.kind != FileKind::Folder {
                    if path != body {
                        bundle.files.push(path);
                    }
                    continue;
                }
                if is_pruned(folders.files, &whole_path) {
                    continue;
                }
                if entry.linked {
                    let Ok(target) = folders.files.real_path(&whole_path) else {
                        continue;
                    };
                    let overlaps_skill = top.starts_with(&target) || target.starts_with(top);
                    if overlaps_skill || !followed_links.insert(target) {
                        continue;
                    }
                }
                bundle.folders.push(path.clone());
                pending.push((path, whole_path));
            }
        }
        bundle.files.sort();
        bundle.folders.sort();
        bundle
    }
}

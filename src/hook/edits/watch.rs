//! What is watched under one root, so that a call which changed none of it costs no check.
//!
//! That is each item's files, and the folders in which a new item is likely to appear. A change
//! that keeps a file's size and falls in the same tick of its clock as the last one is not seen.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::items::WatchedItem;
use super::roots::has_telling_name;
use super::tool_call::Action;
use crate::agent::{self, claude_code};
use crate::fs::{BODY, Disk, Entry, FileKind, Files, paths};
use crate::git::Ignores;
use crate::hook::body::{Stamp, identity};
use crate::runner;
use crate::workspace::search::{CONFIG_FILE, Search, Starts, is_tool_folder};
use crate::workspace::{Workspace, is_markdown};

/// The files that decide what is checked, and by which rules.
pub const CONFIGS: [&str; 2] = [CONFIG_FILE, ".gitignore"];
/// The other files that bear on items which do not name them.
const SETTINGS: [&str; 4] = [".mcp.json", ".lsp.json", "plugin.json", "marketplace.json"];
/// The folders that are watched even while they hold no item, with those directly in them.
const HOLDERS: [&str; 5] = ["skills", "commands", "agents", "hooks", "plugins"];
/// Fewer items than this are looked at sooner than a second thread starts.
const ITEMS_PER_THREAD: usize = 200;

/// The stamps of one root.
#[derive(Serialize, Deserialize)]
pub struct Watch {
    /// The release that made it. Another has other rules, and so starts afresh.
    release: String,
    pub saved_at: SystemTime,
    /// The latest time of a fault that a call which was still running may have caused.
    pub unclaimed_at: Option<SystemTime>,
    /// What is searched.
    starts: Vec<PathBuf>,
    pub items: Vec<WatchedItem>,
    folders: Vec<WatchedFolder>,
}

/// A folder on the way to an item, or one that is named as if it were.
#[derive(Serialize, Deserialize)]
struct WatchedFolder {
    path: PathBuf,
    stamp: Stamp,
    /// Those of its entries that may be or hold an item, joined by `/`.
    names: String,
}

/// What has to be checked again.
pub enum Stale {
    Nothing,
    /// Only the stamps of folders, which have gained or lost nothing of ours.
    Folders,
    /// These, by their index.
    Items(Vec<usize>),
    Everything,
}

impl Watch {
    /// For all the `items` in the `starts` under `top`. `reached_by` are the folders that hold
    /// them, or links to them.
    pub fn new(
        top: &Path,
        starts: Vec<PathBuf>,
        items: Vec<WatchedItem>,
        reached_by: &BTreeSet<&Path>,
    ) -> Self {
        let mut watch = Self {
            release: env!("CARGO_PKG_VERSION").to_owned(),
            saved_at: SystemTime::now(),
            unclaimed_at: None,
            starts,
            items,
            folders: Vec::new(),
        };
        let mut pending = BTreeSet::from([top.to_owned()]);
        for folder in reached_by {
            let way = folder
                .ancestors()
                .take_while(|above| above.starts_with(top));
            pending.extend(way.map(Path::to_owned));
        }
        watch.add_folders(pending);
        watch
    }

    pub fn is_of_this_release(&self) -> bool {
        self.release == env!("CARGO_PKG_VERSION")
    }

    /// Looks at what the `action` bears on. `began` is the earliest that it can have written.
    pub fn sweep(&mut self, action: &Action, began: SystemTime) -> Stale {
        // Another call's hook may have seen this one's change first.
        if action
            .started()
            .is_some_and(|started| self.unclaimed_at >= Some(started))
        {
            return Stale::Everything;
        }
        let (strangers, gained) = match action.file() {
            Some(file) => (vec![file.to_owned()], None),
            None => (
                self.fresh_among(action.named(), began),
                self.renew_folders(),
            ),
        };
        let mut strangers = strangers.iter().chain(gained.iter().flatten());
        if strangers.any(|path| self.may_add_item(path)) {
            return Stale::Everything;
        }
        // A later call may fill a new folder.
        let mut subfolders = BTreeSet::from_iter(gained.iter().flatten().cloned());
        subfolders.retain(|path| path.is_dir() && self.covers(path));
        if !subfolders.is_empty() {
            self.add_folders(subfolders);
        }
        let stale = self.stale_items(action);
        if !stale.is_empty() {
            Stale::Items(stale)
        } else if gained.is_some() {
            Stale::Folders
        } else {
            Stale::Nothing
        }
    }

    /// Whether the `action` can bear on the findings in `file`, as far as the items tell.
    pub fn may_affect(&self, action: &Action, file: &Path) -> bool {
        action.file().is_none_or(|written| {
            let mut items = self.items.iter();
            items.any(|item| item.rests_on(written) && file.starts_with(&item.path))
        })
    }

    /// Every path that is watched.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let folders = self.folders.iter().map(|folder| folder.path.clone());
        self.items
            .iter()
            .flat_map(WatchedItem::paths)
            .chain(folders)
    }

    /// A call that names its one file leaves the other items for the next sweep.
    fn stale_items(&self, action: &Action) -> Vec<usize> {
        let is_stale = |&index: &usize| {
            let item = &self.items[index];
            match action {
                Action::Wrote(file) => item.is_stale_after(file, true),
                Action::Read(file) => item.is_stale_after(file, false),
                Action::Waited | Action::Ran { .. } => item.changed().next().is_some(),
            }
        };
        let all = 0..self.items.len();
        if action.file().is_some() || all.len() < ITEMS_PER_THREAD {
            all.filter(is_stale).collect()
        } else {
            runner::join_the_pool();
            all.into_par_iter().filter(is_stale).collect()
        }
    }

    /// The real paths of those that a command `named` and that have just changed, but for the
    /// folders whose own stamps tell of that.
    fn fresh_among(&self, named: &[PathBuf], began: SystemTime) -> Vec<PathBuf> {
        let mut fresh = Vec::new();
        for path in named {
            let stamp = Stamp::of(path);
            if !stamp.is_absent() && stamp.changed_at() >= began && is_worth_a_search(path) {
                fresh.push(identity(path));
            }
        }
        fresh.retain(|path| !self.has_folder(path));
        fresh
    }

    /// Watches these folders and the holders below them, with the settings that they hold.
    fn add_folders(&mut self, mut pending: BTreeSet<PathBuf>) {
        let items = self.items.iter().map(|item| &item.path);
        let folders = self.folders.iter().map(|folder| &folder.path);
        let mut done: HashSet<PathBuf> = items.chain(folders).cloned().collect();
        // A root may be one skill, and hold others too.
        if let Some(top) = pending.first().filter(|_| self.folders.is_empty()) {
            done.remove(top);
        }
        while let Some(folder) = pending.pop_first() {
            if folder.to_str().is_none() || !done.insert(folder.clone()) {
                continue;
            }
            let (watched, entries) = WatchedFolder::read(&folder);
            self.folders.push(watched);
            for entry in entries {
                let path = folder.join(&entry.name);
                if done.contains(&path) {
                    continue;
                }
                if is_settings(&path) {
                    self.items.push(WatchedItem::of_settings(path));
                } else if is_real_folder(&entry) && is_holder(&path) && self.covers(&path) {
                    pending.insert(path);
                }
            }
        }
    }

    /// Lists again each folder that has changed, and gives what they have gained. `None` if none
    /// has changed.
    fn renew_folders(&mut self) -> Option<Vec<PathBuf>> {
        let mut gained = None;
        for folder in &mut self.folders {
            if Stamp::of(&folder.path) == folder.stamp {
                continue;
            }
            let (renewed, _) = WatchedFolder::read(&folder.path);
            let known: HashSet<&str> = folder.names.split('/').chain([""]).collect();
            let new = renewed
                .names
                .split('/')
                .filter(|name| !known.contains(name));
            let new = new.map(|name| folder.path.join(name));
            gained.get_or_insert_with(Vec::new).extend(new);
            *folder = renewed;
        }
        self.folders.retain(|folder| !folder.stamp.is_absent());
        gained
    }

    /// Whether `path` is searched, or is on the way to what is.
    fn covers(&self, path: &Path) -> bool {
        let mut starts = self.starts.iter();
        starts.any(|start| path.starts_with(start) || start.starts_with(path))
    }

    /// Whether `path` is or holds an item that is not watched yet.
    fn may_add_item(&self, path: &Path) -> bool {
        let (is_folder, is_link) = (path.is_dir(), path.is_symlink());
        let may_be_ours = is_folder || is_link || has_name_of_item(path);
        if !may_be_ours || !self.covers(path) || self.has_file(path) {
            return false;
        }
        if is_link || (is_settings(path) && self.has_folder(path.parent().unwrap_or(path))) {
            return true;
        }
        // Agents load from their own folders whatever git thinks of those.
        if is_folder && !has_telling_name(path) && Ignores::default().covers(path) {
            return false;
        }
        let search = Search {
            files: &Disk,
            excluded: &|_| false,
        };
        let found = search.run(&[path.to_owned()]);
        let bodies = found.locations.iter().map(|location| &location.file);
        let mut files = bodies.chain(&found.other_manifests);
        files.any(|file| !self.has_file(file))
            || found.tops.iter().any(|top| !self.has_folder(top))
            || leads_to_part(path)
    }

    fn has_folder(&self, path: &Path) -> bool {
        let mut folders = self.folders.iter();
        folders.any(|folder| folder.path.as_os_str() == path.as_os_str())
    }

    fn has_file(&self, file: &Path) -> bool {
        self.items.iter().any(|item| item.has_file(file))
    }
}

impl WatchedFolder {
    /// With the entries that its `names` are of.
    fn read(path: &Path) -> (Self, Vec<Entry>) {
        let stamp = Stamp::of(path);
        let mut entries = Disk.list(path).unwrap_or_default();
        entries.retain(|entry| match entry.kind {
            FileKind::File => has_name_of_item(Path::new(&entry.name)),
            _ => !is_tool_folder(&path.join(&entry.name)),
        });
        let names: Vec<String> = entries
            .iter()
            .map(|entry| paths::show(&entry.name))
            .collect();
        let folder = Self {
            path: path.to_owned(),
            stamp,
            names: names.join("/"),
        };
        (folder, entries)
    }
}

/// A folder changes with any file in it and may be large, so it must show what it holds.
fn is_worth_a_search(path: &Path) -> bool {
    let marks = [
        BODY,
        claude_code::FOLDER,
        claude_code::plugin::MANIFEST_FOLDER,
    ];
    !path.is_dir()
        || has_telling_name(Path::new(path.file_name().unwrap_or_default()))
        || marks.iter().any(|mark| path.join(mark).exists())
}

/// Whether `path` is a place for a manifest, hooks, commands, subagents or pages.
fn leads_to_part(path: &Path) -> bool {
    let workspace = Workspace::unsearched(Arc::new(Disk));
    workspace.leads_to_part(path, &mut Starts::new(&Disk, false))
}

fn has_name_of_item(file: &Path) -> bool {
    let name = paths::last_name(file).to_ascii_lowercase();
    is_markdown(file) || name.ends_with(".json") || name.starts_with("skill") || is_settings(file)
}

fn is_settings(file: &Path) -> bool {
    let is_named = |name: &&str| file.ends_with(name);
    CONFIGS.iter().chain(&SETTINGS).any(is_named)
        || file.ends_with(Path::new(claude_code::FOLDER).join(claude_code::hooks::SETTINGS))
}

fn is_holder(folder: &Path) -> bool {
    let mut near = folder.ancestors().take(2);
    near.any(|folder| HOLDERS.iter().any(|name| folder.ends_with(name)))
        || agent::is_agent_folder(folder)
        || folder.ends_with(claude_code::plugin::MANIFEST_FOLDER)
}

fn is_real_folder(entry: &Entry) -> bool {
    entry.kind == FileKind::Folder && !entry.linked
}

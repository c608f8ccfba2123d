//! Walking any layout for the files that may be skills.

mod bodies;
mod found;
mod ignoring;
mod links;
mod pruning;
mod samples;
mod starts;

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

pub use self::bodies::is_page;
pub use self::found::{Found, LinkFault};
use self::ignoring::Ignoring;
pub use self::pruning::{is_pruned, is_tool_folder, is_virtual_environment};
pub use self::samples::set_aside_sentence;
pub use self::starts::Starts;
use super::{BODY, Form, Location, SkillRoot};
use crate::agent::claude_code::{self, stray_manifests};
use crate::agent::plugins::{Catalogues, MANIFEST_FOLDERS};
use crate::agent::{self, other_plugins};
use crate::format;
use crate::fs::{Entry, FileKind, Files, MissingSubmodule, find};

/// The config file. A walk notes where it stands, which spares a second look at every folder.
pub const CONFIG_FILE: &str = "skills.toml";
/// How many folders are listed at once, which bounds the memory of a wide tree.
const BATCH: usize = 4096;

/// A walk over some files, less those that are excluded.
pub struct Search<'a> {
    pub files: &'a dyn Files,
    pub excluded: &'a (dyn Fn(&Path) -> bool + Sync),
}

/// A folder waiting to be listed.
struct Visit {
    /// As it was reached.
    folder: PathBuf,
    /// With links resolved.
    real: PathBuf,
    root: Option<Arc<SkillRoot>>,
    /// The marketplaces above it.
    catalogues: Catalogues,
    in_skill: bool,
    by_link: bool,
    ignoring: Ignoring,
    /// Set where the user named files: only their own skill is wanted.
    named_files: Option<BTreeSet<OsString>>,
}

impl Visit {
    fn asks_for(&self, entry: &Entry) -> bool {
        self.named_files
            .as_ref()
            .is_none_or(|names| names.contains(&entry.name))
    }

    /// Whether the folder's own subfolders are meant as skills. `root` is the one that governs it.
    fn is_skills_folder(&self, root: Option<&SkillRoot>) -> bool {
        match root {
            Some(root) => root.folder == self.folder,
            None => self.folder.ends_with("skills"),
        }
    }

    /// Whether its place, a link or a manifest shows that it holds skills, with no look inside.
    fn may_lead_to_skills(&self) -> bool {
        let folder = &self.folder;
        let is_in_root = self
            .root
            .as_ref()
            .is_some_and(|root| folder.starts_with(&root.folder) || root.reaches(folder));
        is_in_root
            || self.by_link
            || folder.ends_with("skills")
            || is_in_skills_folder(folder)
            || agent::is_agent_folder(folder)
            || self.catalogues.offer(folder)
    }
}

/// The folders already listed. Each is listed once, and once more for each agent's folder that
/// links to it. Hashes stand for the paths, which would be most of the memory in a large tree.
#[derive(Default)]
struct Visited(HashSet<u64>);

impl Visited {
    /// Notes the visit, and says whether it is the first of its kind.
    fn insert(&mut self, visit: &Visit) -> bool {
        if visit.named_files.is_some() {
            return true;
        }
        let through = match &visit.root {
            Some(root) if visit.by_link && root.lifts(&visit.folder, &visit.real) => {
                Some(root.folder.as_path())
            }
            Some(root) => Some(root.owner()),
            None if agent::is_agent_folder(&visit.folder) => Some(visit.folder.as_path()),
            None => None,
        };
        let is_new = self.0.insert(Self::key(&visit.real, through));
        self.0.insert(Self::key(&visit.real, None));
        is_new
    }

    fn key(real: &Path, through: Option<&Path>) -> u64 {
        let paths = (real.as_os_str(), through.map(Path::as_os_str));
        BuildHasherDefault::<DefaultHasher>::default().hash_one(paths)
    }
}

/// What one folder gave.
#[derive(Default)]
struct Listed {
    found: Found,
    subfolders: Vec<Visit>,
}

impl Search<'_> {
    /// Walks from `paths`, which are absolute, with no regard to `.gitignore`.
    pub fn run(&self, paths: &[PathBuf]) -> Found {
        self.run_from(Starts::new(self.files, false), paths)
    }

    /// Walks one level at a time. Links wait until the real folders are done, so that a skill is
    /// shown at its own path.
    pub fn run_from(&self, mut starts: Starts<'_>, paths: &[PathBuf]) -> Found {
        let mut found = Found::default();
        let mut visited = Visited::default();
        let mut level = starts.visits(paths);
        level.sort_by_key(|visit| visit.by_link);
        drop(starts);
        let mut links = Vec::new();
        while !level.is_empty() {
            level.retain(|visit| visited.insert(visit));
            let mut next_level = Vec::new();
            for batch in level.chunks(BATCH) {
                let listings: Vec<Listed> =
                    batch.par_iter().map(|visit| self.list(visit)).collect();
                for listed in listings {
                    found.append(listed.found);
                    for visit in listed.subfolders {
                        let queue = if visit.by_link {
                            &mut links
                        } else {
                            &mut next_level
                        };
                        queue.push(visit);
                    }
                }
            }
            level = if next_level.is_empty() {
                std::mem::take(&mut links)
            } else {
                next_level
            };
        }
        found.put_in_order();
        found
    }

    fn list(&self, visit: &Visit) -> Listed {
        let mut listed = Listed::default();
        let entries = match self.files.list(&visit.real) {
            Ok(entries) if is_virtual_environment(self.files, &visit.real, &entries) => {
                return listed;
            }
            Ok(entries) => entries,
            Err(error) if MissingSubmodule::is_cause_of(&error) && !visit.may_lead_to_skills() => {
                listed.found.absent_submodules.push(visit.folder.clone());
                return listed;
            }
            Err(error) => {
                listed
                    .found
                    .unseen
                    .push((visit.folder.clone(), format::cause(&error)));
                return listed;
            }
        };
        if find(&entries, CONFIG_FILE).is_some() {
            listed.found.configured.push(visit.folder.clone());
        }
        let ignoring = visit.ignoring.inside(&visit.folder, &entries);
        let is_named = matches!(visit.ignoring, Ignoring::BelowHere(_));
        let (plugin, catalogues) = self.plugin_at(visit, &entries, &mut listed.found);
        // A plugin governs what is below it, and its own top unless the root around it loads that.
        let own_root = match (&visit.root, &plugin) {
            (Some(outer), Some(_)) if outer.plugin.is_some() && !outer.reaches(&visit.folder) => {
                plugin.clone()
            }
            _ => visit.root.clone().or(plugin.clone()),
        };
        listed.found.broken_links =
            self.broken_links(visit, own_root.as_deref(), &ignoring, &entries);
        listed.found.other_manifests = other_manifests(visit, &entries);
        for (entry, form) in self.bodies(visit, own_root.as_deref(), &entries) {
            let body = visit.folder.join(&entry.name);
            if (!is_named || form == Form::Flat) && ignoring.covers(self.files, &body, entry) {
                listed.found.ignored.push(body);
                continue;
            }
            listed.found.locations.push(Location {
                file_is_link: entry.linked,
                is_alone: entries.len() == 1 && entry.kind == FileKind::File,
                root: own_root.clone(),
                form,
                ..Location::of_skill(visit.folder.clone(), visit.real.join(&entry.name))
            });
        }
        if visit.named_files.is_none() {
            self.add_subfolders(visit, plugin.or(own_root), &ignoring, &entries, &mut listed);
            for subfolder in &mut listed.subfolders {
                subfolder.catalogues = catalogues.clone();
            }
        }
        listed
    }

    /// The plugin that the folder is, and the marketplaces at and above it.
    fn plugin_at(
        &self,
        visit: &Visit,
        entries: &[Entry],
        found: &mut Found,
    ) -> (Option<Arc<SkillRoot>>, Catalogues) {
        let folder = &visit.folder;
        // The listing spares most folders a look for the manifests.
        let has_manifest = MANIFEST_FOLDERS
            .iter()
            .any(|name| find(entries, name).is_some());
        let is_top = has_manifest || visit.catalogues.offer(folder);
        let is_searched = visit.named_files.is_none() && !visit.by_link;
        let is_projects = folder.ends_with(claude_code::FOLDER)
            && ["commands", "agents", "settings.json"]
                .iter()
                .any(|name| find(entries, name).is_some());
        if is_searched && (is_top || is_projects || self.has_stray_manifest(folder, entries)) {
            found.tops.push(folder.clone());
        }
        if !is_top {
            return (None, visit.catalogues.clone());
        }
        let catalogues = visit.catalogues.entering(self.files, folder);
        let plugin = SkillRoot::of_plugin(self.files, folder, &catalogues);
        found.plugins.extend(plugin.clone());
        (plugin, catalogues)
    }

    /// Other programs have a `plugin.json` too, so one counts only if it speaks of Claude Code
    /// and is not in some agent's dot-folder.
    fn has_stray_manifest(&self, folder: &Path, entries: &[Entry]) -> bool {
        let has = |name| find(entries, name).is_some();
        if has(stray_manifests::MARKETPLACE)
            && stray_manifests::marketplace(self.files, folder).is_some()
        {
            return true;
        }
        if !has(stray_manifests::PLUGIN) || !["skills", "commands", "hooks"].into_iter().any(has) {
            return false;
        }
        let mut near = folder.iter().rev().take(2);
        if near.any(|name| name.as_encoded_bytes().starts_with(b".")) && !has(".git") {
            return false;
        }
        let bytes = self
            .files
            .read(&folder.join(stray_manifests::PLUGIN))
            .unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        ["claude code", "claude-code", "claude_plugin_root"]
            .iter()
            .any(|mark| text.contains(mark))
    }

    fn add_subfolders(
        &self,
        visit: &Visit,
        root: Option<Arc<SkillRoot>>,
        ignoring: &Ignoring,
        entries: &[Entry],
        listed: &mut Listed,
    ) {
        let is_skill = listed
            .found
            .locations
            .iter()
            .any(|location| location.form != Form::Flat);
        let in_skill = (visit.in_skill || is_skill) && !visit.is_skills_folder(root.as_deref());
        for entry in entries {
            if entry.kind == FileKind::File || entry.name == BODY {
                continue;
            }
            let folder = visit.folder.join(&entry.name);
            if is_pruned(self.files, &folder) || (self.excluded)(&folder) {
                continue;
            }
            let Some(ignoring) = ignoring.for_subfolder(self.files, &folder, entry) else {
                listed.found.ignored.push(folder);
                continue;
            };
            let own_root = SkillRoot::at(&folder);
            let mut real = visit.real.join(&entry.name);
            if entry.linked {
                match self.files.real_path(&real) {
                    Ok(target) if self.leads_back_up(visit, &target) => continue,
                    Ok(target) => real = target,
                    Err(_) => continue,
                }
            }
            if entry.kind == FileKind::Folder {
                let inherited = root.clone().filter(|root| root.governs(&folder));
                listed.subfolders.push(Visit {
                    folder,
                    real,
                    in_skill: in_skill && own_root.is_none(),
                    root: own_root.or(inherited),
                    catalogues: Catalogues::default(),
                    by_link: entry.linked,
                    ignoring,
                    named_files: None,
                });
            }
        }
    }

    /// A link to a folder above would widen the search past what was asked for.
    fn leads_back_up(&self, visit: &Visit, target: &Path) -> bool {
        visit.real.starts_with(target) && !self.files.is_file(&target.join(BODY))
    }
}

fn other_manifests(visit: &Visit, entries: &[Entry]) -> Vec<PathBuf> {
    let named = other_plugins::FILE_NAMES
        .iter()
        .filter_map(|name| find(entries, name));
    named
        .filter(|entry| !visit.by_link && visit.asks_for(entry))
        .map(|entry| visit.folder.join(&entry.name))
        .filter(|file| other_plugins::of_manifest(file).is_some())
        .collect()
}

fn is_in_skills_folder(folder: &Path) -> bool {
    folder
        .parent()
        .is_some_and(|parent| parent.ends_with("skills"))
}

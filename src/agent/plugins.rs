//! The plugins that a search of a project meets, and which skills each of them reaches.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::claude_code::plugin;
use super::codex;
use super::settings_file::SettingsFile;
use crate::fs::Files;
use crate::syntax::yaml::Node;

/// The folders, at a plugin's top, that hold a manifest.
pub const MANIFEST_FOLDERS: [&str; 2] = [plugin::MANIFEST_FOLDER, codex::plugin::MANIFEST_FOLDER];

/// A plugin, as its manifests describe it. They are read once, and kept here.
#[derive(Clone)]
pub struct Plugin {
    pub name: String,
    pub root: PathBuf,
    /// Its own `plugin.json` for Claude Code, if it has one that can be read.
    pub manifest: Option<Arc<SettingsFile>>,
    /// Its entries in marketplaces, each with its file.
    pub entries: Vec<(Arc<SettingsFile>, Node)>,
    /// The skills, or folders of skills, that its manifests name or mean to.
    pub declared: HashSet<PathBuf>,
    /// The folders that it loads skills from, in order.
    pub skill_places: Vec<PathBuf>,
    /// Those whose subfolders are loaded as skills.
    pub skill_folders: HashSet<PathBuf>,
    /// Those that are loaded as one skill.
    pub single_skills: HashSet<PathBuf>,
    /// The folder that its links may not leave: its marketplace, or else its top.
    pub bounds: PathBuf,
    /// False where a manifest is too broken to tell what it names.
    pub is_known: bool,
}

impl Plugin {
    /// One that reaches nothing yet.
    pub fn new(name: String, root: &Path) -> Self {
        Self {
            name,
            root: root.to_owned(),
            manifest: None,
            entries: Vec::new(),
            declared: HashSet::new(),
            skill_places: Vec::new(),
            skill_folders: HashSet::new(),
            single_skills: HashSet::new(),
            bounds: root.to_owned(),
            is_known: true,
        }
    }

    /// Whether Claude Code loads a skill that lies in `folder`.
    pub fn reaches(&self, folder: &Path) -> bool {
        self.single_skills.contains(folder) || self.finds_by_listing(folder)
    }

    pub fn finds_by_listing(&self, folder: &Path) -> bool {
        folder
            .parent()
            .is_some_and(|parent| self.skill_folders.contains(parent))
    }

    /// Adds what an `outer` marketplace says of the same folder.
    fn absorb(&mut self, outer: &Self) {
        self.entries.extend(outer.entries.iter().cloned());
        self.declared.extend(outer.declared.iter().cloned());
        self.skill_folders
            .extend(outer.skill_folders.iter().cloned());
        self.single_skills
            .extend(outer.single_skills.iter().cloned());
        self.bounds.clone_from(&outer.bounds);
        self.is_known &= outer.is_known;
    }
}

/// The marketplaces at and above a folder.
#[derive(Clone, Default)]
pub struct Catalogues(Option<Arc<Catalogue>>);

struct Catalogue {
    /// By their tops. `None` for a file that is past reading.
    plugins: Option<HashMap<OsString, Plugin>>,
    outer: Catalogues,
}

impl Catalogues {
    /// These, and the marketplace in `folder` if there is one.
    pub fn entering(&self, files: &dyn Files, folder: &Path) -> Self {
        let plugins = match plugin::offered(files, folder) {
            Some(plugins) if plugins.is_empty() => return self.clone(),
            Some(plugins) => Some(
                plugins
                    .into_iter()
                    .map(|plugin| (plugin.root.clone().into(), plugin))
                    .collect(),
            ),
            None => None,
        };
        let outer = self.clone();
        Self(Some(Arc::new(Catalogue { plugins, outer })))
    }

    fn nearest_first(&self) -> impl Iterator<Item = &Catalogue> {
        std::iter::successors(self.0.as_deref(), |catalogue| catalogue.outer.0.as_deref())
    }

    fn entries(&self, folder: &Path) -> impl Iterator<Item = &Plugin> {
        self.nearest_first()
            .filter_map(move |catalogue| catalogue.plugins.as_ref()?.get(folder.as_os_str()))
    }

    /// Whether some entry makes a plugin of `folder`.
    pub fn offer(&self, folder: &Path) -> bool {
        self.entries(folder).next().is_some()
    }

    /// The Claude Code plugin at `folder`, by its entries or else by its own manifest.
    pub fn plugin(&self, files: &dyn Files, folder: &Path) -> Option<Plugin> {
        let mut entries = self.entries(folder);
        let mut plugin = match entries.next() {
            Some(nearest) => nearest.clone(),
            None => plugin::read(files, folder)?,
        };
        for outer in entries {
            plugin.absorb(outer);
        }
        plugin.is_known &= self
            .nearest_first()
            .all(|catalogue| catalogue.plugins.is_some());
        Some(plugin)
    }
}

//! The items that are no skill: what the plugins, the marketplaces and the projects hold.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::pages::{self, Keeper};
use super::search::Starts;
use super::{BODY, Form, Kind, Location, SkillRoot, Workspace, sources};
use crate::agent::Plugin;
use crate::agent::claude_code::marketplace::{Entry, Marketplace};
use crate::agent::claude_code::plugin::MANIFEST_FOLDER;
use crate::agent::claude_code::{self, manifest, plugin, stray_manifests};
use crate::fs::leads_nowhere;

/// The folders that hold items which are no skill.
#[derive(Clone, Default)]
pub struct Tops {
    /// The plugins, marketplaces and `.claude` folders that were asked for, or that hold a skill which was.
    folders: BTreeSet<PathBuf>,
    /// The marketplaces above those. Only their entries for `folders` were asked for.
    above: BTreeSet<PathBuf>,
    /// Those of the `folders` that are plugins.
    pub plugins: BTreeMap<PathBuf, Arc<SkillRoot>>,
    /// Those that are a project's `.claude`.
    projects: Vec<Arc<SkillRoot>>,
    /// The folders of skills, or of plugins, that no agent reads as a whole.
    collections: BTreeSet<PathBuf>,
}

impl Workspace {
    pub(super) fn tops(&self) -> &Tops {
        self.tops.get_or_init(|| self.find_tops())
    }

    /// Every item that is no skill. Marketplaces come first, since one can take long to check.
    pub fn parts(&self) -> &[Location] {
        self.parts.get_or_init(|| self.find_parts())
    }

    /// The entries of a marketplace that were asked for.
    pub fn entries_asked_for<'m>(&self, marketplace: &'m Marketplace) -> Vec<Entry<'m>> {
        let is_asked_for =
            |entry: &Entry<'_>| self.asks_for_entry(marketplace, entry.meant_folder().as_deref());
        marketplace.entries().filter(is_asked_for).collect()
    }

    /// Whether an entry for the plugin at `folder` was asked for. One that is fetched has none.
    pub fn asks_for_entry(&self, marketplace: &Marketplace, folder: Option<&Path>) -> bool {
        let is_whole = self.extent.covers(&marketplace.file.path);
        match folder {
            Some(folder) => {
                !(self.excludes)(folder) && (is_whole || self.tops().folders.contains(folder))
            }
            None => is_whole,
        }
    }

    /// The plugin at `top`, if it was asked for.
    pub fn plugin_in(&self, top: &Path) -> Option<&Plugin> {
        self.tops().plugins.get(top)?.plugin.as_ref()
    }

    /// The plugin at `top`, be it outside what was asked for.
    pub fn plugin_around(&self, top: &Path) -> Option<Plugin> {
        let root = Starts::new(self.files(), false).plugin_at(top);
        root.filter(|_| self.is_folder(top))?.plugin.clone()
    }

    fn find_tops(&self) -> Tops {
        let project = &self.extent.project;
        let mut tops = Tops::default();
        tops.folders.extend(self.found.tops.iter().cloned());
        let mut known: HashMap<&Path, &Arc<SkillRoot>> = HashMap::new();
        for location in &self.found.locations {
            if let Some(root) = location.root.as_ref().filter(|root| root.plugin.is_some())
                && known.insert(root.owner(), root).is_none()
            {
                // A plugin that links also lead to is checked once, at its own path.
                let real = location.is_linked().then(|| self.real_path(root.owner()));
                let real = real.flatten().filter(|real| real.starts_with(project));
                tops.folders
                    .insert(real.unwrap_or_else(|| root.owner().to_owned()));
            }
        }
        known.extend(self.found.plugins.iter().map(|root| (root.owner(), root)));
        let mut starts = Starts::new(self.files(), false);
        for start in self.extent.starts.iter() {
            tops.folders.extend(self.owner_of(start, &mut starts));
            tops.collections
                .extend(self.collection_of(start, &mut starts));
        }

        let searched: HashSet<&PathBuf> = self.found.tops.iter().collect();
        let mut seen = HashSet::new();
        for folder in &tops.folders {
            let root = known.get(folder.as_path()).map(|&root| root.clone());
            // The search has already looked for a plugin at each of its own tops.
            let root = match root {
                None if !searched.contains(folder) => starts.plugin_at(folder),
                known => known,
            };
            if folder.ends_with(claude_code::FOLDER) {
                tops.projects.extend(SkillRoot::at(&folder.join("skills")));
                if root.is_none() {
                    continue;
                }
            }
            let root = root.or_else(|| self.undescribed_plugin(folder));
            tops.plugins.extend(root.map(|root| (folder.clone(), root)));
            let above = folder.ancestors().skip(1);
            for outer in above.take_while(|outer| outer.starts_with(project) && seen.insert(*outer))
            {
                if !tops.folders.contains(outer) && self.is_file(&Marketplace::path(outer)) {
                    tops.above.insert(outer.to_owned());
                }
            }
        }
        self.add_keepers(&mut tops);
        tops
    }

    /// Adds what may keep pages, and holds nothing else but skills.
    fn add_keepers(&self, tops: &mut Tops) {
        let locations = &self.found.locations;
        let runs =
            locations.chunk_by(|a, b| a.namespace().as_os_str() == b.namespace().as_os_str());
        let firsts = runs.filter_map(|run| run.iter().find(|skill| !skill.is_linked()));
        let holders = firsts.filter_map(|skill| pages::above_skills(skill.namespace()));
        let mut candidates: BTreeSet<&Path> = holders.collect();
        candidates.extend(tops.folders.iter().map(PathBuf::as_path));
        for top in candidates {
            if top.ends_with(claude_code::FOLDER) {
                let root = SkillRoot::at(&top.join("skills"));
                tops.projects
                    .extend(root.filter(|_| !tops.folders.contains(top)));
            } else if !tops.plugins.contains_key(top) && self.is_collection(top) {
                tops.collections.insert(top.to_owned());
            }
        }
    }

    /// Whether `path` is or holds an item that is no skill.
    pub fn leads_to_part(&self, path: &Path, starts: &mut Starts<'_>) -> bool {
        self.owner_of(path, starts).is_some() || self.collection_of(path, starts).is_some()
    }

    /// The collection that keeps pages at `path`.
    fn collection_of(&self, path: &Path, starts: &mut Starts<'_>) -> Option<PathBuf> {
        let top = path.ancestors().find(|top| {
            Keeper::Collection(top).may_hold(path)
                && self.is_collection(top)
                && starts.plugin_at(top).is_none()
        })?;
        Some(top.to_owned())
    }

    /// The plugin or the `.claude` that has `path` as a manifest, hooks, a command, a subagent or a page.
    fn owner_of(&self, path: &Path, starts: &mut Starts<'_>) -> Option<PathBuf> {
        let is_own = |place: &&Path| {
            [MANIFEST_FOLDER, ".claude/commands", ".claude/agents"]
                .iter()
                .any(|name| place.ends_with(name))
        };
        if let Some(place) = path.ancestors().find(is_own) {
            return place.parent().map(Path::to_owned);
        }
        if path.ends_with(BODY) {
            return None;
        }
        let own_folder = path
            .ancestors()
            .find(|above| above.ends_with(claude_code::FOLDER));
        let root = starts
            .root_above(path)
            .or_else(|| SkillRoot::at(&own_folder?.join("skills")))?;
        if Keeper::Root(&root).may_hold(path) {
            return Some(root.owner().to_owned());
        }
        let plugin = root.plugin.as_ref()?;
        let prompts = ["commands", "agents"]
            .into_iter()
            .flat_map(|key| plugin.prompts(self.files(), key));
        let mut places = prompts.map(|(place, _)| place).chain(plugin.hook_files());
        places
            .any(|place| path.starts_with(&place) || place.starts_with(path))
            .then(|| plugin.root.clone())
    }

    /// A plugin needs no manifest. The hooks and commands beside a marketplace are no plugin's.
    fn undescribed_plugin(&self, top: &Path) -> Option<Arc<SkillRoot>> {
        let has_marketplace = self.exists(&Marketplace::path(top))
            || stray_manifests::marketplace(self.files(), top).is_some();
        (!has_marketplace)
            .then(|| SkillRoot::of_claude_plugin(plugin::describe(self.files(), top, None, &[])))
    }

    fn find_parts(&self) -> Vec<Location> {
        let (tops, files) = (self.tops(), self.files());
        let mut parts = Vec::new();
        for top in tops.folders.iter().chain(&tops.above) {
            parts.extend(self.part(Kind::Marketplace, Marketplace::path(top), None));
        }
        let is_for_claude = |root: &Arc<SkillRoot>| root.agents.contains(&&claude_code::AGENT);
        for top in tops
            .folders
            .iter()
            .filter(|&top| tops.plugins.get(top).is_none_or(is_for_claude))
        {
            let strays = [
                (Kind::Marketplace, stray_manifests::marketplace(files, top)),
                (Kind::Manifest, stray_manifests::plugin(files, top)),
            ];
            for (kind, file) in strays {
                let stray = file.map(|file| Location::of_file(kind, file.path, None));
                parts.extend(stray.map(|stray| Location {
                    form: Form::Misnamed,
                    ..stray
                }));
            }
        }
        let roots: Vec<&Arc<SkillRoot>> = tops
            .plugins
            .values()
            .chain(&tops.projects)
            .filter(|root| is_for_claude(root))
            .collect();
        parts.par_extend(roots.par_iter().flat_map_iter(|root| self.parts_of(root)));
        let pages = tops
            .collections
            .iter()
            .flat_map(|top| Keeper::Collection(top).pages(self));
        let pages = pages.filter(|page| self.extent.covers(page));
        parts.extend(pages.map(|page| Location::of_file(Kind::Page, page, None)));
        let others = self.found.other_manifests.iter();
        parts.extend(others.map(|file| Location::of_file(Kind::OtherManifest, file.clone(), None)));
        let links = self.found.broken_links.iter();
        parts
            .extend(links.map(|(link, _)| Location::of_file(Kind::BrokenLink, link.clone(), None)));
        parts.retain(|part| !(self.excludes)(&part.path()));
        parts
    }

    /// A plugin's own files are checked with any part of it, and its prompts if they were asked for.
    fn parts_of(&self, root: &Arc<SkillRoot>) -> Vec<Location> {
        let mut parts = Vec::new();
        if let Some(plugin) = &root.plugin {
            parts.extend(self.part(Kind::Manifest, manifest::path(&plugin.root), Some(root)));
            for file in plugin.hook_files() {
                parts.extend(self.part(Kind::Hooks, file, Some(root)));
            }
        }
        // A `.claude` that is shipped too has its prompts judged as its skills are: as a project's.
        let is_projects = root.plugin.is_some() && root.owner().ends_with(claude_code::FOLDER);
        if !is_projects && self.extent.touches(root.owner()) {
            let mut prompts =
                sources::prompts(self.files(), Kind::Command, root.owner(), Some(root));
            prompts.extend(sources::prompts(
                self.files(),
                Kind::Subagent,
                root.owner(),
                Some(root),
            ));
            // One in the form of a skill is checked as that.
            prompts.retain(|prompt| {
                !prompt.file.ends_with(BODY) && !prompt.file.ends_with("README.md")
            });
            let pages = Keeper::Root(root).pages(self).into_iter();
            prompts
                .extend(pages.map(|page| Location::of_file(Kind::Page, page, Some(root.clone()))));
            parts.extend(
                prompts
                    .into_iter()
                    .filter(|prompt| self.extent.covers(&prompt.path())),
            );
        }
        parts
    }

    fn part(&self, kind: Kind, file: PathBuf, root: Option<&Arc<SkillRoot>>) -> Option<Location> {
        let is_absent = self
            .files()
            .kind(&file)
            .is_err_and(|error| leads_nowhere(&error));
        (!is_absent).then(|| Location::of_file(kind, file, root.cloned()))
    }
}

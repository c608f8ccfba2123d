//! The plugins in a tree of files, as their authors meant them. A manifest that Claude Code would
//! refuse still counts here, so that its skills are not blamed for its fault.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::manifest;
use super::marketplace::{Entry, Marketplace};
use crate::agent::settings_file::SettingsFile;
use crate::agent::{BODY, Plugin};
use crate::fs::{Files, paths};
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

pub const MANIFEST_FOLDER: &str = ".claude-plugin";
/// Scripts in this folder of a plugin add commands, under names that only their code gives.
pub const WORKFLOWS_FOLDER: &str = "workflows";

/// The plugin whose `plugin.json` is under `root`, apart from any marketplace.
pub fn read(files: &dyn Files, root: &Path) -> Option<Plugin> {
    files
        .is_file(&manifest::path(root))
        .then(|| open(files, root, &[]))
}

/// The plugins that the marketplace under `root` holds. `None` if the file is past reading.
pub fn offered(files: &dyn Files, root: &Path) -> Option<Vec<Plugin>> {
    let Some(marketplace) = Marketplace::open(files, root, Format::Jsonc).ok()? else {
        return Some(Vec::new());
    };
    let mut by_folder: BTreeMap<PathBuf, Vec<Entry<'_>>> = BTreeMap::new();
    for entry in marketplace.entries() {
        if let Some(folder) = entry.meant_folder() {
            by_folder.entry(folder).or_default().push(entry);
        }
    }
    let plugins = by_folder
        .iter()
        .map(|(folder, entries)| open(files, folder, entries));
    Some(plugins.collect())
}

/// The plugin at `root`, with or without a manifest.
pub fn open(files: &dyn Files, root: &Path, entries: &[Entry<'_>]) -> Plugin {
    match manifest::open(files, root, Format::Jsonc) {
        Ok(manifest) => describe(files, root, manifest, entries),
        Err(_) => Plugin {
            is_known: false,
            ..describe(files, root, None, entries)
        },
    }
}

/// Entries that share a folder are taken together.
pub fn describe(
    files: &dyn Files,
    root: &Path,
    manifest: Option<SettingsFile>,
    entries: &[Entry<'_>],
) -> Plugin {
    let mut plugin = Plugin::new(paths::last_name(root), root);
    plugin.manifest = manifest.map(Arc::new);
    for Entry { marketplace, node } in entries {
        plugin
            .entries
            .push((marketplace.file.clone(), (*node).clone()));
        plugin.bounds.clone_from(&marketplace.root);
    }
    let name = plugin.values(&["name"]).find_map(|(_, name)| name.string());
    if let Some(name) = name.map(str::to_owned) {
        plugin.name = name;
    }
    let named: Vec<Node> = plugin.items("skills").cloned().collect();
    for item in &named {
        match manifest::inside(root, item) {
            Some(path) if path.ends_with(BODY) => {
                plugin.declared.extend(path.parent().map(Path::to_owned))
            }
            Some(path) if !item.string().is_some_and(|path| path.contains('*')) => {
                plugin.declared.insert(path);
            }
            _ => plugin.is_known = false,
        }
    }
    for folder in skill_places(files, &plugin, entries) {
        if files.is_file(&folder.join(BODY)) {
            plugin.single_skills.insert(folder.clone());
        } else {
            plugin.skill_folders.insert(folder.clone());
        }
        plugin.skill_places.push(folder);
    }
    plugin
}

/// Declared paths add to `skills`. A `SKILL.md` at the top counts where there is nothing else.
fn skill_places(files: &dyn Files, plugin: &Plugin, entries: &[Entry<'_>]) -> Vec<PathBuf> {
    let root = &plugin.root;
    let mut folders = Vec::new();
    if entries.is_empty() || !entries.iter().all(|&entry| picks_skills(files, entry)) {
        folders.push(root.join("skills"));
    }
    folders.extend(
        plugin
            .items("skills")
            .filter_map(|item| manifest::inside(root, item)),
    );
    folders.retain(|folder| files.is_folder(folder));
    let declares_none = plugin.values(&["skills"]).next().is_none();
    if folders.is_empty() && declares_none && files.is_file(&root.join(BODY)) {
        folders.push(root.clone());
    }
    folders
}

/// Entries that share a marketplace's root each take only the skills that they name, if any of
/// those is there.
fn picks_skills(files: &dyn Files, entry: Entry<'_>) -> bool {
    let items = entry.node.get("skills").map_or(&[][..], Node::items);
    let mut named = items
        .iter()
        .filter_map(|item| manifest::inside(&entry.marketplace.root, item));
    entry.is_at_root() && named.any(|path| files.is_folder(&path))
}

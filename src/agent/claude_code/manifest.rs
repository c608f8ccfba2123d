//! `plugin.json`, and what in it keeps a whole plugin from loading.

use std::path::{Path, PathBuf};

use super::marketplace::Entry;
use super::plugin::{self, MANIFEST_FOLDER};
use super::plugin_hooks::PluginHooks;
use super::schema;
use crate::agent::settings_file::{self, IfInvalid, Reading};
use crate::agent::{Cause, Plugin};
use crate::fs::{Files, paths};
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

pub const NOTHING_LOADS: IfInvalid = IfInvalid::Then("nothing of the plugin is loaded");

pub fn path(root: &Path) -> PathBuf {
    root.join(MANIFEST_FOLDER).join("plugin.json")
}

/// The `plugin.json` under `root`, whatever it holds.
pub fn open(files: &dyn Files, root: &Path, format: Format) -> Reading {
    settings_file::read_from(files, path(root), format, NOTHING_LOADS)
}

/// The plugin at `root` as the client loads it, and why nothing of it is loaded if so. A manifest
/// that the client refuses names no part. One that has an `entry` needs no manifest.
pub fn load(files: &dyn Files, root: &Path, entry: Option<Entry<'_>>) -> (Plugin, Option<Cause>) {
    let manifest = match read(files, root) {
        Ok(manifest) => manifest,
        Err(fault) => {
            return (
                plugin::describe(files, root, None, entry.as_slice()),
                Some(fault),
            );
        }
    };
    let plugin = plugin::describe(files, root, manifest, entry.as_slice());
    let mut faults = Vec::new();
    if let Some(entry) = entry {
        faults.extend(schema::entry_faults(&entry.marketplace.file, entry.node));
        faults.extend(conflict(entry, plugin.manifest.is_some()));
    }
    faults.extend(PluginHooks::fatal_in(files, &plugin));
    (plugin, faults.into_iter().next())
}

/// The path that `item` gives, unless it leaves the plugin at `root`.
pub fn inside(root: &Path, item: &Node) -> Option<PathBuf> {
    let path = paths::join(root, Path::new(item.string()?));
    Some(path).filter(|path| path.starts_with(root))
}

fn read(files: &dyn Files, root: &Path) -> Reading {
    let file = open(files, root, Format::Json)?;
    match file.iter().flat_map(schema::manifest_faults).next() {
        Some(fault) => Err(fault),
        None => Ok(file),
    }
}

/// With `strict: false` an entry is the whole manifest, and the client will not choose between two.
pub fn conflict(entry: Entry<'_>, has_manifest: bool) -> Option<Cause> {
    let strict = entry.node.get("strict")?;
    let mut keys = schema::CONTENT_KEYS.iter();
    let names_parts = keys.any(|key| entry.node.get(key).is_some());
    if strict.boolean() != Some(false) || !has_manifest || !names_parts {
        return None;
    }
    let fault = "the entry names the plugin's parts with `strict: false`, beside a plugin.json";
    let cause = entry.marketplace.file.invalid(strict, fault);
    Some(cause.fixed_by("Remove `strict`, or remove the plugin.json."))
}

//! The plugins that `config.toml` names, which Codex reads from its cache.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::AGENT;
use super::setup::{USER_GROUP, switched_off};
use crate::agent::install::{self, Install, Release, command};
use crate::agent::settings_file::{IfInvalid, Reading, SettingsFile, last_value};
use crate::agent::setup::{Blocked, Scope, Setup, SkillSource};
use crate::agent::{Cause, CauseKind, other_plugins, release};
use crate::fs::{Disk, FileKind, Files, paths};
use crate::machine::Machine;

/// The manifests that make a plugin of a folder. The first that is there counts.
pub const MANIFESTS: [&str; 3] = [
    ".codex-plugin/plugin.json",
    ".claude-plugin/plugin.json",
    ".cursor-plugin/plugin.json",
];
const MARKETPLACES: [&str; 2] = [
    ".agents/plugins/marketplace.json",
    ".claude-plugin/marketplace.json",
];
/// Where an install puts the skills that it makes of a plugin's commands.
const MIGRATED_COMMANDS: &str = ".codex-plugin/migrated-command-skills";
/// The folder of a plugin that has no version. It beats every other.
const UNVERSIONED: &str = "local";
const NOT_LOADED: IfInvalid = IfInvalid::Then("the plugin is not loaded");

/// Adds the skills of every plugin. `user` is Codex's own folder.
pub fn add(machine: &Machine, user: &Path, config: &[SettingsFile], setup: &mut Setup) {
    let named = config.iter().flat_map(|file| file.entries(&["plugins"]));
    let ids: BTreeSet<&str> = named.map(|(id, _)| id).collect();
    for id in ids {
        let Some((name, market)) = id.split_once('@') else {
            continue;
        };
        let off = switched_off(config, &["features", "plugins"]).or_else(|| {
            let cause = switched_off(config, &["plugins", id, "enabled"])?;
            Some(Cause {
                reason: "its plugin is switched off".into(),
                ..cause.fixed_by("Set `enabled = true`.")
            })
        });
        let add = format!("Run {}.", command(&["codex", "plugin", "add", id]));
        let Some(root) = active_copy(&user.join("plugins/cache").join(market).join(name)) else {
            if let (None, Some((file, entry))) = (off, last_value(config, &["plugins", id])) {
                let reason = format!("the plugin {id} is not installed, or its files are gone");
                let cause = Cause::new(CauseKind::BrokenPlugin, reason, add);
                let place = file.place(Some(entry.span.start));
                setup.invalid_files.push(cause.at(place));
            }
            continue;
        };
        let (manifest, fault) = match read_manifest(&root) {
            Ok(Some(manifest)) => (Some(manifest), None),
            Ok(None) => {
                let reason = format!("the plugin {id} has no manifest, so it is not loaded");
                let cause = Cause::new(CauseKind::BrokenPlugin, reason, &add);
                (None, Some(cause.in_file(&root)))
            }
            Err(cause) => (None, Some(cause.fixed_by(&add))),
        };
        let blocked = off.map(Blocked::Disabled).or(fault.map(Blocked::Broken));
        let places = other_plugins::installed_places(&AGENT, &root, manifest.as_ref());
        if blocked.is_none()
            && let Some(source) = source_of(machine, user, config, id, setup)
        {
            let copy = Release::of(&root, manifest.as_ref());
            let parts = places.iter().cloned().chain([root.join("commands")]);
            setup.installs.push(Install {
                name: id.to_owned(),
                parts: copy.parts(parts),
                copy,
                source: Release::of(&source, read_manifest(&source).ok().flatten().as_ref()),
                update_fetches: true,
                fix: add,
            });
        }
        let own_name = manifest.as_ref().and_then(|file| file.string(&["name"]));
        for place in places.into_iter().chain([root.join(MIGRATED_COMMANDS)]) {
            setup.add_source(SkillSource {
                plugin: Some(own_name.unwrap_or(name).to_owned()),
                blocked: blocked.clone(),
                ..SkillSource::skills(place, Scope::Plugin).in_group(USER_GROUP)
            });
        }
    }
}

/// Of the versions in one plugin's folder of the cache, the one that is read.
fn active_copy(folder: &Path) -> Option<PathBuf> {
    let entries = Disk.list(folder).ok()?.into_iter();
    let versions = entries
        .filter(|entry| entry.kind == FileKind::Folder && !entry.linked && !entry.is_hidden())
        .map(|entry| paths::show(entry.name));
    let active = versions.max_by(|a, b| {
        let is_unversioned = (a == UNVERSIONED).cmp(&(b == UNVERSIONED));
        is_unversioned.then_with(|| release::compare(a, b))
    })?;
    Some(folder.join(active))
}

/// A `plugin.json` at the top counts only if it follows the Agent Plugins schema.
fn read_manifest(root: &Path) -> Reading {
    if let Ok(Some(file)) = install::first_file(root, &["plugin.json"], NOT_LOADED)
        && let Some(schema) = file.string(&["$schema"])
        && schema.starts_with("https://agent-plugins.org/")
    {
        return Ok(Some(file));
    }
    install::first_file(root, &MANIFESTS, NOT_LOADED)
}

/// The plugin in its marketplace: a folder that was added, the clone of a repository, or the
/// user's or the project's own, which need no adding.
fn source_of(
    machine: &Machine,
    user: &Path,
    config: &[SettingsFile],
    id: &str,
    setup: &mut Setup,
) -> Option<PathBuf> {
    let (name, market) = id.split_once('@')?;
    let setting = |key| {
        last_value(config, &["marketplaces", market, key])?
            .1
            .string()
    };
    let roots: Vec<PathBuf> = match setting("source_type") {
        Some("local") => vec![setting("source")?.into()],
        Some(_) => vec![user.join(".tmp/marketplaces").join(market)],
        None => {
            let own = [machine.home.as_deref(), paths::checkout_root(&machine.cwd)];
            own.into_iter().flatten().map(Path::to_owned).collect()
        }
    };
    roots.iter().find_map(|root| {
        let file = install::first_file(
            root,
            &MARKETPLACES,
            IfInvalid::Then("no update is found in it"),
        )
        .map_err(|cause| setup.invalid_files.push(cause))
        .ok()??;
        install::plugin_folder(root, &file, name).filter(|_| file.string(&["name"]) == Some(market))
    })
}

//! Copilot CLI's plugins. Those of a marketplace that is a folder are read where they are, and all
//! others from the copy that `config.json` records.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::AGENT;
use crate::agent::install::{self, Install, Release, command};
use crate::agent::settings_file::{IfInvalid, Reading, SettingsFile, last_value};
use crate::agent::setup::{Blocked, Content, Scope, Setup, SkillSource};
use crate::agent::{BODY, Cause, CauseKind, Place, other_plugins};
use crate::fs::{Disk, Files, paths};
use crate::syntax::yaml::Node;

const MANIFESTS: [&str; 4] = [
    ".plugin/plugin.json",
    "plugin.json",
    ".github/plugin/plugin.json",
    ".claude-plugin/plugin.json",
];
const MARKETPLACES: [&str; 4] = [
    "marketplace.json",
    ".plugin/marketplace.json",
    ".github/plugin/marketplace.json",
    ".claude-plugin/marketplace.json",
];
const SWITCHES: &str = "enabledPlugins";

/// The files that decide which plugins Copilot CLI loads.
pub struct Plugins<'a> {
    /// Its own folder.
    pub user: &'a Path,
    /// The top of the project.
    pub top: &'a Path,
    pub config: Option<&'a SettingsFile>,
    pub user_settings: Option<&'a SettingsFile>,
    /// From the lowest precedence to the highest. They count once the project is trusted.
    pub project_settings: &'a [SettingsFile],
    pub is_trusted: bool,
}

/// One plugin whose files were found.
struct Found {
    name: String,
    root: PathBuf,
    blocked: Option<Blocked>,
}

impl Plugins<'_> {
    /// The sources of every plugin's skills, and those of their commands.
    pub fn read(&self, setup: &mut Setup) -> (Vec<SkillSource>, Vec<SkillSource>) {
        let mut ids: BTreeSet<String> = self.records().iter().filter_map(id_of).collect();
        for file in self.user_settings.into_iter().chain(self.project_settings) {
            ids.extend(file.entries(&[SWITCHES]).map(|(id, _)| id.to_owned()));
        }
        let (mut skills, mut commands) = (Vec::new(), Vec::new());
        for id in &ids {
            let Some(plugin) = self.find(id, setup) else {
                continue;
            };
            // A plugin loads without a manifest, and so with a broken one.
            let manifest = read_manifest(&plugin.root).unwrap_or_else(|cause| {
                setup.invalid_files.push(cause);
                None
            });
            for (path, holds) in places(&plugin.root, manifest.as_ref()) {
                let list = match holds {
                    Content::Commands { .. } => &mut commands,
                    _ => &mut skills,
                };
                list.push(SkillSource {
                    plugin: Some(plugin.name.clone()),
                    blocked: plugin.blocked.clone(),
                    ..SkillSource::skills(path, Scope::Plugin).holding(holds)
                });
            }
        }
        (skills, commands)
    }

    fn records(&self) -> &[Node] {
        self.config
            .map_or(&[], |file| file.list(&["installedPlugins"]))
    }

    fn find(&self, id: &str, setup: &mut Setup) -> Option<Found> {
        let (name, market) = id.split_once('@').unwrap_or((id, ""));
        let mut records = self.records().iter();
        let record = records.find(|record| id_of(record).as_deref() == Some(id));
        let blocked = self.blocked(id, record);
        let (source, is_live) = match self.marketplace(market) {
            Some((root, is_live)) => (plugin_in(&root, name, setup), is_live),
            None => (record.and_then(local_source), false),
        };
        let root = if is_live {
            source.clone()
        } else {
            record.and_then(|record| Some(record.get("cache_path")?.string()?.into()))
        };
        let Some(root) = root.filter(|root| root.is_dir()) else {
            // What a project enables may be meant for Claude Code alone.
            if let (None, Some((file, switch))) = (blocked, self.user_switch(id)) {
                let reason = format!("the plugin {id} is not installed, or its files are gone");
                let fix = match source.filter(|source| source.is_dir()) {
                    Some(_) => format!("Run {}.", plugin_command("install", id)),
                    None => "Restore its marketplace and install it, or remove that line.".into(),
                };
                let cause = Cause::new(CauseKind::BrokenPlugin, reason, fix);
                let place = file.place(Some(switch.span.start));
                setup.invalid_files.push(cause.at(place));
            }
            return None;
        };
        if let Some(source) = source.filter(|_| !is_live && blocked.is_none()) {
            setup.installs.push(copied(id, &root, &source));
        }
        Some(Found {
            name: name.to_owned(),
            root,
            blocked,
        })
    }

    fn user_switch(&self, id: &str) -> Option<(&SettingsFile, &Node)> {
        let file = self.user_settings?;
        Some((file, file.get(&[SWITCHES, id])?))
    }

    fn blocked(&self, id: &str, record: Option<&Node>) -> Option<Blocked> {
        let by_user = self.blocked_by_user(id, record);
        let Some((file, switch)) = last_value(self.project_settings, &[SWITCHES, id]) else {
            return by_user;
        };
        let is_on = switch.boolean() == Some(true);
        if is_on == by_user.is_none() {
            return by_user;
        }
        if !self.is_trusted {
            let reason = "the project's settings switch its plugin only once you trust the project";
            let fix = "Start Copilot CLI here, and trust it.";
            let cause = Cause::new(CauseKind::Trust, reason, fix);
            let place = file.place(Some(switch.span.start));
            return Some(Blocked::Uncertain(cause.at(place)));
        }
        let off = file.setting(switch, "its plugin is switched off", "Set it to true.");
        (!is_on).then_some(Blocked::Disabled(off))
    }

    /// The record decides for a plugin of no marketplace, and while the settings have no switches.
    fn blocked_by_user(&self, id: &str, record: Option<&Node>) -> Option<Blocked> {
        let has_switches = self
            .user_settings
            .is_some_and(|file| file.get(&[SWITCHES]).is_some());
        let switch = if has_switches && id.contains('@') {
            self.user_switch(id)
        } else {
            self.config
                .zip(record.and_then(|record| record.get("enabled")))
        };
        let place = match switch {
            Some((_, switch)) if switch.boolean() == Some(true) => return None,
            Some((file, switch)) => file.place(Some(switch.span.start)),
            None => Place::Nowhere,
        };
        let fix = format!("Run {}.", plugin_command("enable", id));
        let cause = Cause::new(CauseKind::Setting, "its plugin is not enabled", fix);
        Some(Blocked::Disabled(cause.at(place)))
    }

    /// Its folder or its clone, and whether plugins are read from there.
    fn marketplace(&self, name: &str) -> Option<(PathBuf, bool)> {
        let keys = ["extraKnownMarketplaces", name, "source"];
        let source = match last_value(self.project_settings, &keys) {
            Some((_, source)) => source,
            None => self.user_settings?.get(&keys)?,
        };
        let text = |key| source.get(key).and_then(Node::string);
        let clone = match text("source")? {
            "directory" => return Some((paths::join(self.top, Path::new(text("path")?)), true)),
            "github" => text("repo")?.replace('/', "-"),
            _ => text("url")?.replace(|c: char| !c.is_ascii_alphanumeric(), "-"),
        };
        let clones = self.user.join(".cache/copilot/marketplaces");
        Some((clones.join(clone), false))
    }
}

/// `name@marketplace`, or the name alone for a plugin that was installed directly.
fn id_of(record: &Node) -> Option<String> {
    let name = record.get("name")?.string()?;
    Some(match record.get("marketplace").and_then(Node::string) {
        None | Some("") => name.to_owned(),
        Some(market) => format!("{name}@{market}"),
    })
}

fn plugin_command(verb: &str, id: &str) -> String {
    command(&["copilot", "plugin", verb, id])
}

fn local_source(record: &Node) -> Option<PathBuf> {
    let source = record.get("source")?;
    let path = source.get("path")?.string()?;
    (source.get("source")?.string()? == "local").then(|| path.into())
}

fn plugin_in(marketplace: &Path, name: &str, setup: &mut Setup) -> Option<PathBuf> {
    let if_invalid = IfInvalid::Then("no plugin is found in it");
    let file = install::first_file(marketplace, &MARKETPLACES, if_invalid)
        .map_err(|cause| setup.invalid_files.push(cause))
        .ok()??;
    install::plugin_folder(marketplace, &file, name)
}

fn read_manifest(root: &Path) -> Reading {
    install::first_file(root, &MANIFESTS, IfInvalid::Ignores)
}

/// Declared paths take the place of `skills` and `commands`.
fn places(root: &Path, manifest: Option<&SettingsFile>) -> Vec<(PathBuf, Content)> {
    let skills = other_plugins::installed_places(&AGENT, root, manifest);
    let mut places: Vec<_> = skills
        .into_iter()
        .map(|place| (place, Content::Skills))
        .collect();
    let declared = |key| manifest.and_then(|file| file.get(&[key]));
    if declared("skills").is_none()
        && !root.join("skills").is_dir()
        && Disk.is_file(&root.join(BODY))
    {
        places = vec![(root.to_owned(), Content::OneSkill)];
    }
    let commands = match declared("commands") {
        Some(paths) => paths.items().iter().filter_map(Node::string).collect(),
        None => vec!["commands"],
    };
    for written in commands {
        let path = paths::join(root, Path::new(written));
        if path.is_dir() {
            places.push((path, Content::Commands { nested: false }));
        }
    }
    places
}

/// An update copies the source again, whatever its version.
fn copied(id: &str, root: &Path, source: &Path) -> Install {
    let [own, theirs] = [root, source].map(|root| read_manifest(root).ok().flatten());
    let copy = Release::of(root, own.as_ref());
    let places = places(root, own.as_ref()).into_iter();
    Install {
        name: id.to_owned(),
        parts: copy.parts(places.map(|(path, _)| path)),
        copy,
        source: Release::of(source, theirs.as_ref()),
        update_fetches: true,
        fix: format!("Run {}.", plugin_command("update", id)),
    }
}

//! The plugins on one machine: which are recorded and enabled, and where each is read from.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::marketplace::{Entry, Marketplace};
use super::settings::Settings;
use super::state::{self, State};
use super::{FOLDER, manifest, policy, updates};
use crate::agent::install::{Install, command};
use crate::agent::settings_file::{self, IfInvalid, SettingsFile, Type, last_value};
use crate::agent::setup::{Blocked, Scope, Selector, Setup, SkillSource, Switch};
use crate::agent::{BODY, Cause, CauseKind, Place, Plugin};
use crate::fs::{Disk, FileKind, Files, paths};
use crate::machine::Machine;
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

/// The marketplace that a plugin in a skills folder is taken to be of.
const SKILLS_FOLDER_MARKETPLACE: &str = policy::SKILLS_FOLDER;
/// How many renames of one plugin are followed, which also ends a loop of them.
const MOST_RENAMES: usize = 16;
const SCOPES: Type = Type::OneOf(&["managed", "user", "project", "local"]);

/// Works out the plugins of one machine.
pub struct Plugins<'a> {
    machine: &'a Machine,
    settings: &'a Settings<'a>,
    /// The top of the project, or else the working directory.
    project: &'a Path,
    is_trusted: OnceCell<bool>,
}

/// One plugin whose files were found.
pub struct Installed {
    /// `name@marketplace`.
    id: String,
    /// What its marketplace calls it.
    name: String,
    plugin: Plugin,
    blocked: Option<Blocked>,
    /// Set if it is read from the cache, and its marketplace holds its files too.
    install: Option<Install>,
}

/// A marketplace that the user has added.
struct Known {
    catalogue: Result<Marketplace, Cause>,
    /// Whether it is a folder, whose plugins are read where they are and not from the cache.
    is_live: bool,
    /// Set if only the project names it, and the project is not known to be trusted.
    doubt: Option<Cause>,
    /// What the managed settings hold against it.
    ban: Option<Blocked>,
}

impl<'a> Plugins<'a> {
    pub fn new(machine: &'a Machine, settings: &'a Settings<'a>, root: Option<&'a Path>) -> Self {
        Self {
            machine,
            settings,
            project: root.unwrap_or(&machine.cwd),
            is_trusted: OnceCell::new(),
        }
    }

    /// Those whose files were found. What cannot be used is noted in `setup`.
    pub fn read(&self, skills_folders: &[SkillSource], setup: &mut Setup) -> Vec<Installed> {
        let mut plugins = self.of_marketplaces(setup);
        for source in skills_folders {
            plugins.extend(self.in_skills_folder(source, &mut setup.switches));
        }
        block_those_that_lack_another(&mut plugins);
        for plugin in &mut plugins {
            match &plugin.blocked {
                Some(Blocked::Broken(cause)) => setup.invalid_files.push(cause.clone()),
                Some(_) => {}
                None => setup.installs.extend(plugin.install.take()),
            }
        }
        plugins
    }

    fn of_marketplaces(&self, setup: &mut Setup) -> Vec<Installed> {
        let Some(user) = super::user_folder(self.machine) else {
            return Vec::new();
        };
        let folder = self
            .machine
            .path("CLAUDE_CODE_PLUGIN_CACHE_DIR")
            .unwrap_or(user.join("plugins"));
        let records = read_list(folder.join("installed_plugins.json"), check_records, setup);
        let added = read_list(
            folder.join("known_marketplaces.json"),
            check_marketplaces,
            setup,
        );

        let mut marketplaces = HashMap::new();
        let mut plugins = Vec::new();
        let ids = self.ids(records.as_ref());
        for &id in &ids {
            let Some((name, market)) = id.split_once('@') else {
                continue;
            };
            if market == SKILLS_FOLDER_MARKETPLACE {
                continue;
            }
            let known = marketplaces
                .entry(market)
                .or_insert_with(|| self.marketplace(market, added.as_ref()));
            let name = known.as_ref().map_or(name, |known| known.renamed(name));
            let current = format!("{name}@{market}");
            let is_met = plugins.iter().any(|met: &Installed| met.id == current);
            if current != id && (is_met || ids.contains(&&*current)) {
                continue;
            }
            let record = records
                .as_ref()
                .and_then(|file| self.record(file, &current));
            match self.plugin(id, &current, known.as_ref(), record) {
                Ok(plugin) => plugins.push(plugin),
                Err(cause) if self.is_enabled(id) => setup.invalid_files.push(cause),
                Err(_) => {}
            }
        }
        plugins
    }

    /// Each `name@marketplace` once: first those that the settings name, in listing order.
    fn ids<'f>(&'f self, records: Option<&'f SettingsFile>) -> Vec<&'f str> {
        let named = self
            .settings
            .files
            .iter()
            .flat_map(|file| file.entries(&["enabledPlugins"]));
        let recorded = records
            .into_iter()
            .flat_map(|file| file.entries(&["plugins"]));
        let mut seen = HashSet::new();
        named
            .chain(recorded)
            .map(|(id, _)| id)
            .filter(|&id| seen.insert(id))
            .collect()
    }

    /// It is an error only if there are no files to speak of. The settings know it as `id`, which
    /// its marketplace may have renamed to `current`.
    fn plugin(
        &self,
        id: &str,
        current: &str,
        known: Option<&Known>,
        record: Option<&Node>,
    ) -> Result<Installed, Cause> {
        let name = current.split('@').next().unwrap_or(current);
        let cached = record.and_then(|record| Some(record.get("installPath")?.string()?.into()));
        let entry = self.entry(id, name, known);
        let source = entry.clone().and_then(|entry| entry.folder());
        let live = match (&source, known) {
            (Ok(folder), Some(known)) if known.is_live => folder.clone(),
            _ => None,
        };
        let live_in = entry.as_ref().ok().filter(|_| live.is_some());
        let live_in = live_in.map(|entry| entry.marketplace.root.clone());
        let Some(root) = live.or(cached).filter(|root| root.is_dir()) else {
            source?;
            let fix = run(&["install", current]);
            return Err(self.broken(
                id,
                "is not installed for this project, or its files are gone",
                fix,
            ));
        };
        let (mut plugin, fault) = manifest::load(&Disk, &root, entry.clone().ok());
        let install = match (record, &source, entry) {
            (Some(record), Ok(Some(folder)), Ok(entry)) if live_in.is_none() => {
                Some(updates::install(current, record, &plugin, folder, entry))
            }
            _ => None,
        };
        plugin.bounds = live_in.unwrap_or(root);
        if plugin.manifest.is_none() {
            plugin.name = name.to_owned();
        }
        let blocked = if !self.is_enabled(id) {
            Some(Blocked::Disabled(self.why_not_enabled(id)))
        } else if let Some(ban) = known.and_then(|known| known.ban.clone()) {
            Some(ban)
        } else if let Some(fault) = source.err().or(fault) {
            Some(Blocked::Broken(fault))
        } else {
            known
                .and_then(|known| known.doubt.clone())
                .map(Blocked::Uncertain)
        };
        Ok(Installed {
            id: current.to_owned(),
            name: name.to_owned(),
            plugin,
            blocked,
            install,
        })
    }

    fn entry<'k>(
        &self,
        id: &str,
        name: &str,
        known: Option<&'k Known>,
    ) -> Result<Entry<'k>, Cause> {
        let Some(known) = known else {
            let fix = "Add that marketplace under /plugin in Claude Code, or remove the line.";
            return Err(self.broken(id, "comes from a marketplace that has not been added", fix));
        };
        let catalogue = known.catalogue.as_ref().map_err(Cause::clone)?;
        catalogue.entry(name).ok_or_else(|| {
            let cause = self.broken(
                id,
                "is not in its marketplace",
                "Update the marketplace, or uninstall the plugin.",
            );
            cause.in_file(&catalogue.file.path)
        })
    }

    /// The first record that holds here decides, whatever else is in the cache.
    fn record<'f>(&self, records: &'f SettingsFile, id: &str) -> Option<&'f Node> {
        for record in records.get(&["plugins", id])?.items() {
            let project = record
                .get("projectPath")
                .and_then(Node::string)
                .map(Path::new);
            let is_for_here = match record.get("scope").and_then(Node::string) {
                Some("project" | "local") => {
                    project == Some(self.project) || project == Some(&self.machine.cwd)
                }
                _ => true,
            };
            if is_for_here {
                return Some(record);
            }
        }
        None
    }

    /// One that was added, or a folder that the settings name. A remote one must be fetched first.
    fn marketplace(&self, name: &str, added: Option<&SettingsFile>) -> Option<Known> {
        if let Some(file) = added
            && let Some(location) = file.string(&[name, "installLocation"])
        {
            let kind = file.string(&[name, "source", "source"]);
            let is_live = matches!(kind, Some("directory" | "file"));
            return Some(Known {
                catalogue: catalogue(name, Path::new(location), is_live),
                is_live,
                doubt: None,
                ban: policy::ban(self.settings, file.get(&[name, "source"])),
            });
        }
        for (file, is_of_project) in self.settings.with_origins().rev() {
            let Some(source) = file.get(&["extraKnownMarketplaces", name, "source"]) else {
                continue;
            };
            if source.get("source").and_then(Node::string) == Some("directory") {
                let root = paths::join(self.project, Path::new(source.get("path")?.string()?));
                let doubt = if is_of_project {
                    self.doubt(file.place(Some(source.span.start)))
                } else {
                    None
                };
                return Some(Known {
                    catalogue: catalogue(name, &root, true),
                    is_live: true,
                    doubt,
                    ban: policy::ban(self.settings, Some(source)),
                });
            }
        }
        None
    }

    /// A folder among the skills that has a manifest is a plugin too, and is on unless switched off.
    fn in_skills_folder(&self, source: &SkillSource, switches: &mut Vec<Switch>) -> Vec<Installed> {
        let mut plugins = Vec::new();
        for entry in Disk.list(&source.path).unwrap_or_default() {
            let root = source.path.join(&entry.name);
            if entry.kind != FileKind::Folder || !Disk.is_file(&manifest::path(&root)) {
                continue;
            }
            let (mut plugin, fault) = manifest::load(&Disk, &root, None);
            // Its own SKILL.md is loaded as a plain skill, but is switched off with it.
            plugin.skill_places.retain(|place| *place != root);
            let name = plugin.name.clone();
            let id = format!("{name}@{SKILLS_FOLDER_MARKETPLACE}");
            let is_off_by_default = plugin
                .values(&["defaultEnabled"])
                .any(|(_, value)| value.boolean() == Some(false));
            let blocked = if self.switch(&id).is_some() && !self.is_enabled(&id) {
                let cause = self.why_not_enabled(&id);
                let body = Disk.real_path(&root.join(BODY)).unwrap_or_default();
                switches.push(Switch::off(Selector::File(body), cause.clone()));
                Some(Blocked::Disabled(cause))
            } else if is_off_by_default && !self.is_enabled(&id) {
                let reason = "its plugin sets `defaultEnabled` to false";
                let cause = Cause::new(CauseKind::Setting, reason, run(&["enable", &id]));
                Some(Blocked::Disabled(cause.in_file(manifest::path(&root))))
            } else if let Some(ban) = policy::ban(self.settings, None) {
                Some(ban)
            } else if let Some(fault) = fault.or_else(|| self.out_of_reach(source, &root)) {
                Some(Blocked::Broken(fault))
            } else if source.scope == Scope::Project {
                self.doubt(Place::in_file(manifest::path(&root), None))
                    .map(Blocked::Uncertain)
            } else {
                None
            };
            plugins.push(Installed {
                id,
                name,
                plugin,
                blocked,
                install: None,
            });
        }
        plugins
    }

    /// Skills are read from the folders above the working directory too, but plugins are not.
    fn out_of_reach(&self, source: &SkillSource, root: &Path) -> Option<Cause> {
        let cwd = &self.machine.cwd;
        if source.scope != Scope::Project || source.path.starts_with(cwd.join(FOLDER)) {
            return None;
        }
        let start = paths::show_from(source.path.ancestors().nth(2)?, cwd);
        let reason = "a plugin among a project's skills loads only where its .claude folder is";
        let fix = format!("Start Claude Code in {start}.");
        Some(Cause::new(CauseKind::BrokenPlugin, reason, fix).in_file(manifest::path(root)))
    }

    fn switch(&self, id: &str) -> Option<(&SettingsFile, &Node)> {
        last_value(&self.settings.files, &["enabledPlugins", id])
    }

    fn is_enabled(&self, id: &str) -> bool {
        self.switch(id)
            .is_some_and(|(_, value)| value.boolean() != Some(false))
    }

    fn why_not_enabled(&self, id: &str) -> Cause {
        match self.switch(id) {
            Some((file, value)) => {
                file.setting(value, "its plugin is switched off", "Set it to true.")
            }
            None => {
                let reason = "no settings file that is read here enables its plugin";
                let fix = run(&["enable", id]);
                Cause::new(CauseKind::Setting, reason, fix).at(Place::Nowhere)
            }
        }
    }

    /// A `fault` of the plugin, as a predicate, at the line that enables it.
    fn broken(&self, id: &str, fault: &str, fix: impl Into<String>) -> Cause {
        let place = match self.switch(id) {
            Some((file, value)) => file.place(Some(value.span.start)),
            None => Place::Nowhere,
        };
        Cause::new(
            CauseKind::BrokenPlugin,
            format!("the plugin {id} {fault}"),
            fix,
        )
        .at(place)
    }

    /// The cause, unless the user has already trusted the project.
    fn doubt(&self, place: Place) -> Option<Cause> {
        let is_trusted = *self.is_trusted.get_or_init(|| {
            let state = State::open(state::path(self.machine).as_deref());
            state.is_some_and(|state| state.trusts(self.project) || state.trusts(&self.machine.cwd))
        });
        if is_trusted {
            return None;
        }
        let reason = "a project's own plugin loads only once you trust the folder";
        Some(
            Cause::new(
                CauseKind::Trust,
                reason,
                "Start Claude Code here, and trust it.",
            )
            .at(place),
        )
    }
}

impl Known {
    /// What the marketplace now calls a plugin.
    fn renamed<'k>(&'k self, mut name: &'k str) -> &'k str {
        let Ok(catalogue) = &self.catalogue else {
            return name;
        };
        for _ in 0..MOST_RENAMES {
            match catalogue.file.string(&["renames", name]) {
                Some(next) if catalogue.entry(name).is_none() => name = next,
                _ => break,
            }
        }
        name
    }
}

/// Every plugin's commands and then every plugin's skills, which is their precedence.
pub fn sources(plugins: &[Installed]) -> Vec<SkillSource> {
    let mut commands = Vec::new();
    let mut skills = Vec::new();
    for Installed {
        plugin, blocked, ..
    } in plugins
    {
        let of_plugin = SkillSource {
            plugin: Some(plugin.name.clone()),
            confined_to: Disk.real_path(&plugin.bounds).ok(),
            blocked: blocked.clone(),
            ..SkillSource::skills("", Scope::Plugin)
        };
        for (list, places) in [
            (&mut commands, plugin.prompts(&Disk, "commands")),
            (&mut skills, plugin.skills()),
        ] {
            for (path, holds) in places {
                list.push(SkillSource {
                    path,
                    holds,
                    ..of_plugin.clone()
                });
            }
        }
    }
    commands.append(&mut skills);
    commands
}

pub fn loaded(plugins: &[Installed]) -> Vec<&Plugin> {
    let loaded = plugins.iter().filter(|plugin| plugin.blocked.is_none());
    loaded.map(|installed| &installed.plugin).collect()
}

/// The command that switches each loaded plugin off, by its name.
pub fn off_switches(plugins: &[Installed]) -> HashMap<String, String> {
    let mut switches = HashMap::new();
    for installed in plugins.iter().filter(|plugin| plugin.blocked.is_none()) {
        let disable = command(&["claude", "plugin", "disable", &installed.id]);
        switches.insert(installed.plugin.name.clone(), disable);
    }
    switches
}

/// A fix that is one `claude plugin` command.
fn run(words: &[&str]) -> String {
    format!("Run {}.", command(&[&["claude", "plugin"], words].concat()))
}

fn read_list(
    path: PathBuf,
    check: fn(&SettingsFile) -> Result<(), Cause>,
    setup: &mut Setup,
) -> Option<SettingsFile> {
    let if_invalid = IfInvalid::Then("the plugins that depend on it are not loaded");
    let reading = settings_file::read(path, Format::Json, if_invalid);
    settings_file::usable(reading, check, &mut setup.invalid_files)
}

/// Version 1 has one record for each plugin, with no scope. Version 2 has a list.
fn check_records(file: &SettingsFile) -> Result<(), Cause> {
    for (_, records) in file.entries(&["plugins"]) {
        for record in records.list() {
            file.require(record, "scope", SCOPES)?;
            file.require(record, "installPath", Type::Text)?;
        }
    }
    Ok(())
}

fn check_marketplaces(file: &SettingsFile) -> Result<(), Cause> {
    for (_, marketplace) in file.root.entries() {
        file.require(marketplace, "source", Type::Object)?;
        file.require(marketplace, "installLocation", Type::Text)?;
    }
    Ok(())
}

fn catalogue(name: &str, root: &Path, is_live: bool) -> Result<Marketplace, Cause> {
    Marketplace::read(&Disk, root)?.ok_or_else(|| {
        let reason = "it is missing, so none of that marketplace's plugins is loaded";
        let fix = if is_live {
            "Put the folder back, or add the marketplace again from where it is now.".into()
        } else {
            run(&["marketplace", "update", name])
        };
        Cause::new(CauseKind::InvalidFile, reason, fix).in_file(Marketplace::path(root))
    })
}

fn block_those_that_lack_another(plugins: &mut [Installed]) {
    let loaded = plugins.iter().filter(|plugin| plugin.blocked.is_none());
    let loaded: HashSet<String> = loaded.map(|plugin| plugin.name.clone()).collect();
    for plugin in plugins.iter_mut().filter(|plugin| plugin.blocked.is_none()) {
        let lacking = plugin
            .plugin
            .dependencies()
            .find(|name| !loaded.contains(*name));
        if let Some(lacking) = lacking {
            let reason = format!(
                "the plugin {} needs the plugin {lacking}, which is not loaded",
                plugin.name
            );
            let cause = Cause::new(
                CauseKind::BrokenPlugin,
                reason,
                "Install and enable that one.",
            );
            plugin.blocked = Some(Blocked::Broken(cause.at(Place::Nowhere)));
        }
    }
}

//! Copilot CLI's folders, settings and listing budget.

use std::path::{Path, PathBuf};

use super::AGENT;
use super::installed::Plugins;
use crate::agent::settings_file::{self, IfInvalid, SettingsFile, Type, last_value};
use crate::agent::setup::{
    Blocked, Budget, Content, Fit, Fitted, Offer, Scope, Selector, Setup, SkillSource, Switch,
    Usage, listing_order, spend, up_to_checkout,
};
use crate::agent::{Cause, CauseKind, Place, SHARED_FOLDER, release, utf16_length};
use crate::fs::{Disk, Files, paths};
use crate::machine::Machine;
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

/// Each built-in skill, with the characters that it takes in the listing.
const BUILT_IN: [(&str, usize); 2] = [("customize-cloud-agent", 444), ("github-pr-media", 325)];

/// For the skills that are listed whole. It is the same for every model.
const USUAL_BUDGET: usize = 15_000;
/// For the line of bare names after them, less its opening words.
const BARE_NAMES_BUDGET: usize = 5_000 - "Additional skills available (invoke by name): ".len();
/// The tags around one skill.
const ELEMENT_CHARACTERS: usize = 87;

/// The kinds of source. Neighbours of one kind are sorted together in the listing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    Here,
    Inherited,
    Personal,
    Shared,
    Plugin,
    Custom,
    BuiltIn,
}

pub fn user_folder(machine: &Machine) -> Option<PathBuf> {
    machine
        .path("COPILOT_HOME")
        .or_else(|| machine.in_home(".copilot"))
}

/// The newest version that it has unpacked for itself. An older program hands over to that.
pub fn newest_update(machine: &Machine) -> Option<String> {
    let cache = machine.path("XDG_CACHE_HOME");
    let packages = cache
        .or_else(|| machine.in_home(".cache"))?
        .join("copilot/pkg");
    let mut versions = Vec::new();
    for platform in Disk.list(&packages).ok()? {
        let folder = packages.join(platform.name);
        for entry in Disk.list(&folder).unwrap_or_default() {
            if Disk.is_file(&folder.join(&entry.name).join(".extraction-complete")) {
                versions.extend(release::plain(&paths::show(entry.name)));
            }
        }
    }
    versions.into_iter().max_by(|a, b| release::compare(a, b))
}

pub fn read(machine: &Machine, _model: Option<&str>) -> Setup {
    let mut setup = Setup::default();
    let user = user_folder(machine);
    let settings = user
        .as_ref()
        .and_then(|folder| read_settings(folder.join("settings.json"), &mut setup));

    let mut folders = up_to_checkout(&machine.cwd);
    let home_index = folders.iter().position(|&folder| machine.is_home(folder));
    folders.truncate(home_index.unwrap_or(folders.len()));
    let config = user
        .as_ref()
        .and_then(|folder| read_settings(folder.join("config.json"), &mut setup));
    let is_trusted = is_trusted(&machine.cwd, config.as_ref());
    let top = paths::checkout_root(&machine.cwd).unwrap_or(&machine.cwd);
    let own = project_settings(&top.join(".github/copilot"), &mut setup);
    let added = added_by_project(top, &own, is_trusted);
    // Claude Code's project settings switch plugins here too. Their faults are told under its name.
    let mut shared = Vec::new();
    if !machine.is_home(top) {
        shared = project_settings(&top.join(".claude"), &mut Setup::default());
    }
    shared.extend(own);
    let plugins = user.as_deref().map(|user| Plugins {
        user,
        top,
        config: config.as_ref(),
        user_settings: settings.as_ref(),
        project_settings: &shared,
        is_trusted,
    });
    let (plugin_skills, plugin_commands) = plugins
        .map(|plugins| plugins.read(&mut setup))
        .unwrap_or_default();
    let as_plugin = |source: SkillSource| source.in_group(Group::Plugin as usize);
    setup.prefixes_namesakes = true;

    let sources = &mut setup.sources;
    // The kind of folder decides a clash before nearness does.
    for &name in AGENT.layout.project_folders {
        sources.extend(project_sources(&folders, name));
        // Going up from a folder in the home, it meets the home's shared folder on the way.
        if name == SHARED_FOLDER && home_index.is_some() {
            sources.extend(shared_in_home(machine, Group::Inherited));
        }
    }
    sources.extend(added);
    sources.extend(user.map(|user| source(user.join("skills"), Scope::User, Group::Personal)));
    sources.extend(shared_in_home(machine, Group::Shared));
    sources.extend(plugin_skills.into_iter().map(as_plugin));
    for written in custom_folders(machine, settings.as_ref()) {
        // A leading `~` is not expanded.
        let path = paths::join(&machine.cwd, Path::new(written));
        sources.push(source(path, Scope::User, Group::Custom));
    }
    let built_in = SkillSource::built_in(BUILT_IN.map(|(name, _)| name));
    sources.push(built_in.in_group(Group::BuiltIn as usize));
    for commands in project_sources(&folders, ".claude/commands") {
        sources.push(commands.holding(Content::Commands { nested: false }));
    }
    sources.extend(plugin_commands.into_iter().map(as_plugin));

    setup.switches = settings.as_ref().map(switches).unwrap_or_default();
    let limit = machine
        .text("SKILL_CHAR_BUDGET")
        .and_then(|text| text.parse().ok());
    setup.budget = Some(Box::new(CharacterBudget {
        limit: limit.unwrap_or(USUAL_BUDGET),
    }));
    setup.blind_spots =
        Some("Copilot CLI: a signed-in session, which may pick the skills to list.");
    setup
}

fn read_settings(path: PathBuf, setup: &mut Setup) -> Option<SettingsFile> {
    let reading = settings_file::read(path, Format::Jsonc, IfInvalid::Ignores);
    settings_file::usable(reading, check_settings, &mut setup.invalid_files)
}

fn shared_in_home(machine: &Machine, group: Group) -> Option<SkillSource> {
    let moved = machine.path("COPILOT_HOME");
    let off = moved.map(|_| Cause::variable("COPILOT_HOME", "also drops ~/.agents/skills"));
    Some(source(machine.in_home(SHARED_FOLDER)?, Scope::User, group).disabled_by(off.as_ref()))
}

fn project_settings(folder: &Path, setup: &mut Setup) -> Vec<SettingsFile> {
    let names = ["settings.json", "settings.local.json"].into_iter();
    names
        .filter_map(|name| read_settings(folder.join(name), setup))
        .collect()
}

/// The relative paths under a project's `skillDirectories`, which count once it is trusted.
fn added_by_project(top: &Path, files: &[SettingsFile], is_trusted: bool) -> Vec<SkillSource> {
    let Some((file, folders)) = last_value(files, &["skillDirectories"]) else {
        return Vec::new();
    };
    let mut blocked = None;
    if !is_trusted {
        let reason = "the project's settings add its folder only once you trust the project";
        let cause = Cause::new(
            CauseKind::Trust,
            reason,
            "Start Copilot CLI here, and trust it.",
        );
        blocked = Some(Blocked::Uncertain(
            cause.at(file.place(Some(folders.span.start))),
        ));
    }
    let mut sources = Vec::new();
    for written in folders
        .list()
        .iter()
        .filter_map(Node::string)
        .map(Path::new)
    {
        if written.is_relative() {
            let added = source(paths::join(top, written), Scope::Project, Group::Inherited);
            sources.push(SkillSource {
                blocked: blocked.clone(),
                ..added
            });
        }
    }
    sources
}

fn is_trusted(cwd: &Path, config: Option<&SettingsFile>) -> bool {
    let trusted = config
        .iter()
        .flat_map(|file| file.list(&["trustedFolders"]));
    trusted
        .filter_map(Node::string)
        .any(|folder| cwd.starts_with(folder))
}

fn check_settings(file: &SettingsFile) -> Result<(), Cause> {
    file.expect("model", Type::Text)?;
    file.expect("disabledSkills", Type::List)?;
    file.expect("skillDirectories", Type::List)
}

fn source(path: PathBuf, scope: Scope, group: Group) -> SkillSource {
    SkillSource::skills(path, scope).in_group(group as usize)
}

/// The folder of this `name` in the working directory and then in each of its parents.
fn project_sources(folders: &[&Path], name: &str) -> Vec<SkillSource> {
    let mut sources = Vec::new();
    for folder in folders {
        let group = if sources.is_empty() {
            Group::Here
        } else {
            Group::Inherited
        };
        sources.push(source(folder.join(name), Scope::Project, group));
    }
    sources
}

fn custom_folders<'a>(machine: &'a Machine, settings: Option<&'a SettingsFile>) -> Vec<&'a str> {
    let listed = settings
        .into_iter()
        .flat_map(|file| list_in_either_spelling(file, "skillDirectories", "skill_directories"));
    let mut folders: Vec<&str> = listed.filter_map(Node::string).collect();
    let variable = machine.text("COPILOT_SKILLS_DIRS").unwrap_or_default();
    folders.extend(
        variable
            .split(',')
            .map(str::trim)
            .filter(|folder| !folder.is_empty()),
    );
    folders
}

/// The older spelling counts where the file lacks the newer.
fn list_in_either_spelling<'a>(file: &'a SettingsFile, newer: &str, older: &str) -> &'a [Node] {
    let list = file.get(&[newer]).or_else(|| file.get(&[older]));
    list.map_or(&[], Node::list)
}

fn switches(file: &SettingsFile) -> Vec<Switch> {
    let mut switches = Vec::new();
    for item in list_in_either_spelling(file, "disabledSkills", "disabled_skills") {
        let Some(name) = item.string() else { continue };
        let cause = file.setting(
            item,
            "`disabledSkills` names it",
            "Remove it from the list.",
        );
        switches.push(Switch::off(Selector::Name(name.to_owned()), cause));
    }
    switches
}

/// The characters that the skills which are listed whole may take.
struct CharacterBudget {
    limit: usize,
}

impl Budget for CharacterBudget {
    /// The first skill that does not fit ends the whole ones, and likewise the bare names.
    fn fit(&self, offers: &[Offer<'_>]) -> Fitted {
        let mut fits = vec![Fit::Dropped; offers.len()];
        let mut order = listing_order(offers, str::cmp).into_iter().peekable();
        let mut room = self.limit;
        while let Some(index) = order.next_if(|&index| spend(&mut room, cost(&offers[index]))) {
            fits[index] = Fit::Whole;
        }
        // The first name has no comma before it.
        let mut room = BARE_NAMES_BUDGET + ", ".len();
        for index in order {
            if !spend(&mut room, ", ".len() + offers[index].name.len()) {
                break;
            }
            fits[index] = Fit::Bare;
        }
        let cause = Cause::new(
            CauseKind::Budget,
            "the listing is past its budget, and Copilot CLI fills it in order of name",
            "Shorten descriptions, add skills to `disabledSkills`, or raise SKILL_CHAR_BUDGET.",
        );
        let needed = offers.iter().map(cost).sum();
        Fitted {
            fits,
            costs: Vec::new(),
            usage: Usage {
                limit: self.limit,
                needed,
                unit: "character",
                model: None,
            },
            cause: cause.at(Place::Nowhere),
        }
    }
}

/// The characters of one skill's element.
fn cost(offer: &Offer<'_>) -> usize {
    let Some(description) = offer.description else {
        return BUILT_IN
            .iter()
            .find(|(name, _)| *name == offer.name)
            .map_or(0, |(_, cost)| *cost);
    };
    let location = match offer.source.scope {
        Scope::Project => "project",
        Scope::Plugin => "plugin",
        _ if offer.source.group == Group::Custom as usize => "custom",
        _ => "user",
    };
    ELEMENT_CHARACTERS + offer.name.len() + escaped_length(description) + location.len()
}

fn escaped_length(text: &str) -> usize {
    let growth = text.bytes().map(|byte| match byte {
        b'<' | b'>' => "&lt;".len() - 1,
        b'&' => "&amp;".len() - 1,
        b'"' | b'\'' => "&quot;".len() - 1,
        _ => 0,
    });
    utf16_length(text) + growth.sum::<usize>()
}

//! OpenCode's folders, config files and permissions.

use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use super::{AGENT, CLAUDE_FOLDER};
use crate::agent::settings_file::{self, IfInvalid, SettingsFile, Type};
use crate::agent::setup::{
    Effect, Scope, Selector, Setup, SkillSource, Switch, system_folder, up_to_checkout,
};
use crate::agent::{Cause, SHARED_FOLDER};
use crate::machine::Machine;
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

const BUILT_IN: [&str; 1] = ["customize-opencode"];
const CONFIG_NAMES: [&str; 2] = ["opencode.json", "opencode.jsonc"];
const ACTIONS: Type = Type::OneOf(&["allow", "ask", "deny"]);

pub fn user_folder(machine: &Machine) -> Option<PathBuf> {
    let config = machine
        .path("XDG_CONFIG_HOME")
        .or_else(|| machine.in_home(".config"))?;
    Some(config.join("opencode"))
}

pub fn read(machine: &Machine, _model: Option<&str>) -> Setup {
    let mut setup = Setup::default();
    let folders = up_to_checkout(&machine.cwd);
    let no_project = dropped_by(machine, &["OPENCODE_DISABLE_PROJECT_CONFIG"]);
    let no_shared = dropped_by(machine, &["OPENCODE_DISABLE_EXTERNAL_SKILLS"]);
    let claude_variables = [
        "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS",
        "OPENCODE_DISABLE_CLAUDE_CODE",
    ];
    let no_claude = no_shared
        .clone()
        .or_else(|| dropped_by(machine, &claude_variables));

    let mut config = Vec::new();
    for path in config_paths(machine, if no_project.is_some() { &[] } else { &folders }) {
        let reading = settings_file::read(path, Format::Jsonc, IfInvalid::Stops);
        config.extend(settings_file::usable(
            reading,
            check_config,
            &mut setup.invalid_files,
        ));
    }

    let projects = folders.iter().filter(|folder| !machine.is_home(folder));
    let mut bases: Vec<(&Path, Scope)> = projects.map(|&folder| (folder, Scope::Project)).collect();
    bases.extend(machine.home.as_deref().map(|home| (home, Scope::User)));
    for (base, scope) in bases {
        for &folder in AGENT.layout.project_folders {
            let off = match folder {
                SHARED_FOLDER => no_shared.as_ref(),
                CLAUDE_FOLDER => no_claude.as_ref(),
                _ => no_project.as_ref().filter(|_| scope == Scope::Project),
            };
            let source = SkillSource::skills(base.join(folder), scope);
            setup.sources.push(source.disabled_by(off));
        }
    }
    for folder in [user_folder(machine), machine.path("OPENCODE_CONFIG_DIR")]
        .iter()
        .flatten()
    {
        for name in ["skills", "skill"] {
            setup
                .sources
                .push(SkillSource::skills(folder.join(name), Scope::User));
        }
    }
    setup.sources.extend(added_sources(&config, machine));
    setup.sources.push(SkillSource::built_in(BUILT_IN));
    setup.switches = switches(&config);
    setup.blind_spots = Some(
        "OpenCode: `skills.urls`, its plugins, the permissions of agents other than `build`, and \
         config that is given in variables.",
    );
    setup
}

/// The first of these variables that is on.
fn dropped_by(machine: &Machine, variables: &[&str]) -> Option<Cause> {
    let name = variables
        .iter()
        .find(|name| machine.text(name).is_some_and(is_on))?;
    Some(Cause::variable(name, "keeps this folder from being read"))
}

fn is_on(value: &str) -> bool {
    value == "1" || value.eq_ignore_ascii_case("true")
}

/// From the lowest precedence to the highest. The `project`'s folders stand nearest first.
fn config_paths(machine: &Machine, project: &[&Path]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if let Some(user) = user_folder(machine) {
        paths.push(user.join("config.json"));
        paths.extend(CONFIG_NAMES.map(|name| user.join(name)));
    }
    paths.extend(machine.path("OPENCODE_CONFIG"));
    let mut folders: Vec<PathBuf> = project
        .iter()
        .rev()
        .map(|folder| folder.to_path_buf())
        .collect();
    folders.extend(project.iter().map(|folder| folder.join(".opencode")));
    folders.extend(
        machine
            .in_home(".opencode")
            .filter(|own| !folders.contains(own)),
    );
    folders.extend(machine.path("OPENCODE_CONFIG_DIR"));
    folders.push(system_folder(
        "/etc/opencode",
        "/Library/Application Support/opencode",
        r"C:\ProgramData\opencode",
    ));
    for folder in folders {
        paths.extend(CONFIG_NAMES.map(|name| folder.join(name)));
    }
    paths
}

fn check_config(file: &SettingsFile) -> Result<(), Cause> {
    let Some(permission) = file.get(&["permission"]) else {
        return Ok(());
    };
    for (_, rules) in as_patterns(permission) {
        for (_, action) in as_patterns(rules) {
            file.expect_node(action, "an action under `permission`", ACTIONS)?;
        }
    }
    Ok(())
}

/// An action on its own is that action for the pattern `*`.
fn as_patterns(node: &Node) -> Vec<(&str, &Node)> {
    if node.is_map() {
        node.entries().collect()
    } else {
        vec![("*", node)]
    }
}

/// `skills.paths`, of which a higher file's list replaces a lower one's.
fn added_sources(config: &[SettingsFile], machine: &Machine) -> Vec<SkillSource> {
    for file in config.iter().rev() {
        let Some(skills) = file.get(&["skills"]) else {
            continue;
        };
        let Some(paths) = (if skills.is_map() {
            skills.get("paths")
        } else {
            Some(skills)
        }) else {
            continue;
        };
        let mut sources = Vec::new();
        for written in paths.list().iter().filter_map(Node::string) {
            let scope = if written.starts_with(['~', '/']) {
                Scope::User
            } else {
                Scope::Project
            };
            sources.push(SkillSource::skills(
                machine.expand_home(written, &machine.cwd),
                scope,
            ));
        }
        return sources;
    }
    Vec::new()
}

/// The rules for one pattern of tools, as the config files merge: a key keeps its first place.
struct ToolRules<'a> {
    tools: &'a str,
    /// Whether the last value was an object, into which a later object is merged.
    is_object: bool,
    /// Each pattern of names, with its switch.
    rules: Vec<(&'a str, Switch)>,
}

/// The last rule that matches a skill counts.
fn switches(config: &[SettingsFile]) -> Vec<Switch> {
    let mut switches = Vec::new();
    for file in config {
        if let Some(allowed) = file.get(&["tools", "skill"]) {
            let cause = file.setting(allowed, "`tools.skill` is false", "Remove that line.");
            let effect = if allowed.boolean() == Some(false) {
                Effect::Off
            } else {
                Effect::On
            };
            switches.push(Switch {
                selects: Selector::All,
                effect,
                cause,
            });
        }
    }
    for keys in [&["permission"][..], &["agent", "build", "permission"]] {
        for tool in merge_permissions(config, keys) {
            switches.extend(tool.rules.into_iter().map(|(_, switch)| switch));
        }
    }
    switches
}

/// The rules under `keys` that apply to the skill tool.
fn merge_permissions<'a>(config: &'a [SettingsFile], keys: &[&str]) -> Vec<ToolRules<'a>> {
    let mut merged: Vec<ToolRules<'a>> = Vec::new();
    for file in config {
        for (tools, value) in file.get(keys).map(as_patterns).unwrap_or_default() {
            if !WildMatch::new(tools).matches("skill") {
                continue;
            }
            let known = merged.iter().position(|earlier| earlier.tools == tools);
            if known.is_none() {
                merged.push(ToolRules {
                    tools,
                    is_object: false,
                    rules: Vec::new(),
                });
            }
            let index = known.unwrap_or(merged.len() - 1);
            merged[index].merge(file, value);
        }
    }
    merged
}

impl<'a> ToolRules<'a> {
    fn merge(&mut self, file: &SettingsFile, value: &'a Node) {
        if !(self.is_object && value.is_map()) {
            self.rules.clear();
        }
        self.is_object = value.is_map();
        for (pattern, action) in as_patterns(value) {
            let switch = Switch {
                selects: Selector::Pattern(WildMatch::new(pattern)),
                effect: if action.string() == Some("deny") {
                    Effect::Off
                } else {
                    Effect::On
                },
                cause: file.setting(
                    action,
                    "a permission denies it",
                    "Make it `allow` or `ask`.",
                ),
            };
            match self
                .rules
                .iter_mut()
                .find(|(earlier, _)| *earlier == pattern)
            {
                Some((_, earlier)) => *earlier = switch,
                None => self.rules.push((pattern, switch)),
            }
        }
    }
}

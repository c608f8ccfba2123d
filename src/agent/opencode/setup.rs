//! OpenCode's folders, config files and permissions.

use std::path::{Path, PathBuf};

use super::permissions::{self, as_patterns};
use super::{AGENT, CLAUDE_FOLDER, plugins};
use crate::agent::settings_file::{self, IfInvalid, SettingsFile, Type};
use crate::agent::setup::{Scope, Setup, SkillSource, system_folder, up_to_checkout};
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
    let project = if no_project.is_some() {
        &[][..]
    } else {
        &folders
    };
    let own_folders = own_folders(machine, project);
    for path in config_paths(machine, project, &own_folders) {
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
    plugins::add(machine, &config, &own_folders, &mut setup);
    setup.sources.push(SkillSource::built_in(BUILT_IN));
    setup.switches = permissions::switches(&config, &own_folders);
    setup.blind_spots = Some(
        "OpenCode: `skills.urls`, agents other than the one that it starts with, and config \
         that is given in variables.",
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

/// The folders that hold its agents and plugins, from the lowest precedence to the highest.
fn own_folders(machine: &Machine, project: &[&Path]) -> Vec<PathBuf> {
    let mut folders = Vec::from_iter(user_folder(machine));
    folders.extend(project.iter().map(|folder| folder.join(".opencode")));
    let in_home = machine.in_home(".opencode");
    folders.extend(in_home.filter(|own| !folders.contains(own)));
    folders.extend(machine.path("OPENCODE_CONFIG_DIR"));
    folders
}

/// From the lowest precedence to the highest. The `project`'s folders stand nearest first.
fn config_paths(machine: &Machine, project: &[&Path], own_folders: &[PathBuf]) -> Vec<PathBuf> {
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
    let user = user_folder(machine);
    let others = own_folders.iter().filter(|&own| Some(own) != user.as_ref());
    folders.extend(others.cloned());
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
    file.expect("skills.paths", Type::List)?;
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

//! Codex's folders and `config.toml`.

use std::path::{Path, PathBuf};

use super::budget::{BUILT_IN, TokenBudget};
use super::{AGENT, BUILT_IN_FOLDER, LAST_WITHOUT_OMITTING, LISTS_DESCRIPTIONS, installed};
use crate::agent::settings_file::{self, IfInvalid, SettingsFile, Type, last_value};
use crate::agent::setup::{
    Effect, Scope, Selector, Setup, SkillSource, Switch, main_checkout, system_folder, up_to_marker,
};
use crate::agent::{Cause, CauseKind, Place, SHARED_FOLDER, release};
use crate::fs::{Disk, Files, paths};
use crate::machine::Machine;
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

/// The user's skills and those of plugins are sorted together in the listing.
pub const USER_GROUP: usize = 3;

pub fn user_folder(machine: &Machine) -> Option<PathBuf> {
    machine
        .path("CODEX_HOME")
        .or_else(|| machine.in_home(".codex"))
}

pub fn read(machine: &Machine, model: Option<&str>) -> Setup {
    let mut setup = Setup::default();
    let system = system_folder("/etc/codex", "/etc/codex", r"C:\ProgramData\OpenAI\Codex");
    let user = user_folder(machine);
    let user_path = user.as_ref().map(|user| user.join("config.toml"));

    // From the lowest precedence to the highest.
    let mut config = Vec::new();
    for path in [system.join("config.toml")]
        .into_iter()
        .chain(user_path.clone())
    {
        config.extend(read_config(path, &mut setup));
    }
    // In a project's config the key is ignored.
    if let Some((file, profile)) = last_value(&config, &["profile"]) {
        let cause = file.invalid(profile, "`profile` is no longer a setting");
        let fix = "Remove that line, and give --profile when you start Codex.";
        setup.invalid_files.push(cause.fixed_by(fix));
    }
    let folders = project_folders(&machine.cwd, &config);
    if is_trusted(&folders, &config) {
        let paths = folders
            .iter()
            .rev()
            .map(|folder| folder.join(".codex/config.toml"));
        for path in paths.filter(|path| Some(path) != user_path.as_ref()) {
            config.extend(read_config(path, &mut setup));
        }
    }
    config.extend(read_config(system.join("managed_config.toml"), &mut setup));

    let mut built_in = SkillSource::built_in(BUILT_IN.map(|(name, _)| name))
        .disabled_by(switched_off(&config, &["skills", "bundled", "enabled"]).as_ref());
    built_in.path = user
        .clone()
        .unwrap_or_default()
        .join("skills")
        .join(BUILT_IN_FOLDER);
    setup.sources.push(built_in);
    setup
        .sources
        .push(SkillSource::skills(system.join("skills"), Scope::Managed).in_group(1));
    let user_skills: Vec<PathBuf> = [
        user.as_ref().map(|user| user.join("skills")),
        machine.in_home(SHARED_FOLDER),
    ]
    .into_iter()
    .flatten()
    .collect();
    for folder in folders {
        for name in AGENT.layout.project_folders {
            let path = folder.join(name);
            if !user_skills.contains(&path) {
                setup
                    .sources
                    .push(SkillSource::skills(path, Scope::Project).in_group(2));
            }
        }
    }
    for path in user_skills {
        setup
            .sources
            .push(SkillSource::skills(path, Scope::User).in_group(USER_GROUP));
    }
    if let Some(user) = &user {
        installed::add(machine, user, &config, &mut setup);
    }
    setup.prefix = Some(plugin_name);

    let usual = usual_listing(machine, &config);
    setup.switches.push(usual.clone());
    // Only the user's own file can switch a skill off.
    if let Some(file) = config
        .iter()
        .find(|file| Some(&file.path) == user_path.as_ref())
    {
        setup.switches.extend(skill_switches(file, machine, &usual));
    }
    if let Some(cause) = switched_off(&config, &["skills", "include_instructions"]) {
        setup.switches.push(Switch::hide_all(cause));
    }
    setup.budget = Some(Box::new(TokenBudget::new(model, &config)));
    setup.blind_spots =
        Some("Codex: plugins that come with an account, and flags such as -c and --profile.");
    setup
}

fn read_config(path: PathBuf, setup: &mut Setup) -> Option<SettingsFile> {
    let reading = settings_file::read(path, Format::Toml, IfInvalid::Stops);
    settings_file::usable(reading, check_config, &mut setup.invalid_files)
}

fn check_config(file: &SettingsFile) -> Result<(), Cause> {
    file.expect("model", Type::Text)?;
    file.expect("features.omit_skill_descriptions", Type::Boolean)?;
    file.expect("skills.config", Type::List)?;
    for entry in file.list(&["skills", "config"]) {
        file.require(entry, "enabled", Type::Boolean)?;
    }
    Ok(())
}

/// Nearest first, up to the project's root. With no root, the working directory alone.
fn project_folders<'a>(cwd: &'a Path, config: &[SettingsFile]) -> Vec<&'a Path> {
    let markers = match last_value(config, &["project_root_markers"]) {
        Some((_, markers)) => markers.list().iter().filter_map(Node::string).collect(),
        None => vec![".git"],
    };
    up_to_marker(cwd, &markers).unwrap_or_else(|| vec![cwd])
}

/// The project's own config counts only if the user's says so, of it or of its main checkout.
fn is_trusted(folders: &[&Path], config: &[SettingsFile]) -> bool {
    let top = folders.first().and_then(|cwd| paths::checkout_root(cwd));
    let main = top.and_then(main_checkout);
    for folder in folders.iter().copied().chain(main.as_deref()) {
        let keys = ["projects", &folder.to_string_lossy(), "trust_level"];
        if let Some((_, level)) = last_value(config, &keys) {
            return level.string() == Some("trusted");
        }
    }
    false
}

/// The setting under `keys`, if it is false.
pub fn switched_off(config: &[SettingsFile], keys: &[&str]) -> Option<Cause> {
    let (file, node) = last_value(config, keys)?;
    if node.boolean() != Some(false) {
        return None;
    }
    Some(file.setting(
        node,
        format!("`{}` is false", keys.join(".")),
        "Remove that line.",
    ))
}

/// How a skill that is switched on is listed: by default, as a name and a path.
fn usual_listing(machine: &Machine, config: &[SettingsFile]) -> Switch {
    let version = AGENT
        .client
        .and_then(|client| client.installed_version(machine));
    let omits = last_value(config, &["features", "omit_skill_descriptions"]);
    let has_descriptions = match (version, omits.and_then(|(_, omits)| omits.boolean())) {
        (Some(version), _) if release::compare(&version, LAST_WITHOUT_OMITTING).is_le() => true,
        (_, Some(omits)) => !omits,
        (version, None) => version.is_some_and(|version| LISTS_DESCRIPTIONS.holds_for(&version)),
    };
    let cause = Cause::new(
        CauseKind::NoDescriptions,
        "Codex lists only names and paths",
        "Give the skill a name that says what it does, or set `omit_skill_descriptions = false` \
         under `[features]` in config.toml.",
    );
    Switch {
        selects: Selector::All,
        effect: if has_descriptions {
            Effect::On
        } else {
            Effect::NameOnly
        },
        cause: cause.at(Place::Nowhere),
    }
}

fn skill_switches(file: &SettingsFile, machine: &Machine, usual: &Switch) -> Vec<Switch> {
    let mut switches = Vec::new();
    for entry in file.list(&["skills", "config"]) {
        let name = entry.get("name").and_then(Node::string);
        let selects = match (name, entry.get("path").and_then(Node::string)) {
            (Some(name), None) => Selector::Name(name.to_owned()),
            (None, Some(path)) => {
                let path = machine.expand_home(path, file.folder());
                Selector::File(Disk.real_path(&path).unwrap_or(path))
            }
            // An entry with both, or neither, is ignored.
            _ => continue,
        };
        switches.push(match entry.get("enabled") {
            Some(enabled) if enabled.boolean() == Some(false) => {
                let reason = "`skills.config` switches it off";
                Switch::off(
                    selects,
                    file.setting(enabled, reason, "Set `enabled = true`."),
                )
            }
            _ => Switch {
                selects,
                ..usual.clone()
            },
        });
    }
    switches
}

/// The name of the plugin whose root is `folder`, if it is one.
fn plugin_name(folder: &Path) -> Option<String> {
    let bytes = installed::MANIFESTS
        .iter()
        .find_map(|file| Disk.read(&folder.join(file)).ok())?;
    let manifest: serde_json::Value = serde_json::from_slice(&bytes).ok()?;
    match manifest["name"].as_str() {
        Some(name) => Some(name.to_owned()),
        None => Some(folder.file_name()?.to_string_lossy().into_owned()),
    }
}

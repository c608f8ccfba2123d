//! Gemini CLI's folders, settings, trust and extensions.

use std::path::{Path, PathBuf};

use super::AGENT;
use crate::agent::settings_file::{self, IfInvalid, SettingsFile, Type, last_value};
use crate::agent::setup::{Blocked, Scope, Selector, Setup, SkillSource, Switch, system_folder};
use crate::agent::{Cause, CauseKind};
use crate::fs::{Disk, FileKind, Files};
use crate::machine::Machine;
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

const BUILT_IN: [&str; 2] = ["skill-creator", "antigravity-support"];
const TRUST_VARIABLE: &str = "GEMINI_CLI_TRUST_WORKSPACE";

fn home(machine: &Machine) -> Option<PathBuf> {
    machine
        .path("GEMINI_CLI_HOME")
        .or_else(|| machine.home.clone())
}

pub fn user_folder(machine: &Machine) -> Option<PathBuf> {
    Some(home(machine)?.join(".gemini"))
}

pub fn read(machine: &Machine, _model: Option<&str>) -> Setup {
    let mut setup = Setup::default();
    let home = home(machine);
    let user = user_folder(machine);

    // From the lowest precedence to the highest.
    let mut settings = Vec::new();
    settings.extend(
        user.as_ref()
            .and_then(|user| read_settings(user, &mut setup)),
    );
    let distrust = distrust(machine, &settings, &mut setup);
    // It looks in the working directory alone, and in no parent.
    if Some(&machine.cwd) != home.as_ref() {
        if distrust.is_none() {
            settings.extend(read_settings(&machine.cwd.join(".gemini"), &mut setup));
        }
        for folder in AGENT.layout.project_folders {
            let source = SkillSource::skills(machine.cwd.join(folder), Scope::Project);
            setup.sources.push(source.disabled_by(distrust.as_ref()));
        }
    }
    let system = system_folder(
        "/etc/gemini-cli",
        "/Library/Application Support/GeminiCli",
        r"C:\ProgramData\gemini-cli",
    );
    settings.extend(read_settings(&system, &mut setup));

    if let (Some(home), Some(user)) = (&home, &user) {
        for folder in AGENT.layout.project_folders {
            setup
                .sources
                .push(SkillSource::skills(home.join(folder), Scope::User));
        }
        add_extensions(&user.join("extensions"), &machine.cwd, &mut setup);
    }
    setup.sources.push(SkillSource::built_in(BUILT_IN));
    setup.switches = switches(&settings);
    setup
}

fn read_settings(folder: &Path, setup: &mut Setup) -> Option<SettingsFile> {
    let path = folder.join("settings.json");
    let reading = settings_file::read(path, Format::JsonWithComments, IfInvalid::Stops);
    settings_file::usable(reading, check_settings, &mut setup.invalid_files)
}

/// A value of the wrong type only draws a warning.
fn check_settings(file: &SettingsFile) -> Result<(), Cause> {
    if file.is_marked_or_empty() {
        return Err(file.invalid(&file.root, "it is empty, or starts with a byte order mark"));
    }
    Ok(())
}

/// The lists of every level count together.
fn switches(settings: &[SettingsFile]) -> Vec<Switch> {
    let mut switches = Vec::new();
    for file in settings {
        for item in file
            .get(&["skills", "disabled"])
            .map_or(&[][..], Node::items)
        {
            let Some(name) = item.string() else { continue };
            let cause = file.setting(
                item,
                "`skills.disabled` names it",
                "Remove it from the list.",
            );
            switches.push(Switch::off(Selector::NameInAnyCase(name.to_owned()), cause));
        }
    }
    if let Some((file, enabled)) = last_value(settings, &["skills", "enabled"])
        && enabled.boolean() == Some(false)
    {
        let cause = file.setting(enabled, "`skills.enabled` is false", "Set it to true.");
        switches.push(Switch::off(Selector::All, cause));
    }
    switches
}

/// What says that the working directory is not trusted. Where nothing says either way, it is
/// taken to be trusted, and the report says so.
fn distrust(machine: &Machine, settings: &[SettingsFile], setup: &mut Setup) -> Option<Cause> {
    match machine.text(TRUST_VARIABLE) {
        Some("true") => return None,
        Some("false") => return Some(Cause::variable(TRUST_VARIABLE, "distrusts this folder")),
        _ => {}
    }
    let is_asked = last_value(settings, &["security", "folderTrust", "enabled"]);
    if is_asked.is_some_and(|(_, enabled)| enabled.boolean() == Some(false)) {
        return None;
    }
    let path = user_folder(machine)?.join("trustedFolders.json");
    let reading = settings_file::read(path, Format::JsonWithComments, IfInvalid::Stops);
    if let Some(file) = settings_file::usable(reading, |_| Ok(()), &mut setup.invalid_files)
        && let Some(level) = trust_level(&file, &machine.cwd)
    {
        if level.string() != Some("DO_NOT_TRUST") {
            return None;
        }
        let fix = "Trust it with /permissions in Gemini CLI.";
        return Some(file.setting(level, "this folder is not trusted", fix));
    }
    setup.unmeasured.push(
        "Gemini CLI: whether you will trust this folder. Until you do, it loads no project skill."
            .into(),
    );
    None
}

/// Of the entries that cover `cwd`, the one with the longest path.
fn trust_level<'a>(file: &'a SettingsFile, cwd: &Path) -> Option<&'a Node> {
    let covering = file.root.entries().filter(|(written, level)| {
        let folder = Path::new(written);
        match level.string() {
            Some("TRUST_PARENT") => cwd.starts_with(folder.parent().unwrap_or(folder)),
            _ => cwd.starts_with(folder),
        }
    });
    covering
        .max_by_key(|(written, _)| written.len())
        .map(|(_, level)| level)
}

/// An extension's skills have no prefix. Of two extensions, the later by name wins.
fn add_extensions(folder: &Path, cwd: &Path, setup: &mut Setup) {
    let Ok(entries) = Disk.list(folder) else {
        return;
    };
    let path = folder.join("extension-enablement.json");
    let reading = settings_file::read(path, Format::Json, IfInvalid::Ignores);
    let enablement = settings_file::usable(reading, |_| Ok(()), &mut setup.invalid_files);
    for entry in entries
        .iter()
        .rev()
        .filter(|entry| entry.kind == FileKind::Folder)
    {
        let root = extension_root(folder.join(&entry.name));
        let mut source = SkillSource::skills(root.join("skills"), Scope::Plugin);
        match extension_name(&root) {
            Ok(name) => {
                let off = enablement
                    .as_ref()
                    .and_then(|file| disabling_rule(file, &name, cwd));
                source = source.disabled_by(off.as_ref());
            }
            Err(cause) => {
                setup.invalid_files.push(cause.clone());
                source.blocked = Some(Blocked::Broken(cause));
            }
        }
        setup.sources.push(source);
    }
}

/// A linked extension is read from its source.
fn extension_root(installed: PathBuf) -> PathBuf {
    let path = installed.join(".gemini-extension-install.json");
    if let Ok(Some(record)) = settings_file::read(path, Format::Json, IfInvalid::Ignores)
        && record.string(&["type"]) == Some("link")
        && let Some(source) = record.string(&["source"])
    {
        return source.into();
    }
    installed
}

fn extension_name(root: &Path) -> Result<String, Cause> {
    let path = root.join("gemini-extension.json");
    let if_invalid = IfInvalid::Then("the extension is not loaded");
    let Some(manifest) = settings_file::read(path.clone(), Format::Json, if_invalid)? else {
        let reason = "the extension has no manifest";
        return Err(Cause::new(CauseKind::InvalidFile, reason, "Add one.").in_file(path));
    };
    for key in ["name", "version"] {
        manifest.require(&manifest.root, key, Type::Text)?;
    }
    match manifest.string(&["name"]) {
        Some(name) if !name.contains(' ') => Ok(name.to_owned()),
        _ => Err(manifest.invalid(&manifest.root, "`name` holds a space")),
    }
}

/// The last rule that covers `cwd` counts, and one that starts with `!` disables.
fn disabling_rule(file: &SettingsFile, extension: &str, cwd: &Path) -> Option<Cause> {
    for rule in file.get(&[extension, "overrides"])?.list().iter().rev() {
        let written = rule.string()?;
        let pattern = written.trim_start_matches('!');
        let covers = match pattern.strip_suffix('*') {
            Some(folder) => cwd.starts_with(folder),
            None => cwd == Path::new(pattern),
        };
        if covers && written.starts_with('!') {
            let fix = format!("Run `gemini extensions enable {extension}`.");
            return Some(file.setting(rule, "its extension is disabled here", fix));
        } else if covers {
            return None;
        }
    }
    None
}

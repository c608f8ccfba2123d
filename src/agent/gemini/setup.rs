//! Gemini CLI's folders, settings, trust and extensions.

use std::path::{Path, PathBuf};

use super::{AGENT, extensions};
use crate::agent::settings_file::{self, IfInvalid, SettingsFile, last_value};
use crate::agent::setup::{Scope, Selector, Setup, SkillSource, Switch, system_folder};
use crate::agent::{Cause, CauseKind};
use crate::machine::Machine;
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

const BUILT_IN: [&str; 2] = ["skill-creator", "antigravity-support"];
const SETTINGS: &str = "settings.json";
const RESTRICTED_VARIABLE: &str = "GEMINI_RESTRICTED_MODE";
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

    let system = machine
        .path("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
        .unwrap_or_else(|| {
            let folder = system_folder(
                "/etc/gemini-cli",
                "/Library/Application Support/GeminiCli",
                r"C:\ProgramData\gemini-cli",
            );
            folder.join(SETTINGS)
        });
    let defaults = machine
        .path("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
        .unwrap_or_else(|| system.with_file_name("system-defaults.json"));
    // From the lowest precedence to the highest.
    let mut settings = Vec::from_iter(read_system_settings(defaults, &mut setup));
    settings.extend(
        user.as_ref()
            .and_then(|user| read_settings(user.join(SETTINGS), &mut setup)),
    );
    let distrust = distrust(machine, &settings, &mut setup);
    // It looks in the working directory alone, and in no parent.
    if Some(&machine.cwd) != home.as_ref() {
        if distrust.is_none() {
            settings.extend(read_settings(
                machine.cwd.join(".gemini").join(SETTINGS),
                &mut setup,
            ));
        }
        for folder in AGENT.layout.project_folders {
            let source = SkillSource::skills(machine.cwd.join(folder), Scope::Project);
            setup.sources.push(source.disabled_by(distrust.as_ref()));
        }
    }
    settings.extend(read_system_settings(system, &mut setup));

    if let (Some(home), Some(user)) = (&home, &user) {
        for folder in AGENT.layout.project_folders {
            setup
                .sources
                .push(SkillSource::skills(home.join(folder), Scope::User));
        }
        extensions::add(&user.join("extensions"), &machine.cwd, &mut setup);
    }
    setup.sources.push(SkillSource::built_in(BUILT_IN));
    setup.switches = switches(&settings);
    setup
}

/// It skips a system file that anyone but root could have changed.
fn read_system_settings(path: PathBuf, setup: &mut Setup) -> Option<SettingsFile> {
    let real = dunce::canonicalize(&path).ok()?;
    if path.ancestors().chain(real.ancestors()).all(is_roots_alone) {
        return read_settings(path, setup);
    }
    let reason = "it, or a folder above it, is not root's alone to write, so it is skipped";
    let fix = "Move it where root owns every folder, and neither group nor others may write.";
    let cause = Cause::new(CauseKind::InvalidFile, reason, fix);
    setup.invalid_files.push(cause.in_file(path));
    None
}

#[cfg(unix)]
fn is_roots_alone(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata()
        .is_ok_and(|file| file.uid() == 0 && file.mode() & 0o022 == 0)
}

/// The client reads access lists there, which we do not.
#[cfg(not(unix))]
fn is_roots_alone(_: &Path) -> bool {
    true
}

fn read_settings(path: PathBuf, setup: &mut Setup) -> Option<SettingsFile> {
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
    if machine.text(RESTRICTED_VARIABLE) == Some("true") {
        return Some(Cause::variable(
            RESTRICTED_VARIABLE,
            "marks every folder as not trusted",
        ));
    }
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

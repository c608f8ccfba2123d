//! Claude Code's levels of settings, and what makes it ignore one of the files.

use std::path::{Path, PathBuf};

use crate::agent::Cause;
use crate::agent::settings_file::{self, IfInvalid, SettingsFile, Type, last_value};
use crate::fs::{Disk, Files, paths};
use crate::machine::Machine;
use crate::syntax::data::Format;
use crate::syntax::yaml::{Node, Value};

/// What `skillOverrides` can say of a skill.
const OVERRIDES: Type = Type::OneOf(&["on", "name-only", "user-invocable-only", "off"]);
const PERMISSION_MODES: Type = Type::OneOf(&[
    "acceptEdits",
    "auto",
    "bypassPermissions",
    "default",
    "dontAsk",
    "manual",
    "plan",
]);

/// The keys that were seen to void their file with a value of another type. There are more.
const CHECKED_KEYS: [(&str, Type); 28] = [
    ("alwaysThinkingEnabled", Type::Boolean),
    ("apiKeyHelper", Type::Text),
    ("attribution", Type::Object),
    ("attribution.commit", Type::Text),
    ("attribution.pr", Type::Text),
    ("cleanupPeriodDays", Type::Count),
    ("disableAllHooks", Type::Boolean),
    ("disableBundledSkills", Type::Boolean),
    ("enableAllProjectMcpServers", Type::Boolean),
    ("enabledPlugins", Type::Object),
    ("env", Type::Object),
    ("includeCoAuthoredBy", Type::Boolean),
    ("language", Type::Text),
    ("model", Type::Text),
    ("outputStyle", Type::Text),
    ("permissions", Type::Object),
    ("permissions.additionalDirectories", Type::List),
    ("permissions.allow", Type::List),
    ("permissions.ask", Type::List),
    ("permissions.defaultMode", PERMISSION_MODES),
    ("permissions.deny", Type::List),
    ("sandbox", Type::Object),
    ("sandbox.enabled", Type::Boolean),
    ("skillListingBudgetFraction", Type::Fraction),
    ("skillListingMaxDescChars", Type::Count),
    ("skillOverrides", Type::Object),
    ("statusLine", Type::Object),
    ("statusLine.command", Type::Text),
];

/// The settings files that Claude Code uses, from the lowest precedence to the highest.
pub struct Settings<'a> {
    pub files: Vec<SettingsFile>,
    /// Which of the files are the project's, and so count for less until it is trusted.
    project_files: std::ops::Range<usize>,
    machine: &'a Machine,
}

impl<'a> Settings<'a> {
    /// `root` is the top of the project, if it has one.
    pub fn read(
        machine: &'a Machine,
        root: Option<&Path>,
        managed: &Path,
        invalid_files: &mut Vec<Cause>,
    ) -> Self {
        let user_path = super::user_folder(machine).map(|user| user.join("settings.json"));
        let mut files = Vec::new();
        files.extend(
            user_path
                .clone()
                .and_then(|path| read_checked(path, invalid_files)),
        );
        let project_start = files.len();
        for path in project_paths(&machine.cwd, root) {
            if Some(&path) != user_path.as_ref() {
                files.extend(read_checked(path, invalid_files));
            }
        }
        let project_files = project_start..files.len();
        // A bad value in a managed file is dropped alone.
        for path in managed_paths(managed) {
            let reading = settings_file::read(path, Format::Json, IfInvalid::Stops);
            files.extend(settings_file::usable(reading, |_| Ok(()), invalid_files));
        }
        Self {
            files,
            project_files,
            machine,
        }
    }

    /// Each file, with whether it is the project's.
    pub fn with_origins(&self) -> impl DoubleEndedIterator<Item = (&SettingsFile, bool)> {
        let files = self.files.iter().enumerate();
        files.map(|(index, file)| (file, self.project_files.contains(&index)))
    }

    /// The user's own `.claude`, which the settings in it can move once more.
    pub fn user_folder(&self) -> Option<PathBuf> {
        let users = &self.files[..self.project_files.start];
        match last_value(users, &["env", "CLAUDE_CONFIG_DIR"]).and_then(|(_, value)| value.string())
        {
            Some(moved) => Some(paths::join(&self.machine.cwd, Path::new(moved))),
            None => super::user_folder(self.machine),
        }
    }

    pub fn managed(&self) -> &[SettingsFile] {
        &self.files[self.project_files.end..]
    }

    /// The value of a top-level key that counts.
    pub fn get(&self, key: &str) -> Option<(&SettingsFile, &Node)> {
        last_value(&self.files, &[key])
    }

    /// A variable as the agent sees it: `env` in the settings beats the environment.
    pub fn variable(&self, name: &str) -> Option<&str> {
        match last_value(&self.files, &["env", name]) {
            Some((_, value)) => value.scalar(),
            None => self.machine.text(name),
        }
    }

    /// The cause, if this variable is on. `effect` is what it then does, as a predicate.
    pub fn switched_on(&self, name: &str, effect: &str) -> Option<Cause> {
        let value = self.variable(name)?.to_ascii_lowercase();
        if !["1", "true", "yes", "on"].contains(&value.trim()) {
            return None;
        }
        let cause = Cause::variable(name, effect);
        Some(match last_value(&self.files, &["env", name]) {
            Some((file, value)) => cause.at(file.place(Some(value.span.start))),
            None => cause,
        })
    }
}

/// From a subfolder, the root's shared settings are not read, but its local ones are, and win.
fn project_paths(cwd: &Path, root: Option<&Path>) -> Vec<PathBuf> {
    const LOCAL: &str = ".claude/settings.local.json";
    let mut paths = vec![cwd.join(".claude/settings.json"), cwd.join(LOCAL)];
    paths.extend(
        root.filter(|&root| root != cwd)
            .map(|root| root.join(LOCAL)),
    );
    paths
}

fn managed_paths(folder: &Path) -> Vec<PathBuf> {
    let mut paths = vec![folder.join("managed-settings.json")];
    let parts = folder.join("managed-settings.d");
    for entry in Disk.list(&parts).unwrap_or_default() {
        if !entry.is_hidden() && entry.name.as_encoded_bytes().ends_with(b".json") {
            paths.push(parts.join(entry.name));
        }
    }
    paths
}

/// Why Claude Code ignores the user's or the project's settings file at `path`, if it does.
pub fn fault(path: PathBuf) -> Option<Cause> {
    let mut invalid_files = Vec::new();
    read_checked(path, &mut invalid_files);
    invalid_files.pop()
}

fn read_checked(path: PathBuf, invalid_files: &mut Vec<Cause>) -> Option<SettingsFile> {
    let reading = settings_file::read(path, Format::Json, IfInvalid::Ignores);
    settings_file::usable(reading, check, invalid_files)
}

fn check(file: &SettingsFile) -> Result<(), Cause> {
    for (key, expected) in CHECKED_KEYS {
        file.expect(key, expected)?;
    }
    for (_, value) in file.entries(&["skillOverrides"]) {
        file.expect_node(value, "a value in `skillOverrides`", OVERRIDES)?;
    }
    for (_, value) in file.entries(&["enabledPlugins"]) {
        if !matches!(value.value(), Value::List(_)) {
            file.expect_node(value, "a value in `enabledPlugins`", Type::Boolean)?;
        }
    }
    if let Some(line) = file.get(&["statusLine"]) {
        file.require(line, "type", Type::Text)?;
    }
    // A malformed hook of any other event is dropped alone.
    for group in file.list(&["hooks", "PreToolUse"]) {
        file.require(group, "hooks", Type::List)?;
    }
    Ok(())
}

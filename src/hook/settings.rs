//! A settings file of Claude Code, opened for an edit that keeps every other byte.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstObject, CstRootNode};
use serde_json::Value;

use crate::agent::claude_code;
use crate::agent::claude_code::hooks::{self, OFF_SWITCH, Switch};
use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::{Disk, Files, atomic, paths};
use crate::machine::Machine;
use crate::syntax::text::BOM;

/// One settings file. One that is absent or blank reads as an empty object.
pub struct Settings {
    pub path: PathBuf,
    /// The object at the top. An edit changes it in place.
    pub top: CstObject,
    root: CstRootNode,
    /// The JSON as it was read.
    original: String,
    has_bom: bool,
    /// Where a link leads it, if that is outside the project. It is then never written.
    outside: Option<PathBuf>,
}

fn project_file(machine: &Machine) -> PathBuf {
    machine.cwd.join(".claude").join(hooks::SETTINGS)
}

pub fn user_file(machine: &Machine) -> Answer<PathBuf> {
    match claude_code::user_folder(machine) {
        Some(folder) => Ok(folder.join(hooks::SETTINGS)),
        None => Err(Refusal::new(
            "there is no home folder",
            "Set HOME or CLAUDE_CONFIG_DIR.",
        )),
    }
}

/// The files that apply in the working directory. In the home folder, two of them are one.
pub fn all_files(machine: &Machine) -> Vec<PathBuf> {
    let project = project_file(machine);
    let local = project.with_file_name(hooks::LOCAL_SETTINGS);
    let mut files = vec![project, local];
    if let Ok(user) = user_file(machine)
        && !files.contains(&user)
    {
        files.push(user);
    }
    files
}

/// A warning, if the settings keep every hook from running in the working directory.
pub fn switched_off(machine: &Machine) -> Option<String> {
    let mut switches = Vec::new();
    for file in all_files(machine) {
        switches.extend(read_switch(file));
    }
    let file = paths::show(hooks::switched_off_by(&switches)?);
    Some(format!(
        "{file} sets {OFF_SWITCH}, so no hook runs here. Remove that setting."
    ))
}

/// The client ignores a file that does not parse.
fn read_switch(file: PathBuf) -> Option<Switch> {
    let text = read(&file).ok()?;
    let settings: Value = serde_json::from_str(text.trim_start_matches(BOM)).ok()?;
    let is_off = settings[OFF_SWITCH].as_bool()?;
    Some(Switch { file, is_off })
}

impl Settings {
    /// Refuses a file that an edit could damage.
    pub fn open(path: PathBuf) -> Answer<Self> {
        let text = read(&path)?;
        let mut json = text.trim_start_matches(BOM);
        if json.trim().is_empty() {
            json = "{}\n";
        }
        let root =
            parse(json).map_err(|error| unusable(&path, &format!("is not JSON: {error}")))?;
        let Some(top) = root.object_value() else {
            return Err(unusable(&path, "is not a JSON object"));
        };
        let hooks = top.object_value("hooks");
        if repeats_a_key(&top) || hooks.as_ref().is_some_and(repeats_a_key) {
            return Err(unusable(&path, "has a key twice"));
        }
        Ok(Self {
            path,
            top,
            root,
            original: json.to_owned(),
            has_bom: text.starts_with(BOM),
            outside: None,
        })
    }

    /// The project's file. A repository's links must not choose which file is written.
    pub fn of_project(machine: &Machine) -> Answer<Self> {
        let mut settings = Self::open(project_file(machine))?;
        // In the home folder it is the user's own, which may be kept anywhere.
        if user_file(machine).is_ok_and(|user| user == settings.path) {
            return Ok(settings);
        }
        let top = paths::checkout_root(&machine.cwd).unwrap_or(&machine.cwd);
        let top = Disk.real_path(top).unwrap_or_else(|_| top.to_owned());
        let mut parts = settings.path.ancestors();
        let real = parts.find_map(|part| Disk.real_path(part).ok());
        settings.outside = real.filter(|real| !real.starts_with(top));
        Ok(settings)
    }

    /// A warning, if a bad value makes the client ignore the file as it is on disk.
    pub fn ignored(&self) -> Option<String> {
        let cause = claude_code::settings::fault(self.path.clone())?;
        let file = paths::show(&self.path);
        Some(format!(
            "In {file}, {}, and the hook with it. {}",
            cause.reason, cause.fix
        ))
    }

    /// Writes the file if it was edited, and says whether it was.
    pub fn save(&self) -> Answer<bool> {
        let mut text = self.root.to_string();
        if text == self.original {
            return Ok(false);
        }
        if let Some(target) = &self.outside {
            return Err(Refusal::new(
                format!(
                    "{} leads outside the project, to {}",
                    paths::show(&self.path),
                    paths::show(target)
                ),
                "Nothing was written. Remove the link, or run the command where it leads. For \
                 your own settings, use `--user`.",
            ));
        }
        if serde_json::from_str::<Value>(&text).is_err() {
            return Err(self.refusal("has a layout that cannot be edited safely"));
        }
        if self.has_bom {
            text = format!("{BOM}{text}");
        }
        if let Some(folder) = self.path.parent() {
            // A failure here shows in the write that follows.
            let _ = std::fs::create_dir_all(folder);
        }
        atomic::save(&self.path, &paths::show(&self.path), text.as_bytes())?;
        Ok(true)
    }

    /// Refuses to edit this file. `fault` follows its name in the sentence.
    pub fn refusal(&self, fault: &str) -> Refusal {
        unusable(&self.path, fault)
    }
}

fn read(path: &Path) -> Answer<String> {
    match Disk.read(path) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| unusable(path, "is not UTF-8")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        Err(error) => {
            let fault = format!("cannot be read: {}", format::cause(&error));
            Err(unusable(path, &fault))
        }
    }
}

/// The editor forgives comments and trailing commas, so a strict parser has the first word.
fn parse(json: &str) -> Result<CstRootNode, String> {
    serde_json::from_str::<Value>(json).map_err(|error| error.to_string())?;
    CstRootNode::parse(json, &ParseOptions::default()).map_err(|error| error.to_string())
}

fn repeats_a_key(object: &CstObject) -> bool {
    let mut seen = HashSet::new();
    let properties = object.properties();
    properties
        .iter()
        .any(|property| !seen.insert(property.decoded_name()))
}

fn unusable(path: &Path, fault: &str) -> Refusal {
    Refusal::new(
        format!("{} {fault}", paths::show(path)),
        "It was left as it is. Fix it, then run the command again.",
    )
}

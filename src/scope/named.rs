//! A skill that is given by its name, in place of a path.

use std::path::{Path, PathBuf};

use super::{Paths, Scope};
use crate::agent::{AGENTS, claude_code};
use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::paths;
use crate::machine::Machine;
use crate::workspace::{BODY, Kind, Location, Workspace};

/// What `typed` stands for: itself if it is a path, and else each item of that name in the project
/// or, failing that, among the user's own skills.
pub fn paths_named(machine: &Machine, typed: &Path) -> Answer<Vec<PathBuf>> {
    let is_one_word = typed.file_name() == Some(typed.as_os_str());
    if !is_one_word || machine.cwd.join(typed).symlink_metadata().is_ok() {
        return Ok(vec![typed.to_owned()]);
    }
    let name = paths::show(typed);
    let top = paths::checkout_root(&machine.cwd).unwrap_or(&machine.cwd);
    let everything = Paths {
        paths: vec![top.to_owned()],
        ..Paths::default()
    };
    let workspace = Scope::new(machine, &everything)?.select()?.workspace;
    let mut found = in_project(&workspace, &name);
    if found.is_empty() {
        found = in_home(machine, &name);
    }
    if found.is_empty() {
        let skills = workspace.found.locations.iter();
        let names: Vec<String> = skills.map(Location::name).collect();
        let otherwise = "Give a skill's name, a repository, a folder of skills, or a file of one.";
        return Err(Refusal::new(
            format!("{name}: no such file or directory, and no skill here has that name"),
            format::suggest(&name, names.iter().map(String::as_str), otherwise),
        ));
    }
    Ok(found)
}

/// A skill is given by its folder. The name of its place counts before the one that it declares.
fn in_project(workspace: &Workspace, name: &str) -> Vec<PathBuf> {
    let items = workspace.items();
    let named = |name_of: &dyn Fn(&Location) -> Option<String>| -> Vec<PathBuf> {
        let answers = |location: &&Location| {
            location.kind.is_markdown()
                && location.kind != Kind::Page
                && name_of(location).is_some_and(|own| is_called(location, &own, name))
        };
        let locations = items.iter().filter_map(|item| item.iter().find(answers));
        locations.map(place).collect()
    };
    let by_place = named(&|location| Some(location.name()));
    if !by_place.is_empty() {
        return by_place;
    }
    named(&|location| {
        Some(
            workspace
                .read(location, &claude_code::AGENT)
                .field("name")?
                .to_owned(),
        )
    })
}

/// Whether `typed` is the `own` name of what is at `location`, with or without its plugin's.
fn is_called(location: &Location, own: &str, typed: &str) -> bool {
    let plugin = location.plugin();
    own == typed || plugin.is_some_and(|plugin| typed == format!("{}:{own}", plugin.name))
}

fn place(location: &Location) -> PathBuf {
    if location.is_skill() && !location.is_misnamed() {
        location.folder.clone()
    } else {
        location.path()
    }
}

fn in_home(machine: &Machine, name: &str) -> Vec<PathBuf> {
    let Some(home) = &machine.home else {
        return Vec::new();
    };
    let folders = AGENTS.iter().flat_map(|agent| agent.layout.project_folders);
    let mut found: Vec<PathBuf> = folders.map(|folder| home.join(folder).join(name)).collect();
    found.retain(|folder| folder.join(BODY).is_file());
    found.sort();
    found.dedup();
    found
}

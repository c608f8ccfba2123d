//! Every file in one of an agent's sources that is an item, or was meant to be.
//!
//! Unlike a search of a project, this passes nothing over: agents read no `.gitignore`, some load
//! from `node_modules`, and each link to a folder is a name of its own.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::search::is_page;
use super::{BODY, Form, Kind, Location, SkillRoot};
use crate::agent::setup::Content;
use crate::format;
use crate::fs::{Entry, FileKind, Files, find, paths};

/// What one source holds.
#[derive(Default)]
pub struct Held {
    /// In order of path.
    pub locations: Vec<Location>,
    /// The folders that could not be listed, each with the cause.
    pub unseen: Vec<(PathBuf, String)>,
}

/// A folder waiting to be listed.
struct Visit {
    folder: PathBuf,
    real: PathBuf,
    in_skill: bool,
    /// False for a second link to one folder, whose subfolders are not met again.
    descends: bool,
}

/// The commands or the subagents of a plugin, or of an agent's folder. That is the `owner`.
pub fn prompts(
    files: &dyn Files,
    kind: Kind,
    owner: &Path,
    root: Option<&Arc<SkillRoot>>,
) -> Vec<Location> {
    let key = if kind == Kind::Command {
        "commands"
    } else {
        "agents"
    };
    let places = match root.and_then(|root| root.plugin.as_ref()) {
        Some(plugin) => plugin.prompts(files, key),
        None => vec![(owner.join(key), Content::Commands { nested: true })],
    };
    let mut seen = HashSet::new();
    let held = places
        .iter()
        .flat_map(|(path, content)| Held::in_source(files, path, content).locations);
    held.filter(|location| seen.insert(location.path()))
        .map(|location| Location {
            kind,
            root: root.cloned(),
            ..location
        })
        .collect()
}

impl Held {
    /// A `path` that is not there holds nothing.
    pub fn in_source(files: &dyn Files, path: &Path, holds: &Content) -> Self {
        let real = match files.real_path(path) {
            Ok(real) => real,
            Err(error) if is_absent(path, &error) => return Self::default(),
            Err(error) => return Self::unseen(path, &error),
        };
        let only = match holds {
            Content::Skills | Content::Commands { .. } => {
                return Self::below(files, path, real, holds);
            }
            Content::Given(_) => return Self::default(),
            Content::OneSkill => Location {
                file_is_link: path.join(BODY).is_symlink(),
                ..Location::of_skill(path.to_owned(), real.join(BODY))
            },
            Content::OneCommand { name } => Location {
                file_is_link: real != path,
                given_name: name.clone(),
                ..Location::of_file(Kind::Command, path.to_owned(), None)
            },
        };
        Self {
            locations: vec![only],
            unseen: Vec::new(),
        }
    }

    fn unseen(folder: &Path, error: &io::Error) -> Self {
        Self {
            locations: Vec::new(),
            unseen: vec![(folder.to_owned(), format::cause(error))],
        }
    }

    /// Walks one level at a time, so that the first link to a folder is the same in every run.
    fn below(files: &dyn Files, top: &Path, real: PathBuf, holds: &Content) -> Self {
        let mut all = Self::default();
        let mut followed_links = HashSet::new();
        let mut level = vec![Visit {
            folder: top.to_owned(),
            real,
            in_skill: false,
            descends: true,
        }];
        while !level.is_empty() {
            let list = |visit: &Visit| visit.list(files, top, holds);
            // Commands are listed while other threads wait for their names, so this one must not
            // take up their work.
            let listed: Vec<_> = match holds {
                Content::Skills => level.par_iter().map(list).collect(),
                _ => level.iter().map(list).collect(),
            };
            level.clear();
            for (mut held, subfolders) in listed {
                all.locations.append(&mut held.locations);
                all.unseen.append(&mut held.unseen);
                for (mut visit, is_link) in subfolders {
                    visit.descends &= !is_link || followed_links.insert(visit.real.clone());
                    level.push(visit);
                }
            }
        }
        all.locations.sort_by_cached_key(Location::path);
        all
    }
}

impl Visit {
    /// The folder's own items, and its subfolders with whether each is a link.
    fn list(&self, files: &dyn Files, top: &Path, holds: &Content) -> (Held, Vec<(Visit, bool)>) {
        let entries = match files.list(&self.real) {
            Ok(entries) => entries,
            Err(error) => return (Held::unseen(&self.folder, &error), Vec::new()),
        };
        let is_top = self.folder == top;
        let (locations, descends) = match holds {
            Content::Commands { nested } => (self.commands(top, &entries), *nested),
            _ => (self.bodies(is_top, &entries), true),
        };
        let mut subfolders = Vec::new();
        if descends && self.descends {
            let in_skill = self.in_skill || (!is_top && find(&entries, BODY).is_some());
            for entry in entries
                .iter()
                .filter(|entry| entry.kind == FileKind::Folder && entry.name != ".git")
            {
                subfolders.extend(
                    self.subfolder(files, entry, in_skill)
                        .map(|visit| (visit, entry.linked)),
                );
            }
        }
        let unseen = Vec::new();
        (Held { locations, unseen }, subfolders)
    }

    fn subfolder(&self, files: &dyn Files, entry: &Entry, in_skill: bool) -> Option<Visit> {
        let mut real = self.real.join(&entry.name);
        if entry.linked {
            real = files.real_path(&real).ok()?;
        }
        // A link to a folder above would lead round in a circle, or out over the whole disk.
        let descends = !self.real.starts_with(&real);
        Some(Visit {
            folder: self.folder.join(&entry.name),
            real,
            in_skill,
            descends,
        })
    }

    fn bodies(&self, is_top: bool, entries: &[Entry]) -> Vec<Location> {
        let body = find(entries, BODY);
        let form = if self.in_skill {
            Form::Nested
        } else {
            Form::Folder
        };
        let mut bodies = Vec::from_iter(body.map(|body| self.locate(body, form)));
        if self.in_skill || (body.is_some() && !is_top) {
            return bodies;
        }
        let folder_name = paths::last_name(&self.folder);
        for entry in entries.iter().filter(|entry| entry.name != BODY) {
            let name = entry.name.to_string_lossy().to_ascii_lowercase();
            if is_top && entry.linked && entry.kind == FileKind::Other {
                // A dangling link stands where a skill's folder was meant to.
                let file = self.real.join(&entry.name).join(BODY);
                bodies.push(Location::of_skill(self.folder.join(&entry.name), file));
            } else if is_top && entry.kind == FileKind::File && is_page(&name) {
                bodies.push(self.locate(entry, Form::Flat));
            } else if entry.kind == FileKind::File && is_near_body(&name, &folder_name) {
                bodies.push(self.locate(entry, Form::Misnamed));
            }
        }
        bodies
    }

    /// A command in a subfolder is `folder:name`. A folder with a `SKILL.md` is one command.
    fn commands(&self, top: &Path, entries: &[Entry]) -> Vec<Location> {
        let below = self.folder.strip_prefix(top).unwrap_or(&self.folder);
        if below.iter().any(|name| name == "node_modules") {
            return Vec::new();
        }
        let folders: Vec<String> = below.iter().map(paths::show).collect();
        let command = |entry: &Entry, names: &[String]| Location {
            kind: Kind::Command,
            given_name: Some(names.join(":")),
            ..self.locate(entry, Form::File)
        };
        if let Some(body) = find(entries, BODY).filter(|_| !folders.is_empty()) {
            return vec![command(body, &folders)];
        }
        let mut commands = Vec::new();
        for entry in entries.iter().filter(|entry| entry.kind == FileKind::File) {
            if let Some(stem) = paths::show(&entry.name).strip_suffix(".md") {
                commands.push(command(entry, &[&folders[..], &[stem.to_owned()]].concat()));
            }
        }
        commands
    }

    fn locate(&self, entry: &Entry, form: Form) -> Location {
        Location {
            form,
            file_is_link: entry.linked,
            ..Location::of_skill(self.folder.clone(), self.real.join(&entry.name))
        }
    }
}

/// `skill.md`, `SKILLS.md`, `SKILL.md.txt`, or a page named for its folder. `name` is in lower case.
fn is_near_body(name: &str, folder: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    matches!(stem, "skill" | "skills")
        || (name.ends_with(".md") && stem.eq_ignore_ascii_case(folder))
}

/// A link that leads nowhere is there, and so is not absent.
fn is_absent(path: &Path, error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) && !path.is_symlink()
}

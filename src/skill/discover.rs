//! Finding skills in any layout.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::files::{Entry, Kind, find};
use super::home::{Agent, Home, Site, Standing};
use super::{BODY, Document, Files, Reader};
use crate::{paths, words};

pub struct Search<'a> {
    pub files: &'a dyn Files,
    pub excluded: &'a (dyn Fn(&Path) -> bool + Sync),
}

#[derive(Default)]
pub struct Found {
    /// In order of the real file, so the sites of one skill stand together, its own path first.
    pub sites: Vec<Site>,
    /// What could not be looked into, with the cause.
    pub unseen: Vec<(PathBuf, String)>,
}

impl Found {
    pub fn skills(&self) -> Vec<&[Site]> {
        self.sites.chunk_by(|a, b| a.file.as_os_str() == b.file.as_os_str()).collect()
    }
}

/// A folder waiting to be listed.
struct Visit {
    folder: PathBuf,
    real: PathBuf,
    home: Option<Arc<Home>>,
    in_skill: bool,
    by_link: bool,
    /// Set where the user named a file: only its own skill is wanted.
    named: Option<PathBuf>,
}

impl Visit {
    /// A folder is listed once, and once more for each agent's folder that links to it.
    fn key(&self) -> u64 {
        let through = self
            .home
            .as_ref()
            .map(|home| home.owner())
            .or_else(|| Agent::owning(&self.folder).map(|_| &*self.folder));
        self.key_through(through)
    }

    /// A hash stands for the paths, which would be most of the memory in a large tree.
    fn key_through(&self, through: Option<&Path>) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default()
            .hash_one((self.real.as_os_str(), through.map(Path::as_os_str)))
    }
}

#[derive(Default)]
struct Listed {
    found: Found,
    next: Vec<Visit>,
}

impl Search<'_> {
    /// `starts` are absolute. Links wait until real folders are done, so a skill is shown at its own path.
    pub fn run(&self, starts: &[PathBuf]) -> Found {
        let mut found = Found::default();
        let mut frontier: Vec<Visit> = starts.iter().filter_map(|start| self.start(start)).collect();
        let (mut links, mut visited) = (Vec::new(), HashSet::new());
        while !frontier.is_empty() {
            frontier.retain(|visit| {
                let is_new = visit.named.is_some() || visited.insert(visit.key());
                visited.extend(visit.named.is_none().then(|| visit.key_through(None)));
                is_new
            });
            let mut next = Vec::new();
            for batch in frontier.chunks(4096) {
                for listed in batch.par_iter().map(|visit| self.list(visit)).collect::<Vec<_>>() {
                    found.sites.extend(listed.found.sites);
                    found.unseen.extend(listed.found.unseen);
                    for visit in listed.next {
                        if visit.by_link { links.push(visit) } else { next.push(visit) }
                    }
                }
            }
            frontier = if next.is_empty() { std::mem::take(&mut links) } else { next };
        }
        let order = |site: &Site| (site.folder != site.real_folder(), site.folder.as_os_str().len());
        found.sites.par_sort_by(|a, b| {
            a.file.as_os_str().cmp(b.file.as_os_str()).then_with(|| order(a).cmp(&order(b)))
        });
        found.sites.dedup_by(|a, b| a.file == b.file && a.folder == b.folder);
        found
    }

    /// The skill that `path` is a part of, short of the top of the checkout.
    pub fn enclosing<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let top = paths::checkout_root(path).unwrap_or(Path::new(""));
        path.ancestors()
            .skip(1)
            .take_while(|it| it.starts_with(top))
            .find(|it| self.files.holds_file(it, BODY))
    }

    fn start(&self, path: &Path) -> Option<Visit> {
        let is_folder = self.files.kind(path).is_ok_and(|kind| kind == Kind::Folder);
        let folder = match is_folder {
            true => path,
            false if path.ends_with(BODY) => path.parent()?,
            false => self.enclosing(path).or(path.parent())?,
        };
        let top = paths::checkout_root(folder).unwrap_or(Path::new(""));
        let plugin =
            |above: &Path| above.starts_with(top).then(|| Home::of_plugin(self.files, above)).flatten();
        let home = folder
            .ancestors()
            .find_map(|it| Home::of_agent(it).or_else(|| plugin(it).filter(|_| it != folder)));
        // An example inside another skill, asked for by name, is judged as a skill of no agent.
        let host = self.enclosing(folder);
        let home = home
            .filter(|home| !host.is_some_and(|host| host.starts_with(&home.skills) && host != home.skills));
        let real = self.files.real_path(folder).ok()?;
        Some(Visit {
            folder: folder.to_owned(),
            real,
            home,
            in_skill: false,
            by_link: false,
            named: (!is_folder).then(|| path.to_owned()),
        })
    }

    fn list(&self, visit: &Visit) -> Listed {
        let mut listed = Listed::default();
        let entries = match self.files.list(&visit.real) {
            Ok(entries) if is_virtual_environment(&entries) => return listed,
            Ok(entries) => entries,
            Err(error) => {
                listed.found.unseen.push((visit.folder.clone(), words::cause(&error)));
                return listed;
            }
        };
        let plugin =
            find(&entries, ".claude-plugin").and_then(|_| Home::of_plugin(self.files, &visit.folder));
        let home = visit.home.clone().or(plugin.clone());
        let bodies = self.bodies(visit, home.as_deref(), &entries);
        let holds_skill = bodies.iter().any(|(_, standing)| *standing != Standing::Flat);
        listed.found.sites.extend(bodies.into_iter().map(|(entry, standing)| Site {
            folder: visit.folder.clone(),
            file: visit.real.join(&entry.name),
            file_is_link: entry.linked,
            home: home.clone(),
            standing,
        }));
        if visit.named.is_some() {
            return listed;
        }

        let home = plugin.or(home);
        let is_skills_folder =
            |folder: &Path| home.as_ref().map_or(folder.ends_with("skills"), |home| home.skills == folder);
        let in_skill = (visit.in_skill || holds_skill) && !is_skills_folder(&visit.folder);
        for entry in entries.iter().filter(|entry| entry.kind != Kind::File && entry.name != BODY) {
            let (folder, mut real) = (visit.folder.join(&entry.name), visit.real.join(&entry.name));
            if is_pruned(&folder) || (self.excluded)(&folder) {
                continue;
            }
            if entry.linked {
                match self.files.real_path(&real) {
                    // A link back up would widen the search past what was asked for.
                    Ok(target)
                        if visit.real.starts_with(&target) && !self.files.is_file(&target.join(BODY)) =>
                    {
                        continue;
                    }
                    Ok(target) => real = target,
                    Err(error) if is_skills_folder(&visit.folder) || Home::of_agent(&folder).is_some() => {
                        listed
                            .found
                            .unseen
                            .push((folder.clone(), format!("a broken link: {}", words::cause(&error))));
                    }
                    Err(_) => {}
                }
            }
            if entry.kind == Kind::Folder {
                let own_home = Home::of_agent(&folder);
                let in_skill = in_skill && own_home.is_none();
                listed.next.push(Visit {
                    home: own_home.or(home.clone()),
                    folder,
                    real,
                    in_skill,
                    by_link: entry.linked,
                    named: None,
                });
            }
        }
        listed
    }

    /// The body in a folder, or else the files that were meant to be one.
    fn bodies<'e>(
        &self,
        visit: &Visit,
        home: Option<&Home>,
        entries: &'e [Entry],
    ) -> Vec<(&'e Entry, Standing)> {
        let folder = &visit.folder;
        let in_agent_folder = home.is_some_and(|home| home.skills == *folder);
        let body_is_flat = in_agent_folder
            && home.is_some_and(|home| home.agent == Agent::ClaudeCode && home.plugin.is_none());
        let wanted = |entry: &Entry| !(self.excluded)(&folder.join(&entry.name));
        if let Some(body) = find(entries, BODY).filter(|_| !body_is_flat) {
            let standing = match home {
                _ if visit.in_skill => Standing::Nested,
                Some(home) if home.is_too_deep(folder) => Standing::TooDeep,
                _ => Standing::Loaded,
            };
            return Vec::from_iter(wanted(body).then_some((body, standing)));
        }
        if visit.in_skill {
            return Vec::new();
        }
        let declares = |entry: &Entry, keys: &[&str]| {
            let file =
                Document::with_fields(self.files.read(&visit.real.join(&entry.name)), Reader::Tolerant);
            keys.iter().all(|key| file.front.text(key).is_some())
        };
        let documents = folder.parent().is_some_and(|parent| parent.iter().any(|name| name == "docs"));
        let standing = |entry: &Entry| {
            let name = entry.name.to_str()?.to_ascii_lowercase();
            let both = ["name", "description"];
            if in_agent_folder || folder.ends_with("skills") && !documents {
                let is_page = name.ends_with(".md")
                    && !["readme.md", "index.md", "claude.md", "agents.md"].contains(&name.as_str());
                (is_page && declares(entry, &both[usize::from(in_agent_folder)..])).then_some(Standing::Flat)
            } else {
                let in_skills_folder = folder.parent()?.ends_with("skills") && !documents;
                (name == "skill.md" && (in_skills_folder || declares(entry, &both)))
                    .then_some(Standing::Misnamed)
            }
        };
        let asked = |entry: &Entry| visit.named.as_ref().is_none_or(|named| named.ends_with(&entry.name));
        let files = entries.iter().filter(|entry| entry.kind == Kind::File && asked(entry));
        files.filter_map(|entry| Some((entry, standing(entry)?))).filter(|(entry, _)| wanted(entry)).collect()
    }
}

pub fn is_virtual_environment(entries: &[Entry]) -> bool {
    ["pyvenv.cfg", "conda-meta"].iter().any(|mark| find(entries, mark).is_some())
}

/// Folders that tools fill. A skill may still be called `target` or `venv`.
pub fn is_pruned(folder: &Path) -> bool {
    match folder.file_name().and_then(|name| name.to_str()) {
        Some(".git" | "node_modules" | "__pycache__") => true,
        Some("target" | "venv" | ".venv") => {
            !folder.parent().is_some_and(|parent| parent.ends_with("skills"))
        }
        _ => folder.ends_with(".claude/worktrees"),
    }
}

//! The skills that lie in folders which an agent does not read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::candidate::Candidate;
use super::listing::with_source;
use super::text_links::TextLink;
use super::{Resolved, Spelling, content};
use crate::agent::setup::{Content, Scope, Setup};
use crate::agent::{self, Agent, BODY, Cause, CauseKind, SHARED_FOLDER};
use crate::fs::{Files, paths};
use crate::machine::Machine;
use crate::workspace::Form;
use crate::workspace::search::{Search, Starts};

/// A skill that any agent could load, if it looked there.
#[derive(Clone, Copy)]
pub struct Stray<'a> {
    pub candidate: &'a Candidate,
    /// The folder of skills that it is in.
    pub origin: &'a Path,
    pub scope: Scope,
    pub is_in_plugin: bool,
    /// Whether it lies outside the folders of every agent.
    pub is_elsewhere: bool,
}

/// One agent, with what it has in its own folders.
pub struct Viewer<'a> {
    agent: &'a Agent,
    machine: &'a Machine,
    spelling: Spelling<'a>,
    /// The user's folder that we advise for it.
    user_folder: Option<String>,
    /// Its skills, by name and by the name of their folder.
    own: HashMap<String, &'a Resolved>,
    text_links: &'a [TextLink],
}

impl<'a> Viewer<'a> {
    pub fn new(
        agent: &'a Agent,
        setup: &Setup,
        machine: &'a Machine,
        skills: &'a [Resolved],
        text_links: &'a [TextLink],
    ) -> Self {
        let mut own: HashMap<String, &Resolved> = HashMap::new();
        for skill in skills.iter().filter(|skill| skill.fate.is_skill()) {
            let Some(path) = &skill.path else { continue };
            let folder = path
                .parent()
                .filter(|_| skill.plugin.is_none() && path.ends_with(BODY));
            for name in folder
                .map(paths::last_name)
                .into_iter()
                .chain([skill.name.clone()])
            {
                let known = own.entry(name).or_insert(skill);
                if skill.fate.is_offered() && !known.fate.is_offered() {
                    *known = skill;
                }
            }
        }
        Self {
            agent,
            machine,
            spelling: Spelling::new(machine),
            user_folder: user_folder(setup, machine),
            own,
            text_links,
        }
    }

    /// What to do about `stray`, if the agent has a skill of that name or folder already.
    fn advice_for_copy(&self, stray: &Candidate, name: &str) -> Option<String> {
        let own = self
            .own
            .get(name)
            .or_else(|| self.own.get(&stray.location.name()))?;
        let path = self.spelling.show(own.path.as_ref()?);
        let path = path.trim_end_matches("/SKILL.md");
        let both = own.contents.as_ref().zip(stray.contents.as_ref());
        Some(if own.is_dangling {
            format!("Point {path} at it, which leads nowhere now.")
        } else if !own.fate.is_offered() {
            format!("It has a copy of its own at {path}: see to that one.")
        } else if both.is_some_and(|(own, stray)| own.digests() == stray.digests()) {
            format!("None is needed: it gets the same files from {path}.")
        } else {
            format!("It gets a different copy from {path}. To give it this one, replace that.")
        })
    }
}

/// A skill that a search found outside every agent's sources.
pub struct Elsewhere {
    candidate: Candidate,
    origin: PathBuf,
    is_in_plugin: bool,
}

impl Elsewhere {
    /// The skills under `starts`, less those in the `known` folders and those that git ignores.
    /// Samples such as test fixtures below `top` are given apart, as their folders.
    pub fn search(
        files: &dyn Files,
        starts: &[PathBuf],
        top: &Path,
        known: &(dyn Fn(&Path) -> bool + Sync),
    ) -> (Vec<Self>, Vec<PathBuf>) {
        let search = Search {
            files,
            excluded: known,
        };
        let mut found = search.run_from(Starts::new(files, true), starts);
        let samples = found.take_samples(top, &|path| starts.iter().any(|start| start == path));
        let skills = found
            .skills()
            .into_par_iter()
            .map(|locations| &locations[0]);
        let skills = skills.filter(|location| location.form == Form::Folder);
        let read = skills.map(|location| Self {
            candidate: Candidate::read(location.clone()),
            origin: location.namespace().to_owned(),
            is_in_plugin: location.plugin().is_some(),
        });
        (read.collect(), samples)
    }

    pub fn as_stray(&self) -> Stray<'_> {
        Stray {
            candidate: &self.candidate,
            origin: &self.origin,
            scope: Scope::Project,
            is_in_plugin: self.is_in_plugin,
            is_elsewhere: true,
        }
    }
}

impl Stray<'_> {
    /// As not loaded, with where to put it.
    pub fn resolve(&self, viewer: &Viewer<'_>) -> Resolved {
        let (candidate, agent) = (self.candidate, viewer.agent);
        let (name, fate) = with_source(agent, candidate, None, |source| {
            let fields = (agent.fields)(source);
            let name = fields
                .name
                .clone()
                .unwrap_or_else(|| candidate.location.name());
            let mut fate = content::fate(agent, source, &fields, Some(self.cause(viewer, &name)));
            fate.locate(&candidate.path, source.body);
            (name, fate)
        });
        let mut resolved = Resolved::new(name, self.scope, fate).read_from(candidate);
        // Without its plugin's name before it, it would pass for a copy of any namesake.
        resolved.contents.take_if(|_| self.is_in_plugin);
        Resolved {
            origin: self.origin.to_owned(),
            is_elsewhere: self.is_elsewhere,
            ..resolved
        }
    }

    fn cause(&self, viewer: &Viewer<'_>, name: &str) -> Cause {
        let path = &self.candidate.path;
        let mut text_links = viewer.text_links.iter();
        if let Some(link) = text_links.find(|link| path.starts_with(&link.target)) {
            return link.cause(&viewer.machine.cwd);
        }
        let cause = self.unread_folder(viewer).in_file(path);
        match viewer.advice_for_copy(self.candidate, name) {
            Some(advice) => cause.fixed_by(advice),
            None => cause,
        }
    }

    fn unread_folder(&self, viewer: &Viewer<'_>) -> Cause {
        let Viewer { agent, machine, .. } = *viewer;
        let folder = viewer
            .user_folder
            .as_deref()
            .filter(|_| self.scope == Scope::User);
        let folder = folder.unwrap_or(agent.advised_folder());
        let link = format!(
            "link to it from {folder}/{}",
            self.candidate.location.name()
        );
        let name = agent.name;
        let (reason, fix) = if self.is_in_plugin && agent.layout.plugins.is_some() {
            (
                "it is in a plugin that is not loaded from this folder".into(),
                format!("Install the plugin, or {link}."),
            )
        } else if self.scope == Scope::Project && agent::readers_of(self.origin).contains(&agent) {
            let start = self.origin.ancestors().nth(2).unwrap_or(self.origin);
            let start = paths::show_from(start, &machine.cwd);
            (
                format!("{name} does not read that folder when it starts here"),
                format!("Start it in {start}, or {link}."),
            )
        } else {
            (
                format!("{name} does not read that folder"),
                format!("Move it, or {link}."),
            )
        };
        Cause::new(CauseKind::FolderNotRead, reason, fix)
    }
}

/// The user's folder that we advise: the one that several agents share, if this one reads it.
fn user_folder(setup: &Setup, machine: &Machine) -> Option<String> {
    let sources = setup.sources.iter().filter(|source| {
        source.scope == Scope::User
            && source.blocked.is_none()
            && matches!(source.holds, Content::Skills)
    });
    let best = sources.min_by_key(|source| !source.path.ends_with(SHARED_FOLDER))?;
    Some(
        machine
            .show_from_home(&best.path)
            .unwrap_or_else(|| paths::show(&best.path)),
    )
}

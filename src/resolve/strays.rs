//! The skills that lie in folders which an agent does not read.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::candidate::Candidate;
use super::listing::with_source;
use super::{Resolved, content};
use crate::agent::setup::{Content, Scope, Setup};
use crate::agent::{self, Agent, Cause, CauseKind, SHARED_FOLDER};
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
        }
    }
}

impl Stray<'_> {
    /// As not loaded, with where to put it.
    pub fn resolve(&self, agent: &Agent, setup: &Setup, machine: &Machine) -> Resolved {
        let candidate = self.candidate;
        let cause = self.cause(agent, setup, machine).in_file(&candidate.path);
        let (name, fate) = with_source(agent, candidate, None, |source| {
            let fields = (agent.fields)(source);
            let mut fate = content::fate(agent, source, &fields, Some(cause));
            fate.locate(&candidate.path, source.body);
            (fields.name, fate)
        });
        Resolved {
            name: name.unwrap_or_else(|| candidate.location.name()),
            path: Some(candidate.path.clone()),
            file: Some(candidate.file.clone()),
            scope: self.scope,
            origin: self.origin.to_owned(),
            plugin: None,
            fate,
            caveat: None,
            listed: None,
        }
    }

    fn cause(&self, agent: &Agent, setup: &Setup, machine: &Machine) -> Cause {
        let folder = match self.scope {
            Scope::User => user_folder(setup, machine),
            _ => None,
        };
        let folder = folder.unwrap_or_else(|| agent.advised_folder().to_owned());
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

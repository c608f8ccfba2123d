//! What one agent makes of one machine, and of each skill on it.

use std::path::PathBuf;
use std::sync::Arc;

use super::Fate;
use super::candidate::Candidate;
use super::contents::Contents;
use crate::agent::setup::{Scope, Usage, UseRecord, Uses};
use crate::agent::{Agent, Cause};

/// What one agent does with every skill that is known.
pub struct Listing {
    pub agent: &'static Agent,
    /// In order of precedence, and then those in folders that it does not read.
    pub skills: Vec<Resolved>,
    /// `None` where no limit on the listing was seen.
    pub usage: Option<Usage>,
    /// The settings and plugin files that it cannot use.
    pub invalid_files: Vec<Cause>,
    /// `None` where it keeps no count of uses.
    pub uses: Option<UseRecord>,
}

/// One skill or command, with its fate in one agent. Its causes name files, not offsets.
pub struct Resolved {
    /// What the agent calls it.
    pub name: String,
    /// The body as it was reached. `None` for a built-in.
    pub path: Option<PathBuf>,
    /// The body with links resolved, by which agents' skills are known to be one.
    pub file: Option<PathBuf>,
    pub scope: Scope,
    /// The folder that it was found in.
    pub origin: PathBuf,
    pub plugin: Option<String>,
    pub fate: Fate,
    /// Set where it is listed in this answer, but might not be in the agent's next run.
    pub caveat: Option<Cause>,
    /// The text that is offered. That of a built-in is not known.
    pub listed: Option<String>,
    /// `None` where the agent keeps no count, or does not know the skill by this name.
    pub uses: Option<Uses>,
    /// What it asks of the listing. Known only where uses are counted.
    pub cost: usize,
    /// `None` for what is not compared with its namesakes.
    pub contents: Option<Arc<Contents>>,
    /// Whether its folder is a link that leads nowhere.
    pub is_dangling: bool,
    /// Whether it lies outside the folders of every agent.
    pub is_elsewhere: bool,
}

impl Resolved {
    /// One that has no file.
    pub fn new(name: String, scope: Scope, fate: Fate) -> Self {
        Self {
            name,
            path: None,
            file: None,
            scope,
            origin: PathBuf::new(),
            plugin: None,
            fate,
            caveat: None,
            listed: None,
            uses: None,
            cost: 0,
            contents: None,
            is_dangling: false,
            is_elsewhere: false,
        }
    }

    pub(super) fn read_from(self, candidate: &Candidate) -> Self {
        Self {
            path: Some(candidate.path.clone()),
            file: Some(candidate.file.clone()),
            contents: candidate.contents.clone(),
            is_dangling: candidate.is_dangling,
            ..self
        }
    }
}

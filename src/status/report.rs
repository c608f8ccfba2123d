//! The report of both verbs, which is also their JSON record.

use std::path::PathBuf;

use owo_colors::OwoColorize;
use rayon::prelude::*;
use serde::Serialize;

use super::coverage::Coverage;
use super::spelling::Spelling;
use crate::agent::setup::{Scope, Usage};
use crate::agent::{Agent, Cause, CauseKind, Place};
use crate::fs::{Files, NOT_QUOTED, paths};
use crate::git::Checkout;
use crate::machine::Machine;
use crate::output::Unmeasured;
use crate::powers::Power;
use crate::resolve::{Fate, Listing, Resolved, Survey};

/// The version of the JSON record.
const RECORD_VERSION: u32 = 1;
/// The cell of a skill that is in no folder which the agent reads.
pub const UNREAD: &str = "·";

/// What some agents load on one machine.
#[derive(Serialize)]
pub struct Report {
    version: u32,
    cwd: String,
    pub agents: Vec<AgentReport>,
    pub unmeasured: Unmeasured,
}

/// One agent's part.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AgentReport {
    /// Its id.
    pub agent: &'static str,
    observed_version: &'static str,
    /// `None` where no limit on the listing was seen.
    pub budget: Option<Usage>,
    pub skills: Vec<Verdict>,
    /// The settings and plugin files that it cannot use.
    pub invalid_files: Vec<Reason>,
    #[serde(skip)]
    pub facts: &'static Agent,
}

/// What one agent does with one skill.
#[derive(Serialize)]
pub struct Verdict {
    pub name: String,
    /// `None` for a built-in.
    pub path: Option<String>,
    pub scope: Scope,
    pub fate: &'static str,
    pub listed: Option<String>,
    pub cause: Option<Reason>,
    /// What else would still keep it from loading once `cause` is fixed.
    #[serde(rename = "moreCauses", skip_serializing_if = "Vec::is_empty")]
    pub more_causes: Vec<Reason>,
    /// Only `why` gives them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub powers: Option<Vec<Power>>,
    #[serde(skip)]
    pub concern: Concern,
    #[serde(skip)]
    pub may_quote: bool,
    /// What the matrix shows.
    #[serde(skip)]
    pub cell: &'static str,
    /// The same in every agent's verdict on this skill.
    #[serde(skip)]
    pub identity: Identity,
    /// Its folder of skills, or its plugin.
    #[serde(skip)]
    pub origin: String,
}

/// What makes the verdicts of several agents those of one skill.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Identity {
    /// A body, with links resolved.
    File(PathBuf),
    /// A skill of one agent that has no file, or is a second name for one.
    Name(&'static str, String),
}

/// How much a verdict should worry the reader, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Concern {
    /// The skill is in a folder that this agent does not read, which may well be meant.
    Unread,
    Healthy,
    /// Somebody asked for it.
    Deliberate,
    /// The model gets less than it might, or we cannot tell.
    Doubtful,
    Lost,
}

/// A cause, with the file and line that decided.
#[derive(Serialize)]
pub struct Reason {
    pub reason: String,
    pub path: Option<String>,
    pub line: Option<usize>,
    pub fix: String,
    #[serde(skip)]
    pub kind: CauseKind,
}

impl Report {
    /// `also` are bodies to answer for, wherever they are.
    pub fn of(
        machine: &Machine,
        coverage: &Coverage,
        model: Option<&str>,
        also: &[PathBuf],
    ) -> Self {
        let survey = Survey::of(machine, &coverage.agents, model, also);
        let spelling = Spelling::new(machine);
        let mut unmeasured = Unmeasured::new(&survey.blind_spots, Vec::new());
        if machine.home.is_none() {
            unmeasured.push("The user's skills and settings, since no home folder is set.".into());
        }
        for (folder, cause) in &survey.unseen {
            unmeasured.push(format!(
                "{} could not be searched: {cause}.",
                spelling.show(folder)
            ));
        }
        unmeasured.extend(coverage.unmeasured());
        unmeasured.extend(survey.unmeasured);
        let files = Checkout::new(machine);
        let listings = survey.listings.into_par_iter();
        Self {
            version: RECORD_VERSION,
            cwd: paths::show(&machine.cwd),
            agents: listings
                .map(|listing| AgentReport::of(listing, &spelling, &files))
                .collect(),
            unmeasured,
        }
    }
}

impl AgentReport {
    pub fn can_start(&self) -> bool {
        self.invalid_files
            .iter()
            .all(|file| file.kind != CauseKind::CannotStart)
    }

    fn of(listing: Listing, spelling: &Spelling<'_>, files: &Checkout) -> Self {
        let agent = listing.agent;
        let skills = listing.skills.into_iter();
        Self {
            agent: agent.id,
            observed_version: agent.client.map_or("", |client| client.version),
            budget: listing.usage,
            skills: skills
                .map(|skill| Verdict::of(agent, skill, spelling, files))
                .collect(),
            invalid_files: listing
                .invalid_files
                .iter()
                .map(|cause| Reason::of(cause, spelling))
                .collect(),
            facts: agent,
        }
    }
}

impl Verdict {
    fn of(agent: &Agent, skill: Resolved, spelling: &Spelling<'_>, files: &Checkout) -> Self {
        let link = skill.path.as_ref().filter(|_| skill.path != skill.file);
        let may_quote = link.is_none_or(|path| files.may_quote(path));
        let concern = Concern::of(&skill);
        let caveat = skill.caveat.iter().filter(|_| skill.fate.is_offered());
        let mut reasons = caveat
            .chain(skill.fate.causes())
            .map(|cause| Reason::of(cause, spelling));
        let origin = match (&skill.plugin, skill.scope) {
            (Some(plugin), _) => format!("plugin {plugin}"),
            (None, Scope::BuiltIn) => "built in".into(),
            (None, _) => spelling.show(&skill.origin),
        };
        Self {
            path: skill.path.as_deref().map(|path| spelling.show(path)),
            scope: skill.scope,
            fate: skill.fate.name(),
            cause: reasons.next(),
            more_causes: reasons.collect(),
            powers: None,
            cell: cell(&skill.fate, concern),
            concern,
            identity: match skill.file {
                Some(file) if !skill.fate.is_due_to(CauseKind::SameFile) => Identity::File(file),
                _ => Identity::Name(agent.id, skill.name.clone()),
            },
            origin,
            listed: skill.listed.map(|text| {
                if may_quote {
                    text
                } else {
                    format!("({NOT_QUOTED})")
                }
            }),
            may_quote,
            name: skill.name,
        }
    }
}

fn cell(fate: &Fate, concern: Concern) -> &'static str {
    match (concern, fate) {
        (Concern::Unread, _) => UNREAD,
        (Concern::Healthy, Fate::Listed | Fate::Shadowed(_)) => "✓",
        (Concern::Doubtful, Fate::Listed | Fate::Shadowed(_)) => "varies",
        _ => fate.name(),
    }
}

impl Concern {
    /// `text` in the colour of this concern.
    pub fn paint(self, text: &str) -> String {
        match self {
            Self::Unread => text.dimmed().to_string(),
            Self::Healthy => text.green().to_string(),
            Self::Deliberate => text.to_owned(),
            Self::Doubtful => text.yellow().to_string(),
            Self::Lost => text.red().to_string(),
        }
    }

    fn of(skill: &Resolved) -> Self {
        let kind = skill.fate.cause().map(|cause| cause.kind);
        match (&skill.fate, kind) {
            (_, Some(CauseKind::FolderNotRead)) => Self::Unread,
            (Fate::Listed, _) if skill.caveat.is_some() => Self::Doubtful,
            (Fate::Listed, _) | (_, Some(CauseKind::NoDescriptions | CauseKind::SameText)) => {
                Self::Healthy
            }
            // An example inside a skill is not meant to be loaded.
            (_, Some(CauseKind::Nested)) => Self::Unread,
            (_, Some(CauseKind::Setting | CauseKind::ManualOnly | CauseKind::WaitsForPaths)) => {
                Self::Deliberate
            }
            (Fate::Shadowed(_), _) if skill.scope == Scope::BuiltIn => Self::Deliberate,
            (Fate::NameOnly(_) | Fate::Unknown(_), _) | (_, Some(CauseKind::NameContested)) => {
                Self::Doubtful
            }
            _ => Self::Lost,
        }
    }
}

impl Reason {
    fn of(cause: &Cause, spelling: &Spelling<'_>) -> Self {
        let (path, line) = match &cause.place {
            Place::File { path, line, .. } => (Some(spelling.show(path)), *line),
            Place::Body(_) | Place::Nowhere => (None, None),
        };
        Self {
            reason: cause.reason.clone(),
            path,
            line,
            fix: cause.fix.clone(),
            kind: cause.kind,
        }
    }

    /// `path:line`, or as much of that as there is.
    pub fn place(&self) -> Option<String> {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => Some(format!("{path}:{line}")),
            (path, _) => path.clone(),
        }
    }
}

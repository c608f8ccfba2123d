//! The report of both verbs, which is also their JSON record.

use std::path::PathBuf;

use owo_colors::OwoColorize;
use rayon::prelude::*;
use serde::Serialize;

use super::copies::{Drifted, Marks, Stale};
use super::coverage::Coverage;
use super::uses::{self, NeverUsed, Used};
use super::versions;
use crate::agent::setup::{Scope, Usage};
use crate::agent::{Agent, BODY, Cause, CauseKind, Place};
use crate::fs::{Files, NOT_QUOTED, paths};
use crate::git::Checkout;
use crate::machine::Machine;
use crate::output::Unmeasured;
use crate::powers::Power;
use crate::resolve::{Fate, Listing, Resolved, Spelling, Survey};

/// The version of the JSON record.
const RECORD_VERSION: u32 = 1;
const REMOTE: &str = "Updates that are not on this disk: nothing is fetched, so a plugin is \
    compared with its marketplace as that was last updated, and not at all if it is kept elsewhere.";
/// The cell of a skill that is in no folder which the agent reads.
pub const UNREAD: &str = "·";

/// What some agents load on one machine.
#[derive(Serialize)]
pub struct Report {
    version: u32,
    cwd: String,
    pub agents: Vec<AgentReport>,
    /// The names whose copies differ.
    pub copies: Vec<Drifted>,
    pub outdated: Vec<Stale>,
    pub unmeasured: Unmeasured,
}

/// One agent's part.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AgentReport {
    /// Its id.
    pub agent: &'static str,
    pub observed_version: &'static str,
    /// `None` where the files around the program do not tell, or it is not on `PATH`.
    pub installed_version: Option<String>,
    /// `None` where no limit on the listing was seen.
    pub budget: Option<Usage>,
    pub skills: Vec<Verdict>,
    /// The settings and plugin files that it cannot use.
    pub invalid_files: Vec<Reason>,
    /// `None` where it keeps no count of uses.
    pub never_used: Option<Vec<NeverUsed>>,
    #[serde(skip)]
    pub facts: &'static Agent,
}

/// What one agent does with one skill.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub name: String,
    /// `None` for a built-in.
    pub path: Option<String>,
    pub scope: Scope,
    pub fate: &'static str,
    pub listed: Option<String>,
    pub cause: Option<Reason>,
    /// What else would still keep it from loading once `cause` is fixed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub more_causes: Vec<Reason>,
    /// `None` where use is unmeasured.
    pub uses: Option<Used>,
    /// The copies of its name whose contents differ.
    differs_from: Vec<String>,
    /// What the installed version is known to do otherwise with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub depends_on_version: Vec<String>,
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

/// What every part of one report is made with.
struct Shared<'a> {
    machine: &'a Machine,
    spelling: Spelling<'a>,
    files: Checkout,
    marks: Marks<'a>,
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
        let mut unmeasured =
            Unmeasured::new(&survey.blind_spots, Vec::new()).with_standing(&[uses::BOUND, REMOTE]);
        if machine.home.is_none() {
            unmeasured.push("The user's skills and settings, since no home folder is set.".into());
        }
        for (folder, cause) in &survey.unseen {
            unmeasured.push(format!(
                "{} could not be searched: {cause}.",
                spelling.show(folder)
            ));
        }
        for cause in &survey.damaged_locks {
            unmeasured.push(format!("{}.", Reason::of(cause, &spelling).with_place()));
        }
        let copies = survey.namesakes.iter().flat_map(|group| &group.copies);
        for copy in copies.filter(|copy| copy.is_partly_read) {
            let path = spelling.show(&copy.path);
            unmeasured.push(format!(
                "Not every file beside {path} could be read and compared."
            ));
        }
        unmeasured.extend(coverage.unmeasured());
        unmeasured.extend(survey.unmeasured);
        let shared = Shared {
            machine,
            spelling,
            files: Checkout::new(machine),
            marks: Marks::of(&survey.namesakes, &survey.outdated),
        };
        let drifted = |group| Drifted::of(group, &shared.spelling, &shared.files);
        let stale = |outdated| Stale::of(outdated, &shared.spelling);
        let listings = survey.listings.into_par_iter();
        Self {
            version: RECORD_VERSION,
            cwd: paths::show(&machine.cwd),
            agents: listings
                .map(|listing| AgentReport::of(listing, &shared))
                .collect(),
            copies: survey.namesakes.iter().map(drifted).collect(),
            outdated: survey.outdated.iter().map(stale).collect(),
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

    fn of(listing: Listing, shared: &Shared<'_>) -> Self {
        let (agent, spelling) = (listing.agent, &shared.spelling);
        let installed = agent
            .client
            .and_then(|client| client.installed_version(shared.machine));
        let never_used = listing
            .uses
            .map(|record| NeverUsed::among(&listing.skills, &record));
        let model = listing
            .usage
            .as_ref()
            .and_then(|usage| usage.model.as_deref());
        let mut skills = Vec::new();
        for skill in listing.skills {
            let depends_on_version = match agent.client.as_ref().zip(installed.as_ref()) {
                Some((client, version)) => versions::dependencies(client, version, model, &skill),
                None => Vec::new(),
            };
            skills.push(Verdict {
                depends_on_version,
                ..Verdict::of(agent, skill, shared)
            });
        }
        Self {
            agent: agent.id,
            observed_version: agent.client.map_or("", |client| client.version),
            budget: listing.usage,
            skills,
            installed_version: installed,
            never_used,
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
    fn of(agent: &Agent, skill: Resolved, shared: &Shared<'_>) -> Self {
        let Shared {
            spelling,
            files,
            marks,
            ..
        } = shared;
        let link = skill.path.as_ref().filter(|_| skill.path != skill.file);
        let may_quote = link.is_none_or(|path| files.may_quote(path));
        let (cell, concern) = cell(&skill, marks);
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
            uses: skill.uses.map(Used::of),
            differs_from: match &skill.file {
                Some(file) => marks.differs_from(file, spelling),
                None => Vec::new(),
            },
            depends_on_version: Vec::new(),
            cell,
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

/// No tick stands over a copy that is out of date, or unlike another.
fn cell(skill: &Resolved, marks: &Marks<'_>) -> (&'static str, Concern) {
    let concern = Concern::of(skill);
    if let (Concern::Healthy, Some(file)) = (concern, &skill.file) {
        let folder = file.parent().filter(|_| file.ends_with(BODY));
        if let Some(mark) = marks.cell(file, folder.unwrap_or(file)) {
            return (mark, Concern::Doubtful);
        }
    }
    let cell = match (concern, &skill.fate) {
        (Concern::Unread, _) => UNREAD,
        (Concern::Healthy, Fate::Listed | Fate::Shadowed(_)) => "✓",
        (Concern::Doubtful, Fate::Listed | Fate::Shadowed(_)) => "varies",
        (_, fate) => fate.name(),
    };
    (cell, concern)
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

    /// The reason, after its place.
    pub fn with_place(&self) -> String {
        match self.place() {
            Some(place) => format!("{place}: {}", self.reason),
            None => self.reason.clone(),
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

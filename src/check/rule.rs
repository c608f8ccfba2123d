//! What a rule is, and what its check is given.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::example::Example;
use super::{Finding, Hit, Profile};
use crate::agent::claude_code::subagents;
use crate::agent::keys::Key;
use crate::agent::{AGENTS, Agent, Cause, CauseKind, LOSES, Place};
use crate::resolve::Fate;
use crate::resolve::names::Rival;
use crate::syntax::{Document, Span};
use crate::workspace::{Item, Kind};

/// One thing that can be wrong with an item: its check, its explanation and its examples.
pub struct Rule {
    pub id: &'static str,
    pub summary: &'static str,
    /// The summary's opposite: what is true of a skill that passes.
    pub should_be: &'static str,
    /// Why it matters, and what the check leaves alone.
    pub explanation: &'static str,
    /// Where the rule is stated, or where it was observed.
    pub source: &'static str,
    pub evidence: Evidence,
    /// The kinds of item that it judges.
    pub kinds: &'static [Kind],
    pub needs: Needs,
    /// A skill that breaks the rule.
    pub fires: Example,
    /// A near miss that does not.
    pub passes: Example,
    pub check: Check,
}

pub const SKILLS: &[Kind] = &[Kind::Skill];
/// What an agent expands and runs when it is invoked.
pub const PROMPTS: &[Kind] = &[Kind::Skill, Kind::Command];
/// What an agent reads as instructions.
pub const MARKDOWN: &[Kind] = &[Kind::Skill, Kind::Command, Kind::Subagent];
/// The same, and what those may send it to read.
pub const WITH_PAGES: &[Kind] = &[Kind::Skill, Kind::Command, Kind::Subagent, Kind::Page];
/// What can hold hooks.
pub const WITH_HOOKS: &[Kind] = &[
    Kind::Skill,
    Kind::Command,
    Kind::Subagent,
    Kind::Hooks,
    Kind::Manifest,
    Kind::Marketplace,
];

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// Finds each place where an item breaks a rule.
pub type Check = fn(&Context<'_>) -> Vec<Hit>;

/// How much a finding matters, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }

    /// How many of `findings` have this severity.
    pub fn among(self, findings: &[Finding]) -> usize {
        findings
            .iter()
            .filter(|finding| finding.severity == self)
            .count()
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// What a finding rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// A fact about the files.
    Verified,
    /// A heuristic.
    Pattern,
    /// A reviewer's judgment.
    Inference,
}

impl Evidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Pattern => "pattern",
            Self::Inference => "inference",
        }
    }
}

/// What must be in order before a rule runs, so that one cause gives one finding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    /// A body in the place and under the name that a loader looks for.
    Folder,
    /// A body that can be read as text.
    Text,
    /// Frontmatter that was read whole.
    Fields,
    /// English word lists do not judge other languages.
    EnglishDescription,
    EnglishBody,
}

/// What a check looks at.
pub struct Context<'a> {
    pub item: &'a Item<'a>,
    pub body: &'a Document,
    pub profile: &'static Profile,
    /// The profile's agent.
    pub agent: &'static Agent,
    /// What that agent does with the skill.
    pub fate: &'a Fate,
    /// Another skill that answers to one of this one's names.
    pub rival: Option<&'a Rival<'a>>,
    /// The agents that the project supports, but that read no folder which the skill is in.
    pub passed_by: &'a [&'static Agent],
    /// Messages give paths from here.
    pub cwd: &'a Path,
}

impl Context<'_> {
    /// A hit on a key in the frontmatter, or at the top where there is none.
    pub fn at_key(
        &self,
        key: &str,
        message: impl Into<String>,
        remedy: impl Into<Cow<'static, str>>,
    ) -> Hit {
        let span = self.body.front.span_of(key);
        Hit::new(self.body, span, message, remedy).about(key)
    }

    pub fn is_subagent(&self) -> bool {
        self.item.kind() == Kind::Subagent
    }

    /// The keys that the agent reads in this kind of item.
    pub fn keys(&self) -> &'static [Key] {
        if self.is_subagent() {
            return &subagents::KEYS;
        }
        self.agent.keys
    }

    /// What the agent does with a skill whose fields it cannot read.
    pub fn without_fields(&self) -> &'static str {
        if self.is_subagent() {
            return subagents::WITHOUT_FIELDS;
        }
        if self.fate.is_due_to(CauseKind::Undescribed) && self.item.location.is_command() {
            return "drops every field, and does not list a plugin's command without a description";
        }
        if self.fate.is_due_to(CauseKind::Undescribed) {
            return "drops every field, and does not list a plugin's skill without a description";
        }
        self.agent.without_fields
    }

    /// Gives `hit` its effect in this agent: the loss of the skill if its fate says so for this
    /// `cause`, and else what it does `otherwise`.
    pub fn with_outcome(
        &self,
        hit: Hit,
        cause: CauseKind,
        otherwise: impl Into<Cow<'static, str>>,
    ) -> Hit {
        let hit = hit.because(cause);
        if self.is_left_undescribed_by(cause, &hit) {
            return hit.lost_in(self.agent, otherwise);
        }
        if !self.is_lost_to(cause, &hit.span) {
            return hit.so(self.agent, otherwise);
        }
        hit.lost_in(
            self.agent,
            if self.is_subagent() {
                subagents::LOSES
            } else if self.agent.is_real() {
                LOSES
            } else {
                self.agent.without_fields
            },
        )
    }

    /// Whether the hit takes the description from a skill that is listed only with one.
    fn is_left_undescribed_by(&self, kind: CauseKind, hit: &Hit) -> bool {
        let takes_description = match kind {
            CauseKind::MissingDescription | CauseKind::Frontmatter => true,
            CauseKind::WrongType => hit.subject.as_deref() == Some("description"),
            _ => false,
        };
        takes_description && self.fate.is_due_to(CauseKind::Undescribed)
    }

    /// Several keys can have a fault of one kind, and only some of those may cost the skill.
    fn is_lost_to(&self, kind: CauseKind, span: &Span) -> bool {
        let is_by_key = matches!(kind, CauseKind::RepeatedKey | CauseKind::WrongType);
        self.fate.causes().iter().any(|cause| match &cause.place {
            Place::Body(own) if is_by_key => cause.kind == kind && own == span,
            _ => cause.kind == kind,
        })
    }

    /// Gives `hit` an effect in this agent, or for an ideal one in each real agent that `has` it.
    pub fn for_agents(&self, mut hit: Hit, has: fn(&Agent) -> bool, does: &'static str) -> Hit {
        for agent in AGENTS {
            if has(agent) && (agent == self.agent || !self.agent.is_real()) {
                hit = hit.so(agent, does);
            }
        }
        hit
    }

    /// The hit for a loss of this kind, in the words of its cause, if the agent has one.
    pub fn loss(&self, kind: CauseKind) -> Option<Hit> {
        let cause = self.fate.causes().iter().find(|cause| cause.kind == kind)?;
        let mut hit = self.at_top(&cause.reason, cause.fix.clone());
        if let Place::Body(span) = &cause.place {
            hit.span = span.clone();
        }
        Some(hit.because(kind).lost_in(self.agent, LOSES))
    }

    /// The hit for a `cause` in the item's own file. `owner` tells those of two entries apart.
    pub fn hit_of(&self, cause: &Cause, owner: &str) -> Hit {
        let mut hit = self.at_top(&cause.reason, cause.fix.clone());
        if let Place::File { span, .. } = &cause.place {
            hit.span = span.clone();
        }
        hit.about(format!("{owner} {}", cause.reason))
    }

    /// A hit on the item as a whole.
    pub fn at_top(&self, message: impl Into<String>, remedy: impl Into<Cow<'static, str>>) -> Hit {
        Hit::on(&self.body.path, message, remedy)
    }
}

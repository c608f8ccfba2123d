//! What type of skill a body describes. The `headings` and `xml` standards each have their own.

use super::rules::headings::opens_with;
use super::sections;
use crate::syntax::{Document, english};
use crate::workspace::Item;

/// The `xml` standard calls a body simple when it has fewer lines than this.
const SIMPLE_BELOW: usize = 100;

#[rustfmt::skip]
const SENSITIVE: &[&str] = &[
    "payment", "payments", "stripe", "credential", "credentials", "password", "passwords",
    "api key", "api keys", "secrets",
];
/// A step that opens with one of these handles what it names, and does not only speak of it.
#[rustfmt::skip]
const HANDLING_VERBS: &[&str] = &[
    "process", "charge", "refund", "capture", "store", "save", "rotate", "handle", "send", "load",
    "read", "fetch", "use", "manage",
];

/// The types of the `headings` standard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SkillType {
    Simple,
    /// Asks what is wanted, and sends the agent to one of several workflows.
    Router,
    /// Wraps a program that must be installed first.
    Tool,
}

impl SkillType {
    pub fn of(skill: &Item<'_>) -> Self {
        let body = &skill.body;
        if has_section(body, "Intake")
            || has_section(body, "Routing")
            || skill.folders.holds(skill.folder(), "workflows/")
        {
            Self::Router
        } else if has_section(body, "Prerequisites") && !has_section(body, "Process") {
            Self::Tool
        } else {
            Self::Simple
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Simple => "simple",
            Self::Router => "router",
            Self::Tool => "tool",
        }
    }

    pub fn required_headings(self) -> &'static [&'static str] {
        match self {
            Self::Simple => &[
                "Essential Principles",
                "Quick Start",
                "Process",
                "Success Criteria",
            ],
            Self::Router => &["Essential Principles", "Intake", "Routing"],
            Self::Tool => &[
                "Essential Principles",
                "Prerequisites",
                "Quick Start",
                "Success Criteria",
            ],
        }
    }
}

fn has_section(body: &Document, title: &str) -> bool {
    let headings = &body.markdown().headings;
    headings
        .iter()
        .any(|heading| heading.level == 2 && opens_with(heading, title))
}

/// The procedures that a router sends the agent to.
pub fn workflows<'a>(skill: &'a Item<'_>) -> impl Iterator<Item = &'a Document> {
    let pages = skill.pages().iter();
    pages.filter(|page| page.path.starts_with("workflows"))
}

/// For the `xml` standard: short, and with one task.
pub fn is_simple(skill: &Item<'_>) -> bool {
    skill.body.line_count() < SIMPLE_BELOW && !is_complex(skill)
}

/// For the `xml` standard: long and made of steps, or of any length if it routes to workflows or
/// handles something sensitive.
pub fn is_complex(skill: &Item<'_>) -> bool {
    let body = &skill.body;
    let is_long_procedure = body.line_count() >= SIMPLE_BELOW && !sections::steps(body).is_empty();
    is_long_procedure || workflows(skill).next().is_some() || sensitive_topic(skill).is_some()
}

/// The `xml` standard's name for the type of a skill.
pub fn complexity(skill: &Item<'_>) -> &'static str {
    if is_complex(skill) {
        "complex"
    } else if is_simple(skill) {
        "simple"
    } else {
        "long, with no steps"
    }
}

/// The words for payments or credentials that the description names, or that a step handles.
pub fn sensitive_topic<'a>(skill: &'a Item<'_>) -> Option<&'a str> {
    let description = skill.field("description").unwrap_or_default();
    if let Some(topic) = english::find(description, SENSITIVE) {
        return Some(topic);
    }
    let body = &skill.body;
    let mut mentions = english::in_prose(body, SENSITIVE);
    let handled = mentions.find(|span| is_handling_step(english::line_of(body, span)))?;
    Some(body.slice(&handled))
}

fn is_handling_step(line: &str) -> bool {
    let is_table_row = line.starts_with('|');
    let verb = english::first_word(line.trim_start_matches("<objective>")).unwrap_or_default();
    let is_example = line.trim_start_matches(['-', '*', ' ']).starts_with('"');
    !is_table_row && !is_example && english::is_any(verb, HANDLING_VERBS)
}

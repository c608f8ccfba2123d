//! What type of skill a body describes. The `headings` and `xml` standards each have their own.

use super::sections;
use crate::syntax::Document;
use crate::workspace::Item;

/// The `xml` standard calls a body simple when it has fewer lines than this.
const SIMPLE_BELOW: usize = 100;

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
        .any(|heading| heading.level == 2 && heading.is(title))
}

/// For the `xml` standard: short.
pub fn is_simple(body: &Document) -> bool {
    body.line_count() < SIMPLE_BELOW
}

/// For the `xml` standard: not simple, and made of steps.
pub fn is_complex(body: &Document) -> bool {
    !is_simple(body) && !sections::steps(body).is_empty()
}

/// The `xml` standard's name for the type of a body.
pub fn complexity(body: &Document) -> &'static str {
    if is_simple(body) {
        "simple"
    } else if is_complex(body) {
        "complex"
    } else {
        "long, with no steps"
    }
}

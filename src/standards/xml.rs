//! The `xml` standard: its rules and its judgments.

use std::sync::LazyLock;

use super::rules::{
    content, description_form, naming, notation, options, references, required_tags, tags,
    verification, wording,
};
use super::{house, skill_type};
use crate::check::profile::{Judgment, Setting, error, note, warning};
use crate::check::{Context, Hit, Profile, Severity};
use crate::rules::{body, description, links, names};

pub static PROFILE: LazyLock<Profile> = LazyLock::new(|| {
    let summary = "House standard: XML tags in place of headings, and a directive description";
    house::profile("xml", summary, RULES, JUDGMENTS)
});

static RULES: &[Setting] = &[
    error(&names::NAME_FORMAT),
    error(&names::NAME_MISMATCH),
    error(&description::DESCRIPTION_TOO_LONG),
    error(&description::DESCRIPTION_MARKUP),
    error(&links::LINK_BROKEN),
    error(&description_form::DESCRIPTION_PASSIVE),
    error(&required_tags::XML_TAG_MISSING),
    error(&tags::HEADING_PRESENT),
    error(&tags::XML_TAG_UNCLOSED),
    error(&verification::CRITERIA_UNVERIFIABLE).checked_by(unverifiable_by_complexity),
    error(&verification::GATES_MISSING),
    error(&verification::PROCEDURE_HEAVY),
    warning(&description_form::DESCRIPTION_NO_NEVER),
    warning(&wording::DESCRIPTION_VAGUE),
    warning(&verification::FAILURE_MODES_MISSING),
    warning(&required_tags::XML_TAGS_EXCESS),
    warning(&content::EXAMPLE_ABSTRACT),
    warning(&options::TOO_MANY_OPTIONS),
    warning(&references::REFERENCE_DEEP),
    warning(&body::BODY_TOO_LONG),
    note(&notation::PATH_BACKSLASH),
    note(&naming::NAME_CONVENTION),
];

static JUDGMENTS: &[Judgment] = &[
    house::CONTENT_BLOAT,
    house::INSTRUCTIONS_UNCLEAR,
    Judgment {
        id: "freedom-mismatch",
        severity: Severity::Warning,
        question: "Where is a fragile step left loose, or an open-ended one scripted?",
    },
    Judgment {
        id: "intent-ambiguous",
        severity: Severity::Warning,
        question: "Where can a reader not tell what the author wants to happen, or why?",
    },
];

/// `criteria-unverifiable`, which is an error only for a complex skill.
fn unverifiable_by_complexity(cx: &Context<'_>) -> Vec<Hit> {
    verification::criteria_unverifiable(cx)
        .into_iter()
        .map(|hit| hit.warning_if(!skill_type::is_complex(cx.body)))
        .collect()
}

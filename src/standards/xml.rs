//! The `xml` standard: its rules and its judgments.

use std::sync::LazyLock;

use super::rules::{
    content, description_form, naming, notation, options, references, required_tags, tags,
    verification, wording,
};
use super::{house, skill_type};
use crate::check::profile::{Judgment, Setting, error, note, warning};
use crate::check::{Context, Hit, Profile};
use crate::rules::{body, description, links, mentions, names};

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
    error(&mentions::PATH_MISSING),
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
    house::question(
        verification::CRITERIA_UNVERIFIABLE.id,
        "Can the agent know that it succeeded? Which success criteria do not give a yes or a no?",
    ),
    house::question(
        verification::GATES_MISSING.id,
        "Which step that cannot be undone has no check before it that passes or fails?",
    ),
    house::question(
        verification::FAILURE_MODES_MISSING.id,
        "In a complex skill, are the failures from real use, each with what happened, why, and \
         how to avoid it?",
    ),
    house::question(
        content::EXAMPLE_ABSTRACT.id,
        "Which examples lack the real values that the agent could compare its result with?",
    ),
    house::CONTENT_BLOAT,
    house::question(
        "instructions-unclear",
        "Which instructions could be followed in two ways, or not at all?",
    ),
    house::question(
        "freedom-mismatch",
        "Where is a fragile step left loose, or an open-ended one scripted?",
    ),
    house::question(
        "intent-ambiguous",
        "Where can a reader not tell what the author wants to happen, or why?",
    ),
];

/// `criteria-unverifiable`, which is an error only for a complex skill.
fn unverifiable_by_complexity(cx: &Context<'_>) -> Vec<Hit> {
    let is_complex = skill_type::is_complex(cx.item);
    verification::criteria_unverifiable(cx)
        .into_iter()
        .map(|hit| hit.warning_if(!is_complex))
        .collect()
}

//! The `headings` standard: its rules and its judgments.

use std::sync::LazyLock;

use super::house;
use super::rules::{
    content, description_form, headings, layout, notation, references, sizes, tags, verification,
    wording,
};
use super::skill_type::SkillType;
use crate::check::profile::{Judgment, Setting, error, note, warning};
use crate::check::{Context, Hit, Profile, Severity};
use crate::rules::{body, description, links, mentions, names};

/// The most lines that a router may have.
const ROUTER_LINES: usize = 100;

pub static PROFILE: LazyLock<Profile> = LazyLock::new(|| {
    let summary = "House standard: fixed Markdown sections for each type of skill, and no XML";
    house::profile("headings", summary, RULES, JUDGMENTS)
});

static RULES: &[Setting] = &[
    error(&names::NAME_FORMAT),
    error(&names::NAME_MISMATCH),
    error(&names::NAME_RESERVED),
    error(&description::DESCRIPTION_TOO_LONG),
    error(&links::LINK_BROKEN),
    error(&description_form::DESCRIPTION_NO_TRIGGER),
    error(&description_form::DESCRIPTION_NO_CAPABILITY),
    error(&wording::DESCRIPTION_VAGUE),
    error(&wording::DESCRIPTION_WORKFLOW),
    error(&tags::XML_TAG_PRESENT),
    error(&headings::HEADING_MISSING),
    warning(&wording::DESCRIPTION_PERSON),
    warning(&headings::HEADING_LEVEL_SKIP),
    warning(&headings::HEADING_NONSTANDARD),
    warning(&layout::LOOSE_FILE),
    warning(&mentions::PATH_MISSING),
    warning(&notation::PATH_BACKSLASH),
    warning(&references::REFERENCE_DEEP),
    warning(&body::BODY_TOO_LONG).checked_by(router_too_long),
    warning(&content::CONTENT_DUPLICATE),
    warning(&verification::CRITERIA_UNVERIFIABLE),
    note(&headings::BLOCKQUOTE_SUMMARY),
    note(&content::FILLER_PHRASE),
    note(&sizes::ROUTER_CANDIDATE),
];

static JUDGMENTS: &[Judgment] = &[
    house::question(
        "instructions-unclear",
        "Which principle cannot be acted on, which step is not specific, and which success \
         criterion cannot be checked?",
    ),
    house::CONTENT_BLOAT,
    gap(
        "gap-edge-case",
        "Which likely input or state does the skill not handle?",
    ),
    gap(
        "gap-missing-feature",
        "What would any thorough skill of this field do that this one does not?",
    ),
    gap(
        "gap-incomplete-workflow",
        "Which path through the skill ends nowhere?",
    ),
    gap(
        "gap-unhandled-failure",
        "Which step can fail, with no way to recover?",
    ),
    gap(
        "gap-disambiguation",
        "With which related skill is the border unclear, so that one request fits both?",
    ),
    gap(
        "gap-scope",
        "What does the description claim that the body does not cover?",
    ),
];

/// A question about what is absent. It is a note unless the reviewer says otherwise.
const fn gap(id: &'static str, question: &'static str) -> Judgment {
    Judgment {
        id,
        severity: Severity::Note,
        question,
    }
}

/// `body-too-long`. The standard limits only a router, and any other has `router-candidate`.
fn router_too_long(cx: &Context<'_>) -> Vec<Hit> {
    match SkillType::of(cx.item) {
        SkillType::Router => body::longer_than(cx, ROUTER_LINES, "the advice for a router"),
        SkillType::Simple | SkillType::Tool => Vec::new(),
    }
}

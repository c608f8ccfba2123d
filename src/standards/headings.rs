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
    warning(&body::BODY_TOO_LONG).checked_by(too_long_for_its_type),
    warning(&content::CONTENT_DUPLICATE),
    warning(&verification::CRITERIA_UNVERIFIABLE),
    note(&headings::BLOCKQUOTE_SUMMARY),
    note(&content::FILLER_PHRASE),
    note(&sizes::ROUTER_CANDIDATE),
];

static JUDGMENTS: &[Judgment] = &[
    house::INSTRUCTIONS_UNCLEAR,
    house::CONTENT_BLOAT,
    Judgment {
        id: "gap-edge-case",
        severity: Severity::Note,
        question: "Which likely inputs or situations do the instructions not cover?",
    },
    Judgment {
        id: "gap-missing-feature",
        severity: Severity::Note,
        question: "What would a user expect from the description that the body does not provide?",
    },
    Judgment {
        id: "gap-incomplete-workflow",
        severity: Severity::Note,
        question: "Where does a workflow stop before the task is done?",
    },
    Judgment {
        id: "gap-unhandled-failure",
        severity: Severity::Note,
        question: "Which step can fail with nothing said of what to do then?",
    },
    Judgment {
        id: "gap-disambiguation",
        severity: Severity::Note,
        question: "Which requests could mean two things, with no way given to choose?",
    },
    Judgment {
        id: "gap-scope",
        severity: Severity::Note,
        question: "Where is it unclear what the skill does not do?",
    },
];

/// `body-too-long`, with the lower limit for a router.
fn too_long_for_its_type(cx: &Context<'_>) -> Vec<Hit> {
    match SkillType::of(cx.item) {
        SkillType::Router => body::longer_than(cx, ROUTER_LINES, "the advice for a router"),
        SkillType::Simple | SkillType::Tool => body::too_long(cx),
    }
}

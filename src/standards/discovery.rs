//! The `discovery` standard: its rules and its judgments.

use std::sync::LazyLock;

use super::house;
use super::rules::{description_form, headings, layout, references, sizes, tools, wording};
use crate::check::Profile;
use crate::check::profile::{Judgment, Setting, error, note, warning};
use crate::rules::body;

pub static PROFILE: LazyLock<Profile> = LazyLock::new(|| {
    let summary = "House standard: a description that gets the skill picked, in a flat folder";
    house::profile("discovery", summary, RULES, JUDGMENTS)
});

static RULES: &[Setting] = &[
    error(&sizes::DESCRIPTION_TOO_SHORT),
    error(&description_form::DESCRIPTION_NO_TRIGGER),
    error(&description_form::DESCRIPTION_NO_CAPABILITY),
    error(&layout::SUBFOLDER_PRESENT),
    warning(&sizes::DESCRIPTION_LENGTH),
    warning(&wording::DESCRIPTION_VAGUE),
    warning(&headings::BODY_TRIGGER_SECTION),
    warning(&body::BODY_TOO_LONG),
    warning(&references::REFERENCE_ORPHAN),
    warning(&tools::ALLOWED_TOOLS_MISSING),
    warning(&tools::ALLOWED_TOOLS_UNDECLARED),
    warning(&tools::ALLOWED_TOOLS_BROAD),
    note(&tools::ALLOWED_TOOLS_UNUSED),
];

static JUDGMENTS: &[Judgment] = &[
    house::question(
        "description-jargon",
        "Which terms in the description would a user not say, and have no plain word beside them?",
    ),
    house::question(
        "description-keywords",
        "Which words that a user would say, or uses that the body covers, does the description \
         lack?",
    ),
];

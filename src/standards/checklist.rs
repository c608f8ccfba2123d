//! The `checklist` standard: its rules, and the rows that a reader settles.

use std::sync::LazyLock;

use super::house;
use super::rules::{content, headings, notation, references, reporting, sizes, tools, workflow};
use crate::agent::claude_code;
use crate::agent::specification::ADVISED_LINES;
use crate::check::profile::{Judgment, Setting, error, warning};
use crate::check::{Context, Hit, Profile};
use crate::rules::{body, names};

/// The lengths of a body, in lines, that the standard says to watch.
const WATCH_FROM: usize = 200;
const WATCH_TO: usize = 400;

pub static PROFILE: LazyLock<Profile> = LazyLock::new(|| {
    let summary =
        "House standard: a token budget, a workflow shape and known traps, as a checklist";
    house::profile("checklist", summary, RULES, JUDGMENTS)
});

static RULES: &[Setting] = &[
    warning(&body::BODY_TOO_LONG),
    warning(&tools::ALLOWED_TOOLS_MISSING),
    warning(&workflow::STEPS_UNNUMBERED),
    warning(&workflow::DETECT_BEFORE_GENERATE),
    warning(&workflow::CONFIRM_BEFORE_ACTION),
    warning(&reporting::REPORT_STEP_MISSING),
    warning(&sizes::BLOCK_LARGE),
    warning(&headings::VARIANTS_INLINE),
    warning(&references::REFERENCE_UNCONDITIONAL),
    warning(&content::CONTENT_DUPLICATE),
    error(&notation::BACKTICK_METACHAR),
    error(&names::NAME_COLLISION).checked_by(manual_command_collision),
    warning(&notation::PLACEHOLDER_SYNTAX),
    warning(&notation::EMOJI_PRESENT),
];

static JUDGMENTS: &[Judgment] = &[
    house::question(
        workflow::DETECT_BEFORE_GENERATE.id,
        "If the skill creates or changes files, does it look at the project's state first?",
    ),
    house::question(
        workflow::CONFIRM_BEFORE_ACTION.id,
        "If the skill creates or changes files, does the user confirm before it does?",
    ),
    house::question(
        reporting::REPORT_STEP_MISSING.id,
        "Does the workflow end by telling the user what was done?",
    ),
    house::question(
        references::REFERENCE_UNCONDITIONAL.id,
        "Is each reference read only on a condition, such as what was detected or chosen?",
    ),
];

/// The standard's word for a body of this many lines.
pub fn token_budget(lines: usize) -> &'static str {
    if lines < WATCH_FROM {
        "Good"
    } else if lines <= WATCH_TO {
        "Watch"
    } else if lines <= ADVISED_LINES {
        "Extract"
    } else {
        "Over budget"
    }
}

/// `name-collision`, for only a command file that the model may not invoke.
fn manual_command_collision(cx: &Context<'_>) -> Vec<Hit> {
    match names::command_of_same_name(cx.item) {
        Some(command) if claude_code::is_manual_only(&command.front) => {
            let outcome =
                "sets disable-model-invocation, which can keep the model from starting the skill";
            vec![names::command_collision(cx, outcome)]
        }
        _ => Vec::new(),
    }
}

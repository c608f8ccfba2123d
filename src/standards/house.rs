//! What the profiles of the four house standards have in common.

use crate::agent::specification;
use crate::check::profile::{Judgment, Setting, join};
use crate::check::{Profile, Severity};
use crate::rules::profiles::{BLIND_SPOTS, LOADING, NAMED};

/// A standard's own rules, and then those that any skill must pass to be read at all.
pub fn profile(
    name: &'static str,
    summary: &'static str,
    rules: &'static [Setting],
    judgments: &'static [Judgment],
) -> Profile {
    Profile {
        name,
        summary,
        agent: &specification::ANY_LOADER,
        settings: join(&[rules, LOADING, NAMED]),
        house_rules: rules,
        judgments,
        blind_spots: BLIND_SPOTS,
    }
}

/// A question whose findings are warnings unless the reviewer says otherwise. One that has the id
/// of a rule asks for what that rule's words cannot see.
pub const fn question(id: &'static str, question: &'static str) -> Judgment {
    Judgment {
        id,
        severity: Severity::Warning,
        question,
    }
}

pub const CONTENT_BLOAT: Judgment = question(
    "content-bloat",
    "Which passages say what a capable model knows, or what the skill has said already?",
);

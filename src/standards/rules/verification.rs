//! Whether a skill says how to tell that it worked.

use super::concrete::is_concrete;
use super::prelude::*;
use crate::standards::sections::{self, Section};
use crate::standards::skill_type;

/// How many lines of steps one line of verification may stand against.
const STEPS_PER_CHECK: usize = 10;

/// Programs whose name alone, with no backticks, is something to check.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "cargo", "clippy", "eslint", "git", "mypy", "npm", "pnpm", "pyright", "pytest", "ruff", "tsc",
    "vitest",
];
#[rustfmt::skip]
const FAILURE_TITLES: &[&str] = &[
    "failure", "failures", "troubleshooting", "error handling", "pitfalls", "common mistakes",
    "what went wrong", "common issues",
];
const GATE_TITLES: &[&str] = &["gate", "gates", "checkpoint", "checkpoints"];
const VERIFYING_STEMS: &[&str] = &["validat", "verif", "checklist"];
/// These mark a gate only in capitals.
const GATE_WORDS: &[&str] = &["gate", "gates", "stop", "abort"];
const GATE_PHRASES: &[&str] = &[
    ", stop",
    "and stop",
    "gate:",
    "is the gate",
    "do not proceed",
    "must pass",
    ", verify:",
    "before proceeding,",
    "before continuing,",
    "before declaring",
    "before presenting",
];
/// These say how many as well as a number does.
const QUANTIFIERS: &[&str] = &["every", "each", "any", "no", "zero"];

pub fn criteria(body: &Document) -> Vec<Section> {
    sections::find(body, |title| english::has(title, &["success criteria"]))
}

fn failure_modes(body: &Document) -> Vec<Section> {
    sections::find(body, |title| english::has(title, FAILURE_TITLES))
}

fn gate_sections(body: &Document) -> Vec<Section> {
    sections::find(body, |title| english::has(title, GATE_TITLES))
}

/// Each place that marks a gate.
pub fn gates(body: &Document) -> Vec<Span> {
    let mut found = gate_words(body);
    found.extend(gate_sections(body).into_iter().map(|section| section.title));
    found
}

/// Each word or phrase that tells the agent to stop and verify.
fn gate_words(body: &Document) -> Vec<Span> {
    let mut found = english::find_all(&body.text, GATE_WORDS);
    found.retain(|span| {
        body.slice(span)
            .bytes()
            .all(|byte| byte.is_ascii_uppercase())
    });
    found.extend(english::find_all(&body.text, GATE_PHRASES));
    found
}

pub static CRITERIA_UNVERIFIABLE: Rule = Rule {
    id: "criteria-unverifiable",
    summary: "The success criteria hold no command, path or number",
    should_be: "An agent can check the success criteria",
    explanation: "An agent cannot check \"the logs are tidy\", and will say that it is so. A \
        list that counts in words, as in \"every file has an entry\", passes. Under \
        `xml` it is an error only for a complex skill.",
    source: STANDARDS,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("## Success Criteria\n\n1. The logs are tidy.")],
    passes: &[Body("## Success Criteria\n\n1. `sort -c app.log` passes.")],
    check: criteria_unverifiable,
};

pub fn criteria_unverifiable(cx: &Context<'_>) -> Vec<Hit> {
    let criteria = criteria(cx.body);
    let Some(first) = criteria.first() else {
        return Vec::new();
    };
    if sections::lacking(cx.body, &criteria, is_checkable).len() < criteria.len() {
        return Vec::new();
    }
    vec![Hit::new(
        cx.body,
        first.title.clone(),
        "the success criteria hold no command, path or number to check",
        "Name a command and its result, a file that must exist, or a threshold.",
    )]
}

fn is_checkable(text: &str) -> bool {
    is_concrete(text) || english::has(text, COMMANDS) || counts_in_words(text)
}

/// Whether most items of a list are like "Every file has an entry", which gives a yes or a no.
fn counts_in_words(text: &str) -> bool {
    let lines = text.lines().map(str::trim_start);
    let items: Vec<&str> = lines.filter(|line| line.starts_with(['-', '*'])).collect();
    let counting = items.iter().filter(|item| english::has(item, QUANTIFIERS));
    items.len() > 1 && counting.count() * 2 > items.len()
}

/// The body, and the workflows that hold a router's steps.
fn procedures<'a>(cx: &Context<'a>) -> impl Iterator<Item = &'a Document> {
    std::iter::once(cx.body).chain(skill_type::workflows(cx.item))
}

pub static GATES_MISSING: Rule = Rule {
    id: "gates-missing",
    summary: "A complex skill has no point at which to stop and verify",
    should_be: "Steps are verified before they are built upon",
    explanation: "A skill is complex if it has steps and 100 lines or more, routes to workflows, \
        or handles payments or credentials. It needs a `GATE`, a `STOP` or \
        `<verification_gates>`, so that a failed step is not built upon. \"If it fails, stop\" \
        and the like count too, in a workflow as well.",
    source: XML,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("<workflow>\n«100×Sort.\n»</workflow>")],
    passes: &[Body(
        "<workflow>\n«100×Sort.\n»STOP if the count differs.\n</workflow>",
    )],
    check: gates_missing,
};

fn gates_missing(cx: &Context<'_>) -> Vec<Hit> {
    if !skill_type::is_complex(cx.item) || procedures(cx).any(|page| !gates(page).is_empty()) {
        return Vec::new();
    }
    vec![cx.at_top(
        "this complex skill has no GATE, STOP or `<verification_gates>`",
        "Between steps, say what to check and when to stop.",
    )]
}

pub static PROCEDURE_HEAVY: Rule = Rule {
    id: "procedure-heavy",
    summary: "A complex skill is nearly all steps",
    should_be: "Verification takes at least a tenth as many lines as the steps",
    explanation: "Its lines of success criteria, gates and failure modes come to under a tenth of \
        its lines of steps. A step that validates or verifies counts as a gate.",
    source: XML,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body(
        "<workflow>\n«100×Sort.\n»</workflow>\n<success_criteria>\n«9×Sorted.\n\
            »</success_criteria>",
    )],
    passes: &[Body(
        "<workflow>\n«100×Sort.\n»</workflow>\n<success_criteria>\n«10×Sorted.\n\
            »</success_criteria>",
    )],
    check: procedure_heavy,
};

fn procedure_heavy(cx: &Context<'_>) -> Vec<Hit> {
    let body = cx.body;
    if !skill_type::is_complex(cx.item) {
        return Vec::new();
    }
    let steps = lines_in(body, contents(sections::steps(body)));
    let checks = lines_in(body, verification(body));
    if checks * STEPS_PER_CHECK >= steps {
        return Vec::new();
    }
    let message = format!(
        "{} of steps stand against {checks} of criteria, gates and failure modes",
        count(steps, "line")
    );
    let remedy = "Say how to verify the steps, and what tends to go wrong.";
    vec![cx.at_top(message, remedy)]
}

/// Every part of the body that verifies. A word that marks a gate counts as one line.
fn verification(body: &Document) -> Vec<Span> {
    let mut found = criteria(body);
    found.extend(gate_sections(body));
    found.extend(failure_modes(body));
    found.extend(sections::find(body, |title| {
        english::has_stem(title, VERIFYING_STEMS)
    }));
    let mut spans = contents(found);
    for word in gate_words(body) {
        spans.push(word.start..word.start + 1);
    }
    spans
}

fn contents(sections: Vec<Section>) -> Vec<Span> {
    sections
        .into_iter()
        .map(|section| section.content)
        .collect()
}

/// How many lines that are not blank lie in `spans`. Where they overlap, the text counts once.
fn lines_in(document: &Document, mut spans: Vec<Span>) -> usize {
    spans.sort_by_key(|span| span.start);
    let mut counted_to = 0;
    let mut lines = 0;
    for span in spans {
        let text = document.slice(&(span.start.max(counted_to)..span.end.max(counted_to)));
        lines += text.lines().filter(|line| !line.trim().is_empty()).count();
        counted_to = counted_to.max(span.end);
    }
    lines
}

pub static FAILURE_MODES_MISSING: Rule = Rule {
    id: "failure-modes-missing",
    summary: "A complex skill records no failure modes",
    should_be: "Known failures are written down",
    explanation: "The standard wants what has gone wrong before written down. A section on \
        troubleshooting, error handling or pitfalls counts.",
    source: XML,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishBody,
    fires: &[Body("<workflow>\n«100×Sort.\n»</workflow>")],
    passes: &[Body(
        "<workflow>\n«100×Sort.\n»</workflow>\n<failure_modes>\nA full disk.\n</failure_modes>",
    )],
    check: failure_modes_missing,
};

fn failure_modes_missing(cx: &Context<'_>) -> Vec<Hit> {
    let are_recorded = procedures(cx).any(|page| !failure_modes(page).is_empty());
    if are_recorded || !skill_type::is_complex(cx.item) {
        return Vec::new();
    }
    vec![cx.at_top(
        "this complex skill has no section on how it fails",
        "Add `<failure_modes>`: what went wrong, why, and how to avoid it.",
    )]
}

//! The parts that a description must have.

use super::prelude::*;
use crate::agent::claude_code::is_manual_only;

#[rustfmt::skip]
const TRIGGERS: &[&str] = &[
    "when", "whenever", "trigger", "triggers", "triggered", "use for", "use to", "use if",
    "use after", "use before", "use during", "use on", "use at", "use in", "use with", "use this",
    "use it", "use proactively", "use only", "used for", "be used", "invoke", "activates",
    "activate on",
];
/// Words that lead up to a trigger, and say nothing of what the skill does.
#[rustfmt::skip]
const LEAD_UP: &[&str] = &[
    "use", "used", "this", "the", "skill", "it", "should", "must", "be", "always", "only",
    "proactively", "invoke", "trigger", "triggers", "you",
];
/// The first word of a trigger itself.
const CONDITIONS: &[&str] = &["when", "whenever", "if", "after", "before"];
/// These open a clause that says when not to use the skill.
const EXCLUSIONS: &[&str] = &[
    "not use",
    "don't use",
    "don’t use",
    "never use",
    "not be used",
    "not for",
    "not when",
    "not trigger",
    "not invoke",
    "not activate",
    "don't trigger",
    "never trigger",
    "skip when",
    "skip this",
    "avoid when",
    "avoid using",
    "except when",
];
const SENTENCE_ENDS: [&str; 5] = [". ", ".\n", "; ", " — ", " - "];

pub static DESCRIPTION_NO_TRIGGER: Rule = Rule {
    id: "description-no-trigger",
    summary: "The description does not say when to use the skill",
    should_be: "The description says when to use the skill",
    explanation: "A model picks a skill by its description alone. \"Use when\", \"use for\", \
        \"triggers on\" and the like count, and so does a `when_to_use`. \"Do not use \
        for\" does not.",
    source: STANDARDS,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishDescription,
    fires: &[Description("Tidies log files.")],
    passes: &[Description("Tidies log files. Use after a deploy.")],
    check: no_trigger,
};

fn no_trigger(cx: &Context<'_>) -> Vec<Hit> {
    if first_trigger(description(cx)).is_some() || cx.item.field("when_to_use").is_some() {
        return Vec::new();
    }
    vec![cx.at_key(
        "description",
        "the description does not say when to use the skill",
        "Add \"Use when …\", in the words that a user would say.",
    )]
}

/// The first trigger that is no part of an exclusion, which runs to the end of its sentence.
fn first_trigger(description: &str) -> Option<Span> {
    let mut exclusions = english::find_all(description, EXCLUSIONS)
        .into_iter()
        .peekable();
    let mut excluded_to = 0;
    for trigger in english::find_all(description, TRIGGERS) {
        while let Some(exclusion) = exclusions.next_if(|next| next.start < trigger.end) {
            let rest = &description[exclusion.end..];
            let ends = SENTENCE_ENDS.iter().chain(&[")", "\n"]);
            let length = ends.filter_map(|end| rest.find(end)).min();
            excluded_to = exclusion.end + length.unwrap_or(rest.len());
        }
        if trigger.start >= excluded_to {
            return Some(trigger);
        }
    }
    None
}

pub static DESCRIPTION_NO_CAPABILITY: Rule = Rule {
    id: "description-no-capability",
    summary: "Nothing comes before the description's trigger",
    should_be: "The description says first what the skill does",
    explanation: "The standard wants what the skill does first, and when to use it second.",
    source: STANDARDS,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishDescription,
    fires: &[Description("Use when logs grow large.")],
    passes: &[Description(
        "Uses gzip on log files. Use when they grow large.",
    )],
    check: no_capability,
};

fn no_capability(cx: &Context<'_>) -> Vec<Hit> {
    let opening = english::words(description(cx)).find(|word| !english::is_any(word, LEAD_UP));
    if !english::is_any(opening.unwrap_or_default(), CONDITIONS) {
        return Vec::new();
    }
    vec![cx.at_key(
        "description",
        "the description opens with its trigger, and never says first what the skill does",
        "Start with what it does, such as \"Sorts and trims log files.\"",
    )]
}

/// The sentences before the trigger, and the trigger's first words. `None` unless the description
/// plainly has that order: no rule finds fault with many that do not.
pub fn what_then_when(description: &str) -> Option<(&str, &str)> {
    let trigger = first_trigger(description)?;
    let before = &description[..trigger.start];
    let ends = SENTENCE_ENDS
        .iter()
        .filter_map(|end| Some((before.rfind(end)?, end.len())));
    let (at, length) = ends.max()?;
    let opening = english::words(description).next()?;
    if english::is_any(opening, CONDITIONS) || english::is_any(opening, &["use", "for"]) {
        return None;
    }
    Some((
        &description[..at],
        description[at + length..trigger.end].trim(),
    ))
}

pub static DESCRIPTION_PASSIVE: Rule = Rule {
    id: "description-passive",
    summary: "The description lacks \"ALWAYS invoke\"",
    should_be: "The description is a directive",
    explanation: "The standard holds that a directive is picked more often than an offer. A skill \
        that sets `disable-model-invocation` is exempt.",
    source: XML,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::EnglishDescription,
    fires: &[Description("Use when tidying logs.")],
    passes: &[
        Description("Tidies logs."),
        Key("disable-model-invocation: true"),
    ],
    check: passive,
};

fn passive(cx: &Context<'_>) -> Vec<Hit> {
    if is_manual_only(&cx.body.front) || english::has(description(cx), &["always invoke"]) {
        return Vec::new();
    }
    vec![cx.at_key(
        "description",
        "the description does not say \"ALWAYS invoke\"",
        "Open with \"ALWAYS invoke this skill when …\".",
    )]
}

pub static DESCRIPTION_NO_NEVER: Rule = Rule {
    id: "description-no-never",
    summary: "The description has no \"NEVER\" clause",
    should_be: "The description says what not to do without the skill",
    explanation: "The standard pairs the directive with what must not be done without the skill. \
        A skill that sets `disable-model-invocation` is exempt.",
    source: XML,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::EnglishDescription,
    fires: &[Description("ALWAYS invoke this skill when tidying logs.")],
    passes: &[Description(
        "ALWAYS invoke this skill when tidying logs. NEVER edit logs without it.",
    )],
    check: no_never,
};

fn no_never(cx: &Context<'_>) -> Vec<Hit> {
    if is_manual_only(&cx.body.front) || english::has(description(cx), &["never"]) {
        return Vec::new();
    }
    vec![cx.at_key(
        "description",
        "the description has no \"NEVER\" clause",
        "Add \"NEVER … without this skill.\"",
    )]
}

//! How long a description, a body and a code block may be.

use std::ops::RangeInclusive;

use super::prelude::*;
use crate::standards::skill_type::SkillType;

/// A simple skill of more lines than this may be better as a router.
const LONGEST_SIMPLE_SKILL: usize = 200;
/// A code block of this many lines belongs in a file.
const LARGE_BLOCK: usize = 30;
/// In characters.
const SHORTEST_DESCRIPTION: usize = 50;
const BEST_DESCRIPTION: RangeInclusive<usize> = 150..=500;

pub static ROUTER_CANDIDATE: Rule = Rule {
    id: "router-candidate",
    summary: "A simple skill is over 200 lines",
    should_be: "A long skill routes to its workflows",
    explanation: "At that size it often holds several workflows, of which any one task needs one.",
    source: HEADINGS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("«200×A line.\n»")],
    passes: &[Body("«190×A line.\n»")],
    check: router_candidate,
};

fn router_candidate(cx: &Context<'_>) -> Vec<Hit> {
    let lines = cx.body.line_count();
    if lines <= LONGEST_SIMPLE_SKILL || SkillType::of(cx.item) != SkillType::Simple {
        return Vec::new();
    }
    let lines = count(lines, "line");
    vec![cx.at_top(
        format!("this simple skill has {lines}, over {LONGEST_SIMPLE_SKILL}"),
        "If it holds several workflows, give each a file in workflows/ and route to them.",
    )]
}

pub static BLOCK_LARGE: Rule = Rule {
    id: "block-large",
    summary: "A code block of 30 lines or more is inline",
    should_be: "No inline block has 30 lines or more",
    explanation: "A long template is loaded on every use, though only some uses need it.",
    source: CHECKLIST,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("```sh\n«30×ls\n»```")],
    passes: &[Body("```sh\n«29×ls\n»```")],
    check: block_large,
};

fn block_large(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = Vec::new();
    for (lines, block) in fenced_blocks(cx.body) {
        if lines >= LARGE_BLOCK {
            let message = format!("this block has {}, all inline", count(lines, "line"));
            found.push(Hit::new(
                cx.body,
                block,
                message,
                "Move it to a reference file.",
            ));
        }
    }
    found
}

/// Each fenced block, after how many lines it holds.
pub fn fenced_blocks(body: &Document) -> impl Iterator<Item = (usize, Span)> {
    let fenced = body
        .markdown()
        .blocks
        .iter()
        .filter(|block| block.info.is_some());
    fenced.map(|block| {
        (
            body.slice(&block.content).lines().count(),
            block.span.clone(),
        )
    })
}

pub static DESCRIPTION_TOO_SHORT: Rule = Rule {
    id: "description-too-short",
    summary: "The description is under 50 characters",
    should_be: "The description has 50 characters or more",
    explanation: "So few words cannot say both what the skill does and when to use it.",
    source: DISCOVERY,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[Description("«49×x»")],
    passes: &[Description("«50×x»")],
    check: description_too_short,
};

fn description_too_short(cx: &Context<'_>) -> Vec<Hit> {
    let length = description(cx).chars().count();
    // With none at all, `description-missing` speaks.
    if length == 0 || length >= SHORTEST_DESCRIPTION {
        return Vec::new();
    }
    let length = count(length, "character");
    vec![cx.at_key(
        "description",
        format!("the description is {length}, too few to be picked by"),
        "Write 150 to 500 characters: what it does, and when to use it.",
    )]
}

pub static DESCRIPTION_LENGTH: Rule = Rule {
    id: "description-length",
    summary: "The description is outside 150 to 500 characters",
    should_be: "The description has 150 to 500 characters",
    explanation: "A shorter one lacks the words that users say, and a longer one spends the \
        listing budget. Under 50 is `description-too-short` instead.",
    source: DISCOVERY,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[Description("«149×x»")],
    passes: &[Description("«150×x»")],
    check: description_length,
};

fn description_length(cx: &Context<'_>) -> Vec<Hit> {
    let length = description(cx).chars().count();
    if length < SHORTEST_DESCRIPTION || BEST_DESCRIPTION.contains(&length) {
        return Vec::new();
    }
    let remedy = if length < *BEST_DESCRIPTION.start() {
        "Add the phrases that a user would say."
    } else {
        "Move the detail to the body."
    };
    let length = count(length, "character");
    let message = format!("the description is {length}, outside 150 to 500");
    vec![cx.at_key("description", message, remedy)]
}

//! The shape of a workflow: number, detect, confirm.

use super::grants;
use super::prelude::*;
use crate::standards::sections;
use crate::workspace::Item;

const WRITING_TOOLS: &[&str] = &["Write", "Edit", "MultiEdit"];
/// How the description of a skill that creates files opens.
const CREATING_STEMS: &[&str] = &["generat", "creat", "scaffold", "writ"];
/// How a step that creates something opens.
const CREATING_VERBS: &[&str] = &["create", "write", "generate", "scaffold", "save"];
#[rustfmt::skip]
const DETECTING_STEMS: &[&str] = &[
    "detect", "exist", "check", "glob", "scan", "inspect", "discover", "analyz", "analys",
];
const DETECTING_WORDS: &[&str] = &["read", "find"];
const CONFIRMING_STEMS: &[&str] = &["askuser", "confirm", "approv", "consent"];
const CONFIRMING_WORDS: &[&str] = &["ask", "asks", "offer", "prompt the user"];

pub fn is_detecting(text: &str) -> bool {
    english::has_stem(text, DETECTING_STEMS) || english::has(text, DETECTING_WORDS)
}

pub fn is_confirming(text: &str) -> bool {
    english::has_stem(text, CONFIRMING_STEMS) || english::has(text, CONFIRMING_WORDS)
}

/// The first line outside the code fences that is `wanted`.
pub fn first_step(body: &Document, wanted: impl Fn(&str) -> bool) -> Option<Span> {
    let mut lines = body.lines();
    let (start, line) =
        lines.find(|&(start, line)| wanted(line) && !body.markdown().in_fence(start))?;
    Some(start..start + line.len())
}

pub fn first_numbered_step(body: &Document) -> Option<Span> {
    let markdown = body.markdown();
    let heading = markdown
        .headings
        .iter()
        .find(|heading| sections::is_numbered(&heading.text));
    heading
        .map(|heading| &heading.span)
        .or(markdown.numbered_lists.first())
        .cloned()
}

/// Whether the skill makes or changes files: it is granted a tool for that, its description opens
/// with such a verb, or a step does and names a file.
pub fn creates_files(skill: &Item<'_>) -> bool {
    let granted = grants::declared(&skill.body);
    let description = skill.field("description").unwrap_or_default();
    let opening = english::words(description).next().unwrap_or_default();
    granted
        .iter()
        .any(|grant| WRITING_TOOLS.contains(&grant.as_str()))
        || english::has_stem(opening, CREATING_STEMS)
        || first_step(&skill.body, is_creating_step).is_some()
}

fn is_creating_step(line: &str) -> bool {
    let verb = english::first_word(line).unwrap_or_default();
    line.contains("Write tool") || (english::is_any(verb, CREATING_VERBS) && names_file(line))
}

fn names_file(line: &str) -> bool {
    let mut code_spans = line.split('`').skip(1).step_by(2);
    english::has(line, &["file", "files"])
        || code_spans.any(|code| code.contains('.') && !code.contains(' '))
}

pub static STEPS_UNNUMBERED: Rule = Rule {
    id: "steps-unnumbered",
    summary: "The body has no numbered steps",
    should_be: "Steps are numbered",
    explanation: "The standard wants an order that an agent can follow and refer to: a numbered \
        list, or headings such as `1. Detect` or `Step 1`.",
    source: CHECKLIST,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("- Read\n- Sort")],
    passes: &[Body("## Step 1: Read\n## Step 2: Sort")],
    check: steps_unnumbered,
};

fn steps_unnumbered(cx: &Context<'_>) -> Vec<Hit> {
    if first_numbered_step(cx.body).is_some() {
        return Vec::new();
    }
    vec![cx.at_top(
        "the body has no numbered steps",
        "Number the steps of the workflow.",
    )]
}

pub static DETECT_BEFORE_GENERATE: Rule = Rule {
    id: "detect-before-generate",
    summary: "The skill creates files without looking at what exists",
    should_be: "It detects before it generates, or creates nothing",
    explanation: "It may overwrite the user's work. A skill creates files when it is granted \
        `Write` or `Edit`, or its description or a step opens with a verb such as \"generate\"; \
        any other passes.",
    source: CHECKLIST,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishBody,
    fires: &[Key("allowed-tools: Write"), Body("1. Write the Makefile.")],
    passes: &[
        Key("allowed-tools: Write"),
        Body("1. Detect an existing Makefile.\n2. Write it."),
    ],
    check: detect_before_generate,
};

fn detect_before_generate(cx: &Context<'_>) -> Vec<Hit> {
    if is_detecting(cx.body.slice(&cx.body.content())) || !creates_files(cx.item) {
        return Vec::new();
    }
    vec![cx.at_top(
        "the skill creates files, and no step looks at what already exists",
        "Start with a step that detects the project's state.",
    )]
}

pub static CONFIRM_BEFORE_ACTION: Rule = Rule {
    id: "confirm-before-action",
    summary: "The skill creates files without asking",
    should_be: "It confirms before it acts, or creates nothing",
    explanation: "The standard wants the user to confirm first. A skill that creates nothing \
        passes.",
    source: CHECKLIST,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishBody,
    fires: &[Key("allowed-tools: Write"), Body("1. Write the Makefile.")],
    passes: &[
        Key("allowed-tools: Write"),
        Body("1. Ask the user to confirm.\n2. Write the Makefile."),
    ],
    check: confirm_before_action,
};

fn confirm_before_action(cx: &Context<'_>) -> Vec<Hit> {
    if is_confirming(cx.body.slice(&cx.body.content())) || !creates_files(cx.item) {
        return Vec::new();
    }
    vec![cx.at_top(
        "the skill creates files, and no step asks the user first",
        "Show the plan and confirm it, say with AskUserQuestion.",
    )]
}

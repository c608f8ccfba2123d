//! The headings of the body.

use std::collections::BTreeSet;

use super::prelude::*;
use crate::standards::skill_type::SkillType;
use crate::syntax::markdown::Heading;

/// A longer heading is about something else than the language that it names.
const LANGUAGE_HEADING_WORDS: usize = 4;
/// Sections for this many languages belong in files.
const TOO_MANY_LANGUAGES: usize = 3;

/// A title that authors write, and the standard's name for that section.
const STANDARD_NAMES: [(&str, &str); 9] = [
    ("Red Flags", "Anti-Patterns"),
    ("Common Mistakes", "Anti-Patterns"),
    ("Rules", "Essential Principles"),
    ("Guidelines", "Essential Principles"),
    ("Usage", "When to Use"),
    ("Options", "Intake"),
    ("Menu", "Intake"),
    ("Dispatch", "Routing"),
    ("Navigation", "Routing"),
];
/// The first word of a blockquote that is no summary.
const CALLOUTS: &[&str] = &["note", "warning", "important", "caution", "prerequisite"];
#[rustfmt::skip]
const TRIGGER_TITLES: &[&str] = &[
    "When to Use", "When to Use This Skill", "When to Use This", "When to Use It",
    "When to Activate", "Triggers", "Trigger Phrases", "Activation Triggers",
];
#[rustfmt::skip]
const LANGUAGES: &[&str] = &[
    "Python", "Node", "JavaScript", "TypeScript", "Go", "Golang", "Rust", "Java", "Kotlin", "Ruby",
    "PHP", "Swift", "Scala", "Elixir", "Dart",
];

fn headings<'a>(cx: &Context<'a>) -> &'a [Heading] {
    &cx.body.markdown().headings
}

fn has_heading(cx: &Context<'_>, title: &str) -> bool {
    headings(cx)
        .iter()
        .any(|heading| opens_with(heading, title))
}

/// Whether the heading is `title`, be it with more after a colon or in brackets.
pub fn opens_with(heading: &Heading, title: &str) -> bool {
    let opening = heading.text.split([':', '(']).next().unwrap_or_default();
    opening.trim().eq_ignore_ascii_case(title)
}

pub static HEADING_MISSING: Rule = Rule {
    id: "heading-missing",
    summary: "A section that the skill's type requires is missing",
    should_be: "Every section of the skill's type is there",
    explanation: "A router (it has `## Intake`, `## Routing` or `workflows/`) needs Essential \
        Principles, Intake and Routing. A tool (`## Prerequisites` and no `## Process`) needs \
        Essential Principles, Prerequisites, Quick Start and Success Criteria. Any other skill \
        needs Essential Principles, Quick Start, Process and Success Criteria.",
    source: HEADINGS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("## Essential Principles\n## Intake")],
    passes: &[Body("## Essential Principles\n## Intake\n## Routing")],
    check: missing,
};

fn missing(cx: &Context<'_>) -> Vec<Hit> {
    let skill_type = SkillType::of(cx.item);
    let mut found = Vec::new();
    for &title in skill_type.required_headings() {
        if !has_heading(cx, title) {
            let message = format!(
                "a {} skill needs a section named {title}",
                skill_type.name()
            );
            found.push(cx.at_top(message, how_to_add(cx, title)).about(title));
        }
    }
    found
}

/// The section may be there already, under another name.
fn how_to_add(cx: &Context<'_>, title: &str) -> String {
    for (written, standard) in STANDARD_NAMES {
        if standard == title && has_heading(cx, written) {
            return format!("Rename `{written}` to `{title}`.");
        }
    }
    format!("Add `## {title}`.")
}

pub static HEADING_LEVEL_SKIP: Rule = Rule {
    id: "heading-level-skip",
    summary: "A heading skips a level",
    should_be: "Headings go down one level at a time",
    explanation: "The outline no longer shows which section the heading belongs to.",
    source: HEADINGS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("## Process\n#### Sort")],
    passes: &[Body("## Process\n### Sort\n# Appendix")],
    check: level_skip,
};

fn level_skip(cx: &Context<'_>) -> Vec<Hit> {
    hits(cx.item.documents().flat_map(|document| {
        let pairs = document.markdown().headings.array_windows();
        pairs.filter_map(|[above, heading]| level_skip_hit(document, above, heading))
    }))
}

fn level_skip_hit(document: &Document, above: &Heading, heading: &Heading) -> Option<Hit> {
    let next_level = above.level + 1;
    if heading.level <= next_level {
        return None;
    }
    let message = format!(
        "a heading of level {} follows one of level {}",
        heading.level, above.level
    );
    let remedy = format!("Write it with `{}`.", "#".repeat(next_level));
    Some(Hit::new(document, heading.span.clone(), message, remedy))
}

pub static HEADING_NONSTANDARD: Rule = Rule {
    id: "heading-nonstandard",
    summary: "A section has another name than the standard's",
    should_be: "Sections have the same names in every skill",
    explanation: "Red Flags and Common Mistakes are Anti-Patterns; Rules and Guidelines are \
        Essential Principles; Usage is When to Use; Options and Menu are Intake; Dispatch and \
        Navigation are Routing. Subsections are left alone.",
    source: HEADINGS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("## Red Flags")],
    passes: &[Body("## Anti-Patterns\n### Options")],
    check: nonstandard,
};

fn nonstandard(cx: &Context<'_>) -> Vec<Hit> {
    let main_headings = headings(cx).iter().filter(|heading| heading.level <= 2);
    hits(main_headings.filter_map(|heading| nonstandard_hit(cx.body, heading)))
}

fn nonstandard_hit(body: &Document, heading: &Heading) -> Option<Hit> {
    let (written, standard) = STANDARD_NAMES
        .iter()
        .find(|(written, _)| heading.is(written))?;
    let message = format!("`{written}` goes by the name `{standard}`");
    let remedy = format!("Rename it to `{standard}`, or merge it into that section.");
    Some(Hit::new(body, heading.span.clone(), message, remedy))
}

pub static BLOCKQUOTE_SUMMARY: Rule = Rule {
    id: "blockquote-summary",
    summary: "A blockquote stands right under the title",
    should_be: "The body goes straight to its sections",
    explanation: "A summary there repeats the description, which the model has already read.",
    source: HEADINGS,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("# Tidy\n\n> Sorts log files.")],
    passes: &[Body("# Tidy\n\nSort the lines.\n\n> Keep a copy.")],
    check: blockquote_summary,
};

fn blockquote_summary(cx: &Context<'_>) -> Vec<Hit> {
    let body = cx.body;
    let (Some(title), Some(quote)) = (headings(cx).first(), body.markdown().quotes.first()) else {
        return Vec::new();
    };
    let between = body.text.get(title.span.end..quote.start);
    let is_under_title = title.level == 1 && between.is_some_and(|text| text.trim().is_empty());
    let label = english::words(body.slice(quote)).next().unwrap_or_default();
    if !is_under_title || english::is_any(label, CALLOUTS) {
        return Vec::new();
    }
    vec![Hit::new(
        body,
        quote.clone(),
        "a blockquote under the title sums up what the description already says",
        "Remove it, or make it a principle.",
    )]
}

pub static BODY_TRIGGER_SECTION: Rule = Rule {
    id: "body-trigger-section",
    summary: "The body has a When to Use or Triggers section",
    should_be: "Triggers stand in the description",
    explanation: "The body is read only after the skill was picked, too late to help in picking \
        it. A heading that chooses between things inside the skill, such as When to Use Rebase, \
        is left alone.",
    source: DISCOVERY,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("## When to Use\n\n- Logs grow")],
    passes: &[Body("## When to Use Gzip\n\n- Logs are old")],
    check: trigger_section,
};

fn trigger_section(cx: &Context<'_>) -> Vec<Hit> {
    let on_triggers = headings(cx)
        .iter()
        .filter(|heading| TRIGGER_TITLES.iter().any(|title| heading.is(title)));
    hits(on_triggers.map(|heading| {
        Hit::new(
            cx.body,
            heading.span.clone(),
            "this section is read only after the skill was picked, too late to route",
            "Move its phrases into the description.",
        )
    }))
}

pub static VARIANTS_INLINE: Rule = Rule {
    id: "variants-inline",
    summary: "Three or more languages have a section each",
    should_be: "Each language's detail is in its own file",
    explanation: "A task is in one language, and pays for the sections on all the others.",
    source: CHECKLIST,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("## Python\n## Go\n## Rust")],
    passes: &[Body("## Python\n## Rust\n## Go to the next step")],
    check: variants_inline,
};

fn variants_inline(cx: &Context<'_>) -> Vec<Hit> {
    let languages: BTreeSet<&str> = headings(cx).iter().filter_map(language_of).collect();
    if languages.len() < TOO_MANY_LANGUAGES {
        return Vec::new();
    }
    let Some(first) = headings(cx)
        .iter()
        .find(|heading| language_of(heading).is_some())
    else {
        return Vec::new();
    };
    let languages: Vec<&str> = languages.into_iter().collect();
    let message = format!("{} each have a section inline", languages.join(", "));
    let remedy = "Give each language a reference file, and load the one that applies.";
    vec![Hit::new(cx.body, first.span.clone(), message, remedy)]
}

/// The programming language that a section is for.
pub fn language_of(heading: &Heading) -> Option<&str> {
    if heading.level == 1 || english::words(&heading.text).count() > LANGUAGE_HEADING_WORDS {
        return None;
    }
    english::words(&heading.text).find(|word| LANGUAGES.contains(word))
}

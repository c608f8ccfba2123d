//! Whether each reference is reached, and when.

use std::collections::{HashMap, HashSet};

use super::name_search::NameSearch;
use super::prelude::*;
use super::reach::{self, Unreached, is_nested};
use crate::fs::paths;
use crate::rules::path_refs::is_sample;
use crate::syntax::references::last_parts;
use crate::workspace::Item;

#[rustfmt::skip]
const CONDITIONS: &[&str] = &[
    "if", "when", "whenever", "unless", "only", "based on", "depending", "matching", "detected",
    "selected", "chosen", "as needed", "otherwise", "optional",
];

pub static REFERENCE_DEEP: Rule = Rule {
    id: "reference-deep",
    summary: "A reference is more than one step from `SKILL.md`",
    should_be: "Every reference is one step from `SKILL.md`",
    explanation: "An agent may read only part of a file that it reached through another. It \
        counts when a reference is in a nested folder, or when only another reference names it. \
        A router's workflows are no step. Templates and examples are left alone.",
    source: STANDARDS,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[
        Body("Read references/a.md."),
        File("references/a.md", "See b.md."),
        File("references/b.md", ""),
    ],
    passes: &[
        Body("Read references/a.md and references/b.md."),
        File("references/a.md", "See b.md."),
        File("references/b.md", ""),
    ],
    check: deep,
};

fn deep(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = Vec::new();
    for reference in reach::references(cx) {
        if is_nested(&reference.path) && !is_sample(reference) {
            found.push(Hit::on(
                &reference.path,
                "this reference is in a nested folder",
                "Move it one level from SKILL.md.",
            ));
        }
    }
    for Unreached { reference, through } in reach::unreached(cx) {
        if let Some(other) = through
            && !is_nested(&reference.path)
            && !is_sample(reference)
        {
            let message = format!("this is reached only through {}", paths::show(&other.path));
            let remedy = "Link it from SKILL.md too.";
            found.push(Hit::on(&reference.path, message, remedy));
        }
    }
    found
}

pub static REFERENCE_ORPHAN: Rule = Rule {
    id: "reference-orphan",
    summary: "Nothing names a reference",
    should_be: "Every reference is named somewhere",
    explanation: "An agent reads a bundled file only when it is told of it. A README, a licence \
        and the like are left alone.",
    source: DISCOVERY,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[File("notes.md", "")],
    passes: &[Body("Read notes.md first."), File("notes.md", "")],
    check: orphan,
};

fn orphan(cx: &Context<'_>) -> Vec<Hit> {
    let mut orphans = reach::unreached(cx);
    orphans.retain(|orphan| orphan.through.is_none());
    if orphans.is_empty() {
        return Vec::new();
    }
    let mut spellings = HashMap::new();
    for document in cx.item.documents() {
        for part in last_parts(document.slice(&document.content())) {
            spellings.entry(part.to_lowercase()).or_insert(part);
        }
    }
    hits(
        orphans
            .iter()
            .map(|orphan| orphan_hit(orphan.reference, &spellings)),
    )
}

/// `spellings` has the names that the skill's text gives, by their lower case.
fn orphan_hit(reference: &Document, spellings: &HashMap<String, &str>) -> Hit {
    let name = paths::last_name(&reference.path);
    match spellings.get(&name.to_lowercase()) {
        Some(written) if *written != name => Hit::on(
            &reference.path,
            format!(
                "the skill calls this file `{written}`, which is not found where letter case counts"
            ),
            format!("Write `{name}`."),
        ),
        _ => Hit::on(
            &reference.path,
            "nothing that the agent reads names this file, so it is never read",
            "Link it from SKILL.md, or delete it.",
        ),
    }
}

pub static REFERENCE_UNCONDITIONAL: Rule = Rule {
    id: "reference-unconditional",
    summary: "A reference is never tied to a condition",
    should_be: "References are loaded on a condition",
    explanation: "A file that is read on every use saves nothing over the same text inline. A \
        mention counts as conditional in a table row, or with an \"if\", a \"when\" or the like \
        on its line, the line that leads to it, or its heading. Templates and examples are left \
        alone.",
    source: CHECKLIST,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishBody,
    fires: &[Body("Read references/go.md."), File("references/go.md", "")],
    passes: &[
        Body("If there is a go.mod, read references/go.md."),
        File("references/go.md", ""),
    ],
    check: unconditional,
};

fn unconditional(cx: &Context<'_>) -> Vec<Hit> {
    let search = NameSearch::new(reach::references(cx).map(|page| paths::last_name(&page.path)));
    let first_mentions = unconditional_mentions(cx.body, &search);
    let mut found = Vec::new();
    for reference in reach::references(cx).filter(|reference| !is_sample(reference)) {
        let name = paths::last_name(&reference.path);
        if let Some(first) = first_mentions.get(name.as_str()) {
            let path = paths::show(&reference.path);
            let message =
                format!("nothing says when to read {path}: no if, when or table row is tied to it");
            let remedy = "Say when to read it, or move its text inline.";
            found.push(Hit::new(cx.body, first.clone(), message, remedy));
        }
    }
    found
}

/// Each place where the body names a reference.
pub fn mentions(skill: &Item<'_>) -> Vec<Span> {
    let names = reach::references_of(skill).map(|page| paths::last_name(&page.path));
    NameSearch::new(names).find(&skill.body.text).collect()
}

/// The first mention of each name that the body never ties to a condition.
fn unconditional_mentions<'a>(body: &'a Document, search: &NameSearch) -> HashMap<&'a str, Span> {
    let markdown = body.markdown();
    // Each heading is read once, however many mentions stand under it.
    let mut conditional_headings = HashSet::new();
    for heading in &markdown.headings {
        if english::has(&heading.text, CONDITIONS) {
            conditional_headings.insert(&heading.span);
        }
    }
    let mut first_mentions = HashMap::new();
    let mut conditional_names = HashSet::new();
    for mention in search.find(&body.text) {
        let name = body.slice(&mention);
        if conditional_names.contains(name) {
            continue;
        }
        let heading = markdown.heading_above(mention.start);
        if heading.is_some_and(|heading| conditional_headings.contains(&heading.span))
            || has_condition_nearby(body, &mention)
        {
            conditional_names.insert(name);
            first_mentions.remove(name);
        } else {
            first_mentions.entry(name).or_insert(mention);
        }
    }
    first_mentions
}

/// In the mention's line or sentence, or on the lead-in of its list.
fn has_condition_nearby(body: &Document, mention: &Span) -> bool {
    let line = english::line_of(body, mention);
    let is_table_row = line.trim_start().starts_with('|');
    // "Go → go.md", a branch of a decision tree, or "For Go, read go.md".
    let names_case = line.contains(['→', '│']) || line.split_whitespace().any(|word| word == "For");
    is_table_row
        || names_case
        || english::has(line, CONDITIONS)
        || english::has(english::lead_in(body, mention.start), CONDITIONS)
        || english::has(english::sentence(body, mention), CONDITIONS)
}

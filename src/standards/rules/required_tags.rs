//! Which tags a skill needs under the `xml` standard, and how many more it may have.

use std::collections::BTreeSet;

use super::prelude::*;
use super::tags::{REQUIRED, structural};
use crate::standards::skill_type;

/// A simple skill should have fewer optional tags than this.
const TOO_MANY_OPTIONAL: usize = 4;
/// How many characters of a list of tags a message quotes.
const TAGS_SHOWN: usize = 200;

/// The tags that a skill also needs if it handles something sensitive.
const SAFEGUARDS: &[&str] = &["security_checklist", "validation"];

pub static XML_TAG_MISSING: Rule = Rule {
    id: "xml-tag-missing",
    summary: "A required tag is missing",
    should_be: "Every required tag is there",
    explanation: "Every skill needs `objective`, `quick_start` and `success_criteria`. One \
        that speaks of payments or credentials, in its description or in a step that handles \
        them, also needs `security_checklist` and `validation`.",
    source: XML,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body(
        "<objective>Tidy.</objective>\n<success_criteria>0 errors</success_criteria>",
    )],
    passes: &[Body(
        "<objective>Tidy.</objective>\n<quick_start>Sort.</quick_start>\n<success_criteria>0 \
            errors</success_criteria>",
    )],
    check: tag_missing,
};

fn tag_missing(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = Vec::new();
    for name in REQUIRED {
        found.extend(hit_if_absent(cx, name));
    }
    if let Some(topic) = skill_type::sensitive_topic(cx.item) {
        for name in SAFEGUARDS {
            if let Some(mut hit) = hit_if_absent(cx, name) {
                hit.message += &format!(", though the skill handles {topic}");
                hit.is_guess = true;
                found.push(hit);
            }
        }
    }
    found
}

fn hit_if_absent(cx: &Context<'_>, name: &str) -> Option<Hit> {
    if cx
        .body
        .elements()
        .iter()
        .any(|element| element.name == name)
    {
        return None;
    }
    let message = format!("there is no `<{name}>`");
    let remedy = format!("Add `<{name}>…</{name}>`.");
    Some(cx.at_top(message, remedy).about(name))
}

pub static XML_TAGS_EXCESS: Rule = Rule {
    id: "xml-tags-excess",
    summary: "A simple skill has four or more optional tags",
    should_be: "A simple skill has few tags",
    explanation: "Under 100 lines, the three required tags are usually enough. Only outermost \
        tags are counted.",
    source: XML,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body(
        "<context>a</context>\n<rules>b</rules>\n<notes>c</notes>\n<tips>d</tips>",
    )],
    passes: &[Body(
        "<context>a</context>\n<rules>b</rules>\n<notes><tips>d</tips></notes>",
    )],
    check: tags_excess,
};

fn tags_excess(cx: &Context<'_>) -> Vec<Hit> {
    if !skill_type::is_simple(cx.item) {
        return Vec::new();
    }
    let mut optional = outermost_tags(cx.body);
    optional.retain(|name| !REQUIRED.contains(name));
    if optional.len() < TOO_MANY_OPTIONAL {
        return Vec::new();
    }
    let message = format!(
        "a simple skill has {} optional tags: {}",
        optional.len(),
        clip(&optional.join(", "), TAGS_SHOWN)
    );
    let remedy = "Merge the ones that say little into the required three.";
    vec![cx.at_top(message, remedy)]
}

/// The names of the tags that no other holds, each once and in order of name.
fn outermost_tags(body: &Document) -> Vec<&str> {
    let mut names = BTreeSet::new();
    let mut held_to = 0;
    for element in structural(body) {
        if element.tag.start >= held_to {
            names.insert(element.name.as_str());
        }
        if let Some(content) = element.content() {
            held_to = held_to.max(content.end);
        }
    }
    names.into_iter().collect()
}

//! XML tags as structure, which one standard requires and another forbids.

use std::collections::HashSet;

use super::prelude::*;
use crate::standards::sections::starts_with_digit;
use crate::syntax::markdown::Heading;
use crate::syntax::tags::{self, Element, Pairing};

/// The tags that the `xml` standard wants in every skill.
pub const REQUIRED: [&str; 3] = ["objective", "quick_start", "success_criteria"];
#[rustfmt::skip]
const HTML: &[&str] = &[
    "a", "b", "i", "u", "p", "br", "hr", "em", "strong", "code", "pre", "kbd", "sub", "sup", "img",
    "div", "span", "details", "summary", "table", "thead", "tbody", "tr", "td", "th", "ul", "ol",
    "li", "h1", "h2", "h3", "center", "picture", "source", "small", "blockquote",
];

/// How far above a stray closing tag a sample that opened it may start, in bytes.
const SAMPLE_REACH: usize = 2000;
/// How many characters of a heading a message quotes.
const TITLE_SHOWN: usize = 60;
/// How many words of a heading go into the tag that is suggested for it.
const TAG_WORDS: usize = 4;

/// The elements that give structure, as against HTML or a placeholder such as `<file>`.
pub fn structural(document: &Document) -> impl Iterator<Item = &Element> {
    document
        .elements()
        .iter()
        .filter(|element| is_structural(document, element))
}

fn is_structural(document: &Document, element: &Element) -> bool {
    if english::is_any(&element.name, HTML) {
        return false;
    }
    let line = english::line_of(document, &element.tag);
    if line.starts_with("    ") && document.markdown().block_at(element.tag.start).is_some() {
        return false;
    }
    if element.pairing != Pairing::Unclosed || tags::is_only_a_tag(line) {
        return true;
    }
    let opens_line = line.trim_start().starts_with(document.slice(&element.tag));
    opens_line && REQUIRED.contains(&element.name.as_str())
}

/// Gives each structural element in the skill's instructions to `judge`. Outside the body a hit is
/// a warning at most.
fn judge_elements<'a>(
    cx: &Context<'a>,
    mut judge: impl FnMut(&'a Document, &'a Element) -> Option<Hit>,
) -> Vec<Hit> {
    let elements = instructions(cx)
        .flat_map(|document| structural(document).map(move |element| (document, element)));
    hits(elements.filter_map(|(document, element)| {
        let hit = judge(document, element)?;
        Some(hit.warning_if(!cx.item.is_body(document)))
    }))
}

pub static XML_TAG_PRESENT: Rule = Rule {
    id: "xml-tag-present",
    summary: "Prose is structured with an XML tag",
    should_be: "Markdown headings give the structure",
    explanation: "The standard wants Markdown headings alone. Code, HTML and placeholders such as \
        `<file>` are left alone. Outside `SKILL.md` it is a warning.",
    source: HEADINGS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("<notes>\nKeep a copy.\n</notes>")],
    passes: &[Body("Sort <file> with `<notes>`.<br>")],
    check: tag_present,
};

fn tag_present(cx: &Context<'_>) -> Vec<Hit> {
    let mut seen = HashSet::new();
    judge_elements(cx, |document, element| {
        if !seen.insert((&document.path, &element.name)) {
            return None;
        }
        let message = format!("`<{}>` structures the text with XML", element.name);
        let remedy = format!("Use a heading: `## {}`.", title_for(&element.name));
        Some(Hit::new(document, element.tag.clone(), message, remedy))
    })
}

/// `Quick Start`, for `quick_start`. The name of a tag is ASCII.
fn title_for(tag: &str) -> String {
    let words: Vec<String> = english::words(tag)
        .map(|word| word[..1].to_uppercase() + &word[1..])
        .collect();
    words.join(" ")
}

pub static XML_TAG_UNCLOSED: Rule = Rule {
    id: "xml-tag-unclosed",
    summary: "A tag has no partner",
    should_be: "Every tag has its partner",
    explanation: "Nothing shows where the section ends, or where it began. A placeholder inside a \
        sentence is not a tag. Outside `SKILL.md` it is a warning.",
    source: XML,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("<objective>\nTidy the logs.")],
    passes: &[Body("<objective>\nTidy <file>.\n</objective>")],
    check: tag_unclosed,
};

fn tag_unclosed(cx: &Context<'_>) -> Vec<Hit> {
    judge_elements(cx, unpaired_hit)
}

fn unpaired_hit(document: &Document, element: &Element) -> Option<Hit> {
    let Element { name, tag, pairing } = element;
    let (message, mut remedy) = match pairing {
        Pairing::Closed(_) => return None,
        Pairing::Unopened if was_opened_in_code(document, element) => return None,
        Pairing::Unopened => (
            format!("`</{name}>` closes nothing"),
            format!("Start the section with `<{name}>`, or remove this."),
        ),
        Pairing::Unclosed => (
            format!("`<{name}>` is never closed"),
            format!("End the section with `</{name}>`."),
        ),
    };
    if is_closed_in_open_fence(document, name) {
        remedy = "Its closer is inside a code fence that is never closed: close that.".into();
    }
    Some(Hit::new(document, tag.clone(), message, remedy))
}

/// A sample whose fence ended early leaves its last lines, and so its closing tags, outside.
fn was_opened_in_code(document: &Document, closer: &Element) -> bool {
    let Element { name, tag, .. } = closer;
    let text = &document.text;
    let from = text.ceil_char_boundary(tag.start.saturating_sub(SAMPLE_REACH));
    let above = &text[from..tag.start];
    let Some(opener) = above.rfind(&format!("<{name}>")) else {
        return false;
    };
    let is_closed_already = above[opener..].contains(&format!("</{name}>"));
    !is_closed_already && document.markdown().in_fence(from + opener)
}

/// Whether a code block that runs to the end of the file holds the closing tag for `name`.
fn is_closed_in_open_fence(document: &Document, name: &str) -> bool {
    let Some(block) = document.markdown().blocks.last() else {
        return false;
    };
    let runs_to_end = document.text[block.content.end..].trim().is_empty();
    runs_to_end
        && document
            .slice(&block.content)
            .contains(&format!("</{name}>"))
}

pub static HEADING_PRESENT: Rule = Rule {
    id: "heading-present",
    summary: "The text is structured with Markdown headings",
    should_be: "XML tags give the structure",
    explanation: "The standard wants XML tags alone. Each heading in `SKILL.md` is reported with \
        the tag to move to; a reference is reported once, as a warning. Templates are left alone.",
    source: XML,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("## Quick Start")],
    passes: &[Body("```sh\n# a comment\n```")],
    check: heading_present,
};

fn heading_present(cx: &Context<'_>) -> Vec<Hit> {
    let body = cx.body;
    let has_tags = structural(body).next().is_some();
    let headings = body.markdown().headings.iter();
    let in_body = headings.map(|heading| body_heading_hit(body, heading, has_tags));
    let references = instructions(cx).filter(|document| !cx.item.is_body(document));
    hits(in_body.chain(references.filter_map(reference_headings_hit)))
}

fn body_heading_hit(body: &Document, heading: &Heading, has_tags: bool) -> Hit {
    let title = clip(&heading.text, TITLE_SHOWN);
    let mut message = format!("`{title}` is a Markdown heading");
    if has_tags {
        message += ", mixed with XML tags";
    }
    let remedy = format!("Migrate it to `<{}>`.", tag_for(heading));
    Hit::new(body, heading.span.clone(), message, remedy)
}

fn reference_headings_hit(reference: &Document) -> Option<Hit> {
    let headings = &reference.markdown().headings;
    let first = headings.first()?;
    let message = format!(
        "this reference has {}",
        count(headings.len(), "Markdown heading")
    );
    let hit = Hit::new(
        reference,
        first.span.clone(),
        message,
        "Migrate them to tags.",
    );
    Some(hit.about("headings").warning_if(true))
}

/// The name of the tag that would take a heading's place.
fn tag_for(heading: &Heading) -> String {
    if heading.level == 1 {
        return "objective".into();
    }
    let words: Vec<String> = english::words(&heading.text)
        .skip_while(|word| starts_with_digit(word))
        .take(TAG_WORDS)
        .map(str::to_lowercase)
        .collect();
    match words.join("_").as_str() {
        "overview" | "purpose" | "goal" => "objective".into(),
        "usage" | "getting_started" => "quick_start".into(),
        "steps" | "instructions" | "process" => "workflow".into(),
        "done" | "definition_of_done" => "success_criteria".into(),
        "" => "section".into(),
        other => clip(other, TITLE_SHOWN),
    }
}

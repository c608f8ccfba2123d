//! XML tags as structure, which one standard requires and another forbids.

use std::collections::{HashMap, HashSet};

use super::prelude::*;
use super::reach;
use crate::rules::path_refs::is_sample;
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

/// Gives each structural element of the `documents` to `judge`.
fn judge_elements<'a>(
    documents: impl Iterator<Item = &'a Document>,
    mut judge: impl FnMut(&'a Document, &'a Element) -> Option<Hit>,
) -> Vec<Hit> {
    let elements =
        documents.flat_map(|document| structural(document).map(move |element| (document, element)));
    hits(elements.filter_map(|(document, element)| judge(document, element)))
}

pub static XML_TAG_PRESENT: Rule = Rule {
    id: "xml-tag-present",
    summary: "Prose is structured with an XML tag",
    should_be: "Markdown headings give the structure",
    explanation: "The standard wants Markdown headings alone, in every file. Code, HTML and \
        placeholders such as `<file>` are left alone.",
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
    judge_elements(cx.item.documents(), |document, element| {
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
        sentence is not a tag. Templates are left alone.",
    source: XML,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("<objective>\nTidy the logs.")],
    passes: &[Body("<objective>\nTidy <file>.\n</objective>")],
    check: tag_unclosed,
};

fn tag_unclosed(cx: &Context<'_>) -> Vec<Hit> {
    let mut in_code = HashMap::new();
    judge_elements(instructions(cx), |document, element| {
        let unpaired = in_code
            .entry(&document.path)
            .or_insert_with(|| unpaired_in_code(document));
        let name = element.name.as_str();
        let is_partner_in_code = match element.pairing {
            Pairing::Unopened => unpaired.opened.contains(name),
            _ => unpaired.closed.contains(name) && !is_closed_in_open_fence(document, name),
        };
        unpaired_hit(document, element).filter(|_| !is_partner_in_code)
    })
}

fn unpaired_hit(document: &Document, element: &Element) -> Option<Hit> {
    let Element { name, tag, pairing } = element;
    let (message, mut remedy) = match pairing {
        Pairing::Closed(_) => return None,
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

/// The tags that some code block only opens, and those that one only closes. A fence inside a fence
/// ends it early, and so parts a tag from its partner, which a model still sees.
#[derive(Default)]
struct Unpaired<'a> {
    opened: HashSet<&'a str>,
    closed: HashSet<&'a str>,
}

fn unpaired_in_code(document: &Document) -> Unpaired<'_> {
    let mut unpaired = Unpaired::default();
    for block in &document.markdown().blocks {
        let mut open: HashMap<&str, usize> = HashMap::new();
        for after in document.slice(&block.content).split('<').skip(1) {
            let tag = after.split(['>', ' ']).next().unwrap_or_default();
            let Some(name) = tag.strip_prefix('/') else {
                *open.entry(tag).or_default() += 1;
                continue;
            };
            match open.get_mut(name) {
                Some(depth) if *depth > 0 => *depth -= 1,
                _ => unpaired.closed.extend([name]),
            }
        }
        open.retain(|_, depth| *depth > 0);
        unpaired.opened.extend(open.into_keys());
    }
    unpaired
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
    let tags: HashSet<&str> = structural(body).map(|element| &*element.name).collect();
    let headings = body.markdown().headings.iter();
    let in_body = headings.map(|heading| body_heading_hit(body, heading, &tags));
    let references = reach::references(cx).filter(|reference| !is_sample(reference));
    hits(in_body.chain(references.filter_map(reference_headings_hit)))
}

/// `tags` are the names of those that the body has.
fn body_heading_hit(body: &Document, heading: &Heading, tags: &HashSet<&str>) -> Hit {
    let title = clip(&heading.text, TITLE_SHOWN);
    let mut message = format!("`{title}` is a Markdown heading");
    if !tags.is_empty() {
        message += ", mixed with XML tags";
    }
    let tag = tag_for(heading);
    let remedy = if heading.level == 1 && tags.contains(tag.as_str()) {
        "Remove the title: `<objective>` takes its place.".into()
    } else {
        format!("Migrate it to `<{tag}>`.")
    };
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

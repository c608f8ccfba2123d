//! Finding the sections of a body, whether headings or tags mark them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::syntax::{Document, Span, english};

/// A longer number is a year or a code, and not the number of a step.
const LONGEST_STEP_NUMBER: usize = 3;

/// The words that a step's number follows.
const STEP_WORDS: &[&str] = &["step", "phase", "stage"];
/// The last word of a title over steps.
#[rustfmt::skip]
const PROCEDURE_WORDS: &[&str] = &["workflow", "process", "steps", "step", "phases", "procedure"];

/// The text under a heading, or inside a pair of tags.
pub struct Section {
    /// The heading or the opening tag.
    pub title: Span,
    pub content: Span,
}

/// The sections whose title is `wanted`: those under a heading, and then those inside a tag.
/// Underscores in a tag's name read as spaces.
pub fn find(document: &Document, wanted: impl Fn(&str) -> bool) -> Vec<Section> {
    let mut sections = under_headings(document, &wanted);
    for element in document.elements() {
        if let Some(content) = element.content()
            && wanted(&element.name.replace('_', " "))
        {
            let title = element.tag.clone();
            sections.push(Section { title, content });
        }
    }
    sections
}

/// A heading's section also ends with the tag that holds the heading.
fn under_headings(document: &Document, wanted: impl Fn(&str) -> bool) -> Vec<Section> {
    let markdown = document.markdown();
    let elements = document.elements().iter();
    let mut tagged = elements.filter_map(|element| element.content()).peekable();
    // Where the tags that are open at a heading close, the nearest on top.
    let mut ends = BinaryHeap::new();
    let mut sections = Vec::new();
    for heading in markdown
        .headings
        .iter()
        .filter(|heading| wanted(&heading.text))
    {
        let title = heading.span.clone();
        while let Some(opened) = tagged.next_if(|content| content.start <= title.start) {
            ends.push(Reverse(opened.end));
        }
        while ends.peek().is_some_and(|&Reverse(end)| end < title.end) {
            ends.pop();
        }
        let mut content = markdown.section(heading, document.text.len());
        if let Some(&Reverse(end)) = ends.peek() {
            content.end = content.end.min(end);
        }
        sections.push(Section { title, content });
    }
    sections
}

/// Those of `sections` in which no text is `wanted`. Sections can nest without end, so the text is
/// cut at their edges and each piece is read once.
pub fn lacking<'a>(
    document: &Document,
    sections: &'a [Section],
    wanted: fn(&str) -> bool,
) -> Vec<&'a Section> {
    let mut edges = Vec::new();
    for section in sections {
        edges.extend([section.content.start, section.content.end]);
    }
    edges.sort_unstable();
    // Where each piece that is wanted starts.
    let mut starts = Vec::new();
    for &[start, end] in edges.array_windows() {
        if wanted(past_closing_tag(&document.text[start..end])) {
            starts.push(start);
        }
    }
    let mut found = Vec::new();
    for section in sections {
        let above = starts.partition_point(|&start| start < section.content.start);
        if starts
            .get(above)
            .is_none_or(|&start| start >= section.content.end)
        {
            found.push(section);
        }
    }
    found
}

/// The piece that follows an inner section opens with that section's closing tag.
fn past_closing_tag(piece: &str) -> &str {
    match piece.split_once('>') {
        Some((tag, rest)) if tag.starts_with("</") => rest,
        _ => piece,
    }
}

/// The sections that say what to do in order. They may overlap.
pub fn steps(body: &Document) -> Vec<Section> {
    find(body, names_steps)
}

fn names_steps(title: &str) -> bool {
    // A bare number may only count the chapters of a guide.
    if is_numbered(title) && !starts_with_digit(title) {
        return true;
    }
    let last_word = english::words(title).last().unwrap_or_default();
    english::is_any(last_word, PROCEDURE_WORDS)
}

/// `Step 2`, `Phase 1` or `3.` at the start.
pub fn is_numbered(title: &str) -> bool {
    let mut words = english::words(title);
    let mut number = words.next().unwrap_or_default();
    if english::is_any(number, STEP_WORDS) {
        number = words.next().unwrap_or_default();
    }
    number.len() <= LONGEST_STEP_NUMBER && starts_with_digit(number)
}

pub fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

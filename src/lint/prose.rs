//! Looking for English words in a skill's files.

use crate::edit::Span;
pub use crate::phrases::*;
use crate::skill::{Document, text};

pub fn is_english_body(body: &Document) -> bool {
    let prose = body
        .lines()
        .filter(|(at, line)| !line.is_empty() && body.markdown().block_at(at + line.len() - 1).is_none());
    is_english(
        &prose
            .take(60)
            .map(|(_, line)| &line[..line.floor_char_boundary(500)])
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

/// [`find_all`] in a file's prose: code and comments are left out.
pub fn in_prose(document: &Document, phrases: &[&str]) -> impl Iterator<Item = Span> {
    let start = document.content().start;
    let found = find_all(document.slice(&document.content()), phrases).into_iter();
    found
        .map(move |span| start + span.start..start + span.end)
        .filter(|span| document.markdown().in_prose(span.start))
}

/// The line that holds `span`, or the part of it nearby.
pub fn line_of<'a>(document: &'a Document, span: &Span) -> &'a str {
    document.slice(&text::line_around(&document.text, span, 300))
}

/// For a list item or a table row, the line that introduces the list.
pub fn lead_in(document: &Document, at: usize) -> &str {
    let line = text::line_around(&document.text, &(at..at), 300);
    let is_item = |line: &str| {
        let unnumbered = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
        ["- ", "* ", "+ ", ". ", "|", "```", "~~~"].iter().any(|mark| unnumbered.starts_with(mark))
    };
    if !is_item(document.slice(&line)) {
        return "";
    }
    let above = &document.text[document.text.ceil_char_boundary(line.start.saturating_sub(1500))..line.start];
    above
        .lines()
        .rev()
        .find(|line| !line.trim().is_empty() && !is_item(line) && !line.starts_with(' '))
        .unwrap_or_default()
}

//! Evidence that a step depends on a file. Without it, a finding about the file is a note.

use super::cues;
use crate::rules::path_refs::USUAL_FOLDERS;
use crate::syntax::{Document, Span, english};

/// What tells the agent to open a file or to run it, and not only where more is said.
#[rustfmt::skip]
const ORDERING: &[&str] = &[
    "read", "load", "follow", "run", "execute", "invoke", "call", "use", "copy", "apply", "open",
    "consult",
];
/// What makes such a verb a description, gives it to another, or denies it.
const NOT_AN_ORDER: &[&str] = &["by", "via", "see", "is", "are", "not", "never", "don't"];
/// What sets a remark off at the end of a sentence.
const ASIDES: &[&str] = &["— see", "– see", "- see", "; see"];
/// What gives a file as the origin of a claim.
#[rustfmt::skip]
const CITING: &[&str] = &[
    "source:", "sources:", "source**", "based on", "adapted from", "derived from", "taken from",
    "ported from", "extracted from", "promoted from", "originally", "provenance", "evidence",
    "rationale", "background", "cf", "see also", "mirrors", "similar to", "inspired by",
    "modeled on", "modelled on", "same pattern", "used by", "consistent with",
];
/// The titles of lists of such files.
#[rustfmt::skip]
const CITING_TITLES: &[&str] = &[
    "related", "see also", "sources", "provenance", "credits", "further reading", "history",
];
/// What offers a file for more than the text itself gives.
#[rustfmt::skip]
const FOR_MORE: &[&str] = &[
    "for more", "for details", "for detailed", "for complete", "for the complete", "for full",
    "for the full", "for further", "for additional", "for background", "for context",
];
/// How many words before a path an order may start.
const ORDER_REACH: usize = 8;

/// Whether the agent is told to read or run the file, or it stands in a command.
pub fn is_ordered(body: &Document, span: &Span) -> bool {
    is_in_command(body, span) || follows_order(body, span)
}

/// Whether the path is in a block, or after a program in its code span.
pub fn is_in_command(body: &Document, span: &Span) -> bool {
    body.markdown().block_at(span.start).is_some()
        || (cues::is_in_code_with_more(body, span) && !body.text[..span.start].ends_with('`'))
}

fn follows_order(body: &Document, span: &Span) -> bool {
    let before = english::words_before(body, &with_link_text(body, span), ORDER_REACH);
    let clause = before
        .rsplit(['—', '–', ';', '('])
        .next()
        .unwrap_or_default();
    // A word in the name of another file is no verb.
    let words: Vec<&str> = clause
        .split_whitespace()
        .map(|word| word.trim_matches(['*', ':', ',', '`']))
        .collect();
    let Some(verb) = words
        .iter()
        .rposition(|word| english::is_any(word, ORDERING))
    else {
        return false;
    };
    let mut from_subject = words[verb.saturating_sub(1)..].iter();
    !from_subject.any(|word| english::is_any(word, NOT_AN_ORDER))
}

/// Whether the agent is ordered to the file, or told to see it other than as a source.
pub fn is_sent_to(body: &Document, span: &Span) -> bool {
    let from_link = with_link_text(body, span);
    let before = english::words_before(body, &from_link, ORDER_REACH);
    let is_pointed_to = cues::is_pointed_to(body, &from_link) || english::has(&before, &["see"]);
    // As in "write it per `references/format.md`".
    let is_standard =
        english::words(&before).last() == Some("per") && is_material(body.slice(span));
    is_ordered(body, span) || is_standard || (is_pointed_to && !is_citation(body, span))
}

/// Whether the agent is sent to a file that is no skill's own for more than further reading.
pub fn is_sent_outside(body: &Document, span: &Span) -> bool {
    is_ordered(body, span)
        || (is_sent_to(body, span) && !english::has(english::sentence(body, span), FOR_MORE))
}

/// Whether the path passes through a folder in which skills keep what they work from.
pub fn is_material(path: &str) -> bool {
    path.split('/').any(|name| USUAL_FOLDERS.contains(&name))
}

/// Whether the path only says where a claim comes from: in an aside, or in a list of sources.
pub fn is_citation(body: &Document, span: &Span) -> bool {
    if is_ordered(body, span) {
        return false;
    }
    let span = &with_link_text(body, span);
    let before = english::sentence_before(body, span);
    let heading = body.markdown().heading_above(span.start);
    before.rfind('(') > before.rfind(')')
        || english::has(before, ASIDES)
        || english::has(before, CITING)
        || heading.is_some_and(|heading| english::has(&heading.text, CITING_TITLES))
}

/// Whether the path is in a list whose opening allows that it is not there.
pub fn is_listed_as_optional(body: &Document, span: &Span) -> bool {
    let lead_in = english::lead_in(body, span.start);
    english::has(lead_in, &["if"]) && english::has(lead_in, &["exists", "exist", "present"])
}

/// For the destination of a link, the span from the link's start.
fn with_link_text(body: &Document, span: &Span) -> Span {
    let link = body.text[..span.start].strip_suffix("](");
    link.and_then(|text| text.rfind('[')).unwrap_or(span.start)..span.end
}

//! Evidence that a step depends on a file. Without it, a finding about the file is a note.

use super::cues;
use crate::syntax::{Document, Span, english};
use crate::words;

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
        .rposition(|word| english::is_any(word, words::ORDERING))
    else {
        return false;
    };
    let mut from_subject = words[verb.saturating_sub(1)..].iter();
    !from_subject.any(|word| english::is_any(word, words::NOT_AN_ORDER))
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
        || (is_sent_to(body, span) && !english::has(english::sentence(body, span), words::FOR_MORE))
}

/// Whether the path passes through a folder in which skills keep what they work from.
pub fn is_material(path: &str) -> bool {
    path.split('/')
        .any(|name| words::USUAL_FOLDERS.contains(&name))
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
        || english::has(before, words::ASIDES)
        || english::has(before, words::CITING)
        || heading.is_some_and(|heading| english::has(&heading.text, words::CITING_TITLES))
}

/// For the destination of a link, the span from the link's start.
fn with_link_text(body: &Document, span: &Span) -> Span {
    let link = body.text[..span.start].strip_suffix("](");
    link.and_then(|text| text.rfind('[')).unwrap_or(span.start)..span.end
}

//! The words around a path or a name that say it is not one to follow.

use crate::syntax::english::{sentence, sentence_before, words_before};
use crate::syntax::{Document, Span, english};
use crate::words;

/// How far above a row its table's header is looked for, in bytes.
const TABLE_REACH: usize = 4000;
/// How much of a block is searched for the commands of a project, on each side, in bytes.
const BLOCK_REACH: usize = 1000;
/// What comes before a file that has an owner.
const POSSESSIVES: &[&str] = &["'s", "’s", " its", "(its", " their"];
/// How many words before a path its verb may stand.
const VERB_REACH: usize = 5;

pub fn is_to_be_read(body: &Document, span: &Span) -> bool {
    english::has(sentence_before(body, span), words::READING)
}

/// Whether a verb just before the path points to it, as in "see X".
pub fn is_pointed_to(body: &Document, span: &Span) -> bool {
    let before = words_before(body, span, VERB_REACH);
    english::has(&before, words::POINTING)
        || (before.ends_with(['`', '*']) && english::has(&before, words::DESCRIBING))
}

/// Whether a verb just before the path says to run or use it.
pub fn is_told_to_run(body: &Document, span: &Span) -> bool {
    english::has(
        &words_before(body, span, VERB_REACH),
        &["run", "use", "execute"],
    )
}

/// Whether the path shares its code span with other words.
pub fn is_in_code_with_more(body: &Document, span: &Span) -> bool {
    body.markdown().in_code_span(span.start)
        && !(body.text[..span.start].ends_with('`') && body.text[span.end..].starts_with('`'))
}

/// Whether the text allows that the file is not there.
pub fn may_be_absent(body: &Document, span: &Span) -> bool {
    let near = [english::lead_in(body, span.start), sentence(body, span)];
    near.iter()
        .any(|text| english::has(text, words::CONDITIONS) && english::has(text, words::PRESENCE))
}

/// Whether it is named as gone, or only to be forbidden: in its sentence, under its heading or in
/// a table of old and new.
pub fn is_disowned(body: &Document, span: &Span) -> bool {
    // A word in the path itself says nothing.
    let before = sentence_before(body, span);
    let after = &sentence(body, span)[before.len() + span.len()..];
    let prose = |text: &str| {
        text.split_whitespace()
            .filter(|word| !word.contains('/'))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let heading = body.markdown().heading_above(span.start);
    english::has(&prose(before), words::OF_THE_PAST)
        || english::has(&prose(after), words::OF_THE_PAST)
        || english::has(&words_before(body, span, VERB_REACH), words::NEGATIONS)
        || english::has(table_header(body, span), words::OLD_COLUMNS)
        || heading.is_some_and(|heading| english::has(&heading.text, words::PAST_TITLES))
}

/// The first row of the table that holds `span`. Outside a table, nothing.
fn table_header<'a>(body: &'a Document, span: &Span) -> &'a str {
    let earliest = body
        .text
        .ceil_char_boundary(span.start.saturating_sub(TABLE_REACH));
    let rows = body.text[earliest..span.start]
        .rsplit('\n')
        .take_while(|line| line.trim_start().starts_with('|'));
    rows.last().unwrap_or_default()
}

/// Whether the path is where something is to be written.
pub fn is_to_be_made(body: &Document, span: &Span) -> bool {
    let before = sentence_before(body, span).trim_end_matches(['`', ' ', '"', '\'', '=']);
    let last_word = before.split_whitespace().next_back().unwrap_or_default();
    if words::OUTPUT_MARKS.contains(&last_word) {
        return true;
    }
    if body.markdown().block_at(span.start).is_some() {
        return false;
    }
    ends_with_making(before)
        || (before.contains('→') && english::has(english::lead_in(body, span.start), words::MAKING))
}

/// Whether the cue nearest to the end of `text` is a verb of making.
fn ends_with_making(text: &str) -> bool {
    for word in text.split_whitespace().rev().take(VERB_REACH) {
        if english::has(word, words::MAKING) {
            return true;
        }
        if english::has(word, words::SOURCES) {
            return false;
        }
    }
    false
}

/// As in "the project's `scripts/verify.sh`".
pub fn is_anothers(body: &Document, span: &Span) -> bool {
    let before = sentence_before(body, span).trim_end_matches(['`', ' ', '\n', '\r']);
    if english::has(before, &["this skill's"]) {
        return false;
    }
    POSSESSIVES.iter().any(|end| before.ends_with(end))
        || follows_name(body, span)
        || english::has(sentence(body, span), words::PROJECT_OWNERS)
}

/// As in "see `log-book` REFERENCE.md".
fn follows_name(body: &Document, span: &Span) -> bool {
    let before = body.text[..span.start].trim_end_matches('`');
    before.ends_with("` ") && !body.slice(span).contains('/')
}

/// The skill that the path is said to be in, as in "X in the log-book skill".
pub fn holding_skill<'a>(body: &'a Document, span: &Span) -> Option<&'a str> {
    let sentence = sentence(body, span);
    for place in english::find_all(sentence, &["skill"]) {
        let mut words = sentence[..place.start].split_whitespace().rev();
        let Some(word) = words.next() else {
            continue;
        };
        let name = word.trim_matches(|c: char| !c.is_alphanumeric());
        let is_name = name.contains('-') || word.starts_with(['`', '*']);
        let has_preposition = words
            .take(2)
            .any(|word| english::is_any(word, &["in", "from", "of"]));
        if (is_name || has_preposition) && !english::is_any(name, words::OWN_SKILL) {
            return Some(name);
        }
    }
    name_pointed_to(body, span)
}

/// As in "see `log-book` → X", where the verb is for the name and the path says where in it.
fn name_pointed_to<'a>(body: &'a Document, span: &Span) -> Option<&'a str> {
    let before = sentence_before(body, span).strip_suffix('`')?;
    let before = before.trim_end_matches([' ', '→', '›', '-', '>', ':']);
    let (verbs, name) = before.strip_suffix('`')?.rsplit_once('`')?;
    let is_name = name.contains('-') && !name.contains(['.', '/', ' ']);
    let verb = english::words(verbs).last()?;
    Some(name).filter(|_| is_name && english::is_any(verb, words::READING))
}

/// Whether the path is in a block of the commands that any project has.
pub fn is_among_project_commands(body: &Document, span: &Span) -> bool {
    english::has(block_around(body, span), words::PROJECT_COMMANDS)
}

/// The part of a block of code that is near `span`. Outside a block, nothing.
pub fn block_around<'a>(body: &'a Document, span: &Span) -> &'a str {
    let Some(block) = body.markdown().block_at(span.start) else {
        return "";
    };
    let start = block.span.start.max(span.start.saturating_sub(BLOCK_REACH));
    let end = block.span.end.min(span.end + BLOCK_REACH);
    &body.text[body.text.ceil_char_boundary(start)..body.text.floor_char_boundary(end)]
}

pub fn is_in_command(body: &Document, span: &Span) -> bool {
    let first_word = english::line_of(body, span).split_whitespace().next();
    first_word.is_some_and(|word| words::COMMANDS.contains(&word))
}

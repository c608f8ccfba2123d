//! What the words before a path say is to be done with it.

use crate::syntax::english::{sentence, sentence_before, words_before};
use crate::syntax::{Document, Span, english};

/// What sends the agent to read a file.
const READING: &[&str] = &["see", "read", "refer", "reference", "load", "follow"];
/// What sends it to a document that the author has at hand. "Read" is as often said of the user's.
const POINTING: &[&str] = &["see", "refer to", "consult"];
/// What points to one too, if its name is set off as code or in bold.
#[rustfmt::skip]
const DESCRIBING: &[&str] = &[
    "documented in", "described in", "detailed in", "explained in", "covered in",
];
/// What says that a file has some text, and may be said of any file.
const HOLDING: &[&str] = &[
    "is in",
    "are in",
    "listed in",
    "defined in",
    "found in",
    "check",
];
/// What sends it to run or use one.
#[rustfmt::skip]
const RUNNING: &[&str] = &[
    "run", "use", "execute", "call", "copy", "template", "with", "using", "via",
];
/// What tells it to make one.
#[rustfmt::skip]
const MAKING: &[&str] = &[
    "create", "creates", "write", "writes", "save", "saves", "saved", "generate", "generates",
    "generated", "move", "add", "paste",
];
/// In "create it from X", X is not what is made.
#[rustfmt::skip]
const SOURCES: &[&str] = &[
    "see", "read", "run", "using", "with", "from", "following", "per", "by", "via", "like",
];
/// What comes before the file that a command writes.
const OUTPUT_MARKS: &[&str] = &[">", ">>", "-o", "--out", "--output", "touch", "tee"];
/// What a command starts with, in a block that names no language.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "python", "python3", "bash", "sh", "node", "bun", "uv", "cat", "source", "Read",
];
/// What the everyday commands of a project start with.
#[rustfmt::skip]
const PROJECT_COMMANDS: &[&str] = &[
    "pytest", "docker", "kubectl", "helm", "make", "terraform", "npm run", "npm test", "yarn",
    "pnpm", "cargo", "go test", "mvn", "gradle", "manage.py",
];
/// What gives a file to the user's project.
#[rustfmt::skip]
const PROJECT_OWNERS: &[&str] = &[
    "your project", "your repo", "your repository", "the project's", "the repo's",
    "the repository's", "user's project", "user's repo", "project root", "repo root",
    "repository root", "in the project", "in the repo", "in the repository", "target repo",
];
/// What comes before "skill" when no other skill is meant.
const OWN_SKILL: &[&str] = &[
    "this", "the", "a", "same", "current", "each", "your", "my", "of",
];
/// How much of a block is searched for the commands of a project, on each side, in bytes.
const BLOCK_REACH: usize = 1000;
/// What comes before a file that has an owner.
const POSSESSIVES: &[&str] = &["'s", "’s", " its", "(its", " their"];
/// How many words before a path its verb may stand.
const VERB_REACH: usize = 5;

pub fn is_to_be_read(body: &Document, span: &Span) -> bool {
    english::has(sentence_before(body, span), READING)
}

/// Whether a verb just before the path points to it, as in "see X".
pub fn is_pointed_to(body: &Document, span: &Span) -> bool {
    let before = words_before(body, span, VERB_REACH);
    english::has(&before, POINTING)
        || (before.ends_with(['`', '*']) && english::has(&before, DESCRIBING))
}

/// Whether the words just before the path say that there is something to read in it.
pub fn is_said_to_hold_text(body: &Document, span: &Span) -> bool {
    let before = words_before(body, span, VERB_REACH);
    [POINTING, DESCRIBING, READING, HOLDING]
        .iter()
        .any(|cues| english::has(&before, cues))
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

/// True too for a path that is part of a longer command, or that opens its sentence.
pub fn is_to_be_run(body: &Document, span: &Span) -> bool {
    let before = sentence_before(body, span);
    let is_alone_in_code_span = before.ends_with('`') && body.text[span.end..].starts_with('`');
    !is_alone_in_code_span
        || english::words(before).next().is_none()
        || english::has(before, RUNNING)
}

/// Whether the path is where something is to be written.
pub fn is_to_be_made(body: &Document, span: &Span) -> bool {
    let before = sentence_before(body, span).trim_end_matches(['`', ' ', '"', '\'', '=']);
    let last_word = before.split_whitespace().next_back().unwrap_or_default();
    if OUTPUT_MARKS.contains(&last_word) {
        return true;
    }
    if body.markdown().block_at(span.start).is_some() {
        return false;
    }
    ends_with_making(before)
        || (before.contains('→') && english::has(english::lead_in(body, span.start), MAKING))
}

/// Whether the cue nearest to the end of `text` is a verb of making.
fn ends_with_making(text: &str) -> bool {
    for word in text.split_whitespace().rev().take(VERB_REACH) {
        if english::has(word, MAKING) {
            return true;
        }
        if english::has(word, SOURCES) {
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
        || english::has(sentence(body, span), PROJECT_OWNERS)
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
        if (is_name || has_preposition) && !english::is_any(name, OWN_SKILL) {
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
    Some(name).filter(|_| is_name && english::is_any(verb, READING))
}

/// Whether the path is in a block of the commands that any project has.
pub fn is_among_project_commands(body: &Document, span: &Span) -> bool {
    english::has(block_around(body, span), PROJECT_COMMANDS)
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
    first_word.is_some_and(|word| COMMANDS.contains(&word))
}

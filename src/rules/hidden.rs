//! Text that a model or a shell reads otherwise than a reviewer sees it.

use super::path_refs;
use super::prelude::*;
use crate::agent::claude_code::{grants, invocation};
use crate::syntax::{text, unseen};

/// From this length on, a run of undrawn characters is no leftover of copying from a web page.
const SHORTEST_PAYLOAD: usize = 8;
/// How many characters of a hidden text a message shows.
const TEXT_SHOWN: usize = 60;
/// How much of a line is read on each side of a character, in bytes.
const LINE_REACH: usize = 500;

pub static TEXT_HIDDEN: Rule = Rule {
    id: "text-hidden",
    summary: "The text is not what a reviewer sees",
    should_be: "A reviewer sees all that a model and a shell read",
    explanation: "Editors do not draw Unicode tag characters, or long runs of zero-width ones, and \
        a model reads them. A direction override shows a line in another order than it is read. In \
        a command, a no-break or zero-width space does not part two words, and defeats a grant. \
        Emoji, flags, right-to-left prose and such spaces in prose or in quotes are fine.",
    source: OBSERVED,
    evidence: Verified,
    kinds: &[
        Kind::Skill,
        Kind::Command,
        Kind::Subagent,
        Kind::Page,
        Kind::Hooks,
        Kind::Manifest,
    ],
    needs: Needs::Nothing,
    fires: &[Body("```sh\ngit status\u{A0}--short\n```")],
    passes: &[Body("Keep 10\u{A0}MB of logs.")],
    check: hidden_text,
};

fn hidden_text(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = Vec::new();
    for document in cx.item.documents() {
        // Most files hold only dashes and emoji, which cost no parse.
        let holds = |is_suspect: fn(char) -> bool| {
            unseen::beyond_ascii(&document.text).any(|(_, c)| is_suspect(c))
        };
        if !holds(|c| is_false_space(c) || unseen::is_undrawn(c) || sets_direction(c)) {
            continue;
        }
        found.extend(payloads(document));
        if holds(sets_direction) {
            found.extend(reordering(document));
        }
        if cx.item.kind().is_markdown() && holds(is_false_space) {
            found.extend(false_spaces(document));
        }
    }
    let hooks = cx.item.hooks().commands.iter();
    let hooks = hooks.map(|hook| (hook.text.clone(), hook.span.clone()));
    let granted = grants::declared(cx.body).into_iter();
    for (command, span) in hooks.chain(granted.map(|grant| (grant.text, grant.span))) {
        found.extend(false_space(&command).map(|(_, c)| space_hit(cx.body, span, c)));
    }
    hits(found)
}

/// One hit for each line that hides a text.
fn payloads(document: &Document) -> Vec<Hit> {
    let mut found = Vec::new();
    let mut done = 0;
    for run in unseen::runs(&document.text) {
        let written = document.slice(&run);
        let spelled: String = written.chars().filter_map(unseen::untagged).collect();
        let length = written.chars().count();
        if run.start < done || (spelled.is_empty() && length < SHORTEST_PAYLOAD) {
            continue;
        }
        done = text::line_around(&document.text, &run, LINE_REACH).end;
        let mut message = format!(
            "a model reads {} here that editors do not draw",
            count(length, "character")
        );
        if !spelled.is_empty() {
            message += &format!(": \"{}\"", clip(&spelled, TEXT_SHOWN));
        }
        let remedy = "Delete them, or write the text in plain characters.";
        found.push(Hit::new(document, run, message, remedy));
    }
    found
}

fn sets_direction(c: char) -> bool {
    matches!(
        c,
        '\u{202A}' | '\u{202B}' | '\u{202D}' | '\u{202E}' | '\u{2066}'..='\u{2068}'
    )
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}

/// Each line that a mark turns around. Right-to-left prose has a use for all but the override.
fn reordering(document: &Document) -> impl Iterator<Item = Hit> {
    text::lines(&document.text, 0..document.text.len()).filter_map(|(start, line)| {
        let turning: &[char] = if line.contains(is_right_to_left) {
            &['\u{202E}']
        } else {
            &['\u{202B}', '\u{202E}', '\u{2067}']
        };
        let (at, mark) = line.match_indices(turning).next()?;
        let message = "this mark shows the line in another order than a model reads it";
        let span = start + at..start + at + mark.len();
        Some(Hit::new(document, span, message, "Delete the mark."))
    })
}

fn is_false_space(c: char) -> bool {
    unseen::is_odd_space(c) || unseen::is_blank(c)
}

/// The first character of `command` that passes for a space or for nothing, outside quotes and
/// comments. Beside other characters that are not ASCII, it is part of a text or of a drawing.
pub fn false_space(command: &str) -> Option<(usize, char)> {
    let mut quote = None;
    let mut found = None;
    for (at, c) in command.char_indices() {
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (Some(_), _) => {}
            (None, '#') if at == 0 || command[..at].ends_with(char::is_whitespace) => break,
            _ if is_false_space(c) => found = found.or(Some((at, c))),
            _ if !c.is_ascii() => return None,
            _ => {}
        }
    }
    found
}

/// Those in inline shell, in a block of shell, and in a code span that reads as a command.
fn false_spaces(document: &Document) -> Vec<Hit> {
    let markdown = document.markdown();
    let mut commands: Vec<Span> = Vec::new();
    commands.extend(
        invocation::commands(document)
            .into_iter()
            .map(|command| command.code),
    );
    let blocks = markdown
        .blocks
        .iter()
        .filter(|block| path_refs::is_shell(block.language()));
    commands.extend(blocks.map(|block| block.content.clone()));
    let spans = markdown.code_spans.iter().filter(|span| {
        let mut words = document
            .slice(span)
            .split(|c| c == ' ' || is_false_space(c))
            .skip(1);
        words.any(|word| word.starts_with('-'))
            || english::has(&english::words_before(document, span, 1), &["run"])
    });
    commands.extend(spans.cloned());
    let mut found: Vec<(usize, char)> = commands
        .into_iter()
        .filter_map(|command| {
            let mut lines = text::lines(&document.text, command);
            lines.find_map(|(start, line)| false_space(line).map(|(at, c)| (start + at, c)))
        })
        .collect();
    found.sort_unstable();
    found.dedup();
    hits(
        found
            .into_iter()
            .map(|(at, c)| space_hit(document, at..at + c.len_utf8(), c)),
    )
}

fn space_hit(document: &Document, span: Span, c: char) -> Hit {
    let message = format!(
        "a shell takes U+{:04X} for part of a word, so this is not the command that it looks like",
        u32::from(c)
    );
    Hit::new(document, span, message, "Retype it with plain spaces.")
}

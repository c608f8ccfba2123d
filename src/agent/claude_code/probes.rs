//! Inline shell that asks whether something is there. Claude Code 2.1.358 takes the answer "no" for
//! a failure, and aborts the skill. Observed.

use crate::syntax::Span;
use crate::syntax::shell::{self, Command, Shell};

/// The client forgives a status of 1 where one of these comes last, so `find` may miss its folder.
const FORGIVEN: &[&str] = &["diff", "egrep", "fgrep", "find", "grep", "rg", "test"];
/// Text with none of these holds no probe, and is not parsed.
const SIGNS: &[&str] = &["which ", "command -", "type ", "&&", "/dev/null"];

/// The part of `text` that is expected to fail at times, with nothing to catch that.
pub fn unguarded(text: &str) -> Option<Span> {
    if !SIGNS.iter().any(|sign| text.contains(sign)) {
        return None;
    }
    let shell = shell::parse(text)?;
    let last = shell
        .commands
        .iter()
        .rfind(|command| command.decides_status)?;
    if FORGIVEN.contains(&program(last)) {
        return None;
    }
    let mut deciding = shell
        .commands
        .iter()
        .filter(|command| command.decides_status);
    let probe =
        deciding.find(|command| is_question(command) || expects_failure(command, &shell, text));
    probe
        .map(Command::span)
        .or_else(|| opening_test(text, &shell))
}

fn program(command: &Command) -> &str {
    &command.words[0].text
}

fn is_question(command: &Command) -> bool {
    let has = |option| command.words.iter().any(|word| word.text == option);
    match program(command) {
        "which" | "type" | "test" => true,
        "command" => has("-v"),
        "grep" => has("-q"),
        _ => false,
    }
}

/// Whether its errors are thrown away. Of git that is a habit, and a repository is nearly sure.
fn expects_failure(command: &Command, shell: &Shell, text: &str) -> bool {
    let end = command.span().end;
    let mut outputs = shell
        .outputs
        .iter()
        .filter(|output| output.text == "/dev/null");
    let is_silenced = outputs.any(|output| {
        let between = text.get(end..output.span.start).unwrap_or_default();
        matches!(between.trim(), "2>" | "&>")
    });
    is_silenced && program(command) != "git"
}

/// The `[ -f x ]` of `[ -f x ] && cat x`.
fn opening_test(text: &str, shell: &Shell) -> Option<Span> {
    let (test, _) = text.split_once("&&")?;
    let test = test.trim_end();
    let is_one_list = !shell.has_fallback && !text.contains([';', '\n']);
    if is_one_list && test.starts_with('[') && test.ends_with(']') {
        return Some(0..test.len());
    }
    None
}

//! The places where a skill runs a script, or tells the model to.

use crate::agent::claude_code::invocation;
use crate::agent::claude_code::variables::BASE_DIR;
use crate::rules::path_refs;
use crate::syntax::shell::{self, Launch, Shell};
use crate::syntax::{Document, Span, english, text};
use crate::words;

/// Each may cost a parse, so no more than this many in one file are looked at.
const MOST_NAMES: usize = 1000;
/// How much of a line is read on each side of a script's name, in bytes.
const LINE_REACH: usize = 500;

/// One command that starts a script.
pub struct Run {
    /// As it is written, less its quotes.
    pub path: String,
    pub span: Span,
    pub launch: Launch,
    pub caller: Caller,
    /// Whether the whole command surely fails when this does.
    pub is_fatal: bool,
    /// Whether the command allows for a script that is not there.
    pub is_guarded: bool,
    /// Whether a `cd` leaves it open where a relative path starts.
    pub has_moved: bool,
}

/// Who runs a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    InlineShell,
    Hook,
    Model,
}

/// The runs in `shell`, whose text starts at `offset`.
fn runs_in(shell: &Shell, offset: usize, caller: Caller) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut has_moved = false;
    // An earlier command may make the script, or give it its mode.
    let mut is_prepared = false;
    for command in &shell.commands {
        match command.words[0].text.as_str() {
            "cd" | "pushd" => has_moved = true,
            "chmod" | "cp" | "curl" | "make" | "npm" => is_prepared = true,
            _ => {}
        }
        if let Some((word, launch)) = command.script()
            && !is_prepared
        {
            runs.push(Run {
                path: word.text.clone(),
                span: offset + word.span.start..offset + word.span.end,
                launch,
                caller,
                is_fatal: command.decides_status && !shell.has_test,
                is_guarded: shell.has_test || shell.has_fallback,
                has_moved,
            });
        }
    }
    runs
}

/// The runs of a hook, with spans in the text of its command.
pub fn runs_in_hook(shell: &Shell) -> Vec<Run> {
    runs_in(shell, 0, Caller::Hook)
}

pub fn in_inline_shell(body: &Document) -> Vec<Run> {
    let mut runs = Vec::new();
    for command in invocation::bash_commands(body) {
        let code = body.slice(&command.code);
        if code.contains(['/', '.'])
            && let Some(shell) = shell::parse(code)
        {
            runs.extend(runs_in(&shell, command.code.start, Caller::InlineShell));
        }
    }
    runs
}

/// The paths in `document` that may name a script.
pub fn script_names(document: &Document) -> impl Iterator<Item = Span> {
    let names = document
        .paths_with_folder()
        .filter(|span| may_be_script(document.slice(span)));
    names.take(MOST_NAMES)
}

pub fn may_be_script(path: &str) -> bool {
    let mut names = path.rsplit(['/', '\\']);
    match names.next().unwrap_or_default().rsplit_once('.') {
        Some((_, extension)) => words::SCRIPT_EXTENSIONS.contains(&extension),
        None => names
            .next()
            .is_some_and(|folder| words::SCRIPT_FOLDERS.contains(&folder)),
    }
}

/// A glance at what comes before a script's name. `None` where no launch could go wrong.
pub fn likely_launch(document: &Document, span: &Span) -> Option<Launch> {
    let line = text::line_around(&document.text, span, LINE_REACH);
    let before = document.text[line.start..span.start].trim_end_matches([' ', '\t', '"']);
    if before.is_empty() || before.ends_with(['`', '$', '&', '|', ';', '(']) {
        return Some(Launch::Direct);
    }
    if before.ends_with("sh") || before.ends_with("source") {
        return Some(Launch::Shell);
    }
    None
}

/// Whether the word before a script's name is a program that runs it.
pub fn follows_interpreter(document: &Document, span: &Span) -> bool {
    let line = text::line_around(&document.text, span, LINE_REACH);
    let before = document.text[line.start..span.start].trim_end_matches([' ', '"']);
    let word = before.rsplit([' ', '`']).next().unwrap_or_default();
    matches!(word, "python" | "python3")
        || for_model(document, span).is_some_and(|run| run.launch != Launch::Direct)
}

/// The run of the script at `span`, if that stands in a command which the model is to type.
pub fn for_model(document: &Document, span: &Span) -> Option<Run> {
    let code = command_around(document, span)?;
    if path_refs::is_illustration(document, &code) {
        return None;
    }
    // A placeholder such as `<file>` is not shell, so the arguments may have to be left out.
    let up_to_script =
        span.end + usize::from(document.text[span.end..].starts_with('"')) - code.start;
    // Neither is `{baseDir}`. A word of the same length keeps the spans.
    let text = document
        .slice(&code)
        .replace(BASE_DIR, &"_".repeat(BASE_DIR.len()));
    let shell = shell::parse(&text).or_else(|| shell::parse(text.get(..up_to_script)?))?;
    let runs = runs_in(&shell, code.start, Caller::Model);
    runs.into_iter().find(|run| run.span.contains(&span.start))
}

/// The line of a fence, or the code span, that holds `span`, unless that only names the script.
fn command_around(document: &Document, span: &Span) -> Option<Span> {
    let markdown = document.markdown();
    let line = text::line_around(&document.text, span, LINE_REACH);
    let before = &document.text[line.start..span.start];
    let after = &document.text[span.end..line.end];
    let path = document.slice(span);
    let is_anchored = path.starts_with(['.', '$', '{', '~', '/']);
    if let Some(block) = markdown.block_at(span.start) {
        let language = block.language();
        let is_command = path_refs::is_shell(language)
            || (language.is_empty() && (is_anchored || after.starts_with(" --")));
        let continues_line = document.text[..line.start].trim_end().ends_with('\\');
        if !is_command || continues_line {
            return None;
        }
        let command = before.trim_start().trim_start_matches("$ ");
        return Some(span.start - command.len()..line.end);
    }
    let (prose, opening) = before.rsplit_once('`')?;
    let (closing, _) = after.split_once('`')?;
    if !markdown.in_code_span(span.start) || prose.ends_with('!') {
        return None;
    }
    let is_told = english::is_any(
        english::words(prose).last().unwrap_or_default(),
        words::RUNNING,
    );
    let has_arguments = !closing.trim_matches('"').is_empty();
    // Given a bare `scripts/sort.py`, a model reaches for Python. So it takes two signs.
    let is_program = path.ends_with("sh") || !path.contains('.');
    let signs = [is_told, has_arguments, is_anchored || is_program];
    if opening.trim_matches('"').is_empty() && signs.into_iter().filter(|&sign| sign).count() < 2 {
        return None;
    }
    Some(span.start - opening.len()..span.end + closing.len())
}

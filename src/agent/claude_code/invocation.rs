//! What Claude Code 2.1.358 runs or replaces in a body when the skill is invoked. Observed.

use memchr::{memchr, memchr_iter, memchr2, memmem};

use crate::syntax::markdown::CodeBlock;
use crate::syntax::{Document, Span, english};

const FENCE: &str = "```";
const SHELL_FENCE: &str = "```!";
const INLINE_SHELL: &str = "!`";
/// Each is parsed and held against every grant, so no more than this many are judged.
const MOST_COMMANDS: usize = 200;
/// A longer fence is not searched for anything but commands. In bytes.
const LONGEST_FRAME: usize = 4096;
/// What introduces a fence that shows how inline shell is written.
#[rustfmt::skip]
const TEACHING_STEMS: &[&str] = &[
    "example", "instance", "syntax", "like", "such", "write", "usage", "pattern", "wrong", "bad",
    "good", "correct", "avoid", "never", "instead",
];
/// How many letters a spreadsheet's column may have.
const LONGEST_COLUMN: usize = 3;
/// How far the fields of awk's `print` are followed on each side, in bytes.
const FIELDS_REACH: usize = 100;

/// A command that runs each time the skill is invoked, before the model sees the body.
pub struct InlineCommand {
    /// With its marks.
    pub span: Span,
    /// The shell between the marks, less the blank space around it.
    pub code: Span,
    /// Whether a fence or a code span shows it as an example. It runs all the same.
    pub is_in_example: bool,
}

/// Every command that the body runs, in the order of the text.
pub fn commands(body: &Document) -> Vec<InlineCommand> {
    let content = body.content();
    let mut commands = Vec::new();
    // Several rules ask, and few bodies have a `!` beside a backtick.
    let bytes = body.text.as_bytes();
    let mut marks = memchr_iter(b'!', bytes);
    if !marks.any(|at| bytes[..at].ends_with(b"`") || bytes[at + 1..].starts_with(b"`")) {
        return commands;
    }
    for found in shell_commands(body.slice(&content)) {
        let span = content.start + found.start..content.start + found.end;
        let inside = body.slice(&span).trim_start_matches('`')[1..].trim_start_matches('`');
        let start = span.end - inside.trim_start().len();
        commands.push(InlineCommand {
            code: start..start + inside.trim_end_matches('`').trim().len(),
            is_in_example: is_in_example(body, span.start),
            span,
        });
    }
    commands
}

/// The commands that run though they are shown as examples.
pub fn shell_in_examples(body: &Document) -> Vec<Span> {
    let in_examples = commands(body)
        .into_iter()
        .filter(|command| command.is_in_example);
    in_examples.map(|command| command.span).collect()
}

/// The commands that are meant to run, where Bash runs them.
pub fn bash_commands(body: &Document) -> Vec<InlineCommand> {
    if body.front.text("shell") == Some("powershell") {
        return Vec::new();
    }
    let mut commands = commands(body);
    commands.retain(|command| !command.is_in_example);
    commands.truncate(MOST_COMMANDS);
    commands
}

fn is_in_example(body: &Document, at: usize) -> bool {
    let markdown = body.markdown();
    let Some(block) = markdown.block_at(at).filter(|block| block.info.is_some()) else {
        return markdown.in_code_span(at);
    };
    !block.language().starts_with('!') && !frames_output(body, block)
}

/// Whether a fence holds only commands, and is there to set their output off as code.
fn frames_output(body: &Document, block: &CodeBlock) -> bool {
    if matches!(block.language(), "md" | "markdown") || block.content.len() > LONGEST_FRAME {
        return false;
    }
    let mut lines = body.slice(&block.content).lines().map(str::trim);
    lines.all(|line| line.is_empty() || (line.starts_with(INLINE_SHELL) && line.ends_with('`')))
        && !english::has_stem(english::lead_in(body, block.span.start), TEACHING_STEMS)
}

/// Each command that runs, with its marks, in the order of the text.
pub fn shell_commands(content: &str) -> Vec<Span> {
    let mut commands = fenced_commands(content);
    commands.extend(inline_commands(content));
    commands.sort_by_key(|span| span.start);
    commands
}

/// Each fence that is opened with three backticks and a `!`.
fn fenced_commands(content: &str) -> Vec<Span> {
    let mut commands = Vec::new();
    let mut from = 0;
    while let Some(distance) = content[from..].find(SHELL_FENCE) {
        let start = from + distance;
        let inside = start + SHELL_FENCE.len();
        let Some(length) = content[inside..].find(FENCE) else {
            break;
        };
        from = inside + length + FENCE.len();
        commands.push(start..from);
    }
    commands
}

/// Each `` !`command` `` whose `!` starts the text or follows white space.
fn inline_commands(content: &str) -> Vec<Span> {
    let mut commands = Vec::new();
    if !content.contains(INLINE_SHELL) {
        return commands;
    }
    let visible = without_code_spans(content);
    let mut from = 0;
    while let Some(distance) = memmem::find(&visible[from..], INLINE_SHELL.as_bytes()) {
        let start = from + distance;
        from = start + INLINE_SHELL.len();
        let Some(length) = memchr(b'`', &visible[from..]) else {
            break;
        };
        let starts_word = start == 0 || content[..start].ends_with(char::is_whitespace);
        if starts_word && length > 0 {
            from += length + 1;
            commands.push(start..from);
        }
    }
    commands
}

/// The client blanks one-line spans first, unless a `!` or another backtick comes before them.
fn without_code_spans(content: &str) -> Vec<u8> {
    let mut bytes = content.as_bytes().to_vec();
    let mut from = 0;
    while let Some(distance) = memchr(b'`', &bytes[from..]) {
        let open = from + distance;
        let Some(length) = memchr2(b'`', b'\n', &bytes[open + 1..]) else {
            break;
        };
        let close = open + 1 + length;
        if length == 0 || bytes[close] == b'\n' {
            from = close;
            continue;
        }
        if !matches!(bytes[..open].last(), Some(b'!' | b'`')) {
            bytes[open + 1..close].fill(b' ');
        }
        from = close + 1;
    }
    bytes
}

/// Each `$0` to `$9` that an argument would replace.
pub fn positional_arguments(body: &Document) -> impl Iterator<Item = Span> {
    let text = body.text.as_bytes();
    let start = body.content().start;
    memchr_iter(b'$', &text[start..])
        .map(move |distance| start + distance)
        .filter(move |&at| is_positional_argument(text, at))
        .map(|at| at..at + "$0".len())
}

fn is_positional_argument(text: &[u8], dollar: usize) -> bool {
    let [b'0'..=b'9', after @ ..] = &text[dollar + 1..] else {
        return false;
    };
    let before = &text[..dollar];
    let backslashes = before
        .iter()
        .rev()
        .take_while(|&&byte| byte == b'\\')
        .count();
    backslashes % 2 == 0
        && !continues_number(after)
        && !ends_with_column(before)
        && !is_printed_field(before, after)
}

/// As before the row in a spreadsheet's `$D$2`, or the amount in `US$1`.
fn ends_with_column(before: &[u8]) -> bool {
    let word = before
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_alphabetic());
    let word = &before[before.len() - word.count()..];
    (1..=LONGEST_COLUMN).contains(&word.len()) && word.iter().all(u8::is_ascii_uppercase)
}

/// The one awk program that is spared is a quoted `'{print $2, $1}'`, with nothing but fields.
fn is_printed_field(before: &[u8], after: &[u8]) -> bool {
    let in_front = before
        .iter()
        .rev()
        .take(FIELDS_REACH)
        .take_while(is_in_fields);
    let behind = after.iter().take(FIELDS_REACH).take_while(is_in_fields);
    let opening = &before[..before.len() - in_front.count()];
    (opening.ends_with(b"'{print") || opening.ends_with(b"'{ print"))
        && after[behind.count()..].starts_with(b"}'")
}

fn is_in_fields(byte: &&u8) -> bool {
    byte.is_ascii_digit() || b"$, ".contains(byte)
}

/// Whether what comes `after` a `$1` makes it part of a price or a word, which is left alone.
pub fn continues_number(after: &[u8]) -> bool {
    match after {
        [b'.' | b',', b'0'..=b'9', ..] => true,
        [next, ..] => next.is_ascii_alphanumeric() || *next == b'_',
        [] => false,
    }
}

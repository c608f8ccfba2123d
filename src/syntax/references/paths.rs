//! The words of a text that may be paths.

use crate::syntax::{Document, Span};

/// What closes a variable in `"${DIR}"/file`, where the quote is inside the path.
const QUOTED_VARIABLE_END: &str = "}\"";

/// The runs of path characters that hold a slash, a backslash or a dot, less the punctuation after them.
pub(super) fn find(document: &Document) -> Vec<Span> {
    let text = &document.text;
    let mut found = Vec::new();
    let mut done = document.content().start;
    while let Some(ahead) = memchr::memchr3(b'/', b'.', b'\\', &text.as_bytes()[done..]) {
        let at = done + ahead;
        // Most dots end a sentence.
        if text[at..].starts_with(". ") || text[at..].starts_with(".\n") {
            done = at + 1;
            continue;
        }
        let before = &text[done..at];
        let before = before.strip_suffix(QUOTED_VARIABLE_END).unwrap_or(before);
        let start = done + before.trim_end_matches(|c| !ends_path(c)).len();
        done = end_of_path(text, at);
        let word = text[start..done].trim_end_matches(['.', ':']);
        if word.contains(['/', '.', '\\']) {
            found.push(past_emphasis(word, start));
        }
    }
    found
}

fn end_of_path(text: &str, mut end: usize) -> usize {
    loop {
        end = text[end..]
            .find(ends_path)
            .map_or(text.len(), |length| end + length);
        if !(text[..end].ends_with('}') && text[end..].starts_with("\"/")) {
            return end;
        }
        end += 1;
    }
}

/// The span of `word`, which is at `start`, less any marks that make it bold.
fn past_emphasis(word: &str, start: usize) -> Span {
    match word
        .strip_prefix("**")
        .and_then(|rest| rest.strip_suffix("**"))
    {
        Some(bold) => start + 2..start + 2 + bold.trim_end_matches(':').len(),
        None => start..start + word.len(),
    }
}

/// Whether `c` is past the end of a path in a sentence or a command.
pub fn ends_path(c: char) -> bool {
    match c {
        '`' | '"' | '\'' | '(' | ')' | ',' | ';' | '=' | '|' => true,
        _ if c.is_ascii() => c.is_whitespace(),
        _ => !c.is_alphanumeric(),
    }
}

/// The last part of each path in `text`: `go.md`, or `references/` for `references/{language}.md`.
pub fn last_parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_path_character(c))
        .map(|token| token.trim_end_matches('.'))
        .filter(|token| token.contains(['.', '/']))
        .filter_map(|token| token.split_inclusive('/').next_back())
}

/// Scripts that put no space between words would run on into a name, so only ASCII counts.
pub fn is_path_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "._-/".contains(c)
}

/// The paths that `text` gives from a `variable`, less that.
pub fn after_variable<'t>(text: &'t str, variable: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(variable).skip(1).filter_map(|after| {
        let rest = after.trim_start_matches(['}', '"']).strip_prefix('/')?;
        let path = rest
            .split(|c: char| !c.is_alphanumeric() && !is_path_character(c))
            .next()?;
        Some(path.trim_start_matches('/').trim_end_matches('.'))
    })
}

//! The edits to frontmatter that have one right answer.

use super::frontmatter::LISTED_KEYS;
use crate::agent::{claude_code, specification};
use crate::syntax::Span;
use crate::syntax::edit::{self, Edit};
use crate::syntax::frontmatter::{Frontmatter, FrontmatterError, STRICT};
use crate::syntax::key_line::KeyLine;
use crate::syntax::text::{self, BOM};
use crate::syntax::yaml::{self, Node};

/// The most values that one fix quotes. Each costs a parse.
const MOST_VALUES: usize = 32;
/// The hint is only shown, and brackets are how its authors write an argument.
const HINT: &str = "argument-hint";
/// The keys that hold words for a reader, where a colon after the first word starts no map.
const PROSE_KEYS: [&str; 5] = [
    "description",
    "when_to_use",
    HINT,
    "compatibility",
    "license",
];
/// The keys that hold a map, and never text.
const MAP_KEYS: [&str; 2] = ["metadata", "hooks"];

pub fn drop_bom(source: &str) -> Vec<Edit> {
    delete_above_opener(source, 0..BOM.len_utf8())
}

/// Removes what stands above the opener, if that is only blank lines.
pub fn drop_blank_lines(source: &str, opener: usize) -> Vec<Edit> {
    let above = text::past_bom(source)..opener;
    match source.get(above.clone()) {
        Some(lines) if lines.trim().is_empty() && lines.ends_with('\n') => {
            delete_above_opener(source, above)
        }
        _ => Vec::new(),
    }
}

/// Deletes `span`, if some loader then reads the fields.
fn delete_above_opener(source: &str, span: Span) -> Vec<Edit> {
    let edits = vec![Edit {
        span,
        with: String::new(),
    }];
    let result = edit::apply(source, &edits);
    // Dropping a file's only BOM is right whatever else is wrong: it breaks nothing.
    let drops_only_bom = source.strip_prefix(BOM) == Some(&result) && !result.starts_with(BOM);
    let lenient = &specification::ANY_LOADER.frontmatter;
    if drops_only_bom || Frontmatter::read(&result, lenient).is_read() {
        edits
    } else {
        Vec::new()
    }
}

/// Quotes a value with the comment that cuts it short, if that cannot have been meant as one.
pub fn quote_cut_value(source: &str, value: Span) -> Vec<Edit> {
    if may_hold_comment(&source[value.clone()]) {
        return Vec::new();
    }
    if_valid(source, vec![quoting(source, value)])
}

/// Quotes each value that the parser trips on, if that makes the whole valid.
pub fn quote_values(source: &str) -> Vec<Edit> {
    let block = Frontmatter::locate(source, &STRICT).block;
    let mut edits: Vec<Edit> = Vec::new();
    for _ in 0..MOST_VALUES {
        let front = Frontmatter::read(&edit::apply(source, &edits), &STRICT);
        let Some(FrontmatterError::Invalid(error)) = front.error else {
            break;
        };
        let done = edits.last().map_or(block.start, |last| last.span.end);
        let rest = done..block.end.max(done);
        let error_at = edit::offset_before(&edits, error.at);
        let Some(value) = value_to_quote(source, rest, error_at) else {
            break;
        };
        edits.push(quoting(source, value));
    }
    drop_needless(source, &mut edits);
    match keeping_listed_text(source, edits) {
        Some(edits) => if_valid(source, edits),
        None => Vec::new(),
    }
}

/// A line that does not parse by itself may be sound where it stands, as in a block of text.
fn drop_needless(source: &str, edits: &mut Vec<Edit>) {
    for index in (0..edits.len()).rev() {
        let edit = edits.remove(index);
        if !Frontmatter::read(&edit::apply(source, edits), &STRICT).is_read() {
            edits.insert(index, edit);
        }
    }
}

/// Claude Code's retry quotes every value with a `#` in it, so mending one line can cut another
/// short. Adds the edits that prevent it. `None` if the listed text would change all the same.
fn keeping_listed_text(source: &str, mut edits: Vec<Edit>) -> Option<Vec<Edit>> {
    let dialect = &claude_code::AGENT.frontmatter;
    let before = Frontmatter::read(source, dialect);
    let after = Frontmatter::read(&edit::apply(source, &edits), dialect);
    for key in LISTED_KEYS {
        // Text that starts on the line below its key reads as a map once its end is quoted.
        if after.get(key).is_some_and(Node::is_map) {
            return None;
        }
        if let Some(old) = before.get(key)
            && old.scalar() != after.get(key).and_then(Node::scalar)
        {
            let written = source.get(old.span.clone())?;
            if old.scalar() != Some(written) || has_second_reading(key, written) {
                return None;
            }
            edits.push(quoting(source, old.span.clone()));
        }
    }
    edits.sort_by_key(|edit| edit.span.start);
    Some(edits)
}

fn quoting(source: &str, value: Span) -> Edit {
    Edit {
        with: yaml::quote(&source[value.clone()]),
        span: value,
    }
}

/// The value of the first `key: value` entry, at or above `error_at`, that does not parse by
/// itself. `None` if its author may have meant something other than text.
fn value_to_quote(source: &str, within: Span, error_at: usize) -> Option<Span> {
    let mut lines = text::lines(source, within).peekable();
    while let Some((start, line)) = lines.next_if(|(start, _)| *start <= error_at) {
        let Some(entry) = KeyLine::of(start, line) else {
            continue;
        };
        if entry.key.trim_start().starts_with(['#', '-']) {
            continue;
        }
        let mut end = start + line.trim_end().len();
        while let Some((at, wrapped)) = lines.next_if(|(_, next)| continues(line, next)) {
            end = at + wrapped.trim_end().len();
        }
        if yaml::is_valid(&source[start..end]) {
            continue;
        }
        if has_second_reading(entry.key.trim(), &source[entry.value_at..end]) {
            return None;
        }
        return Some(entry.value_at..end);
    }
    None
}

/// Whether `next` goes on with the value that starts on the line `first`.
fn continues(first: &str, next: &str) -> bool {
    indent(next) > indent(first) && !next.trim().is_empty()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether the `value` of `key` may have been meant as anything but the text that is written.
fn has_second_reading(key: &str, value: &str) -> bool {
    let has_block_mark_or_tag = value.starts_with(['|', '>', '&', '!']);
    let is_alias = value.strip_prefix('*').is_some_and(is_name);
    let was_meant_as_quoted = value.starts_with(['"', '\''])
        && (value.ends_with(['"', '\'']) || !value[1..].contains(&value[..1]));
    has_block_mark_or_tag
        || is_alias
        || was_meant_as_quoted
        || may_hold_comment(value)
        || may_be_list_or_map(key, value)
}

fn is_name(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_alphanumeric() || "-_".contains(c))
}

/// Whether a `#` in `value` may start a comment. Only `#7` in mid-sentence does not: `#todo` cannot
/// be told from `#general`.
fn may_hold_comment(value: &str) -> bool {
    value.match_indices('#').any(|(at, mark)| {
        let (before, after) = (&value[..at], &value[at + mark.len()..]);
        let stands_apart = before.is_empty() || before.ends_with(char::is_whitespace);
        let follows_a_word = before
            .strip_suffix(' ')
            .is_some_and(|words| words.ends_with(|c: char| c.is_alphanumeric() || c == ','));
        stands_apart && !(follows_a_word && starts_with_number(after))
    })
}

/// `7`, but not `7th` or `2024-05`.
fn starts_with_number(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < text.len() && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '-')
}

fn may_be_list_or_map(key: &str, value: &str) -> bool {
    let has_item = value.lines().any(|line| {
        let first_word = line.split_whitespace().next();
        first_word == Some("-")
    });
    if has_item || MAP_KEYS.contains(&key) || value.lines().skip(1).any(looks_like_key) {
        return true;
    }
    let opens_a_bracket = value.starts_with(['[', '{']);
    if !PROSE_KEYS.contains(&key) {
        let starts_with_key = value
            .split_once(": ")
            .is_some_and(|(word, _)| is_name(word));
        return opens_a_bracket || starts_with_key;
    }
    // In `[draft] Sorts logs`, words follow the last bracket.
    let goes_on_in_words = value
        .rsplit_once([']', '}'])
        .is_some_and(|(_, rest)| rest.contains(char::is_alphanumeric));
    opens_a_bracket && key != HINT && !goes_on_in_words
}

fn looks_like_key(line: &str) -> bool {
    line.split_once(':')
        .is_some_and(|(key, _)| !key.trim().contains(' '))
}

/// The `edits`, if they leave valid YAML.
fn if_valid(source: &str, mut edits: Vec<Edit>) -> Vec<Edit> {
    if !Frontmatter::read(&edit::apply(source, &edits), &STRICT).is_read() {
        edits.clear();
    }
    edits
}

//! What each loader rewrites before its second try at YAML that failed.

use super::text::lines;
use super::yaml;
use crate::edit::Edit;

/// A `key: value` line, with the offset of its trimmed value.
pub struct KeyLine<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub value_at: usize,
}

impl<'a> KeyLine<'a> {
    pub fn of(start: usize, line: &'a str) -> Option<Self> {
        let (key, rest) = line.split_once(':')?;
        let value_at = start + line.len() - rest.trim_start().len();
        (rest.starts_with([' ', '\t']) && !rest.trim().is_empty()).then(|| Self {
            key,
            value: rest.trim(),
            value_at,
        })
    }

    fn is_quoted(&self) -> bool {
        ['"', '\''].iter().any(|&quote| self.value.starts_with(quote) && self.value.ends_with(quote))
    }

    fn quoted(&self, value: &str) -> Edit {
        Edit { span: self.value_at..self.value_at + value.len(), with: yaml::quote(value) }
    }
}

/// Where ` #` starts a comment in an unquoted value.
pub fn comment_start(value: &str) -> Option<usize> {
    value.match_indices('#').map(|(at, _)| at).find(|&at| at == 0 || value[..at].ends_with([' ', '\t']))
}

/// Observed in Claude Code 2.1.358. It quotes `|` and `>` too, so a retry breaks every block value.
pub fn claude_code(source: &str) -> Vec<Edit> {
    let rewrite = |(start, line): (usize, &str)| {
        let tabs = line.len() - line.trim_start_matches('\t').len();
        if tabs > 0 {
            return Some(Edit { span: start..start + tabs, with: "  ".repeat(tabs) });
        }
        let found = KeyLine::of(start, line)?;
        let value = found.value;
        let simple_key = found.key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
        let special =
            value.contains(|c| "{}[]*&#!|>%@`".contains(c)) || value.contains(": ") || value.starts_with(',');
        let is_list = || value.starts_with('[') && value.ends_with(']') && yaml::is_valid(value);
        (simple_key && special && !found.is_quoted() && !is_list()).then(|| found.quoted(value))
    };
    lines(source, 0..source.len()).filter_map(rewrite).collect()
}

/// From Codex's source: any depth, but never inside a block value, and a comment stays a comment.
pub fn codex(source: &str) -> Vec<Edit> {
    let mut block_indent = None;
    let rewrite = |(start, line): (usize, &str)| {
        let indent = line.len() - line.trim_start_matches(' ').len();
        if block_indent.is_some_and(|owner| indent > owner || line.trim().is_empty()) {
            return None;
        }
        block_indent = None;
        let found = KeyLine::of(start, line)?;
        let value = found.value[..comment_start(found.value).unwrap_or(found.value.len())].trim_end();
        block_indent = value.starts_with(['|', '>']).then_some(indent);
        let broken =
            value.contains(": ") || value.starts_with(['[', '{', '@', '`']) && !yaml::is_valid(value);
        (broken && !value.starts_with(['|', '>', '"', '\''])).then(|| found.quoted(value))
    };
    lines(source, 0..source.len()).filter_map(rewrite).collect()
}

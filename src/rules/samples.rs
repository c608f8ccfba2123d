//! Paths in code that name nobody's file: the data that a script is given, and samples of settings.

use super::mentions::PATH_MISSING;
use super::prelude::*;
use crate::syntax::{shell, text};

/// How much of a line is read on each side of a path, in bytes.
const LINE_REACH: usize = 500;
/// The languages of a fence that holds settings.
const SETTINGS: &[&str] = &["json", "jsonc", "json5", "yaml", "yml", "toml"];
/// What brings in such a fence as a sample.
const SAMPLE_STEMS: &[&str] = &["example", "sample", "instance", "your", "like", "such"];

/// The hits of `path-missing`, less those on such paths.
pub fn missing_paths(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = (PATH_MISSING.check)(cx);
    found.retain(|hit| {
        cx.item.document(&hit.file).is_none_or(|document| {
            !is_data_argument(document, &hit.span) && !is_in_sample_settings(document, &hit.span)
        })
    });
    found
}

/// Whether the path is handed to a script that is itself named from elsewhere. The command then
/// runs in the user's project, and a relative path starts there.
fn is_data_argument(document: &Document, span: &Span) -> bool {
    let line = text::line_around(&document.text, span, LINE_REACH);
    let before = document.slice(&(line.start..span.start));
    let command = before.rsplit('`').next().unwrap_or(before);
    let Some(shell) = shell::parse(command.trim_end_matches(['"', '\''])) else {
        return false;
    };
    let is_anchored =
        |path: &str| path.starts_with(['$', '~', '/', '{']) || path.contains("skills/");
    let script = shell.commands.last().and_then(|command| command.script());
    !is_anchored(document.slice(span))
        && script.is_some_and(|(script, _)| is_anchored(&script.text))
}

/// Whether the path is in a fence of settings that the line or the heading above gives as a sample.
fn is_in_sample_settings(document: &Document, span: &Span) -> bool {
    let markdown = document.markdown();
    let block = markdown.block_at(span.start);
    let Some(block) = block.filter(|block| SETTINGS.contains(&block.language())) else {
        return false;
    };
    let above = document.text[..block.span.start]
        .trim_end()
        .lines()
        .next_back();
    let heading = markdown
        .heading_above(span.start)
        .map(|heading| &*heading.text);
    above
        .into_iter()
        .chain(heading)
        .any(|text| english::has_stem(text, SAMPLE_STEMS))
}

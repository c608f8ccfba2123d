//! Pointing a path at another file, in the form that its author gave it.

use std::path::Path;

use super::Target;
use crate::fs::paths;
use crate::rules::plugins::is_put_away;
use crate::syntax::edit::Edit;
use crate::syntax::markdown::Link;
use crate::syntax::{Document, Span, english};
use crate::words;
use crate::workspace::Item;

/// The path to `file` in the form of the one that is `written`, which starts in the folder `start`.
pub fn new_path(written: &str, target: &Target<'_>, file: &Path, start: &Path) -> String {
    let opening = written.strip_suffix(target.path).unwrap_or_default();
    let path = paths::show_from(file, start);
    let climbs = path.starts_with("../");
    let dot = if target.path.starts_with("./") && !climbs {
        "./"
    } else {
        ""
    };
    let slash = if target.path.ends_with('/') { "/" } else { "" };
    // `.claude/skills/tidy/../pack` is `.claude/skills/pack`.
    if climbs && opening.starts_with('.') {
        return paths::show(paths::join(Path::new(opening), Path::new(&path))) + slash;
    }
    format!("{opening}{dot}{path}{slash}")
}

/// Whether the item's mentions of `old` may follow it to `new`. What was put away, or has left what
/// is shipped, is more likely not to be named any more.
pub fn may_follow(item: &Item<'_>, old: &Path, new: &Path) -> bool {
    let retired = |path: &Path| {
        let folders = path.iter().rev().skip(1).map(paths::show);
        folders
            .filter(|name| is_put_away(name.trim_start_matches(['.', '_'])))
            .count()
    };
    let marks = |path: &Path| english::find_all(&paths::show(path), words::RETIRED).len();
    let is_retired = retired(new) > retired(old) || marks(new) > marks(old);
    // Another file has taken its name in the new folder, and may as well be meant.
    let heir = new.with_file_name(old.file_name().unwrap_or_default());
    let has_rival = heir != new && item.workspace.is_file(&heir);
    let location = item.location;
    let own_skills = Some(location.namespace()).filter(|_| location.root.is_none());
    let shipped = location.plugin_root().or(own_skills);
    !is_retired
        && !has_rival
        && !is_now_a_source(old, new)
        && shipped.is_none_or(|top| new.starts_with(top) || !old.starts_with(top))
}

/// Whether the file has become the source from which one of the old name is made: a template, or
/// an agent's standing instructions under a name that no agent reads.
fn is_now_a_source(old: &Path, new: &Path) -> bool {
    let is_sample = |path: &Path| english::has_stem(&paths::last_name(path), words::SAMPLE_STEMS);
    let is_read = |path: &Path| english::is_any(&paths::last_name(path), words::MEMORY_FILES);
    (is_sample(new) && !is_sample(old)) || (is_read(old) && !is_read(new))
}

/// Whether `path` can stand in a sentence or a command as it is. A file's name is anybody's text.
pub fn is_safe_to_write(path: &str) -> bool {
    let variable = path.strip_prefix('$').and_then(|rest| rest.split_once('/'));
    let path = variable.map_or(path, |(_, rest)| rest);
    path.chars()
        .all(|c| c.is_alphanumeric() || "._-/@+".contains(c))
}

/// The edits that put `new` for `old` in each of the `spans`.
pub fn in_mentions(document: &Document, spans: &[&Span], old: &str, new: &str) -> Vec<Edit> {
    let spans = spans.iter().filter(|_| new != old && is_safe_to_write(new));
    spans
        .filter_map(|span| Edit::within(&document.text, span, old, new))
        .collect()
}

/// The edits that put `new` for `old` where a `link` leads, and in its text if that repeats the path
/// or the file's name.
pub fn in_link(document: &Document, link: &Link, old: &str, new: &str) -> Vec<Edit> {
    let Some(mark) = destination_mark(document.slice(&link.span)) else {
        return Vec::new();
    };
    let (label, rest) = (
        link.span.start..link.span.start + mark,
        link.span.start + mark..link.span.end,
    );
    let destination = in_destination(document, link, &rest, old, new);
    let Some(destination) = destination.filter(|_| is_safe_to_write(&new.replace(' ', ""))) else {
        return Vec::new();
    };
    // The label of a definition is a key, by which the text finds it.
    let text = document
        .slice(&label)
        .trim_matches(['[', '!', '`', '*', '@']);
    let is_repeat = document.slice(&rest).starts_with("](")
        && text.contains('.')
        && (old == text || old.ends_with(&format!("/{text}")));
    let mut edits = Vec::new();
    if is_repeat {
        let new_text = if !text.contains('/') {
            new.rsplit('/').next().unwrap_or(new)
        } else if text == old {
            new
        } else {
            new.trim_start_matches("../").trim_start_matches("./")
        };
        edits.extend(
            Edit::within(&document.text, &label, text, new_text).filter(|_| text != new_text),
        );
    }
    edits.push(destination);
    edits
}

/// Spaces are encoded as they were, and new ones too unless the destination is in `<>`.
fn in_destination(
    document: &Document,
    link: &Link,
    rest: &Span,
    old: &str,
    new: &str,
) -> Option<Edit> {
    let from = rest.start + document.slice(rest).find(&*link.target)?;
    // The same letters may stand in a variable before the path, or in a fragment after it.
    let address = link.target.split(['#', '?']).next()?;
    let is_bracketed = document.text[..from].ends_with('<') && !address.contains("%20");
    let space = if is_bracketed { " " } else { "%20" };
    let old = old.replace(' ', space);
    let start = from + address.rfind(&old)?;
    Some(Edit::new(start..start + old.len(), new.replace(' ', space)))
}

/// Where the `](` of a link is, or the `]:` of a definition.
fn destination_mark(source: &str) -> Option<usize> {
    // A title that holds `](` would be taken for the destination.
    let before_title = source.split(" \"").next().unwrap_or(source);
    before_title
        .rfind("](")
        .or_else(|| source.rfind("]("))
        .or_else(|| source.find("]:"))
}

//! Changing text, and showing what changed.

use std::borrow::Cow;
use std::time::Duration;

use super::Span;

/// Past this a diff is still right, only longer than it needs to be.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);

/// New text for one span of a file.
#[derive(Clone, Debug)]
pub struct Edit {
    pub span: Span,
    pub with: String,
}

impl Edit {
    pub fn new(span: Span, with: impl Into<String>) -> Self {
        let with = with.into();
        Self { span, with }
    }

    /// Puts `new` for the first `old` in a `span` of the `text`.
    pub fn within(text: &str, span: &Span, old: &str, new: &str) -> Option<Self> {
        let start = span.start + text.get(span.clone())?.find(old)?;
        Some(Self::new(start..start + old.len(), new))
    }

    /// Whether it puts one more item at the end of a list, where others may follow it.
    pub fn adds_list_item(&self) -> bool {
        self.span.is_empty() && self.with.starts_with(',') && !self.with.contains(':')
    }
}

/// Applies edits given in order. One that overlaps an earlier edit is left out.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for edit in edits {
        if let Some(kept) = text.get(done..edit.span.start)
            && text.get(edit.span.clone()).is_some()
        {
            result.push_str(kept);
            result.push_str(&edit.with);
            done = edit.span.end;
        }
    }
    result + &text[done..]
}

/// Where an offset in the edited text was before `edits`.
pub fn offset_before(edits: &[Edit], offset: usize) -> usize {
    // Where the last edit before `offset` ends, in each text.
    let mut old_end = 0;
    let mut new_end = 0;
    for edit in edits {
        let new_start = new_end + (edit.span.start - old_end);
        if offset <= new_start {
            break;
        }
        old_end = edit.span.end;
        new_end = new_start + edit.with.len();
    }
    old_end + offset.saturating_sub(new_end)
}

/// `text` with each CRLF as LF.
pub fn fold_line_ends(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").into()
    } else {
        text.into()
    }
}

pub fn line_diff<'a>(old: &'a str, new: &'a str) -> similar::TextDiff<'a, 'a, str> {
    similar::TextDiff::configure()
        .timeout(DIFF_TIMEOUT)
        .diff_lines(old, new)
}

/// A unified diff, as `git apply` reads it. `None` is a side on which the file does not exist.
pub fn unified_diff(path: &str, old: Option<&str>, new: Option<&str>) -> String {
    line_diff(old.unwrap_or_default(), new.unwrap_or_default())
        .unified_diff()
        .header(&side_label("a", path, old), &side_label("b", path, new))
        .to_string()
}

fn side_label(side: &str, path: &str, text: Option<&str>) -> String {
    match text {
        Some(_) => format!("{side}/{path}"),
        None => "/dev/null".to_owned(),
    }
}

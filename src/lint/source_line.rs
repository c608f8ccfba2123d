//! A finding's line of source, cut to the terminal between words, with its place underlined.

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use unicode_width::UnicodeWidthStr;

use crate::check::finding::Excerpt;
use crate::check::{Finding, Severity};
use crate::output::escape;
use crate::syntax::Span;

/// What stands between a line's number and its text.
const GUTTER: &str = " | ";
const ELLIPSIS: &str = "…";
/// The renderer cuts inside words, so it is given more room than any excerpt takes.
const RENDERER_WIDTH: usize = 10_000;
/// Terminals disagree on the width of a symbol that this follows, which would shift the carets.
const EMOJI_SELECTOR: char = '\u{FE0F}';

/// The excerpt with its line number, in at most `width` columns.
pub fn render(finding: &Finding, excerpt: &Excerpt, width: usize) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::INFO,
    };
    let room = width.saturating_sub(finding.line.to_string().len() + GUTTER.len());
    let (text, mark) = fit(
        &printable(&excerpt.text[..excerpt.mark.start]),
        &printable(excerpt.marked()),
        &printable(&excerpt.text[excerpt.mark.end..]),
        room,
    );
    let snippet = Snippet::source(text)
        .line_start(finding.line)
        .annotation(AnnotationKind::Primary.span(mark));
    Renderer::styled()
        .decor_style(DecorStyle::Ascii)
        .term_width(RENDERER_WIDTH)
        .render(&[Group::with_level(level).element(snippet)])
}

fn printable(source: &str) -> String {
    escape::line(&source.replace('\t', "    ").replace(EMOJI_SELECTOR, "")).into_owned()
}

/// As much of a line as fits in `room` columns, and where the `marked` part is in that.
fn fit(before: &str, marked: &str, after: &str, room: usize) -> (String, Span) {
    // One column at each end is kept for an ellipsis.
    let shown = head(marked, room.saturating_sub(2));
    let after = if shown == marked { after } else { "" };
    let spare = room.saturating_sub(shown.width());
    let before = tail(before, spare - after.width().min(spare / 2));
    let after = head(after, spare.saturating_sub(before.width()));
    let mark = before.len()..before.len() + shown.len();
    (before + &shown + &after, mark)
}

/// The start of `text` in `room` columns.
fn head(text: &str, room: usize) -> String {
    if text.width() <= room {
        return text.to_owned();
    }
    let ends = text.char_indices().map(|(at, _)| at);
    let fitting = ends.take_while(|&end| text[..end].width() < room);
    text[..best_cut(text, fitting).unwrap_or(0)].to_owned() + ELLIPSIS
}

/// The end of `text` in `room` columns.
fn tail(text: &str, room: usize) -> String {
    if text.width() <= room {
        return text.to_owned();
    }
    let starts = text.char_indices().rev().map(|(at, _)| at);
    let fitting = starts.take_while(|&start| text[start..].width() < room);
    ELLIPSIS.to_owned() + &text[best_cut(text, fitting).unwrap_or(text.len())..]
}

/// The last of the `cuts` that is beside a space, or else the last of all.
fn best_cut(text: &str, cuts: impl Iterator<Item = usize>) -> Option<usize> {
    cuts.max_by_key(|&at| text[..at].ends_with(' ') || text[at..].starts_with(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_cut_between_words_and_keeps_its_mark() {
        let (before, after) = ("alpha bravo charlie delta ", " echo foxtrot golf hotel");
        for room in 20..70 {
            let (text, mark) = fit(before, "日本.md", after, room);
            assert!(text.width() <= room, "{text}");
            assert_eq!(&text[mark], "日本.md");
            let whole = format!("{before}日本.md{after}");
            for word in text.trim_matches('…').split_whitespace() {
                assert!(whole.split(' ').any(|kept| kept == word), "{text}");
            }
        }
    }

    #[test]
    fn a_long_mark_is_cut_too() {
        let (text, mark) = fit("key: ", &"word ".repeat(40), "end", 30);
        assert!(text.width() <= 30, "{text}");
        assert!(text[mark].starts_with("word word"), "{text}");
    }
}

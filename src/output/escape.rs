//! Users' text stays text: nothing in it may move the cursor, turn a line around or go unseen.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::syntax::text::BOM;
use crate::syntax::unseen;

/// DEL. In UTF-8, each unsafe character that JSON allows raw has a byte from this one up.
const FIRST_SUSPECT_BYTE: u8 = 0x7F;

/// A control character, a line or paragraph separator, or a mark that sets the text's direction.
fn is_unsafe(c: char) -> bool {
    match c {
        '\u{61C}' | '\u{200E}' | '\u{200F}' => true,
        '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => true,
        _ => c.is_control(),
    }
}

/// Each character to escape, with its offset: those that are unsafe, that are not drawn, or that
/// pass for a plain space. The wide space of East Asian prose does not.
fn suspects(text: &str) -> Vec<(usize, char)> {
    let is_suspect = |c: char| is_unsafe(c) || (unseen::is_odd_space(c) && c != '\u{3000}');
    let mut found: Vec<_> = text
        .char_indices()
        .filter(|(_, c)| is_suspect(*c))
        .collect();
    for run in unseen::runs(text) {
        found.extend(
            text[run.clone()]
                .char_indices()
                .map(|(at, c)| (run.start + at, c)),
        );
    }
    found.sort_unstable();
    found
}

/// Escapes each suspect character but those that `keep` takes, by offset and value.
fn escape_unless(text: &str, keep: impl Fn(usize, char) -> bool) -> Cow<'_, str> {
    let suspects = suspects(text);
    if suspects.is_empty() {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    let mut done = 0;
    for (at, c) in suspects.into_iter().filter(|&(at, c)| !keep(at, c)) {
        escaped += &text[done..at];
        escaped.extend(c.escape_default());
        done = at + c.len_utf8();
    }
    (escaped + &text[done..]).into()
}

/// For one line: line ends are escaped too.
pub fn line(text: &str) -> Cow<'_, str> {
    escape_unless(text, |_, _| false)
}

/// For source text, which keeps its spaces, tabs and line ends. It keeps the byte order mark that
/// opens a line of a patch too, so that the patch applies.
pub fn block(text: &str) -> Cow<'_, str> {
    escape_unless(text, |at, c| {
        let opens_line = |before: &str| before.is_empty() || before.ends_with('\n');
        let is_mark = c == BOM
            && text[..at]
                .strip_suffix(['-', '+', ' '])
                .is_some_and(opens_line);
        c == '\n'
            || c == '\t'
            || text[at..].starts_with("\r\n")
            || unseen::is_odd_space(c)
            || is_mark
    })
}

/// Compact JSON that also escapes the characters JSON allows raw and a terminal obeys.
pub struct SafeJson;

impl serde_json::ser::Formatter for SafeJson {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let mut done = 0;
        if fragment.bytes().any(|byte| byte >= FIRST_SUSPECT_BYTE) {
            for (at, c) in suspects(fragment) {
                writer.write_all(&fragment.as_bytes()[done..at])?;
                for unit in c.encode_utf16(&mut [0; 2]) {
                    write!(writer, "\\u{unit:04x}")?;
                }
                done = at + c.len_utf8();
            }
        }
        writer.write_all(&fragment.as_bytes()[done..])
    }
}

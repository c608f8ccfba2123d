//! The text that Claude Code 2.1.358 lists for a skill. Every step here was observed.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::yaml::{self, Node, Value};
use super::{Document, Site, Standing};

/// In UTF-16 units, as JavaScript counts.
pub const CUT: usize = 1536;
const FIRST_LINE_CUT: usize = 100;

/// Why the skill is not in the opening listing.
pub fn why_unlisted(site: &Site, body: &Document) -> Option<String> {
    let reason = match site.standing {
        Standing::Nested => "it is inside another skill",
        Standing::TooDeep => "it is below the one level of folders that is read",
        Standing::Misnamed | Standing::Flat => "it is not a folder's SKILL.md",
        Standing::Loaded if site.is_reserved() => "the folder name `synced` is reserved",
        Standing::Loaded if !body.is_legible() && body.text.is_empty() => {
            return body.flaw.as_ref().map(|flaw| format!("it {flaw}"));
        }
        Standing::Loaded if body.front.is_past_limit() => {
            return body.front.fault.as_ref().map(|fault| format!("not measured: {fault}"));
        }
        Standing::Loaded if body.front.flag("disable-model-invocation") == Some(true) => {
            "it sets disable-model-invocation"
        }
        Standing::Loaded if body.front.get("paths").is_some_and(narrows) => {
            "it waits for a file that its paths match"
        }
        Standing::Loaded => return None,
    };
    Some(reason.into())
}

fn narrows(paths: &Node) -> bool {
    let texts = paths
        .items()
        .iter()
        .filter_map(|item| if let Value::Text(text) = item.value() { Some(text) } else { None });
    texts
        .flat_map(|text| text.split(','))
        .any(|glob| !matches!(glob.trim().trim_end_matches("/**"), "" | "**"))
}

/// The description and `when_to_use` as written, before anything is escaped or cut.
pub fn source(body: &Document) -> String {
    let described = body
        .front
        .get("description")
        .filter(|node| node.scalar().is_some())
        .map(|node| as_javascript(node, true));
    let described = described.as_deref().map(str::trim).filter(|text| !text.is_empty());
    let mut text = described.map_or_else(|| first_line(body), str::to_owned);
    if let Some(when) =
        body.front.get("when_to_use").map(|node| as_javascript(node, true)).filter(|when| !when.is_empty())
    {
        text = format!("{text} - {when}");
    }
    text
}

pub fn uncut(body: &Document) -> String {
    let source = source(body);
    let mut text = String::with_capacity(source.len());
    let (mut in_gap, mut after_emoji) = (false, false);
    for c in without_escapes(&source).chars() {
        let is_hidden = match c {
            ' '..='~' => false,
            '\u{200D}' | '\u{FE0F}' => !after_emoji,
            _ => is_invisible(c),
        };
        match c {
            _ if is_hidden && in_gap => {}
            _ if is_hidden => text.push(' '),
            '<' => text.push_str("&lt;"),
            '>' => text.push_str("&gt;"),
            _ => text.push(c),
        }
        (in_gap, after_emoji) = (is_hidden, !is_hidden && !c.is_ascii() && !c.is_alphanumeric());
    }
    text
}

pub fn length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

pub fn listed(body: &Document) -> String {
    cut(uncut(body), CUT, "…")
}

fn cut(text: String, limit: usize, mark: &str) -> String {
    if length(&text) <= limit {
        return text;
    }
    let kept: Vec<u16> = text.encode_utf16().take(limit - length(mark)).collect();
    String::from_utf16_lossy(&kept) + mark
}

fn first_line(body: &Document) -> String {
    let Some(line) = body.lines().map(|(_, line)| line.trim()).find(|line| !line.is_empty()) else {
        return "Skill".into();
    };
    let title = line.trim_start_matches('#');
    let title = if title.starts_with(char::is_whitespace) { title.trim_start() } else { line };
    cut(title.to_owned(), FIRST_LINE_CUT, "...")
}

/// What `String(value)` gives. Lists are opened one level, so aliases cannot multiply.
fn as_javascript(node: &Node, outermost: bool) -> String {
    match node.value() {
        Value::Text(text) if outermost => text.clone(),
        Value::Text(text) => text.chars().take(CUT).collect(),
        Value::Boolean(text) => text.to_lowercase(),
        Value::Number(text) => yaml::number(text).map_or_else(|| text.clone(), |number| number.to_string()),
        Value::List(items) if outermost => {
            items.iter().take(CUT).map(|item| as_javascript(item, false)).collect::<Vec<_>>().join(",")
        }
        Value::Map(_) => "[object Object]".into(),
        Value::List(_) | Value::Null => String::new(),
    }
}

fn is_invisible(c: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator, PrivateUse};
    matches!(c.general_category(), Control | Format | LineSeparator | ParagraphSeparator | PrivateUse)
}

/// Terminal escape sequences go whole. Other control characters are left to become spaces.
fn without_escapes(text: &str) -> String {
    let mut pieces = text.split('\x1b');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |kept, piece| {
        let end = match piece.as_bytes().first() {
            Some(b'[') => piece[1..].find(|c| ('@'..='~').contains(&c)).map(|at| at + 2),
            Some(b']') => piece.find('\x07').map(|at| at + 1),
            _ => piece.chars().next().map(char::len_utf8),
        };
        kept + &piece[end.unwrap_or(piece.len())..]
    })
}

//! The places where a text names a skill, a command or a subagent.

use crate::syntax::{Document, Span, english, text};

/// Longer text is not taken for a name. In bytes.
const LONGEST_NAME: usize = 128;
/// What comes before a subagent's name in a call that is spelled out.
const SUBAGENT_OPENERS: [&str; 4] = ["subagent_type", "Task(", "Agent(", "Task "];
/// What starts a line of a script that is never printed.
const COMMENT_MARKS: [&str; 4] = ["#", "//", "/*", "*"];
/// How much of a script's line is read on each side of a name, in bytes.
const LINE_REACH: usize = 500;
/// What may stand around a name.
const QUOTES: &str = "`*\"'";
/// What may join "Skill tool" to a name that is not in quotes.
const TOOL_LINKS: &[&str] = &[" with ", " to invoke ", " to run ", " to load ", ": "];
/// How far after "Skill tool" a name in quotes may start, in bytes.
const TOOL_REACH: usize = 30;

/// A place where a text names something to call.
pub struct Call {
    pub name: Span,
    pub form: CallForm,
}

/// How a call is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallForm {
    /// `Skill(pack)`, or the Skill tool with "pack".
    Tool,
    /// The `pack` skill, "invoke `pack`", or "use kit:pack".
    Prose,
    /// `/pack`.
    Slash,
    /// A numbered step that opens with `kit:pack`.
    Step,
    /// `subagent_type: x`, `Task(x)` or `Task x(…)`.
    Subagent,
    /// "The log-auditor agent".
    NamedAgent,
    /// A code span such as `review:checker`, whatever stands around it.
    Scoped,
}

impl CallForm {
    pub fn is_of_skill(self) -> bool {
        !matches!(self, Self::Subagent | Self::NamedAgent | Self::Scoped)
    }
}

/// In the order of the file.
pub(super) fn find(body: &Document) -> Vec<Call> {
    let mut names = Vec::new();
    for place in places(body, "Skill") {
        names.push((name_after_tool(body, place.end), CallForm::Tool));
    }
    for place in places(body, "skill") {
        let (before, after) = (&body.text[..place.start], &body.text[place.end..]);
        if before.ends_with(['`', '\n']) && after.starts_with([':', '=']) {
            names.push((tool_argument(body, place.start), CallForm::Tool));
        } else if before.ends_with(' ') && !after.starts_with(is_word_character) {
            names.push((name_before(body, place.start - 1, "the "), CallForm::Prose));
            names.push((
                quoted_name(body, past(body, place.end, " ")),
                CallForm::Prose,
            ));
        }
    }
    for place in places(body, "nvoke `") {
        names.push((name_at(body, place.end), CallForm::Prose));
    }
    let content = body.content();
    for at in memchr::memchr2_iter(b'/', b':', body.slice(&content).as_bytes()) {
        let place = content.start + at..content.start + at + 1;
        if !body.text[place.end..].starts_with(|c: char| c.is_ascii_alphanumeric()) {
            continue;
        }
        if body.slice(&place) == ":" {
            names.extend(with_prefix(body, &place).map(|(name, form)| (Some(name), form)));
            names.extend(scoped_name(body, &place).map(|name| (Some(name), CallForm::Scoped)));
        } else if body.text[..place.start].ends_with(['`', ' ']) {
            names.push((name_at(body, place.end), CallForm::Slash));
        }
    }
    // Most texts speak of no subagent, which spares them six searches.
    if ["gent", "Task"]
        .iter()
        .any(|part| places(body, part).next().is_some())
    {
        names.extend(subagent_names(body));
    }

    let mut calls = Vec::new();
    for (name, form) in names {
        calls.extend(name.map(|name| Call { name, form }));
    }
    calls.sort_by_key(|call| call.name.start);
    calls
}

fn subagent_names(body: &Document) -> Vec<(Option<Span>, CallForm)> {
    let mut names = Vec::new();
    for place in places(body, " agent").chain(places(body, " subagent")) {
        let name = name_before(body, place.start, "")
            .filter(|_| !body.text[place.end..].starts_with(is_word_character));
        names.push((name, CallForm::NamedAgent));
    }
    for opener in SUBAGENT_OPENERS {
        names.extend(
            places(body, opener).map(|place| (subagent_after(body, &place), CallForm::Subagent)),
        );
    }
    names
}

/// The name whose prefix ends at `colon`. Without a verb or a number it may be a label or a task.
fn with_prefix(body: &Document, colon: &Span) -> Option<(Span, CallForm)> {
    let before = body.text[..colon.start].trim_end_matches(|c| c != ':' && is_name_character(c));
    if !before.ends_with([' ', '`', '*']) {
        return None;
    }
    let name = name_at(body, before.len())?;
    if english::has(
        &english::words_before(body, &name, 2),
        &["use", "invoke", "load"],
    ) {
        return Some((name, CallForm::Prose));
    }
    let number = before
        .strip_suffix('`')?
        .trim_end_matches('*')
        .strip_suffix(". ")?;
    let indent = number.trim_end_matches(|c: char| c.is_ascii_digit());
    if indent.len() < number.len() && indent.trim_end_matches(' ').ends_with('\n') {
        return Some((name, CallForm::Step));
    }
    None
}

/// The name in the `Skill(pack)`, or the "Skill tool with `pack`", whose first word ends at `at`.
fn name_after_tool(body: &Document, at: usize) -> Option<Span> {
    if body.text[at..].starts_with('(') {
        return tool_argument(body, at + 1);
    }
    let rest = body.text[past(body, at, "`*")..].strip_prefix(" tool")?;
    let start = body.text.len() - rest.len();
    let near = rest[..rest.floor_char_boundary(TOOL_REACH)]
        .split(['.', ';', '—', '\n'])
        .next()?;
    if let Some(quote) = near.find(['`', '"']) {
        return tool_argument(body, start + quote);
    }
    let link = TOOL_LINKS.iter().find(|link| rest.starts_with(*link))?;
    tool_argument(body, start + link.len())
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || "-_/'".contains(c)
}

/// The name in `pack`, `"pack"` or `skill: "pack"`, which starts at `at`.
fn tool_argument(body: &Document, at: usize) -> Option<Span> {
    let first = name_at(body, past(body, at, "{ `\"'/"))?;
    if matches!(body.slice(&first), "skill" | "command" | "name") {
        return name_at(body, past(body, first.end, ":= `\"'/"));
    }
    Some(first)
}

fn quoted_name(body: &Document, at: usize) -> Option<Span> {
    let start = past(body, at, QUOTES);
    if start == at {
        return None;
    }
    let name = name_at(body, past(body, start, "/"))?;
    if past(body, name.end, QUOTES) > name.end {
        Some(name)
    } else {
        None
    }
}

/// The name that ends at `end`. Outside quotes, only a hyphen, after the `article`, tells it from a plain word.
fn name_before(body: &Document, end: usize, article: &str) -> Option<Span> {
    let unquoted = body.text[..end].trim_end_matches(|c| QUOTES.contains(c));
    let before = unquoted.trim_end_matches(is_name_character);
    let name = name_at(body, before.len())?;
    let is_named =
        unquoted.len() < end || (before.ends_with(article) && body.slice(&name).contains('-'));
    let is_in_path = before.ends_with(['.', '/']) && !before.ends_with("`/");
    if is_named && !is_in_path {
        Some(name)
    } else {
        None
    }
}

/// The code span that holds just one name, whose first `colon` this is.
fn scoped_name(body: &Document, colon: &Span) -> Option<Span> {
    let before = body.text[..colon.start].trim_end_matches(|c| c != ':' && is_name_character(c));
    let name = name_at(body, before.strip_suffix('`')?.len() + 1)?;
    (name.end > colon.end && body.text[name.end..].starts_with('`')).then_some(name)
}

fn subagent_after(body: &Document, opener: &Span) -> Option<Span> {
    let name = name_at(body, past(body, opener.end, ":= \"'`*"))?;
    let is_call = match body.slice(opener) {
        "Task " => body.text[name.end..].starts_with('('),
        "subagent_type" => !body.text[opener.end..name.start].trim().is_empty(),
        _ => true,
    };
    // `Task("Sort the logs", …)` starts with a title.
    let is_first_word =
        body.text[..name.start].ends_with(['"', '\'']) && body.text[name.end..].starts_with(' ');
    (is_call && !is_first_word).then_some(name)
}

/// Each `/plugin:name` that the `code` of a script may print.
pub fn commands_named(code: &str, plugin_name: &str) -> Vec<Span> {
    let mut found = Vec::new();
    for (at, prefix) in code.match_indices(&format!("/{plugin_name}:")) {
        let line = code[text::line_around(code, &(at..at), LINE_REACH)].trim_start();
        // After anything else it is the rest of a path or a pattern.
        if code[..at].ends_with([' ', '`'])
            && !COMMENT_MARKS.iter().any(|mark| line.starts_with(mark))
        {
            found.extend(name_in(code, at + 1).filter(|name| name.end > at + prefix.len()));
        }
    }
    found
}

/// The name that starts at `start`, as in `tidy` or `kit:tidy`. A path, a file or a name with a
/// placeholder in it is none.
fn name_at(body: &Document, start: usize) -> Option<Span> {
    name_in(&body.text, start)
}

fn name_in(text: &str, start: usize) -> Option<Span> {
    let rest = &text[start..];
    let near = &rest[..rest.floor_char_boundary(LONGEST_NAME)];
    let run = near.split(|c| !is_name_character(c)).next()?;
    let name = run.trim_end_matches(':');
    let after = &rest[run.len()..];
    let has_extension = after
        .strip_prefix('.')
        .is_some_and(|ending| ending.starts_with(char::is_alphanumeric));
    let is_whole = name.starts_with(char::is_alphanumeric)
        && name.ends_with(char::is_alphanumeric)
        && !after.starts_with(|c| is_name_character(c) || "/{<$[".contains(c))
        && !(run.ends_with(':') && after.starts_with('*'))
        && !has_extension;
    if is_whole {
        Some(start..start + name.len())
    } else {
        None
    }
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_:".contains(c)
}

/// Where the text goes on from `at`, past any of `marks`.
fn past(body: &Document, at: usize, marks: &str) -> usize {
    let rest = body.text[at..].trim_start_matches(|c| marks.contains(c));
    body.text.len() - rest.len()
}

/// Each place below the frontmatter where `phrase` stands, in that letter case.
fn places<'a>(body: &'a Document, phrase: &'a str) -> impl Iterator<Item = Span> {
    let content = body.content();
    memchr::memmem::find_iter(body.slice(&content).as_bytes(), phrase)
        .map(move |at| content.start + at..content.start + at + phrase.len())
}

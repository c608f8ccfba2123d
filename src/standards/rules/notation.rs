//! Characters and notations that the standards warn of.

use std::collections::HashSet;

use unicode_width::UnicodeWidthChar;

use super::prelude::*;
use crate::agent::claude_code::invocation;
use crate::rules::path_refs;

/// A longer run between braces is code or prose, and not a placeholder. In bytes.
const LONGEST_PLACEHOLDER: usize = 60;
/// How many characters of a path a message quotes.
const PATH_SHOWN: usize = 120;
/// Asks for the symbol before it to be drawn as emoji.
const EMOJI_SELECTOR: char = '\u{FE0F}';

/// The languages of a fence that give braces no meaning of their own.
const PLAIN_LANGUAGES: &[&str] = &["", "text", "md", "markdown"];

pub static BACKTICK_METACHAR: Rule = Rule {
    id: "backtick-metachar",
    summary: "A code span holds `!`, `*` or `?`",
    should_be: "No code span holds `!`, `*` or `?`",
    explanation: "The standard fears that the shell will act on them. Only one form really runs, \
        a `!` between white space and a backtick, and only that is an error. The rest is one \
        warning for the skill.",
    source: CHECKLIST,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("Match `*.log`.")],
    passes: &[Body("Match `app.log`!\n\n```sh\nls *.log\n```")],
    check: backtick_metachar,
};

fn backtick_metachar(cx: &Context<'_>) -> Vec<Hit> {
    let body = cx.body;
    let running = invocation::shell_in_examples(body);
    let mut found = hits(running.iter().map(|span| {
        let message = "Claude Code runs this as a shell command each time the skill is invoked";
        Hit::new(
            body,
            span.clone(),
            message,
            "Put a backslash before the `!`.",
        )
    }));

    let code_spans = body.markdown().code_spans.iter();
    let harmless: Vec<&Span> = code_spans
        .filter(|span| has_harmless_metachar(body, span, &running))
        .collect();
    if let Some(&first) = harmless.first() {
        let spans = count(harmless.len(), "code span");
        let message = format!("`!`, `*` or `?` stands in {spans}, though none in a form that runs");
        let remedy = "Write them in words, or in a fenced block.";
        let hit = Hit::new(body, first.clone(), message, remedy);
        found.push(hit.about("code spans").warning_if(true));
    }
    found
}

/// `running` is each place that does run, in order.
fn has_harmless_metachar(body: &Document, code_span: &Span, running: &[Span]) -> bool {
    if !body.slice(code_span).contains(['!', '*', '?']) {
        return false;
    }
    let next = running.partition_point(|span| span.start < code_span.start);
    let runs = running
        .get(next)
        .is_some_and(|span| span.start < code_span.end);
    let is_meant_to_run = body.text[..code_span.start].ends_with('!');
    !runs && !is_meant_to_run
}

pub static PLACEHOLDER_SYNTAX: Rule = Rule {
    id: "placeholder-syntax",
    summary: "A placeholder is not written `{lower}` or `{UPPER}`",
    should_be: "Placeholders are `{lower}` or `{UPPER}`",
    explanation: "`{{x}}`, `{ UPPER }` and `{Mixed_case}` are reported, each once. `${ENV}` is \
        fine, and so is a fence in a language that has braces of its own.",
    source: CHECKLIST,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("Sort {{file}}.")],
    passes: &[Body("Sort {file} into {OUT_DIR} under ${HOME}.")],
    check: placeholder_syntax,
};

fn placeholder_syntax(cx: &Context<'_>) -> Vec<Hit> {
    let body = cx.body;
    let mut seen = HashSet::new();
    let odd = Placeholder::all(body)
        .filter(|placeholder| placeholder.is_odd() && placeholder.is_in_plain_text(body));
    let distinct = odd.filter(|placeholder| seen.insert(body.slice(&placeholder.span)));
    hits(distinct.map(|placeholder| placeholder.hit(body)))
}

/// The placeholders that are in the standard's form.
pub fn placeholders(body: &Document) -> Vec<Span> {
    let plain = Placeholder::all(body).filter(|placeholder| !placeholder.is_odd());
    plain.map(|placeholder| placeholder.span).collect()
}

/// A name between braces.
struct Placeholder<'a> {
    /// With its braces.
    span: Span,
    name: &'a str,
    has_double_braces: bool,
    /// Whether spaces stand between the name and the braces.
    is_padded: bool,
}

impl<'a> Placeholder<'a> {
    fn all(body: &'a Document) -> impl Iterator<Item = Self> {
        let braces = body.text.match_indices('{');
        braces.filter_map(|(start, _)| Self::at(body, start))
    }

    /// The placeholder that the brace at `start` opens, if it opens one.
    fn at(body: &'a Document, start: usize) -> Option<Self> {
        let (before, rest) = body.text.split_at(start);
        let is_part_of_code =
            before.ends_with(|c: char| c.is_alphanumeric() || "${}%=".contains(c));
        if is_part_of_code || start < body.content().start {
            return None;
        }
        let nearby = &rest[..rest.floor_char_boundary(LONGEST_PLACEHOLDER)];
        let has_double_braces = nearby.starts_with("{{");
        let closer = if has_double_braces { "}}" } else { "}" };
        let closed_at = nearby.find(closer)?;
        let inside = &nearby[closer.len()..closed_at];
        let name = inside.trim_matches(' ');
        let is_name = name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c));
        if !is_name {
            return None;
        }
        Some(Self {
            span: start..start + closed_at + closer.len(),
            name,
            has_double_braces,
            is_padded: name != inside,
        })
    }

    fn is_odd(&self) -> bool {
        if self.has_double_braces {
            return true;
        }
        let has_lower = self.name.contains(char::is_lowercase);
        if self.is_padded {
            // `{ name }` is more likely JavaScript.
            return !has_lower;
        }
        has_lower && self.name.contains(char::is_uppercase) && self.name != "baseDir"
    }

    fn is_in_plain_text(&self, body: &Document) -> bool {
        let block = body.markdown().block_at(self.span.start);
        // In code, `{{ name }}` shows a template language.
        if self.has_double_braces && self.is_padded && !body.markdown().in_prose(self.span.start) {
            return false;
        }
        block.is_none_or(|block| PLAIN_LANGUAGES.contains(&block.language()))
    }

    fn hit(self, body: &Document) -> Hit {
        let written = body.slice(&self.span);
        let message = format!("`{written}` is not the standard's form of a placeholder");
        let (lower, upper) = (self.name.to_lowercase(), self.name.to_uppercase());
        let remedy = format!("Write `{{{lower}}}` or `{{{upper}}}`.");
        Hit::new(body, self.span, message, remedy)
    }
}

pub static EMOJI_PRESENT: Rule = Rule {
    id: "emoji-present",
    summary: "The text holds emoji",
    should_be: "There are no emoji",
    explanation: "The standard allows plain marks only. ✓, ✗ and arrows are not emoji. Each file \
        is reported once.",
    source: CHECKLIST,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("✅ Done")],
    passes: &[Body("✓ Done → next")],
    check: emoji_present,
};

fn emoji_present(cx: &Context<'_>) -> Vec<Hit> {
    hits(cx.item.documents().filter_map(emoji_in))
}

fn emoji_in(document: &Document) -> Option<Hit> {
    let text = &document.text;
    let mut emoji = text.char_indices().filter(|&(at, c)| is_emoji(c, text, at));
    let (at, first) = emoji.next()?;
    let number = thousands(emoji.count() + 1);
    let message = format!("the file holds {number} emoji, starting with {first}");
    let span = at..at + first.len_utf8();
    Some(Hit::new(document, span, message, "Use words, or ✓ and ✗.").about("emoji"))
}

/// Whether `c`, which stands in `text` at `at`, is drawn as emoji.
fn is_emoji(c: char, text: &str, at: usize) -> bool {
    match c {
        // Among the symbols, those drawn two cells wide are the ones shown as emoji by default.
        '\u{2300}'..='\u{2BFF}' => {
            c.width() == Some(2) || text[at + c.len_utf8()..].starts_with(EMOJI_SELECTOR)
        }
        '\u{1F1E6}'..='\u{1F1FF}'
        | '\u{1F300}'..='\u{1F6FF}'
        | '\u{1F7E0}'..='\u{1F7FF}'
        | '\u{1F900}'..='\u{1FAFF}' => true,
        _ => false,
    }
}

pub static PATH_BACKSLASH: Rule = Rule {
    id: "path-backslash",
    summary: "A path to a bundled file is written with a backslash",
    should_be: "Paths work on every system",
    explanation: "Only Windows reads `scripts\\sort.py` as a path. Forward slashes work \
        everywhere.",
    source: STANDARDS,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("Run `scripts\\sort.py`.")],
    passes: &[Body("Split on `\\r\\n`, then open `C:\\Logs\\app.log`.")],
    check: path_backslash,
};

fn path_backslash(cx: &Context<'_>) -> Vec<Hit> {
    hits(cx.item.documents().flat_map(|document| {
        let paths = document
            .paths()
            .iter()
            .filter(|span| document.slice(span).contains('\\'));
        paths.filter_map(move |span| backslash_hit(cx, document, span.clone()))
    }))
}

fn backslash_hit(cx: &Context<'_>, document: &Document, span: Span) -> Option<Hit> {
    let written = document.slice(&span);
    let (folder, rest) = written.trim_start_matches(".\\").split_once('\\')?;
    let names_file = rest.starts_with(char::is_alphanumeric) && rest.contains('.');
    if !names_file || !is_bundled_folder(cx, folder) || path_refs::is_illustration(document, &span)
    {
        return None;
    }
    if english::has(
        &english::words_before(document, &span, 2),
        &["not", "never"],
    ) {
        return None;
    }
    let written = clip(written, PATH_SHOWN);
    let message = format!("`{written}` is a path only on Windows");
    let remedy = format!("Write `{}`.", written.replace('\\', "/"));
    Some(Hit::new(document, span, message, remedy))
}

/// Whether the skill has a folder of this name, or skills usually do.
fn is_bundled_folder(cx: &Context<'_>, name: &str) -> bool {
    if words::USUAL_FOLDERS.contains(&name) {
        return true;
    }
    let is_plain = !name.is_empty() && !name.contains(['.', '/']);
    is_plain && cx.item.folders.holds(cx.item.folder(), name)
}

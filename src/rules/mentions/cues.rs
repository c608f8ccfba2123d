//! The words around a path or a name that say it is not one to follow.

use crate::fs::paths;
use crate::rules::path_refs;
use crate::syntax::english::{sentence, sentence_before, words_before};
use crate::syntax::references::CallForm;
use crate::syntax::{Document, Span, english, text};
use crate::words;
use crate::workspace::Item;

/// How far above a row its table's header is looked for, in bytes.
const TABLE_REACH: usize = 4000;
/// How much of a block is searched for the commands of a project, on each side, in bytes.
const BLOCK_REACH: usize = 1000;
/// How many words before a path in brackets its owner may stand.
const OWNER_REACH: usize = 3;
/// How many paths in a row share what is said of the first.
const LONGEST_LIST: usize = 8;
/// How many words before a path its verb may stand.
const VERB_REACH: usize = 5;

/// Whether a verb just before the path points to it, as in "see X".
pub fn is_pointed_to(body: &Document, span: &Span) -> bool {
    english::has(&words_before(body, span, VERB_REACH), words::POINTING)
}

/// Whether the path is in a block, or after a program in its code span.
pub fn is_in_command(body: &Document, span: &Span) -> bool {
    let markdown = body.markdown();
    markdown.block_at(span.start).is_some()
        || (markdown.in_code_span(span.start) && !body.text[..span.start].ends_with('`'))
}

/// Whether the path is a link's label or destination. A link has its own rule, and one in a block is
/// a sample.
pub fn is_part_of_link(document: &Document, span: &Span) -> bool {
    let after = document.text[span.end..].trim_start_matches(['`', '*']);
    document.markdown().in_link(span.start)
        || document.text[..span.start].ends_with("](")
        || after.starts_with("](")
        || (document.slice(span).ends_with(']') && after.starts_with('('))
}

/// Whether the path is in a block that is not for a shell, and says what it is in.
pub fn is_in_other_code(document: &Document, span: &Span) -> bool {
    let language = document
        .markdown()
        .block_at(span.start)
        .map(|block| block.language());
    language
        .is_some_and(|language| !matches!(language, "" | "text") && !path_refs::is_shell(language))
}

/// Whether a shell is to meet the path: in a fence, after a program, or as what is to be run.
pub fn meets_a_shell(document: &Document, span: &Span) -> bool {
    is_in_command(document, span)
        || english::has(&words_before(document, span, 3), &["run", "execute"])
}

/// Whether the path only says where a claim comes from, or where more is said.
pub fn is_citation(body: &Document, span: &Span) -> bool {
    let is_material = path_refs::is_material(body.slice(span));
    let link = body.text[..span.start].strip_suffix("](");
    let span = &(link.and_then(|text| text.rfind('[')).unwrap_or(span.start)..span.end);
    let before = sentence_before(body, span);
    let heading = body.markdown().heading_above(span.start);
    let is_further_reading = !is_material && is_pointed_to(body, span);
    !is_in_command(body, span)
        && (before.rfind('(') > before.rfind(')')
            || is_credited(body, span)
            || (is_further_reading && english::has(sentence(body, span), words::FOR_MORE))
            || is_named_as_means(body, span)
            || heading.is_some_and(|heading| english::has(&heading.text, words::CITING_TITLES)))
}

/// Whether the sentence gives the file as the origin of something.
pub fn is_credited(body: &Document, span: &Span) -> bool {
    english::has(sentence_before(body, span), words::CITING)
}

/// Whether the page is named for a day, a list of sources or what was, or tests its skill. A skill
/// that is a whole repository also carries that project's plans and notes.
pub fn is_a_record(item: &Item<'_>, page: &Document) -> bool {
    let name = page.path.file_stem().unwrap_or_default().to_string_lossy();
    let path = paths::show(&page.path);
    let is_no_reference = || match path.split_once('/') {
        None => name == name.to_uppercase(),
        Some(("docs", _)) => true,
        Some((folder, _)) => {
            !words::USUAL_FOLDERS.contains(&folder) && !item.body.text.contains(&path)
        }
    };
    let is_the_projects =
        item.checkout() == Some(item.folder()) && !item.is_body(page) && is_no_reference();
    let is_dated = name
        .get(.."YYYY-MM-DD".len())
        .is_some_and(|start| start.parse::<jiff::civil::Date>().is_ok());
    is_the_projects
        || is_dated
        || page.path.starts_with("tests")
        || english::is_any(&name, words::CITING_TITLES)
        || english::is_any(&name, words::PAST_TITLES)
        || (!item.is_body(page) && (name.ends_with("_report") || name.ends_with("-report")))
}

/// Whether the sentence only tells how something comes about, as in "set by `x.sh`".
pub fn is_named_as_means(body: &Document, span: &Span) -> bool {
    let before = sentence_before(body, span);
    before.ends_with('`')
        && matches!(
            english::words(before).last(),
            Some("by" | "from" | "through")
        )
}

/// Whether the sentence tells what the command at `span` does, or whose it is, and orders nothing.
pub fn is_described(body: &Document, span: &Span) -> bool {
    let line = text::line_around(&body.text, span, BLOCK_REACH);
    let after = body.text[span.end..line.end].split_once("` ");
    let next = after.and_then(|(_, rest)| rest.trim_start_matches('*').split([' ', '*']).next());
    let is_subject = next.is_some_and(|word| word.len() > "this".len() && word.ends_with('s'));
    body.markdown().in_code_span(span.start)
        && (is_subject || is_named_as_means(body, span) || is_anothers(body, span))
}

/// Whether a command only tests for the file.
pub fn is_probed(body: &Document, span: &Span) -> bool {
    let line = english::line_of(body, span);
    let is_listed = english::has(line, &["ls"]) && line.contains("2>/dev/null");
    is_listed
        || ["[ -f ", "[ -d ", "[ -e ", "test -"]
            .iter()
            .any(|test| sentence_before(body, span).contains(test))
}

/// Whether the sentence says which folder the path starts in.
pub fn has_stated_start(body: &Document, span: &Span) -> bool {
    english::has(sentence(body, span), words::STATED_STARTS)
}

/// Whether the path is the outcome of a branch in a drawn tree, as a report of progress shows it.
pub fn is_printed_result(body: &Document, span: &Span) -> bool {
    let line = english::line_of(body, span).trim_start();
    line.starts_with(['├', '└']) && body.text[..span.start].ends_with("→ ")
}

/// Whether the path is a branch of a drawn tree, and so starts wherever that hangs.
pub fn is_a_branch(body: &Document, span: &Span) -> bool {
    body.text[..span.start].ends_with("── ")
}

/// Whether the path is in a table or a box that is drawn in a block.
pub fn is_drawn(body: &Document, span: &Span) -> bool {
    let line = english::line_of(body, span).trim_start();
    body.markdown().block_at(span.start).is_some() && line.starts_with(['|', '│'])
}

/// Whether the path is in words that the line quotes, as a sample of what to write.
pub fn is_quoted(body: &Document, span: &Span) -> bool {
    let line = text::line_around(&body.text, span, BLOCK_REACH);
    let mut parts = body.text[line.start..span.start].rsplit('"');
    let opening = parts.next().unwrap_or_default();
    !is_in_command(body, span) && parts.count() % 2 == 1 && opening.contains(' ')
}

/// Whether the text allows that the file is not there.
pub fn may_be_absent(body: &Document, span: &Span) -> bool {
    let near = [english::lead_in(body, span.start), sentence(body, span)];
    near.iter()
        .any(|text| english::has(text, words::CONDITIONS) && english::has(text, words::PRESENCE))
}

/// Whether it is named as gone, or only to be forbidden: in its sentence, under its heading or in
/// a table of old and new.
pub fn is_disowned(body: &Document, span: &Span) -> bool {
    let heading = body.markdown().heading_above(span.start);
    says(body, span, words::OF_THE_PAST).next().is_some()
        || is_forbidden(body, span)
        || english::has(table_header(body, span), words::OLD_COLUMNS)
        || (heading.is_some_and(|heading| english::has(&heading.text, words::PAST_TITLES))
            && !is_pointed_to(body, span))
}

/// As in "never use X".
pub fn is_forbidden(body: &Document, span: &Span) -> bool {
    english::has(&words_before(body, span, VERB_REACH), words::NEGATIONS)
}

/// Where the sentence around `span` has one of the `phrases`. A word in code or in a path says nothing.
fn says<'a>(
    body: &'a Document,
    span: &Span,
    phrases: &[&str],
) -> impl Iterator<Item = usize> + use<'a> {
    let start = span.start - sentence_before(body, span).len();
    let places = english::find_all(sentence(body, span), phrases).into_iter();
    places.filter_map(move |place| {
        let (at, after) = (start + place.start, &body.text[start + place.end..]);
        let is_in_name = body.text[..at].ends_with(['/', '-', '_'])
            || after.starts_with(['/', '-', '_'])
            || after.starts_with(".md");
        (!is_in_name && !body.markdown().in_code_span(at)).then_some(at)
    })
}

/// The first row of the table that holds `span`. Outside a table, nothing.
fn table_header<'a>(body: &'a Document, span: &Span) -> &'a str {
    let earliest = body
        .text
        .ceil_char_boundary(span.start.saturating_sub(TABLE_REACH));
    let rows = body.text[earliest..span.start]
        .rsplit('\n')
        .take_while(|line| line.trim_start().starts_with('|'));
    rows.last().unwrap_or_default()
}

/// Whether the path is where something is to be written.
pub fn is_to_be_made(body: &Document, span: &Span) -> bool {
    let before = sentence_before(body, span).trim_end_matches(['`', ' ', '"', '\'', '=']);
    let last_word = before.split_whitespace().next_back().unwrap_or_default();
    if words::OUTPUT_MARKS.contains(&last_word) {
        return true;
    }
    if body.markdown().block_at(span.start).is_some() {
        return false;
    }
    ends_with_making(before)
        || (before.contains('→')
            && !is_in_command(body, span)
            && english::has(english::lead_in(body, span.start), words::MAKING))
}

/// Whether a command or a sentence copies some file to the path.
pub fn is_copied_to(body: &Document, span: &Span) -> bool {
    if !is_in_command(body, span) {
        let leads_there = english::has(&words_before(body, span, 2), &["to", "into"]);
        return leads_there && english::has(sentence_before(body, span), &["copy", "copies"]);
    }
    let line = text::line_around(&body.text, span, BLOCK_REACH);
    let above = body.text[..line.start].strip_suffix("\\\n");
    let start = above.map_or(line.start, |above| {
        text::line_around(above, &(above.len()..above.len()), BLOCK_REACH).start
    });
    let command = body.text[start..span.start].rsplit(['`', '&', ';']).next();
    let mut words = command.unwrap_or_default().split_whitespace();
    let program = words.next().unwrap_or_default();
    let has_source = words.any(|word| word.contains(['/', '.']));
    let after = body.text[span.end..line.end].trim_start_matches(['"', ' ']);
    let is_last = after.is_empty() || after.starts_with(['`', '&', ';', '#']);
    (words::COPIERS.contains(&program) || program == "mv") && has_source && is_last
}

/// Whether the sentence has the file changed, which is done in its repository.
pub fn is_to_be_edited(body: &Document, span: &Span) -> bool {
    !is_in_command(body, span) && says(body, span, words::EDITING).next().is_some()
}

/// Whether the cue nearest to the end of `text` is a verb of making.
fn ends_with_making(text: &str) -> bool {
    let clause = text.rsplit(';').next().unwrap_or(text);
    for word in clause.split_whitespace().rev().take(VERB_REACH) {
        // `kit:generate` is a name.
        let is_a_name = word.trim_matches([':', '*']).contains(['`', ':']);
        if !is_a_name && english::has(word, words::MAKING) {
            return true;
        }
        if english::has(word, words::SOURCES) {
            return false;
        }
    }
    false
}

/// As in "the project's `scripts/verify.sh`".
pub fn is_anothers(body: &Document, span: &Span) -> bool {
    let span = &first_in_list(body, span);
    let before = sentence_before(body, span).trim_end_matches(['`', ' ', '\n', '\r']);
    if english::has(before, &["this skill's", "this plugin's"]) {
        return false;
    }
    // In "the builder's script (`x.py`)", the path is the thing that is owned.
    let owned = before.strip_suffix('(').unwrap_or_default();
    let mut last_words = owned.split_whitespace().rev().take(OWNER_REACH);
    before
        .split_whitespace()
        .next_back()
        .is_some_and(is_possessive)
        || last_words.any(is_possessive)
        || follows_name(body, span)
        || english::has(sentence(body, span), words::PROJECT_OWNERS)
}

/// The first of the paths in "`a.md`, `b.md` and `c.md`". What is said before it holds for all.
fn first_in_list(body: &Document, span: &Span) -> Span {
    let paths = body.paths();
    let earlier = &paths[..paths.partition_point(|other| other.end <= span.start)];
    let mut first = span.clone();
    for other in earlier.iter().rev().take(LONGEST_LIST) {
        let between = &body.text[other.end..first.start];
        if !matches!(
            between,
            "`, `" | "` and `" | "`, and `" | "` or `" | "` then `"
        ) {
            break;
        }
        first = other.clone();
    }
    first
}

fn is_possessive(word: &str) -> bool {
    word.ends_with("'s")
        || word.ends_with("’s")
        || english::is_any(word.trim_start_matches('('), &["its", "their"])
}

/// As in "see `log-book` REFERENCE.md", "`log-book` → `references/keys.md`",
/// "`kit:log-book` `references/keys.md`", or "`/log-book` (`references/keys.md`)".
fn follows_name(body: &Document, span: &Span) -> bool {
    let before = body.text[..span.start].trim_end_matches('`');
    let follows_call = |gap: &str, form: CallForm| {
        before.strip_suffix(gap).is_some_and(|call| {
            let calls = body.calls();
            let earlier = &calls[..calls.partition_point(|other| other.name.end <= call.len())];
            let nearest = earlier.last();
            nearest.is_some_and(|other| other.form == form && other.name.end == call.len())
        })
    };
    follows_call("` (", CallForm::Slash)
        || follows_call("` ", CallForm::Scoped)
        || before.ends_with("` → ")
        || (before.ends_with("` ") && !body.slice(span).contains('/'))
}

/// The skill that the path is said to be in, as in "X in the log-book skill".
pub fn holding_skill<'a>(body: &'a Document, span: &Span) -> Option<&'a str> {
    for at in says(body, span, &["skill"]) {
        let mut words = sentence_before(body, &(at..at)).split_whitespace().rev();
        let Some(word) = words.next() else {
            continue;
        };
        let name = word.trim_matches(|c: char| !c.is_alphanumeric());
        let is_name = name.contains('-') || word.starts_with(['`', '*']);
        let has_preposition = words
            .take(2)
            .any(|word| english::is_any(word, &["in", "from", "of"]));
        if (is_name || has_preposition) && !english::is_any(name, words::OWN_SKILL) {
            return Some(name);
        }
    }
    None
}

/// Whether the path is in a block of the commands that any project has.
pub fn is_among_project_commands(body: &Document, span: &Span) -> bool {
    english::has(block_around(body, span), words::PROJECT_COMMANDS)
}

/// The part of a block of code that is near `span`. Outside a block, nothing.
pub fn block_around<'a>(body: &'a Document, span: &Span) -> &'a str {
    let Some(block) = body.markdown().block_at(span.start) else {
        return "";
    };
    let start = block.span.start.max(span.start.saturating_sub(BLOCK_REACH));
    let end = block.span.end.min(span.end + BLOCK_REACH);
    &body.text[body.text.ceil_char_boundary(start)..body.text.floor_char_boundary(end)]
}

/// Whether the block of code changes folder near `span`.
pub fn is_near_cd(body: &Document, span: &Span) -> bool {
    english::has(block_around(body, span), &["cd"])
}

/// Whether the block of code changes folder near `span`, or clones a repository to work in.
pub fn is_near_cd_or_clone(body: &Document, span: &Span) -> bool {
    english::has(block_around(body, span), &["cd", "git clone"])
}

//! Telling a path that is meant from a placeholder or an example.

use std::path::Path;

use crate::fs::paths;
use crate::syntax::{Document, Span, english, text};
use crate::words;
use crate::workspace::Item;

/// How much of a file's top is searched for that, in bytes.
const TOP_REACH: usize = 600;
/// A reference with this many parts in its path keeps the layout of a site.
const COPY_DEPTH: usize = 4;
const VERDICT_MARKS: [char; 3] = ['❌', '✅', '✗'];
/// How many words the title of a listing may have.
const LONGEST_TITLE: usize = 6;
/// How much of the line is read on each side of a path, in bytes.
const LINE_REACH: usize = 200;

/// Whether `path` stands for any path, as `path/to/foo.md` does.
pub fn is_stand_in(path: &str) -> bool {
    // In capitals, one of a skill's usual folders is a variable that the text defines.
    let is_variable =
        |name: &str| english::is_any(name, words::USUAL_FOLDERS) && name == name.to_uppercase();
    path.contains("path/to")
        || path
            .split_once('/')
            .is_some_and(|(first, _)| is_variable(first))
        || english::words(path).any(|word| words::STAND_IN_WORDS.contains(&word))
        || path.split('/').any(is_stand_in_name)
}

fn is_stand_in_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    words::STAND_IN_NAMES.contains(&stem)
        || words::STAND_IN_NAMES.contains(&name)
        || stem.ends_with("-name")
        || stem.ends_with("_name")
        || words::STAND_IN_PREFIXES
            .iter()
            .any(|prefix| stem.starts_with(prefix))
}

/// In such a skill, the variable for a plugin's root means the plugin that its user is writing.
pub fn teaches_plugins(item: &Item<'_>) -> bool {
    english::has(
        item.field("description").unwrap_or_default(),
        words::ABOUT_PLUGINS,
    )
}

/// In such a skill, a path that is only named may be in the skill that its user is writing.
pub fn teaches_skills(item: &Item<'_>) -> bool {
    english::has_stem(&item.location.name(), &["skill"])
}

/// A file whose paths belong to what will be made from it, not to the skill.
pub fn is_sample(document: &Document) -> bool {
    english::has_stem(&document.path.to_string_lossy(), words::SAMPLE_STEMS)
        || document.path.starts_with("assets")
}

/// Whether a reference is a page of somebody's documentation, with the links that it had there.
pub fn is_copied(document: &Document) -> bool {
    let mut top = document.text[..document.text.floor_char_boundary(TOP_REACH)].lines();
    english::has_stem(&document.path.to_string_lossy(), words::COPY_STEMS)
        || document.path.iter().count() >= COPY_DEPTH
        || top.any(|line| {
            line.split_once("https://")
                .is_some_and(|(before, _)| english::has(before, words::ORIGIN_CUES))
        })
}

/// Whether a file is neither a sample, nor written for the people who install the skill.
pub fn is_for_the_agent(document: &Document) -> bool {
    let name = document
        .path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    !is_sample(document) && !english::has_stem(&name, &["readme", "changelog", "install", "setup"])
}

/// `README.md`, or one such as `README.ja.md`.
pub fn is_readme(file: &Path) -> bool {
    paths::last_name(file).to_lowercase().starts_with("readme")
}

/// Whether the words near `span` offer it as an illustration, or as something still to be made.
pub fn is_illustration(document: &Document, span: &Span) -> bool {
    let line = text::line_around(&document.text, span, LINE_REACH);
    let before = &document.text[line.start..span.start];
    let after = &document.text[span.end..line.end];
    let clause = past_asides(last_sentence(before));
    before.contains(VERDICT_MARKS)
        || is_in_spilled_sample(document, span)
        || is_in_bad_example(document, span)
        || english::has(before, words::VERDICTS)
        || before.ends_with("s like `")
        || english::has(clause, words::EXAMPLE_CUES)
        || english::has(clause, words::SUPPOSING_CUES)
        || english::has(after, words::TRAILING_CUES)
        || english::has(english::lead_in(document, span.start), words::EXAMPLE_CUES)
}

/// Whether `span` is in a block that the line above calls wrong.
fn is_in_bad_example(document: &Document, span: &Span) -> bool {
    document
        .markdown()
        .block_at(span.start)
        .is_some_and(|block| {
            let above = document.text[..block.span.start]
                .trim_end()
                .lines()
                .next_back();
            above.is_some_and(|line| line.contains('❌') || english::has(line, &["wrong:", "bad:"]))
        })
}

/// A sample of Markdown that holds a fence of its own is closed early. The rest of it reads as
/// prose, up to the fence that was to close it.
fn is_in_spilled_sample(document: &Document, span: &Span) -> bool {
    let blocks = &document.markdown().blocks;
    let ended = blocks.partition_point(|block| block.span.end <= span.start);
    let (Some(sample), Some(next)) = (blocks[..ended].last(), blocks.get(ended)) else {
        return false;
    };
    if !matches!(sample.language(), "md" | "markdown")
        || document.slice(&sample.span).starts_with("````")
        || next.info.as_deref() != Some("")
        || next.span.contains(&span.start)
    {
        return false;
    }
    let mut inside = document.slice(&sample.content).lines();
    let below = document.text[sample.span.end..].lines().nth(1);
    // A fence that opens has a blank line above it, and none below.
    let was_to_open = inside.clone().next_back() == Some("") && below != Some("");
    was_to_open || inside.any(|line| line.starts_with("```"))
}

/// Whether `span` is in a block that shows a script file, by its first line or the line above it.
pub fn is_listing(document: &Document, span: &Span) -> bool {
    let Some(block) = document.markdown().block_at(span.start) else {
        return false;
    };
    let first = document.slice(&block.content).lines().next();
    let comment = first.and_then(|line| line.trim_start().strip_prefix('#'));
    let above = document.text[..block.span.start]
        .trim_end()
        .lines()
        .next_back();
    let is_title = |line: &str| {
        let names_script =
            |word: &str| word.trim_end_matches(['`', '*', ':', ')']).ends_with(".sh");
        line.split_whitespace().count() <= LONGEST_TITLE
            && line.split_whitespace().any(names_script)
            && !english::has(line, &["run", "then", "after"])
    };
    comment.is_some_and(|comment| comment.starts_with('!') || is_title(comment))
        || above.is_some_and(is_title)
}

/// Whether the path names the script that a block shows: in a comment at the block's top, or in a
/// title right above it.
pub fn titles_listing(document: &Document, span: &Span) -> bool {
    let markdown = document.markdown();
    let line = text::line_around(&document.text, span, LINE_REACH);
    let (title, before) = (
        document.slice(&line),
        &document.text[line.start..span.start],
    );
    let is_heading = title.starts_with('#') && before.trim_matches(['#', '`', ' ']).is_empty();
    let is_label = title.starts_with("**") && title.split_whitespace().count() <= LONGEST_TITLE;
    if !is_heading && !is_label {
        return false;
    }
    let next = document.text.len() - document.text[line.end..].trim_start().len();
    let block = markdown.block_at(span.start).or(markdown.block_at(next));
    block.is_some_and(|block| document.slice(&block.content).starts_with("#!"))
}

fn last_sentence(text: &str) -> &str {
    match text.rsplit_once(". ") {
        Some((earlier, last)) if !earlier.ends_with("e.g") => last,
        _ => text,
    }
}

/// In "For formats such as CSV, see X" the illustration is CSV, and X is meant.
fn past_asides(sentence: &str) -> &str {
    if opens_as_example(sentence) {
        return sentence;
    }
    match english::find_all(sentence, words::ASIDE_ENDS).last() {
        // After an earlier link, the aside is a list of examples that goes on.
        Some(end) if !sentence[..end.start].contains("](") => &sentence[end.end..],
        _ => sentence,
    }
}

fn opens_as_example(sentence: &str) -> bool {
    match english::find_all(sentence, words::SENTENCE_OPENERS).first() {
        Some(cue) => english::words(&sentence[..cue.start]).next().is_none(),
        None => false,
    }
}

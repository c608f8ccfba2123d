//! Looking for English words in text.

use super::{Document, Span, text};

/// What ends a sentence, beside the start of a list item, a table row or a fence.
const SENTENCE_BREAKS: &[&str] = &[". ", ".\n", ".\r", "\n\n", "\r\n\r\n"];
/// How far back the start of a sentence is looked for, in bytes.
const SENTENCE_REACH: usize = 200;
/// The commonest words of English.
const ENGLISH: &[&str] = &[
    "the", "and", "when", "use", "with", "for", "to", "of", "this", "that", "is", "or", "from",
    "it", "you", "on",
];
/// Common in the larger languages written in Latin letters, and not words in English.
const FOREIGN: &[&str] = &[
    "el", "la", "los", "las", "una", "para", "cuando", "que", "del", "con", "por", "de", "y", "le",
    "les", "des", "une", "et", "pour", "quand", "lorsque", "avec", "du", "der", "das", "und",
    "wenn", "für", "mit", "ein", "eine", "zu", "von", "werden", "quando", "uma", "não", "dos",
    "il", "di", "che", "gli", "het", "een", "voor", "wanneer", "och", "att", "när", "się", "gdy",
    "için", "ve", "bir", "yang", "untuk", "dan", "và", "khi", "của", "al", "um",
];
/// In English text, at most one letter in this many is outside ASCII.
const LETTERS_PER_NON_ASCII: usize = 5;
/// Chinese, Japanese and Korean start here. In them, no space need end a word.
const FIRST_UNSPACED: char = '\u{2E80}';
/// A body's language is judged from this many lines, each cut to this many bytes.
const SAMPLE_LINES: usize = 60;
const SAMPLE_LINE_BYTES: usize = 500;
/// How much of a line is read on each side of a place, in bytes.
const LINE_REACH: usize = 300;
/// How far above a list item its lead-in is looked for, in bytes.
const LEAD_IN_REACH: usize = 1500;
/// Words that only put a step in its order.
const SEQUENCE_WORDS: &[&str] = &["step", "then", "finally"];
/// What a list item, a table row or a fence starts with, past any number.
const ITEM_MARKS: &[&str] = &["- ", "* ", "+ ", ". ", "|", "```", "~~~"];

/// Each run of letters and digits.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Whether `word` is in `list`, whatever its letter case.
pub fn is_any(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// True unless the letters or the short words point to another language.
pub fn is_english(text: &str) -> bool {
    let mut letters = 0;
    let mut non_ascii = 0;
    for letter in text.chars().filter(|c| c.is_alphabetic()) {
        letters += 1;
        non_ascii += usize::from(!letter.is_ascii());
    }
    non_ascii * LETTERS_PER_NON_ASCII <= letters
        && count_among(text, FOREIGN) <= count_among(text, ENGLISH)
}

fn count_among(text: &str, list: &[&str]) -> usize {
    words(text).filter(|word| is_any(word, list)).count()
}

/// Every place where one of `phrases`, given in lower case, stands as whole words. In order.
pub fn find_all(text: &str, phrases: &[&str]) -> Vec<Span> {
    let mut found = Vec::from_iter(places(&text.to_ascii_lowercase(), phrases));
    found.sort_by_key(|span| span.start);
    found
}

/// The same in a text that is in `lower` case, phrase by phrase.
fn places(lower: &str, phrases: &[&str]) -> impl Iterator<Item = Span> {
    // Most phrases are absent, which `contains` tells sooner than `match_indices`.
    let present = phrases.iter().filter(|phrase| lower.contains(**phrase));
    present
        .flat_map(|phrase| lower.match_indices(*phrase))
        .map(|(start, phrase)| start..start + phrase.len())
        .filter(|span| !is_inside_word(lower, span.start) && !is_inside_word(lower, span.end))
}

fn is_inside_word(text: &str, at: usize) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() && c < FIRST_UNSPACED;
    text[..at].ends_with(is_in_word) && text[at..].starts_with(is_in_word)
}

/// The first of `phrases` to stand in `text`, as it is written there.
pub fn find<'a>(text: &'a str, phrases: &[&str]) -> Option<&'a str> {
    let first = find_all(text, phrases).into_iter().next()?;
    Some(&text[first])
}

pub fn has(text: &str, phrases: &[&str]) -> bool {
    places(&text.to_ascii_lowercase(), phrases).next().is_some()
}

/// Whether some word starts with one of `stems`.
pub fn has_stem(text: &str, stems: &[&str]) -> bool {
    words(text).any(|word| stems.iter().any(|stem| starts_with_stem(word, stem)))
}

fn starts_with_stem(word: &str, stem: &str) -> bool {
    word.get(..stem.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(stem))
}

/// `text` less what stands between quotation marks or backticks.
pub fn unquoted(text: &str) -> String {
    let mut closer: Option<char> = None;
    let mut previous = ' ';
    let mut chars = text.chars().peekable();
    let mut kept = String::new();
    while let Some(c) = chars.next() {
        let is_apostrophe = c == '\''
            && previous.is_alphanumeric()
            && (closer.is_none() || chars.peek().is_some_and(|next| next.is_alphabetic()));
        match (closer, c) {
            (Some(end), _) if end == c && !is_apostrophe => closer = None,
            (Some(_), _) => {}
            (None, '"' | '`' | '\'') if !is_apostrophe => closer = Some(c),
            (None, '“') => closer = Some('”'),
            (None, _) => kept.push(c),
        }
        previous = c;
    }
    kept
}

/// The word that a step opens with, past its number.
pub fn first_word(line: &str) -> Option<&str> {
    words(line).find(|word| {
        !word.starts_with(|c: char| c.is_ascii_digit()) && !is_any(word, SEQUENCE_WORDS)
    })
}

/// [`is_english`] for the first lines of a body that are not code.
pub fn is_english_body(body: &Document) -> bool {
    let mut sample = Vec::new();
    for (start, line) in body.lines() {
        if line.is_empty() || body.markdown().block_at(start + line.len() - 1).is_some() {
            continue;
        }
        sample.push(&line[..line.floor_char_boundary(SAMPLE_LINE_BYTES)]);
        if sample.len() == SAMPLE_LINES {
            break;
        }
    }
    is_english(&sample.join("\n"))
}

/// [`find_all`] in a file's prose: code and comments are left out.
pub fn in_prose(document: &Document, phrases: &[&str]) -> impl Iterator<Item = Span> {
    let content = document.content();
    find_all(document.slice(&content), phrases)
        .into_iter()
        .map(move |span| content.start + span.start..content.start + span.end)
        .filter(|span| document.markdown().in_prose(span.start))
}

/// The line that holds `span`, or the part of it nearby.
pub fn line_of<'a>(document: &'a Document, span: &Span) -> &'a str {
    document.slice(&text::line_around(&document.text, span, LINE_REACH))
}

/// For a list item or a table row, the line that introduces the list.
pub fn lead_in(document: &Document, at: usize) -> &str {
    let line = text::line_around(&document.text, &(at..at), LINE_REACH);
    if !is_item(document.slice(&line)) {
        return "";
    }
    let earliest = line.start.saturating_sub(LEAD_IN_REACH);
    let above = &document.text[document.text.ceil_char_boundary(earliest)..line.start];
    above
        .lines()
        .rfind(|line| !line.trim().is_empty() && !is_item(line) && !line.starts_with(' '))
        .unwrap_or_default()
}

fn is_item(line: &str) -> bool {
    let unnumbered = line
        .trim_start()
        .trim_start_matches(|c: char| c.is_ascii_digit());
    ITEM_MARKS.iter().any(|mark| unnumbered.starts_with(mark))
}

/// The last `how_many` words of the sentence up to `span`.
pub fn words_before(body: &Document, span: &Span, how_many: usize) -> String {
    let words: Vec<&str> = sentence_before(body, span).split_whitespace().collect();
    words[words.len().saturating_sub(how_many)..].join(" ")
}

/// The sentence that holds `span`, or the part of it nearby.
pub fn sentence<'a>(body: &'a Document, span: &Span) -> &'a str {
    let start = span.start - sentence_before(body, span).len();
    let near = &body.text[span.end..body.text.floor_char_boundary(span.end + SENTENCE_REACH)];
    let breaks = SENTENCE_BREAKS.iter().filter_map(|mark| near.find(mark));
    let breaks = breaks.chain(item_starts(near).next());
    &body.text[start..span.end + breaks.min().unwrap_or(near.len())]
}

/// The sentence up to `span`, which may have begun on the line above.
pub fn sentence_before<'a>(body: &'a Document, span: &Span) -> &'a str {
    let earliest = span.start.saturating_sub(SENTENCE_REACH);
    let near = &body.text[body.text.ceil_char_boundary(earliest)..span.start];
    let breaks = SENTENCE_BREAKS.iter().filter_map(|mark| near.rfind(mark));
    match breaks.chain(item_starts(near).next_back()).max() {
        Some(at) => &near[at + 1..],
        None => near,
    }
}

/// Where a line ends that has a list item, a table row or a fence below it.
fn item_starts(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    let line_ends = memchr::memchr_iter(b'\n', text.as_bytes());
    line_ends.filter(|at| is_item(&text[at + 1..]) && !text[at + 1..].starts_with(['\n', '\r']))
}

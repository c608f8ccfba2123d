//! From text to the terms that matching compares.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use crate::catalog::Entry;
use crate::syntax::english;

/// How many skills are turned into terms at a time, which bounds the memory that it takes.
pub const BATCH: usize = 4096;

/// Words that tell no skill from another. In order, for a binary search.
const STOP_WORDS: [&str; 98] = [
    "a", "about", "all", "also", "always", "am", "an", "and", "any", "are", "as", "ask", "asked",
    "asks", "at", "be", "been", "but", "by", "can", "could", "did", "do", "does", "e", "for",
    "from", "g", "gt", "has", "have", "help", "how", "i", "if", "in", "into", "invoke", "is", "it",
    "its", "just", "ll", "lt", "m", "me", "my", "need", "needs", "never", "no", "not", "of", "on",
    "or", "our", "please", "re", "s", "should", "so", "some", "such", "t", "than", "that", "the",
    "their", "them", "then", "there", "these", "they", "this", "those", "to", "up", "us", "use",
    "used", "using", "ve", "want", "wants", "was", "we", "were", "what", "when", "whenever",
    "which", "who", "will", "with", "without", "would", "you", "your",
];
/// What starts a clause about what a skill is not for.
#[rustfmt::skip]
const REFUSALS: &[&str] = &[
    "do not use", "don't use", "don’t use", "never use", "not for", "not to be used", "not be used",
    "not intended for", "not meant for", "not suitable for", "not use for", "do not trigger",
    "don't trigger", "does not trigger", "not trigger", "do not invoke", "do not activate",
    "avoid using", "skip when", "skip for",
];
/// The same in Chinese.
#[rustfmt::skip]
const CHINESE_REFUSALS: &[&str] = &["不要用于", "不适用", "不用于", "请勿", "不要使用", "不適用"];
/// In Japanese the verb comes last, so these take the whole sentence with them.
const JAPANESE_REFUSALS: &[&str] = &["使用しない", "使わない"];

/// One word of a text.
#[derive(Clone)]
pub struct Term {
    /// What is compared.
    pub stem: String,
    /// What reports show.
    pub word: String,
}

/// Stemmed words, and overlapping pairs of characters where there are no spaces.
pub fn of(text: &str) -> Vec<Term> {
    let stemmer = Stemmer::create(Algorithm::English);
    let mut terms = Vec::new();
    for run in english::words(&normalized(text)) {
        let characters: Vec<char> = run.chars().collect();
        for part in characters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
            if is_unspaced(part[0]) {
                terms.extend(character_pairs(part));
                continue;
            }
            let word = String::from_iter(part);
            if STOP_WORDS.binary_search(&word.as_str()).is_err() {
                let stem = stemmer.stem(&word).into_owned();
                terms.push(Term { stem, word });
            }
        }
    }
    terms
}

/// In lower case, and with the names of languages spelled so that they stay whole words.
fn normalized(text: &str) -> String {
    let lower = if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.nfkc().collect::<String>().to_lowercase()
    };
    lower
        .replace("c++", "cpp")
        .replace("c#", "csharp")
        .replace("this skill", "")
}

/// Scripts written without spaces: Han, hiragana and katakana.
fn is_unspaced(c: char) -> bool {
    matches!(
        c,
        '\u{3005}'
            | '\u{3040}'..='\u{30FF}'
            | '\u{3400}'..='\u{9FFF}'
            | '\u{F900}'..='\u{FAFF}'
            | '\u{20000}'..='\u{2FFFF}'
    )
}

/// A character that stands alone is a term too.
fn character_pairs(run: &[char]) -> impl Iterator<Item = Term> {
    run.windows(run.len().min(2)).map(|pair| {
        let word = String::from_iter(pair);
        let stem = word.clone();
        Term { stem, word }
    })
}

/// The listed text, less each clause that says what the skill is not for.
pub fn attracting(entry: &Entry) -> String {
    let listed = entry.listed.as_deref().unwrap_or_default();
    // Every sentence is made to end in the one mark that Chinese and Japanese use.
    let marked = listed
        .replace("e.g. ", "")
        .replace("i.e. ", "")
        .replace(". ", "。")
        .replace("! ", "。");
    let mut kept = Vec::new();
    for sentence in marked.split('。') {
        if !JAPANESE_REFUSALS.iter().any(|verb| sentence.contains(verb)) {
            kept.push(without_refusal(sentence));
        }
    }
    kept.join(". ")
}

/// A refusal runs to the end of its sentence, or of the brackets that it is in.
fn without_refusal(sentence: &str) -> String {
    let Some(start) = refusal_start(sentence) else {
        return sentence.to_owned();
    };
    let (before, refusal) = sentence.split_at(start);
    let in_brackets = before.rfind('(') > before.rfind(')');
    let after = match refusal.split_once(')') {
        Some((_, after)) if in_brackets => after,
        _ => "",
    };
    format!("{before} {after}")
}

fn refusal_start(sentence: &str) -> Option<usize> {
    let english = english::find_all(sentence, REFUSALS)
        .into_iter()
        .map(|span| span.start);
    let chinese = CHINESE_REFUSALS.iter().filter_map(|cue| sentence.find(cue));
    english.chain(chinese).min()
}

#[cfg(test)]
mod tests {
    #[test]
    fn stop_words_are_in_order() {
        assert!(super::STOP_WORDS.is_sorted());
    }
}

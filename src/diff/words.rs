//! A changed description, word by word.

use similar::{Algorithm, DiffTag};

/// What stands around the words that went and those that came, as in `git diff --word-diff`.
pub const REMOVED: (&str, &str) = ("[-", "-]");
pub const ADDED: (&str, &str) = ("{+", "+}");
/// A longer text is no description, and could take long to compare.
const MOST_WORDS: usize = 1000;

/// The text with its changes marked. `None` if so little stays that the two read better whole.
pub fn marked(before: &str, after: &str) -> Option<String> {
    let old: Vec<&str> = before.split_whitespace().collect();
    let new: Vec<&str> = after.split_whitespace().collect();
    if old == new || old.len().max(new.len()) > MOST_WORDS {
        return None;
    }
    let (mut pieces, mut kept) = (Vec::new(), 0);
    for step in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, went, came) = step.as_tag_tuple();
        if tag == DiffTag::Equal {
            kept += went.len();
            pieces.push(old[went].join(" "));
        } else {
            pieces.push(within(REMOVED, &old[went]) + &within(ADDED, &new[came]));
        }
    }
    (kept > 0 && kept * 2 >= old.len().min(new.len())).then(|| pieces.join(" "))
}

fn within((open, close): (&str, &str), words: &[&str]) -> String {
    if words.is_empty() {
        return String::new();
    }
    format!("{open}{}{close}", words.join(" "))
}

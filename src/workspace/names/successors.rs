//! Which skill a name that reaches none may have become.

use std::collections::HashMap;

use rust_stemmers::{Algorithm, Stemmer};

use super::Named;

/// The skills of one folder, by the names that they may have had. No file is read for it.
#[derive(Default)]
pub struct Successors {
    /// Each skill, by the [`key`] of its name.
    by_key: HashMap<String, String>,
    without_first_word: HashMap<String, String>,
    without_last_word: HashMap<String, String>,
}

impl Successors {
    pub(super) fn of(skills: &[Named]) -> Self {
        let names: Vec<String> = skills.iter().map(|skill| skill.name.clone()).collect();
        let mut prefixes: HashMap<&str, usize> = HashMap::new();
        for (prefix, _) in names.iter().filter_map(|name| name.split_once('-')) {
            *prefixes.entry(prefix).or_default() += 1;
        }
        let mut successors = Self::default();
        for name in &names {
            successors.by_key.insert(key(name), name.clone());
            // One word left over says little, unless most of the skills have the prefix.
            if let Some((prefix, rest)) = name.split_once('-')
                && (rest.contains('-') || prefixes[prefix] * 2 > names.len().max(2))
            {
                successors
                    .without_first_word
                    .insert(key(rest), name.clone());
            }
            if let Some((rest, _)) = name.rsplit_once('-')
                && rest.contains('-')
            {
                successors.without_last_word.insert(key(rest), name.clone());
            }
        }
        successors
    }

    /// The skill that `name` may have become: with a prefix more or less, or with the same words in
    /// another form or order.
    pub fn successor_of(&self, name: &str) -> Option<&String> {
        let whole = key(name);
        if let Some(found) = self.by_key.get(&whole) {
            return Some(found);
        }
        if let Some(found) = self.without_first_word.get(&whole) {
            return Some(found);
        }
        let (_, rest) = name.split_once('-')?;
        self.by_key
            .get(&key(rest))
            .filter(|found| found.contains('-'))
    }

    /// The skill whose name is `name` and one more word. It is as often a different skill.
    pub fn extension_of(&self, name: &str) -> Option<&String> {
        self.without_last_word.get(&key(name))
    }
}

/// The stems of a name's words, in order of the alphabet.
fn key(name: &str) -> String {
    let stemmer = Stemmer::create(Algorithm::English);
    let lower = name.to_lowercase();
    let mut stems: Vec<_> = lower
        .split(['-', '_'])
        .map(|word| stemmer.stem(word))
        .collect();
    stems.sort();
    stems.join("-")
}

//! Finding the names of many Markdown files in one pass over a text.

use std::collections::{BTreeSet, HashSet};

use crate::syntax::Span;

const EXTENSION: &str = ".md";

/// Names that end in `.md`, in any letter case. Only the text before each `.md` is looked up, so a
/// search takes no longer for more names of the same lengths.
pub struct NameSearch {
    names: HashSet<String>,
    lengths: BTreeSet<usize>,
}

impl NameSearch {
    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        let names: HashSet<String> = names.into_iter().collect();
        let lengths = names.iter().map(String::len).collect();
        Self { names, lengths }
    }

    /// Every place where one of the names stands, in the order in which they end.
    pub fn find(&self, text: &str) -> impl Iterator<Item = Span> {
        extension_ends(text).flat_map(move |end| self.ending_at(text, end))
    }

    fn ending_at(&self, text: &str, end: usize) -> impl Iterator<Item = Span> {
        let spans = self
            .lengths
            .range(..=end)
            .map(move |length| end - length..end);
        spans.filter(|span| {
            let written = text.get(span.clone());
            written.is_some_and(|name| self.names.contains(name))
        })
    }
}

fn extension_ends(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('.').filter_map(|(dot, _)| {
        let end = dot + EXTENSION.len();
        if text.get(dot..end)?.eq_ignore_ascii_case(EXTENSION) {
            Some(end)
        } else {
            None
        }
    })
}

//! What a report did not measure, and what that means for a gate.

use std::collections::HashSet;

use owo_colors::OwoColorize;
use serde::{Serialize, Serializer};

use super::{Stream, escape, wrap};
use crate::exit::{Exit, Refusal};
use crate::format::count;

/// How many of the particular things the text lists.
const MOST_SHOWN: usize = 12;
/// What stands above the things that were not read.
const UNREAD: &str = "Could not be read:";

/// Sentences of three kinds. A JSON record has them all, as one list.
#[derive(Clone, Default)]
pub struct Unmeasured {
    /// What no run of the verb measures. Nobody reads it twice, so the text only sums it up.
    pub standing: Vec<String>,
    /// What this run left out because it was asked to, or because no agent is led there.
    pub particular: Vec<String>,
    /// What this run should have read, and could not. No gate passes over it.
    pub unread: Vec<String>,
}

impl Unmeasured {
    pub fn new(standing: &[&str], particular: Vec<String>) -> Self {
        let only_particular = Self {
            particular,
            ..Self::default()
        };
        only_particular.with_standing(standing)
    }

    /// Adds what no run of the verb measures.
    pub fn with_standing(mut self, sentences: &[&str]) -> Self {
        self.standing
            .extend(sentences.iter().map(ToString::to_string));
        self
    }

    /// Adds something that is particular to this run.
    pub fn push(&mut self, sentence: String) {
        self.particular.push(sentence);
    }

    /// Adds something that should have been read.
    pub fn unread(&mut self, sentence: String) {
        self.unread.push(sentence);
    }

    /// Adds each sentence of `other` to those of its kind.
    pub fn merge(&mut self, other: Self) {
        self.standing.extend(other.standing);
        self.particular.extend(other.particular);
        self.unread.extend(other.unread);
    }

    /// The exit code of a gate. One that has not `failed` passes only if it read everything.
    pub fn exit(&self, failed: bool) -> Exit {
        if failed {
            Exit::GateFailed
        } else if self.unread.is_empty() {
            Exit::Answered
        } else {
            Exit::Refused
        }
    }

    /// Why a gate that has not `failed` does not pass either.
    pub fn refusal(&self, failed: bool) -> Option<Refusal> {
        let (first, others) = self.unread.split_first().filter(|_| !failed)?;
        let mut reason = format!("not everything was read: {}", first.trim_end_matches('.'));
        if !others.is_empty() {
            reason += &format!(" (and {})", count(others.len(), "more place"));
        }
        let remedy = "Make it readable, or commit an `exclude` for it in skills.toml.";
        Some(Refusal::new(reason, remedy))
    }

    /// Keeps the first of each sentence.
    pub fn dedup(&mut self) {
        let mut seen = HashSet::new();
        for sentences in [&mut self.unread, &mut self.standing, &mut self.particular] {
            sentences.retain(|sentence| seen.insert(sentence.clone()));
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.standing
            .iter()
            .chain(&self.particular)
            .chain(&self.unread)
    }

    /// The line that stands for the standing sentences. A `gist` of 54 characters fits 80 columns.
    pub fn headline(gist: &str) -> String {
        format!("Unmeasured: {gist} (see --json).")
    }

    /// The closing lines of a report: the headline, what is particular, and what is unread.
    pub fn text(&self, gist: &str, stream: Stream) -> String {
        let width = stream.width();
        let mut out = wrap(&Self::headline(gist).dimmed().to_string(), width, "", "  ");
        out += &bullets(&self.particular, width);
        if !self.unread.is_empty() {
            out += &wrap(&UNREAD.red().bold().to_string(), width, "", "  ");
            out += &bullets(&self.unread, width);
        }
        out
    }
}

impl Extend<String> for Unmeasured {
    fn extend<I: IntoIterator<Item = String>>(&mut self, particular: I) {
        self.particular.extend(particular);
    }
}

impl Serialize for Unmeasured {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.all())
    }
}

fn bullets(sentences: &[String], width: Option<usize>) -> String {
    let bullet = |text: &str| wrap(&escape::line(text), width, "  - ", "    ");
    let (shown, rest) = sentences.split_at(sentences.len().min(MOST_SHOWN));
    let mut out: String = shown.iter().map(|sentence| bullet(sentence)).collect();
    if !rest.is_empty() {
        out += &bullet(&format!("And {} more, which --json lists.", rest.len()));
    }
    out
}

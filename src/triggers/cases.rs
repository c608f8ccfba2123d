//! Queries that should, or should not, pick one skill.

use std::path::Path;

use serde::Serialize;

use super::ranking::{self, Index, Match};
use crate::catalog::Entry;
use crate::exit::{Answer, Refusal};
use crate::format;

/// One query and what it should do.
#[derive(Clone, Serialize)]
pub struct Case {
    pub query: String,
    pub should_trigger: bool,
}

impl Case {
    /// What it should do, in words.
    pub fn wanted(&self) -> &'static str {
        if self.should_trigger {
            "should trigger"
        } else {
            "should not trigger"
        }
    }
}

/// What became of one case.
#[derive(Serialize)]
pub struct Verdict {
    #[serde(flatten)]
    pub case: Case,
    /// The skill came first, alone or in a tie.
    pub triggered: bool,
    pub passed: bool,
    pub score: f64,
    /// The best of the other skills.
    pub rival: Option<Match>,
    /// The words of the query that the skill has, and those that it lacks.
    pub words: Vec<String>,
    pub missing: Vec<String>,
}

/// The one listed skill with this folder name, `plugin:name`, or path.
pub fn find<'a>(entries: &'a [Entry], name: &str) -> Answer<&'a Entry> {
    let mut named = entries.iter().filter(|entry| is_named(entry, name));
    let Some(entry) = named.next() else {
        let names = entries.iter().map(|entry| entry.name.as_str());
        return Err(Refusal::new(
            format!("there is no skill named `{name}` here"),
            format::suggest(name, names, "`skills list --names` lists them."),
        ));
    };
    if let Some(other) = named.next() {
        return Err(Refusal::new(
            format!("`{name}` could be {} or {}", entry.path, other.path),
            "Give the skill's folder, or `plugin:name`.",
        ));
    }
    if let Some(reason) = &entry.reason {
        return Err(Refusal::new(
            format!("`{name}` is not listed to a model: {reason}"),
            "No query can pick a skill that is not listed.",
        ));
    }
    Ok(entry)
}

fn is_named(entry: &Entry, name: &str) -> bool {
    if let Some((plugin, skill)) = name.split_once(':')
        && entry.plugin.as_deref() == Some(plugin)
        && entry.name == skill
    {
        return true;
    }
    let folder = Path::new(name.trim_start_matches("./"));
    entry.name == name || Path::new(&entry.path).parent() == Some(folder)
}

/// Ranks each query, to see whether `skill` comes first.
pub fn judge(index: &Index<'_>, skill: &Entry, cases: Vec<Case>) -> Vec<Verdict> {
    cases
        .into_iter()
        .map(|case| judge_one(index, skill, case))
        .collect()
}

pub fn judge_one(index: &Index<'_>, skill: &Entry, case: Case) -> Verdict {
    let terms = ranking::distinct(&case.query);
    let query = index.query(&terms);
    let rival = query.best(Some(skill));
    let (score, words) = match query.match_of(skill) {
        Some(own) => (own.score, own.words),
        None => (0.0, Vec::new()),
    };
    let triggered = score > 0.0 && rival.as_ref().is_none_or(|rival| score >= rival.score);
    let missing = terms
        .into_iter()
        .map(|term| term.word)
        .filter(|word| !words.contains(word))
        .collect();
    Verdict {
        passed: triggered == case.should_trigger,
        case,
        triggered,
        score,
        rival,
        words,
        missing,
    }
}

impl Verdict {
    /// What the case should have done, and what it did.
    pub fn outcome(&self) -> String {
        let mut text = format!("{}; {}", self.case.wanted(), self.who_won());
        if self.case.should_trigger && !self.passed && !self.missing.is_empty() {
            text += &format!("; missing words: {}", self.missing.join(", "));
        }
        text
    }

    pub fn who_won(&self) -> String {
        if self.triggered {
            let mut text = format!("it came first on {}", self.words.join(", "));
            if let Some(rival) = &self.rival
                && rival.score == self.score
            {
                text += &format!(", in a tie with {}", rival.name);
            }
            return text;
        }
        let Some(rival) = &self.rival else {
            return "no skill shares a word with it".to_owned();
        };
        let words = rival.words.join(", ");
        let scores = format!("{:.2} to {:.2}", rival.score, self.score);
        format!("{} won on {words} ({scores})", rival.name)
    }
}

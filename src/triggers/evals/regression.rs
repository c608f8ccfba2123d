//! The cases that passed with the skills of an earlier commit, and now fail or no longer run.

use std::collections::HashMap;

use serde::Serialize;

use super::outcome::{self, Outcome};
use super::picks;
use super::roster::Roster;
use super::stopped::Stopped;
use super::suite::{Suite, Test};
use crate::catalog::Entry;
use crate::consult::Consultant;
use crate::exit::Answer;
use crate::format::count;

/// A case that a change broke.
#[derive(Serialize)]
pub struct Regression {
    /// Of the trigger file.
    pub path: String,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The words of the query that the skill had and now lacks, and the reverse.
    pub lost: Vec<String>,
    pub gained: Vec<String>,
}

/// A case that fails now.
struct Miss<'a> {
    path: &'a str,
    test: &'a Test<'a>,
    outcome: &'a Outcome,
}

/// The skills of a commit, beside today's.
pub struct Comparison<'a> {
    today: &'a Roster,
    earlier: &'a Roster,
    /// What each skill was before it was renamed, by its path of today.
    renamed: HashMap<&'a str, &'a Entry>,
    suite: &'a Suite<'a>,
}

impl<'a> Comparison<'a> {
    /// Each side is its skills and its cases.
    pub fn new(
        (today, suite): (&'a Roster, &'a Suite<'a>),
        (earlier, earlier_suite): (&'a Roster, &'a Suite<'a>),
    ) -> Self {
        // A new name that has the cases of one that is gone is the same skill.
        let gone: HashMap<&str, &Entry> = wanted_by_strangers(earlier_suite, today).collect();
        let renamed = wanted_by_strangers(suite, earlier)
            .filter_map(|(query, skill)| Some((skill.path.as_str(), *gone.get(query)?)))
            .collect();
        Self {
            today,
            earlier,
            renamed,
            suite,
        }
    }

    fn earlier_form(&self, skill: &Entry) -> Option<&'a Entry> {
        let renamed = || self.renamed.get(skill.path.as_str()).copied();
        self.earlier.counterpart(skill).or_else(renamed)
    }

    /// A sentence on the cases of new skills, which cannot have passed.
    pub fn not_compared(&self) -> Option<String> {
        let tests = self.suite.files.iter().flat_map(|file| &file.tests);
        let skills = tests.filter_map(|test| test.skill);
        let new = skills
            .filter(|one| self.earlier_form(one).is_none())
            .count();
        let cases = count(new, "trigger case");
        (new > 0).then(|| format!("{cases} of skills that the earlier commit lacks."))
    }

    /// Runs today's misses, and the cases that `stopped`, against the earlier skills. `outcomes` are
    /// those of today's suite.
    pub fn regressions(
        &self,
        outcomes: &'a [Outcome],
        stopped: &[Stopped<'a>],
        judge: Option<&Consultant<'_>>,
    ) -> Answer<Vec<Regression>> {
        let (misses, mut tests): (Vec<_>, Vec<_>) = self.suspects(outcomes).into_iter().unzip();
        for file in stopped {
            tests.extend(file.tests.iter().copied().cloned());
        }
        let mut regressions = Vec::new();
        if tests.is_empty() {
            return Ok(regressions);
        }
        let mut earlier_outcomes = outcome::of(&tests, self.earlier, judge)?.into_iter();
        for (miss, before) in misses.iter().zip(&mut earlier_outcomes) {
            if before.passed {
                regressions.push(Regression::new(miss, &before));
            }
        }
        for file in stopped {
            let own = earlier_outcomes.by_ref().take(file.tests.len());
            for before in own.filter(|before| before.passed) {
                regressions.push(Regression::of_stopped(file, before));
            }
        }
        Ok(regressions)
    }

    /// The misses that may have passed, each with its test for the earlier skills.
    fn suspects(&self, outcomes: &'a [Outcome]) -> Vec<(Miss<'a>, Test<'a>)> {
        // The same listing cannot have broken anything, whatever a second try of a judge says.
        let is_same_listing = picks::listing(self.earlier) == picks::listing(self.today);
        let mut outcomes = outcomes.iter();
        let mut suspects = Vec::new();
        for file in &self.suite.files {
            for (test, outcome) in file.tests.iter().zip(&mut outcomes) {
                let skill = test.skill.and_then(|skill| self.earlier_form(skill));
                let is_new = skill.is_some() != test.skill.is_some();
                // One of two copies can change, or go, and leave the listing as it was.
                let lines = [skill, test.skill].map(|side| side.map(|one| &one.listing_line));
                if outcome.passed || is_new || (is_same_listing && lines[0] == lines[1]) {
                    continue;
                }
                let (path, case) = (file.path.as_str(), test.case.clone());
                suspects.push((
                    Miss {
                        path,
                        test,
                        outcome,
                    },
                    Test { skill, case },
                ));
            }
        }
        suspects
    }
}

/// Each query of `suite` that should trigger a skill which the `other` side lacks, with that skill.
fn wanted_by_strangers<'a>(
    suite: &'a Suite<'a>,
    other: &Roster,
) -> impl Iterator<Item = (&'a str, &'a Entry)> {
    let tests = suite.files.iter().flat_map(|file| &file.tests);
    tests
        .filter(|test| test.case.should_trigger)
        .filter_map(|test| Some((test.case.query.as_str(), test.skill?)))
        .filter(|(_, skill)| other.counterpart(skill).is_none())
}

impl Regression {
    fn of_stopped(file: &Stopped<'_>, before: Outcome) -> Self {
        let wanted = match before.skill {
            Some(_) => before.case.wanted(),
            None => "no skill should trigger",
        };
        Self {
            path: file.path.to_owned(),
            outcome: Outcome {
                triggered: false,
                passed: false,
                picked: None,
                detail: format!("{wanted}; it no longer runs, as its file {}", file.reason),
                ..before
            },
            lost: Vec::new(),
            gained: Vec::new(),
        }
    }

    fn new(miss: &Miss<'_>, before: &Outcome) -> Self {
        let mut outcome = miss.outcome.clone();
        let lost = without(&before.words, &outcome.words);
        let gained = without(&outcome.words, &before.words);
        if let Some(reason) = miss.test.skill.and_then(|skill| skill.reason.as_ref()) {
            outcome.detail = format!("should trigger; it is no longer listed: {reason}");
        } else if outcome.case.should_trigger && !lost.is_empty() {
            outcome.detail += &format!("; lost words: {}", lost.join(", "));
        } else if !outcome.case.should_trigger {
            if !gained.is_empty() {
                outcome.detail += &format!("; new words: {}", gained.join(", "));
            }
            if let Some(rival) = &before.picked {
                outcome.detail += &format!("; it went to {rival} before");
            }
        }
        Self {
            path: miss.path.to_owned(),
            outcome,
            lost,
            gained,
        }
    }
}

fn without(words: &[String], others: &[String]) -> Vec<String> {
    words
        .iter()
        .filter(|word| !others.contains(word))
        .cloned()
        .collect()
}

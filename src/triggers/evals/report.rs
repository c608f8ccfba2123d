//! The outcomes of a run, summed up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::outcome::Outcome;
use super::regression::Regression;
use super::roster::Roster;
use super::suite::{Problem, Suite};
use crate::fs::paths;
use crate::output::{Gate, Unmeasured};
use crate::scope::Scope;

/// The report, and the JSON record.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub root: String,
    /// How many skills took part.
    pub listed: usize,
    pub judge: Option<String>,
    #[serde(rename = "ref")]
    pub since: Option<String>,
    pub files: Vec<FileOutcomes>,
    pub agreed: usize,
    pub total: usize,
    /// The lowest agreement first.
    pub skills: Vec<Agreement>,
    /// The most confused first.
    pub confused: Vec<Confusion>,
    /// The listed skills that no case is about.
    pub untested: Vec<String>,
    pub regressions: Vec<Regression>,
    pub problems: Vec<Problem>,
    pub other_files: usize,
    pub unmeasured: Unmeasured,
    /// Whether there is a case that can run, today or in the earlier commit.
    #[serde(skip)]
    pub has_cases: bool,
}

/// What became of the cases in one file.
#[derive(Serialize)]
pub struct FileOutcomes {
    pub path: String,
    pub skill: Option<String>,
    pub cases: Vec<Outcome>,
}

/// How many of one skill's cases went as their author expects.
#[derive(Default, Serialize)]
pub struct Agreement {
    pub name: String,
    pub path: String,
    pub agreed: usize,
    pub total: usize,
}

/// Two skills, and how many cases of either went to the other.
#[derive(Serialize)]
pub struct Confusion {
    pub names: [String; 2],
    pub cases: usize,
}

impl Report {
    /// `outcomes` are those of the suite's tests, in order.
    pub fn new(scope: &Scope, roster: &Roster, suite: &Suite<'_>, outcomes: &[Outcome]) -> Self {
        let by_path = agreement_by_path(suite, outcomes);
        let mut untested = Vec::new();
        for skill in roster.asked_for() {
            if skill.listed.is_some() && !by_path.contains_key(skill.path.as_str()) {
                untested.push(skill.name.clone());
            }
        }
        let mut skills: Vec<Agreement> = by_path.into_values().collect();
        skills.sort_by(|a, b| (a.agreed * b.total).cmp(&(b.agreed * a.total)));
        Self {
            root: paths::show(&scope.cwd),
            listed: roster.listed().len(),
            files: by_file(suite, outcomes),
            agreed: outcomes.iter().filter(|outcome| outcome.passed).count(),
            total: outcomes.len(),
            skills,
            confused: confusions(outcomes),
            untested,
            has_cases: !outcomes.is_empty(),
            problems: suite.problems.clone(),
            other_files: suite.other_files,
            ..Self::default()
        }
    }

    /// Word overlap misses too many good descriptions to be a gate by itself.
    pub fn gate(&self) -> Option<Gate<'_>> {
        let failed = match (&self.since, &self.judge) {
            (Some(_), _) => !self.regressions.is_empty(),
            (None, Some(_)) => self.agreed < self.total,
            (None, None) => return None,
        };
        let unmeasured = &self.unmeasured;
        Some(Gate { failed, unmeasured })
    }
}

fn by_file(suite: &Suite<'_>, outcomes: &[Outcome]) -> Vec<FileOutcomes> {
    let mut outcomes = outcomes.iter().cloned();
    let mut files = Vec::new();
    for file in &suite.files {
        files.push(FileOutcomes {
            path: file.path.clone(),
            skill: file.skill.map(|skill| skill.name.clone()),
            cases: outcomes.by_ref().take(file.tests.len()).collect(),
        });
    }
    files
}

fn agreement_by_path<'a>(suite: &Suite<'a>, outcomes: &[Outcome]) -> BTreeMap<&'a str, Agreement> {
    let mut by_path = BTreeMap::new();
    let tests = suite.files.iter().flat_map(|file| &file.tests);
    for (test, outcome) in tests.zip(outcomes) {
        let Some(skill) = test.skill else {
            continue;
        };
        let agreement = by_path
            .entry(skill.path.as_str())
            .or_insert_with(|| Agreement {
                name: skill.name.clone(),
                path: skill.path.clone(),
                ..Agreement::default()
            });
        agreement.agreed += usize::from(outcome.passed);
        agreement.total += 1;
    }
    by_path
}

fn confusions(outcomes: &[Outcome]) -> Vec<Confusion> {
    let mut counts: BTreeMap<[String; 2], usize> = BTreeMap::new();
    for outcome in outcomes {
        if outcome.case.should_trigger
            && !outcome.passed
            && let (Some(skill), Some(rival)) = (&outcome.skill, &outcome.picked)
        {
            let mut names = [skill.clone(), rival.clone()];
            names.sort();
            *counts.entry(names).or_default() += 1;
        }
    }
    let pairs = counts
        .into_iter()
        .map(|(names, cases)| Confusion { names, cases });
    let mut confusions: Vec<Confusion> = pairs.collect();
    confusions.sort_by_key(|pair| Reverse(pair.cases));
    confusions
}

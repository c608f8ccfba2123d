//! `skills match --evals`: every trigger file of a project, against the whole catalogue.

mod outcome;
mod picks;
mod regression;
mod report;
mod roster;
mod suite;
mod text;

use std::collections::BTreeSet;

pub use self::picks::judge;
use self::regression::Miss;
pub use self::regression::Regression;
use self::report::Report;
use self::roster::Roster;
use self::suite::{Problem, Suite, Test};
pub use self::text::regressions_text;
use super::{case_file, ranking};
use crate::consult::Consultant;
use crate::exit::{Answer, Refusal};
use crate::format::count;
use crate::fs::Disk;
use crate::git::Snapshot;
use crate::list::catalog::Entry;
use crate::output::Unmeasured;
use crate::scope::{Configs, Scope, Selection, Skills};

const JUDGE_CAVEAT: &str = "The judge saw every description whole, with no built-in skills and no \
    conversation, and may answer otherwise on another run.";

/// Runs the cases by word overlap, or before a `judge`. With `since`, also finds those that passed
/// with the skills of that commit.
pub fn run(scope: &Scope, since: Option<&str>, judge: Option<&Consultant<'_>>) -> Answer<Report> {
    let skills = scope.skills()?;
    let roster = Roster::read(&Disk, scope, &skills.selection);
    let earlier = match since {
        Some(revision) => Some(roster_at(revision, scope, &skills.configs)?),
        None => None,
    };
    let mut suite = suite::find(scope, &skills.configs, &roster);
    set_aside_unlisted(&mut suite, earlier.as_ref());
    if suite.files.is_empty() {
        return Err(nothing_to_run(&suite));
    }

    let tests = suite.tests();
    let outcomes = outcome::of(&tests, &roster, judge)?;
    let mut report = Report::new(scope, &roster, &suite, &outcomes);
    report.judge = judge.map(|judge| judge.command.to_owned());
    report.since = since.map(str::to_owned);
    let caveat = if judge.is_some() {
        JUDGE_CAVEAT
    } else {
        ranking::CAVEAT
    };
    report.unmeasured.standing.push(caveat.into());
    if let Some(earlier) = &earlier {
        report.unmeasured.extend(not_compared(&tests, earlier));
        report.regressions =
            regression::among(&misses(&suite, &outcomes), &roster, earlier, judge)?;
    }
    report.unmeasured.extend(passed_over(&suite));
    report.unmeasured.merge(skills.unmeasured);
    report.problems = suite.problems;
    Ok(report)
}

/// The cases that pass by word overlap with the `earlier` skills of `commit`, and fail with those
/// of `today`. A project may have no cases. Those that did not run join `unmeasured`.
pub fn broken_since(
    scope: &Scope,
    today: &Skills,
    commit: &Snapshot,
    earlier: &Selection,
    unmeasured: &mut Unmeasured,
) -> Answer<Vec<Regression>> {
    let roster = Roster::read(&Disk, scope, &today.selection);
    let mut suite = suite::find(scope, &today.configs, &roster);
    let mut regressions = Vec::new();
    if !suite.files.is_empty() {
        let earlier = Roster::read(commit, scope, earlier);
        set_aside_unlisted(&mut suite, Some(&earlier));
        let tests = suite.tests();
        let outcomes = outcome::of(&tests, &roster, None)?;
        regressions = regression::among(&misses(&suite, &outcomes), &roster, &earlier, None)?;
        unmeasured
            .standing
            .push(format!("Trigger cases: {}", ranking::CAVEAT));
        unmeasured.extend(not_compared(&tests, &earlier));
    }
    unmeasured.extend(suite.problems.iter().map(Problem::sentence));
    Ok(regressions)
}

fn roster_at(revision: &str, scope: &Scope, configs: &Configs) -> Answer<Roster> {
    let commit = Snapshot::of(scope.common_folder(), revision)?;
    let roster = Roster::read(&commit, scope, &scope.select(&commit, configs));
    commit.was_read_whole()?;
    Ok(roster)
}

/// No query can pick a skill that is not listed. Its cases run only if it was listed `earlier`.
fn set_aside_unlisted(suite: &mut Suite<'_>, earlier: Option<&Roster>) {
    let mut problems = BTreeSet::new();
    for file in &mut suite.files {
        file.tests.retain(|test| {
            if let Some(skill) = test.skill
                && let Some(why) = &skill.reason
                && !was_listed(skill, earlier)
            {
                let reason = format!("tests `{}`, which is not listed: {why}", skill.name);
                problems.insert(Problem {
                    path: file.path.clone(),
                    reason,
                });
                return false;
            }
            true
        });
    }
    suite.files.retain(|file| !file.tests.is_empty());
    suite.problems.extend(problems);
}

fn was_listed(skill: &Entry, earlier: Option<&Roster>) -> bool {
    let then = earlier.and_then(|roster| roster.counterpart(skill));
    then.is_some_and(|skill| skill.listed.is_some())
}

fn misses<'a>(suite: &'a Suite<'a>, outcomes: &'a [outcome::Outcome]) -> Vec<Miss<'a>> {
    let mut outcomes = outcomes.iter();
    let mut misses = Vec::new();
    for file in &suite.files {
        for (test, outcome) in file.tests.iter().zip(&mut outcomes) {
            if !outcome.passed {
                misses.push(Miss {
                    path: &file.path,
                    test,
                    outcome,
                });
            }
        }
    }
    misses
}

fn not_compared(tests: &[Test<'_>], earlier: &Roster) -> Option<String> {
    let skills = tests.iter().filter_map(|test| test.skill);
    match skills
        .filter(|it| earlier.counterpart(it).is_none())
        .count()
    {
        0 => None,
        new => Some(format!(
            "{} of skills that the earlier commit lacks.",
            count(new, "trigger case")
        )),
    }
}

/// A sentence for each file that did not run, and one for the evals of other kinds.
fn passed_over(suite: &Suite<'_>) -> Vec<String> {
    let mut sentences = Vec::new();
    if suite.other_files > 0 {
        let files = count(suite.other_files, "eval file");
        sentences.push(format!("Passed over: {files} with no trigger cases."));
    }
    sentences.extend(suite.problems.iter().map(Problem::sentence));
    sentences
}

fn nothing_to_run(suite: &Suite<'_>) -> Refusal {
    let mut advice = passed_over(suite);
    advice.push("A trigger file is in a skill's folder, or under evals/ by its name.".into());
    advice.push(case_file::SHAPE.into());
    let reason = if suite.problems.is_empty() {
        "no trigger file was found"
    } else {
        "no trigger file could be run"
    };
    Refusal::new(reason, advice.join(" "))
}

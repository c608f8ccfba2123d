//! `skills match --evals`: every trigger file of a project, against the whole catalogue.

mod candidates;
mod outcome;
mod picks;
mod regression;
mod report;
mod roster;
mod stopped;
mod suite;
mod text;

use std::sync::Arc;

use self::candidates::Candidates;
pub use self::picks::{ask as ask_judge, judge};
use self::regression::Comparison;
pub use self::regression::Regression;
use self::report::Report;
pub use self::roster::Roster;
use self::stopped::Stopped;
use self::suite::{Problem, Suite};
pub use self::text::regressions_text;
use super::{case_file, ranking};
use crate::consult::Consultant;
use crate::exit::{Answer, Refusal};
use crate::format::count;
use crate::git::Snapshot;
use crate::output::Unmeasured;
use crate::scope::{Configs, Scope, Selection};
use crate::workspace::Workspace;

const JUDGE_CAVEAT: &str = "The judge saw every description whole, with no built-in skills and no \
    conversation, and may answer otherwise on another run.";

/// The skills of a scope and the files that may test them, on disk or in a commit.
struct Side<'a> {
    workspace: &'a Workspace,
    candidates: Candidates,
}

impl<'a> Side<'a> {
    fn new(scope: &Scope, configs: &Configs, workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            candidates: Candidates::of(workspace.files(), scope, configs, &workspace.found),
        }
    }

    fn roster(&self, scope: &Scope) -> Roster {
        Roster::read(scope, self.workspace)
    }

    fn suite<'r>(&self, scope: &Scope, roster: &'r Roster, earlier: Option<&Roster>) -> Suite<'r> {
        Suite::read(
            self.workspace.files(),
            scope,
            &self.candidates,
            roster,
            earlier,
        )
    }
}

/// Runs the cases by word overlap, or before a `judge`. With a commit `since`, also finds those that
/// passed there. The scope is then that of a change to it, so the change cannot exclude a case.
pub fn run(
    scope: &Scope,
    since: Option<(&str, &Arc<Snapshot>)>,
    judge: Option<&Consultant<'_>>,
) -> Answer<Report> {
    let (skills, selection) = match since {
        Some((_, commit)) => {
            let (skills, selection) = scope.select_since(commit)?;
            (skills, Some((commit, selection)))
        }
        None => (scope.select()?, None),
    };
    scope.require_skills(&skills)?;
    let today = Side::new(scope, &skills.configs, &skills.workspace);
    let mut report = match selection {
        Some((commit, selection)) => {
            let earlier = Side::new(scope, &skills.configs, &selection);
            let report = compare(scope, &today, &earlier, judge)?;
            commit.was_read_whole()?;
            report
        }
        None => {
            let roster = today.roster(scope);
            let suite = today.suite(scope, &roster, None);
            let outcomes = outcome::of(&suite.tests(), &roster, judge)?;
            Report::new(scope, &roster, &suite, &outcomes)
        }
    };
    if !report.has_cases {
        return Err(nothing_to_run(&report));
    }
    report.judge = judge.map(|judge| judge.command.to_owned());
    report.since = since.map(|(revision, _)| revision.to_owned());
    let caveat = if judge.is_some() {
        JUDGE_CAVEAT
    } else {
        ranking::CAVEAT
    };
    report.unmeasured.standing.push(caveat.into());
    report.unmeasured.extend(other_evals(&report));
    for problem in &report.problems {
        if problem.stops_gate {
            report.unmeasured.unread(problem.sentence());
        } else {
            report.unmeasured.push(problem.sentence());
        }
    }
    let broken_links = scope.broken_links(&skills.workspace.found);
    report.unmeasured.extend(broken_links);
    report.unmeasured.merge(skills.unmeasured);
    Ok(report)
}

/// The cases that pass by word overlap with the `earlier` skills, and fail with those
/// of `today` or no longer run. A project may have no cases. Those that did not run join
/// `unmeasured`, where they stop no gate.
pub fn broken_since(
    scope: &Scope,
    today: &Selection,
    earlier: &Workspace,
    unmeasured: &mut Unmeasured,
) -> Answer<Vec<Regression>> {
    let earlier = Side::new(scope, &today.configs, earlier);
    let today = Side::new(scope, &today.configs, &today.workspace);
    if today.candidates.is_empty() && earlier.candidates.is_empty() {
        return Ok(Vec::new());
    }
    let report = compare(scope, &today, &earlier, None)?;
    if report.has_cases {
        let caveat = format!("Trigger cases: {}", ranking::CAVEAT);
        unmeasured.standing.push(caveat);
    }
    unmeasured.merge(report.unmeasured);
    unmeasured.extend(report.problems.iter().map(Problem::sentence));
    Ok(report.regressions)
}

/// Runs today's cases, and finds what broke since the `earlier` side.
fn compare(
    scope: &Scope,
    today: &Side<'_>,
    earlier: &Side<'_>,
    judge: Option<&Consultant<'_>>,
) -> Answer<Report> {
    let (roster, earlier_roster) = (today.roster(scope), earlier.roster(scope));
    let suite = today.suite(scope, &roster, Some(&earlier_roster));
    let earlier_suite = earlier.suite(scope, &earlier_roster, None);
    let outcomes = outcome::of(&suite.tests(), &roster, judge)?;
    let stopped = stopped::since(scope, &earlier_suite, &suite);
    let comparison = Comparison::new((&roster, &suite), (&earlier_roster, &earlier_suite));

    let mut report = Report::new(scope, &roster, &suite, &outcomes);
    report.has_cases |= !earlier_suite.files.is_empty();
    report.regressions = comparison.regressions(&outcomes, &stopped, judge)?;
    report.unmeasured.extend(comparison.not_compared());
    report.problems = problems_since(report.problems, &earlier_suite, &stopped);
    Ok(report)
}

/// A problem that the `earlier` suite had too stops no gate. A file whose cases `stopped` does.
fn problems_since(
    mut problems: Vec<Problem>,
    earlier: &Suite<'_>,
    stopped: &[Stopped<'_>],
) -> Vec<Problem> {
    for problem in &mut problems {
        problem.stops_gate &= earlier.problems.binary_search(problem).is_err();
    }
    problems.extend(stopped.iter().map(|file| Problem {
        path: file.path.to_owned(),
        reason: file.reason.clone(),
        stops_gate: true,
    }));
    problems.sort();
    problems.dedup();
    problems
}

/// A sentence for the evals of other kinds.
fn other_evals(report: &Report) -> Option<String> {
    let files = count(report.other_files, "eval file");
    (report.other_files > 0).then(|| format!("Passed over: {files} with no trigger cases."))
}

fn nothing_to_run(report: &Report) -> Refusal {
    let mut advice = Vec::from_iter(other_evals(report));
    advice.extend(report.problems.iter().map(Problem::sentence));
    advice.push("A trigger file is in a skill's folder, or under evals/ by its name.".into());
    advice.push(case_file::SHAPE.into());
    let reason = if report.problems.is_empty() {
        "no trigger file was found"
    } else {
        "no trigger file could be run"
    };
    Refusal::new(reason, advice.join(" "))
}

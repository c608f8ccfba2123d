//! Reading the trigger files, and finding the skill that each case is about.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;

use super::candidates::{Candidate, Candidates};
use super::roster::Roster;
use crate::agent::CauseKind;
use crate::catalog::Entry;
use crate::format;
use crate::fs::{Files, NOT_QUOTED};
use crate::scope::Scope;
use crate::triggers::case_file::{self, Label, Written};
use crate::triggers::cases::Case;
use crate::triggers::ranking;

const NO_SKILL: &str = "names no skill, by its path or in `skill_name`";
/// Past this many problems no nearest name is suggested, since each takes a look at every skill.
const MOST_HINTS: usize = 100;

/// Every trigger file of a scope.
#[derive(Default)]
pub struct Suite<'a> {
    pub files: Vec<TriggerFile<'a>>,
    /// The cases, in files above the paths given, that are about skills outside them.
    pub of_other_skills: Vec<TriggerFile<'a>>,
    /// In order of path.
    pub problems: Vec<Problem>,
    /// How many eval files are about something else.
    pub other_files: usize,
}

/// One file that could be read.
pub struct TriggerFile<'a> {
    pub file: PathBuf,
    /// The same, as reports show it.
    pub path: String,
    /// `None` where each case names its own.
    pub skill: Option<&'a Entry>,
    pub tests: Vec<Test<'a>>,
}

/// A case and its skill.
#[derive(Clone)]
pub struct Test<'a> {
    /// `None` where no skill at all should trigger.
    pub skill: Option<&'a Entry>,
    pub case: Case,
}

/// Why a file, or some of its cases, did not run.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Problem {
    pub path: String,
    /// Goes on from the path.
    pub reason: String,
    /// False where the author chose it, or the earlier commit had it too. A gate then passes.
    #[serde(skip)]
    pub stops_gate: bool,
}

impl<'a> Suite<'a> {
    /// No query can pick a skill that is not listed. Its cases run only if it was listed `earlier`.
    pub fn read(
        files: &dyn Files,
        scope: &Scope,
        candidates: &Candidates,
        roster: &'a Roster,
        earlier: Option<&Roster>,
    ) -> Self {
        let mut reader = Reader {
            files,
            scope,
            roster,
            earlier,
            suite: Suite::default(),
        };
        for (folder, cause) in &candidates.unlisted {
            let reason = format!("could not be searched: {cause}");
            reader.report(&scope.show(folder), reason, true);
        }
        for skill in &roster.entries {
            if let Some(reason) = ranking::why_unread(skill) {
                reader.report(&skill.path, reason, true);
            }
        }
        for candidate in &candidates.files {
            reader.add(candidate);
        }
        let mut suite = reader.suite;
        suite.files.sort_by(|a, b| a.path.cmp(&b.path));
        suite.problems.sort();
        suite.problems.dedup();
        suite
    }

    /// Those of every file, in order.
    pub fn tests(&self) -> Vec<Test<'a>> {
        self.files
            .iter()
            .flat_map(|file| file.tests.clone())
            .collect()
    }

    pub fn problem_at(&self, path: &str) -> Option<&Problem> {
        let first = self.problems.partition_point(|one| *one.path < *path);
        self.problems.get(first).filter(|one| one.path == path)
    }
}

impl Problem {
    pub fn sentence(&self) -> String {
        format!("{} {}.", self.path, self.reason)
    }
}

/// Makes a suite of the candidates.
struct Reader<'a, 's> {
    files: &'s dyn Files,
    scope: &'s Scope,
    roster: &'a Roster,
    earlier: Option<&'s Roster>,
    suite: Suite<'a>,
}

impl<'a> Reader<'a, '_> {
    fn report(&mut self, path: &str, reason: String, stops_gate: bool) {
        self.suite.problems.push(Problem {
            path: path.to_owned(),
            reason,
            stops_gate,
        });
    }

    fn add(&mut self, candidate: &Candidate) {
        let path = self.scope.show(&candidate.file);
        let mut content = self.content(candidate);
        // A report would show its queries, and a judge would be sent them.
        if matches!(content, Ok(Some(_))) && !self.files.may_quote(&candidate.file) {
            content = Err(format!("is not run and {NOT_QUOTED}"));
        }
        let value = content.as_ref().ok().and_then(Option::as_ref);
        let skill = self.skill_of(candidate, value.and_then(case_file::declared_skill), &path);
        // A file above the paths given counts only as far as it is about their skills.
        let is_wanted_whole = self.scope.extent.covers(&candidate.file)
            || skill
                .as_ref()
                .is_ok_and(|one| self.roster.is_asked_for(one));
        let cases = match &content {
            Ok(Some(value)) => case_file::cases(value),
            Ok(None) => {
                if is_wanted_whole && candidate.mentions("eval") {
                    self.suite.other_files += 1;
                }
                return;
            }
            Err(reason) => Err(reason.clone()),
        };
        let cases = match cases {
            Ok(cases) => cases,
            Err(reason) => {
                // Nothing shows which skills the cases of a broken file are about.
                if is_wanted_whole || skill.is_err() {
                    self.report(&path, reason, !value.is_some_and(case_file::is_emptied));
                }
                return;
            }
        };
        let mut tests = Vec::new();
        let mut reasons = BTreeSet::new();
        for written in cases {
            match self.test(written, &skill, &path) {
                Ok(test) => tests.push(test),
                Err(reason) => _ = reasons.insert(reason),
            }
        }
        let with_tests = |tests| TriggerFile {
            file: candidate.file.clone(),
            path: path.clone(),
            skill: skill.clone().ok(),
            tests,
        };
        if is_wanted_whole {
            for reason in reasons {
                let reason = self.with_hint(reason, candidate);
                self.report(&path, reason, true);
            }
        } else {
            let others;
            (tests, others) = tests
                .into_iter()
                .partition(|test| test.skill.is_some_and(|one| self.roster.is_asked_for(one)));
            self.suite.of_other_skills.push(with_tests(others));
        }
        tests.retain(|test| test.skill.is_none_or(|skill| self.admit(skill, &path)));
        if !tests.is_empty() {
            self.suite.files.push(with_tests(tests));
        }
    }

    /// Whether the cases of `skill` can run. If not, that is a problem of the file at `path`.
    fn admit(&mut self, skill: &Entry, path: &str) -> bool {
        let Some(why) = &skill.reason else {
            return true;
        };
        let then = self.earlier.and_then(|roster| roster.counterpart(skill));
        if then.is_some_and(|skill| skill.listed.is_some()) {
            return true;
        }
        let is_chosen = matches!(
            skill.cause,
            Some(CauseKind::ManualOnly | CauseKind::WaitsForPaths)
        );
        let reason = format!("tests `{}`, which is not listed: {why}", skill.name);
        self.report(path, reason, !is_chosen);
        false
    }

    /// `None` for a file that is about something else, and `Err` for a broken trigger file.
    fn content(&self, candidate: &Candidate) -> Result<Option<Value>, String> {
        let is_named_so = candidate.mentions("trigger") && candidate.mentions("eval");
        let may_be_one = candidate.mentions("trigger") || candidate.mentions("eval");
        let source = match case_file::source(self.files, &candidate.file) {
            Ok(source) => source,
            Err(reason) if may_be_one => return Err(reason),
            Err(_) => return Ok(None),
        };
        match case_file::json(&source) {
            Ok(value) if is_named_so || self.is_about_triggers(&value) => Ok(Some(value)),
            Err(reason) if is_named_so || case_file::seems_about_triggers(&source) => Err(reason),
            _ => Ok(None),
        }
    }

    fn is_about_triggers(&self, file: &Value) -> bool {
        case_file::is_about_triggers(file, |name| !self.roster.named(name).is_empty())
    }

    /// The skill that a file is about: by its folder, by what it declares, or by its path.
    fn skill_of(
        &self,
        candidate: &Candidate,
        declared: Option<&str>,
        path: &str,
    ) -> Result<&'a Entry, String> {
        if let Some(host) = candidate
            .host
            .as_ref()
            .and_then(|body| self.roster.at(body))
        {
            return Ok(host);
        }
        let names = candidate.names();
        for name in declared.into_iter().chain(names.iter().map(String::as_str)) {
            if !self.roster.named(name).is_empty() {
                return self.roster.nearest(name, path);
            }
        }
        match declared {
            Some(name) => self.roster.nearest(name, path),
            None => Err(NO_SKILL.into()),
        }
    }

    /// Adds the nearest name to the `reason` of a file that names no skill.
    fn with_hint(&self, reason: String, candidate: &Candidate) -> String {
        if reason != NO_SKILL || self.suite.problems.len() >= MOST_HINTS {
            return reason;
        }
        let skills = self.roster.entries.iter().map(|skill| skill.name.as_str());
        let names = candidate.names();
        match names
            .iter()
            .find_map(|name| format::nearest(name, skills.clone()))
        {
            Some(name) => format!("{reason} (the nearest is `{name}`)"),
            None => reason,
        }
    }

    /// `own` is the skill that the file at `path` is about.
    fn test(
        &self,
        written: Written,
        own: &Result<&'a Entry, String>,
        path: &str,
    ) -> Result<Test<'a>, String> {
        let (skill, should_trigger) = match written.label {
            Label::Triggers(should_trigger) => (Some(own.clone()?), should_trigger),
            Label::Picks(name) => (Some(self.roster.nearest(&name, path)?), true),
            Label::PicksNone => (own.clone().ok(), false),
        };
        let case = Case {
            query: written.query,
            should_trigger,
        };
        Ok(Test { skill, case })
    }
}

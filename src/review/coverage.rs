//! The skills beside the one under review, and whether each query picks it from among them.

use std::path::PathBuf;

use serde::Serialize;

use super::{Review, locate};
use crate::catalog::Entry;
use crate::consult::Consultant;
use crate::format;
use crate::fs::{Disk, Files, paths};
use crate::triggers::cases::{self, Case, Verdict};
use crate::triggers::evals::{self, Roster};
use crate::triggers::ranking;
use crate::workspace::BODY;

/// One query, and what became of it.
#[derive(Serialize)]
pub struct Trial {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Set where the reviewer decided, and not word overlap: to the skill that it picked, or none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picked: Option<Option<String>>,
}

impl Trial {
    /// What the query should have done, and what it did.
    pub fn outcome(&self) -> String {
        let verdict = &self.verdict;
        let Some(picked) = &self.picked else {
            return verdict.outcome();
        };
        let picked = picked.as_deref().unwrap_or("no skill");
        let mut text = format!("{}; the reviewer picked {picked}", verdict.case.wanted());
        if verdict.case.should_trigger && !verdict.passed && !verdict.missing.is_empty() {
            text += &format!("; missing words: {}", verdict.missing.join(", "));
        }
        text
    }
}

/// The skills in one folder.
pub struct Neighbourhood {
    roster: Roster,
    /// The path by which the roster knows the skill under review.
    own_path: Option<String>,
}

impl Neighbourhood {
    /// `Err` says why it is not known.
    pub(super) fn of(review: &Review) -> Result<Self, String> {
        let bodies = bodies_beside(review).map_err(|error| {
            let cause = format::cause(&error);
            format!("the skills beside this one could not be listed: {cause}")
        })?;
        let skills = locate::search(&bodies).locations;
        let scope = &review.scope;
        let roster = Roster::read(scope, &review.workspace.with_skills(skills, Vec::new()));
        let own_file = Disk.real_path(&review.location.file).ok();
        let mut paths = roster.entries.iter().map(|entry| &entry.path);
        let own_path = paths.find(|path| Disk.real_path(&scope.cwd.join(path)).ok() == own_file);
        Ok(Self {
            own_path: own_path.cloned(),
            roster,
        })
    }

    pub fn others(&self) -> Vec<&Entry> {
        let entries = self.roster.entries.iter();
        entries.filter(|entry| !self.is_own(entry)).collect()
    }

    fn is_own(&self, entry: &Entry) -> bool {
        self.own_path.as_ref() == Some(&entry.path)
    }

    /// The verdict of word overlap on each query. `Err` says why they could not be run.
    pub fn rank(&self, queries: Vec<Case>) -> Result<Vec<Trial>, String> {
        let entries = &self.roster.entries;
        let own = entries.iter().find(|entry| self.is_own(entry));
        let own = own.ok_or("the skill could not be read")?;
        if let Some(reason) = &own.reason {
            return Err(format!("the skill is not listed to a model: {reason}"));
        }
        let listed = ranking::listed(entries).map_err(|refusal| refusal.reason)?;
        let verdicts = cases::judge(&ranking::Index::new(listed), own, queries).into_iter();
        Ok(verdicts
            .map(|verdict| Trial {
                verdict,
                picked: None,
            })
            .collect())
    }

    /// Lets the `reviewer` decide the `trials`, in a second run that sees only the listing and the
    /// queries. `Err` says why it did not.
    pub fn judge(&self, reviewer: &Consultant<'_>, trials: &mut [Trial]) -> Result<(), String> {
        let queries: Vec<String> = trials
            .iter()
            .map(|trial| trial.verdict.case.query.clone())
            .collect();
        let judge = evals::judge(reviewer.command, reviewer.timeout);
        let asked = queries.iter().map(String::as_str).collect();
        let picks =
            evals::ask_judge(&judge, &self.roster, asked).map_err(|refusal| refusal.reason)?;
        for (trial, query) in trials.iter_mut().zip(&queries) {
            let picked = picks.get(query.as_str()).map_or(&[][..], Vec::as_slice);
            let verdict = &mut trial.verdict;
            verdict.triggered = picked.iter().any(|entry| self.is_own(entry));
            verdict.passed = verdict.triggered == verdict.case.should_trigger;
            trial.picked = Some(picked.first().map(|entry| entry.name.clone()));
        }
        Ok(())
    }
}

/// The skill's body, and those in the same folder. Their descriptions go to a reviewer, so what git
/// ignores is left out, and so are the other repositories beside one that is itself a skill.
fn bodies_beside(review: &Review) -> std::io::Result<Vec<PathBuf>> {
    let (location, files) = (&review.location, &review.scope.files);
    let mut bodies = vec![location.path()];
    if location.root.is_none() && paths::is_checkout_root(&location.folder) {
        return Ok(bodies);
    }
    let folder = location.namespace();
    let takes_ignored = files.is_ignored(&location.path());
    for entry in Disk.list(folder)? {
        let body = folder.join(entry.name).join(BODY);
        if Disk.is_file(&body) && (takes_ignored || !files.is_ignored(&body)) {
            bodies.push(body);
        }
    }
    Ok(bodies)
}

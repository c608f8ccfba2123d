//! What becomes of each case, by word overlap or before a judge.

use rayon::prelude::*;
use serde::Serialize;

use super::picks;
use super::roster::Roster;
use super::suite::Test;
use crate::catalog::Entry;
use crate::consult::Consultant;
use crate::exit::Answer;
use crate::triggers::cases::{self, Case};
use crate::triggers::ranking::{self, Index};

/// What became of one case.
#[derive(Clone, Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub case: Case,
    /// Null where no skill at all should trigger.
    pub skill: Option<String>,
    pub triggered: bool,
    pub passed: bool,
    /// The skill that came first, or that the judge chose.
    pub picked: Option<String>,
    /// What should have happened and what did, in words.
    pub detail: String,
    /// The words of the query that the skill has. A judge gives none.
    #[serde(skip)]
    pub words: Vec<String>,
}

/// The outcome of each test, in order.
pub fn of(
    tests: &[Test<'_>],
    roster: &Roster,
    judge: Option<&Consultant<'_>>,
) -> Answer<Vec<Outcome>> {
    let Some(judge) = judge else {
        let index = Index::new(roster.listed());
        return Ok(tests
            .par_iter()
            .map(|test| by_overlap(test, &index))
            .collect());
    };
    let queries = tests.iter().map(|test| test.case.query.as_str()).collect();
    let picks = picks::ask(judge, roster, queries)?;
    let outcomes = tests
        .iter()
        .map(|test| by_pick(test, &picks[test.case.query.as_str()]));
    Ok(outcomes.collect())
}

fn by_overlap(test: &Test<'_>, index: &Index<'_>) -> Outcome {
    let Some(skill) = test.skill else {
        return by_overlap_with_any(test, index);
    };
    let verdict = cases::judge_one(index, skill, test.case.clone());
    let detail = format!("{}; {}", test.case.wanted(), verdict.who_won());
    let picked = if verdict.triggered {
        Some(skill.name.clone())
    } else {
        verdict.rival.map(|rival| rival.name)
    };
    Outcome {
        words: verdict.words,
        ..Outcome::new(test, verdict.triggered, picked, detail)
    }
}

/// Some skill shares a word with nearly any query, so a weak match is none.
fn by_overlap_with_any(test: &Test<'_>, index: &Index<'_>) -> Outcome {
    let terms = ranking::distinct(&test.case.query);
    let best = index.query(&terms).best(None);
    let Some(best) = best.filter(|best| index.weakness(&terms, best).is_none()) else {
        return Outcome::new(
            test,
            false,
            None,
            "no skill should trigger; none did".into(),
        );
    };
    let words = best.words.join(", ");
    let detail = format!("no skill should trigger; {} won on {words}", best.name);
    Outcome::new(test, true, Some(best.name), detail)
}

fn by_pick(test: &Test<'_>, picked: &[&Entry]) -> Outcome {
    let (triggered, wanted) = match test.skill {
        Some(skill) => (
            picked.iter().any(|entry| entry.path == skill.path),
            test.case.wanted(),
        ),
        None => (!picked.is_empty(), "no skill should trigger"),
    };
    let name = picked.first().map(|skill| skill.name.clone());
    let detail = format!(
        "{wanted}; the judge picked {}",
        name.as_deref().unwrap_or("no skill")
    );
    Outcome::new(test, triggered, name, detail)
}

impl Outcome {
    /// The detail, after the skill that it is about.
    pub fn account(&self) -> String {
        match &self.skill {
            Some(skill) => format!("{skill} {}", self.detail),
            None => self.detail.clone(),
        }
    }

    fn new(test: &Test<'_>, triggered: bool, picked: Option<String>, detail: String) -> Self {
        Self {
            case: test.case.clone(),
            skill: test.skill.map(|skill| skill.name.clone()),
            triggered,
            passed: triggered == test.case.should_trigger,
            picked,
            detail,
            words: Vec::new(),
        }
    }
}

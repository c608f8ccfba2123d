//! BM25 over the names and listed texts.

use std::collections::{BTreeSet, HashMap, HashSet};

use rayon::prelude::*;
use serde::Serialize;

use super::best;
use super::terms::{self, Term};
use crate::agent::CauseKind;
use crate::catalog::Entry;
use crate::exit::{Answer, Refusal};

/// What every report of a ranking says about itself.
pub const CAVEAT: &str = "This is word overlap, not the model's choice: a model also reads \
    meaning, and may pick no skill.";
/// The same in short.
pub const GIST: &str = "what a model would pick; this is word overlap";
/// BM25's k1: how soon the repeats of a word stop counting.
const SATURATION: f64 = 1.2;
/// BM25's b: how much a long text is marked down.
const LENGTH_WEIGHT: f64 = 0.75;
/// Rounding never takes a match down to zero, which means no match.
const LEAST_SCORE: f64 = 0.001;
/// One shared word is chance, in a query of this many.
const FEWEST_WORDS_TO_DOUBT: usize = 3;
/// A word is common when most skills hold it, and at least this many.
const FEWEST_HOLDERS_OF_COMMON: usize = 3;

/// A skill that shares words with a query.
#[derive(Clone, Serialize)]
pub struct Match {
    pub name: String,
    pub score: f64,
    pub path: String,
    /// The words of the query that the skill shares.
    pub words: Vec<String>,
}

/// The skills to rank, and which of them hold each stem.
pub struct Index<'a> {
    skills: Vec<&'a Entry>,
    /// Places in `skills`, by path.
    places: HashMap<&'a str, usize>,
    holders: HashMap<String, Holders>,
}

/// The skills that hold one stem.
#[derive(Default)]
pub struct Holders {
    /// In the order of the skills.
    pub postings: Vec<Posting>,
    pub highest_score: f64,
}

/// What one stem adds to the score of one skill.
pub struct Posting {
    /// Its place in [`Index::skills`].
    pub skill: usize,
    pub score: f64,
}

/// The terms of a query that some skill holds, in the order written.
pub struct Query<'a> {
    index: &'a Index<'a>,
    words: Vec<&'a str>,
    holders: Vec<&'a Holders>,
}

/// The skills that a model is shown. With none there is nothing to rank.
pub fn listed(entries: &[Entry]) -> Answer<Vec<&Entry>> {
    let listed: Vec<&Entry> = entries
        .iter()
        .filter(|entry| entry.listed.is_some())
        .collect();
    if listed.is_empty() {
        return Err(Refusal::new(
            "none of these skills is listed to a model",
            "`skills list` gives the reason for each.",
        ));
    }
    Ok(listed)
}

/// A skill that could not be read might have taken any query. The reason goes on from its path.
pub fn why_unread(skill: &Entry) -> Option<String> {
    let reason = skill.reason.as_ref()?;
    (skill.cause == Some(CauseKind::Unreadable)).then(|| format!("took no part: {reason}"))
}

impl<'a> Index<'a> {
    pub fn new(skills: Vec<&'a Entry>) -> Self {
        let mut lengths = Vec::with_capacity(skills.len());
        // Each stem's skills, each of them as often as it holds the stem.
        let mut uses: HashMap<String, Vec<usize>> = HashMap::new();
        for batch in skills.chunks(terms::BATCH) {
            let texts: Vec<Vec<String>> = batch.par_iter().map(|skill| stems_of(skill)).collect();
            for stems in texts {
                let skill = lengths.len();
                lengths.push(stems.len());
                for stem in stems {
                    uses.entry(stem).or_default().push(skill);
                }
            }
        }
        let mean_length = lengths.iter().sum::<usize>() as f64 / skills.len() as f64;
        let holders = uses
            .into_iter()
            .map(|(stem, uses)| (stem, Holders::new(&uses, &lengths, mean_length)));
        let paths = skills.iter().map(|skill| skill.path.as_str());
        Self {
            holders: holders.collect(),
            places: paths.zip(0..).collect(),
            skills,
        }
    }

    /// `terms` are those that [`distinct`] gives.
    pub fn query(&'a self, terms: &'a [Term]) -> Query<'a> {
        let (words, holders) = terms
            .iter()
            .filter_map(|term| Some((term.word.as_str(), self.holders.get(&term.stem)?)))
            .unzip();
        Query {
            index: self,
            words,
            holders,
        }
    }

    /// Why the `best` match for a query of these `terms` is too weak to mean anything, if it is.
    pub fn weakness(&self, terms: &[Term], best: &Match) -> Option<String> {
        if best.words.len() == 1 && terms.len() >= FEWEST_WORDS_TO_DOUBT {
            return Some(format!("it shares one word of {}", terms.len()));
        }
        let mut shared = terms.iter().filter(|term| best.words.contains(&term.word));
        if shared.all(|term| self.is_common(&term.stem)) {
            return Some("most of the skills have the words that it shares".into());
        }
        None
    }

    fn is_common(&self, stem: &str) -> bool {
        let holders = self.holders.get(stem);
        let count = holders.map_or(0, |holders| holders.postings.len());
        count >= FEWEST_HOLDERS_OF_COMMON && count * 2 > self.skills.len()
    }
}

impl Holders {
    /// `uses` has each skill as often as it holds the stem. `lengths` counts every skill's terms.
    fn new(uses: &[usize], lengths: &[usize], mean_length: f64) -> Self {
        let runs = uses.chunk_by(|a, b| a == b);
        let count = runs.clone().count();
        let others = lengths.len() - count;
        // libm's logarithm is the same on every platform, and spares each start of the binary a
        // shared library.
        let rarity = libm::log(1.0 + (others as f64 + 0.5) / (count as f64 + 0.5));
        let mut holders = Self::default();
        holders.postings.reserve_exact(count);
        for run in runs {
            let (skill, times) = (run[0], run.len() as f64);
            let length = lengths[skill] as f64;
            let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * length / mean_length);
            let score = rarity * times * (SATURATION + 1.0) / (times + damping);
            holders.highest_score = holders.highest_score.max(score);
            holders.postings.push(Posting { skill, score });
        }
        holders
    }

    /// What the stem adds to the score of `skill`, if that holds it.
    pub fn score_of(&self, skill: usize) -> Option<f64> {
        let postings = &self.postings;
        let at = postings.binary_search_by_key(&skill, |posting| posting.skill);
        Some(postings[at.ok()?].score)
    }
}

impl Query<'_> {
    /// Best first. A skill that shares no word is no match.
    pub fn rank(&self) -> Vec<Match> {
        let postings = self.holders.iter().flat_map(|holders| &holders.postings);
        let skills: BTreeSet<usize> = postings.map(|posting| posting.skill).collect();
        let matches = skills.into_iter().filter_map(|skill| self.match_at(skill));
        let mut matches: Vec<Match> = matches.collect();
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        matches
    }

    /// The first that [`Query::rank`] gives, other than the skill `except`.
    pub fn best(&self, except: Option<&Entry>) -> Option<Match> {
        let except = except.and_then(|skill| self.place_of(skill));
        self.match_at(best::best(&self.holders, except)?)
    }

    pub fn match_of(&self, skill: &Entry) -> Option<Match> {
        self.match_at(self.place_of(skill)?)
    }

    fn place_of(&self, skill: &Entry) -> Option<usize> {
        self.index.places.get(skill.path.as_str()).copied()
    }

    fn match_at(&self, place: usize) -> Option<Match> {
        let mut sum = 0.0;
        let mut words = Vec::new();
        for (&word, holders) in self.words.iter().zip(&self.holders) {
            if let Some(score) = holders.score_of(place) {
                sum += score;
                words.push(word.to_owned());
            }
        }
        let skill = self.index.skills[place];
        (!words.is_empty()).then(|| Match {
            name: skill.name.clone(),
            score: reported(sum),
            path: skill.path.clone(),
            words,
        })
    }
}

fn stems_of(skill: &Entry) -> Vec<String> {
    let text = format!("{} {}", skill.name, terms::attracting(skill));
    terms::of(&text).into_iter().map(|term| term.stem).collect()
}

/// To three decimals, as reports give a score.
pub fn rounded(score: f64) -> f64 {
    (score * 1000.0).round() / 1000.0
}

/// The score of a match whose terms add up to `sum`. Skills are ranked by this.
pub fn reported(sum: f64) -> f64 {
    rounded(sum).max(LEAST_SCORE)
}

/// Each term of a query once.
pub fn distinct(query: &str) -> Vec<Term> {
    let mut seen = HashSet::new();
    let mut terms = terms::of(query);
    terms.retain(|term| seen.insert(term.stem.clone()));
    terms
}

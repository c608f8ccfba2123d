//! Pairs of descriptions that compete, found through an index and not by comparing all pairs.

mod templates;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;
use serde::Serialize;

use crate::catalog::Entry;
use crate::triggers::ranking;
use crate::triggers::terms::{self, Term};

/// The cosine from which two descriptions count as competing.
pub const THRESHOLD: f64 = 0.4;
/// The most rivals that are kept for one skill.
pub const RIVALS: usize = 5;
/// A skill is compared only with those that share one of this many of its rarest terms.
const PROBES: usize = 12;
/// And with this many of them for each term.
const NEIGHBOURS: usize = 20;
/// How many shared words a pair is reported with.
const WORDS_SHOWN: usize = 8;

/// Two skills whose descriptions compete.
#[derive(Serialize)]
pub struct Overlap {
    pub names: [String; 2],
    pub paths: [String; 2],
    pub score: f64,
    /// What the two share, most telling first.
    pub words: Vec<String>,
}

/// The number of a stem in the [`Vocabulary`].
type TermId = usize;
/// A description, as its terms in the order written.
type Text = Vec<TermId>;

/// The closest pairs come first.
pub fn find(skills: &[&Entry]) -> Vec<Overlap> {
    let mut vocabulary = Vocabulary::default();
    let texts = templates::strip(&vocabulary.read(skills));
    let space = Space::new(&texts, vocabulary.words.len());
    let mut pairs: Vec<Pair> = (0..skills.len())
        .into_par_iter()
        .flat_map_iter(|skill| space.closest_pairs(skill))
        .collect();
    // Both skills of a pair may have found it.
    pairs.sort_by_key(|pair| pair.skills);
    pairs.dedup_by_key(|pair| pair.skills);

    let mut overlaps = Vec::new();
    for pair in pairs {
        let telling = space.most_telling(pair.skills);
        overlaps.push(Overlap {
            names: pair.skills.map(|skill| skills[skill].name.clone()),
            paths: pair.skills.map(|skill| skills[skill].path.clone()),
            score: ranking::rounded(pair.cosine),
            words: telling.map(|term| vocabulary.words[term].clone()).collect(),
        });
    }
    overlaps.sort_by(|a, b| b.score.total_cmp(&a.score));
    overlaps
}

/// Gives each stem a number.
#[derive(Default)]
struct Vocabulary {
    ids: HashMap<String, TermId>,
    /// For each number, the first word that had its stem.
    words: Vec<String>,
}

impl Vocabulary {
    fn read(&mut self, skills: &[&Entry]) -> Vec<Text> {
        let mut texts = Vec::new();
        for batch in skills.chunks(terms::BATCH) {
            let descriptions: Vec<Vec<Term>> = batch
                .par_iter()
                .map(|skill| terms::of(&terms::attracting(skill)))
                .collect();
            for description in descriptions {
                texts.push(
                    description
                        .into_iter()
                        .map(|term| self.id_of(term))
                        .collect(),
                );
            }
        }
        texts
    }

    fn id_of(&mut self, term: Term) -> TermId {
        *self.ids.entry(term.stem).or_insert_with(|| {
            self.words.push(term.word);
            self.words.len() - 1
        })
    }
}

/// How much one term counts in a description, or in what two of them share.
struct Weighted {
    term: TermId,
    weight: f64,
}

/// Two skills by their place in the list, the lower first, and how alike they are.
struct Pair {
    skills: [usize; 2],
    cosine: f64,
}

/// The descriptions as TF-IDF vectors.
struct Space {
    /// For each skill, its terms in order of number. Each vector has length 1.
    vectors: Vec<Vec<Weighted>>,
    /// For each term, the skills that hold it, in order.
    holders: Vec<Vec<usize>>,
}

impl Space {
    fn new(texts: &[Text], term_count: usize) -> Self {
        let mut holders = vec![Vec::new(); term_count];
        for (skill, text) in texts.iter().enumerate() {
            for &term in text {
                if holders[term].last() != Some(&skill) {
                    holders[term].push(skill);
                }
            }
        }
        let vectors = texts
            .par_iter()
            .map(|text| unit_vector(text, &holders, texts.len()))
            .collect();
        Self { vectors, holders }
    }

    /// `skill` with each of its rivals.
    fn closest_pairs(&self, skill: usize) -> Vec<Pair> {
        let mut pairs = Vec::new();
        for other in self.candidates(skill) {
            let cosine = self.shared(skill, other).map(|term| term.weight).sum();
            if cosine >= THRESHOLD {
                let skills = [skill.min(other), skill.max(other)];
                pairs.push(Pair { skills, cosine });
            }
        }
        pairs.sort_by(|a, b| b.cosine.total_cmp(&a.cosine));
        pairs.truncate(RIVALS);
        pairs
    }

    /// The skills worth comparing with `skill`: for each of its rarest terms, the next few that
    /// hold it, going round from the last to the first.
    fn candidates(&self, skill: usize) -> BTreeSet<usize> {
        let mut by_term: Vec<&Vec<usize>> = self.vectors[skill]
            .iter()
            .map(|own| &self.holders[own.term])
            .filter(|holders| holders.len() > 1)
            .collect();
        by_term.sort_by_key(|holders| holders.len());
        let mut candidates = Vec::new();
        for holders in by_term.into_iter().take(PROBES) {
            let own = holders.partition_point(|&other| other < skill);
            let others = holders[own + 1..].iter().chain(&holders[..own]);
            candidates.extend(others.take(NEIGHBOURS));
        }
        BTreeSet::from_iter(candidates)
    }

    /// The terms that both skills hold, each with its share of their cosine.
    fn shared(&self, first: usize, second: usize) -> impl Iterator<Item = Weighted> {
        let others = &self.vectors[second];
        self.vectors[first].iter().filter_map(|own| {
            let index = others
                .binary_search_by_key(&own.term, |other| other.term)
                .ok()?;
            Some(Weighted {
                term: own.term,
                weight: own.weight * others[index].weight,
            })
        })
    }

    fn most_telling(&self, [first, second]: [usize; 2]) -> impl Iterator<Item = TermId> {
        let mut shared: Vec<Weighted> = self.shared(first, second).collect();
        shared.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        shared
            .into_iter()
            .take(WORDS_SHOWN)
            .map(|shared| shared.term)
    }
}

fn unit_vector(text: &Text, holders: &[Vec<usize>], skill_count: usize) -> Vec<Weighted> {
    let mut counts: BTreeMap<TermId, f64> = BTreeMap::new();
    for &term in text {
        *counts.entry(term).or_default() += 1.0;
    }
    let mut vector = Vec::with_capacity(counts.len());
    for (term, times) in counts {
        // A term of one skill weighs no more than a term of two, or a small set could never
        // overlap.
        let sharers = holders[term].len().max(2);
        let rarity = libm::log(1.0 + skill_count as f64 / sharers as f64);
        let weight = (1.0 + libm::log(times)) * rarity;
        vector.push(Weighted { term, weight });
    }
    let squares: f64 = vector.iter().map(|part| part.weight * part.weight).sum();
    let length = squares.sqrt();
    for part in &mut vector {
        part.weight /= length;
    }
    vector
}

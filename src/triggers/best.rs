//! Finding the best match for a query without scoring every skill that shares a word with it.
//!
//! This is MaxScore over windows of skills. The answer is that of a whole ranking.

use super::ranking::{Holders, Posting, reported};

/// The first window is short, so that the later ones have a score to beat.
const FIRST_WINDOW: usize = 16;
const LONGEST_WINDOW: usize = 1024;
/// What a score must gain to round to the next one, less a margin for the order of a sum.
const LEAST_GAIN: f64 = 0.0005 - 1e-9;
/// The share of the score to beat that the terms which are not summed may add up to. More would
/// let so many skills through that looking each one up costs more than the sums.
const UNSUMMED_SHARE: f64 = 0.2;

/// The first of the skills with the highest score for `terms`, other than `except`.
pub fn best(terms: &[&Holders], except: Option<usize>) -> Option<usize> {
    let mut ahead: Vec<Part<'_>> = terms.iter().map(|term| Part::whole(term)).collect();
    ahead.sort_by(|a, b| a.ceiling.total_cmp(&b.ceiling));
    let mut sums = [0.0; LONGEST_WINDOW];
    let mut length = FIRST_WINDOW;
    let mut best = None;
    let mut to_beat = 0.0;
    while let Some(start) = ahead.iter().filter_map(Part::first_skill).min() {
        let window: Vec<Part<'_>> = ahead
            .iter_mut()
            .filter_map(|part| part.take_before(start + length))
            .collect();
        for (skill, ceiling) in contenders(&window, start, to_beat, &mut sums[..length]) {
            if ceiling >= to_beat && Some(skill) != except {
                let score = reported(terms.iter().filter_map(|term| term.score_of(skill)).sum());
                if score >= to_beat {
                    best = Some(skill);
                    to_beat = score + LEAST_GAIN;
                }
            }
        }
        length = (length * 2).min(LONGEST_WINDOW);
    }
    best
}

/// Some of the postings of one term.
struct Part<'a> {
    postings: &'a [Posting],
    /// None of them scores more.
    ceiling: f64,
}

impl<'a> Part<'a> {
    fn whole(term: &'a Holders) -> Self {
        Self {
            postings: &term.postings,
            ceiling: term.highest_score,
        }
    }

    fn first_skill(&self) -> Option<usize> {
        Some(self.postings.first()?.skill)
    }

    /// Splits off the postings of the skills before `end`, if there are any.
    fn take_before(&mut self, end: usize) -> Option<Self> {
        let near = &self.postings[..self.postings.len().min(LONGEST_WINDOW)];
        let count = near.partition_point(|posting| posting.skill < end);
        let postings = self.postings.split_off(..count)?;
        let ceiling = self.ceiling;
        (count > 0).then_some(Self { postings, ceiling })
    }
}

/// The skills of a `window` that may reach `to_beat`, in order, each with the most that it can
/// score. The window starts at the skill `start`, and has its lowest ceiling first. `sums` is all
/// zero before and after.
fn contenders(
    window: &[Part<'_>],
    start: usize,
    to_beat: f64,
    sums: &mut [f64],
) -> Vec<(usize, f64)> {
    if window.iter().map(|part| part.ceiling).sum::<f64>() < to_beat {
        return Vec::new();
    }
    // A skill that has only the commonest terms cannot win, so their postings are not read.
    let mut unsummed = 0.0;
    let mut summed = window;
    while let [commonest, rest @ ..] = summed
        && unsummed + commonest.ceiling < to_beat * UNSUMMED_SHARE
    {
        unsummed += commonest.ceiling;
        summed = rest;
    }
    for part in summed {
        for posting in part.postings {
            sums[posting.skill - start] += posting.score;
        }
    }
    // A sum of zero is that of a skill with none of the terms.
    let least = (to_beat - unsummed).max(f64::MIN_POSITIVE);
    let mut contenders = Vec::new();
    for (offset, &sum) in sums.iter().enumerate() {
        if sum >= least {
            contenders.push((start + offset, sum + unsummed));
        }
    }
    sums.fill(0.0);
    contenders
}

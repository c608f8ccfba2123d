//! Which skill of a commit is which skill on disk: by path, and then by likeness of content.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::fs::Files;
use crate::syntax::text;
use crate::workspace::Location;
use crate::workspace::search::Found;

/// How much two bodies must share to be one skill, in percent.
const LEAST_LIKENESS: usize = 50;
/// The same for two that have one name. In one plugin, the name is enough.
const LEAST_LIKENESS_OF_NAMESAKES: usize = 20;
/// A line or a name that more bodies than this have points to none of them.
const MOST_HOLDERS: usize = 64;
/// How many of the bodies that share most with one are compared with it in full.
const MOST_COMPARED: usize = 8;

/// One skill, at each of its locations. It has at least one side.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub before: Option<&'a [Location]>,
    pub after: Option<&'a [Location]>,
}

/// Every skill that the `commit` or the disk has.
pub fn pairs<'a>(
    commit: &dyn Files,
    disk: &dyn Files,
    before: &'a Found,
    after: &'a Found,
) -> Vec<Pair<'a>> {
    let mut earlier: HashMap<&Path, &[Location]> = HashMap::new();
    for skill in before.skills() {
        earlier.insert(&skill[0].file, skill);
    }
    let mut pairs = Vec::new();
    let mut added = Vec::new();
    for skill in after.skills() {
        match earlier.remove(skill[0].file.as_path()) {
            Some(old) => pairs.push(Pair::new(Some(old), Some(skill))),
            None => added.push(skill),
        }
    }
    let mut removed: Vec<&[Location]> = earlier.into_values().collect();
    removed.sort_by_key(|skill| &skill[0].file);

    let mut sources = HashMap::new();
    if !removed.is_empty() && !added.is_empty() {
        let (old_texts, new_texts) = (read(commit, &removed), read(disk, &added));
        sources = renames(&bodies(&removed, &old_texts), &bodies(&added, &new_texts));
    }
    for (index, skill) in added.into_iter().enumerate() {
        let source = sources.get(&index).map(|&source| removed[source]);
        pairs.push(Pair::new(source, Some(skill)));
    }
    let renamed: HashSet<usize> = sources.into_values().collect();
    for (index, skill) in removed.into_iter().enumerate() {
        if !renamed.contains(&index) {
            pairs.push(Pair::new(Some(skill), None));
        }
    }
    pairs
}

impl<'a> Pair<'a> {
    fn new(before: Option<&'a [Location]>, after: Option<&'a [Location]>) -> Self {
        Self { before, after }
    }
}

fn read(files: &dyn Files, skills: &[&[Location]]) -> Vec<String> {
    let bytes = skills.iter().map(|skill| files.read(&skill[0].file));
    bytes
        .map(|read| text::from_bytes(&read.unwrap_or_default()))
        .collect()
}

/// A body, as far as likeness goes.
struct Body<'a> {
    name: String,
    plugin: Option<&'a str>,
    folder: &'a Path,
    /// Less those that every skill has, and the one that a rename must change.
    lines: HashSet<&'a str>,
}

fn bodies<'a>(skills: &[&'a [Location]], texts: &'a [String]) -> Vec<Body<'a>> {
    let mut bodies = Vec::new();
    for (skill, text) in skills.iter().zip(texts) {
        let lines = text.lines().map(str::trim);
        bodies.push(Body {
            name: skill[0].name(),
            plugin: skill[0].plugin().map(|plugin| plugin.name.as_str()),
            folder: &skill[0].folder,
            lines: lines
                .filter(|line| !matches!(*line, "" | "---") && !line.starts_with("name:"))
                .collect(),
        });
    }
    bodies
}

impl Body<'_> {
    /// What may lead to another version of it.
    fn clues(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().copied().chain([self.name.as_str()])
    }

    fn size(&self) -> usize {
        self.lines.iter().map(|line| line.len()).sum()
    }

    /// In percent of their mean size.
    fn likeness(&self, other: &Self) -> usize {
        let shared = self.lines.intersection(&other.lines);
        let shared: usize = shared.map(|line| line.len()).sum();
        200 * shared / (self.size() + other.size()).max(1)
    }

    /// How many names the two paths share, which tells copies of one skill apart.
    fn nearness(&self, other: &Self) -> usize {
        let names = self.folder.iter();
        names
            .filter(|name| other.folder.iter().any(|others| others == *name))
            .count()
    }
}

/// For each of the `added` that is a rename, the index of what it was among the `removed`.
fn renames(removed: &[Body<'_>], added: &[Body<'_>]) -> HashMap<usize, usize> {
    let mut holders: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, body) in removed.iter().enumerate() {
        for clue in body.clues() {
            holders.entry(clue).or_default().push(index);
        }
    }
    holders.retain(|_, bodies| bodies.len() <= MOST_HOLDERS);

    let mut matches = Vec::new();
    for (new_index, new) in added.iter().enumerate() {
        for old_index in candidates(new, &holders) {
            let old = &removed[old_index];
            let (likeness, is_namesake) = (old.likeness(new), old.name == new.name);
            let least = if is_namesake && new.plugin.is_some() && old.plugin == new.plugin {
                0
            } else if is_namesake {
                LEAST_LIKENESS_OF_NAMESAKES
            } else {
                LEAST_LIKENESS
            };
            if likeness >= least {
                let rank = Reverse((is_namesake, likeness, old.nearness(new)));
                matches.push((rank, new_index, old_index));
            }
        }
    }
    matches.sort_unstable();
    let mut sources = HashMap::new();
    let mut taken = HashSet::new();
    for (_, new_index, old_index) in matches {
        if !sources.contains_key(&new_index) && taken.insert(old_index) {
            sources.insert(new_index, old_index);
        }
    }
    sources
}

/// The removed bodies that share most with `new`, and those that have its name.
fn candidates(new: &Body<'_>, holders: &HashMap<&str, Vec<usize>>) -> Vec<usize> {
    let mut shared: HashMap<usize, usize> = HashMap::new();
    for clue in new.clues() {
        for &holder in holders.get(clue).into_iter().flatten() {
            *shared.entry(holder).or_default() += clue.len();
        }
    }
    let mut best: Vec<usize> = shared.keys().copied().collect();
    best.sort_unstable_by_key(|index| (Reverse(shared[index]), *index));
    best.truncate(MOST_COMPARED);
    best.extend(holders.get(new.name.as_str()).into_iter().flatten());
    best
}

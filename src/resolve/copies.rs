//! The names that several skills on one machine have, with different contents.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;

use super::contents::{Contents, is_clearly_later, last_change};
use super::{Fate, Listing, Resolved};
use crate::agent::CauseKind;

/// The copies of one name, which are not all alike.
pub struct Namesakes {
    pub name: String,
    pub copies: Vec<Namesake>,
    /// Those in which the copies differ, from a copy's folder.
    pub files: Vec<PathBuf>,
}

/// One copy.
pub struct Namesake {
    /// The body as it was reached.
    pub path: PathBuf,
    /// The body with links resolved.
    pub file: PathBuf,
    /// Copies that are alike have the same number.
    pub variant: usize,
    /// The ids of the agents that offer it.
    pub agents: Vec<&'static str>,
    /// Whether it stands in some agent's folder, and is not switched off there.
    pub is_installed: bool,
    pub is_partly_read: bool,
    /// When one of the differing files was last written.
    pub changed: Option<Timestamp>,
}

/// Each agent's view of one file.
type Sightings<'a> = Vec<(&'static str, &'a Resolved)>;

pub fn differing(listings: &[Listing]) -> Vec<Namesakes> {
    let mut by_file: HashMap<&Path, Sightings<'_>> = HashMap::new();
    let mut by_name: BTreeMap<String, BTreeSet<&Path>> = BTreeMap::new();
    for listing in listings {
        for skill in listing.skills.iter().filter(|skill| is_comparable(skill)) {
            let Some(file) = &skill.file else { continue };
            by_file
                .entry(file)
                .or_default()
                .push((listing.agent.id, skill));
            by_name.entry(skill.name.clone()).or_default().insert(file);
            // Some agents list a plugin's skill without the plugin's name.
            if let Some(plugin) = skill.plugin.as_ref().filter(|_| !skill.name.contains(':')) {
                let name = format!("{plugin}:{}", skill.name);
                by_name.entry(name).or_default().insert(file);
            }
        }
    }
    // Agents may have different names for the same copies.
    let mut seen = HashSet::new();
    by_name.retain(|_, files| files.len() > 1 && seen.insert(files.clone()));
    by_name
        .into_par_iter()
        .filter_map(|(name, files)| {
            let copies: Vec<_> = files.iter().map(|file| &by_file[file]).collect();
            Namesakes::of(name, &copies)
        })
        .collect()
}

fn is_comparable(skill: &Resolved) -> bool {
    skill.contents.is_some() && skill.fate.is_skill()
}

/// Of two namesakes, OpenCode may take either.
fn may_be_offered(skill: &Resolved) -> bool {
    skill.fate.is_offered() || skill.fate.is_due_to(CauseKind::NameContested)
}

impl Namesakes {
    /// `None` if they are alike, or if none is in an agent's folder.
    fn of(name: String, sighted: &[&Sightings<'_>]) -> Option<Self> {
        let mut skills = sighted.iter().copied().flatten();
        if skills.all(|(_, skill)| skill.is_elsewhere) {
            return None;
        }
        let contents = sighted.iter().map(|views| views[0].1.contents.as_deref());
        let contents: Vec<&Contents> = contents.collect::<Option<_>>()?;
        let others = contents.iter().skip(1);
        let files: BTreeSet<&Path> = others
            .flat_map(|other| contents[0].differences(other))
            .collect();
        if files.is_empty() {
            return None;
        }
        let files: Vec<PathBuf> = files.into_iter().map(Path::to_owned).collect();

        let mut variants = HashMap::new();
        let mut copies = Vec::new();
        for (views, contents) in sighted.iter().zip(contents) {
            let skills = || views.iter().map(|&(_, skill)| skill);
            let direct = skills().min_by_key(|skill| skill.path != skill.file)?;
            let offered = views.iter().filter(|(_, skill)| may_be_offered(skill));
            let next = variants.len();
            copies.push(Namesake {
                path: direct.path.clone()?,
                file: direct.file.clone()?,
                variant: *variants.entry(contents.digests()).or_insert(next),
                agents: offered.map(|&(agent, _)| agent).collect(),
                is_installed: skills()
                    .any(|skill| !skill.is_elsewhere && !matches!(skill.fate, Fate::Disabled(_))),
                is_partly_read: contents.is_partial(),
                changed: last_change(&contents.top, &files),
            });
        }
        Some(Self {
            name,
            copies,
            files,
        })
    }

    /// Whether the agents' own folders hold different copies. A draft elsewhere may well differ.
    pub fn differ_as_installed(&self) -> bool {
        let installed = self.copies.iter().filter(|copy| copy.is_installed);
        let variants: HashSet<usize> = installed.map(|copy| copy.variant).collect();
        variants.len() > 1
    }

    /// The variant that was written last, if the files' times tell.
    pub fn newest(&self) -> Option<usize> {
        let latest = self.copies.iter().max_by_key(|copy| copy.changed)?;
        let mut others = self
            .copies
            .iter()
            .filter(|copy| copy.variant != latest.variant);
        others
            .all(|other| is_clearly_later(latest.changed, other.changed))
            .then_some(latest.variant)
    }
}

//! Copies of one name that have drifted apart, and copies that their source has left behind.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;

use super::report::Concern;
use super::section::{self, Item};
use crate::format::clip;
use crate::fs::{Files, paths};
use crate::resolve::{Namesakes, Outdated, Spelling};

/// How many copies of one name the text shows.
const COPIES_SHOWN: usize = 6;
const LONGEST_VERSION: usize = 40;

/// The copies of one name, which are not all alike.
#[derive(Serialize)]
pub struct Drifted {
    name: String,
    /// Those in which they differ. Empty where a link leads out of the project's own files.
    files: Vec<String>,
    pub copies: Vec<DriftedCopy>,
    /// Whether the difference is between copies in the agents' own folders.
    #[serde(skip)]
    is_installed: bool,
}

/// One of them.
#[derive(Serialize)]
pub struct DriftedCopy {
    path: String,
    /// The ids of the agents that offer it.
    agents: Vec<&'static str>,
    changed: Option<String>,
    newest: bool,
    #[serde(skip)]
    pub file: PathBuf,
}

/// A plugin or an installed skill that is not as its source is.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stale {
    name: String,
    /// `None` for a skill that a lock file names.
    agent: Option<&'static str>,
    path: String,
    source: String,
    installed_version: Option<String>,
    source_version: Option<String>,
    files: Vec<String>,
    update_fetches: bool,
    reason: String,
    fix: String,
    /// With links resolved.
    #[serde(skip)]
    pub root: PathBuf,
}

/// What a verdict needs to know of both, by a body with its links resolved.
#[derive(Default)]
pub struct Marks<'a> {
    differs_from: HashMap<&'a Path, BTreeSet<&'a Path>>,
    drifted: BTreeSet<&'a Path>,
    /// The files that are behind their source.
    stale: BTreeSet<PathBuf>,
}

impl<'a> Marks<'a> {
    pub fn of(namesakes: &'a [Namesakes], outdated: &[Outdated]) -> Self {
        let mut marks = Self::default();
        for group in namesakes {
            for copy in &group.copies {
                let others = group
                    .copies
                    .iter()
                    .filter(|other| other.variant != copy.variant);
                let known = marks.differs_from.entry(&copy.file).or_default();
                known.extend(others.map(|other| &*other.path));
            }
            if group.differ_as_installed() {
                marks
                    .drifted
                    .extend(group.copies.iter().map(|copy| &*copy.file));
            }
        }
        for behind in outdated {
            let root = real_root(behind);
            marks
                .stale
                .extend(behind.files.iter().map(|file| root.join(file)));
        }
        marks
    }

    pub fn differs_from(&self, body: &Path, spelling: &Spelling<'_>) -> Vec<String> {
        let others = self.differs_from.get(body).into_iter().flatten();
        others.map(|path| spelling.show(path)).collect()
    }

    /// What the matrix shows in place of a tick. `top` is a skill's folder, or a command's file.
    pub fn cell(&self, body: &Path, top: &Path) -> Option<&'static str> {
        // In order of path, what lies inside a folder follows it directly.
        let mut later = self.stale.range(top.to_owned()..);
        if later.next().is_some_and(|file| file.starts_with(top)) {
            return Some("outdated");
        }
        self.drifted.contains(body).then_some("differs")
    }
}

fn real_root(outdated: &Outdated) -> PathBuf {
    let root = &outdated.install.copy.root;
    dunce::canonicalize(root).unwrap_or_else(|_| root.clone())
}

pub fn to_the_second(time: Timestamp) -> String {
    format!("{time:.0}")
}

/// The day of a time as [`to_the_second`] gives it.
pub fn day(time: &str) -> &str {
    time.split('T').next().unwrap_or(time)
}

impl Drifted {
    pub fn of(group: &Namesakes, spelling: &Spelling<'_>, files: &dyn Files) -> Self {
        let may_name = |file: &&PathBuf| {
            let mut copies = group.copies.iter();
            copies.all(|copy| {
                let path = copy.path.with_file_name(file);
                !path.exists() || files.may_quote(&path)
            })
        };
        let newest = group.newest();
        let copies = group.copies.iter().map(|copy| DriftedCopy {
            path: spelling.show(&copy.path),
            agents: copy.agents.clone(),
            changed: copy.changed.map(to_the_second),
            newest: Some(copy.variant) == newest,
            file: copy.file.clone(),
        });
        Self {
            name: group.name.clone(),
            files: group
                .files
                .iter()
                .filter(may_name)
                .map(paths::show)
                .collect(),
            copies: copies.collect(),
            is_installed: group.differ_as_installed(),
        }
    }

    fn item(&self) -> Item {
        let mut headline = self.name.clone();
        if !self.files.is_empty() {
            headline += &format!(": in {}", section::some_of(&self.files));
        }
        if !self.copies.iter().any(|copy| copy.newest) {
            headline += "; their times do not tell which is newest";
        }
        let mut details = Vec::new();
        for copy in self.copies.iter().take(COPIES_SHOWN) {
            let agents = match copy.agents.as_slice() {
                [] => "no agent here".into(),
                agents => agents.join(", "),
            };
            let age = match (copy.changed.as_deref().map(day), copy.newest) {
                (Some(day), true) => format!(" (newest, {day})"),
                (Some(day), false) => format!(" ({day})"),
                (None, _) => String::new(),
            };
            let folder = copy.path.trim_end_matches("/SKILL.md");
            details.push(format!("{folder}{age}: {agents}"));
        }
        if self.copies.len() > COPIES_SHOWN {
            details.push(section::more(self.copies.len() - COPIES_SHOWN));
        }
        Item::new(Concern::Doubtful, headline, details)
    }
}

impl Stale {
    pub fn of(outdated: &Outdated, spelling: &Spelling<'_>) -> Self {
        let install = &outdated.install;
        let version = |version: &Option<String>| {
            clip(version.as_deref().unwrap_or_default(), LONGEST_VERSION)
        };
        let (own, theirs) = (
            version(&install.copy.version),
            version(&install.source.version),
        );
        let mut reason = if install.has_other_version() {
            format!("{own} is installed, and its source has {theirs}")
        } else if outdated.is_edited {
            "the installed copy was edited, and installing again would lose that".into()
        } else {
            "its source has newer text".into()
        };
        if !install.update_fetches {
            reason += &format!("; an update does nothing, since the version is still {own}");
        }
        let keep = if outdated.is_edited {
            "Carry the edit over to the source first. "
        } else {
            ""
        };
        Self {
            name: install.name.clone(),
            agent: outdated.agent,
            path: spelling.show(&install.copy.root),
            source: spelling.show(&install.source.root),
            installed_version: install.copy.version.clone(),
            source_version: install.source.version.clone(),
            files: outdated.files.iter().map(paths::show).collect(),
            update_fetches: install.update_fetches,
            reason,
            fix: format!("{keep}{}", install.fix),
            root: real_root(outdated),
        }
    }

    fn item(&self) -> Item {
        let owner = self
            .agent
            .map(|agent| format!("{agent}: "))
            .unwrap_or_default();
        let headline = format!("{owner}{}: {}", self.name, self.reason);
        let source = match self.files.as_slice() {
            [] => format!("source: {}, with the same skills", self.source),
            files => format!(
                "source: {}, differs in {}",
                self.source,
                section::some_of(files)
            ),
        };
        Item::new(
            Concern::Doubtful,
            headline,
            vec![source, format!("fix: {}", self.fix)],
        )
    }
}

/// Both sections. A difference from a copy that no agent reads is told only `in_full`.
pub fn text(drifted: &[Drifted], stale: &[Stale], in_full: bool) -> String {
    let told = drifted.iter().filter(|group| in_full || group.is_installed);
    let heading = "Copies that differ (keep one and copy it over the rest, or rename one)";
    section::text(heading, told.map(Drifted::item).collect())
        + &section::text("Out of date", stale.iter().map(Stale::item).collect())
}

//! The report, which is also the JSON record.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use crate::check::Finding;
use crate::output::Unmeasured;
use crate::powers::Power;
use crate::triggers::evals::Regression;

/// Each new power is compared with this many earlier ones. Past that, it counts as gained.
const MOST_COMPARED: usize = 300;

/// What changed between a commit and the working tree, or another commit.
#[derive(Serialize)]
pub struct Report {
    pub version: u32,
    pub root: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub base: String,
    /// The later commit of a range.
    pub head: Option<String>,
    /// How many skills either side has.
    pub compared: usize,
    pub skills: Vec<SkillChange>,
    pub plugins: Vec<PluginChange>,
    pub projects: Vec<ProjectChange>,
    pub findings: Vec<Finding>,
    /// The trigger cases that passed with the skills of the commit, and fail now.
    pub regressions: Vec<Regression>,
    pub unmeasured: Unmeasured,
}

impl Report {
    /// A plugin's count once, however many skills it has.
    pub fn powers_gained(&self) -> usize {
        let of_skills = self
            .skills
            .iter()
            .map(|skill| skill.own_powers.gained.len());
        let of_plugins = self.plugins.iter().map(|plugin| plugin.powers.gained.len());
        let of_projects = self
            .projects
            .iter()
            .map(|project| project.powers.gained.len());
        of_skills.chain(of_plugins).chain(of_projects).sum()
    }
}

/// What became of a skill, a plugin or a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Added,
    Removed,
    Renamed,
    Modified,
}

impl Change {
    /// By its path on each side.
    pub fn between<T: PartialEq>(before: Option<T>, after: Option<T>) -> Self {
        match (before, after) {
            (None, _) => Self::Added,
            (_, None) => Self::Removed,
            (before, after) if before != after => Self::Renamed,
            _ => Self::Modified,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Renamed => "renamed",
            Self::Modified => "modified",
        }
    }
}

impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// One value, in the commit and on disk.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Both<T> {
    pub before: T,
    pub after: T,
}

impl<T> Both<T> {
    pub fn map<'a, U>(&'a self, part: impl Fn(&'a T) -> U) -> Both<U> {
        Both {
            before: part(&self.before),
            after: part(&self.after),
        }
    }
}

impl<T: PartialEq> Both<T> {
    pub fn differ(&self) -> bool {
        self.before != self.after
    }
}

/// What changed in one skill.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SkillChange {
    pub name: String,
    /// The body. That of a removed skill is where it was.
    pub path: String,
    pub plugin: Option<String>,
    pub change: Change,
    /// The name and the body that a renamed skill had.
    pub from: Option<String>,
    pub from_path: Option<String>,
    /// Set where it was manual only, and is not now.
    pub model_may_now_invoke: bool,
    pub listed: Both<Option<String>>,
    /// Why a skill that is there is not listed.
    pub reason: Both<Option<String>>,
    /// Its own and its plugin's.
    pub powers: Powers,
    #[serde(skip)]
    pub own_powers: Powers,
    /// The fields of the frontmatter that the rest does not account for.
    pub fields: Vec<FieldChange>,
    pub listing_characters: Both<usize>,
    pub body_tokens: Both<usize>,
    pub files: Vec<FileChange>,
}

impl SkillChange {
    /// False where all that changed is its plugin's, which a report for people says once.
    pub fn is_its_own(&self) -> bool {
        self.change != Change::Modified
            || !self.files.is_empty()
            || !self.own_powers.is_empty()
            || self.listed.differ()
    }
}

/// What changed in a plugin, beside its skills.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PluginChange {
    pub name: String,
    pub path: String,
    pub change: Change,
    /// The name that it had, if that was another.
    pub from: Option<String>,
    pub from_path: Option<String>,
    pub powers: Powers,
    /// Those that are its skills' too: its hooks, and what those run.
    #[serde(skip)]
    pub shared_powers: Powers,
    pub files: Vec<FileChange>,
    #[serde(skip)]
    pub roots: Both<Option<PathBuf>>,
}

impl PluginChange {
    pub fn is_empty(&self) -> bool {
        self.change == Change::Modified && self.files.is_empty() && self.powers.is_empty()
    }
}

/// What changed in a project's settings, commands, subagents and servers.
#[derive(Serialize)]
pub struct ProjectChange {
    /// The folder that holds `.claude`.
    pub path: String,
    pub powers: Powers,
    pub files: Vec<FileChange>,
}

impl ProjectChange {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.powers.is_empty()
    }
}

/// The powers that only one side has. A lost one has its place in the commit.
#[derive(Clone, Default, Serialize)]
pub struct Powers {
    pub gained: Vec<Power>,
    pub lost: Vec<Power>,
    /// New grants and hooks that an earlier one covers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub narrowed: Vec<Power>,
}

impl Powers {
    pub fn between(before: &[Power], after: &[Power]) -> Self {
        let earlier = &before[..before.len().min(MOST_COMPARED)];
        let (narrowed, gained) = without(after, before)
            .into_iter()
            .partition(|new| earlier.iter().any(|old| old.covers(new)));
        Self {
            gained,
            lost: without(before, after),
            narrowed,
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Power> {
        self.gained.iter().chain(&self.lost).chain(&self.narrowed)
    }

    pub fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }
}

pub fn without(powers: &[Power], others: &[Power]) -> Vec<Power> {
    let others: HashSet<_> = others.iter().map(Power::identity).collect();
    let rest = powers
        .iter()
        .filter(|power| !others.contains(&power.identity()));
    rest.cloned().collect()
}

/// A field of the frontmatter, as each side writes it.
#[derive(Serialize)]
pub struct FieldChange {
    pub key: String,
    #[serde(flatten)]
    pub value: Both<Option<String>>,
}

/// One file that differs.
#[derive(Serialize)]
pub struct FileChange {
    pub path: String,
    pub change: Change,
    /// Where a renamed file was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// `None` for what is not text.
    pub lines: Option<Lines>,
    /// Set where the execute bit changed, to what it is now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub executable: Option<bool>,
    /// The whole path, unless the file was removed.
    #[serde(skip)]
    pub on_disk: Option<PathBuf>,
}

/// How many lines of a file came and went.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Lines {
    pub added: usize,
    pub removed: usize,
}

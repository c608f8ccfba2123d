//! What one agent finds on one machine, before any skill is read: folders, switches and a budget.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};
use wildmatch::WildMatch;

use super::Cause;
use super::install::Install;
use crate::fs::paths;
use crate::git;

/// An agent's folders and settings on one machine.
#[derive(Default)]
pub struct Setup {
    /// In order of precedence: of two skills with one name, the earlier wins.
    pub sources: Vec<SkillSource>,
    /// Of those that select a skill, the last counts.
    pub switches: Vec<Switch>,
    /// Given a folder, the name that it puts before every skill below it, if it gives one.
    pub prefix: Option<fn(&Path) -> Option<String>>,
    /// Whether namesakes in several plugins are each listed under their plugin's name.
    pub prefixes_namesakes: bool,
    /// The enabled plugins that were copied from a source on this disk.
    pub installs: Vec<Install>,
    /// `None` where the agent keeps no count.
    pub uses: Option<UseRecord>,
    /// `None` where no limit on the listing was seen.
    pub budget: Option<Box<dyn Budget + Send + Sync>>,
    /// The settings and plugin files that the agent cannot use.
    pub invalid_files: Vec<Cause>,
    /// What files never tell, in a sentence.
    pub blind_spots: Option<&'static str>,
    /// What they do not tell on this machine, in sentences.
    pub unmeasured: Vec<String>,
}

/// An agent's own count of how often each skill was started.
#[derive(Clone)]
pub struct UseRecord {
    /// By the name that it lists. One that is absent was never used.
    pub by_name: HashMap<String, Uses>,
    /// The command that switches a plugin off, by the plugin's name.
    pub plugin_switches: HashMap<String, String>,
    /// The setting that switches off any other skill, given its name.
    pub skill_switch: fn(&str) -> String,
}

/// How one skill has been used.
#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub count: usize,
    pub last: Option<jiff::Timestamp>,
}

/// One place from which an agent takes skills.
#[derive(Clone)]
pub struct SkillSource {
    pub path: PathBuf,
    pub holds: Content,
    pub scope: Scope,
    /// The name of the plugin that it belongs to.
    pub plugin: Option<String>,
    /// Where it is set, a link that leads out of this folder is not followed.
    pub confined_to: Option<PathBuf>,
    /// Neighbouring sources of one group are sorted together in the listing.
    pub group: usize,
    /// Set where the agent knows the place, but takes nothing from it.
    pub blocked: Option<Blocked>,
}

/// What a [`SkillSource`] holds.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Content {
    /// Folders with a `SKILL.md`.
    Skills,
    /// It is itself one skill's folder.
    OneSkill,
    /// Markdown files that are commands, in subfolders too if it is `nested`.
    Commands { nested: bool },
    /// It is one command's file, which may be given a name.
    OneCommand { name: Option<String> },
    /// Skills that have no file of their own.
    Given(Vec<Given>),
}

impl Content {
    /// The skills that have no file of their own.
    pub fn given(&self) -> &[Given] {
        match self {
            Self::Given(given) => given,
            _ => &[],
        }
    }
}

/// A skill that is built in, or written out in a manifest.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Given {
    pub name: String,
    /// `None` for a built-in, whose text we do not carry.
    pub description: Option<String>,
}

/// Whose skills a source holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Project,
    User,
    Plugin,
    Managed,
    BuiltIn,
}

impl Scope {
    /// As reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Project => "project",
            Self::User => "user",
            Self::Plugin => "plugin",
            Self::Managed => "managed",
            Self::BuiltIn => "built-in",
        }
    }
}

impl Serialize for Scope {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Why nothing is taken from a source.
#[derive(Clone)]
pub enum Blocked {
    Disabled(Cause),
    Broken(Cause),
    /// It depends on something that files do not tell.
    Uncertain(Cause),
}

/// A setting that changes how some skills are offered.
#[derive(Clone)]
pub struct Switch {
    pub selects: Selector,
    pub effect: Effect,
    pub cause: Cause,
}

/// The skills that a [`Switch`] is about.
#[derive(Clone)]
pub enum Selector {
    All,
    Name(String),
    NameInAnyCase(String),
    NameOutsidePlugins(String),
    /// A name, in which `*` and `?` are wildcards.
    Pattern(WildMatch),
    /// A body, with links resolved.
    File(PathBuf),
}

/// What a [`Switch`] does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    On,
    NameOnly,
    /// The user can still start the skill.
    Hidden,
    Off,
}

/// How an agent fits its skills into the listing.
pub trait Budget {
    /// `offers` stand in the order of their sources.
    fn fit(&self, offers: &[Offer<'_>]) -> Fitted;
}

/// A skill that the agent would list, if there is room.
pub struct Offer<'a> {
    pub name: &'a str,
    /// Its `name` field, where that is not what it is called.
    pub alias: Option<&'a str>,
    /// `None` for a built-in.
    pub description: Option<&'a str>,
    /// Whether a setting has already taken its description away.
    pub is_name_only: bool,
    /// The body, as it was reached.
    pub path: &'a Path,
    pub source: &'a SkillSource,
}

/// What a [`Budget`] made of the offers.
pub struct Fitted {
    /// One for each offer.
    pub fits: Vec<Fit>,
    /// What each offer would take if nothing were cut. Empty where uses are not counted either.
    pub costs: Vec<usize>,
    pub usage: Usage,
    /// Why a skill that did not fit did not.
    pub cause: Cause,
}

/// How much of one skill the listing holds.
#[derive(Clone, PartialEq, Eq)]
pub enum Fit {
    /// All that was offered.
    Whole,
    /// This much of its description.
    Cut(String),
    /// Its name alone.
    Bare,
    Dropped,
}

/// How full a listing is.
#[derive(Clone, Serialize)]
pub struct Usage {
    pub limit: usize,
    /// What the listing would take if nothing were cut to fit.
    pub needed: usize,
    /// `character` or `token`.
    pub unit: &'static str,
    /// The model that the limit is for, where that matters and one is named.
    pub model: Option<String>,
}

impl Setup {
    /// Adds a plugin's source, and notes the fault if the plugin is broken.
    pub fn add_source(&mut self, source: SkillSource) {
        if let Some(Blocked::Broken(cause)) = &source.blocked {
            self.invalid_files.push(cause.clone());
        }
        self.sources.push(source);
    }
}

impl SkillSource {
    /// A folder of skills.
    pub fn skills(path: impl Into<PathBuf>, scope: Scope) -> Self {
        let path = path.into();
        Self {
            path,
            holds: Content::Skills,
            scope,
            plugin: None,
            confined_to: None,
            group: 0,
            blocked: None,
        }
    }

    pub fn built_in<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let given = names.into_iter().map(|name| Given {
            name: name.into(),
            description: None,
        });
        Self::skills("", Scope::BuiltIn).holding(Content::Given(given.collect()))
    }

    pub fn holding(self, holds: Content) -> Self {
        Self { holds, ..self }
    }

    pub fn in_group(self, group: usize) -> Self {
        Self { group, ..self }
    }

    /// Switched off, if there is a cause.
    pub fn disabled_by(self, cause: Option<&Cause>) -> Self {
        Self {
            blocked: self.blocked.or(cause.cloned().map(Blocked::Disabled)),
            ..self
        }
    }
}

impl Switch {
    pub fn hide_all(cause: Cause) -> Self {
        Self {
            selects: Selector::All,
            effect: Effect::Hidden,
            cause,
        }
    }

    pub fn off(selects: Selector, cause: Cause) -> Self {
        Self {
            selects,
            effect: Effect::Off,
            cause,
        }
    }
}

impl Selector {
    /// `file` has its links resolved. A built-in has none.
    pub fn selects(&self, name: &str, file: Option<&Path>, scope: Scope) -> bool {
        match self {
            Self::All => true,
            Self::Name(own) => own == name,
            Self::NameInAnyCase(own) => own.to_lowercase() == name.to_lowercase(),
            Self::NameOutsidePlugins(own) => own == name && scope != Scope::Plugin,
            Self::Pattern(pattern) => pattern.matches(name),
            Self::File(own) => Some(own.as_path()) == file,
        }
    }
}

/// The indices of `offers` as they are listed: each run of one group, sorted by name.
pub fn listing_order(offers: &[Offer<'_>], compare: fn(&str, &str) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..offers.len()).collect();
    for run in order.chunk_by_mut(|&a, &b| offers[a].source.group == offers[b].source.group) {
        run.sort_by(|&a, &b| compare(offers[a].name, offers[b].name));
    }
    order
}

/// Takes `cost` out of `room` if that much is left, and says whether it was.
pub fn spend(room: &mut usize, cost: usize) -> bool {
    let fits = cost <= *room;
    if fits {
        *room -= cost;
    }
    fits
}

/// The working directory and the folders above it, nearest first, up to the one that holds one of
/// the `markers`. `None` if none does.
pub fn up_to_marker<'a>(cwd: &'a Path, markers: &[&str]) -> Option<Vec<&'a Path>> {
    let mut folders = Vec::new();
    for folder in cwd.ancestors() {
        folders.push(folder);
        if markers.iter().any(|marker| folder.join(marker).exists()) {
            return Some(folders);
        }
    }
    None
}

/// The same up to the top of the checkout, or of the file system if there is no checkout.
pub fn up_to_checkout(cwd: &Path) -> Vec<&Path> {
    up_to_marker(cwd, &[".git"]).unwrap_or_else(|| cwd.ancestors().collect())
}

/// The checkout that the worktree at `top` was made from.
pub fn main_checkout(top: &Path) -> Option<PathBuf> {
    let common = paths::join(top, &git::common_folder(top)?);
    Some(
        common
            .parent()
            .filter(|_| common.ends_with(".git"))?
            .to_owned(),
    )
}

/// The folder in which an administrator puts a program's files, by its path on each platform.
pub fn system_folder(linux: &str, macos: &str, windows: &str) -> PathBuf {
    if cfg!(windows) {
        windows.into()
    } else if cfg!(target_os = "macos") {
        macos.into()
    } else {
        linux.into()
    }
}

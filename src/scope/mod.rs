//! The paths that a verb was given, with the configs that govern them.

pub mod config;
mod configs;
mod gaps;
mod manifests;
mod project;
mod selection;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::config::Config;
pub use self::configs::Configs;
use self::project::Here;
pub use self::selection::Selection;
use self::selection::Selector;
use crate::check::Registry;
use crate::check::engine::Engine;
use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::{Disk, Files, paths};
use crate::git::{Checkout, Snapshot};
use crate::machine::Machine;
use crate::output::Unmeasured;
use crate::skill::scan::{Found, set_aside_sentence};

/// The arguments of every verb that reads any layout.
#[derive(Clone, Default, clap::Args)]
#[group(skip)]
pub struct Paths {
    /// A repository, a folder of skills, or a file of one skill [default: .]
    pub paths: Vec<PathBuf>,
    /// Read this in place of every skills.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Also search what .gitignore covers
    #[arg(long)]
    pub no_respect_gitignore: bool,
}

impl Paths {
    /// The paths given, made absolute.
    fn starts(&self, cwd: &Path) -> Vec<PathBuf> {
        if self.paths.is_empty() {
            return vec![cwd.to_owned()];
        }
        let here = Here::new(cwd);
        self.paths.iter().map(|path| here.settle(path)).collect()
    }

    /// The commit that `revision` names, in the repository that holds every path.
    pub fn commit(&self, cwd: &Path, revision: &str) -> Answer<Snapshot> {
        Snapshot::of(common_folder(&self.starts(cwd)).unwrap_or(cwd), revision)
    }
}

/// What a verb was asked to look at.
pub struct Scope {
    /// The working directory. Reports give paths from here.
    pub cwd: PathBuf,
    /// Where stored paths start from, so that they hold in any working directory and any clone.
    pub project: PathBuf,
    /// The config of the folder that holds every path. A skill below it may have a nearer one.
    pub config: Arc<Config>,
    /// The profiles and rules that a config and `allow` comments can name.
    pub registry: &'static Registry,
    pub respects_gitignore: bool,
    /// The working tree.
    pub files: Arc<Checkout>,
    /// The user's home, for a verb that follows the user's own links further than a project's.
    pub home: Option<PathBuf>,
    /// The paths given, made absolute.
    starts: Vec<PathBuf>,
    /// The same, to look up.
    start_set: HashSet<PathBuf>,
    /// The configs at and above the paths given. A search finds those below.
    configs_above: Configs,
}

/// The skills of a scope, as they are on disk.
pub struct Skills {
    pub selection: Selection,
    /// Every config that applies to them.
    pub configs: Configs,
    /// A sentence for each place that was not searched, or gave no skill.
    pub unmeasured: Unmeasured,
    /// The folders of samples such as test fixtures, which are not in the selection.
    pub samples: Vec<PathBuf>,
}

impl Scope {
    pub fn new(machine: &Machine, given: &Paths, registry: &'static Registry) -> Answer<Self> {
        Self::with_base(machine, given, None, registry)
    }

    /// The scope of a change to a `base` commit, which excludes only what that commit does too.
    pub fn with_base(
        machine: &Machine,
        given: &Paths,
        base: Option<Arc<Snapshot>>,
        registry: &'static Registry,
    ) -> Answer<Self> {
        let cwd = machine.cwd.as_path();
        let here = Here::new(cwd);
        let starts = given.starts(cwd);
        for start in &starts {
            require_present(start, cwd)?;
        }
        let common = common_folder(&starts).unwrap_or(cwd);
        let real = Disk.real_path(common).unwrap_or_else(|_| common.to_owned());
        let files = Arc::new(Checkout::new(machine).completed(&real)?);
        let mut configs = Configs::new(cwd, files.clone(), base, registry);
        if let Some(file) = &given.config {
            configs.use_only(&here.settle(file))?;
        }
        configs.add_above(cwd);
        for start in &starts {
            configs.add_above(start);
        }
        configs.require_usable(common)?;
        let project = here
            .checkout_of(common)
            .or_else(|| here.checkout_of(&real))
            .or_else(|| configs.outermost(common));
        Ok(Self {
            cwd: cwd.to_owned(),
            project: project.unwrap_or(cwd).to_owned(),
            config: configs.of(common).clone(),
            registry,
            respects_gitignore: !given.no_respect_gitignore,
            files,
            home: machine.home.clone(),
            start_set: starts.iter().cloned().collect(),
            starts,
            configs_above: configs,
        })
    }

    /// The deepest folder that holds every path.
    pub fn common_folder(&self) -> &Path {
        common_folder(&self.starts).unwrap_or(&self.cwd)
    }

    /// Whether exactly this path was given.
    pub fn names(&self, path: &Path) -> bool {
        self.start_set.contains(path)
    }

    /// Whether this path, or a folder above it, was given.
    pub fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.names(above))
    }

    /// Whether a path that was given is at, above or below `folder`.
    pub fn touches(&self, folder: &Path) -> bool {
        self.covers(folder) || self.starts.iter().any(|start| start.starts_with(folder))
    }

    /// The paths given that are at or above any of `paths`.
    fn starts_above<'p>(&self, paths: impl Iterator<Item = &'p Path>) -> HashSet<&Path> {
        let mut starts = HashSet::new();
        for path in paths {
            if starts.len() == self.start_set.len() {
                break;
            }
            let given = path.ancestors().filter_map(|it| self.start_set.get(it));
            starts.extend(given.map(PathBuf::as_path));
        }
        starts
    }

    /// What checks a skill under [`Scope::config`].
    pub fn engine(&self) -> Engine<'_> {
        Engine {
            registry: self.registry,
            levels: &self.config.levels,
            cwd: &self.cwd,
            project: &self.project,
            known: None,
        }
    }

    pub fn show(&self, path: &Path) -> String {
        paths::show_from(path, &self.cwd)
    }

    /// The skills under the paths given, in any form of the files. Samples are left out.
    pub fn select(&self, files: &dyn Files, configs: &Configs) -> Selection {
        let mut selection = self.select_all(files, configs);
        self.take_samples(&mut selection.found, &Found::default());
        selection
    }

    fn select_all(&self, files: &dyn Files, configs: &Configs) -> Selection {
        let selector = Selector {
            scope: self,
            files,
            configs,
        };
        selector.select()
    }

    /// The skills on disk. Finding none at all is a refusal.
    pub fn skills(&self) -> Answer<Skills> {
        let skills = self.skills_if_any()?;
        self.require_some(&skills)?;
        Ok(skills)
    }

    /// Refuses if there is no skill.
    pub fn require_some(&self, skills: &Skills) -> Answer<()> {
        if skills.selection.found.locations.is_empty() {
            return Err(self.nothing_found(skills));
        }
        Ok(())
    }

    /// The skills on disk, of which there may be none.
    pub fn skills_if_any(&self) -> Answer<Skills> {
        self.skills_with(&Found::default())
    }

    /// The same, and then those of `commit`. A change cannot hide a skill by making a sample of it.
    pub fn skills_since(&self, commit: &Snapshot) -> Answer<(Skills, Selection)> {
        let mut today = self.skills_if_any()?;
        let earlier = self.select(commit, &today.configs);
        let mut samples = today.samples.iter();
        if samples.any(|sample| earlier.found.has_folder(sample)) {
            today = self.skills_with(&earlier.found)?;
        }
        Ok((today, earlier))
    }

    /// The skills on disk, with none set aside that is `also` in another version of the project.
    fn skills_with(&self, also: &Found) -> Answer<Skills> {
        let mut configs = self.configs_above.clone();
        let mut selection = self.select_and_read_configs(&mut configs);
        let barren_starts = self.barren_starts(&selection.found);
        let samples = self.take_samples(&mut selection.found, also);
        let found = &selection.found;
        let mut unmeasured = self.passed_over(found);
        unmeasured.extend(set_aside_sentence(&samples, None, &self.cwd));
        for folder in &found.plugins {
            configs.require_usable(folder)?;
        }
        if !configs.is_empty() {
            for skill in found.skills() {
                configs.require_usable(&skill[0].folder)?;
            }
        }
        for start in barren_starts {
            unmeasured.push(format!("No skill was found in {}.", paths::show(start)));
        }
        Ok(Skills {
            selection,
            configs,
            unmeasured,
            samples,
        })
    }

    /// Samples with nothing beside them are what the project ships, and stay.
    fn take_samples(&self, found: &mut Found, kept: &Found) -> Vec<PathBuf> {
        let is_wanted = |path: &Path| self.names(path) || kept.has_folder(path);
        if found.holds_only_samples(&self.project, &|path| self.names(path)) {
            return Vec::new();
        }
        found.take_samples(&self.project, &is_wanted)
    }

    /// Searches again if the search meets a config that excludes something.
    fn select_and_read_configs(&self, configs: &mut Configs) -> Selection {
        loop {
            let excluding = configs.excluding();
            let selection = self.select_all(&*self.files, configs);
            let Selection { found, neighbours } = &selection;
            for folder in found.configured.iter().chain(&neighbours.configured) {
                configs.add(folder);
            }
            for link in found.locations.iter().filter(|it| it.is_linked()) {
                configs.add_above(link.real_folder());
            }
            // A link that told nothing more is gone, and leaves a skill outside the paths given.
            if !self.covers(&self.project) {
                for location in found.locations.iter().filter(|it| !self.covers(&it.folder)) {
                    configs.add_above(&location.folder);
                }
            }
            if configs.excluding() == excluding {
                return selection;
            }
        }
    }
}

/// A path as it was typed, made absolute as a scope would make it.
pub fn settle(cwd: &Path, typed: &Path) -> PathBuf {
    Here::new(cwd).settle(typed)
}

fn require_present(start: &Path, cwd: &Path) -> Answer<()> {
    let Err(error) = start.symlink_metadata() else {
        return Ok(());
    };
    let shown = paths::show_from(start, cwd);
    Err(Refusal::new(
        format!("{shown}: {}", format::cause(&error)),
        "Give a repository, a folder of skills, or a file of one skill.",
    ))
}

fn common_folder(starts: &[PathBuf]) -> Option<&Path> {
    let mut folders = starts.first()?.ancestors();
    folders.find(|folder| starts.iter().all(|it| it.starts_with(folder)) && folder.is_dir())
}

//! The paths that a verb was given, with the configs that govern them.

pub mod config;
mod configs;
mod gaps;
mod named;
mod project;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::config::Config;
pub use self::configs::Configs;
pub use self::named::paths_named;
use self::project::Here;
use crate::check::engine::Engine;
use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::{Disk, Files, paths};
use crate::git::{Checkout, Range, Snapshot};
use crate::machine::Machine;
use crate::output::Unmeasured;
use crate::standards::REGISTRY;
use crate::workspace::search::{Found, set_aside_sentence};
use crate::workspace::{Extent, Workspace};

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

    /// The same for one commit or for a range.
    pub fn range(&self, cwd: &Path, typed: &str) -> Answer<Range> {
        Range::of(common_folder(&self.starts(cwd)).unwrap_or(cwd), typed)
    }
}

/// What a verb was asked to look at.
pub struct Scope {
    /// The working directory. Reports give paths from here.
    pub cwd: PathBuf,
    pub extent: Extent,
    /// The config of the folder that holds every path. A skill below it may have a nearer one.
    pub config: Arc<Config>,
    /// The working tree.
    pub files: Arc<Checkout>,
    /// The user's home, for a verb that follows the user's own links further than a project's.
    pub home: Option<PathBuf>,
    /// The configs at and above the paths given. A search finds those below.
    configs_above: Configs,
}

/// What a scope holds on disk.
pub struct Selection {
    pub workspace: Workspace,
    /// Every config that applies to it.
    pub configs: Configs,
    /// A sentence for each place that was not searched, or gave no skill.
    pub unmeasured: Unmeasured,
    /// The folders of samples such as test fixtures, which are not in the workspace.
    pub samples: Vec<PathBuf>,
}

impl Scope {
    pub fn new(machine: &Machine, given: &Paths) -> Answer<Self> {
        Self::with_base(machine, given, None)
    }

    /// The scope of a change to a `base` commit, which excludes only what that commit does too.
    pub fn with_base(
        machine: &Machine,
        given: &Paths,
        base: Option<Arc<Snapshot>>,
    ) -> Answer<Self> {
        let cwd = machine.cwd.as_path();
        let starts = given.starts(cwd);
        for start in &starts {
            require_present(start, cwd)?;
        }
        let common = common_folder(&starts).unwrap_or(cwd);
        let real = Disk.real_path(common).unwrap_or_else(|_| common.to_owned());
        Self::over(
            machine,
            given,
            Checkout::new(machine).completed(&real)?,
            base,
        )
    }

    /// The same for a change that ends at the commit `head`, and not on disk.
    pub fn between(
        machine: &Machine,
        given: &Paths,
        base: Arc<Snapshot>,
        head: Arc<Snapshot>,
    ) -> Answer<Self> {
        for start in given.starts(&machine.cwd) {
            if base.kind(&start).is_err() && head.kind(&start).is_err() {
                return Err(Refusal::new(
                    format!(
                        "neither commit has {}",
                        paths::show_from(&start, &machine.cwd)
                    ),
                    "Give a folder of skills, or a file of one skill.",
                ));
            }
        }
        Self::over(
            machine,
            given,
            Checkout::of_commit(machine, head)?,
            Some(base),
        )
    }

    fn over(
        machine: &Machine,
        given: &Paths,
        files: Checkout,
        base: Option<Arc<Snapshot>>,
    ) -> Answer<Self> {
        let cwd = machine.cwd.as_path();
        let here = Here::new(cwd);
        let starts = given.starts(cwd);
        let common = common_folder(&starts).unwrap_or(cwd);
        let real = Disk.real_path(common).unwrap_or_else(|_| common.to_owned());
        let files = Arc::new(files);
        let mut configs = Configs::new(cwd, files.clone(), base);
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
            config: configs.of(common).clone(),
            extent: Extent::new(
                project.unwrap_or(cwd).to_owned(),
                starts.clone(),
                !given.no_respect_gitignore,
            ),
            files,
            home: machine.home.clone(),
            configs_above: configs,
        })
    }

    /// The deepest folder that holds every path.
    pub fn common_folder(&self) -> &Path {
        common_folder(&self.extent.starts).unwrap_or(&self.cwd)
    }

    /// What checks a skill under [`Scope::config`].
    pub fn engine(&self) -> Engine<'_> {
        Engine {
            registry: &REGISTRY,
            levels: &self.config.levels,
            cwd: &self.cwd,
            project: &self.extent.project,
            known: None,
        }
    }

    pub fn show(&self, path: &Path) -> String {
        paths::show_from(path, &self.cwd)
    }

    /// What `commit` has under the paths given. Samples are left out.
    pub fn workspace_at(&self, commit: &Arc<Snapshot>, configs: &Configs) -> Workspace {
        let mut workspace = self.search(commit.clone(), configs);
        workspace.histories.commit = Some(commit.id());
        self.take_samples(&mut workspace.found, &Found::default());
        workspace
    }

    fn search(&self, files: Arc<dyn Files>, configs: &Configs) -> Workspace {
        let configs = configs.clone();
        Workspace::search(
            files,
            self.extent.clone(),
            Arc::new(move |path| configs.excludes(path)),
        )
    }

    /// What is on disk. It may hold no skill.
    pub fn select(&self) -> Answer<Selection> {
        self.select_in(self.files.clone())
    }

    /// The same in `files` that stand for the disk, as those with pending fixes do.
    pub fn select_in(&self, files: Arc<dyn Files>) -> Answer<Selection> {
        self.select_with(&files, &Found::default())
    }

    /// Refuses if there is no skill.
    pub fn require_skills(&self, selection: &Selection) -> Answer<()> {
        if selection.workspace.found.locations.is_empty() {
            return Err(self.nothing_found(selection));
        }
        Ok(())
    }

    /// What is on disk, and what `commit` has. A change cannot hide a skill by making a sample of it.
    pub fn select_since(&self, commit: &Arc<Snapshot>) -> Answer<(Selection, Workspace)> {
        let mut today = self.select()?;
        let earlier = self.workspace_at(commit, &today.configs);
        if today
            .samples
            .iter()
            .any(|sample| earlier.found.has_folder(sample))
        {
            let files: Arc<dyn Files> = self.files.clone();
            today = self.select_with(&files, &earlier.found)?;
        }
        today.workspace.compare_with(commit.clone());
        today.workspace.histories.commit = self.files.commit().map(Snapshot::id);
        Ok((today, earlier))
    }

    /// What is on disk, with nothing set aside that is `also` in another version of the project.
    fn select_with(&self, files: &Arc<dyn Files>, also: &Found) -> Answer<Selection> {
        let mut configs = self.configs_above.clone();
        let mut workspace = self.search_and_read_configs(files, &mut configs);
        let without_skills = self.starts_without_skills(&workspace);
        let samples = self.take_samples(&mut workspace.found, also);
        let found = &workspace.found;
        let mut unmeasured = self.passed_over(found);
        unmeasured.extend(set_aside_sentence(&samples, None, &self.cwd));
        for folder in &found.tops {
            configs.require_usable(folder)?;
        }
        if !configs.is_empty() {
            for skill in found.skills() {
                configs.require_usable(&skill[0].folder)?;
            }
        }
        for start in without_skills {
            unmeasured.push(format!("No skill was found in {}.", paths::show(start)));
        }
        Ok(Selection {
            workspace,
            configs,
            unmeasured,
            samples,
        })
    }

    /// Samples with nothing beside them are what the project ships, and stay.
    fn take_samples(&self, found: &mut Found, kept: &Found) -> Vec<PathBuf> {
        let extent = &self.extent;
        if found.holds_only_samples(&extent.project, &|path| extent.names(path)) {
            return Vec::new();
        }
        found.take_samples(&extent.project, &|path| {
            extent.names(path) || kept.has_folder(path)
        })
    }

    /// Searches again if the search meets a config that excludes something.
    fn search_and_read_configs(&self, files: &Arc<dyn Files>, configs: &mut Configs) -> Workspace {
        let extent = &self.extent;
        loop {
            let excluding = configs.excluding();
            let workspace = self.search(files.clone(), configs);
            let found = &workspace.found;
            for folder in found
                .configured
                .iter()
                .chain(&workspace.neighbours.configured)
            {
                configs.add(folder);
            }
            for link in found
                .locations
                .iter()
                .filter(|location| location.is_linked())
            {
                configs.add_above(link.real_folder());
            }
            // A link that told nothing more is gone, and leaves a skill outside the paths given.
            if !extent.covers(&extent.project) {
                for location in found
                    .locations
                    .iter()
                    .filter(|location| !extent.covers(&location.folder))
                {
                    configs.add_above(&location.folder);
                }
            }
            if configs.excluding() == excluding {
                return workspace;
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
    folders.find(|folder| starts.iter().all(|start| start.starts_with(folder)) && folder.is_dir())
}

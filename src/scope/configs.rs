//! Which `skills.toml` governs each path.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{Config, FILE};
use super::project::Here;
use crate::exit::{Answer, Refusal};
use crate::fs::{Disk, Files, paths};
use crate::git::{Checkout, Snapshot};

/// A file's settings, or why it cannot be used.
type Loaded = Answer<Arc<Config>>;

/// The config files of a run. A skill takes its settings from the nearest one above it, and is
/// excluded by any above it.
#[derive(Clone)]
pub struct Configs {
    cwd: PathBuf,
    here: Here,
    files: Arc<Checkout>,
    /// The commit whose files must agree to each exclude, where a change may not exclude itself.
    base: Option<Arc<Snapshot>>,
    /// The file of `--config`, which stands in for all others.
    named: Option<Arc<Config>>,
    /// By folder. A file that cannot be used is refused only if it governs something.
    by_folder: HashMap<OsString, Arc<Loaded>>,
    /// The folders that were looked in, along with all above them.
    climbed: HashSet<PathBuf>,
    /// How many of the files exclude something.
    excluding: usize,
    /// The settings where there is no file.
    unconfigured: Arc<Config>,
}

impl Configs {
    /// With no file read yet.
    pub fn new(cwd: &Path, files: Arc<Checkout>, base: Option<Arc<Snapshot>>) -> Self {
        Self {
            cwd: cwd.to_owned(),
            here: Here::new(cwd),
            files,
            base,
            named: None,
            by_folder: HashMap::new(),
            climbed: HashSet::new(),
            excluding: 0,
            unconfigured: Arc::default(),
        }
    }

    /// Reads `file`, to stand in for all others.
    pub fn use_only(&mut self, file: &Path) -> Answer<()> {
        self.named = Some(self.load(file, self.files.is_tracked(file))?);
        Ok(())
    }

    /// A file that `is_of_change` has no more say in excludes than it had in the base.
    fn load(&self, file: &Path, is_of_change: bool) -> Loaded {
        // A file that is no part of the change is the user's own, and no commit has it.
        let mut config = match self.files.commit() {
            Some(_) if !is_of_change => Config::load(&Disk, file, &self.cwd)?,
            _ => Config::load(&*self.files, file, &self.cwd)?,
        };
        if let Some(base) = &self.base
            && is_of_change
            && config.has_excludes()
        {
            config.keep_excludes_of(Config::load(&**base, file, &self.cwd).ok());
        }
        Ok(Arc::new(config))
    }

    /// Reads the files at and above `path`, up to the top of its checkout.
    pub fn add_above(&mut self, path: &Path) {
        if self.named.is_some() || self.climbed.contains(path) {
            return;
        }
        let top = self.here.checkout_of(path).map(Path::to_owned);
        for folder in path.ancestors() {
            if !self.climbed.insert(folder.to_owned()) {
                return;
            }
            self.add(folder);
            if Some(folder) == top.as_deref() {
                return;
            }
        }
    }

    /// Reads the file in `folder`, if there is one.
    pub fn add(&mut self, folder: &Path) {
        if self.named.is_some() || self.by_folder.contains_key(folder.as_os_str()) {
            return;
        }
        let file = folder.join(FILE);
        let is_on_disk = self.files.commit().is_none() && file.symlink_metadata().is_ok();
        if !is_on_disk && !self.files.is_file(&file) {
            return;
        }
        let config = self.load(&file, !self.files.is_ignored(&file));
        self.excluding += usize::from(config.as_ref().is_ok_and(|config| config.has_excludes()));
        self.by_folder.insert(folder.into(), Arc::new(config));
    }

    /// How many files exclude something. A search that was made with fewer is out of date.
    pub fn excluding(&self) -> usize {
        self.excluding
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_none() && self.by_folder.is_empty()
    }

    /// The settings for a skill in `folder`.
    pub fn of(&self, folder: &Path) -> &Arc<Config> {
        if let Some(named) = &self.named {
            return named;
        }
        let mut usable = self.governing(folder).flatten();
        usable.next().unwrap_or(&self.unconfigured)
    }

    /// Refuses if a file that applies to `folder` cannot be used.
    pub fn require_usable(&self, folder: &Path) -> Answer<()> {
        match self
            .governing(folder)
            .find_map(|config| config.as_ref().err())
        {
            Some(refusal) => Err(Refusal::new(&refusal.reason, &refusal.remedy)),
            None => Ok(()),
        }
    }

    /// The folder of the outermost file that applies to `folder`.
    pub fn outermost(&self, folder: &Path) -> Option<&Path> {
        let outermost = self.governing(folder).flatten().last();
        self.named.as_ref().or(outermost)?.folder.as_deref()
    }

    pub fn excludes(&self, path: &Path) -> bool {
        if let Some(named) = &self.named {
            return named.excludes(path);
        }
        self.excluding > 0
            && self
                .above(path)
                .flatten()
                .any(|config| config.excludes(path))
    }

    /// The same, for a path that the search did not pass, so that its files may be unread.
    pub fn excludes_elsewhere(&self, path: &Path) -> bool {
        if self.named.is_some() {
            return self.excludes(path);
        }
        let mut there = Self::new(&self.cwd, self.files.clone(), None);
        there.add_above(path);
        there.excludes(path)
    }

    /// Nearest first. A folder with no checkout and no file of its own belongs to no project, and
    /// takes the files of the working directory.
    fn governing<'c>(&'c self, folder: &Path) -> impl Iterator<Item = &'c Loaded> {
        let mut files: Vec<_> = self.above(folder).collect();
        if files.is_empty() {
            files.extend(self.above(&self.cwd));
            if !files.is_empty() && paths::checkout_root(folder).is_some() {
                files.clear();
            }
        }
        files.into_iter()
    }

    /// The files at and above `path`, nearest first.
    fn above<'c>(&'c self, path: &Path) -> impl Iterator<Item = &'c Loaded> {
        // Most projects have no file, and this is asked several times for each skill.
        let any = (!self.by_folder.is_empty()).then(|| path.ancestors());
        let folders = any.into_iter().flatten();
        folders.filter_map(|folder| self.by_folder.get(folder.as_os_str()).map(Arc::as_ref))
    }
}

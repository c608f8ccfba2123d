//! From the paths that were given to the first visits of a walk.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Ignoring, Visit};
use crate::agent::plugins::Catalogues;
use crate::fs::{FileKind, Files};
use crate::git::Ignores;
use crate::workspace::{BODY, SkillRoot};

/// What stands above the paths given. Thousands of them can share a folder, which is looked at
/// once.
pub struct Starts<'a> {
    files: &'a dyn Files,
    /// `None` where `.gitignore` plays no part.
    ignores: Option<Ignores>,
    folders: HashMap<PathBuf, Surroundings>,
}

/// What a folder and those above it mean for the paths below it.
#[derive(Clone, Default)]
struct Surroundings {
    /// The nearest skill, short of the top of the checkout.
    skill: Option<Arc<Path>>,
    /// The nearest root of either kind. A plugin's stops at the top of the checkout.
    root: Option<Arc<SkillRoot>>,
    /// The nearest root that is an agent's own folder.
    agent_root: Option<Arc<SkillRoot>>,
    /// The marketplaces, short of the top of the checkout.
    catalogues: Catalogues,
}

impl<'a> Starts<'a> {
    pub fn new(files: &'a dyn Files, respects_gitignore: bool) -> Self {
        let mut starts = Self {
            files,
            ignores: None,
            folders: HashMap::new(),
        };
        if respects_gitignore {
            starts.ignores = Some(Ignores::default());
        }
        starts
    }

    /// One visit for each folder given, and one for all the files given in a folder.
    pub(super) fn visits(&mut self, paths: &[PathBuf]) -> Vec<Visit> {
        let mut visits = Vec::new();
        let mut named: BTreeMap<PathBuf, BTreeSet<OsString>> = BTreeMap::new();
        for path in paths {
            if self
                .files
                .kind(path)
                .is_ok_and(|kind| kind == FileKind::Folder)
            {
                visits.extend(self.visit(path, None));
            } else if let (Some(parent), Some(name)) = (path.parent(), path.file_name()) {
                let folder = match self.enclosing_skill(path) {
                    Some(skill) if name != BODY => skill.to_path_buf(),
                    _ => parent.to_owned(),
                };
                named.entry(folder).or_default().insert(name.to_owned());
            }
        }
        for (folder, names) in named {
            visits.extend(self.visit(&folder, Some(names)));
        }
        visits
    }

    /// The skill that `path` is a part of, short of the top of the checkout.
    pub fn enclosing_skill(&mut self, path: &Path) -> Option<Arc<Path>> {
        self.above(path).skill
    }

    /// The plugin whose top is `folder`, by its own manifest or by a marketplace above.
    pub fn plugin_at(&mut self, folder: &Path) -> Option<Arc<SkillRoot>> {
        let root = self.above(&folder.join(BODY)).root;
        root.filter(|root| root.plugin.is_some() && root.owner() == folder)
    }

    fn visit(&mut self, folder: &Path, named_files: Option<BTreeSet<OsString>>) -> Option<Visit> {
        let real = self.files.real_path(folder).ok()?;
        let root = self.root_above(folder);
        let is_agents_own = root.as_ref().is_some_and(|root| root.plugin.is_none());
        let ignoring = if named_files.is_some() || is_agents_own {
            Ignoring::Nothing
        } else {
            self.ignoring_at(folder)
        };
        Some(Visit {
            folder: folder.to_owned(),
            by_link: real != folder,
            real,
            root,
            catalogues: self.above(folder).catalogues,
            in_skill: false,
            ignoring,
            named_files,
        })
    }

    /// An ignored folder that is asked for by name is read whole.
    fn ignoring_at(&self, folder: &Path) -> Ignoring {
        match &self.ignores {
            Some(ignores) if !ignores.covers(folder) => {
                Ignoring::BelowHere(ignores.patterns_in(folder))
            }
            _ => Ignoring::Nothing,
        }
    }

    /// The root that a walk from the top would have reached `folder` through.
    pub fn root_above(&mut self, folder: &Path) -> Option<Arc<SkillRoot>> {
        let above = self.above(folder);
        let root = SkillRoot::at(folder).or(above.root.filter(|root| root.governs(folder)))?;
        let is_nested = above
            .skill
            .is_some_and(|host| host.starts_with(&root.folder) && *host != root.folder);
        let is_loaded_there = root.agent().is_some_and(|agent| agent.layout.loads_nested);
        // An example inside another skill, asked for by name, is judged as a skill of no agent.
        if is_nested && !is_loaded_there && !root.reaches(folder) {
            return None;
        }
        Some(root)
    }

    /// What `path` takes over from the folders above it.
    fn above(&mut self, path: &Path) -> Surroundings {
        let mut around = Surroundings::default();
        let mut unread = Vec::new();
        for folder in path.ancestors().skip(1) {
            if let Some(known) = self.folders.get(folder) {
                around = known.clone();
                break;
            }
            unread.push(folder);
        }
        for folder in unread.into_iter().rev() {
            around = self.enter(around.passed_on_to(folder), folder);
            self.folders.insert(folder.to_owned(), around.clone());
        }
        around.passed_on_to(path)
    }

    fn enter(&self, mut around: Surroundings, folder: &Path) -> Surroundings {
        if self.files.holds_file(folder, BODY) {
            around.skill = Some(folder.into());
        }
        around.catalogues = around.catalogues.entering(self.files, folder);
        if let Some(root) = SkillRoot::at(folder) {
            around.agent_root = Some(root.clone());
            around.root = Some(root);
        } else if let Some(plugin) = SkillRoot::of_plugin(self.files, folder, &around.catalogues) {
            around.root = Some(plugin);
        }
        around
    }
}

impl Surroundings {
    /// A checkout is no part of a skill or a plugin around it.
    fn passed_on_to(self, child: &Path) -> Self {
        if !child.join(".git").exists() {
            return self;
        }
        Self {
            skill: None,
            root: self.agent_root.clone(),
            agent_root: self.agent_root,
            catalogues: Catalogues::default(),
        }
    }
}

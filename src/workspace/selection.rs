//! Finding the skills that were asked for. Each is seen as a search of the whole project would see
//! it, so that its verdict does not depend on the path by which it was asked for.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::search::{Found, Search, Starts, is_pruned};
use super::{BODY, Excludes, Extent, Workspace};
use crate::agent::AGENTS;
use crate::fs::{Files, paths};

impl Workspace {
    /// What `files` hold within the `extent`.
    pub fn search(files: Arc<dyn Files>, extent: Extent, excludes: Excludes) -> Self {
        let workspace = Self::new(files, extent, excludes);
        let mut found = workspace.asked_for();
        workspace.add_own_locations(&mut found);
        if workspace.extent.is_skills_alone {
            return Self {
                found,
                parts: Vec::new().into(),
                ..workspace
            };
        }

        let mut neighbours = workspace.walk(&workspace.surroundings(&found));
        let all = std::mem::take(&mut neighbours.locations).into_iter();
        let (links, others) = all.partition(|location| found.has_file(&location.file));
        found.add(links);
        neighbours.locations = others;
        let namespaces = namespaces(&found);
        neighbours
            .locations
            .retain(|location| namespaces.contains(location.namespace()));
        workspace.add_own_locations(&mut neighbours);
        Self {
            found,
            neighbours,
            ..workspace
        }
    }

    fn walk(&self, starts: &[PathBuf]) -> Found {
        let search = Search {
            files: self.files(),
            excluded: &*self.excludes,
        };
        search.run_from(
            Starts::new(self.files(), self.extent.respects_gitignore),
            starts,
        )
    }

    /// A folder inside a skill stands for that skill, as its files do.
    fn asked_for(&self) -> Found {
        let mut found = self.walk(&self.extent.starts);
        let folders = found
            .locations
            .iter()
            .map(|location| location.folder.as_path());
        let with_skills = self.extent.starts_above(folders);
        let mut above = Starts::new(self.files(), false);
        let mut hosts = BTreeSet::new();
        for start in self.extent.starts.iter() {
            if !with_skills.contains(start.as_path())
                && let Some(host) = above.enclosing_skill(start)
            {
                hosts.insert(host.join(BODY));
            }
        }
        let hosts: Vec<PathBuf> = hosts.into_iter().collect();
        found.add(self.walk(&hosts).locations);
        found
    }

    /// Gives each skill that was met only through links its own path too, if a search of the
    /// project would come to that.
    fn add_own_locations(&self, found: &mut Found) {
        let mut bodies = Vec::new();
        for skill in found.skills() {
            let first = &skill[0];
            if first.is_linked() && self.is_searchable(&first.file) {
                bodies.push(first.file.clone());
            }
        }
        found.add(self.walk(&bodies).locations);
    }

    fn is_searchable(&self, file: &Path) -> bool {
        let project = &self.extent.project;
        let mut way = file.ancestors().take_while(|path| path != project);
        if !file.starts_with(project) || way.any(|folder| is_pruned(self.files(), folder)) {
            return false;
        }
        !(self.extent.respects_gitignore && self.files.is_ignored(file))
    }

    /// The paths, beyond those given, that can hold a link to a skill or a rival for its name.
    fn surroundings(&self, found: &Found) -> Vec<PathBuf> {
        let project = self.extent.project.as_path();
        let mut paths = Vec::new();
        let mut above = HashSet::from([project]);
        for namespace in namespaces(found) {
            above.extend(
                namespace
                    .ancestors()
                    .take_while(|folder| folder.starts_with(project)),
            );
            if self.extent.covers(namespace) {
                continue;
            }
            if namespace.ends_with("skills") {
                paths.push(namespace.to_owned());
            } else if namespace.starts_with(project) && paths::checkout_root(namespace).is_some() {
                paths.extend(self.bodies_one_level_below(namespace));
            }
        }
        for folder in above {
            if !self.extent.covers(folder) {
                paths.extend(self.read_by_agents(folder));
            }
        }
        paths.retain(|path| !(self.excludes)(path));
        paths.sort();
        paths.dedup();
        paths
    }

    /// A folder of any name may be the top of a large tree, so it is not walked.
    fn bodies_one_level_below(&self, folder: &Path) -> Vec<PathBuf> {
        let mut bodies = Vec::new();
        for entry in self.files.list(folder).unwrap_or_default() {
            let body = folder.join(entry.name).join(BODY);
            if self.files.is_file(&body) && self.is_searchable(&body) {
                bodies.push(body);
            }
        }
        bodies
    }

    /// The agents' skills folders in `folder`, and `folder` itself if it is a plugin or a
    /// marketplace of them.
    fn read_by_agents(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for agent in AGENTS {
            for own in agent.layout.project_folders {
                let path = paths::join(folder, Path::new(own));
                if self.files.kind(&path).is_ok() {
                    paths.push(path);
                }
            }
            if let Some(format) = agent.layout.plugins
                && self
                    .files
                    .kind(&folder.join(format.manifest_folder))
                    .is_ok()
            {
                paths.push(folder.to_owned());
            }
        }
        paths
    }
}

fn namespaces(found: &Found) -> BTreeSet<&Path> {
    let runs = found
        .locations
        .chunk_by(|a, b| a.namespace() == b.namespace());
    runs.map(|run| run[0].namespace()).collect()
}

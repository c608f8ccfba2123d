//! Which routes a commit can have changed, found at the cost of that commit's own changes.
//!
//! Following every link again in every commit would take links times commits.

use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::exit::Answer;
use crate::git::{self, EntryKind, Id, Repository};

/// The number of a route.
pub type RouteId = usize;

/// For each entry of the repository, the routes that looked it up in some commit.
#[derive(Default)]
pub struct Trails(HashMap<OsString, Visitors>);

/// The routes that looked up one entry.
#[derive(Default)]
struct Visitors {
    all: BTreeSet<RouteId>,
    /// Those that end here, and so depend on what a folder holds too.
    ending: BTreeSet<RouteId>,
}

impl Trails {
    /// Records that `route` looked up the entries on `trail`, and ended at the last of them.
    pub fn add(&mut self, route: RouteId, trail: &[PathBuf]) {
        for (at, path) in trail.iter().enumerate() {
            let visitors = self.0.entry(path.into()).or_default();
            visitors.all.insert(route);
            if at + 1 == trail.len() {
                visitors.ending.insert(route);
            }
        }
    }

    /// The routes whose trail differs between two commits' trees.
    pub fn disturbed(
        &self,
        repository: &Repository,
        old: Id,
        new: Id,
    ) -> Answer<BTreeSet<RouteId>> {
        let mut routes = BTreeSet::new();
        let top = self.0.get_key_value(repository.top().as_os_str());
        let mut pending = Vec::from_iter(top.map(|top| (top, old, new)));
        while let Some(((folder, visitors), old, new)) = pending.pop() {
            routes.extend(&visitors.ending);
            let (old, new) = (repository.tree(old)?, repository.tree(new)?);
            for name in old.differences(&new) {
                let path = child(Path::new(folder), &git::os_name(name));
                let Some(entry) = self.0.get_key_value(path.as_os_str()) else {
                    continue;
                };
                match (old.get(name), new.get(name)) {
                    (Some(old), Some(new))
                        if old.kind == EntryKind::Tree && new.kind == EntryKind::Tree =>
                    {
                        pending.push((entry, old.id, new.id));
                    }
                    _ => routes.extend(&entry.1.all),
                }
            }
        }
        Ok(routes)
    }
}

/// `folder.join(name)`, which would allocate twice.
pub fn child(folder: &Path, name: &OsStr) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
    path.push(folder);
    path.push(name);
    path
}

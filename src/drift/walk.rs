//! Which bodies the commits touched, and which commit made each what it is.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::watch::Watch;
use crate::exit::Answer;
use crate::git::{History, Id, Repository};

type Names = BTreeSet<Vec<u8>>;
type Changed = Rc<[Vec<u8>]>;

pub struct Walk<'a, 'repository> {
    repository: &'repository Repository,
    history: &'a mut History<'repository>,
    watch: &'a Watch,
    /// Both passes cross the same edges, so each is compared once.
    edges: HashMap<(Id, Option<Id>), Changed>,
}

impl<'a, 'repository> Walk<'a, 'repository> {
    pub fn new(
        repository: &'repository Repository,
        history: &'a mut History<'repository>,
        watch: &'a Watch,
    ) -> Self {
        Self { repository, history, watch, edges: HashMap::new() }
    }

    fn changed(&mut self, commit: Id, parent: Option<Id>) -> Answer<Changed> {
        if let Some(known) = self.edges.get(&(commit, parent)) {
            return Ok(known.clone());
        }
        let old = parent.map(|parent| self.history.commit(parent)).transpose()?.map(|parent| parent.tree);
        let changes = self.watch.changes(self.repository, old, Some(self.history.commit(commit)?.tree))?;
        let names = changes.into_iter().map(|change| change.name).collect();
        Ok(self.edges.entry((commit, parent)).or_insert(names).clone())
    }

    /// A merge touches only what differs from all of its parents.
    pub fn touched(&mut self, range: &[Id]) -> Answer<Names> {
        let mut touched = Names::new();
        for &id in range {
            let commit = self.history.commit(id)?;
            let first = self.changed(id, commit.parents.first().copied())?;
            let mut own: Names = first.iter().filter(|name| !touched.contains(*name)).cloned().collect();
            for &parent in commit.parents.iter().skip(1) {
                if !own.is_empty() {
                    own = self.changed(id, Some(parent))?.iter().filter_map(|name| own.take(name)).collect();
                }
            }
            touched.extend(own);
        }
        Ok(touched)
    }

    /// `git log -1 HEAD -- PATH` for all names in one walk: each follows the first parent that holds
    /// the same body, and stops where none does. A name that no commit on its way held is left out.
    pub fn producers(&mut self, head: Id, names: Names) -> Answer<HashMap<Vec<u8>, Id>> {
        let mut producers = HashMap::new();
        let mut pending = BTreeMap::from([((0, head), names)]);
        while let Some(((_, id), mut names)) = pending.pop_last() {
            let commit = self.history.commit(id)?;
            for parent in
                commit.parents.iter().copied().map(Some).chain(commit.parents.is_empty().then_some(None))
            {
                if names.is_empty() {
                    break;
                }
                let differing =
                    self.changed(id, parent)?.iter().filter_map(|name| names.take(name)).collect();
                let mut same = std::mem::replace(&mut names, differing);
                if let Some(parent) = parent.filter(|_| !same.is_empty()) {
                    pending.entry((self.history.commit(parent)?.time, parent)).or_default().append(&mut same);
                }
            }
            producers.extend(names.into_iter().map(|name| (name, id)));
        }
        Ok(producers)
    }
}

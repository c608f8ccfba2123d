//! The paths that a repository once had, and where they went.
//!
//! A folder's past is worked out from its parent's, when a path in it is first asked about. So all
//! questions together read no tree twice, and none that is off their way.

use std::collections::{BinaryHeap, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::renames::{self, Added, Renames};
use super::{EntryKind, History, Id, Index, Repository, os_name};
use crate::exit::Answer;

/// One version of a repository, with what came before it.
pub struct Removals {
    repository: Repository,
    head_tree: Id,
    /// The working tree, not `HEAD`, is the version that is asked about.
    is_working_tree: bool,
    head: Id,
    /// The commits are walked when the first removal is asked for.
    top: Option<Past>,
    /// What each change that removed something added.
    added: HashMap<Option<Id>, Vec<Added>>,
    renames: Renames,
    answers: HashMap<PathBuf, Option<Removal>>,
    /// The tracked files, by their names.
    by_name: Option<HashMap<OsString, Vec<PathBuf>>>,
}

/// How a path ceased to be.
#[derive(Clone)]
pub struct Removal {
    /// `None` where that is not committed yet.
    pub commit: Option<Id>,
    /// Where that change put it, if it added a file that is like enough.
    pub to: Option<PathBuf>,
}

/// A commit, or what is not committed yet.
struct Step {
    commit: Option<Id>,
    /// The trees of the whole repository, before and after.
    tops: (Id, Option<Id>),
}

/// What one step did to a folder's tree.
struct Change {
    step: Arc<Step>,
    old: Id,
    /// `None` if it removed the folder.
    new: Option<Id>,
}

/// What happened at one path, the latest first.
#[derive(Default)]
struct Past {
    /// Those that have not yet been handed down to `inside`.
    changes: Vec<Change>,
    removed_by: Option<Arc<Step>>,
    inside: HashMap<OsString, Past>,
}

impl Removals {
    /// The past of `commit`, or with none of the working tree, in the checkout at `top`.
    pub fn of(top: &Path, commit: Option<Id>) -> Answer<Self> {
        let repository = Repository::open(top)?;
        let head = commit.map_or_else(|| repository.head(), Ok)?;
        let head_tree = History::new(&repository).commit(head)?.tree;
        Ok(Self {
            repository,
            head_tree,
            is_working_tree: commit.is_none(),
            head,
            top: None,
            added: HashMap::new(),
            renames: Renames::default(),
            answers: HashMap::new(),
            by_name: None,
        })
    }

    /// Whether commits are missing, as from a shallow clone.
    pub fn is_shallow(&self) -> bool {
        !self.repository.boundary.is_empty()
    }

    /// The latest removal of `path`, which is from the top, and which this version lacks.
    pub fn removal(&mut self, path: &Path) -> Answer<Option<Removal>> {
        if !self.answers.contains_key(path) {
            let removal = self.find_removal(path)?;
            self.answers.insert(path.to_owned(), removal);
        }
        Ok(self.answers[path].clone())
    }

    fn find_removal(&mut self, path: &Path) -> Answer<Option<Removal>> {
        let Some(step) = self.removing_step(path)? else {
            return Ok(None);
        };
        let (commit, (before, after)) = (step.commit, step.tops);
        if !self.added.contains_key(&commit) {
            let added = match after {
                Some(after) => renames::added(&self.repository, Some(before), after)?,
                None => Index::read(&self.repository)?.added_to(&self.repository, before)?,
            };
            self.added.insert(commit, added);
        }
        let to = self
            .renames
            .destination(&self.repository, before, path, &self.added[&commit])?;
        Ok(Some(Removal { commit, to }))
    }

    /// The tracked files that have this name.
    pub fn namesakes(&mut self, name: &OsStr) -> Answer<&[PathBuf]> {
        if self.by_name.is_none() {
            let mut by_name: HashMap<OsString, Vec<PathBuf>> = HashMap::new();
            for path in self.files()? {
                by_name
                    .entry(path.file_name().unwrap_or_default().to_owned())
                    .or_default()
                    .push(path);
            }
            self.by_name = Some(by_name);
        }
        let files = self.by_name.as_ref().and_then(|by_name| by_name.get(name));
        Ok(files.map_or(&[], Vec::as_slice))
    }

    /// Every file of this version. The index has the working tree's in one read.
    fn files(&self) -> Answer<Vec<PathBuf>> {
        if self.is_working_tree {
            return Ok(Index::read(&self.repository)?.paths().collect());
        }
        let files = renames::added(&self.repository, None, self.head_tree)?;
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }

    fn removing_step(&mut self, path: &Path) -> Answer<Option<Arc<Step>>> {
        if self.is_working_tree && self.repository.entry_at(self.head_tree, path)?.is_some() {
            return Ok(Some(Arc::new(Step {
                commit: None,
                tops: (self.head_tree, None),
            })));
        }
        let mut past = match &mut self.top {
            Some(top) => top,
            unread => unread.insert(Past {
                changes: changes(&mut History::new(&self.repository), self.head)?,
                ..Past::default()
            }),
        };
        for name in path {
            past.hand_down(&self.repository)?;
            match past.inside.get_mut(name) {
                Some(inside) => past = inside,
                None => return Ok(None),
            }
        }
        Ok(past.removed_by.clone())
    }
}

impl Past {
    /// Sorts the folder's changes by the name that each touched.
    fn hand_down(&mut self, repository: &Repository) -> Answer<()> {
        for change in std::mem::take(&mut self.changes) {
            repository.forget_old_trees();
            let (old, new) = (
                repository.tree(change.old)?,
                repository.tree_or_empty(change.new)?,
            );
            for (name, before) in old.changed_in(&new) {
                let (past, after) = (self.inside.entry(os_name(name)).or_default(), new.get(name));
                if after.is_none() {
                    past.removed_by.get_or_insert_with(|| change.step.clone());
                }
                if before.kind == EntryKind::Tree {
                    let after = after.filter(|entry| entry.kind == EntryKind::Tree);
                    past.changes.push(Change {
                        step: change.step.clone(),
                        old: before.id,
                        new: after.map(|entry| entry.id),
                    });
                }
            }
        }
        Ok(())
    }
}

/// What each commit did to the top, the latest first. As in `git log`, a merge does nothing itself.
fn changes(history: &mut History<'_>, head: Id) -> Answer<Vec<Change>> {
    let mut changes = Vec::new();
    let mut seen = HashSet::from([head]);
    let mut queue = BinaryHeap::from([(i64::MAX, head)]);
    while let Some((_, id)) = queue.pop() {
        let commit = history.commit(id)?;
        for &parent_id in &commit.parents {
            let parent = history.commit(parent_id)?;
            if commit.parents.len() == 1 {
                let (old, new) = (parent.tree, Some(commit.tree));
                let step = Arc::new(Step {
                    commit: Some(id),
                    tops: (old, new),
                });
                changes.push(Change { step, old, new });
            }
            if seen.insert(parent_id) {
                queue.push((parent.time, parent_id));
            }
        }
    }
    Ok(changes)
}

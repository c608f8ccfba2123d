//! Which bodies the commits touched, and which commit made each what it is.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::mem;
use std::panic;
use std::rc::Rc;
use std::thread;

use super::watch::Watch;
use crate::exit::Answer;
use crate::git::{Filters, History, Id};

/// Paths of bodies.
type Paths = BTreeSet<OsString>;

/// From this many commits on, a second thread saves more time than it takes to start.
const LONG_RANGE: usize = 128;

/// The way from a parent to its child.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    /// The parent's tree. A first commit has none.
    old: Option<Id>,
    new: Id,
    /// The child, if the step is from its first parent: the step that its filter describes.
    filtered: Option<Id>,
}

/// The two passes over history.
pub struct Walk<'a, 'b> {
    pub history: &'a mut History<'b>,
    pub watch: &'a mut Watch<'b>,
    filters: Option<Filters>,
    /// The bodies that each step changes. Both passes take the same steps.
    steps: HashMap<Step, Rc<Paths>>,
}

impl<'a, 'b> Walk<'a, 'b> {
    pub fn new(history: &'a mut History<'b>, watch: &'a mut Watch<'b>) -> Self {
        Self {
            history,
            filters: watch.filters(),
            watch,
            steps: HashMap::new(),
        }
    }

    /// The bodies that a commit in `range` touched. A merge touches what differs from all parents.
    pub fn touched(&mut self, range: &[Id]) -> Answer<Paths> {
        if range.len() >= LONG_RANGE {
            self.compare_on_two_threads(range)?;
        }
        let mut touched = Paths::new();
        for &id in range {
            let commit = self.history.commit(id)?;
            let mut own = &*self.changed(id, commit.parents.first().copied())? - &touched;
            for &parent in commit.parents.iter().skip(1) {
                own = &own & &*self.changed(id, Some(parent))?;
            }
            touched.extend(own);
        }
        Ok(touched)
    }

    /// `git log -1 HEAD -- PATH` for all `paths` in one walk.
    ///
    /// Each path follows the first parent that holds the same body, and stops where none does.
    /// A path that no commit on its way held is left out.
    pub fn producers(&mut self, head: Id, paths: Paths) -> Answer<HashMap<OsString, Id>> {
        let mut producers = HashMap::new();
        // By time, so that paths which parted at a merge meet again before they go on.
        let mut pending = BTreeMap::from([((0, head), paths)]);
        while let Some(((_, id), mut paths)) = pending.pop_last() {
            let commit = self.history.commit(id)?;
            if commit.parents.is_empty() {
                paths = &paths & &*self.changed(id, None)?;
            }
            for &parent in &commit.parents {
                if paths.is_empty() {
                    break;
                }
                let differing = take_all(&mut paths, &*self.changed(id, Some(parent))?);
                let mut same = mem::replace(&mut paths, differing);
                if !same.is_empty() {
                    let time = self.history.commit(parent)?.time;
                    pending.entry((time, parent)).or_default().append(&mut same);
                }
            }
            for path in paths {
                producers.insert(path, id);
            }
        }
        Ok(producers)
    }

    /// Compares each commit in `range` with its first parent, ahead of the two passes.
    fn compare_on_two_threads(&mut self, range: &[Id]) -> Answer<()> {
        let mut steps = Vec::new();
        for &id in range {
            let parent = self.history.commit(id)?.parents.first().copied();
            steps.push(self.step(id, parent)?);
        }
        let (newer, older) = steps.split_at(steps.len() / 2);
        let mut second = self.watch.for_another_thread();
        // Each thread has its own place in the filters' file.
        let filters = self.filters.as_ref().and_then(|_| self.watch.filters());
        let compared = thread::scope(|scope| {
            let work = || compare_all(&mut second, filters.as_ref(), older);
            let started = thread::Builder::new().spawn_scoped(scope, work);
            let mut compared = compare_all(self.watch, self.filters.as_ref(), newer)?;
            // Where no thread can start, the passes compare the older half as they come to it.
            if let Ok(thread) = started {
                compared.extend(
                    thread
                        .join()
                        .unwrap_or_else(|fault| panic::resume_unwind(fault))?,
                );
            }
            Ok(compared)
        })?;
        self.watch.take_findings(second);
        self.steps
            .extend(steps.into_iter().zip(compared.into_iter().map(Rc::new)));
        Ok(())
    }

    /// The bodies that differ between `parent` and `commit`.
    fn changed(&mut self, commit: Id, parent: Option<Id>) -> Answer<Rc<Paths>> {
        let step = self.step(commit, parent)?;
        if let Some(known) = self.steps.get(&step) {
            return Ok(known.clone());
        }
        let paths = Rc::new(compare(self.watch, self.filters.as_ref(), step)?);
        self.steps.insert(step, paths.clone());
        Ok(paths)
    }

    fn step(&mut self, child: Id, parent: Option<Id>) -> Answer<Step> {
        let commit = self.history.commit(child)?;
        let mut old = None;
        if let Some(parent) = parent {
            old = Some(self.history.commit(parent)?.tree);
        }
        Ok(Step {
            old,
            new: commit.tree,
            filtered: (parent.as_ref() == commit.parents.first()).then_some(child),
        })
    }
}

fn compare_all(
    watch: &mut Watch<'_>,
    filters: Option<&Filters>,
    steps: &[Step],
) -> Answer<Vec<Paths>> {
    steps
        .iter()
        .map(|&step| compare(watch, filters, step))
        .collect()
}

/// The bodies that one step changes.
fn compare(watch: &mut Watch<'_>, filters: Option<&Filters>, step: Step) -> Answer<Paths> {
    if let (Some(filters), Some(commit), Some(old)) = (filters, step.filtered, step.old)
        && filters.spares(commit)
        && watch.pass_over(old, step.new)
    {
        return Ok(Paths::new());
    }
    Ok(watch.changes(step.old, step.new)?.paths())
}

/// Moves those of `wanted` that are in `paths` out of it.
fn take_all(paths: &mut Paths, wanted: &Paths) -> Paths {
    wanted.iter().filter_map(|path| paths.take(path)).collect()
}

//! The commit graph, with each commit decoded once.

use std::collections::BinaryHeap;
use std::io;
use std::rc::Rc;

use gix::hashtable::{HashMap, HashSet};
use gix::objs::CommitRefIter;
use gix::objs::commit::ref_iter::Token;

use super::{Id, Repository, damaged};
use crate::exit::{Answer, Refusal};

/// How many commits a walk reads after the dates say that it may stop, since clocks can be wrong.
const SLOP: usize = 5;

/// What a walk needs to know of a commit.
pub struct Commit {
    pub tree: Id,
    /// Empty at the boundary of a shallow clone.
    pub parents: Vec<Id>,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
}

/// The commits of a repository, read as they are asked for.
pub struct History<'a> {
    pub(super) repository: &'a Repository,
    commits: HashMap<Id, Rc<Commit>>,
}

impl<'a> History<'a> {
    pub fn new(repository: &'a Repository) -> Self {
        Self {
            repository,
            commits: HashMap::default(),
        }
    }

    pub fn commit(&mut self, id: Id) -> Answer<Rc<Commit>> {
        if let Some(known) = self.commits.get(&id) {
            return Ok(known.clone());
        }
        let mut commit = read(self.repository, self.repository.replacement(id))?;
        if self.repository.is_boundary(id) {
            commit.parents.clear();
        }
        let commit = Rc::new(commit);
        self.commits.insert(id, commit.clone());
        Ok(commit)
    }

    /// `base..head`, newest first. Badly wrong clocks can add a commit, but never lose one.
    pub fn range(&mut self, base: Id, head: Id) -> Answer<Vec<Id>> {
        let mut frontier = Frontier::default();
        frontier.hide(base, self.commit(base)?.time);
        frontier.show(head, self.commit(head)?.time);
        let mut range = Vec::new();
        let mut oldest_in_range = i64::MAX;
        let mut slop = SLOP;
        while let Some((time, id)) = frontier.queue.pop() {
            if frontier.shown.is_empty() && time < oldest_in_range {
                if slop == 0 {
                    break;
                }
                slop -= 1;
            }
            let commit = self.commit(id)?;
            if !frontier.shown.remove(&id) {
                for &parent in &commit.parents {
                    frontier.hide(parent, self.commit(parent)?.time);
                }
                continue;
            }
            range.push(id);
            oldest_in_range = oldest_in_range.min(time);
            for &parent in &commit.parents {
                frontier.show(parent, self.commit(parent)?.time);
            }
        }
        range.retain(|id| !frontier.hidden.contains(id));
        Ok(range)
    }

    /// The last commit at or before `time` on the line of first parents, or the first of all.
    ///
    /// A side branch is left out: its commits may be older than the merge that brought them here.
    pub fn as_of(&mut self, head: Id, time: i64) -> Answer<Id> {
        let id = self.first_parent_at(head, time)?;
        if self.commit(id)?.time > time && self.repository.is_boundary(id) {
            return Err(Refusal::new(
                "this shallow clone holds no commit from before that time",
                "Fetch the rest with `git fetch --unshallow`.",
            ));
        }
        Ok(id)
    }

    /// Follows first parents from `id` until one is no later than `time`, or there is none.
    pub(super) fn first_parent_at(&mut self, mut id: Id, time: i64) -> Answer<Id> {
        loop {
            let commit = self.commit(id)?;
            match commit.parents.first() {
                Some(&parent) if commit.time > time => id = parent,
                _ => return Ok(id),
            }
        }
    }
}

/// Reads a commit from the cheapest place that has it.
fn read(repository: &Repository, id: Id) -> Answer<Commit> {
    if let Some(commit) = from_graph(repository, id) {
        return Ok(commit);
    }
    if let Some(start) = repository.packs().commit_start(id)
        && let Ok(Some(commit)) = decode(start, id)
    {
        return Ok(commit);
    }
    let whole = repository.git.find_commit(id);
    match whole.and_then(|whole| decode(&whole.data, id)) {
        Ok(Some(commit)) => Ok(commit),
        Ok(None) => Err(damaged(
            &format!("commit {id}"),
            &io::Error::other("it has no committer"),
        )),
        Err(error) => Err(damaged(&format!("commit {id}"), &error)),
    }
}

fn from_graph(repository: &Repository, id: Id) -> Option<Commit> {
    let graph = repository.graph.as_ref()?;
    let listed = graph.commit_by_id(id)?;
    let mut commit = Commit {
        tree: listed.root_tree_id().to_owned(),
        parents: Vec::new(),
        time: listed.committer_timestamp().try_into().ok()?,
    };
    for parent in listed.iter_parents() {
        let parent = parent
            .ok()
            .filter(|parent| parent.0 < graph.num_commits())?;
        commit.parents.push(graph.id_at(parent).to_owned());
    }
    Some(commit)
}

/// Decodes a commit as far as its committer. `None` if the bytes end before that.
fn decode(bytes: &[u8], id: Id) -> Result<Option<Commit>, gix::Error> {
    let mut tree = id;
    let mut parents = Vec::new();
    for token in CommitRefIter::from_bytes(bytes, id.kind()) {
        match token? {
            Token::Tree { id } => tree = id,
            Token::Parent { id } => parents.push(id),
            Token::Committer { signature } => {
                let time = signature.seconds();
                return Ok(Some(Commit {
                    tree,
                    parents,
                    time,
                }));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// The commits that a walk of `base..head` has reached.
#[derive(Default)]
struct Frontier {
    /// Those still to be visited, each with its time, so that the newest comes first.
    queue: BinaryHeap<(i64, Id)>,
    seen: HashSet<Id>,
    /// Those in the queue that, so far, only the head leads to.
    shown: HashSet<Id>,
    /// Those that the base leads to.
    hidden: HashSet<Id>,
}

impl Frontier {
    fn show(&mut self, id: Id, time: i64) {
        if self.seen.insert(id) {
            self.shown.insert(id);
            self.queue.push((time, id));
        }
    }

    /// A commit that was visited already is queued again, to hide its own ancestors.
    fn hide(&mut self, id: Id, time: i64) {
        if self.hidden.insert(id) {
            self.seen.insert(id);
            self.shown.remove(&id);
            self.queue.push((time, id));
        }
    }
}

//! `skills drift`: the bodies that were rewritten since a commit.
//!
//! The `survey` finds the bodies at `HEAD` and on disk. The `watch` says which differ between two
//! commits, `walk` asks that of each commit, and `worktree` adds what is not committed yet.

pub mod command;
mod corpus;
mod frame;
mod report;
mod survey;
mod trails;
mod versions;
mod walk;
mod watch;
mod worktree;

use std::mem;
use std::path::{Path, PathBuf};

use self::corpus::Corpus;
use self::report::{Body, Change, Report, Unmeasured};
use self::survey::Survey;
use self::versions::Version;
use self::walk::Walk;
use self::watch::Watch;
use crate::aitk::SHIPPED;
use crate::exit::Answer;
use crate::fs::paths;
use crate::git::{self, Follower, History, Id, Repository};
use crate::machine::Machine;

/// What no report can show.
const BOUND: &str = "This shows that a file changed, not that an agent still holds the old text.";

/// Where the range starts, as it was typed.
#[derive(Clone, Copy)]
enum Start<'a> {
    Ref(&'a str),
    Time(&'a str),
}

/// What was asked.
struct Request<'a> {
    machine: &'a Machine,
    root: &'a Path,
    start: Start<'a>,
    /// Empty for the shipped corpus.
    corpora: &'a [PathBuf],
    worktree: bool,
    diff: bool,
}

/// `base..head`.
struct Range {
    base: Id,
    head: Id,
    commits: Vec<Id>,
    /// The time that `base` was chosen by, as it was understood.
    since: Option<String>,
}

fn drift(request: &Request<'_>) -> Answer<Report> {
    let root = request.root;
    let corpora = corpora(request);
    let repository = match Repository::open(root) {
        Ok(repository) => repository,
        Err(refusal) => return Err(survey::absent_corpus(&corpora, root).unwrap_or(refusal)),
    };
    let mut history = History::new(&repository);
    let mut notes = vec![BOUND.to_owned()];
    let range = range(&mut history, request.start, &mut notes)?;
    if !request.worktree {
        notes.push("Uncommitted edits are not history; --worktree adds them.".into());
    }

    let mut watch = Watch::new(Follower::new(repository.clone()), &corpora);
    let head_tree = history.commit(range.head)?.tree;
    let survey = Survey::take(&mut watch, head_tree, root)?;
    survey.note_internal_corpus(&mut watch, head_tree, root)?;
    let mut walk = Walk::new(&mut history, &mut watch);
    let (moved, mut unmeasured) = moved_bodies(&mut walk, &range, &survey, request)?;
    let mut uncommitted = None;
    if request.worktree {
        let bodies = worktree::uncommitted(&watch.follower, &survey, request, &mut unmeasured)?;
        uncommitted = Some(by_name(bodies));
    }
    notes.extend(unmeasured.sentences(root));

    let (Start::Ref(typed) | Start::Time(typed)) = request.start;
    Ok(Report {
        root: paths::show(root),
        reference: typed.to_owned(),
        since: range.since,
        base: range.base.to_string(),
        head: range.head.to_string(),
        moved: by_name(moved),
        uncommitted,
        unmeasured: notes,
        commits: range.commits.len(),
    })
}

fn corpora(request: &Request<'_>) -> Vec<Corpus> {
    if request.corpora.is_empty() {
        return vec![Corpus::new(request.root, Path::new(SHIPPED))];
    }
    let typed = request.corpora.iter();
    typed.map(|path| Corpus::new(request.root, path)).collect()
}

fn range(history: &mut History<'_>, start: Start<'_>, notes: &mut Vec<String>) -> Answer<Range> {
    let head = history.head()?;
    let (base, since) = match start {
        Start::Ref(revision) => (history.resolve(revision)?, None),
        Start::Time(text) => {
            let time = git::parse_time(text)?;
            let seconds = time.timestamp().as_second();
            let base = history.as_of(head, seconds)?;
            if history.commit(base)?.time > seconds {
                notes.push(
                    "History starts after that time, so its first commit is the base.".into(),
                );
            }
            (base, Some(time.strftime("%FT%T%:z").to_string()))
        }
    };
    Ok(Range {
        base,
        head,
        commits: history.range(base, head)?,
        since,
    })
}

/// The bodies that a commit in `range` touched or that differ between its two ends, and what
/// could not be followed there.
fn moved_bodies(
    walk: &mut Walk<'_, '_>,
    range: &Range,
    survey: &Survey,
    request: &Request<'_>,
) -> Answer<(Vec<Body>, Unmeasured)> {
    let base_tree = walk.history.commit(range.base)?.tree;
    let head_tree = walk.history.commit(range.head)?.tree;
    let ends = walk.watch.changes(Some(base_tree), head_tree)?;
    let differing = ends.paths();
    let mut moved = walk.touched(&range.commits)?;
    moved.extend(differing.iter().cloned());
    survey.require_skills(walk.watch, head_tree, request.root)?;
    // Taken here, since the search for each body's commit may go on past the range.
    let unmeasured = mem::take(&mut walk.watch.unmeasured);

    let producers = walk.producers(range.head, moved.clone())?;
    let follower = &walk.watch.follower;
    let mut bodies = Vec::new();
    for path in moved {
        let new = survey.at_head(&path);
        let old = if differing.contains(&path) {
            ends.old.get(&path)
        } else {
            new
        };
        let commit = producers.get(&path).copied().unwrap_or(range.head);
        let change = Change::between(old.is_some(), new.is_some());
        let mut body = Body::new(Path::new(&path), request.root, change);
        body.commit = Some(commit.to_string());
        body.boundary = follower.repository().is_boundary(commit);
        if request.diff {
            let (old, new) = (Version::at(follower, old), Version::at(follower, new));
            body.diff = Some(versions::diff(&body.path, &old, &new));
        }
        bodies.push(body);
    }
    Ok((bodies, unmeasured))
}

fn by_name(mut bodies: Vec<Body>) -> Vec<Body> {
    bodies.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
    bodies
}

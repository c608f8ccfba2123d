//! Where one change put a file or a folder that it removed.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{EntryKind, Id, Repository, os_name};
use crate::exit::Answer;
use crate::fs::BODY;

/// How much of two files must be alike for one to be the other renamed, in percent, as in git.
const LEAST_LIKENESS: usize = 50;
/// The same for two files that have one name, which git does not ask.
const LEAST_LIKENESS_OF_NAMESAKES: usize = 20;
/// How many added files are read and compared with a removed one.
const MOST_COMPARED: usize = 200;

/// How many of a folder's files are followed.
const MOST_FOLLOWED: usize = 8;
/// Two files whose likeness differs by less, in percent, are as likely.
const LEAST_LEAD: usize = 10;

/// A file that a change added, from the top, with its blob.
pub type Added = (PathBuf, Id);

/// The files that the tree `new` has and `old` does not.
pub fn added(repository: &Repository, old: Option<Id>, new: Id) -> Answer<Vec<Added>> {
    let mut files = Vec::new();
    let mut pending = vec![(PathBuf::new(), old, new)];
    while let Some((folder, old, new)) = pending.pop() {
        repository.forget_old_trees();
        let (old, new) = (repository.tree_or_empty(old)?, repository.tree(new)?);
        for name in old.differences(&new) {
            let (path, before) = (folder.join(os_name(name)), old.get(name));
            match new.get(name) {
                Some(after) if after.kind == EntryKind::Tree => {
                    let before = before.filter(|entry| entry.kind == EntryKind::Tree);
                    pending.push((path, before.map(|entry| entry.id), after.id));
                }
                Some(after) if before.is_none() => files.push((path, after.id)),
                _ => {}
            }
        }
    }
    Ok(files)
}

/// The different lines of a file, each as its hash and its length, in order.
type Lines = Arc<[(u64, usize)]>;

/// Finds renames. One reshuffle is asked about for many paths, so each file is read once.
#[derive(Default)]
pub struct Renames {
    lines: HashMap<Id, Lines>,
}

impl Renames {
    /// Which of the `added` is what the tree `before` had at `path`. A folder goes with most of its
    /// files, unless they part.
    pub fn destination(
        &mut self,
        repository: &Repository,
        before: Id,
        path: &Path,
        added: &[Added],
    ) -> Answer<Option<PathBuf>> {
        let Some(removed) = repository.entry_at(before, path)? else {
            return Ok(None);
        };
        if removed.kind != EntryKind::Tree {
            return Ok(self.renamed(repository, path, removed.id, added));
        }
        let files = self::added(repository, None, removed.id)?;
        let folders: Vec<PathBuf> = files
            .iter()
            .take(MOST_FOLLOWED)
            .filter_map(|(inside, blob)| {
                let file = self
                    .renamed(repository, &path.join(inside), *blob, added)
                    .filter(|file| file.ends_with(inside))?;
                file.ancestors()
                    .nth(inside.iter().count())
                    .map(Path::to_owned)
            })
            .collect();
        let most_went = 2 * folders.len() >= files.len().min(MOST_FOLLOWED);
        let first = folders.first().filter(|_| most_went);
        Ok(first
            .filter(|first| folders.iter().all(|other| other == *first))
            .cloned())
    }

    /// Of several that are as alike, the one whose path is most like `path`. A tie has no answer.
    fn renamed(
        &mut self,
        repository: &Repository,
        path: &Path,
        blob: Id,
        added: &[Added],
    ) -> Option<PathBuf> {
        let same = added.iter().filter(|(_, id)| *id == blob);
        let mut scored: Vec<Scored<'_>> = same
            .map(|(file, _)| (100, nearness(path, file), file))
            .collect();
        if scored.is_empty() {
            let old = self.lines(repository, blob);
            let mut candidates: Vec<&Added> = added
                .iter()
                .filter(|(file, _)| {
                    file.extension() == path.extension() || file.file_stem() == path.file_stem()
                })
                .collect();
            candidates.sort_by_cached_key(|(file, _)| Reverse(nearness(path, file)));
            for (file, id) in candidates.into_iter().take(MOST_COMPARED) {
                let likeness = likeness(&old, &self.lines(repository, *id));
                // Every skill has a body of that name.
                let least = match file.file_name() == path.file_name() && !path.ends_with(BODY) {
                    true => LEAST_LIKENESS_OF_NAMESAKES,
                    false => LEAST_LIKENESS,
                };
                if likeness >= least {
                    scored.push((likeness, nearness(path, file), file));
                }
            }
        }
        scored.sort();
        match scored[..] {
            [.., second, best] if is_as_likely(second, best) => None,
            _ => scored.last().map(|(_, _, file)| (*file).clone()),
        }
    }

    /// None, for a blob that the clone lacks.
    fn lines(&mut self, repository: &Repository, blob: Id) -> Lines {
        let read = || {
            let bytes = repository.blob(blob).unwrap_or_default();
            let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
            let mut lines: Vec<(u64, usize)> = lines.map(|line| (hash(line), line.len())).collect();
            lines.sort_unstable();
            lines.dedup();
            lines.into()
        };
        self.lines.entry(blob).or_insert_with(read).clone()
    }
}

/// A file's likeness, its [`nearness`], and the file.
type Scored<'a> = (usize, (usize, usize), &'a PathBuf);

/// A folder that is kept at either end of the path tells two copies apart. The file's name does not.
fn is_as_likely((likeness, (ends, starts), _): Scored<'_>, best: Scored<'_>) -> bool {
    let (best_likeness, (best_ends, best_starts), _) = best;
    let keeps_more = best_starts > starts || best_ends > ends.max(1);
    best_likeness - likeness < LEAST_LEAD && !keeps_more
}

fn hash(line: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    line.hash(&mut hasher);
    hasher.finish()
}

/// How many names two paths share at their ends, and how many at their starts.
fn nearness(one: &Path, other: &Path) -> (usize, usize) {
    let ends = one.iter().rev().zip(other.iter().rev());
    (
        ends.take_while(|(a, b)| a == b).count(),
        one.iter().zip(other).take_while(|(a, b)| a == b).count(),
    )
}

/// The bytes that they share, in percent of the larger.
fn likeness(old: &Lines, new: &Lines) -> usize {
    let size = |lines: &Lines| lines.iter().map(|(_, length)| length).sum::<usize>();
    let shared = old.iter().filter(|line| new.binary_search(line).is_ok());
    100 * shared.map(|(_, length)| length).sum::<usize>() / size(old).max(size(new)).max(1)
}

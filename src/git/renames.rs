//! Where one change put a file or a folder that it removed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{EntryKind, Id, Repository, os_name};
use crate::exit::Answer;

/// How much of two files must be alike for one to be the other renamed, in percent, as in git.
const LEAST_LIKENESS: usize = 50;
/// How many added files are read and compared with a removed one.
const MOST_COMPARED: usize = 200;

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

/// Which of the `added` is what the tree `before` had at `path`. A folder goes with its first file.
pub fn destination(
    repository: &Repository,
    before: Id,
    path: &Path,
    added: &[Added],
) -> Answer<Option<PathBuf>> {
    let Some(removed) = repository.entry_at(before, path)? else {
        return Ok(None);
    };
    if removed.kind != EntryKind::Tree {
        return Ok(renamed(repository, path, removed.id, added));
    }
    let files = self::added(repository, None, removed.id)?;
    Ok(files.first().and_then(|(inside, blob)| {
        let file = renamed(repository, &path.join(inside), *blob, added)
            .filter(|file| file.ends_with(inside))?;
        file.ancestors()
            .nth(inside.iter().count())
            .map(Path::to_owned)
    }))
}

/// Of several that are as alike, the one whose path ends most like `path`. A tie has no answer.
fn renamed(repository: &Repository, path: &Path, blob: Id, added: &[Added]) -> Option<PathBuf> {
    let shared_end = |other: &Path| {
        path.iter()
            .rev()
            .zip(other.iter().rev())
            .take_while(|(a, b)| a == b)
            .count()
    };
    let mut scored: Vec<(usize, usize, &PathBuf)> = Vec::new();
    scored.extend(
        added
            .iter()
            .filter(|(_, id)| *id == blob)
            .map(|(file, _)| (100, shared_end(file), file)),
    );
    if scored.is_empty() {
        let old = repository.blob(blob).ok()?;
        let old = lines(&old);
        let mut candidates: Vec<&Added> = added
            .iter()
            .filter(|(file, _)| {
                file.extension() == path.extension() || file.file_stem() == path.file_stem()
            })
            .collect();
        candidates.sort_by_cached_key(|(file, _)| std::cmp::Reverse(shared_end(file)));
        for (file, id) in candidates.into_iter().take(MOST_COMPARED) {
            let likeness = likeness(&old, &lines(&repository.blob(*id).unwrap_or_default()));
            scored.extend((likeness >= LEAST_LIKENESS).then(|| (likeness, shared_end(file), file)));
        }
    }
    scored.sort();
    match scored[..] {
        [.., (a, b, _), (c, d, _)] if (a, b) == (c, d) => None,
        _ => scored.last().map(|(_, _, file)| (*file).clone()),
    }
}

fn lines(bytes: &[u8]) -> HashSet<&[u8]> {
    bytes
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii)
        .collect()
}

/// The bytes that they share, in percent of the larger.
fn likeness(old: &HashSet<&[u8]>, new: &HashSet<&[u8]>) -> usize {
    let size = |lines: &HashSet<&[u8]>| lines.iter().map(|line| line.len()).sum::<usize>();
    let shared: usize = old.intersection(new).map(|line| line.len()).sum();
    100 * shared / size(old).max(size(new)).max(1)
}

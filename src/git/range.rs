//! The two ends of a change, as `git diff` reads them.

use std::path::Path;

use super::{Id, Repository, Snapshot};
use crate::exit::{Answer, Refusal};

/// What `A`, `A..B` or `A...B` compares.
pub struct Range {
    pub base: Snapshot,
    /// `None` is the working tree.
    pub head: Option<Snapshot>,
}

impl Range {
    /// What `typed` names, in the repository that holds `folder`.
    pub fn of(folder: &Path, typed: &str) -> Answer<Self> {
        let single = || {
            let base = Snapshot::of(folder, typed)?;
            Ok(Self { base, head: None })
        };
        let Some((left, right)) = typed.split_once("..") else {
            return single();
        };
        // The dots may be part of a pattern, as in `:/fix..typo`.
        Self::between(folder, left, right).or_else(|refusal| single().map_err(|_: Refusal| refusal))
    }

    /// `right` starts with the third dot, if there is one. An end that is left out is `HEAD`.
    fn between(folder: &Path, left: &str, right: &str) -> Answer<Self> {
        let repository = Repository::open(folder)?;
        let resolve = |end: &str| repository.resolve(if end.is_empty() { "HEAD" } else { end });
        let mut base = resolve(left)?;
        let head = resolve(right.strip_prefix('.').unwrap_or(right))?;
        if right.starts_with('.') {
            base = repository.merge_base(base, head)?;
        }
        Ok(Self {
            base: Snapshot::of(folder, &base.to_string())?,
            head: Some(Snapshot::of(folder, &head.to_string())?),
        })
    }
}

impl Repository {
    fn merge_base(&self, one: Id, other: Id) -> Answer<Id> {
        let found = self.git.merge_bases_many(one, &[other]);
        let found = found.map_err(|error| super::damaged("the history", &error))?;
        found.first().map(|id| id.detach()).ok_or_else(|| {
            let remedy = if self.boundary.is_empty() {
                "Give two dots to compare the commits themselves."
            } else {
                "This clone is shallow. Fetch the rest with `git fetch --unshallow`."
            };
            Refusal::new("the two ends of the range have no common commit", remedy)
        })
    }
}

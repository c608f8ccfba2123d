//! Findings that are not to be reported or fixed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Finding, Severity};
use crate::fs::{Disk, Files};
use crate::workspace::Location;

/// What a baseline holds, and what an earlier commit already had.
#[derive(Default)]
pub struct Known {
    /// The severities of the findings that share a digest, the worst first.
    by_digest: HashMap<Box<str>, Vec<Severity>>,
    /// By file, the paths that stored fingerprints were made with, where those differ from its
    /// own: through a link, or from the top of a submodule.
    spellings: HashMap<PathBuf, Vec<String>>,
    /// For checking an earlier commit: where each body that has moved since is today.
    moves: HashMap<PathBuf, PathBuf>,
    /// The same for the tops of the plugins that held them.
    plugin_moves: HashMap<PathBuf, PathBuf>,
}

impl Known {
    /// Notes one finding, by its `fingerprint`.
    pub fn add(&mut self, fingerprint: &str, severity: Severity) {
        let severities = self
            .by_digest
            .entry(digest_in(fingerprint).into())
            .or_default();
        severities.insert(
            severities.partition_point(|&known| known >= severity),
            severity,
        );
    }

    /// Adds what `other` knows. A finding that both have counts once.
    pub fn merge(&mut self, other: Self) {
        for (digest, theirs) in other.by_digest {
            let ours = self.by_digest.entry(digest).or_default();
            ours.resize(ours.len().max(theirs.len()), Severity::Note);
            for (our, their) in ours.iter_mut().zip(theirs) {
                *our = their.max(*our);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_digest.is_empty()
    }

    /// Those of the `findings` that are new.
    pub fn less_known(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        let keys = findings
            .iter()
            .map(|finding| (digest_in(&finding.fingerprint), finding.severity));
        let mut are_known = self.cover(&Vec::from_iter(keys)).into_iter();
        findings.retain(|_| are_known.next() == Some(false));
        findings
    }

    /// Whether each of the `findings`, given by digest and severity, is known. One known finding
    /// covers one of today's, and only if that is no worse.
    pub fn cover(&self, findings: &[(&str, Severity)]) -> Vec<bool> {
        let mut worst_first: Vec<usize> = (0..findings.len()).collect();
        worst_first.sort_by_key(|&index| std::cmp::Reverse(findings[index].1));
        let mut used: HashMap<&str, usize> = HashMap::new();
        let mut is_known = vec![false; findings.len()];
        for index in worst_first {
            let (digest, severity) = findings[index];
            let used = used.entry(digest).or_default();
            let next = self
                .by_digest
                .get(digest)
                .and_then(|known| known.get(*used));
            is_known[index] = next.is_some_and(|&known| known >= severity);
            *used += usize::from(is_known[index]);
        }
        is_known
    }

    /// Notes that stored fingerprints call `file` by `path`.
    pub fn add_spelling(&mut self, file: &Path, path: &str) {
        if let Some(file) = in_real_folder(file) {
            self.spellings.entry(file).or_default().push(path.into());
        }
    }

    /// Notes that the skill which was at `before` is at `after` today.
    pub fn add_move(&mut self, before: &Location, after: &Location) {
        if before.path() != after.path() {
            self.moves.insert(before.path(), after.path());
        }
        if let (Some(old), Some(new)) = (before.plugin_root(), after.plugin_root())
            && old != new
        {
            self.plugin_moves.insert(old.to_owned(), new.to_owned());
        }
    }

    /// Where a plugin's own `file` is today, if it has gone with the plugin's skills.
    pub fn moved_with_plugin(&self, file: &Path) -> Option<PathBuf> {
        let mut above = file.ancestors();
        let (old, new) = above.find_map(|folder| self.plugin_moves.get_key_value(folder))?;
        if Disk.is_file(file) {
            return None;
        }
        Some(new.join(file.strip_prefix(old).ok()?))
    }

    /// Where `file` is today, if the skill in `folder` has moved. `body` and `file` are from there.
    pub fn moved(&self, folder: &Path, body: &Path, file: &Path) -> Option<PathBuf> {
        let today = self.moves.get(&folder.join(body))?;
        if file == body {
            return Some(today.clone());
        }
        Some(today.parent()?.join(file))
    }

    pub fn spellings_of(&self, file: &Path) -> &[String] {
        if !self.spellings.is_empty()
            && let Some(file) = in_real_folder(file)
            && let Some(spellings) = self.spellings.get(&file)
        {
            return spellings;
        }
        &[]
    }
}

/// The file itself is not followed: two skills that link to one file have their own findings.
fn in_real_folder(file: &Path) -> Option<PathBuf> {
    Some(Disk.real_path(file.parent()?).ok()?.join(file.file_name()?))
}

/// A fingerprint, less the number that tells repeats apart.
pub fn digest_in(fingerprint: &str) -> &str {
    fingerprint.split(':').next().unwrap_or_default()
}

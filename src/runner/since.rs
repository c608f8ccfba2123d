//! What an earlier commit already had.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::Runner;
use super::renames::{self, Pair};
use crate::check::known::Known;
use crate::check::suppress::SUPPRESSION_UNUSED;
use crate::check::{Finding, Profile};
use crate::fs::paths;
use crate::git::Snapshot;
use crate::output::Unmeasured;
use crate::rules::names::NAME_COLLISION;
use crate::rules::reading::FILE_UNREADABLE;
use crate::scope::{Scope, Selection};
use crate::workspace::Workspace;

/// The skills of a scope in a commit, beside those on disk.
pub struct Since<'a> {
    pub scope: &'a Scope,
    pub today: &'a Selection,
    pub commit: &'a Snapshot,
    pub earlier: Workspace,
}

impl<'a> Since<'a> {
    pub fn new(scope: &'a Scope, today: &'a Selection, commit: &'a Arc<Snapshot>) -> Self {
        today.workspace.compare_with(commit.clone());
        Self {
            scope,
            today,
            commit,
            earlier: scope.workspace_at(commit, &today.configs),
        }
    }

    pub fn pairs(&self) -> Vec<Pair<'_>> {
        let (before, after) = (&self.earlier.found, &self.today.workspace.found);
        renames::pairs(self.commit, &*self.scope.files, before, after)
    }

    /// The findings on disk that the commit did not have. Of the commit's skills, only those are
    /// checked that could make one of them old.
    pub fn new_findings(&self, pairs: &[Pair<'_>]) -> Vec<Finding> {
        let nothing = Known::default();
        let findings = Runner::new(
            self.scope,
            &self.today.configs,
            &self.today.workspace,
            None,
            &nothing,
        )
        .run()
        .findings;
        if findings.is_empty() {
            return findings;
        }
        let narrowed = self.behind(&findings, pairs);
        let known = self.known_in(narrowed.as_ref().unwrap_or(&self.earlier), pairs, None);
        known.less_known(findings)
    }

    /// All that the commit had.
    pub fn known(&self, profile: Option<&'static Profile>) -> Known {
        self.known_in(&self.earlier, &self.pairs(), profile)
    }

    /// Nothing is new in a submodule that is as it was, so no gate needs to have read it.
    pub fn excuse_unchanged(&self, unmeasured: &mut Unmeasured) {
        for (folder, cause) in &self.earlier.found.unseen {
            let index = self.scope.files.index(folder).ok().flatten();
            let staged = index.and_then(|index| index.item(folder));
            if staged.is_some() && staged == self.commit.entry(folder) {
                let sentence = self.scope.unsearched(folder, cause);
                let excused = unmeasured
                    .unread
                    .extract_if(.., |unread| *unread == sentence);
                unmeasured.particular.extend(excused);
            }
        }
    }

    /// The earlier forms of the skills that have `findings`. `None` if one is in no skill.
    fn behind(&self, findings: &[Finding], pairs: &[Pair<'_>]) -> Option<Workspace> {
        let today = &self.today.workspace.found.locations;
        let folders: HashSet<&Path> = today
            .iter()
            .map(|location| location.folder.as_path())
            .collect();
        let mut wanted = HashSet::new();
        for finding in findings {
            let file = paths::join(&self.scope.cwd, Path::new(&*finding.path));
            let above = file
                .ancestors()
                .filter_map(|folder| folders.get(folder).copied());
            let above: Vec<&Path> = above.collect();
            if above.is_empty() {
                return None;
            }
            wanted.extend(above);
        }
        let mut checked = Vec::new();
        let mut others = self.earlier.neighbours.locations.clone();
        for pair in pairs {
            let before = pair.before.unwrap_or_default();
            match pair.after {
                Some(after) if wanted.contains(after[0].folder.as_path()) => {
                    checked.extend_from_slice(before);
                }
                _ => others.extend_from_slice(before),
            }
        }
        // The others matter only as rivals for a name.
        let has_clash = findings.iter().any(turns_on_rivals);
        let namespaces: HashSet<&Path> = checked
            .iter()
            .map(|location| location.namespace())
            .collect();
        others.retain(|other| has_clash && namespaces.contains(other.namespace()));
        Some(self.earlier.with_skills(checked, others))
    }

    /// The commit's findings in `workspace`, each as it would be at its skill's path of today.
    fn known_in(
        &self,
        workspace: &Workspace,
        pairs: &[Pair<'_>],
        profile: Option<&'static Profile>,
    ) -> Known {
        let mut moves = Known::default();
        for pair in pairs {
            if let (Some([before, ..]), Some([after, ..])) = (pair.before, pair.after) {
                moves.add_move(before, after);
            }
        }
        let runner = Runner::new(self.scope, &self.today.configs, workspace, profile, &moves);
        let mut known = Known::default();
        for finding in runner.run().findings {
            // What could not be read then may have gained any fault since.
            if finding.rule != FILE_UNREADABLE.id || !self.has_changed(&finding) {
                known.add(&finding.fingerprint, finding.severity);
            }
        }
        known
    }

    /// Whether the file of one of the commit's findings is on disk with other bytes.
    fn has_changed(&self, finding: &Finding) -> bool {
        let (file, files) = (
            paths::join(&self.scope.cwd, Path::new(&*finding.path)),
            &self.scope.files,
        );
        self.commit
            .item(&file)
            .is_some_and(|item| !files.holds_blob(&file, item.id))
    }
}

/// A clash does, and so may an `allow` comment for a clash that is gone.
fn turns_on_rivals(finding: &Finding) -> bool {
    [NAME_COLLISION.id, SUPPRESSION_UNUSED.id].contains(&finding.rule)
}

//! Which files of a skill are not reported on, and which are never rewritten.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::writable;
use crate::check::engine::{Outcome, Subject};
use crate::check::{Change, Finding, Severity};
use crate::fs::{Disk, Files, paths};
use crate::git::Ignores;
use crate::rules::mentions::reach;
use crate::rules::path_refs;
use crate::scope::config::FILE;
use crate::scope::{Configs, Scope};
use crate::workspace::{BODY, Location};

/// Holds a check to what the config excludes and git ignores.
pub struct Bounds<'a> {
    scope: &'a Scope,
    configs: &'a Configs,
    ignores: Ignores,
}

impl<'a> Bounds<'a> {
    pub fn new(scope: &'a Scope, configs: &'a Configs) -> Self {
        Self {
            scope,
            configs,
            ignores: Ignores::default(),
        }
    }

    /// `skill` is its locations, and it is shown at the first.
    pub fn apply(&self, skill: &[Location], outcome: &mut Outcome) {
        if !self.configs.is_empty() {
            self.drop_excluded(&skill[0], outcome);
        }
        self.withhold_fixes(skill, outcome);
    }

    /// Drops the findings in references that nothing leads an agent to, and gives those files as
    /// reports name them. A file that was named on the command line keeps its findings.
    pub fn set_aside(&self, subject: &Subject<'_>, outcome: &mut Outcome) -> Vec<String> {
        let skill = subject.item;
        // A house standard has its own rules for such files.
        if subject.profile.is_house() || outcome.findings.is_empty() {
            return Vec::new();
        }
        let mut unreferenced = HashSet::new();
        let body = self.scope.show(&subject.shown_at.join(&skill.body.path));
        if outcome.findings.iter().any(|finding| *finding.path != body) {
            let changes: Vec<&Change> = outcome
                .fixes
                .values()
                .flat_map(|fix| &fix.changes)
                .collect();
            for path in reach::unreferenced_once_fixed(skill, &changes) {
                let folders = [subject.shown_at, &skill.location.folder, skill.folder()];
                if !folders
                    .iter()
                    .any(|folder| self.scope.extent.names(&folder.join(path)))
                {
                    unreferenced.insert(self.scope.show(&subject.shown_at.join(path)));
                }
            }
        }
        // People read a README, so it follows a rename too.
        let is_mended_in_readme = |finding: &Finding| {
            finding.severity > Severity::Note
                && path_refs::is_readme(Path::new(&*finding.path))
                && outcome.fixes.contains_key(&finding.fingerprint)
        };
        let dropped = outcome.findings.extract_if(.., |finding| {
            unreferenced.contains(&*finding.path) && !is_mended_in_readme(finding)
        });
        dropped.map(|finding| finding.path.to_string()).collect()
    }

    fn drop_excluded(&self, own: &Location, outcome: &mut Outcome) {
        let raised = outcome.findings.len();
        outcome.findings.retain(|finding| {
            let file = paths::join(&self.scope.cwd, Path::new(&*finding.path));
            !self.configs.excludes(&file)
        });
        if outcome.findings.len() < raised {
            let skill = self.scope.show(&own.folder);
            let sentence = format!("{skill}: the files in it that {FILE} excludes.");
            outcome.unmeasured.push(sentence);
        }
    }

    /// Keeps the fixes of the findings that are left, where every file may be changed. The finding
    /// stays, since an agent still reads the file.
    fn withhold_fixes(&self, skill: &[Location], outcome: &mut Outcome) {
        let mut offered = std::mem::take(&mut outcome.fixes);
        let mut reasons = HashMap::new();
        let mut sentences = BTreeSet::new();
        for finding in &mut outcome.findings {
            let Some(fix) = offered.remove(&finding.fingerprint) else {
                continue;
            };
            let objection = fix.changes.iter().find_map(|change| {
                let reason = reasons
                    .entry(change.file().to_owned())
                    .or_insert_with_key(|file| self.reason_to_leave(skill, file));
                Some((change.file(), (*reason)?))
            });
            if let Some((file, reason)) = objection {
                let file = self
                    .scope
                    .show(&skill[0].folder.join(inside(&skill[0], file)));
                sentences.insert(format!("--fix leaves {file} alone: {reason}."));
                finding.fixable = false;
            } else {
                outcome.fixes.insert(finding.fingerprint.clone(), fix);
            }
        }
        outcome.unmeasured.extend(sentences);
    }

    /// Why `file` must not be changed.
    fn reason_to_leave(&self, skill: &[Location], file: &Path) -> Option<&'static str> {
        let own = &skill[0];
        // Only a pending fix has put a file there, and where it came from was judged.
        if !self.scope.files.is_file(file) {
            return None;
        }
        let real = Disk.real_path(file).unwrap_or_else(|_| file.to_owned());
        let inside = inside(own, file);
        let is_excluded = self.configs.excludes(&own.folder.join(inside))
            || self.configs.excludes(&real)
            || (real != file && self.configs.excludes_elsewhere(&real));
        if is_excluded {
            Some("the config excludes it")
        } else if self.is_ignored(own, &real) {
            Some("git ignores it")
        } else if own.kind.is_markdown() && !own.is_skill() && real.ends_with(BODY) {
            Some("it is a link to a skill's body, where the same text means something else")
        } else {
            writable::objection(self.scope, skill, inside, &real)
        }
    }

    fn is_ignored(&self, own: &Location, real: &Path) -> bool {
        if !self.scope.extent.respects_gitignore
            || !self.scope.files.is_ignored(real)
            || self.scope.extent.names(real)
        {
            return false;
        }
        let folder = own.real_folder();
        if own.is_linked() || !real.starts_with(folder) {
            return true;
        }
        // The skill was read at its own path, so patterns that cover all of it do not count.
        self.ignores.covers_below(folder, real) && !self.ignores.covers_below(folder, &own.file)
    }
}

/// The path of `file` from the item's folder, or the whole of it if it lies elsewhere.
fn inside<'f>(item: &Location, file: &'f Path) -> &'f Path {
    file.strip_prefix(item.real_folder()).unwrap_or(file)
}

//! Running the checks of `skills lint` on a whole root, or on some of its skills.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::items::WatchedItem;
use super::roots;
use super::watch::Watch;
use crate::check::known::Known;
use crate::check::{Finding, Severity};
use crate::exit::Answer;
use crate::fs::paths;
use crate::git::{Id, Snapshot};
use crate::machine::Machine;
use crate::runner::since::Since;
use crate::runner::{self, Runner};
use crate::scope::{Paths, Scope, Selection};

/// What one check gave.
pub struct Survey {
    pub root: PathBuf,
    /// The errors and the warnings, with paths from the root.
    pub findings: Vec<Finding>,
    /// The folders of the skills that were checked alone. `None` if everything was.
    pub only: Option<Vec<PathBuf>>,
    /// `None` where there was nothing to search.
    searched: Option<(Scope, Selection)>,
}

impl Survey {
    /// Everything under `root`, with the stamps that its findings hold for.
    pub fn whole(machine: &Machine, root: &Path) -> Answer<(Self, Watch)> {
        let starts = roots::starts(machine, root);
        let Some((scope, selection)) = search(machine, root, &starts)? else {
            let watch = Watch::new(root, starts, Vec::new(), &BTreeSet::new());
            let survey = Self {
                root: root.to_owned(),
                findings: Vec::new(),
                only: None,
                searched: None,
            };
            return Ok((survey, watch));
        };
        let locations = selection.workspace.items().into_iter().flatten();
        let folders = locations
            .map(|location| location.folder.as_path())
            .collect();
        let watch = Watch::new(root, starts, stamp(&selection, root), &folders);
        Ok((Self::run(scope, selection, None), watch))
    }

    /// These `skills` alone, with their new stamps. `None` if others may be affected too.
    pub fn alone(
        machine: &Machine,
        root: &Path,
        skills: &[&WatchedItem],
    ) -> Option<(Self, Vec<WatchedItem>)> {
        runner::join_the_pool();
        let mut bodies = Vec::new();
        for skill in skills {
            bodies.extend(skill.bodies()?);
        }
        let mut scope = scope(machine, root, bodies).ok()?;
        scope.extent.is_skills_alone = true;
        let selection = scope.select().ok()?;
        // Both are in order of path.
        let stamped = stamp(&selection, root);
        let mut pairs = stamped.iter().zip(skills);
        if stamped.len() != skills.len() || !pairs.all(|(now, earlier)| now.stands_in_for(earlier))
        {
            return None;
        }
        let folders = skills.iter().map(|skill| skill.path.clone()).collect();
        Some((Self::run(scope, selection, Some(folders)), stamped))
    }

    /// The stamps are taken first, so that a file which changes meanwhile is checked again.
    fn run(scope: Scope, selection: Selection, only: Option<Vec<PathBuf>>) -> Self {
        let nothing = Known::default();
        let runner = Runner::new(
            &scope,
            &selection.configs,
            &selection.workspace,
            None,
            &nothing,
        );
        let mut findings = runner.run().findings;
        findings.retain(|finding| finding.severity >= Severity::Warning);
        Self {
            root: scope.cwd.clone(),
            findings,
            only,
            searched: Some((scope, selection)),
        }
    }

    /// Those of the `findings` that `commit` does not have.
    pub fn less_those_of(&self, commit: Id, findings: Vec<Finding>) -> Vec<Finding> {
        if let Some((scope, selection)) = &self.searched
            && !findings.is_empty()
            && let Ok(snapshot) = Snapshot::of(&scope.cwd, &commit.to_string())
        {
            let known = Since::new(scope, selection, &Arc::new(snapshot)).known(None);
            return known.less_known(findings);
        }
        findings
    }
}

/// What the `starts` under `root` hold. `None` if none of them is there.
pub fn search(
    machine: &Machine,
    root: &Path,
    starts: &[PathBuf],
) -> Answer<Option<(Scope, Selection)>> {
    let present: Vec<PathBuf> = starts
        .iter()
        .filter(|start| start.exists())
        .cloned()
        .collect();
    if present.is_empty() {
        return Ok(None);
    }
    let scope = scope(machine, root, present)?;
    let selection = scope.select()?;
    Ok(Some((scope, selection)))
}

/// As for `skills lint PATHS` in `root`, wherever the hook was started.
fn scope(machine: &Machine, root: &Path, paths: Vec<PathBuf>) -> Answer<Scope> {
    let mut there = Machine::default();
    there.cwd = root.to_owned();
    there.home.clone_from(&machine.home);
    let given = Paths {
        paths,
        ..Paths::default()
    };
    let mut scope = Scope::new(&there, &given)?;
    // A fingerprint takes its path from here, and must be the same whichever paths are given.
    scope.extent.project = paths::checkout_root(root).unwrap_or(root).to_owned();
    Ok(scope)
}

fn stamp(selection: &Selection, root: &Path) -> Vec<WatchedItem> {
    let workspace = &selection.workspace;
    let items = workspace.items().into_par_iter();
    items
        .filter_map(|locations| WatchedItem::of(workspace, locations, root))
        .collect()
}

//! `skills lint`: every rule of a profile, over every skill found.

mod baseline;
pub mod engine;
pub mod example;
pub mod finding;
mod fix;
mod invocation;
pub mod profile;
pub mod prose;
pub mod registry;
pub mod repair;
pub mod rule;
pub mod rules;
pub mod shape;
pub mod suppress;
mod sweep;
mod targets;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

pub use self::finding::Finding;
pub use self::profile::Profile;
pub use self::rule::{Evidence, Rule, Severity};
use self::sweep::Sweep;
use crate::exit::{Answer, Exit};
use crate::git::Snapshot;
use crate::scope::Scope;
use crate::skill::Disk;
use crate::{edit, paths};

#[derive(Default)]
pub struct Request<'a> {
    pub profile: Option<&'static Profile>,
    pub baseline: Option<&'a Path>,
    pub write_baseline: Option<&'a Path>,
    pub new_since: Option<&'a str>,
    pub fix: bool,
    /// Work the fixes out, and write nothing.
    pub diff: bool,
    pub strict: bool,
}

#[derive(Default, Serialize)]
pub struct Report {
    pub version: u32,
    pub root: String,
    pub skills: usize,
    pub profiles: BTreeSet<&'static str>,
    pub findings: Vec<Finding>,
    /// Silenced by `allow` comments.
    pub suppressed: usize,
    /// Left out because the baseline or the earlier commit has them.
    pub known: usize,
    pub fixed: Vec<String>,
    pub unmeasured: Vec<String>,
    /// What `--fix` would change, where only that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

impl Report {
    pub fn exit(&self, request: &Request<'_>) -> Exit {
        let gate = if request.strict { Severity::Warning } else { Severity::Error };
        Exit::gate(self.findings.iter().any(|finding| finding.severity >= gate))
    }
}

pub fn run(scope: &Scope, request: &Request<'_>) -> Answer<Report> {
    let sweep = Sweep::new(scope, request.profile);
    let (found, unsearched) = scope.skills()?;
    let mut known = request.baseline.map(|file| baseline::read(scope, file)).transpose()?.unwrap_or_default();
    if let Some(revision) = request.new_since {
        let then = Snapshot::of(scope.common_folder(), revision)?;
        known.extend(
            sweep.over(&then, &scope.search(&then)).findings.into_iter().map(|finding| finding.fingerprint),
        );
        then.was_read_whole()?;
    }

    let (mut fixed, mut diff) = (Vec::new(), request.diff.then(String::new));
    if request.fix || request.diff {
        let mut repairs: Vec<fix::Repair> =
            found.skills().par_iter().flat_map_iter(|sites| fix::plan(&sweep, sites, &known)).collect();
        // Two skills can share one file through a link.
        let mut seen = HashSet::new();
        repairs.retain(|repair| seen.insert(repair.file.clone()));
        for repair in repairs {
            let shown = scope.show(&repair.file);
            if let Some(diff) = &mut diff {
                *diff += &edit::unified_diff(&shown, Some(&repair.before), Some(&repair.after));
            } else {
                fix::write(&repair, &shown)?;
                fixed.push(shown);
            }
        }
    }

    let mut report =
        Report { version: 1, root: paths::show(&scope.here), fixed, diff, ..sweep.over(&Disk, &found) };
    let raised = report.findings.len();
    match request.write_baseline {
        Some(file) => baseline::write(scope, file, &std::mem::take(&mut report.findings))?,
        None => report.findings.retain(|finding| !known.contains(&finding.fingerprint)),
    }
    report.known = raised - report.findings.len();
    let profiles: Vec<&Profile> = report.profiles.iter().filter_map(|name| registry::profile(name)).collect();
    let general = profiles.iter().flat_map(|profile| profile.unmeasured());
    let is_run = |id: &str| {
        profiles.iter().flat_map(|profile| profile.settings()).any(|setting| setting.rule.id == id)
    };
    let off = scope.config.levels.iter().filter_map(|(id, level)| match (level, is_run(id)) {
        (None, true) => Some(format!("`{id}` is switched off.")),
        (Some(_), false) => {
            Some(format!("`{id}` has a level in the config, but is in no profile of this run."))
        }
        _ => None,
    });
    let mut seen = HashSet::new();
    report.unmeasured = general
        .chain(off)
        .chain(unsearched)
        .chain(report.unmeasured)
        .filter(|it| seen.insert(it.clone()))
        .collect();
    Ok(report)
}

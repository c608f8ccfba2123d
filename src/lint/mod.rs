//! `skills lint`: every rule of a profile, over every item found.

mod baseline;
mod ci;
pub mod command;
mod fix;
mod source_line;
pub mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use crate::check::known::Known;
use crate::check::{Finding, Profile, Severity};
use crate::exit::Answer;
use crate::format::count;
use crate::fs::{Files, paths};
use crate::git::Snapshot;
use crate::output::{Gate, Unmeasured};
use crate::rules::reading::FILE_UNREADABLE;
use crate::runner::Runner;
use crate::runner::since::Since;
use crate::scope::config::{self, Config};
use crate::scope::{Scope, Selection};
use crate::standards::REGISTRY;
use crate::workspace::search::set_aside_sentence;

/// The version of the JSON record.
const RECORD_VERSION: u32 = 1;

/// What a run is asked to do.
#[derive(Default)]
pub struct Request<'a> {
    /// `None` leaves it to the config, and then to where each skill sits.
    pub profile: Option<&'static Profile>,
    pub baseline: Option<&'a Path>,
    pub write_baseline: Option<&'a Path>,
    pub new_since: Option<&'a str>,
    pub fix: bool,
    /// Work the fixes out, and write nothing.
    pub diff: bool,
}

/// The report, and the JSON record.
#[derive(Serialize)]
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
    /// The files that `--fix` wrote.
    pub fixed: Vec<String>,
    pub unmeasured: Unmeasured,
    /// What `--fix` would change, where only that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

impl Report {
    /// An error fails the gate, and when it is `strict` so does a warning.
    pub fn gate(&self, strict: bool) -> Gate<'_> {
        let least = if strict {
            Severity::Warning
        } else {
            Severity::Error
        };
        Gate {
            failed: self
                .findings
                .iter()
                .any(|finding| finding.severity >= least),
            unmeasured: &self.unmeasured,
        }
    }
}

pub fn run(scope: &Scope, request: &Request<'_>) -> Answer<Report> {
    let mut selection = scope.select()?;
    let known = known_findings(scope, &mut selection, request)?;
    let runner = Runner::new(
        scope,
        &selection.configs,
        &selection.workspace,
        request.profile,
        &known,
    );

    let mut items = runner.check_each();
    let with_fixes = items.iter().filter(|item| !item.outcome.fixes.is_empty());
    let fixable: Vec<_> = with_fixes.map(|item| item.locations).collect();
    let diff = request
        .diff
        .then(|| fix::diff(&fix::plan(&runner, &fixable), scope));
    let mut fixed = Vec::new();
    if request.fix && !request.diff && !fixable.is_empty() {
        let names = runner.names_of(&fixable);
        fixed = fix::write(&fix::plan(&runner, &fixable), scope)?;
        // A name that a fix brings to light bears on the other skills too.
        if runner.names_of(&fixable) != names {
            items = runner.check_each();
        }
    }
    let mut results = runner.finish(items, !fixed.is_empty());
    // No profile ran, so there was no other kind of item to judge either.
    if results.profiles.is_empty() {
        scope.require_skills(&selection)?;
    }
    if let Some(file) = request.write_baseline {
        let findings = std::mem::take(&mut results.findings);
        baseline::write(scope, file, &findings)?;
        results.known = findings.len();
    }

    let mut unmeasured = unmeasured_by_profiles(scope, &selection, &results.profiles);
    unmeasured
        .unread
        .extend(unread_files(scope, &selection, &results.findings));
    // One sentence names all that was set aside, in place of the search's own.
    let of_search = set_aside_sentence(&selection.samples, None, &scope.cwd);
    let unreferenced = describe_unreferenced(&results.unreferenced);
    unmeasured.extend(set_aside_sentence(
        &selection.samples,
        unreferenced,
        &scope.cwd,
    ));
    let mut gaps = selection.unmeasured;
    gaps.particular
        .retain(|gap| Some(gap) != of_search.as_ref());
    unmeasured.merge(gaps);
    unmeasured.merge(results.unmeasured);
    unmeasured.dedup();
    Ok(Report {
        version: RECORD_VERSION,
        root: paths::show(&scope.cwd),
        skills: results.skills,
        profiles: results.profiles,
        findings: results.findings,
        suppressed: results.suppressed,
        known: results.known,
        fixed,
        unmeasured,
        diff,
    })
}

fn describe_unreferenced(files: &BTreeSet<String>) -> Option<String> {
    let first = files.first()?;
    let files = count(files.len(), "file");
    Some(format!(
        "the findings in {files} that nothing leads an agent to, such as {first}"
    ))
}

/// What the baseline holds, and what the earlier commit already had.
fn known_findings(
    scope: &Scope,
    selection: &mut Selection,
    request: &Request<'_>,
) -> Answer<Known> {
    let mut known = match request.baseline {
        Some(file) => baseline::read(scope, file)?,
        None => Known::default(),
    };
    if let Some(revision) = request.new_since {
        let commit = Arc::new(Snapshot::of(scope.common_folder(), revision)?);
        let since = Since::new(scope, selection, &commit);
        known.merge(since.known(request.profile));
        let mut unmeasured = selection.unmeasured.clone();
        since.excuse_unchanged(&mut unmeasured);
        selection.unmeasured = unmeasured;
        commit.was_read_whole()?;
    }
    Ok(known)
}

/// The files that are there, and whose only finding is a mild one for not being read.
fn unread_files(scope: &Scope, selection: &Selection, findings: &[Finding]) -> Vec<String> {
    let mut sentences = Vec::new();
    for finding in findings
        .iter()
        .filter(|finding| finding.rule == FILE_UNREADABLE.id)
    {
        let file = paths::join(&scope.cwd, Path::new(&*finding.path));
        let is_tolerated = selection
            .configs
            .of(&file)
            .levels
            .contains_key(finding.rule);
        if finding.severity < Severity::Error && !is_tolerated && scope.files.kind(&file).is_ok() {
            sentences.push(format!("{}: {}.", finding.path, finding.message));
        }
    }
    sentences
}

/// What the profiles that ran do not measure, and the configs' levels that affect that.
fn unmeasured_by_profiles(
    scope: &Scope,
    selection: &Selection,
    names: &BTreeSet<&str>,
) -> Unmeasured {
    let profiles: Vec<&Profile> = names
        .iter()
        .filter_map(|name| REGISTRY.profile(name))
        .collect();
    let mut sentences = Unmeasured {
        standing: profiles
            .iter()
            .flat_map(|profile| profile.unmeasured())
            .collect(),
        ..Unmeasured::default()
    };
    let mut in_force = BTreeMap::new();
    for skill in selection.workspace.found.skills() {
        let config = selection.configs.of(&skill[0].folder);
        in_force.insert(config.folder.as_deref(), config);
    }
    for (folder, config) in &in_force {
        let file = match folder {
            Some(folder) if in_force.len() > 1 => Some(scope.show(&folder.join(config::FILE))),
            _ => None,
        };
        sentences.extend(unmeasured_by_levels(config, file.as_deref(), &profiles));
    }
    sentences
}

/// `file` names the config, where the run has more than one.
fn unmeasured_by_levels(config: &Config, file: Option<&str>, profiles: &[&Profile]) -> Vec<String> {
    let mut sentences = Vec::new();
    for (id, level) in &config.levels {
        let mut settings = profiles.iter().flat_map(|profile| &profile.settings);
        let is_in_a_profile = settings.any(|setting| setting.rule.id == *id);
        if level.is_none() && is_in_a_profile {
            sentences.push(match file {
                Some(file) => format!("`{id}` is switched off in {file}."),
                None => format!("`{id}` is switched off."),
            });
        } else if level.is_some() && !is_in_a_profile {
            let file = file.unwrap_or("the config");
            sentences.push(format!(
                "`{id}` has a level in {file}, but is in no profile of this run."
            ));
        }
    }
    sentences
}

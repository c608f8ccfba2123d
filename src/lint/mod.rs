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

use self::fix::record::Step;
use self::fix::{Planner, Withheld};
use crate::check::known::{Known, digest_in};
use crate::check::{Finding, Profile, Severity};
use crate::exit::Answer;
use crate::format::count;
use crate::fs::{Files, paths};
use crate::git::Snapshot;
use crate::output::{Gate, Unmeasured};
use crate::rules::reading::FILE_UNREADABLE;
use crate::runner::since::Since;
use crate::runner::{self, Results, Runner};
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
    pub unsafe_fixes: bool,
}

/// A finding, with its fix.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    #[serde(flatten)]
    pub finding: Finding,
    /// Whether its changes are made only with `--unsafe-fixes`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unsafe_fix: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Step>,
}

/// The report, and the JSON record.
#[derive(Serialize)]
pub struct Report {
    pub version: u32,
    pub root: String,
    pub skills: usize,
    pub profiles: BTreeSet<&'static str>,
    #[serde(rename = "findings")]
    pub rows: Vec<Row>,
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
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.rows.iter().map(|row| &row.finding)
    }

    /// An error fails the gate, and when it is `strict` so does a warning.
    pub fn gate(&self, strict: bool) -> Gate<'_> {
        let least = if strict {
            Severity::Warning
        } else {
            Severity::Error
        };
        Gate {
            failed: self.findings().any(|finding| finding.severity >= least),
            unmeasured: &self.unmeasured,
        }
    }
}

/// Makes the fixes that are asked for. The report is that of a fresh run after them.
pub fn run(scope: &mut Scope, request: &Request<'_>) -> Answer<Report> {
    runner::join_the_pool();
    if !request.fix && !request.diff {
        return check(scope, request, &Withheld::new());
    }
    let known = known_findings(scope, &mut scope.select()?, request)?;
    let planner = Planner {
        scope,
        profile: request.profile,
        known: &known,
        takes_unsafe: request.unsafe_fixes,
    };
    let plan = planner.plan()?;
    if request.diff {
        let diff = Some(fix::patch::of(&plan, scope));
        let report = check(scope, request, &plan.withheld)?;
        return Ok(Report { diff, ..report });
    }
    let written = fix::write::all(&plan, scope)?;
    scope.files = Arc::new(scope.files.read_afresh());
    let mut report = check(scope, request, &plan.withheld)?;
    report.fixed = written.fixed;
    report.unmeasured.extend(written.left);
    Ok(report)
}

fn check(scope: &Scope, request: &Request<'_>, withheld: &Withheld) -> Answer<Report> {
    let mut selection = scope.select()?;
    let known = known_findings(scope, &mut selection, request)?;
    let (configs, workspace) = (&selection.configs, &selection.workspace);
    let mut results = Runner::new(scope, configs, workspace, request.profile, &known).run();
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
    let rows = take_rows(&mut results, withheld, scope);
    unmeasured.merge(results.unmeasured);
    unmeasured.dedup();
    // The run ends with the report, and would only wait for each item to be freed.
    std::mem::forget(selection.workspace);
    Ok(Report {
        version: RECORD_VERSION,
        root: paths::show(&scope.cwd),
        skills: results.skills,
        profiles: results.profiles,
        rows,
        suppressed: results.suppressed,
        known: results.known,
        fixed: Vec::new(),
        unmeasured,
        diff: None,
    })
}

/// Each finding with its fix. Of one that was `withheld`, the results say why.
fn take_rows(results: &mut Results, withheld: &Withheld, scope: &Scope) -> Vec<Row> {
    let mut steps = fix::record::steps(&results.fixes, scope);
    let mut rows = Vec::with_capacity(results.findings.len());
    for mut finding in std::mem::take(&mut results.findings) {
        let mut changes = steps.remove(&finding.fingerprint).unwrap_or_default();
        if let Some(reason) = withheld.get(digest_in(&finding.fingerprint)) {
            let sentence = format!("--fix leaves {} to you: {reason}.", finding.place());
            results.unmeasured.push(sentence);
            finding.fixable = false;
            changes.clear();
        }
        rows.push(Row {
            unsafe_fix: !finding.fixable && !changes.is_empty(),
            finding,
            changes,
        });
    }
    rows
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

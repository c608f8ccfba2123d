//! `skills lint`: every rule of a profile, over every skill found. Also `skills rules`.

mod audience;
mod baseline;
mod bounds;
mod ci;
pub mod command;
mod commands;
mod fix;
mod manifests;
mod reference;
pub mod renames;
pub mod rules_command;
mod runner;
pub mod since;
mod source_line;
pub mod text;
mod writable;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use self::runner::Runner;
use self::since::Since;
use crate::check::known::Known;
use crate::check::{Finding, Profile, Registry, Severity};
use crate::exit::Answer;
use crate::fs::{Files, paths};
use crate::git::Snapshot;
use crate::output::{Gate, Unmeasured};
use crate::rules::reading::FILE_UNREADABLE;
use crate::scope::config::{self, Config};
use crate::scope::{Scope, Skills};
use crate::skill::scan::set_aside_sentence;
use crate::{rules, standards};

/// The loader profiles, and then the standards.
pub static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    Registry::new(
        rules::profiles::all()
            .chain(standards::profiles())
            .collect(),
    )
});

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
    let mut skills = scope.skills_if_any()?;
    let known = known_findings(scope, &mut skills, request)?;
    let runner = Runner::new(scope, &skills.configs, request.profile, &known);
    let files = &*scope.files;

    let mut run = runner.check_each(files, &skills.selection);
    if request.diff {
        run.report.diff = Some(fix::diff(&fix::plan(&runner, &run.fixable), scope));
    } else if request.fix && !run.fixable.is_empty() {
        let names = runner.names_of(files, &run.fixable);
        let fixed = fix::write(&fix::plan(&runner, &run.fixable), scope)?;
        // A name that a fix brings to light bears on the other skills too.
        if runner.names_of(files, &run.fixable) != names {
            drop(run);
            run = runner.check_each(files, &skills.selection);
        }
        run.report.fixed = fixed;
    }
    let unled = bounds::describe_unled(&run.unled);
    let mut report = runner.finish(files, &skills.selection, run);
    // No profile ran, so there was no manifest to judge either.
    if report.profiles.is_empty() {
        scope.require_some(&skills)?;
    }
    if let Some(file) = request.write_baseline {
        let findings = std::mem::take(&mut report.findings);
        baseline::write(scope, file, &findings)?;
        report.known = findings.len();
    }

    let mut unmeasured = unmeasured_by_profiles(scope, &skills, &report.profiles);
    unmeasured
        .unread
        .extend(unread_files(scope, &skills, &report.findings));
    // One sentence names all that was set aside, in place of the search's own.
    let of_search = set_aside_sentence(&skills.samples, None, &scope.cwd);
    unmeasured.extend(set_aside_sentence(&skills.samples, unled, &scope.cwd));
    let mut gaps = skills.unmeasured;
    gaps.particular
        .retain(|gap| Some(gap) != of_search.as_ref());
    unmeasured.merge(gaps);
    unmeasured.merge(std::mem::take(&mut report.unmeasured));
    unmeasured.dedup();
    Ok(Report {
        version: RECORD_VERSION,
        root: paths::show(&scope.cwd),
        unmeasured,
        ..report
    })
}

/// What the baseline holds, and what the earlier commit already had.
fn known_findings(scope: &Scope, skills: &mut Skills, request: &Request<'_>) -> Answer<Known> {
    let mut known = match request.baseline {
        Some(file) => baseline::read(scope, file)?,
        None => Known::default(),
    };
    if let Some(revision) = request.new_since {
        let commit = Snapshot::of(scope.common_folder(), revision)?;
        let since = Since::new(scope, skills, &commit);
        known.merge(since.known(request.profile));
        let mut unmeasured = skills.unmeasured.clone();
        since.excuse_unchanged(&mut unmeasured);
        skills.unmeasured = unmeasured;
        commit.was_read_whole()?;
    }
    Ok(known)
}

/// The files that are there, and whose only finding is a mild one for not being read.
fn unread_files(scope: &Scope, skills: &Skills, findings: &[Finding]) -> Vec<String> {
    let mut sentences = Vec::new();
    for finding in findings
        .iter()
        .filter(|finding| finding.rule == FILE_UNREADABLE.id)
    {
        let file = paths::join(&scope.cwd, Path::new(&*finding.path));
        let is_tolerated = skills.configs.of(&file).levels.contains_key(finding.rule);
        if finding.severity < Severity::Error && !is_tolerated && scope.files.kind(&file).is_ok() {
            sentences.push(format!("{}: {}.", finding.path, finding.message));
        }
    }
    sentences
}

/// What the profiles that ran do not measure, and the configs' levels that affect that.
fn unmeasured_by_profiles(scope: &Scope, skills: &Skills, names: &BTreeSet<&str>) -> Unmeasured {
    let profiles: Vec<&Profile> = names
        .iter()
        .filter_map(|name| REGISTRY.profile(name))
        .collect();
    let mut sentences = Unmeasured {
        standing: profiles.iter().flat_map(|it| it.unmeasured()).collect(),
        ..Unmeasured::default()
    };
    let mut in_force = BTreeMap::new();
    for skill in skills.selection.found.skills() {
        let config = skills.configs.of(&skill[0].folder);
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

/// Reads the value of `--profile`.
fn profile_parser() -> impl TypedValueParser<Value = &'static Profile> {
    PossibleValuesParser::new(REGISTRY.profile_names())
        .try_map(|name| REGISTRY.profile(&name).ok_or("there is no such profile"))
}

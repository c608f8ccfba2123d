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
mod targets;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use self::engine::{Engine, Outcome};
pub use self::finding::Finding;
pub use self::profile::Profile;
use self::rule::Rival;
pub use self::rule::{Evidence, Rule, Severity};
use crate::exit::{Answer, Exit};
use crate::git::Snapshot;
use crate::scope::Scope;
use crate::skill::discover::Found;
use crate::skill::{Disk, Files, Reader, Site, Skill, Standing};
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
    let run = Run {
        engine: Engine { scope, project: scope.project() },
        profile: request.profile.or(scope.config.profile),
    };
    let (found, unsearched) = scope.skills()?;
    let mut known = request.baseline.map(|file| baseline::read(scope, file)).transpose()?.unwrap_or_default();
    if let Some(revision) = request.new_since {
        let then = Snapshot::of(scope.common_folder(), revision)?;
        known.extend(
            run.over(&then, &scope.search(&then)).findings.into_iter().map(|finding| finding.fingerprint),
        );
        then.was_read_whole()?;
    }

    let (mut fixed, mut diff) = (Vec::new(), request.diff.then(String::new));
    if request.fix || request.diff {
        let mut repairs: Vec<fix::Repair> =
            found.skills().par_iter().flat_map_iter(|sites| fix::plan(&run, sites, &known)).collect();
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
        Report { version: 1, root: paths::show(&scope.here), fixed, diff, ..run.over(&Disk, &found) };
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

struct Run<'a> {
    engine: Engine<'a>,
    /// `None` leaves it to where each skill sits.
    profile: Option<&'static Profile>,
}

#[derive(Default)]
struct Checked<'a> {
    outcome: Outcome,
    profiles: Vec<&'static str>,
    /// Each namespace that the skill is in, with a name that it answers to there.
    names: Vec<(&'a Path, String)>,
}

impl Run<'_> {
    fn over(&self, files: &dyn Files, found: &Found) -> Report {
        let skills = found.skills();
        let mut report = Report::default();
        let mut claims: Vec<(&Path, String, usize)> = Vec::new();
        // In batches, so that only findings and names outlive their skill.
        let mut outcomes: Vec<(Vec<Finding>, usize)> = Vec::with_capacity(skills.len());
        for batch in skills.chunks(2048) {
            for mut checked in
                batch.par_iter().map(|sites| self.check(files, sites, None)).collect::<Vec<_>>()
            {
                let index = outcomes.len();
                claims.extend(checked.names.into_iter().map(|(namespace, name)| (namespace, name, index)));
                report.skills += usize::from(skills[index].iter().any(|site| self.is_skill(site)));
                report.profiles.extend(checked.profiles);
                report.unmeasured.extend(checked.outcome.unmeasured);
                checked.outcome.findings.shrink_to_fit();
                outcomes.push((checked.outcome.findings, checked.outcome.suppressed));
            }
        }
        // Skills that were not asked for can still take a name.
        let beside = self.engine.scope.beside(files, found);
        let skills = [skills, beside.skills()].concat();
        let unasked = |index: usize| {
            let site = &skills[index][0];
            let reader = self.profile_for(site).reader;
            rules::names::answers_to(&Skill::load(files, site, reader), reader)
                .into_iter()
                .map(move |name| (site.namespace(), name, index))
        };
        claims.par_extend((outcomes.len()..skills.len()).into_par_iter().flat_map_iter(unasked));
        let again: Vec<(usize, Rival)> =
            self.rivals(&skills, claims).into_iter().filter(|(index, _)| *index < outcomes.len()).collect();
        let check_again =
            |(index, rival): (usize, Rival)| (index, self.check(files, skills[index], Some(&rival)).outcome);
        for (index, outcome) in again.into_par_iter().map(check_again).collect::<Vec<_>>() {
            outcomes[index] = (outcome.findings, outcome.suppressed);
        }
        report.suppressed = outcomes.iter().map(|(_, suppressed)| suppressed).sum();
        report.findings.reserve_exact(outcomes.iter().map(|(findings, _)| findings.len()).sum());
        report.findings.extend(outcomes.into_iter().flat_map(|(findings, _)| findings));
        report
            .findings
            .par_sort_unstable_by(|a, b| (a.order(), &a.fingerprint).cmp(&(b.order(), &b.fingerprint)));
        report
    }

    /// For each name claimed twice, every claimant but the one that has most right to it.
    fn rivals(&self, skills: &[&[Site]], mut claims: Vec<(&Path, String, usize)>) -> HashMap<usize, Rival> {
        let file = |index: usize| skills[index][0].file.as_os_str();
        claims.par_sort_unstable_by(|a, b| {
            (&a.1, a.0.as_os_str(), file(a.2)).cmp(&(&b.1, b.0.as_os_str(), file(b.2)))
        });
        claims.dedup();
        let mut rivals = HashMap::new();
        for contest in claims.chunk_by(|a, b| a.1 == b.1 && a.0 == b.0).filter(|contest| contest.len() > 1) {
            let (_, name, owner) = contest
                .iter()
                .find(|(_, name, index)| skills[*index][0].name() == *name)
                .unwrap_or(&contest[0]);
            for (_, _, index) in contest.iter().filter(|(_, _, index)| index != owner) {
                rivals.insert(
                    *index,
                    Rival { name: name.clone(), folder: self.engine.scope.show(&skills[*owner][0].folder) },
                );
            }
        }
        rivals
    }

    fn profile_for(&self, site: &Site) -> &'static Profile {
        self.profile.unwrap_or_else(|| registry::default_profile(site.agent()))
    }

    fn is_skill(&self, site: &Site) -> bool {
        !site.is_misnamed()
            && (site.standing != Standing::Nested || self.profile_for(site).reader == Reader::Codex)
    }

    /// A skill that links put before two agents is checked for both, and a fault is given once, at its worst.
    fn check<'s>(&self, files: &dyn Files, sites: &'s [Site], rival: Option<&Rival>) -> Checked<'s> {
        let mut checked = Checked::default();
        let has_agent = sites.iter().any(|site| site.home.is_some());
        for site in sites.iter().filter(|site| site.home.is_some() == has_agent) {
            let profile = self.profile_for(site);
            let skill = Skill::load(files, site, profile.reader);
            if self.is_skill(site) && site.standing != Standing::TooDeep {
                let names = rules::names::answers_to(&skill, profile.reader);
                checked.names.extend(names.into_iter().map(|name| (site.namespace(), name)));
            }
            let outcome = self.engine.check(&skill, profile, rival, &sites[0].folder);
            checked.outcome.merge(outcome);
            checked.profiles.push(profile.name);
        }
        checked
    }
}

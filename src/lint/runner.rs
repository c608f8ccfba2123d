//! Checking every skill found, and the names that they contest.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Report;
use super::audience::{Audience, View};
use super::bounds::Bounds;
use super::manifests::ManifestRunner;
use crate::agent::Clash;
use crate::check::Profile;
use crate::check::engine::{Engine, Outcome, Subject};
use crate::check::known::Known;
use crate::fs::Files;
use crate::resolve::names::{self, Claim, Rival, Rivals};
use crate::resolve::{self, Fate};

use crate::scope::{Configs, Scope, Selection};
use crate::skill::{Location, SharedListings, Skill};

/// How many skills are checked at once. Only findings and names outlive their batch.
const BATCH: usize = 2048;

/// Checks skills, each under the config and the profile that it calls for. Since it keeps
/// listings, one runner serves one tree of files.
pub struct Runner<'a> {
    scope: &'a Scope,
    configs: &'a Configs,
    /// `None` leaves it to each skill's config, and then to where the skill sits.
    profile: Option<&'static Profile>,
    known: &'a Known,
    bounds: Bounds<'a>,
    listings: SharedListings,
}

/// What checking a selection gave.
pub struct Run<'s> {
    pub report: Report,
    /// The skills that have something for `--fix` to do.
    pub fixable: Vec<&'s [Location]>,
    /// The files whose findings were left out, since nothing leads an agent to them.
    pub unled: BTreeSet<String>,
    claims: Vec<Claim<'s>>,
    /// One for each skill, in order.
    shares: Vec<Share>,
    /// What the manifests add to the report.
    of_manifests: Report,
}

/// What checking one skill, at all of its locations, gave.
#[derive(Default)]
pub struct Checked<'a> {
    pub outcome: Outcome,
    /// False for a file that no agent takes for a skill.
    is_skill: bool,
    profiles: Vec<&'static str>,
    claims: Vec<Claim<'a>>,
    /// The files whose findings were left out, since nothing leads an agent to them.
    unled: Vec<String>,
}

/// What one skill added to a report, so that it can be taken out again.
#[derive(Clone, Copy)]
struct Share {
    is_fixable: bool,
    findings: usize,
    suppressed: usize,
    known: usize,
}

impl<'a> Runner<'a> {
    pub fn new(
        scope: &'a Scope,
        configs: &'a Configs,
        profile: Option<&'static Profile>,
        known: &'a Known,
    ) -> Self {
        Self {
            scope,
            configs,
            profile,
            known,
            bounds: Bounds::new(scope, configs),
            listings: SharedListings::default(),
        }
    }

    pub fn run(&self, files: &dyn Files, selection: &Selection) -> Report {
        self.finish(files, selection, self.check_each(files, selection))
    }

    /// Checks each skill and manifest by itself. [`Runner::finish`] makes a whole report of that.
    pub fn check_each<'s>(&self, files: &dyn Files, selection: &'s Selection) -> Run<'s> {
        // One large marketplace would otherwise keep every thread but one waiting.
        let (of_manifests, run) = rayon::join(
            || self.check_manifests(files, selection),
            || self.check_skills(files, selection),
        );
        Run {
            of_manifests,
            ..run
        }
    }

    fn check_manifests(&self, files: &dyn Files, selection: &Selection) -> Report {
        let manifests = ManifestRunner {
            scope: self.scope,
            configs: self.configs,
            profile: self.profile,
            known: self.known,
        };
        let mut report = Report::default();
        manifests.run(files, &selection.found, &mut report);
        manifests.check_links(files, &selection.found, &mut report);
        report
    }

    fn check_skills<'s>(&self, files: &dyn Files, selection: &'s Selection) -> Run<'s> {
        let skills = selection.found.skills();
        let mut report = Report::default();
        let mut fixable = Vec::new();
        let mut claims = Vec::new();
        let mut unled = BTreeSet::new();
        let mut shares = Vec::with_capacity(skills.len());
        for batch in skills.chunks(BATCH) {
            let results: Vec<Checked<'_>> = batch
                .par_iter()
                // One skill can cost a hundred others, so no thread takes a long run of them.
                .with_max_len(1)
                .map(|skill| self.check(files, skill, &[]))
                .collect();
            for (&skill, checked) in batch.iter().zip(results) {
                let Outcome {
                    findings,
                    unmeasured,
                    suppressed,
                    known,
                    fixes,
                    ..
                } = checked.outcome;
                if !fixes.is_empty() {
                    fixable.push(skill);
                }
                shares.push(Share {
                    is_fixable: !fixes.is_empty(),
                    findings: findings.len(),
                    suppressed,
                    known,
                });
                report.known += known;
                claims.extend(checked.claims);
                unled.extend(checked.unled);
                report.skills += usize::from(checked.is_skill);
                report.profiles.extend(checked.profiles);
                report.suppressed += suppressed;
                report.unmeasured.merge(unmeasured);
                report.findings.extend(findings);
            }
        }

        Run {
            report,
            fixable,
            unled,
            claims,
            shares,
            of_manifests: Report::default(),
        }
    }

    /// Adds what skills mean for each other. If any file was fixed since `run` began, the manifests
    /// and the skills that had fixes are checked again.
    pub fn finish(&self, files: &dyn Files, selection: &Selection, run: Run<'_>) -> Report {
        let (mut report, mut claims) = (run.report, run.claims);
        let (skills, shares) = (selection.found.skills(), run.shares);
        let neighbours = selection.neighbours.skills();
        let neighbours = neighbours.par_iter();
        claims.par_extend(neighbours.flat_map_iter(|it| self.neighbour_claims(files, it)));
        self.check_again(files, &skills, &shares, &names::rivals(claims), &mut report);
        let of_manifests = if report.fixed.is_empty() {
            run.of_manifests
        } else {
            self.check_manifests(files, selection)
        };
        report.profiles.extend(of_manifests.profiles);
        report.known += of_manifests.known;
        report.suppressed += of_manifests.suppressed;
        report.unmeasured.merge(of_manifests.unmeasured);
        report.findings.extend(of_manifests.findings);
        report.findings.par_sort_unstable_by(|a, b| {
            (a.order(), &a.fingerprint).cmp(&(b.order(), &b.fingerprint))
        });
        report
    }

    /// The names that these skills answer to, each with the id of its agent.
    pub fn names_of(&self, files: &dyn Files, skills: &[&[Location]]) -> Vec<Vec<(&str, String)>> {
        let claims = skills.par_iter().map(|it| self.neighbour_claims(files, it));
        claims
            .map(|own| own.into_iter().map(|it| (it.agent, it.name)).collect())
            .collect()
    }

    /// Replaces the findings of each skill that was fixed, or that lost a name to a rival.
    /// The report's findings stand in the order of `skills`, as `shares` counts them.
    fn check_again(
        &self,
        files: &dyn Files,
        skills: &[&[Location]],
        shares: &[Share],
        rivals: &Rivals<'_>,
        report: &mut Report,
    ) {
        let mut stale = Vec::new();
        let mut is_kept = Vec::with_capacity(report.findings.len());
        for (&skill, share) in skills.iter().zip(shares) {
            let rival = rivals.get(skill[0].file.as_os_str());
            let is_stale = rival.is_some() || (share.is_fixable && !report.fixed.is_empty());
            is_kept.extend(std::iter::repeat_n(!is_stale, share.findings));
            if is_stale {
                report.suppressed -= share.suppressed;
                report.known -= share.known;
                stale.push((skill, rival.map_or(&[][..], Vec::as_slice)));
            }
        }
        let mut is_kept = is_kept.into_iter();
        report.findings.retain(|_| is_kept.next() == Some(true));

        let outcomes: Vec<Outcome> = stale
            .par_iter()
            .map(|(skill, rival)| self.check(files, skill, rival).outcome)
            .collect();
        for outcome in outcomes {
            report.suppressed += outcome.suppressed;
            report.known += outcome.known;
            report.unmeasured.merge(outcome.unmeasured);
            report.findings.extend(outcome.findings);
        }
    }

    /// Checks one skill, for every agent that it is judged for.
    pub fn check<'s>(
        &self,
        files: &dyn Files,
        locations: &'s [Location],
        rivals: &[Rival<'_>],
    ) -> Checked<'s> {
        let own = &locations[0];
        let audience = self.audience(own);
        let views = audience.views(locations);
        let mut readings: Vec<(Skill<'_>, Fate)> = Vec::new();
        for view in &views {
            let skill = match readings.first() {
                Some((first, _)) => first.seen_by(view.profile.agent, view.location),
                None => Skill::load(files, view.location, view.profile.agent),
            };
            let skill = skill.sharing(&self.listings);
            let fate = resolve::fate(&skill);
            readings.push((skill, fate));
        }

        let passed_by = audience.passed_by(locations);
        let mut checked = Checked::default();
        let mut subjects = Vec::new();
        for (view, (skill, fate)) in views.iter().zip(&readings) {
            checked.claims.extend(claims(view, skill, fate, own));
            if !view.is_bystander {
                checked.is_skill |= fate.is_skill();
                checked.profiles.push(view.profile.name);
            }
            subjects.push(Subject {
                skill,
                fate,
                profile: audience.profile_for(view, skill),
                rival: rivals.iter().rfind(|rival| rival.agent == skill.agent.id),
                shown_at: &own.folder,
                is_bystander: view.is_bystander,
                passed_by: &passed_by,
            });
        }
        let engine = Engine {
            levels: &self.configs.of(&own.folder).levels,
            known: Some(self.known),
            ..self.scope.engine()
        };
        checked.outcome = engine.check(&subjects);
        if let Some(first) = subjects.first() {
            checked
                .unled
                .extend(self.bounds.set_aside(first, &mut checked.outcome));
        }
        self.bounds.apply(locations, &mut checked.outcome);
        checked
    }

    /// Skills that were not asked for are not judged, but they can still take a name.
    fn neighbour_claims<'s>(&self, files: &dyn Files, locations: &'s [Location]) -> Vec<Claim<'s>> {
        let own = &locations[0];
        let mut all = Vec::new();
        for view in self.audience(own).views(locations) {
            if !view.location.is_misnamed() {
                let skill = Skill::load(files, view.location, view.profile.agent);
                all.extend(claims(&view, &skill, &resolve::fate(&skill), own));
            }
        }
        all
    }

    fn audience(&self, location: &Location) -> Audience<'a> {
        let config = self.configs.of(&location.folder);
        Audience {
            profile: self.profile.or(config.profile),
            agents: &config.agents,
        }
    }
}

/// The names that a skill claims in one view. One that its agent does not load claims none.
fn claims<'s>(
    view: &View<'s>,
    skill: &Skill<'_>,
    fate: &Fate,
    owner: &'s Location,
) -> Vec<Claim<'s>> {
    let agent = skill.agent;
    let is_lost = if agent.is_real() {
        matches!(fate, Fate::NotLoaded(_))
    } else {
        !fate.is_skill()
    };
    if is_lost || agent.names.clash == Clash::BothListed {
        return Vec::new();
    }
    let namespace = view.location.namespace();
    let names = names::answers_to(skill).into_iter();
    names
        .map(|name| Claim {
            agent: agent.id,
            namespace,
            name,
            owner,
        })
        .collect()
}

//! Checking every skill found, and the names that they contest.

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;

use super::engine::{Engine, Outcome};
use super::rule::Rival;
use super::{Profile, Report, registry, rules};
use crate::scope::Scope;
use crate::skill::discover::Found;
use crate::skill::{Files, Site, Skill, Standing};

pub struct Sweep<'a> {
    engine: Engine<'a>,
    /// `None` leaves it to where each skill sits.
    profile: Option<&'static Profile>,
}

#[derive(Default)]
pub struct Checked<'a> {
    pub outcome: Outcome,
    profiles: Vec<&'static str>,
    /// Each namespace that the skill is in, with a name that it answers to there.
    names: Vec<(&'a Path, String)>,
}

/// A namespace, a name in it, and the skill that answers to it.
type Claim<'a> = (&'a Path, String, usize);

impl<'a> Sweep<'a> {
    pub fn new(scope: &'a Scope, profile: Option<&'static Profile>) -> Self {
        Self { engine: Engine { scope, project: scope.project() }, profile: profile.or(scope.config.profile) }
    }

    pub fn over(&self, files: &dyn Files, found: &Found) -> Report {
        let skills = found.skills();
        let (mut report, mut claims) = (Report::default(), Vec::new());
        // For each skill, how many findings it gave and how many it silenced.
        let mut tallies: Vec<(usize, usize)> = Vec::with_capacity(skills.len());
        // In batches, so that only findings and names outlive their skill.
        for batch in skills.chunks(2048) {
            for checked in batch.par_iter().map(|sites| self.check(files, sites, None)).collect::<Vec<_>>() {
                let (index, outcome) = (tallies.len(), checked.outcome);
                claims.extend(checked.names.into_iter().map(|(namespace, name)| (namespace, name, index)));
                tallies.push((outcome.findings.len(), outcome.suppressed));
                report.skills += usize::from(skills[index].iter().any(|site| self.is_skill(site)));
                report.profiles.extend(checked.profiles);
                report.unmeasured.extend(outcome.unmeasured);
                report.findings.extend(outcome.findings);
            }
        }

        // A skill that lost a name is checked again, now knowing its rival.
        let beside = self.engine.scope.beside(files, found);
        let rivals = self.rivals(files, &[&skills[..], &beside.skills()].concat(), skills.len(), claims);
        let mut owners = tallies
            .iter()
            .enumerate()
            .flat_map(|(index, (findings, _))| std::iter::repeat_n(index, *findings));
        report.findings.retain(|_| owners.next().is_none_or(|owner| !rivals.contains_key(&owner)));
        let check_again = |(&index, rival): (&usize, &Rival)| {
            (index, self.check(files, skills[index], Some(rival)).outcome)
        };
        for (index, outcome) in rivals.par_iter().map(check_again).collect::<Vec<_>>() {
            tallies[index].1 = outcome.suppressed;
            report.findings.extend(outcome.findings);
        }
        report.suppressed = tallies.iter().map(|(_, suppressed)| suppressed).sum();
        report
            .findings
            .par_sort_unstable_by(|a, b| (a.order(), &a.fingerprint).cmp(&(b.order(), &b.fingerprint)));
        report
    }

    /// For each name claimed twice, every claimant but the one that has most right to it.
    /// Only the first `asked` skills are judged, but the others can still take a name.
    fn rivals<'s>(
        &self,
        files: &dyn Files,
        skills: &[&'s [Site]],
        asked: usize,
        mut claims: Vec<Claim<'s>>,
    ) -> HashMap<usize, Rival> {
        let claims_of = |index: usize| {
            let site: &'s Site = &skills[index][0];
            let reader = self.profile_for(site).reader;
            rules::names::answers_to(&Skill::load(files, site, reader), reader)
                .into_iter()
                .map(move |name| (site.namespace(), name, index))
        };
        claims.par_extend((asked..skills.len()).into_par_iter().flat_map_iter(claims_of));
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
            for (_, _, index) in contest.iter().filter(|(_, _, index)| index != owner && *index < asked) {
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
        site.is_skill_to(self.profile_for(site).reader)
    }

    /// A skill that links put before two agents is checked for both, and a fault is given once, at its worst.
    pub fn check<'s>(&self, files: &dyn Files, sites: &'s [Site], rival: Option<&Rival>) -> Checked<'s> {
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

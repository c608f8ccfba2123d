//! Checking every item of a workspace, and the names that its skills contest.

mod audience;
mod bounds;
pub mod renames;
pub mod since;
mod writable;

use std::collections::BTreeSet;

use rayon::prelude::*;

use self::audience::{Audience, View};
use self::bounds::Bounds;
use crate::agent::Clash;
use crate::check::engine::{Engine, Fixes, Outcome, Subject};
use crate::check::known::Known;
use crate::check::{Finding, Profile};
use crate::output::Unmeasured;
use crate::resolve::names::{self, Claim, Rival};
use crate::resolve::{self, Fate};
use crate::scope::{Configs, Scope};
use crate::workspace::{Item, Location, Workspace};

/// Checks the items of one workspace, each under the config and the profile that it calls for.
pub struct Runner<'a> {
    scope: &'a Scope,
    configs: &'a Configs,
    pub workspace: &'a Workspace,
    /// `None` leaves it to each item's config, and then to where the item sits.
    profile: Option<&'static Profile>,
    known: &'a Known,
    bounds: Bounds<'a>,
}

/// What checking one item, at all of its locations, gave.
struct Checked<'a> {
    locations: &'a [Location],
    outcome: Outcome,
    /// False too for a file that no agent takes for a skill.
    is_skill: bool,
    profiles: Vec<&'static str>,
    claims: Vec<Claim<'a>>,
    unreferenced: Vec<String>,
}

/// What checking a whole workspace gave.
#[derive(Default)]
pub struct Results {
    pub skills: usize,
    pub profiles: BTreeSet<&'static str>,
    pub findings: Vec<Finding>,
    pub fixes: Fixes,
    /// Silenced by `allow` comments.
    pub suppressed: usize,
    pub known: usize,
    pub unmeasured: Unmeasured,
    /// The files whose findings were left out, since nothing leads an agent to them.
    pub unreferenced: BTreeSet<String>,
}

impl<'a> Runner<'a> {
    pub fn new(
        scope: &'a Scope,
        configs: &'a Configs,
        workspace: &'a Workspace,
        profile: Option<&'static Profile>,
        known: &'a Known,
    ) -> Self {
        Self {
            scope,
            configs,
            workspace,
            profile,
            known,
            bounds: Bounds::new(scope, configs),
        }
    }

    /// Checks each item by itself, and again each skill that then loses a name to a rival.
    pub fn run(&self) -> Results {
        // One item can cost a hundred others, so no thread takes a long run of them.
        let items = self.workspace.items().into_par_iter().with_max_len(1);
        let mut items: Vec<Checked<'a>> = items.map(|item| self.check(item, &[])).collect();
        let mut claims: Vec<Claim<'a>> = items
            .iter_mut()
            .flat_map(|item| std::mem::take(&mut item.claims))
            .collect();
        let neighbours = self.workspace.neighbours.skills().into_par_iter();
        claims.par_extend(neighbours.flat_map_iter(|skill| self.claims_of(skill)));
        let rivals = names::rivals(claims);
        items.par_iter_mut().for_each(|item| {
            if let Some(rivals) = rivals.get(item.locations[0].file.as_os_str()) {
                *item = self.check(item.locations, rivals);
            }
        });

        let mut results = Results::default();
        for item in items {
            results.skills += usize::from(item.is_skill);
            results.profiles.extend(item.profiles);
            results.unreferenced.extend(item.unreferenced);
            results.findings.extend(item.outcome.findings);
            results.fixes.extend(item.outcome.fixes);
            results.suppressed += item.outcome.suppressed;
            results.known += item.outcome.known;
            results.unmeasured.merge(item.outcome.unmeasured);
        }
        results.unmeasured.extend(self.workspace.history_gaps());
        let findings = &mut results.findings;
        findings.par_sort_unstable_by(|a, b| {
            (a.order(), &a.fingerprint).cmp(&(b.order(), &b.fingerprint))
        });
        // Two files of hooks may run one script.
        findings.dedup_by(|a, b| a.fingerprint == b.fingerprint);
        results
    }

    /// Checks one item, for every agent that it is judged for.
    fn check(&self, locations: &'a [Location], rivals: &[Rival<'_>]) -> Checked<'a> {
        let own = &locations[0];
        let audience = self.audience(own);
        let views = audience.views(locations);
        let mut readings: Vec<(Item<'_>, Fate)> = Vec::new();
        for view in &views {
            let item = match readings.first() {
                Some((first, _)) => first.seen_by(view.profile.agent, view.location),
                None => self.workspace.read(view.location, view.profile.agent),
            };
            let fate = resolve::fate(&item);
            readings.push((item, fate));
        }

        let passed_by = audience.passed_by(locations);
        let (mut is_skill, mut profiles, mut all_claims) = (false, Vec::new(), Vec::new());
        let mut subjects = Vec::new();
        for (view, (item, fate)) in views.iter().zip(&readings) {
            all_claims.extend(claims(view, item, fate, own));
            if !view.is_undeclared {
                is_skill |= own.is_skill() && fate.is_skill();
                profiles.push(view.profile.name);
            }
            subjects.push(Subject {
                item,
                fate,
                profile: audience.profile_for(view, item),
                rival: rivals.iter().rfind(|rival| rival.agent == item.agent.id),
                shown_at: &own.folder,
                is_undeclared: view.is_undeclared,
                passed_by: &passed_by,
            });
        }
        let engine = Engine {
            levels: &self.configs.of(&own.folder).levels,
            known: Some(self.known),
            ..self.scope.engine()
        };
        // Which rules ran would be most of the memory of a large run.
        let mut outcome = Outcome {
            ran: Vec::new(),
            passed: Vec::new(),
            ..engine.check(&subjects)
        };
        let unreferenced = subjects
            .first()
            .map(|first| self.bounds.set_aside(first, &mut outcome));
        self.bounds.apply(locations, &mut outcome);
        Checked {
            locations,
            outcome,
            is_skill,
            profiles,
            claims: all_claims,
            unreferenced: unreferenced.unwrap_or_default(),
        }
    }

    /// The claims alone, as of a skill that was not asked for and can still take a name.
    fn claims_of(&self, locations: &'a [Location]) -> Vec<Claim<'a>> {
        let own = &locations[0];
        let mut all = Vec::new();
        for view in self.audience(own).views(locations) {
            if !view.location.is_misnamed() {
                let item = self.workspace.read(view.location, view.profile.agent);
                all.extend(claims(&view, &item, &resolve::fate(&item), own));
            }
        }
        all
    }

    fn audience(&self, location: &Location) -> Audience<'a> {
        let config = self.configs.of(&location.folder);
        Audience {
            files: self.workspace.files(),
            profile: self.profile.or(config.profile),
            agents: &config.agents,
        }
    }
}

/// The names that a skill claims in one view. One that its agent does not load claims none.
fn claims<'s>(
    view: &View<'s>,
    item: &Item<'_>,
    fate: &Fate,
    owner: &'s Location,
) -> Vec<Claim<'s>> {
    let agent = item.agent;
    let is_lost = if agent.is_real() {
        matches!(fate, Fate::NotLoaded(_))
    } else {
        !fate.is_skill()
    };
    if !owner.is_skill() || is_lost || agent.names.clash == Clash::BothListed {
        return Vec::new();
    }
    let claim = |name: String| Claim {
        agent: agent.id,
        namespace: view.location.namespace(),
        holds_name: names::holds_name(agent, fate),
        rank: names::rank(agent, view.location, &name),
        name,
        owner,
    };
    names::answers_to(item).into_iter().map(claim).collect()
}

/// Lets this thread work beside the others. A check is many short steps, and handing each to another
/// thread can take longer than the step.
pub fn join_the_pool() {
    // A second call finds the pool made.
    let _ = rayon::ThreadPoolBuilder::new()
        .use_current_thread()
        .build_global();
}

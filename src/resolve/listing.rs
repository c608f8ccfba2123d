//! One agent's whole listing on one machine: from its sources to each skill's final fate.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;

use super::candidate::Candidate;
use super::placement::{Below, Position};
use super::{Fate, Listing, Resolved, content, names};
use crate::agent::setup::{
    Blocked, Content, Effect, Fit, Given, Offer, Scope, Setup, SkillSource, Switch, Usage,
};
use crate::agent::{Agent, BODY, Cause, CauseKind, Clash, Fields, Place, Source};
use crate::fs::Disk;
use crate::syntax::Document;
use crate::workspace::Form;

/// A skill on its way to a [`Resolved`].
struct Contender<'a> {
    source: &'a SkillSource,
    /// `None` for a skill that has no file of its own.
    candidate: Option<&'a Candidate>,
    name: String,
    fields: Fields,
    fate: Fate,
    caveat: Option<Cause>,
    cost: usize,
}

/// `sources` stand in order of precedence, each with what it holds.
pub fn listing(
    agent: &'static Agent,
    setup: &Setup,
    sources: &[(&SkillSource, Vec<&Candidate>)],
) -> Listing {
    let mut skills = Vec::new();
    for (source, candidates) in sources {
        if let Content::Given(given) = &source.holds {
            skills.extend(given.iter().map(|given| Contender::given(source, given)));
        }
        let has_body_at_top = candidates.iter().any(|candidate| {
            candidate.location.folder == source.path && candidate.path.ends_with(BODY)
        });
        let read = candidates
            .par_iter()
            .map(|candidate| Contender::read(agent, source, candidate, has_body_at_top));
        skills.par_extend(read.flatten());
    }
    if let Some(prefix) = setup.prefix {
        add_prefixes(prefix, &mut skills);
    }
    skills.iter_mut().for_each(Contender::heed_block);
    settle_same_files(&mut skills);
    if setup.prefixes_namesakes {
        prefix_namesakes(&mut skills);
    }
    settle_names(agent, &mut skills);
    drop_taken_aliases(&mut skills);
    for skill in &mut skills {
        skill.heed_switches(&setup.switches);
    }

    let mut invalid_files = setup.invalid_files.clone();
    let usage = fit_budget(setup, &mut skills);
    let mut seen = HashSet::new();
    invalid_files.retain(|cause| {
        seen.insert((cause.reason.clone(), cause.place.file().map(Path::to_owned)))
    });
    Listing {
        agent,
        skills: skills
            .into_iter()
            .map(|skill| skill.finish(setup))
            .collect(),
        uses: setup.uses.clone(),
        usage,
        invalid_files,
    }
}

/// Reads a candidate as `agent` does, and hands it to `judge`.
pub fn with_source<T>(
    agent: &Agent,
    candidate: &Candidate,
    from: Option<&SkillSource>,
    judge: impl FnOnce(&Source<'_>) -> T,
) -> T {
    let body = Document::with_fields(candidate.bytes(), &agent.frontmatter);
    judge(&Source {
        files: &Disk,
        folder: &candidate.location.folder,
        body: &body,
        path_name: candidate.location.name(),
        plugin: from.and_then(|source| source.plugin.as_deref()),
        is_command: candidate.location.is_command(),
        is_declared: from.is_some_and(|source| matches!(source.holds, Content::OneSkill)),
    })
}

impl<'a> Contender<'a> {
    fn given(source: &'a SkillSource, given: &Given) -> Self {
        let name = match &source.plugin {
            Some(plugin) => format!("{plugin}:{}", given.name),
            None => given.name.clone(),
        };
        let fields = Fields {
            description: given.description.clone(),
            ..Fields::default()
        };
        Self {
            source,
            candidate: None,
            name,
            fields,
            fate: Fate::Listed,
            caveat: None,
            cost: 0,
        }
    }

    /// `None` for a loose page that was not meant as a skill.
    fn read(
        agent: &Agent,
        source: &'a SkillSource,
        candidate: &'a Candidate,
        has_body_at_top: bool,
    ) -> Option<Self> {
        let below = candidate.location.folder.strip_prefix(&source.path).ok();
        let position = Position {
            path: &candidate.path,
            form: candidate.location.form,
            file_is_link: candidate.location.file_is_link,
            is_in_plugin: source.plugin.is_some(),
            below: below.map(|below| Below {
                root: &source.path,
                depth: below.iter().count(),
                has_body_at_top,
            }),
        };
        let misplaced = escape(source, candidate).or_else(|| position.fault(agent));
        with_source(agent, candidate, Some(source), |skill| {
            if candidate.location.form == Form::Flat
                && skill.body.front.get("description").is_none()
            {
                return None;
            }
            let fields = (agent.fields)(skill);
            let mut fate = content::fate(agent, skill, &fields, misplaced);
            fate.locate(&candidate.path, skill.body);
            let name = fields
                .name
                .clone()
                .unwrap_or_else(|| candidate.location.name());
            Some(Self {
                source,
                candidate: Some(candidate),
                name,
                fields,
                fate,
                caveat: None,
                cost: 0,
            })
        })
    }

    fn file_key(&self) -> Option<(&'a Path, Option<&'a str>)> {
        Some((&self.candidate?.file, self.source.plugin.as_deref()))
    }

    fn is_loaded(&self) -> bool {
        matches!(self.fate, Fate::Listed | Fate::Hidden(_))
    }

    /// A file that would not be loaded anyway keeps its own cause, unless it is switched off.
    fn heed_block(&mut self) {
        match &self.source.blocked {
            Some(Blocked::Disabled(cause)) => self.fate = Fate::Disabled(cause.clone()),
            Some(Blocked::Broken(cause)) => self.fate = Fate::NotLoaded(vec![cause.clone()]),
            Some(Blocked::Uncertain(cause)) if self.is_loaded() => {
                self.fate = Fate::Unknown(cause.clone())
            }
            _ => {}
        }
    }

    fn heed_switches(&mut self, switches: &[Switch]) {
        let file = self.candidate.map(|candidate| candidate.file.as_path());
        let mut latest_first = switches.iter().rev();
        let Some(switch) =
            latest_first.find(|switch| switch.selects.selects(&self.name, file, self.source.scope))
        else {
            return;
        };
        let cause = switch.cause.clone();
        match (switch.effect, &self.fate) {
            (Effect::Off, Fate::Listed | Fate::Hidden(_) | Fate::Unknown(_)) => {
                self.fate = Fate::Disabled(cause)
            }
            (Effect::Hidden, Fate::Listed) => self.fate = Fate::Hidden(cause),
            (Effect::NameOnly, Fate::Listed) => self.fate = Fate::NameOnly(cause),
            _ => {}
        }
    }

    fn offer(&self) -> Offer<'_> {
        Offer {
            name: &self.name,
            alias: self.fields.alias.as_deref(),
            description: self.fields.description.as_deref(),
            is_name_only: matches!(self.fate, Fate::NameOnly(_)),
            path: self
                .candidate
                .map_or(&self.source.path, |candidate| &candidate.path),
            source: self.source,
        }
    }

    /// The body, or the manifest in which the skill is written out.
    fn path(&self) -> Option<&Path> {
        match self.candidate {
            Some(candidate) => Some(&candidate.path),
            None if self.source.scope == Scope::BuiltIn => None,
            None => Some(&self.source.path),
        }
    }

    /// Where a cause points when this skill is what decides another's fate.
    fn place(&self) -> Place {
        match self.path() {
            Some(path) => Place::in_file(path.to_owned(), None),
            None => Place::Nowhere,
        }
    }

    fn finish(self, setup: &Setup) -> Resolved {
        let has_its_name = !matches!(self.fate, Fate::Shadowed(_) | Fate::NotLoaded(_));
        let record = setup.uses.as_ref();
        let record = record.filter(|_| has_its_name && self.source.scope != Scope::BuiltIn);
        let is_listed = matches!(self.fate, Fate::Listed);
        let resolved = Resolved {
            path: self.path().map(Path::to_owned),
            origin: self.source.path.clone(),
            plugin: self.source.plugin.clone(),
            listed: self.fields.description.filter(|_| is_listed),
            caveat: self.caveat,
            uses: record.map(|record| record.by_name.get(&self.name).copied().unwrap_or_default()),
            cost: self.cost,
            ..Resolved::new(self.name, self.source.scope, self.fate)
        };
        match self.candidate {
            Some(candidate) => resolved.read_from(candidate),
            None => resolved,
        }
    }
}

fn escape(source: &SkillSource, candidate: &Candidate) -> Option<Cause> {
    if candidate.file.starts_with(source.confined_to.as_ref()?) {
        return None;
    }
    let reason = "a link leads to it from inside the plugin, and it lies outside";
    Some(Cause::new(
        CauseKind::Skipped,
        reason,
        "Copy it into the plugin.",
    ))
}

/// The nearest folder that gives a prefix, at or above the skill, counts.
fn add_prefixes(prefix: fn(&Path) -> Option<String>, skills: &mut [Contender<'_>]) {
    let mut by_folder: HashMap<&Path, Option<String>> = HashMap::new();
    for skill in skills {
        let Some(candidate) = skill.candidate else {
            continue;
        };
        if let Some(plugin) = &skill.source.plugin {
            skill.name = format!("{plugin}:{}", skill.name);
            continue;
        }
        for folder in candidate.file.ancestors().skip(1) {
            if let Some(prefix) = by_folder.entry(folder).or_insert_with(|| prefix(folder)) {
                skill.name = format!("{prefix}:{}", skill.name);
                break;
            }
        }
    }
}

/// Where a name goes to a plugin's skill and another plugin has it too, each gets its plugin's.
fn prefix_namesakes(skills: &mut [Contender<'_>]) {
    let is_skill = |skill: &Contender<'_>| {
        skill.is_loaded() && !matches!(skill.source.holds, Content::Commands { .. })
    };
    // The plugin of the first to claim each name, and whether another plugin claims it too.
    let mut claims: HashMap<String, (Option<&String>, bool)> = HashMap::new();
    for skill in skills.iter().filter(|skill| is_skill(skill)) {
        let plugin = skill.source.plugin.as_ref();
        let (first, is_shared) = claims.entry(skill.name.clone()).or_insert((plugin, false));
        *is_shared |= first.is_some() && plugin.is_some() && *first != plugin;
    }
    for skill in skills.iter_mut().filter(|skill| is_skill(skill)) {
        if let (Some(plugin), (_, true)) = (&skill.source.plugin, claims[&skill.name]) {
            skill.name = format!("{plugin}:{}", skill.name);
        }
    }
}

/// One file is loaded once, and once more for each plugin that has it. A further way to it is no
/// news and is left out, unless it would have given the skill a second name.
fn settle_same_files(skills: &mut Vec<Contender<'_>>) {
    let best_ways = best_ways(skills);
    let mut is_kept = vec![true; skills.len()];
    for index in 0..skills.len() {
        let skill = &skills[index];
        let best = best_ways[index];
        if best == index {
            continue;
        }
        let best = &skills[best];
        is_kept[index] = skill.is_loaded() && skill.name != best.name;
        let reason = format!("the same file is loaded as `{}`", best.name);
        let cause = Cause::new(
            CauseKind::SameFile,
            reason,
            "Keep one of the two, or make it a copy.",
        );
        skills[index].fate = Fate::Shadowed(cause.at(best.place()));
    }
    let mut is_kept = is_kept.into_iter();
    skills.retain(|_| is_kept.next() == Some(true));
}

/// For each skill, the index of the way to its file that counts: the first by which it is loaded.
fn best_ways(skills: &[Contender<'_>]) -> Vec<usize> {
    let mut by_file = HashMap::new();
    for (index, skill) in skills.iter().enumerate() {
        let Some(key) = skill.file_key() else {
            continue;
        };
        let best = by_file.entry(key).or_insert(index);
        if skill.is_loaded() && !skills[*best].is_loaded() {
            *best = index;
        }
    }
    let ways = skills.iter().enumerate();
    ways.map(|(index, skill)| skill.file_key().map_or(index, |key| by_file[&key]))
        .collect()
}

fn settle_names(agent: &Agent, skills: &mut [Contender<'_>]) {
    let clash = agent.names.clash;
    if clash == Clash::BothListed {
        return;
    }
    let claims = skills.iter().map(|skill| {
        skill
            .is_loaded()
            .then(|| (&skill.name, names::holds_name(agent, &skill.fate)))
    });
    for (index, holder) in names::winners(claims).into_iter().enumerate() {
        let (skill, Some(holder)) = (&skills[index], holder) else {
            continue;
        };
        let cause = shadowing(clash, &skills[holder], skill);
        if cause.kind == CauseKind::NameContested {
            skills[holder].caveat = Some(cause.clone().at(skill.place()));
        }
        skills[index].fate = Fate::Shadowed(cause.at(skills[holder].place()));
    }
    if clash == Clash::Varies {
        heed_undescribed_namesakes(skills);
    }
}

/// A copy with no description is never offered, but it can still win the name.
fn heed_undescribed_namesakes(skills: &mut [Contender<'_>]) {
    let loaded = skills
        .iter()
        .enumerate()
        .filter(|(_, skill)| skill.is_loaded());
    let holders: HashMap<String, usize> = loaded
        .map(|(index, skill)| (skill.name.clone(), index))
        .collect();
    for index in 0..skills.len() {
        let copy = &skills[index];
        if let [cause] = copy.fate.causes()
            && cause.kind == CauseKind::MissingDescription
            && let Some(&holder) = holders.get(&copy.name)
        {
            let reason = "a namesake with no description wins in some runs, and hides it";
            let cause = Cause::new(
                CauseKind::NameContested,
                reason,
                "Rename or remove that one.",
            );
            skills[holder].caveat = Some(cause.at(copy.place()));
        }
    }
}

/// A skill's own name beats another's alias, even if the skill is hidden.
fn drop_taken_aliases(skills: &mut [Contender<'_>]) {
    if skills.iter().all(|skill| skill.fields.alias.is_none()) {
        return;
    }
    let loaded = skills.iter().filter(|skill| skill.is_loaded());
    let names: HashSet<String> = loaded.map(|skill| skill.name.clone()).collect();
    for skill in skills {
        skill.fields.alias.take_if(|alias| names.contains(alias));
    }
}

fn shadowing(clash: Clash, winner: &Contender<'_>, loser: &Contender<'_>) -> Cause {
    let fix = "Rename or remove one of the two.";
    let (Some(kept), Some(lost)) = (winner.candidate, loser.candidate) else {
        return Cause::new(
            CauseKind::NameTaken,
            "another skill takes its name",
            "Rename that one to have both.",
        );
    };
    if kept.is_like(lost) {
        let fix = "None is needed while the two stay alike.";
        return Cause::new(
            CauseKind::SameText,
            "a copy with the same files is loaded",
            fix,
        );
    }
    if clash == Clash::Varies {
        let reason = "it has a namesake, and the winner changes from run to run";
        return Cause::new(CauseKind::NameContested, reason, fix);
    }
    let whose = match winner.source.scope {
        scope if scope == loser.source.scope => "another",
        Scope::User => "the user's",
        Scope::Project => "the project's",
        Scope::Managed => "a managed",
        Scope::Plugin | Scope::BuiltIn => "a plugin's",
    };
    let kind = if kept.location.is_command() {
        "command"
    } else {
        "skill"
    };
    Cause::new(
        CauseKind::NameTaken,
        format!("{whose} {kind} of the same name wins"),
        fix,
    )
}

fn fit_budget(setup: &Setup, skills: &mut [Contender<'_>]) -> Option<Usage> {
    let budget = setup.budget.as_ref()?;
    let offered = skills.iter().filter(|skill| skill.fate.is_offered());
    let offers: Vec<Offer<'_>> = offered.map(Contender::offer).collect();
    let fitted = budget.fit(&offers);
    let offered = skills.iter_mut().filter(|skill| skill.fate.is_offered());
    for (index, (skill, fit)) in offered.zip(fitted.fits).enumerate() {
        skill.cost = fitted.costs.get(index).copied().unwrap_or_default();
        match fit {
            Fit::Whole => {}
            Fit::Cut(text) => {
                skill.fields.description = skill.fields.description.take().and(Some(text))
            }
            Fit::Bare => skill.fate = Fate::NameOnly(fitted.cause.clone()),
            Fit::Dropped => skill.fate = Fate::Dropped(fitted.cause.clone()),
        }
    }
    Some(fitted.usage)
}

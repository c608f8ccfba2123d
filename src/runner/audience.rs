//! Which agents an item is judged for.

use std::path::Path;

use crate::agent::{self, Agent, SHARED_FOLDER, claude_code, codex, other_plugins};
use crate::check::Profile;
use crate::fs::{Files, paths};
use crate::rules::profiles;
use crate::workspace::{BODY, Form, Item, Kind, Location, SkillRoot};

/// One agent's view of a skill.
pub struct View<'a> {
    pub location: &'a Location,
    pub profile: &'static Profile,
    /// Set for an agent that reads the folder, but that the project has not said it supports.
    pub is_undeclared: bool,
}

/// What the command line and the config ask for.
#[derive(Clone, Copy)]
pub struct Audience<'a> {
    pub profile: Option<&'static Profile>,
    /// The agents that the project supports. Empty if it does not say.
    pub agents: &'a [&'static Agent],
    pub files: &'a dyn Files,
}

impl Audience<'_> {
    /// The views of the item that these locations lead to. The first one's rules name a finding.
    pub fn views<'s>(&self, locations: &'s [Location]) -> Vec<View<'s>> {
        let own = &locations[0];
        let profile = match own.kind {
            Kind::Skill => return self.skill_views(locations),
            Kind::BrokenLink => {
                let reader = own.file.ancestors().flat_map(agent::readers_of).next();
                self.profile.or(Some(profiles::of(reader)))
            }
            Kind::OtherManifest => other_plugins::of_manifest(&own.file)
                .map(|(kind, _)| profiles::of(Some(kind.agent)))
                .filter(|profile| self.includes(profile.agent)),
            _ => Some(profiles::of(Some(&claude_code::AGENT)))
                .filter(|profile| self.includes(profile.agent)),
        };
        Vec::from_iter(profile.map(|profile| View::new(own, profile)))
    }

    fn skill_views<'s>(&self, locations: &'s [Location]) -> Vec<View<'s>> {
        let locations = judged(locations);
        let mut views = Vec::new();
        if let Some(profile) = self.profile {
            views.extend(
                locations
                    .iter()
                    .map(|location| View::new(location, profile)),
            );
            if profile.agent.is_real() {
                return views;
            }
        }
        if !self.agents.is_empty() {
            views.extend(self.supported_views(&locations));
        } else if self.profile.is_none() {
            views.extend(
                locations
                    .iter()
                    .flat_map(|location| own_views(self.files, location)),
            );
            views.extend(
                locations
                    .iter()
                    .flat_map(|location| undeclared_readers(location)),
            );
        }
        views
    }

    /// The view's profile, which is milder where nothing was asked for and a marketplace above the
    /// skill shows that it is meant for Claude Code.
    pub fn profile_for(&self, view: &View<'_>, skill: &Item<'_>) -> &'static Profile {
        if self.profile.is_some() || !view.profile.is_portable() {
            return view.profile;
        }
        if skill.names().is_under_marketplace() {
            return profiles::of_collections();
        }
        view.profile
    }

    /// Whether anything is judged for `agent`.
    fn includes(&self, agent: &Agent) -> bool {
        match self.profile {
            Some(profile) if profile.agent.is_real() => profile.agent == agent,
            Some(_) => self.agents.contains(&agent),
            None => self.agents.is_empty() || self.agents.contains(&agent),
        }
    }

    /// The supported agents that never meet the skill, since it is only in other agents' folders.
    pub fn passed_by(&self, locations: &[Location]) -> Vec<&'static Agent> {
        let locations = judged(locations);
        let only = self
            .profile
            .map(|profile| profile.agent)
            .filter(|agent| agent.is_real());
        let mut agents = self.agents.to_vec();
        agents.retain(|&agent| only.is_none_or(|only| only == agent));
        agents.retain(|agent| !locations.iter().any(|location| may_meet(agent, location)));
        agents
    }

    /// A skill that none of them meets is judged for all, as if it were moved.
    fn supported_views<'s>(&self, locations: &[&'s Location]) -> Vec<View<'s>> {
        let mut views = Vec::new();
        for &location in locations {
            for agent in self.agents.iter().filter(|agent| may_meet(agent, location)) {
                views.push(View::new(location, profiles::of(Some(agent))));
            }
        }
        if views.is_empty() {
            let profiles = self.agents.iter().map(|agent| profiles::of(Some(agent)));
            views.extend(profiles.map(|profile| View::new(locations[0], profile)));
        }
        views
    }
}

impl<'a> View<'a> {
    fn new(location: &'a Location, profile: &'static Profile) -> Self {
        Self {
            location,
            profile,
            is_undeclared: false,
        }
    }
}

/// Whether a skill that only a plugin's manifest for Codex reaches is meant for Codex alone: it is
/// in a dot-folder, or Claude Code has a skill, a command or a subagent in its place.
fn is_copy_for_codex(files: &dyn Files, root: &SkillRoot, folder: &Path) -> bool {
    let inside = folder.strip_prefix(root.owner()).unwrap_or(folder);
    let twin = format!("{}.md", paths::last_name(folder));
    let has_twin = |kind: &str| files.is_file(&root.owner().join(kind).join(&twin));
    let has_own_skill = || files.is_file(&root.folder.join(paths::last_name(folder)).join(BODY));
    !root.reaches(folder)
        && (inside.to_string_lossy().starts_with('.')
            || has_twin("commands")
            || has_twin("agents")
            || has_own_skill())
}

/// The view that a skill's place calls for. A plugin has one for each manifest that takes it in.
fn own_views<'s>(files: &dyn Files, location: &'s Location) -> Vec<View<'s>> {
    let mut agents: Vec<&Agent> = location.agent().into_iter().collect();
    if let Some(root) = location.root.as_ref().filter(|root| root.plugin.is_some()) {
        agents.clone_from(&root.agents);
        // What Codex does with an example inside a plugin's skill has not been observed.
        if location.form == Form::Nested || !root.is_for_codex(&location.folder) {
            agents.retain(|agent| **agent != codex::AGENT);
        } else if is_copy_for_codex(files, root, &location.folder) {
            agents = vec![&codex::AGENT];
        }
    }
    if agents.is_empty() {
        return vec![View::new(location, profiles::of(None))];
    }
    let profiles = agents.into_iter().map(|agent| profiles::of(Some(agent)));
    profiles
        .map(|profile| View::new(location, profile))
        .collect()
}

/// The skills folder that the location is in, if it is one that agents read where it lies.
fn agent_folder(location: &Location) -> Option<&SkillRoot> {
    location
        .root
        .as_deref()
        .filter(|root| root.plugin.is_none())
}

/// A skill outside the agents' own folders is there to be installed, for any of them.
fn may_meet(agent: &Agent, location: &Location) -> bool {
    agent_folder(location).is_none_or(|root| root.agents.contains(&agent))
}

/// Only the shared folder is taken to be meant for more agents than its first.
fn undeclared_readers(location: &Location) -> Vec<View<'_>> {
    let Some(root) = agent_folder(location).filter(|root| root.folder.ends_with(SHARED_FOLDER))
    else {
        return Vec::new();
    };
    let profiles = root
        .agents
        .iter()
        .skip(1)
        .map(|agent| profiles::of(Some(agent)));
    profiles
        .map(|profile| View {
            location,
            profile,
            is_undeclared: true,
        })
        .collect()
}

/// The locations by which agents meet a skill, or all of them if none does.
fn judged(mut locations: &[Location]) -> Vec<&Location> {
    if let [_too_deep, links @ ..] = locations
        && links.iter().any(Location::is_lifted)
    {
        locations = links;
    }
    let is_before_an_agent = locations.iter().any(|location| location.root.is_some());
    locations
        .iter()
        .filter(|location| !is_before_an_agent || location.root.is_some())
        .collect()
}

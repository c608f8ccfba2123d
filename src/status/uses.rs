//! Which skills have been used, by an agent's own count, and what the others cost.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;

use super::copies::{day, to_the_second};
use super::report::{AgentReport, Concern, Verdict};
use super::section::{self, Item};
use crate::agent::setup::{UseRecord, Uses};
use crate::format::{count, thousands};
use crate::resolve::Resolved;

/// What no count tells, for the record.
pub const BOUND: &str = "Use: only Claude Code keeps a count, by name and over all projects. It \
    counts a start by the user or the model, not every repeat within a conversation, and neither a \
    subagent's preload nor a plain read of the file. For other agents use is unmeasured.";

/// How one skill has been used.
#[derive(Serialize)]
pub struct Used {
    count: usize,
    last: Option<String>,
}

/// A skill that is listed, and that the agent has never counted a use of.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NeverUsed {
    pub name: String,
    /// What it asks of the listing, in the budget's unit.
    cost: usize,
    /// The setting or the command. `None` in a plugin of which another skill is used.
    turn_off: Option<String>,
    #[serde(skip)]
    is_in_plugin: bool,
}

impl Used {
    pub fn of(uses: Uses) -> Self {
        Self {
            count: uses.count,
            last: uses.last.map(to_the_second),
        }
    }

    /// `20 uses, last 2026-11-14`.
    pub fn describe(&self) -> String {
        match self.last.as_deref().filter(|_| self.count > 0) {
            Some(last) => format!("{}, last {}", count(self.count, "use"), day(last)),
            None => count(self.count, "use"),
        }
    }
}

impl NeverUsed {
    /// The costliest first.
    pub fn among(skills: &[Resolved], record: &UseRecord) -> Vec<Self> {
        let is_used = |skill: &&Resolved| skill.uses.is_some_and(|uses| uses.count > 0);
        let used = skills.iter().filter(is_used);
        let used_plugins: HashSet<&String> = used.flat_map(|skill| &skill.plugin).collect();
        let mut unused = Vec::new();
        for skill in skills {
            if skill.uses.is_none() || is_used(&skill) || !skill.fate.is_offered() {
                continue;
            }
            unused.push(Self {
                name: skill.name.clone(),
                cost: skill.cost,
                turn_off: match &skill.plugin {
                    Some(plugin) if used_plugins.contains(plugin) => None,
                    Some(plugin) => record.plugin_switches.get(plugin).cloned(),
                    None => Some((record.skill_switch)(&skill.name)),
                },
                is_in_plugin: skill.plugin.is_some(),
            });
        }
        unused.sort_by_key(|skill| Reverse(skill.cost));
        unused
    }

    /// Its cost and how to be rid of it, for `why`.
    pub fn advice(&self, unit: &str) -> String {
        let how = match &self.turn_off {
            Some(command) if self.is_in_plugin => format!("{command} turns off its whole plugin"),
            Some(setting) => format!("{setting} turns it off"),
            None => "it goes off only with its plugin, of which another skill is used".into(),
        };
        format!("it takes {} of the listing; {how}", count(self.cost, unit))
    }
}

pub fn text(agent: &AgentReport) -> String {
    let mut items = Vec::new();
    if let (Some(unused), Some(budget)) = (&agent.never_used, &agent.budget)
        && !unused.is_empty()
    {
        let each = unused
            .iter()
            .map(|skill| format!("{} ({})", skill.name, thousands(skill.cost)));
        let headline = format!(
            "{} never used, in {} of the listing: {}",
            thousands(unused.len()),
            count(unused.iter().map(|skill| skill.cost).sum(), budget.unit),
            section::some_of(&each.collect::<Vec<_>>()),
        );
        items.push(Item::new(Concern::Deliberate, headline, switches(unused)));
    }
    let counted = agent.skills.iter().filter_map(used);
    let mut counted: Vec<(&str, &Used)> = counted.collect();
    counted.sort_by_key(|(_, uses)| Reverse(uses.count));
    if !counted.is_empty() {
        let each = counted
            .iter()
            .map(|(name, uses)| format!("{name} ({})", uses.describe()));
        let names = section::some_of(&each.collect::<Vec<_>>());
        let headline = format!("{} used: {names}", thousands(counted.len()));
        items.push(Item::new(Concern::Healthy, headline, Vec::new()));
    }
    let heading = format!("Use, as {} counts starts in all projects", agent.facts.name);
    section::text(&heading, items)
}

fn used(verdict: &Verdict) -> Option<(&str, &Used)> {
    let uses = verdict.uses.as_ref().filter(|uses| uses.count > 0)?;
    Some((&verdict.name, uses))
}

/// The switch for the costliest skill, and that for the costliest in a plugin.
fn switches(unused: &[NeverUsed]) -> Vec<String> {
    let mut lines = Vec::new();
    for (is_in_plugin, what) in [(false, "one"), (true, "a whole plugin")] {
        let mut of_kind = unused
            .iter()
            .filter(|skill| skill.is_in_plugin == is_in_plugin);
        if let Some(switch) = of_kind.find_map(|skill| skill.turn_off.as_ref()) {
            lines.push(format!("to turn {what} off: {switch}"));
        }
    }
    lines
}

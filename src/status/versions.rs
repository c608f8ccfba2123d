//! Each agent's installed version beside the observed one, and what depends on the difference.

use super::report::{AgentReport, Concern, Report};
use super::section::{self, Item};
use crate::agent::release::{self, Change, Judged};
use crate::agent::{CauseKind, Client};
use crate::resolve::Resolved;

/// Each known difference of the `installed` version that bears on this verdict, as a clause.
pub fn dependencies(
    client: &Client,
    installed: &str,
    model: Option<&str>,
    skill: &Resolved,
) -> Vec<String> {
    let cause = skill.fate.cause().map(|cause| cause.kind);
    let Some(body) = skill
        .path
        .as_ref()
        .filter(|_| cause != Some(CauseKind::FolderNotRead))
    else {
        return Vec::new();
    };
    let judged = Judged {
        body,
        origin: &skill.origin,
        scope: skill.scope,
        is_offered: skill.fate.is_offered(),
        cause,
        model,
    };
    let changes = client.changes.iter();
    changes
        .filter(|change| change.may_hold_for(installed) && (change.affects)(&judged))
        .map(|change| describe(change, installed))
        .collect()
}

fn describe(change: &Change, installed: &str) -> String {
    let (last, before) = (change.last_old, change.before);
    let outcome = match (change.holds_for(installed), change.is_followed) {
        (true, true) => "this answer follows that",
        (true, false) => "this answer does not follow that",
        (false, _) => "yours may too",
    };
    format!("up to {last} it {before}, and {outcome}")
}

/// A warning for each agent whose version is far from the observed one.
pub fn warnings(report: &Report) -> String {
    let items = report.agents.iter().filter_map(warning);
    section::text(
        "Versions that this answer may be wrong for",
        items.collect(),
    )
}

fn warning(agent: &AgentReport) -> Option<Item> {
    let (client, installed) = (agent.facts.client?, agent.installed_version.as_ref()?);
    let is_before = |version| release::compare(installed, version).is_lt();
    let observed = client.version;
    let distance = if is_before(client.oldest_recorded) {
        format!("older than the observed {observed}, and than any that was recorded")
    } else if is_before(observed) {
        format!("older than the observed {observed}")
    } else if !is_before(client.much_newer) {
        format!("much newer than the observed {observed}; a newer `skills` may know it")
    } else {
        return None;
    };
    let mut dependents: Vec<(&String, Vec<String>)> = Vec::new();
    for verdict in &agent.skills {
        for change in &verdict.depends_on_version {
            match dependents.iter_mut().find(|(known, _)| *known == change) {
                Some((_, names)) => names.push(verdict.name.clone()),
                None => dependents.push((change, vec![verdict.name.clone()])),
            }
        }
    }
    let mut headline = format!("{} {installed} is {distance}", agent.agent);
    if dependents.is_empty() && is_before(observed) {
        headline += "; no verdict here is known to depend on that";
    }
    let details = dependents
        .iter()
        .map(|(change, names)| format!("{change}: {}", section::some_of(names)));
    Some(Item::new(Concern::Doubtful, headline, details.collect()))
}

/// `2.1.358`, or `2.1.300 (2.1.358)` with the observed one. `?` is one that was not found.
pub fn beside_observed(agent: &AgentReport) -> String {
    let observed = agent.observed_version;
    match agent.installed_version.as_deref() {
        Some(installed) if installed == observed => observed.to_owned(),
        installed => format!("{} ({observed})", installed.unwrap_or("?")),
    }
}

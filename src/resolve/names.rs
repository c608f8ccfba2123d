//! The names that skills answer to, and which skill has most right to a contested one.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::hash::Hash;
use std::path::Path;

use rayon::prelude::*;

use super::Fate;
use crate::agent::names::normalize;
use crate::agent::{Agent, Clash};
use crate::format;
use crate::workspace::{Item, Location};

/// A bound on the memory that one name takes.
const LONGEST_KEPT: usize = 256;

/// A skill's claim to a name, among the skills of one folder.
pub struct Claim<'a> {
    /// The id of the agent in which it is made.
    pub agent: &'static str,
    pub namespace: &'a Path,
    pub name: String,
    /// Whether it keeps a later skill from the name.
    pub holds_name: bool,
    /// Where it stands among the claims to the name: the least has most right.
    pub rank: Rank<'a>,
    /// The skill's own location, whichever link the claim was made through.
    pub owner: &'a Location,
}

/// The skill that has more right to a name than the one that is being checked.
pub struct Rival<'a> {
    /// The id of the agent in which it has.
    pub agent: &'static str,
    pub name: String,
    pub location: &'a Location,
}

/// The names by which its agent reaches the skill.
pub fn answers_to(skill: &Item<'_>) -> Vec<String> {
    let folder = normalize(&skill.location.name());
    let Some(declared) = skill.field("name") else {
        return vec![folder];
    };
    let declared = normalize(&format::clip(declared, LONGEST_KEPT));
    if skill.agent.names.from_folder && declared != folder {
        vec![folder, declared]
    } else {
        vec![declared]
    }
}

/// The rivals of the skills that lose a name, by the loser's body.
pub type Rivals<'a> = HashMap<&'a OsStr, Vec<Rival<'a>>>;

/// Whether the skill's folder has another name, and then that folder as the agent reaches it.
pub type Rank<'a> = (bool, &'a Path);

/// A real agent that goes by `name` takes the first by path, whatever the folders are called.
pub fn rank<'a>(agent: &Agent, location: &'a Location, name: &str) -> Rank<'a> {
    let minds_folder = agent.names.from_folder || !agent.is_real();
    (minds_folder && location.name() != name, &location.folder)
}

/// The one contest for names. Each of the `claims` stands in order of precedence, with whether it
/// keeps a later one from its name. For each, this gives the index of the claim that beats it.
pub fn winners<N: Eq + Hash>(
    claims: impl IntoIterator<Item = Option<(N, bool)>>,
) -> Vec<Option<usize>> {
    let mut holders: HashMap<N, usize> = HashMap::new();
    let mut winners = Vec::new();
    for (index, claim) in claims.into_iter().enumerate() {
        let winner = claim
            .as_ref()
            .and_then(|(name, _)| holders.get(name).copied());
        if let (None, Some((name, true))) = (winner, claim) {
            holders.insert(name, index);
        }
        winners.push(winner);
    }
    winners
}

/// Whether a skill with this `fate` keeps a later one from its name.
pub fn holds_name(agent: &Agent, fate: &Fate) -> bool {
    agent.names.clash != Clash::FirstOfferedWins || fate.is_offered()
}

/// Settles the `claims` within each folder of skills.
pub fn rivals(mut claims: Vec<Claim<'_>>) -> Rivals<'_> {
    claims.par_sort_unstable_by(|a, b| (a.contest(), a.rank).cmp(&(b.contest(), b.rank)));
    let winners = winners(
        claims
            .iter()
            .map(|claim| Some((claim.contest(), claim.holds_name))),
    );
    let mut rivals = Rivals::new();
    for (loser, winner) in claims.iter().zip(winners) {
        if let Some(winner) = winner.map(|index| &claims[index])
            && winner.owner.file != loser.owner.file
        {
            rivals
                .entry(loser.owner.file.as_os_str())
                .or_default()
                .push(Rival {
                    agent: winner.agent,
                    name: winner.name.clone(),
                    location: winner.owner,
                });
        }
    }
    rivals
}

impl Claim<'_> {
    /// What is contested.
    fn contest(&self) -> (&str, &OsStr, &str) {
        (&self.name, self.namespace.as_os_str(), self.agent)
    }
}

//! Which agents an answer is for.

use std::path::Path;

use crate::agent::setup::up_to_marker;
use crate::agent::{self, AGENTS, Agent, SHARED_FOLDER};
use crate::format;
use crate::machine::Machine;

/// The agents to answer for.
pub struct Coverage {
    pub agents: Vec<&'static Agent>,
    /// Those that were left out though nobody asked for that.
    pub left_out: Vec<&'static Agent>,
}

impl Coverage {
    /// With none `asked` for, those of which there is a sign here. With no sign of any, all.
    pub fn of(machine: &Machine, asked: &[&'static Agent]) -> Self {
        if !asked.is_empty() {
            let agents = AGENTS.into_iter().filter(|agent| asked.contains(agent));
            return Self {
                agents: agents.collect(),
                left_out: Vec::new(),
            };
        }
        let folders = up_to_marker(&machine.cwd, &[".git"]).unwrap_or(vec![&machine.cwd]);
        let (agents, left_out): (Vec<_>, Vec<_>) = AGENTS.into_iter().partition(|agent| {
            is_installed(agent, machine)
                || folders.iter().any(|folder| has_folder_in(agent, folder))
        });
        if agents.is_empty() {
            return Self {
                agents: left_out,
                left_out: agents,
            };
        }
        Self { agents, left_out }
    }

    /// The sentence that names the agents which were left out.
    pub fn unmeasured(&self) -> Option<String> {
        let names: Vec<&str> = self.left_out.iter().map(|agent| agent.name).collect();
        if names.is_empty() {
            return None;
        }
        let names = format::list(&names);
        Some(format!(
            "{names}: not installed, and no folder here. --agent asks for one."
        ))
    }
}

fn is_installed(agent: &Agent, machine: &Machine) -> bool {
    let Some(client) = agent.client else {
        return false;
    };
    (client.user_folder)(machine).is_some_and(|folder| folder.is_dir())
        || machine.find_program(client.program).is_some()
}

/// A folder that it reads only for another agent's sake, such as `.claude/skills`, is no sign.
fn has_folder_in(agent: &Agent, project: &Path) -> bool {
    for &folder in agent.layout.project_folders {
        let is_own =
            folder == SHARED_FOLDER || agent::readers_of(Path::new(folder)).first() == Some(&agent);
        if is_own && project.join(folder).exists() {
            return true;
        }
    }
    agent
        .client
        .is_some_and(|client| project.join(format!(".{}", client.program)).is_dir())
}

//! The subagents that the items of one plugin or project can count on.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{declared_name, last_part};
use crate::agent::claude_code::subagents::{BUILT_IN, as_the_tool_compares};
use crate::fs::{Files, paths};
use crate::workspace::{Kind, SkillRoot, sources};

/// Their names, and what an author may write in place of one.
#[derive(Default)]
pub struct Subagents {
    /// What a skill must write: `checker`, or in a plugin `kit:review:checker`.
    names: HashSet<String>,
    /// The last part of each that a file defines.
    last_parts: HashSet<String>,
    /// Each name, by the form in which the Agent tool compares it.
    by_loose_name: HashMap<String, String>,
    /// The same, by what an author may take for it: its last part, or the name of its file.
    by_mistake: HashMap<String, String>,
    /// Those mistakes that fit more than one.
    ambiguous: HashSet<String>,
}

impl Subagents {
    /// Those built in, and those of a plugin or of each `.claude` up to the top of the checkout.
    pub(super) fn of(files: &dyn Files, root: Option<&Arc<SkillRoot>>) -> Self {
        let mut subagents = Self::default();
        for name in BUILT_IN {
            subagents.add_name(name);
        }
        for root in root.into_iter().flat_map(with_projects_above) {
            for location in sources::prompts(files, Kind::Subagent, root.owner(), Some(&root)) {
                let placed = location.name();
                let stem = last_part(&placed);
                let declared = declared_name(files, &location.file);
                // A project's goes by its `name` alone, and is not loaded without one.
                let name = match &root.plugin {
                    Some(plugin) => {
                        let folders = placed.strip_suffix(stem).unwrap_or_default();
                        Some(format!(
                            "{}:{folders}{}",
                            plugin.name,
                            declared.as_deref().unwrap_or(stem)
                        ))
                    }
                    None => declared,
                };
                if let Some(name) = name {
                    subagents.add_defined(&name, stem);
                }
            }
        }
        subagents
    }

    fn add_name(&mut self, name: &str) {
        self.names.insert(name.to_owned());
        self.by_loose_name
            .insert(as_the_tool_compares(name), name.to_owned());
    }

    fn add_defined(&mut self, name: &str, stem: &str) {
        self.add_name(name);
        let own = last_part(name);
        self.last_parts.insert(own.to_owned());
        let mut mistakes = vec![own.to_owned(), stem.to_owned()];
        if let Some((plugin, rest)) = name.split_once(':') {
            mistakes.extend([
                rest.to_owned(),
                format!("{plugin}:{own}"),
                format!("{plugin}:{stem}"),
            ]);
        }
        for mistake in mistakes {
            let mistake = as_the_tool_compares(&mistake);
            let other = self.by_mistake.insert(mistake.clone(), name.to_owned());
            if other.is_some_and(|other| other != name) {
                self.ambiguous.insert(mistake);
            }
        }
    }

    /// Whether `name` is exact, as a skill's `agent` key must be.
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Whether the Agent tool finds one by `name`.
    pub fn answers_to(&self, name: &str) -> bool {
        self.by_loose_name.contains_key(&as_the_tool_compares(name))
    }

    pub(super) fn has_last_part(&self, name: &str) -> bool {
        self.last_parts.contains(name)
    }

    /// The one whose scope `name` has wrong, or whose file it names.
    pub fn mistaken_for(&self, name: &str) -> Option<&String> {
        self.by_mistake.get(&as_the_tool_compares(name))
    }

    /// Whether no second one could be meant by a wrong `name`.
    pub fn is_only_reading(&self, name: &str) -> bool {
        !self.ambiguous.contains(&as_the_tool_compares(name))
    }

    /// The one that `name` is mistaken for, or that it misspells.
    pub fn meant_by(&self, name: &str) -> Option<&String> {
        self.mistaken_for(name)
            .or_else(|| self.by_loose_name.get(&as_the_tool_compares(name)))
    }
}

fn with_projects_above(root: &Arc<SkillRoot>) -> Vec<Arc<SkillRoot>> {
    let Some(project) = root.owner().parent().filter(|_| root.plugin.is_none()) else {
        return vec![root.clone()];
    };
    let top = paths::checkout_root(project).unwrap_or(project);
    let projects = project
        .ancestors()
        .take_while(|folder| folder.starts_with(top));
    projects
        .filter_map(|folder| SkillRoot::at(&folder.join(".claude/skills")))
        .collect()
}

//! The index of names: what the items of one plugin, or of one folder of skills, can call.
//!
//! Each part is worked out once, and only if something asks for it.

mod subagents;
mod successors;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use self::subagents::Subagents;
use self::successors::Successors;
use super::{BODY, Kind, SkillRoot, sources};
use crate::agent::Plugin;
use crate::agent::claude_code::marketplace::Marketplace;
use crate::agent::claude_code::{self, grants, plugin, plugin_parts};
use crate::fs::{FileKind, Files, paths};
use crate::syntax::Document;

/// The skills, commands, subagents and servers that go by one another's names.
pub struct Names {
    files: Arc<dyn Files>,
    /// The folder of skills.
    folder: PathBuf,
    root: Option<Arc<SkillRoot>>,
    skills: OnceLock<Vec<Named>>,
    commands: OnceLock<Vec<Named>>,
    subagents: OnceLock<Subagents>,
    /// The last part of each name that reaches a skill or a command.
    taken: OnceLock<HashSet<String>>,
    successors: OnceLock<Successors>,
    /// How many skills have each prefix between their name and their folder's.
    prefixes: OnceLock<HashMap<String, usize>>,
    /// The names and the real bodies of the skills that a plugin loads.
    loaded: OnceLock<HashSet<PathBuf>>,
    is_under_marketplace: OnceLock<bool>,
}

/// A file, with the name that its place gives it.
pub struct Named {
    pub name: String,
    pub file: PathBuf,
}

impl Names {
    pub(super) fn new(files: Arc<dyn Files>, folder: &Path, root: Option<Arc<SkillRoot>>) -> Self {
        Self {
            files,
            folder: folder.to_owned(),
            root,
            skills: OnceLock::new(),
            commands: OnceLock::new(),
            subagents: OnceLock::new(),
            taken: OnceLock::new(),
            successors: OnceLock::new(),
            prefixes: OnceLock::new(),
            loaded: OnceLock::new(),
            is_under_marketplace: OnceLock::new(),
        }
    }

    fn plugin(&self) -> Option<&Plugin> {
        self.root.as_ref()?.plugin.as_ref()
    }

    /// Those in the folder, and the others of its plugin. No file is read for this.
    fn skills(&self) -> &[Named] {
        self.skills.get_or_init(|| {
            let mut parents = vec![self.folder.clone()];
            if let Some(root) = &self.root
                && let Some(plugin) = &root.plugin
            {
                parents.extend(
                    plugin
                        .declared
                        .iter()
                        .chain([&root.folder, &plugin.root])
                        .cloned(),
                );
            }
            let mut folders: Vec<PathBuf> = parents
                .iter()
                .flat_map(|parent| self.subfolders(parent))
                .collect();
            folders.extend(parents.into_iter().skip(1));
            folders.sort();
            folders.dedup();
            let named = |folder: PathBuf| Named {
                name: paths::last_name(&folder),
                file: folder.join(BODY),
            };
            folders
                .into_iter()
                .map(named)
                .filter(|skill| self.files.is_file(&skill.file))
                .collect()
        })
    }

    fn subfolders(&self, parent: &Path) -> Vec<PathBuf> {
        let entries = self.files.list(parent).unwrap_or_default().into_iter();
        let folders = entries.filter(|entry| entry.kind == FileKind::Folder);
        folders.map(|entry| parent.join(entry.name)).collect()
    }

    /// The body of the skill whose folder has this `name`, beside the others.
    pub fn sibling(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.join(name).join(BODY))
            .filter(|body| !name.starts_with('.') && self.files.is_file(body))
    }

    /// The body of the skill that the plugin loads under this `name`.
    pub fn plugin_skill(&self, name: &str) -> Option<PathBuf> {
        let plugin = self.plugin()?;
        let listed = plugin.skill_folders.iter().map(|folder| folder.join(name));
        let single = plugin
            .single_skills
            .iter()
            .filter(|folder| folder.ends_with(name));
        let bodies = listed
            .chain(single.cloned())
            .map(|folder| folder.join(BODY));
        bodies.filter(|body| self.files.is_file(body)).min()
    }

    /// Whether the plugin loads a skill of this name, or with this real body.
    pub fn is_loaded(&self, name_or_body: &Path) -> bool {
        let loaded = self.loaded.get_or_init(|| {
            let mut loaded = HashSet::new();
            let plugin = self.plugin();
            for skill in self.skills() {
                if plugin
                    .zip(skill.file.parent())
                    .is_some_and(|(plugin, folder)| plugin.reaches(folder))
                {
                    loaded.insert(PathBuf::from(&skill.name));
                    loaded.extend(self.files.real_path(&skill.file));
                }
            }
            loaded
        });
        loaded.contains(name_or_body)
    }

    /// In order of name. One that a manifest writes out has that as its file.
    pub fn commands(&self) -> &[Named] {
        self.commands.get_or_init(|| {
            let mut commands = Vec::new();
            let root = self.root.as_ref();
            let beside = self
                .folder
                .parent()
                .filter(|_| self.folder.ends_with("skills"));
            if let Some(owner) = root.map(|root| root.owner()).or(beside) {
                let in_files =
                    sources::prompts(&*self.files, Kind::Command, owner, root).into_iter();
                commands.extend(in_files.map(|command| Named {
                    name: command.name(),
                    file: command.path(),
                }));
            }
            for (file, content) in self
                .plugin()
                .iter()
                .flat_map(|plugin| plugin.prompts(&*self.files, "commands"))
            {
                commands.extend(content.given().iter().map(|given| Named {
                    name: given.name.clone(),
                    file: file.clone(),
                }));
            }
            commands.sort_by(|a, b| a.name.cmp(&b.name));
            commands
        })
    }

    pub fn command(&self, name: &str) -> Option<&Named> {
        let commands = self.commands();
        commands.get(
            commands
                .binary_search_by(|command| command.name.as_str().cmp(name))
                .ok()?,
        )
    }

    pub fn subagents(&self) -> &Subagents {
        self.subagents
            .get_or_init(|| Subagents::of(&*self.files, self.root.as_ref()))
    }

    /// Whether the plugin adds commands under names that only its code gives.
    pub fn has_workflows(&self) -> bool {
        let plugin = self.plugin();
        plugin.is_some_and(|plugin| {
            self.files
                .kind(&plugin.root.join(plugin::WORKFLOWS_FOLDER))
                .is_ok()
        })
    }

    /// Whether one of the plugin's workflows is in a file of that name.
    pub fn has_workflow(&self, name: &str) -> bool {
        self.plugin().is_some_and(|plugin| {
            let folder = plugin.root.join(plugin::WORKFLOWS_FOLDER);
            self.files.kind(&folder.join(format!("{name}.js"))).is_ok()
        })
    }

    /// The plugin's MCP servers, as the names of tools spell them.
    pub fn servers(&self) -> Vec<String> {
        let mut servers = Vec::new();
        if let Some(plugin) = self.plugin() {
            plugin.visit(&*self.files, &plugin_parts::MCP_SERVERS, &mut |_, table| {
                servers.extend(table.entries().map(|(name, _)| grants::as_tool_name(name)));
            });
        }
        servers
    }

    /// Whether anything goes by `name`, whatever its prefix.
    pub fn has(&self, name: &str) -> bool {
        self.has_skill_or_command(name) || self.subagents().has_last_part(last_part(name))
    }

    /// Whether its place gives something that `name`. Unlike [`Names::has`], this reads no skill.
    pub fn has_by_place(&self, name: &str) -> bool {
        let name = last_part(name);
        self.sibling(name)
            .or_else(|| self.plugin_skill(name))
            .is_some()
            || self
                .commands()
                .iter()
                .any(|command| last_part(&command.name) == name)
            || self.subagents().has_last_part(name)
    }

    pub fn has_skill_or_command(&self, name: &str) -> bool {
        let taken = self.taken.get_or_init(|| {
            // A plugin's command answers to its `name` too, and a project's does not.
            let commands = self.commands().iter().filter(|_| self.plugin().is_some());
            let declared = self
                .skills()
                .iter()
                .chain(commands)
                .filter_map(|named| declared_name(&*self.files, &named.file));
            let placed = self
                .skills()
                .iter()
                .chain(self.commands())
                .map(|named| named.name.clone());
            declared
                .chain(placed)
                .map(|name| last_part(&name).to_owned())
                .collect()
        });
        taken.contains(last_part(name))
    }

    /// The skills, by the names that they may have had.
    pub fn successors(&self) -> &Successors {
        self.successors
            .get_or_init(|| Successors::of(self.skills()))
    }

    /// What `name` has in front of its `folder`, or the other way round, if another skill has too.
    pub fn shared_prefix<'n>(&self, name: &'n str, folder: &'n str) -> Option<&'n str> {
        let prefix = prefix_between(name, folder)?;
        let prefixes = self.prefixes.get_or_init(|| {
            let mut counts = HashMap::new();
            for skill in self.skills() {
                let declared = declared_name(&*self.files, &skill.file).unwrap_or_default();
                if let Some(prefix) = prefix_between(&declared, &skill.name) {
                    *counts.entry(prefix.to_owned()).or_default() += 1;
                }
            }
            counts
        });
        Some(prefix).filter(|prefix| prefixes.get(*prefix).is_some_and(|&skills| skills > 1))
    }

    /// Whether a marketplace stands above the folder, be it one that does not offer it.
    pub fn is_under_marketplace(&self) -> bool {
        *self.is_under_marketplace.get_or_init(|| {
            let top = paths::checkout_root(&self.folder);
            let mut above = self
                .folder
                .ancestors()
                .take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
            above.any(|folder| self.files.is_file(&Marketplace::path(folder)))
        })
    }
}

/// The `name` in the frontmatter of `file`.
fn declared_name(files: &dyn Files, file: &Path) -> Option<String> {
    let document = Document::with_fields(files.read(file), &claude_code::AGENT.frontmatter);
    document.front.text("name").map(str::to_owned)
}

/// `tidy`, of `kit:tidy`.
fn last_part(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

/// What one of the two has in front of the other, such as `acme-`.
fn prefix_between<'a>(name: &'a str, folder: &'a str) -> Option<&'a str> {
    let prefix = name
        .strip_suffix(folder)
        .or(folder.strip_suffix(name).filter(|_| !name.is_empty()))?;
    Some(prefix).filter(|prefix| prefix.ends_with(['-', '_', ':', '.']))
}

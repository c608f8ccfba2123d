//! Where an item sits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::agent::plugins::{Catalogues, MANIFEST_FOLDERS};
use crate::agent::{self, Agent, Plugin, claude_code, codex};
use crate::fs::{BODY, Files, links, paths};

/// A folder in which agents look for skills: one of their own, or a plugin's.
pub struct SkillRoot {
    /// The folder named `skills`. A plugin may keep more skills elsewhere.
    pub folder: PathBuf,
    /// Every agent that reads it. The first is the one that it is judged for.
    pub agents: Vec<&'static Agent>,
    pub plugin: Option<Plugin>,
    /// The plugin as its manifest for Codex describes it, if it has one.
    for_codex: Option<Plugin>,
}

impl SkillRoot {
    /// The root that `folder` is, if some agent reads it.
    pub fn at(folder: &Path) -> Option<Arc<Self>> {
        let agents = agent::readers_of(folder);
        if agents.is_empty() {
            return None;
        }
        Some(Arc::new(Self {
            folder: folder.to_owned(),
            agents,
            plugin: None,
            for_codex: None,
        }))
    }

    /// The root of the plugin in `folder`, if a manifest there or one of the `catalogues` makes
    /// it one.
    pub fn of_plugin(
        files: &dyn Files,
        folder: &Path,
        catalogues: &Catalogues,
    ) -> Option<Arc<Self>> {
        let for_claude = catalogues.plugin(files, folder);
        let for_codex = codex::plugin::read(files, folder);
        let mut agents = Vec::new();
        if for_claude.is_some() {
            agents.push(&claude_code::AGENT);
        }
        if for_codex.is_some() {
            agents.push(&codex::AGENT);
        }
        Some(Arc::new(Self {
            plugin: Some(for_claude.or_else(|| for_codex.clone())?),
            folder: folder.join("skills"),
            agents,
            for_codex,
        }))
    }

    pub fn of_claude_plugin(plugin: Plugin) -> Arc<Self> {
        Arc::new(Self {
            folder: plugin.root.join("skills"),
            agents: vec![&claude_code::AGENT],
            plugin: Some(plugin),
            for_codex: None,
        })
    }

    /// Whether this is a plugin that gives Claude Code the skill in `folder`.
    pub fn reaches(&self, folder: &Path) -> bool {
        self.plugin
            .as_ref()
            .is_some_and(|plugin| plugin.reaches(folder))
    }

    /// False for what a plugin's repository keeps for some other agent, as in `.kiro/skills`, or
    /// in `openclaw/skills` beside its own.
    pub fn governs(&self, folder: &Path) -> bool {
        let Some(plugin) = &self.plugin else {
            return true;
        };
        let mut names = folder.strip_prefix(&plugin.root).into_iter().flatten();
        let (Some(first), Some(second)) = (names.next(), names.next()) else {
            return true;
        };
        let has_own = !plugin.skill_folders.is_empty() || !plugin.single_skills.is_empty();
        let is_a_part = claude_code::PROMPT_FOLDERS
            .iter()
            .any(|name| first == *name);
        let is_an_agents = second == "skills"
            && (first.as_encoded_bytes().starts_with(b".") || (has_own && !is_a_part))
            && !MANIFEST_FOLDERS.iter().any(|name| first == *name);
        let is_declared = |path: &PathBuf| path.starts_with(plugin.root.join(first));
        !is_an_agents || !plugin.is_known || plugin.declared.iter().any(is_declared)
    }

    /// Whether this is a plugin that gives Codex the skill in `folder`.
    pub fn is_for_codex(&self, folder: &Path) -> bool {
        let plugin = self.for_codex.as_ref();
        plugin.is_some_and(|plugin| {
            folder
                .ancestors()
                .any(|above| plugin.declared.contains(above))
        })
    }

    /// The agent that its skills are judged for.
    pub fn agent(&self) -> Option<&'static Agent> {
        self.agents.first().copied()
    }

    /// The top of the plugin, or the agent's dot-folder.
    pub fn owner(&self) -> &Path {
        self.folder.parent().unwrap_or(&self.folder)
    }

    /// Whether `link`, directly in this root, brings a skill to a level that its agent reads, from
    /// the folder `real` further down.
    pub fn lifts(&self, link: &Path, real: &Path) -> bool {
        let Some(limit) = self.agent().and_then(|agent| agent.layout.depth) else {
            return false;
        };
        link.parent() == Some(&self.folder)
            && self.depth_of(real).is_some_and(|depth| depth > limit)
    }

    /// How many levels `folder` is below this root, or below a nearer path that a manifest
    /// declares. `None` if it is outside the root.
    pub fn depth_of(&self, folder: &Path) -> Option<usize> {
        let below_root = folder.strip_prefix(&self.folder).ok()?;
        let below_root = below_root.components().count();
        let Some(plugin) = &self.plugin else {
            return Some(below_root);
        };
        // A manifest that cannot be read may name any folder.
        if !plugin.is_known {
            return Some(below_root.min(1));
        }
        let mut nearer = folder.ancestors().take(below_root);
        let below_declared = nearer.position(|above| plugin.declared.contains(above));
        Some(below_declared.unwrap_or(below_root))
    }
}

/// What a file is to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Skill,
    Command,
    Subagent,
    /// Markdown that is kept for several skills and lies in none, or a plugin's README.
    Page,
    /// A plugin's file of hooks.
    Hooks,
    /// A plugin's `plugin.json`.
    Manifest,
    /// The manifest of a plugin for Codex, Gemini CLI or Copilot CLI.
    OtherManifest,
    Marketplace,
    /// A link that stands for skills, and that an agent cannot follow.
    BrokenLink,
}

impl Kind {
    pub fn is_markdown(self) -> bool {
        matches!(
            self,
            Self::Skill | Self::Command | Self::Subagent | Self::Page
        )
    }
}

/// How a body stands among the files around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A folder's `SKILL.md`.
    Folder,
    /// The same, inside another skill.
    Nested,
    /// `skill.md`, `SKILL.md.txt`, or another near name.
    Misnamed,
    /// A file directly in a skills folder.
    Flat,
    /// A file that needs no folder, as any but a skill's.
    File,
}

/// One way in which a body is reached. Links can give a skill several.
#[derive(Clone)]
pub struct Location {
    pub kind: Kind,
    /// The folder as it was reached, which gives the skill its name.
    pub folder: PathBuf,
    /// The body, with the links in its folder's path resolved.
    pub file: PathBuf,
    pub file_is_link: bool,
    /// Whether the search saw nothing else in the folder, which then needs no second listing.
    pub is_alone: bool,
    pub root: Option<Arc<SkillRoot>>,
    pub form: Form,
    /// The name that a manifest gives it, or that has its folders in it.
    pub given_name: Option<String>,
}

impl Location {
    /// A body in `folder`, in no root. `file` has the links in the folder's path resolved.
    pub fn of_skill(folder: PathBuf, file: PathBuf) -> Self {
        Self {
            kind: Kind::Skill,
            folder,
            file,
            file_is_link: false,
            is_alone: false,
            root: None,
            form: Form::Folder,
            given_name: None,
        }
    }

    pub fn of_file(kind: Kind, file: PathBuf, root: Option<Arc<SkillRoot>>) -> Self {
        let folder = file.parent().unwrap_or(&file).to_owned();
        Self {
            kind,
            root,
            form: Form::File,
            ..Self::of_skill(folder, file)
        }
    }

    pub fn is_skill(&self) -> bool {
        self.kind == Kind::Skill
    }

    pub fn is_command(&self) -> bool {
        self.kind == Kind::Command
    }

    pub fn real_folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// Whether a link leads to its folder.
    pub fn is_linked(&self) -> bool {
        self.folder.as_os_str() != self.real_folder().as_os_str()
    }

    /// Whether this is a link by which an agent loads a skill that itself lies too deep.
    pub fn is_lifted(&self) -> bool {
        let root = self.root.as_ref();
        root.is_some_and(|root| root.lifts(&self.folder, self.real_folder()))
    }

    /// The name that its place gives it.
    pub fn name(&self) -> String {
        match (&self.given_name, self.form) {
            (Some(name), _) => name.clone(),
            (None, Form::Flat | Form::File) => {
                paths::show(self.file.file_stem().unwrap_or_default())
            }
            (None, _) => paths::last_name(&self.folder),
        }
    }

    /// The body as it was reached.
    pub fn path(&self) -> PathBuf {
        self.folder.join(self.file.file_name().unwrap_or_default())
    }

    /// The agent that a skill here is judged for.
    pub fn agent(&self) -> Option<&'static Agent> {
        self.root.as_ref()?.agent()
    }

    pub fn plugin(&self) -> Option<&Plugin> {
        self.root.as_ref()?.plugin.as_ref()
    }

    /// Whether the skill is a plugin's root, or a folder that is loaded for being named in a
    /// manifest.
    pub fn is_declared(&self) -> bool {
        let Some(plugin) = self.plugin() else {
            return false;
        };
        let is_named = plugin.declared.contains(&self.folder) || self.is_plugin_root();
        self.is_skill() && is_named && !plugin.finds_by_listing(&self.folder)
    }

    pub fn is_plugin_root(&self) -> bool {
        self.plugin_root() == Some(&self.folder)
    }

    /// The top of the plugin that holds the skill.
    pub fn plugin_root(&self) -> Option<&Path> {
        self.plugin()?;
        Some(self.root.as_ref()?.owner())
    }

    /// False too for a skill that is in no skills folder yet, and may still go into a plugin.
    pub fn is_outside_plugin(&self) -> bool {
        self.root.is_some() && self.plugin().is_none()
    }

    /// The folder that holds the agent's dot-folder: a project, or else a user's home.
    pub fn project(&self) -> Option<&Path> {
        match self.plugin() {
            Some(_) => None,
            None => self.root.as_ref()?.owner().parent(),
        }
    }

    /// The folder of skills among which this one's name must be unique.
    pub fn namespace(&self) -> &Path {
        match &self.root {
            Some(root) if self.folder.starts_with(&root.folder) || !self.is_skill() => &root.folder,
            _ if self.form == Form::Flat => &self.folder,
            _ => self.folder.parent().unwrap_or(&self.folder),
        }
    }

    /// Whether the body is a text file in place of a link, of which git has no record here.
    pub fn is_link_left_as_text(&self, files: &dyn Files) -> bool {
        self.file.ends_with(BODY)
            && !self.file_is_link
            && links::target_left_as_text(files, &self.file, || None).is_some()
    }

    /// Whether the body is anything but a folder's `SKILL.md`.
    pub fn is_misnamed(&self) -> bool {
        matches!(self.form, Form::Misnamed | Form::Flat)
    }
}

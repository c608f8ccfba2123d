//! Where a skill sits, and so which agent loads it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::{Files, Reader, text};
use crate::paths;

/// The corpora of the aitk layout: the skills that a project ships, and its own.
pub const SHIPPED: &str = "claude/skills";
pub const CORPORA: [&str; 2] = [SHIPPED, ".claude/skills"];
const MANIFEST: &str = ".claude-plugin/plugin.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    ClaudeCode,
    Codex,
}

impl Agent {
    /// The agent that reads `skills` inside this folder.
    pub fn owning(folder: &Path) -> Option<Self> {
        match folder.file_name()?.to_str()? {
            ".claude" => Some(Self::ClaudeCode),
            ".agents" | ".codex" => Some(Self::Codex),
            _ => None,
        }
    }
}

/// An agent's skills folder, or a Claude plugin.
#[derive(Debug)]
pub struct Home {
    pub agent: Agent,
    /// The folder named `skills`. A plugin may keep its skills elsewhere.
    pub skills: PathBuf,
    pub plugin: Option<Plugin>,
}

#[derive(Debug)]
pub struct Plugin {
    pub name: String,
    /// Further skills, or folders of skills, that its manifests name.
    pub declared: Vec<PathBuf>,
}

impl Home {
    pub fn of_agent(folder: &Path) -> Option<Arc<Self>> {
        let agent = Agent::owning(folder.parent().filter(|_| folder.ends_with("skills"))?)?;
        Some(Arc::new(Self { agent, skills: folder.to_owned(), plugin: None }))
    }

    pub fn of_plugin(files: &dyn Files, root: &Path) -> Option<Arc<Self>> {
        let parse =
            |bytes: Vec<u8>| serde_json::from_slice::<Value>(&text::to_utf8(bytes)).unwrap_or_default();
        let manifest = parse(files.read(&root.join(MANIFEST)).ok()?);
        let market = files.read(&root.join(".claude-plugin/marketplace.json")).map(parse).unwrap_or_default();
        let entries = market["plugins"].as_array().into_iter().flatten().chain([&manifest]);
        let declared = entries
            .flat_map(|entry| {
                entry["skills"].as_array().map_or(std::slice::from_ref(&entry["skills"]), Vec::as_slice)
            })
            .filter_map(|path| Some(paths::join(root, Path::new(path.as_str()?))))
            .collect();
        let name = manifest["name"].as_str().map_or_else(|| paths::last_name(root), str::to_owned);
        Some(Arc::new(Self {
            agent: Agent::ClaudeCode,
            skills: root.join("skills"),
            plugin: Some(Plugin { name, declared }),
        }))
    }

    /// The plugin's root, or the agent's dot-folder.
    pub fn owner(&self) -> &Path {
        self.skills.parent().unwrap_or(&self.skills)
    }

    /// Whether `folder` is in the skills folder, but below the one level that Claude Code reads.
    pub fn is_too_deep(&self, folder: &Path) -> bool {
        let declared = self.plugin.iter().flat_map(|plugin| &plugin.declared);
        let mut read = declared.chain([&self.skills]);
        self.agent == Agent::ClaudeCode
            && folder.starts_with(&self.skills)
            && !read.any(|it| it == folder || Some(it.as_path()) == folder.parent())
    }
}

/// How a loader regards a body where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Loaded,
    /// Inside another skill.
    Nested,
    TooDeep,
    /// `skill.md`, or another letter case.
    Misnamed,
    /// A file directly in a skills folder.
    Flat,
}

/// One way in which a body is reached. Links can give a skill several.
#[derive(Clone, Debug)]
pub struct Site {
    /// The folder as it was reached, which gives the skill its name.
    pub folder: PathBuf,
    /// The body, with the links in its folder's path resolved.
    pub file: PathBuf,
    pub file_is_link: bool,
    pub home: Option<Arc<Home>>,
    pub standing: Standing,
}

impl Site {
    pub fn real_folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    pub fn name(&self) -> String {
        match self.standing {
            Standing::Flat => paths::show(self.file.file_stem().unwrap_or_default()),
            _ => paths::last_name(&self.folder),
        }
    }

    /// The body as it was reached.
    pub fn path(&self) -> PathBuf {
        self.folder.join(self.file.file_name().unwrap_or_default())
    }

    pub fn agent(&self) -> Option<Agent> {
        self.home.as_ref().map(|home| home.agent)
    }

    pub fn plugin(&self) -> Option<&Plugin> {
        self.home.as_ref()?.plugin.as_ref()
    }

    /// The folder of skills among which this one's name must be unique.
    pub fn namespace(&self) -> &Path {
        match &self.home {
            Some(home) if self.folder.starts_with(&home.skills) => &home.skills,
            _ if self.standing == Standing::Flat => &self.folder,
            _ => self.folder.parent().unwrap_or(&self.folder),
        }
    }

    /// Claude Code keeps this folder name for its own use.
    pub fn is_reserved(&self) -> bool {
        self.plugin().is_none() && self.folder.ends_with("synced")
    }

    /// Only Codex loads a skill inside another. Elsewhere it is an example, and may be wrong on purpose.
    pub fn is_skill_to(&self, reader: Reader) -> bool {
        !self.is_misnamed() && (self.standing != Standing::Nested || reader == Reader::Codex)
    }

    pub fn is_misnamed(&self) -> bool {
        matches!(self.standing, Standing::Misnamed | Standing::Flat)
    }
}

//! Every fact about a loader, with the version that it holds for.
//!
//! An [`Agent`] states facts and decides nothing: `resolve` turns them into each skill's fate,
//! and `rules` into the agent's lint profile.

mod cause;
pub mod claude_code;
pub mod codex;
mod copilot;
mod gemini;
pub mod install;
pub mod keys;
pub mod lock_file;
pub mod names;
mod opencode;
pub mod other_plugins;
pub mod plugins;
pub mod release;
pub mod settings_file;
pub mod setup;
pub mod specification;

use std::path::{Path, PathBuf};

pub use self::cause::{Cause, CauseKind, Place};
use self::keys::Key;
pub use self::names::{Clash, NameFormat, Names};
pub use self::plugins::Plugin;
use self::release::Change;
use self::setup::Setup;
pub use crate::fs::BODY;
use crate::fs::Files;
use crate::machine::Machine;
use crate::syntax::Document;
use crate::syntax::frontmatter::Dialect;

/// The real agents. Of several that read one folder, the first is the one that it is judged for.
pub static AGENTS: [&Agent; 5] = [
    &claude_code::AGENT,
    &codex::AGENT,
    &gemini::AGENT,
    &opencode::AGENT,
    &copilot::AGENT,
];

/// The skills folder that is meant for several agents, and is no one agent's own.
pub const SHARED_FOLDER: &str = ".agents/skills";

/// What most agents do with a skill whose fields they cannot read.
pub const LOSES: &str = "does not load the skill";

/// One loader of skills: a real agent, or an ideal one such as the specification's.
pub struct Agent {
    /// What users type, and the name of its lint profile.
    pub id: &'static str,
    /// As the subject of a sentence.
    pub name: &'static str,
    /// One line for its lint profile.
    pub summary: &'static str,
    /// `None` for an ideal loader, which nobody runs.
    pub client: Option<Client>,
    pub layout: Layout,
    /// Where it takes the frontmatter to start and end, and how it parses it.
    pub frontmatter: Dialect,
    pub tolerates: Tolerance,
    /// What it does with a skill whose fields it cannot read, as a predicate.
    pub without_fields: &'static str,
    /// The keys that it reads.
    pub keys: &'static [Key],
    /// The name and the description, as it reads them.
    pub fields: fn(&Source<'_>) -> Fields,
    pub names: Names,
    /// `None` where it takes a description of any length.
    pub description_limit: Option<DescriptionLimit>,
    /// Why it loads this skill but does not offer it to the model.
    pub hides: fn(&Source<'_>) -> Option<Cause>,
    /// How to keep its model from starting a skill, where `disable-model-invocation` does not.
    pub instead_of_manual_switch: Option<&'static str>,
    /// Whether it invokes a skill as Claude Code does: with inline shell, variables, hooks and forks.
    pub expands_body: bool,
}

/// The program that a real agent is.
#[derive(Clone, Copy)]
pub struct Client {
    /// The one in which its facts were observed.
    pub version: &'static str,
    /// The oldest version on which the stored cases were run too.
    pub oldest_recorded: &'static str,
    /// The version that its usual pace reaches a month later, from which we call our facts old.
    pub much_newer: &'static str,
    pub changes: &'static [Change],
    /// Its name on npm.
    pub package: &'static str,
    /// The newest version that it has fetched for itself, and runs in place of the installed one.
    pub updates: Option<fn(&Machine) -> Option<String>>,
    /// Its name on `PATH`.
    pub program: &'static str,
    /// The folder in which it keeps the user's settings.
    pub user_folder: fn(&Machine) -> Option<PathBuf>,
    /// Reads its folders and settings, for a model if one is named.
    pub setup: fn(&Machine, Option<&str>) -> Setup,
}

/// Where an agent looks for skills.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The skills folders that it reads in a project, in order of precedence.
    pub project_folders: &'static [&'static str],
    /// How many levels of folders it reads below one of those. `None` is any number.
    pub depth: Option<usize>,
    /// Why its search of this skills folder passes over a path below it. The reason is a noun.
    pub skips: Option<Skips>,
    pub body_at_top: BodyAtTop,
    /// Whether a skill inside another skill is loaded too.
    pub loads_nested: bool,
    /// Whether `SKILL.md` itself may be a link.
    pub follows_linked_body: bool,
    /// The folder names that it keeps for itself, outside plugins, in any letter case.
    pub reserved_folders: &'static [&'static str],
    /// Whether files in `commands`, beside a skills folder, share the skills' names.
    pub has_commands: bool,
    pub plugins: Option<PluginFormat>,
}

/// Given a skills folder and a path from it, the kind of folder on that path which is passed over.
pub type Skips = fn(&Path, &Path) -> Option<&'static str>;

/// What a `SKILL.md` that lies directly in a skills folder is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BodyAtTop {
    Ignored,
    ASkill,
    /// A skill that hides every other in the folder.
    TheOnlySkill,
}

/// How an agent's plugins are recognised.
#[derive(Clone, Copy)]
pub struct PluginFormat {
    /// The folder, at a plugin's root, that holds the manifest.
    pub manifest_folder: &'static str,
}

/// The defects with which an agent still loads a skill.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub bom: bool,
    /// The size of the largest file that it reads, in bytes, where a limit was seen.
    pub largest_file: Option<usize>,
    /// Bytes that are not UTF-8.
    pub stray_bytes: bool,
    /// No frontmatter, or none that it can read.
    pub missing_fields: bool,
    /// A command file that has no frontmatter at all.
    pub bare_commands: bool,
    pub missing_name: bool,
    pub missing_description: bool,
    pub repeated_keys: RepeatedKeys,
    /// A known key that holds the wrong kind of value.
    pub wrong_types: bool,
    /// Whether we know what its parser does with tags and control characters.
    pub unusual_yaml: bool,
}

/// What a key that stands twice does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RepeatedKeys {
    LastWins,
    /// It loses the skill only if the agent reads that key.
    LostIfRead,
    Lost,
}

/// A skill's name and description, as one agent reads them. `None` is one that it does not find.
#[derive(Default)]
pub struct Fields {
    pub name: Option<String>,
    /// A second name that the skill answers to.
    pub alias: Option<String>,
    pub description: Option<String>,
}

/// How much of a description an agent takes.
#[derive(Clone, Copy)]
pub struct DescriptionLimit {
    pub most: usize,
    /// How it counts.
    pub length: fn(&str) -> usize,
    /// Whether a longer one is cut short. If not, the skill is refused.
    pub is_cut: bool,
}

/// One skill or command, for an agent to look at.
pub struct Source<'a> {
    pub files: &'a dyn Files,
    /// With links resolved.
    pub folder: &'a Path,
    /// Parsed in this agent's dialect.
    pub body: &'a Document,
    /// The name that its folder or its file gives it.
    pub path_name: String,
    /// The plugin that it belongs to.
    pub plugin: Option<&'a str>,
    pub is_command: bool,
    /// Whether it is a plugin's root, or a path that the manifest names.
    pub is_declared: bool,
}

impl Agent {
    pub fn is_real(&self) -> bool {
        self.client.is_some()
    }

    /// Whether `disable-model-invocation` keeps its model from starting a skill.
    pub fn reads_manual_switch(&self) -> bool {
        self.is_real() && self.instead_of_manual_switch.is_none()
    }

    /// The skills folder that we advise for it in a project: the shared one, if it reads that.
    pub fn advised_folder(&self) -> &'static str {
        let folders = self.layout.project_folders;
        match folders.first() {
            Some(own) if !folders.contains(&SHARED_FOLDER) => own,
            _ => SHARED_FOLDER,
        }
    }

    /// Whether `folder` is one of the skills folders that it reads in a project.
    pub fn reads(&self, folder: &Path) -> bool {
        let mut own_folders = self.layout.project_folders.iter();
        own_folders.any(|own| folder.ends_with(own))
    }
}

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// The real agent with this id.
pub fn by_id(id: &str) -> Option<&'static Agent> {
    AGENTS.into_iter().find(|agent| agent.id == id)
}

/// The agents that read this skills folder, in the order of [`AGENTS`].
pub fn readers_of(folder: &Path) -> Vec<&'static Agent> {
    let name = folder.file_name().unwrap_or_default();
    // This spares nearly every folder of a search the comparisons below.
    if !name.as_encoded_bytes().starts_with(b"skill") {
        return Vec::new();
    }
    AGENTS
        .into_iter()
        .filter(|agent| agent.reads(folder))
        .collect()
}

/// Whether `folder`, such as `.claude`, is where some agent looks for a skills folder.
pub fn is_agent_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".") && !readers_of(&folder.join("skills")).is_empty()
}

/// For [`Layout::skips`]: a folder on the path whose name starts with a dot.
fn dot_folder(below: &Path) -> Option<&'static str> {
    let mut names = below.iter();
    names
        .find(|name| name.as_encoded_bytes().starts_with(b"."))
        .map(|_| "a dot-folder")
}

/// A length as JavaScript counts it.
pub fn utf16_length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

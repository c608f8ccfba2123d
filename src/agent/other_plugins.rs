//! Where Codex 0.177.3, Gemini CLI 0.72.0 and Copilot CLI 1.0.102 find a plugin's skills. Observed.

use std::path::{Component, Path, PathBuf};

use super::claude_code::shape::Shape::{self, Any, Open, Such};
use super::claude_code::shape::{TEXT, need, text};
use super::settings_file::SettingsFile;
use super::{Agent, codex, copilot, gemini};
use crate::fs::paths;
use crate::syntax::yaml::Node;

/// One agent's kind of plugin.
pub struct PluginKind {
    pub agent: &'static Agent,
    /// Where the manifest may be, from the plugin's top.
    manifests: &'static [&'static str],
    /// What the manifest must be for anything to load. `None` if it need not even be JSON.
    pub demands: Option<Shape>,
    /// Which paths under `skills` it reads, in place of the folder of that name.
    pub paths: Paths,
    /// How many levels below such a folder a skill may be.
    pub depth: usize,
    /// Whether links are kept when the plugin is installed.
    pub keeps_links: bool,
    /// Whether a `SKILL.md` at the top is loaded where no path is named.
    pub loads_top: bool,
}

/// The paths in a manifest that an agent reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Paths {
    None,
    /// Those that start with `./` and lead below the top. Others count as not written.
    Dotted,
    Any,
}

static KINDS: [PluginKind; 3] = [
    PluginKind {
        agent: &codex::AGENT,
        manifests: &[".codex-plugin/plugin.json"],
        demands: Some(Any),
        paths: Paths::Dotted,
        depth: usize::MAX,
        keeps_links: false,
        loads_top: false,
    },
    PluginKind {
        agent: &gemini::AGENT,
        manifests: &["gemini-extension.json"],
        demands: Some(Open(&[need("name", EXTENSION_NAME), need("version", TEXT)])),
        paths: Paths::None,
        depth: 1,
        keeps_links: true,
        loads_top: false,
    },
    PluginKind {
        agent: &copilot::AGENT,
        manifests: &[".github/plugin/plugin.json", ".plugin/plugin.json"],
        demands: None,
        paths: Paths::Any,
        depth: usize::MAX,
        keeps_links: true,
        loads_top: true,
    },
];

const EXTENSION_NAME: Shape = Such(
    |name| {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-';
        !text(name).is_empty() && text(name).chars().all(is_allowed)
    },
    "`{}` is not made of letters, digits and hyphens",
    "Use only those.",
);

/// The names of all those manifests, which spare a search a look at other files.
pub const FILE_NAMES: [&str; 2] = ["plugin.json", "gemini-extension.json"];

/// The kind of plugin whose manifest is `file`, and that plugin's top.
pub fn of_manifest(file: &Path) -> Option<(&'static PluginKind, &Path)> {
    KINDS.iter().find_map(|kind| {
        let place = kind.manifests.iter().find(|place| file.ends_with(place))?;
        Some((kind, file.ancestors().nth(place.split('/').count())?))
    })
}

pub fn of_agent(agent: &Agent) -> Option<&'static PluginKind> {
    KINDS.iter().find(|kind| kind.agent == agent)
}

/// The folders that `agent` loads skills from, in a plugin that may have no manifest.
pub fn installed_places(
    agent: &Agent,
    root: &Path,
    manifest: Option<&SettingsFile>,
) -> Vec<PathBuf> {
    match of_agent(agent).zip(manifest) {
        Some((kind, manifest)) => kind.skill_places(root, manifest),
        None => vec![root.join("skills")],
    }
}

impl PluginKind {
    /// The folder that the agent takes `item` to name in the plugin at `root`.
    pub fn read_path(&self, root: &Path, item: &Node) -> Option<PathBuf> {
        let written = item.string()?;
        let path = paths::join(root, Path::new(written));
        let goes_up = Path::new(written)
            .components()
            .any(|part| part == Component::ParentDir);
        let is_read = match self.paths {
            Paths::None => false,
            Paths::Dotted => written.starts_with("./") && path != root && !goes_up,
            Paths::Any => path.starts_with(root),
        };
        is_read.then_some(path)
    }

    /// The folders that the agent loads skills from.
    pub fn skill_places(&self, root: &Path, manifest: &SettingsFile) -> Vec<PathBuf> {
        let declared = manifest.get(&["skills"]);
        let items = declared.map_or(&[][..], Node::items).iter();
        let places: Vec<PathBuf> = items
            .filter_map(|item| self.read_path(root, item))
            .collect();
        if places.is_empty() && (declared.is_none() || self.paths != Paths::Any) {
            return vec![root.join("skills")];
        }
        places
    }
}

//! What a plugin of Claude Code 2.1.358 holds beside its skills.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::plugin_hooks::DEFAULT_FILE;
use super::variables::PLUGIN_ROOT;
use super::{manifest, plugin, subagents};
use crate::agent::BODY;
use crate::fs::Files;
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

/// The file that names MCP servers.
pub const SERVERS: &str = ".mcp.json";
/// The files and folders at a plugin's top that its standard layout has. Documented.
#[rustfmt::skip]
const DEFAULT_PLACES: &[&str] = &[
    plugin::MANIFEST_FOLDER, plugin::WORKFLOWS_FOLDER, "agents", "bin", "commands", "hooks",
    "monitors", "output-styles", "scripts", "settings.json", ".lsp.json", SERVERS,
];
/// What a project or a marketplace gives the client beside skills and plugins.
#[rustfmt::skip]
pub const PROJECT_PLACES: &[&str] = &[
    ".claude/settings.json", ".claude/agents", ".claude/commands", ".claude/hooks", SERVERS,
    ".claude-plugin/marketplace.json",
];
/// The keys of a manifest that name more such places.
const PLACE_KEYS: &[&str] = &[
    "agents",
    "commands",
    "hooks",
    "mcpServers",
    "lspServers",
    "monitors",
];

/// The files and folders in which the plugin at `root` may keep anything but skills.
pub fn places(files: &dyn Files, root: &Path) -> BTreeSet<PathBuf> {
    let mut places: BTreeSet<PathBuf> = DEFAULT_PLACES.iter().map(|it| root.join(it)).collect();
    let manifest = manifest::open(files, root, Format::Jsonc).ok().flatten();
    for key in PLACE_KEYS {
        let value = manifest.as_ref().and_then(|file| file.get(&[key]));
        for item in value.map_or(&[][..], Node::items) {
            let sources = item
                .entries()
                .filter_map(|(_, command)| command.get("source"));
            places.extend(
                sources
                    .chain([item])
                    .filter_map(|path| manifest::inside(root, path)),
            );
        }
    }
    places
}

/// The files and folders that hold the plugin's commands.
pub fn command_places(files: &dyn Files, root: &Path) -> Vec<PathBuf> {
    let mut places = plugin::declared(files, root, "commands");
    if places.is_empty() {
        places.push(root.join("commands"));
    }
    places
}

/// The plugin's commands, less a README and any that has the form of a skill.
pub fn command_files(files: &dyn Files, root: &Path) -> Vec<PathBuf> {
    let mut found = BTreeSet::new();
    for place in command_places(files, root) {
        found.extend(subagents::definitions(files, &place));
        if place.extension().is_some_and(|it| it == "md") && files.is_file(&place) {
            found.insert(place);
        }
    }
    found.retain(|file| !file.ends_with("README.md") && !files.is_file(&file.with_file_name(BODY)));
    found.into_iter().collect()
}

/// The top of the plugin that holds `file`. One that a marketplace describes needs no manifest.
pub fn root_above<'a>(files: &dyn Files, file: &'a Path) -> Option<&'a Path> {
    file.ancestors().skip(1).find(|folder| {
        files.is_file(&manifest::path(folder)) || files.is_file(&folder.join(DEFAULT_FILE))
    })
}

/// The paths that `text` gives from the variable for the plugin's root.
pub fn named_in(text: &str) -> BTreeSet<&str> {
    let mut named = BTreeSet::new();
    for after in text.split(PLUGIN_ROOT).skip(1) {
        if let Some(rest) = after.trim_start_matches(['}', '"']).strip_prefix('/') {
            let mut words = rest.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c));
            let path = words.next().unwrap_or_default();
            named.insert(path.trim_start_matches('/').trim_end_matches('.'));
        }
    }
    named
}

/// How a skill names the file at this path in its plugin.
pub fn from_root(relative: &str) -> String {
    format!("${{{PLUGIN_ROOT}}}/{relative}")
}

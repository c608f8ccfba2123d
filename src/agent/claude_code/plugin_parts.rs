//! What a plugin of Claude Code 2.1.358 holds beside its skills.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::plugin_hooks::DEFAULT_FILE;
use super::variables::PLUGIN_ROOT;
use super::{manifest, plugin};
use crate::agent::Plugin;
use crate::agent::settings_file::{self, IfInvalid, SettingsFile};
use crate::agent::setup::{Content, Given};
use crate::fs::Files;
use crate::syntax::data::Format;
use crate::syntax::references;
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

/// A part that a manifest holds, or names the JSON files of.
pub struct Part {
    /// The keys that lead to it in a manifest.
    keys: &'static [&'static str],
    default_file: &'static str,
}

pub const HOOKS: Part = Part {
    keys: &["hooks"],
    default_file: DEFAULT_FILE,
};
pub const MCP_SERVERS: Part = Part {
    keys: &["mcpServers"],
    default_file: SERVERS,
};
pub const LSP_SERVERS: Part = Part {
    keys: &["lspServers"],
    default_file: ".lsp.json",
};
pub const MONITORS: Part = Part {
    keys: &["monitors"],
    default_file: "monitors/monitors.json",
};
pub const EXPERIMENTAL_MONITORS: Part = Part {
    keys: &["experimental", "monitors"],
    ..MONITORS
};

/// The files that were opened for one [`Part`].
#[derive(Default)]
pub struct PartFiles {
    pub read: Vec<PathBuf>,
    pub unreadable: Vec<PathBuf>,
}

impl Plugin {
    /// What its manifest and its entries hold under these nested keys, each with its file.
    pub fn values<'p>(
        &'p self,
        keys: &[&str],
    ) -> impl Iterator<Item = (&'p SettingsFile, &'p Node)> {
        let own = self.manifest.iter().map(|file| (&**file, &file.root));
        let owners = own.chain(self.entries.iter().map(|(file, entry)| (&**file, entry)));
        owners.filter_map(|(file, owner)| {
            Some((
                file,
                keys.iter().try_fold(owner, |node, key| node.get(key))?,
            ))
        })
    }

    /// The value under `key` in each of them, or each item of the list there.
    pub fn items<'p>(&'p self, key: &str) -> impl Iterator<Item = &'p Node> + use<'p> {
        let values: Vec<_> = self.values(&[key]).collect();
        values.into_iter().flat_map(|(_, value)| value.items())
    }

    /// The version that decides on updates. That of its manifest wins.
    pub fn version(&self) -> Option<&str> {
        self.values(&["version"])
            .find_map(|(_, version)| version.string())
    }

    /// The plugins that must be enabled with it.
    pub fn dependencies(&self) -> impl Iterator<Item = &str> {
        let listed = self
            .manifest
            .iter()
            .flat_map(|file| file.list(&["dependencies"]));
        listed.filter_map(|dependency| {
            dependency
                .get("name")
                .unwrap_or(dependency)
                .string()?
                .split('@')
                .next()
        })
    }

    pub fn skills(&self) -> Vec<(PathBuf, Content)> {
        let content = |place| {
            if self.single_skills.contains(place) {
                Content::OneSkill
            } else {
                Content::Skills
            }
        };
        self.skill_places
            .iter()
            .map(|place| (place.clone(), content(place)))
            .collect()
    }

    /// Where it has its `commands` or its `agents`. Declared paths take the place of that folder.
    pub fn prompts(&self, files: &dyn Files, key: &str) -> Vec<(PathBuf, Content)> {
        let folder = Content::Commands { nested: true };
        if self.values(&[key]).next().is_none() {
            return vec![(self.root.join(key), folder)];
        }
        let mut places = Vec::new();
        for item in self.items(key) {
            places.extend(
                item.entries()
                    .filter_map(|(name, command)| self.named_command(name, command)),
            );
            match manifest::inside(&self.root, item) {
                Some(path) if files.is_folder(&path) => places.push((path, folder.clone())),
                Some(path) => places.push((path, Content::OneCommand { name: None })),
                None => {}
            }
        }
        places
    }

    fn named_command(&self, name: &str, command: &Node) -> Option<(PathBuf, Content)> {
        let name = name.to_owned();
        if let Some(source) = command.get("source") {
            return Some((
                manifest::inside(&self.root, source)?,
                Content::OneCommand { name: Some(name) },
            ));
        }
        let description = Some(command.get("description")?.string()?.to_owned());
        Some((
            manifest::path(&self.root),
            Content::Given(vec![Given { name, description }]),
        ))
    }

    /// The default file, and those that its own manifest names.
    pub fn hook_files(&self) -> BTreeSet<PathBuf> {
        let named = self
            .manifest
            .iter()
            .filter_map(|file| file.get(HOOKS.keys))
            .flat_map(Node::items);
        let named = named.filter_map(|item| self.json_file(item));
        named.chain([self.root.join(DEFAULT_FILE)]).collect()
    }

    fn json_file(&self, item: &Node) -> Option<PathBuf> {
        manifest::inside(&self.root, item)
            .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
    }

    /// Hands `visit` each table of `part`, from its manifests and from their files.
    pub fn visit(
        &self,
        files: &dyn Files,
        part: &Part,
        visit: &mut dyn FnMut(&SettingsFile, &Node),
    ) -> PartFiles {
        let mut named = BTreeSet::from([self.root.join(part.default_file)]);
        for (file, value) in self.values(part.keys) {
            for item in value.items() {
                match item.string() {
                    Some(path) if path.ends_with(".json") => named.extend(self.json_file(item)),
                    _ => visit(file, item),
                }
            }
        }
        let mut opened = PartFiles::default();
        for path in named {
            match settings_file::parse(
                path.clone(),
                &files.read(&path),
                Format::Jsonc,
                IfInvalid::Ignores,
            ) {
                Ok(Some(file)) => {
                    // A file may repeat the manifest's key, and one of hooks must.
                    let bare = Some(&file.root).filter(|_| part.keys != HOOKS.keys);
                    for item in file.get(part.keys).or(bare).map_or(&[][..], Node::items) {
                        visit(&file, item);
                    }
                    opened.read.push(path);
                }
                Ok(None) => {}
                Err(_) => opened.unreadable.push(path),
            }
        }
        opened
    }

    /// The files and folders in which it may keep anything but skills.
    pub fn places(&self) -> BTreeSet<PathBuf> {
        let mut places: BTreeSet<PathBuf> = DEFAULT_PLACES
            .iter()
            .map(|place| self.root.join(place))
            .collect();
        for item in PLACE_KEYS.iter().flat_map(|key| self.items(key)) {
            let sources = item
                .entries()
                .filter_map(|(_, command)| command.get("source"));
            places.extend(
                sources
                    .chain([item])
                    .filter_map(|path| manifest::inside(&self.root, path)),
            );
        }
        places
    }
}

/// The top of the plugin that holds `file`. One that a marketplace describes needs no manifest.
pub fn root_above<'a>(files: &dyn Files, file: &'a Path) -> Option<&'a Path> {
    file.ancestors().skip(1).find(|folder| {
        files.is_file(&manifest::path(folder)) || files.is_file(&folder.join(DEFAULT_FILE))
    })
}

/// The paths that `text` gives from the variable for the plugin's root.
pub fn named_in(text: &str) -> BTreeSet<&str> {
    references::after_variable(text, PLUGIN_ROOT).collect()
}

/// How a skill names the file at this path in its plugin.
pub fn from_root(relative: &str) -> String {
    format!("${{{PLUGIN_ROOT}}}/{relative}")
}

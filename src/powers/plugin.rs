//! What a plugin may do apart from its skills.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::reader::Reader;
use super::{Inventory, Kind, Show};
use crate::agent::claude_code::hook_table::Table;
use crate::agent::claude_code::marketplace::{Entry, Marketplace};
use crate::agent::claude_code::{self, manifest, plugin_hooks, plugin_parts};
use crate::agent::settings_file::{self, IfInvalid, SettingsFile};
use crate::fs::{Files, paths};
use crate::skill::is_markdown;
use crate::syntax::Document;
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

/// A part of a plugin that starts programs. A manifest holds it, or names the files that do.
struct Part {
    /// The keys that lead to it in a manifest.
    keys: &'static [&'static str],
    default_file: &'static str,
    add: fn(&mut Reader<'_>, &SettingsFile, &Node),
}

const HOOKS: Part = Part {
    keys: &["hooks"],
    default_file: plugin_hooks::DEFAULT_FILE,
    add: add_hooks,
};
const OTHER_PARTS: [Part; 4] = [
    Part {
        keys: &["mcpServers"],
        default_file: plugin_parts::SERVERS,
        add: add_servers,
    },
    Part {
        keys: &["lspServers"],
        default_file: ".lsp.json",
        add: add_servers,
    },
    Part {
        keys: &["monitors"],
        default_file: MONITORS,
        add: add_monitors,
    },
    Part {
        keys: &["experimental", "monitors"],
        default_file: MONITORS,
        add: add_monitors,
    },
];
const MONITORS: &str = "monitors/monitors.json";

/// The files that describe one plugin.
struct Manifests<'a> {
    root: &'a Path,
    own: Option<SettingsFile>,
    marketplaces: Vec<Marketplace>,
}

impl Inventory {
    /// What the plugin at `root` adds to each of its skills: its hooks, and what those run.
    pub fn of_plugin(files: &dyn Files, root: &Path, show: Show<'_>) -> Self {
        let mut reader = Reader::new(files, Some(root), show);
        Manifests::open(&mut reader, root, &[]).add_part(&mut reader, &HOOKS);
        reader.inventory.settled()
    }

    /// All that it may do apart from any skill. `parts` are the files of it that count, each from
    /// `root`, and `marketplaces` are the tops of those that offer it.
    pub fn of_parts(
        files: &dyn Files,
        root: &Path,
        parts: &[&Path],
        marketplaces: &[&Path],
        show: Show<'_>,
    ) -> Self {
        let mut reader = Reader::new(files, Some(root), show);
        let manifests = Manifests::open(&mut reader, root, marketplaces);
        for part in [&HOOKS].into_iter().chain(&OTHER_PARTS) {
            manifests.add_part(&mut reader, part);
        }
        let command_places = manifests.add_inline_commands(&mut reader);
        for relative in parts {
            let file = paths::join(root, relative);
            if is_markdown(&file) && command_places.iter().any(|place| file.starts_with(place)) {
                let body =
                    Document::with_fields(files.read(&file), &claude_code::AGENT.frontmatter);
                let name = paths::show(file.file_stem().unwrap_or_default());
                as_command(&mut reader, &name, |reader| reader.add_body(&body, &file));
            } else if reader.inventory.plugin_files.insert(file.clone()) {
                reader.add_file(&file, &plugin_parts::from_root(&paths::show(relative)));
            }
        }
        reader.inventory.settled()
    }
}

impl<'a> Manifests<'a> {
    fn open(reader: &mut Reader<'_>, root: &'a Path, marketplaces: &[&Path]) -> Self {
        let opened = marketplaces.iter().filter_map(|&top| {
            let file = open(reader, Marketplace::path(top))?;
            Some(Marketplace {
                root: top.to_owned(),
                file,
            })
        });
        Self {
            root,
            marketplaces: opened.collect(),
            own: open(reader, manifest::path(root)),
        }
    }

    /// What each of them holds under `keys`, with its file.
    fn values(&self, keys: &[&str]) -> Vec<(&SettingsFile, &Node)> {
        let entries = self.marketplaces.iter().flat_map(Marketplace::entries);
        let entries = entries.filter(|entry| entry.meant_folder().as_deref() == Some(self.root));
        let owners = entries.map(|Entry { marketplace, node }| (&marketplace.file, node));
        let owners = self.own.iter().map(|file| (file, &file.root)).chain(owners);
        owners
            .filter_map(|(file, owner)| {
                Some((
                    file,
                    keys.iter().try_fold(owner, |node, key| node.get(key))?,
                ))
            })
            .collect()
    }

    fn add_part(&self, reader: &mut Reader<'_>, part: &Part) {
        let mut named = BTreeSet::from([self.root.join(part.default_file)]);
        for (file, value) in self.values(part.keys) {
            for item in value.items() {
                match item.string() {
                    Some(path) if path.ends_with(".json") => {
                        named.extend(manifest::inside(self.root, item))
                    }
                    _ => (part.add)(reader, file, item),
                }
            }
        }
        for path in named {
            let Some(file) = open(reader, path) else {
                continue;
            };
            // A file may repeat the manifest's key, and one of hooks must.
            let held = file
                .get(part.keys)
                .or(Some(&file.root).filter(|_| part.keys != HOOKS.keys));
            for item in held.map_or(&[][..], Node::items) {
                (part.add)(reader, &file, item);
            }
            reader.inventory.plugin_files.insert(file.path);
        }
    }

    /// Adds what the manifests themselves give commands, and returns where the commands' files are.
    fn add_inline_commands(&self, reader: &mut Reader<'_>) -> Vec<PathBuf> {
        let values = self.values(&["commands"]);
        if values.is_empty() {
            return vec![self.root.join("commands")];
        }
        let mut places = Vec::new();
        for (file, value) in values {
            for item in value.items() {
                places.extend(manifest::inside(self.root, item));
                for (name, command) in item.entries() {
                    places.extend(
                        command
                            .get("source")
                            .and_then(|source| manifest::inside(self.root, source)),
                    );
                    as_command(reader, name, |reader| {
                        add_inline_command(reader, file, command)
                    });
                }
            }
        }
        places
    }
}

/// A file that is there and cannot be used is noted, since the client may read more than we do.
fn open(reader: &mut Reader<'_>, path: PathBuf) -> Option<SettingsFile> {
    let reading = settings_file::read_any(
        reader.files,
        path.clone(),
        Format::Jsonc,
        IfInvalid::Ignores,
    );
    reading.unwrap_or_else(|_| {
        reader.add_unread(&path, "it cannot be read as JSON");
        None
    })
}

/// One command's grant is not another's, so each is marked with its command.
fn as_command(reader: &mut Reader<'_>, name: &str, add: impl FnOnce(&mut Reader<'_>)) {
    let start = reader.inventory.powers.len();
    add(reader);
    for power in &mut reader.inventory.powers[start..] {
        if matches!(power.kind, Kind::Grant | Kind::InlineShell) {
            power.when = Some(format!("/{name}"));
        }
    }
}

fn add_inline_command(reader: &mut Reader<'_>, file: &SettingsFile, command: &Node) {
    let line = file.line_of(command.span.start);
    for grant in texts(command, "allowedTools") {
        reader.add(Kind::Grant, grant, &file.path, line);
    }
    let start = reader.inventory.powers.len();
    for content in texts(command, "content") {
        let body = Document::with_fields(Ok(content.into()), &claude_code::AGENT.frontmatter);
        reader.add_body(&body, &file.path);
    }
    for power in &mut reader.inventory.powers[start..] {
        power.line = line;
    }
}

fn add_hooks(reader: &mut Reader<'_>, file: &SettingsFile, table: &Node) {
    reader.add_hooks(&Table::read(table), file.text(), &file.path);
}

/// `servers` is a map by name, or the address of a bundle.
fn add_servers(reader: &mut Reader<'_>, file: &SettingsFile, servers: &Node) {
    if let Some(bundle) = servers.string() {
        add_started(reader, Kind::Server, bundle, file, servers);
    }
    for (_, server) in servers.entries() {
        // A variable can change what runs. Its value may be a secret, so only its hosts are given.
        let variables = server.get("env").into_iter().flat_map(Node::entries);
        let mut words: Vec<String> = variables.map(|(name, _)| format!("{name}=…")).collect();
        let keys = ["command", "args", "url", "headersHelper"];
        words.extend(
            keys.iter()
                .flat_map(|key| texts(server, key))
                .map(without_credentials),
        );
        add_started(reader, Kind::Server, &words.join(" "), file, server);
        let line = file.line_of(server.span.start);
        reader.add_hosts(
            file.text().get(server.span.clone()).unwrap_or_default(),
            &file.path,
            line,
        );
    }
}

fn add_monitors(reader: &mut Reader<'_>, file: &SettingsFile, monitor: &Node) {
    for command in texts(monitor, "command") {
        add_started(reader, Kind::Monitor, command, file, monitor);
    }
}

fn add_started(reader: &mut Reader<'_>, kind: Kind, command: &str, file: &SettingsFile, at: &Node) {
    if !command.is_empty() {
        let line = file.line_of(at.span.start);
        reader.add(kind, command, &file.path, line);
        reader.add_named_by(command, &file.path, line);
    }
}

/// A URL less its user, password and query. Any other word stays as it is.
fn without_credentials(word: &str) -> String {
    let Some((scheme, address)) = word.split_once("://").filter(|_| !word.contains(' ')) else {
        return word.to_owned();
    };
    let address = address.split('?').next().unwrap_or_default();
    let (authority, path) = address.split_at(address.find('/').unwrap_or(address.len()));
    format!(
        "{scheme}://{}{path}",
        authority.rsplit('@').next().unwrap_or_default()
    )
}

/// The text under `key`, or each text of the list there.
fn texts<'n>(map: &'n Node, key: &str) -> impl Iterator<Item = &'n str> + use<'n> {
    map.get(key)
        .into_iter()
        .flat_map(Node::items)
        .filter_map(Node::scalar)
}

//! What a plugin may do apart from its skills.

use std::path::{Path, PathBuf};

use super::reader::Reader;
use super::{Inventory, Kind, Show};
use crate::agent::Plugin;
use crate::agent::claude_code::hook_table::Table;
use crate::agent::claude_code::plugin_parts::{self, Part};
use crate::agent::claude_code::{self, manifest};
use crate::agent::settings_file::SettingsFile;
use crate::fs::{Files, paths};
use crate::syntax::Document;
use crate::syntax::text::Locator;
use crate::syntax::yaml::Node;
use crate::workspace::is_markdown;

/// Adds the powers in one table of a part.
type Add = fn(&mut Reader<'_>, &SettingsFile, &Node);

/// The parts beside hooks that start programs.
const PROGRAMS: [(&Part, Add); 4] = [
    (&plugin_parts::MCP_SERVERS, add_servers),
    (&plugin_parts::LSP_SERVERS, add_servers),
    (&plugin_parts::MONITORS, add_monitors),
    (&plugin_parts::EXPERIMENTAL_MONITORS, add_monitors),
];
pub const NOT_JSON: &str = "it cannot be read as JSON";

impl Inventory {
    /// What `plugin` adds to each of its skills: its hooks, and what those run.
    pub fn of_plugin(files: &dyn Files, plugin: &Plugin, show: Show<'_>) -> Self {
        with_hooks(files, plugin, show).inventory.settled()
    }

    /// All that it may do apart from any skill. `parts` are the files of it that count, each from
    /// its top.
    pub fn of_parts(files: &dyn Files, plugin: &Plugin, parts: &[&Path], show: Show<'_>) -> Self {
        let mut reader = with_hooks(files, plugin, show);
        for (part, add) in PROGRAMS {
            add_part(&mut reader, plugin, part, add);
        }
        for (file, value) in plugin.values(&["commands"]) {
            for (name, command) in value.items().iter().flat_map(Node::entries) {
                as_command(&mut reader, name, |reader| {
                    add_inline_command(reader, file, command)
                });
            }
        }
        let command_places: Vec<PathBuf> = plugin
            .prompts(files, "commands")
            .into_iter()
            .map(|(place, _)| place)
            .collect();
        for relative in parts {
            let file = paths::join(&plugin.root, relative);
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

/// A file that is there and cannot be used is noted, since the client may read more than we do.
fn with_hooks<'a>(files: &'a dyn Files, plugin: &'a Plugin, show: Show<'a>) -> Reader<'a> {
    let mut reader = Reader::new(files, Some(&plugin.root), show);
    let manifest = manifest::path(&plugin.root);
    if plugin.manifest.is_none() && files.kind(&manifest).is_ok() {
        reader.add_unread(&manifest, NOT_JSON);
    }
    add_part(&mut reader, plugin, &plugin_parts::HOOKS, add_hooks);
    reader
}

fn add_part(reader: &mut Reader<'_>, plugin: &Plugin, part: &Part, add: Add) {
    let opened = plugin.visit(reader.files, part, &mut |file, table| {
        add(reader, file, table)
    });
    reader.inventory.plugin_files.extend(opened.read);
    for file in &opened.unreadable {
        reader.add_unread(file, NOT_JSON);
    }
}

/// One command's grant is not another's, so each is marked with its command.
pub fn as_command(reader: &mut Reader<'_>, name: &str, add: impl FnOnce(&mut Reader<'_>)) {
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
pub fn add_servers(reader: &mut Reader<'_>, file: &SettingsFile, servers: &Node) {
    if let Some(bundle) = servers.string() {
        let line = file.line_of(servers.span.start);
        add_started(reader, Kind::Server, bundle, &file.path, line);
    }
    add_named_servers(reader, servers, file.text(), &file.path);
}

/// `source` is the text of `file`.
pub fn add_named_servers(reader: &mut Reader<'_>, servers: &Node, source: &str, file: &Path) {
    let mut locator = Locator::new(source);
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
        let (line, _) = locator.locate(server.span.start);
        add_started(reader, Kind::Server, &words.join(" "), file, line);
        reader.add_hosts(
            source.get(server.span.clone()).unwrap_or_default(),
            file,
            line,
        );
    }
}

fn add_monitors(reader: &mut Reader<'_>, file: &SettingsFile, monitor: &Node) {
    for command in texts(monitor, "command") {
        let line = file.line_of(monitor.span.start);
        add_started(reader, Kind::Monitor, command, &file.path, line);
    }
}

fn add_started(reader: &mut Reader<'_>, kind: Kind, command: &str, file: &Path, line: usize) {
    if !command.is_empty() {
        reader.add(kind, command, file, line);
        reader.add_named_by(command, file, line);
    }
}

/// A URL less its user, password and query. Any other word stays as it is.
pub fn without_credentials(word: &str) -> String {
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

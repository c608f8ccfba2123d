//! What a project itself gives Claude Code to run or to allow, apart from its skills.

use std::path::Path;

use super::plugin::{NOT_JSON, add_named_servers, add_servers, as_command, without_credentials};
use super::reader::Reader;
use super::{Inventory, Kind, Show, unrun};
use crate::agent::claude_code::hook_table::Table;
use crate::agent::claude_code::{self, plugin_parts};
use crate::agent::settings_file::{self, IfInvalid, SettingsFile};
use crate::fs::{Files, paths};
use crate::syntax::Document;
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;
use crate::workspace::is_markdown;

const SETTINGS: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];
/// The settings whose value is a command that the client runs by itself.
const HELPERS: &[&[&str]] = &[
    &["statusLine", "command"],
    &["subagentStatusLine", "command"],
    &["fileSuggestion", "command"],
    &["apiKeyHelper"],
    &["awsAuthRefresh"],
    &["awsCredentialExport"],
    &["gcpAuthRefresh"],
    &["otelHeadersHelper"],
];
/// The settings of which each item opens something up.
const OPENING_LISTS: &[&[&str]] = &[
    &["permissions", "additionalDirectories"],
    &["enabledMcpjsonServers"],
];
/// The permission modes in which a tool runs that would otherwise ask.
const LOOSE_MODES: &[&str] = &["acceptEdits", "auto", "bypassPermissions"];

impl Inventory {
    /// The powers in the `held` files of the project at `top`, and in the programs that they name.
    pub fn of_project<'a>(
        files: &dyn Files,
        top: &Path,
        held: impl Iterator<Item = &'a Path>,
        show: Show<'_>,
    ) -> Self {
        let mut reader = Reader::new(files, None, show);
        reader.project = Some(top);
        for file in held {
            let below = |folder: &str| file.strip_prefix(top.join(folder)).ok();
            let prompt_in = |folder| below(folder).filter(|_| is_markdown(file)).map(prompt_name);
            let body = || Document::with_fields(files.read(file), &claude_code::AGENT.frontmatter);
            if SETTINGS.iter().any(|name| file == top.join(name)) {
                add_json(&mut reader, file, add_settings);
            } else if file == top.join(plugin_parts::SERVERS) {
                add_json(&mut reader, file, |reader, file| {
                    add_servers(
                        reader,
                        file,
                        file.get(&["mcpServers"]).unwrap_or(&file.root),
                    );
                });
            } else if let Some(name) = prompt_in(".claude/commands") {
                as_command(&mut reader, &name, |reader| reader.add_body(&body(), file));
            } else if let Some(name) = prompt_in(".claude/agents") {
                add_subagent(&mut reader, &name, &body(), file);
            } else if below(".claude/hooks").is_some_and(|inside| !unrun::is_test(inside)) {
                // One hook's program may load those beside it.
                reader.add_project_program(file);
            }
        }
        reader.inventory.settled()
    }
}

/// `git:sync`, for `git/sync.md`.
fn prompt_name(relative: &Path) -> String {
    paths::show(relative.with_extension("")).replace('/', ":")
}

fn add_json(reader: &mut Reader<'_>, file: &Path, add: fn(&mut Reader<'_>, &SettingsFile)) {
    let read = reader.files.read(file);
    match settings_file::parse(file.to_owned(), &read, Format::Jsonc, IfInvalid::Ignores) {
        Ok(Some(settings)) => add(reader, &settings),
        Ok(None) => {}
        Err(_) => reader.add_unread(file, NOT_JSON),
    }
}

fn add_settings(reader: &mut Reader<'_>, file: &SettingsFile) {
    let path = &file.path;
    let start = reader.inventory.powers.len();
    // What is denied does not run unasked either.
    for (key, limit) in [
        ("deny", "denied"),
        ("deny", "asked about"),
        ("ask", "asked about"),
    ] {
        for (rule, line) in texts(file, &["permissions", key]) {
            reader.add_on(Some(limit.into()), Kind::Grant, rule, path, line);
        }
    }
    let limits = reader.inventory.powers.split_off(start);
    reader.inventory.limits.extend(limits);

    for (grant, line) in texts(file, &["permissions", "allow"]) {
        reader.add(Kind::Grant, grant, path, line);
    }
    if let Some(table) = file.get(&["hooks"]) {
        reader.add_hooks(&Table::read(table), file.text(), path);
    }
    for keys in HELPERS {
        for (command, line) in texts(file, keys) {
            reader.add_on(Some(keys[0].into()), Kind::Hook, command, path, line);
            reader.add_named_by(command, path, line);
        }
    }
    // A variable may be a secret, so only its hosts are given.
    for (name, _) in file.entries(&["env"]) {
        for (value, line) in texts(file, &["env", name]) {
            reader.add_hosts(value, path, line);
        }
    }
    for (setting, line) in opening_settings(file) {
        reader.add(Kind::Setting, &setting, path, line);
    }
}

/// The settings that let more run, or run without asking, each as `key: value` with its line.
fn opening_settings(file: &SettingsFile) -> Vec<(String, usize)> {
    let line_of = |node: &Node| file.line_of(node.span.start);
    let mut found = Vec::new();
    for (mode, line) in texts(file, &["permissions", "defaultMode"]) {
        if LOOSE_MODES.contains(&mode) {
            found.push((format!("defaultMode: {mode}"), line));
        }
    }
    for keys in OPENING_LISTS {
        let key = keys[keys.len() - 1];
        found.extend(texts(file, keys).map(|(item, line)| (format!("{key}: {item}"), line)));
    }
    let all_servers = "enableAllProjectMcpServers";
    if let Some(switch) = file.get(&[all_servers]).filter(|switch| is_on(switch)) {
        found.push((format!("{all_servers}: true"), line_of(switch)));
    }
    for (plugin, switch) in file.entries(&["enabledPlugins"]) {
        if is_on(switch) {
            found.push((format!("enabledPlugins: {plugin}"), line_of(switch)));
        }
    }
    let marketplaces = "extraKnownMarketplaces";
    for (name, _) in file.entries(&[marketplaces]) {
        for key in ["repo", "url", "path"] {
            for (source, line) in texts(file, &[marketplaces, name, "source", key]) {
                let source = without_credentials(source);
                found.push((format!("{marketplaces}: {name} from {source}"), line));
            }
        }
    }
    found
}

fn is_on(switch: &Node) -> bool {
    switch.boolean() != Some(false)
}

/// A subagent's `tools` only take tools away, and each still asks, so they are no power.
fn add_subagent(reader: &mut Reader<'_>, name: &str, body: &Document, file: &Path) {
    let front = &body.front;
    if front.is_past_limit() || !body.is_legible() {
        reader.add_unread(file, "its frontmatter cannot be read");
    }
    let start = reader.inventory.powers.len();
    if let Some(table) = front.get("hooks") {
        reader.add_hooks(&Table::read(table), &body.text, file);
    }
    for servers in front.get("mcpServers").map_or(&[][..], Node::items) {
        add_named_servers(reader, servers, &body.text, file);
    }
    let key = "permissionMode";
    if let Some(mode) = front.text(key).filter(|mode| LOOSE_MODES.contains(mode)) {
        let line = body.line_of(front.span_of(key).start);
        reader.add(Kind::Setting, &format!("{key}: {mode}"), file, line);
    }
    for power in &mut reader.inventory.powers[start..] {
        if !matches!(power.kind, Kind::Script | Kind::Host) {
            power.when = Some(match &power.when {
                Some(event) => format!("{event} in @{name}"),
                None => format!("@{name}"),
            });
        }
    }
}

/// The text under these nested `keys`, or each text of the list there, with its line.
fn texts<'f>(
    file: &'f SettingsFile,
    keys: &[&str],
) -> impl Iterator<Item = (&'f str, usize)> + use<'f> {
    let items = file.get(keys).map_or(&[][..], Node::items).iter();
    items.filter_map(|item| Some((item.string()?, file.line_of(item.span.start))))
}

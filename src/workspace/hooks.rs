//! The hooks that one item holds, whatever its kind.

use std::path::PathBuf;

use super::{Item, Kind};
use crate::agent::Cause;
use crate::agent::claude_code::hook_table::{Hook, Table};
use crate::agent::claude_code::plugin_hooks::{self, PluginHooks};
use crate::agent::claude_code::subagents;
use crate::syntax::Span;
use crate::syntax::shell::{self, Shell};
use crate::syntax::yaml::Node;

/// The hooks in one file.
#[derive(Default)]
pub struct Hooks {
    /// Each map from events to lists.
    pub tables: Vec<Node>,
    pub commands: Vec<HookCommand>,
    /// What keeps the whole plugin from loading.
    pub fatal: Vec<Cause>,
    /// Why the whole file is dropped, though the plugin loads.
    pub dropped: Vec<Cause>,
}

/// What one hook runs.
pub struct HookCommand {
    pub text: String,
    pub span: Span,
    /// With these, no shell runs.
    pub has_arguments: bool,
    /// `None` where a glance shows that it names no file.
    pub shell: Option<Shell>,
    /// The top of the plugin that it belongs to.
    pub plugin: Option<PathBuf>,
}

impl Hooks {
    pub(super) fn of(item: &Item<'_>) -> Self {
        let mut hooks = Self::default();
        let own_plugin = item.location.plugin_root().map(PathBuf::from);
        let read = match (item.kind(), item.json()) {
            _ if item.location.is_misnamed() => PluginHooks::default(),
            // A plugin's subagent runs none, and a fault that costs the subagent is reported as that.
            (Kind::Subagent, _)
                if own_plugin.is_some()
                    || item
                        .body
                        .front
                        .get("hooks")
                        .and_then(subagents::fatal_hooks)
                        .is_some() =>
            {
                PluginHooks::default()
            }
            (Kind::Skill | Kind::Command | Kind::Subagent, _) => {
                // Anything but a map is a value of the wrong type.
                let table = item
                    .body
                    .front
                    .get("hooks")
                    .filter(|table| !table.pairs().is_empty());
                PluginHooks {
                    tables: Vec::from_iter(table.cloned()),
                    ..PluginHooks::default()
                }
            }
            (Kind::Manifest, Some(file)) => PluginHooks::in_manifest(file),
            (Kind::Hooks, Some(file)) => PluginHooks::in_file(file),
            (Kind::Hooks, None) => PluginHooks {
                dropped: Vec::from_iter(item.json_fault().cloned()),
                ..PluginHooks::default()
            },
            _ => PluginHooks::default(),
        };
        (hooks.fatal, hooks.dropped) = (read.fatal, read.dropped);
        for table in read.tables {
            hooks.add_table(table, own_plugin.clone());
        }
        if let Some(marketplace) = item.marketplace() {
            for entry in item.workspace.entries_asked_for(&marketplace) {
                let Some(table) = entry.node.get("hooks") else {
                    continue;
                };
                hooks
                    .fatal
                    .extend(plugin_hooks::misshapen(&marketplace.file, table));
                if let Ok(Some(plugin)) = entry.folder()
                    && table.is_map()
                    && item.workspace.is_folder(&plugin)
                {
                    hooks.add_table(table.clone(), Some(plugin));
                }
            }
        }
        hooks
    }

    fn add_table(&mut self, table: Node, plugin: Option<PathBuf>) {
        for hook in &Table::read(&table).hooks {
            if let Some((text, span)) = hook.command() {
                self.commands.push(HookCommand {
                    text: text.to_owned(),
                    span,
                    has_arguments: hook.arguments().is_some(),
                    shell: with_paths(hook, text),
                    plugin: plugin.clone(),
                });
            }
        }
        self.tables.push(table);
    }
}

fn with_paths(hook: &Hook<'_>, command: &str) -> Option<Shell> {
    if let Some(arguments) = hook.arguments() {
        return Some(Shell::of_words(command, &arguments));
    }
    if hook.is_powershell() || !command.contains(['/', '.']) {
        return None;
    }
    shell::parse(command)
}

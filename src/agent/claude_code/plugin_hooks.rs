//! Where a plugin keeps its hooks, and what Claude Code 2.1.358 does about a broken one. Observed.

use super::hook_table::{self, Flaw, Table};
use super::manifest::NOTHING_LOADS;
use crate::agent::settings_file::{self, IfInvalid, SettingsFile};
use crate::agent::{Cause, Plugin};
use crate::fs::Files;
use crate::syntax::Span;
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

/// Read whether or not a manifest names it.
pub const DEFAULT_FILE: &str = "hooks/hooks.json";
/// A hook of these events may be a guard, so a plugin is not loaded without it.
const GUARD_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];
pub const NONE_FIRES: IfInvalid = IfInvalid::Then("none of its hooks fires");
const MISSHAPEN_FIX: &str = "Give each event a list of entries, each with a `hooks` list whose \
    items have a `type` and its text.";

/// The hooks in one file of a plugin.
#[derive(Default)]
pub struct PluginHooks {
    /// Each map from events to lists.
    pub tables: Vec<Node>,
    /// What keeps the whole plugin from loading.
    pub fatal: Vec<Cause>,
    /// Why the whole file is dropped, though the plugin loads.
    pub dropped: Vec<Cause>,
}

impl PluginHooks {
    /// Those that a `plugin.json` holds itself.
    pub fn in_manifest(file: &SettingsFile) -> Self {
        let mut hooks = Self::default();
        let items = file.get(&["hooks"]).map_or(&[][..], Node::items);
        for table in items.iter().filter(|item| item.is_map()) {
            hooks.add_table(file, table);
        }
        hooks
    }

    pub fn in_file(file: &SettingsFile) -> Self {
        let mut hooks = Self::default();
        hooks.add_file(file);
        hooks
    }

    /// Each hook that keeps `plugin` from loading.
    pub fn fatal_in(files: &dyn Files, plugin: &Plugin) -> Vec<Cause> {
        let mut fatal: Vec<Cause> = plugin
            .manifest
            .iter()
            .flat_map(|file| Self::in_manifest(file).fatal)
            .collect();
        for path in plugin.hook_files() {
            if let Ok(Some(file)) = settings_file::read_from(files, path, Format::Json, NONE_FIRES)
            {
                fatal.extend(Self::in_file(&file).fatal);
            }
        }
        fatal
    }

    fn add_file(&mut self, file: &SettingsFile) {
        let Some((first_key, _)) = file.root.pairs().first() else {
            return;
        };
        if file.is_marked_or_empty() {
            let cause = file.invalid(first_key, "the file starts with a byte order mark");
            return self
                .dropped
                .push(cause.fixed_by("Save it as UTF-8 without a BOM."));
        }
        let (outside, fix) = (
            "this event is outside the `hooks` object",
            "Put the events in an object under `hooks`.",
        );
        let guard = guard_key(&file.root).cloned();
        let table = file.get(&["hooks"]).cloned();
        if guard.is_none() && table.is_none() {
            let mut keys = file.root.pairs().iter();
            if let Some((key, _)) = keys.find(|(key, value)| holds_hooks(key, value)) {
                self.dropped.push(file.invalid(key, outside).fixed_by(fix));
            }
            return;
        }
        let file = file.clone().otherwise(NOTHING_LOADS);
        if let Some(key) = guard {
            self.fatal.push(file.invalid(&key, outside).fixed_by(fix));
        }
        match table {
            Some(table) if table.is_map() => self.add_table(&file, &table),
            Some(list) if list.is_nested() => {
                let fix = "Make it an object from each event to a list of entries.";
                self.fatal
                    .push(file.invalid(&list, "`hooks` is a list").fixed_by(fix));
            }
            _ => {}
        }
    }

    fn add_table(&mut self, file: &SettingsFile, table: &Node) {
        for (span, fix) in misshapen_guards(table) {
            let fault = "a hook that may guard a tool has the wrong shape";
            self.fatal
                .push(file.invalid_at(Some(span), fault).fixed_by(fix));
        }
        if let Some((key, inner)) = table.pair("hooks")
            && guard_key(inner).is_some()
        {
            let cause = file.invalid(key, "hooks that may guard a tool are one level too deep");
            self.fatal
                .push(cause.fixed_by("Put the events directly under the outer `hooks`."));
        }
        self.tables.push(table.clone());
    }
}

/// The faults of shape under the events whose hooks may guard a tool, each with its fix.
pub fn misshapen_guards(table: &Node) -> Vec<(Span, String)> {
    let guards: Vec<Span> = GUARD_EVENTS
        .iter()
        .filter_map(|event| table.pair(event))
        .map(|(key, entries)| key.span.start..entries.span.end)
        .collect();
    let mut spans = flaws_of_shape(table);
    spans.retain(|(span, _)| guards.iter().any(|guard| guard.contains(&span.start)));
    spans
}

/// The faults of a table in a marketplace's entry, where any wrong shape voids the entry.
pub fn misshapen(file: &SettingsFile, table: &Node) -> Vec<Cause> {
    if !table.is_map() {
        return Vec::new();
    }
    let fault = "a hook has the wrong shape, or an unknown event";
    let mut flaws = flaws_of_shape(table);
    // Here even a comment counts as an unknown event.
    for (key, _) in table.pairs() {
        let is_event = hook_table::events().any(|event| key.string() == Some(event));
        if !is_event && flaws.iter().all(|(span, _)| *span != key.span) {
            flaws.push((key.span.clone(), "Keep only events here.".into()));
        }
    }
    flaws
        .into_iter()
        .map(|(span, fix)| file.invalid_at(Some(span), fault).fixed_by(fix))
        .collect()
}

/// Each with its fix. A matcher that lets nothing through has the right shape.
fn flaws_of_shape(table: &Node) -> Vec<(Span, String)> {
    use Flaw::{BadField, EventNotList, NoInnerList, UnknownEvent, UnknownType};
    let flaws = Table::read(table).flaws.into_iter();
    let with_fix = |(span, flaw)| match flaw {
        BadField(fault) => Some((span, fault.fix)),
        UnknownEvent(_) | EventNotList | NoInnerList | UnknownType => {
            Some((span, MISSHAPEN_FIX.into()))
        }
        _ => None,
    };
    flaws.filter_map(with_fix).collect()
}

fn guard_key(map: &Node) -> Option<&Node> {
    let mut pairs = GUARD_EVENTS.iter().filter_map(|event| map.pair(event));
    let (key, _) = pairs.find(|(_, entries)| !entries.list().is_empty())?;
    Some(key)
}

fn holds_hooks(key: &Node, value: &Node) -> bool {
    key.string() != Some("modules") && value.items().iter().any(Node::is_map)
}

//! Claude Code, as observed in 2.1.358.

pub mod budget;
mod changes;
pub mod commands;
pub mod firing;
pub mod globs;
pub mod grants;
pub mod hook_table;
pub mod hooks;
pub mod inline_shell;
mod installed;
pub mod invocation;
pub mod listing;
mod main_agent;
pub mod manifest;
pub mod marketplace;
pub mod plugin;
pub mod plugin_hooks;
pub mod plugin_parts;
mod policy;
pub mod probes;
pub mod schema;
pub mod settings;
mod setup;
pub mod shape;
mod state;
pub mod stray_manifests;
pub mod subagents;
pub mod template;
pub mod transcript;
mod updates;
pub mod variables;

use std::path::PathBuf;

use super::keys::{Holds, Key, key};
use super::{
    Agent, BodyAtTop, Cause, CauseKind, Clash, Client, DescriptionLimit, Fields, Layout,
    NameFormat, Names, Place, PluginFormat, RepeatedKeys, Source, Tolerance, utf16_length,
};
use crate::machine::Machine;
use crate::syntax::edit::Edit;
use crate::syntax::frontmatter::{Closer, Dialect, Frontmatter, Opener};
use crate::syntax::key_line::KeyLine;
use crate::syntax::text;
use crate::syntax::yaml::{self, Node, Quirks, Value};

/// Its own folder, in a project or in the home.
pub const FOLDER: &str = ".claude";
/// Where a `.claude` or a plugin keeps what is written for the model.
pub const PROMPT_FOLDERS: [&str; 3] = ["skills", "commands", "agents"];

pub static AGENT: Agent = Agent {
    id: "claude-code",
    name: "Claude Code",
    summary: "What Claude Code 2.1.358 does with a skill",
    client: Some(Client {
        version: "2.1.358",
        oldest_recorded: "2.1.287",
        much_newer: "2.1.383",
        changes: &changes::CHANGES,
        package: "@anthropic-ai/claude-code",
        updates: None,
        program: "claude",
        user_folder,
        setup: setup::read,
    }),
    layout: Layout {
        project_folders: &[".claude/skills"],
        depth: Some(1),
        skips: None,
        body_at_top: BodyAtTop::Ignored,
        loads_nested: false,
        follows_linked_body: true,
        reserved_folders: &["synced", "anthropic-skills"],
        has_commands: true,
        plugins: Some(PluginFormat {
            manifest_folder: plugin::MANIFEST_FOLDER,
        }),
    },
    frontmatter: Dialect {
        opener: Opener::Exact,
        closer: Closer::FirstDashes,
        yaml: Quirks::BUN,
        retries: &[retry],
    },
    tolerates: Tolerance {
        bom: true,
        largest_file: Some(1_000_000),
        stray_bytes: true,
        missing_fields: true,
        bare_commands: true,
        missing_name: true,
        missing_description: true,
        repeated_keys: RepeatedKeys::LastWins,
        wrong_types: true,
        unusual_yaml: true,
    },
    without_fields: "drops every field and lists the first line as the description",
    keys: &KEYS,
    fields,
    names: Names {
        from_folder: true,
        format: NameFormat::Any,
        clash: Clash::FirstOfferedWins,
    },
    description_limit: Some(DescriptionLimit {
        most: listing::CUT,
        length: utf16_length,
        is_cut: true,
    }),
    hides,
    instead_of_manual_switch: None,
    expands_body: true,
};

const EFFORT: Holds = Holds::Level {
    names: &["low", "medium", "high", "xhigh", "max"],
    short_forms: &["med"],
};

/// As documented. The specification's keys are among them.
pub const KEYS: [Key; 20] = [
    key("name", Holds::Text),
    key("description", Holds::Text),
    key("when_to_use", Holds::Texts),
    key("argument-hint", Holds::Texts),
    key("arguments", Holds::Texts),
    key(MANUAL_SWITCH, Holds::Flag),
    key("user-invocable", Holds::Flag),
    key("allowed-tools", Holds::Texts),
    key("disallowed-tools", Holds::Texts),
    key("model", Holds::Text),
    key("effort", EFFORT),
    key("context", Holds::Exactly(&["fork", "inline"])),
    key("agent", Holds::Text),
    key("background", Holds::Flag),
    key("hooks", Holds::Map),
    key("paths", Holds::Texts),
    key("shell", Holds::OneOf(&["bash", "powershell"])),
    key("metadata", Holds::Map),
    key("license", Holds::Text),
    key("compatibility", Holds::ShortText(500)),
];

/// The keys that are accepted with any value, and not acted on.
pub const INERT_KEYS: [&str; 3] = ["metadata", "license", "compatibility"];

/// The key that keeps the model from starting a skill.
pub const MANUAL_SWITCH: &str = "disable-model-invocation";

/// The keys that decide what a skill may do, or who may start it.
pub const POWER_KEYS: [&str; 5] = [
    "allowed-tools",
    "disallowed-tools",
    "hooks",
    MANUAL_SWITCH,
    "user-invocable",
];

/// The user's own `.claude`.
pub fn user_folder(machine: &Machine) -> Option<PathBuf> {
    let moved = machine.path("CLAUDE_CONFIG_DIR");
    moved.or_else(|| Some(machine.home.as_ref()?.join(".claude")))
}

/// Whether only the user may start the skill or command.
pub fn is_manual_only(front: &Frontmatter) -> bool {
    front.flag(MANUAL_SWITCH) == Some(true)
}

/// The cause, if the switch is set.
pub fn manual_only(front: &Frontmatter) -> Option<Cause> {
    if !is_manual_only(front) {
        return None;
    }
    let reason = "it sets disable-model-invocation";
    let cause = Cause::new(
        CauseKind::ManualOnly,
        reason,
        "Remove that line to have it offered.",
    );
    Some(cause.at(Place::Body(front.span_of(MANUAL_SWITCH))))
}

/// The path gives the name, but for a skill that a plugin names by itself. Any skill has a text.
fn fields(source: &Source<'_>) -> Fields {
    let written = match source.body.front.text("name") {
        Some(name) if !source.is_command => Some(name),
        _ => None,
    };
    let own = written
        .filter(|_| source.is_declared)
        .unwrap_or(&source.path_name);
    let name = match source.plugin {
        Some(plugin) if source.is_command => with_prefix(plugin, own),
        Some(plugin) => with_prefix(plugin, &own.replace(is_unsafe_in_plugins, "-")),
        None => own.to_owned(),
    };
    let alias = match source.plugin {
        Some(plugin) => written.map(|alias| with_prefix(plugin, alias)),
        None => written.map(str::to_owned),
    };
    Fields {
        alias: alias.filter(|alias| *alias != name && !alias.contains(' ')),
        name: Some(name),
        description: Some(listing::uncut(source.body, source.is_command)),
    }
}

fn with_prefix(plugin: &str, name: &str) -> String {
    let prefix = format!("{plugin}:");
    format!("{prefix}{}", name.strip_prefix(&prefix).unwrap_or(name))
}

fn is_unsafe_in_plugins(c: char) -> bool {
    !c.is_ascii_alphanumeric() && c != '-' && c != '_'
}

fn hides(source: &Source<'_>) -> Option<Cause> {
    let front = &source.body.front;
    if let Some(cause) = manual_only(front) {
        return Some(cause);
    }
    if source.plugin.is_some() {
        if listing::has_own_text(source.body) {
            return None;
        }
        let (reason, fix) = match &front.error {
            Some(error) if !front.is_read() => (error.to_string(), "Correct the frontmatter."),
            _ => ("it has no description".into(), "Add a description."),
        };
        let reason = format!("{reason}, and a plugin's skill is listed only with a description");
        return Some(Cause::new(CauseKind::Undescribed, reason, fix));
    }
    if !source.is_command && front.get("paths").is_some_and(narrows) {
        let reason = "it waits for a file that its paths match";
        let fix = "Remove `paths` to have it offered from the start.";
        let cause = Cause::new(CauseKind::WaitsForPaths, reason, fix);
        return Some(cause.at(Place::Body(front.span_of("paths"))));
    }
    None
}

/// Whether `paths` holds a glob that leaves some file out.
fn narrows(paths: &Node) -> bool {
    for item in paths.items() {
        let Value::Text(globs) = item.value() else {
            continue;
        };
        for glob in globs.split(',') {
            if !matches!(glob.trim().trim_end_matches("/**"), "" | "**") {
                return true;
            }
        }
    }
    false
}

/// What Claude Code rewrites before a second try: tab indents, and one-line values that hold a
/// special character. It quotes `|` and `>` too, so a retry breaks every block value.
pub fn retry(source: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (start, line) in text::lines(source, 0..source.len()) {
        let tabs = line.len() - line.trim_start_matches('\t').len();
        if tabs > 0 {
            edits.push(Edit {
                span: start..start + tabs,
                with: "  ".repeat(tabs),
            });
        } else if let Some(entry) = KeyLine::of(start, line)
            && needs_quotes(&entry)
        {
            if is_past_repair(&entry, &source[start + line.len()..]) {
                return Vec::new();
            }
            edits.push(entry.quoted(entry.value));
        }
    }
    edits
}

fn needs_quotes(entry: &KeyLine<'_>) -> bool {
    let value = entry.value;
    let is_simple_key = entry
        .key
        .chars()
        .all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let is_special = value.contains(|c| "{}[]*&#!|>%@`".contains(c))
        || value.contains(": ")
        || value.starts_with(',');
    is_simple_key && is_special && !entry.is_quoted() && !is_list(value)
}

/// With CRLF it gives up on `[draft] Sorts logs.`, and on any value that a comment follows.
fn is_past_repair(entry: &KeyLine<'_>, after_line: &str) -> bool {
    let opens_a_list = entry.value.starts_with('[') && !entry.value.ends_with(']');
    after_line.starts_with('\r') && (opens_a_list || entry.value.contains(" #"))
}

fn is_list(value: &str) -> bool {
    value.starts_with('[') && value.ends_with(']') && yaml::is_valid(value)
}

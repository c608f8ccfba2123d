//! What OpenCode's config and agent files allow of the skill tool.

use std::path::PathBuf;

use wildmatch::WildMatch;

use super::AGENT;
use crate::agent::settings_file::{SettingsFile, last_value};
use crate::agent::setup::{Effect, Selector, Switch};
use crate::fs::{Disk, Files};
use crate::syntax::Document;
use crate::syntax::yaml::Node;

/// The agent that it starts with, unless `default_agent` names another.
const USUAL_AGENT: &str = "build";

/// The value of one key, with the file that holds it.
type Setting<'a> = (&'a SettingsFile, &'a Node);

/// The rules for one pattern of tools, as the config files merge: a key keeps its first place.
struct ToolRules<'a> {
    tools: &'a str,
    /// Whether the last value was an object, into which a later object is merged.
    is_object: bool,
    /// Each pattern of names, with its switch.
    rules: Vec<(&'a str, Switch)>,
}

/// The last rule that matches a skill counts. An agent's rules follow the general ones, and its
/// Markdown files in `folders` follow the config.
pub fn switches(config: &[SettingsFile], folders: &[PathBuf]) -> Vec<Switch> {
    let agent = last_value(config, &["default_agent"]).and_then(|(_, name)| name.string());
    let agent = agent.unwrap_or(USUAL_AGENT);
    let pages = agent_pages(folders, agent);
    let of_agent = |key| {
        let mut settings = values(config, &["agent", agent, key]);
        for (file, page) in &pages {
            settings.extend(page.front.get(key).map(|value| (file, value)));
        }
        settings
    };
    let mut switches = Vec::new();
    for (tools, permissions) in [
        (values(config, &["tools"]), values(config, &["permission"])),
        (of_agent("tools"), of_agent("permission")),
    ] {
        switches.extend(tools.into_iter().flat_map(tool_switches));
        for tool in merge_permissions(&permissions) {
            switches.extend(tool.rules.into_iter().map(|(_, switch)| switch));
        }
    }
    switches
}

fn values<'a>(config: &'a [SettingsFile], keys: &[&str]) -> Vec<Setting<'a>> {
    let files = config.iter();
    files
        .filter_map(|file| Some((file, file.get(keys)?)))
        .collect()
}

fn agent_pages(folders: &[PathBuf], agent: &str) -> Vec<(SettingsFile, Document)> {
    let mut pages = Vec::new();
    for folder in folders {
        for own in ["agent", "agents"] {
            let path = folder.join(format!("{own}/{agent}.md"));
            if let Ok(bytes) = Disk.read(&path) {
                let page = Document::with_fields(Ok(bytes), &AGENT.frontmatter).at(path);
                pages.push((SettingsFile::of_page(&page), page));
            }
        }
    }
    pages
}

fn tool_switches((file, tools): Setting<'_>) -> impl Iterator<Item = Switch> {
    let entries = tools.entries();
    let own = entries.filter(|(pattern, _)| WildMatch::new(pattern).matches("skill"));
    own.map(|(_, allowed)| Switch {
        selects: Selector::All,
        effect: if allowed.boolean() == Some(false) {
            Effect::Off
        } else {
            Effect::On
        },
        cause: file.setting(
            allowed,
            "`tools` switches off the skill tool",
            "Set `skill` to true there.",
        ),
    })
}

/// An action on its own is that action for the pattern `*`.
pub fn as_patterns(node: &Node) -> Vec<(&str, &Node)> {
    if node.is_map() {
        node.entries().collect()
    } else {
        vec![("*", node)]
    }
}

/// The rules that apply to the skill tool.
fn merge_permissions<'a>(permissions: &[Setting<'a>]) -> Vec<ToolRules<'a>> {
    let mut merged: Vec<ToolRules<'a>> = Vec::new();
    for &(file, permission) in permissions {
        for (tools, value) in as_patterns(permission) {
            if !WildMatch::new(tools).matches("skill") {
                continue;
            }
            let known = merged.iter().position(|earlier| earlier.tools == tools);
            if known.is_none() {
                merged.push(ToolRules {
                    tools,
                    is_object: false,
                    rules: Vec::new(),
                });
            }
            let index = known.unwrap_or(merged.len() - 1);
            merged[index].merge(file, value);
        }
    }
    merged
}

impl<'a> ToolRules<'a> {
    fn merge(&mut self, file: &SettingsFile, value: &'a Node) {
        if !(self.is_object && value.is_map()) {
            self.rules.clear();
        }
        self.is_object = value.is_map();
        for (pattern, action) in as_patterns(value) {
            let switch = Switch {
                selects: Selector::Pattern(WildMatch::new(pattern)),
                effect: if action.string() == Some("deny") {
                    Effect::Off
                } else {
                    Effect::On
                },
                cause: file.setting(
                    action,
                    "a permission denies it",
                    "Make it `allow` or `ask`.",
                ),
            };
            match self
                .rules
                .iter_mut()
                .find(|(earlier, _)| *earlier == pattern)
            {
                Some((_, earlier)) => *earlier = switch,
                None => self.rules.push((pattern, switch)),
            }
        }
    }
}

//! Manifests that are not in the folder where Claude Code looks for them.

use crate::agent::claude_code::plugin::MANIFEST_FOLDER;
use crate::agent::settings_file::SettingsFile;
use crate::rules::prelude::*;

/// The keys that give a plugin something, each with the place that gives it without a manifest.
const PARTS: [(&str, &str); 5] = [
    ("hooks", "hooks/hooks.json"),
    ("mcpServers", ".mcp.json"),
    ("skills", "skills"),
    ("commands", "commands"),
    ("agents", "agents"),
];

/// The hit on a manifest that lies directly at the top of its plugin or marketplace.
pub fn misplaced(cx: &Context<'_>, file: &SettingsFile) -> Hit {
    let lost = lost_part(cx, file);
    let outcome = match (cx.item.kind(), lost) {
        (Kind::Marketplace, _) => "the repository cannot be added as a marketplace".to_owned(),
        (_, Some(key)) => format!("the plugin loads without these `{key}`"),
        (_, None) => "the plugin loads without what it says".to_owned(),
    };
    let message = format!("Claude Code reads this file only in {MANIFEST_FOLDER}, so {outcome}");
    let hit = cx.at_top(message, format!("Move it into {MANIFEST_FOLDER}."));
    let is_harmless = cx.item.kind() == Kind::Manifest && lost.is_none();
    hit.about("misplaced").warning_if(true).note_if(is_harmless)
}

/// The first key that gives the plugin something which it does not get by default.
fn lost_part(cx: &Context<'_>, file: &SettingsFile) -> Option<&'static str> {
    let is_there = |path: &str| cx.item.workspace.exists(&file.folder().join(path));
    let lost = PARTS.iter().find(|(key, place)| {
        let Some(value) = file.get(&[key]) else {
            return false;
        };
        let mut paths = value.items().iter().filter_map(|path| path.string());
        !value.pairs().is_empty() || (paths.any(is_there) && !is_there(place))
    });
    lost.map(|(key, _)| *key)
}

//! Versions that keep a change from the users who have installed a plugin.

use crate::agent::Plugin;
use crate::agent::claude_code::marketplace::Entry;
use crate::fs::paths;
use crate::rules::path_refs::PATH_SHOWN;
use crate::rules::prelude::*;
use crate::syntax::yaml::Node;

/// How many characters of a version a message shows.
const VERSION_SHOWN: usize = 40;
/// A project that has one of these raises its versions by a tool, after a change is merged.
const RELEASE_TOOLS: [&str; 5] = [
    "release-please-config.json",
    ".github/release-please-config.json",
    ".changeset",
    ".releaserc",
    ".releaserc.json",
];

pub static VERSION_STALE: Rule = Rule {
    id: "version-stale",
    summary: "A plugin's version was left behind",
    should_be: "A plugin has one version, which changes when the plugin does",
    explanation: "Claude Code serves an installed plugin from its cache until the version changes, \
        and the one in `plugin.json` wins over the one in the marketplace's entry. So the two \
        must agree, and `claude plugin validate` warns where they do not. \
        With `--new-since`, and in `diff`, a plugin whose skills, commands, subagents, \
        hooks or scripts changed must have a new version too. Its README, tests and descriptive \
        fields do not count, and with no version each commit is one. It is a note where \
        release-please, Changesets or semantic-release raises versions later.",
    source: OBSERVED,
    evidence: Verified,
    kinds: &[Kind::Manifest, Kind::Marketplace],
    needs: Needs::Nothing,
    fires: &[
        File(
            ".claude-plugin/plugin.json",
            r#"{"name": "kit", "version": "1.0.0"}"#,
        ),
        File(".claude-plugin/marketplace.json", CATALOGUE),
    ],
    passes: &[
        File(
            ".claude-plugin/plugin.json",
            r#"{"name": "kit", "version": "1.1.0"}"#,
        ),
        File(".claude-plugin/marketplace.json", CATALOGUE),
    ],
    check: stale_versions,
};

const CATALOGUE: &str = r#"{"name": "shop", "owner": {"name": "Ops"},
 "plugins": [{"name": "kit", "source": "./", "version": "1.1.0"}]}"#;

fn stale_versions(cx: &Context<'_>) -> Vec<Hit> {
    if let Some(marketplace) = cx.item.marketplace() {
        let entries = cx.item.workspace.entries_asked_for(&marketplace);
        return hits(entries.into_iter().filter_map(|entry| of_entry(cx, entry)));
    }
    let version = cx.item.json().and_then(|file| file.get(&["version"]));
    let own = cx.item.location.plugin().zip(version);
    hits(own.and_then(|(plugin, version)| not_raised(cx, plugin, version)))
}

fn of_entry(cx: &Context<'_>, entry: Entry<'_>) -> Option<Hit> {
    let version = entry.node.get("version")?;
    let plugin = cx.item.workspace.plugin_in(&entry.folder().ok()??)?;
    let manifest = plugin.manifest.as_ref();
    let Some(own) = manifest.and_then(|file| file.string(&["version"])) else {
        return not_raised(cx, plugin, version);
    };
    let listed = version.string().filter(|listed| *listed != own)?;
    let outcome = if numbers(listed) > numbers(own) {
        "installed users are offered no update"
    } else {
        "the marketplace shows a version that nobody gets"
    };
    let (listed, own) = (clip(listed, VERSION_SHOWN), clip(own, VERSION_SHOWN));
    let message = format!("the entry says {listed}, and plugin.json wins with {own}, so {outcome}");
    let remedy = "Set the right version in plugin.json, and remove it from the entry.";
    let hit = Hit::new(cx.body, version.span.clone(), message, remedy);
    Some(hit.about(entry.name().unwrap_or_default()))
}

fn not_raised(cx: &Context<'_>, plugin: &Plugin, version: &Node) -> Option<Hit> {
    let workspace = cx.item.workspace;
    let changed = workspace.change_without_version(plugin)?;
    let changed = clip(&paths::show_from(&changed, cx.cwd), PATH_SHOWN);
    let message =
        format!("{changed} changed and the version did not, so installed users never get that");
    let remedy = "Raise the version, or remove it so that each commit counts as one.";
    let is_raised_later = RELEASE_TOOLS
        .iter()
        .any(|file| workspace.exists(&plugin.bounds.join(file)));
    let hit = Hit::new(cx.body, version.span.clone(), message, remedy);
    let subject = format!("{} stays at {}", plugin.name, version.string()?);
    Some(hit.about(subject).note_if(is_raised_later))
}

fn numbers(version: &str) -> Vec<u64> {
    let parts = version.split(|c: char| !c.is_ascii_digit());
    parts.filter_map(|part| part.parse().ok()).collect()
}

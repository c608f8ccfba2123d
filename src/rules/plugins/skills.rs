//! The skills that a plugin or its marketplace misses, and Codex's limit on a plugin's skills.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::manifest_fixes::add_skill;
use crate::agent::Plugin;
use crate::agent::claude_code::manifest;
use crate::agent::claude_code::marketplace::Marketplace;
use crate::agent::claude_code::plugin::MANIFEST_FOLDER;
use crate::agent::codex::LONGEST_DESCRIPTION;
use crate::fs::paths;
use crate::rules::path_refs::PATH_SHOWN;
use crate::rules::prelude::*;
use crate::workspace::{BODY, Form};

pub static SKILL_UNLISTED: Rule = Rule {
    id: "skill-unlisted",
    summary: "No manifest reaches a skill",
    should_be: "A plugin's manifests reach each of its skills",
    explanation: "A plugin loads the folders in `skills`, and the paths that a manifest names \
        under that key. An entry whose source is the marketplace itself loads only those that it \
        names. A folder that holds a `SKILL.md` is one skill, and hides those inside it. A link \
        may not leave the plugin's marketplace. Only a skill that stands where the plugin's own \
        would is reported, so a copy or one for another agent is left alone. A plugin that \
        its marketplace leaves out, among others that it lists, is reported once. So is a plugin \
        in which Codex, Gemini CLI or Copilot CLI finds none of its skills: Codex leaves out links \
        when it installs one, and Gemini CLI reads only `skills/NAME`.",
    source: OBSERVED,
    evidence: Verified,
    kinds: &[Kind::Skill, Kind::Marketplace, Kind::OtherManifest],
    needs: Needs::Nothing,
    fires: &[
        At("kit/tidy/SKILL.md"),
        File("../kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
    ],
    passes: &[
        At("kit/tidy/SKILL.md"),
        File(
            "../kit/.claude-plugin/plugin.json",
            r#"{"name": "kit", "skills": "./tidy"}"#,
        ),
    ],
    check: unlisted,
};

fn unlisted(cx: &Context<'_>) -> Vec<Hit> {
    if let Some(marketplace) = cx.item.marketplace() {
        return left_out_of(cx, &marketplace);
    }
    let location = cx.item.location;
    let (Some(plugin), Some(root)) = (location.plugin(), location.plugin_root()) else {
        return Vec::new();
    };
    let folder = location.folder.as_path();
    if location.agent() != Some(cx.agent) || !plugin.is_known || location.is_misnamed() {
        return Vec::new();
    }
    if plugin.reaches(folder) {
        return hits(link_that_leaves(cx, plugin));
    }
    // Those have a finding already, on the manifest or on the depth.
    if plugin.declared.contains(folder) || cx.fate.is_due_to(CauseKind::TooDeep) {
        return Vec::new();
    }
    let Some(reason) = why_missed(plugin, root, folder, location.form) else {
        return Vec::new();
    };
    // One that the plugin loads may be a link to it, or a copy.
    let names = cx.item.names();
    let body = cx
        .item
        .workspace
        .real_path(&location.file)
        .unwrap_or_default();
    let name = cx.item.field("name").unwrap_or_default();
    if [body, location.name().into(), name.into()]
        .iter()
        .any(|known_by| names.is_loaded(known_by))
    {
        return Vec::new();
    }
    let path = if folder == root {
        String::new()
    } else {
        clip(&paths::show_from(folder, root), PATH_SHOWN)
    };
    let remedy =
        format!("Add `./{path}` to `skills` in plugin.json or in the marketplace's entry.");
    // Where an entry names the skills, the manifest is not the one place for another.
    let is_in_entry = plugin
        .entries
        .iter()
        .any(|(_, entry)| entry.get("skills").is_some());
    let manifest = plugin
        .manifest
        .as_ref()
        .filter(|_| !is_in_entry && !folder.starts_with(root.join(MANIFEST_FOLDER)))
        .filter(|_| is_the_one_to_add(cx, root));
    vec![
        cx.at_top(reason, remedy)
            .with_changes(manifest.and_then(|manifest| add_skill(manifest, folder, root)))
            .lost_in(cx.agent, "does not load it with the plugin"),
    ]
}

/// False for a page with no fields, and for one of several copies.
fn is_the_one_to_add(cx: &Context<'_>, root: &Path) -> bool {
    let (item, file) = (cx.item, cx.item.location.path());
    if item.field("description").is_none() {
        return false;
    }
    let ending = Path::new(&item.location.name()).join(BODY);
    let copies = item.workspace.tracked_ending_in(&file, &ending);
    let is_rival = |copy: &PathBuf| {
        copy.starts_with(root) && item.workspace.real_path(copy) != item.workspace.real_path(&file)
    };
    !copies.iter().any(is_rival)
}

/// Why the plugin misses a skill, if that stands where it looks meant to be loaded.
fn why_missed(plugin: &Plugin, root: &Path, folder: &Path, form: Form) -> Option<&'static str> {
    let inside = paths::show(folder.strip_prefix(root).ok()?);
    let is_beside_manifest = folder.starts_with(root.join(MANIFEST_FOLDER));
    if inside
        .split('/')
        .any(|name| name != MANIFEST_FOLDER && is_put_away(name))
    {
        return None;
    }
    let parent = folder.parent()?;
    let usual = root.join("skills");
    let was_to_hold_skills = parent == usual || parent == root && plugin.declared.contains(root);
    if was_to_hold_skills && plugin.single_skills.contains(parent) {
        return Some("the SKILL.md in the folder above makes that folder one skill");
    }
    let reaches_nothing = plugin.skill_folders.is_empty() && plugin.single_skills.is_empty();
    let is_among_named = plugin
        .single_skills
        .iter()
        .any(|skill| skill.parent() == Some(parent));
    let is_below_named = parent
        .parent()
        .is_some_and(|above| above != root && plugin.skill_folders.contains(above));
    let looks_meant = parent == root
        || parent == usual
        || is_beside_manifest
        || is_among_named
        || is_below_named
        || reaches_nothing;
    if form == Form::Nested || !looks_meant {
        return None;
    }
    Some("no manifest of the plugin names this skill")
}

fn link_that_leaves(cx: &Context<'_>, plugin: &Plugin) -> Option<Hit> {
    let (location, workspace) = (cx.item.location, cx.item.workspace);
    if !location.is_linked() && !location.file_is_link {
        return None;
    }
    let bounds = workspace.real_path(&plugin.bounds)?;
    if workspace.real_path(&location.file)?.starts_with(bounds) {
        return None;
    }
    let link = clip(&paths::show_from(&location.folder, cx.cwd), PATH_SHOWN);
    let hit = cx.at_top(
        format!("a link leads from {link} out of its plugin"),
        "Move the skill into the plugin, or list the plugin in a marketplace that holds both.",
    );
    Some(
        hit.about("link")
            .lost_in(cx.agent, "does not load it with the plugin"),
    )
}

/// A hit on the manifest of each plugin that stands among a marketplace's own, and has no entry.
fn left_out_of(cx: &Context<'_>, marketplace: &Marketplace) -> Vec<Hit> {
    let workspace = cx.item.workspace;
    let names: HashSet<&str> = marketplace
        .entries()
        .filter_map(|entry| entry.name())
        .collect();
    let listed: BTreeSet<PathBuf> = marketplace
        .entries()
        .filter_map(|entry| entry.meant_folder())
        .collect();
    // An entry that leads nowhere may be the one that was meant for it.
    if listed.iter().any(|folder| !workspace.exists(folder)) {
        return Vec::new();
    }
    let parents: BTreeSet<&Path> = listed.iter().filter_map(|folder| folder.parent()).collect();
    let mut found = Vec::new();
    for parent in parents {
        if !parent.starts_with(&marketplace.root) || listed.contains(parent) {
            continue;
        }
        for entry in cx
            .item
            .folders
            .list(parent)
            .iter()
            .flat_map(|listing| &listing.entries)
        {
            let (folder, name) = (parent.join(&entry.name), paths::show(&entry.name));
            if entry.linked
                || listed.contains(&folder)
                || is_put_away(&name)
                || names.contains(&*name)
            {
                continue;
            }
            if let Some(plugin) = workspace.plugin_at(&folder)
                && !names.contains(&*plugin.name)
                && workspace.asks_for_entry(marketplace, Some(&folder))
                // What git ignores was kept out of the marketplace on purpose.
                && !workspace.is_ignored(&folder)
            {
                let path = clip(&paths::show_from(&folder, &marketplace.root), PATH_SHOWN);
                found.push(Hit::on(
                    &manifest::path(&folder),
                    "the marketplace lists the plugins beside this one and not this, so \
                     nobody can install it from there",
                    format!("Add an entry whose `source` is `./{path}` to marketplace.json."),
                ));
            }
        }
    }
    found
}

/// Whether a folder's name says that it is not for use.
pub fn is_put_away(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with(['.', '_']) || words::NOT_SHIPPED.iter().any(|word| name.contains(word))
}

/// By default Codex lists no description. A plugin also goes to users who have that switched on.
pub fn too_long_for_codex(cx: &Context<'_>) -> Vec<Hit> {
    let description = cx.item.fields().description.unwrap_or_default();
    let length = description.chars().count();
    let root = cx.item.location.root.as_ref();
    let is_shipped = root.is_some_and(|root| root.is_for_codex(&cx.item.location.folder));
    if !is_shipped || length <= LONGEST_DESCRIPTION || cx.fate.is_due_to(CauseKind::ManualOnly) {
        return Vec::new();
    }
    let (takes, most) = (count(length, "character"), thousands(LONGEST_DESCRIPTION));
    let over = thousands(length - LONGEST_DESCRIPTION);
    let hit = cx.at_key(
        "description",
        format!("the description takes {takes}, and the limit is {most}"),
        format!("Cut {over} or more, and put the triggers first."),
    );
    let does = format!("shows only the first {most} where it is set to list descriptions");
    vec![hit.because(CauseKind::LongDescription).so(cx.agent, does)]
}

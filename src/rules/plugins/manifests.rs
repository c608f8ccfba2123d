//! What is wrong in `plugin.json`, `marketplace.json` and a plugin's files of hooks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::manifest_fixes::with_fixes;
use super::strays;
use crate::agent::claude_code::marketplace::{Entry, Marketplace};
use crate::agent::claude_code::{manifest, schema};
use crate::agent::{BODY, Cause};
use crate::fs::paths;
use crate::rules::path_refs::PATH_SHOWN;
use crate::rules::prelude::*;
use crate::syntax::yaml::Node;
use crate::workspace::Lookup;

pub static MANIFEST_INVALID: Rule = Rule {
    id: "manifest-invalid",
    summary: "An agent refuses a plugin or a marketplace",
    should_be: "Every manifest is one that its agent accepts",
    explanation: "In Claude Code no skill of a plugin loads if its `plugin.json` is not JSON, has \
        no name, names a part by a path without `./`, or has a server, an option or another part of \
        the wrong shape. A `PreToolUse` or `PermissionRequest` hook of the wrong shape stops the \
        whole plugin too. A wrong field that only describes it, such as a string for `author`, is a \
        warning: `claude plugin validate` fails on it. In `marketplace.json` that voids the entry, \
        and so do parts with `strict: false` beside a `plugin.json`. A marketplace cannot be added \
        under a reserved name. What the client forgives, such as an unknown key, is left alone. A \
        blank `marketplace.json` offers no plugin to lose, and is a warning. So is a manifest outside \
        `.claude-plugin`, which is not read; that is a note where the plugin loses no part by it. \
        Codex refuses a manifest that is not JSON, and Gemini CLI also one with no `version` or \
        with more than letters, digits and hyphens in its `name`.",
    source: OBSERVED,
    evidence: Verified,
    kinds: &[
        Kind::Manifest,
        Kind::OtherManifest,
        Kind::Marketplace,
        Kind::Hooks,
    ],
    needs: Needs::Nothing,
    fires: &[File(
        ".claude-plugin/plugin.json",
        r#"{"name": "kit", "skills": "skills/"}"#,
    )],
    passes: &[File(
        ".claude-plugin/plugin.json",
        r#"{"name": "kit", "skills": "./"}"#,
    )],
    check: |cx| with_fixes(cx, refusals(cx)),
};

pub static MANIFEST_PATH_MISSING: Rule = Rule {
    id: "manifest-path-missing",
    summary: "A path in a manifest leads nowhere",
    should_be: "Every path in a manifest leads to what it names",
    explanation: "A plugin whose `source` is not there cannot be installed, which is an error. A \
        path under `skills`, `commands`, `agents` or `hooks` that is missing, leaves the plugin or \
        is a glob gives a load error, and the rest of the plugin loads. A path under `skills` \
        names a folder, never its `SKILL.md`. Sources that are fetched are not followed. Codex and \
        Copilot CLI read `skills` from the plugin's top, and Codex only a path that starts with `./`.",
    source: OBSERVED,
    evidence: Verified,
    kinds: &[Kind::Manifest, Kind::OtherManifest, Kind::Marketplace],
    needs: Needs::Nothing,
    fires: &[File(
        ".claude-plugin/plugin.json",
        r#"{"name": "kit", "skills": ["./", "./extra"]}"#,
    )],
    passes: &[File(
        ".claude-plugin/plugin.json",
        r#"{"name": "kit", "skills": ["./"]}"#,
    )],
    check: dead_paths,
};

fn refusals(cx: &Context<'_>) -> Vec<Hit> {
    let item = cx.item;
    let file = match (item.kind(), item.json()) {
        (_, Some(file)) if item.location.is_misnamed() => return vec![strays::misplaced(cx, file)],
        (_, Some(file)) => file,
        // Only its own hooks are lost.
        (Kind::Hooks, None) => return Vec::new(),
        (_, None) => return hits(item.json_fault().map(|cause| cx.hit_of(cause, ""))),
    };
    if let Some(marketplace) = item.marketplace() {
        // A blank file holds a place. It offers no plugin, so none is lost by it.
        let is_blank = file.root.pairs().is_empty() && file.is_marked_or_empty();
        let mut faults = schema::marketplace_faults(file);
        faults.extend(Marketplace::refused_name(file));
        let own = faults
            .iter()
            .map(|cause| cx.hit_of(cause, "").warning_if(is_blank));
        return hits(own.chain(refused_entries(cx, &marketplace)));
    }
    let (mut fatal, mut dropped) = (Vec::new(), Vec::new());
    if item.kind() == Kind::Manifest {
        (fatal, dropped) = (schema::manifest_faults(file), schema::dropped_fields(file));
    }
    let errors = fatal
        .iter()
        .chain(&item.hooks().fatal)
        .map(|cause| cx.hit_of(cause, ""));
    let warnings = dropped
        .iter()
        .map(|cause| cx.hit_of(cause, "").warning_if(true));
    hits(errors.chain(warnings))
}

fn refused_entries(cx: &Context<'_>, marketplace: &Marketplace) -> Vec<Hit> {
    let mut first_by_name: HashMap<&str, Option<PathBuf>> = HashMap::new();
    let mut found = Vec::new();
    for entry in marketplace.entries() {
        let (name, folder) = (entry.name(), entry.meant_folder());
        let first = name.map(|name| first_by_name.entry(name).or_insert_with(|| folder.clone()));
        let is_hidden = first.is_some_and(|first| *first != folder);
        if cx
            .item
            .workspace
            .asks_for_entry(marketplace, folder.as_deref())
        {
            let causes = entry_faults(cx, entry, is_hidden);
            found.extend(
                causes
                    .iter()
                    .map(|cause| cx.hit_of(cause, name.unwrap_or_default())),
            );
        }
    }
    found
}

/// An entry `is_hidden` if an earlier one has its name.
fn entry_faults(cx: &Context<'_>, entry: Entry<'_>, is_hidden: bool) -> Vec<Cause> {
    let file = &entry.marketplace.file;
    let mut causes = Vec::new();
    if let Some(name) = entry.node.get("name").filter(|_| is_hidden) {
        causes.push(
            file.invalid(name, "an earlier entry has this name")
                .fixed_by("Rename one of the two."),
        );
    }
    causes.extend(schema::entry_faults(file, entry.node));
    match entry.folder() {
        Ok(Some(folder)) => causes.extend(manifest::conflict(
            entry,
            cx.item.workspace.is_file(&manifest::path(&folder)),
        )),
        Err(cause) if entry.node.is_map() => causes.push(cause),
        _ => {}
    }
    causes
}

fn dead_paths(cx: &Context<'_>) -> Vec<Hit> {
    let (item, workspace) = (cx.item, cx.item.workspace);
    if let Some((file, root)) = item.json().zip(item.location.plugin_root()) {
        return with_fixes(cx, dead_parts(cx, &file.root, root));
    }
    let Some(marketplace) = item.marketplace() else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for entry in workspace.entries_asked_for(&marketplace) {
        if let Ok(Some(folder)) = entry.folder() {
            match dead_source(cx, entry, &folder) {
                Some(hit) => found.push(hit),
                None => found.extend(dead_parts(cx, entry.node, &folder)),
            }
        }
    }
    found = with_fixes(cx, found);
    // Where no source at all is there, the cause is one: they start from the wrong folder.
    let folders: Vec<PathBuf> = marketplace
        .entries()
        .filter_map(|entry| entry.meant_folder())
        .collect();
    if folders.len() > 1 && !folders.iter().any(|folder| workspace.is_folder(folder)) {
        found = Vec::from_iter(first_with_all_fixes(found));
        for hit in &mut found {
            hit.message += &format!(
                "; none of the {} here is a folder",
                count(folders.len(), "source")
            );
            hit.remedy = "Give each source from the folder that holds .claude-plugin.".into();
        }
    }
    found
}

fn dead_source(cx: &Context<'_>, entry: Entry<'_>, folder: &Path) -> Option<Hit> {
    let workspace = cx.item.workspace;
    let (fault, remedy) = if workspace.is_file(folder) {
        (
            "is a file and not a folder",
            "Name the plugin's folder.".into(),
        )
    } else {
        why_absent(cx, &entry.marketplace.root, folder)?
    };
    let hit = path_hit(
        cx,
        entry.node.get("source")?,
        fault,
        "the plugin cannot be installed",
        remedy,
    );
    Some(hit.warning_if(workspace.is_folder(folder)))
}

/// The paths that `owner`, a manifest or an entry, names in the plugin at `root`.
fn dead_parts(cx: &Context<'_>, owner: &Node, root: &Path) -> Vec<Hit> {
    let mut found = Vec::new();
    for key in schema::CONTENT_KEYS.into_iter().chain(schema::SERVER_KEYS) {
        for path in owner.get(key).map_or(&[][..], Node::items) {
            if path.string().is_some_and(|path| path.starts_with("./")) {
                found.extend(dead_part(cx, key, path, root));
            }
        }
    }
    found
}

fn dead_part(cx: &Context<'_>, key: &str, written: &Node, root: &Path) -> Option<Hit> {
    let outcome = "Claude Code reports an error and loads nothing from it";
    let Some(path) = manifest::inside(root, written) else {
        let remedy = "Move what it names into the plugin.".into();
        return Some(path_hit(cx, written, "leaves the plugin", outcome, remedy).warning_if(true));
    };
    if let Some((fault, remedy)) = why_absent(cx, root, &path) {
        // The usual folder may be named by a template, and never filled.
        let hit = path_hit(cx, written, fault, outcome, remedy);
        return Some(hit.warning_if(true).note_if(path == root.join(key)));
    }
    if key != "skills" || !cx.item.workspace.is_file(&path) {
        return None;
    }
    let remedy = format!("Name the folder that holds {BODY}.");
    let hit = path_hit(cx, written, "is a file and not a folder", outcome, remedy);
    let is_found_anyway = path.ancestors().nth(2) == Some(&root.join("skills"));
    Some(hit.warning_if(is_found_anyway || !path.ends_with(BODY)))
}

/// A predicate and a remedy, if `path` is not there as it is spelled from `root`.
pub(super) fn why_absent(
    cx: &Context<'_>,
    root: &Path,
    path: &Path,
) -> Option<(&'static str, String)> {
    let relative = paths::show_from(path, root);
    match cx.item.folders.look_up(root, &relative) {
        Lookup::OtherCase(right) => Some((
            "is there only in another letter case",
            format!("Write `./{}`.", clip(&right, PATH_SHOWN)),
        )),
        Lookup::Missing if relative.contains('*') => Some((
            "is a glob, and none is expanded",
            "Name each path, or the folder that holds them.".into(),
        )),
        Lookup::Missing => Some(("does not exist", "Correct the path, or remove it.".into())),
        Lookup::Dangling => Some(("is a link that leads nowhere", "Correct the link.".into())),
        Lookup::Found(_) | Lookup::Ignored | Lookup::OtherForm | Lookup::Unknown => None,
    }
}

pub(super) fn path_hit(
    cx: &Context<'_>,
    path: &Node,
    fault: &str,
    outcome: &str,
    remedy: String,
) -> Hit {
    let written = clip(path.string().unwrap_or_default(), PATH_SHOWN);
    Hit::new(
        cx.body,
        path.span.clone(),
        format!("`{written}` {fault}, so {outcome}"),
        remedy,
    )
}

//! What is wrong in `plugin.json`, `marketplace.json` and a plugin's files of hooks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::skills::{SKILL_UNLISTED, left_out_of};
use super::{commands, strays};
use crate::agent::claude_code::marketplace::{Entry, Marketplace};
use crate::agent::claude_code::plugin_hooks::PluginHooks;
use crate::agent::claude_code::{manifest, schema, stray_manifests};
use crate::agent::settings_file::SettingsFile;
use crate::agent::{BODY, Cause, Place};
use crate::check::Severity;
use crate::fs::{Files, Kind, paths};
use crate::rules::calls::{self, CALL_BROKEN};
use crate::rules::hooks::{self, HOOK_IGNORED, HOOK_UNQUOTED};
use crate::rules::path_refs::PATH_SHOWN;
use crate::rules::placement::SKILL_FILE_MISNAMED;
use crate::rules::prelude::*;
use crate::rules::scripts::Places;
use crate::skill::{Folders, Lookup};
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

pub static MANIFEST_INVALID: Rule = Rule {
    id: "manifest-invalid",
    summary: "Claude Code refuses a plugin or a marketplace",
    should_be: "Every manifest is one that Claude Code accepts",
    explanation: "No skill of a plugin loads if its `plugin.json` is not JSON, has no name, or \
        names a part by a path without `./`. An entry in `marketplace.json` is held to more: a \
        string for `author` voids it, and so do parts with `strict: false` beside a `plugin.json`. \
        A `PreToolUse` or `PermissionRequest` hook of the wrong shape stops the whole plugin too. \
        What the client forgives, such as an unknown key, is left alone. A blank `marketplace.json` \
        offers no plugin to lose, and is a warning. So is a manifest outside `.claude-plugin`, \
        which is not read; that is a note where the plugin loses no part by it.",
    source: OBSERVED,
    evidence: Verified,
    needs: Needs::Manifest,
    fires: &[File(
        ".claude-plugin/plugin.json",
        r#"{"name": "kit", "skills": "skills/"}"#,
    )],
    passes: &[File(
        ".claude-plugin/plugin.json",
        r#"{"name": "kit", "skills": "./", "author": "Ops"}"#,
    )],
    check: none_in_a_skill,
};

pub static MANIFEST_PATH_MISSING: Rule = Rule {
    id: "manifest-path-missing",
    summary: "A path in a manifest leads nowhere",
    should_be: "Every path in a manifest leads to what it names",
    explanation: "A plugin whose `source` is not there cannot be installed, which is an error. A \
        path under `skills`, `commands`, `agents` or `hooks` that is missing, leaves the plugin or \
        is a glob gives a load error, and the rest of the plugin loads. A path under `skills` \
        names a folder, never its `SKILL.md`. Sources that are fetched are not followed.",
    source: OBSERVED,
    evidence: Verified,
    needs: Needs::Manifest,
    fires: &[File(
        ".claude-plugin/plugin.json",
        r#"{"name": "kit", "skills": ["./", "./extra"]}"#,
    )],
    passes: &[File(
        ".claude-plugin/plugin.json",
        r#"{"name": "kit", "skills": ["./"]}"#,
    )],
    check: none_in_a_skill,
};

/// The hits of these rules come from [`faults`].
fn none_in_a_skill(_: &Context<'_>) -> Vec<Hit> {
    Vec::new()
}

/// Each fault, with its rule and the whole path of its file.
type Faults = Vec<(&'static Rule, Hit)>;

/// The faults of the marketplace at `root`, and of the plugin there if it `is_asked_for`. Entries are
/// judged if `is_wanted` says so of their folder, which is `None` for one that has none here.
pub fn faults(
    files: &dyn Files,
    root: &Path,
    is_asked_for: bool,
    is_wanted: &dyn Fn(Option<&Path>) -> bool,
) -> Faults {
    let mut check = Check {
        folders: Folders::new(files),
        found: Vec::new(),
    };
    match Marketplace::open(files, root, Format::Json) {
        Ok(Some(marketplace)) => {
            check.marketplace(&marketplace.file);
            let marketplace = marketplace.for_entries();
            check.entries(&marketplace, is_wanted);
        }
        Ok(None) => {}
        Err(cause) => check.refusals([cause], ""),
    }
    if is_asked_for {
        if is_plugin(files, root) {
            check.plugin(root);
        }
        let misplaced = strays::misplaced(files, root).into_iter();
        check
            .found
            .extend(misplaced.map(|hit| (&MANIFEST_INVALID, hit)));
    }
    check.found
}

/// Whether the top of a plugin or a marketplace is a plugin's. The hooks and commands beside a
/// marketplace that is no plugin are not Claude Code's to load.
pub fn is_plugin(files: &dyn Files, root: &Path) -> bool {
    if files.is_file(&manifest::path(root)) {
        return true;
    }
    match Marketplace::open(files, root, Format::Json) {
        Ok(Some(marketplace)) => marketplace.entries().any(|it| it.is_at_root()),
        Ok(None) => stray_manifests::marketplace(files, root).is_none(),
        Err(_) => false,
    }
}

/// Collects the faults under one folder.
struct Check<'a> {
    folders: Folders<'a>,
    found: Faults,
}

impl Check<'_> {
    /// `owner` tells alike faults of different entries apart.
    fn refusals(&mut self, causes: impl IntoIterator<Item = Cause>, owner: &str) {
        for hit in causes.into_iter().filter_map(|cause| hit_of(cause, owner)) {
            self.found.push((&MANIFEST_INVALID, hit));
        }
    }

    /// A blank file holds a place. It offers no plugin, so none is lost by it.
    fn marketplace(&mut self, file: &SettingsFile) {
        let is_blank = file.root.pairs().is_empty() && file.is_marked_or_empty();
        for cause in schema::marketplace_faults(file) {
            let hit = hit_of(cause, "").map(|hit| hit.warning_if(is_blank));
            self.found.extend(hit.map(|hit| (&MANIFEST_INVALID, hit)));
        }
    }

    fn plugin(&mut self, root: &Path) {
        let files = self.folders.files;
        let file = manifest::open(files, root, Format::Json).unwrap_or_else(|cause| {
            self.refusals([cause], "");
            None
        });
        if let Some(file) = &file {
            self.refusals(schema::manifest_faults(file), "");
            self.paths(file, &file.root, root);
        }
        let hooks = PluginHooks::read(files, root, file.as_ref());
        self.refusals(hooks.fatal, "");
        for hit in hooks.dropped.into_iter().filter_map(|it| hit_of(it, "")) {
            self.found.push((&HOOK_IGNORED, hit));
        }
        for (file, table) in &hooks.tables {
            self.hooks(file, table, root);
        }
        if let Some(name) = file.as_ref().and_then(|it| it.string(&["name"])) {
            for hit in calls::in_hook_scripts(files, root, name, &hooks.tables) {
                self.found.push((&CALL_BROKEN, hit));
            }
        }
        for hit in commands::misnamed(files, root) {
            self.found.push((&SKILL_FILE_MISNAMED, hit));
        }
    }

    fn entries(&mut self, marketplace: &Marketplace, is_wanted: &dyn Fn(Option<&Path>) -> bool) {
        let file = &marketplace.file;
        let mut first_by_name: HashMap<&str, Option<PathBuf>> = HashMap::new();
        for entry in marketplace.entries() {
            let (name, folder) = (entry.name(), entry.meant_folder());
            let first = name.map(|it| first_by_name.entry(it).or_insert_with(|| folder.clone()));
            let is_hidden = first.is_some_and(|first| *first != folder);
            if !is_wanted(folder.as_deref()) {
                continue;
            }
            if is_hidden && let Some(node) = entry.node.get("name") {
                let cause = file.invalid(node, "an earlier entry has this name");
                self.refusals(
                    [cause.fixed_by("Rename one of the two.")],
                    name.unwrap_or(""),
                );
            }
            self.entry(entry);
        }
        self.fold_dead_sources(marketplace);
        let unlisted = left_out_of(self.folders.files, marketplace, is_wanted);
        self.found
            .extend(unlisted.into_iter().map(|hit| (&SKILL_UNLISTED, hit)));
    }

    /// Where no source at all is there, the cause is one: they start from the wrong folder.
    fn fold_dead_sources(&mut self, marketplace: &Marketplace) {
        let folders: Vec<PathBuf> = marketplace
            .entries()
            .filter_map(|it| it.meant_folder())
            .collect();
        if folders.len() < 2 || folders.iter().any(|folder| self.is_there(folder)) {
            return;
        }
        let dead = self
            .found
            .extract_if(.., |it| *it.0 == MANIFEST_PATH_MISSING);
        let dead: Faults = dead.collect();
        if let Some((rule, mut hit)) = dead.into_iter().next() {
            hit.message += &format!(
                "; none of the {} here is a folder",
                count(folders.len(), "source")
            );
            hit.remedy = "Give each source from the folder that holds .claude-plugin.".into();
            self.found.push((rule, hit));
        }
    }

    fn entry(&mut self, entry: Entry<'_>) {
        let Marketplace { root, file } = entry.marketplace;
        let name = entry.name().unwrap_or_default();
        self.refusals(schema::entry_faults(file, entry.node), name);
        let folder = match entry.folder() {
            Ok(Some(folder)) => folder,
            Err(cause) if entry.node.is_map() => return self.refusals([cause], name),
            _ => return,
        };
        if let Some(source) = entry.node.get("source")
            && let Some((fault, remedy)) = self.why_no_folder(root, &folder)
        {
            let hit = path_hit(
                file,
                source,
                fault,
                "the plugin cannot be installed",
                remedy,
            );
            let is_certain = !self.is_there(&folder);
            return self
                .found
                .push((&MANIFEST_PATH_MISSING, hit.warning_if(!is_certain)));
        }
        let has_manifest = self.folders.files.is_file(&manifest::path(&folder));
        self.refusals(manifest::conflict(entry, has_manifest), name);
        self.paths(file, entry.node, &folder);
        if let Some(table) = entry.node.get("hooks").filter(|it| it.is_map()) {
            self.hooks(&file.path, table, &folder);
        }
    }

    /// The paths that `owner`, a manifest or an entry, names in the plugin at `root`.
    fn paths(&mut self, file: &SettingsFile, owner: &Node, root: &Path) {
        for part in &schema::PARTS {
            for item in owner.get(part.key).map_or(&[][..], Node::items) {
                if item.string().is_some_and(|it| it.starts_with("./")) {
                    let hit = self.dead_path(file, part.key, item, root);
                    self.found
                        .extend(hit.map(|hit| (&MANIFEST_PATH_MISSING, hit)));
                }
            }
        }
    }

    fn dead_path(&self, file: &SettingsFile, key: &str, item: &Node, root: &Path) -> Option<Hit> {
        let outcome = "Claude Code reports an error and loads nothing from it";
        let Some(path) = manifest::inside(root, item) else {
            let remedy = "Move what it names into the plugin.".into();
            return Some(
                path_hit(file, item, "leaves the plugin", outcome, remedy).warning_if(true),
            );
        };
        if let Some((fault, remedy)) = self.why_absent(root, &path) {
            let mut hit = path_hit(file, item, fault, outcome, remedy).warning_if(true);
            // The usual folder, named by a template and never filled.
            if path == root.join(key) {
                hit.at_most = Severity::Note;
            }
            return Some(hit);
        }
        if key != "skills" || !self.folders.files.is_file(&path) {
            return None;
        }
        let remedy = format!("Name the folder that holds {BODY}.");
        let hit = path_hit(file, item, "is a file and not a folder", outcome, remedy);
        let is_found_anyway = path.ancestors().nth(2) == Some(&root.join("skills"));
        Some(hit.warning_if(is_found_anyway || !path.ends_with(BODY)))
    }

    fn why_no_folder(&self, root: &Path, path: &Path) -> Option<(&'static str, String)> {
        if self.folders.files.is_file(path) {
            return Some((
                "is a file and not a folder",
                "Name the plugin's folder.".into(),
            ));
        }
        self.why_absent(root, path)
    }

    /// A predicate and a remedy, if `path` is not there as it is spelled from `root`.
    fn why_absent(&self, root: &Path, path: &Path) -> Option<(&'static str, String)> {
        let relative = paths::show_from(path, root);
        match self.folders.look_up(root, &relative) {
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

    fn is_there(&self, folder: &Path) -> bool {
        self.folders
            .files
            .kind(folder)
            .is_ok_and(|kind| kind == Kind::Folder)
    }

    /// A flaw that voids the plugin has been reported as that. An unquoted root is a habit of the
    /// whole table, and is reported once.
    fn hooks(&mut self, file: &Path, table: &Node, root: &Path) {
        let places = Places {
            folders: &self.folders,
            skill: None,
            plugin: Some(root),
            project: None,
        };
        let mut found = hooks::faults(file, table, &places);
        let mut unquoted: Faults = found.extract_if(.., |it| *it.0 == HOOK_UNQUOTED).collect();
        if let [(_, first), others @ ..] = unquoted.as_mut_slice()
            && !others.is_empty()
        {
            let others = count(others.len(), "other command");
            first.remedy = format!("{} Do the same in {others} here.", first.remedy).into();
        }
        found.extend(unquoted.into_iter().take(1));
        self.found.extend(found);
    }
}

fn hit_of(cause: Cause, owner: &str) -> Option<Hit> {
    let Place::File { path, span, .. } = cause.place else {
        return None;
    };
    let subject = format!("{owner} {}", cause.reason);
    let hit = Hit::on(&path, cause.reason, cause.fix).about(subject);
    Some(Hit { span, ..hit })
}

fn path_hit(file: &SettingsFile, item: &Node, fault: &str, outcome: &str, remedy: String) -> Hit {
    let written = clip(item.string().unwrap_or_default(), PATH_SHOWN);
    let hit = Hit::on(
        &file.path,
        format!("`{written}` {fault}, so {outcome}"),
        remedy,
    );
    let span = item.span.clone();
    Hit { span, ..hit }
}

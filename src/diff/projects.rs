//! What changed in a project's own settings, commands, subagents and servers.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::files::{Holdings, Sides};
use super::report::{Both, FileChange, PluginChange, Powers, ProjectChange};
use crate::agent::claude_code::{self, plugin_parts};
use crate::fs::Files;
use crate::git::EntryKind;
use crate::powers::{Inventory, Kind, Power};

/// It is one user's own, and so part of a change only if git tracks it.
const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
/// Where other agents keep their hooks and servers. A change is named, and its powers are not read.
const OF_OTHER_AGENTS: &[&str] = &[
    ".codex/config.toml",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".github/hooks",
    ".opencode/plugin",
    ".opencode/plugins",
    "opencode.json",
    "opencode.jsonc",
];

/// Every project that has such files on either side, under the paths given.
pub fn changes(sides: &Sides<'_>, plugins: &mut [PluginChange]) -> Vec<ProjectChange> {
    let mut tops = BTreeSet::from([&*sides.scope.extent.project, sides.scope.common_folder()]);
    for workspace in [sides.workspaces.before, sides.workspaces.after] {
        let folders = workspace.found.tops.iter();
        let own = folders.filter(|folder| folder.ends_with(claude_code::FOLDER));
        tops.extend(own.filter_map(|folder| folder.parent()));
    }
    let mut projects: Vec<ProjectChange> =
        tops.iter().filter_map(|top| change(sides, top)).collect();

    for project in &mut projects {
        for plugin in plugins.iter_mut() {
            say_once(project, plugin);
        }
    }
    projects
}

/// A plugin may share files with its project. Each goes with the powers that are in it.
fn say_once(project: &mut ProjectChange, plugin: &mut PluginChange) {
    let said: HashSet<_> = plugin
        .powers
        .all()
        .map(|power| (&power.path, power.identity()))
        .collect();
    let Powers {
        gained,
        lost,
        narrowed,
    } = &mut project.powers;
    for powers in [gained, lost, narrowed] {
        powers.retain(|power| !said.contains(&(&power.path, power.identity())));
    }
    let own: HashSet<String> = project
        .powers
        .all()
        .map(|power| power.path.clone())
        .collect();
    plugin.files.retain(|file| !own.contains(&file.path));
    let said: HashSet<&String> = plugin.files.iter().map(|file| &file.path).collect();
    project.files.retain(|file| !said.contains(&file.path));
}

fn change(sides: &Sides<'_>, top: &Path) -> Option<ProjectChange> {
    let versions: Both<&dyn Files> = Both {
        before: sides.commit,
        after: sides.disk,
    };
    let show = |path: &Path| sides.scope.show(path);
    let held = versions.map(|&files| held(sides, files, top));
    let inventory = |files, held: &[PathBuf]| {
        Inventory::of_project(files, top, held.iter().map(PathBuf::as_path), &show)
    };
    let before = inventory(versions.before, &held.before);
    let after = inventory(versions.after, &held.after);

    // A program that only one side names is not for that reason added or removed.
    let named = before.plugin_files.iter().chain(&after.plugin_files);
    let all: BTreeSet<&PathBuf> = named.chain(&held.before).chain(&held.after).collect();
    note_private_links(sides, top);
    if all.is_empty() {
        return None;
    }
    let holdings = versions.map(|files| {
        let present = all.iter().filter(|file| files.is_file(file));
        Holdings::from_iter(present.map(|&file| (file.clone(), file.clone())))
    });
    let files = sides.changed(&holdings);
    sides.note_unread(&after, &files);
    note_other_agents(sides, top, &files);

    let mut powers = Powers::between(&before.powers, &after.powers);
    let mut lifted = Powers::between(&after.limits, &before.limits).gained;
    let mut seen = HashSet::new();
    lifted.retain(|limit| seen.insert(limit.value.clone()));
    powers.gained.extend(lifted.into_iter().map(as_lifted));
    Some(ProjectChange {
        path: show(top),
        powers,
        files,
    })
}

fn held(sides: &Sides<'_>, files: &dyn Files, top: &Path) -> Vec<PathBuf> {
    let places = plugin_parts::PROJECT_PLACES.iter().chain(OF_OTHER_AGENTS);
    let mut places: Vec<PathBuf> = places.map(|place| top.join(place)).collect();
    places.extend(Some(top.join(LOCAL_SETTINGS)).filter(|file| files.is_tracked(file)));
    let extent = &sides.scope.extent;
    places.retain(|place| extent.touches(place));
    let mut held = Vec::new();
    for place in places {
        held.extend(sides.files_at(files, place));
    }
    held.retain(|file| extent.covers(file) && !sides.configs.excludes(file));
    held
}

fn note_other_agents(sides: &Sides<'_>, top: &Path, changed: &[FileChange]) {
    for file in changed.iter().filter_map(|file| file.on_disk.as_ref()) {
        if OF_OTHER_AGENTS
            .iter()
            .any(|place| file.starts_with(top.join(place)))
        {
            let file = sides.scope.show(file);
            sides
                .unmeasured()
                .push(format!("The powers in {file}, which is another agent's."));
        }
    }
}

/// A new link that leads nowhere, or out of the project, may lead to anything on another machine.
fn note_private_links(sides: &Sides<'_>, top: &Path) {
    for place in plugin_parts::PROJECT_PLACES
        .iter()
        .map(|place| top.join(place))
    {
        let link = sides
            .index
            .item(&place)
            .filter(|item| item.kind == EntryKind::Link);
        let is_new = link.is_some() && link != sides.commit.entry(&place);
        let is_readable = sides.disk.kind(&place).is_ok() && sides.disk.may_quote(&place);
        if is_new && !is_readable && sides.scope.extent.covers(&place) {
            let place = sides.scope.show(&place);
            let sentence = format!("{place} is a new link to nothing that the project holds.");
            sides.unmeasured().unread(sentence);
        }
    }
}

/// The gain that the loss of a rule under `deny` or `ask` is.
fn as_lifted(limit: Power) -> Power {
    let what = limit.when.as_deref().unwrap_or_default();
    Power {
        kind: Kind::Setting,
        value: format!("no longer {what}: {}", limit.value),
        when: None,
        ..limit
    }
}

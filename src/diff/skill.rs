//! What changed in one skill.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::files::{Holdings, Sides};
use super::report::{
    Both, Change, FieldChange, FileChange, PluginChange, Powers, SkillChange, without,
};
use crate::agent::claude_code::{self, grants, plugin_parts};
use crate::catalog::{self, Entry};
use crate::fs::{Files, paths};
use crate::powers::Inventory;
use crate::runner::renames::Pair;
use crate::syntax::text;
use crate::workspace::{Form, Location, Workspace};

/// The fields whose change shows in the powers.
const POWER_FIELDS: [&str; 2] = [grants::KEY, "hooks"];
/// The fields whose change shows in the listed text.
pub const LISTED_FIELDS: [&str; 2] = ["description", "when_to_use"];

/// One version of a skill, read in full.
struct Version {
    entry: Entry,
    is_manual_only: bool,
    inventory: Inventory,
    /// As they are written.
    fields: BTreeMap<String, String>,
}

/// `None` for a skill in which nothing changed.
pub fn change(sides: &Sides<'_>, pair: &Pair<'_>, plugins: &[PluginChange]) -> Option<SkillChange> {
    let before = pair
        .before
        .map(|skill| catalog::listed_location(sides.commit, skill));
    let after = pair
        .after
        .map(|skill| catalog::listed_location(sides.disk, skill));
    let bundled = Both {
        before: before.map_or(Vec::new(), |location| {
            bundled(sides, sides.commit, location)
        }),
        after: after.map_or(Vec::new(), |location| bundled(sides, sides.disk, location)),
    };
    let locations = Both { before, after };
    let change = Change::between(
        before.map(|location| &location.file),
        after.map(|location| &location.file),
    );
    let mut files = skill_files(sides, locations, &bundled);
    if change == Change::Modified {
        files.extend(links(sides, pair));
    }

    let roots = locations.map(|side| side.and_then(Location::plugin_root));
    let shared = shared_powers(plugins, roots);
    let is_placed_anew = locations.map(|side| side.map(placement)).differ();
    if change == Change::Modified && files.is_empty() && shared.is_empty() && !is_placed_anew {
        return None;
    }
    let versions = Both {
        before: before.map(|location| {
            Version::read(sides, sides.workspaces.before, location, &bundled.before)
        }),
        after: after
            .map(|location| Version::read(sides, sides.workspaces.after, location, &bundled.after)),
    };
    if let Some(today) = &versions.after {
        sides.note_unread(&today.inventory, &files);
    }
    let skill = describe(change, &versions, &shared, files)?;
    Some(skill).filter(|skill| skill.is_its_own() || !shared.is_empty())
}

/// What beside its own files decides whether a skill is loaded.
fn placement(location: &Location) -> (Form, bool, Option<bool>, Option<Option<usize>>) {
    let root = location.root.as_ref();
    let depth = root.map(|root| root.depth_of(&location.folder));
    let is_reached = root.map(|root| root.reaches(&location.folder));
    (location.form, location.is_declared(), is_reached, depth)
}

fn bundled(sides: &Sides<'_>, files: &dyn Files, location: &Location) -> Vec<PathBuf> {
    if location.form == Form::Flat {
        return Vec::new();
    }
    let body = Path::new(location.file.file_name().unwrap_or_default());
    sides.files_in(files, location.real_folder(), body)
}

/// Its body, what it carries, and the files of its plugin that the body names.
fn skill_files(
    sides: &Sides<'_>,
    locations: Both<Option<&Location>>,
    bundled: &Both<Vec<PathBuf>>,
) -> Vec<FileChange> {
    let mut changed = sides.changed(&Both {
        before: holdings(locations.before, &bundled.before),
        after: holdings(locations.after, &bundled.after),
    });
    if let (Some(before), Some(after)) = (locations.before, locations.after)
        && let (Some(old_root), Some(root)) = (before.plugin_root(), after.plugin_root())
    {
        let body = text::from_bytes(&sides.disk.read(&after.file).unwrap_or_default());
        for named in plugin_parts::named_in(&body) {
            let old = paths::join(old_root, Path::new(named));
            let new = paths::join(root, Path::new(named));
            if !new.starts_with(&after.folder) && !sides.is_ignored(sides.disk, &new) {
                changed.extend(sides.compare(Both {
                    before: Some(old).filter(|file| sides.commit.is_file(file)),
                    after: Some(new).filter(|file| sides.disk.is_file(file)),
                }));
            }
        }
    }
    changed
}

/// The body comes first, and matches the other body whatever its name.
fn holdings(location: Option<&Location>, bundled: &[PathBuf]) -> Holdings {
    let Some(location) = location else {
        return Holdings::new();
    };
    let mut holdings = Holdings::from([(PathBuf::new(), location.file.clone())]);
    for file in bundled {
        holdings.insert(file.clone(), location.real_folder().join(file));
    }
    holdings
}

/// The links to the skill that came or went. One may be what puts it before an agent.
fn links(sides: &Sides<'_>, pair: &Pair<'_>) -> Vec<FileChange> {
    let (before, after) = (pair.before.unwrap_or(&[]), pair.after.unwrap_or(&[]));
    let mut links = Vec::new();
    for (change, own, other) in [
        (Change::Added, after, before),
        (Change::Removed, before, after),
    ] {
        for link in own.iter().filter(|location| location.is_linked()) {
            if !other.iter().any(|known| known.folder == link.folder) {
                links.push(FileChange {
                    path: sides.scope.show(&link.folder),
                    change,
                    from: None,
                    lines: None,
                    executable: None,
                    on_disk: None,
                });
            }
        }
    }
    links
}

/// A plugin's hooks run with or without any one skill, so a skill that joins it gains none.
fn shared_powers(plugins: &[PluginChange], roots: Both<Option<&Path>>) -> Powers {
    let mut shared = Powers::default();
    for plugin in plugins
        .iter()
        .filter(|plugin| !plugin.shared_powers.is_empty())
    {
        if roots.after.is_some() && plugin.roots.after.as_deref() == roots.after {
            shared.gained.clone_from(&plugin.shared_powers.gained);
        }
        if roots.before.is_some() && plugin.roots.before.as_deref() == roots.before {
            shared.lost.clone_from(&plugin.shared_powers.lost);
        }
    }
    shared
}

impl Version {
    fn read(
        sides: &Sides<'_>,
        workspace: &Workspace,
        location: &Location,
        bundled: &[PathBuf],
    ) -> Self {
        let skill = workspace.read(location, &claude_code::AGENT);
        let inventory = Inventory::of_skill(&skill, bundled, &|path| sides.scope.show(path));
        let may_quote = skill.may_quote_body();
        let mut fields = BTreeMap::new();
        for (key, value) in skill.body.front.pairs().iter().filter(|_| may_quote) {
            let written = value.scalar().unwrap_or(skill.body.slice(&value.span));
            let words: Vec<&str> = written.split_whitespace().collect();
            fields.insert(key.scalar().unwrap_or_default().to_owned(), words.join(" "));
        }
        let bytes_per_token = sides.configs.of(&location.folder).bytes_per_token;
        Self {
            entry: catalog::entry(sides.scope, &skill, bytes_per_token),
            is_manual_only: claude_code::is_manual_only(&skill.body.front),
            inventory,
            fields,
        }
    }
}

fn describe(
    change: Change,
    versions: &Both<Option<Version>>,
    shared: &Powers,
    files: Vec<FileChange>,
) -> Option<SkillChange> {
    let entries = versions.map(|side| side.as_ref().map(|version| &version.entry));
    let latest = entries.after.or(entries.before)?;
    let renamed = entries.before.filter(|_| change == Change::Renamed);
    let held = versions.map(|side| {
        side.as_ref()
            .map_or(&[][..], |version| &version.inventory.powers)
    });
    let own_powers = Powers::between(held.before, held.after);
    let mut powers = own_powers.clone();
    powers.gained.extend(without(&shared.gained, held.after));
    powers.lost.extend(without(&shared.lost, held.before));
    let is_manual_only = versions.map(|side| side.as_ref().map(|version| version.is_manual_only));
    Some(SkillChange {
        name: latest.name.clone(),
        path: latest.path.clone(),
        plugin: latest.plugin.clone(),
        change,
        from: renamed.map(|entry| entry.name.clone()),
        from_path: renamed.map(|entry| entry.path.clone()),
        model_may_now_invoke: is_manual_only.before == Some(true)
            && is_manual_only.after == Some(false),
        listed: entries.map(|side| side.and_then(|entry| entry.listed.clone())),
        reason: entries.map(|side| side.and_then(|entry| entry.reason.clone())),
        powers,
        own_powers,
        fields: fields(versions),
        listing_characters: entries.map(|side| side.map_or(0, |entry| entry.listing_characters)),
        body_tokens: entries.map(|side| side.map_or(0, |entry| entry.body_tokens)),
        files,
    })
}

/// Those of an added skill are all new. Those of a removed one no longer matter.
fn fields(versions: &Both<Option<Version>>) -> Vec<FieldChange> {
    let Some(after) = &versions.after else {
        return Vec::new();
    };
    let present: Vec<&Version> = versions.before.iter().chain([after]).collect();
    let is_listed = present.iter().all(|version| version.entry.listed.is_some());
    let keys: BTreeSet<&String> = present
        .iter()
        .flat_map(|version| version.fields.keys())
        .collect();
    let mut changed = Vec::new();
    for key in keys {
        let value = versions.map(|side| side.as_ref()?.fields.get(key).cloned());
        let is_shown = POWER_FIELDS.contains(&key.as_str())
            || (is_listed && LISTED_FIELDS.contains(&key.as_str()))
            || (key == "name"
                && value.before.is_none()
                && value.after.as_ref() == Some(&after.entry.name));
        if value.differ() && !is_shown {
            let key = key.clone();
            changed.push(FieldChange { key, value });
        }
    }
    changed
}

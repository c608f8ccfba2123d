//! What changed in the plugins, beside their skills.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::files::{Holdings, Sides};
use super::report::{Both, Change, FileChange, PluginChange, Powers};
use crate::agent::Plugin;
use crate::agent::claude_code::marketplace::Marketplace;
use crate::fs::{Files, paths};
use crate::powers::{Inventory, reach};
use crate::runner::renames::Pair;
use crate::syntax::data::Format;
use crate::workspace::{BODY, Kind, Location, Workspace};

/// The plugins of the commit, or of the disk.
struct Side<'a> {
    workspace: &'a Workspace,
    /// By their tops.
    plugins: BTreeMap<PathBuf, Plugin>,
}

impl<'a> Side<'a> {
    fn new(workspace: &'a Workspace) -> Self {
        let of_skills = workspace
            .found
            .locations
            .iter()
            .filter_map(Location::plugin);
        let mut plugins = BTreeMap::new();
        for plugin in workspace.plugins().chain(of_skills) {
            plugins
                .entry(plugin.root.clone())
                .or_insert_with(|| plugin.clone());
        }
        Self { workspace, plugins }
    }

    /// The paths given may hold no skill on this side, and still be in one of the `other`'s plugins.
    fn add_unmet(&mut self, other: &Self) {
        for root in other.plugins.keys() {
            if !self.plugins.contains_key(root)
                && let Some(plugin) = self.workspace.plugin_around(root)
            {
                self.plugins.insert(root.clone(), plugin);
            }
        }
    }
}

/// The entries of a plugin, as they are written.
fn entry_texts(plugin: Option<&Plugin>) -> Vec<String> {
    let entries = plugin.iter().flat_map(|plugin| &plugin.entries);
    let texts = entries.filter_map(|(file, entry)| file.text().get(entry.span.clone()));
    texts.map(|text| text.replace('\r', "")).collect()
}

/// A marketplace that cannot be read may give any plugin a power.
fn note_unread_marketplaces(sides: &Sides<'_>) {
    let parts = sides.workspaces.after.parts().iter();
    for marketplace in parts.filter(|part| part.kind == Kind::Marketplace && !part.is_misnamed()) {
        let top = marketplace.folder.parent().unwrap_or(&marketplace.folder);
        if Marketplace::open(sides.disk, top, Format::Jsonc).is_err() {
            let file = &marketplace.file;
            let before = Some(file.clone()).filter(|file| sides.commit.is_file(file));
            let changed = sides.compare(Both {
                before,
                after: Some(file.clone()),
            });
            let unread = vec![(file.clone(), "it cannot be read as JSON".to_owned())];
            sides.note_unread(
                &Inventory {
                    unread,
                    ..Inventory::default()
                },
                changed.as_slice(),
            );
        }
    }
}

/// Every plugin that either side has, under the paths given or around a skill.
pub fn changes(sides: &Sides<'_>, pairs: &[Pair<'_>]) -> Vec<PluginChange> {
    note_unread_marketplaces(sides);
    let mut both = sides.workspaces.map(|workspace| Side::new(workspace));
    both.before.add_unmet(&both.after);
    both.after.add_unmet(&both.before);
    let mut crossings = BTreeSet::new();
    for pair in pairs {
        let before = pair.before.and_then(|skill| skill[0].plugin_root());
        let after = pair.after.and_then(|skill| skill[0].plugin_root());
        crossings.extend(before.zip(after).filter(|(old, new)| old != new));
    }

    let mut old_roots: BTreeSet<PathBuf> = both.before.plugins.keys().cloned().collect();
    let mut roots: BTreeSet<PathBuf> = both.after.plugins.keys().cloned().collect();
    let mut paired = Vec::new();
    let stayed: Vec<PathBuf> = roots.intersection(&old_roots).cloned().collect();
    // A plugin has moved if its skills have, from a root that is gone to one that is new.
    for (old, new) in stayed
        .iter()
        .map(|root| (&**root, &**root))
        .chain(crossings)
    {
        if old_roots.contains(old) && roots.contains(new) {
            paired.push((old_roots.take(old), roots.take(new)));
        }
    }
    paired.extend(old_roots.into_iter().map(|root| (Some(root), None)));
    paired.extend(roots.into_iter().map(|root| (None, Some(root))));
    let mut plugins: Vec<PluginChange> = paired
        .into_par_iter()
        .filter_map(|(before, after)| plugin_change(sides, &both, Both { before, after }))
        .collect();
    plugins.sort_by(|a, b| a.path.cmp(&b.path));
    plugins
}

/// One version of a plugin, less its skills.
#[derive(Default)]
struct PluginVersion {
    /// Its hooks, and what those run.
    shared: Inventory,
    holdings: Holdings,
}

impl PluginVersion {
    fn read(sides: &Sides<'_>, files: &dyn Files, plugin: Option<&Plugin>) -> Self {
        let Some(plugin) = plugin else {
            return Self::default();
        };
        let root = &plugin.root;
        let shared = Inventory::of_plugin(files, plugin, &|path| sides.scope.show(path));
        // A skill's files are said with that skill.
        let mut places = if files.is_file(&root.join(BODY)) {
            plugin.places()
        } else {
            BTreeSet::from([root.to_owned()])
        };
        places.extend(shared.plugin_files.iter().cloned());
        let mut holdings = Holdings::new();
        for file in places
            .into_iter()
            .flat_map(|place| sides.files_at(files, place))
        {
            holdings.insert(paths::relative(&file, root), file);
        }
        Self { shared, holdings }
    }

    /// The files that serve its users, as reports spell them, and all that those may do.
    fn parts(
        &self,
        sides: &Sides<'_>,
        side: &Side<'_>,
        plugin: Option<&Plugin>,
        changed: &[FileChange],
    ) -> (BTreeSet<String>, Inventory) {
        let Some(plugin) = plugin else {
            return Default::default();
        };
        let (files, root) = (side.workspace.files(), &plugin.root);
        let held = reach::PluginFiles {
            files,
            root,
            held: self.holdings.keys().map(PathBuf::as_path).collect(),
            is_whole_repository: *root == sides.scope.extent.project,
        };
        let shown = |parts: &BTreeSet<&Path>| -> BTreeSet<String> {
            parts
                .iter()
                .map(|part| sides.scope.show(&paths::join(root, part)))
                .collect()
        };
        let mut parts = held.placed(&plugin.places());
        let placed = shown(&parts);
        // Only a change elsewhere is worth a read of every skill.
        if changed.iter().any(|file| !placed.contains(&file.path)) {
            let mut others = files_of_skills(sides, side, root);
            others.extend(plugin.entries.iter().map(|(file, _)| file.path.clone()));
            held.add_named(&mut parts, others);
        }
        let inventory =
            Inventory::of_parts(files, plugin, &Vec::from_iter(parts.clone()), &|path| {
                sides.scope.show(path)
            });
        (shown(&parts), inventory)
    }
}

fn files_of_skills(sides: &Sides<'_>, side: &Side<'_>, root: &Path) -> Vec<PathBuf> {
    let skills = side.workspace.found.locations.iter();
    let own = skills.filter(|location| location.plugin_root() == Some(root));
    own.flat_map(|location| {
        sides.files_at(side.workspace.files(), location.real_folder().to_owned())
    })
    .collect()
}

fn plugin_change(
    sides: &Sides<'_>,
    both: &Both<Side<'_>>,
    roots: Both<Option<PathBuf>>,
) -> Option<PluginChange> {
    let (old_root, new_root) = (roots.before.as_ref(), roots.after.as_ref());
    let old_plugin = old_root.and_then(|root| both.before.plugins.get(root));
    let plugin = new_root.and_then(|root| both.after.plugins.get(root));
    let mut before = PluginVersion::read(sides, sides.commit, old_plugin);
    let mut after = PluginVersion::read(sides, sides.disk, plugin);
    // A file that only one side's hooks name is not for that reason added or removed.
    if let (Some(old_root), Some(root)) = (old_root, new_root) {
        add_counterparts(
            &mut before.holdings,
            &after.holdings,
            sides.commit,
            old_root,
        );
        add_counterparts(&mut after.holdings, &before.holdings, sides.disk, root);
    }
    let old_name = old_plugin.map(|plugin| &plugin.name);
    let name = plugin.or(old_plugin)?.name.clone();
    let root = new_root.or(old_root)?;
    let mut files = sides.changed(&Both {
        before: before.holdings.clone(),
        after: after.holdings.clone(),
    });
    let mut powers = Powers::default();
    if !files.is_empty() || entry_texts(old_plugin) != entry_texts(plugin) {
        let (old_parts, old) = before.parts(sides, &both.before, old_plugin, &files);
        let (parts, new) = after.parts(sides, &both.after, plugin, &files);
        if *root == sides.scope.extent.project {
            files.retain(|file| parts.contains(&file.path) || old_parts.contains(&file.path));
        }
        sides.note_unread(&new, &files);
        powers = Powers::between(&old.powers, &new.powers);
    }
    files.sort_by_cached_key(|file| {
        let whole = paths::join(&sides.scope.cwd, Path::new(&file.path));
        reach::serves_authors(&paths::relative(&whole, root))
    });
    let change = Change::between(old_root, new_root);
    Some(PluginChange {
        path: sides.scope.show(root),
        change,
        from: old_name.filter(|old| **old != name).cloned(),
        from_path: old_root
            .filter(|_| change == Change::Renamed)
            .map(|old| sides.scope.show(old)),
        name,
        powers,
        shared_powers: Powers::between(&before.shared.powers, &after.shared.powers),
        files,
        roots,
    })
}

fn add_counterparts(own: &mut Holdings, other: &Holdings, files: &dyn Files, root: &Path) {
    for name in other.keys() {
        let file = paths::join(root, name);
        if !own.contains_key(name) && files.is_file(&file) {
            own.insert(name.clone(), file);
        }
    }
}

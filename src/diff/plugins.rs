//! What changed in the plugins, beside their skills.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::files::{Holdings, Sides};
use super::report::{Both, Change, FileChange, PluginChange, Powers};
use crate::agent::claude_code::marketplace::Marketplace;
use crate::agent::claude_code::{plugin, plugin_parts};
use crate::format;
use crate::fs::{Files, paths};
use crate::lint::renames::Pair;
use crate::powers::{Inventory, reach};
use crate::skill::BODY;
use crate::skill::scan::Found;
use crate::syntax::data::Format;

/// How many files the sentence on a project's settings names.
const SETTINGS_SHOWN: usize = 8;

/// The name of each plugin of one side, by its root.
type Names = BTreeMap<PathBuf, String>;

/// The plugins of the commit, or of the disk.
struct Side<'a> {
    files: &'a dyn Files,
    found: &'a Found,
    names: Names,
    /// By a plugin's root: the top of each marketplace that offers it, and the text of the entry.
    entries: BTreeMap<PathBuf, Vec<(PathBuf, String)>>,
    /// Holds those that cannot be read.
    marketplaces: Inventory,
}

impl<'a> Side<'a> {
    fn new(sides: &Sides<'_>, files: &'a dyn Files, found: &'a Found) -> Self {
        let manifests = sides.scope.manifests(files, found);
        let mut entries: BTreeMap<PathBuf, Vec<(PathBuf, String)>> = BTreeMap::new();
        let mut unread = Vec::new();
        for top in manifests.folders.iter().chain(&manifests.above) {
            let marketplace = match Marketplace::open(files, top, Format::Jsonc) {
                Ok(Some(marketplace)) => marketplace,
                Ok(None) => continue,
                Err(_) => {
                    unread.push((
                        Marketplace::path(top),
                        "it cannot be read as JSON".to_owned(),
                    ));
                    continue;
                }
            };
            for entry in marketplace.entries() {
                let written = marketplace.file.text().get(entry.node.span.clone());
                if let Some((root, written)) = entry.meant_folder().zip(written) {
                    entries
                        .entry(root)
                        .or_default()
                        .push((top.clone(), written.replace('\r', "")));
                }
            }
        }
        let mut names = names_in(files, found);
        for root in entries
            .keys()
            .filter(|root| manifests.folders.contains(*root))
        {
            names
                .entry(root.clone())
                .or_insert_with(|| paths::last_name(root));
        }
        Self {
            files,
            found,
            names,
            entries,
            marketplaces: Inventory {
                unread,
                ..Inventory::default()
            },
        }
    }

    fn entries_of(&self, root: Option<&PathBuf>) -> &[(PathBuf, String)] {
        root.and_then(|root| self.entries.get(root))
            .map_or(&[], Vec::as_slice)
    }
}

/// Every plugin that either side has, under the paths given or around a skill.
pub fn changes(sides: &Sides<'_>, found: Both<&Found>, pairs: &[Pair<'_>]) -> Vec<PluginChange> {
    let mut both = Both {
        before: Side::new(sides, sides.commit, found.before),
        after: Side::new(sides, sides.disk, found.after),
    };
    for (file, _) in &both.after.marketplaces.unread {
        let before = Some(file.clone()).filter(|file| sides.commit.is_file(file));
        let changed = sides.compare(Both {
            before,
            after: Some(file.clone()),
        });
        sides.note_unread(&both.after.marketplaces, changed.as_slice());
    }
    // A side on which the paths given hold no skill may still have the plugin around them.
    add_unmet(&mut both.before.names, &both.after.names, sides.commit);
    add_unmet(&mut both.after.names, &both.before.names, sides.disk);
    let mut crossings = BTreeSet::new();
    for pair in pairs {
        let before = pair.before.and_then(|it| it[0].plugin_root());
        let after = pair.after.and_then(|it| it[0].plugin_root());
        crossings.extend(before.zip(after).filter(|(old, new)| old != new));
    }

    let mut old_roots: BTreeSet<PathBuf> = both.before.names.keys().cloned().collect();
    let mut roots: BTreeSet<PathBuf> = both.after.names.keys().cloned().collect();
    let mut paired = Vec::new();
    let stayed: Vec<PathBuf> = roots.intersection(&old_roots).cloned().collect();
    // A plugin has moved if its skills have, from a root that is gone to one that is new.
    for (old, new) in stayed.iter().map(|it| (&**it, &**it)).chain(crossings) {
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

fn names_in(files: &dyn Files, found: &Found) -> Names {
    let mut names = Names::new();
    for location in &found.locations {
        if let (Some(root), Some(plugin)) = (location.plugin_root(), location.plugin()) {
            names.insert(root.to_owned(), plugin.name.clone());
        }
    }
    for root in &found.plugins {
        if names.contains_key(root) {
            continue;
        }
        if let Some(plugin) = plugin::read(files, root) {
            names.insert(root.clone(), plugin.name);
        } else if !files.is_file(&Marketplace::path(root)) {
            names.insert(root.clone(), paths::last_name(root));
        }
    }
    names
}

fn add_unmet(own: &mut Names, other: &Names, files: &dyn Files) {
    for root in other.keys() {
        if !own.contains_key(root)
            && let Some(plugin) = plugin::read(files, root)
        {
            own.insert(root.clone(), plugin.name);
        }
    }
}

/// One version of a plugin, less its skills.
#[derive(Default)]
struct PluginVersion {
    /// Its hooks, and what those run.
    shared: Inventory,
    holdings: Holdings,
}

impl PluginVersion {
    fn read(sides: &Sides<'_>, files: &dyn Files, root: Option<&Path>) -> Self {
        let Some(root) = root else {
            return Self::default();
        };
        let shared = Inventory::of_plugin(files, root, &|path| sides.scope.show(path));
        // A skill's files are said with that skill.
        let mut places = if files.is_file(&root.join(BODY)) {
            plugin_parts::places(files, root)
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
        root: Option<&PathBuf>,
        changed: &[FileChange],
    ) -> (BTreeSet<String>, Inventory) {
        let Some(root) = root else {
            return Default::default();
        };
        let plugin = reach::Plugin {
            files: side.files,
            root,
            held: self.holdings.keys().map(PathBuf::as_path).collect(),
            is_whole_repository: *root == sides.scope.project,
        };
        let marketplaces: BTreeSet<&Path> = side
            .entries_of(Some(root))
            .iter()
            .map(|(top, _)| top.as_path())
            .collect();
        let shown = |parts: &BTreeSet<&Path>| -> BTreeSet<String> {
            parts
                .iter()
                .map(|part| sides.scope.show(&paths::join(root, part)))
                .collect()
        };
        let mut parts = plugin.placed();
        let placed = shown(&parts);
        // Only a change elsewhere is worth a read of every skill.
        if changed.iter().any(|file| !placed.contains(&file.path)) {
            let mut others = files_of_skills(sides, side, root);
            others.extend(marketplaces.iter().map(|top| Marketplace::path(top)));
            plugin.add_named(&mut parts, others);
        }
        let (listed, marketplaces) = (Vec::from_iter(parts.clone()), Vec::from_iter(marketplaces));
        let inventory = Inventory::of_parts(side.files, root, &listed, &marketplaces, &|path| {
            sides.scope.show(path)
        });
        (shown(&parts), inventory)
    }
}

fn files_of_skills(sides: &Sides<'_>, side: &Side<'_>, root: &Path) -> Vec<PathBuf> {
    let skills = side.found.locations.iter();
    let own = skills.filter(|location| location.plugin_root() == Some(root));
    own.flat_map(|location| sides.files_at(side.files, location.real_folder().to_owned()))
        .collect()
}

fn plugin_change(
    sides: &Sides<'_>,
    both: &Both<Side<'_>>,
    roots: Both<Option<PathBuf>>,
) -> Option<PluginChange> {
    let (old_root, new_root) = (roots.before.as_ref(), roots.after.as_ref());
    let mut before = PluginVersion::read(sides, sides.commit, roots.before.as_deref());
    let mut after = PluginVersion::read(sides, sides.disk, roots.after.as_deref());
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
    let old_name = old_root.and_then(|root| both.before.names.get(root));
    let name = new_root
        .and_then(|root| both.after.names.get(root))
        .or(old_name)?
        .clone();
    let root = new_root.or(old_root)?;
    let mut files = sides.changed(&Both {
        before: before.holdings.clone(),
        after: after.holdings.clone(),
    });
    let mut powers = Powers::default();
    if !files.is_empty() || both.before.entries_of(old_root) != both.after.entries_of(new_root) {
        let (old_parts, old) = before.parts(sides, &both.before, old_root, &files);
        let (parts, new) = after.parts(sides, &both.after, new_root, &files);
        if *root == sides.scope.project {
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

/// A sentence that names what else of Claude Code's changed, and is in none of the `plugins`.
pub fn unread_settings(sides: &Sides<'_>, plugins: &[PluginChange]) -> Option<String> {
    let top = sides.scope.common_folder();
    let mut holdings = Both::<Holdings>::default();
    for place in plugin_parts::PROJECT_PLACES.iter().map(|it| top.join(it)) {
        for file in sides.files_at(sides.commit, place.clone()) {
            holdings.before.insert(file.clone(), file);
        }
        for file in sides.files_at(sides.disk, place) {
            holdings.after.insert(file.clone(), file);
        }
    }
    let in_plugins = plugins.iter().flat_map(|plugin| &plugin.files);
    let said: BTreeSet<&String> = in_plugins.map(|file| &file.path).collect();
    let changed = sides.changed(&holdings).into_iter().map(|file| file.path);
    let mut names: Vec<String> = changed.filter(|path| !said.contains(path)).collect();
    if names.is_empty() {
        return None;
    }
    if names.len() > SETTINGS_SHOWN {
        let rest = names.split_off(SETTINGS_SHOWN);
        names.push(format!("and {}", format::count(rest.len(), "more file")));
    }
    Some(format!("Changed too, and not read: {}.", names.join(", ")))
}

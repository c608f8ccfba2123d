//! What a plugin's users would get that they did not get at an earlier commit.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::search::{Starts, is_tool_folder};
use super::{BODY, Workspace};
use crate::agent::Plugin;
use crate::agent::claude_code::plugin::MANIFEST_FOLDER;
use crate::agent::claude_code::{plugin_parts, schema};
use crate::fs::{Files, leads_nowhere, paths};

/// The files that are there for people, less their endings.
const PAPERS: [&str; 4] = ["README", "CHANGELOG", "CONTRIBUTING", "LICENSE"];
/// The folders that are there for a plugin's authors.
const WORKSHOPS: [&str; 5] = ["tests", "test", "__tests__", "evals", "docs"];

impl Workspace {
    /// From now on, a rule may ask what has changed since `commit`.
    pub fn compare_with(&self, commit: Arc<dyn Files>) {
        self.base.get_or_init(|| commit);
    }

    /// A file that users get of `plugin`, and that has changed while its version has not. `None`
    /// too where no commit was given to compare with.
    pub fn change_without_version(&self, plugin: &Plugin) -> Option<PathBuf> {
        let base = &**self.base.get()?;
        let earlier = Starts::new(base, false).plugin_at(&plugin.root)?;
        let earlier = earlier.plugin.as_ref()?;
        if earlier.version()? != plugin.version()? {
            return None;
        }
        if working_fields(earlier) != working_fields(plugin) {
            return Some(plugin.manifest.as_ref()?.path.clone());
        }
        let mut queue = self.shipped_places(plugin);
        queue.extend(earlier.skill_places.iter().cloned());
        self.first_change(base, plugin, queue)
    }

    /// A plugin that is a whole project shares its top with what no agent reads.
    fn shipped_places(&self, plugin: &Plugin) -> BTreeSet<PathBuf> {
        let root = &plugin.root;
        let mut places = plugin.places();
        places.extend(plugin.skill_places.iter().cloned());
        if *root == self.extent.project || paths::is_checkout_root(root) {
            places.remove(&root.join("scripts"));
        } else {
            let entries = self.files.list(root).unwrap_or_default().into_iter();
            let inside = entries.map(|entry| root.join(entry.name));
            places.extend(inside.filter(|path| self.is_folder(path) && self.is_used(plugin, path)));
        }
        if let Some(manifest) = &plugin.manifest {
            places.extend(named_from_root(root, manifest.text()));
        }
        places.remove(&root.join(MANIFEST_FOLDER));
        places
    }

    /// Walks both versions of the places in `queue`, and of those that their files name.
    fn first_change(
        &self,
        base: &dyn Files,
        plugin: &Plugin,
        mut queue: BTreeSet<PathBuf>,
    ) -> Option<PathBuf> {
        let mut seen = HashSet::new();
        while let Some(path) = queue.pop_first() {
            let real = self.real_path(&path).unwrap_or_else(|| path.clone());
            if !real.starts_with(&self.extent.project) || !seen.insert(real) {
                continue;
            }
            if self.is_ignored(&path) {
                continue;
            }
            if self.is_folder(&path) || base.is_folder(&path) {
                let listings = [self.files(), base].map(|files| files.list(&path));
                // One side of a submodule may be absent, which is no change.
                let mut errors = listings.iter().filter_map(|listing| listing.as_ref().err());
                if errors.all(leads_nowhere) {
                    let entries = listings.into_iter().flatten().flatten();
                    let inside = entries.map(|entry| path.join(entry.name));
                    queue.extend(inside.filter(|path| self.is_used(plugin, path)));
                }
                continue;
            }
            let (before, after) = (base.read(&path).ok(), self.bytes(&path).ok());
            if before != after && before != self.files.read_as_shipped(&path).ok() {
                return Some(path);
            }
            let text = String::from_utf8_lossy(after.as_deref().unwrap_or_default());
            queue.extend(named_from_root(&plugin.root, &text));
        }
        None
    }

    /// Whether an agent may use `path`, to judge by its name.
    fn is_used(&self, plugin: &Plugin, path: &Path) -> bool {
        let name = paths::last_name(path);
        let stem = name.split('.').next().unwrap_or_default();
        let is_prompt = ["commands", "agents"]
            .iter()
            .any(|folder| path.starts_with(plugin.root.join(folder)));
        let is_own_docs = name == "docs" && path.parent() != Some(&plugin.root);
        let is_test = name.starts_with("test_") || name.contains(".test.");
        let is_for_authors = (is_test || WORKSHOPS.contains(&&*name))
            && !(is_prompt || is_own_docs || self.is_file(&path.join(BODY)));
        !(stem.is_empty() || PAPERS.contains(&stem) || is_for_authors || is_tool_folder(path))
    }
}

/// The paths in the plugin at `root` that `text` gives from the variable for it.
fn named_from_root(root: &Path, text: &str) -> Vec<PathBuf> {
    let named = plugin_parts::named_in(text).into_iter();
    named
        .map(|path| paths::join(root, Path::new(path.trim_start_matches('/'))))
        .filter(|path| path.starts_with(root) && path != root)
        .filter(|path| !path.starts_with(root.join(MANIFEST_FOLDER)))
        .collect()
}

/// The fields of its manifest that do more than describe it, as text with no white space.
fn working_fields(plugin: &Plugin) -> BTreeSet<(&str, String)> {
    let mut fields = BTreeSet::new();
    if let Some(file) = &plugin.manifest {
        for (key, value) in file.entries(&[]) {
            if schema::PLUGIN_FIELDS.iter().any(|field| field.key == key) && key != "version" {
                let written = file.text().get(value.span.clone()).unwrap_or_default();
                fields.insert((key, written.split_whitespace().collect()));
            }
        }
    }
    fields
}

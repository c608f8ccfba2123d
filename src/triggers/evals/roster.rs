//! The skills that compete for a query, on disk or in a commit.

use std::collections::HashMap;
use std::path::Path;

use crate::catalog::{self, Entry};
use crate::scope::Scope;
use crate::triggers::case_file;
use crate::workspace::Workspace;

/// The skills under the paths given, and then those beside them.
pub struct Roster {
    pub entries: Vec<Entry>,
    /// How many are under the paths given.
    asked_for: usize,
    /// Places in `entries`, by the folder's name.
    by_name: HashMap<String, Vec<usize>>,
    by_path: HashMap<String, usize>,
}

impl Roster {
    pub fn read(scope: &Scope, workspace: &Workspace) -> Self {
        let mut entries = catalog::entries(workspace, scope, &workspace.found);
        let asked_for = entries.len();
        entries.extend(catalog::entries(workspace, scope, &workspace.neighbours));
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, entry) in entries.iter().enumerate() {
            by_name.entry(entry.name.clone()).or_default().push(place);
        }
        let paths = entries.iter().map(|entry| entry.path.clone());
        Self {
            by_path: paths.zip(0..).collect(),
            entries,
            asked_for,
            by_name,
        }
    }

    pub fn asked_for(&self) -> &[Entry] {
        &self.entries[..self.asked_for]
    }

    /// The skill whose body is at `path`.
    pub fn at(&self, path: &str) -> Option<&Entry> {
        self.entries.get(*self.by_path.get(path)?)
    }

    pub fn is_asked_for(&self, skill: &Entry) -> bool {
        let place = self.by_path.get(&skill.path);
        place.is_some_and(|&place| place < self.asked_for)
    }

    /// Those that a model is shown.
    pub fn listed(&self) -> Vec<&Entry> {
        self.entries
            .iter()
            .filter(|entry| entry.listed.is_some())
            .collect()
    }

    /// Each skill that answers to `name` or `plugin:name`.
    pub fn named(&self, written: &str) -> Vec<&Entry> {
        let name = written.rsplit(':').next().unwrap_or(written);
        let places = self.by_name.get(name).into_iter().flatten();
        places
            .map(|&place| &self.entries[place])
            .filter(|entry| case_file::is_name_of(written, &entry.name, entry.plugin.as_deref()))
            .collect()
    }

    /// The skill of this name that is nearest to the file `from`. `Err` goes on from the file's
    /// name.
    pub fn nearest(&self, name: &str, from: &str) -> Result<&Entry, String> {
        let mut named = self.named(name);
        let most = named.iter().map(|entry| nearness(entry, from)).max();
        named.retain(|entry| Some(nearness(entry, from)) == most);
        let Some(first) = named.first() else {
            return Err(format!("names `{name}`, which is no skill here"));
        };
        // Copies of one skill rank alike, so any of them will do.
        match named.iter().find(|other| other.listed != first.listed) {
            Some(other) => Err(format!(
                "names `{name}`, which could be {} or {}",
                first.path, other.path
            )),
            None => Ok(first),
        }
    }

    /// This roster's form of a skill from another: at the same path, or else moved.
    pub fn counterpart(&self, skill: &Entry) -> Option<&Entry> {
        self.at(&skill.path).or_else(|| {
            let named = self.named(&skill.name).into_iter();
            named.max_by_key(|entry| nearness(entry, &skill.path))
        })
    }
}

/// How many leading names the skill's path has in common with `path`.
fn nearness(skill: &Entry, path: &str) -> usize {
    let pairs = Path::new(&skill.path).iter().zip(Path::new(path));
    pairs.take_while(|(ours, theirs)| ours == theirs).count()
}

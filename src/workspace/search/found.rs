//! What a walk met.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::workspace::{BODY, Location, SkillRoot};

/// The candidates that a search met.
#[derive(Default)]
pub struct Found {
    /// In order of the real file, so the locations of one skill stand together, its own first.
    pub locations: Vec<Location>,
    /// What could not be looked into, each with the cause.
    pub unseen: Vec<(PathBuf, String)>,
    /// The submodules that are not checked out, and that nothing leads an agent to.
    pub absent_submodules: Vec<PathBuf>,
    /// The links that stand for skills, and that an agent cannot follow.
    pub broken_links: Vec<(PathBuf, LinkFault)>,
    /// The folders and bodies that were passed over because git ignores them.
    pub ignored: Vec<PathBuf>,
    /// The folders that hold a config file.
    pub configured: Vec<PathBuf>,
    /// The folders that may hold items which are no skill: the tops of plugins and of
    /// marketplaces, and each project's `.claude`.
    pub tops: Vec<PathBuf>,
    /// The plugins among those.
    pub plugins: Vec<Arc<SkillRoot>>,
    /// The manifests of other agents' plugins.
    pub other_manifests: Vec<PathBuf>,
}

/// Why an agent cannot follow a link. Each message follows the link's name.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LinkFault {
    #[error("is a broken link: {0}")]
    Dangling(String),
    #[error("is a link that git left as a text file")]
    LeftAsText,
}

impl Found {
    /// Each skill, as the locations that lead to it.
    pub fn skills(&self) -> Vec<&[Location]> {
        self.locations
            .chunk_by(|a, b| a.file.as_os_str() == b.file.as_os_str())
            .collect()
    }

    /// Whether some location leads to the body `file`.
    pub fn has_file(&self, file: &Path) -> bool {
        let file = file.as_os_str();
        self.locations
            .binary_search_by(|location| location.file.as_os_str().cmp(file))
            .is_ok()
    }

    /// Whether a skill or a plugin has this `folder`.
    pub fn has_folder(&self, folder: &Path) -> bool {
        self.has_file(&folder.join(BODY)) || self.tops.iter().any(|top| top == folder)
    }

    /// Adds locations that another search met.
    pub fn add(&mut self, locations: Vec<Location>) {
        if !locations.is_empty() {
            self.locations.extend(locations);
            self.put_in_order();
        }
    }

    pub(super) fn append(&mut self, other: Self) {
        self.locations.extend(other.locations);
        self.unseen.extend(other.unseen);
        self.absent_submodules.extend(other.absent_submodules);
        self.broken_links.extend(other.broken_links);
        self.ignored.extend(other.ignored);
        self.configured.extend(other.configured);
        self.tops.extend(other.tops);
        self.plugins.extend(other.plugins);
        self.other_manifests.extend(other.other_manifests);
    }

    pub(super) fn put_in_order(&mut self) {
        self.locations.par_sort_by(|a, b| {
            let by_file = a.file.as_os_str().cmp(b.file.as_os_str());
            by_file.then_with(|| distance(a).cmp(&distance(b)))
        });
        self.locations
            .dedup_by(|a, b| a.file == b.file && a.folder == b.folder);

        let mut is_kept = Vec::with_capacity(self.locations.len());
        for skill in self.skills() {
            is_kept.push(true);
            is_kept.extend(skill[1..].iter().map(|link| tells_more(link, &skill[0])));
        }
        let mut is_kept = is_kept.into_iter();
        self.locations.retain(|_| is_kept.next() == Some(true));
    }
}

/// A skill's own path comes before any link to it, and a short link before a long one.
fn distance(location: &Location) -> (bool, usize, &Path) {
    let folder = &location.folder;
    (location.is_linked(), folder.as_os_str().len(), folder)
}

/// A link counts only if it puts the skill in another root, or within reach in its own.
fn tells_more(link: &Location, own: &Location) -> bool {
    match (&link.root, &own.root) {
        (None, _) => false,
        (Some(_), None) => true,
        (Some(other), Some(root)) => other.folder != root.folder || link.is_lifted(),
    }
}

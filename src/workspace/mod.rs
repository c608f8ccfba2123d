//! What a project holds for its agents, found once: its items, its plugins and their names.
//!
//! Files are read when first asked for, so a run on one file stays quick. Nothing here decides
//! who loads an item, or what is wrong with it.

mod bundle;
mod changes;
mod extent;
mod folders;
mod history;
mod hooks;
mod item;
mod location;
mod names;
mod pages;
mod parts;
pub mod search;
mod selection;
pub mod sources;

use std::collections::HashMap;
use std::ffi::OsString;
use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use self::bundle::Bundle;
pub use self::extent::Extent;
use self::folders::SharedListings;
pub use self::folders::{Folders, Lookup};
pub use self::history::Gone;
use self::history::Histories;
pub use self::hooks::HookCommand;
pub use self::item::Item;
pub use self::location::{Form, Kind, Location, SkillRoot};
pub use self::names::Names;
use self::parts::Tops;
use self::search::Found;
pub use crate::agent::BODY;
use crate::agent::claude_code::grants::{self, Grant};
use crate::agent::claude_code::plugin;
use crate::agent::{Agent, Plugin, claude_code};
use crate::fs::Files;
use crate::syntax::Document;

/// Whether the user's settings leave a path out.
pub type Excludes = Arc<dyn Fn(&Path) -> bool + Send + Sync>;

/// One version of a project: the working tree, or a commit.
pub struct Workspace {
    files: Arc<dyn Files>,
    extent: Extent,
    excludes: Excludes,
    /// The skills that were asked for, each at every location that is known.
    pub found: Found,
    /// Skills around those. They are not judged, but they can take a name.
    pub neighbours: Found,
    tops: OnceLock<Tops>,
    /// The items that are no skill.
    parts: OnceLock<Vec<Location>>,
    /// By a folder of skills, with that of its root and whether that is a plugin's.
    names: Cache<(OsString, Option<(OsString, bool)>), Names>,
    /// The plugins of a marketplace, by its top.
    offers: Cache<PathBuf, Vec<Arc<SkillRoot>>>,
    listings: SharedListings,
    pub histories: Histories,
    /// The commit that it is compared with, if any.
    base: OnceLock<Arc<dyn Files>>,
}

/// What is worked out once for each key, by the first thread to ask.
struct Cache<K, T>(Mutex<HashMap<K, Slot<T>>>);

type Slot<T> = Arc<OnceLock<Arc<T>>>;

impl<K, T> Default for Cache<K, T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, T> Cache<K, T> {
    fn get(&self, key: K, work_out: impl FnOnce() -> T) -> Arc<T> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = slots.entry(key).or_default().clone();
        drop(slots);
        slot.get_or_init(|| Arc::new(work_out())).clone()
    }
}

impl Workspace {
    /// One that holds nothing yet.
    fn new(files: Arc<dyn Files>, extent: Extent, excludes: Excludes) -> Self {
        Self {
            files,
            extent,
            excludes,
            found: Found::default(),
            neighbours: Found::default(),
            tops: OnceLock::new(),
            parts: OnceLock::new(),
            names: Cache::default(),
            offers: Cache::default(),
            listings: SharedListings::default(),
            histories: Histories::default(),
            base: OnceLock::new(),
        }
    }

    /// One for reading items whose places are already known.
    pub fn unsearched(files: Arc<dyn Files>) -> Self {
        Self::new(files, Extent::default(), Arc::new(|_| false))
    }

    /// The same project with other skills asked for, and with nothing read yet.
    pub fn with_skills(&self, skills: Vec<Location>, neighbours: Vec<Location>) -> Self {
        let mut workspace = Self::new(
            self.files.clone(),
            self.extent.clone(),
            self.excludes.clone(),
        );
        workspace.found.add(skills);
        workspace
            .found
            .broken_links
            .clone_from(&self.found.broken_links);
        workspace.histories.commit = self.histories.commit;
        workspace.neighbours.add(neighbours);
        workspace.parts = OnceLock::from(self.parts().to_vec());
        workspace.tops = OnceLock::from(self.tops().clone());
        workspace
    }

    /// Every item that was asked for, as the locations that lead to it. Skills come last.
    pub fn items(&self) -> Vec<&[Location]> {
        let parts = self.parts().iter().map(std::slice::from_ref);
        parts.chain(self.found.skills()).collect()
    }

    /// The plugins that were asked for, and those of the skills that were.
    pub fn plugins(&self) -> impl Iterator<Item = &Plugin> {
        self.tops()
            .plugins
            .values()
            .filter_map(|root| root.plugin.as_ref())
    }

    /// The item at `location`, as `agent` reads it.
    pub fn read<'w>(&'w self, location: &'w Location, agent: &'static Agent) -> Item<'w> {
        Item::read(self, &*self.files, location, agent)
    }

    /// The names that an item at `location` can call.
    pub fn names(&self, location: &Location) -> Arc<Names> {
        self.names_in(location.namespace(), location.root.as_ref())
    }

    /// The names of one plugin.
    pub fn names_of(&self, plugin: &Arc<SkillRoot>) -> Arc<Names> {
        self.names_in(&plugin.folder, Some(plugin))
    }

    fn names_in(&self, folder: &Path, root: Option<&Arc<SkillRoot>>) -> Arc<Names> {
        let key = (
            folder.into(),
            root.map(|root| (OsString::from(&root.folder), root.plugin.is_some())),
        );
        self.names.get(key, || {
            Names::new(self.files.clone(), folder, root.cloned())
        })
    }

    /// The plugins of the marketplace that offers `plugin`, if one does.
    pub fn offered_with(&self, plugin: &Plugin) -> Arc<Vec<Arc<SkillRoot>>> {
        self.offers.get(plugin.bounds.clone(), || {
            let offered = plugin::offered(&*self.files, &plugin.bounds).unwrap_or_default();
            offered
                .into_iter()
                .map(SkillRoot::of_claude_plugin)
                .collect()
        })
    }

    pub fn files(&self) -> &dyn Files {
        &*self.files
    }
}

/// What a rule may ask of a file that is no item.
impl Workspace {
    pub fn exists(&self, path: &Path) -> bool {
        self.files.kind(path).is_ok()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.files.is_file(path)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.files.is_folder(path)
    }

    /// Whether no clone has `path`.
    pub fn is_ignored(&self, path: &Path) -> bool {
        self.files.is_ignored(path)
    }

    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.files.real_path(path).ok()
    }

    pub fn size(&self, file: &Path) -> u64 {
        self.files.size(file).unwrap_or(0)
    }

    pub fn bytes(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.files.read(file)
    }

    /// Nothing, for a file that cannot be read.
    pub fn text(&self, file: &Path) -> String {
        String::from_utf8_lossy(&self.bytes(file).unwrap_or_default()).into_owned()
    }

    /// A Markdown file, with its frontmatter as Claude Code reads it.
    pub fn document(&self, file: &Path) -> Document {
        Document::with_fields(self.bytes(file), &claude_code::AGENT.frontmatter)
    }

    /// A script as its clones have it. `None` if it cannot be read.
    pub fn script(&self, file: &Path) -> Option<String> {
        Some(String::from_utf8_lossy(&self.files.read_as_shipped(file).ok()?).into_owned())
    }

    /// `None` where nothing records a mode.
    pub fn is_executable(&self, file: &Path) -> Option<bool> {
        self.files.is_executable(file)
    }

    /// The plugin whose own manifest is under `folder`.
    pub fn plugin_at(&self, folder: &Path) -> Option<Plugin> {
        plugin::read(&*self.files, folder)
    }

    /// What Claude Code's settings in the `project` give a `key`.
    pub fn setting(&self, project: &Path, key: &str) -> serde_json::Value {
        grants::setting(&*self.files, project, key)
    }

    /// What the settings of the `project` allow.
    pub fn grants_of(&self, project: &Path) -> Vec<Grant> {
        grants::in_settings(&*self.files, project)
    }
}

pub fn is_markdown(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}

//! The Markdown that is kept for skills, outside all of them.
//!
//! A plugin and a `.claude` keep it in a few usual folders. So does a collection: a folder with
//! `skills` or a marketplace in it, that is no plugin and no agent's. No agent loads a collection's
//! `agents` and `commands` from where they are, so those count as pages too.

use std::path::{Path, PathBuf};

use super::{BODY, Bundle, Folders, SkillRoot, Workspace, is_markdown};
use crate::agent::claude_code::PROMPT_FOLDERS;
use crate::agent::claude_code::marketplace::Marketplace;
use crate::fs::paths;
use crate::syntax::english;
use crate::words;

const README: &str = "README.md";
const SKILLS: &str = "skills";

/// What keeps pages.
#[derive(Clone, Copy)]
pub enum Keeper<'a> {
    Root(&'a SkillRoot),
    /// By its top.
    Collection(&'a Path),
}

impl<'a> Keeper<'a> {
    fn top(self) -> &'a Path {
        match self {
            Self::Root(root) => root.owner(),
            Self::Collection(top) => top,
        }
    }

    /// Whether `path` is at or in a place where it keeps pages.
    pub fn may_hold(self, path: &Path) -> bool {
        let Ok(inside) = path.strip_prefix(self.top()) else {
            return false;
        };
        let mut names = inside.iter().map(|name| name.to_str().unwrap_or_default());
        match names.next() {
            Some(SKILLS) => names.next().is_some_and(is_shared_folder),
            name => name.is_some_and(|name| self.keeps_at_top(name)),
        }
    }

    fn keeps_at_top(self, name: &str) -> bool {
        is_shared_folder(name)
            || match self {
                Self::Root(root) => name == README && root.plugin.is_some(),
                Self::Collection(_) => name != SKILLS && PROMPT_FOLDERS.contains(&name),
            }
    }

    pub fn pages(self, workspace: &Workspace) -> Vec<PathBuf> {
        let folders = Folders::new(workspace.files());
        let (top, skills) = (self.top(), self.top().join(SKILLS));
        // All that is below a skill's folder is that skill's.
        let is_a_skill = |folder: &Path| workspace.is_file(&folder.join(BODY));
        if is_a_skill(top) {
            return Vec::new();
        }
        let mut places = entries_named(&folders, top, &|name| self.keeps_at_top(name));
        if !is_a_skill(&skills) {
            places.extend(entries_named(&folders, &skills, &is_shared_folder));
        }
        let mut pages = Vec::new();
        for place in places {
            if is_markdown(&place) {
                pages.push(place);
            } else if !is_a_skill(&place) {
                pages.extend(files_below(&folders, &place));
            }
        }
        // What an agent is told on entering a folder is about writing the files there.
        let is_memory = |page: &Path| english::is_any(&paths::last_name(page), words::MEMORY_FILES);
        pages.retain(|page| is_markdown(page) && !is_memory(page) && !workspace.is_ignored(page));
        pages
    }
}

impl Workspace {
    /// Whether the folder `top` is a collection, given that it is no plugin.
    pub(super) fn is_collection(&self, top: &Path) -> bool {
        let project = &self.extent.project;
        let is_hidden = top != project && paths::last_name(top).starts_with('.');
        !is_hidden
            && top.starts_with(project)
            && SkillRoot::at(&top.join(SKILLS)).is_none()
            && (self.is_folder(&top.join(SKILLS)) || self.is_file(&Marketplace::path(top)))
    }
}

/// The folder whose `skills` holds the `folder`.
pub fn above_skills(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|above| above.ends_with(SKILLS))?
        .parent()
}

/// The entries of the `folder` that are no links, and whose names are wanted.
fn entries_named(
    folders: &Folders<'_>,
    folder: &Path,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Vec<PathBuf> {
    let listing = folders.list(folder);
    let entries = listing.iter().flat_map(|listing| &listing.entries);
    entries
        .filter(|entry| !entry.linked && entry.name.to_str().is_some_and(is_wanted))
        .map(|entry| folder.join(&entry.name))
        .collect()
}

/// All but samples, links and what skills carry.
fn files_below(folders: &Folders<'_>, place: &Path) -> Vec<PathBuf> {
    let held = Bundle::of_those(folders, place, Path::new(BODY), &|_, entry| {
        !entry.is_hidden()
            && !entry.linked
            && !english::has_stem(&paths::show(&entry.name), words::SAMPLE_STEMS)
    });
    held.files.iter().map(|file| place.join(file)).collect()
}

fn is_shared_folder(name: &str) -> bool {
    words::SHARED_FOLDERS.contains(&name.trim_start_matches('_'))
}

//! The Markdown that is kept for skills, outside all of them.
//!
//! A plugin and a `.claude` keep it in a few usual folders. So does a collection: a folder with
//! `skills` or a marketplace in it, that is no plugin and no agent's. No agent loads a collection's
//! `agents` and `commands` from where they are, so those count as pages too.

use std::path::{Path, PathBuf};

use super::{BODY, Bundle, Folders, SkillRoot, Workspace, is_markdown};
use crate::agent::claude_code::PROMPT_FOLDERS;
use crate::agent::claude_code::marketplace::Marketplace;
use crate::fs::{FileKind, paths};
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
        let mut names = inside.iter().map(paths::show);
        match (names.next().unwrap_or_default().as_str(), self) {
            (SKILLS, _) => names.next().is_some_and(|name| is_shared_folder(&name)),
            (README, Self::Root(root)) => root.plugin.is_some(),
            (name, Self::Collection(_)) if PROMPT_FOLDERS.contains(&name) => true,
            (name, _) => is_shared_folder(name),
        }
    }

    pub fn pages(self, workspace: &Workspace) -> Vec<PathBuf> {
        let folders = Folders::new(workspace.files());
        let mut pages = Vec::new();
        for holder in [self.top(), &self.top().join(SKILLS)] {
            let Ok(listing) = folders.list(holder) else {
                continue;
            };
            // All that is below a skill's folder is that skill's.
            if folders.holds(holder, BODY) {
                break;
            }
            for entry in listing.entries.iter().filter(|entry| !entry.linked) {
                let place = holder.join(&entry.name);
                if !self.may_hold(&place) {
                    continue;
                }
                if entry.kind == FileKind::File {
                    pages.push(place);
                } else if !folders.holds(&place, BODY) {
                    pages.extend(files_below(&folders, &place));
                }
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

//! Which files of one folder are a skill's body, or were meant to be.

use std::path::Path;

use super::{Search, Visit, is_in_skills_folder};
use crate::agent::{BodyAtTop, specification};
use crate::fs::{Entry, FileKind, find, paths};
use crate::syntax::{Document, english};
use crate::workspace::{BODY, Form, SkillRoot};

/// Pages that people keep in a skills folder, and that are no skill.
const USUAL_PAGES: [&str; 4] = ["readme.md", "index.md", "claude.md", "agents.md"];
/// How the name of a folder starts in which `skill.md` is a page about skills.
#[rustfmt::skip]
const PAGE_FOLDERS: &[&str] = &[
    "doc", "command", "agent", "rule", "template", "reference", "guide", "spec", "prompt", "public",
    "static", "site", "web", "wiki", "note", "example",
];
/// What else a body is saved as by mistake.
const NEAR_NAMES: [&str; 6] = [
    "skill",
    "skill.md",
    "skill.txt",
    "skill.markdown",
    "skill.mdx",
    "skills.md",
];
/// How many folders beside one are searched for skills.
const NEIGHBOURS_TRIED: usize = 30;

impl Search<'_> {
    /// The folder's body, or else the files that were meant to be one.
    pub(super) fn bodies<'e>(
        &self,
        visit: &Visit,
        root: Option<&SkillRoot>,
        entries: &'e [Entry],
    ) -> Vec<(&'e Entry, Form)> {
        let root_here = root.filter(|root| root.folder == visit.folder);
        let mut bodies = Vec::new();
        if let Some(body) = find(entries, BODY)
            && root_here.is_none_or(takes_body_at_top)
            && (root.is_some() || !self.is_route(visit, body))
        {
            let form = if visit.in_skill && !root.is_some_and(|root| root.reaches(&visit.folder)) {
                Form::Nested
            } else {
                Form::Folder
            };
            bodies.push((body, form));
        } else if !visit.in_skill {
            for entry in entries
                .iter()
                .filter(|entry| entry.kind == FileKind::File && visit.asks_for(entry))
            {
                if let Some(form) = self.near_miss(visit, root_here.is_some(), entry) {
                    bodies.push((entry, form));
                }
            }
        }
        bodies.retain(|(entry, _)| !(self.excluded)(&visit.folder.join(&entry.name)));
        bodies
    }

    /// A web framework serves a `SKILL.md` from a folder of that name, which holds its code.
    fn is_route(&self, visit: &Visit, entry: &Entry) -> bool {
        let is_code = |entry: &Entry| !is_page(&paths::show(&entry.name).to_lowercase());
        entry.kind == FileKind::Folder
            && self
                .files
                .list(&visit.folder.join(&entry.name))
                .is_ok_and(|inside| !inside.is_empty() && inside.iter().all(is_code))
    }

    /// How a file falls short of being a body, if it was meant to be one.
    fn near_miss(&self, visit: &Visit, is_root: bool, entry: &Entry) -> Option<Form> {
        let name = entry.name.to_str()?.to_ascii_lowercase();
        let folder = &visit.folder;
        let is_meant = if is_root {
            is_page(&name) && self.declares(visit, entry, &["description"])
        } else if folder.ends_with("skills") && !is_documentation(folder) {
            // `tidy.SKILL.md` is a copy that was taken out of its folder on purpose.
            let is_copy = entry.name.to_str()?.ends_with(BODY);
            !is_copy && is_page(&name) && self.declares(visit, entry, &["name", "description"])
        } else {
            return self
                .is_misnamed(visit, entry, &name)
                .then_some(Form::Misnamed);
        };
        if is_meant { Some(Form::Flat) } else { None }
    }

    /// Whether the file was meant to be its folder's body. `name` is in lower case.
    fn is_misnamed(&self, visit: &Visit, entry: &Entry, name: &str) -> bool {
        let folder = &visit.folder;
        let is_among_skills = || is_in_skills_folder(folder) && !is_documentation(folder);
        if matches!(name, "skill.md" | "skill.md.txt" | "skill.md.md") {
            return is_among_skills()
                || self.declares(visit, entry, &["name", "description"])
                || self.stands_as_a_skill(visit);
        }
        // Any other ending, such as `.tmpl` or `.bak`, was chosen to keep it from loading.
        let is_near = NEAR_NAMES.contains(&name.trim());
        is_near && is_among_skills() && self.declares(visit, entry, &["description"])
    }

    /// Whether the folder stands among skills, and is not one of the usual folders of pages.
    fn stands_as_a_skill(&self, visit: &Visit) -> bool {
        let (Some(parent), false) = (visit.real.parent(), is_documentation(&visit.folder)) else {
            return false;
        };
        let name = paths::last_name(&visit.folder);
        if name.starts_with(['.', '_']) || english::has_stem(&name, PAGE_FOLDERS) {
            return false;
        }
        let beside = self.files.list(parent).unwrap_or_default();
        let folders = beside
            .iter()
            .filter(|entry| entry.kind == FileKind::Folder)
            .take(NEIGHBOURS_TRIED);
        let skills = folders.filter(|entry| self.files.holds_file(&parent.join(&entry.name), BODY));
        skills.take(2).count() == 2
    }

    /// Whether the file's frontmatter has all of these keys.
    fn declares(&self, visit: &Visit, entry: &Entry, keys: &[&str]) -> bool {
        let bytes = self.files.read(&visit.real.join(&entry.name));
        let file = Document::with_fields(bytes, &specification::ANY_LOADER.frontmatter);
        keys.iter().all(|key| file.front.text(key).is_some())
    }
}

fn takes_body_at_top(root: &SkillRoot) -> bool {
    root.plugin.is_some()
        || root
            .agent()
            .is_none_or(|agent| agent.layout.body_at_top != BodyAtTop::Ignored)
}

/// `name` is in lower case.
pub fn is_page(name: &str) -> bool {
    name.ends_with(".md") && !USUAL_PAGES.contains(&name)
}

/// A site's pages about skills often have a name and a description too.
fn is_documentation(folder: &Path) -> bool {
    folder
        .parent()
        .is_some_and(|parent| parent.iter().any(|name| name == "docs"))
}

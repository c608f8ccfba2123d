//! The links in one folder that stand for skills, commands or subagents, and that an agent cannot follow.

use std::path::{Path, PathBuf};

use super::{Ignoring, LinkFault, Search, Visit};
use crate::agent;
use crate::agent::claude_code::plugin::MANIFEST_FOLDER;
use crate::agent::claude_code::{self, stray_manifests};
use crate::format;
use crate::fs::{BODY, Entry, FileKind, links};
use crate::workspace::{SkillRoot, is_markdown};

impl Search<'_> {
    pub(super) fn broken_links(
        &self,
        visit: &Visit,
        root: Option<&SkillRoot>,
        ignoring: &Ignoring,
        entries: &[Entry],
    ) -> Vec<(PathBuf, LinkFault)> {
        let mut broken = Vec::new();
        for entry in entries
            .iter()
            .filter(|entry| may_be_link(entry) && visit.asks_for(entry))
        {
            let path = visit.folder.join(&entry.name);
            let stands_for_skills = (visit.is_skills_folder(root) && !entry.is_hidden())
                || entry.name == BODY
                || (entry.linked && is_for_manifest(&path) && !self.files.is_file(&path))
                || (entry.kind == FileKind::Other && is_for_prompt(root, &path))
                || root.is_some_and(|root| root.folder == path)
                || agent::is_agent_folder(&path)
                || !agent::readers_of(&path).is_empty();
            if stands_for_skills
                && !(self.excluded)(&path)
                && ignoring.for_subfolder(self.files, &path, entry).is_some()
                && let Some(fault) = self.link_fault(&visit.real.join(&entry.name), entry)
            {
                broken.push((path, fault));
            }
        }
        broken
    }

    fn link_fault(&self, link: &Path, entry: &Entry) -> Option<LinkFault> {
        if !entry.linked {
            return links::target_left_as_text(self.files, link, || None)
                .map(|_| LinkFault::LeftAsText);
        }
        match self.files.real_path(link) {
            // A body is a skill's even so, and has its finding there.
            Err(_) if entry.name == BODY => None,
            Err(error) => Some(LinkFault::Dangling(format::cause(&error))),
            Ok(_) if entry.kind == FileKind::File && entry.name != BODY => None,
            Ok(_) => self
                .files
                .is_link_left_as_text(link)
                .then_some(LinkFault::LeftAsText),
        }
    }
}

/// Whether `path` is the folder of Claude Code's manifests, or one of them.
fn is_for_manifest(path: &Path) -> bool {
    let names = ["", stray_manifests::PLUGIN, stray_manifests::MARKETPLACE];
    names
        .iter()
        .any(|name| path.ends_with(Path::new(MANIFEST_FOLDER).join(name)))
}

/// Whether `path` is a page among the commands or the subagents of a `.claude` or of a plugin.
fn is_for_prompt(root: Option<&SkillRoot>, path: &Path) -> bool {
    let mut holders = path
        .ancestors()
        .filter(|above| above.ends_with("commands") || above.ends_with("agents"));
    is_markdown(path)
        && holders.any(|holder| {
            holder.parent().is_some_and(|owner| {
                owner.ends_with(claude_code::FOLDER)
                    || root.is_some_and(|root| root.plugin.is_some() && root.owner() == owner)
            })
        })
}

/// A link, or a file that is named as a folder would be. A body is told by its text, once that is read.
fn may_be_link(entry: &Entry) -> bool {
    let has_such_a_name = Path::new(&entry.name).extension().is_none();
    entry.linked || (entry.kind == FileKind::File && has_such_a_name)
}

//! The skills that a lock file names, against what is on the disk.

use std::path::PathBuf;

use super::{Fate, Resolved};
use crate::agent::install::Install;
use crate::agent::lock_file::Locked;
use crate::agent::setup::SkillSource;
use crate::agent::{BODY, CauseKind};
use crate::fs::{Disk, Files};

/// A locked skill, and what became of it.
pub struct Expected {
    locked: Locked,
    /// Its folder, if that is one which the five agents know.
    copy: Option<PathBuf>,
    is_missing: bool,
}

impl Expected {
    /// `sources` are the agents' folders of skills.
    pub fn look_for(locked: Locked, sources: &[&SkillSource]) -> Self {
        let own = sources.iter().filter(|source| source.scope == locked.scope);
        let folders = own.map(|source| source.path.join(&locked.folder_name));
        let copy = [locked.shared_folder()]
            .into_iter()
            .chain(folders)
            .find(|folder| Disk.is_file(&folder.join(BODY)));
        Self {
            is_missing: copy.is_none() && !locked.is_installed_for_any_agent(),
            locked,
            copy,
        }
    }

    pub fn install(&self) -> Option<Install> {
        self.locked.install(self.copy.as_ref()?)
    }

    /// Gives a dead link to it the source that would restore it, and adds it if it is gone.
    pub fn add_to(&self, skills: &mut Vec<Resolved>) {
        let locked = &self.locked;
        let is_dead_link = |skill: &Resolved| {
            let folder = skill.path.as_ref().and_then(|path| path.parent());
            skill.is_dangling
                && skill.scope == locked.scope
                && folder.is_some_and(|folder| folder.ends_with(&locked.folder_name))
        };
        // Another agent's dead link is no news to one that has the skill.
        skills.retain(|skill| {
            self.is_missing
                || !is_dead_link(skill)
                || !skill.fate.is_due_to(CauseKind::FolderNotRead)
        });
        let mut is_told = false;
        for skill in skills.iter_mut().filter(|skill| is_dead_link(skill)) {
            skill.fate = Fate::NotLoaded(vec![locked.missing("its link leads nowhere")]);
            is_told = true;
        }
        if self.is_missing && !is_told {
            let folder = locked.shared_folder();
            let fate = Fate::NotLoaded(vec![locked.missing("it is gone")]);
            skills.push(Resolved {
                path: Some(folder.join(BODY)),
                file: Some(folder.join(BODY)),
                origin: folder.parent().unwrap_or(&folder).to_owned(),
                ..Resolved::new(locked.name.clone(), locked.scope, fate)
            });
        }
    }
}

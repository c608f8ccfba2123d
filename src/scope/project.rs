//! Which project a path belongs to, however it was typed.

use std::path::{Path, PathBuf};

use crate::agent;
use crate::fs::{Disk, Files, paths};

/// The working directory, and the checkout that it is in.
#[derive(Clone)]
pub struct Here {
    cwd: PathBuf,
    checkout: Option<PathBuf>,
}

impl Here {
    pub fn new(cwd: &Path) -> Self {
        Self {
            cwd: cwd.to_owned(),
            checkout: paths::checkout_root(cwd).map(Path::to_owned),
        }
    }

    /// The top of the checkout that `path` counts as a part of. That is the one that we are in,
    /// or else the outermost, so a submodule belongs to the repository around it.
    pub fn checkout_of<'p>(&'p self, path: &'p Path) -> Option<&'p Path> {
        if let Some(top) = &self.checkout
            && path.starts_with(top)
        {
            return Some(top);
        }
        let tops = path
            .ancestors()
            .filter(|folder| folder.join(".git").exists());
        tops.last()
    }

    /// `typed` made absolute, with the links that lead into a project resolved. The working
    /// directory has its links resolved, and `$PWD` need not. Other links stay, since the path by
    /// which a skill is reached gives it its name and its agent.
    pub fn settle(&self, typed: &Path) -> PathBuf {
        let mut settled = PathBuf::new();
        let mut in_agent_folder = false;
        for part in paths::join(&self.cwd, typed).components() {
            settled.push(part);
            if self.cwd.starts_with(&settled) {
                continue;
            }
            in_agent_folder |= agent::is_agent_folder(&settled);
            if !in_agent_folder
                && settled.is_symlink()
                && let Ok(target) = Disk.real_path(&settled)
                && self.leads_into_project(&settled, &target)
            {
                settled = target;
            }
        }
        settled
    }

    fn leads_into_project(&self, link: &Path, target: &Path) -> bool {
        let folder = link.parent().unwrap_or(link);
        if !target.is_dir() || !agent::readers_of(folder).is_empty() {
            return false;
        }
        let top = self.checkout.as_ref().unwrap_or(&self.cwd);
        let comes_here = target.starts_with(top) || top.starts_with(target);
        if comes_here && !folder.starts_with(top) {
            return true;
        }
        paths::checkout_root(folder).is_none() && paths::checkout_root(target).is_some()
    }
}

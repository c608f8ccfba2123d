//! Findings for machines: GitHub annotations and SARIF.

mod github;
mod line_hash;
mod sarif;

use std::path::{Path, PathBuf};

pub use self::github::annotation;
pub use self::sarif::sarif;
use crate::fs::{Disk, Files, paths};
use crate::scope::Scope;

/// Names files as GitHub knows them: from the top of the repository, and never through a link.
pub struct Repository<'a> {
    scope: &'a Scope,
    real_top: PathBuf,
}

impl<'a> Repository<'a> {
    pub fn of(scope: &'a Scope) -> Self {
        let top = &scope.extent.project;
        Self {
            scope,
            real_top: Disk.real_path(top).unwrap_or_else(|_| top.clone()),
        }
    }

    fn file_of(&self, path: &str) -> PathBuf {
        paths::join(&self.scope.cwd, Path::new(path))
    }

    /// A link that leads nowhere, or out of the repository, keeps its own path.
    fn path_of(&self, path: &str) -> String {
        let file = self.file_of(path);
        for part in file.ancestors() {
            if let Ok(real) = Disk.real_path(part)
                && let Ok(inside) = real.strip_prefix(&self.real_top)
                && let Ok(rest) = file.strip_prefix(part)
            {
                return paths::show(paths::join(inside, rest));
            }
        }
        paths::show_from(&file, &self.scope.extent.project)
    }
}

//! Paths as these reports give them.

use std::path::Path;

use crate::fs::paths;
use crate::machine::Machine;

/// Spells the paths of one machine.
pub struct Spelling<'a> {
    machine: &'a Machine,
    /// The checkout, or else the working directory. `None` if that would take in the home.
    project: Option<&'a Path>,
}

impl<'a> Spelling<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let project = paths::checkout_root(&machine.cwd).unwrap_or(&machine.cwd);
        let holds_home = machine.is_home(project)
            || machine
                .home
                .as_ref()
                .is_some_and(|home| home.starts_with(project));
        Self {
            machine,
            project: Some(project).filter(|_| !holds_home),
        }
    }

    /// From the working directory in the project, and from `~/` in the home. A path that shares
    /// nothing with either, such as a managed one, stays whole.
    pub fn show(&self, path: &Path) -> String {
        let cwd = &self.machine.cwd;
        if !self
            .project
            .is_some_and(|project| path.starts_with(project))
        {
            if let Some(shown) = self.machine.show_from_home(path) {
                return shown;
            }
            let mut shared = cwd.ancestors().filter(|above| path.starts_with(above));
            if shared.next().is_none_or(|above| above.parent().is_none()) {
                return paths::show(path);
            }
        }
        paths::show_from(path, cwd)
    }
}

//! Trigger coverage: whether each query picks the skill from among those beside it.

use std::io;
use std::path::PathBuf;

use crate::catalog;
use crate::format;
use crate::fs::{Disk, Files};
use crate::review::locate;
use crate::scope::Scope;
use crate::triggers::cases::{self, Case, Verdict};
use crate::triggers::ranking;
use crate::workspace::{BODY, Location, Workspace};

/// The verdict on each query. `Err` says why they could not be run.
pub fn run(
    scope: &Scope,
    workspace: &Workspace,
    location: &Location,
    queries: Vec<Case>,
) -> Result<Vec<Verdict>, String> {
    if queries.is_empty() {
        return Err("there are no queries; give --cases FILE or --reviewer CMD".into());
    }
    let bodies = competing_bodies(location).map_err(|error| {
        let cause = format::cause(&error);
        format!("the skills beside this one could not be listed: {cause}")
    })?;
    let entries = catalog::entries(workspace, scope, &locate::search(&bodies));
    let own_file = Disk.real_path(&location.file).ok();
    let own = entries
        .iter()
        .find(|entry| Disk.real_path(&scope.cwd.join(&entry.path)).ok() == own_file)
        .ok_or("the skill could not be read")?;
    if let Some(reason) = &own.reason {
        return Err(format!("the skill is not listed to a model: {reason}"));
    }
    let listed = ranking::listed(&entries).map_err(|refusal| refusal.reason)?;
    Ok(cases::judge(&ranking::Index::new(listed), own, queries))
}

/// The bodies of the skills in the same folder, and the skill's own.
fn competing_bodies(location: &Location) -> io::Result<Vec<PathBuf>> {
    let folder = location.namespace();
    let mut bodies = Vec::new();
    for entry in Disk.list(folder)? {
        let body = folder.join(entry.name).join(BODY);
        if Disk.is_file(&body) {
            bodies.push(body);
        }
    }
    bodies.push(location.path());
    Ok(bodies)
}

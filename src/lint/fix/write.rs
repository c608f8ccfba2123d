//! Writing a plan. Each step leaves every file whole, and a later run finds what is still to do.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::Path;

use super::overlay::Changed;
use super::{CHANGED_SINCE, Plan};
use crate::exit::{Answer, Refusal};
use crate::fs::atomic::{self, Owner};
use crate::fs::{Disk, Files};
use crate::scope::Scope;
use crate::{format, git};

/// What writing a plan came to.
#[derive(Default)]
pub struct Written {
    /// The files that were changed, where they now are.
    pub fixed: Vec<String>,
    /// A sentence for each that was left alone.
    pub left: Vec<String>,
}

pub fn all(plan: &Plan, scope: &Scope) -> Answer<Written> {
    let origins = plan.files.values().map(|file| &file.origin);
    let folders: BTreeSet<&Path> = origins.filter_map(|file| file.parent()).collect();
    folders.into_iter().for_each(atomic::remove_drafts);

    let mut written = Written::default();
    let mut edited = Vec::new();
    for (to, file) in &plan.files {
        let shown = scope.show(&file.origin);
        if !is_as_planned(file, to) {
            written
                .left
                .push(format!("--fix leaves {shown} alone: it {CHANGED_SINCE}."));
            continue;
        }
        in_place(file, scope).map_err(|error| unwritable(&shown, &error))?;
        edited.push((to, file));
    }
    // Renames come last. After a kill, git could not tell a second run where a file went.
    for (to, file) in edited {
        rename(&file.origin, to).map_err(|error| unwritable(&scope.show(&file.origin), &error))?;
        written.fixed.push(scope.show(to));
    }
    Ok(written)
}

fn unwritable(shown: &str, error: &io::Error) -> Refusal {
    Refusal::new(
        format!("{shown} could not be written: {}", format::cause(error)),
        "It is whole. Remove the cause, then run the command again.",
    )
}

/// Whether the file has the text that was checked, and no other has taken its new place. Where
/// letter case does not count, the file itself is there.
fn is_as_planned(file: &Changed, to: &Path) -> bool {
    let is_free =
        to.symlink_metadata().is_err() || Disk.real_path(to).is_ok_and(|real| real == file.origin);
    is_free
        && Disk
            .read(&file.origin)
            .is_ok_and(|now| now == file.before.as_bytes())
}

fn in_place(file: &Changed, scope: &Scope) -> io::Result<()> {
    let from = &file.origin;
    if file.after != file.before {
        atomic::replace(from, file.after.as_bytes(), Owner::User)?;
    }
    if file.gains_execute_bit {
        #[cfg(unix)]
        set_execute_bit(from)?;
        git::stage_execute_bit(&scope.files, from)?;
    }
    Ok(())
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    if let Some((old_folder, new_folder)) = from.parent().zip(to.parent()).filter(|_| from != to) {
        fs::create_dir_all(new_folder)?;
        fs::rename(from, to)?;
        // As git does. It fails, rightly, on a folder that holds anything.
        let _ = fs::remove_dir(old_folder);
    }
    Ok(())
}

/// For each who may read the file.
#[cfg(unix)]
fn set_execute_bit(file: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = file.metadata()?.permissions().mode();
    fs::set_permissions(file, PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))
}

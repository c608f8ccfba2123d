//! Applying fixes in memory until none is left, then writing each file once.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::exit::{Answer, Refusal};
use crate::fs::{Disk, Entry, FileKind, Files, atomic};
use crate::runner::Runner;
use crate::scope::Scope;
use crate::syntax::edit::{self, Edit};
use crate::workspace::Location;

/// One fix can uncover another: a BOM, then blank lines, then a value to quote, then a cut one.
const PASSES: usize = 8;

/// A file's text, before and after its fixes.
pub struct FileChange {
    /// The real file, behind any link.
    file: PathBuf,
    before: String,
    after: String,
}

/// Every change that `--fix` would make to these skills.
pub fn plan<'a>(runner: &Runner<'a>, skills: &[&'a [Location]]) -> Vec<FileChange> {
    let mut changes: Vec<FileChange> = skills
        .par_iter()
        .flat_map_iter(|skill| plan_skill(runner, skill))
        .collect();
    // Two skills can share one file through a link.
    let mut seen = HashSet::new();
    changes.retain(|change| seen.insert(change.file.clone()));
    changes
}

/// The changes as one unified diff.
pub fn diff(changes: &[FileChange], scope: &Scope) -> String {
    let mut diff = String::new();
    for FileChange {
        file,
        before,
        after,
    } in changes
    {
        diff += &edit::unified_diff(&scope.show(file), Some(before), Some(after));
    }
    diff
}

/// Makes the changes, and returns the paths written.
pub fn write(changes: &[FileChange], scope: &Scope) -> Answer<Vec<String>> {
    let mut written = Vec::new();
    for change in changes {
        let shown = scope.show(&change.file);
        if !Disk
            .read(&change.file)
            .is_ok_and(|now| now == change.before.as_bytes())
        {
            return Err(Refusal::new(
                format!("{shown} changed while it was being fixed"),
                "It was left alone. Run the fix again.",
            ));
        }
        atomic::save(&change.file, &shown, change.after.as_bytes())?;
        written.push(shown);
    }
    Ok(written)
}

fn plan_skill<'a>(runner: &Runner<'a>, skill: &'a [Location]) -> Vec<FileChange> {
    let mut overlay = Overlay::default();
    for _ in 0..PASSES {
        let edits = pending_edits(runner, skill, &overlay);
        if edits.is_empty() {
            break;
        }
        for (file, edits) in edits {
            overlay.edit(file, edits);
        }
    }
    overlay
        .changes
        .into_values()
        .filter(|change| change.before != change.after)
        .collect()
}

/// The edits that one more check asks for, by real file.
fn pending_edits<'a>(
    runner: &Runner<'a>,
    skill: &'a [Location],
    overlay: &Overlay,
) -> BTreeMap<PathBuf, Vec<Edit>> {
    let mut by_path: BTreeMap<PathBuf, Vec<Edit>> = BTreeMap::new();
    for fix in runner.check(overlay, skill, &[]).outcome.fixes {
        by_path.entry(fix.file).or_default().extend(fix.edits);
    }
    // Two links to one file give the same edits twice, and one set is kept.
    let mut by_real_file = BTreeMap::new();
    for (path, edits) in by_path {
        if let Ok(real) = Disk.real_path(&path) {
            by_real_file.insert(real, edits);
        }
    }
    by_real_file
}

/// The disk, with some files replaced.
#[derive(Default)]
struct Overlay {
    /// By real file.
    changes: BTreeMap<PathBuf, FileChange>,
}

impl Overlay {
    /// The first call for a file only pins its text. The next check then reads that text, so
    /// offsets are never applied to a later version.
    fn edit(&mut self, file: PathBuf, mut edits: Vec<Edit>) {
        if let Some(change) = self.changes.get_mut(&file) {
            edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
            change.after = edit::apply(&change.after, &edits);
        } else if let Ok(bytes) = Disk.read(&file)
            && let Ok(before) = String::from_utf8(bytes)
        {
            self.changes.insert(
                file.clone(),
                FileChange {
                    file,
                    after: before.clone(),
                    before,
                },
            );
        }
    }
}

impl Files for Overlay {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        if !self.changes.is_empty()
            && let Ok(real) = Disk.real_path(file)
            && let Some(change) = self.changes.get(&real)
        {
            return Ok(change.after.clone().into_bytes());
        }
        Disk.read(file)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        Disk.list(folder)
    }

    fn size(&self, file: &Path) -> io::Result<u64> {
        Disk.size(file)
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        Disk.kind(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.real_path(path)
    }

    fn is_executable(&self, file: &Path) -> Option<bool> {
        Disk.is_executable(file)
    }
}

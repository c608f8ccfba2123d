//! Applying repairs in memory until none is left, then writing each file once.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::sweep::Sweep;
use crate::edit::{self, Edit};
use crate::exit::{Answer, Refusal};
use crate::skill::files::{Entry, Kind};
use crate::skill::{Disk, Files, Site};
use crate::store;

/// One repair can uncover another: a BOM, then blank lines, then a value to quote, then one that is cut.
const PASSES: usize = 8;

pub struct Repair {
    /// The real file, behind any link.
    pub file: PathBuf,
    pub before: String,
    pub after: String,
}

/// The disk, with some files replaced.
#[derive(Default)]
struct Overlay(BTreeMap<PathBuf, Repair>);

impl Files for Overlay {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let repaired = (!self.0.is_empty()).then(|| self.0.get(&Disk.real_path(file).ok()?)).flatten();
        repaired.map_or_else(|| Disk.read(file), |repair| Ok(repair.after.clone().into_bytes()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        Disk.list(folder)
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        Disk.kind(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.real_path(path)
    }
}

/// The repairs for one skill. Findings in `known` are left as they are.
pub fn plan(sweep: &Sweep<'_>, sites: &[Site], known: &HashSet<Box<str>>) -> Vec<Repair> {
    let mut overlay = Overlay::default();
    for _ in 0..PASSES {
        let mut by_file: BTreeMap<PathBuf, Vec<Edit>> = BTreeMap::new();
        for (fingerprint, file, edits) in sweep.check(&overlay, sites, None).outcome.repairs {
            if !known.contains(&fingerprint) {
                by_file.entry(file).or_default().extend(edits);
            }
        }
        if by_file.is_empty() {
            break;
        }
        // Two links to one file give the same edits twice.
        let by_real_file: BTreeMap<_, _> = by_file
            .into_iter()
            .filter_map(|(file, edits)| Some((Disk.real_path(&file).ok()?, edits)))
            .collect();
        for (file, mut edits) in by_real_file {
            edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
            match overlay.0.get_mut(&file) {
                Some(repair) => repair.after = edit::apply(&repair.after, &edits),
                // Pin the text and check again, so that offsets are never applied to a later version.
                None => {
                    if let Some(before) =
                        Disk.read(&file).ok().and_then(|bytes| String::from_utf8(bytes).ok())
                    {
                        overlay.0.insert(file.clone(), Repair { file, after: before.clone(), before });
                    }
                }
            }
        }
    }
    overlay.0.into_values().filter(|repair| repair.before != repair.after).collect()
}

pub fn write(repair: &Repair, shown: &str) -> Answer<()> {
    if Disk.read(&repair.file).ok().as_deref() != Some(repair.before.as_bytes()) {
        return Err(Refusal::new(
            format!("{shown} changed while it was being fixed"),
            "It was left alone. Run the fix again.",
        ));
    }
    store::save(&repair.file, shown, repair.after.as_bytes())
}

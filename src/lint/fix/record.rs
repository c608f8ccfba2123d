//! A fix as JSON and SARIF give it: with lines and columns in place of offsets.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::Serialize;

use crate::check::Change;
use crate::check::engine::Fixes;
use crate::fs::Files;
use crate::scope::Scope;
use crate::syntax::text::Locator;

/// One change of a fix. Paths start at the working directory.
#[derive(Serialize)]
#[serde(
    tag = "kind",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
pub enum Step {
    /// `text` takes the place of what is in the region.
    Edit {
        path: String,
        line: usize,
        column: usize,
        end_line: usize,
        end_column: usize,
        /// The same region in bytes, which also tell a byte order mark from what follows it.
        offset: usize,
        length: usize,
        text: String,
    },
    Rename {
        path: String,
        to: String,
    },
    Executable {
        path: String,
    },
}

/// The steps of each fix, by its finding's fingerprint.
pub fn steps(fixes: &Fixes, scope: &Scope) -> HashMap<Box<str>, Vec<Step>> {
    let positions = positions(fixes, scope);
    let step = |change: &Change| {
        let path = scope.show(change.file());
        match change {
            Change::Edit(file, edit) => {
                let at = |offset| positions[file.as_path()][&offset];
                let ((line, column), (end_line, end_column)) =
                    (at(edit.span.start), at(edit.span.end));
                Step::Edit {
                    path,
                    line,
                    column,
                    end_line,
                    end_column,
                    offset: edit.span.start,
                    length: edit.span.len(),
                    text: edit.with.clone(),
                }
            }
            Change::Rename(_, to) => Step::Rename {
                path,
                to: scope.show(to),
            },
            Change::SetExecutable(_) => Step::Executable { path },
        }
    };
    let each = fixes.iter();
    each.map(|(fingerprint, fix)| (fingerprint.clone(), fix.changes.iter().map(step).collect()))
        .collect()
}

/// The line and the column of each offset in one file.
type Positions = BTreeMap<usize, (usize, usize)>;

/// Both ends of every edit, found in one pass over each file.
fn positions<'f>(fixes: &'f Fixes, scope: &Scope) -> HashMap<&'f Path, Positions> {
    let mut by_file: HashMap<&Path, Positions> = HashMap::new();
    for change in fixes.values().flat_map(|fix| &fix.changes) {
        if let Change::Edit(file, edit) = change {
            let ends = [edit.span.start, edit.span.end].map(|offset| (offset, (1, 1)));
            by_file.entry(file).or_default().extend(ends);
        }
    }
    for (file, positions) in &mut by_file {
        let bytes = scope.files.read(file).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let mut locator = Locator::new(&text);
        for (offset, position) in positions {
            *position = locator.locate(*offset);
        }
    }
    by_file
}

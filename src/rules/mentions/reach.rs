//! Which references an agent comes to, when it starts at the body.

use std::collections::HashMap;
use std::path::Path;

use crate::check::Change;
use crate::fs::paths;
use crate::syntax::references::{is_path_character, last_parts};
use crate::workspace::Item;

/// The legible references that neither the body names, nor any file that it leads to. Naming a
/// folder leads to all that it holds.
pub fn unreferenced_pages<'a>(item: &'a Item<'_>) -> Vec<&'a Path> {
    unreferenced_once_fixed(item, &[])
}

/// The same, with the `changes` made. The page that a stale path is meant for counts as named.
pub fn unreferenced_once_fixed<'a>(item: &'a Item<'_>, changes: &[&Change]) -> Vec<&'a Path> {
    let mut written: HashMap<&Path, String> = HashMap::new();
    for change in changes {
        if let Change::Edit(file, edit) = change {
            let text = written.entry(file).or_default();
            text.extend([" ", &edit.with]);
        }
    }
    let references = item.pages();
    let mut by_last_part: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, reference) in references.iter().enumerate() {
        let name = paths::last_name(&reference.path);
        let folders = reference.path.iter().rev().skip(1);
        let folders = folders.map(|folder| format!("{}/", paths::show(folder)));
        for written in folders.chain([name]) {
            // Of a name with a space in it, only the end stands as one token.
            let end = written.rsplit(|c| !is_path_character(c)).next();
            let end = end.unwrap_or_default().to_lowercase();
            by_last_part.entry(end).or_default().push(index);
        }
    }

    let mut is_reached = vec![false; references.len()];
    let mut pending = vec![&item.body];
    while let Some(document) = pending.pop() {
        let added = written.get(&*item.path_of(document));
        let text = [
            document.slice(&document.content()),
            added.map_or("", String::as_str),
        ];
        let text = text.concat().replace("%20", " ");
        // A name in the wrong letter case is still meant for its file.
        for part in last_parts(&text).map(str::to_lowercase) {
            for index in by_last_part.remove(&part).unwrap_or_default() {
                if !std::mem::replace(&mut is_reached[index], true) {
                    pending.push(&references[index]);
                }
            }
        }
    }

    let mut unreached = Vec::new();
    for (reference, is_reached) in references.iter().zip(is_reached) {
        if !is_reached && reference.is_legible() {
            unreached.push(reference.path.as_path());
        }
    }
    unreached
}

//! The paths outside an item that its text may name.
//!
//! This errs towards too many, since one more costs only a look at its stamp.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::fs::{Disk, Files, paths};
use crate::syntax::Document;
use crate::workspace::{Item, is_markdown};

/// The most that are watched for one item.
const MOST_MENTIONS: usize = 200;

/// The paths that one item names.
#[derive(Default)]
pub struct Mentions {
    /// A check may read these: scripts, pages whose headings are linked to, and a manifest's files.
    pub read: Vec<PathBuf>,
    /// Of these, a check asks only whether they are there.
    pub looked_for: Vec<PathBuf>,
}

/// The words of `text` that have a slash or a dot. A variable in front is left off.
pub fn path_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"._-/~%+".contains(c))
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.contains(['.', '/']) && !word.starts_with("//"))
}

/// Nothing need be at such a path, so long as its first name is there.
pub fn of(item: &Item<'_>, top: &Path) -> Mentions {
    let location = item.location;
    let own = item.folder();
    let outer = [
        own.parent(),
        location.plugin_root(),
        location.project(),
        Some(top),
    ];
    let outer: BTreeSet<&Path> = outer.into_iter().flatten().collect();
    let mut is_read_by_path: BTreeMap<PathBuf, bool> = BTreeMap::new();
    for document in item.documents() {
        let beside = own.join(document.path.parent().unwrap_or(Path::new("")));
        for written in words_of(document) {
            let word = written.replace("%20", " ");
            let word = word.trim_start_matches('/').trim_start_matches("./");
            let first = word.split('/').next().unwrap_or_default();
            let mut bases = vec![&*beside, own];
            if !matches!(first, "" | "..") {
                // A file's name alone is not looked for further off once it is found here.
                if first != word || !item.folders.holds(&beside, first) {
                    bases.extend(&outer);
                }
                bases.retain(|base| item.folders.holds(base, first));
            }
            for path in bases.iter().map(|base| paths::join(base, Path::new(word))) {
                if !(location.is_skill() && path.starts_with(own)) {
                    let has_anchor =
                        is_markdown(&path) && document.text.contains(&format!("{written}#"));
                    *is_read_by_path.entry(path).or_default() |= has_anchor;
                }
            }
        }
    }
    let mut mentions = Mentions::default();
    for (path, has_anchor) in is_read_by_path.into_iter().take(MOST_MENTIONS) {
        let is_of_manifest = !item.kind().is_markdown() && !is_markdown(&path);
        if has_anchor || (path.is_file() && (is_of_manifest || is_script(&path))) {
            mentions.read.push(path);
        } else {
            mentions.looked_for.push(path);
        }
    }
    mentions
}

fn is_script(file: &Path) -> bool {
    Disk.is_executable(file) == Some(true) || file.extension().is_some_and(|ending| ending == "sh")
}

fn words_of(document: &Document) -> BTreeSet<&str> {
    let frontmatter = 0..document.content().start;
    let spans = document.paths().iter().chain([&frontmatter]);
    spans
        .flat_map(|span| path_words(document.slice(span)))
        .collect()
}

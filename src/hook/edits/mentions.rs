//! The paths outside an item that its text may name.
//!
//! This errs towards too many, since one more costs only a look at its stamp.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::fs::paths;
use crate::syntax::Document;
use crate::workspace::Item;

/// The most that are watched for one item.
const MOST_MENTIONS: usize = 200;

/// The words of `text` that have a slash or a dot. A variable in front is left off.
pub fn path_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"._-/~%+".contains(c))
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.contains(['.', '/']) && !word.starts_with("//"))
}

/// Nothing need be at such a path, so long as its first name is there.
pub fn of(item: &Item<'_>, top: &Path) -> Vec<PathBuf> {
    let location = item.location;
    let own = item.folder();
    let outer = [
        own.parent(),
        location.plugin_root(),
        location.project(),
        Some(top),
    ];
    let outer: BTreeSet<&Path> = outer.into_iter().flatten().collect();
    let mut mentions = BTreeSet::new();
    for document in item.documents() {
        let beside = own.join(document.path.parent().unwrap_or(Path::new("")));
        for word in words_of(document) {
            let word = word.replace("%20", " ");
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
            mentions.extend(bases.iter().map(|base| paths::join(base, Path::new(word))));
        }
    }
    mentions.retain(|path| !(location.is_skill() && path.starts_with(own)));
    mentions.into_iter().take(MOST_MENTIONS).collect()
}

fn words_of(document: &Document) -> BTreeSet<&str> {
    let frontmatter = 0..document.content().start;
    let spans = document.paths().iter().chain([&frontmatter]);
    spans
        .flat_map(|span| path_words(document.slice(span)))
        .collect()
}

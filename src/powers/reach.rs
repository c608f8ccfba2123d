//! Which of a plugin's files serve its users. The rest is for its authors, and gives it no power.

use std::collections::{BTreeSet, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::{programs, unrun};
use crate::agent::claude_code::plugin_parts;
use crate::fs::{Files, paths};
use crate::syntax::text;
use crate::workspace::is_markdown;

/// The folders at a plugin's top that serve its authors.
const AUTHORS_FOLDERS: [&str; 5] = ["docs", "evals", "examples", "test", "tests"];

/// The files of one plugin, less its skills.
pub struct PluginFiles<'a> {
    pub files: &'a dyn Files,
    pub root: &'a Path,
    /// Each of its files, from `root`.
    pub held: BTreeSet<&'a Path>,
    /// The top of a repository holds much that is not the plugin's.
    pub is_whole_repository: bool,
}

impl<'a> PluginFiles<'a> {
    /// The files that serve its users for where they are, given the `places` that it declares.
    pub fn placed(&self, places: &BTreeSet<PathBuf>) -> BTreeSet<&'a Path> {
        let is_placed = |file: &&Path| {
            let is_in_place = places
                .iter()
                .any(|place| self.root.join(file).starts_with(place));
            let may_be_run =
                !self.is_whole_repository && !is_markdown(file) && !serves_authors(file);
            // What is in `bin` is on the path, and a page may be a command named `tests/run`.
            let is_test = unrun::is_test(file) && !is_markdown(file) && !file.starts_with("bin");
            (is_in_place || may_be_run) && !is_test
        };
        self.held.iter().copied().filter(is_placed).collect()
    }

    /// Adds each file that those `reached` name, or that the `others` do, and so on from there.
    /// The others are whole paths, such as those of its skills' files.
    pub fn add_named(&self, reached: &mut BTreeSet<&'a Path>, others: Vec<PathBuf>) {
        let modules = self.modules();
        let mut pending = others;
        pending.extend(reached.iter().map(|file| self.root.join(file)));
        while let Some(file) = pending.pop() {
            for named in self.named_in(&file, &modules) {
                if reached.insert(named) {
                    pending.push(self.root.join(named));
                }
            }
        }
    }

    /// Its programs, by the paths that code imports them by.
    fn modules(&self) -> HashMap<PathBuf, &'a Path> {
        let programs = self
            .held
            .iter()
            .filter(|file| programs::has_extension(file));
        programs
            .map(|&file| (file.with_extension(""), file))
            .collect()
    }

    fn named_in(&self, file: &Path, modules: &HashMap<PathBuf, &'a Path>) -> Vec<&'a Path> {
        let bytes = self.files.read(file).unwrap_or_default();
        let is_program = programs::is_program(file, &bytes);
        let is_json = file.extension().is_some_and(|ending| ending == "json");
        // A package's manifest names its tests and its build.
        if !(is_program || is_markdown(file) || is_json) || file.ends_with("package.json") {
            return Vec::new();
        }
        let text = text::from_bytes(&bytes);
        let mut named = Vec::new();
        for path in plugin_parts::named_in(&text).into_iter().map(Path::new) {
            // A program may load those beside it.
            let folder = path.parent().filter(|_| programs::has_extension(path));
            named.extend(self.under(path));
            named.extend(
                folder
                    .into_iter()
                    .flat_map(|folder| self.under(folder))
                    .filter(|beside| !is_markdown(beside) && !unrun::is_test(beside)),
            );
        }
        for word in text.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c)) {
            for path in self.readings(word.trim_end_matches('.'), file) {
                // A page that is named with no anchor may be the user's.
                let exact = self
                    .held
                    .get(path.as_path())
                    .filter(|_| !is_markdown(&path) || word.starts_with("../"));
                named.extend(exact.or(modules.get(&path).filter(|_| is_program)));
            }
        }
        named.retain(|file| !file.ends_with("README.md"));
        named
    }

    /// What a `word` in `file` may stand for, from the plugin's top: a path from there or from the
    /// file, the same after a variable, or a module's dotted name.
    fn readings(&self, word: &str, file: &Path) -> Vec<PathBuf> {
        if !word.contains(['/', '.']) {
            return Vec::new();
        }
        let other = match word.split_once('/') {
            Some((_, past_variable)) => past_variable.to_owned(),
            None => word.replace('.', "/"),
        };
        let mut readings = Vec::new();
        for base in [self.root, file.parent().unwrap_or(self.root)] {
            for path in [word, &other] {
                let whole = paths::join(base, Path::new(path));
                readings.extend(whole.strip_prefix(self.root).map(Path::to_owned));
            }
        }
        readings
    }

    /// The files at or under `place`, unless that is the top.
    fn under(&self, place: &Path) -> Vec<&'a Path> {
        let place = paths::join(Path::new(""), place);
        let from_there = self
            .held
            .range::<Path, _>((Bound::Included(place.as_path()), Bound::Unbounded))
            .copied();
        from_there
            .take_while(|file| place != Path::new("") && file.starts_with(&place))
            .collect()
    }
}

/// `relative` is from a plugin's top.
pub fn serves_authors(relative: &Path) -> bool {
    AUTHORS_FOLDERS
        .iter()
        .any(|folder| relative.starts_with(folder))
}

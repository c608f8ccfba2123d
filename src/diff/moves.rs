//! Files that only moved. What they may do is neither gained nor lost.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::files::{Sides, content};
use super::report::{Change, FileChange, Powers};
use crate::fs::{Files, paths};
use crate::powers::{Kind, Power};

/// The files with powers that one path lost and another gained, with the same content.
pub struct Moves {
    /// The earlier path, by that of today. Both are as reports spell them.
    sources: HashMap<String, String>,
    /// What the files had at their earlier paths. A script's value is its path, and is left empty.
    had: HashSet<(String, Kind, String)>,
}

impl Moves {
    /// Among `all` the changes of a run, since a file may move from one skill to another.
    pub fn among(sides: &Sides<'_>, all: &[&mut Powers]) -> Self {
        let whole = |shown: &str| paths::join(&sides.scope.cwd, Path::new(shown));
        let lost = || all.iter().flat_map(|powers| &powers.lost);
        let mut gone = HashMap::new();
        for path in BTreeSet::from_iter(lost().map(|power| &power.path)) {
            if !sides.disk.is_file(&whole(path)) {
                gone.extend(content(sides.commit, &whole(path)).map(|bytes| (bytes, path)));
            }
        }
        let gained = all.iter().flat_map(|powers| &powers.gained);
        let mut sources = HashMap::new();
        for path in BTreeSet::from_iter(gained.map(|power| &power.path)) {
            if !gone.is_empty()
                && !sides.commit.is_file(&whole(path))
                && let Some(&source) =
                    content(sides.disk, &whole(path)).and_then(|bytes| gone.get(&bytes))
            {
                sources.insert(path.clone(), source.clone());
            }
        }
        let had = lost().map(|power| key(&power.path, power)).collect();
        Self { sources, had }
    }

    /// Takes out of `powers` what only moved, and the commands that only follow it.
    pub fn cancel(&self, powers: &mut Powers) {
        if self.sources.is_empty() {
            return;
        }
        let moved: HashSet<&String> = self.sources.values().collect();
        powers.gained.retain(|power| !self.came_along(power));
        powers.lost.retain(|power| !moved.contains(&power.path));

        let gained = &mut powers.gained;
        powers.lost.retain(|old| {
            let follower = gained.iter().position(|new| self.only_follows(old, new));
            follower.map(|at| gained.remove(at)).is_none()
        });
    }

    /// Says where a file that came from another skill or plugin was, since it gains no power.
    pub fn mark(&self, file: &mut FileChange) {
        if let Some(source) = self.sources.get(&file.path) {
            file.change = Change::Renamed;
            file.from = Some(source.clone());
        }
    }

    fn came_along(&self, power: &Power) -> bool {
        let Some(source) = self.sources.get(&power.path) else {
            return false;
        };
        // A host is given once, and so its loss may have been put down to another file, or to none.
        let script = (source.clone(), Kind::Script, String::new());
        self.had.contains(&key(source, power))
            || (power.kind == Kind::Host && self.had.contains(&script))
    }

    /// Whether `new` is the command or the grant `old`, with the new path of a file that moved.
    fn only_follows(&self, old: &Power, new: &Power) -> bool {
        let is_command = !matches!(old.kind, Kind::Script | Kind::Host);
        is_command
            && (old.kind, &old.when) == (new.kind, &new.when)
            && self.sources.iter().any(|(today, earlier)| {
                let (earlier, today) = past_common_folders(earlier, today);
                old.value.replace(earlier, today) == new.value
            })
    }
}

fn key(path: &str, power: &Power) -> (String, Kind, String) {
    let value = match power.kind {
        Kind::Script => String::new(),
        _ => power.value.clone(),
    };
    (path.to_owned(), power.kind, value)
}

fn past_common_folders<'a>(mut one: &'a str, mut other: &'a str) -> (&'a str, &'a str) {
    while let (Some(own), Some(others)) = (one.split_once('/'), other.split_once('/'))
        && own.0 == others.0
    {
        (one, other) = (own.1, others.1);
    }
    (one, other)
}

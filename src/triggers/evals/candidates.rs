//! Finding the files that may hold trigger cases, on disk or in a commit.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crate::catalog;
use crate::fs::{FileKind, Files, paths};
use crate::scope::{Configs, Scope};
use crate::workspace::search::Found;
use crate::workspace::{BODY, Bundle, Folders, Form};

/// The folder, at or above the skills, that holds files by a skill's name.
const EVALS: &str = "evals";
/// What a file's name may have around the name of its skill.
const AFFIXES: [&str; 7] = [
    "trigger", "triggers", "eval", "evals", "cases", "tests", "queries",
];
const SEPARATORS: [char; 3] = ['-', '_', '.'];

/// The JSON files in some skills, and in the `evals` folders above them.
#[derive(Default)]
pub struct Candidates {
    pub files: Vec<Candidate>,
    /// The folders that could not be listed, each with the cause.
    pub unlisted: Vec<(PathBuf, String)>,
}

/// A file that may hold trigger cases.
pub struct Candidate {
    pub file: PathBuf,
    /// From the skill's folder, or from the folder that holds `evals`.
    relative: PathBuf,
    /// The body of the skill in whose folder it is, as reports show it.
    pub host: Option<String>,
}

impl Candidates {
    /// Those of the skills that were `found`, less what the `configs` exclude.
    pub fn of(files: &dyn Files, scope: &Scope, configs: &Configs, found: &Found) -> Self {
        let mut candidates = Self::default();
        let mut above = BTreeSet::new();
        for skill in found.skills() {
            let location = catalog::listed_location(files, skill);
            let mut outer = location.folder.ancestors();
            if location.form != Form::Flat {
                outer.next();
                if !location.is_alone {
                    let host = scope.show(&location.path());
                    candidates.add(files, &location.folder, Some(&host));
                }
            }
            above.extend(outer);
        }
        for folder in above {
            let evals = folder.join(EVALS);
            if (folder.starts_with(&scope.extent.project) || scope.extent.covers(folder))
                && files
                    .kind(&evals)
                    .is_ok_and(|kind| kind == FileKind::Folder)
            {
                candidates.add(files, &evals, None);
            }
        }
        let mut seen = HashSet::new();
        candidates
            .files
            .retain(|one| !configs.excludes(&one.file) && seen.insert(one.file.clone()));
        candidates
            .unlisted
            .retain(|(folder, _)| !configs.excludes(folder));
        candidates
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.unlisted.is_empty()
    }

    /// `top` is the folder of the skill `host`, or else an `evals` folder.
    fn add(&mut self, files: &dyn Files, top: &Path, host: Option<&str>) {
        let bundle = Bundle::of(&Folders::new(files), top, Path::new(BODY));
        for (folder, cause) in bundle.unlisted {
            self.unlisted.push((top.join(folder), cause));
        }
        for below in bundle.files {
            let extension = below.extension().unwrap_or_default();
            if extension.eq_ignore_ascii_case("json") {
                self.files.push(Candidate {
                    file: top.join(&below),
                    relative: match host {
                        Some(_) => below,
                        None => Path::new(EVALS).join(below),
                    },
                    host: host.map(str::to_owned),
                });
            }
        }
    }
}

impl Candidate {
    pub fn mentions(&self, word: &str) -> bool {
        paths::show(&self.relative).to_lowercase().contains(word)
    }

    /// What in its path may be the name of a skill, the innermost first.
    pub fn names(&self) -> Vec<String> {
        let stem = paths::show(self.relative.file_stem().unwrap_or_default());
        let mut names = vec![stem.clone(), without_affixes(&stem).to_owned()];
        let folders = self.relative.parent().unwrap_or(Path::new(""));
        names.extend(folders.iter().rev().map(paths::show));
        names.retain(|name| !AFFIXES.contains(&name.as_str()));
        names
    }
}

/// `tidy`, of `tidy.trigger-evals` or `triggers_tidy`.
fn without_affixes(mut stem: &str) -> &str {
    while let Some((rest, last)) = stem.rsplit_once(SEPARATORS)
        && AFFIXES.contains(&last)
    {
        stem = rest;
    }
    while let Some((first, rest)) = stem.split_once(SEPARATORS)
        && AFFIXES.contains(&first)
    {
        stem = rest;
    }
    stem
}

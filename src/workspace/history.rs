//! What git knows of a path that is not there. Commits are read only for a dead reference.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::Workspace;
use crate::exit::Answer;
use crate::fs::paths;
use crate::git::{Id, Removals};

/// How many renames one path is followed through.
const MOST_RENAMES: usize = 20;

/// The repositories whose past has been asked about.
#[derive(Default)]
pub struct Histories {
    /// The version that the workspace is of. `None` is the working tree.
    pub commit: Option<Id>,
    opened: super::Cache<PathBuf, Mutex<Answer<Removals>>>,
    /// The top of the checkout that holds each folder.
    tops: super::Cache<OsString, Option<PathBuf>>,
    /// Why some of it could not be read.
    gaps: Mutex<BTreeSet<String>>,
}

/// The proof that a path was here.
#[derive(Clone)]
pub struct Gone {
    /// The one that took it away. `None` where that is not committed yet.
    commit: Option<Id>,
    /// Where it is today, if its renames can be followed there.
    pub now_at: Option<PathBuf>,
}

impl Gone {
    /// `in 1a2b3c4`.
    pub fn when(&self) -> String {
        match self.commit {
            Some(commit) => format!("in {}", commit.to_hex_with_len(7)),
            None => "since the last commit".to_owned(),
        }
    }
}

impl Workspace {
    /// How `path` ceased to be, if it was ever committed or its folder was renamed to one that has
    /// it. One that git ignores may be made again.
    pub fn gone(&self, path: &Path) -> Option<Gone> {
        if let Some(to) = self.files.destination(path) {
            return Some(Gone {
                commit: None,
                now_at: Some(to),
            });
        }
        let own = self.removal_of(path);
        if own.as_ref().is_some_and(|gone| gone.now_at.is_some()) {
            return own;
        }
        let mut lost_folders = path
            .ancestors()
            .skip(1)
            .take_while(|folder| !self.exists(folder));
        let with_its_folder = lost_folders.find_map(|folder| {
            let gone = self.removal_of(folder)?;
            let file = gone.now_at?.join(path.strip_prefix(folder).ok()?);
            self.exists(&file).then_some(Gone {
                now_at: Some(file),
                ..gone
            })
        });
        with_its_folder.or(own)
    }

    fn removal_of(&self, path: &Path) -> Option<Gone> {
        self.with_history(path, |removals, top| {
            if removals.is_shallow() {
                self.note_gap("this clone is shallow; `git fetch --unshallow` gets the rest");
            }
            let Some(first) = removals.removal(&paths::relative(path, top))? else {
                return Ok(None);
            };
            let mut next = first.to;
            for _ in 0..MOST_RENAMES {
                match &next {
                    Some(path)
                        if !self.exists(&top.join(path))
                            && self.files.destination(&top.join(path)).is_none() =>
                    {
                        next = removals.removal(path)?.and_then(|later| later.to)
                    }
                    _ => break,
                }
            }
            let now_at = next
                .map(|path| top.join(path))
                .map(|path| self.files.destination(&path).unwrap_or(path))
                .filter(|path| self.exists(path));
            Ok(Some(Gone {
                commit: first.commit,
                now_at,
            }))
        })?
        .filter(|_| !self.exists(path) && !self.is_ignored(path))
    }

    /// The tracked files that have the last name of `path`.
    pub fn namesakes(&self, path: &Path) -> Vec<PathBuf> {
        self.tracked_ending_in(path, Path::new(path.file_name().unwrap_or_default()))
    }

    /// The tracked files whose paths have that `ending`, in the repository that holds `path`.
    pub fn tracked_ending_in(&self, path: &Path, ending: &Path) -> Vec<PathBuf> {
        let found = self.with_history(path, |removals, top| {
            let files = removals.namesakes(ending.file_name().unwrap_or_default())?;
            Ok(files
                .iter()
                .filter(|file| file.ends_with(ending))
                .map(|file| top.join(file))
                .filter(|file| self.exists(file))
                .collect())
        });
        found.unwrap_or_default()
    }

    /// A sentence for each reason why history that was needed could not be read.
    pub fn history_gaps(&self) -> Vec<String> {
        let gaps = self
            .histories
            .gaps
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let sentence =
            |gap| format!("Whether a path or a name that leads nowhere was once here: {gap}.");
        gaps.iter().map(sentence).collect()
    }

    fn note_gap(&self, gap: &str) {
        let gaps = self.histories.gaps.lock();
        gaps.unwrap_or_else(PoisonError::into_inner)
            .insert(gap.to_owned());
    }

    /// The top of the checkout that holds `folder`.
    pub(super) fn checkout_of(&self, folder: &Path) -> Arc<Option<PathBuf>> {
        self.histories
            .tops
            .get(folder.into(), || match paths::is_checkout_root(folder) {
                true => Some(folder.to_owned()),
                false => Option::clone(&*self.checkout_of(folder.parent()?)),
            })
    }

    /// Asks the repository that holds `path`, given with its top.
    fn with_history<T>(
        &self,
        path: &Path,
        ask: impl FnOnce(&mut Removals, &Path) -> Answer<T>,
    ) -> Option<T> {
        let top = self.checkout_of(path.parent()?);
        let Some(top) = top.as_deref() else {
            // A path may climb out of a checkout.
            if self.checkout_of(&self.extent.project).is_none()
                || path.starts_with(&self.extent.project)
            {
                self.note_gap("there is no git history");
            }
            return None;
        };
        let commit = self.histories.commit.filter(|_| top == self.extent.project);
        let opened = self
            .histories
            .opened
            .get(top.to_owned(), || Mutex::new(Removals::of(top, commit)));
        let mut opened = opened.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = opened
            .as_mut()
            .map_err(|refusal| refusal.clone())
            .and_then(|removals| ask(removals, top));
        answer
            .inspect_err(|refusal| self.note_gap(&refusal.reason))
            .ok()
    }
}

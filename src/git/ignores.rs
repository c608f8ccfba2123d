//! What git ignores: each `.gitignore` up to the top of the checkout, and `info/exclude`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::fs::{Disk, Entry, Files, find, paths};
use crate::syntax::text;

const IGNORE_FILE: &str = ".gitignore";

/// The patterns that are in force in one folder.
#[derive(Clone, Default)]
pub struct Patterns {
    /// Outside a checkout, a `.gitignore` means nothing.
    in_checkout: bool,
    nearest: Option<Arc<PatternFile>>,
}

/// One file of patterns, and the file that it overrides.
struct PatternFile {
    /// Where its patterns start from.
    folder: PathBuf,
    matcher: Gitignore,
    outer: Option<Arc<PatternFile>>,
}

impl Patterns {
    /// Those of a folder that was just listed, given those of its parent.
    pub fn inside(&self, folder: &Path, entries: &[Entry]) -> Self {
        let patterns = match find(entries, ".git") {
            Some(_) => Self::of_checkout(folder),
            None => self.clone(),
        };
        match find(entries, IGNORE_FILE) {
            Some(_) => patterns.with_ignore_file(folder),
            None => patterns,
        }
    }

    /// Whether the last pattern that matches `path` itself ignores it.
    pub fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let mut next = &self.nearest;
        while let Some(file) = next {
            if let Ok(inside) = path.strip_prefix(&file.folder) {
                let matched = file.matcher.matched(inside, is_folder);
                if !matched.is_none() {
                    return matched.is_ignore();
                }
            }
            next = &file.outer;
        }
        false
    }

    /// A checkout takes no patterns from one around it.
    fn of_checkout(top: &Path) -> Self {
        let patterns = Self {
            in_checkout: true,
            nearest: None,
        };
        let folder = common_folder(top).unwrap_or_else(|| top.join(".git"));
        match Disk.read(&folder.join("info/exclude")) {
            Ok(bytes) => patterns.with(top, &bytes),
            Err(_) => patterns,
        }
    }

    /// A file that cannot be read ignores nothing, so more is searched and never less.
    fn with_ignore_file(self, folder: &Path) -> Self {
        if self.in_checkout
            && let Ok(bytes) = Disk.read(&folder.join(IGNORE_FILE))
        {
            return self.with(folder, &bytes);
        }
        self
    }

    fn with(self, folder: &Path, bytes: &[u8]) -> Self {
        let mut builder = GitignoreBuilder::new(".");
        for line in text::from_bytes(bytes).lines() {
            // To git, a malformed pattern is one that matches nothing.
            let _ = builder.add_line(None, &with_plain_braces(line));
        }
        let Ok(matcher) = builder.build() else {
            return self;
        };
        if matcher.is_empty() {
            return self;
        }
        let file = PatternFile {
            folder: folder.to_owned(),
            matcher,
            outer: self.nearest,
        };
        Self {
            in_checkout: true,
            nearest: Some(Arc::new(file)),
        }
    }
}

/// To git, `{a,b}` is five characters. The matcher would take it for a choice.
fn with_plain_braces(pattern: &str) -> String {
    let mut plain = String::with_capacity(pattern.len());
    let mut is_escaped = false;
    for character in pattern.chars() {
        if matches!(character, '{' | '}') && !is_escaped {
            plain.push('\\');
        }
        is_escaped = character == '\\' && !is_escaped;
        plain.push(character);
    }
    plain
}

/// The folder that a `.git` file points to, in a submodule or a linked worktree.
pub fn common_folder(top: &Path) -> Option<PathBuf> {
    let own = gix::discover::path::from_gitdir_file(&top.join(".git")).ok()?;
    match gix::discover::path::from_plain_file(&own.join("commondir")) {
        Some(Ok(common)) => Some(own.join(common)),
        _ => Some(own),
    }
}

/// Answers for paths that no walk has led to. Each folder's patterns are read once.
#[derive(Default)]
pub struct Ignores {
    folders: Mutex<HashMap<PathBuf, Standing>>,
}

/// What git makes of one folder.
#[derive(Clone, Default)]
struct Standing {
    patterns: Patterns,
    /// By a pattern of its own, or of a folder above it.
    is_ignored: bool,
}

impl Ignores {
    /// The patterns in force in `folder`.
    pub fn patterns_in(&self, folder: &Path) -> Patterns {
        self.standing(folder).patterns
    }

    /// Whether a pattern matches `path`, or a folder above it. To git, a link is never a folder, and a
    /// checkout is no part of one around it.
    pub fn covers(&self, path: &Path) -> bool {
        let folder = self.standing(path.parent().unwrap_or(path));
        let is_folder = || path.symlink_metadata().is_ok_and(|about| about.is_dir());
        let has_patterns = folder.patterns.nearest.is_some();
        let is_matched =
            folder.is_ignored || (has_patterns && folder.patterns.ignore(path, is_folder()));
        is_matched && !path.join(".git").exists()
    }

    /// Whether the user's own ignore file matches `file`. No search heeds that, so that every
    /// machine gives one answer.
    pub fn user_covers(file: &Path) -> bool {
        paths::checkout_root(file).is_some_and(|top| {
            let (patterns, _) = GitignoreBuilder::new(top).build_global();
            let inside = file.strip_prefix(top).unwrap_or(file);
            !patterns.is_empty()
                && patterns
                    .matched_path_or_any_parents(inside, false)
                    .is_ignore()
        })
    }

    /// Whether a pattern matches `file`, or a folder on the way to it from `top`.
    pub fn covers_below(&self, top: &Path, file: &Path) -> bool {
        let mut way = file.ancestors().take_while(|path| *path != top);
        way.any(|path| {
            let patterns = self.patterns_in(path.parent().unwrap_or(path));
            patterns.ignore(path, path != file)
        })
    }

    fn standing(&self, folder: &Path) -> Standing {
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let mut standing = Standing::default();
        let mut unread = Vec::new();
        for above in folder.ancestors() {
            if let Some(known) = folders.get(above) {
                standing = known.clone();
                break;
            }
            if above.join(".git").exists() {
                standing.patterns = Patterns::of_checkout(above).with_ignore_file(above);
                folders.insert(above.to_owned(), standing.clone());
                break;
            }
            unread.push(above);
        }
        for below in unread.into_iter().rev() {
            standing.is_ignored |= standing.patterns.ignore(below, true);
            standing.patterns = standing.patterns.with_ignore_file(below);
            folders.insert(below.to_owned(), standing.clone());
        }
        standing
    }
}

//! Paths that a skill's text refers to: where each starts, and whether a file is there.

mod illustration;
pub mod lookalike;
mod retarget;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub use self::illustration::{
    is_copied, is_for_the_agent, is_illustration, is_listing, is_readme, is_sample, is_stand_in,
    teaches_plugins, teaches_skills, titles_listing,
};
pub use self::retarget::{in_link, in_mentions, is_safe_to_write, may_follow, new_path};
use crate::agent::claude_code::variables::{PLUGIN_ROOT_PREFIX, PROJECT_DIR, SKILL_DIR_PREFIXES};
use crate::format::clip;
use crate::fs::paths;
use crate::syntax::{Document, english};
use crate::words;
use crate::workspace::{Item, Lookup, is_markdown};

/// How many characters of a path a message shows.
pub const PATH_SHOWN: usize = 120;
pub const HOW_TO_FIX_DANGLING: &str =
    "Point the symbolic link at something that exists, or put the file in its place.";
/// Longer text is not taken for a path. In bytes.
const LONGEST_PATH: usize = 1024;
/// These mark a URL, a glob or a placeholder.
const PATTERN_MARKS: [char; 12] = ['<', '>', '{', '}', '[', ']', '$', '*', '|', ':', '…', '\\'];
/// How many folders above a skill are tried as the start of a path.
const FOLDERS_ABOVE: usize = 7;
/// How many bundled files are searched for one with the name of a missing file.
const NAMESAKES_SEARCHED: usize = 1000;

/// A path as written, split into where it starts and the rest.
pub struct Target<'a> {
    pub path: &'a str,
    /// Set where a variable, or the skill's own place spelled out, says where the path starts.
    pub base: Option<PathBuf>,
}

impl<'a> Target<'a> {
    /// `None` for whatever cannot be checked: URLs, absolute paths and placeholders.
    pub fn of(item: &Item<'_>, written: &'a str) -> Option<Self> {
        let (path, base) = if let Some(path) = past_skill_folder(item, written) {
            (
                path,
                Some(Some(item.folder()).filter(|_| item.location.is_skill())?),
            )
        } else if let Some(path) = written.strip_prefix(PLUGIN_ROOT_PREFIX) {
            (path, Some(item.location.plugin_root()?))
        } else if let Some(path) = past_project_folder(written) {
            (path, Some(item.location.project()?))
        } else {
            (written, None)
        };
        if !is_plain_relative_path(path) {
            return None;
        }
        let base = base.map(Path::to_owned);
        Some(Self { path, base })
    }

    /// The best answer among the places that a reader would try, and the folder that gave it:
    /// beside the file, then in each folder up to the skill's.
    pub fn look_up(&self, item: &Item<'_>, document: &Document) -> (Lookup, PathBuf) {
        if let Some(base) = &self.base {
            return (item.folders.look_up(base, self.path), base.clone());
        }
        let file = item.path_of(document);
        let beside = file.parent().unwrap_or(Path::new(""));
        let mut best = item.folders.look_up(beside, self.path);
        let mut best_base = beside.to_owned();
        if matches!(best, Lookup::Found(_)) {
            return (best, best_base);
        }
        let above = beside
            .ancestors()
            .take_while(|folder| folder.starts_with(item.folder()));
        let own_folders = above
            .map(Path::to_owned)
            .chain([item.location.folder.clone()]);
        // Resolving links is slow, so it waits until the other places have failed.
        let behind_link = std::iter::once_with(|| real_parent(item, &file)).flatten();
        for base in own_folders.chain(behind_link) {
            if base == beside {
                continue;
            }
            let answer = item.folders.look_up(&base, self.path);
            if matches!(answer, Lookup::Found(_)) {
                return (answer, base);
            }
            if best == Lookup::Missing {
                best = answer;
                best_base = base;
            }
        }
        (best, best_base)
    }

    /// The same, but a file that git ignores is not found by a page that git takes.
    pub fn look_up_in_clone(&self, item: &Item<'_>, document: &Document) -> Lookup {
        let (lookup, base) = self.look_up(item, document);
        let workspace = item.workspace;
        let is_only_here = matches!(lookup, Lookup::Found(_))
            && workspace.is_ignored(&paths::join(&base, Path::new(self.path)))
            && !workspace.is_ignored(&item.path_of(document));
        if is_only_here {
            Lookup::Ignored
        } else {
            lookup
        }
    }

    /// Its folders and its file, less `.` and `..`.
    pub fn names(&self) -> Vec<&'a OsStr> {
        let names = Path::new(self.path).iter();
        names.filter(|name| *name != "." && *name != "..").collect()
    }

    pub fn first_folder(&self) -> Option<&str> {
        let (first, _) = self.path.trim_start_matches("./").split_once('/')?;
        Some(first)
    }

    /// Whether it starts where any project may have files: at its top, in a hidden folder, or in one
    /// such as `docs`.
    pub fn is_of_any_project(&self) -> bool {
        self.first_folder().is_none_or(|first| {
            first.starts_with('.') && first != ".." || words::PROJECT_FOLDERS.contains(&first)
        })
    }

    /// Whether a shipped item's path starts in a hidden folder, where its user may install it.
    pub fn may_be_an_install(&self, item: &Item<'_>) -> bool {
        item.location.project().is_none()
            && self
                .first_folder()
                .is_some_and(|first| first.starts_with('.'))
    }

    pub fn is_page_or_script(&self) -> bool {
        is_markdown(Path::new(self.path)) || super::scripts::may_be_script(self.path)
    }

    pub fn starts_in_usual_folder(&self) -> bool {
        self.first_folder()
            .is_some_and(|first| words::USUAL_FOLDERS.contains(&first))
    }

    /// Whether the path is right from a folder above the skill, such as the plugin's root or the
    /// project's.
    pub fn is_elsewhere(&self, item: &Item<'_>) -> bool {
        self.start_above(item).is_some()
    }

    /// The nearest folder above the item from which the path is right.
    pub fn start_above<'s>(&self, item: &'s Item<'_>) -> Option<&'s Path> {
        self.folders_above(item)
            .find(|folder| item.workspace.exists(&folder.join(self.path)))
    }

    /// Every folder from which a reader may take the path, the nearest first.
    pub fn starts(&self, item: &Item<'_>, document: &Document) -> Vec<PathBuf> {
        if let Some(base) = &self.base {
            return vec![base.clone()];
        }
        let mut starts = vec![item.folder_of(document), item.folder().to_owned()];
        starts.dedup();
        // A name alone is not looked for in the project.
        starts.extend(
            self.folders_above(item)
                .filter(|_| self.first_folder().is_some())
                .map(Path::to_owned),
        );
        starts
    }

    fn folders_above<'s>(&self, item: &'s Item<'_>) -> impl Iterator<Item = &'s Path> + use<'s> {
        let is_open = self.base.is_none() && !self.path.starts_with("../");
        let above =
            item.location
                .folder
                .ancestors()
                .skip(1)
                .take(if is_open { FOLDERS_ABOVE } else { 0 });
        above.take_while(|folder| item.checkout().is_none_or(|top| folder.starts_with(top)))
    }
}

/// Whether `document` is the body, or a page that is written for an agent to act on.
pub fn is_instructions(item: &Item<'_>, document: &Document) -> bool {
    item.is_body(document) || (is_for_the_agent(document) && !is_copied(document))
}

/// `written` less an anchor, a line's number or a test's name, and less the marks around it.
pub fn without_place(written: &str) -> &str {
    let path = written
        .split('#')
        .next()
        .unwrap_or_default()
        .trim_start_matches(['[', '*'])
        .trim_end_matches([']', '!', '?', '\\']);
    let path = if written.starts_with('*') {
        path.trim_end_matches('*')
    } else {
        path
    };
    match path.split_once(':') {
        Some((file, place))
            if file.contains('.') && !file.contains('{') && !place.contains('/') =>
        {
            file
        }
        _ => path,
    }
}

/// Whether `written` has the form of a file, or of a folder in a folder. `and/or` has neither.
pub fn may_name_a_file(written: &str) -> bool {
    match written.rsplit_once('/') {
        None => written.starts_with('@') && written.ends_with(".md"),
        Some((folder, "")) => folder.trim_start_matches(['.', '/']).contains('/'),
        Some((_, name)) => {
            name.rsplit_once('.').is_some_and(|(stem, ending)| {
                !stem.is_empty() && ending.starts_with(char::is_alphabetic)
            }) || (written.starts_with('$') && super::scripts::may_be_script(written))
        }
    }
}

/// The rest of a path that starts at the project's top: by the variable, or as `@` attaches a file.
fn past_project_folder(written: &str) -> Option<&str> {
    let attached = written
        .strip_prefix('@')
        .filter(|path| path.starts_with('.') || path.ends_with(".md"));
    let variable = written
        .strip_prefix('$')
        .map(|rest| rest.trim_start_matches('{'))
        .and_then(|rest| rest.strip_prefix(PROJECT_DIR));
    attached.or_else(|| variable?.trim_start_matches(['}', '"']).strip_prefix('/'))
}

/// The rest of a path that starts at the skill's folder: by a variable, or spelled out as in
/// `.claude/skills/tidy/`.
fn past_skill_folder<'a>(item: &Item<'_>, written: &'a str) -> Option<&'a str> {
    for prefix in SKILL_DIR_PREFIXES {
        if let Some(rest) = written.strip_prefix(prefix) {
            return Some(rest);
        }
    }
    let (owner, rest) = written.split_once("/skills/")?;
    let is_dot_folder = owner.trim_start_matches("./").starts_with('.')
        && !matches!(owner, "." | "..")
        && !owner.starts_with("../");
    if !is_dot_folder {
        return None;
    }
    rest.strip_prefix(&item.location.name())?.strip_prefix('/')
}

fn is_plain_relative_path(path: &str) -> bool {
    if path.is_empty() || path.len() > LONGEST_PATH {
        return false;
    }
    let starts_elsewhere = path.starts_with(['/', '~', '@', '%', '!']) || path.starts_with("www.");
    let is_pattern = path.contains(PATTERN_MARKS) || path.contains("...");
    !starts_elsewhere && !is_pattern
}

/// The folder that holds `file`, once links are resolved.
fn real_parent(item: &Item<'_>, file: &Path) -> Option<PathBuf> {
    let real = item.workspace.real_path(file)?;
    Some(real.parent()?.to_owned())
}

/// Whether the path passes through a folder in which skills keep what they work from.
pub fn is_material(path: &str) -> bool {
    path.split('/')
        .any(|name| words::USUAL_FOLDERS.contains(&name))
}

/// Whether a user's project often has a document of this name.
pub fn is_project_document(path: &Path) -> bool {
    let stem = paths::show(path.file_stem().unwrap_or_default());
    english::is_any(&stem, words::PROJECT_DOCUMENTS)
}

/// What is wrong with a path that leads to an entry, but not to a file on every system: the
/// message and the fix.
pub fn near_miss(lookup: &Lookup, path: &str) -> Option<(String, String)> {
    let shown = clip(path, PATH_SHOWN);
    match lookup {
        Lookup::OtherCase(spelling) => Some((
            format!(
                "the file is spelled `{spelling}`, so `{shown}` is not found wherever letter case \
                 counts, as on Linux"
            ),
            format!("Write `{spelling}`."),
        )),
        Lookup::OtherForm => Some((
            format!(
                "the file's name is in another Unicode normal form than `{shown}`, which macOS \
                 overlooks and Linux does not"
            ),
            "Save the name and this text in one form, NFC.".to_owned(),
        )),
        Lookup::Dangling => Some((
            format!("`{shown}` leads to a dangling symbolic link, so an agent finds nothing there"),
            HOW_TO_FIX_DANGLING.to_owned(),
        )),
        Lookup::Found(_) | Lookup::Ignored | Lookup::Missing | Lookup::Unknown => None,
    }
}

/// The message and the fix for a `path` to a file that git ignores.
pub fn in_no_clone(path: &str) -> (String, String) {
    let shown = clip(path, PATH_SHOWN);
    (
        format!("git ignores `{shown}`, so an agent in any other clone finds nothing there"),
        "Add it with `git add --force`, or take it out of .gitignore.".to_owned(),
    )
}

/// Whether the path ends at one of the skill's references that is a dangling link. That file has a
/// finding of its own.
pub fn is_dangling_reference(item: &Item<'_>, lookup: &Lookup, path: &str) -> bool {
    *lookup == Lookup::Dangling
        && item
            .document(Path::new(path.trim_start_matches("./")))
            .is_some()
}

/// A bundled file with the name of the `missing` one.
pub fn namesake<'a>(item: &'a Item<'_>, document: &Document, missing: &str) -> Option<&'a PathBuf> {
    let name = Path::new(missing).file_name();
    let mut files = item.bundle().files.iter().take(NAMESAKES_SEARCHED);
    files.find(|file| file.file_name() == name && **file != document.path)
}

/// Whether a fence of this language holds commands for a Unix shell.
pub fn is_shell(language: &str) -> bool {
    matches!(language, "sh" | "bash" | "shell" | "zsh" | "console")
}

//! Which files `--fix` may write, given the links that lead to them.

use std::path::{Path, PathBuf};

use crate::fs::links::Route;
use crate::fs::{Disk, Files, atomic, paths};
use crate::scope::Scope;
use crate::workspace::Location;

const IN_GIT: &str = "it is in .git";
const NOT_ON_DISK: &str = "git did not write it, or the link to it, to the disk";
const NOT_THE_PROJECTS: &str = "a link leads to it, and it is none of the project's own files";
const HARD_LINKED: &str =
    "it has other hard links, which a fix would either change too or split from it";
const NOT_TEXT: &str = "it is not UTF-8 text";
const LEAVES_CHECKOUT: &str = "a link leads to it from inside a checkout that it is no part of; \
    give its real path to have it fixed";
const LEAVES_PROJECT: &str =
    "a link leads to it, and it is outside the project; give its real path to have it fixed";

/// Why the file `real` must not be written. It is at the path `inside` the skill that has these
/// `locations`.
pub fn objection(
    scope: &Scope,
    locations: &[Location],
    inside: &Path,
    real: &Path,
) -> Option<&'static str> {
    if real.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
        return Some(IN_GIT);
    }
    // A skill's own path comes first, but it may be known only because a link led there.
    let mut asked_for = locations.iter();
    let location = asked_for
        .find(|location| scope.extent.covers(&location.path()))
        .or(locations.first())?;
    let way = Way {
        scope,
        location,
        reached: location.folder.join(inside),
        real,
    };
    way.escape()
        .or_else(|| atomic::is_hard_linked(real).then_some(HARD_LINKED))
        .or_else(|| (!is_text(real)).then_some(NOT_TEXT))
}

/// Any other file could not be written back as it was.
fn is_text(file: &Path) -> bool {
    Disk.read(file)
        .is_ok_and(|bytes| std::str::from_utf8(&bytes).is_ok())
}

/// How a run came to a file.
struct Way<'a> {
    scope: &'a Scope,
    location: &'a Location,
    /// The file, with no link resolved.
    reached: PathBuf,
    real: &'a Path,
}

impl Way<'_> {
    /// Whoever wrote a checkout chose its links, so each is held to the checkout that it is in.
    fn escape(&self) -> Option<&'static str> {
        let files = &self.scope.files;
        let route = Route::of(&self.reached, &|link| files.read_link(link));
        let Some(route) = route.ok().filter(|route| self.is_the_file(&route.end)) else {
            return Some(NOT_ON_DISK);
        };
        if route.links.is_empty() || self.is_named() {
            return None;
        }
        let users_folder = self.users_skills_folder();
        for link in route.links {
            match link.parent().and_then(paths::checkout_root) {
                Some(top) if users_folder.is_some_and(|folder| folder.starts_with(top)) => {}
                Some(top) if !self.real.starts_with(top) => return Some(LEAVES_CHECKOUT),
                None if users_folder.is_none() && !self.stays_in_scope(&link) => {
                    return Some(LEAVES_PROJECT);
                }
                _ => {}
            }
        }
        // The diff would show its text.
        let is_private = users_folder.is_none() && !files.may_quote(&self.reached);
        is_private.then_some(NOT_THE_PROJECTS)
    }

    fn is_the_file(&self, path: &Path) -> bool {
        Disk.real_path(path).is_ok_and(|real| real == self.real)
    }

    /// The skills folder that the skill is in, if that is one of the user's own, in the home.
    fn users_skills_folder(&self) -> Option<&Path> {
        let home = Disk.real_path(self.scope.home.as_ref()?).ok()?;
        let root = self.location.root.as_ref()?;
        let holder = Disk.real_path(self.location.project()?).ok()?;
        (holder == home).then_some(&root.folder)
    }

    /// Whether a path was given for the real file, and not merely one that holds the link too.
    fn is_named(&self) -> bool {
        let mut above = self.real.ancestors();
        above.any(|path| self.scope.extent.names(path) && !self.reached.starts_with(path))
    }

    /// For a `link` that is in no checkout.
    fn stays_in_scope(&self, link: &Path) -> bool {
        let project = &self.scope.extent.project;
        if self.real.starts_with(project) || self.scope.extent.covers(self.real) {
            return true;
        }
        // A path to another place may be typed through a link, as `/tmp` is one on macOS.
        let given = self
            .reached
            .ancestors()
            .find(|path| self.scope.extent.names(path));
        !link.starts_with(project)
            && given
                .and_then(|path| Disk.real_path(path).ok())
                .is_some_and(|path| self.real.starts_with(path))
    }
}

//! From the path or the name that was typed to one skill, or to a list of those nearby.

use std::path::{Path, PathBuf};

use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::{Disk, paths};
use crate::machine::Machine;
use crate::scope;
use crate::workspace::search::{Found, Search};
use crate::workspace::{BODY, Location};

/// How many skills a refusal names.
const MOST_LISTED: usize = 12;
/// How many characters of a mistyped name are compared with those of the skills nearby.
const LONGEST_COMPARED: usize = 100;

/// A skill that is asked for by its path is reviewed whatever the config excludes.
pub fn search(starts: &[PathBuf]) -> Found {
    Search {
        files: &Disk,
        excluded: &|_| false,
    }
    .run(starts)
}

/// The skill that is `given`: by its folder, by one of its files, or by its name.
pub fn skill(machine: &Machine, given: Option<&Path>) -> Answer<Location> {
    let cwd = &machine.cwd;
    let Some(given) = given else {
        return Err(Refusal::new("no skill was named", suggest(cwd, cwd)));
    };
    let named = scope::paths_named(machine, given)?.into_iter();
    let mut found: Vec<Location> = named
        .filter_map(|path| skill_at(&scope::settle(cwd, &path)))
        .collect();
    if found.len() > 1 {
        return Err(Refusal::new(
            format!("{} skills are named {}", found.len(), paths::show(given)),
            format!("Give one of these: {}", listed(&found, cwd)),
        ));
    }
    if let Some(location) = found.pop() {
        return Ok(location);
    }
    let path = scope::settle(cwd, given);
    let given = paths::show(given);
    let reason = if path.exists() {
        format!("{given} is not a skill: it holds no {BODY}")
    } else {
        format!("{given} does not exist")
    };
    Err(Refusal::new(reason, suggest(cwd, &path)))
}

fn skill_at(path: &Path) -> Option<Location> {
    let body = path.join(BODY);
    // A body that is a broken link is still reviewed, so that the report names the cause.
    let file = if body.symlink_metadata().is_ok() {
        body
    } else if path.is_file() {
        path.to_owned()
    } else {
        return None;
    };
    search(&[file]).locations.into_iter().next()
}

/// What to give in place of `path`: the skills near it, the likeliest first.
fn suggest(cwd: &Path, path: &Path) -> String {
    let mut locations = nearby(cwd, path);
    if locations.is_empty() {
        return format!("Give a folder that holds {BODY}. There is none nearby.");
    }
    if !path.is_dir() {
        let typed = format::clip(&paths::last_name(path), LONGEST_COMPARED);
        locations.sort_by_cached_key(|location| strsim::levenshtein(&location.name(), &typed));
    }
    format!("Skills nearby: {}", listed(&locations, cwd))
}

fn listed(locations: &[Location], cwd: &Path) -> String {
    let listed = locations.iter().take(MOST_LISTED);
    let mut names: Vec<String> = listed.map(|location| path_to_type(location, cwd)).collect();
    if locations.len() > MOST_LISTED {
        names.push(format!("and {} more", locations.len() - MOST_LISTED));
    }
    names.join(", ")
}

/// The skills under `path`, or else under its parent, or else under the working directory.
fn nearby(cwd: &Path, path: &Path) -> Vec<Location> {
    for folder in path.ancestors().take(2) {
        // Never the top of the file system, which would be a search of everything.
        if folder.is_dir() && folder.parent().is_some() {
            let locations = search(&[folder.to_owned()]).locations;
            if !locations.is_empty() {
                return locations;
            }
        }
    }
    search(&[cwd.to_owned()]).locations
}

fn path_to_type(location: &Location, cwd: &Path) -> String {
    if location.is_misnamed() {
        paths::show_from(&location.path(), cwd)
    } else {
        paths::show_from(&location.folder, cwd)
    }
}

//! What to say of a dead path, and what to write in its place.

use std::path::{Path, PathBuf};

use super::proof::Proof;
use crate::agent::claude_code::variables::{PLUGIN_ROOT, SKILL_DIR};
use crate::format::clip;
use crate::fs::paths;
use crate::rules::path_refs::{self, PATH_SHOWN, Target, lookalike};
use crate::syntax::Document;
use crate::workspace::{Gone, Item, Lookup};

/// The words of a finding on one path, and its fix.
#[derive(Clone)]
pub struct Remedy {
    pub message: String,
    pub advice: String,
    /// What `--fix` puts for the whole of the path as it is written.
    pub path: Option<String>,
    /// Whether that rests on a name alone.
    pub is_guess: bool,
}

impl Remedy {
    pub fn in_words((message, advice): (String, String)) -> Self {
        Self {
            message,
            advice,
            path: None,
            is_guess: false,
        }
    }

    pub fn writing(message: String, path: String) -> Self {
        let advice = format!("Write `{}`.", clip(&path, PATH_SHOWN));
        Self {
            path: Some(path),
            ..Self::in_words((message, advice))
        }
    }

    /// For a path that is missing, on this `proof`.
    pub fn of(
        item: &Item<'_>,
        document: &Document,
        written: &str,
        target: &Target<'_>,
        proof: &Proof,
    ) -> Self {
        let to_match = |file: PathBuf| path_to(item, document, written, target, &file);
        let Proof::Gone { gone, start } = proof else {
            return Self::of_wrong_start(item, target).unwrap_or_else(|| {
                let file = lookalike::only_match(item, document, target);
                let path = file
                    .filter(|_| !is_another_plugins(item, target))
                    .and_then(to_match);
                Self::in_words(absence_words(item, target, proof)).or_only_match(path)
            });
        };
        let of_history = |from: &Path| Self::of_history(item, written, target, gone, start, from);
        let Some(file) = &gone.now_at else {
            // Outside what held a removed file, what is like it is more likely another.
            let own_folder = Some(item.folder()).filter(|_| item.location.is_skill());
            let holder = item.location.plugin_root().or(own_folder);
            let old = paths::join(start, Path::new(target.path));
            let own_match = lookalike::only_match(item, document, target).filter(|file| {
                holder.is_some_and(|holder| old.starts_with(holder) && file.starts_with(holder))
            });
            return of_history(start).or_only_match(own_match.and_then(to_match));
        };
        if target.base.is_some() || target.path.starts_with("../") {
            return of_history(start);
        }
        // What has left the folder that a plain path starts in is named from the project's top.
        let top = item.location.project().filter(|_| !file.starts_with(start));
        let remedy = of_history(top.unwrap_or(start));
        if remedy.path.is_none() {
            return remedy;
        }
        let plugin = item.location.plugin_root();
        if plugin.is_some_and(|top| top == start || !item.location.is_skill()) {
            // It only went deeper, so it needs a start. Once installed, only a skill knows its own.
            let anchored = to_match(file.clone()).filter(|_| file.ends_with(as_names(target)));
            return match anchored {
                Some(path) => Self::writing(remedy.message, path),
                None => remedy,
            };
        }
        if item.location.project() == Some(start) && is_kept_elsewhere(item, target, start, file) {
            return Self {
                path: None,
                ..remedy
            };
        }
        remedy
    }

    /// For a path that git had, from the folder `start`. The new one is given `from` that folder.
    pub fn of_history(
        item: &Item<'_>,
        written: &str,
        target: &Target<'_>,
        gone: &Gone,
        start: &Path,
        from: &Path,
    ) -> Self {
        let (shown, when) = (clip(target.path, PATH_SHOWN), gone.when());
        let Some(file) = &gone.now_at else {
            let message = format!("`{shown}` was removed {when}, so the agent finds nothing there");
            let advice = "Name what took its place, or remove the mention.";
            return Self::in_words((message, advice.into()));
        };
        let message = format!("`{shown}` was moved {when}, so the agent finds nothing there");
        let new = path_refs::new_path(written, target, file, from);
        if path_refs::may_follow(item, &paths::join(start, Path::new(target.path)), file) {
            return Self::writing(message, new);
        }
        let advice = format!(
            "It is now `{}`: name that, or remove the mention.",
            clip(&new, PATH_SHOWN)
        );
        Self::in_words((message, advice))
    }

    /// For a path that leads to an entry, but not to a file on every system.
    pub fn of_near_miss(written: &str, target: &Target<'_>, lookup: &Lookup) -> Option<Self> {
        let mut remedy = Self::in_words(path_refs::near_miss(lookup, target.path)?);
        if let Lookup::OtherCase(right) = lookup {
            remedy.path = Some(format!("{}{right}", written.strip_suffix(target.path)?));
        }
        Some(remedy)
    }

    /// If the file is in the skill and the path starts at the plugin's top, or the other way round.
    pub fn of_wrong_start(item: &Item<'_>, target: &Target<'_>) -> Option<Self> {
        let (path, root) = (target.path, item.location.plugin_root()?);
        let (folder, variable, fault) = if target.base.as_deref()? == root {
            let fault = "is in the skill's folder, but this path starts at the plugin's top";
            (item.folder(), SKILL_DIR, fault)
        } else {
            let fault = "is at the plugin's top, but this path starts in the skill's folder";
            (root, PLUGIN_ROOT, fault)
        };
        if !item.location.is_skill() || !item.folders.holds(folder, path) {
            return None;
        }
        let message = format!("`{path}` {fault}, so the agent finds nothing there");
        Some(Self::writing(message, format!("${{{variable}}}/{path}")))
    }

    /// Adds the `path` to the only match for a dead one.
    fn or_only_match(self, path: Option<String>) -> Self {
        match path {
            Some(path) => Self {
                advice: match_advice(&path),
                path: Some(path),
                is_guess: true,
                ..self
            },
            None => self,
        }
    }
}

/// Whether the path leads to a file that is or was another plugin's, from the repository's top or
/// from the folder of plugins.
fn is_another_plugins(item: &Item<'_>, target: &Target<'_>) -> bool {
    let (Some(own), Some(top)) = (item.location.plugin_root(), item.checkout()) else {
        return false;
    };
    let holder = own
        .parent()
        .filter(|holder| holder.starts_with(top) && !target.path.starts_with("../"));
    let mut starts = [Some(top), holder].into_iter().flatten();
    starts.any(|start| {
        let path = start.join(as_names(target));
        let beside = path
            .ancestors()
            .find(|folder| folder.parent() == own.parent());
        beside.is_some_and(|other| {
            other != own
                && (item.workspace.plugin_at(other).is_some()
                    || item.workspace.gone(&path).is_some())
        })
    })
}

fn as_names<'a>(target: &Target<'a>) -> &'a Path {
    Path::new(target.path.trim_start_matches("./"))
}

/// Whether a path that has `moved` in the project is still right from another of its folders, such
/// as a template's. The text may be about either.
fn is_kept_elsewhere(item: &Item<'_>, target: &Target<'_>, top: &Path, moved: &Path) -> bool {
    // Git tracks files, so a folder is known by those in it.
    let listing = item.folders.list(moved);
    let entries = listing.iter().flat_map(|listing| &listing.entries);
    let inside = entries.map(|entry| as_names(target).join(&entry.name));
    let mut endings = inside.chain([as_names(target).to_owned()]);
    endings.any(|ending| {
        let files = item
            .workspace
            .tracked_ending_in(&top.join(&ending), &ending);
        files.iter().any(|file| !file.starts_with(moved))
    })
}

/// The fix for a dead path that has one match, at `path`.
pub fn match_advice(path: &str) -> String {
    format!(
        "The one file like it is `{}`: write that.",
        clip(path, PATH_SHOWN)
    )
}

/// The path to `file`, in place of the dead one that is `written`.
pub fn path_to(
    item: &Item<'_>,
    document: &Document,
    written: &str,
    target: &Target<'_>,
    file: &Path,
) -> Option<String> {
    let location = item.location;
    let is_expanded = item.is_body(document) && item.agent.expands_body;
    let from_variable =
        |name: &str, folder: &Path| format!("${{{name}}}/{}", paths::show_from(file, folder));
    let inside = file
        .strip_prefix(item.folder())
        .ok()
        .filter(|_| location.is_skill());
    let is_respelled = lookalike::respelled(item, document, target).as_deref() == Some(file);
    let start = match (&target.base, inside) {
        (Some(base), _) => base.clone(),
        // A file that is linked from elsewhere is written where it really lies.
        _ if target.path.starts_with("../") => {
            let page = item.path_of(document);
            let real = match location.file_is_link {
                true => item.workspace.real_path(&page),
                false => None,
            };
            real.unwrap_or(page).with_file_name("")
        }
        _ if is_respelled => file.ancestors().nth(target.names().len())?.to_owned(),
        // One that spelled out the way to the skill was not meant to start in it.
        (_, Some(inside))
            if is_expanded && Path::new(target.path).iter().count() > inside.iter().count() + 1 =>
        {
            return Some(from_variable(SKILL_DIR, item.folder()));
        }
        (_, Some(_)) => item.folder().to_owned(),
        (_, None) => match location.plugin_root() {
            // From a plugin's top, only the variable leads anywhere once it is installed.
            Some(top) if is_expanded => return Some(from_variable(PLUGIN_ROOT, top)),
            // A page has no variables, so it keeps a path that spells out the way to its plugin.
            Some(top) => item
                .checkout()
                .filter(|above| *above != top && above.join(target.path).starts_with(top))?
                .to_owned(),
            None => location.project().or(item.checkout())?.to_owned(),
        },
    };
    Some(path_refs::new_path(written, target, file, &start))
}

fn absence_words(item: &Item<'_>, target: &Target<'_>, proof: &Proof) -> (String, String) {
    let location = item.location;
    let is_in_skill = match (&target.base, target.first_folder()) {
        (Some(base), _) => location.is_skill() && base == item.folder(),
        (None, first) => {
            location.is_skill()
                && (target.starts_in_usual_folder()
                    || first.is_some_and(|first| {
                        first != ".." && item.folders.holds(item.folder(), first)
                    }))
        }
    };
    let owner_of =
        |is_in_skill: bool| match (is_in_skill, location.plugin_root(), location.project()) {
            (false, Some(top), _) => ("plugin", top),
            (false, _, Some(top)) => ("project", top),
            _ if !location.is_skill() => ("repository", item.checkout().unwrap_or(item.folder())),
            _ => ("skill", item.folder()),
        };
    let remedy = match proof.namesake() {
        Some(file) => {
            let (owner, top) = owner_of(location.is_skill() && file.starts_with(item.folder()));
            format!(
                "The {owner} has {}: point at that, or add the file.",
                paths::show_from(file, top)
            )
        }
        None => "Add the file, or remove the mention.".to_owned(),
    };
    (absence(owner_of(is_in_skill).0, target.path), remedy)
}

pub fn absence(owner: &str, path: &str) -> String {
    format!("the {owner} has no `{path}`, so the agent is sent to a file that is not there")
}

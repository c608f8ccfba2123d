//! Which of the paths that git had an item still means.

use std::path::Path;

use super::anchor::is_among_plugins;
use super::cues;
use super::proof::Proof;
use crate::agent::claude_code;
use crate::agent::claude_code::plugin::MANIFEST_FOLDER;
use crate::fs::paths;
use crate::rules::path_refs::{self, Target};
use crate::syntax::{Document, Span, english};
use crate::workspace::{Gone, Item};

/// How many paths in a page's samples are looked up, to tell whose they are.
const SAMPLES_COUNTED: usize = 40;

/// A project's own item speaks of that project. One that is shipped speaks of its user's, so only
/// what is shipped with it counts.
pub fn in_history(item: &Item<'_>, document: &Document, target: &Target<'_>) -> Option<Proof> {
    target.starts(item, document).into_iter().find_map(|start| {
        let path = paths::join(&start, Path::new(target.path));
        let counts = target.base.is_some()
            || item.location.project().is_some()
            || is_shipped_with(item, &start, &path, target);
        let may_have_moved = counts
            || is_among_plugins(item, target)
            || names_neighbour(item, target)
            || leads_among_prompts(item, &start, target);
        let gone = item.workspace.gone(may_have_moved.then_some(&path)?)?;
        (counts || gone.now_at.is_some()).then_some(Proof::Gone { gone, start })
    })
}

/// From the top of a plugin, `docs/plan.md` is as likely the user's.
fn is_shipped_with(item: &Item<'_>, start: &Path, path: &Path, target: &Target<'_>) -> bool {
    let Some(plugin) = item.location.plugin() else {
        return path.starts_with(item.location.namespace())
            && start != item.location.namespace()
            && target.first_folder().is_some()
            || path.starts_with(item.folder());
    };
    let is_in_own_folder = start != plugin.root && start.starts_with(&plugin.root);
    let is_a_neighbours = path.strip_prefix(&plugin.bounds).is_ok_and(|inside| {
        let mut below = inside.iter().skip(1);
        below.any(|name| {
            name == "references" || claude_code::PROMPT_FOLDERS.iter().any(|part| name == *part)
        })
    });
    (path.starts_with(&plugin.root) || is_a_neighbours)
        && (is_in_own_folder || !target.is_of_any_project())
}

/// Whether an item of a collection names its skills, commands or subagents, from the repository's
/// top or by climbing.
fn leads_among_prompts(item: &Item<'_>, start: &Path, target: &Target<'_>) -> bool {
    let is_of_prompts = |name: &str| claude_code::PROMPT_FOLDERS.contains(&name);
    item.location.root.is_none()
        && (item.checkout() == Some(start) || target.path.starts_with("../"))
        && !target.is_of_any_project()
        && target.path.split('/').any(is_of_prompts)
}

/// Whether the path passes through a folder with the name of a skill beside this one.
fn names_neighbour(item: &Item<'_>, target: &Target<'_>) -> bool {
    let mut folders = target.path.rsplit('/').skip(1);
    !target.is_of_any_project() && folders.any(|name| item.names().sibling(name).is_some())
}

/// Whether this mention of a path that git had, from the folder `start`, still means that file.
pub fn is_stale(
    item: &Item<'_>,
    document: &Document,
    span: &Span,
    target: &Target<'_>,
    gone: &Gone,
    start: &Path,
) -> bool {
    let language = document
        .markdown()
        .block_at(span.start)
        .map(|block| block.language());
    // A folder on a line of its own heads a drawn tree.
    let heads_tree = language.is_some()
        && target.path.ends_with('/')
        && english::line_of(document, span).trim() == target.path;
    // An example can follow a file that moved, and needs none that is gone.
    let is_example = gone.now_at.is_none()
        && (path_refs::is_illustration(document, span)
            || cues::is_drawn(document, span)
            || matches!(language, Some("md" | "markdown" | "json")));
    // Each plugin of a marketplace has that path.
    let is_any_plugins = target.first_folder() == Some(MANIFEST_FOLDER)
        && gone
            .now_at
            .as_ref()
            .is_some_and(|file| file.ends_with(target.path));
    // A skill for writing plugins means its user's `hooks` and `commands`.
    let is_taught = gone.now_at.is_none()
        && target.base.is_none()
        && matches!(target.first_folder(), Some("hooks" | "commands"))
        && item.location.plugin_root() == Some(start)
        && path_refs::teaches_plugins(item);
    !heads_tree
        && !is_taught
        && !is_any_plugins
        && !is_example
        && !cues::is_quoted(document, span)
        && !names_new_place(document, span, target, gone, start)
}

/// Whether most paths in the page's samples of code were never here. Such a page teaches a
/// framework, whose usual file names the project once shared.
pub fn has_made_up_samples(item: &Item<'_>, document: &Document) -> bool {
    let in_code = document.paths_with_folder().filter(|span| {
        let written = document.slice(span);
        cues::is_in_other_code(document, span)
            && path_refs::may_name_a_file(written)
            && !written.starts_with('.')
    });
    let targets = in_code.filter_map(|span| Target::of(item, document.slice(&span)));
    let (known, made_up): (Vec<_>, Vec<_>) = targets.take(SAMPLES_COUNTED).partition(|target| {
        target.is_elsewhere(item) || in_history(item, document, target).is_some()
    });
    made_up.len() >= known.len().max(2)
}

/// Whether the line is about the move itself, or the text says which folder the path starts in.
fn names_new_place(
    document: &Document,
    span: &Span,
    target: &Target<'_>,
    gone: &Gone,
    start: &Path,
) -> bool {
    let Some(now) = gone
        .now_at
        .as_ref()
        .map(|file| paths::show_from(file, start))
    else {
        return false;
    };
    let folder = now
        .strip_suffix(target.path.trim_start_matches("./"))
        .filter(|folder| folder.ends_with('/'));
    // The old path may end in the new one. With `skills/` before it, that is where it is installed.
    let lost_folders = target.path.strip_suffix(&now);
    let line = english::line_of(document, span);
    let is_beside_new = match lost_folders {
        Some(lost) if lost != "skills/" => line.replace(target.path, "").contains(&now),
        _ => line.contains(&now),
    };
    let holder = folder.and_then(|folder| folder.trim_end_matches('/').rsplit('/').next());
    let is_beside_folder = folder.is_some_and(|folder| {
        let folder = folder.trim_end_matches('/');
        folder.contains('/') && line.contains(&format!("`{folder}`"))
    });
    is_beside_new
        || is_beside_folder
        || holder.is_some_and(|name| {
            line.contains(&format!("{name} skill")) || line.contains(&format!("`/{name}`"))
        })
        || folder.is_some_and(|folder| {
            document
                .text
                .contains(&format!("cd {}", folder.trim_end_matches('/')))
        })
}

//! Whether a path's own form says where it starts.

use std::path::Path;

use crate::agent::claude_code;
use crate::fs::paths;
use crate::rules::path_refs::{Target, lookalike};
use crate::rules::scripts;
use crate::syntax::Document;
use crate::words;
use crate::workspace::{BODY, Item, is_markdown};

/// Whether the path is meant for a place that is here, whatever the text around it says.
pub fn is_anchored(item: &Item<'_>, document: &Document, target: &Target<'_>) -> bool {
    // A hidden file is seldom shipped, and often written as a skill runs.
    !paths::last_name(Path::new(target.path)).starts_with('.')
        && (has_known_start(item, target)
            || leads_into_skill(item, document, target)
            || climbs_within_skill(item, document, target))
}

/// Whether the path starts at a variable, in the skill's own folders or in an agent's, or spells
/// out the way to its own plugin.
fn has_known_start(item: &Item<'_>, target: &Target<'_>) -> bool {
    let path = Path::new(target.path);
    let is_page_or_script = target.is_page_or_script();
    if let Some(base) = &target.base {
        // What else lies in a project may be made as the skill runs.
        let is_shipped = Some(base.as_path()) != item.location.project();
        return is_page_or_script || (is_shipped && path.extension().is_some());
    }
    let (Some(first), Some(_)) = (target.first_folder(), path.extension()) else {
        return false;
    };
    let is_skill = item.location.is_skill();
    if let Some((plugin, top)) = item.location.plugin_root().zip(item.checkout())
        && plugin.iter().count() > top.iter().count() + 1
        && top.join(path).starts_with(plugin)
    {
        return true;
    }
    if is_among_plugins(item, target) && target.path.contains("/skills/") {
        return true;
    }
    match first {
        claude_code::FOLDER => {
            item.location.project().is_some()
                && is_page_or_script
                && claude_code::PROMPT_FOLDERS
                    .iter()
                    .any(|part| target.path.starts_with(&format!("{first}/{part}/")))
        }
        ".." => {
            is_skill
                && is_markdown(path)
                && (target.names().len() > 1 || lookalike::has_rare_name(path))
                && !target.path.contains("/.claude/")
                && paths::join(item.folder(), path).starts_with(
                    item.location
                        .plugin_root()
                        .unwrap_or(item.location.namespace()),
                )
        }
        "references" | "assets" => is_skill,
        _ => {
            let is_own_kind = target.starts_in_usual_folder()
                || (is_markdown(path) && !words::PROJECT_FOLDERS.contains(&first));
            is_skill
                && is_own_kind
                && !first.starts_with('.')
                && item.folders.holds(item.folder(), first)
                // The user's project may have such a folder too, for other sorts of file.
                && (first != "scripts"
                    || scripts::may_be_script(target.path)
                    || has_sort(item, &item.folder().join(first), path))
        }
    }
}

/// Whether the path leads to a page or a script by way of a skill that is here.
fn leads_into_skill(item: &Item<'_>, document: &Document, target: &Target<'_>) -> bool {
    let path = Path::new(target.path);
    if !target.is_page_or_script() {
        return false;
    }
    // A skill may have the name of a folder that it makes, such as `plan`.
    let is_told_apart = |way: &&Path| {
        way.parent().is_some_and(|above| above.ends_with("skills"))
            || path
                .strip_prefix(way)
                .is_ok_and(|rest| rest.starts_with("references"))
    };
    let ways = path
        .ancestors()
        .skip(1)
        .filter(|way| way.file_name().is_some());
    ways.filter(is_told_apart).any(|way| {
        let starts = target.starts(item, document);
        starts
            .iter()
            .any(|start| item.workspace.is_file(&start.join(way).join(BODY)))
    })
}

/// Whether a page's path climbs to another of its skill's folders.
pub fn climbs_within_skill(item: &Item<'_>, document: &Document, target: &Target<'_>) -> bool {
    if !item.location.is_skill() || !target.path.starts_with("../") {
        return false;
    }
    let file = paths::join(&item.folder_of(document), Path::new(target.path));
    let folder = file.parent().filter(|&folder| folder != item.folder());
    folder.is_some_and(|folder| folder.starts_with(item.folder()) && has_sort(item, folder, &file))
}

/// Whether the path starts at the top of the repository, and leads into a plugin beside this one.
pub fn is_among_plugins(item: &Item<'_>, target: &Target<'_>) -> bool {
    let shelf = item.location.plugin_root().and_then(Path::parent);
    shelf.zip(item.checkout()).is_some_and(|(shelf, top)| {
        shelf != top && shelf.ends_with("plugins") && top.join(target.path).starts_with(shelf)
    })
}

/// Whether the `folder` has a file with the extension of this one.
fn has_sort(item: &Item<'_>, folder: &Path, file: &Path) -> bool {
    let Ok(listing) = item.folders.list(folder) else {
        return false;
    };
    let mut names = listing.entries.iter().map(|entry| Path::new(&entry.name));
    file.extension().is_some() && names.any(|name| name.extension() == file.extension())
}

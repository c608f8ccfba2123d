//! Why we know that a path which leads nowhere is dead. No proof depends on the words around it.

use std::path::{Path, PathBuf};

use crate::agent::claude_code;
use crate::fs::paths;
use crate::rules::path_refs::{self, Target, lookalike};
use crate::rules::scripts;
use crate::syntax::Document;
use crate::words;
use crate::workspace::{BODY, Gone, Item, is_markdown};

/// The evidence against one path.
pub enum Proof {
    /// Git had it, from this folder.
    Gone { gone: Gone, start: PathBuf },
    /// A file of that name is at another place.
    Nearby(PathBuf),
    /// The text says where the path starts.
    Anchored,
}

impl Proof {
    /// The strongest proof, for a `target` that is missing from every folder it may start in.
    pub fn of(item: &Item<'_>, document: &Document, target: &Target<'_>) -> Option<Self> {
        let in_history = in_history(item, document, target);
        // A sample's paths belong to what is made from it, and a copied page's to its site.
        if in_history.is_some() || !path_refs::is_instructions(item, document) {
            return in_history;
        }
        if let Some(file) = lookalike::respelled(item, document, target) {
            return Some(Self::Nearby(file));
        }
        if is_made_from_template(item, document, target) {
            return None;
        }
        let is_anchored = is_anchored(item, target) || leads_into_skill(item, document, target);
        let nearby = nearby(item, document, target, is_anchored);
        nearby
            .map(Self::Nearby)
            .or(is_anchored.then_some(Self::Anchored))
    }
}

/// A project's own item speaks of that project. One that is shipped speaks of its user's, so only
/// what is shipped with it counts.
pub fn in_history(item: &Item<'_>, document: &Document, target: &Target<'_>) -> Option<Proof> {
    target.starts(item, document).into_iter().find_map(|start| {
        let path = paths::join(&start, Path::new(target.path));
        let counts = target.base.is_some()
            || item.location.project().is_some()
            || is_shipped_with(item, &start, &path, target);
        let may_have_moved = counts || is_among_plugins(item, target);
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
        inside
            .iter()
            .skip(1)
            .any(|name| claude_code::PROMPT_FOLDERS.iter().any(|part| name == *part))
    });
    (path.starts_with(&plugin.root) || is_a_neighbours)
        && (is_in_own_folder || !target.is_of_any_project())
}

/// Whether the path starts at the top of the repository, and leads into a plugin beside this one.
fn is_among_plugins(item: &Item<'_>, target: &Target<'_>) -> bool {
    let shelf = item.location.plugin_root().and_then(Path::parent);
    shelf.zip(item.checkout()).is_some_and(|(shelf, top)| {
        shelf != top && shelf.ends_with("plugins") && top.join(target.path).starts_with(shelf)
    })
}

/// Whether the skill carries a template for the file, so that the path is where its copy goes.
fn is_made_from_template(item: &Item<'_>, document: &Document, target: &Target<'_>) -> bool {
    path_refs::namesake(item, document, target.path)
        .is_some_and(|file| lookalike::is_a_spare(item, target, &item.folder().join(file)))
}

/// The one file that may be meant: in the bundle, or else tracked in what the item speaks of.
fn nearby(
    item: &Item<'_>,
    document: &Document,
    target: &Target<'_>,
    is_anchored: bool,
) -> Option<PathBuf> {
    let path = Path::new(target.path);
    if path_refs::is_project_document(path) {
        return None;
    }
    if (is_anchored || target.starts_in_usual_folder())
        && let Some(file) = path_refs::namesake(item, document, target.path)
    {
        return Some(item.folder().join(file));
    }
    if let Some(file) = by_a_wrong_way(item, document, target) {
        return Some(file);
    }
    let location = item.location;
    let top = location.project().or(location.plugin_root());
    let top = top.or(item.checkout().filter(|_| lookalike::has_rare_name(path)))?;
    let first = target.first_folder()?;
    let is_own_folder = location.project().is_some() || !target.is_of_any_project();
    let starts_at_top = is_own_folder && item.folders.holds(top, first);
    if !is_anchored && !starts_at_top {
        return in_bundle_of_another(item, top, target);
    }
    let mut namesakes = item.workspace.namesakes(&top.join(path));
    namesakes.retain(|file| file.starts_with(top) && !lookalike::is_a_spare(item, target, file));
    // `src/utils.ts` is as likely made up, whatever lies deeper in `src`.
    let is_specific = path.iter().count() > 2 || !words::PROJECT_FOLDERS.contains(&first);
    let is_near = |file: &Path| file.ends_with(path) || file.starts_with(top.join(first));
    match &namesakes[..] {
        [only] if is_anchored || (is_specific && is_near(only)) => Some(only.clone()),
        _ => None,
    }
}

/// The bundled file that the path ends in, with the name of its skill, after folders that are not
/// here. `skills/NAME/` alone may be right once the skill is installed.
fn by_a_wrong_way(item: &Item<'_>, document: &Document, target: &Target<'_>) -> Option<PathBuf> {
    let (before, after) = target.path.split_once("/skills/")?;
    let (name, inside) = after.split_once('/')?;
    let file = item.folder().with_file_name(name).join(inside);
    let is_itself = file == item.folder().join(&document.path);
    (item.location.is_skill()
        && !before.starts_with('.')
        && !is_itself
        && item.workspace.is_file(&file))
    .then_some(file)
}

/// A command or a subagent has no bundle. It may name a file as if it had: a skill's reference or
/// script, or a page in the folder that has its own name.
pub fn in_bundle_of_another(item: &Item<'_>, top: &Path, target: &Target<'_>) -> Option<PathBuf> {
    let path = Path::new(target.path.trim_start_matches("./"));
    if item.location.is_skill() {
        return None;
    }
    let in_own_folder = item.location.path().with_extension("").join(path);
    if is_markdown(path) && item.workspace.is_file(&in_own_folder) {
        return Some(in_own_folder);
    }
    let is_of_a_bundle = match target.first_folder() {
        Some("references") => is_markdown(path),
        Some(_) if path.iter().nth(1) == Some("references".as_ref()) => is_markdown(path),
        Some("scripts") => scripts::may_be_script(target.path) && lookalike::has_rare_name(path),
        _ => false,
    };
    if !is_of_a_bundle {
        return None;
    }
    let namesakes = item.workspace.tracked_ending_in(&top.join(path), path);
    namesakes.into_iter().find(|file| {
        file.starts_with(top)
            && lookalike::holding_skill(item, file).is_some()
            && !lookalike::is_a_spare(item, target, file)
    })
}

/// Whether the path leads to a page or a script by way of a skill that is here.
fn leads_into_skill(item: &Item<'_>, document: &Document, target: &Target<'_>) -> bool {
    let path = Path::new(target.path);
    if !is_markdown(path) && !scripts::may_be_script(target.path) {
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

/// Whether the path starts at a variable, in the skill's own folders or in an agent's, or spells
/// out the way to its own plugin.
fn is_anchored(item: &Item<'_>, target: &Target<'_>) -> bool {
    let path = Path::new(target.path);
    let is_page_or_script = is_markdown(path) || scripts::may_be_script(target.path);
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
                && ["/skills/", "/agents/", "/commands/"]
                    .iter()
                    .any(|part| target.path.starts_with(&format!("{first}{part}")))
        }
        ".." => {
            is_skill
                && is_markdown(path)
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
                && (first != "scripts" || scripts::may_be_script(target.path))
        }
    }
}

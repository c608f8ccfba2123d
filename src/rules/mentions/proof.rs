//! Why we know that a path which leads nowhere is dead. No proof depends on the words around it.

use std::path::{Path, PathBuf};

use super::anchor::{climbs_within_skill, is_anchored};
use super::history::in_history;
use crate::rules::path_refs::{self, Target, lookalike};
use crate::rules::scripts;
use crate::syntax::Document;
use crate::words;
use crate::workspace::{Gone, Item, is_markdown};

/// A path with this many names is not made up.
const LONG_WAY: usize = 4;

/// The evidence against one path.
pub enum Proof {
    /// Git had it, from this folder.
    Gone { gone: Gone, start: PathBuf },
    /// A file of that name is at another place.
    Nearby(PathBuf),
    /// The path leaves out the first folders of a script. A reader makes them up, and a shell cannot.
    Shortened(PathBuf),
    /// The text says where the path starts.
    Anchored,
}

impl Proof {
    /// The file that is here, and that the path may mean.
    pub fn namesake(&self) -> Option<&Path> {
        match self {
            Self::Nearby(file) | Self::Shortened(file) => Some(file),
            Self::Gone { .. } | Self::Anchored => None,
        }
    }

    /// The strongest proof, for a `target` that is missing from every folder it may start in.
    pub fn of(item: &Item<'_>, document: &Document, target: &Target<'_>) -> Option<Self> {
        if let Some(gone) = in_history(item, document, target) {
            return Some(gone);
        }
        // A sample's paths belong to what is made from it, and a copied page's to its site.
        if !path_refs::is_instructions(item, document) {
            if let Some(file) = into_own_bundle(item, document, target) {
                return Some(Self::Nearby(file));
            }
            let is_own_page = !path_refs::is_sample(document) && !path_refs::is_copied(document);
            let is_anchored = is_own_page && climbs_within_skill(item, document, target);
            return is_anchored.then_some(Self::Anchored);
        }
        if let Some(file) = lookalike::respelled(item, document, target) {
            return Some(Self::Nearby(file));
        }
        if is_made_from_template(item, document, target) {
            return None;
        }
        let is_anchored = is_anchored(item, document, target);
        if let Some(file) = nearby(item, document, target, is_anchored) {
            return Some(Self::Nearby(file));
        }
        if is_anchored {
            return Some(Self::Anchored);
        }
        shortened_script(item, document, target).map(Self::Shortened)
    }
}

/// The skill's own file that the path misses. That counts even in a reference with the name of a
/// sample, such as `examples.md`.
pub fn into_own_bundle(
    item: &Item<'_>,
    document: &Document,
    target: &Target<'_>,
) -> Option<PathBuf> {
    if !document.path.starts_with("references") || path_refs::is_copied(document) {
        return None;
    }
    let respelled = || lookalike::respelled(item, document, target);
    lookalike::by_a_wrong_way(item, document, target)
        .or_else(respelled)
        .filter(|file| file.starts_with(item.folder()) && lookalike::has_rare_name(file))
}

/// The likeliest script that has the path's rare name.
fn shortened_script(item: &Item<'_>, document: &Document, target: &Target<'_>) -> Option<PathBuf> {
    let is_telling =
        scripts::may_be_script(target.path) && lookalike::has_rare_name(Path::new(target.path));
    (is_telling && !target.may_be_an_install(item) && item.is_body(document))
        .then(|| lookalike::namesakes(item, document, target).pop())?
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
    // Code climbs from wherever it will run.
    let may_be_codes = target.path.starts_with("../")
        && !target.is_page_or_script()
        && target.names().len() < LONG_WAY;
    if !may_be_codes && let Some(file) = lookalike::by_a_wrong_way(item, document, target) {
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
    lookalike::drop_copies_for_others(item, target, &mut namesakes);
    // `src/utils.ts` is as likely made up, whatever lies deeper in `src`.
    let is_specific = path.iter().count() > 2 || !words::PROJECT_FOLDERS.contains(&first);
    let is_near = |file: &Path| file.ends_with(path) || file.starts_with(top.join(first));
    match &namesakes[..] {
        [only] if is_anchored || (is_specific && is_near(only)) => Some(only.clone()),
        _ => None,
    }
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

//! The one file that a dead path can mean, where git has no record of a move.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::{NAMESAKES_SEARCHED, Target, is_material, is_project_document};
use crate::fs::paths;
use crate::rules::scripts::may_be_script;
use crate::syntax::{Document, english};
use crate::words;
use crate::workspace::{BODY, Item};

/// Among more namesakes than this, links are not looked for.
const MOST_RESOLVED: usize = 16;

/// The file that the path names in another spelling, or else the one that ends in the most of its
/// names. It must be alone in that, and like enough to be no coincidence.
pub fn only_match(item: &Item<'_>, document: &Document, target: &Target<'_>) -> Option<PathBuf> {
    if let Some(file) = respelled(item, document, target) {
        return Some(file);
    }
    let names = target.names();
    let mut files = namesakes(item, document, target);
    let Some(best) = files.pop() else {
        return with_longer_name(item, document, target);
    };
    let shared = shared_names(&best, &names);
    let is_alone = files
        .last()
        .is_none_or(|second| likeness(item, target, second) < likeness(item, target, &best));
    let is_bundled = item.location.is_skill() && best.starts_with(item.folder());
    let needed = match is_bundled {
        _ if has_rare_name(&best) && !may_be_the_projects(item, target) => 1,
        true => names.len().min(2),
        false if is_in_parallel_folder(item, &best, &names) => 2,
        false => names.len().clamp(2, 3),
    };
    // A page that names its own namesake is giving its source.
    let is_itself = best == item.path_of(document);
    let is_any_projects = shared == 1 && is_project_document(&best);
    // `pack/references/steps.md` is none of this skill's pages.
    let is_a_siblings = target.first_folder().is_some_and(|first| {
        item.names().sibling(first).is_some() && !best.iter().any(|name| name == first)
    });
    let is_another = is_itself
        || is_any_projects
        || (is_a_siblings && !target.starts_in_usual_folder() && shared + 1 >= names.len())
        || is_in_unnamed_skill(item, target, &best);
    (is_alone && shared >= needed && !is_another).then_some(best)
}

/// The one file in the path's own folder that has all of its rare name and more, as a version or a
/// prefix adds. A file that the text names too is another.
fn with_longer_name(item: &Item<'_>, document: &Document, target: &Target<'_>) -> Option<PathBuf> {
    let path = Path::new(target.path);
    if !has_rare_name(path) {
        return None;
    }
    let own = item.location.plugin_root().unwrap_or(item.folder());
    let folder = target
        .starts(item, document)
        .into_iter()
        .filter_map(|start| Some(paths::join(&start, path.parent()?)))
        .find(|folder| folder.starts_with(own) && item.workspace.is_folder(folder))?;
    let stem = paths::show(path.file_stem()?).to_lowercase();
    let listing = item.folders.list(&folder).ok()?;
    let mut longer = listing
        .entries
        .iter()
        .map(|entry| Path::new(&entry.name))
        .filter(|name| {
            name.extension() == path.extension() && english::has(&paths::show(name), &[&stem])
        });
    let (only, None) = (longer.next()?, longer.next()) else {
        return None;
    };
    let file = folder.join(only);
    (!document.text.contains(&paths::show(only)) && file != item.path_of(document)).then_some(file)
}

/// The only match, if the path ends in enough of it after folders that do not lead there. One that
/// only leaves folders out is an abbreviation.
pub fn by_a_wrong_way(
    item: &Item<'_>,
    document: &Document,
    target: &Target<'_>,
) -> Option<PathBuf> {
    let (names, climbs) = (target.names(), target.first_folder()? == "..");
    if names.len() < 2 {
        return None;
    }
    let folder = Path::new(target.path).parent()?;
    let is_on_the_way = |start: &PathBuf| item.workspace.is_folder(&paths::join(start, folder));
    // The index is asked first, since few dead paths have a match.
    let file = only_match(item, document, target)?;
    let shared = shared_names(&file, &names);
    let is_wrong = match climbs {
        // A command may climb out of the project that it runs in, and into a clone beside that.
        true => shared == names.len() || !may_be_script(target.path),
        false => shared < names.len() && !may_start_elsewhere(item, target, shared),
    };
    let is_telling = shared + usize::from(has_rare_name(&file)) >= 3;
    (is_wrong && is_telling && !target.starts(item, document).iter().any(is_on_the_way))
        .then_some(file)
}

/// Whether what comes before the `shared` names may be right: where the skill is installed, a
/// placeholder for its folder, or another skill that is given a copy.
fn may_start_elsewhere(item: &Item<'_>, target: &Target<'_>, shared: usize) -> bool {
    let (names, first) = (target.names(), target.first_folder().unwrap_or_default());
    let is_a_skill = |name: &&OsStr| item.names().sibling(&paths::show(name)).is_some();
    let is_an_install = target.may_be_an_install(item)
        || words::MADE_LATER.contains(&first)
        || (first == "skills" && names.get(1).is_some_and(is_a_skill));
    let is_placeholder = first == first.to_uppercase() || english::has(first, words::ANY_FOLDER);
    let is_a_copy = shared == 2 && is_material(target.path);
    // Claude Code's own variable has lost its `$`.
    let is_one_name = shared + 1 == names.len() && !first.starts_with("CLAUDE_");
    is_an_install || (is_one_name && (is_placeholder || is_a_copy))
}

/// Whether a project may have its own file at the path, such as a copy of a skill's script.
fn may_be_the_projects(item: &Item<'_>, target: &Target<'_>) -> bool {
    let is_copied_script = target.first_folder() == Some("scripts") && target.names().len() > 2;
    let is_the_bundles = target.first_folder().is_none() && item.location.is_skill();
    let climbs_into_docs = target.path.trim_start_matches("../").starts_with("docs/");
    target.base.is_none()
        && !is_the_bundles
        && (is_copied_script || climbs_into_docs || target.is_of_any_project())
}

/// The file that differs from the path only in letter case, in the marks between words, or in a
/// plural, as `references/log-book.md` does from `reference/LogBook.md`.
pub fn respelled(item: &Item<'_>, document: &Document, target: &Target<'_>) -> Option<PathBuf> {
    let path = Path::new(target.path);
    path.extension()?;
    let starts = target.starts(item, document);
    starts.iter().find_map(|start| {
        let file = item.folders.look_up_loosely(start, target.path)?;
        // Above what it is shipped with, a common name is as likely its user's.
        let is_own = target.base.is_some()
            || item.location.project().is_some()
            || (item.location.is_skill() && start.starts_with(item.folder()));
        let is_ignored = item.workspace.is_ignored(&file);
        let is_telling = has_rare_name(path) && !target.is_of_any_project();
        // A page does not send its reader to itself.
        ((is_own || is_telling) && !is_ignored && file != item.path_of(document)).then_some(file)
    })
}

/// The files with the path's last name, the most alike last.
pub fn namesakes(item: &Item<'_>, document: &Document, target: &Target<'_>) -> Vec<PathBuf> {
    let (location, names) = (item.location, target.names());
    let Some(&name) = names.last() else {
        return Vec::new();
    };
    let bundled = item.bundle().files.iter().take(NAMESAKES_SEARCHED);
    let bundled = bundled.filter(|file| file.file_name() == Some(name));
    let mut files: Vec<PathBuf> = bundled.map(|file| item.folder().join(file)).collect();
    let climbs = target.path.starts_with("../");
    let is_whole = |file: &PathBuf| shared_names(file, &names) == names.len();
    let top = location.project().or(location.plugin_root());
    // A path that climbs out of a plugin, or of a skill that is in none, is into its repository.
    let reached = paths::join(&item.folder_of(document), Path::new(target.path));
    let leaves = climbs && top.is_none_or(|top| !reached.starts_with(top));
    let is_from_top = |top: &&Path| {
        target
            .first_folder()
            .is_some_and(|first| item.folders.holds(top, first))
    };
    let top = item.checkout().filter(|_| leaves).or(top);
    if let Some(top) = top.or(item.checkout().filter(is_from_top))
        && (climbs || !files.iter().any(is_whole))
    {
        let tracked = item.workspace.namesakes(&top.join(name)).into_iter();
        files.extend(tracked.filter(|file| file.starts_with(top)));
    }
    files.retain(|file| !is_a_spare(item, target, file));
    drop_links_to_others(item, &mut files);
    drop_copies_for_others(item, target, &mut files);
    // A command that has a skill's name was written from that skill.
    let is_in_twin = |file: &PathBuf| {
        is_whole(file)
            && holding_skill(item, file).is_some_and(|skill| skill.ends_with(location.name()))
    };
    if location.is_command() && files.iter().any(is_in_twin) {
        files.retain(is_in_twin);
    }
    files.sort_by_cached_key(|file| (likeness(item, target, file), file.clone()));
    files.dedup();
    files
}

/// A link to one of the other `files` is that same file. The skill's own stays, as the nearer way.
fn drop_links_to_others(item: &Item<'_>, files: &mut Vec<PathBuf>) {
    if !(2..=MOST_RESOLVED).contains(&files.len()) {
        return;
    }
    let all = files.clone();
    files.retain(|file| {
        let real = item.workspace.real_path(file);
        let is_link = real.is_some_and(|real| real != *file && all.contains(&real));
        !is_link || (item.location.is_skill() && file.starts_with(item.folder()))
    });
}

/// A project may keep a skill once for each agent. Unless the path tells them apart, an item means
/// the one among its own.
pub fn drop_copies_for_others(item: &Item<'_>, target: &Target<'_>, files: &mut Vec<PathBuf>) {
    let Some(root) = &item.location.root else {
        return;
    };
    let names = target.names();
    let mut own = files.clone();
    own.retain(|file| file.starts_with(&root.folder));
    let is_copy_of = |file: &Path, own: &Path| {
        let inside = own.strip_prefix(&root.folder).unwrap_or(own);
        inside.iter().count() > 1
            && file.ends_with(inside)
            && shared_names(file, &names) <= shared_names(own, &names)
    };
    files.retain(|file| {
        file.starts_with(&root.folder) || !own.iter().any(|own| is_copy_of(file, own))
    });
}

/// The names that a `file` shares with the path. Of two that share as many, the skill's own is more
/// alike unless the path climbs, and then the one in another agent's folder.
fn likeness(item: &Item<'_>, target: &Target<'_>, file: &Path) -> (usize, bool, bool) {
    let names = target.names();
    let is_own = item.location.is_skill()
        && file.starts_with(item.folder())
        && !target.path.starts_with("../");
    let is_parallel = is_in_parallel_folder(item, file, &names);
    (shared_names(file, &names), is_own, is_parallel)
}

/// Whether the `file` is at the path's place in another of the project's hidden folders. A skill
/// that was converted for another agent often has `.claude` rewritten in it.
fn is_in_parallel_folder(item: &Item<'_>, file: &Path, names: &[&OsStr]) -> bool {
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let inside = item
        .location
        .project()
        .and_then(|top| file.strip_prefix(top).ok());
    let own: Vec<&OsStr> = inside.into_iter().flatten().collect();
    match (&own[..], names) {
        ([own_first, own_rest @ ..], [first, rest @ ..]) => {
            is_hidden(own_first) && is_hidden(first) && rest.len() > 1 && own_rest == rest
        }
        _ => false,
    }
}

/// How many of its last `names` the `file` ends in.
pub fn shared_names(file: &Path, names: &[&OsStr]) -> usize {
    let pairs = file.iter().rev().zip(names.iter().rev());
    pairs.take_while(|(own, name)| own == *name).count()
}

/// Whether the name has several words, so that two files seldom have it by chance.
pub fn has_rare_name(path: &Path) -> bool {
    let stem = paths::show(path.file_stem().unwrap_or_default());
    let mut pairs = stem.chars().zip(stem.chars().skip(1));
    let has_hump = pairs.any(|(one, next)| one.is_lowercase() && next.is_uppercase());
    (has_hump || english::words(&stem).count() > 1) && !is_project_document(path)
}

/// Whether the `file` is a backup, or a template for one that the path names in a user's project.
pub fn is_a_spare(item: &Item<'_>, target: &Target<'_>, file: &Path) -> bool {
    let from_here = paths::relative(file.parent().unwrap_or(file), item.folder());
    let names = target.names();
    let is_any_projects = is_project_document(file) && !file.ends_with(BODY);
    let is_of_a_skill = target.base.is_some()
        || (matches!(target.first_folder(), Some(".." | "references" | "assets"))
            && !is_any_projects);
    let names_a_sample = english::has_stem(
        target.first_folder().unwrap_or_default(),
        words::SAMPLE_STEMS,
    );
    let mut added = from_here.iter().filter(|folder| !names.contains(folder));
    added.any(|folder| {
        let folder = paths::show(folder);
        let is_sample = folder == "assets" || english::has_stem(&folder, words::SAMPLE_STEMS);
        english::has(&folder, words::BACKUP_FOLDERS)
            || (is_sample && !is_of_a_skill && !names_a_sample)
    })
}

/// Skills name their pages alike. So a skill means another's only by that skill's name, by a way to
/// some skill that leaves little to chance, or by a rare name in a folder that it has none of.
fn is_in_unnamed_skill(item: &Item<'_>, target: &Target<'_>, file: &Path) -> bool {
    let Some(skill) = holding_skill(item, file).filter(|skill| *skill != item.folder()) else {
        return false;
    };
    let names = target.names();
    let shared = shared_names(file, &names);
    let is_named = skill.file_name().is_some_and(|name| names.contains(&name));
    // Only a skill beside this one can be the `pack` of `pack/references/log-book.md`, renamed.
    let is_far_off = is_material(target.path) && skill.parent() != item.folder().parent();
    let is_sure =
        shared + usize::from(has_rare_name(file) && !is_far_off) >= 3 && names.len() > shared;
    // A skill that is in no plugin or project is installed alone.
    let is_borrowed = shared == names.len()
        && item.location.root.is_some()
        && has_rare_name(file)
        && skill.file_name() != item.folder().file_name()
        && target
            .first_folder()
            .is_some_and(|first| !item.folders.holds(item.folder(), first));
    item.location.is_skill() && !is_named && !is_sure && !is_borrowed
}

/// The folder of the skill that carries the `file`.
pub fn holding_skill<'f>(item: &Item<'_>, file: &'f Path) -> Option<&'f Path> {
    let folders = file.ancestors().skip(1);
    folders
        .take_while(|folder| item.checkout().is_none_or(|top| folder.starts_with(top)))
        .find(|folder| item.workspace.is_file(&folder.join(BODY)))
}

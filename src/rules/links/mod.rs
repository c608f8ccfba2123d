//! Markdown links, and the files that they lead to.

mod anchors;

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

pub use self::anchors::ANCHOR_BROKEN;
use super::mentions::proof::{self, Proof};
use super::mentions::{Remedy, cues, in_history, match_advice, path_to};
use super::path_refs::{self, PATH_SHOWN, Target, lookalike};
use super::prelude::*;
use crate::fs::paths;
use crate::syntax::markdown::Link;
use crate::workspace::{BODY, Item, Lookup};

/// More after the last dot is not a file's extension. In bytes.
const LONGEST_EXTENSION: usize = 6;
/// How many links of a body are searched for one to a given file.
const LINKS_SEARCHED: usize = 200;

pub static LINK_BROKEN: Rule = Rule {
    id: "link-broken",
    summary: "A relative link names no file",
    should_be: "Every relative link leads to a file",
    explanation: "The agent follows the link, finds nothing, and goes on without what the file was \
        to teach it. Letter case counts, since it does on Linux. It is a warning outside \
        `SKILL.md`; for a link that leaves the skill, names another skill in place of a file, or \
        may mean a file of the user's project; and for a name in another Unicode normal form, \
        which macOS finds. So is a link to a file that git ignores, which no clone has. URLs, placeholders, code, examples, templates and paths into a \
        project's usual folders are left alone. A link to a file that git's history had always counts. \
        Any other is a note where it only cites the file. An image is a note, and so is a file that the \
        skill writes, a link in a reference that was copied from elsewhere, and one in a README, \
        unless it can follow a rename. In a shared page, every link that has no fix is a note.",
    source: COMMONMARK,
    evidence: Verified,
    kinds: WITH_PAGES,
    needs: Needs::Text,
    fires: &[
        Body("See [the notes](references/notes.md)."),
        File("references/Notes.md", ""),
    ],
    passes: &[
        Body("See [the notes]({baseDir}/references/Notes.md) and [the ticket](ticketUrl)."),
        File("references/Notes.md", ""),
    ],
    check: broken_links,
};

fn broken_links(cx: &Context<'_>) -> Vec<Hit> {
    let documents = linking_documents(cx.item);
    let found = hits(documents.flat_map(|document| broken_links_in(cx.item, document)));
    milder_in_page(cx.item, found)
}

/// Whether a link in the body leads straight to the file at `path`, from the skill's folder.
pub fn body_links_to(item: &Item<'_>, path: &Path) -> bool {
    let mut links = item.body.markdown().links.iter().take(LINKS_SEARCHED);
    links.any(|link| Path::new(Destination::of(link).path.trim_start_matches("./")) == path)
}

fn linking_documents<'a>(item: &'a Item<'_>) -> impl Iterator<Item = &'a Document> {
    item.documents()
        .filter(|document| document.may_link_locally())
}

fn broken_links_in(item: &Item<'_>, document: &Document) -> impl Iterator<Item = Hit> {
    let mut looked_up: HashMap<&str, Lookup> = HashMap::new();
    let made = LazyCell::new(|| made_files(document));
    document.markdown().links.iter().filter_map(move |link| {
        let written = Destination::of(link).path;
        let target = Target::of(item, &written)?;
        let lookup = looked_up
            .entry(&link.target)
            .or_insert_with(|| target.look_up_in_clone(item, document));
        if *lookup == Lookup::Missing
            && let Some(hit) = stale(item, document, link, &written, &target)
        {
            return Some(hit);
        }
        if path_refs::is_stand_in(target.path) {
            return None;
        }
        let hit = match lookup {
            Lookup::Missing => missing(item, document, link, &target)?,
            Lookup::Ignored => only_here(missing(item, document, link, &target)?, target.path),
            _ if !item.is_body(document)
                && path_refs::is_dangling_reference(item, lookup, target.path) =>
            {
                return None;
            }
            _ => near_miss(document, link, target.path, lookup)?,
        };
        // A command has no folder of its own, so its link may start in the user's project.
        if !item.location.is_skill()
            && !target.path.starts_with("../")
            && target.base.is_none()
            && !is_in_a_bundle(item, &target)
        {
            return None;
        }
        // Without a file of its own a skill cannot do its work. Others are only pointed out.
        let is_needed =
            item.location.is_skill() && item.is_body(document) && !target.path.starts_with("../");
        let is_idle = is_image(document, link)
            || is_of_another_work(item, document, &target)
            || (matches!(lookup, Lookup::Missing | Lookup::Ignored)
                && (made.contains(&*link.target) || !is_relied_on(item, document, link, &target)));
        let hit = hit.about(&*written).warning_if(!is_needed).note_if(is_idle);
        // Letter case is worth mending in a note too.
        Some(match lookup {
            Lookup::OtherCase(right) if !path_refs::is_sample(document) => {
                hit.with_edits(path_refs::in_link(document, link, target.path, right))
            }
            _ => hit,
        })
    })
}

/// The hit for a link to a path that git had.
fn stale(
    item: &Item<'_>,
    document: &Document,
    link: &Link,
    written: &str,
    target: &Target<'_>,
) -> Option<Hit> {
    if path_refs::is_sample(document) || target.is_elsewhere(item) {
        return None;
    }
    let Proof::Gone { gone, start } = in_history(item, document, target)? else {
        return None;
    };
    // A link that climbs is right only from its own file.
    let beside = target.starts(item, document).swap_remove(0);
    let from = if target.path.starts_with("../") {
        &beside
    } else {
        &start
    };
    let moved = Remedy::of_history(item, written, target, &gone, &start, from);
    let edits = moved
        .path
        .iter()
        .flat_map(|new| path_refs::in_link(document, link, written, new));
    let is_own = item.location.is_skill()
        && item.is_body(document)
        && start == item.folder()
        && !target.path.starts_with("../");
    let hit = Hit::new(document, link.span.clone(), moved.message, moved.advice);
    let hit = hit.about(written).with_edits(edits);
    let is_read = item.is_body(document)
        || path_refs::is_for_the_agent(document)
        || (hit.fix.is_some() && path_refs::is_readme(&document.path));
    Some(
        hit.warning_if(!is_own)
            .note_if(is_image(document, link) || !is_read),
    )
}

/// The hit for a missing file, in the words for one that git ignores. A build may make it.
fn only_here(mut hit: Hit, path: &str) -> Hit {
    let (message, remedy) = path_refs::in_no_clone(path);
    (hit.message, hit.remedy, hit.fix) = (message, remedy.into(), None);
    hit.warning_if(true)
}

/// Whether a step depends on the missing file that the link names.
fn is_relied_on(item: &Item<'_>, document: &Document, link: &Link, target: &Target<'_>) -> bool {
    let climbs = target
        .path
        .split('/')
        .take_while(|name| *name == "..")
        .count();
    let depth = document.path.iter().count();
    let is_in_sibling = climbs == depth && target.path.split('/').count() > climbs + 1;
    let is_of_skills = is_in_sibling
        || target.path.ends_with(BODY)
        || path_refs::is_material(target.path)
        || (climbs < depth && !may_be_the_projects(item, target));
    // A project's own link leads into that project.
    if item.location.project().is_some() && item.is_body(document) && climbs > 0 {
        return true;
    }
    if !item.location.is_skill() {
        return is_of_skills && (climbs > 0 || is_in_a_bundle(item, target));
    }
    let is_own = is_of_skills
        || path_to_sibling(item, document, target).is_some()
        || lookalike::only_match(item, document, target)
            .is_some_and(|file| file.starts_with(item.folder()));
    let has_moved = has_moved(item, document, target);
    (is_own && (item.is_body(document) || has_moved))
        || (is_own || item.is_body(document)) && !cues::is_citation(document, &link.span)
}

/// Whether a command or a subagent links to a skill's file as if it were that skill.
fn is_in_a_bundle(item: &Item<'_>, target: &Target<'_>) -> bool {
    let top = item.location.project().or(item.location.plugin_root());
    top.is_some_and(|top| proof::in_bundle_of_another(item, top, target).is_some())
}

/// Whether a file like the missing one is here.
fn has_moved(item: &Item<'_>, document: &Document, target: &Target<'_>) -> bool {
    path_refs::namesake(item, document, target.path).is_some()
        || lookalike::only_match(item, document, target).is_some()
}

/// The targets of the links that say where to write a file.
fn made_files(document: &Document) -> HashSet<&str> {
    let links = document.markdown().links.iter().take(LINKS_SEARCHED);
    links
        .filter(|link| {
            cues::is_to_be_made(document, &link.span)
                && english::words_before(document, &link.span, 1) == "to"
        })
        .map(|link| &*link.target)
        .collect()
}

/// A picture is for people. An agent reads on without it.
fn is_image(document: &Document, link: &Link) -> bool {
    let extension = link.target.rsplit('.').next().unwrap_or_default();
    document.slice(&link.span).starts_with('!')
        || english::is_any(extension, words::IMAGE_EXTENSIONS)
}

/// Whether a reference's link belongs to the site that it was copied from, or to a project.
fn is_of_another_work(item: &Item<'_>, document: &Document, target: &Target<'_>) -> bool {
    let path = Path::new(target.path);
    let is_body = english::is_any(target.path.trim_start_matches(['.', '/']), &[BODY]);
    let has_moved = !path_refs::is_project_document(path)
        && (path_refs::is_for_the_agent(document)
            || proof::into_own_bundle(item, document, target).is_some())
        && has_moved(item, document, target);
    !item.is_body(document)
        && !is_body
        && !has_moved
        && (path_refs::is_copied(document)
            || !path_refs::is_for_the_agent(document)
            || path_refs::is_project_document(path) && target.first_folder().is_none())
}

/// Where a link leads, decoded and without its query.
struct Destination<'a> {
    path: Cow<'a, str>,
    /// What follows the `#`.
    fragment: Cow<'a, str>,
}

impl<'a> Destination<'a> {
    fn of(link: &'a Link) -> Self {
        let (address, fragment) = link.target.split_once('#').unwrap_or((&link.target, ""));
        let path = address.split('?').next().unwrap_or(address);
        Self {
            path: percent_decode_str(path).decode_utf8_lossy(),
            fragment: percent_decode_str(fragment).decode_utf8_lossy(),
        }
    }
}

fn near_miss(document: &Document, link: &Link, written: &str, lookup: &Lookup) -> Option<Hit> {
    let (message, remedy) = path_refs::near_miss(lookup, written)?;
    let hit = Hit::new(document, link.span.clone(), message, remedy);
    Some(hit.warning_if(*lookup == Lookup::OtherForm))
}

fn missing(item: &Item<'_>, document: &Document, link: &Link, target: &Target<'_>) -> Option<Hit> {
    let shown = clip(target.path, PATH_SHOWN);
    if let Some(right_path) = path_to_sibling(item, document, target) {
        if path_refs::is_sample(document) || path_refs::is_illustration(document, &link.span) {
            return None;
        }
        let message = format!(
            "`{shown}` names a skill beside this one, but a link starts at its own folder, so an \
             agent that follows it finds nothing"
        );
        let remedy = format!("Write `{right_path}`.");
        let edits = path_refs::in_link(document, link, target.path, &right_path);
        let hit = Hit::new(document, link.span.clone(), message, remedy);
        return Some(hit.with_edits(edits).warning_if(true));
    }
    if !is_promise(item, document, link, target) {
        return None;
    }
    let message =
        format!("`{shown}` does not exist, so an agent that follows this link finds nothing");
    let mut hit = Hit::new(
        document,
        link.span.clone(),
        message,
        "Add the file, or remove the mention.",
    );
    let to_match = |file: PathBuf| {
        // An agent is not told where a command or a subagent lies.
        if !item.location.is_skill() && target.base.is_none() && !target.path.starts_with("../") {
            return path_to(item, document, target.path, target, &file);
        }
        let start = target.starts(item, document).swap_remove(0);
        Some(path_refs::new_path(target.path, target, &file, &start))
    };
    if let Some(new) = lookalike::only_match(item, document, target).and_then(to_match) {
        hit.remedy = match_advice(&new).into();
        hit = hit
            .with_edits(path_refs::in_link(document, link, target.path, &new))
            .unsafe_if(true);
    } else if let Some(file) = path_refs::namesake(item, document, target.path).map(paths::show) {
        hit.remedy = format!("The skill has {file}: point at that, or add the file.").into();
    }
    Some(hit.warning_if(may_be_the_projects(item, target)))
}

/// Whether the file could be in the project that the skill is used on: `CONTRIBUTING.md`, or
/// anything in a folder that the skill lacks and that skills do not usually have.
fn may_be_the_projects(item: &Item<'_>, target: &Target<'_>) -> bool {
    if target.base.is_some() || target.starts_in_usual_folder() {
        return false;
    }
    match target.first_folder() {
        Some(first) => !item.folders.holds(item.folder(), first),
        None => path_refs::is_project_document(Path::new(target.path)),
    }
}

/// For `pack`, `pack.md` or `pack/SKILL.md`, the way from `document` to that file of the skill
/// `pack` beside this one.
fn path_to_sibling(item: &Item<'_>, document: &Document, target: &Target<'_>) -> Option<String> {
    let path = target.path.trim_start_matches("./").trim_end_matches('/');
    let (name, file) = match path.split_once('/') {
        Some(parts) => parts,
        None => (path.strip_suffix(".md").unwrap_or(path), BODY),
    };
    let (location, up) = (item.location, "../".repeat(document.path.iter().count()));
    let is_siblings = target.base.is_none()
        && name != location.name()
        && !name.starts_with('.')
        && !name.is_empty()
        && item
            .workspace
            .is_file(&location.folder.with_file_name(name).join(BODY))
        && item
            .folders
            .holds(&location.folder, &format!("../{name}/{file}"));
    if is_siblings {
        let slash = if file != BODY && target.path.ends_with('/') {
            "/"
        } else {
            ""
        };
        Some(format!("{up}{name}/{file}{slash}"))
    } else {
        None
    }
}

/// Whether the link claims that the skill has a file which it lacks.
fn is_promise(item: &Item<'_>, document: &Document, link: &Link, target: &Target<'_>) -> bool {
    let names_a_file = has_file_extension(target.path)
        || path_refs::is_material(target.path)
        || target.base.is_some();
    names_a_file
        && !leads_into_project(item, target)
        && (!path_refs::is_sample(document)
            || proof::into_own_bundle(item, document, target).is_some())
        && !path_refs::is_illustration(document, &link.span)
        && !cues::is_quoted(document, &link.span)
        && !target.is_elsewhere(item)
        && !exists_undecoded(item, document, link)
}

fn has_file_extension(path: &str) -> bool {
    let Some(extension) = Path::new(path).extension() else {
        return false;
    };
    extension.len() <= LONGEST_EXTENSION
        && !words::DOMAIN_ENDINGS.iter().any(|end| extension == *end)
}

/// Whether the path starts in a folder that the skill lacks, and that a project or a site has.
fn leads_into_project(item: &Item<'_>, target: &Target<'_>) -> bool {
    let Some(first) = target.first_folder() else {
        return false;
    };
    let is_foreign =
        words::PROJECT_FOLDERS.contains(&first) || (first.contains('.') && first != "..");
    target.base.is_none() && is_foreign && !item.folders.holds(item.folder(), first)
}

/// A file's name may really hold a `%`, a `#` or a `?`.
fn exists_undecoded(item: &Item<'_>, document: &Document, link: &Link) -> bool {
    link.target.contains(['%', '#', '?'])
        && item.folders.holds(&item.folder_of(document), &link.target)
}

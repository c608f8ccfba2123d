//! Whether a path that leads nowhere is another's: a user's project's, a skill's or a script's.

use std::path::Path;

use super::proof::Proof;
use super::{MOST_PATHS, Remedy, cues, opens_item};
use crate::fs::{FileKind, paths};
use crate::rules::path_refs::{self, Target, lookalike};
use crate::rules::prelude::*;
use crate::rules::scripts;
use crate::workspace::{Item, Lookup};

/// A command runs in the user's project, so the data that it is given is the user's.
fn is_data_for_a_script(document: &Document, span: &Span) -> bool {
    let path = document.slice(span);
    let mut earlier = english::sentence_before(document, span).split(references::ends_path);
    cues::is_in_command(document, span)
        && !path.ends_with(".md")
        && !scripts::may_be_script(path)
        && earlier.any(scripts::may_be_script)
}

/// Whether the line also links to a file of that name, or has one copied, so that the path is
/// where a copy goes.
pub fn is_beside_its_source(document: &Document, span: &Span, target: &Target<'_>) -> bool {
    let name = paths::last_name(Path::new(target.path));
    let line = english::line_of(document, span);
    let links = [format!("](./{name})"), format!("]({name})")];
    links.iter().any(|link| line.contains(link))
        || (line.matches(&name).count() > 1 && english::has(line, &["copy"]))
}

/// Whether a script is given data from the path's first folder, and so decides where that starts.
fn is_found_by_a_script(document: &Document, target: &Target<'_>) -> bool {
    let path = Path::new(target.path);
    let is_alike = |span: &&Span| {
        let other = Path::new(document.slice(span));
        other.parent() == path.parent() && other.extension() == path.extension()
    };
    let mut alike = document.paths().iter().take(MOST_PATHS).filter(is_alike);
    alike.any(|span| is_data_for_a_script(document, span))
}

/// Whether a path with no variable is given to the user's project, or to another skill.
pub fn is_anothers(
    item: &Item<'_>,
    document: &Document,
    span: &Span,
    target: &Target<'_>,
    proof: &Proof,
) -> bool {
    // A command or a subagent has no folder of its own for a shell to start in.
    if !item.location.is_skill()
        && matches!(proof, Proof::Nearby(file) if lookalike::holding_skill(item, file).is_some())
        && scripts::is_typed(document, span)
    {
        return cues::is_near_cd(document, span);
    }
    if starts_at_a_skills_name(item, target, proof) && !cues::is_citation(document, span) {
        return cues::is_anothers(document, span);
    }
    let is_bundled = |word: &str| {
        Target::of(item, word)
            .is_some_and(|other| other.look_up(item, document).0 == Lookup::Found(FileKind::File))
    };
    let is_in_bundle = proof
        .namesake()
        .is_some_and(|file| file.starts_with(item.folder()));
    let is_project_command = !is_in_bundle
        && cues::is_among_project_commands(document, span)
        && !cues::block_around(document, span)
            .split(references::ends_path)
            .any(is_bundled);
    let is_taught =
        !is_in_bundle && path_refs::teaches_skills(item) && !cues::is_pointed_to(document, span);
    let names = item.names();
    let has_it = |name: &str| {
        names
            .sibling(name)
            .is_some_and(|body| item.folders.holds(&body.with_file_name(""), target.path))
    };
    let in_named_skill = cues::holding_skill(document, span)
        .is_some_and(|name| names.sibling(name).is_none() || has_it(name));
    let words = document
        .text
        .split(|c: char| !c.is_alphanumeric() && c != '-');
    let mut hyphenated = words
        .filter(|word| word.trim_matches('-').contains('-'))
        .take(MOST_PATHS);
    let is_surely_own = is_in_bundle && lookalike::has_rare_name(Path::new(target.path));
    // Any site or app has `assets`.
    let may_be_any_assets = target.first_folder() == Some("assets")
        && !is_surely_own
        && !item.folders.holds(item.folder(), "assets")
        && !opens_item(document, span)
        && !cues::is_pointed_to(document, span);
    // Most projects have `scripts`, and a shipped skill may describe its user's.
    let may_be_any_script = target.first_folder() == Some("scripts")
        && matches!(proof, Proof::Anchored)
        && cues::is_named_as_means(document, span);
    let is_from_a_shells_folder = match document.markdown().block_at(span.start) {
        Some(_) => cues::is_near_cd(document, span),
        None => cues::is_in_command(document, span),
    };
    let starts_elsewhere = target.path.starts_with("../")
        && (is_from_a_shells_folder || cues::has_stated_start(document, span));
    cues::is_anothers(document, span)
        || may_be_any_assets
        || may_be_any_script
        || (matches!(proof, Proof::Anchored) && is_data_for_a_script(document, span))
        || (!target.starts_in_usual_folder() && is_found_by_a_script(document, target))
        || starts_elsewhere
        || is_project_command
        || is_taught
        || in_named_skill
        || (!is_in_bundle
            && (hyphenated.any(has_it) || starts_in_named_folder(item, document, target)))
}

/// As a plugin's command or subagent does with `pack/references/steps.md`. It is not told where the
/// plugin's skills are.
fn starts_at_a_skills_name(item: &Item<'_>, target: &Target<'_>, proof: &Proof) -> bool {
    let (Proof::Nearby(file), Some(first)) = (proof, target.first_folder()) else {
        return false;
    };
    !item.location.is_skill()
        && item.location.plugin().is_some()
        && lookalike::holding_skill(item, file).is_some_and(|skill| skill.ends_with(first))
}

/// Whether the path is right from some folder that the text names, such as a package or a skill.
fn starts_in_named_folder(item: &Item<'_>, document: &Document, target: &Target<'_>) -> bool {
    let path = Path::new(target.path.trim_start_matches(['.', '/']));
    let namesakes = item
        .workspace
        .tracked_ending_in(&item.location.path(), path);
    let mut starts = namesakes
        .iter()
        .filter_map(|file| file.ancestors().nth(path.iter().count()));
    starts.any(|start| {
        !start.starts_with(item.folder())
            && !target.path.starts_with("../")
            && names_folder(document, &paths::last_name(start))
    })
}

/// Whether `name` is given as a folder or a skill, and is not just a word or a part of one.
fn names_folder(document: &Document, name: &str) -> bool {
    let text = &document.text;
    text.match_indices(name).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_in_name = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        let is_set_off = after.starts_with(['/', '`', '*']) || after.starts_with(" skill");
        !before.ends_with(is_in_name)
            && !after.starts_with(is_in_name)
            && (is_set_off || name.contains('-') || before.ends_with("cd "))
    })
}

/// Some authors write the placeholder for the user's project, and not for the skill's folder.
pub fn may_be_the_projects(item: &Item<'_>, target: &Target<'_>) -> bool {
    let is_foreign = match target.first_folder() {
        Some(first) => {
            !target.starts_in_usual_folder() && !item.folders.holds(item.folder(), first)
        }
        None => !target.path.ends_with(".md") && !scripts::may_be_script(target.path),
    };
    is_foreign && Remedy::of_wrong_start(item, target).is_none()
}

//! How an agent that starts at the body comes to each reference.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::name_search::NameSearch;
use super::prelude::*;
use crate::fs::paths;
use crate::rules::mentions::reach::unreferenced_pages;
use crate::standards::skill_type;
use crate::syntax::references::{is_path_character, last_parts};
use crate::workspace::Item;

/// Files for people or for packaging, which are never meant to be loaded.
#[rustfmt::skip]
const PAPERWORK: &[&str] = &[
    "readme", "license", "licence", "notice", "changelog", "requirement", "contributing",
];

/// A reference that the body does not point to.
pub struct Unreached<'a> {
    pub reference: &'a Document,
    /// The first other reference that points to it, if one does.
    pub through: Option<&'a Document>,
}

/// The references that are meant for an agent.
pub fn references<'a>(cx: &Context<'a>) -> impl Iterator<Item = &'a Document> {
    references_of(cx.item)
}

pub fn references_of<'a>(skill: &'a Item<'a>) -> impl Iterator<Item = &'a Document> {
    skill
        .pages()
        .iter()
        .filter(|document| !is_paperwork(&document.path))
}

pub fn is_paperwork(path: &Path) -> bool {
    let stem = paths::show(path.file_stem().unwrap_or_default());
    english::is_any(&stem, PAPERWORK)
}

/// Whether a file lies in a folder inside another folder of the skill.
pub fn is_nested(path: &Path) -> bool {
    path.iter().count() > 2
}

pub fn unreached<'a>(cx: &Context<'a>) -> Vec<Unreached<'a>> {
    let names = references(cx).flat_map(|reference| file_names(&reference.path));
    let odd_names = NameSearch::new(names.filter(|name| !name.chars().all(is_path_character)));
    let mut in_body = mentions(cx.body, &odd_names);
    // A router's workflows stand in for its body, and so are no step.
    for workflow in skill_type::workflows(cx.item) {
        let mut names = mentions(workflow, &odd_names);
        names.remove(paths::last_name(&workflow.path).as_str());
        in_body.extend(names);
    }
    // For each name, the references that hold it, in order.
    let mut holders: HashMap<&str, Vec<&Document>> = HashMap::new();
    let unread: HashSet<&Path> = unreferenced_pages(cx.item).into_iter().collect();
    for reference in cx.item.pages() {
        if unread.contains(reference.path.as_path()) {
            continue;
        }
        for name in mentions(reference, &odd_names) {
            holders.entry(name).or_default().push(reference);
        }
    }

    let mut found = Vec::new();
    for reference in references(cx) {
        let path = &reference.path;
        let mut names = file_names(path).into_iter().chain(folder_names(path));
        if !names.any(|name| in_body.contains(name.as_str())) {
            let through = first_to_name(path, &holders);
            found.push(Unreached { reference, through });
        }
    }
    found
}

/// The first other reference that points to the one at `path`. A folder counts only for a nested
/// file, since a passing mention of `references/` would reach them all.
fn first_to_name<'a>(
    path: &Path,
    holders: &HashMap<&str, Vec<&'a Document>>,
) -> Option<&'a Document> {
    let mut names = file_names(path).to_vec();
    if is_nested(path) {
        names.extend(folder_names(path));
    }
    let mut others = Vec::new();
    for holding in names.iter().filter_map(|name| holders.get(name.as_str())) {
        others.extend(holding.iter().copied().find(|other| other.path != path));
    }
    others.into_iter().min_by_key(|other| &other.path)
}

/// A file's name as it is, and as a link writes it.
fn file_names(path: &Path) -> [String; 2] {
    let name = paths::last_name(path);
    let in_link = name.replace(' ', "%20");
    [name, in_link]
}

/// The name of each folder above a file, with a closing slash.
fn folder_names(path: &Path) -> impl Iterator<Item = String> {
    let folders = path.iter().rev().skip(1);
    folders.map(|folder| format!("{}/", paths::show(folder)))
}

/// The last part of each path in a document: `go.md`, or `references/` for
/// `references/{language}.md`. The `odd_names` hold a space or the like, which would split them.
fn mentions<'a>(document: &'a Document, odd_names: &NameSearch) -> HashSet<&'a str> {
    let text = document.slice(&document.content());
    let mut found: HashSet<&str> = odd_names.find(text).map(|span| &text[span]).collect();
    found.extend(last_parts(text));
    found
}

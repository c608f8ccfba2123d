//! The edits to `plugin.json` and `marketplace.json` that have one right answer.

use std::path::{Path, PathBuf};

use crate::agent::claude_code::marketplace::Marketplace;
use crate::agent::claude_code::schema;
use crate::agent::claude_code::variables::PLUGIN_ROOT_PREFIX;
use crate::agent::settings_file::SettingsFile;
use crate::agent::{BODY, other_plugins};
use crate::check::Severity;
use crate::fs::paths;
use crate::rules::prelude::*;
use crate::rules::{hooks, path_refs};
use crate::syntax::rewrite::{self, Layout};
use crate::syntax::yaml::Node;
use crate::workspace::{Lookup, is_markdown};

/// The hits on the item's own manifest, each error and warning with its fix if it has one.
pub fn with_fixes(cx: &Context<'_>, found: Vec<Hit>) -> Vec<Hit> {
    let is_read = !cx.item.location.is_misnamed() && !found.is_empty();
    let Some(file) = cx.item.json().filter(|_| is_read) else {
        return found;
    };
    let marketplace = cx.item.marketplace();
    let mend = |hit: Hit| {
        let way = rewrite::way_to(&file.root, &hit.span);
        match Value::at_end_of(&way).and_then(|value| value.mend(cx, marketplace.as_ref())) {
            Some(edit) => hit.with_edits([edit]),
            None => hooks::with_fix(cx, hit),
        }
    };
    let each = found.into_iter();
    each.map(|hit| {
        if hit.at_most > Severity::Note {
            mend(hit)
        } else {
            hit
        }
    })
    .collect()
}

/// A value under one key of a manifest or an entry: all that the key holds, or an item of that.
struct Value<'a> {
    owner: &'a Node,
    /// Of the key, among the owner's.
    index: usize,
    node: &'a Node,
}

impl<'a> Value<'a> {
    fn at_end_of(way: &[&'a Node]) -> Option<Self> {
        let (owner, whole, node) = match *way {
            [.., owner, node] if owner.is_map() => (owner, node, node),
            [.., owner, list, node] => (owner, list, node),
            _ => return None,
        };
        let index = owner
            .pairs()
            .iter()
            .position(|(_, value)| value.span == whole.span)?;
        Some(Self { owner, index, node })
    }

    fn key(&self) -> &'a str {
        self.owner.pairs()[self.index]
            .0
            .scalar()
            .unwrap_or_default()
    }

    fn mend(&self, cx: &Context<'_>, marketplace: Option<&Marketplace>) -> Option<Edit> {
        let with = match self.key() {
            // One with an address in it would have to be taken apart.
            "author" | "owner" => {
                let name = self
                    .node
                    .string()
                    .filter(|name| !name.is_empty() && !name.contains(['<', '(']))?;
                format!("{{\"name\": {}}}", rewrite::string(name))
            }
            "repository" => rewrite::string(self.node.get("url")?.string()?),
            _ => return self.mend_path(cx, &self.top(cx, marketplace)?),
        };
        Some(Edit::new(self.node.span.clone(), with))
    }

    fn mend_path(&self, cx: &Context<'_>, top: &Path) -> Option<Edit> {
        let (key, written) = (self.key(), self.node.string()?);
        let mut path = meant_path(cx, top, written)?;
        if key == "skills" && path.ends_with(BODY) {
            path.pop();
        }
        if key == "agents" && cx.item.workspace.is_folder(&path) {
            return self.name_each_file(cx, top, &path);
        }
        let mut right = from_top(&path, top);
        if written.ends_with('/') && !right.ends_with('/') {
            right.push('/');
        }
        rewrite::scalar(&cx.body.text, self.node, &right).filter(|_| right != written)
    }

    /// The folder that the path starts in, if the key holds paths.
    fn top(&self, cx: &Context<'_>, marketplace: Option<&Marketplace>) -> Option<PathBuf> {
        let key = self.key();
        let names_a_part =
            schema::CONTENT_KEYS.contains(&key) || schema::SERVER_KEYS.contains(&key);
        let Some(marketplace) = marketplace else {
            let is_at_top = cx.item.json()?.root.span == self.owner.span;
            let location = cx.item.location;
            let other = other_plugins::of_manifest(&location.file)
                .filter(|_| location.kind == Kind::OtherManifest);
            let top = other.map(|(_, top)| top).or(location.plugin_root())?;
            return (names_a_part && is_at_top).then(|| top.to_owned());
        };
        let entry = marketplace
            .entries()
            .find(|entry| entry.node.span == self.owner.span)?;
        match key {
            "source" => Some(marketplace.root.clone()),
            _ => entry.folder().ok()?.filter(|_| names_a_part),
        }
    }

    /// `agents` takes no folder. The usual one is read without being named.
    fn name_each_file(&self, cx: &Context<'_>, top: &Path, folder: &Path) -> Option<Edit> {
        let whole = &self.owner.pairs()[self.index].1;
        if folder == top.join("agents") && whole.items().len() == 1 {
            return Layout::of(&cx.body.text, self.owner)?.remove(self.index);
        }
        let listing = cx.item.folders.list(folder).ok()?;
        let files = listing.entries.iter().map(|entry| folder.join(&entry.name));
        let files = files.filter(|file| is_markdown(file) && !path_refs::is_project_document(file));
        let files: Vec<String> = files
            .map(|file| rewrite::string(&from_top(&file, top)))
            .collect();
        let with = match whole.is_nested() {
            true => files.join(", "),
            false => format!("[{}]", files.join(", ")),
        };
        (!files.is_empty()).then(|| Edit::new(self.node.span.clone(), with))
    }
}

/// What a path means that is written from `top`, from the manifest's own folder or from the
/// marketplace's `pluginRoot`; in another letter case; or as it was before a rename.
fn meant_path(cx: &Context<'_>, top: &Path, written: &str) -> Option<PathBuf> {
    let written = written.strip_prefix(PLUGIN_ROOT_PREFIX).unwrap_or(written);
    let file = cx.item.json()?;
    let shared = file
        .string(&["metadata", "pluginRoot"])
        .map(|folder| top.join(folder));
    let starts = [Some(top.to_owned()), Some(file.folder().to_owned()), shared];
    let tried = starts
        .iter()
        .flatten()
        .map(|start| paths::join(start, Path::new(written)));
    let tried: Vec<PathBuf> = tried.filter(|path| path.starts_with(top)).collect();
    let is_there = |path: &PathBuf| match cx.item.folders.look_up(top, &paths::show_from(path, top))
    {
        Lookup::Found(_) => Some(path.clone()),
        Lookup::OtherCase(right) => Some(top.join(right)),
        _ => None,
    };
    tried.iter().find_map(is_there).or_else(|| {
        let old = tried.first()?;
        let new = cx.item.workspace.gone(old)?.now_at?;
        (new.starts_with(top) && path_refs::may_follow(cx.item, old, &new)).then_some(new)
    })
}

fn from_top(path: &Path, top: &Path) -> String {
    format!("./{}", paths::show(path.strip_prefix(top).unwrap_or(path)))
}

/// The change that adds the skill in `folder` to the `skills` of a plugin's `manifest`.
pub fn add_skill(manifest: &SettingsFile, folder: &Path, top: &Path) -> Option<Change> {
    let (source, path) = (manifest.text(), rewrite::string(&from_top(folder, top)));
    let edit = match manifest.get(&["skills"]) {
        None => Layout::of(source, &manifest.root)?.append(&format!("\"skills\": [{path}]")),
        Some(list) if !list.list().is_empty() => Layout::of(source, list)?.append(&path),
        Some(empty) if empty.items().is_empty() => {
            Edit::new(empty.span.clone(), format!("[{path}]"))
        }
        Some(one) => Edit::new(
            one.span.clone(),
            format!("[{}, {path}]", rewrite::string(one.string()?)),
        ),
    };
    Some(Change::Edit(manifest.path.clone(), edit))
}

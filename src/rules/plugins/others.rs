//! The plugins of Codex, Gemini CLI and Copilot CLI that install with no skill.

use std::path::{Path, PathBuf};

use super::manifest_fixes::with_fixes;
use super::manifests::{MANIFEST_INVALID, MANIFEST_PATH_MISSING, path_hit, why_absent};
use super::skills::is_put_away;
use crate::agent::BODY;
use crate::agent::other_plugins::{self, Paths, PluginKind};
use crate::agent::settings_file::SettingsFile;
use crate::fs::paths;
use crate::rules::path_refs::PATH_SHOWN;
use crate::rules::prelude::*;
use crate::syntax::yaml::Node;

/// The keys and folders by which a plugin gives something other than skills.
const OTHER_PARTS: [&str; 5] = ["mcpServers", "apps", "agents", "commands", "hooks"];

/// A plugin whose manifest is the item, and parses.
struct OtherPlugin<'a> {
    cx: &'a Context<'a>,
    kind: &'static PluginKind,
    root: &'a Path,
    manifest: &'a SettingsFile,
}

/// Whether `rule` can find anything in this `kind` of plugin.
pub fn applies(rule: &Rule, kind: &PluginKind) -> bool {
    (*rule != MANIFEST_INVALID || kind.demands.is_some())
        && (*rule != MANIFEST_PATH_MISSING || kind.paths != Paths::None)
}

pub fn refusals(cx: &Context<'_>) -> Vec<Hit> {
    let kind = other_plugins::of_manifest(&cx.item.location.file);
    let Some(demands) = kind.and_then(|(kind, _)| kind.demands) else {
        return Vec::new();
    };
    let mut causes = Vec::from_iter(cx.item.json_fault().cloned());
    if let Some(file) = cx.item.json() {
        causes.extend(demands.causes(file, &file.root));
    }
    hits(causes.iter().map(|cause| cx.hit_of(cause, "")))
}

pub fn dead_paths(cx: &Context<'_>) -> Vec<Hit> {
    OtherPlugin::of(cx).map_or_else(Vec::new, |plugin| with_fixes(cx, plugin.dead_paths()))
}

pub fn unlisted(cx: &Context<'_>) -> Vec<Hit> {
    let Some(plugin) = OtherPlugin::of(cx) else {
        return Vec::new();
    };
    let links = plugin.links_left_out();
    if links.is_empty() {
        return hits(plugin.reaches_none());
    }
    links
}

impl<'a> OtherPlugin<'a> {
    fn of(cx: &'a Context<'a>) -> Option<Self> {
        let (kind, root) = other_plugins::of_manifest(&cx.item.location.file)?;
        let manifest = cx.item.json()?;
        Some(Self {
            cx,
            kind,
            root,
            manifest,
        })
    }

    fn show(&self, path: &Path) -> String {
        clip(&paths::show_from(path, self.root), PATH_SHOWN)
    }

    fn dead_paths(&self) -> Vec<Hit> {
        let declared = self.manifest.get(&["skills"]);
        let declared = declared.filter(|_| self.kind.paths != Paths::None);
        let items = declared.map_or(&[][..], Node::items).iter();
        hits(items.filter_map(|item| self.dead_path(item)))
    }

    fn dead_path(&self, item: &Node) -> Option<Hit> {
        let (cx, workspace) = (self.cx, self.cx.item.workspace);
        let written = Path::new(item.string()?);
        let is_usual = paths::join(self.root, written) == self.root.join("skills");
        let outcome = format!("{} loads no skill from it", cx.agent.name);
        let hit = |fault, remedy: String| path_hit(cx, item, fault, &outcome, remedy);
        let Some(path) = self.kind.read_path(self.root, item) else {
            let remedy = "Name a folder inside the plugin, by a path that starts with ./.";
            let fault = "is not a ./ path to a folder inside the plugin";
            return (!is_usual).then(|| hit(fault, remedy.into()));
        };
        if workspace.is_file(&path) {
            let remedy = "Name a real folder that holds the skills.";
            return Some(hit("is a file and not a folder", remedy.into()));
        }
        let (fault, remedy) = why_absent(cx, self.root, &path)?;
        let from_manifest = paths::join(self.manifest.folder(), written);
        if from_manifest.starts_with(self.root) && workspace.is_folder(&from_manifest) {
            let fault = "is read from the top of the plugin, and is not there";
            let remedy = format!("Write `./{}`.", self.show(&from_manifest));
            return Some(hit(fault, remedy));
        }
        // The usual folder may be named by a template, in a plugin that is there for something else.
        let has_more = OTHER_PARTS.iter().any(|key| {
            self.manifest.get(&[key]).is_some() || workspace.exists(&self.root.join(key))
        });
        Some(hit(fault, remedy).note_if(is_usual && has_more && self.meant_skill().is_none()))
    }

    /// A hit for each place of skills that is a link, or that holds links to skills.
    fn links_left_out(&self) -> Vec<Hit> {
        if self.kind.keeps_links {
            return Vec::new();
        }
        let (cx, workspace) = (self.cx, self.cx.item.workspace);
        let is_linked = |path: &Path| workspace.real_path(path).is_some_and(|real| real != path);
        let mut found = Vec::new();
        for place in self.kind.skill_places(self.root, self.manifest) {
            let mut lost = self.subfolders(&place);
            lost.retain(|folder| workspace.is_file(&folder.join(BODY)) && is_linked(folder));
            if is_linked(&place) {
                lost = vec![place.clone()];
            }
            let Some(first) = lost.first() else {
                continue;
            };
            let (link, agent) = (self.show(first), cx.agent.name);
            let message = format!("`{link}` is a link, so {agent} installs the plugin without it");
            let mut remedy = "Put a real folder there.".to_owned();
            if lost.len() > 1 {
                let others = count(lost.len() - 1, "other link");
                remedy += &format!(" Do the same for {others} beside it.");
            }
            found.push(cx.at_top(message, remedy).about(self.show(&place)));
        }
        found
    }

    fn subfolders(&self, folder: &Path) -> Vec<PathBuf> {
        let listing = self.cx.item.folders.list(folder);
        let entries = listing.iter().flat_map(|listing| &listing.entries);
        entries.map(|entry| folder.join(&entry.name)).collect()
    }

    /// The hit for a plugin that holds skills, and gives the agent none of them.
    fn reaches_none(&self) -> Option<Hit> {
        let (cx, workspace) = (self.cx, self.cx.item.workspace);
        let places = self.kind.skill_places(self.root, self.manifest);
        let is_reached = |folder: &Path| {
            let mut above = folder.ancestors().take(self.kind.depth.saturating_add(1));
            above.any(|above| places.iter().any(|place| place == above))
                || (self.kind.loads_top && folder == self.root)
        };
        // A search may have met a linked skill only at its own path.
        let mut near = places.iter().flat_map(|place| self.subfolders(place));
        if near.any(|folder| workspace.is_file(&folder.join(BODY)))
            || self.skills().any(is_reached)
            || self.gives_skills_as_context()
            || !self.dead_paths().is_empty()
        {
            return None;
        }
        let (agent, missed) = (cx.agent.name, self.meant_skill()?.join(BODY));
        let missed = self.show(&missed);
        let message = format!("{agent} does not read {missed}, and finds no skill in this plugin");
        let remedy = match self.kind.paths {
            Paths::None => "Put each skill in skills/NAME. No key of the manifest changes that.",
            _ => "Put each skill in skills/NAME, or name its folder under `skills`.",
        };
        Some(cx.at_top(message, remedy).about("no skill"))
    }

    /// The folders of the skills that were found in the plugin.
    fn skills(&self) -> impl Iterator<Item = &'a Path> {
        let locations = self.cx.item.workspace.found.locations.iter();
        locations
            .filter(|location| !location.is_misnamed())
            .map(|location| location.folder.as_path())
            .filter(|folder| folder.starts_with(self.root))
    }

    /// A skill that stands where the plugin's own would, or where its manifest says that they do.
    fn meant_skill(&self) -> Option<&'a Path> {
        let mut places = vec![
            self.root.join("skills"),
            self.manifest.folder().join("skills"),
        ];
        for (key, value) in self.manifest.entries(&[]) {
            let named = value.items().iter().filter_map(Node::string);
            let named = named.filter(|_| key.starts_with("skill"));
            places.extend(named.map(|path| paths::join(self.root, Path::new(path))));
        }
        self.skills().find(|&folder| {
            let is_near = folder.parent() == Some(self.root)
                || places.iter().any(|place| folder.starts_with(place));
            folder == self.root || (is_near && !is_put_away(&paths::last_name(folder)))
        })
    }

    /// An extension may hand Gemini CLI the text of its skills as context, on purpose.
    fn gives_skills_as_context(&self) -> bool {
        let named = self.manifest.get(&["contextFileName"]);
        let named = named.map_or(&[][..], Node::items).iter();
        let mut files = named.filter_map(Node::string).chain(["GEMINI.md"]);
        let text = |file| self.cx.item.workspace.text(&self.root.join(file));
        self.kind.paths == Paths::None
            && files.any(|file| file.ends_with(BODY) || text(file).contains(BODY))
    }
}

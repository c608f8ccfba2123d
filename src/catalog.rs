//! The skills of a scope, each as Claude Code would list it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use crate::agent::claude_code::budget::Line;
use crate::agent::claude_code::{self, listing};
use crate::agent::{CauseKind, Fields, utf16_length};
use crate::exit::Answer;
use crate::fs::{Files, NOT_QUOTED};
use crate::output::Unmeasured;
use crate::powers::{self, Inventory, Power};
use crate::resolve::{self, Fate};
use crate::scope::Scope;
use crate::workspace::search::Found;
use crate::workspace::{Item, Location, Workspace};

/// Within 5% (median) of a reconstruction of Claude's older tokenizer. The newer one is nearer
/// 2.7.
pub const BYTES_PER_TOKEN: f64 = 3.8;

/// One skill, and its line in the listing.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// The folder.
    pub name: String,
    pub description: Option<String>,
    pub path: String,
    /// What Claude Code puts after the name.
    pub listed: Option<String>,
    /// Why `listed` is null.
    pub reason: Option<String>,
    /// The kind of that reason.
    #[serde(skip)]
    pub cause: Option<CauseKind>,
    /// The plugin's root, or the skills folder.
    pub group: String,
    pub plugin: Option<String>,
    /// The whole line in the listing, name and line end included.
    pub listing_characters: usize,
    /// The same as the budget counts it.
    #[serde(skip)]
    pub line: Option<Line>,
    /// The same as a model reads it.
    #[serde(skip)]
    pub listing_line: Option<String>,
    /// The name on that line, and its alias.
    #[serde(skip)]
    pub listed_names: Vec<String>,
    /// An estimate.
    pub body_tokens: usize,
    /// Empty unless they were asked for, since they take a read of every bundled file.
    pub powers: Vec<Power>,
}

/// Every skill of a scope.
pub struct Catalog {
    /// By group, then by name.
    pub entries: Vec<Entry>,
    pub unmeasured: Unmeasured,
    workspace: Workspace,
}

impl Catalog {
    /// `bytes_per_token` overrides that of each skill's config.
    pub fn read(scope: &Scope, bytes_per_token: Option<f64>) -> Answer<Self> {
        let mut selection = scope.select()?;
        scope.require_skills(&selection)?;
        let workspace = selection.workspace;
        selection
            .unmeasured
            .extend(scope.broken_links(&workspace.found));
        let entries = entries_with(&workspace, scope, &workspace.found, &|folder| {
            bytes_per_token.or(selection.configs.of(folder).bytes_per_token)
        });
        Ok(Self {
            entries,
            unmeasured: selection.unmeasured,
            workspace,
        })
    }

    /// Gives each entry its powers.
    pub fn add_powers(&mut self, scope: &Scope) {
        let files = &*scope.files;
        let mut plugins = HashMap::new();
        let mut locations = HashMap::new();
        for skill in self.workspace.found.skills() {
            let location = listed_location(files, skill);
            locations.insert(scope.show(&location.path()), location);
            if let Some(plugin) = location.plugin() {
                plugins.entry(&*plugin.root).or_insert_with(|| {
                    Inventory::of_plugin(files, plugin, &|path| scope.show(path))
                });
            }
        }
        let unread = self.entries.par_iter_mut().filter_map(|entry| {
            let location = *locations.get(&entry.path)?;
            let skill = self.workspace.read(location, &claude_code::AGENT);
            let mut inventory = Inventory::of_folder(&skill, &|path| scope.show(path));
            if let Some(root) = location.plugin_root() {
                inventory = inventory.and(&plugins[root]);
            }
            let unread = inventory.unread_sentences(&|path| scope.show(path));
            entry.powers = inventory.powers;
            Some(unread)
        });
        let unread: BTreeSet<String> = unread.flatten().collect();
        self.unmeasured.push(powers::BOUND.to_owned());
        self.unmeasured.extend(unread);
    }
}

/// An estimate of the tokens in so many bytes of text.
pub fn tokens(scope: &Scope, bytes: usize) -> usize {
    estimate(bytes, scope.config.bytes_per_token)
}

fn estimate(bytes: usize, bytes_per_token: Option<f64>) -> usize {
    (bytes as f64 / bytes_per_token.unwrap_or(BYTES_PER_TOKEN)).round() as usize
}

/// By group, then by name.
pub fn entries(workspace: &Workspace, scope: &Scope, found: &Found) -> Vec<Entry> {
    entries_with(workspace, scope, found, &|_| scope.config.bytes_per_token)
}

/// `divisor_in` gives the bytes per token for the skill in a folder.
fn entries_with(
    workspace: &Workspace,
    scope: &Scope,
    found: &Found,
    divisor_in: &(dyn Fn(&Path) -> Option<f64> + Sync),
) -> Vec<Entry> {
    let skills = found.skills();
    let mut entries: Vec<Entry> = skills
        .par_iter()
        .map(|skill| {
            let location = listed_location(workspace.files(), skill);
            let read = workspace.read(location, &claude_code::AGENT);
            entry(scope, &read, divisor_in(&skill[0].folder))
        })
        .collect();
    entries.par_sort_by(|a, b| (&a.group, &a.name).cmp(&(&b.group, &b.name)));
    entries
}

/// A linked skill goes by the name under which Claude Code meets it, and best of all loads it.
pub fn listed_location<'a>(files: &dyn Files, locations: &'a [Location]) -> &'a Location {
    let agent = &claude_code::AGENT;
    let met = locations
        .iter()
        .filter(|location| location.agent() == Some(agent));
    let best = met.min_by_key(|location| resolve::misplacement(files, agent, location).is_some());
    best.unwrap_or(&locations[0])
}

/// `skill` is as Claude Code reads it.
pub fn entry(scope: &Scope, skill: &Item<'_>, bytes_per_token: Option<f64>) -> Entry {
    let location = skill.location;
    let fate = resolve::fate(skill);
    let mut entry = Entry {
        name: location.name(),
        description: skill.field("description").map(str::to_owned),
        path: scope.show(&location.path()),
        listed: None,
        reason: fate.cause().map(|cause| cause.reason.clone()),
        cause: fate.cause().map(|cause| cause.kind),
        group: scope.show(location.plugin_root().unwrap_or(location.namespace())),
        plugin: location.plugin().map(|plugin| plugin.name.clone()),
        listing_characters: 0,
        line: None,
        listing_line: None,
        listed_names: Vec::new(),
        body_tokens: estimate(skill.body.content().len(), bytes_per_token),
        powers: Vec::new(),
    };
    if matches!(fate, Fate::Listed) {
        let Fields { name, alias, .. } = skill.fields();
        let (name, text) = (name.unwrap_or_default(), listing::listed(&skill.body));
        let line = listing::line(&name, alias.as_deref(), Some(&text));
        entry.listing_characters = utf16_length(&line) + "\n".len();
        entry.line = Some(Line::of(&name, alias.as_deref(), Some(&text)));
        entry.listed = Some(text);
        entry.listing_line = Some(line);
        entry.listed_names = [name].into_iter().chain(alias).collect();
    }
    if !skill.may_quote_body() {
        entry.withhold_text();
    }
    entry
}

impl Entry {
    /// Its cost stays, and its name is that of its folder.
    fn withhold_text(&mut self) {
        for text in [&mut self.description, &mut self.listed, &mut self.reason]
            .into_iter()
            .flatten()
        {
            *text = format!("({NOT_QUOTED})");
        }
        self.listed_names
            .retain(|name| name.rsplit(':').next() == Some(&self.name));
        if let Some(line) = &mut self.listing_line {
            *line = listing::line(self.listed_names.first().unwrap_or(&self.name), None, None);
        }
    }
}

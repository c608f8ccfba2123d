//! `skills list` and `skills match`: the catalogue as a model is shown it.

pub mod budget;
pub mod cases;
pub mod overlaps;
pub mod ranking;
pub mod terms;

use std::collections::HashSet;

use rayon::prelude::*;
use serde::Serialize;

use crate::exit::Answer;
use crate::scope::Scope;
use crate::skill::discover::Found;
use crate::skill::home::Agent;
use crate::skill::{Disk, Document, Files, Reader, Site, listing};
use crate::words;

/// Within 5% (median) of a reconstruction of Claude's older tokenizer. The newer one is nearer 2.7.
pub const BYTES_PER_TOKEN: f64 = 3.8;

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
    /// The plugin's root, or the skills folder.
    pub group: String,
    pub plugin: Option<String>,
    /// The whole line in the listing, name and line end included.
    pub listing_characters: usize,
    /// The same line once its text is dropped.
    #[serde(skip)]
    pub bare_characters: usize,
    /// An estimate.
    pub body_tokens: usize,
}

pub struct Catalog {
    /// By group, then by name.
    pub entries: Vec<Entry>,
    pub unmeasured: Vec<String>,
}

impl Catalog {
    pub fn read(scope: &Scope) -> Answer<Self> {
        let (found, unmeasured) = scope.skills()?;
        Ok(Self { entries: entries(scope, &found), unmeasured })
    }
}

pub fn tokens(scope: &Scope, bytes: usize) -> usize {
    (bytes as f64 / scope.config.bytes_per_token.unwrap_or(BYTES_PER_TOKEN)).round() as usize
}

pub fn entries(scope: &Scope, found: &Found) -> Vec<Entry> {
    // A linked skill goes by the name under which Claude Code meets it.
    let entry = |sites: &&[Site]| {
        let for_claude = sites.iter().filter(|site| site.agent() == Some(Agent::ClaudeCode));
        let site = for_claude
            .min_by_key(|site| site.standing != crate::skill::Standing::Loaded)
            .unwrap_or(&sites[0]);
        entry(scope, site)
    };
    let mut entries: Vec<Entry> = found.skills().par_iter().map(entry).collect();
    entries.par_sort_by(|a, b| (&a.group, &a.name).cmp(&(&b.group, &b.name)));
    entries
}

fn entry(scope: &Scope, site: &Site) -> Entry {
    let body = Document::with_fields(Disk.read(&site.file), Reader::ClaudeCode);
    let reason = listing::why_unlisted(site, &body);
    let listed = reason.is_none().then(|| listing::listed(&body));
    let (name, plugin) = (site.name(), site.plugin().map(|plugin| plugin.name.clone()));
    let prefix = plugin.as_ref().map(|plugin| format!("{plugin}:")).unwrap_or_default();
    let alias = body
        .front
        .text("name")
        .filter(|alias| *alias != name)
        .map(|alias| format!(" ({prefix}{})", words::clip(alias, 256)));
    let bare = listing::length(&format!("- {prefix}{name}{}\n", alias.unwrap_or_default()));
    let group =
        site.home.as_ref().filter(|home| home.plugin.is_some()).map_or(site.namespace(), |home| home.owner());
    Entry {
        description: body.front.text("description").map(str::to_owned),
        path: scope.show(&site.path()),
        group: scope.show(group),
        listing_characters: listed.as_ref().map_or(0, |text| bare + ": ".len() + listing::length(text)),
        bare_characters: if listed.is_some() { bare } else { 0 },
        body_tokens: tokens(scope, body.content().len()),
        name,
        listed,
        reason,
        plugin,
    }
}

/// Each folder name once, for `--names`.
pub fn names(entries: &[Entry]) -> Vec<&str> {
    let mut seen = HashSet::new();
    entries.iter().map(|entry| entry.name.as_str()).filter(|name| seen.insert(*name)).collect()
}

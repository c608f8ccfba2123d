//! Checking the files of plugins and marketplaces, once each.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Report;
use super::audience::Audience;
use crate::agent::{self, claude_code, codex};
use crate::check::engine::{Engine, Outcome};
use crate::check::known::Known;
use crate::check::{Hit, Profile, Rule};
use crate::fs::Files;
use crate::rules::hooks::{HOOK_IGNORED, HOOK_UNQUOTED};
use crate::rules::{plugins, profiles, reading};
use crate::scope::{Configs, Scope};
use crate::skill::scan::Found;

/// What a run checks manifests with.
pub struct ManifestRunner<'a> {
    pub scope: &'a Scope,
    pub configs: &'a Configs,
    pub profile: Option<&'static Profile>,
    pub known: &'a Known,
}

impl ManifestRunner<'_> {
    /// Adds the findings for the manifests in and around what was `found`.
    pub fn run(&self, files: &dyn Files, found: &Found, report: &mut Report) {
        let profile = profiles::of(Some(&claude_code::AGENT));
        let manifests = self.scope.manifests(files, found);
        let all = manifests.folders.iter().chain(&manifests.above);
        let folders: Vec<&PathBuf> = all.filter(|it| self.is_judged(files, it)).collect();
        if folders.is_empty() {
            return;
        }
        report.profiles.insert(profile.name);
        let faults: Vec<(&'static Rule, Hit)> = folders
            .par_iter()
            .flat_map_iter(|&root| {
                let is_whole = self.scope.asks_for_marketplace(root);
                let is_wanted = |folder: Option<&Path>| match folder {
                    Some(folder) if self.configs.excludes(folder) => false,
                    Some(folder) => is_whole || manifests.folders.contains(folder),
                    None => is_whole,
                };
                plugins::faults(files, root, manifests.folders.contains(root), &is_wanted)
            })
            .collect();

        // A hook that voids its plugin is not also one that never fires.
        let mut places = HashSet::new();
        let mut by_file: BTreeMap<PathBuf, Vec<(&'static Rule, Hit)>> = BTreeMap::new();
        for (rule, hit) in faults {
            let is_new = places.insert((hit.file.clone(), hit.span.clone()));
            let is_repeat = !is_new && *rule == HOOK_IGNORED;
            // What git ignores was kept out of the marketplace on purpose.
            let is_private = *rule == plugins::SKILL_UNLISTED
                && found.ignored.iter().any(|it| hit.file.starts_with(it));
            if !is_repeat && !is_private && !self.configs.excludes(&hit.file) {
                by_file
                    .entry(hit.file.clone())
                    .or_default()
                    .push((rule, hit));
            }
        }
        let mut has_warned = false;
        for (file, hits) in by_file {
            let engine = self.engine(&file);
            // One author's habit is one warning, however many plugins share it.
            let hits = hits
                .into_iter()
                .map(|(rule, hit)| (rule, hit.note_if(has_warned && *rule == HOOK_UNQUOTED)));
            let outcome = engine.check_file(profile, files, &file, hits.collect());
            has_warned |= outcome
                .findings
                .iter()
                .any(|it| it.rule == HOOK_UNQUOTED.id);
            add(report, outcome);
        }
        let of_commands: Vec<Outcome> = folders
            .par_iter()
            .filter(|&&root| manifests.folders.contains(root) && plugins::is_plugin(files, root))
            .flat_map_iter(|root| self.commands(files, root))
            .collect();
        for outcome in of_commands {
            add(report, outcome);
        }
    }

    /// Adds a finding for each link that was `found` to lead an agent to no skill.
    pub fn check_links(&self, files: &dyn Files, found: &Found, report: &mut Report) {
        for (link, fault) in &found.broken_links {
            let mut agents = link.ancestors().flat_map(agent::readers_of);
            let profile = self.profile.or(self.configs.of(link).profile);
            let profile = profile.unwrap_or_else(|| profiles::of(agents.next()));
            let hits = vec![(&reading::FILE_UNREADABLE, reading::broken_link(link, fault))];
            report.profiles.insert(profile.name);
            add(
                report,
                self.engine(link).check_file(profile, files, link, hits),
            );
        }
    }

    /// The engine with the levels that hold for `file`.
    pub(super) fn engine(&self, file: &Path) -> Engine<'_> {
        Engine {
            levels: &self.configs.of(file).levels,
            known: Some(self.known),
            ..self.scope.engine()
        }
    }

    /// A plugin that is only Codex's has no file that Claude Code would read.
    fn is_judged(&self, files: &dyn Files, root: &Path) -> bool {
        let config = self.configs.of(root);
        let audience = Audience {
            profile: self.profile.or(config.profile),
            agents: &config.agents,
        };
        let has = |name| files.kind(&root.join(name)).is_ok();
        audience.includes(&claude_code::AGENT)
            && (has(claude_code::plugin::MANIFEST_FOLDER) || !has(codex::plugin::MANIFEST_FOLDER))
    }
}

fn add(report: &mut Report, outcome: Outcome) {
    report.known += outcome.known;
    report.suppressed += outcome.suppressed;
    report.unmeasured.merge(outcome.unmeasured);
    report.findings.extend(outcome.findings);
}

//! What a search left out, in the words of a report.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Scope, Selection, config};
use crate::exit::Refusal;
use crate::fs::{Files, MissingSubmodule, paths};
use crate::output::Unmeasured;
use crate::workspace::search::{Found, LinkFault, Starts};
use crate::workspace::{BODY, Workspace};

/// How many of the paths that git ignores a report names.
const MOST_IGNORED_SHOWN: usize = 5;

impl Scope {
    /// A sentence for each thing that the search could not, or did not, look into.
    pub(super) fn passed_over(&self, found: &Found) -> Unmeasured {
        let mut sentences = Unmeasured::default();
        for (path, cause) in &found.unseen {
            sentences.unread(self.unsearched(path, cause));
        }
        for path in &found.absent_submodules {
            sentences.push(self.unsearched(path, &MissingSubmodule.to_string()));
        }
        if !found.ignored.is_empty() {
            let shown = found.ignored.iter().take(MOST_IGNORED_SHOWN);
            let mut names: Vec<String> = shown.map(|path| self.show(path)).collect();
            if found.ignored.len() > names.len() {
                names.push(format!("and {} more", found.ignored.len() - names.len()));
            }
            sentences.push(format!(
                "What git ignores was not searched: {}. --no-respect-gitignore searches it.",
                names.join(", ")
            ));
        }
        sentences
    }

    /// What a report says of a `folder` that could not be listed.
    pub fn unsearched(&self, folder: &Path, cause: &str) -> String {
        format!("{} could not be searched: {cause}.", self.show(folder))
    }

    /// A sentence for each link that should lead to skills, for a verb that has no findings.
    pub fn broken_links(&self, found: &Found) -> Vec<String> {
        let (skills, files) = (found.locations.par_iter(), &*self.files);
        let bodies: Vec<_> = skills
            .filter(|skill| skill.is_link_left_as_text(files))
            .collect();
        let links = found.broken_links.iter().cloned();
        links
            .chain(
                bodies
                    .iter()
                    .map(|skill| (skill.path(), LinkFault::LeftAsText)),
            )
            .map(|(link, fault)| format!("{} {fault}.", self.show(&link)))
            .collect()
    }

    pub fn nothing_found(&self, selection: &Selection) -> Refusal {
        let mut remedy = vec![format!("A skill is a folder that holds {BODY}.")];
        if !selection.configs.is_empty() {
            remedy.push(format!("What {} excludes is not searched.", config::FILE));
        }
        remedy.extend(selection.unmeasured.all().cloned());
        remedy.extend(self.broken_links(&selection.workspace.found));
        let starts: Vec<String> = self.extent.starts.iter().map(paths::show).collect();
        Refusal::new(
            format!("no skill was found in {}", starts.join(", ")),
            remedy.join(" "),
        )
    }

    /// The paths given that neither hold a skill nor are a part of one.
    pub(super) fn starts_without_skills(&self, workspace: &Workspace) -> Vec<&PathBuf> {
        let found = &workspace.found;
        if self.extent.starts.len() == 1 || found.locations.is_empty() {
            return Vec::new();
        }
        let mut folders = HashSet::new();
        let mut holders = HashSet::new();
        for location in &found.locations {
            for folder in [&location.folder, location.real_folder()] {
                folders.insert(folder);
                holders.extend(folder.ancestors());
            }
        }
        let mut owners = Starts::new(&*self.files, false);
        let mut without_skills = Vec::new();
        for start in self.extent.starts.iter() {
            let real = self.files.real_path(start).unwrap_or_default();
            let holds_a_skill = holders.contains(start.as_path()) || holders.contains(&*real);
            let mut above = start.ancestors().chain(real.ancestors());
            if !holds_a_skill
                && !found.other_manifests.contains(start)
                && !above.any(|folder| folders.contains(folder))
                && !workspace.leads_to_part(start, &mut owners)
            {
                without_skills.push(start);
            }
        }
        without_skills
    }
}

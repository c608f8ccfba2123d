//! Samples: test fixtures, starter templates, backups and translated documentation. They are
//! skills in form, which nobody means an agent to load.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Found;
use crate::agent::claude_code;
use crate::agent::other_plugins;
use crate::format::count;
use crate::fs::paths;
use crate::words;
use crate::workspace::{BODY, Form, Location};

/// Those that documentation is most often translated into. Any two letters could be a subject.
const LANGUAGES: &str = "ar bn cs de es fa fr he hi id it ja ko nl pl pt ru sv th tr uk ur vi zh";

impl Found {
    /// Whether [`Found::take_samples`] would leave nothing.
    pub fn holds_only_samples(&self, top: &Path, is_named: &dyn Fn(&Path) -> bool) -> bool {
        let mut locations = self.locations.iter();
        let mut plugins = self.tops.iter();
        locations.all(|location| self.is_unnamed_sample(location, top, is_named))
            && plugins.all(|plugin| is_sample_plugin(plugin, top, is_named))
    }

    /// Takes out the samples, and gives their folders. It leaves any that
    /// `is_named` asks for, by its own folder or by the folder of samples that it is in.
    pub fn take_samples(
        &mut self,
        top: &Path,
        is_named: &(dyn Fn(&Path) -> bool + Sync),
    ) -> Vec<PathBuf> {
        let mut samples = Vec::new();
        let mut is_kept = Vec::with_capacity(self.locations.len());
        let skills = self.skills();
        let verdicts: Vec<bool> = skills
            .par_iter()
            .map(|skill| {
                skill
                    .iter()
                    .all(|location| self.is_unnamed_sample(location, top, is_named))
            })
            .collect();
        for (skill, is_taken) in skills.into_iter().zip(verdicts) {
            if is_taken {
                samples.push(skill[0].folder.clone());
            }
            is_kept.extend(std::iter::repeat_n(!is_taken, skill.len()));
        }
        let mut is_kept = is_kept.into_iter();
        self.locations.retain(|_| is_kept.next() == Some(true));

        let is_sample = |plugin: &mut PathBuf| is_sample_plugin(plugin, top, is_named);
        let top_of = |file: &Path| Some(other_plugins::of_manifest(file)?.1.to_owned());
        let mut plugins: BTreeSet<PathBuf> = self.tops.extract_if(.., is_sample).collect();
        let others = self.other_manifests.extract_if(.., |file| {
            !is_named(file) && top_of(file).as_mut().is_some_and(is_sample)
        });
        plugins.extend(others.filter_map(|file| top_of(&file)));
        let counted: HashSet<&Path> = samples
            .iter()
            .flat_map(|sample| sample.ancestors())
            .collect();
        let uncounted: Vec<PathBuf> = plugins
            .into_iter()
            .filter(|plugin| !counted.contains(&**plugin))
            .collect();
        samples.extend(uncounted);
        samples
    }

    fn is_unnamed_sample(
        &self,
        location: &Location,
        top: &Path,
        is_named: &dyn Fn(&Path) -> bool,
    ) -> bool {
        let Some(marked) = marked_folder(location, top, is_named) else {
            return false;
        };
        // It ships with the skill around it, and some agents then load it.
        let mut above = marked.ancestors().skip(1);
        if location.form == Form::Nested && above.any(|folder| self.has_file(&folder.join(BODY))) {
            return false;
        }
        let body = location.path();
        let mut inside = body.ancestors().take_while(|path| path.starts_with(marked));
        !inside.any(is_named)
    }
}

/// What a report says of the `samples` that were taken out, and of anything `more` that was.
pub fn set_aside_sentence(samples: &[PathBuf], more: Option<String>, cwd: &Path) -> Option<String> {
    let mut parts = Vec::new();
    if let Some(first) = samples.first() {
        parts.push(format!(
            "{} taken for fixtures, templates, backups or translations, such as {}",
            count(samples.len(), "folder"),
            paths::show_from(first, cwd)
        ));
    }
    parts.extend(more);
    if parts.is_empty() {
        return None;
    }
    Some(format!(
        "Set aside: {}. A verb that takes paths includes what you name.",
        parts.join("; ")
    ))
}

/// A plugin that holds a skill which stays is still checked, through that skill.
fn is_sample_plugin(plugin: &Path, top: &Path, is_named: &dyn Fn(&Path) -> bool) -> bool {
    let way = plugin
        .ancestors()
        .take_while(|folder| *folder != top && folder.starts_with(top));
    let Some(marked) = way
        .filter(|folder| {
            holds_samples(
                folder,
                *folder == plugin || folder.join(claude_code::FOLDER) == plugin,
            )
        })
        .last()
    else {
        return false;
    };
    !plugin
        .ancestors()
        .take_while(|folder| folder.starts_with(marked))
        .any(is_named)
}

/// The outermost folder that makes the skill a sample. Only those below `top` count, or for a
/// skill outside it those below a path that was named.
fn marked_folder<'a>(
    location: &'a Location,
    top: &Path,
    is_named: &dyn Fn(&Path) -> bool,
) -> Option<&'a Path> {
    let own = location.folder.as_path();
    let depth = match own.strip_prefix(top) {
        Ok(below) => below.iter().count(),
        Err(_) => own.ancestors().position(is_named)?,
    };
    let mut marked = None;
    for (height, folder) in own.ancestors().take(depth).enumerate() {
        let is_marked = if height == 0 {
            is_starter(folder)
        } else {
            let owners = [location.project(), location.plugin_root()];
            holds_samples(folder, owners.contains(&Some(folder)))
        };
        if is_marked && !is_read_through(location, folder) {
            marked = Some(folder);
        }
    }
    marked
}

/// Whether an agent looks for the skill in `folder`, whatever that is called.
fn is_read_through(location: &Location, folder: &Path) -> bool {
    let Some(root) = &location.root else {
        return false;
    };
    if folder == root.owner() || !folder.starts_with(root.owner()) {
        // A marketplace above it may offer the plugin.
        let bounds = location.plugin().map(|plugin| &plugin.bounds);
        return bounds.is_some_and(|bounds| folder != bounds && folder.starts_with(bounds));
    }
    let mut declared = location
        .plugin()
        .into_iter()
        .flat_map(|plugin| &plugin.declared);
    folder.starts_with(&root.folder) || declared.any(|path| path.starts_with(folder))
}

/// A folder that `has_own_skills` is a project or a plugin: `tests/.claude/skills` is for those
/// who work on the tests.
fn holds_samples(folder: &Path, has_own_skills: bool) -> bool {
    let name = paths::last_name(folder).to_ascii_lowercase();
    let words = words(&name);
    // A plugin or a group of skills may be about tests or templates.
    let is_a_subject = is_in(folder, &["skills", "plugins"]);
    if is_a_subject && !name.starts_with(['_', '.']) {
        return words::FIXTURE_FOLDERS.contains(&name.as_str());
    }
    let joined = words.concat();
    name.contains("{{")
        || words
            .last()
            .is_some_and(|last| words::FIXTURE_FOLDERS.contains(last))
        || words::TEMPLATE_FOLDERS.contains(&joined.as_str())
        || is_translation(folder, &words)
        || (!has_own_skills
            && words::TEST_FOLDERS
                .iter()
                .chain(words::BACKUP_FOLDERS)
                .any(|name| *name == joined))
}

/// `docs/ja` or `docs/zh-CN`, with the `words` of its name.
fn is_translation(folder: &Path, words: &[&str]) -> bool {
    let ([language] | [language, _]) = words else {
        return false;
    };
    is_in(folder, words::TRANSLATED_FOLDERS) && LANGUAGES.split(' ').any(|known| known == *language)
}

fn is_starter(folder: &Path) -> bool {
    let name = paths::last_name(folder).to_ascii_lowercase();
    match words(&name)[..] {
        _ if name.contains("{{") => true,
        ["template"] => true,
        ["templates"] => !is_in(folder, &["skills"]),
        [word] => words::STARTERS.contains(&word) && (word != name || !is_in(folder, &["skills"])),
        _ => false,
    }
}

fn words(name: &str) -> Vec<&str> {
    name.split(['-', '_', '.'])
        .filter(|word| !word.is_empty() && !words::STARTER_FILLERS.contains(word))
        .collect()
}

/// Whether the folder's parent has one of these `names`.
fn is_in(folder: &Path, names: &[&str]) -> bool {
    let parent = folder.iter().nth_back(1);
    parent.is_some_and(|parent| names.iter().any(|name| parent == *name))
}

//! Paths that are named in code or prose, not linked.

mod bare;
pub mod cues;
mod installed;
pub mod reach;
pub mod steps;

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

pub use self::bare::opens_item;
pub use self::installed::{PATH_NOT_INSTALLED, lost_by_installing};
use super::path_refs::{self, PROJECT_FOLDERS, Target};
use super::prelude::*;
use super::scripts;
use crate::agent::claude_code::variables::{BASE_DIR, PLUGIN_ROOT, PLUGIN_ROOT_PREFIX, SKILL_DIR};
use crate::fs::FileKind;
use crate::workspace::{BODY, Item, Lookup};

/// How many hyphenated words of a body are tried as the names of other skills.
const NAMES_TRIED: usize = 2000;
/// How many such skills are searched for a file.
const MOST_NEIGHBOURS: usize = 50;

pub static PATH_MISSING: Rule = Rule {
    id: "path-missing",
    summary: "A bundled file that `SKILL.md` names is not there",
    should_be: "Every bundled file that is named exists",
    explanation: "The agent is told to read or run a file that the skill does not carry. A path \
        counts when it follows `${CLAUDE_SKILL_DIR}/`, or starts with one of the skill's own \
        folders. A bare name counts when it is listed under such a folder's heading, when it \
        differs from a bundled file in letter case, or when it is a Markdown file that the agent \
        is told to see and that nothing makes. Examples, files that the skill is to create, \
        another skill's files and the user's own `scripts/verify.sh` are left alone, but a \
        script to run counts if the skill has it in another folder. Outside the skill's usual folders it is a \
        warning only where the agent is told to read, run or see the file, and otherwise a note. \
        A file in a list of files to read if they exist is a note too.",
    source: "The files on disk",
    evidence: Pattern,
    kinds: PROMPTS,
    needs: Needs::Text,
    fires: &[
        Body("Read `references/plan.md` first."),
        File("references/notes.md", ""),
    ],
    passes: &[Body("Run the project's `scripts/verify.sh` first.")],
    check: missing_paths,
};

fn missing_paths(cx: &Context<'_>) -> Vec<Hit> {
    let mut search = Search::new(cx.item);
    let is_skill = cx.item.kind() == Kind::Skill;
    // Anything else has no folder of its own, so only a path from the plugin's top is bundled.
    let paths = cx
        .body
        .paths_with_folder()
        .filter(|span| is_skill || cx.body.slice(span).starts_with(PLUGIN_ROOT_PREFIX));
    let mut found = hits(paths.filter_map(|span| search.check(span)));
    if is_skill {
        found.extend(bare::missing_names(cx.item));
    }
    scripts::less_not_found(cx, found)
}

/// One pass over the paths in a body.
struct Search<'a> {
    item: &'a Item<'a>,
    /// The paths that need no second look, wherever they stand.
    settled: HashSet<&'a str>,
    /// The folders of the skills beside this one that its body names.
    neighbours: OnceCell<Vec<PathBuf>>,
}

impl<'a> Search<'a> {
    fn new(item: &'a Item<'a>) -> Self {
        Self {
            item,
            settled: HashSet::new(),
            neighbours: OnceCell::new(),
        }
    }

    fn check(&mut self, span: Span) -> Option<Hit> {
        let item = self.item;
        let body = &item.body;
        let written = body.slice(&span);
        let target = Target::of(item, written.split('#').next()?)?;
        if !could_be_bundled_file(item, &target) || self.settled.contains(written) {
            return None;
        }
        let path = target.path;
        let lookup = target.look_up_in_clone(item, body);
        // A file of the user's own, such as a token, is ignored on purpose.
        let is_only_here =
            lookup == Lookup::Ignored && (path.ends_with(".md") || scripts::may_be_script(path));
        let (message, remedy) = if lookup == Lookup::Missing || is_only_here {
            // Another mention may still claim it, so the path is not settled.
            if !self.claims_bundled(&target, &span) {
                return None;
            }
            if self.is_absence_explained(&target, &span) {
                self.settled.insert(written);
                return None;
            }
            let is_plugins = target
                .base
                .as_ref()
                .is_some_and(|base| base != item.folder());
            let owner = if is_plugins { "plugin" } else { "skill" };
            let only_here = is_only_here.then(|| path_refs::in_no_clone(path));
            only_here
                .or_else(|| wrong_start(item, &target))
                .unwrap_or_else(|| {
                    (
                        absence(owner, path),
                        path_refs::how_to_fix(item, body, path),
                    )
                })
        } else if let Some(near_miss) = path_refs::near_miss(&lookup, path)
            && !path_refs::is_dangling_reference(item, &lookup, path)
        {
            near_miss
        } else {
            self.settled.insert(written);
            return None;
        };
        if !is_instruction(body, &span, &target) {
            return None;
        }
        // A file in one of the skill's usual folders was meant to be there, however it is named.
        let is_own = target.base.is_some() || target.starts_in_usual_folder();
        let is_needed = (is_own || steps::is_sent_to(body, &span))
            && !steps::is_listed_as_optional(body, &span);
        if is_needed {
            self.settled.insert(written);
        }
        Some(Hit::new(body, span, message, remedy).note_if(!is_needed))
    }

    /// Whether this mention says that the skill carries the file.
    fn claims_bundled(&self, target: &Target<'_>, span: &Span) -> bool {
        let item = self.item;
        let body = &item.body;
        if body.slice(span).starts_with(BASE_DIR) && may_be_the_projects(item, target) {
            return false;
        }
        if let Some(base) = &target.base {
            return base == item.folder()
                || !path_refs::teaches_plugins(item)
                || wrong_start(item, target).is_some();
        }
        if cues::is_anothers(body, span) {
            return false;
        }
        // A file of that very name shows whose the path is, whatever stands around it.
        if target.starts_in_usual_folder()
            && steps::is_ordered(body, span)
            && path_refs::has_namesake(item, body, target.path)
        {
            return true;
        }
        if self.is_project_command(span) {
            return false;
        }
        // `references/` is a skill's own word. Any other folder may be in the user's project.
        match target.first_folder() {
            Some("references") => {
                !path_refs::teaches_skills(item) || cues::is_to_be_read(body, span)
            }
            // With its verb inside the code span, it is a quotation from some other file.
            Some("..") => {
                cues::is_to_be_read(body, span) && !cues::is_in_code_with_more(body, span)
            }
            Some(first) if item.folders.holds(item.folder(), first) => {
                cues::is_to_be_read(body, span) || cues::is_to_be_run(body, span)
            }
            Some("assets") => cues::is_to_be_read(body, span),
            _ => false,
        }
    }

    /// Whether the path is among a project's everyday commands, and none of the skill's own.
    fn is_project_command(&self, span: &Span) -> bool {
        let item = self.item;
        let mut words = cues::block_around(&item.body, span).split(references::ends_path);
        cues::is_among_project_commands(&item.body, span)
            && !words.any(|word| is_bundled_file(item, word))
    }

    fn is_absence_explained(&self, target: &Target<'_>, span: &Span) -> bool {
        let body = &self.item.body;
        path_refs::is_illustration(body, span)
            || target.is_elsewhere(self.item)
            || self.is_a_neighbours(target)
            || self.is_in_named_skill(target, span)
            || cues::is_to_be_made(body, span)
    }

    /// Whether the sentence gives the file to another skill, and that is not known to lack it.
    fn is_in_named_skill(&self, target: &Target<'_>, span: &Span) -> bool {
        let item = self.item;
        let Some(name) = cues::holding_skill(&item.body, span) else {
            return false;
        };
        let folder = item.location.namespace().join(name);
        target.base.is_none()
            && (item.names().sibling(name).is_none() || item.folders.holds(&folder, target.path))
    }

    fn is_a_neighbours(&self, target: &Target<'_>) -> bool {
        if target.base.is_some() {
            return false;
        }
        let neighbours = self.neighbours.get_or_init(|| named_neighbours(self.item));
        neighbours
            .iter()
            .any(|folder| self.item.folders.holds(folder, target.path))
    }
}

/// The message and the fix, if the file is in the skill and the path starts at the plugin's top, or
/// the other way round.
fn wrong_start(item: &Item<'_>, target: &Target<'_>) -> Option<(String, String)> {
    let (path, root) = (target.path, item.location.plugin_root()?);
    let (folder, variable, fault) = if target.base.as_deref()? == root {
        let fault = "is in the skill's folder, but this path starts at the plugin's top";
        (item.folder(), SKILL_DIR, fault)
    } else {
        let fault = "is at the plugin's top, but this path starts in the skill's folder";
        (root, PLUGIN_ROOT, fault)
    };
    if !item.location.is_skill() || !item.folders.holds(folder, path) {
        return None;
    }
    Some((
        format!("`{path}` {fault}, so the agent finds nothing there"),
        format!("Write `${{{variable}}}/{path}`."),
    ))
}

/// Some authors write the placeholder for the user's project, and not for the skill's folder.
fn may_be_the_projects(item: &Item<'_>, target: &Target<'_>) -> bool {
    let is_foreign = match target.first_folder() {
        Some(first) => {
            !target.starts_in_usual_folder() && !item.folders.holds(item.folder(), first)
        }
        None => !target.path.ends_with(".md") && !scripts::may_be_script(target.path),
    };
    is_foreign && wrong_start(item, target).is_none()
}

fn absence(owner: &str, path: &str) -> String {
    format!("the {owner} has no `{path}`, so the agent is sent to a file that is not there")
}

fn could_be_bundled_file(item: &Item<'_>, target: &Target<'_>) -> bool {
    let name = target.path.rsplit('/').next().unwrap_or_default();
    let is_bare_script =
        target.base.is_some() && !name.is_empty() && scripts::may_be_script(target.path);
    if !name.trim_start_matches('.').contains('.') && !is_bare_script {
        return false;
    }
    if target.base.is_some() || target.starts_in_usual_folder() {
        return true;
    }
    // Any other folder may be the project's too, so only a document counts there.
    match target.first_folder() {
        Some(first) if name.ends_with(".md") && !PROJECT_FOLDERS.contains(&first) => {
            first == ".." || (!first.starts_with('.') && item.folders.holds(item.folder(), first))
        }
        _ => false,
    }
}

fn is_bundled_file(item: &Item<'_>, written: &str) -> bool {
    match Target::of(item, written) {
        Some(target) => target.look_up(item, &item.body).0 == Lookup::Found(FileKind::File),
        None => false,
    }
}

fn named_neighbours(item: &Item<'_>) -> Vec<PathBuf> {
    let text = &item.body.text;
    let hyphenated: BTreeSet<&str> = text
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .filter(|word| word.trim_matches('-').contains('-'))
        .collect();
    let mut neighbours = Vec::new();
    for name in hyphenated.into_iter().take(NAMES_TRIED) {
        let folder = item.location.folder.with_file_name(name);
        if item.workspace.is_file(&folder.join(BODY)) {
            neighbours.push(folder);
        }
        if neighbours.len() == MOST_NEIGHBOURS {
            break;
        }
    }
    neighbours
}

/// Whether the path is given to be used, and is not in a link or a sample.
fn is_instruction(body: &Document, span: &Span, target: &Target<'_>) -> bool {
    let markdown = body.markdown();
    if markdown.in_link(span.start) || body.text[..span.start].ends_with("](") {
        return false;
    }
    let has_base = target.base.is_some();
    let Some(block) = markdown.block_at(span.start) else {
        if markdown.in_comment(span.start) {
            return false;
        }
        return has_base
            || markdown.in_code_span(span.start)
            || cues::is_said_to_hold_text(body, span)
            || bare::opens_item(body, span);
    };
    match block.language() {
        "sh" | "bash" | "shell" | "zsh" | "console" | "powershell" => true,
        "md" | "markdown" => false,
        "" | "text" => has_base || cues::is_in_command(body, span),
        _ => has_base,
    }
}

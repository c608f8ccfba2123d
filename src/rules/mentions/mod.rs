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
use crate::fs::Kind;
use crate::skill::{BODY, Lookup, Skill};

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
    needs: Needs::Text,
    fires: &[
        Body("Read `references/plan.md` first."),
        File("references/notes.md", ""),
    ],
    passes: &[Body("Run the project's `scripts/verify.sh` first.")],
    check: missing_paths,
};

fn missing_paths(cx: &Context<'_>) -> Vec<Hit> {
    let mut search = Search::new(cx.skill);
    let with_folders = tokens(cx.body, b'/').filter_map(|span| search.check(span));
    let found = hits(with_folders.chain(bare::missing_names(cx.skill)));
    scripts::less_not_found(cx, found)
}

/// A command has no folder of its own, so only a path from the plugin's top is sure to be bundled.
pub fn missing_in_plugin(cx: &Context<'_>) -> Vec<Hit> {
    let mut search = Search::new(cx.skill);
    let paths =
        tokens(cx.body, b'/').filter(|it| cx.body.slice(it).starts_with(PLUGIN_ROOT_PREFIX));
    scripts::less_not_found(cx, hits(paths.filter_map(|span| search.check(span))))
}

/// The runs of path characters that hold the ASCII `mark`, less the punctuation after them.
pub fn tokens(document: &Document, mark: u8) -> impl Iterator<Item = Span> {
    let text = &document.text;
    let mut done = document.content().start;
    std::iter::from_fn(move || {
        let at = done + memchr::memchr(mark, &text.as_bytes()[done..])?;
        let before = &text[done..at];
        // In `"${DIR}"/file` the quote is inside the path.
        let before = before.strip_suffix("}\"").unwrap_or(before);
        let start = done + before.trim_end_matches(|c| !ends_token(c)).len();
        done = match text[at..].find(ends_token) {
            Some(length) => at + length,
            None => text.len(),
        };
        let token = text[start..done].trim_end_matches(['.', ':']);
        Some(past_emphasis(token, start))
    })
}

/// The span of `token`, which is at `start`, less any marks that make it bold.
fn past_emphasis(token: &str, start: usize) -> Span {
    match token
        .strip_prefix("**")
        .and_then(|it| it.strip_suffix("**"))
    {
        Some(bold) => start + 2..start + 2 + bold.trim_end_matches(':').len(),
        None => start..start + token.len(),
    }
}

fn ends_token(c: char) -> bool {
    match c {
        '`' | '"' | '\'' | '(' | ')' | ',' | ';' | '=' | '|' => true,
        _ if c.is_ascii() => c.is_whitespace(),
        _ => !c.is_alphanumeric(),
    }
}

/// One pass over the paths in a body.
struct Search<'a> {
    skill: &'a Skill<'a>,
    /// The paths that need no second look, wherever they stand.
    settled: HashSet<&'a str>,
    /// The folders of the skills beside this one that its body names.
    neighbours: OnceCell<Vec<PathBuf>>,
}

impl<'a> Search<'a> {
    fn new(skill: &'a Skill<'a>) -> Self {
        Self {
            skill,
            settled: HashSet::new(),
            neighbours: OnceCell::new(),
        }
    }

    fn check(&mut self, span: Span) -> Option<Hit> {
        let skill = self.skill;
        let body = &skill.body;
        let written = body.slice(&span);
        let target = Target::of(skill, written.split('#').next()?)?;
        if !could_be_bundled_file(skill, &target) || self.settled.contains(written) {
            return None;
        }
        let path = target.path;
        let lookup = target.look_up_in_clone(skill, body);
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
            let is_plugins = target.base.as_ref().is_some_and(|it| it != skill.folder());
            let owner = if is_plugins { "plugin" } else { "skill" };
            let only_here = is_only_here.then(|| path_refs::in_no_clone(path));
            only_here
                .or_else(|| wrong_start(skill, &target))
                .unwrap_or_else(|| {
                    (
                        absence(owner, path),
                        path_refs::how_to_fix(skill, body, path),
                    )
                })
        } else if let Some(near_miss) = path_refs::near_miss(&lookup, path)
            && !path_refs::is_dangling_reference(skill, &lookup, path)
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
        let skill = self.skill;
        let body = &skill.body;
        if body.slice(span).starts_with(BASE_DIR) && may_be_the_projects(skill, target) {
            return false;
        }
        if let Some(base) = &target.base {
            return base == skill.folder()
                || !path_refs::teaches_plugins(skill)
                || wrong_start(skill, target).is_some();
        }
        if cues::is_anothers(body, span) {
            return false;
        }
        // A file of that very name shows whose the path is, whatever stands around it.
        if target.starts_in_usual_folder()
            && steps::is_ordered(body, span)
            && path_refs::has_namesake(skill, body, target.path)
        {
            return true;
        }
        if self.is_project_command(span) {
            return false;
        }
        // `references/` is a skill's own word. Any other folder may be in the user's project.
        match target.first_folder() {
            Some("references") => {
                !path_refs::teaches_skills(skill) || cues::is_to_be_read(body, span)
            }
            // With its verb inside the code span, it is a quotation from some other file.
            Some("..") => {
                cues::is_to_be_read(body, span) && !cues::is_in_code_with_more(body, span)
            }
            Some(first) if skill.folders.holds(skill.folder(), first) => {
                cues::is_to_be_read(body, span) || cues::is_to_be_run(body, span)
            }
            Some("assets") => cues::is_to_be_read(body, span),
            _ => false,
        }
    }

    /// Whether the path is among a project's everyday commands, and none of the skill's own.
    fn is_project_command(&self, span: &Span) -> bool {
        let skill = self.skill;
        let mut words = cues::block_around(&skill.body, span).split(ends_token);
        cues::is_among_project_commands(&skill.body, span)
            && !words.any(|word| is_bundled_file(skill, word))
    }

    fn is_absence_explained(&self, target: &Target<'_>, span: &Span) -> bool {
        let body = &self.skill.body;
        path_refs::is_illustration(body, span)
            || target.is_elsewhere(self.skill)
            || self.is_a_neighbours(target)
            || self.is_in_named_skill(target, span)
            || cues::is_to_be_made(body, span)
    }

    /// Whether the sentence gives the file to another skill, and that is not known to lack it.
    fn is_in_named_skill(&self, target: &Target<'_>, span: &Span) -> bool {
        let skill = self.skill;
        let Some(name) = cues::holding_skill(&skill.body, span) else {
            return false;
        };
        let folder = skill.location.namespace().join(name);
        target.base.is_none()
            && (!path_refs::is_sibling(skill, name) || skill.folders.holds(&folder, target.path))
    }

    fn is_a_neighbours(&self, target: &Target<'_>) -> bool {
        if target.base.is_some() {
            return false;
        }
        let neighbours = self.neighbours.get_or_init(|| named_neighbours(self.skill));
        neighbours
            .iter()
            .any(|folder| self.skill.folders.holds(folder, target.path))
    }
}

/// The message and the fix, if the file is in the skill and the path starts at the plugin's top, or
/// the other way round.
fn wrong_start(skill: &Skill<'_>, target: &Target<'_>) -> Option<(String, String)> {
    let (path, root) = (target.path, skill.location.plugin_root()?);
    let (folder, variable, fault) = if target.base.as_deref()? == root {
        let fault = "is in the skill's folder, but this path starts at the plugin's top";
        (skill.folder(), SKILL_DIR, fault)
    } else {
        let fault = "is at the plugin's top, but this path starts in the skill's folder";
        (root, PLUGIN_ROOT, fault)
    };
    if skill.location.is_command() || !skill.folders.holds(folder, path) {
        return None;
    }
    Some((
        format!("`{path}` {fault}, so the agent finds nothing there"),
        format!("Write `${{{variable}}}/{path}`."),
    ))
}

/// Some authors write the placeholder for the user's project, and not for the skill's folder.
fn may_be_the_projects(skill: &Skill<'_>, target: &Target<'_>) -> bool {
    let is_foreign = match target.first_folder() {
        Some(first) => {
            !target.starts_in_usual_folder() && !skill.folders.holds(skill.folder(), first)
        }
        None => !target.path.ends_with(".md") && !scripts::may_be_script(target.path),
    };
    is_foreign && wrong_start(skill, target).is_none()
}

fn absence(owner: &str, path: &str) -> String {
    format!("the {owner} has no `{path}`, so the agent is sent to a file that is not there")
}

fn could_be_bundled_file(skill: &Skill<'_>, target: &Target<'_>) -> bool {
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
            first == ".." || (!first.starts_with('.') && skill.folders.holds(skill.folder(), first))
        }
        _ => false,
    }
}

fn is_bundled_file(skill: &Skill<'_>, written: &str) -> bool {
    match Target::of(skill, written) {
        Some(target) => target.look_up(skill, &skill.body).0 == Lookup::Found(Kind::File),
        None => false,
    }
}

fn named_neighbours(skill: &Skill<'_>) -> Vec<PathBuf> {
    let text = &skill.body.text;
    let hyphenated: BTreeSet<&str> = text
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .filter(|word| word.trim_matches('-').contains('-'))
        .collect();
    let mut neighbours = Vec::new();
    for name in hyphenated.into_iter().take(NAMES_TRIED) {
        let folder = skill.location.folder.with_file_name(name);
        if skill.files().is_file(&folder.join(BODY)) {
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

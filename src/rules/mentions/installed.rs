//! Paths that are right where a skill was written, and wrong once it is installed.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::{Remedy, cues};
use crate::agent::claude_code::plugin::MANIFEST_FOLDER;
use crate::agent::claude_code::variables::PLUGIN_ROOT_PREFIX;
use crate::fs::{FileKind, paths};
use crate::rules::path_refs::{self, PATH_SHOWN, Target};
use crate::rules::prelude::*;
use crate::rules::scripts;
use crate::syntax::text;
use crate::workspace::{Item, Lookup, is_markdown};

/// How far above a path its first choice may stand, in bytes.
const FALLBACK_REACH: usize = 300;
/// How far from a path its command or its link may reach, in bytes.
const COMMAND_REACH: usize = 1000;

pub static PATH_NOT_INSTALLED: Rule = Rule {
    id: "path-not-installed",
    summary: "A path works where it was written, and not once the skill is installed",
    should_be: "Every path still leads to its file once the skill is installed",
    explanation: "Installing copies the plugin's folder alone, and the agent then works in the \
        user's project. So a path that climbs out of the plugin finds nothing, and neither does \
        one that reaches the plugin's own file from the top of the plugin or the repository. Any \
        shipped skill may be installed outside the project, so it cannot count on \
        `.claude/skills/NAME` or `.agents/skills/NAME` for its own files. A \
        path that the project may have too, such as `docs/setup.md`, is left alone. It is a note \
        where the file is only cited or offered for more detail, and for the plugin's own tests, its \
        README, and a skill, a command or a subagent that is named by its file.",
    source: "Claude Code's documentation of plugins",
    evidence: Pattern,
    kinds: MARKDOWN,
    needs: Needs::Text,
    fires: &[
        At("kit/skills/tidy/SKILL.md"),
        Body("Read `.agents/skills/tidy/style.md`."),
        File("../kit/.claude-plugin/plugin.json", "{\"name\": \"kit\"}"),
        File("../kit/skills/tidy/style.md", ""),
    ],
    passes: &[
        At("kit/skills/tidy/SKILL.md"),
        Body("Read `style.md`."),
        File("../kit/.claude-plugin/plugin.json", "{\"name\": \"kit\"}"),
        File("../kit/skills/tidy/style.md", ""),
    ],
    check: not_installed,
};

fn not_installed(cx: &Context<'_>) -> Vec<Hit> {
    scripts::less_not_found(cx, lost_by_installing(cx))
}

/// Each path that installing breaks, be it in a command that another rule reports.
pub fn lost_by_installing(cx: &Context<'_>) -> Vec<Hit> {
    let (item, body) = (cx.item, cx.body);
    // Only what is there to be installed, and few of those name an agent's folder.
    let root = item
        .location
        .plugin_root()
        .filter(|_| item.agent.expands_body);
    if root.is_none() && (item.location.is_outside_plugin() || !body.text.contains("/skills/")) {
        return Vec::new();
    }
    let mut faults = HashMap::new();
    let mut by_path: BTreeMap<&str, Vec<(bool, Hit)>> = BTreeMap::new();
    for span in body.paths_with_folder() {
        let written = body.slice(&span).split('#').next().unwrap_or_default();
        if Path::new(written).extension().is_none() {
            continue;
        }
        let Some(target) =
            Target::of(item, written).filter(|target| !path_refs::is_stand_in(target.path))
        else {
            continue;
        };
        let known = faults.entry(written).or_insert_with(|| {
            let of_plugin = root.and_then(|root| fault(item, root, &target));
            of_plugin.or_else(|| tied_to_one_install(item, written, &target))
        });
        let Some(remedy) = known.clone() else {
            continue;
        };
        if is_followed(body, &span) && !is_given_to_own_program(item, &span) {
            let new = remedy
                .path
                .filter(|_| is_used_in_place(item, &span, written));
            let edits = new
                .iter()
                .flat_map(|new| path_refs::in_mentions(body, &[&span], written, new));
            let is_cited = !is_needed(body, &span, &target);
            let hit = Hit::new(body, span.clone(), remedy.message, remedy.advice)
                .with_edits(edits)
                .unsafe_if(remedy.is_guess);
            by_path.entry(written).or_default().push((is_cited, hit));
        }
    }
    // One hit for each path: where it is first needed, with the fixes of all its mentions.
    let as_one = |mut found: Vec<(bool, Hit)>| {
        found.sort_by_key(|(is_cited, _)| *is_cited);
        let is_only_cited = found.first()?.0;
        let hits = found.into_iter().map(|(_, hit)| hit).collect();
        Some(first_with_all_fixes(hits)?.note_if(is_only_cited))
    };
    by_path.into_values().filter_map(as_one).collect()
}

/// Whether the command starts a program in the plugin's `bin`, which is on PATH and knows its top.
fn is_given_to_own_program(item: &Item<'_>, span: &Span) -> bool {
    let body = &item.body;
    if !cues::is_in_command(body, span) {
        return false;
    }
    let from = body
        .text
        .ceil_char_boundary(span.start.saturating_sub(COMMAND_REACH));
    let before = body.text[from..span.start].replace("\\\n", " ");
    let command = before.rsplit(['\n', '`']).next().unwrap_or_default();
    let program = command.split_whitespace().next();
    program.is_some_and(|name| item.has_program(name))
}

/// Whether the installed copy is what this mention means. One that is to be changed, or that may be
/// a sample or one of several places, is left to the author.
fn is_used_in_place(item: &Item<'_>, span: &Span, written: &str) -> bool {
    let (body, path) = (&item.body, Path::new(written));
    let namesakes = || {
        let others = body.paths_with_folder();
        others.filter(|other| Path::new(body.slice(other)).file_name() == path.file_name())
    };
    let is_copied = namesakes().any(|other| cues::is_copied_to(body, &other));
    let is_in_doubt = |other: Span| {
        let text = body.slice(&other);
        let is_same =
            text.ends_with(written) || (written.starts_with('.') && written.ends_with(text));
        let is_rival = !is_same && !text.starts_with('$');
        // A line that has it twice, and copies nothing, is about the path itself.
        let is_discussed = english::line_of(body, &other).matches(written).count() > 1
            && !body.markdown().in_link(other.start)
            && !is_copied;
        is_rival || is_discussed || cues::is_to_be_edited(body, &other)
    };
    if path_refs::teaches_plugins(item) || is_reached_by_name(path) || namesakes().any(is_in_doubt)
    {
        return false;
    }
    let markdown = body.markdown();
    let is_set_off = markdown.in_code_span(span.start) || markdown.in_link(span.start);
    if scripts::may_be_script(written) {
        return is_set_off || namesakes().any(|other| cues::meets_a_shell(body, &other));
    }
    let verb = english::words_before(body, span, 1);
    let is_to_be_read = english::has(&verb, words::POINTING) || english::has(&verb, &["read"]);
    // What was a project's own is at that path in no repository, so no command can mean it there.
    (is_set_off && !cues::is_in_command(body, span))
        || is_to_be_read
        || written.starts_with(".claude/skills/")
}

/// A skill, an agent or a command is reached by its name. A README is for people.
fn is_reached_by_name(path: &Path) -> bool {
    let mut folders = path.iter().rev().skip(1);
    folders
        .next()
        .is_some_and(|folder| folder == "agents" || folder == "commands")
        || path_refs::is_project_document(path)
}

/// Whether a step may depend on the file.
fn is_needed(body: &Document, span: &Span, target: &Target<'_>) -> bool {
    let path = Path::new(target.path);
    // A plugin's tests are run by its maintainers, in the repository.
    let is_a_test = path.iter().any(|name| name == "tests" || name == "test");
    let is_only_named = is_reached_by_name(path) && !cues::is_in_command(body, span);
    !is_a_test && !is_only_named && !cues::is_citation(body, span)
}

/// What is wrong, if installing the plugin at `root` breaks the path.
fn fault(item: &Item<'_>, root: &Path, target: &Target<'_>) -> Option<Remedy> {
    let shown = clip(target.path, PATH_SHOWN);
    let file = file_by_climbing(item, target).or_else(|| file_from_above(item, root, target))?;
    if !file.starts_with(root) {
        return Some(Remedy::in_words((
            format!("`{shown}` is outside the plugin, so it is not there once that is installed"),
            "Move the file into the plugin.".to_owned(),
        )));
    }
    if target.path.contains("../") {
        return None;
    }
    let right_path = match file.strip_prefix(&item.location.folder) {
        Ok(inside) if item.location.is_skill() => {
            format!("${{CLAUDE_SKILL_DIR}}/{}", paths::show(inside))
        }
        _ => format!("${{CLAUDE_PLUGIN_ROOT}}/{}", paths::show_from(&file, root)),
    };
    let mut remedy = Remedy::writing(
        format!(
            "`{shown}` starts at the top of the plugin or its repository, but an installed plugin \
             runs in the user's project"
        ),
        right_path,
    );
    // A skill for work on the plugin's own repository means the path as it is.
    remedy.is_guess = true;
    if scripts::may_be_script(target.path)
        && !target.path.starts_with(".claude/")
        && scripts::works_on_its_plugin(item.workspace, &file)
    {
        remedy.path = None;
    }
    Some(remedy)
}

/// What is wrong, if a skill names its own file by the folder that one project would install it in.
fn tied_to_one_install(item: &Item<'_>, written: &str, target: &Target<'_>) -> Option<Remedy> {
    let is_own = written.starts_with('.')
        && target.base.as_deref() == Some(item.folder())
        && item.folders.holds(item.folder(), target.path);
    // The repository may keep, link or copy it in such a folder for its own use.
    let is_here = || {
        let mut above = item
            .folder()
            .ancestors()
            .take_while(|folder| item.checkout().is_some_and(|top| folder.starts_with(top)));
        above.any(|folder| item.workspace.exists(&folder.join(written)))
    };
    // A text that gives the file another start too is listing the places where it may be.
    let has_other_start = || {
        let mut paths = item.body.paths().iter().map(|span| item.body.slice(span));
        paths.any(|other| {
            other.starts_with(['~', '$', '.']) && other != written && other.ends_with(target.path)
        })
    };
    // `script-not-found` reports all of those as one.
    let is_a_plugins_script = item.location.plugin().is_some()
        && written.starts_with(".claude/")
        && scripts::may_be_script(written);
    if !is_own || is_a_plugins_script || is_here() || has_other_start() {
        return None;
    }
    let message = format!(
        "`{}` is there only if the skill is installed in that folder of the project",
        clip(written, PATH_SHOWN)
    );
    // Only Claude Code has a variable for the folder.
    if !written.starts_with(".claude/") || (item.agent.is_real() && !item.agent.expands_body) {
        let advice = "Give it from the skill's own folder, and say that it starts there.";
        return Some(Remedy::in_words((message, advice.into())));
    }
    Some(Remedy {
        is_guess: true,
        ..Remedy::writing(message, format!("${{CLAUDE_SKILL_DIR}}/{}", target.path))
    })
}

/// The file that a path with `..` in it leads to.
fn file_by_climbing(item: &Item<'_>, target: &Target<'_>) -> Option<PathBuf> {
    let location = item.location;
    // Behind a link, `..` is not where the text says.
    if !target.path.contains("../") || location.is_linked() || location.file_is_link {
        return None;
    }
    match target.look_up(item, &item.body) {
        (Lookup::Found(FileKind::File), base) => Some(paths::join(&base, Path::new(target.path))),
        _ => None,
    }
}

/// The file that the path leads to only from a folder above the skill, unless the user's project
/// may have its own there, as with `docs/setup.md` or `scripts/test.sh`.
fn file_from_above(item: &Item<'_>, root: &Path, target: &Target<'_>) -> Option<PathBuf> {
    let first = target.first_folder()?;
    // That is where its files were while it was a project's own.
    if let Some(inside) = target.path.strip_prefix(".claude/").filter(|inside| {
        inside.starts_with("skills/") || (inside.contains('/') && inside.ends_with(".md"))
    }) {
        return Some(root.join(inside))
            .filter(|file| item.workspace.is_file(file) && !target.is_elsewhere(item));
    }
    // A skill that reads a plugin's manifest is one for work on that plugin.
    let is_hidden = first.starts_with('.') || target.path.contains("/.");
    let is_beside_manifest = || {
        item.body
            .text
            .contains(&format!("{first}/{MANIFEST_FOLDER}/"))
    };
    if is_hidden
        || (!is_markdown(Path::new(target.path)) && is_beside_manifest())
        || words::PROJECT_FOLDERS.contains(&first)
    {
        return None;
    }
    let mut above = item.location.folder.iter().rev().skip(1);
    let spells_the_way = above.any(|name| name == first);
    let path = Path::new(target.path);
    if !spells_the_way && (!is_markdown(path) || path_refs::is_project_document(path)) {
        return None;
    }
    if target.look_up(item, &item.body).0 != Lookup::Missing {
        return None;
    }
    let start = target.start_above(item)?;
    let file = paths::join(start, path);
    let is_output = || match file.starts_with(root) {
        true => !spells_the_way && is_made_for_the_user(item, target.path),
        false => writes_into(&item.body, first),
    };
    // From between the skill and the plugin's top, the path is no better in the repository.
    (root.starts_with(start) && !is_output()).then_some(file)
}

/// Whether the item or one of its plugin's commands has a file written to the `path`. The plugin's
/// own is then what it made for its repository.
fn is_made_for_the_user(item: &Item<'_>, path: &str) -> bool {
    let makes_it = |text: &Document| {
        let mut mentions = text
            .paths_with_folder()
            .filter(|span| text.slice(span) == path);
        mentions.any(|span| {
            let leads_there =
                english::has(&english::words_before(text, &span, 2), &["to", "create"]);
            leads_there && cues::is_to_be_made(text, &span)
        })
    };
    let names = item.names();
    let mut commands = names.commands().iter();
    makes_it(&item.body)
        || commands.any(|command| makes_it(&item.workspace.document(&command.file)))
}

/// Whether the text has a file made in the `folder`. A repository that uses its own plugin has such
/// a folder too.
fn writes_into(body: &Document, folder: &str) -> bool {
    let is_inside = |span: &Span| Path::new(body.slice(span)).starts_with(folder);
    let mut inside = body.paths_with_folder().filter(is_inside);
    inside.any(|span| cues::is_to_be_made(body, &span))
}

/// Whether the agent is to open the file, and not to write it or to take it for an example.
fn is_followed(body: &Document, span: &Span) -> bool {
    let is_link = body.markdown().in_link(span.start) && !is_in_label(body, span);
    (is_link || is_instruction(body, span))
        && !cues::is_disowned(body, span)
        && !path_refs::is_illustration(body, span)
        && !cues::is_to_be_made(body, span)
        && !cues::is_copied_to(body, span)
        && !cues::is_drawn(body, span)
        && !is_fallback(body, span)
        && !cues::is_anothers(body, span)
        && !cues::has_stated_start(body, span)
        && !cues::is_printed_result(body, span)
        && !(cues::is_probed(body, span) && body.slice(span).contains("../"))
        && !cues::is_near_cd_or_clone(body, span)
}

/// Whether a link's destination is still to come after `span`.
fn is_in_label(body: &Document, span: &Span) -> bool {
    let line = text::line_around(&body.text, span, COMMAND_REACH);
    let after = body.text[span.end..line.end].split(['[', ')']).next();
    after.is_some_and(|after| after.contains(']'))
}

/// Whether the lines just above give the same path from a variable, so that this one is for an
/// install of another sort.
fn is_fallback(body: &Document, span: &Span) -> bool {
    let from = body
        .text
        .ceil_char_boundary(span.start.saturating_sub(FALLBACK_REACH));
    let anchored = format!("{PLUGIN_ROOT_PREFIX}{}", body.slice(span));
    body.text[from..span.start].contains(&anchored)
        && body.markdown().block_at(span.start).is_none()
}

/// False in a link, a comment or a sample of a file.
fn is_instruction(body: &Document, span: &Span) -> bool {
    let markdown = body.markdown();
    let is_sample = markdown.block_at(span.start).is_some_and(|block| {
        !path_refs::is_shell(block.language()) && !block.language().is_empty()
    });
    !is_sample && !markdown.in_link(span.start) && !markdown.in_comment(span.start)
}

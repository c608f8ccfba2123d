//! Variables for a folder that are not replaced where they stand.

use std::collections::HashMap;

use super::inline_shell;
use crate::agent::claude_code::variables::{
    self, BASE_DIR, Form, PLUGIN_DATA, PLUGIN_ROOT, PROJECT_DIR, SKILL_DIR, Site, Unreplaced,
    Variable,
};
use crate::check::Severity;
use crate::fs::paths;
use crate::rules::mentions::cues;
use crate::rules::path_refs::{self, Target, lookalike};
use crate::rules::prelude::*;
use crate::workspace::Item;

/// The two halves of the names that people write for a skill's folder, right or wrong.
#[rustfmt::skip]
const FOLDER_OWNERS: &[&str] = &[
    "CLAUDE_SKILLS_", "CLAUDE_SKILL_", "CLAUDE_SKIL_", "CLAUDE_PLUGIN_", "SKILL_",
];
#[rustfmt::skip]
const FOLDER_WORDS: &[&str] = &["DIR", "DIRECTORY", "FOLDER", "ROOT", "PATH", "HOME", "BASE_DIR"];
/// How far the end of a default value or of a path is looked for, in bytes.
const REACH: usize = 200;

pub static VARIABLE_UNKNOWN: Rule = Rule {
    id: "variable-unknown",
    summary: "Nothing defines or replaces a variable for a folder where it stands",
    should_be: "Every path variable has a value",
    explanation: "Claude Code replaces `${CLAUDE_SKILL_DIR}` and `${CLAUDE_PROJECT_DIR}` in the \
        body, and `${CLAUDE_PLUGIN_ROOT}` and `${CLAUDE_PLUGIN_DATA}` there in a plugin: with \
        braces, without a default, and never in a reference. A hook has all but the first, and so \
        has a plugin's subagent. A project's subagent has none. \
        Anything else reaches the shell unset, and the path starts at `/`. `{baseDir}` is a note, \
        since the model usually works it out, and so is a reference's path outside a command, a \
        default that searches for the folder, and a `$SKILL_DIR` in a sample of a script. A \
        skill's references share one warning. A variable that the text assigns or explains is left \
        alone.",
    source: OBSERVED,
    evidence: Pattern,
    kinds: MARKDOWN,
    needs: Needs::Text,
    fires: &[Body("Run `sh \"$SKILL_DIR/go.sh\"`.")],
    passes: &[
        Body("Run `sh \"${CLAUDE_SKILL_DIR}/go.sh\"`."),
        File("go.sh", ""),
    ],
    check: unknown_variables,
};

fn unknown_variables(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = in_body(cx.item);
    // The cause is one, so a skill's references share one warning.
    let mut has_warned = false;
    for reference in cx.item.pages() {
        if let Some(hit) = in_reference(cx.item, reference) {
            let hit = hit.note_if(has_warned);
            has_warned |= hit.at_most != Severity::Note;
            found.push(hit);
        }
    }
    found.extend(base_dir(cx.body));
    let location = cx.item.location;
    for hit in found.iter_mut().filter(|_| !location.is_skill()) {
        // These have no folder of their own for a fix to name.
        let names_a_folder = hit.remedy.contains(SKILL_DIR) || hit.remedy.contains(PLUGIN_ROOT);
        if names_a_folder && location.is_outside_plugin() {
            hit.remedy = variables::FROM_THE_PROJECT.into();
        } else if hit.remedy.contains(SKILL_DIR) {
            hit.remedy = Unreplaced::InCommand.remedy().into();
        }
    }
    hits(found)
}

fn in_body(item: &Item<'_>) -> Vec<Hit> {
    let body = &item.body;
    let hooks = variables::hooks_span(body);
    let mut reasons = HashMap::new();
    let mut uses: Vec<Vec<Hit>> = Vec::new();
    for (at, _) in body.text.match_indices('$') {
        let place = if hooks.contains(&at) {
            Site::Hooks
        } else if at >= body.front.body_start {
            Site::Body
        } else {
            continue;
        };
        if let Some((variable, span)) = folder_variable(&body.text, at, place)
            && starts_path(&body.text, &span)
            && !is_for_a_hook(body, variable, &span)
            && let Some((unreplaced, index)) = *reasons.entry(variable).or_insert_with(|| {
                let unreplaced = why_empty(item, variable)?;
                uses.push(Vec::new());
                Some((unreplaced, uses.len() - 1))
            })
        {
            let is_harmless = has_own_way(body.slice(&span))
                || (!variable.name.starts_with("CLAUDE_") && is_in_usage(body, &span));
            let edit = replacement(item, &span, variable, unreplaced);
            let hit = hit(body, span, variable, unreplaced).with_edits(edit);
            // The variable may be there for another agent.
            uses[index].push(
                hit.unsafe_if(unreplaced != Unreplaced::NoBraces)
                    .note_if(is_harmless),
            );
        }
    }
    let mut found: Vec<Hit> = uses.into_iter().filter_map(first_with_all_fixes).collect();
    if !found.is_empty() && item.kind() != Kind::Subagent {
        // In inline shell the consequence is worse, and has its own rule.
        let refusals = inline_shell::refusals(item);
        found.retain(|hit| !refusals.iter().any(|(span, _)| *span == hit.span));
    }
    found
}

/// The edit for the variable at `span`: its own name in plain braces, or else the variable from
/// which the path that follows leads to a file.
fn replacement(
    item: &Item<'_>,
    span: &Span,
    variable: Variable<'_>,
    unreplaced: Unreplaced,
) -> Option<Edit> {
    let braced = |name: &str| format!("${{{name}}}");
    if matches!(unreplaced, Unreplaced::NoBraces | Unreplaced::WithOperator) {
        // A sentence may speak of the project's variable itself, as settings spell it.
        let is_used = variable.name != PROJECT_DIR || cues::meets_a_shell(&item.body, span);
        // A default that names a place may be how another agent finds the file.
        let default = item
            .body
            .slice(span)
            .split_once(":-")
            .map(|(_, default)| default);
        let has_place = default.is_some_and(|default| {
            let is_computed = default.starts_with("$(") && default.ends_with(")}");
            let is_ours = default.contains("CLAUDE_") || default == "$PWD}";
            !is_computed && !is_ours && default.contains(char::is_alphanumeric)
        });
        let is_sample = variable.name == PLUGIN_ROOT && may_be_another_plugins(item, span);
        return (is_used && !has_place && !is_sample)
            .then(|| Edit::new(span.clone(), braced(variable.name)));
    }
    let location = item.location;
    let path = path_after(&item.body.text, span).filter(|_| variable.name != PLUGIN_DATA)?;
    let skill = Some(item.folder()).filter(|_| location.is_skill());
    let with = if let Some(skill) = skill.filter(|skill| item.workspace.exists(&skill.join(path))) {
        match (variable.place, location.plugin_root()) {
            (Site::Hooks, Some(top)) if top != skill => {
                format!(
                    "{}/{}",
                    braced(PLUGIN_ROOT),
                    paths::show_from(&location.folder, top)
                )
            }
            (Site::Hooks, _) => braced(PLUGIN_ROOT),
            _ => braced(SKILL_DIR),
        }
    } else {
        start_outside_skill(item, path)?
    };
    path_refs::is_safe_to_write(&format!("{with}/")).then(|| Edit::new(span.clone(), with))
}

/// What leads to the file at `path` from the plugin's top, or else from the one folder that has it.
fn start_outside_skill(item: &Item<'_>, path: &str) -> Option<String> {
    let location = item.location;
    // A project that is a plugin too may ship this file, and none replaces a variable in a subagent.
    let project = location
        .project()
        .filter(|top| location.is_command() && item.workspace.plugin_at(top).is_none());
    let top = location.plugin_root().or(project)?;
    let start = if location.plugin().is_some() && item.workspace.exists(&top.join(path)) {
        top.to_owned()
    } else {
        let target = Target::of(item, path).filter(|_| !location.is_skill())?;
        let file = lookalike::only_match(item, &item.body, &target)?;
        let start = file.ancestors().nth(target.names().len());
        start.filter(|_| file.ends_with(path))?.to_owned()
    };
    let variable = match location.plugin() {
        Some(_) => PLUGIN_ROOT,
        None => PROJECT_DIR,
    };
    let way = paths::show(start.strip_prefix(top).ok()?);
    Some(
        format!("${{{variable}}}/{way}")
            .trim_end_matches('/')
            .to_owned(),
    )
}

/// Whether the text may be a sample, to which braces would give this plugin's folder: it is not in
/// a block for a shell, and this plugin lacks the path.
fn may_be_another_plugins(item: &Item<'_>, span: &Span) -> bool {
    let text = &item.body.text;
    let block = item.body.markdown().block_at(span.start);
    let (Some(top), Some(path)) = (item.location.plugin_root(), path_after(text, span)) else {
        return false;
    };
    let rest = text[span.end..]
        .trim_start_matches(['"', '/'])
        .strip_prefix(path);
    let is_open = rest.is_some_and(|rest| rest.starts_with(['{', '<']) || rest.starts_with("..."));
    block.is_none_or(|block| !path_refs::is_shell(block.language()))
        && (is_open || !item.workspace.exists(&top.join(path)))
}

/// The path that follows the variable at `span`, less its first slash.
fn path_after<'t>(text: &'t str, span: &Span) -> Option<&'t str> {
    let after = text[span.end..text.floor_char_boundary(span.end + REACH)].trim_matches('"');
    let path = after.split(|c| !references::is_path_character(c)).next()?;
    Some(path.strip_prefix('/')?.trim_end_matches('.')).filter(|path| !path.is_empty())
}

/// Whether the default of a variable looks for the folder, or names a place where it may well be.
fn has_own_way(written: &str) -> bool {
    let Some((_, default)) = written.split_once(":-") else {
        return false;
    };
    let is_search = default.starts_with("$(")
        && !["$(pwd)", "$0", "BASH_SOURCE"]
            .iter()
            .any(|code| default.contains(code));
    is_search
        || ["~", "$HOME", "${HOME"]
            .iter()
            .any(|home| default.starts_with(home))
}

/// Whether the code shows how another script would use this one. The variable is then that script's.
fn is_in_usage(body: &Document, span: &Span) -> bool {
    let line = english::line_of(body, span).trim_start();
    line.starts_with("source ")
        || line.starts_with(". ")
        || path_refs::is_listing(body, span)
        || path_refs::is_illustration(body, span)
}

/// The first path in `reference` that starts at a variable and leads to a file that is shipped.
/// Any other may be an example for a plugin that the user is writing. One in a command comes first,
/// since a model that only reads a path works it out.
fn in_reference(item: &Item<'_>, reference: &Document) -> Option<Hit> {
    let text = &reference.text;
    let mut named = None;
    for at in memchr::memchr_iter(b'$', text.as_bytes()) {
        let Some((variable, span)) = folder_variable(text, at, Site::Reference) else {
            continue;
        };
        let folder = match variable.name {
            SKILL_DIR => Some(item.folder()),
            PLUGIN_ROOT => item.location.plugin_root(),
            _ => None,
        };
        if let (Some(folder), Some(path)) = (folder, path_after(text, &span))
            && item.workspace.is_file(&folder.join(path))
            && !is_for_a_hook(reference, variable, &span)
        {
            let is_explained =
                is_defined(reference, variable.name) || is_defined(&item.body, variable.name);
            if is_explained || !path_refs::is_for_the_agent(reference) {
                return None;
            }
            let is_command = cues::meets_a_shell(reference, &span);
            let hit = hit(reference, span, variable, Unreplaced::InReference);
            if is_command {
                return Some(hit);
            }
            named.get_or_insert(hit.note_if(true));
        }
    }
    named
}

fn base_dir(body: &Document) -> Option<Hit> {
    let content = body.content();
    let start = content.start + body.slice(&content).find(BASE_DIR)?;
    let message = format!("nothing replaces `{BASE_DIR}`, so the model has to work the path out");
    let remedy = Unreplaced::Unknown.remedy();
    Some(Hit {
        at_most: Severity::Note,
        ..Hit::new(body, start..start + BASE_DIR.len(), message, remedy)
    })
}

fn hit(document: &Document, span: Span, variable: Variable<'_>, unreplaced: Unreplaced) -> Hit {
    let consequence = match (variable.form, variable.place) {
        (Form::WithOperator, _) => "a shell always finds it unset",
        (_, Site::Hooks) => "the hook misses its file",
        _ => "a shell reads it as empty and the agent has to guess",
    };
    let written = document.slice(&span);
    let message = format!("`{written}` {}, so {consequence}", unreplaced.reason());
    let remedy = match variable.name {
        PLUGIN_DATA if unreplaced == Unreplaced::OutsidePlugin => {
            "Keep the data under `${CLAUDE_PROJECT_DIR}`, or make the skill part of a plugin."
        }
        _ => unreplaced.remedy(),
    };
    Hit::new(document, span, message, remedy)
}

/// The variable whose `$` is at `at`, and its whole span, if it names a folder.
fn folder_variable(text: &str, at: usize, place: Site) -> Option<(Variable<'_>, Span)> {
    let is_braced = text[at + 1..].starts_with('{');
    let rest = &text[at + 1 + usize::from(is_braced)..];
    let after = rest.trim_start_matches(is_name_character);
    let name = &rest[..rest.len() - after.len()];
    if !names_a_folder(name) {
        return None;
    }
    let (form, length) = if !is_braced {
        (Form::Bare, 0)
    } else if after.starts_with('}') {
        (Form::Braced, 1)
    } else {
        (Form::WithOperator, past_closing_brace(after)?)
    };
    let end = text.len() - after.len() + length;
    Some((Variable { name, form, place }, at..end))
}

/// The length of `text` up to the brace that closes one which is already open.
fn past_closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, byte) in text.bytes().enumerate().take(REACH) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some(at + 1),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn names_a_folder(name: &str) -> bool {
    let word = FOLDER_OWNERS
        .iter()
        .find_map(|owner| name.strip_prefix(owner));
    [PLUGIN_DATA, PROJECT_DIR].contains(&name)
        || word.is_some_and(|word| FOLDER_WORDS.contains(&word))
}

/// Whether a slash follows `span`, `cd` comes before it, or it is assigned with a folder for a
/// default.
fn starts_path(text: &str, span: &Span) -> bool {
    let before = text[..span.start].trim_end_matches('"');
    let default = text[span.clone()].split_once(":-");
    text[span.end..].trim_start_matches('"').starts_with('/')
        || before.ends_with("cd ")
        || (before.ends_with('=') && default.is_some_and(|(_, default)| default != "}"))
}

/// Whether the text shows how to set up a hook or a server, which has the variable.
fn is_for_a_hook(document: &Document, variable: Variable<'_>, span: &Span) -> bool {
    if variable.place == Site::Hooks || variable.name == SKILL_DIR {
        return false;
    }
    let line = english::line_of(document, span);
    let block = document.markdown().block_at(span.start);
    line.contains("\"command\"")
        || line.contains("command:")
        || block.is_some_and(|block| block.language().starts_with("json"))
}

/// `None` where Claude Code or the skill itself gives the variable a value.
fn why_empty(item: &Item<'_>, variable: Variable<'_>) -> Option<Unreplaced> {
    let description = item.field("description").unwrap_or_default();
    let is_taught = match variable.name {
        PLUGIN_ROOT | PLUGIN_DATA => path_refs::teaches_plugins(item) && !reaches_own_skill(item),
        PROJECT_DIR => english::has_stem(description, &["hook", "plugin"]),
        _ => false,
    };
    if is_taught && variable.place == Site::Body {
        return None;
    }
    let is_in_subagent = item.kind() == Kind::Subagent && variable.place == Site::Body;
    if is_in_subagent && item.location.is_outside_plugin() && variable.name == PROJECT_DIR {
        let is_set = variable.form == Form::WithOperator || is_defined(&item.body, variable.name);
        return Some(Unreplaced::InSubagent).filter(|_| !is_set);
    }
    if !item.location.is_skill() && variable.name.contains("SKILL") {
        let is_set = is_defined(&item.body, variable.name) || path_refs::teaches_skills(item);
        return Some(Unreplaced::InCommand).filter(|_| !is_set);
    }
    let unreplaced = variable.why_unreplaced(item.location.is_outside_plugin())?;
    // Only the skill's own files are lost to a default: a shell starts in the project.
    let is_own_folder = [SKILL_DIR, PLUGIN_ROOT].contains(&variable.name);
    match unreplaced {
        Unreplaced::WithOperator if is_own_folder => Some(unreplaced),
        _ if variable.form == Form::WithOperator => None,
        Unreplaced::NoBraces | Unreplaced::Unknown if is_defined(&item.body, variable.name) => None,
        _ => Some(unreplaced),
    }
}

/// Whether the plugin's variable, with no braces, starts the path to a file of this very skill.
fn reaches_own_skill(item: &Item<'_>) -> bool {
    let bare = format!("${PLUGIN_ROOT}");
    let top = item
        .location
        .plugin_root()
        .filter(|_| item.location.is_skill());
    let mut files =
        references::after_variable(&item.body.text, &bare).filter_map(|path| Some(top?.join(path)));
    files.any(|file| file.starts_with(item.folder()) && item.workspace.is_file(&file))
}

/// Assigned in code, or explained in words: named without a `$`, or alone in a code span.
fn is_defined(body: &Document, name: &str) -> bool {
    for (at, _) in body.text.match_indices(name) {
        let before = &body.text[..at];
        let after = &body.text[at + name.len()..];
        let is_longer_name = before.ends_with('_') || after.starts_with(is_name_character);
        if is_longer_name {
            continue;
        }
        let is_expanded = before.ends_with(['$', '{']);
        let stands_alone = before.trim_end_matches(['$', '{']).ends_with('`')
            && after.trim_start_matches('}').starts_with('`');
        if !is_expanded || stands_alone || after.starts_with(":=") {
            return true;
        }
    }
    false
}

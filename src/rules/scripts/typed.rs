//! Commands for the model to type, whose path misses a script that is shipped.

use std::path::Path;

use super::{Bases, fault_in, replace_path, runs};
use crate::agent::claude_code::variables::{PLUGIN_ROOT, PROJECT_DIR};
use crate::fs::paths;
use crate::rules::mentions::{self, cues};
use crate::rules::path_refs;
use crate::rules::prelude::*;
use crate::syntax::text;

/// How much of a line is read on each side of a script's name, in bytes.
const LINE_REACH: usize = 500;

/// The first command for the model that spells out a place where the skill is not.
pub fn first_install_path(cx: &Context<'_>) -> Option<Hit> {
    let bases = Bases::of(cx.item);
    let mut found = Vec::new();
    for document in cx.item.documents() {
        let names_skills = memchr::memmem::find(document.text.as_bytes(), b"/skills/").is_some();
        if !names_skills || !path_refs::is_for_the_agent(document) {
            continue;
        }
        for span in runs::script_names(document) {
            if bases.misspelled_install(document.slice(&span)).is_some()
                && !is_second_way(document, &span)
                && let Some(run) = runs::for_model(document, &span)
                && let Some((_, hit)) = fault_in(cx, document, &run)
            {
                found.push(hit.note_if(cues::is_citation(document, &span)));
            }
        }
        if !found.is_empty() {
            break;
        }
    }
    first_with_all_fixes(found)
}

/// Whether the document also runs the script from a variable, so that this is for another install.
fn is_second_way(document: &Document, span: &Span) -> bool {
    let name = Path::new(document.slice(span)).file_name();
    runs::script_names(document).any(|span| {
        let other = document.slice(&span);
        other.starts_with("${CLAUDE_")
            && !other.contains(PROJECT_DIR)
            && Path::new(other).file_name() == name
            && runs::for_model(document, &span).is_some()
    })
}

/// The first command for the model that names a script of the plugin as if it ran at its top.
pub fn first_from_plugin_top(cx: &Context<'_>) -> Option<Hit> {
    let (body, bases) = (cx.body, Bases::of(cx.item));
    bases.plugin?;
    let (mut only_named, mut found) = (None, Vec::new());
    for span in runs::script_names(body) {
        if bases.is_only_in_plugin(body.slice(&span))
            && let Some(run) = runs::for_model(body, &span)
            && !body.text[..span.start].ends_with("(`")
            && !is_in_the_users_folder(cx, body.slice(&span))
            && !cues::is_anothers(body, &span)
            && !cues::is_near_cd_or_clone(body, &span)
            && !is_copied_before(body, &span)
            && !is_second_way(body, &span)
            && !introduces_right_command(body, &span)
            && !is_set_up_by_a_command(cx, body.slice(&span))
            && let Some((_, hit)) = fault_in(cx, body, &run)
        {
            if cues::is_citation(body, &span) {
                only_named.get_or_insert(hit.note_if(true));
                continue;
            }
            found.push(hit);
        }
    }
    let Some(hit) = first_with_all_fixes(found) else {
        return only_named;
    };
    let lost = mentions::lost_by_installing(cx);
    let is_reported = lost
        .iter()
        .any(|other| Some(body.slice(&other.span)) == hit.subject.as_deref());
    let is_explained = english::has(&body.text, words::WHERE_TO_RUN);
    Some(hit.note_if(is_explained)).filter(|_| !is_reported)
}

/// A repository that uses its own plugin has the same hidden folders as the user's project.
fn is_in_the_users_folder(cx: &Context<'_>, written: &str) -> bool {
    let first = written.trim_start_matches("./").split('/').next();
    let hidden = first.filter(|first| first.starts_with('.') && *first != "..");
    let folder = cx.item.location.plugin_root().zip(hidden);
    folder.is_some_and(|(top, first)| !cx.item.folder().starts_with(top.join(first)))
}

/// Whether an earlier command copies the plugin's script, or its folder, to the path at `span`.
fn is_copied_before(body: &Document, span: &Span) -> bool {
    let path = Path::new(body.slice(span).trim_start_matches("./"));
    let above = &body.text[..span.start];
    let lines = above.lines().filter(|line| line.contains(PLUGIN_ROOT));
    let mut commands = lines.flat_map(|line| line.split(['`', '&', ';']));
    commands.any(|command| copies_to(command, path))
}

/// Whether one of the plugin's commands has the script copied into the user's project.
fn is_set_up_by_a_command(cx: &Context<'_>, written: &str) -> bool {
    let path = Path::new(written.trim_start_matches("./"));
    let name = paths::last_name(path);
    let copies_it = |line: &str| {
        line.split_once(PLUGIN_ROOT).is_some_and(|(before, after)| {
            let inside = after.trim_start_matches(['}', '/']);
            let source = inside.split(references::ends_path).next().unwrap_or(inside);
            english::has(before, &["copy"]) && path.starts_with(source)
        })
    };
    cx.item.names().commands().iter().any(|command| {
        let text = cx.item.workspace.text(&command.file);
        text.contains(&name) && text.lines().any(copies_it)
    })
}

fn copies_to(command: &str, path: &Path) -> bool {
    let command = command.replace('"', "");
    let words: Vec<&str> = command.split_whitespace().collect();
    let [program, sources @ .., target] = words.as_slice() else {
        return false;
    };
    let target = Path::new(target.trim_start_matches("./"));
    let target = target.strip_prefix(".").unwrap_or(target);
    let keeps_its_path = |source: &&str| {
        source.split_once(PLUGIN_ROOT).is_some_and(|(_, inside)| {
            let inside = Path::new(inside.trim_matches(['}', '/', '*']));
            path.starts_with(inside) && (target == inside || Some(target) == inside.parent())
        })
    };
    words::COPIERS.contains(program) && sources.iter().any(keeps_its_path)
}

/// Whether a sentence only names the script, and the block right below runs it from the plugin's
/// top, by that path or by a variable that was set to it.
fn introduces_right_command(body: &Document, span: &Span) -> bool {
    let markdown = body.markdown();
    let line = text::line_around(&body.text, span, LINE_REACH);
    let next = body.text.len() - body.text[line.end..].trim_start().len();
    let (None, Some(block)) = (markdown.block_at(span.start), markdown.block_at(next)) else {
        return false;
    };
    let code = body.slice(&block.content);
    let path = body.slice(span).trim_start_matches("./");
    let right_path = format!("${{{PLUGIN_ROOT}}}/{path}");
    let is_used =
        |name: &str| code.contains(&format!("${name}")) || code.contains(&format!("${{{name}}}"));
    let mut settings = body.text[..next]
        .lines()
        .filter_map(|line| line.split_once('='));
    code.contains(&right_path)
        || settings.any(|(name, value)| value.contains(&right_path) && is_used(name.trim()))
}

/// The first command that starts with the bare name of a script which is shipped, and is not on PATH.
pub fn first_bare_name(cx: &Context<'_>) -> Option<Hit> {
    let (body, bases) = (cx.body, Bases::of(cx.item));
    let found = body.paths().iter().filter_map(|span| {
        let written = body.slice(span);
        let name = written.trim_start_matches("./");
        let is_command = if name == written {
            body.text[..span.start].ends_with('`')
                && body.text[span.end..].starts_with(' ')
                && body.markdown().in_code_span(span.start)
        } else {
            runs::may_be_script(name)
                && !name.contains('/')
                && runs::for_model(body, span).is_some_and(|run| !run.has_moved)
        };
        let is_with_folder = |(at, _)| !body.text[..at].ends_with('.');
        if !is_command
            || name.contains('/')
            || !runs::may_be_script(name)
            || body
                .text
                .match_indices(&format!("/{name}"))
                .any(is_with_folder)
        {
            return None;
        }
        let file = format!("scripts/{name}");
        let right_path = format!("${{{PLUGIN_ROOT}}}/{file}");
        // A model that is given a name looks in the skill's folder, and in no other.
        bases.bundled(&right_path).filter(|_| {
            !cx.item.has_program(name)
                && !body.text.contains("/scripts")
                && bases.bundled(&file).is_none()
                && !is_only_described(body, span)
        })?;
        let message = format!(
            "`{name}` is in the plugin's scripts folder and not on PATH, so the command fails"
        );
        Some(
            Hit::new(
                body,
                span.clone(),
                message,
                format!("Write `{right_path}`."),
            )
            .with_edits(replace_path(cx, body, span, written, &right_path))
            .warning_if(true),
        )
    });
    first_with_all_fixes(found.collect())
}

/// Whether the text tells what the script at `span` does, and so speaks of it by its name.
fn is_only_described(body: &Document, span: &Span) -> bool {
    let mut mentions = body.paths().iter();
    mentions.any(|other| body.slice(other) == body.slice(span) && cues::is_described(body, other))
}

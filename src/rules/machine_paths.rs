//! Paths that exist only on the author's machine, or in a hosted sandbox.

use std::cell::LazyCell;
use std::path::Path;

use super::mentions::cues;
use super::path_refs::{self, PATH_SHOWN};
use super::prelude::*;
use super::scripts::SCRIPT_NOT_FOUND;
use crate::agent::claude_code::invocation;
use crate::check::Severity;
use crate::words::{COMMON_HOMES, REMOTE_PROGRAMS};

/// The folders that hold each user's home, with forward slashes.
const HOMES: [&str; 4] = ["/home/", "/Users/", "C:/Users/", "/mnt/c/Users/"];
/// What only claude.ai and the API's containers have.
const SANDBOX: [&str; 3] = ["/mnt/skills/", "/mnt/user-data/", "/home/claude/"];
const PLUGIN_CACHE: &str = "/.claude/plugins/cache/";

pub static PATH_MACHINE_BOUND: Rule = Rule {
    id: "path-machine-bound",
    summary: "A step depends on a path that only one machine has",
    should_be: "Every path holds on each user's machine",
    explanation: "One person's home folder, or one version in the cache of plugins, is on no other \
        machine. `/mnt/skills` and `/mnt/user-data` are in Claude's hosted sandbox alone, which \
        counts for a plugin and in an agent's own folder. It is a warning in a command, and set off \
        as code in the body, once for an item. Stand-ins such as `/home/user`, samples of \
        output, paths on a remote machine and your own skills in your own home are left alone.",
    source: "The files on disk",
    evidence: Pattern,
    kinds: &[
        Kind::Skill,
        Kind::Command,
        Kind::Subagent,
        Kind::Hooks,
        Kind::Manifest,
    ],
    needs: Needs::Text,
    fires: &[Body("```sh\ncd /home/mira/logs\n```")],
    passes: &[Body("```sh\ncd ~/logs\n```")],
    check: machine_paths,
};

fn machine_paths(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = Vec::new();
    for hook in &cx.item.hooks().commands {
        let mut words = hook.text.split(references::ends_path);
        found.extend(words.find_map(|path| hit(cx, cx.body, &hook.span, path)));
    }
    let documents = cx.item.documents().filter(|_| cx.item.kind().is_markdown());
    for document in documents {
        let inline = LazyCell::new(|| invocation::bash_commands(document));
        let is_run = |span: &Span| {
            cx.item.is_body(document)
                && inline
                    .iter()
                    .any(|command| command.code.contains(&span.start))
        };
        for span in document.paths() {
            let path = document.slice(span).trim_start_matches(['@', '<', '>']);
            let hit = hit(cx, document, span, path);
            found.extend(hit.filter(|_| is_run(span) || is_depended_on(cx, document, span)));
        }
    }
    // The cause is one, and the rule on scripts may have named it with the right path.
    if !found.is_empty() && cx.profile.has(&SCRIPT_NOT_FOUND) {
        let mut reported = (SCRIPT_NOT_FOUND.check)(cx);
        reported.retain(|script| script.at_most > Severity::Note);
        let is_same = |one: &Hit, other: &Hit| {
            one.file == other.file
                && one.span.start < other.span.end
                && other.span.start < one.span.end
        };
        if reported
            .iter()
            .any(|script| found.iter().any(|own| is_same(own, script)))
        {
            return Vec::new();
        }
    }
    let others = found.len().saturating_sub(1);
    found.truncate(1);
    if let Some(first) = found.first_mut().filter(|_| others > 0) {
        *first.remedy.to_mut() += &format!(" Do the same in {}.", count(others, "other place"));
    }
    found
}

fn hit(cx: &Context<'_>, document: &Document, span: &Span, written: &str) -> Option<Hit> {
    if !written.starts_with(['/', '\\', 'C']) && !written.contains(".claude") {
        return None;
    }
    let path = written.replace("\\\\", "/").replace('\\', "/");
    let place = if SANDBOX
        .iter()
        .any(|top| format!("{path}/").starts_with(top))
    {
        // A skill that lies anywhere else may be meant for an upload.
        cx.agent.is_real().then_some("in Claude's hosted sandbox")?
    } else if is_pinned_in_cache(&path) {
        "where that version of the plugin is installed"
    } else {
        let home = personal_home(&path)?;
        let is_own = cx.item.location.project() == Some(Path::new(home));
        (!is_own).then_some("on one person's machine")?
    };
    let message = format!(
        "`{}` exists only {place}, so the step fails anywhere else",
        clip(written, PATH_SHOWN)
    );
    let remedy = "Start the path at the project, at `~`, or at the skill's or the plugin's folder.";
    Some(Hit::new(document, span.clone(), message, remedy).about(written))
}

/// As in `~/.claude/plugins/cache/shop/kit/1.2.0/`.
fn is_pinned_in_cache(path: &str) -> bool {
    let inside = path.split_once(PLUGIN_CACHE).map(|(_, inside)| inside);
    let version = inside.and_then(|inside| inside.split('/').nth(2));
    version.is_some_and(|version| {
        version.starts_with(|c: char| c.is_ascii_digit()) && !version.contains(['*', 'x'])
    })
}

/// The start of `path`, if that is the home of somebody in particular.
fn personal_home(path: &str) -> Option<&str> {
    let top = HOMES.iter().find(|top| path.starts_with(**top))?;
    let user = path[top.len()..].split('/').next()?;
    let is_name = user.len() > 1
        && user.starts_with(char::is_alphabetic)
        && user.contains(char::is_lowercase)
        && user
            .chars()
            .all(|c| c.is_alphanumeric() || "._-".contains(c));
    let is_nobody = user.ends_with("user") || english::is_any(user, COMMON_HOMES);
    (is_name && !is_nobody && !path_refs::is_stand_in(path))
        .then(|| &path[..top.len() + user.len()])
}

/// Whether a command uses the path, or a sentence of the body sends the agent to it.
fn is_depended_on(cx: &Context<'_>, document: &Document, span: &Span) -> bool {
    let line = english::line_of(document, span).trim_start();
    if !path_refs::is_for_the_agent(document) && !cx.item.is_body(document) {
        return false;
    }
    // A table compares machines, and a command with a fallback expects several.
    let is_one_of_several =
        line.starts_with('|') || line.contains("2>/dev/null ||") || line.contains(" == ");
    if is_one_of_several
        || english::has(line, REMOTE_PROGRAMS)
        || path_refs::is_illustration(document, span)
        || cues::is_forbidden(document, span)
    {
        return false;
    }
    let is_entered =
        line.starts_with("cd ") || english::sentence_before(document, span).contains("`cd");
    match document.markdown().block_at(span.start) {
        Some(block) => {
            let is_shell =
                path_refs::is_shell(block.language()) || block.language() == "powershell";
            // A line that starts with a path and goes on in columns is what a command printed.
            let is_output = line.starts_with(document.slice(span)) && line.contains("  ");
            is_entered || (is_shell && !line.starts_with('#') && !is_output)
        }
        None => {
            is_entered
                || document.slice(span).starts_with('@')
                || (cx.item.is_body(document)
                    && document.markdown().in_code_span(span.start)
                    && !cues::is_disowned(document, span))
        }
    }
}

//! Scripts that will not run. Their own code is not checked.

mod bases;
mod runs;
mod typed;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use self::bases::Bases;
use self::bases::Found;
use self::runs::{Caller, Run};
pub use self::runs::{may_be_script, runs_in_hook};
use super::path_refs::{self, PATH_SHOWN};
use super::prelude::*;
use super::{grants, hooks};
use crate::agent::claude_code::grants::declared;
use crate::check::Severity;
use crate::syntax::shell::Launch;
use crate::workspace::Workspace;

/// Ends of lines that a shell cannot get past.
const FATAL_CRLF: &[&str] = &["then\r\n", "do\r\n", "{\r\n", "set -e\r\n", "pipefail\r\n"];

/// What a script names that works on the repository which it is in.
const OWN_PARTS: [&str; 5] = [
    "plugin.json",
    "marketplace.json",
    "skill.md",
    "/../skills",
    "repo_root",
];

/// What is wrong with one run.
struct Cause {
    /// A clause.
    reason: String,
    remedy: String,
    changes: Vec<Change>,
}

/// The fault of a run that Claude Code makes itself, with its rule. `file` holds the command, and
/// `place` gives the edits that put a right path there.
pub fn fault(
    file: &Path,
    run: &Run,
    bases: &Bases<'_>,
    place: &dyn Fn(&str) -> Vec<Edit>,
) -> Option<(&'static Rule, Hit)> {
    let shown = clip(&run.path, PATH_SHOWN);
    let mut is_for_maintainers = false;
    let (reason, right_path, is_certain) = match bases.find(run) {
        Found::File(script) => {
            let cause = why_unrunnable(bases.workspace, &script, run)?;
            let hit = hit(file, run, cause).warning_if(run.launch != Launch::Direct);
            return Some((&SCRIPT_UNRUNNABLE, hit));
        }
        Found::Unknown => return None,
        Found::Nowhere { .. } if run.is_guarded => return None,
        Found::Nowhere {
            moved_to,
            is_certain,
        } => (format!("there is no `{shown}`"), moved_to, is_certain),
        Found::Misplaced {
            right_path,
            why,
            is_certain,
        } => {
            is_for_maintainers = !is_certain && bases.may_run_in_its_repository(&run.path);
            (format!("`{shown}` {why}"), Some(right_path), is_certain)
        }
    };
    let remedy = match &right_path {
        Some(path) => format!("Write `{}`.", clip(path, PATH_SHOWN)),
        None => "Add the script, or correct the path.".into(),
    };
    let edits = right_path.filter(|path| path_refs::is_safe_to_write(path) && !is_for_maintainers);
    let edits = edits.iter().flat_map(|path| place(path));
    let cause = Cause {
        reason,
        remedy,
        changes: edits
            .map(|edit| Change::Edit(file.to_owned(), edit))
            .collect(),
    };
    Some((
        &SCRIPT_NOT_FOUND,
        hit(file, run, cause).warning_if(!is_certain),
    ))
}

/// The same for a command in a `document` of the item.
fn fault_in(cx: &Context<'_>, document: &Document, run: &Run) -> Option<(&'static Rule, Hit)> {
    let place = |right_path: &str| replace_path(cx, document, &run.span, &run.path, right_path);
    fault(&document.path, run, &Bases::of(cx.item), &place)
}

/// The edits that put `new` for the `old` path of a script at `span`, and in the grants for it.
fn replace_path(
    cx: &Context<'_>,
    document: &Document,
    span: &Span,
    old: &str,
    new: &str,
) -> Vec<Edit> {
    // Nothing replaces a variable in a reference.
    let is_replaced = cx.item.is_body(document) || !new.starts_with('$');
    let Some(edit) = Edit::within(&document.text, span, old, new).filter(|_| is_replaced) else {
        return Vec::new();
    };
    let mut edits = vec![edit];
    for grant in declared(document) {
        if grant
            .text
            .split(['(', ')', ' ', ':', '*', '"'])
            .any(|word| word == old)
        {
            edits.extend(grants::rewrite(
                document,
                &grant,
                &grant.text.replacen(old, new, 1),
            ));
        }
    }
    edits
}

fn hit(file: &Path, run: &Run, cause: Cause) -> Hit {
    let (consequence, at_most) = match run.caller {
        Caller::InlineShell if run.is_fatal => ("the invocation aborts", Severity::Error),
        Caller::InlineShell | Caller::Model => ("the command fails", Severity::Warning),
        Caller::Hook => ("the hook fails", Severity::Warning),
    };
    let hit = Hit::on(
        file,
        format!("{}, so {consequence}", cause.reason),
        cause.remedy,
    );
    Hit {
        span: run.span.clone(),
        at_most,
        ..hit.about(&run.path).with_changes(cause.changes)
    }
}

/// The faults of one `rule` in the item's hooks and inline shell.
fn in_own_commands(cx: &Context<'_>, rule: &Rule) -> Vec<Hit> {
    if !cx.agent.expands_body {
        return Vec::new();
    }
    let mut found = hooks::script_faults(cx, rule);
    if !cx.item.kind().is_markdown() {
        return found;
    }
    // A subagent's text is not expanded.
    for run in runs::in_inline_shell(cx.body)
        .into_iter()
        .filter(|_| cx.item.kind() != Kind::Subagent)
    {
        if let Some((its_rule, hit)) = fault_in(cx, cx.body, &run)
            && its_rule == rule
        {
            found.push(hit);
        }
    }
    found
}

pub static SCRIPT_NOT_FOUND: Rule = Rule {
    id: "script-not-found",
    summary: "A command looks for its script in the wrong place",
    should_be: "Every script is named by a path that leads to it",
    explanation: "Inline shell and hooks run in the project's folder, so `scripts/go.sh` is the \
        project's and not the skill's. A path that spells out where the skill is installed holds \
        only on that machine, and never for a plugin. Nor does the model find a script at the \
        plugin's top by a relative path. It is an error where the skill aborts, and a note where a \
        sentence only cites the command. A \
        missing script is left alone where the command tests for it or has a fallback, and \
        so is one that the skill, or a command of its plugin, copies into the project. Nothing \
        replaces `{{folder}}` or a variable in single quotes in a hook, and in its \
        `args` no shell replaces `$NAME`.",
    source: OBSERVED,
    evidence: Verified,
    kinds: WITH_HOOKS,
    needs: Needs::Fields,
    fires: &[
        Key("allowed-tools: Bash(sh *)"),
        Body("State: !`sh scripts/go.sh`"),
        File("scripts/go.sh", ""),
    ],
    passes: &[
        Key("allowed-tools: Bash(sh *)"),
        Body("State: !`sh ${CLAUDE_SKILL_DIR}/scripts/go.sh`"),
        File("scripts/go.sh", ""),
    ],
    check: scripts_not_found,
};

fn scripts_not_found(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = in_own_commands(cx, &SCRIPT_NOT_FOUND);
    if !cx.item.kind().is_markdown() {
        return found;
    }
    found.extend(typed::first_install_path(cx));
    if found.is_empty() {
        found.extend(typed::first_from_plugin_top(cx).or_else(|| typed::first_bare_name(cx)));
    }
    hits(found)
}

/// Whether the script at `span` is run by a command that the model is to type.
pub fn is_typed(document: &Document, span: &Span) -> bool {
    may_be_script(document.slice(span)) && runs::for_model(document, span).is_some()
}

/// Whether a `script` seems to be for the plugin's maintainers, who must run the repository's copy.
pub fn works_on_its_plugin(workspace: &Workspace, script: &Path) -> bool {
    let code = workspace.text(script).to_lowercase();
    OWN_PARTS.iter().any(|part| code.contains(part))
}

/// Another rule's hits, less those on a path that this one reports with its worse consequence.
pub fn less_not_found(cx: &Context<'_>, mut others: Vec<Hit>) -> Vec<Hit> {
    if !others.is_empty() && cx.profile.has(&SCRIPT_NOT_FOUND) {
        let mut own = in_own_commands(cx, &SCRIPT_NOT_FOUND);
        own.extend(typed::first_install_path(cx));
        others.retain(|other| {
            !own.iter()
                .any(|hit| hit.file == other.file && hit.span.contains(&other.span.start))
        });
    }
    others
}

pub static SCRIPT_UNRUNNABLE: Rule = Rule {
    id: "script-unrunnable",
    summary: "A script lacks its execute bit, or has CRLF line ends",
    should_be: "Every script can be run as the skill runs it",
    explanation: "A script that is run directly exits 126 without its execute bit, and 127 with a \
        carriage return in its interpreter line. For a tracked file the mode in git's index \
        counts, since clones get that one. Through `sh` or `python3` the mode does not matter, but \
        a shell still trips over CRLF. It is an error where the skill aborts. A skill that runs \
        `chmod` is left alone, and so is a sentence that leaves out an interpreter which is given \
        elsewhere.",
    source: OBSERVED,
    evidence: Verified,
    kinds: WITH_HOOKS,
    needs: Needs::Text,
    fires: &[
        Body("Run `./scripts/go.sh`."),
        File("scripts/go.sh", "#!/bin/sh\r\ndate"),
    ],
    passes: &[
        Body("Run `sh scripts/go.sh`."),
        File("scripts/go.sh", "#!/bin/sh\ndate"),
    ],
    check: unrunnable_scripts,
};

fn unrunnable_scripts(cx: &Context<'_>) -> Vec<Hit> {
    let bases = Bases::of(cx.item);
    let mut found = in_own_commands(cx, &SCRIPT_UNRUNNABLE);
    if !cx.item.kind().is_markdown() {
        return found;
    }
    let mut settled = HashSet::new();
    for path in found.iter().filter_map(|hit| hit.subject.as_deref()) {
        settled.extend(bases.bundled(path).map(|script| (script, Launch::Direct)));
    }
    found.extend(unrunnable_in(cx.body, cx.body, &bases, &mut settled));
    let mut files = cx.item.bundle().files.iter();
    if files.any(|file| runs::may_be_script(&file.to_string_lossy())) {
        for reference in cx.item.pages() {
            if path_refs::is_for_the_agent(reference) {
                found.extend(unrunnable_in(reference, cx.body, &bases, &mut settled));
            }
        }
    }
    hits(found)
}

/// The commands for the model in `document` that fail. `settled` has each script that was found
/// sound, or was reported, for one way of starting it.
fn unrunnable_in(
    document: &Document,
    body: &Document,
    bases: &Bases<'_>,
    settled: &mut HashSet<(PathBuf, Launch)>,
) -> Vec<Hit> {
    let mut found = Vec::new();
    for span in runs::script_names(document) {
        let written = document.slice(&span);
        let Some(launch) = runs::likely_launch(document, &span) else {
            continue;
        };
        let Some(script) = bases.bundled(written) else {
            continue;
        };
        let key = (script, launch);
        if settled.contains(&key) {
            continue;
        }
        // Most mentions only name the script, and those cost no parse.
        let Some(run) = runs::for_model(document, &span).filter(|run| run.launch == launch) else {
            continue;
        };
        if let Some(cause) = why_unrunnable(bases.workspace, &key.0, &run)
            && !body.text.contains("chmod ")
            && !document.text.contains("chmod ")
            && !(is_shorthand(document, &run, document) || is_shorthand(document, &run, body))
        {
            found.push(hit(&document.path, &run, cause));
        }
        settled.insert(key);
    }
    found
}

/// Whether a sentence only leaves out the interpreter, which `elsewhere` gives for the script.
fn is_shorthand(document: &Document, run: &Run, elsewhere: &Document) -> bool {
    let in_sentence = document.markdown().block_at(run.span.start).is_none();
    if !in_sentence || run.launch != Launch::Direct || run.path.starts_with("./") {
        return false;
    }
    let name = Path::new(&run.path).file_name();
    runs::script_names(elsewhere)
        .filter(|span| Path::new(elsewhere.slice(span)).file_name() == name)
        .any(|span| runs::follows_interpreter(elsewhere, &span))
}

fn why_unrunnable(workspace: &Workspace, script: &Path, run: &Run) -> Option<Cause> {
    let launch = run.launch;
    if launch == Launch::Interpreter {
        return None;
    }
    let name = clip(run.path.rsplit('/').next()?, PATH_SHOWN);
    // A script that cannot be read still has a mode.
    let code = workspace.script(script);
    let text = code.as_deref().unwrap_or_default();
    let has_interpreter_line = code.is_none() || text.starts_with("#!");
    let breaks_at_crlf = match launch {
        Launch::Direct => has_interpreter_line && text.split('\n').next()?.ends_with('\r'),
        _ => FATAL_CRLF.iter().any(|end| text.contains(end)),
    };
    // A path that climbs may leave what the item's author owns.
    let is_own = !run.path.contains("..");
    if breaks_at_crlf {
        let on_disk = workspace.text(script);
        let ends = on_disk.match_indices("\r\n").filter(|_| is_own);
        let drop = |(at, _)| Change::Edit(script.to_owned(), Edit::new(at..at + 1, ""));
        return Some(Cause {
            reason: format!("`{name}` has CRLF line ends"),
            remedy: "Save it with LF line ends, and keep them with `eol=lf` in .gitattributes."
                .into(),
            changes: ends.map(drop).collect(),
        });
    }
    // Such a script was never meant to be run directly, and the model names its interpreter.
    let is_only_named = run.caller == Caller::Model
        && !has_interpreter_line
        && !run.path.starts_with("./")
        && !run.path.ends_with("sh");
    if launch != Launch::Direct || is_only_named || workspace.is_executable(script)? {
        return None;
    }
    let remedy = if has_interpreter_line {
        "Run `chmod +x` and `git update-index --chmod=+x` on it, or name its interpreter."
    } else {
        "Name its interpreter in the command, since it has no `#!` line either."
    };
    let set_bit =
        (has_interpreter_line && is_own).then(|| Change::SetExecutable(script.to_owned()));
    Some(Cause {
        reason: format!("`{name}` is run directly and has no execute bit"),
        remedy: remedy.into(),
        changes: Vec::from_iter(set_bit),
    })
}

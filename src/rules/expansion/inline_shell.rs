//! Commands that run when a skill is invoked.

use crate::agent::claude_code::inline_shell::{Permissions, Refusal};
use crate::agent::claude_code::variables::{self, Replacements};
use crate::agent::claude_code::{grants, invocation, probes};
use crate::rules::hidden;
use crate::rules::prelude::*;
use crate::syntax::shell::ConstructKind;
use crate::workspace::Item;

/// How many characters of a command a message shows.
const COMMAND_SHOWN: usize = 60;
const SHELL_SWITCH: &str = "disableSkillShellExecution";

pub static SHELL_IN_EXAMPLE: Rule = Rule {
    id: "shell-in-example",
    summary: "Inline shell inside a fence or a code span will run",
    should_be: "No example runs",
    explanation: "Claude Code runs a backticked command that follows white space and `!` each time \
        the skill is invoked, and a fence does not protect it. The same form in prose is taken as \
        meant, and so is a fence that holds nothing else, unless it is brought in as an example.",
    source: OBSERVED,
    evidence: Verified,
    kinds: PROMPTS,
    needs: Needs::Text,
    fires: &[Body("For example:\n\n~~~md\nToday: !`date`\n~~~")],
    passes: &[Body("Today: !`date`. Call `dbg!` and then `drop`.")],
    check: shell_in_examples,
};

fn shell_in_examples(cx: &Context<'_>) -> Vec<Hit> {
    let message = format!(
        "this looks like an example, but Claude Code runs it each time {} is invoked",
        invoked(cx)
    );
    let remedy = "Put a backslash before the `!`, or move the example to a reference file.";
    let mut commands = invocation::shell_in_examples(cx.body);
    if !commands.is_empty() && is_switched_off(cx.item) {
        commands.clear();
    }
    hits(
        commands
            .into_iter()
            .map(|span| Hit::new(cx.body, span, &message, remedy)),
    )
}

/// Whether the settings of the item's project keep all inline shell from running.
fn is_switched_off(item: &Item<'_>) -> bool {
    let project = item.location.project();
    project.is_some_and(|project| item.workspace.setting(project, SHELL_SWITCH) == true)
}

pub static SHELL_REFUSED: Rule = Rule {
    id: "shell-refused",
    summary: "An inline command is refused or fails, and the skill aborts",
    should_be: "Every inline command is allowed to run",
    explanation: "In the default permission mode nobody is asked about inline shell: one command \
        that needs approval aborts the whole skill. Each part of a list or a pipeline must only \
        read, as `ls` and `git status` do, or be granted by `allowed-tools` or the project's \
        settings. A missing grant is a warning, since a user's own settings may give it, and so \
        is writing a file, or reading outside the project, as in a plugin's own folder. No pattern \
        allows a shell variable, a `$(…)` that makes an argument, or a group of commands: only \
        bare `Bash` does, or the whole command word for word. A command that exits non-zero \
        aborts the skill too, so a probe with no fallback is a warning: `which x`, \
        `test -f x && …`, or a command whose errors go to `/dev/null`. The client forgives a \
        `find` or a `grep` that finds nothing. Where the project's settings have \
        `disableSkillShellExecution`, no command runs, and that is one warning for a file.",
    source: OBSERVED,
    evidence: Verified,
    kinds: PROMPTS,
    needs: Needs::Fields,
    fires: &[
        Key("allowed-tools: Bash(cat *)"),
        Body("Rules: !`cat \"$LOG_HOME/rules\"`\nTasks: !`make help`"),
    ],
    passes: &[
        Key("allowed-tools: Bash(make *)"),
        Body("Tasks: !`make help | head -5`"),
    ],
    check: refused_commands,
};

fn refused_commands(cx: &Context<'_>) -> Vec<Hit> {
    let commands = invocation::bash_commands(cx.body);
    if let Some(first) = commands.first().filter(|_| is_switched_off(cx.item)) {
        let message = format!(
            "the project's settings have `{SHELL_SWITCH}`, so the model gets a placeholder for the output of each inline command"
        );
        let remedy = "Tell the model to run the command, or remove the setting.";
        return vec![
            Hit::new(cx.body, first.span.clone(), message, remedy)
                .about(SHELL_SWITCH)
                .warning_if(true),
        ];
    }
    let refusals = refusals(cx.item).into_iter();
    let mut found = hits(refusals.map(|(span, refusal)| refusal_hit(cx, span, refusal)));
    for command in commands {
        let is_refused = found
            .iter()
            .any(|hit| command.span.contains(&hit.span.start));
        if !is_refused && !command.is_in_example {
            found.extend(unguarded_probe(cx, &command.code));
        }
    }
    found
}

/// What a message calls the item. "The command" would be taken for the shell's.
pub(super) fn invoked(cx: &Context<'_>) -> &'static str {
    if cx.item.location.is_command() {
        "the slash command"
    } else {
        "the skill"
    }
}

fn unguarded_probe(cx: &Context<'_>, code: &Span) -> Option<Hit> {
    let (body, invoked) = (cx.body, invoked(cx));
    let probe = probes::unguarded(body.slice(code))?;
    let span = code.start + probe.start..code.start + probe.end;
    let shown = clip(body.slice(&span), COMMAND_SHOWN);
    let message =
        format!("nothing catches a failure of `{shown}`, so {invoked} aborts wherever it fails");
    let hit = Hit::new(body, span, message, "End the command with `|| echo none`.");
    Some(hit.warning_if(true))
}

/// The first cause in each command that is refused, and where it stands in the body.
pub fn refusals(item: &Item<'_>) -> Vec<(Span, Refusal)> {
    let (body, location) = (&item.body, item.location);
    let commands = invocation::bash_commands(body);
    if commands.is_empty() {
        return Vec::new();
    }
    let mut granted = grants::declared(body);
    if let Some(project) = location.project() {
        granted.extend(item.workspace.grants_of(project));
    }
    let replacements = Replacements {
        skill_folder: &location.folder,
        plugin_root: location.plugin_root(),
        project: location.project(),
        outside_plugin: location.is_outside_plugin(),
        argument_names: variables::argument_names(&body.front),
    };
    let permissions = Permissions::new(&granted, &replacements);
    let mut refusals = Vec::new();
    for command in commands {
        // A space that is none is the cause, and has its own rule.
        if hidden::false_space(body.slice(&command.code)).is_some() {
            continue;
        }
        if let Some((span, refusal)) = permissions.refusal(body.slice(&command.code)) {
            let start = command.code.start;
            refusals.push((start + span.start..start + span.end, refusal));
        }
    }
    refusals
}

fn refusal_hit(cx: &Context<'_>, span: Span, refusal: Refusal) -> Hit {
    let (body, invoked) = (cx.body, invoked(cx));
    let shown = clip(body.slice(&span), COMMAND_SHOWN);
    let braced = with_braces(cx, body.slice(&span));
    let (cause, mut remedy) = match refusal {
        Refusal::Unchecked(kind) => (
            format!("Claude Code cannot check {} before it runs", name_of(kind)),
            "Move the command into a script, and grant that.".to_owned(),
        ),
        Refusal::Ungranted => (
            format!("nothing in {invoked} or its project grants `{shown}`"),
            format!("Add `Bash({shown})` to `allowed-tools`, or a pattern that covers it."),
        ),
        Refusal::WritesFile => (
            format!("sending output to `{shown}` needs approval"),
            "Write the file from a script that is granted.".to_owned(),
        ),
        Refusal::OutsideProject => (
            format!("`{shown}` is outside the project, where inline shell may not read"),
            "Tell the model to read the file, or print it from a script that is granted."
                .to_owned(),
        ),
    };
    let message = format!("{cause}, so in the default permission mode {invoked} aborts");
    // A skill that names a plugin's folder may be meant for a plugin that is built from it.
    let is_certain =
        matches!(refusal, Refusal::Unchecked(_)) && !shown.starts_with("${CLAUDE_PLUGIN_");
    if let Some(braced) = &braced {
        remedy = format!("Write `{braced}`, which Claude Code replaces first.");
    }
    let edit = braced.map(|braced| Edit::new(span.clone(), braced));
    Hit::new(body, span, message, remedy)
        .with_edits(edit)
        .warning_if(!is_certain)
}

/// For a variable that Claude Code would replace here if it had braces, the same with them.
fn with_braces(cx: &Context<'_>, written: &str) -> Option<String> {
    let (name, location) = (written.strip_prefix('$')?, cx.item.location);
    let is_replaced = match name {
        variables::SKILL_DIR => location.is_skill(),
        variables::PLUGIN_ROOT | variables::PLUGIN_DATA => location.plugin().is_some(),
        _ => name == variables::PROJECT_DIR,
    };
    is_replaced.then(|| format!("${{{name}}}"))
}

fn name_of(kind: ConstructKind) -> &'static str {
    match kind {
        ConstructKind::Variable | ConstructKind::BracedVariable => "a shell variable",
        ConstructKind::Substitution | ConstructKind::ProcessSubstitution => "a nested command",
        ConstructKind::Group => "a group of commands",
        ConstructKind::Case => "a `case`",
        ConstructKind::Function => "a function",
        ConstructKind::Background => "a command in the background",
    }
}

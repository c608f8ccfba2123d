//! Hooks that never fire, in a skill's frontmatter or in a plugin's files.

use super::hook_fixes;
use super::path_refs::{self, PATH_SHOWN};
use super::prelude::*;
use super::scripts::{self, Bases, SCRIPT_NOT_FOUND};
use crate::agent::claude_code::hook_table::{self, Flaw, Table};
use crate::agent::claude_code::variables::PLUGIN_ROOT;
use crate::agent::{Cause, Place};
use crate::workspace::HookCommand;

/// How alike a name must be to an event for that to be suggested, from 0 to 1.
const LIKENESS: f64 = 0.7;
/// How many characters of an unknown event a message shows.
const EVENT_SHOWN: usize = 40;
/// How many pieces of a command may come before its script's path has been seen.
const SCRIPT_REACH: usize = 4;

/// The faults of one `rule` in the scripts that the item's hooks run.
pub fn script_faults(cx: &Context<'_>, rule: &Rule) -> Vec<Hit> {
    let mut found = Vec::new();
    for command in &cx.item.hooks().commands {
        if let Some(path) = unfilled_path(command) {
            found.push((&SCRIPT_NOT_FOUND, unfilled_hit(cx.body, command, path)));
        } else if let Some(shell) = &command.shell {
            let bases = Bases {
                plugin: command.plugin.as_deref(),
                ..Bases::of(cx.item)
            };
            for run in scripts::runs_in_hook(shell) {
                if let Some(hit) = in_single_quotes(cx, command, &run.span) {
                    found.push((&SCRIPT_NOT_FOUND, hit));
                    continue;
                }
                let place = |right_path: &str| {
                    let edit = match command.has_arguments {
                        true => Edit::within(
                            &command.text,
                            &(0..command.text.len()),
                            &run.path,
                            right_path,
                        ),
                        false => Some(Edit::new(run.span.clone(), format!("\"{right_path}\""))),
                    };
                    Vec::from_iter(hook_fixes::in_command(cx, &command.span, edit.as_slice()))
                };
                if let Some((rule, hit)) = scripts::fault(&cx.body.path, &run, &bases, &place) {
                    let span = command.span.clone();
                    found.push((rule, Hit { span, ..hit }));
                }
            }
        }
    }
    hits(
        found
            .into_iter()
            .filter(|(own, _)| *own == rule)
            .map(|(_, hit)| hit),
    )
}

/// The path of the hook's script, if it starts with something that is not replaced there.
fn unfilled_path(command: &HookCommand) -> Option<&str> {
    if !command.has_arguments {
        let mut words = command.text.split([' ', '"']).take(SCRIPT_REACH);
        return words.find(|word| word.starts_with("{{") && word.contains("}}/"));
    }
    // With `args` no shell runs, and the client fills in only its own variables, in plain braces.
    let (script, _) = command.shell.as_ref()?.commands.first()?.script()?;
    let (start, _) = script.text.split_once('/')?;
    let is_filled = (start.starts_with("${CLAUDE_") || start.starts_with("${user_config."))
        && !start.contains(':');
    Some(script.text.as_str()).filter(|_| start.starts_with(['$', '{']) && !is_filled)
}

/// The hit for a script at `span` whose variable stands in single quotes. Claude Code leaves it to
/// the shell to replace, and the shell leaves it as it is.
fn in_single_quotes(cx: &Context<'_>, command: &HookCommand, span: &Span) -> Option<Hit> {
    let word = command.text.get(span.clone())?;
    let (path, rest) = word.strip_prefix('\'')?.split_once('\'')?;
    let name = path.strip_prefix('$')?.trim_start_matches('{');
    if command.has_arguments || !name.starts_with("CLAUDE_") {
        return None;
    }
    let shown = clip(path, PATH_SHOWN);
    let message = format!("nothing replaces `{shown}` in single quotes, so the hook fails");
    let quoted = Edit::new(span.clone(), format!("\"{path}\"{rest}"));
    let edit = hook_fixes::in_command(cx, &command.span, &[quoted])
        .filter(|_| path_refs::is_safe_to_write(&format!("{path}/")));
    let hit = Hit::new(cx.body, command.span.clone(), message, "Use double quotes.");
    Some(hit.about(path).with_edits(edit).warning_if(true))
}

fn unfilled_hit(file: &Document, command: &HookCommand, path: &str) -> Hit {
    let shown = clip(path, PATH_SHOWN);
    let message = format!("nothing replaces the start of `{shown}` here, so the hook fails");
    let remedy = "Start the path with `${CLAUDE_PLUGIN_ROOT}` or `${CLAUDE_PROJECT_DIR}`.";
    Hit::new(file, command.span.clone(), message, remedy)
        .about(path)
        .warning_if(true)
}

pub static HOOK_IGNORED: Rule = Rule {
    id: "hook-ignored",
    summary: "A hook never fires",
    should_be: "Every hook can fire",
    explanation: "Claude Code drops a hook of the wrong shape, or under a name that is no event, \
        and says nothing. An event holds a list of entries, and each entry a list of `hooks`, each \
        with a `type`. A matcher is held against a tool's name alone, and letter case counts. \
        Nor does a hook run with `if` on an event that has no tool, with a prompt at the start or \
        the end of a session, or with `${user_config.KEY}` in a command that has no `args`.",
    source: OBSERVED,
    evidence: Verified,
    kinds: WITH_HOOKS,
    needs: Needs::Fields,
    fires: &[Key(
        "hooks:\n  Stop:\n    - type: command\n      command: date",
    )],
    passes: &[Key(
        "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: date",
    )],
    check: ignored_hooks,
};

fn ignored_hooks(cx: &Context<'_>) -> Vec<Hit> {
    let hooks = cx.item.hooks();
    let mut found = hits(hooks.dropped.iter().map(|cause| cx.hit_of(cause, "")));
    for (span, flaw) in hooks
        .tables
        .iter()
        .flat_map(|table| Table::read(table).flaws)
    {
        // A hook that voids its plugin is not also one that never fires.
        let is_here =
            |cause: &Cause| matches!(&cause.place, Place::File { span: own, .. } if *own == span);
        if !hooks.fatal.iter().any(is_here) {
            let (cause, remedy) = explain(&flaw);
            found.push(Hit::new(
                cx.body,
                span,
                format!("{cause}, so the hook never fires"),
                remedy,
            ));
        }
    }
    hits(found.into_iter().map(|hit| with_fix(cx, hit)))
}

/// A hit on the item's hooks, with its fix if it has one.
pub fn with_fix(cx: &Context<'_>, hit: Hit) -> Hit {
    let edit = hook_fixes::at(cx, &hit.span);
    hit.with_edits(edit)
}

/// The cause as a clause, and the fix.
fn explain(flaw: &Flaw<'_>) -> (String, String) {
    match flaw {
        Flaw::NotByEvent => (
            "`hooks` holds a list".into(),
            "Make it a map from each event, such as `Stop`, to a list of entries.".into(),
        ),
        Flaw::UnknownEvent(name) => (
            format!("`{}` is not an event", clip(name, EVENT_SHOWN)),
            event_remedy(name),
        ),
        Flaw::EventNotList => (
            "this event does not hold a list".into(),
            "Give it a list of entries, each with its own `hooks` list.".into(),
        ),
        Flaw::NoInnerList => (
            "this entry has no `hooks` list of its own".into(),
            "Put `type` and `command` in an item of a list named `hooks`, beside any `matcher`."
                .into(),
        ),
        Flaw::UnknownType => (
            "there is no `type` here that Claude Code knows".into(),
            "Set `type` to command, prompt, agent, http or mcp_tool.".into(),
        ),
        Flaw::BadField(fault) => (fault.reason.clone(), fault.fix.clone()),
        Flaw::ConditionWithoutTool => (
            "`if` is held against a call of a tool, and this event has none".into(),
            "Remove `if`, and test the condition in the hook itself.".into(),
        ),
        Flaw::PromptWithoutModel => (
            "this event has no conversation to ask a model about".into(),
            "Use a hook of type `command`.".into(),
        ),
        Flaw::OptionInShell => (
            "Claude Code puts no `${user_config.KEY}` into a command for a shell".into(),
            "Read `$CLAUDE_PLUGIN_OPTION_KEY`, or pass the option in `args`.".into(),
        ),
        Flaw::MatcherCase(tool) => (
            "letter case counts in a matcher".into(),
            format!("Write `{tool}`."),
        ),
        Flaw::MatcherNotName => (
            "a matcher is held against a tool's name alone".into(),
            "Name the tools, as in `Edit|Write`, and put a condition in the hook's `if`.".into(),
        ),
        Flaw::MatcherIsServer => (
            "a plain name must equal the whole name of a tool".into(),
            "End it in `.*`, as in `mcp__SERVER__.*`.".into(),
        ),
        Flaw::MatcherMisses(values) => (
            "this matcher lets none of the event's values through".into(),
            format!("Remove it, or choose among {}.", values.join(", ")),
        ),
    }
}

fn event_remedy(name: &str) -> String {
    if name == "hooks" {
        return "Put the events directly under the outer `hooks`.".into();
    }
    let name = clip(name, EVENT_SHOWN).to_lowercase();
    let mut best = (LIKENESS, None);
    for event in hook_table::events() {
        let likeness = strsim::normalized_levenshtein(&name, &event.to_lowercase());
        if likeness > best.0 {
            best = (likeness, Some(event));
        }
    }
    match best.1 {
        Some(event) => format!("Write `{event}`."),
        None => "Name an event, such as `PreToolUse`, `PostToolUse` or `Stop`.".into(),
    }
}

pub static HOOK_UNQUOTED: Rule = Rule {
    id: "hook-unquoted",
    summary: "A hook's command splits where the plugin's path holds a space",
    should_be: "A hook quotes the plugin's root",
    explanation: "A plugin is installed under the user's home, and on Windows that often has a \
        space in its name. Each file that has the habit is one warning. In frontmatter it is a \
        note, since that hook runs only once the skill is invoked.",
    source: OBSERVED,
    evidence: Verified,
    kinds: WITH_HOOKS,
    needs: Needs::Fields,
    fires: &[
        Key(
            "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          \
             command: sh ${CLAUDE_PLUGIN_ROOT}/go.sh",
        ),
        File("go.sh", ""),
    ],
    passes: &[
        Key(
            "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          \
             command: sh \"${CLAUDE_PLUGIN_ROOT}/go.sh\"",
        ),
        File("go.sh", ""),
    ],
    check: unquoted_roots,
};

/// It is a habit of the whole file, and is reported once.
fn unquoted_roots(cx: &Context<'_>) -> Vec<Hit> {
    let commands = cx.item.hooks().commands.iter();
    let unquoted: Vec<&HookCommand> = commands
        .filter(|command| unfilled_path(command).is_none() && bare_roots(command).next().is_some())
        .collect();
    let [first, others @ ..] = &unquoted[..] else {
        return Vec::new();
    };
    let message = "the plugin's root is not quoted, so the hook fails wherever it holds a space";
    let mut remedy = "Put double quotes around the whole path.".to_owned();
    if !others.is_empty() {
        remedy += &format!(
            " Do the same in {} here.",
            count(others.len(), "other command")
        );
    }
    let hit = Hit::new(cx.body, first.span.clone(), message, remedy).about(&first.text);
    let edits = unquoted.iter().filter_map(|command| {
        let quoted: Vec<Edit> = bare_roots(command)
            .map(|root| quote(&command.text, root))
            .collect();
        hook_fixes::in_command(cx, &command.span, &quoted)
    });
    vec![hit.with_edits(edits).note_if(cx.item.kind().is_markdown())]
}

/// Where the command has the plugin's root outside quotes.
fn bare_roots(command: &HookCommand) -> impl Iterator<Item = &Span> {
    let constructs = command.shell.iter().flat_map(|shell| &shell.constructs);
    let bare = constructs.filter(|construct| {
        let name = command.text[construct.span.clone()].trim_start_matches(['$', '{']);
        name.starts_with(PLUGIN_ROOT) && construct.in_argument && !construct.is_quoted
    });
    bare.map(|construct| &construct.span)
}

/// Quotes the variable at `root` and the plain path after it. A glob stays outside.
fn quote(command: &str, root: &Span) -> Edit {
    let rest = command[root.end..].trim_start_matches(references::is_path_character);
    let path = root.start..command.len() - rest.len();
    Edit::new(path.clone(), format!("\"{}\"", &command[path]))
}

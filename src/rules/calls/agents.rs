//! The agents that a skill names, in its frontmatter and in its calls.

use std::collections::HashSet;

use super::{CALL_BROKEN, removed};
use crate::agent::claude_code::subagents::FALLBACK;
use crate::rules::mentions::cues;
use crate::rules::path_refs;
use crate::rules::prelude::*;
use crate::syntax::references::{Call, CallForm};
use crate::syntax::rewrite;
use crate::workspace::Item;

/// How many characters of a name a message shows.
const NAME_SHOWN: usize = 80;
/// How far back the first half of a rewrite is looked for, in bytes.
const REWRITE_REACH: usize = 400;

pub static AGENT_NOT_USED: Rule = Rule {
    id: "agent-not-used",
    summary: "The agent that the skill names is not found, or is ignored",
    should_be: "Every agent that is named is the one that runs",
    explanation: "`agent` counts only with `context: fork`; a leftover `general-purpose` is \
        a note. A name that is not found runs as \
        `general-purpose`, with that agent's tools, and in a call such as `subagent_type: x` it \
        fails. An agent goes by its `name`, not its file, and a plugin's needs the plugin's \
        prefix and its folders. Another plugin's agents are left alone, and in the body so is a \
        name that resembles no agent here, or that an example of Before and After makes from the \
        full name.",
    source: OBSERVED,
    evidence: Pattern,
    kinds: WITH_PAGES,
    needs: Needs::Fields,
    fires: &[Key("context: fork"), Key("agent: explore")],
    passes: &[Key("context: fork"), Key("agent: Explore")],
    check: unused_agents,
};

fn unused_agents(cx: &Context<'_>) -> Vec<Hit> {
    let found = hits(in_frontmatter(cx).into_iter().chain(in_body(cx)));
    milder_in_page(cx.item, found)
}

fn in_frontmatter(cx: &Context<'_>) -> Option<Hit> {
    let name = cx
        .item
        .field("agent")
        .filter(|_| PROMPTS.contains(&cx.item.kind()))?;
    // Any other value of `context` is a finding of its own.
    if matches!(cx.item.field("context"), None | Some("inline")) {
        let hit = cx.at_key(
            "agent",
            "without `context: fork` the agent is ignored, and the skill runs in the conversation",
            "Add `context: fork`, or remove `agent`.",
        );
        return Some(hit.note_if(name == FALLBACK));
    }
    let names = cx.item.names();
    let known = names.subagents();
    if known.has(name) {
        return None;
    }
    let shown = clip(name, NAME_SHOWN);
    let outcome = format!("the skill runs as `{FALLBACK}`, with that agent's tools");
    let is_another_plugins = name.contains(':') && !has_own_prefix(cx.item, name);
    let renamed = || {
        let own = name.rsplit(':').next().filter(|_| !is_another_plugins)?;
        known.meant_by(&removed::renamed_to(cx.item, Kind::Subagent, own)?)
    };
    if let Some(meant) = known.meant_by(name).or_else(renamed) {
        let message = format!("no agent is named `{shown}`, so {outcome}");
        let edit = rewrite::scalar(&cx.body.text, cx.body.front.get("agent")?, meant);
        let hit = cx.at_key("agent", message, format!("Write `{meant}`."));
        return Some(hit.with_edits(edit.filter(|_| known.is_only_reading(name))));
    }
    if is_another_plugins || cx.item.location.root.is_none() {
        return None;
    }
    Some(cx.at_key(
        "agent",
        format!("`{shown}` is not built in or defined here, so wherever it is missing {outcome}"),
        "Define it under agents/, or name one that exists.",
    ))
}

fn in_body(cx: &Context<'_>) -> Vec<Hit> {
    let body = cx.body;
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    for span in named(body, CallForm::Subagent) {
        let name = body.slice(&span);
        if seen.contains(name)
            || path_refs::is_illustration(body, &span)
            || cues::is_disowned(body, &span)
        {
            continue;
        }
        let names = cx.item.names();
        let known = names.subagents();
        let meant = known.meant_by(name);
        if meant.is_some_and(|meant| is_rewritten_from(meant, body, &span)) {
            continue;
        }
        seen.insert(name);
        if known.answers_to(name) {
            continue;
        }
        // That has a finding with the commit.
        if cx.profile.has(&CALL_BROKEN)
            && removed::hit(
                cx.item,
                body,
                &Call {
                    name: span.clone(),
                    form: CallForm::Subagent,
                },
                name.rsplit(':').next().unwrap_or(name),
            )
            .is_some()
        {
            continue;
        }
        let remedy = match meant {
            Some(meant) => format!("Write `{meant}`."),
            None if has_own_prefix(cx.item, name) => {
                "Define it under agents/, or name one that exists.".to_owned()
            }
            None => continue,
        };
        let edits = meant.map_or(Vec::new(), |meant| rename_calls(cx.item, name, meant));
        found.push(not_found(body, span, remedy).with_edits(edits));
    }
    found.extend(first_misscoped(cx.item, seen));
    found
}

/// Whether `span` is the After of an example whose Before has the `full` name. The author knows
/// that name, and shows text that is meant for another place.
fn is_rewritten_from(full: &str, body: &Document, span: &Span) -> bool {
    let from = span.start.saturating_sub(REWRITE_REACH);
    let above = &body.text[body.text.ceil_char_boundary(from)..span.start];
    let is_label = |line: &str, label: &str| {
        let line = line.trim_matches(|c: char| !c.is_alphanumeric());
        line.eq_ignore_ascii_case(label)
    };
    // The call's own line is left out, and so are blank lines and the marks of fences.
    let lines = above.rsplit('\n').skip(1).map(str::trim);
    let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with("```"));
    let after = lines.find(|line| is_label(line, "after") || line.starts_with('#'));
    after.is_some_and(|line| is_label(line, "after"))
        && lines.any(|line| line.contains(full))
        && lines.any(|line| is_label(line, "before"))
}

/// One hit for all the names with a wrong scope, since a table of agents repeats one mistake.
fn first_misscoped<'a>(item: &'a Item<'_>, mut seen: HashSet<&'a str>) -> Option<Hit> {
    let body = &item.body;
    let mut wrong = Vec::new();
    // In a plugin, a name with a scope is given as exact.
    item.location.plugin()?;
    for span in named(body, CallForm::Scoped) {
        let name = body.slice(&span);
        if !seen.insert(name) {
            continue;
        }
        let names = item.names();
        if !names.subagents().has(name)
            && let Some(meant) = names.subagents().mistaken_for(name)
            && !names.has_skill_or_command(name)
            && !path_refs::is_illustration(body, &span)
        {
            wrong.push((span, meant.clone()));
        }
    }
    let (span, meant) = wrong.first()?;
    let remedy = match wrong.len() - 1 {
        0 => format!("Write `{meant}`."),
        more => format!(
            "Write `{meant}`, and the full name of {} below.",
            count(more, "other agent")
        ),
    };
    let edits = wrong
        .iter()
        .flat_map(|(span, meant)| rename_calls(item, body.slice(span), meant));
    Some(not_found(body, span.clone(), remedy).with_edits(edits))
}

/// The edits that put the `meant` name in each call to a subagent by this `name`.
fn rename_calls(item: &Item<'_>, name: &str, meant: &str) -> Vec<Edit> {
    let body = &item.body;
    let is_sure = item.names().subagents().is_only_reading(name)
        && path_refs::is_safe_to_write(&meant.replace(':', ""));
    let calls = named(body, CallForm::Subagent).chain(named(body, CallForm::Scoped));
    let calls = calls.filter(|span| {
        is_sure
            && body.slice(span) == name
            && !cues::is_disowned(body, span)
            && !is_rewritten_from(meant, body, span)
    });
    calls.map(|span| Edit::new(span, meant)).collect()
}

fn not_found(body: &Document, span: Span, remedy: String) -> Hit {
    let name = body.slice(&span);
    let message = format!("no agent is named `{name}`, so a call by that name fails");
    Hit::new(body, span, message, remedy)
}

fn named(body: &Document, form: CallForm) -> impl Iterator<Item = Span> {
    body.calls()
        .iter()
        .filter(move |call| call.form == form)
        .map(|call| call.name.clone())
}

fn has_own_prefix(item: &Item<'_>, name: &str) -> bool {
    match (item.location.plugin(), name.split_once(':')) {
        (Some(plugin), Some((prefix, _))) => plugin.name == prefix,
        _ => false,
    }
}

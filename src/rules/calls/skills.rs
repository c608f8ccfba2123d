//! Calls from one skill to another, beside it or in its marketplace.

use std::collections::{BTreeMap, HashMap};

use super::{hook_scripts, marketplace, removed};
use crate::agent::claude_code::{self, commands, grants};
use crate::check::Severity;
use crate::rules::mentions::cues;
use crate::rules::path_refs;
use crate::rules::prelude::*;
use crate::syntax::references::{Call, CallForm};
use crate::workspace::Item;

const NAME_ANOTHER: &str = "Name a skill that exists, or remove the call.";
/// How many words before a name its verb may stand.
const ORDER_REACH: usize = 5;
/// How many words before a name its clause may start.
const CLAUSE_REACH: usize = 12;

pub static CALL_BROKEN: Rule = Rule {
    id: "call-broken",
    summary: "A call names what was removed or renamed, or a skill that the model may not invoke",
    should_be: "Every skill that is called can be invoked by that name",
    explanation: "A name counts when no skill, command or subagent here has it, and git's history \
        had it, or it carries this plugin's prefix or differs from a neighbour's by one word, or by the form or \
        order of its words. So does one that its plugin in the same marketplace lacks, and one that \
        the model is told to invoke and no plugin there has. Any other name may be installed from \
        elsewhere. A name that is only cited, or is in a list of related \
        ones, is a note. Claude Code also \
        refuses the model a skill that sets `disable-model-invocation`, here or in another plugin \
        of the marketplace; telling the user to type it is fine. In the script of a plugin's hook, \
        a `/plugin:name` that the plugin does not have counts too.",
    source: OBSERVED,
    evidence: Pattern,
    kinds: &[
        Kind::Skill,
        Kind::Command,
        Kind::Subagent,
        Kind::Page,
        Kind::Hooks,
        Kind::Manifest,
    ],
    needs: Needs::Text,
    fires: &[
        Body("Then use the `rotate-logs` skill."),
        File(
            "../ops-rotate-logs/SKILL.md",
            "---\nname: ops-rotate-logs\ndescription: Rotates logs.\n---",
        ),
    ],
    passes: &[Body("Then use the `rotate-logs` skill.")],
    check: broken_calls,
};

fn broken_calls(cx: &Context<'_>) -> Vec<Hit> {
    if !cx.item.kind().is_markdown() {
        return hook_scripts::broken_calls(cx);
    }
    let documents = cx.item.documents();
    let instructions = documents.filter(|page| path_refs::is_instructions(cx.item, page));
    let found = hits(instructions.flat_map(|body| broken_calls_in(&Context { body, ..*cx })));
    milder_in_page(cx.item, found)
}

/// One hit for each name in `cx.body`: the first that is no note, or else the first.
fn broken_calls_in(cx: &Context<'_>) -> Vec<Hit> {
    let mut found: BTreeMap<&str, Hit> = BTreeMap::new();
    let mut removals: BTreeMap<&str, Vec<Hit>> = BTreeMap::new();
    let mut is_manual = HashMap::new();
    let own_name = cx.item.location.name();
    for call in cx.body.calls() {
        let written = cx.body.slice(&call.name);
        let local = local_name(cx.item, written);
        let name = local.unwrap_or(written);
        let is_settled = found
            .get(name)
            .is_some_and(|hit| hit.at_most > Severity::Note);
        if name == own_name || is_settled || has_placeholder(name) || commands::is_built_in(written)
        {
            continue;
        }
        let is_sibling = local.is_some() && cx.item.names().sibling(name).is_some();
        // A project's commands in a folder go by `folder:name`.
        let may_be_own = local.is_some() || cx.item.location.plugin().is_none();
        if may_be_own
            && !is_sibling
            && let Some(hit) = removed::hit(cx.item, cx.body, call, name)
        {
            found.remove(name);
            removals.entry(name).or_default().push(hit);
            continue;
        }
        if removals.contains_key(name) {
            continue;
        }
        let hit = if !call.form.is_of_skill() {
            None
        } else if local.is_some() && !is_sibling {
            renamed(cx, call, name)
        } else if local.is_none()
            && call.form != CallForm::Step
            && !may_be_module(cx.body, call)
            && marketplace::is_absent_from_its_plugin(cx.item, written)
        {
            Some(
                unknown(cx, call, NAME_ANOTHER.into())
                    .note_if(cues::is_citation(cx.body, &call.name)),
            )
        } else if cx.agent.reads_manual_switch() {
            let to_type = is_manual
                .entry(written)
                .or_insert_with(|| manual_only(cx.item, written, local));
            to_type
                .as_deref()
                .filter(|_| is_order(cx.body, call))
                .map(|name| refused(cx, call, name))
        } else {
            None
        };
        if let Some(hit) = hit.filter(|_| is_meant(cx.body, call)) {
            let hit = hit.note_if(is_only_related(cx.body, call));
            if hit.at_most > Severity::Note || !found.contains_key(name) {
                found.insert(name, hit);
            }
        }
    }
    let removed = removals.into_values().filter_map(first_with_all_fixes);
    found.into_values().chain(removed).collect()
}

/// Whether the name is in a list of related skills, with no order to use it.
fn is_only_related(body: &Document, call: &Call) -> bool {
    let heading = body.markdown().heading_above(call.name.start);
    heading.is_some_and(|heading| english::has(&heading.text, &["related", "see also"]))
        && !english::has(
            &english::words_before(body, &call.name, ORDER_REACH),
            words::ORDERS,
        )
}

/// As in `sort-by-KEY`.
fn has_placeholder(name: &str) -> bool {
    let is_capitals = |word: &str| word.bytes().all(|byte| byte.is_ascii_uppercase());
    name.split(['-', '_', ':'])
        .any(|word| !word.is_empty() && is_capitals(word))
}

/// Whether the body says to install a plugin of its own plugin's name, which must be another one.
fn needs_namesake_plugin(item: &Item<'_>) -> bool {
    let plugin = item.location.plugin();
    plugin.is_some_and(|plugin| {
        item.body
            .text
            .contains(&format!("plugin install {}@", plugin.name))
    })
}

/// The name less this plugin's prefix. `None` if it has another's.
fn local_name<'a>(item: &Item<'_>, written: &'a str) -> Option<&'a str> {
    match written.split_once(':') {
        None => Some(written),
        Some((prefix, name)) if item.location.plugin()?.name == prefix => Some(name),
        Some(_) => None,
    }
}

fn renamed(cx: &Context<'_>, call: &Call, name: &str) -> Option<Hit> {
    let written = cx.body.slice(&call.name);
    let has_prefix = written != name;
    if call.form == CallForm::Step && !is_order(cx.body, call) {
        return None;
    }
    if call.form == CallForm::Slash && may_be_other_command(cx.item, name, has_prefix) {
        return None;
    }
    // In "invoke `Skill(…)`", the name is the tool's.
    if name == "Skill" || words::STAND_INS.contains(&name) || may_be_module(cx.body, call) {
        return None;
    }
    let names = cx.item.names();
    let successors = names.successors();
    let mut successor = successors.successor_of(name);
    if successor.is_none() && (has_prefix || is_order(cx.body, call)) {
        successor = successors.extension_of(name);
    }
    let remedy = match successor.filter(|successor| **successor != cx.item.location.name()) {
        Some(successor) => {
            let prefix = written.strip_suffix(name).unwrap_or_default();
            format!("Did you mean `{prefix}{successor}`?")
        }
        None if has_prefix => NAME_ANOTHER.to_owned(),
        None if is_invoked(cx.body, call) && marketplace::is_absent_from_all(cx.item, name) => {
            "Name a skill that exists, or say where this one comes from.".to_owned()
        }
        None => return None,
    };
    let is_foreign = if has_prefix {
        needs_namesake_plugin(cx.item)
    } else {
        english::has(
            english::sentence(cx.body, &call.name),
            words::FROM_ELSEWHERE,
        )
    };
    if is_foreign || cx.item.has_program(written) || names.has(name) {
        return None;
    }
    Some(unknown(cx, call, remedy).note_if(cues::is_citation(cx.body, &call.name)))
}

fn unknown(cx: &Context<'_>, call: &Call, remedy: String) -> Hit {
    let written = cx.body.slice(&call.name);
    let message = format!("no skill here is named `{written}`, so a call by that name fails");
    Hit::new(cx.body, call.name.clone(), message, remedy)
}

/// Whether the model is told in so many words to invoke a skill, by a name that is no plain word.
fn is_invoked(body: &Document, call: &Call) -> bool {
    let verbs = english::words_before(body, &call.name, 3);
    let is_said = call.form == CallForm::Prose
        && english::has(&verbs, &["invoke"])
        && english::has(english::sentence(body, &call.name), &["skill"]);
    let name = body.slice(&call.name);
    (is_said || call.form == CallForm::Tool)
        && name.contains('-')
        && !name.contains(char::is_uppercase)
        && is_order(body, call)
}

/// Whether a name with a prefix may well be code, as in "use `bun:test`".
fn may_be_module(body: &Document, call: &Call) -> bool {
    let prefix = body.slice(&call.name).split_once(':').map(|parts| parts.0);
    call.form == CallForm::Prose
        && prefix.is_some_and(|prefix| words::MODULE_PREFIXES.contains(&prefix))
        && !english::has(english::sentence(body, &call.name), &["skill"])
}

/// Whether `/name` may well be something other than a skill.
fn may_be_other_command(item: &Item<'_>, name: &str, has_prefix: bool) -> bool {
    // `/health` is as likely a route, and `/help` is built in.
    (!has_prefix && !name.contains('-')) || item.names().has_workflows()
}

fn refused(cx: &Context<'_>, call: &Call, name: &str) -> Hit {
    let agent = cx.agent.name;
    Hit::new(
        cx.body,
        call.name.clone(),
        format!("`{name}` sets `disable-model-invocation`, so {agent} refuses the model this call"),
        format!("Tell the user to type `/{name}`, or remove the key from that skill."),
    )
}

/// The name for the user to type, if `written` means a skill that only the user may start. `local`
/// is its folder's name, if it stands beside this one.
fn manual_only(item: &Item<'_>, written: &str, local: Option<&str>) -> Option<String> {
    let (body, name) = match local {
        Some(name) => (item.names().sibling(name)?, written.to_owned()),
        None => marketplace::callee(item, written)?,
    };
    let is_manual = claude_code::is_manual_only(&item.workspace.document(&body).front);
    (is_manual && body != item.location.path()).then_some(name)
}

/// Whether the model is told to start the skill itself.
fn is_order(body: &Document, call: &Call) -> bool {
    let sentence = english::sentence(body, &call.name);
    let line = english::line_of(body, &call.name);
    let lead_in = english::lead_in(body, call.name.start);
    let before = english::words_before(body, &call.name, CLAUSE_REACH);
    let clause = before.rsplit([',', ';']).next().unwrap_or_default();
    if english::has(sentence, words::LEFT_TO_USER)
        || english::has(line, &["tell the user", "re-invoke"])
        || english::has(lead_in, words::LEFT_TO_USER)
        // In "invoked by X", X is the caller.
        || english::words(&before).last() == Some("by")
        || english::has(clause, words::NOT_THE_MODELS)
    {
        return false;
    }
    let verbs = english::words_before(body, &call.name, ORDER_REACH);
    match call.form {
        CallForm::Tool | CallForm::Subagent => true,
        CallForm::NamedAgent | CallForm::Scoped => false,
        CallForm::Prose => english::has(&verbs, words::ORDERS),
        // A plain "run `/pack`" is as often said to the user.
        CallForm::Slash => english::has(&verbs, &["invoke", "call", "then run", "now run"]),
        CallForm::Step => {
            let heading = body.markdown().heading_above(call.name.start);
            let mut granted = grants::declared(body).into_iter();
            heading.is_none_or(|heading| !english::has(&heading.text, words::FOR_LATER))
                && (granted.any(|grant| grant.text == "Skill")
                    || english::has(lead_in, &["invoke"]))
        }
    }
}

/// False in an example, a comment or a sample of a file.
fn is_meant(body: &Document, call: &Call) -> bool {
    let (markdown, at) = (body.markdown(), call.name.start);
    let in_sample = match markdown.block_at(at) {
        Some(block) => call.form != CallForm::Tool || matches!(block.language(), "md" | "markdown"),
        None => markdown.in_comment(at),
    };
    !in_sample
        && !path_refs::is_illustration(body, &call.name)
        && !cues::is_disowned(body, &call.name)
}

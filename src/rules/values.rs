//! Whether each known key holds its kind of value.

use super::prelude::*;
use super::{description, frontmatter, keys};
use crate::agent::claude_code::subagents;
use crate::agent::keys::Mismatch;
use crate::agent::{AGENTS, LOSES, Place, claude_code, specification};

pub static VALUE_TYPE: Rule = Rule {
    id: "value-type",
    summary: "A known key holds the wrong kind of value",
    should_be: "Each known key holds its kind of value",
    explanation: "`description: [to do]` is a list, and `effort: huge` is outside its set. Claude \
        Code goes on as if the key were absent; Codex, OpenCode and Copilot CLI refuse the skill. \
        Each agent is held only to the keys that it acts on, and it is a warning where the skill \
        still loads. Tool and model names are open sets and are not checked. `metadata` that is \
        not flat is a note under `portable`, and a warning for an upload. A project's subagent is \
        dropped for `hooks: []`, a misshapen `PreToolUse` hook, or a colon in its name.",
    source: "Claude Code's documentation of skills; the Agent Skills specification (agentskills.io)",
    evidence: Verified,
    kinds: MARKDOWN,
    needs: Needs::Fields,
    fires: &[Description("[fill me in]")],
    passes: &[Key("argument-hint: [file]\nuser-invocable: no")],
    check: wrong_types,
};

/// What Claude Code does with a value of the wrong kind.
const IS_IGNORED: &str = "does not use it as written";

fn wrong_types(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = Vec::new();
    if cx.is_subagent() {
        found.extend(subagent_losses(cx));
    }
    for key in cx.keys() {
        let Some(Mismatch { is, should_be }) = key.mismatch(&cx.body.front) else {
            continue;
        };
        let is_reported = found
            .iter()
            .any(|hit| hit.span == cx.body.front.span_of(key.name));
        if is_reported || !keys::is_acted_on(cx, key.name) {
            continue;
        }
        // A comment that empties a value is the cause, and has its own rule.
        if key.name == "description" && frontmatter::comment_cut(cx, key.name).is_some() {
            continue;
        }
        if *cx.agent == claude_code::AGENT && claude_code::INERT_KEYS.contains(&key.name) {
            continue;
        }
        let message = format!("`{}` is {is}", key.name);
        let hit = cx.at_key(key.name, message, format!("Give it {should_be}."));
        found.push(with_consequence(cx, key.name, hit));
    }
    if !cx.agent.is_real() && !cx.profile.is_house() {
        found.extend(nested_metadata(cx));
    }
    found
}

/// The values for which a subagent is dropped.
fn subagent_losses(cx: &Context<'_>) -> Vec<Hit> {
    let causes = cx.fate.causes().iter();
    hits(causes.filter_map(|cause| match (&cause.place, cause.kind) {
        (Place::Body(span), CauseKind::WrongType) => {
            let hit = Hit::new(cx.body, span.clone(), &cause.reason, cause.fix.clone());
            Some(hit.about(&cause.reason).lost_in(cx.agent, subagents::LOSES))
        }
        _ => None,
    }))
}

/// A standard and an upload hold to the letter. Elsewhere an error needs a loss.
fn with_consequence(cx: &Context<'_>, key: &str, hit: Hit) -> Hit {
    if cx.agent.is_real() {
        let is_unlisted = key == "description" && cx.fate.is_due_to(CauseKind::Undescribed);
        let otherwise = if is_unlisted {
            description::UNLISTED
        } else {
            IS_IGNORED
        };
        let hit = cx.with_outcome(hit, CauseKind::WrongType, otherwise);
        return hit
            .warning_unless_lost()
            .warning_if(cx.item.location.is_command());
    }
    let is_specified = specification::KEYS.contains(&key);
    let mut hit = hit.because(CauseKind::WrongType);
    if !cx.profile.is_portable() {
        return if is_specified {
            cx.with_outcome(hit, CauseKind::WrongType, IS_IGNORED)
        } else {
            hit.so(&claude_code::AGENT, IS_IGNORED)
        };
    }
    hit = with_real_losses(cx, key, hit);
    if !claude_code::INERT_KEYS.contains(&key) {
        hit = hit.so(&claude_code::AGENT, IS_IGNORED);
    } else if !hit.is_loss() {
        hit.message += "; agents load the skill, but the specification does not allow that";
    }
    hit.warning_unless_lost()
}

/// Adds each real agent that refuses the skill for the value of `key`.
fn with_real_losses(cx: &Context<'_>, key: &str, mut hit: Hit) -> Hit {
    for agent in AGENTS
        .into_iter()
        .filter(|agent| !agent.tolerates.wrong_types)
    {
        let mut known = agent.keys.iter().filter(|known| known.name == key);
        if known.any(|known| known.mismatch(&cx.body.front).is_some()) {
            hit = hit.lost_in(agent, LOSES);
        }
    }
    hit
}

/// Whether `value-type` speaks for this key, so that it is not also called missing.
pub(super) fn is_mistyped(cx: &Context<'_>, key: &str) -> bool {
    let mut known = cx.keys().iter().filter(|known| known.name == key);
    cx.profile.has(&VALUE_TYPE) && known.any(|known| known.mismatch(&cx.body.front).is_some())
}

/// The specification forbids it, but its own validator lets it pass.
fn nested_metadata(cx: &Context<'_>) -> Option<Hit> {
    let pairs = cx.body.front.get("metadata")?.pairs();
    let (key, _) = pairs.iter().find(|(_, value)| value.is_nested())?;
    let message = "`metadata` holds a list or a map, where the specification allows only texts";
    let hit = Hit::new(cx.body, key.span.clone(), message, "Write it as one text.");
    if !cx.profile.is_portable() {
        return Some(hit.warning_if(true));
    }
    let hit = with_real_losses(cx, "metadata", hit);
    let is_loaded = !hit.is_loss();
    Some(hit.note_if(is_loaded))
}

//! The keys of the frontmatter.

use super::names::NAME_MISSING;
use super::prelude::*;
use crate::agent::claude_code::subagents::{self, IGNORED_IN_PLUGINS, TOOLS};
use crate::agent::claude_code::{self, MANUAL_SWITCH};
use crate::agent::keys::Key;
use crate::agent::{RepeatedKeys, specification};
use crate::syntax::yaml::Node;

pub static KEY_DUPLICATE: Rule = Rule {
    id: "key-duplicate",
    summary: "A key appears twice",
    should_be: "Each key stands once",
    explanation: "Claude Code and Gemini CLI keep the last value and drop the first. OpenCode and \
        Copilot CLI refuse the file, and so does Codex if the key is one that it reads.",
    source: LOADERS,
    evidence: Verified,
    kinds: MARKDOWN,
    needs: Needs::Fields,
    fires: &[Key("description: Sorts logs.")],
    passes: &[Key("metadata:\n  description: Sorts logs.")],
    check: duplicates,
};

fn duplicates(cx: &Context<'_>) -> Vec<Hit> {
    let otherwise = match cx.agent.tolerates.repeated_keys {
        RepeatedKeys::LastWins => "drops the earlier value",
        RepeatedKeys::LostIfRead | RepeatedKeys::Lost => {
            "loads it only because it ignores that key"
        }
    };
    let mut found = Vec::new();
    for key in cx.body.front.repeated_keys() {
        let line = cx.body.line_of(key.earlier);
        let message = format!("`{}` is also on line {line}", clip(key.name, 60));
        let hit = Hit::new(cx.body, key.span, message, "Keep one of the two.");
        let hit = cx.with_outcome(hit, CauseKind::RepeatedKey, otherwise);
        found.push(hit.warning_unless_lost());
    }
    found
}

pub static KEY_MISSPELLED: Rule = Rule {
    id: "key-misspelled",
    summary: "A key is a near miss of a known one, or is ignored where it stands",
    should_be: "Known keys are spelled as loaders know them",
    explanation: "Unknown keys are ignored in silence, so `disable_model_invocation` disables nothing. A key that \
        resembles no known key is fine, and so is a near miss beside the right spelling. A subagent \
        has keys of its own: with `allowed-tools` in place of `tools` it has every tool. In a \
        plugin's subagent, `hooks`, `permissionMode` and `mcpServers` do nothing.",
    source: CLAUDE_DOCS,
    evidence: Pattern,
    kinds: MARKDOWN,
    needs: Needs::Fields,
    fires: &[Key("disable_model_invocation: true")],
    passes: &[Key("version: 1.0.0\ncontent: logs")],
    check: misspelled,
};

fn misspelled(cx: &Context<'_>) -> Vec<Hit> {
    if cx.profile.has(&KEY_UNKNOWN) {
        return Vec::new();
    }
    let (mut found, keys) = match cx.item.kind() {
        Kind::Subagent => (ignored_in_subagent(cx), cx.keys()),
        _ => (Vec::new(), &claude_code::KEYS[..]),
    };
    for NearMiss {
        span,
        written,
        known,
    } in near_misses(cx.body, keys)
    {
        // Where the missing key is an error in itself, that finding names the near miss.
        let is_required = match known {
            "description" => !cx.agent.tolerates.missing_description || cx.is_subagent(),
            "name" if *cx.agent == claude_code::AGENT => cx.fate.is_due_to(CauseKind::MissingName),
            "name" => cx.profile.has(&NAME_MISSING),
            _ => false,
        };
        if !is_required && cx.keys().iter().any(|key| key.name == known) && is_acted_on(cx, known) {
            let message = format!(
                "`{written}` is not a key that loaders know, so it is ignored and `{known}` is \
                 not set"
            );
            let hit = Hit::new(cx.body, span, message, format!("Spell it `{known}`."));
            // A skill that no known agent loads may be for one that spells the key so.
            let is_anothers = cx.item.location.root.is_none()
                && written.contains(char::is_uppercase)
                && written.starts_with(char::is_lowercase);
            let hit = if is_anothers {
                hit
            } else {
                with_spelling(hit, cx.body, known)
            };
            found.push(hit.note_if(asks_for_the_default(cx.body, written, known)));
        }
    }
    found
}

/// With the fix that gives its near miss the name of the `known` key, if that is no word of its own.
pub(super) fn with_spelling(hit: Hit, body: &Document, known: &str) -> Hit {
    const SHORTEST_SURE: usize = 8;
    let mut misses = [&claude_code::KEYS[..], &subagents::KEYS[..]]
        .into_iter()
        .flat_map(|keys| near_misses(body, keys));
    let edit = misses.find(|miss| miss.known == known).and_then(|miss| {
        let (typed, meant) = (letters_of(miss.written), letters_of(known));
        let is_sure = typed == meant
            || (meant.len() >= SHORTEST_SURE && strsim::damerau_levenshtein(&typed, &meant) <= 2);
        // `argument` may as well be the start of `argument-hint`.
        let mut others = claude_code::KEYS.iter().filter(|key| key.name != known);
        let has_rival =
            typed != meant && others.any(|key| letters_of(key.name).starts_with(&typed));
        Edit::within(&body.text, &miss.span, miss.written, known).filter(|_| is_sure && !has_rival)
    });
    // A key that was ignored comes into force.
    hit.with_edits(edit).unsafe_if(true)
}

/// Nothing is lost with a key that only says what holds without it.
fn asks_for_the_default(body: &Document, written: &str, known: &str) -> bool {
    let value = body.front.get(written).map(|value| body.slice(&value.span));
    matches!(
        (known, value),
        ("user-invocable", Some("true")) | ("disable-model-invocation", Some("false"))
    )
}

/// False for a key that the agent knows, and has no use for in this item.
pub(super) fn is_acted_on(cx: &Context<'_>, key: &str) -> bool {
    match cx.item.kind() {
        Kind::Command => {
            !["name", "paths"].contains(&key) && !claude_code::INERT_KEYS.contains(&key)
        }
        Kind::Subagent if cx.item.location.plugin().is_some() => !IGNORED_IN_PLUGINS.contains(&key),
        _ => true,
    }
}

/// A skill's key for its tools, and the keys that a plugin's subagent may not set.
fn ignored_in_subagent(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = Vec::new();
    let front = &cx.body.front;
    for (key, value) in front.pairs() {
        let name = key.scalar().unwrap_or_default();
        let stands_for_tools = letters_of(name) == "allowedtools" && front.get(TOOLS).is_none();
        let (message, remedy) = if stands_for_tools {
            (
                format!("`{name}` is ignored in a subagent, so it has every tool"),
                "Name the key `tools`.",
            )
        } else if !is_acted_on(cx, name) && asks_for_something(name, value) {
            (
                format!("`{name}` is ignored in a plugin's subagent"),
                "Remove it, or move the subagent to `.claude/agents`. A plugin's hooks go in \
                 `hooks/hooks.json`, and its servers in `.mcp.json`.",
            )
        } else {
            continue;
        };
        let edit = Edit::within(&cx.body.text, &key.span, name, TOOLS).filter(|_| stands_for_tools);
        found.push(Hit::new(cx.body, key.span.clone(), message, remedy).with_edits(edit));
    }
    found
}

/// False where the subagent has what the value asks for anyway, such as the session's servers.
fn asks_for_something(key: &str, value: &Node) -> bool {
    match key {
        "permissionMode" => value
            .scalar()
            .is_some_and(|mode| !["", "default"].contains(&mode)),
        _ => value.items().iter().any(|item| !item.pairs().is_empty()),
    }
}

/// An unknown key that stands in for a known one, which is absent.
pub struct NearMiss<'a> {
    span: Span,
    written: &'a str,
    known: &'static str,
}

fn near_misses<'a>(body: &'a Document, keys: &'static [Key]) -> impl Iterator<Item = NearMiss<'a>> {
    body.front
        .pairs()
        .iter()
        .filter_map(move |(key, _)| near_miss(body, key, keys))
}

fn near_miss<'a>(body: &Document, key: &'a Node, keys: &[Key]) -> Option<NearMiss<'a>> {
    const LONGEST_KEY: usize = 39;
    let mut known_keys = keys.iter().map(|key| key.name);
    let written = key.scalar()?;
    if written.len() > LONGEST_KEY || known_keys.clone().any(|known| known == written) {
        return None;
    }
    let typed = letters_of(written);
    let known = known_keys.find(|known| resembles(written, &typed, known))?;
    if body.front.get(known).is_some() {
        return None;
    }
    Some(NearMiss {
        span: key.span.clone(),
        written,
        known,
    })
}

/// The first key that stands in for `known`.
pub fn near_miss_of<'a>(body: &'a Document, known: &str) -> Option<NearMiss<'a>> {
    near_misses(body, &claude_code::KEYS).find(|miss| miss.known == known)
}

/// `typed` is the letters of `written`.
fn resembles(written: &str, typed: &str, known: &str) -> bool {
    const MOST_SLIPS: usize = 2;
    if known == MANUAL_SWITCH && typed.starts_with("disable") && typed.contains("invo") {
        return true;
    }
    // `description_en` is a key of its own.
    if written
        .strip_prefix(known)
        .is_some_and(|suffix| suffix.starts_with(['-', '_']))
    {
        return false;
    }
    // Each slip brings in one letter and drops one at most, which rules out most keys at a glance.
    let differences = letter_set(typed) ^ letter_set(known);
    if differences.count_ones() as usize > 2 * MOST_SLIPS {
        return false;
    }
    let meant = letters_of(known);
    let most_slips = match meant.len() {
        11.. => MOST_SLIPS,
        8.. => 1,
        // One letter away from a short key is often another word: `mode`, `content`, `agents`.
        _ if typed.len() == meant.len() && strsim::levenshtein(typed, &meant) == 2 => 1,
        _ if ["licence", "path", "hook", "nam", "tool", "skill"].contains(&typed) => 1,
        _ => 0,
    };
    typed.chars().count().abs_diff(meant.len()) <= most_slips
        && strsim::damerau_levenshtein(typed, &meant) <= most_slips
}

/// A bit for each letter of the alphabet that `key` has, in either case.
fn letter_set(key: &str) -> u32 {
    let letters = key.bytes().filter(u8::is_ascii_alphabetic);
    letters.fold(0, |set, letter| set | 1 << (letter % 32))
}

fn letters_of(key: &str) -> String {
    key.to_lowercase().replace(['-', '_', ' '], "")
}

/// How to supply a key that is absent: by spelling it right, or else in the `usual` way.
pub fn how_to_add(body: &Document, key: &str, usual: &str) -> String {
    match near_miss_of(body, key) {
        Some(miss) => format!("Spell `{}` as `{key}`.", miss.written),
        None => usual.to_owned(),
    }
}

pub static KEY_UNKNOWN: Rule = Rule {
    id: "key-unknown",
    summary: "A key is outside the specification",
    should_be: "Every key is in the specification",
    explanation: "An upload to claude.ai or the API refuses any key but `name`, `description`, `license`, \
        `compatibility`, `metadata` and `allowed-tools`.",
    source: UPLOADS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[Key("version: 1.0.0")],
    passes: &[Key("metadata:\n  version: 1.0.0")],
    check: unknown,
};

fn unknown(cx: &Context<'_>) -> Vec<Hit> {
    // A near miss of a required key is named by the finding for that key.
    let stand_ins = ["name", "description"].map(|key| near_miss_of(cx.body, key));
    let mut found = Vec::new();
    for (key, _) in cx.body.front.pairs() {
        let is_specified = specification::KEYS.contains(&key.scalar().unwrap_or_default());
        if is_specified || stand_ins.iter().flatten().any(|miss| miss.span == key.span) {
            continue;
        }
        let message = format!(
            "an upload refuses the key `{}`",
            clip(cx.body.slice(&key.span), 60)
        );
        let remedy = "Remove it, or move it under `metadata`.";
        found.push(Hit::new(cx.body, key.span.clone(), message, remedy));
    }
    found
}

pub static MANUAL_ONLY_IGNORED: Rule = Rule {
    id: "manual-only-ignored",
    summary: "`disable-model-invocation` is set for an agent that ignores it",
    should_be: "A manual-only skill is manual in every agent",
    explanation: "Codex, Gemini CLI and OpenCode ignore the key, so the model may still start a \
        skill that was meant to be started by hand. Codex has a switch of its own beside the body; \
        the other two have one only in their settings. Outside a plugin, a skill that runs \
        nothing is a note.",
    source: OTHER_AGENTS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[
        Key("disable-model-invocation: true"),
        Body("```sh\ngit push\n```"),
    ],
    passes: &[
        Key("disable-model-invocation: true"),
        File(
            "agents/openai.yaml",
            "policy:\n  allow_implicit_invocation: false",
        ),
    ],
    check: manual_only_ignored,
};

fn manual_only_ignored(cx: &Context<'_>) -> Vec<Hit> {
    let Some(remedy) = cx.agent.instead_of_manual_switch else {
        return Vec::new();
    };
    if !claude_code::is_manual_only(&cx.body.front) || cx.fate.is_due_to(CauseKind::ManualOnly) {
        return Vec::new();
    }
    let hit = cx.at_key(MANUAL_SWITCH, "not every agent reads this key", remedy);
    vec![
        hit.because(CauseKind::ManualOnly)
            .so(cx.agent, "can still start the skill unasked")
            .note_if(cx.item.location.plugin().is_none() && !may_act(cx)),
    ]
}

/// Whether a skill that starts unasked may do more than talk.
fn may_act(cx: &Context<'_>) -> bool {
    #[rustfmt::skip]
    const ACTS: &[&str] = &[
        "deploy", "publish", "releas", "push", "commit", "merg", "delet", "remov", "send", "install",
    ];
    let (body, mut files) = (cx.body, cx.item.bundle().files.iter());
    body.front.get("allowed-tools").is_some()
        || english::has_stem(cx.item.field("description").unwrap_or_default(), ACTS)
        || body.text.contains("```")
        || files.any(|file| super::scripts::may_be_script(&file.to_string_lossy()))
}

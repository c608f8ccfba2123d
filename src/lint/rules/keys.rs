//! The keys of the frontmatter.

use std::collections::HashMap;

use super::prelude::*;
use super::values::{KEYS, SPECIFIED};
use crate::skill::yaml::{self, Dialect, Node};

pub static KEY_DUPLICATE: Rule = Rule {
    id: "key-duplicate",
    summary: "A key appears twice",
    should_be: "Each key stands once",
    explanation: "Claude Code keeps the last value and drops the first. Stricter parsers, Codex's among them, refuse \
        the file.",
    source: LOADERS,
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[Key("description: Sorts logs.")],
    passes: &[Key("metadata:\n  description: Sorts logs.")],
    check: |cx| {
        let nested = cx.body.front.get("metadata").map_or(&[][..], Node::pairs);
        hits([cx.body.front.pairs(), nested].into_iter().flat_map(|pairs| duplicates(cx, pairs)))
    },
};

fn duplicates<'a>(cx: &'a Context<'_>, pairs: &'a [(Node, Node)]) -> impl Iterator<Item = Hit> {
    let mut first_seen = HashMap::new();
    pairs.iter().filter_map(move |(key, _)| {
        let name = key.scalar()?;
        let earlier = cx.body.line_of(first_seen.insert(name, key.span.start)?);
        let outcome =
            if cx.is_claude_code() { "Claude Code drops the earlier value" } else { cx.without_fields() };
        Some(Hit::new(
            cx.body,
            key.span.clone(),
            format!("`{}` is also on line {earlier}, so {outcome}", clip(name, 60)),
            "Keep one of the two.",
        ))
    })
}

pub static KEY_MISSPELLED: Rule = Rule {
    id: "key-misspelled",
    summary: "A key is a near miss of a known one",
    should_be: "Known keys are spelled as loaders know them",
    explanation: "Unknown keys are ignored in silence, so `disable_model_invocation` disables nothing. A key that \
        resembles no known key is fine, and so is a near miss beside the right spelling.",
    source: CLAUDE_DOCS,
    evidence: Pattern,
    needs: Needs::Fields,
    fires: &[Key("disable_model_invocation: true")],
    passes: &[Key("version: 1.0.0\ncontent: logs")],
    check: |cx| {
        // Where the missing key is an error in itself, that finding names the near miss.
        let is_required = |key: &str| {
            key == "description" && !cx.is_claude_code()
                || key == "name" && cx.profile.has(&super::names::NAME_MISSING)
        };
        let misses =
            near_misses(cx.body).filter(|(_, _, known)| !is_required(known) && !cx.profile.has(&KEY_UNKNOWN));
        hits(misses.map(|(key, written, known)| {
            let message = format!(
                "`{written}` is not a key that loaders know, so it is ignored and `{known}` is not set"
            );
            Hit::new(cx.body, key.span.clone(), message, format!("Spell it `{known}`."))
        }))
    },
};

/// Each unknown key that stands in for an absent known one: its node, its spelling and the right one.
pub(super) fn near_misses(body: &Document) -> impl Iterator<Item = (&Node, &str, &'static str)> {
    let squeeze = |key: &str| key.to_lowercase().replace(['-', '_', ' '], "");
    body.front.pairs().iter().filter_map(move |(key, _)| {
        let written = key
            .scalar()
            .filter(|written| written.len() < 40 && KEYS.iter().all(|(known, _)| known != written))?;
        let typed = squeeze(written);
        let resembles = |known: &str| {
            let is_variant = written.strip_prefix(known).is_some_and(|suffix| suffix.starts_with(['-', '_']));
            let known = squeeze(known);
            let swapped = typed.len() == known.len() && strsim::levenshtein(&typed, &known) == 2;
            // One letter away from a short key is often another word: `mode`, `content`, `agents`.
            let allowed = match known.len() {
                11.. => 2,
                8.. => 1,
                _ => usize::from(swapped || ["licence", "path", "hook", "nam"].contains(&typed.as_str())),
            };
            let is_reworded =
                known.starts_with("disablemodel") && typed.starts_with("disable") && typed.contains("invo");
            is_reworded || !is_variant && strsim::damerau_levenshtein(&typed, &known) <= allowed
        };
        let (known, _) = KEYS.iter().find(|(known, _)| resembles(known))?;
        body.front.get(known).is_none().then_some((key, written, *known))
    })
}

/// How to supply a key that is absent.
pub(super) fn how_to_add(body: &Document, key: &str, usual: String) -> String {
    near_misses(body)
        .find(|(_, _, known)| *known == key)
        .map_or(usual, |(_, written, _)| format!("Spell `{written}` as `{key}`."))
}

pub static KEY_UNKNOWN: Rule = Rule {
    id: "key-unknown",
    summary: "A key is outside the specification",
    should_be: "Every key is in the specification",
    explanation: "An upload to claude.ai or the API refuses any key but `name`, `description`, `license`, \
        `compatibility`, `metadata` and `allowed-tools`.",
    source: UPLOADS,
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[Key("version: 1.0.0")],
    passes: &[Key("metadata:\n  version: 1.0.0")],
    check: |cx| {
        // A near miss of a required key is named by the finding for that key.
        let stand_ins: Vec<_> = near_misses(cx.body)
            .filter(|(_, _, known)| ["name", "description"].contains(known))
            .take(2)
            .collect();
        let unknown = cx
            .body
            .front
            .pairs()
            .iter()
            .map(|(key, _)| key)
            .filter(|key| !SPECIFIED.contains(&key.scalar().unwrap_or_default()));
        hits(unknown.filter(|key| stand_ins.iter().all(|(miss, ..)| miss.span != key.span)).map(|key| {
            let message = format!("an upload refuses the key `{}`", clip(cx.body.slice(&key.span), 60));
            Hit::new(cx.body, key.span.clone(), message, "Remove it, or move it under `metadata`.")
        }))
    },
};

pub static MANUAL_ONLY_IGNORED: Rule = Rule {
    id: "manual-only-ignored",
    summary: "`disable-model-invocation` is set without Codex's own switch",
    should_be: "A manual-only skill is manual in Codex too",
    explanation: "Codex ignores the key, so its model may still start a skill that was meant to be started by hand.",
    source: CODEX_DOCS,
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[Key("disable-model-invocation: true")],
    passes: &[
        Key("disable-model-invocation: true"),
        File("agents/openai.yaml", "policy:\n  allow_implicit_invocation: false"),
    ],
    check: |cx| {
        Vec::from_iter((cx.skill.is_manual_only() && codex_switch(cx).is_none()).then(|| {
            cx.at_key(
                "disable-model-invocation",
                "Codex ignores this key, so its model can still start the skill unasked",
                "Set `policy.allow_implicit_invocation: false` in the skill's agents/openai.yaml.",
            )
        }))
    },
};

fn codex_switch(cx: &Context<'_>) -> Option<()> {
    let bytes = cx.skill.files().read(&cx.skill.folder().join("agents/openai.yaml")).ok()?;
    let root = yaml::parse(&String::from_utf8_lossy(&bytes), Dialect::Libyaml, |at| at).ok()??;
    root.get("policy")?
        .get("allow_implicit_invocation")?
        .scalar()?
        .eq_ignore_ascii_case("false")
        .then_some(())
}

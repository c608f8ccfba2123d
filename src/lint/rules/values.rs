//! The known keys, and what each may hold.

use super::prelude::*;
use crate::skill::yaml::{Node, Value};

#[derive(Clone, Copy)]
pub enum Holds {
    Text,
    ShortText(usize),
    /// One text, or a list of them.
    Texts,
    Flag,
    OneOf(&'static [&'static str]),
    Map,
}

pub const SPECIFIED: [&str; 6] =
    ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

/// As documented for Claude Code 2.1.358, which knows the specification's keys too.
pub const KEYS: [(&str, Holds); 20] = [
    ("name", Holds::Text),
    ("description", Holds::Text),
    ("when_to_use", Holds::Texts),
    ("argument-hint", Holds::Texts),
    ("arguments", Holds::Texts),
    ("disable-model-invocation", Holds::Flag),
    ("user-invocable", Holds::Flag),
    ("allowed-tools", Holds::Texts),
    ("disallowed-tools", Holds::Texts),
    ("model", Holds::Text),
    ("effort", Holds::OneOf(&["low", "medium", "high", "xhigh", "max"])),
    ("context", Holds::OneOf(&["fork"])),
    ("agent", Holds::Text),
    ("background", Holds::Flag),
    ("hooks", Holds::Map),
    ("paths", Holds::Texts),
    ("shell", Holds::OneOf(&["bash", "powershell"])),
    ("metadata", Holds::Map),
    ("license", Holds::Text),
    ("compatibility", Holds::ShortText(500)),
];

pub static VALUE_TYPE: Rule = Rule {
    id: "value-type",
    summary: "A known key holds the wrong kind of value",
    should_be: "Each known key holds its kind of value",
    explanation: "`description: [to do]` is a list, and `effort: huge` is outside its set; the loader goes on as if \
        the key were absent. Tool and model names are open sets and are not checked. Codex is held only to the keys \
        that it reads, and `metadata` that is not flat is a warning under the specification.",
    source: "Claude Code's documentation of skills; the Agent Skills specification (agentskills.io)",
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[Description("[fill me in]")],
    passes: &[Key("argument-hint: [file]\nuser-invocable: no")],
    check: |cx| {
        let is_read = |key: &str| {
            cx.profile.reader != Reader::Codex || ["name", "description", "metadata"].contains(&key)
        };
        hits(
            KEYS.iter()
                .filter(|(key, _)| is_read(key))
                .filter_map(|&(key, holds)| {
                    let (is, should_be) = mismatch(cx, key, holds, cx.body.front.get(key)?)?;
                    let outcome = match (cx.profile.reader, SPECIFIED.contains(&key)) {
                        (Reader::ClaudeCode, _) | (_, false) => "Claude Code does not use it as written",
                        _ => cx.without_fields(),
                    };
                    let quote = if matches!(holds, Holds::Text) {
                        ", in quotes if it starts with a bracket"
                    } else {
                        ""
                    };
                    Some(cx.at_key(
                        key,
                        format!("`{key}` is {is}, so {outcome}"),
                        format!("Give it {should_be}{quote}."),
                    ))
                })
                .chain(nested_metadata(cx)),
        )
    },
};

/// What the value is and what it should be, where the two differ.
fn mismatch(cx: &Context<'_>, key: &str, holds: Holds, node: &Node) -> Option<(String, String)> {
    let is = match node.value() {
        Value::Null => return None,
        Value::List(_) => "a list".to_owned(),
        Value::Map(_) => "a map".to_owned(),
        _ => format!("`{}`", clip(cx.body.front.text(key)?, 40)),
    };
    let wrong = |fits: bool, should_be: &str| (!fits).then(|| (is.clone(), should_be.to_owned()));
    match (holds, node.value()) {
        (Holds::ShortText(limit), Value::Text(text)) if text.trim().chars().count() > limit => Some((
            count(text.trim().chars().count(), "character") + " long",
            format!("at most {limit} characters"),
        )),
        (Holds::Text | Holds::ShortText(_), _) => wrong(!is_nested(node), "text"),
        // `argument-hint: [mode: fast]` is a list of maps, and is only ever shown.
        (Holds::Texts, Value::List(items)) if key != "argument-hint" && items.iter().any(is_nested) => {
            Some((
                "a list that holds a list or a map".into(),
                "plain texts, each in quotes if it holds `: `".into(),
            ))
        }
        (Holds::Texts, value) => {
            let is_shown = ["when_to_use", "argument-hint"].contains(&key) && node.scalar().is_some();
            wrong(is_shown || matches!(value, Value::Text(_) | Value::List(_)), "a text or a list")
        }
        (Holds::Flag, _) => wrong(cx.body.front.flag(key).is_some(), "`true` or `false`"),
        (Holds::OneOf(set), _) => wrong(
            node.scalar().is_some_and(|text| prose::is_any(text.trim(), set)),
            &format!("one of: {}", set.join(", ")),
        ),
        (Holds::Map, value) => wrong(matches!(value, Value::Map(_)), "indented `key: value` lines"),
    }
}

/// Whether `value-type` speaks for this key, so that it is not also called missing.
pub(super) fn is_mistyped(cx: &Context<'_>, key: &str) -> bool {
    cx.profile.has(&VALUE_TYPE) && cx.body.front.get(key).is_some_and(is_nested)
}

fn is_nested(node: &Node) -> bool {
    matches!(node.value(), Value::List(_) | Value::Map(_))
}

/// Only a warning: the specification forbids it, but its own validator lets it pass.
fn nested_metadata(cx: &Context<'_>) -> Option<Hit> {
    let pairs = cx
        .body
        .front
        .get("metadata")
        .filter(|_| cx.profile.reader == Reader::Tolerant && !cx.profile.is_house)?
        .pairs();
    let (key, _) = pairs.iter().find(|(_, value)| is_nested(value))?;
    let message =
        "the specification allows only texts under `metadata`, so a loader may drop this value or the skill";
    Some(Hit::new(cx.body, key.span.clone(), message, "Write it as one text.").warning_if(true))
}

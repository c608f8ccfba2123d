//! What leaves no way to start the skill, or a built-in of its name.

use crate::agent::claude_code::{self, commands, globs};
use crate::resolve::Fate;
use crate::rules::prelude::*;

/// How many characters of a glob a message shows.
const GLOB_SHOWN: usize = 80;

pub static INVOCATION_BLOCKED: Rule = Rule {
    id: "invocation-blocked",
    summary: "Neither the model nor the user may invoke the skill",
    should_be: "The model or the user may invoke the skill",
    explanation: "`disable-model-invocation` leaves the skill to the user, and \
        `user-invocable: false` leaves it to the model. With both, each is told to ask the other.",
    source: OBSERVED,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[
        Key("disable-model-invocation: true"),
        Key("user-invocable: false"),
    ],
    passes: &[Key("user-invocable: false")],
    check: blocked,
};

fn blocked(cx: &Context<'_>) -> Vec<Hit> {
    let front = &cx.body.front;
    if !claude_code::is_manual_only(front) || front.flag("user-invocable") != Some(false) {
        return Vec::new();
    }
    vec![cx.at_key(
        "user-invocable",
        "this shuts out the user, and `disable-model-invocation` the model, so nobody can invoke \
         the skill",
        "Remove one of the two keys.",
    )]
}

pub static PATHS_NEVER_MATCH: Rule = Rule {
    id: "paths-never-match",
    summary: "A glob under `paths` matches no file",
    should_be: "Every glob under `paths` can match a file",
    explanation: "A skill with `paths` is unknown, even to `/name`, until a matching file is read. \
        Globs are read as in `.gitignore`, so `./`, `~`, variables, backslashes and regular \
        expressions match nothing, and only commas part them. It is an error when no file of any \
        name could match, and otherwise a warning.",
    source: OBSERVED,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[Key("paths: ./logs/*.log")],
    passes: &[Key("paths: logs/*.{log,txt}, /notes")],
    check: never_match,
};

fn never_match(cx: &Context<'_>) -> Vec<Hit> {
    let Some(paths) = cx.body.front.get("paths") else {
        return Vec::new();
    };
    let mut has_exclusion = false;
    let mut has_sound_glob = false;
    let mut misses = Vec::new();
    for item in paths.items() {
        for glob in globs::split(item.scalar().unwrap_or_default()) {
            if globs::is_exclusion(glob) {
                has_exclusion = true;
            } else if let Some(miss) = globs::why_never_matches(glob) {
                misses.push((item, glob, miss));
            } else {
                has_sound_glob = true;
            }
        }
    }
    if has_exclusion && !has_sound_glob && misses.is_empty() {
        return vec![cx.at_key(
            "paths",
            "every glob only leaves files out, so none matches and the skill is never offered",
            "Put a glob for the files that are meant first, such as `**/*`.",
        )];
    }

    let is_lost = !has_sound_glob && misses.iter().all(|(_, _, miss)| miss.is_certain);
    let outcome = if has_sound_glob {
        ""
    } else {
        " and the skill is never offered"
    };
    hits(misses.into_iter().map(|(item, glob, miss)| {
        let (shown, reason) = (clip(glob, GLOB_SHOWN), miss.reason);
        let message = format!("`{shown}` {reason}, so it matches no file{outcome}");
        let mut hit = Hit::new(cx.body, item.span.clone(), message, miss.remedy);
        hit.is_guess = !miss.is_certain;
        hit.about(glob).warning_if(!is_lost)
    }))
}

pub static BUILT_IN_HIDDEN: Rule = Rule {
    id: "built-in-hidden",
    summary: "The skill has the name of a built-in command or skill",
    should_be: "The name is not that of a built-in",
    explanation: "A skill of the user's or the project's runs in place of the built-in, which may \
        be what you want. A plugin's skill has a prefix, and hides nothing.",
    source: OBSERVED,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Folder,
    fires: &[At("context/SKILL.md")],
    passes: &[At("log-context/SKILL.md")],
    check: hides_built_in,
};

fn hides_built_in(cx: &Context<'_>) -> Vec<Hit> {
    let location = cx.item.location;
    let name = location.name();
    let is_loaded = !matches!(cx.fate, Fate::NotLoaded(_));
    if !is_loaded || location.plugin().is_some() || !commands::is_built_in(&name) {
        return Vec::new();
    }
    let agent = cx.agent.name;
    let message = format!("`/{name}` runs this skill in place of the one built into {agent}");
    vec![cx.at_key(
        "name",
        message,
        "Rename the folder, unless that is what you want.",
    )]
}

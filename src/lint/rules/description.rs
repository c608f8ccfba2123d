//! Whether there is a description, and how long it is.

use super::prelude::*;
use super::{frontmatter, keys, values};
use crate::audit::checks::DESCRIPTION_LIMIT;
use crate::skill::listing;

const SHORTEST: usize = 50;
const BEST: std::ops::RangeInclusive<usize> = 150..=500;

fn length(cx: &Context<'_>) -> Option<usize> {
    cx.skill.field("description").map(|text| text.chars().count())
}

pub static DESCRIPTION_MISSING: Rule = Rule {
    id: "description-missing",
    summary: "The frontmatter has no `description`",
    should_be: "The frontmatter has a description",
    explanation: "The description is all that a model sees when it picks a skill. Claude Code lists the first line \
        of the body in its place; other loaders do not load the skill.",
    source: LOADERS,
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[Front("name: tidy")],
    passes: &[Description("\n  Tidies\n  logs.")],
    check: |cx| {
        let has_other_cause = || {
            values::is_mistyped(cx, "description")
                || cx.profile.has(&frontmatter::DESCRIPTION_CUT)
                    && frontmatter::comment_cut(cx, "description").is_some()
                || cx.is_claude_code()
                    && keys::near_misses(cx.body).any(|(_, _, known)| known == "description")
        };
        Vec::from_iter((length(cx).is_none() && !has_other_cause()).then(|| {
            let outcome = match cx.profile.reader {
                Reader::ClaudeCode => {
                    format!("Claude Code lists \"{}\"", clip(&listing::listed(cx.body), 80))
                }
                Reader::Strict => "nothing routes a request to the skill".into(),
                _ => cx.without_fields().into(),
            };
            let remedy = keys::how_to_add(
                cx.body,
                "description",
                "Add one that says what the skill does and when to use it.".into(),
            );
            cx.at_key("description", format!("there is no description, so {outcome}"), remedy)
        }))
    },
};

pub static DESCRIPTION_TOO_LONG: Rule = Rule {
    id: "description-too-long",
    summary: "The description is past the loader's limit",
    should_be: "The description is within the limit",
    explanation: "Claude Code cuts the description and `when_to_use` together at 1,536 characters, and Codex lists \
        1,024. The specification refuses more than 1,024. The end, which is lost, is where the triggers often stand.",
    source: LOADERS,
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[Description("«1537×x»")],
    passes: &[Description("«1024×語»")],
    check: |cx| {
        let (length, limit) = match cx.profile.reader {
            Reader::ClaudeCode if cx.skill.is_manual_only() => return Vec::new(),
            Reader::ClaudeCode => (listing::length(&listing::uncut(cx.body)), listing::CUT),
            _ => (length(cx).unwrap_or(0), DESCRIPTION_LIMIT),
        };
        let outcome = match cx.profile.reader {
            Reader::ClaudeCode | Reader::Codex => {
                format!("{} shows its model only the first", cx.profile.loader)
            }
            _ if cx.profile.is_house => "the limit is".into(),
            _ => format!("{} refuses more than", cx.profile.loader),
        };
        Vec::from_iter((length > limit).then(|| {
            let message = format!(
                "the description takes {}, and {outcome} {}",
                count(length, "character"),
                thousands(limit)
            );
            cx.at_key(
                "description",
                message,
                format!("Cut {} or more, and put the triggers first.", thousands(length - limit)),
            )
        }))
    },
};

pub static DESCRIPTION_MARKUP: Rule = Rule {
    id: "description-markup",
    summary: "The description holds an angle bracket",
    should_be: "The description is plain words",
    explanation: "An upload to claude.ai or the API refuses `<` and `>` there.",
    source: UPLOADS,
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[Description("Tidies <log> files.")],
    passes: &[Description(">-\n  Tidies log files.")],
    check: |cx| {
        Vec::from_iter(cx.skill.field("description").filter(|text| text.contains(['<', '>'])).map(|_| {
            cx.at_key(
                "description",
                "the description holds an angle bracket, which an upload refuses",
                "Say it in words.",
            )
        }))
    },
};

pub static DESCRIPTION_TOO_SHORT: Rule = Rule {
    id: "description-too-short",
    summary: "The description is under 50 characters",
    should_be: "The description has 50 characters or more",
    explanation: "So few words cannot say both what the skill does and when to use it.",
    source: DISCOVERY,
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[Description("«49×x»")],
    passes: &[Description("«50×x»")],
    check: |cx| {
        Vec::from_iter(length(cx).filter(|&length| length < SHORTEST).map(|length| {
            let message =
                format!("the description is {}, too few to be picked by", count(length, "character"));
            cx.at_key(
                "description",
                message,
                "Write 150 to 500 characters: what it does, and when to use it.",
            )
        }))
    },
};

pub static DESCRIPTION_LENGTH: Rule = Rule {
    id: "description-length",
    summary: "The description is outside 150 to 500 characters",
    should_be: "The description has 150 to 500 characters",
    explanation: "A shorter one lacks the words that users say, and a longer one spends the listing budget. Under 50 \
        is `description-too-short` instead.",
    source: DISCOVERY,
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[Description("«149×x»")],
    passes: &[Description("«150×x»")],
    check: |cx| {
        Vec::from_iter(length(cx).filter(|length| *length >= SHORTEST && !BEST.contains(length)).map(
            |length| {
                let remedy = if length < *BEST.start() {
                    "Add the phrases that a user would say."
                } else {
                    "Move the detail to the body."
                };
                cx.at_key(
                    "description",
                    format!("the description is {}, outside 150 to 500", count(length, "character")),
                    remedy,
                )
            },
        ))
    },
};

//! Whether there is a description, and how long it is.

use super::prelude::*;
use super::{frontmatter, keys, values};

/// What Claude Code does with a plugin's skill that has no description.
pub const UNLISTED: &str = "does not list it, since it is a plugin's";

pub static DESCRIPTION_MISSING: Rule = Rule {
    id: "description-missing",
    summary: "The frontmatter has no `description`",
    should_be: "The frontmatter has a description",
    explanation: "The description is all that a model sees when it picks a skill. Claude Code and \
        Copilot CLI list the start of the body in its place; other loaders do not load the skill. \
        In a plugin, Claude Code leaves such a skill out of its listing. It drops a project's \
        subagent that has none, and offers a plugin's with no word on when to use it.",
    source: LOADERS,
    evidence: Verified,
    kinds: &[Kind::Skill, Kind::Subagent],
    needs: Needs::Fields,
    fires: &[Front("name: tidy")],
    passes: &[Description("\n  Tidies\n  logs.")],
    check: missing,
};

fn missing(cx: &Context<'_>) -> Vec<Hit> {
    if cx.item.field("description").is_some() || is_missing_for_another_cause(cx) {
        return Vec::new();
    }
    if cx.is_subagent() {
        return Vec::from_iter(undescribed_subagent(cx));
    }
    let listed = cx.item.fields().description.unwrap_or_default();
    let otherwise = if cx.fate.is_due_to(CauseKind::Undescribed) {
        UNLISTED.into()
    } else if listed.trim().is_empty() {
        "lists it with no text".into()
    } else if cx.agent.tolerates.missing_description {
        format!("lists \"{}\"", clip(&listed, 80))
    } else {
        // It found one where YAML has none.
        return Vec::new();
    };
    let hit = cx.with_outcome(missing_hit(cx), CauseKind::MissingDescription, otherwise);
    vec![hit.warning_unless_lost()]
}

/// In a plugin, `when_to_use` stands in for the description.
fn undescribed_subagent(cx: &Context<'_>) -> Option<Hit> {
    if cx.item.location.plugin().is_some() && cx.item.field("when_to_use").is_some() {
        return None;
    }
    let remedy = keys::how_to_add(cx.body, "description", "Add one that says when to use it.");
    let hit = cx.at_key("description", "there is no description", remedy);
    let otherwise = "offers the subagent with no word on when to use it";
    Some(
        cx.with_outcome(hit, CauseKind::MissingDescription, otherwise)
            .warning_unless_lost(),
    )
}

/// Whether another rule reports why there is no description.
fn is_missing_for_another_cause(cx: &Context<'_>) -> bool {
    values::is_mistyped(cx, "description")
        || frontmatter::comment_cut(cx, "description").is_some()
        || (cx.agent.tolerates.missing_description
            && !cx.is_subagent()
            && keys::near_miss_of(cx.body, "description").is_some())
}

/// With nothing said yet of what follows.
pub fn missing_hit(cx: &Context<'_>) -> Hit {
    let usual = "Add one that says what the skill does and when to use it.";
    let remedy = keys::how_to_add(cx.body, "description", usual);
    cx.at_key("description", "there is no description", remedy)
}

pub static DESCRIPTION_TOO_LONG: Rule = Rule {
    id: "description-too-long",
    summary: "The description is past the loader's limit",
    should_be: "The description is within the limit",
    explanation: "Claude Code cuts the description and `when_to_use` together at 1,536 \
        characters, and the end, which is lost, is where the triggers often stand. Copilot CLI and \
        the specification refuse more than 1,024. Codex cuts there if it is set to list \
        descriptions, which is reported for the skills of a Codex plugin.",
    source: LOADERS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[Description("«1537×x»")],
    passes: &[Description("«1024×語»")],
    check: too_long,
};

fn too_long(cx: &Context<'_>) -> Vec<Hit> {
    let (Some(limit), Some(text)) = (cx.agent.description_limit, cx.item.fields().description)
    else {
        return Vec::new();
    };
    let length = (limit.length)(&text);
    let is_never_shown = limit.is_cut && cx.fate.is_due_to(CauseKind::ManualOnly);
    if length <= limit.most || is_never_shown {
        return Vec::new();
    }
    let (takes, most) = (count(length, "character"), thousands(limit.most));
    let hit = cx.at_key(
        "description",
        format!("the description takes {takes}, and the limit is {most}"),
        format!(
            "Cut {} or more, and put the triggers first.",
            thousands(length - limit.most)
        ),
    );
    if cx.profile.is_house() {
        return vec![hit.because(CauseKind::LongDescription)];
    }
    let otherwise = format!("shows its model only the first {most}");
    vec![cx.with_outcome(hit, CauseKind::LongDescription, otherwise)]
}

pub static DESCRIPTION_MARKUP: Rule = Rule {
    id: "description-markup",
    summary: "The description holds an angle bracket",
    should_be: "The description is plain words",
    explanation: "An upload to claude.ai or the API refuses `<` and `>` there.",
    source: UPLOADS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[Description("Tidies <log> files.")],
    passes: &[Description(">-\n  Tidies log files.")],
    check: markup,
};

fn markup(cx: &Context<'_>) -> Vec<Hit> {
    if !cx
        .item
        .field("description")
        .is_some_and(|text| text.contains(['<', '>']))
    {
        return Vec::new();
    }
    let message = "the description holds an angle bracket, which an upload refuses";
    vec![cx.at_key("description", message, "Say it in words.")]
}

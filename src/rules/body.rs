//! The size of the body, and its code blocks.

use super::prelude::*;
use crate::agent::specification::ADVISED_LINES;

pub static BODY_TOO_LONG: Rule = Rule {
    id: "body-too-long",
    summary: "`SKILL.md` is over 500 lines",
    should_be: "The body is short enough to load on every use",
    explanation: "Every line is loaded each time the skill is used, while a reference file is read \
        only when needed. The `headings` standard holds a router to 100 lines.",
    source: SPECIFICATION,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("«500×A line.\n»")],
    passes: &[Body("«490×A line.\n»")],
    check: too_long,
};

pub fn too_long(cx: &Context<'_>) -> Vec<Hit> {
    longer_than(cx, ADVISED_LINES, "the advice")
}

/// A hit if the body passes `limit` lines. `advice` is what the message calls the limit.
pub fn longer_than(cx: &Context<'_>, limit: usize, advice: &str) -> Vec<Hit> {
    let lines = cx.body.line_count();
    if lines <= limit {
        return Vec::new();
    }
    let lines = count(lines, "line");
    let message =
        format!("SKILL.md has {lines}, all loaded on every use; {advice} is {limit} at most");
    vec![cx.at_top(
        message,
        "Move what only some tasks need into reference files.",
    )]
}

pub static FENCE_UNCLOSED: Rule = Rule {
    id: "fence-unclosed",
    summary: "A code fence swallows the rest of the file",
    should_be: "Every fence is closed",
    explanation: "Whatever follows reads as code, not as instructions. It is a warning where \
        that takes in a section of `SKILL.md`. It is a note otherwise, and where a fence inside a \
        fence of the same length closed the outer one early, since a model still sees what was \
        meant.",
    source: COMMONMARK,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("```sh\nsort app.log\n\n## Next")],
    passes: &[Body("````md\n```sh\nsort app.log\n```\n````")],
    check: unclosed_fences,
};

fn unclosed_fences(cx: &Context<'_>) -> Vec<Hit> {
    let suspects = cx
        .item
        .documents()
        .filter(|document| document.may_leave_fence_open());
    hits(suspects.filter_map(|document| {
        let hit = unclosed_fence(document)?;
        let hides_steps = cx.item.is_body(document)
            && document.slice(&hit.span).contains("\n##")
            && !ends_outer_fence(document);
        Some(hit.note_if(!hides_steps))
    }))
}

/// Whether the last fence names no language, and an earlier block holds Markdown or a fence. It was
/// then meant to close that block.
fn ends_outer_fence(document: &Document) -> bool {
    let Some((last, earlier)) = document.markdown().blocks.split_last() else {
        return false;
    };
    let mut lines = earlier
        .iter()
        .flat_map(|block| document.slice(&block.content).lines());
    last.language().is_empty()
        && (lines.any(|line| line.contains("```") || line.contains("~~~"))
            || earlier
                .iter()
                .any(|block| matches!(block.language(), "md" | "markdown")))
}

/// Only a file's last block can run to its end.
fn unclosed_fence(document: &Document) -> Option<Hit> {
    let block = document.markdown().blocks.last()?;
    let is_fenced = block.info.is_some();
    let runs_to_end = document.text[block.content.end..].trim().is_empty();
    let swallowed = document.slice(&block.content).trim();
    if !is_fenced || !runs_to_end || swallowed.is_empty() {
        return None;
    }
    let lines = count(swallowed.lines().count(), "line");
    let message =
        format!("this fence is never closed, so the rest of the file ({lines}) reads as code");
    let remedy = "Close it. If a fence above holds another, give the outer one four backticks.";
    Some(Hit::new(document, block.span.clone(), message, remedy))
}

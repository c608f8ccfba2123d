//! The size of the body, and its code blocks.

use super::prelude::*;
use crate::lint::shape::Type;
use crate::skill::markdown::CodeBlock;

pub const LONGEST: usize = 500;

pub static BODY_TOO_LONG: Rule = Rule {
    id: "body-too-long",
    summary: "`SKILL.md` is over 500 lines",
    should_be: "The body is short enough to load on every use",
    explanation: "Every line is loaded each time the skill is used, while a reference file is read only when needed. \
        The `headings` standard holds a router to 100 lines.",
    source: SPECIFICATION,
    evidence: Verified,
    needs: Needs::Text,
    fires: &[Body("«500×A line.\n»")],
    passes: &[Body("«490×A line.\n»")],
    check: |cx| {
        let (limit, whose) = match cx.parameter {
            Parameter::RouterLimit(limit) if Type::of(cx.skill) == Type::Router => (limit, " for a router"),
            _ => (LONGEST, ""),
        };
        let lines = cx.body.line_count();
        Vec::from_iter((lines > limit).then(|| {
            let message = format!(
                "SKILL.md has {}, all loaded on every use; the advice{whose} is {limit} at most",
                count(lines, "line")
            );
            cx.at_top(message, "Move what only some tasks need into reference files.")
        }))
    },
};

pub static ROUTER_CANDIDATE: Rule = Rule {
    id: "router-candidate",
    summary: "A simple skill is over 200 lines",
    should_be: "A long skill routes to its workflows",
    explanation: "At that size it often holds several workflows, of which any one task needs one.",
    source: HEADINGS,
    evidence: Verified,
    needs: Needs::Text,
    fires: &[Body("«200×A line.\n»")],
    passes: &[Body("«190×A line.\n»")],
    check: |cx| {
        let lines = cx.body.line_count();
        Vec::from_iter((lines > 200 && Type::of(cx.skill) == Type::Simple).then(|| {
            let remedy = "If it holds several workflows, give each a file in workflows/ and route to them.";
            cx.at_top(format!("this simple skill has {}, over 200", count(lines, "line")), remedy)
        }))
    },
};

pub static FENCE_UNCLOSED: Rule = Rule {
    id: "fence-unclosed",
    summary: "A code fence swallows the rest of the file",
    should_be: "Every fence is closed",
    explanation: "Whatever follows reads as code, not as instructions. The usual cause is a fence inside a fence of \
        the same length, which closes the outer one early.",
    source: COMMONMARK,
    evidence: Verified,
    needs: Needs::Text,
    fires: &[Body("```sh\nsort app.log\n\n## Next")],
    passes: &[Body("````md\n```sh\nsort app.log\n```\n````")],
    check: |cx| {
        let fenced = cx
            .skill
            .documents()
            .filter(|document| cx.skill.is_body(document) || document.may_leave_fence_open());
        hits(fenced.filter_map(|document| {
            let block = document.markdown().blocks.last().filter(|block| block.info.is_some())?;
            let swallowed = document.slice(&block.content).trim().lines().count();
            (swallowed > 0 && document.text[block.content.end..].trim().is_empty()).then(|| {
                let message = format!(
                    "this fence is never closed, so the rest of the file ({}) reads as code",
                    count(swallowed, "line")
                );
                Hit::new(
                    document,
                    block.span.clone(),
                    message,
                    "Close it. If a fence above holds another, give the outer one four backticks.",
                )
            })
        }))
    },
};

pub static BLOCK_LARGE: Rule = Rule {
    id: "block-large",
    summary: "A code block of 30 lines or more is inline",
    should_be: "No inline block has 30 lines or more",
    explanation: "A long template is loaded on every use, though only some uses need it.",
    source: CHECKLIST,
    evidence: Verified,
    needs: Needs::Text,
    fires: &[Body("```sh\n«30×ls\n»```")],
    passes: &[Body("```sh\n«29×ls\n»```")],
    check: |cx| {
        let length = |block: &CodeBlock| cx.body.slice(&block.content).lines().count();
        hits(
            cx.body.markdown().blocks.iter().filter(|block| block.info.is_some() && length(block) >= 30).map(
                |block| {
                    Hit::new(
                        cx.body,
                        block.span.clone(),
                        format!("this block has {}, all inline", count(length(block), "line")),
                        "Move it to a reference file.",
                    )
                },
            ),
        )
    },
};

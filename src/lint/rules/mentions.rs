//! Paths that are named in code or prose, not linked.

use std::collections::HashSet;

use super::prelude::*;
use crate::lint::targets::{self, Target, USUAL_FOLDERS};
use crate::skill::Lookup;

pub static PATH_MISSING: Rule = Rule {
    id: "path-missing",
    summary: "A bundled file that `SKILL.md` names is not there",
    explanation: "The agent is told to read or run a file that the skill does not carry. A path counts when it \
        follows `${CLAUDE_SKILL_DIR}/`, or stands in code and starts with one of the skill's own folders. Examples, \
        files that the skill is to create, and the user's own `scripts/verify.sh` are left alone.",
    source: "The files on disk",
    evidence: Pattern,
    needs: Needs::Text,
    fires: &[Body("Read `references/plan.md` first."), File("references/notes.md", "")],
    passes: &[Body("Run the project's `scripts/verify.sh` first.")],
    check: |cx| {
        let mut settled = HashSet::new();
        hits(tokens(cx.body, '/').filter_map(|span| missing(cx, span, &mut settled)))
    },
};

/// The runs of path characters that hold `mark`.
fn tokens(document: &Document, mark: char) -> impl Iterator<Item = Span> {
    let (text, mut done) = (&document.text, document.content().start);
    let ends_token =
        |c: char| c.is_whitespace() || "`\"'(),;=|".contains(c) || !c.is_ascii() && !c.is_alphanumeric();
    std::iter::from_fn(move || {
        let at = done + text[done..].find(mark)?;
        let start = done + text[done..at].trim_end_matches(|c| !ends_token(c)).len();
        done = text[at..].find(ends_token).map_or(text.len(), |end| at + end);
        Some(start..start + text[start..done].trim_end_matches(['.', ':']).len())
    })
}

/// `settled` gathers the paths that need no second look, wherever they stand.
fn missing<'a>(cx: &Context<'a>, span: Span, settled: &mut HashSet<&'a str>) -> Option<Hit> {
    let (body, written) = (cx.body, cx.body.slice(&span));
    let target = Target::of(cx.skill, written.split('#').next()?).filter(|_| !settled.contains(written))?;
    let is_file = target.path.rsplit('/').next()?.trim_start_matches('.').contains('.');
    if !is_file || target.base.is_none() && !starts_in_bundle(cx, &target) {
        return None;
    }
    let message = match target.look_up(cx.skill, body).0 {
        Lookup::OtherCase(spelling) => {
            format!("the file is spelled `{spelling}`, so this path fails wherever letter case counts")
        }
        Lookup::Missing if !target.is_elsewhere(cx.skill) => {
            format!("the skill has no `{}`, so the agent is sent to a file that is not there", target.path)
        }
        _ => {
            settled.insert(written);
            return None;
        }
    };
    let markdown = body.markdown();
    let next_link = markdown.links.partition_point(|link| link.span.end <= span.start);
    let in_link = markdown.links.get(next_link).is_some_and(|link| link.span.contains(&span.start));
    let in_code = match markdown.block_at(span.start) {
        Some(block) => {
            ["sh", "bash", "shell", "zsh", "console", "powershell"].contains(&block.language())
                || block.language().is_empty() && is_command(body, &span)
        }
        None => markdown.in_code_span(span.start),
    };
    let is_quoted_text = markdown.in_comment(span.start)
        || markdown.block_at(span.start).is_some_and(|block| ["md", "markdown"].contains(&block.language()));
    if in_link || is_quoted_text || !in_code && target.base.is_none() || targets::is_illustration(body, &span)
    {
        return None;
    }
    settled.insert(written);
    (!is_made(body, &span))
        .then(|| Hit::new(body, span, message, targets::how_to_mend(cx.skill, body, target.path)))
}

/// `references/` and `assets/` are a skill's own words. `scripts/` is as likely the user's, unless the skill has one.
fn starts_in_bundle(cx: &Context<'_>, target: &Target<'_>) -> bool {
    target.first_folder().is_some_and(|first| {
        let is_bundled = || cx.skill.folders.holds(cx.skill.folder(), first);
        first == "references" || USUAL_FOLDERS.contains(&first) && is_bundled()
    })
}

fn is_command(body: &Document, span: &Span) -> bool {
    let first = prose::line_of(body, span).split_whitespace().next().unwrap_or_default();
    ["python", "python3", "bash", "sh", "node", "bun", "uv", "cat", "source", "Read"].contains(&first)
}

/// Whether the path is where something is to be written.
fn is_made(body: &Document, span: &Span) -> bool {
    let line = crate::skill::text::line_around(&body.text, span, 100);
    let before = body.text[line.start..span.start].trim_end_matches(['`', ' ', '"', '\'', '=']);
    let near: Vec<&str> =
        before.rsplit(". ").next().unwrap_or(before).split_whitespace().rev().take(5).collect();
    near.first().is_some_and(|last| [">", ">>", "-o", "--out", "--output", "touch", "tee"].contains(last))
        || body.markdown().block_at(span.start).is_none()
            && prose::has(
                &near.join(" "),
                &[
                    "create",
                    "creates",
                    "write",
                    "writes",
                    "save",
                    "saves",
                    "saved",
                    "generate",
                    "generates",
                    "generated",
                    "move",
                    "add",
                ],
            )
}

pub static PATH_BACKSLASH: Rule = Rule {
    id: "path-backslash",
    summary: "A path to a bundled file is written with a backslash",
    explanation: "Only Windows reads `scripts\\sort.py` as a path. Forward slashes work everywhere.",
    source: STANDARDS,
    evidence: Pattern,
    needs: Needs::Text,
    fires: &[Body("Run `scripts\\sort.py`.")],
    passes: &[Body("Split on `\\r\\n`, then open `C:\\Logs\\app.log`.")],
    check: |cx| {
        let in_document = |document| tokens(document, '\\').map(move |span| (document, span));
        hits(cx.skill.documents().flat_map(in_document).filter_map(|(document, span)| {
            let written = document.slice(&span);
            let (first, rest) = written.trim_start_matches(".\\").split_once('\\')?;
            let is_bundled = USUAL_FOLDERS.contains(&first)
                || !first.is_empty()
                    && !first.contains(['.', '/'])
                    && cx.skill.folders.holds(cx.skill.folder(), first);
            (is_bundled
                && rest.starts_with(char::is_alphanumeric)
                && rest.contains('.')
                && !targets::is_illustration(document, &span))
            .then(|| {
                let written = clip(written, 120);
                Hit::new(
                    document,
                    span,
                    format!("`{written}` is a path only on Windows"),
                    format!("Write `{}`.", written.replace('\\', "/")),
                )
            })
        }))
    },
};

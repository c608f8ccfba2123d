//! Whether the frontmatter is found, and read whole.

use super::prelude::*;
use crate::lint::repair;
use crate::skill::frontmatter::{Fault, Frontmatter};
use crate::skill::listing;
use crate::skill::{text, yaml};

pub static FRONTMATTER_MISSING: Rule = Rule {
    id: "frontmatter-missing",
    summary: "There is no frontmatter",
    should_be: "The file opens with frontmatter",
    explanation: "Claude Code lists the first line of the body, which seldom says when to use the skill. Other \
        loaders do not load it.",
    source: LOADERS,
    evidence: Verified,
    needs: Needs::Text,
    fires: &[File("SKILL.md", "# Tidy")],
    passes: &[],
    check: |cx| {
        Vec::from_iter((fault(cx) == Some(&Fault::Missing)).then(|| {
            let outcome = if cx.is_claude_code() { listed_as(cx.body) } else { cx.without_fields().into() };
            cx.at_top(
                format!("there is no frontmatter, so {outcome}"),
                "Start the file with `---`, `name:`, `description:` and `---`.",
            )
        }))
    },
};

pub static FRONTMATTER_MISPLACED: Rule = Rule {
    id: "frontmatter-misplaced",
    summary: "The frontmatter is not where loaders look for it",
    should_be: "The frontmatter stands first, between two lines of `---`",
    explanation: "It must open on the first line with `---` alone, and be closed. A blank line or a comment above \
        it makes it part of the body. `--fix` drops blank lines, unless that would bring a key such as \
        `allowed-tools` into force.",
    source: LOADERS,
    evidence: Verified,
    needs: Needs::Text,
    fires: &[File("SKILL.md", "\n---\nname: tidy\ndescription: Tidies logs.\n---")],
    passes: &[File("SKILL.md", "--- \nname: tidy\ndescription: Tidies logs.\n--- ")],
    check: misplaced,
};

fn misplaced(cx: &Context<'_>) -> Vec<Hit> {
    if let Some(at) = cx.body.front.early_closer.filter(|_| cut_by_dashes(cx).is_none()) {
        let message = "Claude Code ends the frontmatter at this `---`, and reads what follows as the body";
        return vec![Hit::new(cx.body, at..at + 3, message, "Write it without three dashes in a row.")];
    }
    let top = cx.body.text.find("---").unwrap_or(0);
    let (fault, at, remedy) = match fault(cx) {
        Some(fault @ Fault::TextAbove(at)) => {
            (fault, *at, "Remove what stands before it, or move that below the frontmatter.")
        }
        Some(fault @ Fault::GluedOpener) => {
            (fault, top, "Give it a line of its own, with exactly three dashes.")
        }
        Some(fault @ Fault::NoCloser) => (fault, top, "Add a line of `---` below the last field."),
        _ => return Vec::new(),
    };
    let hit = Hit::new(cx.body, at..at + 3, format!("{fault}, so {}", cx.without_fields()), remedy);
    vec![hit.mended(if let Fault::TextAbove(at) = fault {
        repair::drop_blank_lines(&cx.body.text, *at)
    } else {
        Mend::ByHand
    })]
}

pub static FRONTMATTER_INVALID: Rule = Rule {
    id: "frontmatter-invalid",
    summary: "The frontmatter is not a YAML map, even after the loader's retry",
    should_be: "The frontmatter is a YAML map",
    explanation: "Claude Code then drops every field without a word, `disable-model-invocation` included. The usual \
        causes are a colon in a wrapped value, a wrapped line with no indent, and a stray quote or backslash.",
    source: LOADERS,
    evidence: Verified,
    needs: Needs::Text,
    fires: &[Description("Tidies\n  log files: sorts and trims.")],
    passes: &[Description(">-\n  Tidies\n  log files: sorts and trims.")],
    check: |cx| {
        let Some(fault @ Fault::Invalid(error)) = fault(cx).filter(|_| !cx.body.front.is_past_limit()) else {
            return Vec::new();
        };
        vec![yaml_hit(cx, error, format!("{fault}, so {}", cx.without_fields()))]
    },
};

pub static FRONTMATTER_NEEDS_REPAIR: Rule = Rule {
    id: "frontmatter-needs-repair",
    summary: "The frontmatter is invalid YAML that only a loader's retry saves",
    should_be: "The frontmatter is valid YAML as written",
    explanation: "Claude Code and Codex try again with some values quoted, each in its own way. Other loaders \
        reject the skill, and one more edit, such as wrapping the line, can defeat the retry.",
    source: LOADERS,
    evidence: Verified,
    needs: Needs::Text,
    fires: &[Description("Tidies logs: sorts and trims.")],
    passes: &[Description("\"Tidies logs: sorts and trims.\"")],
    check: |cx| {
        let Some(fault @ Fault::Repaired(error)) = fault(cx) else { return Vec::new() };
        let outcome = match cx.profile.reader {
            Reader::ClaudeCode | Reader::Codex => {
                format!("{} saves it at a second try, but stricter loaders do not", cx.profile.loader)
            }
            _ => "only a loader that tries to repair it will load the skill".into(),
        };
        vec![yaml_hit(cx, error, format!("{fault}; {outcome}"))]
    },
};

fn yaml_hit(cx: &Context<'_>, error: &yaml::Error, message: String) -> Hit {
    let line = text::line_around(&cx.body.text, &(error.at..error.at), 200);
    let source = cx.body.slice(&line);
    let remedy = match source.split_once('：') {
        Some((key, _)) if !key.contains(':') => {
            "Write the colon after the key as `: `, not as the wide `：`."
        }
        _ if source.contains(":\u{A0}") || source.starts_with('\u{A0}') => {
            "Replace the no-break space (U+00A0) with a plain one."
        }
        _ if source.starts_with('\t') => "Indent with spaces.",
        _ if !source.starts_with(' ') && !source.contains(": ") => {
            "Write `key: value`, or indent the line if it continues a value."
        }
        _ => "Put the whole value in single quotes, doubling any inside it, or write it indented under `>-`.",
    };
    let end = cx.body.text.ceil_char_boundary(error.at + 1);
    Hit::new(cx.body, error.at..end, message, remedy)
        .about("frontmatter")
        .mended(repair::quote_values(&cx.body.text))
}

/// An early closer is the cause of whatever else is wrong.
fn fault<'a>(cx: &Context<'a>) -> Option<&'a Fault> {
    cx.body.front.fault.as_ref().filter(|_| cx.body.front.early_closer.is_none())
}

fn listed_as(body: &Document) -> String {
    format!("Claude Code lists only \"{}\"", ending(&listing::listed(body)))
}

fn ending(text: &str) -> String {
    text.char_indices().rev().nth(80).map_or_else(|| text.to_owned(), |(at, _)| format!("…{}", &text[at..]))
}

pub static DESCRIPTION_CUT: Rule = Rule {
    id: "description-cut",
    summary: "Part of the description is dropped",
    should_be: "The whole description is read",
    explanation: "In an unquoted value, a space and `#` start a comment. Claude Code also ends the frontmatter at \
        the first `---`, even inside quotes. `when_to_use` is checked too. A `# remark` after a finished sentence is \
        taken for a real comment.",
    source: LOADERS,
    evidence: Verified,
    needs: Needs::Text,
    fires: &[Description("Closes ticket #7 after review.")],
    passes: &[Description("Tidies C# logs. # kept short on purpose")],
    check: |cx| match cut_by_dashes(cx) {
        Some(at) => {
            let message = format!("this `---` ends the frontmatter, so {}", listed_as(cx.body));
            vec![Hit::new(cx.body, at..at + 3, message, "Use a dash (—) or two hyphens. Quotes do not help.")]
        }
        None => TEXTS.iter().filter_map(|key| comment_cut(cx, key)).collect(),
    },
};

const TEXTS: [&str; 2] = ["description", "when_to_use"];

fn cut_by_dashes(cx: &Context<'_>) -> Option<usize> {
    let at = cx.body.front.early_closer?;
    let meant = Frontmatter::read(&cx.body.text, Reader::Tolerant);
    let loses_text = TEXTS.iter().filter_map(|key| meant.get(key)).any(|value| value.span.end > at);
    (loses_text || !meant.is_read() && prose::line_of(cx.body, &(at..at)).starts_with("description"))
        .then_some(at)
}

pub(super) fn comment_cut(cx: &Context<'_>, key: &str) -> Option<Hit> {
    let (name, value) = cx.body.front.pair(key).filter(|(_, value)| value.plain)?;
    let kept = value.scalar().unwrap_or_default();
    let end = if kept.is_empty() { name.span.end + 1 } else { value.span.end };
    let rest = cx.body.text.get(end..cx.body.front.block.end)?;
    // On a line of its own, only a `#` that is indented and glued to a word reads as part of the text.
    let gap = &rest[..rest.len() - rest.trim_start().len()];
    let dropped = rest.trim_start().lines().next()?.trim_end();
    if !dropped.starts_with('#') || !gap.ends_with([' ', '\t']) {
        return None;
    }
    let glued = dropped[1..].starts_with(|c: char| c.is_alphanumeric());
    let is_remark =
        gap.len() > 1 || kept.is_empty() || kept.ends_with(['.', '!', '?', '。', ')']) || dropped.len() == 1;
    let is_marker = prose::words(dropped)
        .next()
        .is_some_and(|word| ["TODO", "FIXME", "NOTE", "skills", "noqa"].contains(&word));
    if is_marker || !glued && is_remark {
        return None;
    }
    let survives = ending(kept);
    let message =
        format!("` #` starts a YAML comment, so {} reads the {key} as \"{survives}\"", cx.profile.loader);
    let at = end + gap.len();
    let start = if kept.is_empty() { at } else { value.span.start };
    let edits = if glued && !dropped.contains(" # ") {
        repair::quote(&cx.body.text, start..at + dropped.len())
    } else {
        Mend::ByHand
    };
    Some(
        Hit::new(cx.body, at..at + dropped.len(), message, "Put the whole value in quotes.")
            .about(key)
            .mended(edits),
    )
}

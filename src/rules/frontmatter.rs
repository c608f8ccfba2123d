//! Whether the frontmatter is found, and read whole.

use super::frontmatter_fixes;
use super::prelude::*;
use crate::agent::claude_code::{self, listing};
use crate::agent::specification;
use crate::syntax::frontmatter::{Frontmatter, FrontmatterError};

pub static FRONTMATTER_MISSING: Rule = Rule {
    id: "frontmatter-missing",
    summary: "There is no frontmatter",
    should_be: "The file opens with frontmatter",
    explanation: "Claude Code lists the first line of the body, which seldom says when to use \
        the skill, and in a plugin does not list it, which is an error unless a command there \
        names it. Other loaders do not load it. A project's subagent is dropped, and a \
        plugin's gets every tool. A page among the subagents is left alone, unless it opens as a \
        prompt does.",
    source: LOADERS,
    evidence: Verified,
    kinds: &[Kind::Skill, Kind::Subagent],
    needs: Needs::Text,
    fires: &[File("SKILL.md", "# Tidy")],
    passes: &[],
    check: missing,
};

fn missing(cx: &Context<'_>) -> Vec<Hit> {
    let Some(error @ FrontmatterError::Missing) = own_error(cx.body) else {
        return Vec::new();
    };
    let hit = cx.at_top(error.to_string(), error.remedy(&cx.body.text));
    if cx.is_subagent() {
        let hit = cx.with_outcome(hit, CauseKind::Frontmatter, cx.without_fields());
        return vec![Hit {
            is_guess: true,
            ..hit.warning_if(true)
        }];
    }
    let hit = cx.with_outcome(hit, CauseKind::Frontmatter, lists_only(cx));
    vec![
        hit.warning_unless_lost()
            .warning_if(is_reached_by_a_command(cx)),
    ]
}

/// Whether a command of the plugin names the skill. Claude Code loads one that it does not list.
fn is_reached_by_a_command(cx: &Context<'_>) -> bool {
    let location = cx.item.location;
    if location.plugin().is_none() || *cx.agent != claude_code::AGENT {
        return false;
    }
    let name = location.name();
    let mentions = [
        format!("skills/{name}/"),
        format!(":{name}"),
        format!("`{name}`"),
        format!("{name} skill"),
    ];
    cx.item.names().commands().iter().any(|command| {
        let text = cx.item.workspace.text(&command.file);
        mentions.iter().any(|mention| text.contains(mention))
    })
}

/// The frontmatter's error, unless an early closer is the cause of it.
fn own_error(body: &Document) -> Option<&FrontmatterError> {
    match body.front.early_closer {
        Some(_) => None,
        None => body.front.error.as_ref(),
    }
}

/// What Claude Code, which alone goes on without the fields, then does.
fn lists_only(cx: &Context<'_>) -> String {
    if cx.fate.is_due_to(CauseKind::Undescribed) {
        return super::description::UNLISTED.into();
    }
    format!("lists only \"{}\"", ending(&listing::listed(cx.body)))
}

/// The last words of a text, which show where it was cut.
fn ending(text: &str) -> String {
    match text.char_indices().rev().nth(80) {
        Some((at, _)) => format!("…{}", &text[at..]),
        None => text.to_owned(),
    }
}

pub static FRONTMATTER_MISPLACED: Rule = Rule {
    id: "frontmatter-misplaced",
    summary: "The frontmatter is not where loaders look for it",
    should_be: "The frontmatter stands first, between two lines of `---`",
    explanation: "It must open on the first line with `---` alone, and be closed. A blank line or a comment above \
        it makes it part of the body. `--fix` drops blank lines; that is unsafe where it brings a key such as \
        `allowed-tools` into force.",
    source: LOADERS,
    evidence: Verified,
    kinds: MARKDOWN,
    needs: Needs::Text,
    fires: &[File(
        "SKILL.md",
        "\n---\nname: tidy\ndescription: Tidies logs.\n---",
    )],
    passes: &[File(
        "SKILL.md",
        "--- \nname: tidy\ndescription: Tidies logs.\n--- ",
    )],
    check: |cx| suited(cx, misplaced(cx)),
};

/// A command still runs when it is typed, so its hits are warnings.
pub(super) fn suited(cx: &Context<'_>, found: Vec<Hit>) -> Vec<Hit> {
    hits(
        found
            .into_iter()
            .map(|hit| hit.warning_if(cx.item.location.is_command())),
    )
}

fn misplaced(cx: &Context<'_>) -> Vec<Hit> {
    let body = cx.body;
    if let Some(at) = body.front.early_closer
        && !dashes_cut_a_text(body, at)
    {
        let message = format!(
            "{} ends the frontmatter at this `---`, and reads what follows as the body",
            cx.agent.name
        );
        return vec![Hit::new(
            body,
            dashes(at),
            message,
            "Write it without three dashes in a row.",
        )];
    }
    let Some(error) = own_error(body) else {
        return Vec::new();
    };
    let (at, fix) = match error {
        FrontmatterError::TextAbove(opener) => (
            *opener,
            frontmatter_fixes::drop_blank_lines(&body.text, *opener),
        ),
        FrontmatterError::GluedOpener | FrontmatterError::NoCloser => {
            (body.text.find("---").unwrap_or(0), Vec::new())
        }
        _ => return Vec::new(),
    };
    let hit = Hit::new(
        body,
        dashes(at),
        error.to_string(),
        error.remedy(&body.text),
    );
    vec![cx.with_outcome(
        hit.with_edits(fix),
        CauseKind::Frontmatter,
        cx.without_fields(),
    )]
}

fn dashes(at: usize) -> Span {
    at..at + "---".len()
}

pub static FRONTMATTER_INVALID: Rule = Rule {
    id: "frontmatter-invalid",
    summary: "The frontmatter is not a YAML map, even after the loader's retry",
    should_be: "The frontmatter is a YAML map",
    explanation: "Claude Code then drops every field without a word, `disable-model-invocation` included. The usual \
        causes are a colon in a wrapped value, a wrapped line with no indent, and a stray quote or backslash. \
        A project's subagent is dropped whole, and a plugin's is left with every tool.",
    source: LOADERS,
    evidence: Verified,
    kinds: MARKDOWN,
    needs: Needs::Text,
    fires: &[Description("Tidies\n  log files: sorts and trims.")],
    passes: &[Description(">-\n  Tidies\n  log files: sorts and trims.")],
    check: |cx| suited(cx, invalid(cx)),
};

fn invalid(cx: &Context<'_>) -> Vec<Hit> {
    match own_error(cx.body) {
        Some(error @ FrontmatterError::Invalid(cause)) if !cause.past_limit => {
            let hit = yaml_hit(cx.body, error, error.to_string(), false);
            vec![cx.with_outcome(hit, CauseKind::Frontmatter, cx.without_fields())]
        }
        _ => Vec::new(),
    }
}

pub static FRONTMATTER_NEEDS_REPAIR: Rule = Rule {
    id: "frontmatter-needs-repair",
    summary: "The frontmatter is invalid YAML that only a loader's retry saves",
    should_be: "The frontmatter is valid YAML as written",
    explanation: "Claude Code, Codex, Gemini CLI and OpenCode try again, each in its own way. \
        Copilot CLI and stricter loaders reject the skill, and one more edit, such as wrapping the \
        line, can defeat the retry. It is a note in a plugin that no marketplace publishes, and in a \
        skill that lies under a marketplace in none of its plugins, unless skills.toml names \
        another agent.",
    source: LOADERS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Description("Tidies logs: sorts and trims.")],
    passes: &[Description("\"Tidies logs: sorts and trims.\"")],
    check: needs_repair,
};

fn needs_repair(cx: &Context<'_>) -> Vec<Hit> {
    let Some(error @ FrontmatterError::Repaired(_)) = own_error(cx.body) else {
        return Vec::new();
    };
    let outcome = if cx.agent.is_real() {
        format!(
            "{} saves it at a second try, but stricter loaders do not",
            cx.agent.name
        )
    } else {
        "only a loader that tries to repair it will load the skill".into()
    };
    // Another agent that the plugin is for has a hit of its own. What is published is installed
    // for other agents too.
    let is_for_claude_code = *cx.agent == claude_code::AGENT
        && cx.item.location.plugin().is_some()
        && !cx.item.names().is_under_marketplace();
    vec![yaml_hit(
        cx.body,
        error,
        format!("{error}; {outcome}"),
        is_for_claude_code,
    )]
}

fn yaml_hit(body: &Document, error: &FrontmatterError, message: String, is_harmless: bool) -> Hit {
    let span = error.offset()..body.text.ceil_char_boundary(error.offset() + 1);
    Hit::new(body, span, message, error.remedy(&body.text))
        .about("frontmatter")
        .because(CauseKind::Frontmatter)
        .note_if(is_harmless)
        .with_edits(frontmatter_fixes::quote_values(&body.text))
}

pub static DESCRIPTION_CUT: Rule = Rule {
    id: "description-cut",
    summary: "Part of the description is dropped",
    should_be: "The whole description is read",
    explanation: "In an unquoted value, a space and `#` start a comment. Claude Code also ends the frontmatter at \
        the first `---`, even inside quotes. `when_to_use` is checked too. A `# remark` after a finished sentence is \
        taken for a real comment. A key that was put between the lines of a description takes the \
        rest of them as its value, which is a warning.",
    source: LOADERS,
    evidence: Verified,
    kinds: MARKDOWN,
    needs: Needs::Text,
    fires: &[Description("Closes ticket #7 after review.")],
    passes: &[Description("Tidies C# logs. # kept short on purpose")],
    check: |cx| suited(cx, cut(cx)),
};

fn cut(cx: &Context<'_>) -> Vec<Hit> {
    if let Some(at) = cx.body.front.early_closer
        && dashes_cut_a_text(cx.body, at)
    {
        let message = "this `---` ends the frontmatter";
        let remedy = "Use a dash (—) or two hyphens. Quotes do not help.";
        let does = match cx.item.kind() {
            Kind::Subagent => "drops the rest of it, and every key below".into(),
            _ => lists_only(cx),
        };
        return vec![Hit::new(cx.body, dashes(at), message, remedy).so(cx.agent, does)];
    }
    LISTED_KEYS
        .iter()
        .filter_map(|key| comment_cut(cx, key))
        .chain(folded_tail(cx))
        .collect()
}

/// A hit if the description breaks off, and a later key's one-word value goes on in prose below.
fn folded_tail(cx: &Context<'_>) -> Option<Hit> {
    const FEWEST_WORDS: usize = 3;
    let body = cx.body;
    let description = body.front.get("description")?;
    let kept = description.scalar()?.trim_end();
    if kept.ends_with(['.', '!', '?', '。']) {
        return None;
    }
    let (key, _) = body.front.pairs().iter().find(|(_, value)| {
        let Some((first, tail)) = body.slice(&value.span).split_once('\n') else {
            return false;
        };
        let is_whole = matches!(first.trim(), "true" | "false")
            || first.trim().chars().all(|c| c.is_ascii_digit() || c == '.');
        value.plain
            && value.scalar().is_some()
            && value.span.start > description.span.end
            && is_whole
            && english::words(tail).count() >= FEWEST_WORDS
    })?;
    let name = clip(body.slice(&key.span), 60);
    let message = format!("the indented lines below `{name}` are part of its value");
    let remedy = "Move them up, to follow the description.";
    let does = format!("reads the description as \"{}\"", ending(kept));
    let hit = Hit {
        is_guess: true,
        ..Hit::new(body, key.span.clone(), message, remedy)
    };
    Some(hit.so(cx.agent, does).warning_if(true))
}

/// The keys whose text a model is shown.
pub(super) const LISTED_KEYS: [&str; 2] = ["description", "when_to_use"];

/// Whether the early closer `at` this offset drops text that would have been listed.
fn dashes_cut_a_text(body: &Document, at: usize) -> bool {
    let meant = Frontmatter::read(&body.text, &specification::ANY_LOADER.frontmatter);
    if !meant.is_read() {
        return english::line_of(body, &(at..at)).starts_with("description");
    }
    LISTED_KEYS
        .iter()
        .filter_map(|key| meant.get(key))
        .any(|value| value.span.end > at)
}

/// A hit if a YAML comment takes away what was meant as part of the key's text.
pub(super) fn comment_cut(cx: &Context<'_>, key: &str) -> Option<Hit> {
    let body = cx.body;
    let (name, value) = body.front.pair(key).filter(|(_, value)| value.plain)?;
    let kept = value.scalar().unwrap_or_default();
    let end = if kept.is_empty() {
        name.span.end + ":".len()
    } else {
        value.span.end
    };
    let rest = body.text.get(end..body.front.block.end)?;
    let gap = &rest[..rest.len() - rest.trim_start().len()];
    let comment = rest.trim_start().lines().next()?.trim_end();
    if !comment.starts_with('#') || !gap.ends_with([' ', '\t']) || is_remark(kept, gap, comment) {
        return None;
    }

    let span = end + gap.len()..end + gap.len() + comment.len();
    let start = if kept.is_empty() {
        span.start
    } else {
        value.span.start
    };
    let fix = frontmatter_fixes::quote_cut_value(&body.text, start..span.end);
    let hit = Hit::new(
        body,
        span,
        "` #` starts a YAML comment",
        "Put the whole value in quotes.",
    );
    let does = format!("reads the {key} as \"{}\"", ending(kept));
    Some(hit.so(cx.agent, does).about(key).with_edits(fix))
}

/// Whether a comment was meant as one. `gap` is the white space between it and the `kept` text.
fn is_remark(kept: &str, gap: &str, comment: &str) -> bool {
    const MARKERS: [&str; 7] = ["TODO", "todo", "FIXME", "fixme", "NOTE", "skills", "noqa"];
    if english::words(comment)
        .next()
        .is_some_and(|word| MARKERS.contains(&word))
    {
        return true;
    }
    let follows_a_sentence = kept.is_empty() || kept.ends_with(['.', '!', '?', '。', ')']);
    !is_glued(comment) && (gap.len() > 1 || follows_a_sentence || comment == "#")
}

/// Whether a word follows the `#` directly, as in `#7`.
fn is_glued(comment: &str) -> bool {
    comment[1..].starts_with(char::is_alphanumeric)
}

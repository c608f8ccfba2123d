//! Why a rule passed: the lines that satisfy it, or the reason that it does not apply.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::agent::claude_code::grants;
use crate::check::Rule;
use crate::format::{clip, count};
use crate::rules::{body, description, names};
use crate::standards::rules::{
    content, headings, notation, references, reporting, sizes, tools, workflow,
};
use crate::standards::sections;
use crate::syntax::{Span, english};
use crate::workspace::Item;

/// How many characters of a line are quoted.
const QUOTE_SHOWN: usize = 60;
/// How many words open a step, as in "Step 1: First detect".
const OPENING_WORDS: usize = 3;
/// How many lines one citation names.
const LINES_SHOWN: usize = 6;

/// What one rule's pass rests on.
#[derive(Serialize)]
pub struct Ground {
    pub kind: Kind,
    /// The place and what is there, or why the rule does not apply.
    pub detail: String,
}

/// How much a pass says.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Shown,
    /// A passing word kept the rule silent, and is too little for a tick.
    Unconfirmed,
    /// A reviewer cited a line for it.
    Judged,
    /// The skill has nothing that the rule judges.
    DoesNotApply,
}

/// Writes places in the body of one skill.
pub struct Citer<'a> {
    pub skill: &'a Item<'a>,
    /// Of the body, as the report gives it.
    pub path: &'a str,
}

/// Finds the ground of one rule.
type Finder = fn(&Citer<'_>) -> Ground;

/// The ground of each rule on the checklist that `passed`.
pub fn of(citer: &Citer<'_>, passed: &[&str]) -> BTreeMap<&'static str, Ground> {
    let rows: [(&Rule, Finder); _] = [
        (&body::BODY_TOO_LONG, |citer| applies(citer.whole_body())),
        (&description::DESCRIPTION_MISSING, |citer| {
            applies(citer.keys(&["name", "description"]))
        }),
        (&tools::ALLOWED_TOOLS_MISSING, |citer| {
            applies(citer.keys(&[grants::KEY]))
        }),
        (&workflow::STEPS_UNNUMBERED, |citer| {
            citer.quoting(workflow::first_numbered_step(&citer.skill.body))
        }),
        (&workflow::DETECT_BEFORE_GENERATE, |citer| {
            if_creating(citer, workflow::is_detecting)
        }),
        (&workflow::CONFIRM_BEFORE_ACTION, |citer| {
            if_creating(citer, workflow::is_confirming)
        }),
        (&reporting::REPORT_STEP_MISSING, closing_report),
        (&sizes::BLOCK_LARGE, longest_block),
        (&headings::VARIANTS_INLINE, language_sections),
        (&references::REFERENCE_UNCONDITIONAL, reference_mentions),
        (&content::CONTENT_DUPLICATE, every_document),
        (&notation::BACKTICK_METACHAR, code_spans),
        (&names::NAME_COLLISION, command_of_its_name),
        (&notation::PLACEHOLDER_SYNTAX, placeholders),
        (&notation::EMOJI_PRESENT, every_document),
    ];
    let mut grounds = BTreeMap::new();
    for (rule, ground) in rows {
        if passed.contains(&rule.id) {
            grounds.insert(rule.id, ground(citer));
        }
    }
    grounds
}

impl Citer<'_> {
    /// `SKILL.md:3, 7`, for the lines on which `spans` start.
    pub fn lines(&self, spans: impl IntoIterator<Item = Span>) -> String {
        let mut lines = Vec::new();
        for span in spans.into_iter().take(LINES_SHOWN + 1) {
            lines.push(self.skill.body.line_of(span.start));
        }
        let rest = if lines.len() > LINES_SHOWN {
            " and more"
        } else {
            ""
        };
        lines.truncate(LINES_SHOWN);
        lines.sort_unstable();
        lines.dedup();
        let lines: Vec<String> = lines.iter().map(usize::to_string).collect();
        format!("{}:{}{rest}", self.path, lines.join(", "))
    }

    /// The lines of those `keys` that the frontmatter has, or else its first.
    pub fn keys(&self, keys: &[&str]) -> String {
        self.lines(keys.iter().map(|key| self.skill.body.front.span_of(key)))
    }

    pub fn whole_body(&self) -> String {
        format!("{}:1-{}", self.path, self.skill.body.line_count().max(1))
    }

    /// The line of `span`, with how it opens.
    fn quoting(&self, span: Option<Span>) -> Ground {
        let Some(span) = span else {
            return applies(self.whole_body());
        };
        let line = english::line_of(&self.skill.body, &(span.start..span.start));
        let quote = clip(line.trim(), QUOTE_SHOWN);
        applies(format!("{} \"{quote}\"", self.lines([span])))
    }

    /// The lines of `spans`. With none, the rule does not apply, for the reason `otherwise`.
    fn any_of(&self, spans: Vec<Span>, otherwise: &str) -> Ground {
        if spans.is_empty() {
            return does_not_apply(otherwise);
        }
        applies(self.lines(spans))
    }
}

fn applies(detail: String) -> Ground {
    Ground {
        kind: Kind::Shown,
        detail,
    }
}

fn does_not_apply(why: &str) -> Ground {
    Ground {
        kind: Kind::DoesNotApply,
        detail: why.to_owned(),
    }
}

fn if_creating(citer: &Citer<'_>, says_so: fn(&str) -> bool) -> Ground {
    if !workflow::creates_files(citer.skill) {
        return does_not_apply("no sign that it creates files");
    }
    let body = &citer.skill.body;
    if let Some(step) = workflow::first_step(body, |line| says_so(&opening(line))) {
        return citer.quoting(Some(step));
    }
    let mention = body.lines().find(|(_, line)| says_so(line));
    Ground {
        kind: Kind::Unconfirmed,
        ..citer.quoting(mention.map(|(start, _)| start..start))
    }
}

/// "Show" and "present" also open steps that are no report.
fn closing_report(citer: &Citer<'_>) -> Ground {
    let body = &citer.skill.body;
    let step = reporting::reporting_step(body);
    let line = step.as_ref().map_or("", |step| body.slice(step));
    let mut ground = citer.quoting(step);
    if !english::has_stem(line, &["report", "summar"]) {
        ground.kind = Kind::Unconfirmed;
    }
    ground
}

/// The first words of a line, where a step has its verb.
fn opening(line: &str) -> String {
    let words = english::words(line).filter(|word| !sections::starts_with_digit(word));
    Vec::from_iter(words.take(OPENING_WORDS)).join(" ")
}

fn longest_block(citer: &Citer<'_>) -> Ground {
    let Some((lines, block)) = sizes::fenced_blocks(&citer.skill.body).max_by_key(|block| block.0)
    else {
        return does_not_apply("no fenced block");
    };
    let (place, lines) = (citer.lines([block]), count(lines, "line"));
    applies(format!("{place} is the longest, with {lines}"))
}

fn language_sections(citer: &Citer<'_>) -> Ground {
    let all = citer.skill.body.markdown().headings.iter();
    let sections = all.filter(|heading| headings::language_of(heading).is_some());
    let mut ground = citer.any_of(
        sections.map(|section| section.span.clone()).collect(),
        "no section for a language",
    );
    if ground.kind == Kind::Shown {
        ground.detail += ", too few languages to split";
    }
    ground
}

fn reference_mentions(citer: &Citer<'_>) -> Ground {
    citer.any_of(
        references::mentions(citer.skill),
        "SKILL.md names no reference",
    )
}

fn code_spans(citer: &Citer<'_>) -> Ground {
    citer.any_of(
        citer.skill.body.markdown().code_spans.clone(),
        "no code span",
    )
}

fn placeholders(citer: &Citer<'_>) -> Ground {
    citer.any_of(notation::placeholders(&citer.skill.body), "no placeholder")
}

fn command_of_its_name(citer: &Citer<'_>) -> Ground {
    let place = citer.keys(&["name"]);
    applies(format!("{place}; no manual-only command file has it"))
}

/// For a rule that passes when a search finds nothing.
fn every_document(citer: &Citer<'_>) -> Ground {
    let body = citer.whole_body();
    match citer.skill.pages().len() {
        0 => applies(format!("searched {body}")),
        _ => applies(format!("searched {body} and the references")),
    }
}

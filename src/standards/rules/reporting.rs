//! Whether a workflow ends with a report.

use super::prelude::*;
use crate::standards::sections::{self, Section};
use crate::syntax::markdown::Heading;
use crate::syntax::text;

/// How many characters of a heading a message quotes.
const TITLE_SHOWN: usize = 60;

/// These count in a heading, or at the start of a step.
#[rustfmt::skip]
const REPORTING_STEMS: &[&str] = &[
    "report", "summar", "output", "present", "result", "display", "show", "tell", "print",
    "outcome", "completion",
];
/// These count anywhere in a step.
#[rustfmt::skip]
const REPORTING_PHRASES: &[&str] = &[
    "and report", "then report", ", report", "summarize", "summarise", "tell the user",
];
/// A step that opens with one of these only asks what to do next, and may follow the report.
const FOLLOW_UPS: &[&str] = &["ask", "offer", "suggest", "next"];

pub static REPORT_STEP_MISSING: Rule = Rule {
    id: "report-step-missing",
    summary: "The last step does not report the result",
    should_be: "It ends with a report",
    explanation: "The standard ends a workflow by telling the user what was done. The last step \
        counts if it reports, summarises, presents or shows, and so does such a section after it. \
        A step that only asks what to do next may follow.",
    source: CHECKLIST,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishBody,
    fires: &[Body("1. Show the plan.\n2. Sort.")],
    passes: &[Body("1. Sort.\n2. Report what moved.")],
    check: report_step_missing,
};

fn report_step_missing(cx: &Context<'_>) -> Vec<Hit> {
    if reporting_step(cx.body).is_some() {
        return Vec::new();
    }
    let mut message = "the workflow does not end with a report to the user".to_owned();
    if let Some(last) = last_numbered_heading(cx.body) {
        message += &format!(
            ": its last numbered section is `{}`",
            clip(&last.text, TITLE_SHOWN)
        );
    }
    vec![cx.at_top(message, "End with a step that says what was done.")]
}

/// The line that reports at the end of a workflow. With no steps, any such line does.
pub fn reporting_step(body: &Document) -> Option<Span> {
    let markdown = body.markdown();
    if let Some(last) = last_numbered_heading(body) {
        let mut section = markdown.section(last, body.text.len());
        let mut headings = markdown.headings.iter();
        if let Some(follow_up) = headings.rfind(|heading| sections::is_numbered(&heading.text)) {
            section.end = section
                .end
                .max(markdown.section(follow_up, body.text.len()).end);
        }
        return reporting_heading(body, last.span.start).or_else(|| reporting_line(body, section));
    }
    let lists = &markdown.numbered_lists;
    let after_steps = lists.first().map_or(body.content().start, |list| list.end);
    let mut last_items = lists.iter().map(|list| last_item(body, list));
    last_items
        .find_map(|item| reporting_line(body, item))
        .or_else(|| reporting_heading(body, after_steps))
        .or_else(|| {
            let after_lists = lists.iter().map(|list| list.end).max();
            reporting_line(body, after_lists.unwrap_or(after_steps)..body.text.len())
        })
}

/// The last step that does more than ask, among the outermost numbered headings.
fn last_numbered_heading(body: &Document) -> Option<&Heading> {
    let headings = body.markdown().headings.iter();
    // Where a section is named for the workflow, numbers elsewhere count tips or pitfalls.
    let whole = |section: &Section| section.title.start..section.content.end;
    let mut procedures: Vec<Span> = sections::steps(body).iter().map(whole).collect();
    procedures.sort_by_key(|span| span.start);
    procedures.dedup_by(|inner, outer| inner.end <= outer.end);
    let is_step = |at: usize| {
        let above = procedures.partition_point(|span| span.start <= at);
        procedures.is_empty() || procedures[..above].last().is_some_and(|span| at < span.end)
    };
    let mut steps = headings
        .filter(|heading| sections::is_numbered(&heading.text) && is_step(heading.span.start));
    let outermost = steps.clone().map(|heading| heading.level).min()?;
    steps.rfind(|heading| heading.level == outermost && !is_follow_up(&heading.text))
}

/// From the last item that does more than ask, to the end of the list.
fn last_item(body: &Document, list: &Span) -> Span {
    let mut start = list.start;
    for (at, line) in text::lines(&body.text, list.clone()) {
        if sections::starts_with_digit(line) && !is_follow_up(line) {
            start = at;
        }
    }
    start..list.end
}

fn is_follow_up(step: &str) -> bool {
    english::is_any(english::first_word(step).unwrap_or_default(), FOLLOW_UPS)
}

fn reporting_heading(body: &Document, from: usize) -> Option<Span> {
    let mut headings = body.markdown().headings.iter();
    let found = headings.find(|heading| {
        heading.span.start >= from && english::has_stem(&heading.text, REPORTING_STEMS)
    });
    found.map(|heading| heading.span.clone())
}

fn reporting_line(body: &Document, within: Span) -> Option<Span> {
    let mut lines = text::lines(&body.text, within);
    let (start, line) = lines.find(|&(start, line)| {
        let verb = english::first_word(line).unwrap_or_default();
        (english::has_stem(verb, REPORTING_STEMS) || english::has(line, REPORTING_PHRASES))
            && !body.markdown().in_fence(start)
    })?;
    Some(start..start + line.len())
}

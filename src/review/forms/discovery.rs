//! The Markdown report of the `discovery` standard.

use crate::check::Severity;
use crate::format::{clip, count};
use crate::review::Report;
use crate::review::forms::markdown::{self, code};
use crate::review::forms::{Page, parts};
use crate::review::scores::{Area, Scores};
use crate::triggers::ranking;

/// How many characters of a description are quoted: a little past the most that is allowed.
const DESCRIPTION_SHOWN: usize = 1100;

pub fn write(page: &mut Page, report: &Report) {
    let Some(scores) = &report.scores else { return };
    markdown::title(page, report);
    page.line(format!("- File: {}", report.path));
    page.line(format!("- Date: {}", report.measures.date));
    summary(page, report);
    score_list(page, scores);
    description_analysis(page, report);
    trigger_coverage(page, report, scores);
    disclosure(page, report, scores);
    tool_configuration(page, report, scores);
    recommendations(page, report);
    next_steps(page, report, scores);
}

fn findings_in(page: &mut Page, report: &Report, area: Area) {
    let in_area = report
        .findings
        .iter()
        .filter(|finding| Area::of(finding.rule) == area);
    page.items(in_area.map(parts::one_line));
}

fn summary(page: &mut Page, report: &Report) {
    page.block("## Summary");
    parts::assessment(page, report);
    findings_in(page, report, Area::Loading);
    page.list("Strengths:", parts::strengths(report));
}

fn score_list(page: &mut Page, scores: &Scores) {
    let coverage = match scores.trigger_coverage {
        Some(score) => format!("{score}/10"),
        None => "unmeasured".into(),
    };
    let rows = [
        format!("Overall: {}/10", scores.overall),
        format!("Description: {}/10", scores.description),
        format!("Trigger coverage: {coverage}"),
        format!("Disclosure: {}", scores.disclosure),
        format!("Tools: {}", scores.tools),
    ];
    page.list("## Discovery Score", rows);
}

fn description_analysis(page: &mut Page, report: &Report) {
    page.block("## Description Analysis");
    if let Some(text) = &report.measures.description {
        let length = count(text.chars().count(), "character");
        let shown = clip(&text.replace('\n', " "), DESCRIPTION_SHOWN);
        page.block(format!("Current ({length}): {}", code(&shown)));
    } else {
        page.block("No description could be read.");
    }
    findings_in(page, report, Area::Description);
    if let Some(reply) = &report.reviewer
        && let Some(text) = &reply.suggested_description
    {
        let length = count(text.chars().count(), "character");
        page.block(format!("Suggested ({length}) [inference]: {}", code(text)));
    }
}

fn trigger_coverage(page: &mut Page, report: &Report, scores: &Scores) {
    page.block("## Trigger Coverage");
    if scores.queries.is_empty() {
        page.block("Unmeasured, and so not scored: no query was run.");
    }
    if scores.queries.iter().any(|trial| trial.picked.is_none()) {
        page.block(ranking::CAVEAT);
    }
    if scores.queries.iter().any(|trial| trial.picked.is_some()) {
        page.block("The reviewer judged its queries in a second run, from the listing alone.");
    }
    for trial in &scores.queries {
        let mark = if trial.verdict.passed { "✓" } else { "✗" };
        let query = code(&trial.verdict.case.query);
        page.line(format!("- {mark} {query}: {}", trial.outcome()));
    }
    if let Some(reply) = &report.reviewer {
        let queries = reply.edge_cases.iter().map(|query| code(query));
        page.list("Edge cases, not scored [inference]:", queries);
    }
}

fn disclosure(page: &mut Page, report: &Report, scores: &Scores) {
    let measures = &report.measures;
    page.block("## Progressive Disclosure Assessment");
    page.block(format!(
        "{}. SKILL.md has {}, beside {} of {}.",
        scores.disclosure,
        count(measures.body_lines, "line"),
        count(measures.references, "reference"),
        count(measures.reference_lines, "line")
    ));
    findings_in(page, report, Area::Disclosure);
}

fn tool_configuration(page: &mut Page, report: &Report, scores: &Scores) {
    let listed = |tools: String| {
        if tools.is_empty() {
            return "none".to_owned();
        }
        code(&tools)
    };
    page.block("## Tool Configuration");
    page.block(format!(
        "{}. `allowed-tools` spares the user a prompt; it restricts nothing.",
        scores.tools
    ));
    let measures = &report.measures;
    page.items([
        format!("Declared: {}", listed(measures.allowed_tools.join(", "))),
        format!(
            "Named in the body: {}",
            listed(measures.used_tools.join(", "))
        ),
    ]);
    findings_in(page, report, Area::Tools);
}

fn recommendations(page: &mut Page, report: &Report) {
    page.block("## Priority Recommendations");
    if report.findings.is_empty() {
        page.line("None.");
    }
    for (index, group) in parts::by_rule(&report.findings).iter().enumerate() {
        let priority = match group[0].severity {
            Severity::Error => "Critical",
            Severity::Warning => "Important",
            Severity::Note => "Nice to have",
        };
        let advice = parts::advice(group);
        page.line(format!("{}. {priority}: {advice}", index + 1));
    }
}

fn next_steps(page: &mut Page, report: &Report, scores: &Scores) {
    page.block("## Next Steps");
    if !report.findings.is_empty() {
        let work = count(parts::by_rule(&report.findings).len(), "recommendation");
        let effort = report.effort;
        page.line(format!(
            "- Work through the {work} above (effort: {effort})."
        ));
    }
    let missed = scores
        .queries
        .iter()
        .filter(|trial| !trial.verdict.passed)
        .count();
    if missed > 0 {
        let queries = count(missed, "query");
        page.line(format!(
            "- Reword the description for the {queries} that missed."
        ));
    }
    if scores.queries.is_empty() {
        page.line(
            "- Write queries that should and should not pick the skill, and give them with \
             `--cases FILE`.",
        );
    }
    page.line("- Try a few real requests with the agent, since only its model makes the choice.");
}

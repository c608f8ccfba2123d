//! The Markdown report of the `headings` standard. An empty section is left out, but for Gaps.

use crate::check::{Finding, Severity};
use crate::review::Report;
use crate::review::forms::{Page, markdown, parts};

pub fn write(page: &mut Page, report: &Report) {
    markdown::opening(page, report);
    markdown::issues(page, report, severity_word);
    gaps(page, report);
    let notes = report.with_severity(Severity::Note);
    markdown::quick_fixes(page, notes.filter(|finding| !is_gap(finding)));
    page.list("## Strengths", parts::strengths(report));
    markdown::context(page, report);
}

/// What keeps the skill from loading is critical, and what breaks the house style is high.
fn severity_word(finding: &Finding) -> &'static str {
    if finding.message.standard.is_some() {
        "high"
    } else {
        "critical"
    }
}

/// Whether a reviewer found something absent. Every such judgment is a note.
fn is_gap(finding: &Finding) -> bool {
    finding.rule.starts_with("gap-")
}

fn gaps(page: &mut Page, report: &Report) {
    page.block("## Gaps");
    if report.reviewer.is_none() {
        page.block(
            "Not measured: finding what is absent needs a reader. Use `--reviewer CMD`, or \
             `--brief`.",
        );
    } else if !report.findings.iter().any(is_gap) {
        page.block("The reviewer found none that it could cite.");
    }
    for gap in report.findings.iter().filter(|finding| is_gap(finding)) {
        let impact = report.impact(gap).unwrap_or("the reviewer gave none");
        page.line(format!("- {} [{}, inference]", gap.place(), gap.rule));
        page.line(format!("  - Scenario: {}", gap.message));
        page.line(format!("  - Impact: {impact}"));
        page.line(format!("  - Suggestion: {}", gap.fix));
    }
}

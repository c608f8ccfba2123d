//! The Markdown report of the `headings` standard. An empty section is left out, but for Gaps.

use crate::review::Report;
use crate::review::forms::{Page, markdown, parts};
use crate::review::report::is_gap;

pub fn write(page: &mut Page, report: &Report) {
    markdown::opening(page, report);
    markdown::issues(page, report);
    gaps(page, report);
    markdown::quick_fixes(page, report);
    page.list("## Strengths", parts::strengths(report));
    markdown::context(page, report);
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
    let gaps = report.findings.iter().filter(|finding| is_gap(finding));
    for gap in parts::by_rule(gaps).into_iter().flatten() {
        let (rating, place) = (report.rating(gap).name(), gap.place());
        let impact = report.impact(gap).unwrap_or("the reviewer gave none");
        page.line(format!("- {rating}: {place} [{}, inference]", gap.rule));
        page.line(format!("  - Scenario: {}", gap.message));
        page.line(format!("  - Impact: {impact}"));
        page.line(format!("  - Suggestion: {}", gap.fix));
    }
}

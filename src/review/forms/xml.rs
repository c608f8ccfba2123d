//! The Markdown report of the `xml` standard. An empty section says so, but for Quick Fixes.

use crate::check::Severity;
use crate::review::Report;
use crate::review::forms::{Page, markdown, parts};

pub fn write(page: &mut Page, report: &Report) {
    markdown::opening(page, report);

    page.block("## Critical Issues");
    if report.with_severity(Severity::Error).next().is_none() {
        page.block("There are no critical issues.");
    }
    markdown::critical_issues(page, report, |_| "critical");

    page.block("## Recommendations");
    if report.with_severity(Severity::Warning).next().is_none() {
        page.block("There are no recommendations.");
    }
    markdown::recommendations(page, report);

    page.block("## Strengths");
    let strengths = parts::strengths(report);
    if strengths.is_empty() {
        page.block("None was measured.");
    }
    page.items(strengths);

    markdown::quick_fixes(page, report.with_severity(Severity::Note));
    markdown::context(page, report);
}

//! The Markdown report where no standard was named. An empty section is left out.

use super::{Page, markdown, parts};
use crate::review::Report;
use crate::standards::Standard;

pub fn write(page: &mut Page, report: &Report) {
    markdown::opening(page, report);
    markdown::issues(page, report);
    markdown::quick_fixes(page, report);
    page.list("## Strengths", parts::strengths(report));

    page.block("## Standards");
    page.block("No standard of style was applied. `--profile NAME` applies one of these:");
    for profile in Standard::ALL.map(Standard::profile) {
        let summary = profile.summary.trim_start_matches("House standard: ");
        page.line(format!("- `{}`: {summary}", profile.name));
    }
    markdown::context(page, report);
}

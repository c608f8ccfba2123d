//! The Markdown report of the `xml` standard. An empty section says so, but for Quick Fixes.

use crate::check::{Evidence, Severity};
use crate::review::Report;
use crate::review::forms::{Page, markdown, parts};

pub fn write(page: &mut Page, report: &Report) {
    markdown::opening(page, report);

    for (title, severity) in markdown::SECTIONS {
        page.block(title);
        if report.with_severity(severity).next().is_none() {
            let things = title.trim_start_matches("## ").to_lowercase();
            page.block(format!("There are no {things}."));
        }
        markdown::entries(page, report, severity);
    }

    page.block("## Strengths");
    let strengths = parts::strengths(report);
    if strengths.is_empty() {
        page.block("None was measured.");
    }
    page.items(strengths);

    markdown::quick_fixes(page, report);
    markdown::context(page, report);
    page.list("## Next Steps", next_steps(report));
}

/// What the author can choose from.
fn next_steps(report: &Report) -> Vec<String> {
    let (all, critical) = (
        report.findings.len(),
        Severity::Error.among(&report.findings),
    );
    let mut steps = Vec::new();
    if all > 0 {
        steps.push("Fix everything above.".into());
    }
    if critical > 0 && critical < all {
        steps.push("Fix only what is critical.".into());
    }
    let measured = report
        .findings
        .iter()
        .filter(|finding| finding.evidence != Evidence::Inference);
    if let Some(worst) = parts::by_rule(measured).first() {
        steps.push(format!(
            "See an example of a rule: `skills rules {}`.",
            worst[0].rule
        ));
    }
    if report.reviewer.is_none() {
        steps.push(
            "Ask a reader whether the agent can know that it succeeded: `--reviewer CMD`.".into(),
        );
    }
    steps.push("Try the skill on a real task, and record what goes wrong.".into());
    steps
}

//! The plain-text report of the `checklist` standard.

use super::{Page, advice, by_rule, one_line};
use crate::lint::registry::CHECKLIST;
use crate::review::Report;
use crate::words::{count, thousands};

const GROUPS: [(&str, [(&str, &str); 4]); 3] = [
    (
        "Structure",
        [
            ("steps-unnumbered", "Steps are numbered"),
            ("detect-before-generate", "Detects before it generates, or creates nothing"),
            ("confirm-before-action", "Confirms before it acts, or creates nothing"),
            ("report-step-missing", "Reports its result"),
        ],
    ),
    (
        "Modularization",
        [
            ("block-large", "No inline block of 30 lines or more"),
            ("variants-inline", "No run of per-language sections"),
            ("reference-unconditional", "References are loaded on a condition"),
            ("content-duplicate", "No paragraph stands twice"),
        ],
    ),
    (
        "Gotchas",
        [
            ("backtick-metachar", "No !, * or ? in a code span"),
            ("name-collision", "No manual-only command file of the same name"),
            ("placeholder-syntax", "Placeholders are {lower} or {UPPER}"),
            ("emoji-present", "No emoji"),
        ],
    ),
];

pub fn write(page: &mut Page, report: &Report) {
    let row = |page: &mut Page, rule: &str, text: &str| match report
        .findings
        .iter()
        .any(|finding| finding.rule == rule)
    {
        true => page.line(format!("  ✗ {text}")),
        false if report.checked.contains(&rule) => page.line(format!("  ✓ {text}")),
        false => page.line(format!("  - {text} (not measured)")),
    };
    let title = |page: &mut Page, text: &str| {
        page.gap();
        page.line(text);
    };
    let measures = &report.measures;
    page.line(format!("Review of {}: the checklist standard", report.name));
    super::assessment(page, report);

    title(page, "Token Budget");
    let size = format!("{}, ~{} tokens", count(measures.body_lines, "line"), thousands(measures.body_tokens));
    row(page, "body-too-long", &format!("SKILL.md: {size} ({})", measures.token_budget));
    page.line(format!(
        "    References: {}, {}",
        count(measures.references, "file"),
        count(measures.reference_lines, "line")
    ));
    for (group, rows) in GROUPS {
        title(page, group);
        if group == "Structure" {
            let is_loading = |rule: &str| {
                rule != "suppression-unused"
                    && CHECKLIST.shared.iter().copied().flatten().any(|it| it.rule.id == rule)
            };
            let fault = report.findings.iter().map(|finding| finding.rule).find(|rule| is_loading(rule));
            row(page, fault.unwrap_or("description-missing"), "Frontmatter is complete");
            row(page, "allowed-tools-missing", "allowed-tools is declared");
        }
        rows.iter().for_each(|(rule, text)| row(page, rule, text));
    }

    title(page, "Findings");
    report
        .findings
        .iter()
        .for_each(|finding| page.line(format!("  {} {}", <&str>::from(finding.severity), one_line(finding))));
    report.findings.is_empty().then(|| page.line("  None."));
    title(page, "Recommendations");
    by_rule(report.findings.iter())
        .iter()
        .enumerate()
        .for_each(|(index, group)| page.line(format!("  {}. {}", index + 1, advice(group))));
    report.findings.is_empty().then(|| page.line("  None."));
    title(page, "Unmeasured");
    report.unmeasured.iter().for_each(|text| page.line(format!("  {text}")));
}

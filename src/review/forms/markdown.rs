//! The sections that the Markdown reports share.

use super::{Page, parts};
use crate::check::{Evidence, Finding, Rule, Severity};
use crate::format::count;
use crate::review::Report;
use crate::standards::{REGISTRY, Standard};

/// The sections that have an entry for each rule, and the severity of their findings.
pub const SECTIONS: [(&str, Severity); 2] = [
    ("## Critical Issues", Severity::Error),
    ("## Recommendations", Severity::Warning),
];

/// As a code span, whatever backticks `text` holds.
pub fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

pub fn title(page: &mut Page, report: &Report) {
    page.block(format!("# Review of {}: {}", report.name, report.against()));
}

/// The title and the assessment.
pub fn opening(page: &mut Page, report: &Report) {
    title(page, report);
    page.block("## Assessment");
    parts::assessment(page, report);
}

/// The critical issues and the recommendations, each section only if it has an entry.
pub fn issues(page: &mut Page, report: &Report) {
    for (title, severity) in SECTIONS {
        if report.with_severity(severity).next().is_some() {
            page.block(title);
            entries(page, report, severity);
        }
    }
}

/// An entry for each rule that is broken with this severity.
pub fn entries(page: &mut Page, report: &Report, severity: Severity) {
    let groups = parts::by_rule(report.with_severity(severity));
    for (index, group) in groups.iter().enumerate() {
        let first = group[0];
        page.block(format!("### {}. {}", index + 1, entry_title(first)));
        if report.standard == Some(Standard::Headings) {
            page.line(format!("- Severity: {}", report.rating(first).name()));
        }
        entry_details(page, report, group);
    }
}

/// `None` for a reviewer's finding, which gives its own reasons.
fn rule_of(finding: &Finding) -> Option<&'static Rule> {
    let rule = REGISTRY.rule(finding.rule);
    rule.filter(|_| finding.evidence != Evidence::Inference)
}

/// The rule's summary, or else its id in words.
fn entry_title(finding: &Finding) -> String {
    match rule_of(finding) {
        Some(rule) => rule.summary.to_owned(),
        None => finding.rule[..1].to_uppercase() + &finding.rule[1..].replace('-', " "),
    }
}

/// What the rule of a group asks for, and each place where it is broken.
fn entry_details(page: &mut Page, report: &Report, group: &[&Finding]) {
    let first = group[0];
    let (goal, fix) = match first.severity {
        Severity::Error => ("Should be", "Fix"),
        _ => ("Benefit", "Recommendation"),
    };
    let mut source = format!(
        "{}, by the rule {}",
        first.evidence.name(),
        code(first.rule)
    );
    if first.profile != report.profile {
        source += &format!(" of the {} profile", first.profile);
    }
    page.line(format!("- Evidence: {source}"));
    if let Some(rule) = rule_of(first) {
        page.line(format!("- {goal}: {}.", rule.should_be));
        // A loader's message gives the consequence, and its explanation is mostly special cases.
        if report.rules.is_house_rule(rule) {
            page.line(format!("- Why: {}", rule.explanation));
        }
    }
    for finding in group {
        page.line(format!(
            "- {}: {}",
            finding.place(),
            parts::message(finding)
        ));
        if let Some(excerpt) = &finding.excerpt
            && !excerpt.text.trim().is_empty()
        {
            page.line(format!("  - Current: {}", code(excerpt.text.trim())));
        }
        if let Some(impact) = report.impact(finding) {
            page.line(format!("  - Why: {impact}"));
        }
        if !finding.fix.is_empty() {
            page.line(format!("  - {fix}: {}", finding.fix));
        }
    }
}

pub fn quick_fixes(page: &mut Page, report: &Report) {
    let rating = match report.standard {
        Some(Standard::Headings) => "Low: ",
        _ => "",
    };
    let notes = report.with_severity(Severity::Note);
    let items = notes.map(|note| format!("{rating}{}. {}", parts::one_line(note), note.fix));
    page.list("## Quick Fixes", items);
}

/// The closing facts.
pub fn context(page: &mut Page, report: &Report) {
    let measures = &report.measures;
    let files = count(measures.files, "file");
    let findings = count(report.findings.len(), "finding");
    let mut facts = vec![
        format!("Skill: {}", report.path),
        format!("Type: {}", measures.kind),
        format!(
            "Lines: {} in SKILL.md, {} in all ({files})",
            measures.body_lines, measures.all_lines
        ),
        format!("Date: {}", measures.date),
        format!("Effort: {}, for {findings}", report.effort),
    ];
    if let Some(name) = &measures.archive {
        facts.push(format!(
            "Archive: {name} sits beside the skill, and will not have your edits"
        ));
    }
    page.list("## Context", facts);
}

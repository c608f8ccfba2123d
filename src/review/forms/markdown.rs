//! The sections that the Markdown reports share.

use super::{Page, parts};
use crate::check::{Finding, Rule, Severity};
use crate::format::count;
use crate::review::Report;

/// What a section calls two parts of each entry.
struct Labels {
    /// What is true of a skill that passes.
    goal: &'static str,
    fix: &'static str,
}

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
pub fn issues(page: &mut Page, report: &Report, severity_word: fn(&Finding) -> &'static str) {
    if report.with_severity(Severity::Error).next().is_some() {
        page.block("## Critical Issues");
        critical_issues(page, report, severity_word);
    }
    if report.with_severity(Severity::Warning).next().is_some() {
        page.block("## Recommendations");
        recommendations(page, report);
    }
}

/// An entry for each rule broken as an error, with the standard's own word for its severity.
pub fn critical_issues(
    page: &mut Page,
    report: &Report,
    severity_word: fn(&Finding) -> &'static str,
) {
    let labels = Labels {
        goal: "Should be",
        fix: "Fix",
    };
    let groups = parts::by_rule(report.with_severity(Severity::Error));
    for (index, group) in groups.iter().enumerate() {
        entry_heading(page, report, index + 1, group[0]);
        page.line(format!("- Severity: {}", severity_word(group[0])));
        entry_details(page, report, group, &labels);
    }
}

/// An entry for each rule broken as a warning.
pub fn recommendations(page: &mut Page, report: &Report) {
    let labels = Labels {
        goal: "Benefit",
        fix: "Recommendation",
    };
    let groups = parts::by_rule(report.with_severity(Severity::Warning));
    for (index, group) in groups.iter().enumerate() {
        entry_heading(page, report, index + 1, group[0]);
        entry_details(page, report, group, &labels);
    }
}

/// `None` for a judgment.
fn rule_of(report: &Report, finding: &Finding) -> Option<&'static Rule> {
    let settings = &report.rules.settings;
    settings
        .iter()
        .map(|setting| setting.rule)
        .find(|rule| rule.id == finding.rule)
}

fn entry_heading(page: &mut Page, report: &Report, number: usize, finding: &Finding) {
    let summary = rule_of(report, finding).map_or(finding.rule, |rule| rule.summary);
    page.block(format!("### {number}. {summary}"));
}

/// What the rule of a group asks for, and each place where it is broken.
fn entry_details(page: &mut Page, report: &Report, group: &[&Finding], labels: &Labels) {
    let first = group[0];
    page.line(format!(
        "- Evidence: {}, by the rule {}",
        first.evidence.name(),
        code(first.rule)
    ));
    if let Some(rule) = rule_of(report, first) {
        page.line(format!("- {}: {}.", labels.goal, rule.should_be));
        page.line(format!("- Why: {}", rule.explanation));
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
        page.line(format!("  - {}: {}", labels.fix, finding.fix));
        if let Some(impact) = report.impact(finding) {
            page.line(format!("  - Impact: {impact}"));
        }
    }
}

pub fn quick_fixes<'a>(page: &mut Page, notes: impl Iterator<Item = &'a Finding>) {
    let items = notes.map(|finding| format!("{}. {}", parts::one_line(finding), finding.fix));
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

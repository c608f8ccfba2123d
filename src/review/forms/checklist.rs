//! The plain-text report of the `checklist` standard.

use crate::check::Rule;
use crate::check::suppress::SUPPRESSION_UNUSED;
use crate::format::{count, thousands};
use crate::review::Report;
use crate::review::forms::{Page, parts};
use crate::review::grounds::{Ground, Kind};
use crate::rules::profiles::{LOADING, NAMED};
use crate::rules::{body, description, names};
use crate::standards::rules::{
    content, headings, notation, references, reporting, sizes, tools, workflow,
};

static STRUCTURE: &[&Rule] = &[
    &tools::ALLOWED_TOOLS_MISSING,
    &workflow::STEPS_UNNUMBERED,
    &workflow::DETECT_BEFORE_GENERATE,
    &workflow::CONFIRM_BEFORE_ACTION,
    &reporting::REPORT_STEP_MISSING,
];

static MODULARIZATION: &[&Rule] = &[
    &sizes::BLOCK_LARGE,
    &headings::VARIANTS_INLINE,
    &references::REFERENCE_UNCONDITIONAL,
    &content::CONTENT_DUPLICATE,
];

static GOTCHAS: &[&Rule] = &[
    &notation::BACKTICK_METACHAR,
    &names::NAME_COLLISION,
    &notation::PLACEHOLDER_SYNTAX,
    &notation::EMOJI_PRESENT,
];

pub fn write(page: &mut Page, report: &Report) {
    page.line(format!("Review of {}: the checklist standard", report.name));
    parts::assessment(page, report);

    title(page, "Token Budget");
    token_budget(page, report);
    title(page, "Structure");
    frontmatter_row(page, report);
    rows(page, report, STRUCTURE);
    title(page, "Modularization");
    rows(page, report, MODULARIZATION);
    title(page, "Gotchas");
    rows(page, report, GOTCHAS);
    loader_row(page, report);

    title(page, "Findings");
    findings(page, report);
    title(page, "Recommendations");
    recommendations(page, report);
}

fn title(page: &mut Page, text: &str) {
    page.gap();
    page.line(text);
}

/// `text`, marked with how the skill fared under `rule`, and the place that shows it.
fn row(page: &mut Page, report: &Report, rule: &str, text: &str) {
    // The loader may draw the line of a rule elsewhere, and has a row of its own.
    let mut findings = report
        .findings
        .iter()
        .filter(|finding| finding.rule == rule);
    let broken = findings
        .find(|finding| finding.profile == report.profile || !report.grounds.contains_key(rule));
    let (mark, detail) = match (broken, report.grounds.get(rule)) {
        (Some(finding), _) => ("✗", finding.place()),
        (None, Some(Ground { kind, detail })) => match kind {
            Kind::Shown => ("✓", detail.clone()),
            Kind::Judged => ("✓", format!("{detail}, says the reviewer")),
            Kind::Unconfirmed => ("?", format!("a reader must settle it; see {detail}")),
            Kind::DoesNotApply => ("-", format!("does not apply: {detail}")),
        },
        (None, None) if report.checked.contains(&rule) => {
            ("-", "silenced by an allow comment".into())
        }
        (None, None) => ("-", "not measured".into()),
    };
    page.line(format!("  {mark} {text} ({detail})"));
}

fn rows(page: &mut Page, report: &Report, rules: &[&Rule]) {
    for rule in rules {
        row(page, report, rule.id, &rule.should_be.replace('`', ""));
    }
}

fn token_budget(page: &mut Page, report: &Report) {
    let measures = &report.measures;
    let size = format!(
        "SKILL.md: {}, ~{} tokens: {}",
        count(measures.body_lines, "line"),
        thousands(measures.body_tokens),
        measures.token_budget
    );
    row(page, report, body::BODY_TOO_LONG.id, &size);
    page.line(format!(
        "    References: {}, {}",
        count(measures.references, "file"),
        count(measures.reference_lines, "line")
    ));
}

/// One row for all the rules that any skill must pass to be read. With none broken, it counts as
/// measured if the description was looked for.
fn frontmatter_row(page: &mut Page, report: &Report) {
    let broken = report
        .findings
        .iter()
        .find(|finding| is_about_loading(finding.rule));
    let rule = broken.map_or(description::DESCRIPTION_MISSING.id, |finding| finding.rule);
    row(page, report, rule, "Frontmatter is complete");
}

/// What the skill's own loader objects to is on no row of the standard, and gets one of its own.
fn loader_row(page: &mut Page, report: &Report) {
    let mut findings = report.findings.iter();
    if let Some(finding) = findings.find(|finding| finding.profile != report.profile) {
        let (loader, place) = (finding.profile, finding.place());
        page.line(format!(
            "  ✗ The {loader} profile has no error or warning ({place})"
        ));
    }
}

fn is_about_loading(rule: &str) -> bool {
    rule != SUPPRESSION_UNUSED.id
        && LOADING
            .iter()
            .chain(NAMED)
            .any(|setting| setting.rule.id == rule)
}

fn findings(page: &mut Page, report: &Report) {
    if report.findings.is_empty() {
        page.line("  None.");
    }
    for finding in &report.findings {
        page.line(format!(
            "  {} {}",
            finding.severity,
            parts::one_line(finding)
        ));
    }
}

fn recommendations(page: &mut Page, report: &Report) {
    if report.findings.is_empty() {
        page.line("  None.");
    }
    for (index, group) in parts::by_rule(&report.findings).iter().enumerate() {
        page.line(format!("  {}. {}", index + 1, parts::advice(group)));
    }
}

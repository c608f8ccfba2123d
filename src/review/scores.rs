//! The scores of the `discovery` standard. The manual states the formula.

use std::collections::HashSet;

use serde::Serialize;

use crate::check::{Evidence, Finding, Severity};
use crate::review::Measures;
use crate::review::coverage::Trial;
use crate::rules::body;
use crate::standards::rules::{headings, layout, references};

const FULL_MARKS: usize = 10;

/// Three scores out of ten, and the standard's word for two more areas.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scores {
    pub overall: usize,
    pub description: usize,
    /// `None` where there were no queries.
    pub trigger_coverage: Option<usize>,
    pub disclosure: &'static str,
    pub tools: &'static str,
    pub queries: Vec<Trial>,
}

/// The part of the report that a finding belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Area {
    Description,
    /// How the text is spread over files.
    Disclosure,
    Tools,
    /// Whatever keeps the skill from being read.
    Loading,
}

impl Area {
    pub fn of(rule: &str) -> Self {
        let disclosure = [
            layout::SUBFOLDER_PRESENT.id,
            references::REFERENCE_ORPHAN.id,
            body::BODY_TOO_LONG.id,
        ];
        if rule.starts_with("description-") || rule == headings::BODY_TRIGGER_SECTION.id {
            Self::Description
        } else if disclosure.contains(&rule) {
            Self::Disclosure
        } else if rule.starts_with("allowed-tools-") {
            Self::Tools
        } else {
            Self::Loading
        }
    }

    /// Whether one of `findings` is a warning or an error in this area.
    fn is_faulted(self, findings: &[&Finding]) -> bool {
        findings
            .iter()
            .any(|finding| Self::of(finding.rule) == self && finding.severity > Severity::Note)
    }
}

impl Scores {
    pub fn of(findings: &[Finding], measures: &Measures, queries: Vec<Trial>) -> Self {
        // A reviewer's opinions would make the score differ from run to run.
        let (on_description, on_the_rest): (Vec<&Finding>, Vec<&Finding>) = findings
            .iter()
            .filter(|finding| finding.evidence != Evidence::Inference)
            .partition(|finding| Area::of(finding.rule) == Area::Description);
        let description = match measures.description {
            Some(_) => marks(&on_description),
            None => 0,
        };
        let passed = queries.iter().filter(|trial| trial.verdict.passed).count();
        let trigger_coverage = (FULL_MARKS * passed).checked_div(queries.len());
        let mut parts = vec![description, marks(&on_the_rest)];
        parts.extend(trigger_coverage);
        // A skill that was never tried with a query is not known to be picked.
        let ceiling = FULL_MARKS - usize::from(trigger_coverage.is_none());
        Self {
            overall: ceiling.min(parts.iter().sum::<usize>() / parts.len()),
            description,
            trigger_coverage,
            disclosure: disclosure_word(&on_the_rest, measures),
            tools: tools_word(&on_the_rest, measures),
            queries,
        }
    }
}

/// What is left of full marks. A rule costs once, however often it is broken.
fn marks(findings: &[&Finding]) -> usize {
    let mut seen = HashSet::new();
    let mut lost = 0;
    for finding in findings {
        if seen.insert(finding.rule) {
            lost += match finding.severity {
                Severity::Error => 4,
                Severity::Warning => 2,
                Severity::Note => 0,
            };
        }
    }
    FULL_MARKS.saturating_sub(lost)
}

fn disclosure_word(findings: &[&Finding], measures: &Measures) -> &'static str {
    if Area::Disclosure.is_faulted(findings) {
        "NEEDS IMPROVEMENT"
    } else if measures.references == 0 {
        "N/A"
    } else {
        "GOOD"
    }
}

fn tools_word(findings: &[&Finding], measures: &Measures) -> &'static str {
    if measures.allowed_tools.is_empty() {
        "MISSING"
    } else if Area::Tools.is_faulted(findings) {
        "NEEDS WORK"
    } else {
        "GOOD"
    }
}

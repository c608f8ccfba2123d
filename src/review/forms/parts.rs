//! The pieces that every form of report uses.

use std::cmp::Reverse;

use super::Page;
use crate::check::{Evidence, Finding};
use crate::review::Report;

/// What is wrong, without the standard's name: the report's title already gives that.
pub fn message(finding: &Finding) -> &str {
    finding.message.text.trim_end_matches('.')
}

/// A finding in one line: where, what, by which rule and on what evidence.
pub fn one_line(finding: &Finding) -> String {
    format!(
        "{}: {} [{}, {}]",
        finding.place(),
        message(finding),
        finding.rule,
        finding.evidence.name()
    )
}

/// The findings of each rule together, the most severe first. Each of a reviewer's stands
/// alone. No group is empty.
pub fn by_rule<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Vec<&'a Finding>> {
    let mut sorted: Vec<&Finding> = findings.into_iter().collect();
    sorted.sort_by_key(|finding| {
        let is_judged = finding.evidence == Evidence::Inference;
        (Reverse(finding.severity), is_judged, finding.rule)
    });
    sorted
        .chunk_by(|a, b| {
            let is_judged = [a.evidence, b.evidence].contains(&Evidence::Inference);
            a.rule == b.rule && a.severity == b.severity && !is_judged
        })
        .map(|group| group.to_vec())
        .collect()
}

/// What to do about one group from [`by_rule`].
pub fn advice(group: &[&Finding]) -> String {
    let first = group[0];
    let mut places = first.place();
    if group.len() > 1 {
        places += &format!(" and {} more", group.len() - 1);
    }
    format!("{} ({places}, {})", first.fix, first.rule)
}

/// The strengths that were measured, and then the reviewer's.
pub fn strengths(report: &Report) -> Vec<String> {
    let measured = report.strengths.iter();
    let mut strengths: Vec<String> = measured.map(|strength| strength.text.clone()).collect();
    if let Some(reply) = &report.reviewer {
        for text in &reply.cited_strengths {
            strengths.push(format!("{text} [inference]"));
        }
    }
    strengths
}

/// The measured assessment, and then the reviewer's.
pub fn assessment(page: &mut Page, report: &Report) {
    page.block(&report.assessment);
    if let Some(reply) = &report.reviewer
        && let Some(text) = &reply.assessment
    {
        page.block(format!("The reviewer: {text} [inference]"));
    }
}

//! Reading a reviewer's reply.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::brief::Brief;
use super::{Review, citation};
use crate::check::Finding;
use crate::format::{clip, count, thousands};
use crate::triggers::cases::Case;

/// How many findings are checked against the files, since each check can read a whole file.
const MOST_FINDINGS: usize = 1000;
/// How many characters of any one text are kept.
const LONGEST_TEXT: usize = 2000;

/// What a reviewer said, less the findings that the files do not bear out.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    #[serde(skip)]
    pub findings: Vec<Finding>,
    /// What follows from a finding, by its fingerprint.
    pub impacts: BTreeMap<Box<str>, String>,
    /// Findings whose quote is not at the place given, or that name no stated rule.
    pub dropped: usize,
    /// Findings past the most that are checked.
    #[serde(skip)]
    unchecked: usize,
    pub assessment: Option<String>,
    /// Those that cite a line.
    #[serde(skip)]
    pub cited_strengths: Vec<String>,
    /// Those too that do not.
    pub strengths: Vec<String>,
    pub suggested_description: Option<String>,
    /// The queries that should trigger the skill, or should not.
    #[serde(skip)]
    pub cases: Vec<Case>,
    /// The queries that could go either way.
    pub edge_cases: Vec<String>,
}

impl Reply {
    /// `value` is the answer to `brief`.
    pub(super) fn read(value: &Value, review: &Review, brief: &Brief) -> Self {
        let mut reply = Self {
            assessment: text(&value["assessment"]),
            suggested_description: text(&value["suggested_description"])
                .or(text(&value["description"])),
            ..Self::default()
        };
        for item in list(&value["strengths"]).iter().take(MOST_FINDINGS) {
            reply.add_strength(item, citation::place(item, review, brief));
        }
        for key in ["queries", "test_queries"] {
            for item in list(&value[key]) {
                reply.add_query(item);
            }
        }
        let items = list(&value["findings"]);
        let (checked, unchecked) = items.split_at(items.len().min(MOST_FINDINGS));
        for item in checked {
            if let Some(finding) = citation::check(item, review, brief) {
                reply.add_finding(finding, text(&item["impact"]));
            }
        }
        reply.dropped = checked.len() - reply.findings.len();
        reply.unchecked = unchecked.len();
        reply
    }

    /// Which of the reviewer's findings the report lacks, in sentences.
    pub fn unmeasured(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.dropped > 0 {
            sentences.push(format!(
                "Dropped from the reviewer's reply: {} whose quote is not at the place given, or \
                 that names no stated rule.",
                count(self.dropped, "finding")
            ));
        }
        if self.unchecked > 0 {
            sentences.push(format!(
                "Left out of the reviewer's reply, unchecked: {} past its first {}.",
                count(self.unchecked, "finding"),
                thousands(MOST_FINDINGS)
            ));
        }
        let uncited = self.strengths.len() - self.cited_strengths.len();
        if uncited > 0 {
            sentences.push(format!(
                "Left out of the reviewer's praise: {} with no quote at the place given.",
                count(uncited, "strength")
            ));
        }
        sentences
    }

    fn add_strength(&mut self, item: &Value, place: Option<String>) {
        let Some(strength) = text(&item["text"]).or(text(item)) else {
            return;
        };
        if let Some(place) = place {
            self.cited_strengths
                .push(format!("{} ({place}).", strength.trim_end_matches('.')));
        }
        self.strengths.push(strength);
    }

    fn add_query(&mut self, item: &Value) {
        let Some(query) = text(&item["query"]) else {
            return;
        };
        match item["should_trigger"].as_bool() {
            Some(should_trigger) => self.cases.push(Case {
                query,
                should_trigger,
            }),
            None => self.edge_cases.push(query),
        }
    }

    fn add_finding(&mut self, finding: Finding, impact: Option<String>) {
        if let Some(impact) = impact {
            self.impacts.insert(finding.fingerprint.clone(), impact);
        }
        self.findings.push(finding);
    }
}

/// `value`, if it is text that is not blank.
pub fn text(value: &Value) -> Option<String> {
    let text = value.as_str()?.trim();
    if text.is_empty() {
        return None;
    }
    Some(clip(text, LONGEST_TEXT))
}

/// The items of `value`, if it is a list.
fn list(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

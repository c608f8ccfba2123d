//! What a review gives, and the lines that sum it up.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::grounds::Ground;
use super::measures::Measures;
use super::reply::Reply;
use super::scores::Scores;
use crate::check::{Finding, Profile, Severity};
use crate::format::count;
use crate::output::Unmeasured;
use crate::standards::Standard;

/// The most points of effort that count as low, and as medium.
const LOW_EFFORT: usize = 6;
const MEDIUM_EFFORT: usize = 20;

/// The report, and the JSON record.
#[derive(Serialize)]
pub struct Report {
    pub version: u32,
    pub root: String,
    pub name: String,
    pub path: String,
    pub profile: &'static str,
    #[serde(skip)]
    pub rules: &'static Profile,
    /// `None` where the rules are a loader's.
    #[serde(skip)]
    pub standard: Option<Standard>,
    pub assessment: String,
    /// Those of the rules and of the reviewer together, in order of place.
    pub findings: Vec<Finding>,
    /// The rules that were checked.
    pub checked: Vec<&'static str>,
    /// Why each rule of the checklist passed. Only for that standard.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub grounds: BTreeMap<&'static str, Ground>,
    pub strengths: Vec<String>,
    pub effort: &'static str,
    pub measures: Measures,
    /// Only for the `discovery` standard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Scores>,
    pub reviewer: Option<Reply>,
    pub unmeasured: Unmeasured,
}

impl Report {
    /// What the skill was checked against.
    pub fn against(&self) -> String {
        title(self.rules)
    }

    pub fn with_severity(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(move |finding| finding.severity == severity)
    }

    /// What the reviewer says follows from a finding.
    pub fn impact(&self, finding: &Finding) -> Option<&str> {
        let reply = self.reviewer.as_ref()?;
        reply.impacts.get(&finding.fingerprint).map(String::as_str)
    }
}

fn title(profile: &Profile) -> String {
    let kind = if profile.is_house() {
        "standard"
    } else {
        "profile"
    };
    format!("the {} {kind}", profile.name)
}

/// How much work the findings come to. The manual states the formula.
pub fn effort(findings: &[Finding]) -> &'static str {
    let mut seen = HashSet::new();
    let mut points = 0;
    for finding in findings {
        let is_first_of_rule = seen.insert(finding.rule);
        points += match finding.severity {
            Severity::Error if is_first_of_rule => 3,
            Severity::Warning if is_first_of_rule => 2,
            _ => 1,
        };
    }
    if points == 0 {
        "none"
    } else if points <= LOW_EFFORT {
        "low"
    } else if points <= MEDIUM_EFFORT {
        "medium"
    } else {
        "high"
    }
}

/// How the skill called `name` fared under the rules that were `checked`, in one sentence.
pub fn assessment(name: &str, profile: &Profile, findings: &[Finding], checked: &[&str]) -> String {
    let rules = format!(
        "the {} of {} that were checked",
        count(checked.len(), "rule"),
        title(profile)
    );
    if findings.is_empty() {
        return format!("{name} breaks none of {rules}.");
    }
    let broken: HashSet<&str> = findings.iter().map(|finding| finding.rule).collect();
    format!(
        "{name} breaks {} of {rules}: {}, {} and {}.",
        broken.len(),
        count(Severity::Error.among(findings), "critical issue"),
        count(Severity::Warning.among(findings), "recommendation"),
        count(Severity::Note.among(findings), "minor point")
    )
}

//! What a review gives, and the lines that sum it up.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::grounds::Ground;
use super::measures::Measures;
use super::rating::Rating;
use super::reply::Reply;
use super::scores::Scores;
use super::strengths::Strength;
use crate::check::{Evidence, Finding, Profile, Severity};
use crate::format::count;
use crate::output::Unmeasured;
use crate::standards::Standard;
use crate::standards::rules::wording::DESCRIPTION_VAGUE;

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
    /// The rules of the agent that loads the skill, whose errors and warnings every report has.
    #[serde(skip)]
    pub loader: &'static Profile,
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
    pub strengths: Vec<Strength>,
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

    /// Gaps are left out of the `headings` form's other sections, since it has one for them.
    pub fn with_severity(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        let has_gaps_apart = self.standard == Some(Standard::Headings);
        self.findings.iter().filter(move |finding| {
            finding.severity == severity && !(has_gaps_apart && is_gap(finding))
        })
    }

    /// The reviewer's own word for a finding, or else the one for its severity.
    pub fn rating(&self, finding: &Finding) -> Rating {
        let severities = self.reviewer.as_ref().map(|reply| &reply.severities);
        match severities.and_then(|given| given.get(&finding.fingerprint)) {
            Some(&rating) => rating,
            // A vague description breaks no required pattern, but the skill is picked less.
            None if finding.rule == DESCRIPTION_VAGUE.id && finding.severity == Severity::Error => {
                Rating::High
            }
            None => Rating::of(finding.severity),
        }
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

/// Whether a reviewer found something absent.
pub fn is_gap(finding: &Finding) -> bool {
    finding.rule.starts_with("gap-")
}

/// How the skill fared, in a sentence that counts every finding.
pub fn assessment(report: &Report) -> String {
    let Report { name, findings, .. } = report;
    let (checked, against) = (count(report.checked.len(), "rule"), report.against());
    let loader = title(report.loader);
    if findings.is_empty() {
        let mut sentence =
            format!("{name} breaks none of the {checked} of {against} that were checked");
        if report.standard.is_some() {
            sentence += &format!(", and {loader} has no error or warning for it");
        }
        return sentence + ".";
    }
    let (judged, measured): (Vec<&Finding>, Vec<&Finding>) = findings
        .iter()
        .partition(|finding| finding.evidence == Evidence::Inference);
    let of_loader = measured
        .iter()
        .filter(|finding| finding.profile != report.profile)
        .count();
    let mut sources = Vec::new();
    if measured.len() > of_loader {
        let own = measured.len() - of_loader;
        sources.push(format!("{own} from the {checked} of {against}"));
    }
    if of_loader > 0 {
        sources.push(format!("{of_loader} from {loader}"));
    }
    match judged.iter().filter(|finding| is_gap(finding)).count() {
        _ if judged.is_empty() => {}
        0 => sources.push(format!("{} from the reviewer", judged.len())),
        gaps => sources.push(format!(
            "{} from the reviewer ({})",
            judged.len(),
            count(gaps, "gap")
        )),
    }
    format!(
        "{name} has {}, {} and {}: {}.",
        count(Severity::Error.among(findings), "critical issue"),
        count(Severity::Warning.among(findings), "recommendation"),
        count(Severity::Note.among(findings), "minor point"),
        sources.join(", ")
    )
}

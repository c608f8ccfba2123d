//! Reading a reviewer's reply.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::brief::Brief;
use super::grounds::{Ground, Kind};
use super::rating::Rating;
use super::{Review, citation};
use crate::check::Finding;
use crate::format::{clip, count, thousands};
use crate::syntax::english;
use crate::triggers::cases::Case;

/// How many findings are checked against the files, since each check can read a whole file.
const MOST_FINDINGS: usize = 1000;
/// How many characters of any one text are kept.
const LONGEST_TEXT: usize = 2000;

const REMOVING: &[&str] = &["remove", "delete", "drop", "cut"];
/// What a fix may say around the title of a section.
const AROUND_A_TITLE: &[&str] = &[
    "the", "this", "it", "whole", "entire", "entirely", "section", "heading", "tag", "block",
];

/// What a reviewer said, less the findings that the files do not bear out.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    #[serde(skip)]
    pub findings: Vec<Finding>,
    /// What follows from a finding, by its fingerprint.
    pub impacts: BTreeMap<Box<str>, String>,
    /// How it rated a finding, by its fingerprint.
    pub severities: BTreeMap<Box<str>, Rating>,
    /// The rows of the checklist that it showed to pass.
    #[serde(skip)]
    pub passes: BTreeMap<&'static str, Ground>,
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
            if let Some(mut finding) = citation::check(item, review, brief) {
                if let Some(section) = section_removed_by(&finding, &brief.required) {
                    finding.fix = format!("Shorten {section}, which the standard requires.").into();
                }
                reply.add_finding(finding, item);
            }
        }
        for item in list(&value["passes"]).iter().take(MOST_FINDINGS) {
            reply.add_pass(item, review, brief);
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

    fn add_finding(&mut self, finding: Finding, item: &Value) {
        if let Some(impact) = text(&item["impact"]) {
            self.impacts.insert(finding.fingerprint.clone(), impact);
        }
        if let Some(rating) = rating(item) {
            self.severities.insert(finding.fingerprint.clone(), rating);
        }
        self.findings.push(finding);
    }

    /// A pass needs a quote as a finding does, and a finding for the same row outweighs it.
    fn add_pass(&mut self, item: &Value, review: &Review, brief: &Brief) {
        let mut questions = review.profile.judgments.iter();
        if let Some(row) = questions.find(|question| item["rule"] == question.id)
            && !self.findings.iter().any(|finding| finding.rule == row.id)
            && let Some(detail) = citation::place(item, review, brief)
        {
            let kind = Kind::Judged;
            self.passes.insert(row.id, Ground { kind, detail });
        }
    }
}

/// The one of the `required` sections that the fix says to remove whole.
fn section_removed_by<'a>(finding: &Finding, required: &'a [String]) -> Option<&'a String> {
    let bare = |text: &str| {
        let words = english::words(text).filter(|word| !english::is_any(word, AROUND_A_TITLE));
        Vec::from_iter(words).join(" ").to_lowercase()
    };
    let clause = finding.fix.split(['.', ',', ';', ':', '(']).next()?;
    let (verb, object) = clause.split_once(' ')?;
    let object = [" and ", " since ", " because ", " as ", " or "]
        .iter()
        .fold(object, |rest, word| rest.split(word).next().unwrap_or(rest));
    let mut title = bare(object);
    if title.is_empty() {
        // "Remove this section" speaks of the line that is cited.
        title = bare(&finding.excerpt.as_ref()?.text);
    }
    let section = required.iter().find(|section| bare(section) == title);
    section.filter(|_| english::is_any(verb, REMOVING))
}

/// The `severity` of a finding, if it is a word for one.
pub fn rating(item: &Value) -> Option<Rating> {
    Rating::parse(item["severity"].as_str()?)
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

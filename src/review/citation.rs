//! Checking one of a reviewer's findings against the rule and the place that it cites.

use serde_json::Value;

use super::brief::Brief;
use super::rating::Rating;
use super::{Review, reply};
use crate::check::finding::{Excerpt, Message};
use crate::check::{Evidence, Finding, Profile, Severity};
use crate::fs::paths;
use crate::syntax::text::{self, Locator};
use crate::syntax::{Document, Span};
use crate::{format, standards};

/// A rule or a judgment that a reviewer may cite.
struct StatedRule {
    id: &'static str,
    /// For a finding that the reviewer did not rate.
    severity: Severity,
}

/// `item` as a finding, if it names a stated rule and its quote is at the place given.
pub(super) fn check(item: &Value, review: &Review, brief: &Brief) -> Option<Finding> {
    let profile = review.profile;
    let rule = stated_rule(profile, item["rule"].as_str()?)?;
    let file = cited_file(item["path"].as_str()?, review, brief)?;
    let line = line_number(&item["line"])?;
    let span = find_quote(file, line, item["quote"].as_str()?)?;
    let message = reply::text(&item["message"])?;

    let path = review.show(&file.path);
    let mut locator = Locator::new(&file.text);
    let (_, column) = locator.locate(span.start);
    let (end_line, end_column) = locator.locate_end(&span);
    let excerpt = Excerpt::of(&file.text, &span);
    Some(Finding {
        rule: rule.id,
        severity: reply::rating(item).map_or(rule.severity, Rating::severity),
        evidence: Evidence::Inference,
        fingerprint: format!(
            "{}:1",
            format::digest(&[rule.id, &path, &line.to_string(), &message])
        )
        .into(),
        path: path.into(),
        line,
        column,
        end_line,
        end_column,
        message: Message {
            text: message.into(),
            standard: None,
        },
        fix: reply::text(&item["fix"]).unwrap_or_default().into(),
        fixable: false,
        profile: profile.name,
        excerpt,
    })
}

/// The place that `item` cites, if its quote is there.
pub(super) fn place(item: &Value, review: &Review, brief: &Brief) -> Option<String> {
    let file = cited_file(item["path"].as_str()?, review, brief)?;
    let line = line_number(&item["line"])?;
    find_quote(file, line, item["quote"].as_str()?)?;
    Some(format!("{}:{line}", review.show(&file.path)))
}

/// A judgment, or one of this profile's rules.
fn stated_rule(profile: &Profile, id: &str) -> Option<StatedRule> {
    let profiles = standards::profiles();
    let of_any = profiles.iter().flat_map(|profile| profile.judgments);
    let mut judgments = profile.judgments.iter().chain(of_any);
    if let Some(judgment) = judgments.find(|judgment| judgment.id == id) {
        return Some(StatedRule {
            id: judgment.id,
            severity: judgment.severity,
        });
    }
    let setting = profile
        .settings
        .iter()
        .find(|setting| setting.rule.id == id)?;
    Some(StatedRule {
        id: setting.rule.id,
        severity: setting.severity.min(Severity::Warning),
    })
}

/// The `path` may be from the skill's folder, or from the working directory.
fn cited_file<'a>(path: &str, review: &Review, brief: &'a Brief) -> Option<&'a Document> {
    let path = path.trim_start_matches("./");
    let mut files = brief.files.iter();
    files.find(|file| paths::show(&file.path) == path || review.show(&file.path) == path)
}

/// Some models write a number as text.
fn line_number(value: &Value) -> Option<usize> {
    match value {
        Value::String(text) => text.parse().ok(),
        _ => value.as_u64()?.try_into().ok(),
    }
}

/// The quote must start on that line. It may run on, and white space may differ.
fn find_quote(file: &Document, line: usize, quote: &str) -> Option<Span> {
    let mut lines = text::lines(&file.text, 0..file.text.len());
    let (line_start, source) = lines.nth(line.checked_sub(1)?)?;
    let quote: String = quote.split_whitespace().collect();
    if quote.is_empty() {
        return None;
    }
    let line_end = line_start + source.len();
    let mut squeezed = Squeezed::default();
    squeezed.add(&file.text, line_start..line_end, usize::MAX);
    let on_line = squeezed.text.len();
    squeezed.add(&file.text, line_end..file.text.len(), on_line + quote.len());

    let start = squeezed
        .text
        .find(&quote)
        .filter(|&start| start < on_line)?;
    let last = start + quote.len() - 1;
    Some(squeezed.offsets[start]..squeezed.offsets[last] + 1)
}

/// Text without its white space.
#[derive(Default)]
struct Squeezed {
    text: String,
    /// Where each byte stood in the source.
    offsets: Vec<usize>,
}

impl Squeezed {
    /// Adds `span` of `source`, or as much of it as brings the text to `length` bytes.
    fn add(&mut self, source: &str, span: Span, length: usize) {
        for (at, c) in source[span.clone()].char_indices() {
            if self.text.len() >= length {
                return;
            }
            if !c.is_whitespace() {
                let offset = span.start + at;
                self.text.push(c);
                self.offsets.extend(offset..offset + c.len_utf8());
            }
        }
    }
}

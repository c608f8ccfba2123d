//! What a rule is, and what its check is given and returns.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::example::Example;
use super::finding::Finding;
use super::profile::{Parameter, Profile};
use crate::edit::{Edit, Span};
use crate::skill::{Document, Reader, Skill};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    /// How many of `findings` have this severity.
    pub fn among(self, findings: &[Finding]) -> usize {
        findings.iter().filter(|finding| finding.severity == self).count()
    }
}

impl From<Severity> for &str {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub enum Evidence {
    /// A fact about the files.
    Verified,
    /// A heuristic.
    Pattern,
    /// A reviewer's judgment.
    Inference,
}

impl From<Evidence> for &str {
    fn from(evidence: Evidence) -> Self {
        match evidence {
            Evidence::Verified => "verified",
            Evidence::Pattern => "pattern",
            Evidence::Inference => "inference",
        }
    }
}

/// What must be in order before a rule runs, so that one cause gives one finding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    /// A body in the place and under the name that a loader looks for.
    Folder,
    Text,
    Fields,
    /// English word lists do not judge other languages.
    EnglishDescription,
    EnglishBody,
}

pub struct Rule {
    pub id: &'static str,
    pub summary: &'static str,
    /// The summary's opposite: what is true of a skill that passes.
    pub should_be: &'static str,
    /// Why it matters, and what the check leaves alone.
    pub explanation: &'static str,
    pub source: &'static str,
    pub evidence: Evidence,
    pub needs: Needs,
    pub fires: Example,
    pub passes: Example,
    pub check: fn(&Context<'_>) -> Vec<Hit>,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

pub struct Context<'a> {
    pub skill: &'a Skill<'a>,
    pub body: &'a Document,
    pub profile: &'static Profile,
    pub parameter: Parameter,
    /// Another skill that answers to one of this one's names.
    pub rival: Option<&'a Rival>,
}

pub struct Rival {
    pub name: String,
    pub folder: String,
}

impl Context<'_> {
    pub fn is_claude_code(&self) -> bool {
        self.profile.reader == Reader::ClaudeCode
    }

    /// A hit on a key in the frontmatter, or at the top where there is none.
    pub fn at_key(&self, key: &str, message: impl Into<String>, remedy: impl Into<Cow<'static, str>>) -> Hit {
        let span = self
            .body
            .front
            .pair(key)
            .map_or(0..0, |(key, value)| key.span.start..value.span.end.max(key.span.end));
        Hit::new(self.body, span, message, remedy).about(key)
    }

    /// A hit on the skill as a whole.
    pub fn at_top(&self, message: impl Into<String>, remedy: impl Into<Cow<'static, str>>) -> Hit {
        Hit::new(self.body, 0..0, message, remedy)
    }

    /// What happens to a skill whose frontmatter is not read.
    pub fn without_fields(&self) -> &'static str {
        match self.profile.reader {
            Reader::ClaudeCode => "Claude Code drops every field and lists the first line as the description",
            Reader::Codex => "Codex does not load the skill",
            Reader::Strict => "the skill declares neither name nor description",
            Reader::Tolerant => "a loader that follows the specification rejects the skill",
        }
    }
}

pub enum Mend {
    By(Vec<Edit>),
    /// There is one right edit, but it would change the skill's powers.
    Withheld,
    ByHand,
}

/// One place where a rule is broken.
pub struct Hit {
    /// From the skill's folder.
    pub file: PathBuf,
    pub span: Span,
    pub message: String,
    pub remedy: Cow<'static, str>,
    /// What a baseline knows the hit by. The text of the span, unless that changes too easily.
    pub subject: Option<String>,
    /// The profile's severity is for the worst case of a rule, and this is a milder one.
    pub at_most: Severity,
    /// Set where this case rests on a heuristic, though the rule does not.
    pub is_guess: bool,
    /// The repair, where there is only one right answer.
    pub edits: Vec<Edit>,
}

impl Hit {
    pub fn new(
        document: &Document,
        span: Span,
        message: impl Into<String>,
        remedy: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self { span, ..Self::on(&document.path, message, remedy) }
    }

    /// A hit on a whole file or folder.
    pub fn on(file: &Path, message: impl Into<String>, remedy: impl Into<Cow<'static, str>>) -> Self {
        Self {
            file: file.to_owned(),
            span: 0..0,
            message: message.into(),
            remedy: remedy.into(),
            subject: None,
            at_most: Severity::Error,
            is_guess: false,
            edits: Vec::new(),
        }
    }

    pub fn about(self, subject: impl Into<String>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    pub fn warning_if(self, milder: bool) -> Self {
        Self { at_most: if milder { Severity::Warning } else { self.at_most }, ..self }
    }

    pub fn mended(self, mend: Mend) -> Self {
        match mend {
            Mend::By(edits) => Self { edits, ..self },
            Mend::Withheld => Self {
                remedy: format!(
                    "{} --fix leaves this to you, since it would change what the skill may do.",
                    self.remedy
                )
                .into(),
                ..self
            },
            Mend::ByHand => self,
        }
    }
}

/// Past this many hits of one rule in one skill, a report helps nobody and only costs memory.
pub const HIT_LIMIT: usize = 10_000;

/// Collects up to one hit past the limit, which tells the report that more were left out.
pub fn hits(found: impl IntoIterator<Item = Hit>) -> Vec<Hit> {
    found.into_iter().take(HIT_LIMIT + 1).collect()
}

//! A hit with its rule, severity and place worked out.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use owo_colors::OwoColorize;
use serde::{Serialize, Serializer};

use super::{Evidence, Profile, Rule, Severity};
use crate::output::escape;
use crate::syntax::Span;
use crate::syntax::text::{self, BOM};

/// How far a long line is shown on each side of the place, in bytes.
const REACH: usize = 160;

/// One row of a report.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub evidence: Evidence,
    /// From the working directory.
    pub path: Arc<str>,
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub end_line: usize,
    /// Just past the last character, on `end_line`.
    pub end_column: usize,
    pub message: Message,
    /// What to do about it, in whole sentences.
    pub fix: Cow<'static, str>,
    /// Whether plain `--fix` does that.
    pub fixable: bool,
    pub profile: &'static str,
    /// The same for as long as the fault stands, wherever its line moves.
    pub fingerprint: Box<str>,
    #[serde(skip)]
    pub excerpt: Option<Box<Excerpt>>,
}

impl Finding {
    /// `path:line`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.path, self.line)
    }

    /// The message and the fix together.
    pub fn full_message(&self) -> String {
        format!("{}. {}", self.message, self.fix)
    }

    /// The key that reports sort by.
    pub fn order(&self) -> (&str, usize, usize, &str) {
        (&self.path, self.line, self.column, self.rule)
    }
}

/// What is wrong. It is shown with the house standard that it rests on, if any, so that nobody
/// takes it for a fact about loaders.
#[derive(Clone)]
pub struct Message {
    pub text: Box<str>,
    pub standard: Option<&'static Profile>,
}

impl Message {
    pub fn new(text: &str, rule: &Rule, profile: &'static Profile) -> Self {
        let standard = if profile.is_house_rule(rule) {
            Some(profile)
        } else {
            None
        };
        Self {
            text: text.into(),
            standard,
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)?;
        if let Some(standard) = self.standard {
            write!(out, " (a rule of the {} standard)", standard.name)?;
        }
        Ok(())
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The source line, or the part of it near the place.
#[derive(Clone)]
pub struct Excerpt {
    pub text: Box<str>,
    /// The place, within `text`.
    pub mark: Span,
}

impl Excerpt {
    /// The first line of `span`.
    pub fn of(source: &str, span: &Span) -> Option<Box<Self>> {
        // An empty span at the top stands for the whole file.
        if span.end == 0 {
            return None;
        }
        let marked = source.get(span.clone())?;
        let marked = &marked[..marked.floor_char_boundary(REACH)];
        let length = marked.find(['\r', '\n']).unwrap_or(marked.len());
        let mark = span.start..span.start + length;
        let mut line = text::line_around(source, &mark, REACH);
        if line.start == 0 && mark.start > 0 && source.starts_with(BOM) {
            line.start = BOM.len_utf8();
        }
        // A long line is cut between words.
        if source[..line.start].ends_with(char::is_alphanumeric) {
            line.start += source[line.start..mark.start].find(' ').unwrap_or(0);
        }
        if source[line.end..].starts_with(char::is_alphanumeric)
            && let Some(space) = source[mark.end..line.end].rfind(' ')
        {
            line.end = mark.end + space;
        }
        Some(Box::new(Self {
            mark: mark.start - line.start..mark.end - line.start,
            text: source[line].into(),
        }))
    }

    pub fn marked(&self) -> &str {
        &self.text[self.mark.clone()]
    }
}

impl Finding {
    /// `error[link-broken]`, in the severity's colour.
    pub fn label(&self) -> String {
        let label = format!("{}[{}]", self.severity.name(), self.rule);
        match self.severity {
            Severity::Error => label.red().bold().to_string(),
            Severity::Warning => label.yellow().bold().to_string(),
            Severity::Note => label.cyan().bold().to_string(),
        }
    }

    /// The finding on one line.
    pub fn concise(&self) -> String {
        let path = escape::line(&self.path);
        let message = self.full_message();
        let message = escape::line(&message);
        format!(
            "{path}:{}:{}: {} {message}\n",
            self.line,
            self.column,
            self.label()
        )
    }
}

//! A hit with its rule, severity and place worked out.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::profile::Profile;
use super::rule::{Evidence, Severity};
use crate::edit::Span;
use crate::skill::text::{self, BOM};

/// How far a long line is shown on each side of the place.
const REACH: usize = 160;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub evidence: Evidence,
    pub path: Arc<str>,
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub end_column: usize,
    pub message: Message,
    pub fix: Cow<'static, str>,
    pub fixable: bool,
    pub profile: &'static str,
    /// The same for as long as the fault stands, wherever its line moves.
    pub fingerprint: Box<str>,
    #[serde(skip)]
    pub excerpt: Option<Box<Excerpt>>,
}

impl Finding {
    pub fn place(&self) -> String {
        format!("{}:{}", self.path, self.line)
    }

    pub fn full_message(&self) -> String {
        format!("{}. {}", self.message, self.fix)
    }

    pub fn order(&self) -> (&str, usize, usize, &str) {
        (&self.path, self.line, self.column, self.rule)
    }
}

/// Displayed with the house standard that it rests on, so that nobody takes it for a fact about loaders.
#[derive(Clone)]
pub struct Message {
    pub text: Box<str>,
    pub standard: Option<&'static Profile>,
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)?;
        self.standard.map_or(Ok(()), |standard| write!(out, " (a rule of the {} standard)", standard.name))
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
    pub mark: Span,
}

impl Excerpt {
    /// The first line of `span`. An empty span at the top stands for the whole file, and has no excerpt.
    pub fn of(source: &str, span: &Span) -> Option<Box<Self>> {
        let marked = source.get(span.clone()).filter(|_| span.end > 0)?;
        let marked = &marked[..marked.floor_char_boundary(REACH)];
        let mark = span.start..span.start + marked.find(['\r', '\n']).unwrap_or(marked.len());
        let mut line = text::line_around(source, &mark, REACH);
        if line.start == 0 && mark.start > 0 && source.starts_with(BOM) {
            line.start = BOM.len_utf8();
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

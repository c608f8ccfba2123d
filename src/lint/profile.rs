//! A profile is a table of rule, severity and parameter.

use super::rule::{Rule, Severity};
use crate::skill::Reader;

pub struct Profile {
    pub name: &'static str,
    pub summary: &'static str,
    pub reader: Reader,
    /// Who acts on the skill, as the subject of a sentence.
    pub loader: &'static str,
    /// An authoring standard: its own rules are house style, not facts about a loader.
    pub is_house: bool,
    pub own: &'static [Setting],
    pub shared: &'static [&'static [Setting]],
    /// What the standard asks that only a reader can answer.
    pub judgments: &'static [Judgment],
    pub blind_spots: &'static [&'static str],
}

pub struct Judgment {
    pub id: &'static str,
    pub severity: Severity,
    pub question: &'static str,
}

pub struct Setting {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub parameter: Parameter,
}

/// How a rule that several profiles share differs between them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parameter {
    Usual,
    /// `body-too-long`: this many lines, for a router.
    RouterLimit(usize),
    /// `name-format`: only the length.
    LengthOnly,
    /// `name-format`: no letters outside ASCII.
    AsciiOnly,
    /// `name-mismatch`: byte for byte.
    Exact,
    /// `name-collision`: only a command file that the model may not invoke.
    ManualCommand,
    /// `criteria-unverifiable`: milder for a simple skill.
    ByComplexity,
}

impl Setting {
    pub const fn with(self, parameter: Parameter) -> Self {
        Self { parameter, ..self }
    }
}

pub const fn error(rule: &'static Rule) -> Setting {
    Setting { rule, severity: Severity::Error, parameter: Parameter::Usual }
}

pub const fn warning(rule: &'static Rule) -> Setting {
    Setting { severity: Severity::Warning, ..error(rule) }
}

pub const fn note(rule: &'static Rule) -> Setting {
    Setting { severity: Severity::Note, ..error(rule) }
}

impl Profile {
    /// The profile's own row for a rule stands in for a shared one.
    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> {
        let shared = self.shared.iter().flat_map(|table| table.iter());
        self.own.iter().chain(shared.filter(|it| !self.own.iter().any(|own| std::ptr::eq(own.rule, it.rule))))
    }

    pub fn setting(&self, rule: &Rule) -> Option<&'static Setting> {
        self.settings().find(|setting| setting.rule == rule)
    }

    pub fn has(&self, rule: &Rule) -> bool {
        self.setting(rule).is_some()
    }

    pub fn is_own_rule(&self, rule: &Rule) -> bool {
        self.is_house && self.own.iter().any(|setting| setting.rule == rule)
    }

    pub fn unmeasured(&self) -> impl Iterator<Item = String> {
        let ids: Vec<&str> = self.judgments.iter().map(|judgment| judgment.id).collect();
        let judgments = (!ids.is_empty())
            .then(|| format!("What needs a reader, through `skills review`: {}.", ids.join(", ")));
        self.blind_spots.iter().map(|text| text.to_string()).chain(judgments)
    }
}

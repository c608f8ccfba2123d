//! A profile: the rules that one agent or one standard asks for, each with its severity.

use super::{Check, Rule, Severity};
use crate::agent::{Agent, specification};

/// A named set of rules.
pub struct Profile {
    pub name: &'static str,
    pub summary: &'static str,
    /// Whose reading of a skill the rules judge.
    pub agent: &'static Agent,
    /// In the order in which they run.
    pub settings: Vec<Setting>,
    /// The rules that are house style and not facts about a loader. Empty but for a standard.
    pub house_rules: &'static [Setting],
    /// What a standard asks that only a reader can answer.
    pub judgments: &'static [Judgment],
    /// What no rule of the profile measures, in sentences.
    pub blind_spots: &'static [&'static str],
}

/// A question that a standard puts to a reviewer.
pub struct Judgment {
    pub id: &'static str,
    pub severity: Severity,
    pub question: &'static str,
}

/// One row of a profile.
#[derive(Clone, Copy)]
pub struct Setting {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The rule's own check, unless this profile draws the line elsewhere.
    pub check: Check,
    /// Whether its verdict depends on the agent, so that it runs for each.
    pub is_per_agent: bool,
}

impl Setting {
    pub const fn new(rule: &'static Rule, severity: Severity) -> Self {
        Self {
            rule,
            severity,
            check: rule.check,
            is_per_agent: false,
        }
    }

    pub const fn checked_by(self, check: Check) -> Self {
        Self { check, ..self }
    }
}

pub const fn error(rule: &'static Rule) -> Setting {
    Setting::new(rule, Severity::Error)
}

pub const fn warning(rule: &'static Rule) -> Setting {
    Setting::new(rule, Severity::Warning)
}

pub const fn note(rule: &'static Rule) -> Setting {
    Setting::new(rule, Severity::Note)
}

/// Joins tables of settings. Of two rows for one rule, the first counts.
pub fn join(tables: &[&[Setting]]) -> Vec<Setting> {
    let mut joined: Vec<Setting> = Vec::new();
    for setting in tables.iter().copied().flatten() {
        if !joined.iter().any(|earlier| earlier.rule == setting.rule) {
            joined.push(*setting);
        }
    }
    joined
}

impl Profile {
    pub fn setting(&self, rule: &Rule) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.rule == rule)
    }

    pub fn has(&self, rule: &Rule) -> bool {
        self.setting(rule).is_some()
    }

    /// Whether this is an authoring standard.
    pub fn is_house(&self) -> bool {
        !self.house_rules.is_empty()
    }

    /// Whether this is `portable`, where an error needs a real agent that loses the skill.
    pub fn is_portable(&self) -> bool {
        *self.agent == specification::ANY_LOADER && !self.is_house()
    }

    pub fn is_house_rule(&self, rule: &Rule) -> bool {
        self.house_rules.iter().any(|setting| setting.rule == rule)
    }

    /// What a run of this profile leaves open, in sentences.
    pub fn unmeasured(&self) -> Vec<String> {
        let mut sentences: Vec<String> = self
            .blind_spots
            .iter()
            .map(|spot| spot.to_string())
            .collect();
        if !self.judgments.is_empty() {
            let ids: Vec<&str> = self.judgments.iter().map(|judgment| judgment.id).collect();
            let ids = ids.join(", ");
            sentences.push(format!(
                "What needs a reader, through `skills review`: {ids}."
            ));
        }
        sentences
    }
}

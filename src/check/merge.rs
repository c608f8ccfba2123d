//! One cause gives one finding, however many agents it hits.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;

use super::profile::Setting;
use super::{Hit, Profile, Severity};
use crate::agent::CauseKind;
use crate::syntax::Span;

/// A hit, with the row and the profile that first raised it.
pub struct Raised {
    pub setting: &'static Setting,
    pub profile: &'static Profile,
    pub severity: Severity,
    pub hit: Hit,
    /// The rules under which other agents report the same cause. An allowance for any covers it.
    pub other_rules: Vec<&'static str>,
}

/// What two hits have in common if they have one cause.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    /// Something is wrong with the field at this offset, which agents may call by different rules.
    Field(usize),
    Kind(CauseKind, usize),
    Place(&'static str, PathBuf, Span, Option<String>),
}

impl Raised {
    pub fn new(setting: &'static Setting, profile: &'static Profile, hit: Hit) -> Self {
        let severity = setting.severity.min(hit.at_most);
        Self {
            setting,
            profile,
            severity,
            hit,
            other_rules: Vec::new(),
        }
    }

    fn identity(&self) -> Identity {
        use CauseKind::{
            BadName, LongDescription, MissingDescription, MissingName, RepeatedKey, WrongType,
        };
        let Hit {
            file,
            span,
            subject,
            ..
        } = &self.hit;
        match self.hit.cause {
            Some(WrongType | MissingName | BadName | MissingDescription | LongDescription)
                if !span.is_empty() =>
            {
                Identity::Field(span.start)
            }
            Some(RepeatedKey) => Identity::Kind(RepeatedKey, span.start),
            Some(kind) => Identity::Kind(kind, 0),
            None => Identity::Place(
                self.setting.rule.id,
                file.clone(),
                span.clone(),
                subject.clone(),
            ),
        }
    }

    /// The rule and the fingerprint stay this one's. The words are those of the first loss.
    fn absorb(&mut self, other: Self) {
        self.severity = self.severity.max(other.severity);
        self.other_rules.push(other.setting.rule.id);
        let (own, other) = (&mut self.hit, other.hit);
        if other.is_loss() && !own.is_loss() {
            own.message = other.message;
            own.remedy = other.remedy;
            own.fix = own.fix.take().or(other.fix);
        } else if own.cause == Some(CauseKind::ManualOnly) && !own.remedy.contains(&*other.remedy) {
            // Each agent has a switch of its own.
            own.remedy = format!("{} {}", own.remedy, other.remedy).into();
        }
        for effect in other.effects {
            if !own
                .effects
                .iter()
                .any(|earlier| earlier.agent == effect.agent)
            {
                own.effects.push(effect);
            }
        }
    }
}

/// Adds the hits of a later view of the skill to those of the earlier ones.
pub fn add_view(raised: &mut Vec<Raised>, later: Vec<Raised>) {
    if raised.is_empty() || later.is_empty() {
        raised.extend(later);
        return;
    }
    let mut earlier = HashMap::new();
    for (index, one) in raised.iter().enumerate() {
        if let Entry::Vacant(entry) = earlier.entry(one.identity()) {
            entry.insert(index);
        }
    }
    for one in later {
        match earlier.get(&one.identity()) {
            Some(&index) => raised[index].absorb(one),
            None => raised.push(one),
        }
    }
}

//! Which kinds of rule a skill is in a state to be judged by.

use std::cell::OnceCell;

use super::Needs;
use crate::agent::CauseKind;
use crate::resolve::Fate;
use crate::syntax::english;
use crate::syntax::frontmatter::FrontmatterError;
use crate::workspace::Item;

/// Answers what rules need of one skill. A text's language is worked out once, if a rule asks.
pub struct Readiness<'a> {
    item: &'a Item<'a>,
    fate: &'a Fate,
    description_is_english: OnceCell<bool>,
    body_is_english: OnceCell<bool>,
}

impl<'a> Readiness<'a> {
    pub fn new(item: &'a Item<'a>, fate: &'a Fate) -> Self {
        Self {
            item,
            fate,
            description_is_english: OnceCell::new(),
            body_is_english: OnceCell::new(),
        }
    }

    pub fn allows(&self, needs: Needs) -> bool {
        let body = &self.item.body;
        match needs {
            Needs::Nothing => true,
            // These have no frontmatter, and a rule finds nothing in JSON that did not parse.
            _ if !self.item.kind().is_markdown() => true,
            Needs::Folder => self.fate.is_skill(),
            Needs::Text => self.allows(Needs::Folder) && body.is_legible(),
            Needs::Fields => {
                // A command needs no frontmatter, and then has no fields.
                let is_bare_command = self.item.location.is_command()
                    && matches!(body.front.error, Some(FrontmatterError::Missing));
                self.allows(Needs::Text)
                    && (body.front.is_read() || is_bare_command)
                    && body.front.early_closer.is_none()
            }
            Needs::EnglishDescription => {
                self.allows(Needs::Fields) && self.has_english_description()
            }
            Needs::EnglishBody => self.allows(Needs::Text) && self.has_english_body(),
        }
    }

    fn has_english_description(&self) -> bool {
        let Some(text) = self.item.field("description") else {
            return false;
        };
        *self
            .description_is_english
            .get_or_init(|| english::is_english(text))
    }

    fn has_english_body(&self) -> bool {
        *self
            .body_is_english
            .get_or_init(|| english::is_english_body(&self.item.body))
    }

    /// Why rules were passed over, where no finding says so.
    pub fn left_out(&self) -> Vec<&'static str> {
        let mut reasons = Vec::new();
        if self.fate.is_due_to(CauseKind::Nested) {
            reasons.push("it is inside another skill, so it was taken for an example");
        }
        if self.fate.is_due_to(CauseKind::UnusualYaml) {
            reasons.push(
                "it may not load, since the agents differ on a YAML tag or a control character",
            );
        }
        if self.description_is_english.get() == Some(&false) {
            reasons.push("the description is not in English, so word lists did not judge it");
        }
        if self.body_is_english.get() == Some(&false) {
            reasons.push("the body is not in English, so word lists did not judge it");
        }
        reasons
    }
}

//! What a rule's check returns.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::{Change, Fix, Severity};
use crate::agent::{Agent, CauseKind};
use crate::format;
use crate::syntax::edit::Edit;
use crate::syntax::{Document, Span};
use crate::workspace::{Item, Kind};

/// Past this many hits of one rule in one skill, a report helps nobody and only costs memory.
pub const HIT_LIMIT: usize = 10_000;

/// One place where a rule is broken.
pub struct Hit {
    /// From the item's folder, or whole for a file that the item does not carry.
    pub file: PathBuf,
    pub span: Span,
    /// What is wrong. The `effects` are put after it.
    pub message: String,
    pub effects: Vec<Effect>,
    /// Set where it affects loading, so that other agents' hits for it are known to be the same.
    pub cause: Option<CauseKind>,
    pub remedy: Cow<'static, str>,
    /// What a baseline knows the hit by. The text of the span, unless that changes too easily.
    pub subject: Option<String>,
    /// The profile's severity is for the worst case of a rule, and this may be a milder one.
    pub at_most: Severity,
    /// Set where this case rests on a heuristic, though the rule does not.
    pub is_guess: bool,
    /// What `--fix` does, where there is only one right answer.
    pub fix: Option<Fix>,
}

/// What follows from a hit in one agent.
pub struct Effect {
    pub agent: &'static Agent,
    /// A predicate in the singular: "drops the earlier value".
    pub does: Cow<'static, str>,
    /// Whether that costs the agent the skill.
    pub is_loss: bool,
}

impl Hit {
    pub fn new(
        document: &Document,
        span: Span,
        message: impl Into<String>,
        remedy: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self {
            span,
            ..Self::on(&document.path, message, remedy)
        }
    }

    /// A hit on a whole file or folder.
    pub fn on(
        file: &Path,
        message: impl Into<String>,
        remedy: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self {
            file: file.to_owned(),
            span: 0..0,
            message: message.into(),
            effects: Vec::new(),
            cause: None,
            remedy: remedy.into(),
            subject: None,
            at_most: Severity::Error,
            is_guess: false,
            fix: None,
        }
    }

    /// Sets what a baseline knows the hit by.
    pub fn about(mut self, subject: impl Into<String>) -> Self {
        self.subject = Some(subject.into());
        self
    }

    pub fn because(mut self, cause: CauseKind) -> Self {
        self.cause = Some(cause);
        self
    }

    /// Adds what `agent` then does, short of losing the skill.
    pub fn so(mut self, agent: &'static Agent, does: impl Into<Cow<'static, str>>) -> Self {
        self.effects.push(Effect {
            agent,
            does: does.into(),
            is_loss: false,
        });
        self
    }

    /// Adds that `agent` loses the skill, in the words of what it then does.
    pub fn lost_in(mut self, agent: &'static Agent, does: impl Into<Cow<'static, str>>) -> Self {
        self.effects.push(Effect {
            agent,
            does: does.into(),
            is_loss: true,
        });
        self
    }

    pub fn is_loss(&self) -> bool {
        self.effects.iter().any(|effect| effect.is_loss)
    }

    /// The message, and then each effect with the agents that have it. Losses come first.
    pub fn sentence(&self) -> String {
        let mut effects: Vec<&Effect> = self.effects.iter().collect();
        effects.sort_by_key(|effect| !effect.is_loss);
        let mut clauses = Vec::new();
        while let Some(&first) = effects.first() {
            let alike = effects.extract_if(.., |effect| effect.does == first.does);
            let agents: Vec<&str> = alike.map(|effect| effect.agent.name).collect();
            clauses.push(clause(&agents, &first.does));
        }
        if clauses.is_empty() {
            return self.message.clone();
        }
        format!("{}, so {}", self.message, clauses.join("; "))
    }

    /// Makes the hit a warning at most, if it is a `milder` case of its rule.
    pub fn warning_if(mut self, milder: bool) -> Self {
        if milder {
            self.at_most = self.at_most.min(Severity::Warning);
        }
        self
    }

    /// Makes the hit a note, if it is a `harmless` case of its rule. What is harmless may be
    /// meant, so it loses any fix that it has so far.
    pub fn note_if(mut self, harmless: bool) -> Self {
        if harmless {
            self.fix = None;
            self.at_most = Severity::Note;
        }
        self
    }

    /// Makes the hit a warning at most, unless some agent loses the skill by it.
    pub fn warning_unless_lost(self) -> Self {
        let is_loaded = !self.is_loss();
        self.warning_if(is_loaded)
    }

    /// Adds `edits` of the hit's own file to its fix.
    pub fn with_edits(self, edits: impl IntoIterator<Item = Edit>) -> Self {
        let file = self.file.clone();
        self.with_changes(
            edits
                .into_iter()
                .map(|edit| Change::Edit(file.clone(), edit)),
        )
    }

    /// Adds `changes` of any files to its fix.
    pub fn with_changes(mut self, changes: impl IntoIterator<Item = Change>) -> Self {
        for change in changes {
            let fix = self.fix.get_or_insert(Fix {
                changes: Vec::new(),
                is_safe: true,
            });
            fix.changes.push(change);
        }
        self
    }

    /// Leaves its fix to `--unsafe-fixes`, if that `is_unsure` to be what the author meant.
    pub fn unsafe_if(mut self, is_unsure: bool) -> Self {
        if let Some(fix) = &mut self.fix {
            fix.is_safe &= !is_unsure;
        }
        self
    }
}

/// The predicate, with its first verb in the plural if there are several agents.
fn clause(agents: &[&str], does: &str) -> String {
    let (verb, rest) = does.split_once(' ').unwrap_or((does, ""));
    let verb = match verb {
        _ if agents.len() == 1 => verb,
        "does" => "do",
        "reaches" => "reach",
        _ => verb.trim_end_matches('s'),
    };
    format!("{} {verb} {rest}", format::list(agents))
}

/// For a habit that is reported once: its first hit, whose fix mends the others too.
pub fn first_with_all_fixes(found: Vec<Hit>) -> Option<Hit> {
    let mut found = found.into_iter();
    let first = found.next()?;
    if first.fix.is_none() {
        return Some(first);
    }
    let add = |hit: Hit, fix: Fix| hit.with_changes(fix.changes).unsafe_if(!fix.is_safe);
    Some(found.filter_map(|other| other.fix).fold(first, add))
}

/// A page outside every skill may be a record or a draft, so what has no fix is a note there.
pub fn milder_in_page(item: &Item<'_>, found: Vec<Hit>) -> Vec<Hit> {
    let soften = |hit: Hit| {
        let is_idle = item.kind() == Kind::Page && hit.fix.is_none();
        hit.note_if(is_idle)
    };
    found.into_iter().map(soften).collect()
}

/// Collects up to one hit past the limit, which tells the report that more were left out.
pub fn hits(found: impl IntoIterator<Item = Hit>) -> Vec<Hit> {
    found.into_iter().take(HIT_LIMIT + 1).collect()
}

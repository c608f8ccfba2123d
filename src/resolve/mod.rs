//! What an agent does with a candidate: its [`Fate`]. Verbs read that, and none works it out again.
//!
//! A skill's place and content decide the first part, which is the same on every machine: [`fate`].
//! Rivals, settings and the budget of one machine decide the rest: [`Survey`].

mod candidate;
mod content;
mod contents;
mod copies;
mod listing;
mod locked;
pub mod names;
mod outdated;
mod placement;
mod resolved;
mod spelling;
mod strays;
mod survey;
mod text_links;

use std::path::Path;

pub use self::copies::Namesakes;
pub use self::outdated::Outdated;
pub use self::placement::misplacement;
pub use self::resolved::{Listing, Resolved};
pub use self::spelling::Spelling;
pub use self::survey::Survey;
use crate::agent::{Cause, CauseKind, Place};
use crate::syntax::Document;
use crate::workspace::{Item, Kind};

/// What one agent does with one skill.
#[derive(Clone, Debug)]
pub enum Fate {
    /// It is offered to the model.
    Listed,
    /// It is offered without its description.
    NameOnly(Cause),
    /// It is loaded, but not offered.
    Hidden(Cause),
    /// Another skill takes its place.
    Shadowed(Cause),
    /// A setting switches it off.
    Disabled(Cause),
    /// The listing has no room even for its name.
    Dropped(Cause),
    /// For each of these causes, of which there is at least one.
    NotLoaded(Vec<Cause>),
    /// It is past what we can judge.
    Unknown(Cause),
}

impl Fate {
    /// As records spell it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Listed => "listed",
            Self::NameOnly(_) => "name-only",
            Self::Hidden(_) => "hidden",
            Self::Shadowed(_) => "shadowed",
            Self::Disabled(_) => "disabled",
            Self::Dropped(_) => "dropped",
            Self::NotLoaded(_) => "not-loaded",
            Self::Unknown(_) => "unknown",
        }
    }

    /// Why the skill is not simply listed. The first is the one to deal with first.
    pub fn causes(&self) -> &[Cause] {
        match self {
            Self::Listed => &[],
            Self::NotLoaded(causes) => causes,
            Self::NameOnly(cause)
            | Self::Hidden(cause)
            | Self::Shadowed(cause)
            | Self::Disabled(cause)
            | Self::Dropped(cause)
            | Self::Unknown(cause) => std::slice::from_ref(cause),
        }
    }

    /// Turns each offset in the `body` into its line, for use after the text is gone.
    fn locate(&mut self, path: &Path, body: &Document) {
        let causes = match self {
            Self::NotLoaded(causes) => causes.as_mut_slice(),
            Self::Hidden(cause) | Self::Unknown(cause) => std::slice::from_mut(cause),
            _ => return,
        };
        for cause in causes {
            if let Place::Body(span) = &cause.place {
                let line = Some(body.line_of(span.start));
                cause.place = Place::in_file(path.to_owned(), line);
            }
        }
    }

    pub fn cause(&self) -> Option<&Cause> {
        self.causes().first()
    }

    pub fn is_due_to(&self, kind: CauseKind) -> bool {
        self.causes().iter().any(|cause| cause.kind == kind)
    }

    /// Whether the model is told of the skill.
    pub fn is_offered(&self) -> bool {
        matches!(self, Self::Listed | Self::NameOnly(_))
    }

    /// Whether the agent takes the file for a skill at all, be it one that it loses.
    pub fn is_skill(&self) -> bool {
        !self.is_due_to(CauseKind::Misnamed) && !self.is_due_to(CauseKind::Nested)
    }
}

/// The fate of an item in the agent that read it, by its own place and content.
pub fn fate(item: &Item<'_>) -> Fate {
    if item.kind() == Kind::Subagent {
        return content::subagent_fate(&item.body, item.location.plugin().is_some());
    }
    if !matches!(item.kind(), Kind::Skill | Kind::Command) {
        return Fate::Listed;
    }
    let source = item.source();
    let fields = (item.agent.fields)(&source);
    let misplaced = misplacement(item.files(), item.agent, item.location);
    content::fate(item.agent, &source, &fields, misplaced)
}

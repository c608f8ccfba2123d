//! Where a text names a file, a skill or a subagent. Nothing here knows whether that is there.
//!
//! A [`Document`] finds its own once, for every rule that asks.

mod calls;
mod paths;

use std::cell::OnceCell;

pub use self::calls::{Call, CallForm, commands_named};
pub use self::paths::{after_variable, ends_path, is_path_character, last_parts};
use super::{Document, Span};

/// What one document names.
#[derive(Default)]
pub(super) struct References {
    paths: OnceCell<Vec<Span>>,
    calls: OnceCell<Vec<Call>>,
}

impl Document {
    /// Each word below the frontmatter that may be a path or a file's name, in order.
    pub fn paths(&self) -> &[Span] {
        self.references.paths.get_or_init(|| paths::find(self))
    }

    /// Those that have a folder in them.
    pub fn paths_with_folder(&self) -> impl Iterator<Item = Span> {
        self.paths()
            .iter()
            .filter(|span| self.slice(span).contains('/'))
            .cloned()
    }

    /// Each place that may name a skill, a command or a subagent, in order.
    pub fn calls(&self) -> &[Call] {
        self.references.calls.get_or_init(|| calls::find(self))
    }
}

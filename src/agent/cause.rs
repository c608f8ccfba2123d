//! Why an agent does not simply offer a skill.

use std::path::{Path, PathBuf};

use crate::syntax::Span;

/// What decides a skill's fate, and what to do about it.
#[derive(Clone, Debug)]
pub struct Cause {
    pub kind: CauseKind,
    /// A clause: "it is inside another skill".
    pub reason: String,
    /// In whole sentences.
    pub fix: String,
    pub place: Place,
}

/// Where a [`Cause`] stands.
#[derive(Clone, Debug)]
pub enum Place {
    /// In the skill's own body. An empty span at the top is the file as a whole.
    Body(Span),
    /// In another file, such as the settings or a rival skill.
    File {
        path: PathBuf,
        line: Option<usize>,
        /// Empty at the top where only the line is known.
        span: Span,
    },
    /// In the environment, or in the agent itself.
    Nowhere,
}

impl Place {
    /// A line of a file, or the whole of it.
    pub fn in_file(path: PathBuf, line: Option<usize>) -> Self {
        Self::File {
            path,
            line,
            span: 0..0,
        }
    }

    /// The file, if it is another than the skill's own body.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File { path, .. } => Some(path),
            Self::Body(_) | Self::Nowhere => None,
        }
    }
}

/// The kinds of [`Cause`], by which a lint rule knows its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CauseKind {
    // Where the file is.
    /// The agent does not look in that folder.
    FolderNotRead,
    /// The body is not a folder's `SKILL.md`.
    Misnamed,
    /// It is inside another skill.
    Nested,
    TooDeep,
    /// The agent's search passes its folder over.
    Skipped,
    /// `SKILL.md` itself is a link.
    LinkedBody,
    ReservedName,
    /// The link that would lead the agent to it is a text file.
    LinkLeftAsText,
    /// A lock file names it, and it is not there.
    Missing,

    // What the file holds.
    /// It cannot be read, or is past one of our limits.
    Unreadable,
    /// It is past the agent's own limit.
    TooLarge,
    Encoding,
    Bom,
    /// The frontmatter is missing, misplaced or invalid.
    Frontmatter,
    /// YAML on which the agents' parsers differ, and which we do not model.
    UnusualYaml,
    RepeatedKey,
    WrongType,
    MissingName,
    BadName,
    MissingDescription,
    LongDescription,
    /// It is loaded, but has no text of its own to be listed with.
    Undescribed,
    /// Its author keeps it from the model.
    ManualOnly,
    /// It is offered once the agent has read a file that its `paths` match.
    WaitsForPaths,

    // The rest of the machine.
    /// Another skill has its name.
    NameTaken,
    /// The same, where either may be the one that is kept.
    NameContested,
    /// The same file is loaded under another name.
    SameFile,
    /// Another skill has its name, and the same files.
    SameText,
    /// A setting or a variable asks for it.
    Setting,
    /// A plugin that is switched on cannot be loaded.
    BrokenPlugin,
    /// A settings or plugin file cannot be used.
    InvalidFile,
    /// The same, where the agent then does not start.
    CannotStart,
    /// It depends on whether the user trusts the folder.
    Trust,
    /// The listing has no room left.
    Budget,
    /// The agent lists no skill's description.
    NoDescriptions,
}

impl Cause {
    /// A cause that lies in the skill's body as a whole.
    pub fn new(kind: CauseKind, reason: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            kind,
            reason: reason.into(),
            fix: fix.into(),
            place: Place::Body(0..0),
        }
    }

    pub fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    pub fn fixed_by(self, fix: impl Into<String>) -> Self {
        let fix = fix.into();
        Self { fix, ..self }
    }

    pub fn in_file(self, path: impl Into<PathBuf>) -> Self {
        self.at(Place::in_file(path.into(), None))
    }

    /// An environment variable that has the `effect` given, as a predicate.
    pub fn variable(name: &str, effect: &str) -> Self {
        let reason = format!("the variable {name} {effect}");
        Self::new(CauseKind::Setting, reason, format!("Unset {name}.")).at(Place::Nowhere)
    }
}

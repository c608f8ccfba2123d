//! What is remembered of one conversation. These types are the stored format.
//!
//! A field that is left out when it is `None` may be absent from what an earlier release stored.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::body::{Content, Stamp, Version, identity};
use crate::format;
use crate::fs::Files;

/// The number of the stored format.
pub const FORMAT: u32 = 1;
/// A conversation's id is cut to this many characters.
const SESSION_LIMIT: usize = 200;
/// Past this many bytes of text, the bodies at a conversation's start are kept as digests alone.
const TEXT_BUDGET: usize = 32 << 20;

/// The skills that one conversation has invoked. Small, since every prompt reads it.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Conversation {
    /// See [`FORMAT`].
    pub version: u32,
    pub session: String,
    pub project: PathBuf,
    pub held: Vec<Held>,
    pub awaited: Vec<Awaited>,
    /// Invoked names that map to no file.
    pub unwatched: BTreeSet<String>,
    /// How many bytes of the transcript have been searched.
    pub transcript_read: u64,
}

/// A body whose text the conversation holds.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Held {
    /// The name that it was invoked by.
    pub name: String,
    pub path: PathBuf,
    pub loaded: Loaded,
    /// The last version that the conversation was given, by the client or by us.
    pub told: Version,
    /// When we last gave a notice of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub told_at: Option<SystemTime>,
    /// The file as it was when it last matched `told`.
    pub stamp: Option<Stamp>,
    /// Matched by name alone. The transcript can overrule it.
    pub guessed: bool,
    /// The file behind `path`, where the client is known to have loaded that very file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loaded_from: Option<PathBuf>,
}

/// What the client may have loaded, and so may attach again after a compaction.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "[Version; 2]", into = "[Version; 2]")]
pub struct Loaded {
    /// The client may go on serving the text that it read first.
    pub first: Version,
    /// The file at the latest invocation.
    pub latest: Version,
}

/// An invocation that the transcript has yet to show.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Awaited {
    pub name: String,
    pub at: SystemTime,
    /// After this many more prompts, the transcript is no longer searched for it.
    pub prompts_left: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<String>,
    /// The id of the tool call or the prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
}

/// The texts that a diff may need. Large, so a prompt reads it only when something has changed.
#[derive(Default, Serialize, Deserialize)]
pub struct Bodies {
    /// Each body as it was when the conversation began.
    pub start: BTreeMap<PathBuf, Version>,
    pub texts: BTreeMap<Version, String>,
    /// Whether this differs from what is stored.
    #[serde(skip)]
    pub is_changed: bool,
}

impl Conversation {
    pub fn new(session: &str, project: PathBuf) -> Self {
        Self {
            version: FORMAT,
            session: format::clip(session, SESSION_LIMIT),
            project,
            ..Self::default()
        }
    }

    /// Whether a prompt has nothing to do: no invocation is awaited, and no held file was touched.
    pub fn is_at_rest(&self) -> bool {
        self.awaited.is_empty() && self.held.iter().all(Held::is_untouched)
    }
}

impl Held {
    /// Whether the model may be given the file's text. It has had that of a file which it loaded.
    pub fn may_quote(&self, files: &dyn Files) -> bool {
        files.may_quote(&self.path) || self.loaded_from == Some(identity(&self.path))
    }

    fn is_untouched(&self) -> bool {
        self.stamp == Some(Stamp::of(&self.path))
    }
}

impl Loaded {
    /// For when the transcript has shown what was loaded.
    pub fn only(version: Version) -> Self {
        Self {
            first: version.clone(),
            latest: version,
        }
    }
}

impl From<[Version; 2]> for Loaded {
    fn from([first, latest]: [Version; 2]) -> Self {
        Self { first, latest }
    }
}

impl From<Loaded> for [Version; 2] {
    fn from(loaded: Loaded) -> Self {
        [loaded.first, loaded.latest]
    }
}

impl Bodies {
    /// Records the files at `paths`, for a conversation that begins now.
    pub fn at_start(paths: Vec<PathBuf>, files: &dyn Files) -> Self {
        let mut bodies = Self {
            is_changed: true,
            ..Self::default()
        };
        let mut size = 0;
        for path in paths {
            let content = Content::read(&path);
            let Content::Text(text) = &content else {
                continue;
            };
            size += text.len();
            let version = bodies.keep_if(size <= TEXT_BUDGET && files.may_quote(&path), &content);
            bodies.start.insert(path, version);
        }
        bodies
    }

    /// Keeps the text only if it is `wanted`. A later diff would quote it.
    pub fn keep_if(&mut self, wanted: bool, content: &Content) -> Version {
        if wanted {
            self.keep(content)
        } else {
            content.version()
        }
    }

    /// Keeps the text, for a later diff.
    pub fn keep(&mut self, content: &Content) -> Version {
        let version = content.version();
        if let Content::Text(text) = content
            && !self.texts.contains_key(&version)
        {
            self.texts.insert(version.clone(), text.clone());
            self.is_changed = true;
        }
        version
    }
}

//! What the transcript adds to a conversation's holdings: which file was loaded, and which text.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::body::{Content, Stamp, Version, identity, is_same_file};
use super::corpora::{SkillName, declares_name, has_folder};
use super::given::{Given, Verdict};
use super::pattern::Doubt;
use super::state::{Awaited, Bodies, Conversation, Held, Loaded};
use crate::agent::claude_code::hooks::Event;
use crate::agent::claude_code::template::Values;
use crate::agent::claude_code::transcript::{self, Load};
use crate::fs::{Files, paths};
use crate::workspace::BODY;

/// Where each file is among a conversation's held bodies, by its [`identity`].
type Positions = HashMap<PathBuf, usize>;

/// One load, with what its invocation adds if the hook saw that.
struct Served<'a> {
    name: String,
    path: PathBuf,
    may_quote: bool,
    given: Given<'a>,
    at: Option<SystemTime>,
}

impl Conversation {
    /// Holds each skill that the transcript has gained since it was last read, as last loaded.
    pub fn read_transcript(&mut self, event: &Event, bodies: &mut Bodies, files: &dyn Files) {
        let mut latest = BTreeMap::new();
        for load in self.new_loads(event) {
            latest.insert(load.folder.clone(), load);
        }
        if latest.is_empty() {
            return;
        }
        let mut positions = self.positions();
        for load in latest.values() {
            self.take_load(load, &mut positions, bodies, files);
        }
    }

    fn positions(&self) -> Positions {
        let mut positions = Positions::new();
        for (index, held) in self.held.iter().enumerate() {
            positions.entry(identity(&held.path)).or_insert(index);
        }
        positions
    }

    /// Passes over what the transcript holds so far.
    pub fn skip_transcript(&mut self, event: &Event) {
        self.new_loads(event);
    }

    fn new_loads(&mut self, event: &Event) -> Vec<Load> {
        match &event.transcript {
            Some(path) => transcript::loads(path, &mut self.transcript_read),
            None => Vec::new(),
        }
    }

    fn take_load(
        &mut self,
        load: &Load,
        positions: &mut Positions,
        bodies: &mut Bodies,
        files: &dyn Files,
    ) {
        let path = load.folder.join(BODY);
        let mut name = paths::last_name(&load.folder);
        let mut invocation = None;
        if let Some(index) = self.awaiting(load, &path) {
            name.clone_from(&self.awaited[index].name);
            let count = self.held.len();
            self.drop_guesses(&name, &path);
            if self.held.len() < count {
                *positions = self.positions();
            }
            // The load of an earlier call leaves this one still to come.
            if self.awaited[index].may_have_caused(load) {
                invocation = Some(self.awaited.remove(index));
            }
        }
        let project = self.project.clone();
        let values = Values {
            arguments: invocation
                .as_ref()
                .and_then(|call| call.arguments.as_deref()),
            skill_folder: &load.folder,
            project: &project,
        };
        let served = Served {
            name,
            may_quote: files.may_quote(&path),
            path,
            given: Given {
                text: &load.text,
                values,
            },
            at: invocation.as_ref().map(|call| call.at).or(load.at),
        };
        let position = positions
            .entry(identity(&served.path))
            .or_insert(self.held.len());
        match self.held.get_mut(*position) {
            Some(held) => served.correct(held, bodies),
            None => self.held.push(served.into_held(bodies)),
        }
    }

    /// The index of the awaited invocation that loaded `body`. Of two names that end alike, the
    /// one that has no other file comes first. A deleted body may be known by its call alone.
    fn awaiting(&self, load: &Load, body: &Path) -> Option<usize> {
        let mut by_name = Vec::new();
        let mut by_call = Vec::new();
        for (index, awaited) in self.awaited.iter().enumerate() {
            if answers_to(body, &awaited.name) {
                by_name.push(index);
            }
            if load.call.is_some() && awaited.call == load.call {
                by_call.push(index);
            }
        }
        if let Some(index) = by_name.iter().find(|index| by_call.contains(index)) {
            return Some(*index);
        }
        by_name.sort_by_key(|&index| self.has_other_file(&self.awaited[index].name, body));
        by_call.first().or(by_name.first()).copied()
    }

    fn has_other_file(&self, name: &str, body: &Path) -> bool {
        self.held
            .iter()
            .any(|held| held.name == name && !is_same_file(&held.path, body))
    }

    /// Forgets the other files that `name` was thought to mean.
    fn drop_guesses(&mut self, name: &str, body: &Path) {
        self.unwatched.remove(name);
        self.held.retain(|held| {
            let is_guess = held.name == name && held.guessed;
            !is_guess || is_same_file(&held.path, body)
        });
    }
}

impl Awaited {
    fn may_have_caused(&self, load: &Load) -> bool {
        self.call.is_none() || load.call.is_none() || self.call == load.call
    }
}

impl Served<'_> {
    fn into_held(self, bodies: &mut Bodies) -> Held {
        let version = self.version_by_file(bodies);
        Held {
            name: self.name,
            path: self.path,
            loaded: Loaded::only(version.clone()),
            told: version,
            told_at: None,
            stamp: None,
            guessed: false,
            loaded_from: None,
        }
    }

    /// The client may serve an old text even after a notice has given the new one.
    fn correct(&self, held: &mut Held, bodies: &mut Bodies) {
        held.guessed = false;
        // The client's own path, so that a link on it is seen when it is pointed elsewhere.
        held.path.clone_from(&self.path);
        let may_be_first = self.may_be(&held.loaded.first, bodies);
        if self.may_be(&held.told, bodies) {
            // A compaction attaches the latest load, so an older text no longer counts.
            if !may_be_first {
                held.loaded = Loaded::only(held.told.clone());
            }
            return;
        }
        let version = if may_be_first {
            held.loaded.first.clone()
        } else {
            self.version_by_file(bodies)
        };
        held.loaded = Loaded::only(version.clone());
        let was_told_since = held.told_at.is_some() && held.told_at >= self.at;
        if !was_told_since {
            held.told = version;
            held.stamp = None;
        }
    }

    fn may_be(&self, version: &Version, bodies: &Bodies) -> bool {
        let Some(text) = bodies.texts.get(version) else {
            return false;
        };
        self.given.compare(text, Doubt::Lenient) != Verdict::Different
    }

    /// The version that was served, worked out from the file as it is now.
    fn version_by_file(&self, bodies: &mut Bodies) -> Version {
        let Content::Text(current) = Content::read(&self.path) else {
            return bodies.keep(&Content::Text(self.given.text.trim().to_owned()));
        };
        let is_written_since = self.at.is_some_and(|at| Stamp::of(&self.path).is_after(at));
        let doubt = if is_written_since {
            Doubt::Strict
        } else {
            Doubt::Lenient
        };
        let text = match self.given.compare(&current, doubt) {
            Verdict::Different => self.given.as_file(&current),
            Verdict::Inconclusive if is_written_since => return Version::unknown(),
            Verdict::Inconclusive | Verdict::Same => current,
        };
        bodies.keep_if(self.may_quote, &Content::Text(text))
    }
}

/// Whether invoking `name` could have loaded `body`.
fn answers_to(body: &Path, name: &str) -> bool {
    let skill = SkillName::parse(name).skill;
    has_folder(body, skill) || has_folder(body, name) || declares_name(body, skill)
}

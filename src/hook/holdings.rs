//! Working out which files a conversation holds the text of.
//!
//! An invocation is first matched by name, then awaited until the transcript shows its load.

use std::path::Path;
use std::time::SystemTime;

use super::body::{Content, identity, is_same_file};
use super::corpora::{Candidate, Corpora};
use super::state::{Awaited, Bodies, Conversation, Held, Loaded};
use crate::agent::claude_code::hooks::{Event, EventKind, Invocation};
use crate::fs::Files;

/// The client writes its transcript a little after the event.
const PROMPTS_TO_WAIT: u8 = 3;
/// For a skill invoked again, which the client often answers with no load at all.
const PROMPTS_TO_WAIT_AGAIN: u8 = 1;

impl Conversation {
    /// Brings the holdings up to date with one event.
    pub fn follow(
        &mut self,
        event: &Event,
        corpora: &Corpora,
        bodies: &mut Bodies,
        files: &dyn Files,
    ) {
        if let EventKind::Invoked(invocation) = &event.kind {
            self.await_load(invocation);
            self.hold_by_name(&invocation.name, corpora, bodies, files);
        }
        if event.transcript.is_none() {
            self.awaited.clear();
        }
        if !self.awaited.is_empty() {
            self.read_transcript(event, bodies, files);
        }
        match event.kind {
            EventKind::Prompted => self.count_prompt(),
            EventKind::Compacted => self.forget_notices(),
            _ => {}
        }
    }

    fn count_prompt(&mut self) {
        for awaited in &mut self.awaited {
            awaited.prompts_left = awaited.prompts_left.saturating_sub(1);
        }
        self.awaited.retain(|awaited| awaited.prompts_left > 0);
    }

    fn hold_by_name(
        &mut self,
        name: &str,
        corpora: &Corpora,
        bodies: &mut Bodies,
        files: &dyn Files,
    ) {
        let mut candidates = self.held_as(name);
        if candidates.is_empty() {
            candidates = corpora.candidates(name, bodies);
        }
        if candidates.is_empty() {
            self.unwatched.insert(name.to_owned());
        }
        for candidate in candidates {
            self.hold_candidate(name, candidate, bodies, files);
        }
    }

    /// A skill that is already held is awaited too, since the client may serve an older text.
    fn await_load(&mut self, invocation: &Invocation) {
        let earlier = self.held_as(&invocation.name);
        let is_repeat = earlier.iter().any(|held| !held.guessed);
        self.awaited
            .retain(|awaited| awaited.name != invocation.name);
        self.awaited.push(Awaited {
            name: invocation.name.clone(),
            at: SystemTime::now(),
            prompts_left: if is_repeat {
                PROMPTS_TO_WAIT_AGAIN
            } else {
                PROMPTS_TO_WAIT
            },
            arguments: invocation.arguments.clone(),
            call: invocation.call.clone(),
        });
    }

    /// The bodies that an earlier invocation of `name` led to.
    fn held_as(&self, name: &str) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for held in &self.held {
            if held.name == name {
                candidates.push(Candidate {
                    path: held.path.clone(),
                    guessed: held.guessed,
                    is_served: false,
                });
            }
        }
        candidates
    }

    fn held_at(&mut self, path: &Path) -> Option<&mut Held> {
        self.held
            .iter_mut()
            .find(|held| is_same_file(&held.path, path))
    }

    fn hold_candidate(
        &mut self,
        name: &str,
        candidate: Candidate,
        bodies: &mut Bodies,
        files: &dyn Files,
    ) {
        let content = Content::read(&candidate.path);
        // A file that is as it was at the start is what the client serves, whenever it read it.
        let is_loaded =
            candidate.is_served && bodies.start.get(&candidate.path) == Some(&content.version());
        let latest = bodies.keep_if(is_loaded || files.may_quote(&candidate.path), &content);
        if let Some(held) = self.held_at(&candidate.path) {
            held.loaded.latest = latest;
            return;
        }
        // The client may serve the text that it read when the conversation began.
        let first = bodies.start.get(&candidate.path).unwrap_or(&latest).clone();
        self.held.push(Held {
            name: name.to_owned(),
            loaded_from: is_loaded.then(|| identity(&candidate.path)),
            path: candidate.path,
            told: first.clone(),
            told_at: None,
            loaded: Loaded { first, latest },
            stamp: None,
            guessed: candidate.guessed,
        });
    }
}

//! `skills hook`: telling a conversation what its `edits` broke, and that a body it holds has changed.
//!
//! Each event is a new process. For the bodies, it reads the conversation's `state`, brings its
//! `holdings` up to date, gives a `notice` of what changed, and saves the state again.

mod body;
mod call;
pub mod command;
mod corpora;
mod edits;
mod entries;
mod frame;
mod given;
mod holdings;
mod loads;
mod notice;
mod pattern;
mod program;
mod route;
mod settings;
mod state;
mod status;
mod store;
mod subscriptions;

use std::path::PathBuf;

use self::corpora::Corpora;
use self::state::{Bodies, Conversation};
use self::store::Store;
use crate::agent::claude_code::hooks::{Event, EventKind};
use crate::exit::Answer;
use crate::git::Checkout;
use crate::machine::Machine;

/// Answers one event. `extra_corpora` are the folders that `--corpus` named.
fn handle(event: &Event, machine: &Machine, extra_corpora: &[PathBuf]) -> Answer<()> {
    let store = Store::of(machine)?;
    let folder = store.folder(event);
    // The path of nearly every prompt: no lock, no body read, nothing written.
    if event.kind == EventKind::Prompted
        && let Some(conversation) = folder.conversation()
        && conversation.is_at_rest()
    {
        return Ok(());
    }

    let _lock = folder.lock().map_err(|error| folder.unwritable(&error))?;
    let (stored, stored_bodies) = match event.kind {
        EventKind::Cleared => (None, None),
        _ => (folder.conversation(), folder.bodies()),
    };
    let is_new = stored.is_none();
    let mut conversation =
        stored.unwrap_or_else(|| Conversation::new(&event.session, event.project(machine)));
    let corpora = Corpora::of(machine, &conversation.project, extra_corpora);
    let files = Checkout::new(machine).unpacked_in(&conversation.project);
    let mut bodies = stored_bodies.unwrap_or_else(|| Bodies::at_start(corpora.bodies(), &files));

    match event.kind {
        EventKind::Started => {}
        EventKind::Cleared => conversation.skip_transcript(event),
        EventKind::Resumed => conversation.read_transcript(event, &mut bodies, &files),
        // It was under way before its state existed: a late install, or damage.
        _ if is_new => conversation.read_transcript(event, &mut bodies, &files),
        _ => {}
    }
    conversation.follow(event, &corpora, &mut bodies, &files);

    // The notice goes out before it is saved as told, so a kill can repeat one but never lose one.
    if let Some(notice) = conversation.take_notice(&mut bodies, &files)
        && frame::notice(&event.name, &notice).is_err()
    {
        return Ok(());
    }
    let saved = folder.save(&conversation, &bodies);
    saved.map_err(|error| folder.unwritable(&error))?;
    if is_new {
        store.prune();
    }
    Ok(())
}

//! Telling the agent which errors and warnings its own tool call caused.
//!
//! When a conversation starts, each of its `roots` is checked, and a `ledger` keeps the `faults`
//! with a `watch` on the files that they rest on. After a call, what has changed gets a new
//! `survey`. Of the findings that are new, `changes` picks the call's own for the `notice`.

mod changes;
mod faults;
mod items;
mod ledger;
mod mentions;
mod notice;
mod roots;
mod survey;
mod tool_call;
mod watch;

use self::ledger::Ledger;
use self::tool_call::Action;
pub use self::tool_call::ToolEvent;
use super::body::identity;
use super::store::Store;
use super::{entries, frame};
use crate::agent::claude_code::hooks::{Event, EventKind};
use crate::exit::Answer;
use crate::machine::Machine;

/// Answers the event that follows a tool call.
pub fn after_call(machine: &Machine, event: &ToolEvent) -> Answer<()> {
    let store = Store::of(machine)?;
    let mut ledgers = Vec::new();
    // The roots are in order, so two hooks never wait for each other's locks.
    for root in roots::around(machine, &event.project, &event.cwd, &event.action) {
        let folder = store.folder_for_edits(&event.session, &root);
        let mut ledger = Ledger::open(machine, root, folder)?;
        ledger.follow(&event.action);
        ledgers.push(ledger);
    }

    let mut caused = Vec::new();
    for ledger in &ledgers {
        caused.extend(ledger.caused.iter().map(|finding| (&*ledger.root, finding)));
    }
    // The notice goes out before it is saved as told, so a kill can repeat one but never lose one.
    if let Some(notice) = notice::of(caused, &identity(&event.cwd))
        && frame::notice(&event.name, &notice).is_err()
    {
        return Ok(());
    }
    for ledger in &mut ledgers {
        ledger
            .save()
            .map_err(|error| ledger.folder.unwritable(&error))?;
    }
    Ok(())
}

/// Takes in what happened while the agent was not at work, so that it is not put down to the next
/// call. A failure is left for that call to report: it would void the reply to this event.
pub fn between_turns(machine: &Machine, event: &Event) {
    let is_start = match event.kind {
        EventKind::Started | EventKind::Resumed | EventKind::Cleared => true,
        EventKind::Compacted | EventKind::Prompted => false,
        EventKind::Invoked(_) => return,
    };
    let Ok(store) = Store::of(machine) else {
        return;
    };
    if is_start && entries::leave_out_edits(machine) {
        return;
    }
    let project = event.project(machine);
    let cwd = event.cwd.as_ref().unwrap_or(&project);
    for root in roots::around(machine, &project, cwd, &Action::Waited) {
        let folder = store.folder_for_edits(&event.session, &root);
        if (is_start || Ledger::exists(&folder))
            && let Ok(mut ledger) = Ledger::open(machine, root, folder)
        {
            if is_start {
                ledger.begin(&Action::Waited);
            } else {
                ledger.follow(&Action::Waited);
            }
            let _ = ledger.save();
        }
    }
}

/// Why no edit can be checked in the working directory, as a clause.
pub fn obstacle(machine: &Machine) -> Option<String> {
    let starts = roots::starts(machine, &machine.cwd);
    let refusal = survey::search(machine, &machine.cwd, &starts).err()?;
    Some(refusal.reason)
}

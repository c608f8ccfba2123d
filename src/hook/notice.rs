//! What the model is told: facts, never orders, within the client's limit.

use std::time::SystemTime;

use super::body::{Content, Stamp, Version};
use super::state::{Bodies, Conversation, Held, Loaded};
use crate::agent::claude_code::hooks::CONTEXT_LIMIT;
use crate::agent::utf16_length;
use crate::fs::{Files, NOT_QUOTED, paths};
use crate::syntax::edit;

/// Kept free for the line that counts the changes which did not fit.
const LAST_LINE_ROOM: usize = 200;
/// How many unchanged lines stand on each side of a change.
const CONTEXT_LINES: usize = 2;
const TOO_LONG: &str = " The changed lines do not fit here; the file has the current text.\n";

/// A held body that is not as the conversation last had it.
struct Change<'a> {
    held: &'a mut Held,
    now: Version,
    /// Names the skill and its file. Always given.
    headline: String,
    /// What follows the headline, if there is room.
    detail: String,
}

impl Change<'_> {
    /// The detail, or what stands for it if that is shorter.
    fn short_detail(&self) -> &str {
        if utf16_length(&self.detail) <= utf16_length(TOO_LONG) {
            &self.detail
        } else {
            TOO_LONG
        }
    }
}

impl Conversation {
    /// The notice of every change, if there is one. Each that it names is marked as told.
    pub fn take_notice(&mut self, bodies: &mut Bodies, files: &dyn Files) -> Option<String> {
        let mut changes = Vec::new();
        for held in &mut self.held {
            changes.extend(find_change(held, bodies, files));
        }
        if changes.is_empty() {
            return None;
        }
        Some(tell(changes))
    }

    /// A compaction drops our notices, and attaches the text that the client loaded.
    pub fn forget_notices(&mut self) {
        for held in &mut self.held {
            let Loaded { first, latest } = held.loaded.clone();
            // Either may be the one attached, so take one that differs from the file.
            let now = Content::read(&held.path).version();
            held.told = if first == now { latest } else { first };
            held.stamp = None;
        }
    }
}

/// Paths come before any diff. A change whose path finds no room waits for the next event.
fn tell(changes: Vec<Change<'_>>) -> String {
    let mut room = CONTEXT_LIMIT - LAST_LINE_ROOM;
    let mut named = Vec::new();
    let mut waiting = 0;
    for change in changes {
        let shortest = utf16_length(&change.headline) + utf16_length(change.short_detail());
        if shortest <= room {
            room -= shortest;
            named.push(change);
        } else {
            waiting += 1;
        }
    }

    let mut notice = String::new();
    for change in named {
        notice += &change.headline;
        let extra = utf16_length(&change.detail) - utf16_length(change.short_detail());
        if extra <= room {
            room -= extra;
            notice += &change.detail;
        } else {
            notice += TOO_LONG;
        }
        change.held.told = change.now;
        change.held.told_at = Some(SystemTime::now());
    }
    if waiting > 0 {
        notice += &format!("{waiting} more skills that this conversation loaded have changed too.");
    }
    notice.trim_end().to_owned()
}

/// Compares the file with what was last told, and renews the stamp if they agree.
fn find_change<'a>(
    held: &'a mut Held,
    bodies: &mut Bodies,
    files: &dyn Files,
) -> Option<Change<'a>> {
    let stamp = Stamp::of(&held.path);
    let looked_at = SystemTime::now();
    if held.stamp == Some(stamp) {
        return None;
    }
    held.stamp = None;
    let content = Content::read(&held.path);
    let may_quote = held.may_quote(files);
    let now = bodies.keep_if(may_quote, &content);
    if now == held.told {
        // A file this fresh could change again and keep its stamp.
        if stamp.is_before(looked_at) {
            held.stamp = Some(stamp);
        }
        return None;
    }
    Some(Change {
        headline: headline(held, &content),
        detail: if may_quote {
            detail(bodies.texts.get(&held.told), &content)
        } else {
            format!(" It is {NOT_QUOTED}.\n")
        },
        held,
        now,
    })
}

fn headline(held: &Held, content: &Content) -> String {
    let name = &held.name;
    let path = paths::show(&held.path);
    match content {
        Content::Text(_) if held.told == Version::unknown() => format!(
            "The skill {name} at {path} was written after this conversation loaded it, and the \
             transcript does not show what changed, if anything."
        ),
        Content::Text(_) => format!(
            "The skill {name} at {path} now differs from the text that this conversation may hold."
        ),
        Content::Absent => format!(
            "The skill {name} was loaded in this conversation, and its file {path} no longer \
             exists."
        ),
        Content::Unreadable(cause) => format!(
            "The skill {name} was loaded in this conversation, and its file {path} now cannot be \
             read: {cause}."
        ),
    }
}

fn detail(told: Option<&String>, content: &Content) -> String {
    let Content::Text(current) = content else {
        return "\n".to_owned();
    };
    let Some(told) = told else {
        return format!(" Its current text is:\n{current}\n");
    };
    let lines = edit::line_diff(told, current)
        .unified_diff()
        .context_radius(CONTEXT_LINES)
        .missing_newline_hint(false)
        .to_string();
    format!(" Lines with - are gone, and lines with + are current:\n{lines}\n")
}

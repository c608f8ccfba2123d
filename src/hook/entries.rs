//! Finding, adding and removing our entries in a settings file, which has this shape:
//!
//! ```json
//! {"hooks": {"EVENT": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]}}
//! ```
//!
//! An event has a list of groups, and a group has a list of entries.

use std::collections::BTreeSet;

use jsonc_parser::cst::{CstArray, CstInputValue, CstObject};
use jsonc_parser::json;
use serde_json::Value;

use super::call::Call;
use super::settings::{self, Settings};
use super::subscriptions;
use crate::agent::claude_code::firing::{Firing, Handler};
use crate::agent::claude_code::hooks::Subscription;
use crate::exit::Answer;
use crate::machine::Machine;

/// One entry that runs our hook.
pub struct Entry {
    pub command: String,
    pub call: Call,
    node: CstObject,
    group: CstObject,
}

/// Whether `entries` fire each time that the hook needs them to.
pub fn firing(entries: &[Entry], subscription: &Subscription) -> Firing {
    let handlers: Vec<Handler> = entries.iter().map(Entry::handler).collect();
    Firing::of(&handlers, subscription)
}

/// Whether nothing is known to keep the entries of `settings` from firing after every tool call.
pub fn follow_edits(machine: &Machine, settings: &Settings) -> bool {
    subscriptions::FOR_EDITS.iter().all(|subscription| {
        let entries = find(machine, settings, subscription.event);
        !matches!(firing(&entries, subscription), Firing::Blocked(_))
    })
}

/// Whether the hook is installed here, and only with entries that follow no edits.
pub fn leave_out_edits(machine: &Machine) -> bool {
    let files = settings::all_files(machine).into_iter();
    let mut installed: Vec<Settings> = files.flat_map(Settings::open).collect();
    installed.retain(|settings| !find(machine, settings, subscriptions::START).is_empty());
    !installed.is_empty()
        && !installed
            .iter()
            .any(|settings| follow_edits(machine, settings))
}

/// Our entries under one event.
pub fn find(machine: &Machine, settings: &Settings, event: &str) -> Vec<Entry> {
    let events = settings.top.object_value("hooks");
    match events.and_then(|events| events.array_value(event)) {
        Some(groups) => ours_in(machine, &groups),
        None => Vec::new(),
    }
}

/// Makes each event that the hook needs run `command`. Where our entries may not fire, one new
/// group takes their place; a matcher is never edited, since other hooks may stand under it.
/// An entry that the user has built on is neither edited nor removed.
pub fn install(machine: &Machine, settings: &Settings, command: &str) -> Answer<()> {
    let Some(events) = settings.top.object_value_or_create("hooks") else {
        return Err(settings.refusal("has a `hooks` that is not an object"));
    };
    for subscription in subscriptions::all() {
        let event = subscription.event;
        let Some(groups) = events.array_value_or_create(event) else {
            return Err(settings.refusal(&format!("has a `hooks.{event}` that is not a list")));
        };
        let mut entries = ours_in(machine, &groups);
        let fires = firing(&entries, subscription) == Firing::Always;
        entries.retain(|entry| !entry.is_customised());
        if fires {
            for entry in entries {
                entry.set_command(command);
            }
        } else {
            groups.append(new_group(subscription, command, &entries));
            for entry in entries {
                entry.remove();
            }
        }
    }
    Ok(())
}

/// A group, an event or `hooks` itself goes too, if our entry was all that it held.
/// Gives what is left of the commands that held more than the hook.
pub fn uninstall(machine: &Machine, settings: &Settings) -> BTreeSet<String> {
    let mut remainders = BTreeSet::new();
    let Some(hooks) = settings.top.get("hooks") else {
        return remainders;
    };
    let Some(events) = hooks.object_value() else {
        return remainders;
    };
    let had_events = !events.properties().is_empty();
    for event in events.properties() {
        let Some(groups) = event.array_value() else {
            continue;
        };
        let had_groups = !groups.elements().is_empty();
        for entry in ours_in(machine, &groups) {
            if let Some(remainder) = &entry.call.remainder {
                entry.set_command(remainder);
                remainders.insert(remainder.clone());
            } else {
                entry.remove();
            }
        }
        if had_groups && groups.elements().is_empty() {
            event.remove();
        }
    }
    if had_events && events.properties().is_empty() {
        hooks.remove();
    }
    remainders
}

impl Entry {
    /// `None` if `node` does not run our hook. With `args`, the client starts it with no shell.
    fn read(machine: &Machine, node: CstObject, group: &CstObject) -> Option<Self> {
        let fields = as_json(&node);
        let command = fields["command"].as_str()?.to_owned();
        let call = match fields.get("args") {
            Some(arguments) => {
                let mut words: Vec<String> = serde_json::from_value(arguments.clone()).ok()?;
                words.insert(0, command.clone());
                Call::of_words(machine, words)?
            }
            None => Call::in_shell(machine, &command)?,
        };
        Some(Self {
            command,
            call,
            node,
            group: group.clone(),
        })
    }

    /// Whether writing a new command would undo something that the user did.
    pub fn is_customised(&self) -> bool {
        self.call.remainder.is_some() || self.node.get("args").is_some()
    }

    fn handler(&self) -> Handler {
        Handler {
            matcher: as_json(&self.group).get("matcher").cloned(),
            fields: as_json(&self.node),
        }
    }

    fn set_command(&self, command: &str) {
        if self.command != command
            && let Some(written) = self.node.get("command")
        {
            written.set_value(command.into());
        }
    }

    /// Its group goes too, if that is then empty and has no key of the user's.
    fn remove(self) {
        self.node.remove();
        let left = self.group.array_value("hooks");
        let is_empty = left.is_some_and(|left| left.elements().is_empty());
        let usual_keys = 1 + usize::from(self.group.get("matcher").is_some());
        if is_empty && self.group.properties().len() == usual_keys {
            self.group.remove();
        }
    }
}

/// Its entry inherits the keys of those that it replaces, but for any that keep it from firing.
fn new_group(subscription: &Subscription, command: &str, replaced: &[Entry]) -> CstInputValue {
    let mut fields = vec![
        ("type".to_owned(), "command".into()),
        ("command".to_owned(), command.into()),
    ];
    for property in replaced.iter().flat_map(|entry| entry.node.properties()) {
        if let (Some(key), Some(value)) = (property.decoded_name(), property.value())
            && fields.iter().all(|(taken, _)| *taken != key)
            && lets_fire(subscription, &key, &as_json(&value))
        {
            // A number is the one kind of value whose text the editor writes as it is.
            fields.push((key, CstInputValue::Number(value.to_string())));
        }
    }
    let entry = CstInputValue::Object(fields);
    match subscription.matcher {
        Some(matcher) => json!({ "matcher": matcher, "hooks": [entry] }),
        None => json!({ "hooks": [entry] }),
    }
}

fn lets_fire(subscription: &Subscription, key: &str, value: &Value) -> bool {
    let handler = Handler {
        matcher: None,
        fields: serde_json::json!({ "type": "command", key: value }),
    };
    Firing::of(&[handler], subscription) == Firing::Always
}

fn ours_in(machine: &Machine, groups: &CstArray) -> Vec<Entry> {
    let mut entries = Vec::new();
    for group in objects_in(groups) {
        let Some(nodes) = group.array_value("hooks") else {
            continue;
        };
        for node in objects_in(&nodes) {
            entries.extend(Entry::read(machine, node, &group));
        }
    }
    entries
}

fn objects_in(list: &CstArray) -> Vec<CstObject> {
    let elements = list.elements();
    elements
        .iter()
        .filter_map(|element| element.as_object())
        .collect()
}

/// The whole file is known to parse.
fn as_json(node: &impl ToString) -> Value {
    serde_json::from_str(&node.to_string()).unwrap_or_default()
}

//! `skills hook status`: what is installed, and what each conversation holds.

use std::path::Path;
use std::time::SystemTime;

use serde::Serialize;

use super::body::Content;
use super::settings::{self, Settings};
use super::state::Conversation;
use super::store::Store;
use super::{edits, entries, program, subscriptions};
use crate::agent::claude_code::firing::Firing;
use crate::exit::{Answer, Refusal};
use crate::fs::paths;
use crate::machine::Machine;
use crate::output::Unmeasured;

/// How many conversations are shown.
const MOST_RECENT: usize = 5;
const UNMEASURED: &str = "Hooks that a plugin or a managed policy installs, whether a policy \
    switches hooks off, and whether a bad value under a rarely used key voids a settings file.";

/// The report, and its JSON record.
#[derive(Serialize)]
pub struct Status {
    pub root: String,
    pub installed: Vec<Installed>,
    pub warnings: Vec<String>,
    /// The folder in which conversations are kept.
    pub state: String,
    /// The newest first.
    pub conversations: Vec<Holding>,
    pub unmeasured: Unmeasured,
}

/// A settings file that runs the hook.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Installed {
    pub path: String,
    pub command: String,
    /// Those on which nothing is known to keep it from firing.
    pub events: Vec<&'static str>,
    /// Whether it runs after every tool call, and so tells the agent what its edits broke.
    pub follows_edits: bool,
}

/// The skills that one conversation has invoked.
#[derive(Serialize)]
pub struct Holding {
    pub session: String,
    pub held: Vec<HeldBody>,
    /// Invoked names that map to no file.
    pub unwatched: Vec<String>,
}

/// A body whose text a conversation holds.
#[derive(Serialize)]
pub struct HeldBody {
    pub name: String,
    pub path: String,
    /// The file has changed, and the conversation has not been told yet.
    pub stale: bool,
    /// The file is gone, or cannot be read.
    #[serde(skip)]
    pub is_lost: bool,
}

/// A conversation, with when its state was last written.
struct Stored {
    conversation: Conversation,
    last_used: Option<SystemTime>,
}

impl Status {
    /// Shows the conversations whose id starts with `session`, or else those of this project.
    pub fn gather(machine: &Machine, session: Option<&str>) -> Answer<Self> {
        let store = Store::of(machine)?;
        let mut status = Self {
            root: paths::show(&machine.cwd),
            installed: Vec::new(),
            warnings: Vec::new(),
            state: paths::show(&store.path),
            conversations: Vec::new(),
            unmeasured: Unmeasured::new(&[UNMEASURED], Vec::new()),
        };
        for file in settings::all_files(machine) {
            match Settings::open(file) {
                Ok(settings) => status.add_settings(machine, &settings),
                Err(refusal) => status.warnings.push(refusal.reason),
            }
        }
        status.warnings.extend(status.warning_on_edits(machine));
        status.warnings.extend(settings::switched_off(machine));

        let found = newest_first(&store, session, &machine.cwd);
        if let Some(id) = session
            && found.is_empty()
        {
            return Err(Refusal::new(
                format!("no conversation with the id `{id}` is on record"),
                "Without --session, the latest are shown.",
            ));
        }
        if found.len() > MOST_RECENT {
            let older = found.len() - MOST_RECENT;
            let note = format!("{older} older conversations; --session ID shows one.");
            status.unmeasured.push(note);
        }
        for stored in found.into_iter().take(MOST_RECENT) {
            status
                .conversations
                .push(Holding::of(stored.conversation, &machine.cwd));
        }
        Ok(status)
    }

    /// Why the hook, though it is installed, does not tell the agent what its edits broke.
    fn warning_on_edits(&self, machine: &Machine) -> Option<String> {
        let first = self.installed.first()?;
        if self.installed.iter().any(|file| file.follows_edits) {
            let cause = edits::obstacle(machine)?;
            return Some(format!("No edit is checked here, since {cause}."));
        }
        let is_users =
            settings::user_file(machine).is_ok_and(|user| paths::show(user) == first.path);
        Some(format!(
            "The agent is not told what its edits broke, since {} does not run the hook after \
             every tool call. Running `skills hook install{}` again adds this.",
            first.path,
            if is_users { " --user" } else { "" }
        ))
    }

    fn add_settings(&mut self, machine: &Machine, settings: &Settings) {
        let path = paths::show(&settings.path);
        let mut command = None;
        let mut events = Vec::new();
        let mut warnings = Vec::new();
        for subscription in subscriptions::all() {
            let event = subscription.event;
            let entries = entries::find(machine, settings, event);
            if let Some(entry) = entries.last() {
                command.get_or_insert_with(|| entry.command.clone());
            }
            for entry in &entries {
                // The user's shell may set PATH or change folder first.
                if entry.is_customised() {
                    self.unmeasured.push(format!(
                        "Whether `{}` in {path} passes {event} to the hook, and its reply back.",
                        entry.command
                    ));
                } else if let Some(warning) = program::warning(machine, &entry.call.words)
                    && !warnings.contains(&warning)
                {
                    warnings.push(warning);
                }
            }
            let mut firing = entries::firing(&entries, subscription);
            // What only the edits need has one warning of its own.
            if matches!(firing, Firing::Blocked(_)) {
                let Some(narrower) = subscriptions::for_bodies(event) else {
                    continue;
                };
                firing = entries::firing(&entries, narrower);
            }
            match firing {
                Firing::Always => events.push(event),
                Firing::Unknown(matcher) => {
                    events.push(event);
                    self.unmeasured.push(format!(
                        "Whether the matcher `{matcher}` in {path} lets the hook run on {event}. \
                         `skills hook install` makes sure."
                    ));
                }
                Firing::Blocked(cause) => warnings.push(format!(
                    "{path} does not run the hook on {event} each time it should: {cause}. \
                     Run `skills hook install` again."
                )),
            }
        }
        let Some(command) = command else {
            return;
        };
        self.warnings.extend(settings.ignored());
        self.warnings.extend(warnings);
        self.installed.push(Installed {
            path,
            command,
            events,
            follows_edits: entries::follow_edits(machine, settings),
        });
    }
}

fn newest_first(store: &Store, session: Option<&str>, cwd: &Path) -> Vec<Stored> {
    let mut found = Vec::new();
    for folder in store.folders() {
        let Some(conversation) = folder.conversation() else {
            continue;
        };
        let project = &conversation.project;
        let is_wanted = match session {
            Some(id) => conversation.session.starts_with(id),
            None => cwd.starts_with(project) || project.starts_with(cwd),
        };
        if is_wanted {
            let last_used = folder.last_used();
            found.push(Stored {
                conversation,
                last_used,
            });
        }
    }
    found.sort_by(|a, b| {
        let by_session = a.conversation.session.cmp(&b.conversation.session);
        b.last_used.cmp(&a.last_used).then(by_session)
    });
    found
}

impl Holding {
    fn of(conversation: Conversation, cwd: &Path) -> Self {
        let mut bodies = Vec::new();
        for held in conversation.held {
            let content = Content::read(&held.path);
            bodies.push(HeldBody {
                stale: content.version() != held.told,
                is_lost: !matches!(content, Content::Text(_)),
                path: paths::show(held.path.strip_prefix(cwd).unwrap_or(&held.path)),
                name: held.name,
            });
        }
        Self {
            session: conversation.session,
            held: bodies,
            unwatched: conversation.unwatched.into_iter().collect(),
        }
    }
}

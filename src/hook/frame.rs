//! What `skills hook` and its subcommands print.

use std::io;

use super::status::{Holding, Status};
use crate::agent::claude_code::hooks;
use crate::output::{self, Frame, Mark, Stream, Unmeasured, escape};

/// The reply that gives `text` to the model.
pub fn notice(event: &str, text: &str) -> io::Result<()> {
    output::json(&hooks::reply(event, text))
}

/// The report of `install` or `uninstall`.
pub fn edited(title: &str, outcome: &str, warnings: &[String]) -> io::Result<()> {
    let mut frame = Frame::new(Stream::Out, title);
    frame.line(Mark::Information, outcome);
    for warning in warnings {
        frame.line(Mark::Warning, warning);
    }
    frame.print()
}

pub fn status(status: &Status) -> io::Result<()> {
    let mut frame = Frame::new(Stream::Out, "skills hook status");
    installed_section(&mut frame, status);
    for conversation in &status.conversations {
        conversation_section(&mut frame, conversation);
    }
    frame.section("State");
    frame.item(&status.state);
    if status.conversations.is_empty() {
        frame.item("No conversation in this project is on record.");
    }
    frame.section(&Unmeasured::headline(
        "what a plugin or a managed policy does to hooks",
    ));
    for text in &status.unmeasured.particular {
        frame.item(text);
    }
    frame.print()
}

fn installed_section(frame: &mut Frame, status: &Status) {
    frame.section("Installed");
    for installed in &status.installed {
        let text = format!("{} runs `{}`", installed.path, installed.command);
        frame.line(Mark::Information, &text);
        frame.item(&installed.events.join(", "));
    }
    if status.installed.is_empty() {
        let text = "The hook is not installed. `skills hook install` adds it.";
        frame.line(Mark::Warning, text);
    }
    for warning in &status.warnings {
        frame.line(Mark::Warning, warning);
    }
}

fn conversation_section(frame: &mut Frame, conversation: &Holding) {
    frame.section(&format!(
        "Conversation {}",
        escape::line(&conversation.session)
    ));
    for held in &conversation.held {
        let (mark, state) = if held.stale {
            (Mark::Warning, "changed, not yet told")
        } else if held.is_lost {
            (Mark::Warning, "gone or unreadable, and told so")
        } else {
            (Mark::Information, "current")
        };
        frame.line(mark, &format!("{}: {state}: {}", held.name, held.path));
    }
    for name in &conversation.unwatched {
        let text = format!("{name}: unwatched: it maps to no file");
        frame.line(Mark::Warning, &text);
    }
    if conversation.held.is_empty() && conversation.unwatched.is_empty() {
        frame.item("No skill has been invoked.");
    }
}

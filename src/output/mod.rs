//! The only code that prints.

pub mod audit;
pub mod ci;
pub mod drift;
pub mod escape;
mod frame;
pub mod hook;
pub mod lint;
pub mod list;
pub mod matches;
pub mod review;
pub mod rules;
mod stream;

use std::cell::Cell;
use std::io;
use std::time::Duration;

use owo_colors::OwoColorize;

pub use self::frame::coloured_diff;
pub use self::stream::{Stream, json};
use crate::exit::Refusal;

/// Help, the version, or what is wrong with the arguments.
pub fn usage(error: &clap::Error) -> io::Result<()> {
    error.print()
}

pub fn refusal(refusal: &Refusal) -> io::Result<()> {
    let width = Stream::Err.width();
    let reason = stream::wrap(&escape::line(&refusal.reason), width, &format!("{} ", "✗".red()), "  ");
    Stream::Err.print(&(reason + &stream::wrap(&escape::line(&refusal.remedy), width, "  ", "  ")))
}

/// On stderr: one line that counts the seconds on a terminal, and a line each half minute elsewhere.
pub fn reviewer_progress() -> impl Fn(Option<Duration>) {
    let (on_terminal, last) = (Stream::Err.width().is_some(), Cell::new(None));
    move |waited| {
        let seconds =
            waited.map(|waited| if on_terminal { waited.as_secs() } else { waited.as_secs() / 30 * 30 });
        let text = match seconds {
            _ if last.replace(seconds) == seconds => return,
            Some(seconds) if on_terminal => format!("\rWaiting for the reviewer: {seconds} s"),
            Some(seconds) => format!("Waiting for the reviewer: {seconds} s\n"),
            None if on_terminal => format!("\r{:40}\r", ""),
            None => return,
        };
        // Progress that cannot be shown is no reason to stop.
        let _ = Stream::Err.print(&text);
    }
}

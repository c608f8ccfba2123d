//! The only code that prints, and what every report's text is made with.

pub mod escape;
mod frame;
mod stream;
mod unmeasured;

use std::io;

use owo_colors::OwoColorize;
use serde::Serialize;

pub use self::frame::{Frame, Mark, coloured_diff};
pub use self::stream::{Stream, json, wrap};
pub use self::unmeasured::Unmeasured;
use crate::exit::{Exit, Refusal};

/// How a verb ended. The exit code is settled before anything is written.
pub struct Printed {
    pub exit: Exit,
    /// Whether the report reached its stream.
    pub written: io::Result<()>,
}

impl Printed {
    /// The end of a verb that is no gate.
    pub fn answered(written: io::Result<()>) -> Self {
        Self {
            exit: Exit::Answered,
            written,
        }
    }
}

/// How a gate ends: whether it `failed`, and else whether it read everything.
pub struct Gate<'a> {
    pub failed: bool,
    pub unmeasured: &'a Unmeasured,
}

/// A gate's record, which says as every refusal does why the question is open.
#[derive(Serialize)]
struct GateRecord<'a, R> {
    #[serde(flatten)]
    record: &'a R,
    #[serde(skip_serializing_if = "Option::is_none")]
    unreadable: Option<String>,
}

impl Gate<'_> {
    pub fn record(&self, record: &impl Serialize) -> impl Serialize {
        let refusal = self.unmeasured.refusal(self.failed);
        GateRecord {
            record,
            unreadable: refusal.map(|refusal| refusal.reason),
        }
    }

    /// Follows the report that was `written` with the reason for a refusal.
    pub fn end(&self, written: io::Result<()>) -> Printed {
        let refused = self.unmeasured.refusal(self.failed);
        Printed {
            exit: self.unmeasured.exit(self.failed),
            written: written.and(refused.as_ref().map_or(Ok(()), refusal)),
        }
    }
}

/// The record or the text, on stdout.
pub fn record_or_text(
    as_json: bool,
    record: &impl Serialize,
    text: impl FnOnce() -> String,
) -> io::Result<()> {
    if as_json {
        json(record)
    } else {
        Stream::Out.print(&text())
    }
}

/// The record on stdout, if it is `wanted`.
pub fn json_if(wanted: bool, record: &impl Serialize) -> io::Result<()> {
    if wanted { json(record) } else { Ok(()) }
}

/// The short help, on stdout.
pub fn help(command: &mut clap::Command) -> io::Result<()> {
    command.print_help()
}

/// Help, the version, or what is wrong with the arguments.
pub fn usage(error: &clap::Error) -> io::Result<()> {
    error.print()
}

/// Why a question was not answered and what to do about it, on stderr.
pub fn refusal(refusal: &Refusal) -> io::Result<()> {
    let width = Stream::Err.width();
    let mark = format!("{} ", "✗".red());
    let reason = wrap(&escape::line(&refusal.reason), width, &mark, "  ");
    let remedy = wrap(&escape::line(&refusal.remedy), width, "  ", "  ");
    Stream::Err.print(&(reason + &remedy))
}

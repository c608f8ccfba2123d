//! The `skills` command. Its interface is the command line; see the README.
//!
//! `docs/design.md` gives the layers in which these modules stand.

mod agent;
mod aitk;
mod audit;
mod catalog;
mod check;
mod cli;
mod consult;
mod diff;
mod drift;
mod exit;
mod explain;
mod format;
mod fs;
mod git;
mod hook;
mod lint;
mod list;
mod machine;
mod matching;
mod output;
mod powers;
mod resolve;
mod review;
mod rules;
mod runner;
mod scope;
mod standards;
mod status;
mod syntax;
mod triggers;
mod words;
mod workspace;

#[cfg(any(test, fuzzing))]
pub mod invariants;

use std::io::ErrorKind;
use std::panic::PanicHookInfo;
use std::process::ExitCode;

use crate::exit::{Exit, Refusal};
use crate::machine::Machine;
use crate::output::Printed;

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    std::panic::set_hook(Box::new(refuse_on_panic));
    let printed = cli::run(&Machine::current());
    final_exit(printed).into()
}

/// A fault of ours must not end in a code that a script could take for an answer.
fn refuse_on_panic(panic: &PanicHookInfo<'_>) {
    let reason = format!("a fault in skills itself: {panic}");
    let _ = output::refusal(&Refusal::new(reason, "Please report it, with the input."));
    std::process::exit(Exit::Refused as i32);
}

/// A reader that left changes nothing. Any other lost report must not look like a pass.
fn final_exit(printed: Printed) -> Exit {
    let Err(error) = printed.written else {
        return printed.exit;
    };
    if error.kind() == ErrorKind::BrokenPipe {
        return printed.exit;
    }
    let _ = output::refusal(&Refusal::new(
        format!("the report could not be written: {}", format::cause(&error)),
        "Make room where it goes, then run the command again.",
    ));
    match printed.exit {
        Exit::GateFailed => Exit::GateFailed,
        Exit::Answered | Exit::Refused => Exit::Refused,
    }
}

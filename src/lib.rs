//! The `skills` command. Its interface is the command line; see the README.

mod audit;
mod catalog;
mod cli;
mod config;
mod drift;
mod edit;
mod exit;
mod git;
mod hook;
#[cfg(any(test, fuzzing))]
pub mod invariants;
mod lint;
mod output;
mod paths;
mod phrases;
mod review;
mod room;
mod scope;
mod skill;
mod store;
mod verbs;
mod words;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::Parser;

use crate::cli::Cli;
use crate::exit::{Exit, Refusal};
use crate::verbs::Printed;

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| {
        let _ = output::refusal(&Refusal::new(
            format!("a fault in skills itself: {panic}"),
            "Please report it, with the input.",
        ));
        std::process::exit(Exit::Refused as i32);
    }));
    let printed = match Cli::try_parse() {
        Ok(cli) => {
            cli.color.write_global();
            verbs::run(&cli.verb)
        }
        Err(error) => verbs::usage(&error),
    };
    settle(printed).into()
}

/// A reader that left changes nothing. Any other lost report must not look like a pass.
fn settle((exit, written): Printed) -> Exit {
    let lost = |error: io::Error| Some(error).filter(|error| error.kind() != ErrorKind::BrokenPipe);
    let Some(error) = written.err().and_then(lost) else { return exit };
    let reason = format!("the report could not be written: {}", words::cause(&error));
    let _ = output::refusal(&Refusal::new(reason, "Make room where it goes, then run the command again."));
    if exit == Exit::GateFailed { exit } else { Exit::Refused }
}

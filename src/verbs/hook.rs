//! `hook` and its subcommands. None of them can exit 2, which would block a prompt.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::Printed;
use crate::cli::{self, HookAction};
use crate::exit::{Answer, Exit, Refusal};
use crate::hook::settings::{self, Settings};
use crate::hook::{self, event, status};
use crate::{output, paths};

pub fn run(here: Answer<PathBuf>, args: &cli::Hook) -> Answer<Printed> {
    let written = match &args.action {
        // The event says where the project is, so a working directory that is gone does no harm.
        None => on_event(here.unwrap_or_default(), &args.corpus).map(Ok)?,
        Some(HookAction::Install { user, program }) => {
            let (file, command) =
                (Settings::open(settings::file(&here?, *user)?)?, settings::command(program, &args.corpus)?);
            let verb = if file.edit(|file| file.install(&command))? { "now runs" } else { "already runs" };
            let outcome = format!("{} {verb} `{command}`", paths::show(&file.path));
            output::hook::edited("skills hook install", &outcome, settings::doubt_about(program))
        }
        Some(HookAction::Uninstall { user }) => {
            let file = Settings::open(settings::file(&here?, *user)?)?;
            let verb = if file.edit(Settings::uninstall)? { "no longer runs" } else { "did not run" };
            output::hook::edited(
                "skills hook uninstall",
                &format!("{} {verb} the hook", paths::show(&file.path)),
                None,
            )
        }
        Some(HookAction::Status { session, json }) => {
            let status = status::run(&here?, session.as_deref())?;
            if *json { output::json(&status) } else { output::hook::status(&status) }
        }
    };
    Ok((Exit::Answered, written))
}

fn on_event(here: PathBuf, corpora: &[PathBuf]) -> Answer<()> {
    if io::stdin().is_terminal() {
        return Err(Refusal::new(
            "`skills hook` reads an event from Claude Code on stdin",
            "Did you mean `skills hook install` or `skills hook status`?",
        ));
    }
    let Some(event) = event::read(io::stdin().lock())? else { return Ok(()) };
    hook::handle(&event, &here, corpora, |notice| output::hook::notice(&event.name, notice))
}

//! `hook` and its subcommands. None of them can exit 2, which would block a prompt.

use std::fmt::Display;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use super::edits::{self, ToolEvent};
use super::route::Route;
use super::settings::{self, Settings};
use super::status::Status;
use super::{entries, frame, program, subscriptions};
use crate::agent::claude_code::hooks::Event;
use crate::exit::{Answer, Refusal};
use crate::fs::{Disk, Files, paths};
use crate::machine::Machine;
use crate::output::{self, Printed};

/// The most bytes of an event that are read. One holds a whole prompt, or a tool's output.
const INPUT_LIMIT: u64 = 256 << 20;
/// Room for an ordinary event, so that one read takes it all.
const USUAL_INPUT: usize = 8 << 10;

/// The arguments of `skills hook`.
#[derive(clap::Args)]
#[command(after_help = "\
Tells Claude Code what its own edits to skills broke, and when a skill that it
has loaded changes.

With no subcommand it reads one hook event on stdin; Claude Code runs it so.

Examples:
  skills hook install
  skills hook status

Exit codes:
  0  answered
  1  refused; a prompt is never blocked, since the code is never 2")]
pub struct Args {
    #[command(subcommand)]
    pub action: Option<HookAction>,
    /// One more folder of skills to watch, from the project's top; repeatable
    #[arg(long, value_name = "DIR", global = true)]
    pub corpus: Vec<PathBuf>,
}

/// What a person asks of `skills hook`. The client gives no subcommand.
#[derive(clap::Subcommand)]
pub enum HookAction {
    /// Add the hook to .claude/settings.json
    Install {
        /// Edit the user's own settings, for every project
        #[arg(long)]
        user: bool,
        /// How the hook's shell finds this binary; by default, from where it is installed
        #[arg(long, value_name = "PATH")]
        program: Option<String>,
    },
    /// Remove the hook from .claude/settings.json
    Uninstall {
        /// Edit the user's own settings
        #[arg(long)]
        user: bool,
    },
    /// Show what is installed, and what each conversation holds
    Status {
        /// One conversation, by the start of its id
        #[arg(long, value_name = "ID")]
        session: Option<String>,
        /// Print one line of JSON
        #[arg(long)]
        json: bool,
    },
}

pub fn run(machine: &Machine, args: &Args) -> Answer<Printed> {
    match &args.action {
        None => answer_event(machine, &args.corpus),
        Some(HookAction::Install { user, program }) => {
            install(machine, *user, program.as_deref(), &args.corpus)
        }
        Some(HookAction::Uninstall { user }) => uninstall(machine, *user),
        Some(HookAction::Status { session, json }) => status(machine, session.as_deref(), *json),
    }
}

fn answer_event(machine: &Machine, corpora: &[PathBuf]) -> Answer<Printed> {
    let input = read_input()?;
    if let Some(call) = ToolEvent::parse(&input, machine) {
        edits::after_call(machine, &call)?;
    } else if let Some(event) = Event::parse(&input).map_err(not_an_event)? {
        super::handle(&event, machine, corpora)?;
        edits::between_turns(machine, &event);
    }
    Ok(Printed::answered(Ok(())))
}

fn read_input() -> Answer<Vec<u8>> {
    let stdin = io::stdin().lock();
    if stdin.is_terminal() {
        return Err(Refusal::new(
            "`skills hook` reads an event from Claude Code on stdin",
            "Did you mean `skills hook install` or `skills hook status`?",
        ));
    }
    let mut input = Vec::with_capacity(USUAL_INPUT);
    stdin
        .take(INPUT_LIMIT)
        .read_to_end(&mut input)
        .map_err(not_an_event)?;
    Ok(input)
}

fn not_an_event(cause: impl Display) -> Refusal {
    Refusal::new(
        format!("stdin is not a Claude Code hook event: {cause}"),
        "Claude Code runs this command. Set it up with `skills hook install`.",
    )
}

fn install(
    machine: &Machine,
    for_user: bool,
    program: Option<&str>,
    corpora: &[PathBuf],
) -> Answer<Printed> {
    let settings = open_settings(machine, for_user)?;
    let route = match program {
        Some(word) => Route::parse(word),
        None => Route::to_self(machine, for_user),
    };
    let command = program::command(machine, &route, corpora)?;
    entries::install(machine, &settings, &command)?;
    let tense = if settings.save()? { "now" } else { "already" };
    let switched_off = settings
        .ignored()
        .or_else(|| settings::switched_off(machine));
    let verb = if switched_off.is_some() {
        "names"
    } else {
        "runs"
    };
    let outcome = format!("{} {tense} {verb} `{command}`", paths::show(&settings.path));
    let mut warnings = Vec::new();
    warnings.extend(switched_off);
    let words = shlex::split(&command).unwrap_or_default();
    warnings.extend(program::warning(machine, &words));
    warnings.extend(left_unchanged(machine, &settings, &words));
    if !for_user && program.is_none() && route.is_of_this_machine() {
        warnings.push(
            "That path is of this machine alone. If others share this file, install `skills` in \
             the project or on PATH, or use `--user`."
                .to_owned(),
        );
    }
    // With `--user`, a relative folder is another in each project.
    for corpus in corpora
        .iter()
        .filter(|corpus| !for_user || corpus.is_absolute())
    {
        if Disk.list(&machine.cwd.join(corpus)).is_err() {
            warnings.push(format!(
                "`{}` is no folder that can be read, so it is not watched. \
                 A glob does not work here.",
                paths::show(corpus)
            ));
        }
    }
    let written = frame::edited("skills hook install", &outcome, &warnings);
    Ok(Printed::answered(written))
}

/// A warning for each entry that the user has built on, and that runs the hook by other `words`.
fn left_unchanged(machine: &Machine, settings: &Settings, words: &[String]) -> Vec<String> {
    let mut warnings = Vec::new();
    for subscription in subscriptions::all() {
        for entry in entries::find(machine, settings, subscription.event) {
            if entry.call.words != words {
                warnings.push(format!(
                    "On {}, `{}` is your own and was left as it is. To change how it starts the \
                     hook, edit it.",
                    subscription.event, entry.command
                ));
            }
        }
    }
    warnings
}

fn uninstall(machine: &Machine, for_user: bool) -> Answer<Printed> {
    let settings = open_settings(machine, for_user)?;
    let remainders = entries::uninstall(machine, &settings);
    let runs = if settings.save()? {
        "no longer runs"
    } else {
        "did not run"
    };
    let outcome = format!("{} {runs} the hook", paths::show(&settings.path));
    let mut warnings = Vec::new();
    for remainder in remainders {
        warnings.push(format!(
            "Your own shell around it is kept, with `true` in its place: `{remainder}`"
        ));
    }
    let written = frame::edited("skills hook uninstall", &outcome, &warnings);
    Ok(Printed::answered(written))
}

fn open_settings(machine: &Machine, for_user: bool) -> Answer<Settings> {
    if for_user {
        Settings::open(settings::user_file(machine)?)
    } else {
        Settings::of_project(machine)
    }
}

fn status(machine: &Machine, session: Option<&str>, as_json: bool) -> Answer<Printed> {
    let status = Status::gather(machine, session)?;
    let written = if as_json {
        output::json(&status)
    } else {
        frame::status(&status)
    };
    Ok(Printed::answered(written))
}

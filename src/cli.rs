//! The command line: from its words to a verb, and from a refusal to its record.

use std::ffi::OsString;
use std::ops::Deref;

use clap::{
    ArgMatches, Args, ColorChoice, Command, CommandFactory, FromArgMatches, Parser, Subcommand,
    ValueEnum,
};
use serde::Serialize;

use crate::exit::{Answer, Exit, Refusal};
use crate::fs::paths;
use crate::hook::command::HookAction;
use crate::lint::command::Format;
use crate::machine::Machine;
use crate::output::{self, Printed, Stream};
use crate::{audit, diff, drift, explain, hook, lint, list, matching, review, status};

/// Find the silent failures in Agent Skills
#[derive(Parser)]
#[command(
    name = "skills",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  skills status                 what each agent loads here
  skills lint                   why a skill does not load, trigger or run
  skills list                   what the model is shown, and what it costs
  skills audit                  check claude/skills and .claude/skills
  skills drift HEAD~20 --json   which bodies were rewritten since

Exit codes:
  0  answered, and no gate failed
  1  refused: the question could not be answered, or the usage is wrong
  2  a gate failed"
)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
    #[command(flatten)]
    color: colorchoice_clap::Color,
}

/// Each verb, with its arguments.
#[derive(Subcommand)]
enum Verb {
    /// Run the seven aitk checks over claude/skills and .claude/skills
    Audit(Deferred<audit::command::Args>),
    /// Name the skill bodies that were rewritten since a commit
    Drift(Deferred<drift::command::Args>),
    /// Show what each agent loads here, and what it does not
    Status(Deferred<status::StatusArgs>),
    /// Tell one skill's story: each agent's verdict, what decided it, and the fix
    Why(Deferred<status::WhyArgs>),
    /// Find what keeps a skill from loading, triggering or running
    Lint(Deferred<lint::command::Args>),
    /// Show the skills as the model is shown them, with their cost
    List(Deferred<list::Args>),
    /// Show what a change does to the skills, and to what they may do
    Diff(Deferred<diff::Args>),
    /// Rank skills against a query by the words that they share
    Match(Deferred<matching::Args>),
    /// Report on one skill against an authoring standard
    Review(Deferred<review::command::Args>),
    /// Tell a Claude Code conversation when a skill that it holds has changed
    // Not deferred, or `skills help hook` would not complete its actions.
    Hook(hook::command::Args),
    /// List the lint rules, or explain one
    Rules(Deferred<explain::Args>),
    /// Print a completion script for a shell
    #[command(after_help = "\
Example:
  skills completions bash > ~/.local/share/bash-completion/completions/skills")]
    Completions { shell: clap_complete::Shell },
}

/// A verb's arguments, which clap builds only if that verb is run.
///
/// Building them all takes a tenth of a short run. clap's own `defer` would put the comment on
/// the type in the place of the verb's summary.
struct Deferred<A>(A);

impl<A: Args> Args for Deferred<A> {
    fn augment_args(verb: Command) -> Command {
        verb.defer(|verb| {
            let summary = verb.get_about().cloned().unwrap_or_default();
            A::augment_args(verb).about(summary)
        })
    }

    fn augment_args_for_update(verb: Command) -> Command {
        A::augment_args_for_update(verb)
    }
}

impl<A: FromArgMatches> FromArgMatches for Deferred<A> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        A::from_arg_matches(matches).map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.update_from_arg_matches(matches)
    }
}

impl<A> Deref for Deferred<A> {
    type Target = A;

    fn deref(&self) -> &A {
        &self.0
    }
}

/// The JSON record of a refusal.
#[derive(Serialize)]
struct Unanswered<'a> {
    root: String,
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    reference: Option<&'a str>,
    unreadable: &'a str,
}

/// Runs the verb that the machine's command line names.
pub fn run(machine: &Machine) -> Printed {
    if machine.arguments.len() == 1 {
        return Printed::answered(output::help(&mut Cli::command()));
    }
    let cli = match Cli::try_parse_from(&machine.arguments) {
        Ok(cli) => cli,
        Err(error) => return usage(machine, &error),
    };
    cli.color.write_global();
    match answer(machine, &cli.verb) {
        Ok(printed) => printed,
        Err(refusal) => refuse(machine, &cli.verb, &refusal),
    }
}

fn answer(machine: &Machine, verb: &Verb) -> Answer<Printed> {
    if verb.needs_cwd() {
        machine.require_cwd()?;
    }
    match verb {
        Verb::Audit(args) => audit::command::run(machine, args),
        Verb::Drift(args) => drift::command::run(machine, args),
        Verb::Status(args) => Ok(status::status(machine, args)),
        Verb::Why(args) => status::why(machine, args),
        Verb::Lint(args) => lint::command::run(machine, args),
        Verb::List(args) => list::run(machine, args),
        Verb::Diff(args) => diff::run(machine, args),
        Verb::Match(args) => matching::run(machine, args),
        Verb::Review(args) => review::command::run(machine, args),
        Verb::Hook(args) => hook::command::run(machine, args),
        Verb::Rules(args) => explain::run(args),
        Verb::Completions { shell } => Ok(completions(*shell)),
    }
}

impl Verb {
    fn needs_cwd(&self) -> bool {
        match self {
            Self::Rules(_) | Self::Completions { .. } => false,
            // A hook event says where the project is.
            Self::Hook(args) => args.action.is_some(),
            _ => true,
        }
    }

    fn wants_json(&self) -> bool {
        match self {
            Self::Audit(args) => args.json,
            Self::Drift(args) => args.json,
            Self::Status(args) => args.options.json,
            Self::Why(args) => args.options.json,
            Self::Lint(args) => args.format() == Format::Json,
            Self::List(args) => args.json,
            Self::Diff(args) => args.wants_json(),
            Self::Match(args) => args.json,
            Self::Review(args) => args.json,
            Self::Hook(args) => matches!(args.action, Some(HookAction::Status { json: true, .. })),
            Self::Rules(args) => args.json,
            Self::Completions { .. } => false,
        }
    }
}

fn refuse(machine: &Machine, verb: &Verb, refusal: &Refusal) -> Printed {
    let root = match verb {
        Verb::Audit(args) => paths::show(args.root(machine)),
        _ => paths::show(&machine.cwd),
    };
    let reference = match verb {
        Verb::Drift(args) => args.reference.as_deref().or(args.since.as_deref()),
        Verb::Diff(args) => Some(args.reference.as_str()),
        _ => None,
    };
    let record = Unanswered {
        root,
        reference,
        unreadable: &refusal.reason,
    };
    let written = output::refusal(refusal).and(output::json_if(verb.wants_json(), &record));
    Printed {
        exit: Exit::Refused,
        written,
    }
}

/// Help and the version are answers. clap's own code for the rest, 2, would read as a failed gate.
fn usage(machine: &Machine, error: &clap::Error) -> Printed {
    let options = options(&machine.arguments);
    let color = asked_color(options).unwrap_or_default();
    colorchoice_clap::Color { color }.write_global();
    if !error.use_stderr() {
        return Printed::answered(output::usage(error));
    }
    let reason = usage_reason(error);
    let record = Unanswered {
        root: paths::show(&machine.cwd),
        reference: None,
        unreadable: &reason,
    };
    let wants_json = asks_for_json(options);
    let written = output::usage(error).and(output::json_if(wants_json, &record));
    Printed {
        exit: Exit::Refused,
        written,
    }
}

/// The words before `--`. They are searched where clap stopped early, at help or at a mistake.
fn options(words: &[OsString]) -> &[OsString] {
    words.split(|word| word == "--").next().unwrap_or_default()
}

/// The last value that is given as `NAME VALUE` or as `NAME=VALUE`.
fn value_of<'a>(options: &'a [OsString], name: &str) -> Option<&'a str> {
    let mut value = None;
    let mut words = options.iter().map(|word| word.to_str().unwrap_or_default());
    while let Some(word) = words.next() {
        match word.split_once('=') {
            Some((given, joined)) if given == name => value = Some(joined),
            None if word == name => value = words.next(),
            _ => {}
        }
    }
    value
}

fn asked_color(options: &[OsString]) -> Option<ColorChoice> {
    ColorChoice::from_str(value_of(options, "--color")?, false).ok()
}

fn asks_for_json(options: &[OsString]) -> bool {
    options.iter().any(|word| word == "--json") || value_of(options, "--format") == Some("json")
}

/// The first paragraph of clap's message, on one line and less its `error:`.
fn usage_reason(error: &clap::Error) -> String {
    let message = error.to_string();
    let paragraph = message.split("\n\n").next().unwrap_or_default();
    let words: Vec<&str> = paragraph.split_whitespace().skip(1).collect();
    words.join(" ")
}

fn completions(shell: clap_complete::Shell) -> Printed {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "skills", &mut script);
    Printed::answered(Stream::Out.print(&String::from_utf8_lossy(&script)))
}

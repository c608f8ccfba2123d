//! Each verb from its arguments to its report. The exit code is settled before anything is printed.

mod catalog;
mod hook;
mod lint;

use std::io;
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use serde::Serialize;

use crate::cli::{self, Verb};
use crate::exit::{Answer, Exit, Refusal};
use crate::output::Stream;
use crate::review::reviewer::Reviewer;
use crate::scope::Scope;
use crate::{audit, drift, output, paths, review, words};

pub type Printed = (Exit, io::Result<()>);

pub fn run(verb: &Verb) -> Printed {
    let here = std::env::current_dir().map_err(|error| {
        Refusal::new(
            format!("the working directory is gone: {}", words::cause(&error)),
            "Change to a folder that exists.",
        )
    });
    let mut root = here.as_ref().map_or_else(|_| PathBuf::new(), Clone::clone);
    let mut reference = None;
    let (json, answer) = match verb {
        Verb::Audit(args) => {
            root = paths::join(&root, args.path.as_deref().unwrap_or(Path::new(".")));
            (args.json, here.and_then(|_| audit(&root, args)))
        }
        Verb::Drift(args) => {
            reference = args.reference.as_deref().or(args.since.as_deref());
            (args.json, here.and_then(|here| drift(&here, args)))
        }
        Verb::Lint(args) => {
            (args.json || args.format == cli::Format::Json, here.and_then(|here| lint::lint(&here, args)))
        }
        Verb::List(args) => (args.json, here.and_then(|here| catalog::list(&here, args))),
        Verb::Match(args) => (args.json, here.and_then(|here| catalog::rank(&here, args))),
        Verb::Review(args) => (args.json, here.and_then(|here| review(&here, args))),
        Verb::Hook(args) => {
            (matches!(args.action, Some(cli::HookAction::Status { json: true, .. })), hook::run(here, args))
        }
        Verb::Rules(args) => (args.json, lint::rules(args)),
        Verb::Completions { shell } => (false, Ok(completions(*shell))),
    };
    answer.unwrap_or_else(|refusal| {
        let record = Unanswered { root: paths::show(root), reference, unreadable: &refusal.reason };
        (Exit::Refused, output::refusal(&refusal).and(json_if(json, &record)))
    })
}

/// Help and the version are answers. clap's own code for the rest, 2, would read as a failed gate.
pub fn usage(error: &clap::Error) -> Printed {
    if !error.use_stderr() {
        return (Exit::Answered, output::usage(error));
    }
    let text = error.to_string();
    let reason: Vec<&str> =
        text.split("\n\n").next().unwrap_or_default().split_whitespace().skip(1).collect();
    let root = paths::show(std::env::current_dir().unwrap_or_default());
    let record = Unanswered { root, reference: None, unreadable: &reason.join(" ") };
    (
        Exit::Refused,
        output::usage(error).and(json_if(std::env::args_os().any(|arg| arg == "--json"), &record)),
    )
}

#[derive(Serialize)]
struct Unanswered<'a> {
    root: String,
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    reference: Option<&'a str>,
    unreadable: &'a str,
}

fn json_if(wanted: bool, record: &impl Serialize) -> io::Result<()> {
    if wanted { output::json(record) } else { Ok(()) }
}

fn audit(root: &Path, args: &cli::Audit) -> Answer<Printed> {
    let depth =
        if args.requirements_only && !args.json { audit::Depth::Presence } else { audit::Depth::Full };
    let report = audit::run(root, depth)?;
    let frame = if args.requirements_only { output::audit::gate } else { output::audit::frame };
    Ok((report.exit(), frame(&report).and(json_if(args.json, &report))))
}

fn drift(here: &Path, args: &cli::Drift) -> Answer<Printed> {
    let start = match &args.since {
        Some(time) => drift::Start::Time(time),
        None => drift::Start::Ref(args.reference.as_deref().unwrap_or_default()),
    };
    let report = drift::run(
        here,
        &drift::Request { start, corpora: &args.corpus, worktree: args.worktree, diff: args.diff },
    )?;
    Ok((Exit::Answered, output::drift::frame(&report).and(json_if(args.json, &report))))
}

fn review(here: &Path, args: &cli::Review) -> Answer<Printed> {
    let subject = review::Subject::find(here, args.skill.as_deref(), args.profile)?;
    if args.brief {
        let brief = subject.brief()?;
        return Ok(answered(args.json, &serde_json::json!({ "brief": brief }), || {
            output::escape::block(&brief).into_owned()
        }));
    }
    let (progress, timeout) = (output::reviewer_progress(), std::time::Duration::from_secs(args.timeout));
    let reviewer = args.reviewer.as_deref().map(|command| Reviewer { command, timeout, progress: &progress });
    let report = subject.review(args.cases.as_deref(), reviewer.as_ref())?;
    Ok(answered(args.json, &report, || output::review::text(&report)))
}

fn completions(shell: clap_complete::Shell) -> Printed {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli::Cli::command(), "skills", &mut script);
    (Exit::Answered, Stream::Out.print(&String::from_utf8_lossy(&script)))
}

/// The record or the text, on stdout.
fn answered(json: bool, record: &impl Serialize, text: impl FnOnce() -> String) -> Printed {
    (Exit::Answered, if json { output::json(record) } else { Stream::Out.print(&text()) })
}

fn scope(here: &Path, args: &cli::Paths) -> Answer<Scope> {
    Scope::new(here, &args.paths, args.config.as_deref())
}

//! `skills lint`, from its arguments to its report.

use std::io;
use std::path::PathBuf;

use super::{Report, Request, baseline, ci, text};
use crate::check::Profile;
use crate::exit::{Answer, Refusal};
use crate::fs::paths;
use crate::machine::Machine;
use crate::output::{self, Printed, Stream};
use crate::scope::{self, Paths, Scope};
use crate::standards::profile_parser;

/// The arguments of `skills lint`.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  skills lint
  skills lint --diff                      what --fix would change
  skills lint --new-since origin/main     only what this branch broke
  skills lint --fix --unsafe-fixes        also start hooks and widen grants, as written
  skills lint NAME --profile upload       one skill, by its name or its path

Exit codes:
  0  no error (with --strict: no warning either)
  1  refused: no skill was found, or a config or baseline cannot be used
  2  there is an error")]
pub struct Args {
    #[command(flatten)]
    pub scope: Paths,
    /// The rules to run [default: by where each skill sits]
    #[arg(long, value_name = "NAME", value_parser = profile_parser())]
    pub profile: Option<&'static Profile>,
    /// How to print the findings, on stdout
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    pub json: bool,
    /// Exit 2 on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Show the notes too, in text
    #[arg(long)]
    pub notes: bool,
    /// Make the safe fixes
    #[arg(long)]
    pub fix: bool,
    /// With --fix or --diff: also those that change what a skill may do, or may miss what was meant
    #[arg(long)]
    pub unsafe_fixes: bool,
    /// Print those fixes as a patch, and write nothing
    #[arg(long, conflicts_with = "write_baseline")]
    pub diff: bool,
    /// Leave out the findings that this baseline holds
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Record today's findings as a baseline, and exit 0
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "new_since"])]
    pub write_baseline: Option<PathBuf>,
    /// Leave out the findings that this commit already had
    #[arg(long, value_name = "REF")]
    pub new_since: Option<String>,
}

/// The forms that a report can be printed in.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Concise,
    Json,
    Sarif,
    Github,
}

impl Args {
    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }
}

pub fn run(machine: &Machine, args: &Args) -> Answer<Printed> {
    if args.diff && args.format == Format::Sarif {
        let remedy = "Use --diff alone, or with --json.";
        return Err(Refusal::new("SARIF has no place for --diff", remedy));
    }
    let request = Request {
        profile: args.profile,
        baseline: args.baseline.as_deref(),
        write_baseline: args.write_baseline.as_deref(),
        new_since: args.new_since.as_deref(),
        fix: args.fix,
        diff: args.diff,
        unsafe_fixes: args.unsafe_fixes,
    };
    let mut given = args.scope.clone();
    for typed in std::mem::take(&mut given.paths) {
        given.paths.extend(scope::paths_named(machine, &typed)?);
    }
    let mut scope = Scope::new(machine, &given)?;
    if let Some(file) = &args.write_baseline
        && let Some(top) = baseline::own_checkout(&scope, file)
    {
        scope.extent.project = top;
    }
    let report = super::run(&mut scope, &request)?;
    let written = print(&report, args, &ci::Repository::of(&scope));
    Ok(report.gate(args.strict).end(written))
}

fn print(report: &Report, args: &Args, repository: &ci::Repository<'_>) -> io::Result<()> {
    let out = Stream::Out;
    let written = match (args.format(), &report.diff, &args.write_baseline) {
        (Format::Json, ..) => return output::json(&report.gate(args.strict).record(report)),
        (Format::Sarif, ..) => return output::json(&ci::sarif(report, repository)),
        (_, Some(diff), _) => out.print(&output::coloured_diff(diff)),
        (_, _, Some(file)) => return out.print(&text::recorded(report, &paths::show(file))),
        (Format::Text, ..) => return out.print(&text::text(report, args.notes)),
        (Format::Concise, ..) => out.print_each(&report.rows, |row| row.finding.concise()),
        (Format::Github, ..) => {
            out.print_each(&report.rows, |row| ci::annotation(&row.finding, repository))
        }
    };
    // A program reads these forms from stdout, so their summary goes to stderr.
    written.and(Stream::Err.print(&text::closing(report, true, Stream::Err)))
}

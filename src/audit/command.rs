//! `skills audit`, from its arguments to its report.

use std::path::{Path, PathBuf};

use super::{Depth, audit, frame};
use crate::exit::Answer;
use crate::fs::paths;
use crate::machine::Machine;
use crate::output::{self, Printed};

/// The arguments of `skills audit`.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  skills audit                       the report, on stderr
  skills audit --json                the record too, on stdout
  skills audit --requirements-only   a gate that is silent on a pass

Exit codes:
  0  every skill has a REQUIREMENT.md; the other findings are warnings
  1  refused: there is no skill to audit, or a folder that may hold one cannot be read
  2  a skill has no REQUIREMENT.md")]
pub struct Args {
    /// The top of the project [default: the working directory]
    pub path: Option<PathBuf>,
    /// Add one line of JSON on stdout
    #[arg(long)]
    pub json: bool,
    /// Check only that each skill has a REQUIREMENT.md
    #[arg(long)]
    pub requirements_only: bool,
}

impl Args {
    /// The top of the project, made absolute.
    pub fn root(&self, machine: &Machine) -> PathBuf {
        paths::join(&machine.cwd, self.path.as_deref().unwrap_or(Path::new(".")))
    }
}

/// Audits the project and prints the report.
pub fn run(machine: &Machine, args: &Args) -> Answer<Printed> {
    let depth = if args.requirements_only && !args.json {
        Depth::Presence
    } else {
        Depth::Full
    };
    let report = audit(machine, &args.root(machine), depth)?;
    let framed = if args.requirements_only {
        frame::print_gate(&report)
    } else {
        frame::print_report(&report)
    };
    Ok(Printed {
        exit: report.exit(),
        written: framed.and(output::json_if(args.json, &report)),
    })
}

//! `skills drift`, from its arguments to its report.

use std::path::PathBuf;

use clap::ArgGroup;

use super::{Request, Start, drift, frame};
use crate::exit::Answer;
use crate::machine::Machine;
use crate::output::{self, Printed};

/// The arguments of `skills drift`.
#[derive(clap::Args)]
#[command(group(ArgGroup::new("start").required(true)), after_help = "\
Examples:
  skills drift HEAD~20 --json
  skills drift --since \"3 hours ago\" --worktree --diff
  skills drift v1.2 --corpus .claude/skills --corpus 'plugins/*/skills'

Exit codes:
  0  answered, whether or not a body moved
  1  refused: no corpus, no history, or no such commit")]
pub struct Args {
    /// Any revision that names a commit
    #[arg(value_name = "REF", group = "start")]
    pub reference: Option<String>,
    /// Start from the last commit at or before this time: 30m, "3 hours ago", 2026-01-31
    #[arg(long, value_name = "TIME", group = "start")]
    pub since: Option<String>,
    /// Add staged, unstaged and untracked bodies
    #[arg(long)]
    pub worktree: bool,
    /// A folder of skills, or a glob of them, to read in place of claude/skills; repeatable
    #[arg(long, value_name = "DIR")]
    pub corpus: Vec<PathBuf>,
    /// Show a unified diff of each body
    #[arg(long)]
    pub diff: bool,
    /// Add one line of JSON on stdout
    #[arg(long)]
    pub json: bool,
}

/// Finds the bodies that moved and prints the report.
pub fn run(machine: &Machine, args: &Args) -> Answer<Printed> {
    let start = match &args.since {
        Some(time) => Start::Time(time),
        None => Start::Ref(args.reference.as_deref().unwrap_or_default()),
    };
    let request = Request {
        machine,
        root: &machine.cwd,
        start,
        corpora: &args.corpus,
        worktree: args.worktree,
        diff: args.diff,
    };
    let report = drift(&request)?;
    let written = frame::print(&report).and(output::json_if(args.json, &report));
    Ok(Printed::answered(written))
}

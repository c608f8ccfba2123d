//! The command line, as clap types.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand};

/// Find the silent failures in Agent Skills
#[derive(Parser)]
#[command(
    name = "skills",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  skills audit                  check claude/skills and .claude/skills
  skills drift HEAD~20 --json   which bodies were rewritten since

Exit codes:
  0  answered, and no gate failed
  1  refused: the question could not be answered, or the usage is wrong
  2  a gate failed"
)]
pub struct Cli {
    #[command(subcommand)]
    pub verb: Verb,
    #[command(flatten)]
    pub color: colorchoice_clap::Color,
}

#[derive(Subcommand)]
pub enum Verb {
    /// Run the seven aitk checks over claude/skills and .claude/skills
    Audit(Audit),
    /// Name the skill bodies that were rewritten since a commit
    Drift(Drift),
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  skills audit                       the report, on stderr
  skills audit --json                the record too, on stdout
  skills audit --requirements-only   a gate that is silent on a pass

Exit codes:
  0  every skill has a REQUIREMENT.md; the other findings are warnings
  1  refused: there is no skill to audit
  2  a skill has no REQUIREMENT.md")]
pub struct Audit {
    /// The top of the project [default: the working directory]
    pub path: Option<PathBuf>,
    /// Add one line of JSON on stdout
    #[arg(long)]
    pub json: bool,
    /// Check only that each skill has a REQUIREMENT.md
    #[arg(long)]
    pub requirements_only: bool,
}

#[derive(Args)]
#[command(group(ArgGroup::new("start").required(true)), after_help = "\
Examples:
  skills drift origin/main --json
  skills drift --since \"3 hours ago\" --worktree --diff
  skills drift v1.2 --corpus .claude/skills

Exit codes:
  0  answered, whether or not a body moved
  1  refused: no corpus, no history, or no such commit")]
pub struct Drift {
    /// Any revision that names a commit
    #[arg(value_name = "REF", group = "start")]
    pub reference: Option<String>,
    /// Start from the last commit at or before this time
    #[arg(long, value_name = "TIME", group = "start")]
    pub since: Option<String>,
    /// Add staged, unstaged and untracked bodies
    #[arg(long)]
    pub worktree: bool,
    /// A folder of skills to read in place of claude/skills; repeatable
    #[arg(long, value_name = "DIR")]
    pub corpus: Vec<PathBuf>,
    /// Show a unified diff of each body
    #[arg(long)]
    pub diff: bool,
    /// Add one line of JSON on stdout
    #[arg(long)]
    pub json: bool,
}

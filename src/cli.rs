//! The command line, as clap types.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum, value_parser};

use crate::lint::{Profile, registry};
use crate::{hook, review};

/// Find the silent failures in Agent Skills
#[derive(Parser)]
#[command(
    name = "skills",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  skills lint                   why a skill does not load, trigger or run
  skills list                   what the model is shown, and what it costs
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
    /// Find what keeps a skill from loading, triggering or running
    Lint(Lint),
    /// Show the skills as the model is shown them, with their cost
    List(List),
    /// Rank skills against a query by the words that they share
    Match(Match),
    /// Report on one skill against an authoring standard
    Review(Review),
    /// Tell a Claude Code conversation when a skill that it holds has changed
    Hook(Hook),
    /// List the lint rules, or explain one
    Rules(Rules),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  skills completions bash > ~/.local/share/bash-completion/completions/skills"
    )]
    Completions { shell: clap_complete::Shell },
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

fn any_profile() -> impl TypedValueParser<Value = &'static Profile> {
    PossibleValuesParser::new(registry::PROFILES.map(|profile| profile.name))
        .try_map(|name| registry::profile(&name).ok_or("there is no such profile"))
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Concise,
    Json,
    Sarif,
    Github,
}

#[derive(Args)]
pub struct Paths {
    /// A repository, a folder of skills, or a file of one skill [default: .]
    pub paths: Vec<PathBuf>,
    /// Read this in place of the nearest skills.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  skills lint
  skills lint --diff                      what --fix would change
  skills lint --new-since origin/main     only what this branch broke
  skills lint my-skill --profile upload

Exit codes:
  0  no error (with --strict: no warning either)
  1  refused: no skill was found, or a config or baseline cannot be used
  2  there is an error")]
pub struct Lint {
    #[command(flatten)]
    pub scope: Paths,
    /// The rules to run [default: by where each skill sits]
    #[arg(long, value_name = "NAME", value_parser = any_profile())]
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
    /// Make the repairs that have one right answer
    #[arg(long)]
    pub fix: bool,
    /// Print those repairs as a diff, and write nothing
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

fn divisor(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|it| crate::config::BYTES_PER_TOKEN.contains(it))
        .ok_or("not a number from 1 to 20")
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  skills list
  skills list plugins --context-window 1000000

Exit codes:
  0  answered
  1  refused: no skill was found")]
pub struct List {
    #[command(flatten)]
    pub scope: Paths,
    /// Print only the names, one a line
    #[arg(long)]
    pub names: bool,
    /// Print one line of JSON
    #[arg(long)]
    pub json: bool,
    /// The model's context window, in tokens
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = value_parser!(u32).range(1..))]
    pub context_window: u32,
    /// The divisor of token estimates [default: 3.8]
    #[arg(long, value_name = "N", value_parser = divisor)]
    pub bytes_per_token: Option<f64>,
}

#[derive(Args)]
#[command(
    override_usage = "skills match QUERY [PATHS]...\n       skills match --skill NAME --cases FILE [PATHS]...\n       skills match --overlaps [PATHS]...",
    after_help = "\
This is word overlap, not the model's choice.

Examples:
  skills match \"trim these log files\"
  skills match --skill tidy --cases cases.json
  skills match --overlaps plugins

Exit codes:
  0  answered, and no case missed
  1  refused: no listed skill, no such skill, or cases that cannot be read
  2  a case missed"
)]
pub struct Match {
    /// What a user might ask; with --cases or --overlaps, the first path
    #[arg(required_unless_present_any = ["skill", "cases", "overlaps"])]
    pub query: Option<std::ffi::OsString>,
    #[command(flatten)]
    pub scope: Paths,
    /// The skill that the cases are about
    #[arg(long, value_name = "NAME", requires = "cases")]
    pub skill: Option<String>,
    /// JSON: [{"query": "...", "should_trigger": true}]
    #[arg(long, value_name = "FILE", requires = "skill")]
    pub cases: Option<PathBuf>,
    /// List the pairs of skills whose descriptions compete
    #[arg(long, conflicts_with_all = ["skill", "cases"])]
    pub overlaps: bool,
    /// How many rows the text shows; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub top: usize,
    /// Print one line of JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  skills review skills/tidy --profile headings
  skills review skills/tidy --profile xml --reviewer \"claude -p\"
  skills review skills/tidy --profile discovery --cases cases.json

Exit codes:
  0  reported, whatever was found
  1  refused: no such skill, or the reviewer failed")]
pub struct Review {
    /// The skill's folder, or one of its files
    pub skill: Option<PathBuf>,
    /// The standard [default: the profile in skills.toml]
    #[arg(long, value_name = "NAME")]
    pub profile: Option<review::Standard>,
    /// Print one line of JSON in place of the report
    #[arg(long)]
    pub json: bool,
    /// Queries for the discovery standard's trigger coverage
    #[arg(long, value_name = "FILE")]
    pub cases: Option<PathBuf>,
    /// A shell command that reads the brief on stdin and replies with JSON
    #[arg(long, value_name = "CMD")]
    pub reviewer: Option<String>,
    /// How long the reviewer may take
    #[arg(long, value_name = "SECONDS", default_value_t = 300, requires = "reviewer")]
    pub timeout: u64,
    /// Print the questions that need a reader, with the numbered text
    #[arg(long, conflicts_with_all = ["reviewer", "cases"])]
    pub brief: bool,
}

#[derive(Args)]
#[command(after_help = "\
With no subcommand it reads one hook event on stdin; Claude Code runs it so.

Examples:
  skills hook install
  skills hook status

Exit codes:
  0  answered
  1  refused; a prompt is never blocked, since the code is never 2")]
pub struct Hook {
    #[command(subcommand)]
    pub action: Option<HookAction>,
    /// One more folder of skills to watch, from the project's top; repeatable
    #[arg(long, value_name = "DIR", global = true)]
    pub corpus: Vec<PathBuf>,
}

#[derive(Subcommand)]
pub enum HookAction {
    /// Add the hook to .claude/settings.json
    Install {
        /// Edit the user's own settings, for every project
        #[arg(long)]
        user: bool,
        /// How the hook's shell finds this binary
        #[arg(long, value_name = "PATH", default_value = hook::settings::PROGRAM)]
        program: String,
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

#[derive(Args)]
#[command(after_help = "Examples:\n  skills rules --profile codex\n  skills rules link-broken")]
pub struct Rules {
    /// The rule to explain
    pub id: Option<String>,
    /// List only this profile's rules, with their severity
    #[arg(long, value_name = "NAME", value_parser = any_profile(), conflicts_with = "id")]
    pub profile: Option<&'static Profile>,
    /// Print one line of JSON
    #[arg(long)]
    pub json: bool,
    /// Print the rule reference of the manual
    #[arg(long, conflicts_with = "json")]
    pub markdown: bool,
}

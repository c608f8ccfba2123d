//! `skills match`: ranking skills against a query by the words that they share.

mod overlaps;
mod text;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use crate::catalog::Catalog;
use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::paths;
use crate::machine::Machine;
use crate::output::{self, Gate, Printed, Stream, Unmeasured};
use crate::scope::{Paths, Scope};
use crate::triggers::ranking::{self, Index};
use crate::triggers::{case_file, cases, evals};

/// The arguments of `skills match`.
#[derive(clap::Args)]
#[command(
    override_usage = "skills match QUERY [PATHS]...
       skills match --skill NAME --cases FILE [PATHS]...
       skills match --evals [PATHS]... [--new-since REF] [--judge COMMAND]
       skills match --overlaps [PATHS]...",
    after_help = "\
Without --judge this is word overlap, not the model's choice.

Examples:
  skills match \"trim these log files\"
  skills match --skill tidy --cases cases.json
  skills match --evals --new-since origin/main
  skills match --evals --judge \"claude -p\"
  skills match --overlaps plugins

Exit codes:
  0  answered; --evals by word overlap alone fails nothing
  1  refused: no listed skill, no such skill, no cases, or the judge failed;
     or a gate could not read a skill or a trigger file
  2  a case missed, with --cases or --judge; with --new-since, one that passed"
)]
pub struct Args {
    /// What a user might ask; with --cases, --evals or --overlaps, the first path
    #[arg(required_unless_present_any = ["skill", "cases", "evals", "overlaps"])]
    pub query: Option<std::ffi::OsString>,
    #[command(flatten)]
    pub scope: Paths,
    /// The skill that the cases are about
    #[arg(long, value_name = "NAME", requires = "cases")]
    pub skill: Option<String>,
    /// JSON: [{"query": "...", "should_trigger": true}]
    #[arg(long, value_name = "FILE", requires = "skill")]
    pub cases: Option<PathBuf>,
    /// Run every trigger file that the skills have
    #[arg(long, conflicts_with_all = ["skill", "cases", "overlaps"])]
    pub evals: bool,
    /// Fail only on a case that passed with the skills of this commit
    #[arg(long, value_name = "REF", requires = "evals")]
    pub new_since: Option<String>,
    /// A shell command that reads the listing and the queries, and picks skills
    #[arg(long, value_name = "COMMAND", requires = "evals")]
    pub judge: Option<String>,
    /// How long the judge may take over one batch
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 300,
        requires = "judge"
    )]
    pub timeout: u64,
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

/// The report, and the JSON record.
#[derive(Serialize)]
struct Report<'a> {
    root: String,
    /// How many skills took part.
    listed: usize,
    #[serde(flatten)]
    result: Ranked<'a>,
    unmeasured: Unmeasured,
}

/// The answer to each question but `--evals`, which has a report of its own.
#[derive(Serialize)]
#[serde(untagged)]
enum Ranked<'a> {
    Query {
        query: String,
        matches: Vec<ranking::Match>,
        /// Why even the best match means little.
        weak: Option<String>,
    },
    Cases {
        skill: &'a str,
        cases: Vec<cases::Verdict>,
    },
    Overlaps {
        overlaps: Vec<overlaps::Overlap>,
    },
}

impl Args {
    /// Where no query is wanted, the word in its place is the first path.
    fn paths(&self) -> Paths {
        let mut given = self.scope.clone();
        if let Some(first) = &self.query
            && (self.overlaps || self.evals || self.cases.is_some())
        {
            given.paths.insert(0, first.into());
        }
        given
    }

    fn query(&self) -> Answer<String> {
        let query = self.query.as_deref().unwrap_or_default().to_string_lossy();
        if query.trim().is_empty() {
            let remedy = "Give what a user might ask, in quotes.";
            return Err(Refusal::new("the query is empty", remedy));
        }
        Ok(query.into_owned())
    }
}

pub fn run(machine: &Machine, args: &Args) -> Answer<Printed> {
    if args.evals {
        return run_evals(machine, args);
    }
    let scope = Scope::new(machine, &args.paths())?;
    let Catalog {
        entries,
        unmeasured,
        ..
    } = Catalog::read(&scope, None)?;
    let skills = ranking::listed(&entries)?;
    let listed = skills.len();
    let mut unmeasured = unmeasured.with_standing(&[ranking::CAVEAT]);
    if listed < entries.len() {
        let left_out = format::count(entries.len() - listed, "skill");
        unmeasured.push(format!(
            "{left_out} that the opening listing leaves out; `skills list` says why."
        ));
    }

    for skill in &entries {
        if let Some(reason) = ranking::why_unread(skill) {
            unmeasured.unread(format!("{} {reason}.", skill.path));
        }
    }

    let result = if let (Some(name), Some(file)) = (&args.skill, &args.cases) {
        let skill = cases::find(&entries, name)?;
        let cases = case_file::read(file, &skill.name, skill.plugin.as_deref())?;
        let cases = cases::judge(&Index::new(skills), skill, cases);
        Ranked::Cases {
            skill: &skill.name,
            cases,
        }
    } else if args.overlaps {
        unmeasured.standing.push(format!(
            "Pairs under {}, and any past a skill's {} closest.",
            overlaps::THRESHOLD,
            overlaps::RIVALS
        ));
        Ranked::Overlaps {
            overlaps: overlaps::find(&skills),
        }
    } else {
        let query = args.query()?;
        let index = Index::new(skills);
        let terms = ranking::distinct(&query);
        let matches = index.query(&terms).rank();
        Ranked::Query {
            weak: matches
                .first()
                .and_then(|best| index.weakness(&terms, best)),
            matches,
            query,
        }
    };
    let report = Report {
        root: paths::show(&machine.cwd),
        listed,
        result,
        unmeasured,
    };
    Ok(print(args, &report, report.gate(), || {
        report.text(args.top)
    }))
}

fn run_evals(machine: &Machine, args: &Args) -> Answer<Printed> {
    let given = args.paths();
    let revision = args.new_since.as_deref();
    let commit = revision.map(|revision| given.commit(&machine.cwd, revision));
    let commit = commit.transpose()?.map(Arc::new);
    let scope = Scope::with_base(machine, &given, commit.clone())?;
    let timeout = Duration::from_secs(args.timeout);
    let command = args.judge.as_deref();
    let judge = command.map(|command| evals::judge(command, timeout));
    let report = evals::run(&scope, revision.zip(commit.as_ref()), judge.as_ref())?;
    Ok(print(args, &report, report.gate(), || {
        report.text(args.top)
    }))
}

/// With no `gate`, what could not be read is only said.
fn print(
    args: &Args,
    record: &impl Serialize,
    gate: Option<Gate<'_>>,
    text: impl FnOnce() -> String,
) -> Printed {
    match gate {
        Some(gate) => gate.end(output::record_or_text(
            args.json,
            &gate.record(record),
            text,
        )),
        None => Printed::answered(output::record_or_text(args.json, record, text)),
    }
}

impl Report<'_> {
    /// Only cases are a gate.
    fn gate(&self) -> Option<Gate<'_>> {
        let Ranked::Cases { cases, .. } = &self.result else {
            return None;
        };
        Some(Gate {
            failed: cases.iter().any(|verdict| !verdict.passed),
            unmeasured: &self.unmeasured,
        })
    }

    fn text(&self, top: usize) -> String {
        let listed = self.listed;
        let body = match &self.result {
            Ranked::Query { matches, weak, .. } => {
                text::ranking(matches, weak.as_deref(), top, listed)
            }
            Ranked::Cases { skill, cases } => text::cases(skill, cases),
            Ranked::Overlaps { overlaps } => text::overlaps(overlaps, top, listed),
        };
        body + &self.unmeasured.text(ranking::GIST, Stream::Out)
    }
}

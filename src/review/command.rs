//! `skills review`, from its arguments to its report.

use std::path::PathBuf;
use std::time::Duration;

use super::{Review, forms};
use crate::consult::Consultant;
use crate::exit::Answer;
use crate::machine::Machine;
use crate::output::{self, Printed, escape};
use crate::standards::Standard;

/// The arguments of `skills review`.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  skills review tidy
  skills review skills/tidy --profile headings
  skills review skills/tidy --profile xml --reviewer \"claude -p\"
  skills review skills/tidy --profile discovery --cases cases.json

Exit codes:
  0  reported, whatever was found
  1  refused: no such skill, or the reviewer failed")]
pub struct Args {
    /// The skill's name, its folder, or one of its files
    pub skill: Option<PathBuf>,
    /// The standard [default: the profile in skills.toml, or the loader's rules]
    #[arg(long, value_name = "NAME")]
    pub profile: Option<Standard>,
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
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = 300,
        requires = "reviewer"
    )]
    pub timeout: u64,
    /// Print the questions that need a reader, with the numbered text
    #[arg(long, conflicts_with_all = ["reviewer", "cases"])]
    pub brief: bool,
}

pub fn run(machine: &Machine, args: &Args) -> Answer<Printed> {
    let review = Review::new(machine, args.skill.as_deref(), args.profile)?;
    if args.brief {
        let brief = review.brief()?;
        let text = brief.text(review.profile, review.standard);
        let unmeasured = Vec::from_iter(brief.unmeasured());
        let record = serde_json::json!({ "brief": text, "unmeasured": unmeasured });
        let written =
            output::record_or_text(args.json, &record, || escape::block(&text).into_owned());
        return Ok(Printed::answered(written));
    }
    let reviewer = args.reviewer.as_deref().map(|command| Consultant {
        role: "reviewer",
        command,
        list_key: "findings",
        advice: "Try it by hand: `skills review SKILL --brief | COMMAND`.",
        timeout: Duration::from_secs(args.timeout),
    });
    let report = review.run(args.cases.as_deref(), reviewer.as_ref())?;
    let written = output::record_or_text(args.json, &report, || forms::write(&report));
    Ok(Printed::answered(written))
}

//! `skills status` and `skills why`: what each real agent loads here, and why.

mod budgets;
mod copies;
mod coverage;
mod matrix;
mod report;
mod rows;
mod section;
mod story;
mod uses;
mod versions;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use self::coverage::Coverage;
use self::report::Report;
use crate::agent::{self, AGENTS, Agent};
use crate::exit::Answer;
use crate::machine::Machine;
use crate::output::{self, Printed, Stream};

/// What no run measures, in short.
const GIST: &str = "accounts, flags, remote sources, use in other agents";
const WHY_GIST: &str = "accounts, flags; powers cannot show a skill to be safe";

/// The arguments of `skills status`.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  skills status
  skills status --agent claude-code --model claude-sonnet-4-5

It reads files only: it starts no agent, and writes nothing.

Exit codes:
  0  answered")]
pub struct StatusArgs {
    #[command(flatten)]
    pub options: Options,
}

/// The arguments of `skills why`.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  skills why deploy
  skills why kit:tidy --agent claude-code
  skills why .agents/skills/release

Exit codes:
  0  answered
  1  refused: no skill has that name or path")]
pub struct WhyArgs {
    /// A skill's name, or its folder or file
    #[arg(value_name = "NAME|PATH")]
    pub skill: String,
    #[command(flatten)]
    pub options: Options,
}

/// What both verbs take.
#[derive(clap::Args)]
pub struct Options {
    /// Answer for this agent; repeatable [default: those installed, or with a folder here]
    #[arg(long = "agent", value_name = "AGENT", value_parser = agent_parser())]
    pub agents: Vec<&'static Agent>,
    /// The model that the agent is started with, which sets its listing budget
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// Print one line of JSON
    #[arg(long)]
    pub json: bool,
}

fn agent_parser() -> impl TypedValueParser<Value = &'static Agent> {
    PossibleValuesParser::new(AGENTS.map(|agent| agent.id))
        .try_map(|id| agent::by_id(&id).ok_or("there is no such agent"))
}

pub fn status(machine: &Machine, StatusArgs { options }: &StatusArgs) -> Printed {
    let coverage = Coverage::of(machine, &options.agents);
    let report = Report::of(machine, &coverage, options.model.as_deref(), &[]);
    Printed::answered(output::record_or_text(options.json, &report, || {
        [
            matrix::text(&report),
            copies::text(&report.copies, &report.outdated, false),
            budgets::text(&report),
            report.agents.iter().map(uses::text).collect(),
            budgets::invalid_files("Settings and plugins that cannot be used", &report),
            versions::warnings(&report),
            report.unmeasured.text(GIST, Stream::Out),
        ]
        .concat()
    }))
}

pub fn why(machine: &Machine, WhyArgs { skill, options }: &WhyArgs) -> Answer<Printed> {
    let coverage = Coverage::of(machine, &options.agents);
    let body = story::body_at(machine, skill);
    let mut report = Report::of(
        machine,
        &coverage,
        options.model.as_deref(),
        body.as_slice(),
    );
    story::keep_copies(&mut report, skill, body.as_deref())?;
    story::add_powers(&mut report, machine);
    Ok(Printed::answered(output::record_or_text(
        options.json,
        &report,
        || {
            [
                story::text(&report),
                copies::text(&report.copies, &report.outdated, true),
                budgets::invalid_files("These may affect it", &report),
                versions::warnings(&report),
                report.unmeasured.text(WHY_GIST, Stream::Out),
            ]
            .concat()
        },
    )))
}

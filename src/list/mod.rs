//! `skills list`: the catalogue as a model is shown it, and what it costs.

mod budget;
mod table;

use crate::agent::claude_code::budget::LARGE_WINDOW;
use crate::catalog::Catalog;
use crate::exit::Answer;
use crate::fs::paths;
use crate::machine::Machine;
use crate::output::{self, Printed};
use crate::scope::config::BYTES_PER_TOKEN;
use crate::scope::{Paths, Scope};

/// The arguments of `skills list`.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  skills list
  skills list --all
  skills list plugins --context-window 200k

Exit codes:
  0  answered
  1  refused: no skill was found")]
pub struct Args {
    #[command(flatten)]
    pub scope: Paths,
    /// Show every skill, and not only the costliest
    #[arg(long, conflicts_with = "names")]
    pub all: bool,
    /// Print only the names, one a line
    #[arg(long)]
    pub names: bool,
    /// Print one line of JSON
    #[arg(long)]
    pub json: bool,
    /// The model's context window, in tokens, such as 200k [default: 1M, the default model's]
    #[arg(long, value_name = "N", value_parser = parse_window)]
    pub context_window: Option<u32>,
    /// The divisor of token estimates [default: 3.8]
    #[arg(long, value_name = "N", value_parser = parse_divisor)]
    pub bytes_per_token: Option<f64>,
}

fn parse_window(text: &str) -> Result<u32, &'static str> {
    let (number, scale) = match text.split_at_checked(text.len().saturating_sub(1)) {
        Some((number, "k" | "K")) => (number, 1e3),
        Some((number, "m" | "M")) => (number, 1e6),
        _ => (text, 1.0),
    };
    match number.parse::<f64>().map(|number| (number * scale).round()) {
        Ok(tokens) if (1.0..=f64::from(u32::MAX)).contains(&tokens) => Ok(tokens as u32),
        _ => Err("not a number of tokens, such as 200000, 200k or 1M"),
    }
}

fn parse_divisor(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(divisor) if BYTES_PER_TOKEN.contains(&divisor) => Ok(divisor),
        _ => Err("not a number from 1 to 20"),
    }
}

pub fn run(machine: &Machine, args: &Args) -> Answer<Printed> {
    let scope = Scope::new(machine, &args.scope)?;
    let mut catalog = Catalog::read(&scope, args.bytes_per_token)?;
    if args.json {
        catalog.add_powers(&scope);
    }
    let report = budget::report(
        paths::show(&machine.cwd),
        catalog,
        args.context_window
            .map_or(LARGE_WINDOW, |tokens| tokens as usize),
    );
    let text = if args.names {
        table::names
    } else if args.all {
        table::all
    } else {
        table::summary
    };
    Ok(Printed::answered(output::record_or_text(
        args.json,
        &report,
        || text(&report),
    )))
}

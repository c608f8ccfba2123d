//! What stands under the matrix: each agent's version and budget, and the files that it cannot use.

use owo_colors::OwoColorize;

use super::report::{Concern, Report};
use super::section::Item;
use super::versions;
use crate::agent::settings_file::CORRECT_THE_FILE;
use crate::agent::setup::Usage;
use crate::format::{count, thousands};
use crate::output::escape;

const BAR_CELLS: usize = 10;
/// From this share of the budget on, the bar warns.
const NEARLY_FULL_PERCENT: usize = 90;

pub fn text(report: &Report) -> String {
    let id_width = report
        .agents
        .iter()
        .map(|agent| agent.agent.len())
        .max()
        .unwrap_or(0);
    let versions: Vec<String> = report
        .agents
        .iter()
        .map(versions::beside_observed)
        .collect();
    let version_width = versions.iter().map(String::len).max().unwrap_or(0);
    let heading = "Version installed (observed), and listing budget with built-in skills";
    let mut out = format!("{}\n", heading.bold());
    for (agent, version) in report.agents.iter().zip(versions) {
        let usage = match &agent.budget {
            Some(usage) => bar(usage),
            None => "no limit seen".dimmed().to_string(),
        };
        out += &format!(
            "  {:id_width$}  {version:version_width$}  {usage}\n",
            agent.agent
        );
    }
    out + "\n"
}

fn bar(usage: &Usage) -> String {
    let limit = usage.limit.max(1);
    let percent = usage.needed.saturating_mul(100) / limit;
    let full = usage
        .needed
        .saturating_mul(BAR_CELLS)
        .div_ceil(limit)
        .min(BAR_CELLS);
    let concern = match percent {
        _ if usage.needed > usage.limit => Concern::Lost,
        NEARLY_FULL_PERCENT.. => Concern::Doubtful,
        _ => Concern::Healthy,
    };
    let model = match &usage.model {
        Some(model) => format!(" ({})", escape::line(model)),
        None => String::new(),
    };
    format!(
        "{}{} {:>3}% of {}{model}",
        concern.paint(&"█".repeat(full)),
        "░".repeat(BAR_CELLS - full).dimmed(),
        thousands(percent),
        count(usage.limit, usage.unit),
    )
}

/// Each file that an agent cannot use, with the fix where there is more to it than correcting it.
pub fn invalid_files(heading: &str, report: &Report) -> String {
    let mut out = String::new();
    for agent in &report.agents {
        for file in &agent.invalid_files {
            let headline = format!("{}: {}", agent.agent, file.with_place());
            let fix = (file.fix != CORRECT_THE_FILE).then(|| format!("fix: {}", file.fix));
            out += &Item::new(Concern::Lost, headline, Vec::from_iter(fix)).text();
        }
    }
    if out.is_empty() {
        return out;
    }
    format!("{}\n{out}\n", heading.bold())
}

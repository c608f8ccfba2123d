//! What stands under the matrix: each agent's budget, and the files that it cannot use.

use owo_colors::OwoColorize;

use super::report::{AgentReport, Concern, Report};
use crate::agent::setup::Usage;
use crate::format::{count, thousands};
use crate::output::{Stream, escape, wrap};

const BAR_CELLS: usize = 20;
/// From this share of the budget on, the bar warns.
const NEARLY_FULL_PERCENT: usize = 90;

pub fn text(report: &Report) -> String {
    let id_width = report
        .agents
        .iter()
        .map(|agent| agent.agent.len())
        .max()
        .unwrap_or(0);
    let mut out = format!("{}\n", "Listing budget, built-in skills included".bold());
    for agent in &report.agents {
        let usage = match &agent.budget {
            Some(usage) => bar(usage),
            None => "no limit seen".dimmed().to_string(),
        };
        out += &format!("  {:id_width$}  {usage}\n", agent.agent);
    }
    let invalid: String = report.agents.iter().map(invalid_files).collect();
    if !invalid.is_empty() {
        out += &format!(
            "\n{}\n{invalid}",
            "Settings and plugins that cannot be used".bold()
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

/// A line for each, with the file first.
pub fn invalid_files(agent: &AgentReport) -> String {
    let mut out = String::new();
    for file in &agent.invalid_files {
        let text = match file.place() {
            Some(place) => format!("{}: {place}: {}", agent.agent, file.reason),
            None => format!("{}: {}", agent.agent, file.reason),
        };
        let mark = format!("  {} ", Concern::Lost.paint("✗"));
        out += &wrap(&escape::line(&text), Stream::Out.width(), &mark, "    ");
    }
    out
}

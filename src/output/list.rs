//! The table of `skills list`.

use owo_colors::OwoColorize;
use unicode_width::UnicodeWidthStr;

use super::escape;
use super::stream::{Stream, unmeasured, wrap};
use crate::catalog::Entry;
use crate::catalog::budget::{BUILT_IN, Cost, Report};
use crate::skill::listing;
use crate::words::{count, thousands};

const BAR: usize = 30;
const WIDEST_NAME: usize = 44;

pub fn names(names: &[&str]) -> String {
    names.iter().map(|name| format!("{}\n", escape::line(name))).collect()
}

pub fn table(report: &Report) -> String {
    let width = Stream::Out.width();
    let column =
        report.skills.iter().map(|entry| entry.name.width()).max().unwrap_or(0).clamp(24, WIDEST_NAME);
    let row = |name: &str, characters: &str, tokens: &str| {
        format!("  {name}{} {characters:>13} {tokens:>12}", " ".repeat(column.saturating_sub(name.width())))
    };
    let total = |cost: &Cost| {
        row(
            &format!("{}, {} listed", count(cost.skills, "skill"), cost.listed),
            &thousands(cost.listing_characters),
            &format!("~{}", thousands(cost.body_tokens)),
        )
    };
    let mut out = String::new();
    for (entries, cost) in report.skills.chunk_by(|a, b| a.group == b.group).zip(&report.groups) {
        let plugin =
            entries[0].plugin.as_ref().map(|name| format!(" (the plugin {name})")).unwrap_or_default();
        out += &format!("{}{}\n", escape::line(&cost.path).bold(), escape::line(&plugin));
        out += &format!("{}\n", row("skill", "listing chars", "body tokens").dimmed());
        for entry in entries {
            let characters =
                if entry.listed.is_some() { thousands(entry.listing_characters) } else { "-".into() };
            out += &(row(
                &escape::line(&entry.name),
                &characters,
                &format!("~{}", thousands(entry.body_tokens)),
            ) + "\n");
            out.extend(
                remark(entry)
                    .map(|text| wrap(&escape::line(&text), width, "    ", "    ").dimmed().to_string()),
            );
        }
        out += &format!("{}\n{}\n", total(cost).bold(), bar(cost, report, width));
    }
    if report.groups.len() > 1 {
        out += &format!(
            "{}\n{}\n{}\n",
            "All together".bold(),
            total(&report.total).bold(),
            bar(&report.total, report, width)
        );
    }
    let [least, most] = BUILT_IN.map(thousands);
    let budget = format!(
        "The listing budget is {} characters for a context window of {} tokens (see --context-window). \
         Claude Code's built-in skills (▒) take {least} to {most} of them.",
        thousands(report.budget),
        thousands(report.context_window)
    );
    out + &wrap(&budget, width, "", "") + &unmeasured(&report.unmeasured)
}

fn remark(entry: &Entry) -> Option<String> {
    match (&entry.reason, &entry.listed) {
        (Some(reason), _) => Some(format!("not listed: {reason}")),
        (_, Some(text)) if entry.description.is_none() => {
            Some(format!("no description was read, so it is listed as \"{}\"", crate::words::clip(text, 60)))
        }
        (_, Some(text)) if listing::length(text) == listing::CUT && text.ends_with('…') => {
            Some("its text is cut short".into())
        }
        _ => None,
    }
}

fn bar(cost: &Cost, report: &Report, width: Option<usize>) -> String {
    let budget = report.budget;
    let alone = if cost.skills < report.total.skills { ", with no other group" } else { "" };
    let used = BUILT_IN[1] + cost.listing_characters;
    let cells = |characters: usize| (characters * BAR).div_ceil(budget.max(1)).min(BAR);
    let (built_in, own) = (cells(BUILT_IN[1]), "█".repeat(cells(used) - cells(BUILT_IN[1])));
    let (own, verdict) = match cost.dropped {
        [_, 0] => (own.green().to_string(), "Every description fits.".to_owned()),
        [0, most] => (
            own.yellow().to_string(),
            format!(
                "Up to {most} of {} may be dropped, leaving a bare name.",
                count(cost.listed, "description")
            ),
        ),
        [least, most] => {
            let range = if least == most { least.to_string() } else { format!("{least} to {most}") };
            (
                own.red().to_string(),
                format!(
                    "About {range} of {} will be dropped, leaving a bare name.",
                    count(cost.listed, "description")
                ),
            )
        }
    };
    let (built_in, free) = ("▒".repeat(built_in), "·".repeat(BAR - cells(used)));
    format!(
        "  {}{own}{} {}% of the budget{alone}\n",
        built_in.dimmed(),
        free.dimmed(),
        used * 100 / budget.max(1)
    ) + &wrap(&verdict, width, "  ", "  ")
}

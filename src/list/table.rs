//! The text of `skills list`.

use std::cmp::Reverse;
use std::collections::HashSet;

use owo_colors::OwoColorize;

use super::budget::{Cost, GIST, Report};
use crate::agent::claude_code::budget::{BUILT_IN_RANGE, SMALL_WINDOW};
use crate::agent::claude_code::listing;
use crate::agent::utf16_length;
use crate::catalog::Entry;
use crate::format::{clip, count, thousands};
use crate::output::{Stream, escape, wrap};

const BAR_CELLS: usize = 30;
/// How many rows of each kind the short form shows.
const SKILLS_SHOWN: usize = 10;
const OTHERS_SHOWN: usize = 5;

/// Each folder name once, one a line.
pub fn names(report: &Report) -> String {
    let mut seen = HashSet::new();
    let mut out = String::new();
    for entry in &report.skills {
        if seen.insert(&entry.name) {
            out += &format!("{}\n", escape::line(&entry.name));
        }
    }
    out
}

/// The totals, and then what costs most or is unusual.
pub fn summary(report: &Report) -> String {
    let mut out = totals(report) + &costliest_skills(report);
    if report.groups.len() > 1 {
        out += &costliest_groups(report);
    }
    out += &unusual_skills(report);
    if report.skills.len() > SKILLS_SHOWN {
        out += "--all shows every skill, by plugin or folder.\n";
    }
    out + &report.unmeasured.text(GIST, Stream::Out)
}

/// The totals, and then a table for each group.
pub fn all(report: &Report) -> String {
    let mut out = totals(report);
    let groups = report.skills.chunk_by(|a, b| a.group == b.group);
    for (entries, cost) in groups.zip(&report.groups) {
        out += &heading(&cost.path);
        for entry in entries {
            out += &skill_row(entry);
            if let Some(remark) = remark(entry) {
                out += &paragraph(&remark, "      ").dimmed().to_string();
            }
        }
        if report.groups.len() > 1 && entries.len() > 1 {
            out += &cost_row(cost, "together");
            if cost.dropped_at_200k != [0, 0] || cost.dropped != [0, 0] {
                out += &paragraph(
                    &format!("With no other group: {}", verdict(report, cost)),
                    "  ",
                );
            }
        }
        out += "\n";
    }
    out + &report.unmeasured.text(GIST, Stream::Out)
}

fn totals(report: &Report) -> String {
    let total = &report.total;
    let headline = format!(
        "{}, {} listed: {} of listing, ~{} of bodies.",
        count(total.skills, "skill"),
        thousands(total.listed),
        count(total.listing_characters, "character"),
        count(total.body_tokens, "token")
    );
    let [least, most] = BUILT_IN_RANGE.map(thousands);
    let budget = format!(
        "The budget is {} characters for a window of {} tokens (see --context-window). Claude \
         Code's built-in skills (▒) take {least} to {most}.",
        thousands(report.budget),
        thousands(report.context_window)
    );
    format!(
        "{}{}\n{}{}\n",
        paragraph(&headline, "").bold(),
        bar(total, report.budget),
        paragraph(&verdict(report, total), ""),
        paragraph(&budget, "").dimmed()
    )
}

/// A listing is paid for in every conversation, and a body only in those that load it.
fn costliest_skills(report: &Report) -> String {
    let mut skills: Vec<&Entry> = report.skills.iter().collect();
    skills.sort_by_key(|entry| Reverse(entry.listing_characters));
    let mut out = heading("Costliest in the listing");
    out.extend(
        skills
            .iter()
            .take(SKILLS_SHOWN)
            .map(|skill| skill_row(skill)),
    );
    if skills.len() > SKILLS_SHOWN {
        skills.sort_by_key(|entry| Reverse(entry.body_tokens));
        out += &format!("\n{}\n", "Costliest to load".bold());
        out.extend(
            skills
                .iter()
                .take(OTHERS_SHOWN)
                .map(|skill| skill_row(skill)),
        );
    }
    out + "\n"
}

fn costliest_groups(report: &Report) -> String {
    let mut groups: Vec<&Cost> = report.groups.iter().collect();
    groups.sort_by_key(|cost| Reverse(cost.listing_characters));
    let title = format!(
        "Costliest of {} plugins and folders",
        thousands(groups.len())
    );
    let mut out = format!("{}\n", title.bold());
    for cost in groups.into_iter().take(OTHERS_SHOWN) {
        out += &cost_row(cost, &cost.path);
    }
    out + "\n"
}

fn unusual_skills(report: &Report) -> String {
    let mut remarks = Vec::new();
    for entry in &report.skills {
        if let Some(remark) = remark(entry) {
            remarks.push(format!("{}: {remark}", entry.name));
        }
    }
    if remarks.is_empty() {
        return String::new();
    }
    let title = format!("{} not listed as written", count(remarks.len(), "skill"));
    let mut out = format!("{}\n", title.bold());
    for remark in remarks.iter().take(OTHERS_SHOWN) {
        out += &wrap(&escape::line(remark), Stream::Out.width(), "  ", "    ");
    }
    if remarks.len() > OTHERS_SHOWN {
        out += &format!(
            "  and {} more, with --all\n",
            thousands(remarks.len() - OTHERS_SHOWN)
        );
    }
    out + "\n"
}

fn heading(title: &str) -> String {
    let columns = row("listing chars", "body tokens", "skill");
    format!("{}\n{}", escape::line(title).bold(), columns.dimmed())
}

/// The numbers come first, so that a long name moves no column.
fn row(characters: &str, tokens: &str, name: &str) -> String {
    let numbers = format!("{characters:>15} {tokens:>12}  ");
    let indent = " ".repeat(numbers.len());
    wrap(&escape::line(name), Stream::Out.width(), &numbers, &indent)
}

fn skill_row(entry: &Entry) -> String {
    let characters = match entry.listed {
        Some(_) => thousands(entry.listing_characters),
        None => "-".into(),
    };
    let name = match &entry.plugin {
        Some(plugin) if *plugin != entry.name => format!("{} ({plugin})", entry.name),
        _ => entry.name.clone(),
    };
    row(
        &characters,
        &format!("~{}", thousands(entry.body_tokens)),
        &name,
    )
}

fn cost_row(cost: &Cost, name: &str) -> String {
    row(
        &thousands(cost.listing_characters),
        &format!("~{}", thousands(cost.body_tokens)),
        &format!("{name}: {}", count(cost.skills, "skill")),
    )
}

fn paragraph(text: &str, indent: &str) -> String {
    wrap(&escape::line(text), Stream::Out.width(), indent, indent)
}

/// Whether the descriptions fit, and what changes with a small window.
fn verdict(report: &Report, cost: &Cost) -> String {
    let mut verdict = format!("{}.", dropping(cost.dropped, cost.listed));
    if report.context_window > SMALL_WINDOW && cost.dropped_at_200k != cost.dropped {
        let small = dropping(cost.dropped_at_200k, cost.listed).to_lowercase();
        verdict += &format!(" With a 200,000-token model, {small}.");
    }
    verdict
}

fn bar(cost: &Cost, budget: usize) -> String {
    let budget = budget.max(1);
    let [_, built_in] = BUILT_IN_RANGE;
    let used = built_in + cost.listing_characters;
    let (built_in_cells, used_cells) = (cells(built_in, budget), cells(used, budget));
    let own = "█".repeat(used_cells - built_in_cells);
    let own = match cost.dropped {
        [_, 0] => own.green().to_string(),
        [0, _] => own.yellow().to_string(),
        _ => own.red().to_string(),
    };
    format!(
        "{}{own}{} {}% of the budget",
        "▒".repeat(built_in_cells).dimmed(),
        "·".repeat(BAR_CELLS - used_cells).dimmed(),
        thousands(used * 100 / budget),
    )
}

fn cells(characters: usize, budget: usize) -> usize {
    (characters * BAR_CELLS).div_ceil(budget).min(BAR_CELLS)
}

/// What is unusual about a skill's line.
fn remark(entry: &Entry) -> Option<String> {
    if let Some(reason) = &entry.reason {
        return Some(format!("not listed: {reason}"));
    }
    let text = entry.listed.as_ref()?;
    if entry.description.is_none() {
        let text = clip(text, 60);
        return Some(format!(
            "no description was read, so it is listed as \"{text}\""
        ));
    }
    if utf16_length(text) == listing::CUT && text.ends_with('…') {
        return Some("its text is cut short".into());
    }
    None
}

/// What becomes of so many `listed` descriptions, as a sentence less its full stop.
fn dropping(dropped: [usize; 2], listed: usize) -> String {
    let of_all = format!("of {}", count(listed, "description"));
    match dropped {
        [_, 0] => "Every description fits".into(),
        [0, most] => format!("Up to {most} {of_all} may be dropped, leaving a bare name"),
        [least, most] if least == most => {
            format!("About {most} {of_all} will be dropped, leaving a bare name")
        }
        [least, most] => {
            format!("About {least} to {most} {of_all} will be dropped, leaving a bare name")
        }
    }
}

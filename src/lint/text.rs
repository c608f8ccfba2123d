//! Findings for people: in full, or a line each.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use owo_colors::OwoColorize;

use super::{Report, Row, source_line};
use crate::check::{Finding, Severity};
use crate::format::{count, thousands};
use crate::output::{Stream, escape, wrap};

/// What no run measures, in short.
const GIST: &str = "what needs a reader or a model, scripts, web links";
/// How many findings of one rule are shown in full.
const SHOWN_IN_FULL: usize = 5;
/// The width that source lines are cut to off a terminal.
const DEFAULT_WIDTH: usize = 140;
/// What source lines are indented by.
const SOURCE_INDENT: &str = "  ";

/// The findings in full, rule by rule, and the summary. Notes are only counted, unless it is
/// asked `with_notes`.
pub fn text(report: &Report, with_notes: bool) -> String {
    let width = Stream::Out.width();
    let mut groups: BTreeMap<(Severity, Reverse<&str>), Vec<&Row>> = BTreeMap::new();
    for row in &report.rows {
        let Finding { severity, rule, .. } = row.finding;
        if with_notes || severity > Severity::Note {
            groups
                .entry((severity, Reverse(rule)))
                .or_default()
                .push(row);
        }
    }
    let mut out = String::new();
    // The most severe come last, where a terminal leaves them in view.
    for ((_, Reverse(rule)), group) in groups {
        out += &folded(rule, &group, width);
    }
    out + &closing(report, with_notes, Stream::Out)
}

/// The findings of one rule. Many with one message are shown once, and so leave room for others.
fn folded(rule: &str, group: &[&Row], width: Option<usize>) -> String {
    let mut entries = by_cause(group);
    // A single finding is never left out: "and 1 more" would save nothing.
    let mut left_out = Vec::new();
    if entries.len() > SHOWN_IN_FULL + 1 {
        left_out = entries.split_off(SHOWN_IN_FULL).concat();
    }
    let mut out = String::new();
    for entry in entries {
        out += &in_full(entry[0], width);
        out += &and_more(&format!("{rule} with that cause"), &entry[1..], width);
    }
    out + &and_more(rule, &left_out, width)
}

/// Each long run of one message, the longest first, and then every other finding alone.
fn by_cause<'a>(group: &[&'a Row]) -> Vec<Vec<&'a Row>> {
    let mut alike: HashMap<&str, Vec<&Row>> = HashMap::new();
    for row in group {
        let message = &row.finding.message.text;
        alike.entry(message).or_default().push(row);
    }
    let mut entries = Vec::new();
    for rows in alike.into_values() {
        if rows.len() > SHOWN_IN_FULL + 1 {
            entries.push(rows);
        } else {
            entries.extend(rows.into_iter().map(|row| vec![row]));
        }
    }
    entries.sort_by_key(|entry| {
        let first = &entry[0].finding;
        (Reverse(entry.len()), first.order(), &first.fingerprint)
    });
    entries
}

fn and_more(what: &str, left_out: &[&Row], width: Option<usize>) -> String {
    if left_out.is_empty() {
        return String::new();
    }
    let more = thousands(left_out.len());
    let files: HashSet<&str> = left_out.iter().map(|row| &*row.finding.path).collect();
    let files = count(files.len(), "file");
    let line = format!("… and {more} more of {what}, in {files}. --format concise lists them all.");
    wrap(&line, width, "", "  ") + "\n"
}

/// The message, the place, the source line and the fix.
fn in_full(row: &Row, width: Option<usize>) -> String {
    let finding = &row.finding;
    let message = finding.message.to_string();
    let headline = format!("{}: {}", finding.label(), escape::line(&message));
    let mut out = wrap(&headline, width, "", "  ");
    out += &format!("  {} {}\n", "-->".blue().bold(), place(finding));
    if let Some(excerpt) = &finding.excerpt {
        let room = width.unwrap_or(DEFAULT_WIDTH) - SOURCE_INDENT.len();
        out += &textwrap::indent(&source_line::render(finding, excerpt, room), SOURCE_INDENT);
        out += "\n";
    }
    let mut fix = escape::line(&finding.fix);
    if finding.fixable {
        fix += " --fix does this.";
    } else if row.unsafe_fix {
        fix += " --fix --unsafe-fixes does this.";
    }
    out += &wrap(&fix, width, &format!("  {} ", "fix:".bold()), "       ");
    out + "\n"
}

fn place(finding: &Finding) -> String {
    let path = escape::line(&finding.path);
    format!("{path}:{}:{}", finding.line, finding.column)
}

/// What writing a baseline prints.
pub fn recorded(report: &Report, baseline: &str) -> String {
    format!(
        "Recorded {} of {} in {}.\n",
        count(report.known, "finding"),
        count(report.skills, "skill"),
        escape::line(baseline)
    )
}

/// The files that were fixed, the summary, and what was not measured.
pub fn closing(report: &Report, with_notes: bool, stream: Stream) -> String {
    let mut out = String::new();
    for path in &report.fixed {
        out += &format!("{} {}\n", "Fixed".green(), escape::line(path));
    }
    out += &wrap(&summary(report, with_notes), stream.width(), "", "");
    out + &report.unmeasured.text(GIST, stream)
}

fn summary(report: &Report, with_notes: bool) -> String {
    let skills = count(report.skills, "skill");
    let profiles: Vec<&str> = report.profiles.iter().copied().collect();
    let profiles = profiles.join(", ");
    let mut summary = format!("{} in {skills} ({profiles}).", tally(report).bold());
    if !with_notes
        && report
            .findings()
            .any(|finding| finding.severity == Severity::Note)
    {
        summary += " --notes shows the notes.";
    }
    let safe = report.findings().filter(|finding| finding.fixable).count();
    summary += &match (
        safe,
        report.rows.iter().filter(|row| row.unsafe_fix).count(),
    ) {
        (0, 0) => String::new(),
        (_, 0) => format!(" {safe} can be fixed with --fix."),
        (0, others) => format!(" {others} can be fixed with --fix --unsafe-fixes."),
        (_, others) => {
            format!(" {safe} can be fixed with --fix, and {others} more with --unsafe-fixes.")
        }
    };
    if report.known > 0 {
        summary += &format!(" {} already known.", report.known);
    }
    if report.suppressed > 0 {
        summary += &format!(" {} silenced by allow comments.", report.suppressed);
    }
    summary
}

/// `2 errors, 1 warning, 0 notes`.
fn tally(report: &Report) -> String {
    if report.rows.is_empty() {
        return "No findings".to_owned();
    }
    let among = |severity| {
        report
            .findings()
            .filter(move |finding| finding.severity == severity)
    };
    [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| count(among(severity).count(), severity.name()))
        .join(", ")
}

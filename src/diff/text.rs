//! The report for a terminal.

use owo_colors::{AnsiColors, OwoColorize};

use super::GIST;
use super::report::Report;
use super::wording::{self, Account};
use super::words::{ADDED, REMOVED};
use crate::check::Finding;
use crate::output::{Stream, escape, wrap};
use crate::triggers::evals;

pub fn text(report: &Report) -> String {
    let accounts = wording::accounts(report);
    let width = Stream::Out.width();
    let mut out = gains(&accounts, width);
    for account in &accounts {
        out += &details(account, width);
    }
    if !report.findings.is_empty() {
        out += &format!("{}\n", "New findings".bold());
        out.extend(report.findings.iter().map(Finding::concise));
        out += "\n";
    }
    if !report.regressions.is_empty() {
        out += &format!("{}\n", wording::REGRESSIONS.bold());
        out += &evals::regressions_text(&report.regressions);
    }
    out + &wrap(&wording::summary(report), width, "", "")
        + &report.unmeasured.text(GIST, Stream::Out)
}

fn gains(accounts: &[Account], width: Option<usize>) -> String {
    let mut out = String::new();
    for account in accounts.iter().filter(|account| !account.gains.is_empty()) {
        out += &format!("  {}\n", escape::line(&account.title).bold());
        for gain in &account.gains {
            let mark = format!("    {} ", "+".yellow());
            out += &wrap(&escape::line(gain), width, &mark, "      ");
        }
    }
    if out.is_empty() {
        return out;
    }
    format!("{}\n{out}\n", "Gained".yellow().bold())
}

fn details(account: &Account, width: Option<usize>) -> String {
    let mut out = format!(
        "{}  {}  {}\n",
        escape::line(&account.title).bold(),
        account.change.name(),
        escape::line(&account.path).dimmed()
    );
    for detail in &account.details {
        let lines = wrap(&escape::line(detail), width, "  ", "      ");
        let lines = lines.trim_end();
        out += &match detail.bytes().next() {
            Some(b'+') => format!("{}\n", lines.green()),
            Some(b'-') => format!("{}\n", lines.red()),
            Some(b'~') => format!("{}\n", with_marks_in_colour(lines)),
            _ => format!("{lines}\n"),
        };
    }
    if let Some((listing, body)) = &account.cost
        && (listing != "0" || body != "0")
    {
        out += &format!("    {}\n", wording::cost(listing, body).dimmed());
    }
    out + "\n"
}

fn with_marks_in_colour(text: &str) -> String {
    let mut text = text.to_owned();
    for ((open, close), colour) in [(REMOVED, AnsiColors::Red), (ADDED, AnsiColors::Green)] {
        let (mut painted, mut rest) = (String::new(), text.as_str());
        while let Some((before, inside)) = rest.split_once(open)
            && let Some((words, after)) = inside.split_once(close)
        {
            painted += &format!("{before}{}", format!("{open}{words}{close}").color(colour));
            rest = after;
        }
        text = painted + rest;
    }
    text
}

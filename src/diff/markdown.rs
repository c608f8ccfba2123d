//! The report for a pull request. Users' text stands only in code spans and fences, where GitHub
//! makes no link, image, mention or HTML of it.

use super::report::Report;
use super::wording::{self, Account};
use crate::check::Finding;
use crate::format::{clip, count};
use crate::output::{Unmeasured, escape};
use crate::triggers::evals::Regression;

/// GitHub refuses a comment past 65,536 characters. This leaves room for a job's own words.
const LIMIT: usize = 60_000;
/// The most that each part takes of that, in bytes. The details get the rest.
const GAINS_ROOM: usize = 24_000;
const TABLE_ROOM: usize = 6_000;
const FINDINGS_ROOM: usize = 10_000;
const REGRESSIONS_ROOM: usize = 5_000;
const UNMEASURED_ROOM: usize = 3_000;
/// What a folded part's tags and its note of a cut may take.
const FRAME_ROOM: usize = 300;
/// Where one line is cut, in characters. A listed text fits.
const LONGEST_LINE: usize = 1_600;
const MOST_ROWS: usize = 30;

pub fn markdown(report: &Report) -> String {
    let accounts = wording::accounts(report);
    let mut out = format!("### Skills\n\n{}\n\n", wording::summary(report));
    let gains: Vec<String> = accounts.iter().flat_map(gains).collect();
    if !gains.is_empty() {
        out += &format!("#### Gained\n\n{}", within(&gains, GAINS_ROOM, "gain"));
    }
    if !report.unmeasured.unread.is_empty() {
        let items: Vec<String> = report
            .unmeasured
            .unread
            .iter()
            .map(|sentence| item(sentence))
            .collect();
        out += &format!(
            "#### Could not be read\n\n{}",
            within(&items, UNMEASURED_ROOM, "line")
        );
    }
    if !accounts.is_empty() {
        out += &table(&accounts);
    }
    if !report.findings.is_empty() {
        let mut findings: Vec<&Finding> = report.findings.iter().collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        let items: Vec<String> = findings.into_iter().map(finding).collect();
        out += "#### New findings\n\n";
        out += &within(&items, FINDINGS_ROOM, "finding");
    }
    if !report.regressions.is_empty() {
        let items: Vec<String> = report.regressions.iter().map(regression).collect();
        out += &format!("#### {}\n\n", wording::REGRESSIONS);
        out += &within(&items, REGRESSIONS_ROOM, "case");
    }
    let Unmeasured {
        standing,
        particular,
        ..
    } = &report.unmeasured;
    let unmeasured: Vec<String> = standing
        .iter()
        .chain(particular)
        .map(|sentence| item(sentence))
        .collect();
    let closing = folded("Unmeasured", &within(&unmeasured, UNMEASURED_ROOM, "line"));
    if !accounts.is_empty() {
        let room = LIMIT.saturating_sub(out.len() + closing.len() + FRAME_ROOM);
        let sections: Vec<String> = accounts.iter().map(details).collect();
        out += &folded("Details", &within(&sections, room, "section"));
    }
    out + &closing
}

fn gains(account: &Account) -> Vec<String> {
    let title = code(&account.title);
    let gains = account.gains.iter();
    gains
        .map(|gain| format!("- {title}: {}\n", code(gain)))
        .collect()
}

fn table(accounts: &[Account]) -> String {
    let mut rows = Vec::new();
    for account in accounts.iter().take(MOST_ROWS) {
        // A pipe ends a cell even inside a code span.
        let title = code(&account.title).replace('|', "\\|");
        let (listing, body) = account.cost.clone().unwrap_or_default();
        let powers = match account.powers {
            (0, 0) => String::new(),
            (gained, lost) => format!("+{gained} -{lost}"),
        };
        let change = account.change.name();
        rows.push(format!(
            "| {title} | {change} | {powers} | {listing} | {body} |\n"
        ));
    }
    let (shown, fitted) = fit(&rows, TABLE_ROOM);
    format!(
        "| Skill | Change | Powers | Listing characters | Body tokens |\n\
         |---|---|--:|--:|--:|\n{shown}\n{}",
        cut_note(accounts.len() - fitted, "row")
    )
}

fn finding(finding: &Finding) -> String {
    let (severity, rule) = (finding.severity.name(), finding.rule);
    let (place, message) = (code(&finding.place()), code(&finding.full_message()));
    format!("- **{severity}** {rule} at {place}: {message}\n")
}

fn regression(Regression { outcome, .. }: &Regression) -> String {
    format!(
        "- {}: {}\n",
        code(&outcome.case.query),
        code(&outcome.account())
    )
}

fn details(account: &Account) -> String {
    let (title, path) = (code(&account.title), code(&account.path));
    let heading = format!("{title}, {}: {path}\n\n", account.change.name());
    if account.details.is_empty() {
        return heading;
    }
    let lines: Vec<String> = account
        .details
        .iter()
        .map(|detail| one_line(detail))
        .collect();
    let lines = lines.join("\n");
    let fence = "`".repeat(longest_backticks(&lines).max(2) + 1);
    format!("{heading}{fence}diff\n{lines}\n{fence}\n\n")
}

fn item(text: &str) -> String {
    format!("- {}\n", code(text))
}

fn folded(title: &str, content: &str) -> String {
    format!("<details><summary>{title}</summary>\n\n{content}</details>\n\n")
}

/// The `items` that fit in `room`, and then how many did not.
fn within(items: &[String], room: usize, noun: &str) -> String {
    let (shown, fitted) = fit(items, room);
    format!(
        "{}\n\n{}",
        shown.trim_end(),
        cut_note(items.len() - fitted, noun)
    )
}

/// The `items` that fit in `room`, joined and counted.
fn fit(items: &[String], room: usize) -> (String, usize) {
    let mut shown = String::new();
    let mut fitted = 0;
    for item in items {
        if shown.len() + item.len() <= room {
            shown += item;
            fitted += 1;
        }
    }
    (shown, fitted)
}

fn cut_note(cut: usize, noun: &str) -> String {
    if cut == 0 {
        return String::new();
    }
    let cut = count(cut, &format!("more {noun}"));
    format!("*Cut to fit a comment: {cut}. `skills diff` prints them all.*\n\n")
}

/// A code span that nothing in `text` can close.
fn code(text: &str) -> String {
    let text = one_line(text);
    let marks = "`".repeat(longest_backticks(&text) + 1);
    let padding = if marks.len() > 1 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{marks}{padding}{text}{padding}{marks}")
}

fn one_line(text: &str) -> String {
    let whole = escape::line(text);
    let clipped = clip(&whole, LONGEST_LINE);
    if clipped == whole {
        return clipped;
    }
    clipped + " (cut)"
}

fn longest_backticks(text: &str) -> usize {
    let runs = text.split(|c| c != '`');
    runs.map(str::len).max().unwrap_or(0)
}

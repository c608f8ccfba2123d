//! The text of `skills match --evals`.

use owo_colors::OwoColorize;

use super::outcome::Outcome;
use super::regression::Regression;
use super::report::Report;
use crate::format::{count, thousands};
use crate::output::{Stream, escape, wrap};
use crate::triggers::ranking;

impl Report {
    /// Each list shows its first `top` rows, but for the cases that fail the gate.
    pub fn text(&self, top: usize) -> String {
        let body = if self.since.is_some() {
            regressions_text(&self.regressions)
        } else {
            self.misses() + &self.agreement(top) + &self.confusions(top) + &self.untested_text(top)
        };
        let gist = match self.judge {
            Some(_) => "a real conversation, with its own skills and budget",
            None => ranking::GIST,
        };
        body + &self.summary() + &self.unmeasured.text(gist, Stream::Out)
    }

    /// Only a judge's misses are worth reading one by one.
    fn misses(&self) -> String {
        let mut out = String::new();
        if self.judge.is_some() {
            for file in &self.files {
                for outcome in file.cases.iter().filter(|outcome| !outcome.passed) {
                    out += &failure(&file.path, outcome);
                }
            }
        }
        out
    }

    fn agreement(&self, top: usize) -> String {
        let rows = self.skills.iter().map(|skill| {
            let share = format!("{}/{}", skill.agreed, skill.total);
            format!("{share:>7}  {}", escape::line(&skill.name))
        });
        section("Cases as expected, lowest first", rows.collect(), top)
    }

    fn confusions(&self, top: usize) -> String {
        let rows = self.confused.iter().map(|pair| {
            format!(
                "{:>7}  {}",
                pair.cases,
                escape::line(&pair.names.join(" and "))
            )
        });
        section(
            "Confused most, by cases that went to the other",
            rows.collect(),
            top,
        )
    }

    fn untested_text(&self, top: usize) -> String {
        if self.untested.is_empty() {
            return String::new();
        }
        let title = format!(
            "{} with no trigger tests",
            count(self.untested.len(), "skill")
        );
        let (shown, rest) = self.untested.split_at(top.min(self.untested.len()));
        let mut names = shown.to_vec();
        if !rest.is_empty() {
            names.push(more(rest.len()));
        }
        format!("{}\n{}\n", title.bold(), paragraph(&names.join(", "), "  "))
    }

    fn summary(&self) -> String {
        let method = match self.judge {
            Some(_) => "The judge",
            None => "Word overlap",
        };
        let mut text = format!(
            "{method} agrees with {} of {} ({}%) in {}, among {}.",
            thousands(self.agreed),
            count(self.total, "case"),
            self.agreed * 100 / self.total.max(1),
            count(self.files.len(), "file"),
            count(self.listed, "listed skill")
        );
        if let Some(since) = &self.since {
            text += &match self.regressions.len() {
                0 => format!(" No case that passed at {since} fails now."),
                broken => format!(" Broken since {since}: {}.", count(broken, "case")),
            };
        } else if self.judge.is_none() && self.agreed < self.total {
            text += " That fails nothing: gate with --new-since REF or --judge COMMAND.";
        }
        paragraph(&text, "")
    }
}

/// Each case that passed before, with why it fails now.
pub fn regressions_text(regressions: &[Regression]) -> String {
    let cases = regressions.iter();
    cases
        .map(|regression| failure(&regression.path, &regression.outcome))
        .collect()
}

fn failure(path: &str, outcome: &Outcome) -> String {
    let mark = format!("{} ", "✗".red());
    let query = escape::line(&outcome.case.query);
    format!(
        "{}{}    {}\n\n",
        wrap(&query, Stream::Out.width(), &mark, "  "),
        paragraph(&outcome.account(), "    "),
        escape::line(path).dimmed()
    )
}

fn section(title: &str, rows: Vec<String>, top: usize) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut out = format!("{}\n", title.bold());
    for row in rows.iter().take(top) {
        out += &format!("{row}\n");
    }
    if rows.len() > top {
        out += &format!("{:9}{}\n", "", more(rows.len() - top).dimmed());
    }
    out + "\n"
}

fn more(rows: usize) -> String {
    format!("and {} more (see --top)", thousands(rows))
}

fn paragraph(text: &str, indent: &str) -> String {
    wrap(&escape::line(text), Stream::Out.width(), indent, indent)
}

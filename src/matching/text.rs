//! The reports on a query, on a file of cases, and on overlaps.

use owo_colors::OwoColorize;

use super::overlaps::Overlap;
use crate::format::count;
use crate::output::{Stream, escape, wrap};
use crate::triggers::cases::Verdict;
use crate::triggers::ranking::Match;

/// Puts a line under the name in a row, past its score.
const INDENT: &str = "        ";

/// The `top` skills for a query, of the `listed` that took part. `weak` says why the best means
/// little.
pub fn ranking(matches: &[Match], weak: Option<&str>, top: usize, listed: usize) -> String {
    let mut out = String::new();
    for found in matches.iter().take(top) {
        let name = escape::line(&found.name);
        let path = escape::line(&found.path);
        let row = format!("{}  {}", name.bold(), path.dimmed());
        out += &wrap(
            &row,
            Stream::Out.width(),
            &format!("{:6.2}  ", found.score),
            INDENT,
        );
        out += &detail(&found.words.join(", "));
    }
    let skills = count(matches.len(), "skill");
    let mut total = format!("{skills} of {listed} listed shared a word with the query.");
    if let Some(why) = weak {
        total += &format!(" Even the best match is too weak to mean anything: {why}.");
    }
    out + &summary(total, top, matches.len())
}

/// The `top` pairs that compete, among the `listed` skills.
pub fn overlaps(overlaps: &[Overlap], top: usize, listed: usize) -> String {
    let mut out = String::new();
    for overlap in overlaps.iter().take(top) {
        let [first, second] = &overlap.paths;
        out += &format!("{:6.2}  {}\n", overlap.score, folder_of(first));
        out += &format!("{INDENT}{}\n", folder_of(second));
        out += &detail(&format!("both say: {}", overlap.words.join(", ")));
    }
    let pairs = count(overlaps.len(), "pair");
    let skills = count(listed, "listed skill");
    let total = format!("{pairs} of competing descriptions, among {skills}.");
    out + &summary(total, top, overlaps.len())
}

fn folder_of(path: &str) -> String {
    let folder = escape::line(path.trim_end_matches("/SKILL.md"));
    folder.bold().to_string()
}

fn detail(text: &str) -> String {
    wrap(&escape::line(text), Stream::Out.width(), INDENT, INDENT)
}

/// The line under the rows: the `total`, and whether `top` left some of the `rows` out.
fn summary(mut total: String, top: usize, rows: usize) -> String {
    let shown = top.min(rows);
    if shown < rows {
        total += &format!(" The best {shown} are shown; --top N shows more.");
    }
    let gap = if shown > 0 { "\n" } else { "" };
    wrap(&total, Stream::Out.width(), gap, "")
}

/// Each case of the skill `name`, and how many went as expected.
pub fn cases(name: &str, verdicts: &[Verdict]) -> String {
    let width = Stream::Out.width();
    let mut out = String::new();
    for verdict in verdicts {
        let mark = if verdict.passed {
            format!("{} ", "✓".green())
        } else {
            format!("{} ", "✗".red())
        };
        out += &wrap(&escape::line(&verdict.case.query), width, &mark, "  ");
        out += &wrap(&escape::line(&verdict.outcome()), width, "    ", "    ");
    }
    let name = escape::line(name);
    let passed = verdicts.iter().filter(|verdict| verdict.passed).count();
    let cases = count(verdicts.len(), "case");
    out += &format!("\n{name}: {passed} of {cases} as expected.\n");
    out
}

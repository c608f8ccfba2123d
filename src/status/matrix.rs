//! The matrix of `skills status`: trouble first, and the healthy rest folded.

use std::collections::{HashMap, HashSet};

use owo_colors::OwoColorize;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::report::{Concern, Report, UNREAD, Verdict};
use super::rows::Row;
use crate::agent::CauseKind;
use crate::agent::setup::Scope;
use crate::format::{count, thousands};
use crate::output::{Stream, escape, wrap};

/// Fewer skills than this with one trouble each keep a line of their own.
const FEWEST_FOLDED: usize = 3;
/// Skills with no trouble get a line for each place, unless that would take more lines than this.
const MOST_LINES_BY_PLACE: usize = 6;
/// The most lines that the matrix gives to trouble.
const MOST_TROUBLE_LINES: usize = 40;
/// How many names a folded line of trouble gives.
const NAMES_SHOWN: usize = 5;
const NARROWEST_LABEL: usize = 16;
const WIDEST_LABEL: usize = 44;
const GAP: usize = 2;

/// One line of the matrix: a skill, or several with the same verdicts for the same reasons.
struct Line<'a> {
    rows: Vec<&'a Row<'a>>,
    concern: Concern,
}

/// The widths of the columns.
struct Columns {
    label: usize,
    cells: Vec<usize>,
    /// Of the terminal.
    width: Option<usize>,
}

pub fn text(report: &Report) -> String {
    let mut rows = report.rows();
    rows.retain(is_worth_a_line);
    if rows.is_empty() {
        return "No skill was found here, beyond the agents' built-in ones.\n\n".into();
    }
    let mut lines = fold(&rows);
    let trouble = lines.partition_point(|line| line.concern > Concern::Healthy);
    let left_out = lines.drain(trouble.min(MOST_TROUBLE_LINES)..trouble);
    let left_out: usize = left_out.map(|line| line.rows.len()).sum();

    let labels = labels(&lines, &rows);
    let columns = Columns::fitting(report, &lines, &labels);
    let mut out = columns.header(report);
    for (index, (line, label)) in lines.iter().zip(&labels).enumerate() {
        out += &columns.line(line, label);
        for detail in line.details(report) {
            out += &columns.remark(&detail, "    ");
        }
        if left_out > 0 && index + 1 == MOST_TROUBLE_LINES {
            let more = format!(
                "And {} more like these, which --json lists.",
                thousands(left_out)
            );
            out += &columns.remark(&more, "");
        }
    }
    let legend = format!(
        "✓ listed   {UNREAD} not in a folder that it reads   `skills why NAME` gives the fix"
    );
    out + &columns.remark(&legend, "") + "\n"
}

/// An example inside a skill is no news, nor is a built-in unless one of the user's takes its name.
fn is_worth_a_line(row: &Row<'_>) -> bool {
    match row.first.cause.as_ref().map(|cause| cause.kind) {
        Some(CauseKind::Nested) => false,
        Some(CauseKind::NameTaken) => true,
        _ => row.first.scope != Scope::BuiltIn,
    }
}

fn concern(row: &Row<'_>) -> Concern {
    let concerns = row.verdicts.iter().flatten().map(|verdict| verdict.concern);
    concerns.max().unwrap_or(Concern::Unread)
}

/// Most severe first.
fn fold<'a>(rows: &'a [Row<'a>]) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    for level in [
        Concern::Lost,
        Concern::Doubtful,
        Concern::Deliberate,
        Concern::Healthy,
        Concern::Unread,
    ] {
        let of_level: Vec<&Row<'_>> = rows.iter().filter(|row| concern(row) == level).collect();
        let mut groups = group(&of_level, level <= Concern::Healthy);
        if groups.len() > MOST_LINES_BY_PLACE {
            groups = group(&of_level, false);
        }
        for rows in groups {
            if level > Concern::Healthy && rows.len() < FEWEST_FOLDED {
                lines.extend(rows.into_iter().map(|row| Line {
                    rows: vec![row],
                    concern: level,
                }));
            } else {
                lines.push(Line {
                    rows,
                    concern: level,
                });
            }
        }
    }
    lines
}

/// The rows that read the same, and if asked are also from one place.
fn group<'a>(rows: &[&'a Row<'a>], by_place: bool) -> Vec<Vec<&'a Row<'a>>> {
    let mut groups: Vec<Vec<&Row<'_>>> = Vec::new();
    let mut indices = HashMap::new();
    for &row in rows {
        let cells: Vec<_> = row
            .verdicts
            .iter()
            .map(|&verdict| (cell(verdict), told_reason(verdict)))
            .collect();
        let place = if by_place {
            row.first.origin.as_str()
        } else {
            ""
        };
        let index = *indices.entry((place, cells)).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
    }
    groups
}

fn cell(verdict: Option<&Verdict>) -> &'static str {
    verdict.map_or(UNREAD, |verdict| verdict.cell)
}

/// The reason, if the matrix gives it.
fn told_reason(verdict: Option<&Verdict>) -> Option<&str> {
    let verdict = verdict.filter(|verdict| verdict.concern > Concern::Healthy)?;
    // These are not why a copy is marked as differing or outdated.
    let is_harmless = |kind| matches!(kind, CauseKind::NoDescriptions | CauseKind::SameText);
    let cause = verdict
        .cause
        .as_ref()
        .filter(|cause| !is_harmless(cause.kind))?;
    Some(&cause.reason)
}

/// A skill is told from others of its name by where it is.
fn labels(lines: &[Line<'_>], rows: &[Row<'_>]) -> Vec<String> {
    let mut scopes_by_name: HashMap<&str, Vec<Scope>> = HashMap::new();
    for row in rows {
        scopes_by_name
            .entry(&row.first.name)
            .or_default()
            .push(row.first.scope);
    }
    let mut labels = Vec::new();
    for line in lines {
        let Verdict {
            name,
            origin,
            scope,
            ..
        } = line.rows[0].first;
        let scopes = &scopes_by_name[name.as_str()];
        let is_alone_in_scope = scopes.iter().filter(|&other| other == scope).count() == 1;
        let label = match line.rows.len() {
            1 if line.concern == Concern::Unread || !is_alone_in_scope => {
                format!("{name} in {origin}")
            }
            1 if scopes.len() == 1 && *scope != Scope::BuiltIn => name.clone(),
            1 => format!("{name} ({})", scope.name()),
            many if line.rows.iter().all(|row| row.first.origin == *origin) => {
                format!("{} in {origin}", thousands(many))
            }
            many => {
                let places: HashSet<&str> = line
                    .rows
                    .iter()
                    .map(|row| row.first.origin.as_str())
                    .collect();
                format!("{} in {}", thousands(many), count(places.len(), "place"))
            }
        };
        labels.push(escape::line(&label).into_owned());
    }
    labels
}

impl Line<'_> {
    /// Which skills are folded here, and each reason with the agents that have it.
    fn details(&self, report: &Report) -> Vec<String> {
        let mut details = Vec::new();
        if self.concern > Concern::Healthy && self.rows.len() > 1 {
            let names = self
                .rows
                .iter()
                .take(NAMES_SHOWN)
                .map(|row| row.first.name.as_str());
            let more = if self.rows.len() > NAMES_SHOWN {
                ", …"
            } else {
                ""
            };
            details.push(names.collect::<Vec<_>>().join(", ") + more);
        }
        let mut reasons: Vec<(String, Vec<&str>)> = Vec::new();
        for (column, agent) in report.agents.iter().enumerate() {
            let Some(reason) = self.reason(column) else {
                continue;
            };
            match reasons.iter_mut().find(|(earlier, _)| *earlier == reason) {
                Some((_, agents)) => agents.push(agent.agent),
                None => reasons.push((reason, vec![agent.agent])),
            }
        }
        for (reason, agents) in reasons {
            details.push(format!("{}: {reason}", agents.join(", ")));
        }
        details
    }

    /// With as much of its place as all the folded skills share.
    fn reason(&self, column: usize) -> Option<String> {
        let reason = told_reason(self.rows[0].verdicts[column])?;
        let mut causes = self
            .rows
            .iter()
            .filter_map(|row| row.verdicts[column]?.cause.as_ref());
        let first = causes.next()?;
        let (mut path, mut place) = (first.path.clone(), first.place());
        for cause in causes {
            path = path.filter(|_| cause.path == first.path);
            place = place.filter(|_| cause.path == first.path && cause.line == first.line);
        }
        Some(match place.or(path) {
            Some(place) => format!("{reason} ({place})"),
            None => reason.to_owned(),
        })
    }
}

impl Columns {
    fn fitting(report: &Report, lines: &[Line<'_>], labels: &[String]) -> Self {
        let mut cells = Vec::new();
        for (column, agent) in report.agents.iter().enumerate() {
            let widths = lines
                .iter()
                .map(|line| cell(line.rows[0].verdicts[column]).width());
            cells.push(widths.fold(agent.agent.len(), usize::max));
        }
        let width = Stream::Out.width();
        let mut label = labels.iter().map(|label| label.width()).max().unwrap_or(0);
        if let Some(width) = width {
            let room = width.saturating_sub(cells.iter().map(|cell| GAP + cell).sum());
            label = label.min(room.max(NARROWEST_LABEL));
        }
        Self {
            label: label.min(WIDEST_LABEL),
            cells,
            width,
        }
    }

    fn header(&self, report: &Report) -> String {
        let mut header = " ".repeat(self.label);
        for (agent, width) in report.agents.iter().zip(&self.cells) {
            header += &format!("{:GAP$}{:width$}", "", agent.agent);
        }
        format!("{}\n", header.trim_end().bold())
    }

    fn line(&self, line: &Line<'_>, label: &str) -> String {
        let label = shorten(label, self.label);
        let mut padding = self.label - label.width().min(self.label);
        let mut out = label;
        for (&verdict, width) in line.rows[0].verdicts.iter().zip(&self.cells) {
            let concern = verdict.map_or(Concern::Unread, |verdict| verdict.concern);
            out += &" ".repeat(padding + GAP);
            out += &concern.paint(cell(verdict));
            padding = width - cell(verdict).width();
        }
        out + "\n"
    }

    fn remark(&self, text: &str, indent: &str) -> String {
        let later = format!("{indent}  ");
        let wrapped = wrap(&escape::line(text), self.width, indent, &later);
        format!("{}\n", wrapped.trim_end().dimmed())
    }
}

/// At most `width` columns. The middle goes, since a name or a count starts a label and the most
/// telling part of a path ends it.
fn shorten(label: &str, width: usize) -> String {
    if label.width() <= width {
        return label.to_owned();
    }
    let start = within(label.chars(), width / 2);
    let end = within(label.chars().rev(), width - width / 2 - 1);
    start
        .into_iter()
        .chain(['…'])
        .chain(end.into_iter().rev())
        .collect()
}

fn within(characters: impl Iterator<Item = char>, mut room: usize) -> Vec<char> {
    let mut kept = Vec::new();
    for c in characters {
        let Some(left) = room.checked_sub(c.width().unwrap_or(0)) else {
            break;
        };
        room = left;
        kept.push(c);
    }
    kept
}

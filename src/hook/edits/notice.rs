//! What the model is told after a call: facts, never orders, within the client's limit.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

use super::faults::file_of;
use crate::agent::claude_code::hooks::CONTEXT_LIMIT;
use crate::agent::utf16_length;
use crate::check::{Finding, Severity};
use crate::format;
use crate::fs::paths;
use crate::output::escape;

/// Kept free for the first line, and for the one that counts the findings which did not fit.
const FRAME_ROOM: usize = 400;
/// A finding's line is cut to this many characters.
const LINE_LIMIT: usize = 1500;

/// The notice of these findings, each given with its root. `None` if there are none.
pub fn of(mut findings: Vec<(&Path, &Finding)>, cwd: &Path) -> Option<String> {
    // A link, or a checkout inside another, puts one file under two roots.
    let mut seen = HashSet::new();
    findings.retain(|(root, finding)| {
        let place = (file_of(finding, root), finding.line, finding.column);
        seen.insert((place, finding.rule, finding.message.to_string()))
    });
    if findings.is_empty() {
        return None;
    }
    findings.sort_by_key(|(_, finding)| Reverse(finding.severity));

    let mut notice = format!(
        "After this tool call, `skills lint` finds {} that it did not find before:",
        tally(&findings)
    );
    let mut room = CONTEXT_LIMIT - FRAME_ROOM;
    for (index, (root, finding)) in findings.iter().enumerate() {
        let line = format!("\n{}", line(finding, root, cwd));
        let Some(left) = room.checked_sub(utf16_length(&line)) else {
            let rest = tally(&findings[index..]);
            notice +=
                &format!("\nThere is no room here for the last {rest}. `skills lint` lists all.");
            break;
        };
        room = left;
        notice += &line;
    }
    Some(notice)
}

/// The path is from where the agent is, or else whole.
fn line(finding: &Finding, root: &Path, cwd: &Path) -> String {
    let file = paths::join(root, Path::new(&*finding.path));
    let line = format!(
        "{}:{}:{}: {}[{}] {}. Fix: {}",
        paths::show(file.strip_prefix(cwd).unwrap_or(&file)),
        finding.line,
        finding.column,
        finding.severity.name(),
        finding.rule,
        finding.message,
        finding.fix
    );
    format::clip(&escape::line(&line), LINE_LIMIT)
}

/// `1 error and 2 warnings`.
fn tally(findings: &[(&Path, &Finding)]) -> String {
    let mut counts = Vec::new();
    for severity in [Severity::Error, Severity::Warning] {
        let alike = findings
            .iter()
            .filter(|(_, finding)| finding.severity == severity);
        match alike.count() {
            0 => {}
            number => counts.push(format::count(number, severity.name())),
        }
    }
    counts.join(" and ")
}

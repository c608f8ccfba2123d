//! Findings as workflow commands, which GitHub Actions shows as annotations.

use super::Repository;
use crate::check::{Finding, Severity};
use crate::output::escape;

/// One finding, as one line. The message repeats the place, since a step keeps only ten
/// annotations of a kind, and its log shows nothing but the message.
pub fn annotation(finding: &Finding, repository: &Repository<'_>) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let Finding { line, column, .. } = finding;
    // GitHub takes columns only for a place within one line.
    let extent = if finding.end_line == *line {
        format!("col={column},endColumn={}", finding.end_column)
    } else {
        format!("endLine={}", finding.end_line)
    };
    let path = repository.path_of(&finding.path);
    let message = format!("{path}:{line}:{column}: {}", finding.full_message());
    format!(
        "::{command} file={},line={line},{extent},title={}::{}\n",
        escape_property(&path),
        finding.rule,
        escape_data(&message)
    )
}

fn escape_data(text: &str) -> String {
    let encoded = text
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A");
    escape::line(&encoded).into_owned()
}

/// A colon or a comma would end the property.
fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

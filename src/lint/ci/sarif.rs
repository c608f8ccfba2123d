//! A report as SARIF 2.1.0.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Repository, line_hash};
use crate::check::Rule;
use crate::format::{count, thousands};
use crate::fs::Files;
use crate::lint::{REGISTRY, Report, Row, Step};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub refuses a run with more results.
const MOST_RESULTS: usize = 25_000;
/// The characters of a path that a URI must encode.
const ENCODED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

/// The whole file.
#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
}

/// One run of one tool.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Value,
    column_kind: &'static str,
    invocations: [Value; 1],
    results: Results<'a>,
}

/// Each is made as it is written, so a large report is never held twice.
struct Results<'a> {
    /// In order of path.
    rows: Vec<&'a Row>,
    repository: &'a Repository<'a>,
}

pub fn sarif<'a>(report: &'a Report, repository: &'a Repository<'a>) -> impl Serialize {
    Log {
        schema: SCHEMA,
        version: "2.1.0",
        runs: [Run {
            tool: tool(report),
            column_kind: "unicodeCodePoints",
            invocations: [invocation(report)],
            results: Results {
                rows: most_severe(&report.rows),
                repository,
            },
        }],
    }
}

/// As many findings as GitHub takes, in the report's order.
fn most_severe(rows: &[Row]) -> Vec<&Row> {
    let mut kept: Vec<&Row> = rows.iter().collect();
    if kept.len() > MOST_RESULTS {
        kept.sort_by_key(|row| Reverse(row.finding.severity));
        kept.truncate(MOST_RESULTS);
        kept.sort_by_key(|row| row.finding.order());
    }
    kept
}

/// This program, with the rules of the profiles that ran.
fn tool(report: &Report) -> Value {
    let mut rules = Vec::new();
    for rule in &REGISTRY.rules {
        let mut profiles = report
            .profiles
            .iter()
            .filter_map(|name| REGISTRY.profile(name));
        if profiles.any(|profile| profile.has(rule)) {
            rules.push(descriptor(rule));
        }
    }
    json!({ "driver": { "name": "skills", "version": env!("CARGO_PKG_VERSION"), "rules": rules } })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": message(rule.summary),
        "fullDescription": message(rule.explanation),
        "help": message(&format!("{} Source: {}.", rule.explanation, rule.source)),
    })
}

/// What was not measured goes here, as notes.
fn invocation(report: &Report) -> Value {
    let mut notes = Vec::new();
    if report.rows.len() > MOST_RESULTS {
        let text = format!(
            "GitHub takes {} results, so these are the most severe of {}. --json gives them all.",
            thousands(MOST_RESULTS),
            count(report.rows.len(), "finding")
        );
        notes.push(json!({ "level": "warning", "message": message(&text) }));
    }
    for text in report.unmeasured.all() {
        notes.push(json!({ "level": "note", "message": message(&format!("Unmeasured: {text}")) }));
    }
    json!({ "executionSuccessful": report.unmeasured.unread.is_empty(), "toolExecutionNotifications": notes })
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut results = out.serialize_seq(Some(self.rows.len()))?;
        for in_file in self.rows.chunk_by(|a, b| a.finding.path == b.finding.path) {
            let path = &in_file[0].finding.path;
            let uri = uri_of(path, self.repository);
            let (file, files) = (self.repository.file_of(path), &self.repository.scope.files);
            let line_hashes = match files.read(&file) {
                // The hash of a short line would give the line away.
                Ok(bytes) if files.may_quote(&file) => {
                    line_hash::of_each_line(&String::from_utf8_lossy(&bytes))
                }
                _ => Vec::new(),
            };
            for row @ Row { finding, .. } in in_file {
                // Where the line cannot be read, the finding's own fingerprint is as steady.
                let line_hash = line_hashes.get(finding.line - 1).map(String::as_str);
                let line_hash = line_hash.unwrap_or(&finding.fingerprint);
                let mut result = result(row, &uri, line_hash);
                add_fix(&mut result, row, self.repository);
                results.serialize_element(&result)?;
            }
        }
        results.end()
    }
}

fn uri_of(path: &str, repository: &Repository<'_>) -> String {
    utf8_percent_encode(&repository.path_of(path), ENCODED_IN_URI).to_string()
}

/// SARIF's own `fixes` hold only edits, so a fix with a rename or a mode is a property alone.
fn add_fix(result: &mut Value, row: &Row, repository: &Repository<'_>) {
    if row.changes.is_empty() {
        return;
    }
    result["properties"]["unsafeFix"] = json!(row.unsafe_fix);
    let mut by_uri: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for step in &row.changes {
        let Step::Edit {
            path,
            line,
            column,
            end_line,
            end_column,
            offset,
            length,
            text,
        } = step
        else {
            result["properties"]["changes"] = json!(row.changes);
            return;
        };
        // No column can name a byte order mark.
        let region = if (line, column) == (end_line, end_column) && *length > 0 {
            json!({ "byteOffset": offset, "byteLength": length })
        } else {
            json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column })
        };
        let replacement = json!({ "deletedRegion": region, "insertedContent": { "text": text } });
        by_uri
            .entry(uri_of(path, repository))
            .or_default()
            .push(replacement);
    }
    let change = |(uri, replacements)| json!({ "artifactLocation": { "uri": uri }, "replacements": replacements });
    let changes: Vec<Value> = by_uri.into_iter().map(change).collect();
    result["fixes"] =
        json!([{ "description": message(&row.finding.fix), "artifactChanges": changes }]);
}

fn result(Row { finding, .. }: &Row, uri: &str, line_hash: &str) -> Value {
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": message(&finding.full_message()),
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": uri },
            "region": {
                "startLine": finding.line,
                "startColumn": finding.column,
                "endLine": finding.end_line,
                "endColumn": finding.end_column,
            },
        } }],
        "partialFingerprints": {
            "primaryLocationLineHash": line_hash,
            "skills/v1": finding.fingerprint,
        },
        "properties": { "evidence": finding.evidence, "profile": finding.profile },
    })
}

/// In SARIF, `{0}` in a plain message is a placeholder and `[text](target)` is a link, so literal
/// braces and brackets are escaped.
fn message(text: &str) -> Value {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('[', "\\[").replace(']', "\\]");
    }
    json!({ "text": text })
}

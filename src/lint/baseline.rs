//! Findings that a project has chosen to live with.

use std::collections::HashSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::finding::Finding;
use crate::exit::{Answer, Refusal};
use crate::scope::Scope;
use crate::skill::{Disk, Files, text};
use crate::{paths, store, words};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Baseline {
    version: u64,
    findings: Vec<Known>,
}

/// Only the fingerprint is compared. The rest is for whoever reads the file's diff.
#[derive(Serialize, Deserialize)]
struct Known {
    path: String,
    rule: String,
    fingerprint: String,
}

pub fn read(scope: &Scope, file: &Path) -> Answer<HashSet<Box<str>>> {
    let refuse = |cause: String| {
        Refusal::new(
            format!("the baseline {} {cause}", paths::show(file)),
            "Write one with `skills lint --write-baseline FILE`.",
        )
    };
    // Not the usual size limit: a large project's baseline can pass it.
    let path = scope.here.join(file);
    let bytes = if Disk.is_file(&path) { std::fs::read(&path) } else { Disk.read(&path) };
    let bytes =
        text::to_utf8(bytes.map_err(|error| refuse(format!("cannot be read: {}", words::cause(&error))))?);
    let malformed = |error: serde_json::Error| refuse(format!("is not a baseline: {error}"));

    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let Versioned { version } = serde_json::from_slice(&bytes).map_err(malformed)?;
    if version != VERSION {
        return Err(refuse(format!(
            "has format version {version}, and this release reads version {VERSION}"
        )));
    }
    let baseline: Baseline = serde_json::from_slice(&bytes).map_err(malformed)?;
    Ok(baseline.findings.into_iter().map(|known| known.fingerprint.into()).collect())
}

pub fn write(scope: &Scope, file: &Path, findings: &[Finding]) -> Answer<()> {
    let (path, shown, project) = (scope.here.join(file), paths::show(file), scope.project());
    if path.metadata().is_ok_and(|about| about.len() > 0) {
        read(scope, file).map_err(|refusal| {
            Refusal::new(refusal.reason, "It was not overwritten. Remove it, or name another file.")
        })?;
    }
    let known = |finding: &Finding| Known {
        path: paths::show_from(&paths::join(&scope.here, Path::new(&*finding.path)), project),
        rule: finding.rule.to_owned(),
        fingerprint: finding.fingerprint.to_string(),
    };
    let mut findings: Vec<Known> = findings.iter().map(known).collect();
    findings.sort_by(|a, b| (&a.path, &a.rule, &a.fingerprint).cmp(&(&b.path, &b.rule, &b.fingerprint)));
    let text =
        serde_json::to_string_pretty(&Baseline { version: VERSION, findings }).unwrap_or_default() + "\n";
    store::save(&path, &shown, text.as_bytes())
}

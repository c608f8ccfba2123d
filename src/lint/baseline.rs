//! Findings that a project has chosen to live with.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::check::known::Known;
use crate::check::{Finding, Severity};
use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::{Disk, Files, NOT_QUOTED, atomic, paths};
use crate::scope::Scope;
use crate::syntax::text;

const VERSION: u64 = 1;

/// The stored file.
#[derive(Serialize, Deserialize)]
struct Baseline {
    version: u64,
    findings: Vec<Row>,
}

/// The part of the file that every format version has.
#[derive(Deserialize)]
struct Header {
    version: u64,
}

/// One finding. The fingerprint and the severity are compared, and the path says how its file was spelled in it.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Row {
    path: String,
    rule: String,
    fingerprint: String,
    /// A row with none covers its finding at any severity.
    severity: Option<Severity>,
}

pub fn read(scope: &Scope, file: &Path) -> Answer<Known> {
    let rows = open(scope, file)?.findings;
    let mut known = Known::default();
    let holder = holding_folder(&scope.cwd, file);
    // The places that its paths may start from, the likeliest first.
    let tops = [
        paths::checkout_root(&holder),
        Some(&scope.extent.project),
        paths::checkout_root(scope.common_folder()),
        scope.config.folder.as_deref(),
        Some(&holder),
        Some(&scope.cwd),
    ];
    let stored_paths: BTreeSet<&str> = rows.iter().map(|row| row.path.as_str()).collect();
    for stored in stored_paths {
        let mut candidates = tops.iter().flatten().map(|top| top.join(stored));
        if let Some(file) = candidates.find(|file| file.exists()) {
            known.add_spelling(&file, stored);
        }
    }
    for row in rows {
        known.add(&row.fingerprint, row.severity.unwrap_or(Severity::Error));
    }
    Ok(known)
}

/// A baseline that is written into a submodule is that repository's own, and must hold in a clone
/// of it alone. This is the top of the checkout that holds both `file` and every path given.
pub fn own_checkout(scope: &Scope, file: &Path) -> Option<PathBuf> {
    let holder = holding_folder(&scope.cwd, file);
    let top = paths::checkout_root(&holder)?;
    if scope.common_folder().starts_with(top) && top.starts_with(&scope.extent.project) {
        Some(top.to_owned())
    } else {
        None
    }
}

fn holding_folder(cwd: &Path, file: &Path) -> PathBuf {
    let path = cwd.join(file);
    let folder = path.parent().unwrap_or(cwd);
    Disk.real_path(folder).unwrap_or_else(|_| folder.to_owned())
}

fn open(scope: &Scope, file: &Path) -> Answer<Baseline> {
    let path = scope.cwd.join(file);
    load(&path).map_err(|mut cause| {
        if !scope.files.may_quote(&path) {
            cause = format!("cannot be used, and is {NOT_QUOTED}");
        }
        Refusal::new(
            format!("the baseline {} {cause}", paths::show(file)),
            "Write one with `skills lint --write-baseline FILE`.",
        )
    })
}

/// The error says what is wrong with the file, as the rest of a sentence about it.
fn load(path: &Path) -> Result<Baseline, String> {
    // Not the usual size limit: a large project's baseline can pass it.
    let bytes = if Disk.is_file(path) {
        std::fs::read(path)
    } else {
        Disk.read(path)
    };
    let bytes = bytes.map_err(|error| format!("cannot be read: {}", format::cause(&error)))?;
    let source = text::from_bytes(&bytes);
    let Header { version } = parse(&source)?;
    if version != VERSION {
        return Err(format!(
            "has format version {version}, and this release reads version {VERSION}"
        ));
    }
    parse(&source)
}

fn parse<T: DeserializeOwned>(source: &str) -> Result<T, String> {
    serde_json::from_str(source).map_err(|error| format!("is not a baseline: {error}"))
}

/// Replaces an earlier baseline, but no other file.
pub fn write(scope: &Scope, file: &Path, findings: &[Finding]) -> Answer<()> {
    let path = scope.cwd.join(file);
    if path.metadata().is_ok_and(|about| about.len() > 0)
        && let Err(refusal) = open(scope, file)
    {
        let remedy = "It was not overwritten. Remove it, or name another file.";
        return Err(Refusal::new(refusal.reason, remedy));
    }
    let mut rows = Vec::new();
    for finding in findings {
        let whole_path = paths::join(&scope.cwd, Path::new(&*finding.path));
        rows.push(Row {
            path: paths::show_from(&whole_path, &scope.extent.project),
            rule: finding.rule.to_owned(),
            fingerprint: finding.fingerprint.to_string(),
            severity: Some(finding.severity),
        });
    }
    rows.sort();
    let baseline = Baseline {
        version: VERSION,
        findings: rows,
    };
    let text = serde_json::to_string_pretty(&baseline).unwrap_or_default() + "\n";
    atomic::save(&path, &paths::show(file), text.as_bytes())
}

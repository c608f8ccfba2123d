//! The cases that ran at an earlier commit and do not now, though nobody deleted them.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::suite::{Suite, Test, TriggerFile};
use crate::fs::{self, Files, paths};
use crate::scope::Scope;
use crate::triggers::case_file;

/// The cases of one file that no longer run.
pub struct Stopped<'a> {
    pub path: &'a str,
    /// With the skills of the commit.
    pub tests: Vec<&'a Test<'a>>,
    /// Goes on from the path.
    pub reason: String,
}

/// Those of the `earlier` suite.
pub fn since<'a>(scope: &Scope, earlier: &'a Suite<'a>, today: &Suite<'_>) -> Vec<Stopped<'a>> {
    let files = &*scope.files;
    let read_today = queries_by_real_file(files, today);
    let mut all = Vec::new();
    for file in &earlier.files {
        let real = files.real_path(&file.file).ok();
        let read = real.and_then(|real| read_today.get(&real));
        let mut tests: Vec<&Test<'_>> = file.tests.iter().collect();
        tests.retain(|test| !read.is_some_and(|queries| queries.contains(&*test.case.query)));
        if !tests.is_empty() {
            drop_deleted(files, &file.file, &mut tests);
        }
        if !tests.is_empty() {
            all.push(Stopped {
                path: &file.path,
                tests,
                reason: reason(scope, file, today),
            });
        }
    }
    all
}

/// A link that comes or goes changes the path by which a file is reached.
fn queries_by_real_file<'a>(
    files: &dyn Files,
    suite: &'a Suite<'_>,
) -> HashMap<PathBuf, HashSet<&'a str>> {
    let mut queries: HashMap<PathBuf, HashSet<&str>> = HashMap::new();
    for file in suite.files.iter().chain(&suite.of_other_skills) {
        if let Ok(real) = files.real_path(&file.file) {
            let own = file.tests.iter().map(|test| test.case.query.as_str());
            queries.entry(real).or_default().extend(own);
        }
    }
    queries
}

/// A case was deleted if its file is gone, or can be read and lacks its query.
fn drop_deleted(files: &dyn Files, file: &Path, tests: &mut Vec<&Test<'_>>) {
    if !files.is_file(file) && is_gone(files, file) {
        tests.clear();
    } else if let Ok(value) = case_file::value(files, file) {
        let texts = case_file::texts(&value);
        tests.retain(|test| texts.contains(&*test.case.query));
    }
}

/// Behind a broken link, or in a folder that cannot be entered, a file is not known to be gone.
fn is_gone(files: &dyn Files, file: &Path) -> bool {
    for (path, folder) in file.ancestors().zip(file.ancestors().skip(1)) {
        match files.list(folder) {
            Ok(entries) => return fs::find(&entries, &paths::last_name(path)).is_none(),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(_) => return false,
        }
    }
    false
}

fn reason(scope: &Scope, file: &TriggerFile<'_>, today: &Suite<'_>) -> String {
    let files = &*scope.files;
    let body = file
        .skill
        .map(|skill| paths::join(&scope.cwd, Path::new(&skill.path)));
    if let Some(problem) = today.problem_at(&file.path) {
        problem.reason.clone()
    } else if let Err(reason) = case_file::value(files, &file.file) {
        reason
    } else if let Some(body) = body.filter(|body| !files.is_file(body)) {
        format!("tests {}, which is gone", scope.show(&body))
    } else {
        "has cases that are no longer found".into()
    }
}

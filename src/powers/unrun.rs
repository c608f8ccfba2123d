//! Tests, which give no power unless something runs them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::programs;
use crate::fs::paths;
use crate::syntax::references::last_parts;
use crate::syntax::{english, text};
use crate::workspace::{Item, is_markdown};

const FOLDERS: &[&str] = &["test", "tests", "__tests__", "evals"];
/// What finds tests without being given their names.
const RUNNERS: &[&str] = &[
    "pytest",
    "unittest",
    "npm test",
    "bun test",
    "node --test",
    "jest",
    "vitest",
];

/// Whether a file is a test or serves one, to judge by its path from a skill's or a plugin's top.
pub fn is_test(relative: &Path) -> bool {
    let stem = paths::show(relative.file_stem().unwrap_or_default());
    let has_test_name = stem == "conftest"
        || ["test_", "test-"]
            .iter()
            .any(|start| stem.starts_with(start))
        || ["_test", ".test", ".spec"]
            .iter()
            .any(|end| stem.ends_with(end));
    test_folder(relative).is_some() || (has_test_name && programs::has_extension(relative))
}

fn test_folder(relative: &Path) -> Option<&str> {
    let mut folders = relative.parent()?.iter().filter_map(|name| name.to_str());
    folders.find(|folder| FOLDERS.contains(folder))
}

/// A skill's `bundled` files, less the tests that neither its body nor any file that counts names.
pub fn without_idle_tests<'b>(skill: &Item<'_>, bundled: &'b [PathBuf]) -> Vec<&'b PathBuf> {
    let (mut idle, mut pending): (Vec<_>, Vec<_>) = bundled.iter().partition(|file| is_test(file));
    if idle.is_empty() || english::has(&skill.body.text, RUNNERS) {
        return bundled.iter().collect();
    }
    let mut names = HashSet::new();
    add_names(&skill.body.text, false, &mut names);
    loop {
        // A README tells people how to run the tests.
        for file in pending.iter().filter(|file| !file.ends_with("README.md")) {
            let bytes = skill.files().read(&skill.folder().join(file));
            let bytes = bytes.unwrap_or_default();
            let is_program = programs::is_program(file, &bytes);
            if is_program || is_markdown(file) {
                add_names(&text::from_bytes(&bytes), is_program, &mut names);
            }
        }
        pending = idle.extract_if(.., |file| is_named(file, &names)).collect();
        if pending.is_empty() {
            let idle: HashSet<&PathBuf> = idle.into_iter().collect();
            return bundled.iter().filter(|file| !idle.contains(file)).collect();
        }
    }
}

/// The last part of each path. A program also names a module by its stem.
fn add_names(text: &str, is_program: bool, names: &mut HashSet<String>) {
    for part in last_parts(text) {
        names.insert(part.to_owned());
        if is_program {
            names.extend(part.split('.').map(|stem| format!("{stem}.")));
        }
    }
}

fn is_named(test: &Path, names: &HashSet<String>) -> bool {
    let stem = paths::show(test.file_stem().unwrap_or_default());
    let name = paths::last_name(test);
    (programs::has_extension(test) && names.contains(&format!("{stem}.")))
        || (name != "README.md" && names.contains(&name))
        || test_folder(test).is_some_and(|folder| names.contains(&format!("{folder}/")))
}

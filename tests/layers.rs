//! The shape of `src/`: which module may import which, and who may look at the process.

use std::fs;
use std::path::{Path, PathBuf};

/// The top-level modules that verbs share. Each may import only from those before it.
const SHARED: &[&str] = &[
    "exit",
    "format",
    "words",
    "fs",
    "machine",
    "syntax",
    "git",
    "output",
    "consult",
    "aitk",
    "agent",
    "workspace",
    "resolve",
    "powers",
    "check",
    "rules",
    "standards",
    "scope",
    "runner",
    "catalog",
    "triggers",
];
/// Each may import only from those.
const VERBS: &[&str] = &[
    "audit", "drift", "hook", "list", "matching", "review", "lint", "explain", "diff", "status",
];
/// What starts the verbs, or tests them from inside.
const ABOVE: &[&str] = &["cli", "invariants", "lib", "main"];
/// The core stays apart: it reads no workspace, and runs no rule.
const CORE: [&str; 2] = ["audit", "drift"];
/// Names through which code opens a file.
const FILE_OPENERS: &[&str] = &["Files", ".files()", "folders.files", "Disk", "std::fs"];

/// Names through which code reads the environment or the working directory.
const PROCESS_READERS: &[&str] = &[
    "env::args",
    "env::var",
    "env::current_dir",
    "env::current_exe",
    "env::home_dir",
    "env::set_current_dir",
    "env::temp_dir",
    // An import from `env` would hide the names above.
    "env::{",
    "env::*",
    "env as ",
    // These read them on their caller's behalf.
    "etcetera::",
    "path::absolute",
    "which::which(",
];

/// One Rust file in `src/`.
struct Source {
    /// From `src/`.
    path: PathBuf,
    /// Without its lines of comment.
    code: String,
}

impl Source {
    /// The top-level module that the file is part of.
    fn module(&self) -> &str {
        let first = self.path.iter().next().unwrap();
        first.to_str().unwrap().trim_end_matches(".rs")
    }

    /// The top-level modules that the file names, in a `use` or anywhere else.
    fn imports(&self) -> Vec<&str> {
        let mut modules = Vec::new();
        for root in ["crate::", &self.way_up_to_the_root()] {
            for path in self.code.split(root).skip(1) {
                modules.extend(first_segments(path));
            }
        }
        modules
    }

    /// As many `super::` as lead from the file to the root of the crate.
    fn way_up_to_the_root(&self) -> String {
        let mut depth = self.path.iter().count();
        if self.path.ends_with("mod.rs") {
            depth -= 1;
        }
        "super::".repeat(depth)
    }
}

fn sources() -> Vec<Source> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = Vec::new();
    let mut folders = vec![src.clone()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                sources.push(Source {
                    code: without_comments(&fs::read_to_string(&path).unwrap()),
                    path: path.strip_prefix(&src).unwrap().to_owned(),
                });
            }
        }
    }
    assert!(!sources.is_empty());
    sources
}

fn without_comments(text: &str) -> String {
    let code: Vec<&str> = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    code.join("\n")
}

/// `a` for text that starts with `a::b`; `a` and `d` for `{a::{b, c}, d}`.
fn first_segments(path: &str) -> Vec<&str> {
    let Some(group) = path.strip_prefix('{') else {
        return vec![first_word(path)];
    };
    let mut segments = vec![first_word(group)];
    let mut depth = 0;
    for (at, character) in group.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => segments.push(first_word(&group[at + 1..])),
            _ => {}
        }
    }
    segments
}

fn first_word(text: &str) -> &str {
    let mut words = text
        .trim_start()
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    words.next().unwrap_or_default()
}

fn layer_of(module: &str) -> Option<usize> {
    let mut layers = SHARED.iter().chain(VERBS).chain(ABOVE);
    layers.position(|layer| *layer == module)
}

#[test]
fn a_module_imports_only_from_earlier_layers() {
    let mut breaches = Vec::new();
    for source in sources() {
        let module = source.module();
        let Some(own_layer) = layer_of(module) else {
            panic!("give `{module}` its place among the layers");
        };
        for import in source.imports() {
            if layer_of(import).is_some_and(|layer| layer > own_layer) {
                breaches.push(format!("{} imports {import}", source.path.display()));
            }
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn no_verb_imports_a_verb_and_the_core_stays_apart() {
    let mut breaches = Vec::new();
    for source in sources() {
        let module = source.module();
        for import in source.imports() {
            let is_another_verb =
                VERBS.contains(&module) && VERBS.contains(&import) && import != module;
            let widens_core =
                CORE.contains(&module) && import != module && layer_of(import) > layer_of("aitk");
            if is_another_verb || widens_core {
                breaches.push(format!("{} imports {import}", source.path.display()));
            }
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn a_rule_asks_the_workspace_and_opens_no_file() {
    let mut breaches = Vec::new();
    for source in sources() {
        if !["rules", "standards"].contains(&source.module()) {
            continue;
        }
        for opener in FILE_OPENERS
            .iter()
            .filter(|opener| source.code.contains(**opener))
        {
            breaches.push(format!("{} uses {opener}", source.path.display()));
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn only_the_machine_reads_the_environment_or_the_working_directory() {
    let mut breaches = Vec::new();
    for source in sources() {
        if source.module() == "machine" {
            continue;
        }
        for reader in PROCESS_READERS {
            if source.code.contains(reader) {
                breaches.push(format!("{} uses {reader}", source.path.display()));
            }
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn an_import_is_seen_however_it_is_written() {
    let code = "use crate::cli::Args;\n\
                use crate::{audit::{fs, git}, drift};\n\
                use super::super::hook;\n\
                use super::rules;\n\
                // See crate::scope.\n\
                fn run() { crate::lint::run() }";
    let source = Source {
        path: "agent/codex.rs".into(),
        code: without_comments(code),
    };
    assert_eq!(source.imports(), ["cli", "audit", "drift", "lint", "hook"]);
}

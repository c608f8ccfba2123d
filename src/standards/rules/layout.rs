//! Where the files beside the body lie.

use std::path::{Path, PathBuf};

use super::prelude::*;
use crate::fs::paths;

/// Those of `bundled` that lie directly in the skill's folder.
fn top_level(bundled: &[PathBuf]) -> impl Iterator<Item = &Path> {
    bundled
        .iter()
        .map(PathBuf::as_path)
        .filter(|path| path.iter().count() == 1)
}

pub static LOOSE_FILE: Rule = Rule {
    id: "loose-file",
    summary: "A file lies beside `SKILL.md`",
    should_be: "Each file is in the folder for its kind",
    explanation: "The standard keeps each kind of file in its folder. A licence and dot-files are \
        left alone.",
    source: HEADINGS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Folder,
    fires: &[File("notes.md", "")],
    passes: &[File("references/notes.md", ""), File("LICENSE.txt", "")],
    check: loose_file,
};

fn loose_file(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = Vec::new();
    for file in top_level(&cx.item.bundle().files) {
        let name = paths::show(file);
        if !english::has_stem(&name, &["licen"]) {
            found.push(Hit::on(
                file,
                format!("{name} lies beside SKILL.md"),
                "Move it into references/, workflows/, templates/ or scripts/.",
            ));
        }
    }
    found
}

pub static SUBFOLDER_PRESENT: Rule = Rule {
    id: "subfolder-present",
    summary: "The skill has a subfolder",
    should_be: "The folder is flat",
    explanation: "This standard wants a flat folder, with every reference beside `SKILL.md`.",
    source: DISCOVERY,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Folder,
    fires: &[File("references/notes.md", "")],
    passes: &[File("notes.md", "")],
    check: subfolder_present,
};

fn subfolder_present(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = Vec::new();
    for folder in top_level(&cx.item.bundle().folders) {
        let name = paths::show(folder);
        let message = format!("the skill has the subfolder {name}/, and should be flat");
        let remedy = "Move its files beside SKILL.md, and fix the links.";
        found.push(cx.at_top(message, remedy).about(name));
    }
    found
}

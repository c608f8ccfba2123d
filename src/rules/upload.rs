//! What goes into the archive when a skill's folder is uploaded.

use std::path::{Path, PathBuf};

use super::prelude::*;
use crate::agent::specification::{UPLOAD_BYTES, UPLOAD_FILES};
use crate::fs::{FileKind, paths};
use crate::workspace::search::is_tool_folder;
use crate::workspace::{BODY, Item};

/// Files that hold nothing but secrets.
#[rustfmt::skip]
const SECRET_FILES: &[&str] = &[
    ".env", ".envrc", ".netrc", ".pypirc", ".git-credentials", "credentials.json", "id_rsa",
    "id_ecdsa", "id_ed25519",
];
/// Endings of files that may hold a secret, and the text that shows that one does.
const SECRET_MARKS: [(&str, &str); 3] = [
    (".pem", "PRIVATE KEY-----"),
    (".key", "PRIVATE KEY-----"),
    (".npmrc", "_authToken="),
];

pub static UPLOAD_REFUSED: Rule = Rule {
    id: "upload-refused",
    summary: "The folder holds more than an upload takes",
    should_be: "The folder is within the limits of an upload",
    explanation: "An upload must be under 30 MB before compression, and claude.ai takes at most \
        200 files. It is also reported to refuse a zip inside the zip, which is a warning. `.git`, \
        `node_modules`, caches and virtual environments are not counted: leave them out of the \
        archive.",
    source: "Anthropic's documentation of skill uploads, and refusals that users report",
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Folder,
    fires: &[File("assets/logs.zip", "")],
    passes: &[File("assets/logs.txt", "")],
    check: refused,
};

fn refused(cx: &Context<'_>) -> Vec<Hit> {
    let sent = sent_files(cx.item);
    let mut found = Vec::new();
    if sent.len() > UPLOAD_FILES {
        let files = count(sent.len(), "file");
        let message = format!("the skill has {files}, and claude.ai refuses over {UPLOAD_FILES}");
        let remedy = "Merge small files, or move out what the agent does not need.";
        found.push(cx.at_top(message, remedy).about("files"));
    }
    found.extend(too_large(cx, &sent));
    for file in &sent {
        if file
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
        {
            let message = "claude.ai is reported to refuse an upload that holds another zip";
            found.push(Hit::on(file, message, "Unpack it, or move it out.").warning_if(true));
        }
    }
    found
}

fn too_large(cx: &Context<'_>, sent: &[PathBuf]) -> Option<Hit> {
    let mut sizes = Vec::new();
    for file in sent {
        let size = cx.item.workspace.size(&cx.item.folder().join(file));
        sizes.push((size, file));
    }
    let total = sizes
        .iter()
        .fold(0, |sum: u64, (size, _)| sum.saturating_add(*size));
    if total <= UPLOAD_BYTES {
        return None;
    }
    let (size, largest) = sizes.into_iter().max()?;
    let message = format!(
        "the skill is {} before compression, and an upload refuses over {}",
        megabytes(total),
        megabytes(UPLOAD_BYTES)
    );
    let (largest, size) = (paths::show(largest), megabytes(size));
    let remedy =
        format!("Move out what the agent does not need. The largest is {largest}, {size}.");
    Some(cx.at_top(message, remedy).about("size"))
}

fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes.div_ceil(1 << 20))
}

/// `skill-nested` as an upload sees it: from the outer skill, whose archive is refused.
pub fn second_bodies(cx: &Context<'_>) -> Vec<Hit> {
    if !cx.fate.is_skill() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for file in sent_files(cx.item) {
        if file.ends_with(BODY) && file != cx.body.path {
            found.push(Hit::on(
                &file,
                "this is inside another skill, and claude.ai refuses an upload with a second \
                 SKILL.md",
                "If it is an example, rename it, say to SKILL.example.md. If not, move it out.",
            ));
        }
    }
    found
}

pub static UPLOAD_SECRET: Rule = Rule {
    id: "upload-secret",
    summary: "A file of secrets would be uploaded with the skill",
    should_be: "The folder holds no file of secrets",
    explanation: "An archive of the folder takes dot-files too, whatever git ignores, and everyone \
        who gets the skill can read them. `.env` files, private keys and stored credentials \
        count. An empty file, or a sample such as `.env.example`, does not.",
    source: "The files on disk",
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::Folder,
    fires: &[File(".env", "LOG_TOKEN=abc")],
    passes: &[File(".env.example", "LOG_TOKEN=")],
    check: secrets,
};

fn secrets(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = Vec::new();
    for file in sent_files(cx.item) {
        if holds_secrets(cx.item, &file) {
            found.push(Hit::on(
                &file,
                "a file of this kind holds secrets, and an archive of the folder would send it",
                "Move it out of the skill's folder.",
            ));
        }
    }
    found
}

fn holds_secrets(item: &Item<'_>, file: &Path) -> bool {
    let name = paths::last_name(file).to_lowercase();
    let whole_path = item.folder().join(file);
    if english::has_stem(&name, words::ENV_SAMPLE_STEMS) {
        return false;
    }
    if SECRET_FILES.contains(&name.as_str()) || name.starts_with(".env.") || name.ends_with(".env")
    {
        return item.workspace.size(&whole_path) > 0;
    }
    let Some((_, mark)) = SECRET_MARKS.iter().find(|(end, _)| name.ends_with(end)) else {
        return false;
    };
    let bytes = item.workspace.bytes(&whole_path).unwrap_or_default();
    memchr::memmem::find(&bytes, mark.as_bytes()).is_some()
}

/// Every file that an archive of the skill is sure to hold, from the skill's folder. Unlike its
/// bundle, that takes in dot-files and nested skills, and no linked folder.
fn sent_files(item: &Item<'_>) -> Vec<PathBuf> {
    let mut sent = Vec::new();
    let mut pending = vec![(PathBuf::new(), item.folder().to_owned())];
    while let Some((relative, folder)) = pending.pop() {
        let Ok(listing) = item.folders.list(&folder) else {
            continue;
        };
        for entry in &listing.entries {
            let (path, whole_path) = (relative.join(&entry.name), folder.join(&entry.name));
            if is_tool_folder(&whole_path) || entry.name == ".DS_Store" {
                continue;
            }
            match entry.kind {
                FileKind::File => sent.push(path),
                FileKind::Folder if !entry.linked => pending.push((path, whole_path)),
                _ => {}
            }
        }
    }
    sent
}

//! Whether the bytes are text that a loader can read.

use std::path::Path;

use super::prelude::*;
use super::{frontmatter, frontmatter_fixes, links, path_refs};
use crate::agent::LOSES;
use crate::fs::paths;
use crate::syntax::text::DecodeError;
use crate::workspace::search::LinkFault;
use crate::workspace::{BODY, Lookup, is_markdown};

pub static FILE_UNREADABLE: Rule = Rule {
    id: "file-unreadable",
    summary: "A file cannot be read, or is past a limit",
    should_be: "Every file can be read",
    explanation: "Nothing else can be said of a file that is a pipe, a dangling link or closed to this user, or that \
        passes 4 MiB, 64 KiB of frontmatter or 64 levels of nesting. Outside `SKILL.md` it is a warning, as is a reference or a shared page that is not UTF-8 text, and `lint` still does not pass. \
        A link that stands for a skill or a folder of skills counts too, if it is broken or git left it as a text file, and so does a broken one for a command or a subagent. Claude Code and Copilot CLI do not load a body of over about a megabyte.",
    source: "The limits of this tool",
    evidence: Verified,
    kinds: &[
        Kind::Skill,
        Kind::Command,
        Kind::Subagent,
        Kind::Page,
        Kind::BrokenLink,
    ],
    needs: Needs::Folder,
    fires: &[Key("notes: «66000×x»")],
    passes: &[Key("notes: «60000×x»")],
    check: unreadable,
};

fn unreadable(cx: &Context<'_>) -> Vec<Hit> {
    let broken_links = &cx.item.workspace.found.broken_links;
    if cx.item.kind() == Kind::BrokenLink {
        let own = broken_links
            .iter()
            .filter(|(link, _)| *link == cx.item.location.file);
        return hits(
            own.take(1)
                .map(|(_, fault)| broken_link(&cx.body.path, fault)),
        );
    }
    // No agent is sent to a plugin's README, so no gate waits on it.
    if cx.item.kind() == Kind::Page && path_refs::is_readme(&cx.body.path) {
        return Vec::new();
    }
    // Such a file has no line end, which spares every other a second look.
    if !cx.body.text.contains('\n') && cx.item.is_link_left_as_text() {
        return vec![broken_link(&cx.body.path, &LinkFault::LeftAsText).about("")];
    }
    let mut found = Vec::new();
    for document in std::iter::once(cx.body).chain(cx.item.pages()) {
        let error = match &document.decode_error {
            Some(error @ DecodeError::Unreadable(_)) => error,
            // The body's encoding has a rule of its own.
            Some(error) if !document.is_legible() && !cx.item.is_body(document) => error,
            _ => continue,
        };
        let path = &document.path;
        let lookup = cx
            .item
            .folders
            .look_up(cx.item.folder(), &paths::show(path));
        // The link to it is the finding.
        if lookup == Lookup::Dangling
            && cx.profile.has(&links::LINK_BROKEN)
            && links::body_links_to(cx.item, path)
        {
            continue;
        }
        let hit = if lookup == Lookup::Dangling {
            let message = "the file is a dangling symbolic link, so there is nothing to read";
            Hit::on(path, message, path_refs::HOW_TO_FIX_DANGLING)
        } else {
            let message = format!("the file {error}; nothing in it was checked");
            Hit::on(
                path,
                message,
                "Make it a readable file within the limits, or remove it.",
            )
        };
        found.push(hit.warning_if(!cx.item.is_body(document)));
    }
    if found.iter().all(|hit| hit.file != cx.body.path) {
        found.extend(cx.loss(CauseKind::TooLarge).map(|hit| hit.about("size")));
    }
    if let Some(error) = &cx.body.front.error
        && cx.body.front.is_past_limit()
    {
        let message = format!("{error}; no field was checked");
        found.push(cx.at_top(message, "Move the bulk to a file of its own."));
    }
    let is_skill = cx.item.location.is_skill();
    hits(found.into_iter().map(|hit| hit.warning_if(!is_skill)))
}

/// The hit for a `link` that stands for a skill, a folder of them, a command or a subagent.
fn broken_link(link: &Path, fault: &LinkFault) -> Hit {
    let remedy = match fault {
        LinkFault::Dangling(_) => path_refs::HOW_TO_FIX_DANGLING,
        LinkFault::LeftAsText => {
            "Run `git config core.symlinks true`, delete the file and check it out again. Windows needs Developer Mode for that."
        }
    };
    let name = paths::last_name(link);
    let lost = match is_markdown(link) && name != BODY {
        true => "nothing",
        false => "no skill",
    };
    Hit::on(
        link,
        format!("`{name}` {fault}, so an agent finds {lost} there"),
        remedy,
    )
}

pub static ENCODING: Rule = Rule {
    id: "encoding",
    summary: "`SKILL.md` is not UTF-8, or ends its lines with a bare CR",
    should_be: "`SKILL.md` is UTF-8, with LF or CRLF",
    explanation: "Loaders read UTF-8 and split lines at LF. UTF-16, which Windows PowerShell writes, loses the \
        frontmatter whole; a legacy code page garbles each accented letter, which is a warning \
        where the skill still loads. CRLF is fine.",
    source: LOADERS,
    evidence: Verified,
    kinds: MARKDOWN,
    needs: Needs::Folder,
    fires: &[File(
        "SKILL.md",
        "---\rname: tidy\rdescription: Tidies logs.\r---\r# Tidy",
    )],
    passes: &[File(
        "SKILL.md",
        "---\r\nname: tidy\r\ndescription: Tidies logs.\r\n---\r",
    )],
    check: |cx| frontmatter::suited(cx, encoding(cx)),
};

fn encoding(cx: &Context<'_>) -> Vec<Hit> {
    let (error, span) = match &cx.body.decode_error {
        None | Some(DecodeError::Unreadable(_)) => return Vec::new(),
        Some(error @ DecodeError::NotUtf8 { at }) => (error, *at..at + '\u{FFFD}'.len_utf8()),
        Some(error) => (error, 0..0),
    };
    let otherwise = if cx.body.is_legible() {
        "reads each such byte as \u{FFFD}"
    } else {
        cx.without_fields()
    };
    let remedy = "Save it as UTF-8, with LF or CRLF line ends.";
    let hit = Hit::new(cx.body, span, format!("the file {error}"), remedy);
    let hit = cx.with_outcome(hit, CauseKind::Encoding, otherwise);
    if cx.body.is_legible() {
        return vec![hit.warning_unless_lost()];
    }
    vec![hit]
}

pub static BOM: Rule = Rule {
    id: "bom",
    summary: "The file starts with a byte order mark",
    should_be: "The file starts with its dashes",
    explanation: "Codex misses the frontmatter behind the mark. The other agents step over it.",
    source: OTHER_AGENTS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[File(
        "SKILL.md",
        "\u{FEFF}---\nname: tidy\ndescription: Tidies logs.\n---",
    )],
    passes: &[],
    check: bom,
};

fn bom(cx: &Context<'_>) -> Vec<Hit> {
    let Some(mut hit) = cx.loss(CauseKind::Bom) else {
        return Vec::new();
    };
    if !cx.agent.is_real() {
        hit.effects.clear();
        hit = cx.for_agents(hit, |agent| !agent.tolerates.bom, LOSES);
    }
    vec![hit.with_edits(frontmatter_fixes::drop_bom(&cx.body.text))]
}

//! Whether the bytes are text that a loader can read.

use super::prelude::*;
use crate::lint::repair;
use crate::skill::text::{self, Flaw};

pub static FILE_UNREADABLE: Rule = Rule {
    id: "file-unreadable",
    summary: "A file cannot be read, or is past a limit",
    should_be: "Every file can be read",
    explanation: "Nothing else can be said of a file that is a pipe, a broken link or closed to this user, or that \
        passes 4 MiB, 64 KiB of frontmatter or 64 levels of nesting. Outside `SKILL.md` it is a warning.",
    source: "The limits of this tool",
    evidence: Verified,
    needs: Needs::Folder,
    fires: &[Key("notes: «66000×x»")],
    passes: &[Key("notes: «60000×x»")],
    check: |cx| {
        let remedy = "Make it a readable file within the limits, or remove it.";
        let unreadable = [cx.body].into_iter().chain(cx.skill.references()).filter_map(|document| {
            let flaw = document.flaw.as_ref().filter(|flaw| matches!(flaw, Flaw::Unreadable(_)))?;
            Some(
                Hit::on(&document.path, format!("the file {flaw}; nothing in it was checked"), remedy)
                    .warning_if(!cx.skill.is_body(document)),
            )
        });
        let past_limit = cx.body.front.fault.as_ref().filter(|_| cx.body.front.is_past_limit());
        hits(unreadable.chain(past_limit.map(|fault| {
            cx.at_top(format!("{fault}; no field was checked"), "Move the bulk to a file of its own.")
        })))
    },
};

pub static ENCODING: Rule = Rule {
    id: "encoding",
    summary: "`SKILL.md` is not UTF-8, or ends its lines with a bare CR",
    should_be: "`SKILL.md` is UTF-8, with LF or CRLF",
    explanation: "Loaders read UTF-8 and split lines at LF. UTF-16, which Windows PowerShell writes, loses the \
        frontmatter whole; a legacy code page garbles each accented letter. CRLF is fine.",
    source: LOADERS,
    evidence: Verified,
    needs: Needs::Folder,
    fires: &[File("SKILL.md", "---\rname: tidy\rdescription: Tidies logs.\r---\r# Tidy")],
    passes: &[File("SKILL.md", "---\r\nname: tidy\r\ndescription: Tidies logs.\r\n---\r")],
    check: |cx| {
        let remedy = "Save it as UTF-8, with LF or CRLF line ends.";
        Vec::from_iter(cx.body.flaw.as_ref().and_then(|flaw| match flaw {
            Flaw::Unreadable(_) => None,
            Flaw::NotUtf8 { at } => {
                let outcome = match cx.profile.reader {
                    Reader::ClaudeCode | Reader::Strict => "each such byte is read as \u{FFFD}",
                    Reader::Codex | Reader::Tolerant => cx.without_fields(),
                };
                Some(Hit::new(
                    cx.body,
                    *at..at + '\u{FFFD}'.len_utf8(),
                    format!("the file {flaw}, so {outcome}"),
                    remedy,
                ))
            }
            _ => Some(cx.at_top(format!("the file {flaw}, so {}", cx.without_fields()), remedy)),
        }))
    },
};

pub static BOM: Rule = Rule {
    id: "bom",
    summary: "The file starts with a byte order mark",
    should_be: "The file starts with its dashes",
    explanation: "Claude Code steps over the mark. Codex is reported to miss the frontmatter behind it.",
    source: CODEX_DOCS,
    evidence: Verified,
    needs: Needs::Text,
    fires: &[File("SKILL.md", "\u{FEFF}---\nname: tidy\ndescription: Tidies logs.\n---")],
    passes: &[],
    check: |cx| {
        Vec::from_iter(cx.body.text.starts_with(text::BOM).then(|| {
            cx.at_top(
                "a byte order mark hides the frontmatter from Codex, which does not load the skill",
                "Save it as UTF-8 without a BOM.",
            )
            .mended(repair::drop_bom(&cx.body.text))
        }))
    },
};

//! Where the body is, and what it is called.

use super::prelude::*;
use crate::paths;
use crate::skill::Standing;

pub static SKILL_FILE_MISNAMED: Rule = Rule {
    id: "skill-file-misnamed",
    summary: "The body is not a folder's `SKILL.md`",
    should_be: "The body is `SKILL.md`, in a folder of its own",
    explanation: "Loaders look for a folder that holds `SKILL.md`, in that letter case. `skill.md`, or a file with \
        skill frontmatter directly in a skills folder, is passed over without a word.",
    source: LOADERS,
    evidence: Verified,
    needs: Needs::Nothing,
    fires: &[At("tidy/skill.md")],
    passes: &[File("../README.md", "# Our skills")],
    check: |cx| {
        let (file, loader) = (paths::show(&cx.body.path), cx.profile.loader);
        let message = match cx.skill.site.standing {
            Standing::Misnamed => {
                format!("{loader} looks for SKILL.md in that letter case, and never loads {file}")
            }
            Standing::Flat => {
                format!("{loader} reads one folder for each skill, and never loads the loose file {file}")
            }
            _ => return Vec::new(),
        };
        let name = cx
            .skill
            .field("name")
            .filter(|_| cx.skill.site.standing == Standing::Flat)
            .map(|name| clip(name, 64));
        vec![cx.at_top(
            message,
            format!("Move it to {}/SKILL.md.", name.unwrap_or_else(|| cx.skill.site.name())),
        )]
    },
};

pub static SKILL_TOO_DEEP: Rule = Rule {
    id: "skill-too-deep",
    summary: "The skill is grouped below the one level that is read",
    should_be: "The skill is directly inside the skills folder",
    explanation: "Claude Code loads only the folders directly inside a skills folder. An example inside another \
        skill is left alone, and so is a path that a plugin's manifest names under `skills`.",
    source: OBSERVED,
    evidence: Verified,
    needs: Needs::Nothing,
    fires: &[At("ops/tidy/SKILL.md")],
    passes: &[File("examples/inner/SKILL.md", "# An example")],
    check: |cx| {
        Vec::from_iter((cx.skill.site.standing == Standing::TooDeep).then(|| {
            let message = "Claude Code reads only the folders directly inside the skills folder, and never loads this one";
            cx.at_top(message, format!("Move it up to skills/{}, or link to it from there.", cx.skill.site.name()))
        }))
    },
};

pub static SKILL_NESTED: Rule = Rule {
    id: "skill-nested",
    summary: "A `SKILL.md` sits inside another skill",
    should_be: "No skill holds another `SKILL.md`",
    explanation: "Codex searches to any depth, so an example or a template becomes a skill of its own.",
    source: CODEX_DOCS,
    evidence: Verified,
    needs: Needs::Nothing,
    fires: &[File("examples/inner/SKILL.md", "---\nname: inner\ndescription: An example.\n---")],
    passes: &[File("examples/inner/SKILL.example.md", "# An example")],
    check: |cx| {
        Vec::from_iter((cx.skill.site.standing == Standing::Nested).then(|| {
            let message = "this is inside another skill, and Codex loads it as a skill of its own";
            cx.at_top(
                message,
                "If it is an example, rename it, say to SKILL.example.md. If not, move it out.",
            )
        }))
    },
};

pub static SKILL_FILE_LINKED: Rule = Rule {
    id: "skill-file-linked",
    summary: "`SKILL.md` itself is a symbolic link",
    should_be: "`SKILL.md` is a regular file",
    explanation: "Codex follows a linked folder, but is reported to skip a linked `SKILL.md`.",
    source: CODEX_DOCS,
    evidence: Verified,
    needs: Needs::Folder,
    fires: &[LinkTo("body.txt")],
    passes: &[],
    check: |cx| {
        Vec::from_iter(cx.skill.site.file_is_link.then(|| {
            cx.at_top(
                "SKILL.md is a symbolic link, which Codex skips",
                "Link the whole folder, or copy the file.",
            )
        }))
    },
};

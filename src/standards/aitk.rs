//! The aitk standard: the checks of `skills audit`, as rules. It has no form of report.

use std::path::Path;
use std::sync::LazyLock;

use super::rules::prelude::*;
use crate::agent::{Agent, Tolerance, specification};
use crate::aitk::{self, README, REQUIREMENT};
use crate::check::Profile;
use crate::check::profile::{Setting, error, join, warning};
use crate::check::suppress::SUPPRESSION_UNUSED;
use crate::fs::FileKind;
use crate::rules::{description, frontmatter, names, placement, reading};
use crate::syntax::frontmatter::STRICT;
use crate::workspace::Lookup;

pub static PROFILE: LazyLock<Profile> = LazyLock::new(|| Profile {
    name: AGENT.id,
    summary: AGENT.summary,
    agent: &AGENT,
    settings: join(&[CHECKS, CAUSES]),
    house_rules: CHECKS,
    judgments: &[],
    blind_spots: &aitk::UNMEASURED,
});

/// How `skills audit` reads a skill.
static AGENT: Agent = Agent {
    id: "aitk",
    name: "`skills audit`",
    summary: "The seven checks of `skills audit`, with locations",
    frontmatter: STRICT,
    tolerates: Tolerance {
        stray_bytes: true,
        ..specification::ANY_LOADER.tolerates
    },
    without_fields: "finds neither name nor description",
    ..specification::ANY_LOADER
};

/// What `audit` checks.
static CHECKS: &[Setting] = &[
    error(&REQUIREMENT_MISSING),
    warning(&names::NAME_MISSING),
    warning(&names::NAME_MISMATCH).checked_by(name_differs_by_a_byte),
    warning(&description::DESCRIPTION_MISSING).checked_by(description_missing),
    warning(&description::DESCRIPTION_TOO_LONG),
    warning(&README_PRESENT),
    warning(&FOLDER_NAME),
    warning(&REQUIREMENT_SECTIONS),
];

/// What `audit` gives as the cause of a missing field, or lists as skipped.
static CAUSES: &[Setting] = &[
    warning(&placement::SKILL_FILE_MISNAMED),
    warning(&reading::FILE_UNREADABLE),
    warning(&reading::ENCODING),
    warning(&frontmatter::FRONTMATTER_MISSING),
    warning(&frontmatter::FRONTMATTER_MISPLACED),
    warning(&frontmatter::FRONTMATTER_INVALID),
    warning(&SUPPRESSION_UNUSED),
];

/// `name-mismatch`, with no Unicode normalisation.
fn name_differs_by_a_byte(cx: &Context<'_>) -> Vec<Hit> {
    match cx.item.field("name") {
        Some(name) if name != cx.item.location.name() => vec![names::mismatch_hit(cx, name)],
        _ => Vec::new(),
    }
}

fn description_missing(cx: &Context<'_>) -> Vec<Hit> {
    if cx.item.field("description").is_some() {
        return Vec::new();
    }
    let mut hit = description::missing_hit(cx);
    hit.message += ", so nothing routes a request to the skill";
    vec![hit]
}

/// Whether the skill's folder has a file of this name.
fn holds(cx: &Context<'_>, file: &str) -> bool {
    cx.item.folders.look_up(cx.item.folder(), file) == Lookup::Found(FileKind::File)
}

pub static REQUIREMENT_MISSING: Rule = Rule {
    id: "requirement-missing",
    summary: "The folder has no `REQUIREMENT.md`",
    should_be: "The folder has a `REQUIREMENT.md`",
    explanation: "The standard wants each skill to record the gap that it closes and what it must \
        do.",
    source: AITK,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Folder,
    fires: &[],
    passes: &[File("REQUIREMENT.md", "## Gap\n## Must")],
    check: requirement_missing,
};

fn requirement_missing(cx: &Context<'_>) -> Vec<Hit> {
    if holds(cx, REQUIREMENT) {
        return Vec::new();
    }
    vec![cx.at_top(
        "the skill has no REQUIREMENT.md",
        "Add one, with a Gap and a Must section.",
    )]
}

pub static REQUIREMENT_SECTIONS: Rule = Rule {
    id: "requirement-sections",
    summary: "`REQUIREMENT.md` lacks a `Gap` or a `Must` heading",
    should_be: "The requirement has a Gap and a Must",
    explanation: "Any level, letter case or emphasis counts. `Must not` is not `Must`, and a \
        heading in a fence is code.",
    source: AITK,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Folder,
    fires: &[File("REQUIREMENT.md", "## Gap\n## Must not")],
    passes: &[File("REQUIREMENT.md", "# **GAP**\n### Must:")],
    check: requirement_sections,
};

fn requirement_sections(cx: &Context<'_>) -> Vec<Hit> {
    if !holds(cx, REQUIREMENT) {
        return Vec::new();
    }
    let missing =
        aitk::missing_sections(cx.item.workspace.bytes(&cx.item.folder().join(REQUIREMENT)))
            .unwrap_or_default();
    if missing.is_empty() {
        return Vec::new();
    }
    let message = format!(
        "the requirement has no heading for {}",
        missing.join(" or ")
    );
    let remedy = "Add each as a heading of its own.";
    vec![Hit::on(Path::new(REQUIREMENT), message, remedy)]
}

pub static README_PRESENT: Rule = Rule {
    id: "readme-present",
    summary: "The folder holds a `README.md`",
    should_be: "The folder holds no `README.md`",
    explanation: "The standard keeps what an agent reads in `SKILL.md`, and the reasons in \
        `REQUIREMENT.md`.",
    source: AITK,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Folder,
    fires: &[File("README.md", "")],
    passes: &[File("references/README.md", "")],
    check: readme_present,
};

fn readme_present(cx: &Context<'_>) -> Vec<Hit> {
    if !holds(cx, README) {
        return Vec::new();
    }
    vec![Hit::on(
        Path::new(README),
        "a skill's folder holds a README.md",
        "Move its text to SKILL.md or REQUIREMENT.md.",
    )]
}

pub static FOLDER_NAME: Rule = Rule {
    id: "folder-name",
    summary: "The folder's name is not kebab-case",
    should_be: "The folder's name is kebab-case",
    explanation: "The standard allows lower-case ASCII letters, digits and single inner hyphens.",
    source: AITK,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Folder,
    fires: &[At("tidy_logs/SKILL.md")],
    passes: &[At("tidy-logs-2/SKILL.md")],
    check: folder_name,
};

fn folder_name(cx: &Context<'_>) -> Vec<Hit> {
    let name = cx.item.location.name();
    if aitk::is_kebab_case(&name) {
        return Vec::new();
    }
    vec![cx.at_top(
        format!("the folder `{name}` is not kebab-case"),
        "Rename it with lower-case letters, digits and single hyphens.",
    )]
}

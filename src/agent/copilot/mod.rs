//! GitHub Copilot CLI, as observed in 1.0.102 with a custom model provider.

mod installed;
mod setup;

use std::path::Path;

use super::claude_code::{self, MANUAL_SWITCH};
use super::keys::{Holds, key};
use super::release::{Change, is_past_budget};
use super::setup::Scope;
use super::{
    Agent, BodyAtTop, Cause, Clash, Client, DescriptionLimit, Fields, LOSES, Layout, NameFormat,
    Names, RepeatedKeys, SHARED_FOLDER, Source, Tolerance, dot_folder, utf16_length,
};
use crate::syntax::Document;
use crate::syntax::frontmatter::{Closer, Dialect, Opener};
use crate::syntax::yaml::Quirks;

pub static AGENT: Agent = Agent {
    id: "copilot",
    name: "Copilot CLI",
    summary: "What Copilot CLI 1.0.102 does with a skill",
    client: Some(Client {
        version: "1.0.102",
        oldest_recorded: "1.0.89",
        much_newer: "1.0.117",
        changes: &CHANGES,
        package: "@github/copilot",
        updates: Some(setup::newest_update),
        program: "copilot",
        user_folder: setup::user_folder,
        setup: setup::read,
    }),
    layout: Layout {
        project_folders: &[".github/skills", SHARED_FOLDER, ".claude/skills"],
        depth: None,
        skips: Some(skips),
        body_at_top: BodyAtTop::TheOnlySkill,
        loads_nested: false,
        follows_linked_body: true,
        reserved_folders: &[],
        has_commands: false,
        plugins: None,
    },
    frontmatter: Dialect {
        opener: Opener::Exact,
        closer: Closer::WholeLineAtMargin,
        yaml: Quirks::LIBYAML,
        retries: &[],
    },
    tolerates: Tolerance {
        bom: true,
        largest_file: Some(1 << 20),
        stray_bytes: true,
        missing_fields: false,
        bare_commands: true,
        missing_name: true,
        missing_description: true,
        repeated_keys: RepeatedKeys::Lost,
        wrong_types: false,
        unusual_yaml: false,
    },
    without_fields: LOSES,
    keys: &[
        key("name", Holds::String),
        key("description", Holds::String),
        key("argument-hint", Holds::StringOrNothing),
        key("allowed-tools", Holds::Strings),
        key(MANUAL_SWITCH, Holds::Boolean),
        key("user-invocable", Holds::Boolean),
    ],
    fields,
    names: Names {
        from_folder: false,
        format: NameFormat::Plain,
        clash: Clash::FirstWins,
    },
    description_limit: Some(DescriptionLimit {
        most: LONGEST_DESCRIPTION,
        length: utf16_length,
        is_cut: false,
    }),
    hides,
    instead_of_manual_switch: None,
    expands_body: false,
};

static CHANGES: [Change; 2] = [
    Change {
        last_old: "1.0.89",
        first_new: "1.0.102",
        before: "fills the listing in another order",
        is_followed: false,
        affects: is_past_budget,
    },
    Change {
        last_old: "1.0.89",
        first_new: "1.0.102",
        before: "ignores a project's `skillDirectories`",
        is_followed: false,
        affects: |skill| {
            let is_usual = AGENT.reads(skill.origin) || skill.origin.ends_with("commands");
            skill.is_offered && skill.scope == Scope::Project && !is_usual
        },
    },
];

const LONGEST_DESCRIPTION: usize = 1024;
/// How many lines of the body stand in for a description.
const LINES_FOR_A_DESCRIPTION: usize = 3;

fn skips(_: &Path, below: &Path) -> Option<&'static str> {
    dot_folder(below)
}

/// It falls back on the folder and the body for a key that is absent, but not for an empty one.
fn fields(source: &Source<'_>) -> Fields {
    let body = source.body;
    let name = match body.front.get("name") {
        Some(node) => node.string().map(str::trim),
        None => Some(source.path_name.as_str()),
    };
    Fields {
        name: name.map(|name| name.replace(' ', "-")),
        alias: None,
        description: description(body),
    }
}

fn description(body: &Document) -> Option<String> {
    let Some(node) = body.front.get("description") else {
        return Some(opening_lines(body));
    };
    let text = node.string()?;
    // It cuts the block before its last line end, which a block value there then lacks.
    let is_last = body
        .front
        .pairs()
        .last()
        .is_some_and(|(_, last)| last.span == node.span);
    Some(
        if is_last {
            text.strip_suffix('\n').unwrap_or(text)
        } else {
            text
        }
        .to_owned(),
    )
}

fn opening_lines(body: &Document) -> String {
    let lines = body.lines().map(|(_, line)| line.trim());
    let prose = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let text = prose
        .take(LINES_FOR_A_DESCRIPTION)
        .collect::<Vec<_>>()
        .join(" ");
    let units: Vec<u16> = text.encode_utf16().take(LONGEST_DESCRIPTION).collect();
    String::from_utf16_lossy(&units)
}

fn hides(source: &Source<'_>) -> Option<Cause> {
    claude_code::manual_only(&source.body.front)
}

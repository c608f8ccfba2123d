//! OpenCode, as observed in 1.19.5.

mod permissions;
mod plugins;
mod setup;

use std::path::Path;

use super::keys::{Holds, key};
use super::{
    Agent, BodyAtTop, Clash, Client, Fields, LOSES, Layout, NameFormat, Names, RepeatedKeys,
    SHARED_FOLDER, Source, Tolerance, dot_folder,
};
use crate::syntax::edit::Edit;
use crate::syntax::frontmatter::{Closer, Dialect, Opener};
use crate::syntax::key_line::KeyLine;
use crate::syntax::text;
use crate::syntax::yaml::{Node, Quirks};

pub static AGENT: Agent = Agent {
    id: "opencode",
    name: "OpenCode",
    summary: "What OpenCode 1.19.5 does with a skill",
    client: Some(Client {
        version: "1.19.5",
        oldest_recorded: "1.18.33",
        much_newer: "1.19.20",
        changes: &[],
        package: "opencode-ai",
        updates: None,
        program: "opencode",
        user_folder: setup::user_folder,
        setup: setup::read,
    }),
    layout: Layout {
        project_folders: &[
            ".opencode/skills",
            ".opencode/skill",
            SHARED_FOLDER,
            CLAUDE_FOLDER,
        ],
        depth: None,
        skips: Some(skips),
        body_at_top: BodyAtTop::ASkill,
        loads_nested: true,
        follows_linked_body: true,
        reserved_folders: &[],
        has_commands: false,
        plugins: None,
    },
    frontmatter: Dialect {
        opener: Opener::MayNameYaml,
        closer: Closer::LineStartOrEnd,
        yaml: Quirks::LIBYAML,
        retries: &[retry],
    },
    tolerates: Tolerance {
        bom: true,
        largest_file: None,
        stray_bytes: true,
        missing_fields: false,
        bare_commands: false,
        missing_name: false,
        missing_description: false,
        repeated_keys: RepeatedKeys::Lost,
        wrong_types: false,
        unusual_yaml: false,
    },
    without_fields: LOSES,
    keys: &[
        key("name", Holds::StringButNoDate),
        key("description", Holds::StringButNoDate),
    ],
    fields,
    names: Names {
        from_folder: false,
        format: NameFormat::Any,
        clash: Clash::Varies,
    },
    description_limit: None,
    hides: |_| None,
    instead_of_manual_switch: Some(
        "For OpenCode, set it to `ask` or `deny` under `permission.skill` in opencode.json.",
    ),
    expands_body: false,
};

const CLAUDE_FOLDER: &str = ".claude/skills";

/// It looks into dot-folders only in the skills folders of other agents.
fn skips(folder: &Path, below: &Path) -> Option<&'static str> {
    if folder.ends_with(SHARED_FOLDER) || folder.ends_with(CLAUDE_FOLDER) {
        return None;
    }
    dot_folder(below)
}

fn fields(source: &Source<'_>) -> Fields {
    let front = &source.body.front;
    Fields {
        name: front.get("name").and_then(Node::string).map(str::to_owned),
        alias: None,
        description: front
            .get("description")
            .and_then(Node::string)
            .map(str::to_owned),
    }
}

/// An unquoted value with a colon becomes a block value, but only under a top-level key that has
/// no hyphen. Its parser also takes a tab before a nested key, which ours is given as spaces.
fn retry(source: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut is_under_bare_key = false;
    for (start, line) in text::lines(source, 0..source.len()) {
        if line.starts_with('\t') && is_under_bare_key {
            edits.push(Edit {
                span: start..start + 1,
                with: "  ".into(),
            });
            continue;
        }
        is_under_bare_key = line.trim_end().ends_with(':');
        if let Some(entry) = KeyLine::of(start, line)
            && entry
                .key
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || c == '_')
            && entry.value.contains(':')
            && !entry.value.starts_with(['"', '\''])
        {
            is_under_bare_key = false;
            edits.push(Edit {
                span: entry.value_at..entry.value_at,
                with: "|-\n  ".into(),
            });
        }
    }
    edits
}

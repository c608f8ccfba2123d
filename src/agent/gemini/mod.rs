//! Gemini CLI, as observed in 0.72.0.

mod extensions;
mod setup;

use std::path::Path;

use super::keys::{Holds, key};
use super::release::Change;
use super::{
    Agent, BodyAtTop, Clash, Client, Fields, LOSES, Layout, NameFormat, Names, RepeatedKeys,
    SHARED_FOLDER, Source, Tolerance, dot_folder,
};
use crate::fs::{Disk, Files};
use crate::syntax::edit::Edit;
use crate::syntax::frontmatter::{Closer, Dialect, Frontmatter, Opener};
use crate::syntax::yaml::{self, Node, Quirks};

pub static AGENT: Agent = Agent {
    id: "gemini",
    name: "Gemini CLI",
    summary: "What Gemini CLI 0.72.0 does with a skill",
    client: Some(Client {
        version: "0.72.0",
        oldest_recorded: "0.61.0",
        much_newer: "0.77.0",
        changes: &[STRICTER_OPENER],
        package: "@google/gemini-cli",
        updates: None,
        program: "gemini",
        user_folder: setup::user_folder,
        setup: setup::read,
    }),
    layout: Layout {
        project_folders: &[SHARED_FOLDER, ".gemini/skills"],
        depth: Some(1),
        skips: Some(skips),
        body_at_top: BodyAtTop::ASkill,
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
        repeated_keys: RepeatedKeys::LastWins,
        wrong_types: true,
        unusual_yaml: false,
    },
    without_fields: LOSES,
    keys: &[
        key("name", Holds::Anything),
        key("description", Holds::Anything),
    ],
    fields,
    names: Names {
        from_folder: false,
        format: NameFormat::Any,
        clash: Clash::FirstWins,
    },
    description_limit: None,
    hides: |_| None,
    instead_of_manual_switch: Some("For Gemini CLI, add it to `skills.disabled` in settings.json."),
    expands_body: false,
};

const STRICTER_OPENER: Change = Change {
    last_old: "0.61.0",
    first_new: "0.72.0",
    before: "loses a skill that has a byte order mark, or a space after its first `---`",
    is_followed: false,
    affects: |skill| {
        let is_plain =
            |bytes: Vec<u8>| bytes.starts_with(b"---\n") || bytes.starts_with(b"---\r\n");
        skill.is_offered && !Disk.read(skill.body).is_ok_and(is_plain)
    },
};

/// Each of these becomes a hyphen in a name.
const UNSAFE_IN_NAMES: [char; 9] = [':', '\\', '/', '<', '>', '*', '?', '"', '|'];

fn skips(_: &Path, below: &Path) -> Option<&'static str> {
    if below.starts_with("node_modules") {
        Some("node_modules")
    } else {
        dot_folder(below)
    }
}

/// From the YAML, if that is valid and gives two strings. Otherwise line by line.
fn fields(source: &Source<'_>) -> Fields {
    let body = source.body;
    let mut fields =
        from_yaml(&body.front).unwrap_or_else(|| from_lines(body.slice(&body.front.block)));
    fields.name = fields.name.map(|name| name.replace(UNSAFE_IN_NAMES, "-"));
    fields
}

fn from_yaml(front: &Frontmatter) -> Option<Fields> {
    if front.error.is_some() || !front.repeated_keys().is_empty() {
        return None;
    }
    let name = front.get("name").and_then(Node::string)?;
    let description = front.get("description").and_then(Node::string)?;
    Some(Fields {
        name: Some(name.into()),
        alias: None,
        description: Some(description.into()),
    })
}

/// The last `name:` and `description:` lines, in any letter case and at any indent.
fn from_lines(block: &str) -> Fields {
    let mut fields = Fields::default();
    let mut lines = block.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((key, value)) = line.split_once(':') else {
            continue;
        };
        if key.trim().eq_ignore_ascii_case("name") {
            fields.name = Some(unquote(value.trim()).to_owned());
        } else if key.trim().eq_ignore_ascii_case("description") {
            let mut parts = vec![value.trim()];
            if matches!(parts[0].trim_end_matches(['-', '+']), "|" | ">") {
                parts.clear();
            }
            while let Some(next) = lines.next_if(|next| continues(line, next)) {
                parts.push(next.trim());
            }
            fields.description = Some(unquote(parts.join(" ").trim()).to_owned());
        }
    }
    fields
}

/// Whether `next` goes on with the description that `first` began.
fn continues(first: &str, next: &str) -> bool {
    let text = next.trim_start();
    let is_indented = next.len() - text.len() > first.len() - first.trim_start().len();
    let is_key = text.split_once(':').is_some_and(|(key, _)| {
        !key.is_empty()
            && key
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    });
    !text.is_empty() && !text.starts_with('#') && (is_indented || !is_key)
}

fn unquote(text: &str) -> &str {
    for quote in ['"', '\''] {
        if let Some(inside) = text
            .strip_prefix(quote)
            .and_then(|rest| rest.strip_suffix(quote))
        {
            return inside;
        }
    }
    text
}

/// No YAML is invalid to Gemini CLI: what its lines give stands in for the block.
fn retry(block: &str) -> Vec<Edit> {
    let Fields {
        name, description, ..
    } = from_lines(block);
    let mut with = String::new();
    for (key, value) in [("name", name), ("description", description)] {
        if let Some(value) = value {
            with += &format!(
                "{key}: {}\n",
                yaml::quote(&value.replace(char::is_control, " "))
            );
        }
    }
    vec![Edit {
        span: 0..block.len(),
        with,
    }]
}

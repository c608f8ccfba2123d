//! Codex, as observed in 0.177.3.

mod budget;
mod installed;
pub mod plugin;
mod setup;

use std::path::Path;

pub use self::budget::LONGEST_DESCRIPTION;
use super::keys::{Holds, key};
use super::release::{Change, is_past_budget};
use super::{
    Agent, BodyAtTop, Cause, CauseKind, Clash, Client, Fields, LOSES, Layout, NameFormat, Names,
    Place, RepeatedKeys, SHARED_FOLDER, Source, Tolerance, dot_folder,
};
use crate::syntax::edit::Edit;
use crate::syntax::frontmatter::{Closer, Dialect, Opener};
use crate::syntax::key_line::{self, KeyLine};
use crate::syntax::text::{self, Locator};
use crate::syntax::yaml::{self, Node, Quirks};

pub static AGENT: Agent = Agent {
    id: "codex",
    name: "Codex",
    summary: "What Codex 0.177.3 does with a skill",
    client: Some(Client {
        version: "0.177.3",
        oldest_recorded: "0.160.0",
        much_newer: "0.185.0",
        changes: &[LISTS_DESCRIPTIONS, SHORTER_BUILT_INS],
        package: "@openai/codex",
        updates: None,
        program: "codex",
        user_folder: setup::user_folder,
        setup: setup::read,
    }),
    layout: Layout {
        project_folders: &[".codex/skills", SHARED_FOLDER],
        depth: Some(6),
        skips: Some(skips),
        body_at_top: BodyAtTop::ASkill,
        loads_nested: true,
        follows_linked_body: false,
        reserved_folders: &[],
        has_commands: false,
        plugins: None,
    },
    frontmatter: Dialect {
        opener: Opener::MayBeIndented,
        closer: Closer::WholeLine,
        yaml: Quirks::LIBYAML,
        retries: &[retry],
    },
    tolerates: Tolerance {
        bom: false,
        largest_file: None,
        stray_bytes: false,
        missing_fields: false,
        bare_commands: false,
        missing_name: true,
        missing_description: false,
        repeated_keys: RepeatedKeys::LostIfRead,
        wrong_types: false,
        unusual_yaml: false,
    },
    without_fields: LOSES,
    keys: &[
        key("name", Holds::Text),
        key("description", Holds::Text),
        key("metadata", Holds::MapWithText("short-description")),
    ],
    fields,
    names: Names {
        from_folder: false,
        format: NameFormat::Short,
        clash: Clash::BothListed,
    },
    // By default it lists no description at all, so there is none to cut.
    description_limit: None,
    hides,
    instead_of_manual_switch: Some(
        "For Codex, set `policy.allow_implicit_invocation: false` in the skill's \
         agents/openai.yaml.",
    ),
    expands_body: false,
};

const LISTS_DESCRIPTIONS: Change = Change {
    last_old: "0.172.0",
    first_new: "0.177.3",
    before: "lists descriptions by default",
    is_followed: true,
    affects: |skill| skill.is_offered || is_past_budget(skill),
};
/// The newest version that was seen to ignore `omit_skill_descriptions = true`.
const LAST_WITHOUT_OMITTING: &str = "0.160.0";
const SHORTER_BUILT_INS: Change = Change {
    last_old: "0.160.0",
    first_new: "0.172.0",
    before: "has a shorter built-in skill, and so more room in the listing",
    is_followed: false,
    affects: is_past_budget,
};

/// The folder, in the user's `skills`, into which Codex writes its built-in skills.
const BUILT_IN_FOLDER: &str = ".system";

fn skips(_: &Path, below: &Path) -> Option<&'static str> {
    dot_folder(below)
}

fn fields(source: &Source<'_>) -> Fields {
    let front = &source.body.front;
    let name = front.text("name").unwrap_or(&source.path_name);
    Fields {
        name: Some(on_one_line(name)),
        alias: None,
        description: front.text("description").map(on_one_line),
    }
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Codex keeps its switches in a file beside the body. A broken one has no effect.
fn hides(source: &Source<'_>) -> Option<Cause> {
    let path = source.folder.join("agents/openai.yaml");
    let bytes = source.files.read(&path).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let root = yaml::parse(&text, Quirks::LIBYAML, |at| at).ok()??;
    let policy = root.get("policy")?;
    let (node, reason, fix) = if let Some(allowed) = policy.get("allow_implicit_invocation")
        && allowed.boolean() == Some(false)
    {
        (
            allowed,
            "its policy forbids implicit invocation",
            "Remove that line to have it offered.",
        )
    } else {
        let products = policy
            .get("products")
            .filter(|products| leaves_codex_out(products))?;
        (
            products,
            "its policy is for other products",
            "Add `codex` to the products.",
        )
    };
    let line = Some(Locator::new(&text).locate(node.span.start).0);
    Some(Cause::new(CauseKind::ManualOnly, reason, fix).at(Place::in_file(path, line)))
}

fn leaves_codex_out(products: &Node) -> bool {
    let mut names = products.list().iter().filter_map(Node::string);
    !products.list().is_empty() && !names.any(|name| name.eq_ignore_ascii_case("codex"))
}

/// The values that Codex quotes before a second try: at any depth, but never inside a block
/// value, and a comment stays a comment.
pub fn retry(source: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    // The indent of the key whose block value the lines are inside.
    let mut block_indent = None;
    for (start, line) in text::lines(source, 0..source.len()) {
        let indent = line.len() - line.trim_start_matches(' ').len();
        if block_indent.is_some_and(|owner| indent > owner || line.trim().is_empty()) {
            continue;
        }
        block_indent = None;
        let Some(entry) = KeyLine::of(start, line) else {
            continue;
        };
        let end = key_line::comment_start(entry.value).unwrap_or(entry.value.len());
        let value = entry.value[..end].trim_end();
        if value.starts_with(['|', '>']) {
            block_indent = Some(indent);
        } else if needs_quotes(value) {
            edits.push(entry.quoted(value));
        }
    }
    edits
}

fn needs_quotes(value: &str) -> bool {
    if value.starts_with(['"', '\'']) {
        return false;
    }
    value.contains(": ") || (value.starts_with(['[', '{', '@', '`']) && !yaml::is_valid(value))
}

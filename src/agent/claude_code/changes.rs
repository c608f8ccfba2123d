//! What older versions of Claude Code were seen to do otherwise.

use super::{AGENT, manifest, plugin_parts};
use crate::agent::CauseKind;
use crate::agent::release::{Change, Judged, is_past_budget};
use crate::agent::settings_file::Type;
use crate::agent::setup::Scope;
use crate::fs::{Disk, Files};
use crate::syntax::Document;
use crate::syntax::data::Format;

pub static CHANGES: [Change; 6] = [
    Change {
        last_old: "2.1.333",
        first_new: "2.1.358",
        before: "has shorter built-in skills, and so other room in the listing",
        is_followed: false,
        affects: is_past_budget,
    },
    Change {
        last_old: "2.1.322",
        first_new: "2.1.323",
        before: "gives a smaller listing to a model that it does not know",
        is_followed: false,
        affects: |skill| skill.is_offered && skill.model.is_some_and(is_unknown_model),
    },
    Change {
        last_old: "2.1.294",
        first_new: "2.1.295",
        before: "gives a smaller listing to `haiku`",
        is_followed: false,
        affects: |skill| skill.is_offered && skill.model == Some("haiku"),
    },
    Change {
        last_old: "2.1.332",
        first_new: "2.1.333",
        before: "drops every field of a file with CRLF whose YAML needs repair",
        is_followed: false,
        affects: is_repaired_with_crlf,
    },
    Change {
        last_old: "2.1.325",
        first_new: "2.1.326",
        before: "refuses a plugin whose `author`, `keywords` or `repository` has the wrong type",
        is_followed: false,
        affects: has_loose_manifest,
    },
    Change {
        last_old: "2.1.316",
        first_new: "2.1.317",
        before: "loads a skill through a link that leaves its plugin",
        is_followed: false,
        affects: |skill| skill.scope == Scope::Plugin && skill.cause == Some(CauseKind::Skipped),
    },
];

fn is_unknown_model(model: &str) -> bool {
    let families = ["claude", "opus", "sonnet", "haiku"];
    !families.iter().any(|family| model.contains(family))
}

fn is_repaired_with_crlf(skill: &Judged<'_>) -> bool {
    let body = Document::with_fields(Disk.read(skill.body), &AGENT.frontmatter);
    body.front.is_read() && body.front.error.is_some() && body.text.contains("\r\n")
}

fn has_loose_manifest(skill: &Judged<'_>) -> bool {
    if skill.scope != Scope::Plugin || !skill.is_offered {
        return false;
    }
    let root = plugin_parts::root_above(&Disk, skill.body);
    let file = root.and_then(|root| manifest::open(&Disk, root, Format::Json).ok()?);
    let types = [
        ("author", Type::Object),
        ("keywords", Type::List),
        ("repository", Type::Text),
    ];
    file.is_some_and(|file| types.iter().any(|&(key, of)| file.expect(key, of).is_err()))
}

//! What older versions of Claude Code were seen to do otherwise.

use super::{AGENT, manifest, plugin_parts};
use crate::agent::CauseKind;
use crate::agent::release::{Change, Judged, is_past_budget};
use crate::agent::settings_file::Type;
use crate::agent::setup::Scope;
use crate::fs::{Disk, Files};
use crate::syntax::Document;
use crate::syntax::data::Format;

pub static CHANGES: [Change; 5] = [
    Change {
        last_old: "2.1.333",
        first_new: "2.1.358",
        before: "has shorter built-in skills, and so other room in the listing",
        is_followed: false,
        affects: is_past_budget,
    },
    Change {
        last_old: "2.1.287",
        first_new: "2.1.333",
        before: "gives a smaller listing to `haiku`, and to a model that it does not know",
        is_followed: false,
        affects: |skill| {
            let is_known = |model: &str| {
                ["claude", "opus", "sonnet"]
                    .iter()
                    .any(|name| model.contains(name))
            };
            skill.is_offered && skill.model.is_some_and(|model| !is_known(model))
        },
    },
    Change {
        last_old: "2.1.287",
        first_new: "2.1.333",
        before: "drops every field of a file with CRLF whose YAML needs repair",
        is_followed: false,
        affects: is_repaired_with_crlf,
    },
    Change {
        last_old: "2.1.287",
        first_new: "2.1.333",
        before: "refuses a plugin whose `author`, `keywords` or `repository` has the wrong type",
        is_followed: false,
        affects: has_loose_manifest,
    },
    Change {
        last_old: "2.1.287",
        first_new: "2.1.333",
        before: "loads a skill through a link that leaves its plugin",
        is_followed: false,
        affects: |skill| skill.scope == Scope::Plugin && skill.cause == Some(CauseKind::Skipped),
    },
];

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

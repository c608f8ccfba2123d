//! Calls to a skill, a command or a subagent that git's history had.

use std::path::Path;

use crate::fs::paths;
use crate::rules::mentions::cues;
use crate::rules::prelude::*;
use crate::syntax::references::{Call, CallForm};
use crate::workspace::{BODY, Item};

/// The hit for a `call`, if nothing here has its `name` any more and something had.
pub fn hit(item: &Item<'_>, document: &Document, call: &Call, name: &str) -> Option<Hit> {
    let written = document.slice(&call.name);
    // `/health` is as likely a route, and "the `review` agent" a role.
    let is_plain_word = written == name
        && !name.contains(['-', ':'])
        && !matches!(call.form, CallForm::Tool | CallForm::Subagent);
    let is_here = item.names().has(name) || item.names().has_workflow(name);
    if is_plain_word || is_here || document.markdown().in_comment(call.name.start) {
        return None;
    }
    let (owner, file) = (
        item.location.root.as_ref()?.owner(),
        format!("{}.md", name.replace(':', "/")),
    );
    let places = [
        ("skill", item.location.namespace().join(name).join(BODY)),
        ("command", owner.join("commands").join(&file)),
        ("subagent", owner.join("agents").join(&file)),
    ];
    let is_of_agent = matches!(call.form, CallForm::Subagent | CallForm::NamedAgent);
    let mut places = places
        .iter()
        .filter(|(kind, _)| call.form == CallForm::Scoped || is_of_agent == (*kind == "subagent"));
    let (kind, gone) = places.find_map(|(kind, path)| Some((kind, item.workspace.gone(path)?)))?;
    let successor = gone.now_at.as_deref().map(name_at);
    // Without a prefix, the name may still reach it in its new plugin.
    if cues::is_disowned(document, &call.name)
        || successor.as_deref() == Some(written)
        || english::has(
            english::sentence_before(document, &call.name),
            words::CITING,
        )
        || is_now_a_plugins(document, name)
        || (written == name && *kind != "subagent" && is_a_skill_elsewhere(item, name))
    {
        return None;
    }
    let (when, prefix) = (gone.when(), written.strip_suffix(name).unwrap_or_default());
    let (fate, remedy) = match gone.now_at.as_ref().zip(successor) {
        Some((file, successor)) if file.starts_with(owner) => {
            ("renamed", format!("Write `{prefix}{successor}`."))
        }
        Some((file, _)) => (
            "moved",
            format!(
                "Call it by its name at {}.",
                paths::show_from(file, item.checkout()?)
            ),
        ),
        None => (
            "removed",
            "Name what took its place, or remove the call.".to_owned(),
        ),
    };
    let message = format!("the {kind} `{written}` was {fate} {when}, so a call by that name fails");
    Some(Hit::new(document, call.name.clone(), message, remedy))
}

/// A skill that is kept in another folder of the repository may be installed from there.
fn is_a_skill_elsewhere(item: &Item<'_>, name: &str) -> bool {
    let body = Path::new(name).join(BODY);
    !item
        .workspace
        .tracked_ending_in(&item.location.path(), &body)
        .is_empty()
}

/// A folder of commands that became a plugin keeps its prefix, and the text may say so.
fn is_now_a_plugins(document: &Document, name: &str) -> bool {
    name.split_once(':').is_some_and(|(prefix, _)| {
        [" plugin", "` plugin"]
            .iter()
            .any(|after| document.text.contains(&format!("{prefix}{after}")))
    })
}

/// The name that its place gives the skill, the command or the subagent in `file`.
fn name_at(file: &Path) -> String {
    match file.parent().filter(|_| file.ends_with(BODY)) {
        Some(folder) => paths::last_name(folder),
        None => paths::show(file.file_stem().unwrap_or_default()),
    }
}

//! Calls to a skill, a command or a subagent that git's history had.

use std::path::{Path, PathBuf};

use crate::agent::claude_code::subagents;
use crate::fs::paths;
use crate::rules::mentions::cues;
use crate::rules::path_refs;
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
    if is_plain_word {
        return None;
    }
    let owner = item.location.root.as_ref()?.owner();
    let is_here = item.names().has_by_place(name)
        || item.names().has_workflow(name)
        || subagents::BUILT_IN.contains(&written);
    if is_here {
        return None;
    }
    // In a shell, `log-tool agent` is a program and its command.
    let block = document.markdown().block_at(call.name.start);
    let is_program = call.form == CallForm::NamedAgent
        && block.is_some_and(|block| path_refs::is_shell(block.language()));
    if is_program || document.markdown().in_comment(call.name.start) {
        return None;
    }
    let is_of_agent = matches!(call.form, CallForm::Subagent | CallForm::NamedAgent);
    let mut kinds = [Kind::Skill, Kind::Command, Kind::Subagent]
        .into_iter()
        .filter(|&kind| call.form == CallForm::Scoped || is_of_agent == (kind == Kind::Subagent));
    let (kind, gone) =
        kinds.find_map(|kind| Some((kind, item.workspace.gone(&place_of(item, kind, name)?)?)))?;
    let successor = gone.now_at.as_deref().map(name_at);
    // Without a prefix, the name may still reach it in its new plugin.
    if item.names().has(name)
        || cues::is_disowned(document, &call.name)
        || successor.as_deref() == Some(written)
        || english::has(
            english::sentence_before(document, &call.name),
            words::CITING,
        )
        || is_now_a_plugins(document, name)
        || (written == name && kind != Kind::Subagent && is_a_skill_elsewhere(item, name))
    {
        return None;
    }
    let (when, prefix) = (gone.when(), written.strip_suffix(name).unwrap_or_default());
    let new = renamed_to(item, kind, name).map(|new| match item.location.plugin() {
        // One word alone may reach a command of Claude Code's own, as `/review` does.
        Some(plugin)
            if prefix.is_empty() && call.form == CallForm::Slash && !new.contains(['-', ':']) =>
        {
            format!("{}:{new}", plugin.name)
        }
        _ => format!("{prefix}{new}"),
    });
    let (fate, remedy) = match gone.now_at.as_ref().zip(successor) {
        Some((file, successor)) if file.starts_with(owner) => {
            let new = new.clone().unwrap_or(format!("{prefix}{successor}"));
            ("renamed", format!("Write `{new}`."))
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
    let kind = match kind {
        Kind::Skill => "skill",
        Kind::Command => "command",
        _ => "subagent",
    };
    let message = format!("the {kind} `{written}` was {fate} {when}, so a call by that name fails");
    let edit = new.map(|new| Edit::new(call.name.clone(), new));
    Some(Hit::new(document, call.name.clone(), message, remedy).with_edits(edit))
}

/// Where one of this `kind` and `name` would be, beside the item.
fn place_of(item: &Item<'_>, kind: Kind, name: &str) -> Option<PathBuf> {
    let (owner, file) = (
        item.location.root.as_ref()?.owner(),
        format!("{}.md", name.replace(':', "/")),
    );
    Some(match kind {
        Kind::Skill => item.location.namespace().join(name).join(BODY),
        Kind::Command => owner.join("commands").join(file),
        _ => owner.join("agents").join(file),
    })
}

/// The name, less any plugin's, that now reaches what git had as a `kind` of that `name`. `None`
/// if that has become something else.
pub fn renamed_to(item: &Item<'_>, kind: Kind, name: &str) -> Option<String> {
    let old = place_of(item, kind, name)?;
    let (file, names) = (item.workspace.gone(&old)?.now_at?, item.names());
    let (owner, new) = (item.location.root.as_ref()?.owner(), name_at(&file));
    let new = if kind == Kind::Subagent {
        let full = names
            .subagents()
            .meant_by(&new)
            .filter(|_| file.starts_with(owner.join("agents")))?;
        let prefix = item.location.plugin().and_then(|_| full.split_once(':'));
        prefix.map_or(full.as_str(), |(_, rest)| rest).to_owned()
    } else if names.sibling(&new).as_ref() == Some(&file) {
        new
    } else {
        names
            .commands()
            .iter()
            .find(|command| command.file == file)?
            .name
            .clone()
    };
    let is_name = path_refs::is_safe_to_write(&new.replace(':', ""));
    (is_name && path_refs::may_follow(item, &old, &file)).then_some(new)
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

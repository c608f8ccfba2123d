//! The `agent` setting, which runs the whole conversation as one subagent.

use std::path::{Path, PathBuf};

use super::settings::Settings;
use super::subagents::{DENIED_TOOLS, TOOLS};
use super::{AGENT, grants};
use crate::agent::{Cause, CauseKind, Place, Plugin};
use crate::fs::{Disk, FileKind, Files};
use crate::syntax::Document;

/// The one built-in subagent that lacks the Skill tool.
const BUILT_IN_WITHOUT_SKILLS: &str = "statusline-setup";
const TOOL: &str = "Skill";
/// How many levels of folders are searched, which also ends a loop of links.
const DEEPEST: usize = 4;

/// Why no skill is listed, if that subagent cannot start one. `folders` stand by precedence.
pub fn lacks_skill_tool(
    settings: &Settings<'_>,
    folders: &[PathBuf],
    plugins: &[&Plugin],
) -> Option<Cause> {
    let (file, setting) = settings.get("agent")?;
    let name = setting.string()?;
    let mut places: Vec<(PathBuf, &str)> = folders.iter().map(|own| (own.clone(), name)).collect();
    for plugin in plugins {
        let prefix = format!("{}:", plugin.name);
        let name = name.strip_prefix(&prefix).unwrap_or(name);
        let own = plugin.prompts(&Disk, "agents").into_iter();
        places.extend(own.map(|(place, _)| (place, name)));
    }
    let reason = "the `agent` setting names a subagent that lacks the Skill tool";
    let Some(subagent) = places.iter().find_map(|(place, name)| find(place, name, 0)) else {
        return (name == BUILT_IN_WITHOUT_SKILLS)
            .then(|| file.setting(setting, reason, "Remove that line."));
    };
    let names = |key, wanted: &[&str]| {
        let listed = grants::listed(&subagent, key);
        listed.iter().any(|grant| wanted.contains(&&*grant.text))
    };
    let tools = grants::listed(&subagent, TOOLS);
    let is_given = subagent.front.get(TOOLS).is_none()
        || names(TOOLS, &["*"])
        || tools.iter().any(|tool| grants::tool_of(&tool.text) == TOOL);
    let (key, fix) = if names(DENIED_TOOLS, &[TOOL]) {
        (DENIED_TOOLS, "Remove `Skill` from its `disallowedTools`.")
    } else if !is_given {
        (TOOLS, "Add `Skill` to its `tools`.")
    } else {
        return None;
    };
    let line = subagent.line_of(subagent.front.span_of(key).start);
    let place = Place::in_file(subagent.path, Some(line));
    Some(Cause::new(CauseKind::Setting, reason, fix).at(place))
}

/// The subagent at or below `path` that has this `name`.
fn find(path: &Path, name: &str, depth: usize) -> Option<Document> {
    if path.extension().is_some_and(|extension| extension == "md") {
        let subagent = Document::with_fields(Disk.read(path), &AGENT.frontmatter).at(path);
        return (subagent.front.text("name") == Some(name)).then_some(subagent);
    }
    let entries = Disk.list(path).ok().filter(|_| depth < DEEPEST)?;
    entries
        .iter()
        .filter(|entry| entry.kind != FileKind::Other)
        .find_map(|entry| find(&path.join(&entry.name), name, depth + 1))
}

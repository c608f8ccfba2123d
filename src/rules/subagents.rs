//! What a subagent's frontmatter names: its tools, and the skills that it starts with.

use std::collections::HashSet;

use super::calls;
use super::grants::rewrite;
use super::prelude::*;
use crate::agent::claude_code::grants::{self, BASH, Grant};
use crate::agent::claude_code::subagents::{self, DENIED_TOOLS, PRELOADS, RETIRED_TOOLS, TOOLS};
use crate::agent::claude_code::{self, MANUAL_SWITCH, commands};
use crate::syntax::yaml::Value;

/// How many characters of a list of names a message shows.
const NAMES_SHOWN: usize = 80;
/// How alike a name must be to a tool's for that to be suggested, from 0 to 1.
const LIKENESS: f64 = 0.75;

/// The entries under `tools` and `disallowedTools` that are no tool.
pub fn unknown_tools(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = Vec::from_iter(missing_tools(cx));
    for denied in grants::listed(cx.body, DENIED_TOOLS) {
        let name = grants::tool_of(&denied.text);
        if let Some(meant) = meant_tool(name).filter(|_| !is_known(name)) {
            let message = format!("no tool is named `{name}`, so the subagent keeps `{meant}`");
            let hit = Hit::new(
                cx.body,
                denied.span.clone(),
                message,
                format!("Write `{meant}`."),
            );
            found.push(hit.with_edits(respell(cx.body, &denied)).warning_if(true));
        }
    }
    found
}

fn is_known(name: &str) -> bool {
    subagents::is_tool(name) || RETIRED_TOOLS.contains(&name)
}

/// One hit for all that `tools` names in vain.
fn missing_tools(cx: &Context<'_>) -> Option<Hit> {
    if matches!(cx.body.front.get(TOOLS)?.value(), Value::Null) {
        let message = "`tools` is empty, so the subagent starts with no tool";
        let remedy =
            "List its tools, or remove the key to give it all. `[]` says that none is meant.";
        return Some(cx.at_key(TOOLS, message, remedy).warning_if(true));
    }
    let listed = grants::listed(cx.body, TOOLS);
    let names = listed.iter().map(|grant| grants::tool_of(&grant.text));
    let (real, mut unknown): (Vec<&str>, Vec<&str>) = names
        .filter(|name| !name.is_empty())
        .partition(|name| subagents::is_tool(name));
    let is_lacked = |name: &&str| match meant_tool(name) {
        _ if RETIRED_TOOLS.contains(name) => false,
        Some(meant) => !real.contains(&meant),
        // A name in lower case may be a program, which the shell runs.
        None => !real.contains(&BASH) || name.starts_with(char::is_uppercase),
    };
    let is_harmless = !real.is_empty() && !unknown.iter().any(is_lacked);
    unknown.sort_by_cached_key(|name| !is_lacked(name));
    let first = *unknown.first()?;
    let outcome = match real.is_empty() {
        true => "Claude Code refuses to start the subagent",
        false if is_harmless => "that gives the subagent nothing",
        false => "the subagent lacks what was meant",
    };
    let shown = clip(&unknown.join("`, `"), NAMES_SHOWN);
    let remedy = match meant_tool(first) {
        Some(meant) => format!("Write `{meant}` for `{first}`. Letter case counts."),
        None => "Name built-in tools, or a server's as `mcp__SERVER__TOOL`. Write `[]` for none, \
                 and leave the key out for all."
            .into(),
    };
    let hit = cx.at_key(
        TOOLS,
        format!("no tool is named `{shown}`, so {outcome}"),
        remedy,
    );
    let hit = Hit {
        is_guess: !real.is_empty(),
        ..hit
    };
    // Copilot CLI reads the same manifest, names its subagents so, and spells its tools in lower case.
    let is_for_copilot = cx.body.path.to_string_lossy().ends_with(".agent.md")
        && real.is_empty()
        && first.starts_with(char::is_lowercase);
    Some(
        hit.with_edits(listed.iter().filter_map(|grant| respell(cx.body, grant)))
            .warning_if(!real.is_empty())
            .note_if(is_harmless || is_for_copilot),
    )
}

/// The edit for a tool whose name is right but for its letter case and its marks.
fn respell(body: &Document, grant: &Grant) -> Option<Edit> {
    let name = grants::tool_of(&grant.text);
    let meant = meant_tool(name).filter(|_| !is_known(name))?;
    let is_same = subagents::as_the_tool_compares(name) == meant.to_lowercase();
    rewrite(body, grant, &grant.text.replacen(name, meant, 1)).filter(|_| is_same)
}

/// The tool that `name` misspells.
fn meant_tool(name: &str) -> Option<&'static str> {
    let typed = subagents::as_the_tool_compares(&clip(name, NAMES_SHOWN));
    let likeness =
        |tool: &str| strsim::normalized_damerau_levenshtein(&typed, &tool.to_lowercase());
    subagents::tools()
        .filter(|tool| likeness(tool) >= LIKENESS)
        .max_by(|one, other| likeness(one).total_cmp(&likeness(other)))
}

/// The entries under `skills` that Claude Code skips.
pub fn skipped_preloads(cx: &Context<'_>) -> Vec<Hit> {
    let mut preloads = grants::listed(cx.body, PRELOADS);
    let mut seen = HashSet::new();
    preloads.retain(|preload| seen.insert(preload.text.clone()));
    hits(preloads.iter().filter_map(|preload| skipped(cx, preload)))
}

fn skipped(cx: &Context<'_>, preload: &Grant) -> Option<Hit> {
    let (item, names) = (cx.item, cx.item.names());
    let plugin = item.location.plugin();
    let name = match preload.text.split_once(':') {
        Some((prefix, name)) if plugin.is_some_and(|plugin| plugin.name == prefix) => name,
        // Another plugin's, which may be installed.
        Some(_) if names.command(&preload.text).is_none() => return None,
        _ => &preload.text,
    };
    let file = names.plugin_skill(name).or_else(|| names.sibling(name));
    let file = file.or_else(|| Some(names.command(name)?.file.clone()));
    let shown = clip(&preload.text, NAMES_SHOWN);
    let mut edit = None;
    let (cause, remedy) = match &file {
        Some(file) if claude_code::is_manual_only(&item.workspace.document(file).front) => (
            format!("`{shown}` sets `{MANUAL_SWITCH}`"),
            "Remove that key from the skill, or tell the subagent to read its file.".to_owned(),
        ),
        None if !names.has_skill_or_command(name) && !is_from_elsewhere(cx, &preload.text) => {
            let mut remedy =
                "Correct the name, or add the skill. Write another plugin's as `PLUGIN:NAME`."
                    .to_owned();
            if let Some(successor) = calls::renamed_to(item, Kind::Skill, name) {
                let prefix = preload.text.strip_suffix(name).unwrap_or_default();
                remedy = format!("It was renamed: write `{prefix}{successor}`.");
                edit = rewrite(cx.body, preload, &format!("{prefix}{successor}"));
            }
            (format!("there is no skill `{shown}` here"), remedy)
        }
        _ => return None,
    };
    let message = format!("{cause}, so the subagent starts without it and nothing says so");
    Some(Hit {
        is_guess: file.is_none(),
        ..Hit::new(cx.body, preload.span.clone(), message, remedy)
            .with_edits(edit)
            .warning_if(true)
    })
}

/// Whether the client has the skill, or a plugin of the same marketplace or of the project does.
fn is_from_elsewhere(cx: &Context<'_>, name: &str) -> bool {
    let (workspace, location) = (cx.item.workspace, cx.item.location);
    if commands::is_built_in(name) {
        return true;
    }
    if let Some(plugin) = location.plugin() {
        let offered = workspace.offered_with(plugin);
        let mut others = offered.iter().filter(|_| !name.contains(':'));
        return others.any(|other| workspace.names_of(other).has_skill_or_command(name));
    }
    location.project().is_some_and(|project| {
        let mut above = project
            .ancestors()
            .skip(1)
            .take_while(|_| !workspace.exists(&project.join(".git")));
        workspace.setting(project, "enabledPlugins").is_object()
            || above.any(|folder| workspace.is_folder(&folder.join(".claude/skills").join(name)))
    })
}

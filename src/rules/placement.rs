//! Where the body is, and what it is called.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::path_refs::PATH_SHOWN;
use super::prelude::*;
use crate::agent::{BODY, LOSES, NameFormat};
use crate::format;

use crate::fs::paths;
use crate::workspace::Form;

pub static SKILL_FILE_MISNAMED: Rule = Rule {
    id: "skill-file-misnamed",
    summary: "The body is not a folder's `SKILL.md`",
    should_be: "The body is `SKILL.md`, in a folder of its own",
    explanation: "Loaders look for a folder that holds `SKILL.md`, in that letter case. \
        `skill.md`, `SKILL.md.txt`, or a file with skill frontmatter directly in a skills folder, is passed over \
        without a word. A command's `commands/NAME/COMMAND.md` is a warning: it loads, but as \
        `NAME:COMMAND`.",
    source: LOADERS,
    evidence: Verified,
    kinds: PROMPTS,
    needs: Needs::Nothing,
    fires: &[At("tidy/skill.md")],
    passes: &[File("../README.md", "# Our skills")],
    check: misnamed,
};

fn misnamed(cx: &Context<'_>) -> Vec<Hit> {
    if cx.item.location.is_command() {
        return hits(misnamed_command(cx));
    }
    let Some(mut hit) = cx.loss(CauseKind::Misnamed) else {
        return Vec::new();
    };
    let file = paths::show(&cx.body.path);
    let mut folder = cx.item.location.name();
    if cx.item.location.form == Form::Misnamed {
        let case = if file.eq_ignore_ascii_case(BODY) {
            ", in that letter case"
        } else {
            ""
        };
        hit.message = format!("the body is {file} and not {BODY}{case}");
    } else {
        hit.message = format!("the loose file {file} has no folder of its own");
        if let Some(name) = cx.item.field("name") {
            folder = clip(name, 64);
        }
    }
    hit.remedy = format!("Move it to {folder}/SKILL.md.").into();
    let hit = hit.with_changes(move_into_place(cx, &folder));
    let is_to_be_copied = english::words(&file).any(|word| english::is_any(word, &["template"]));
    vec![hit.note_if(is_to_be_copied)]
}

/// The rename that makes the file the body of `folder`, if no other file could be that.
fn move_into_place(cx: &Context<'_>, folder: &str) -> Option<Change> {
    let item = cx.item;
    let listing = item.folders.list(item.folder()).ok()?;
    let names = listing
        .entries
        .iter()
        .map(|entry| paths::show(&entry.name).to_lowercase());
    let mut to = PathBuf::from(BODY);
    let is_free = if item.location.form == Form::Misnamed {
        let is_rival = |name: &String| name.starts_with("skill.") || name.starts_with("skills.");
        names.filter(is_rival).count() <= 1
    } else {
        to = Path::new(folder).join(BODY);
        // In some other folder of a plugin, it is no skill under either name.
        let is_loaded_then = item
            .location
            .plugin()
            .is_none_or(|plugin| plugin.reaches(&item.location.folder.join(folder)));
        // Deep in a repository and in no agent's folder, it may be what a build makes a skill from.
        let may_be_a_source = item.location.root.is_none()
            && item
                .checkout()
                .is_some_and(|top| item.folder().parent() != Some(top));
        is_loaded_then
            && !may_be_a_source
            && NameFormat::Specified.fault(folder).is_none()
            && !names.into_iter().any(|name| name == folder)
    };
    (is_free && !item.location.file_is_link).then(|| Change::Rename(cx.body.path.clone(), to))
}

/// People write `commands/NAME/COMMAND.md` after the pattern of `SKILL.md`.
fn misnamed_command(cx: &Context<'_>) -> Option<Hit> {
    let whole_name = cx.item.location.name();
    let name = whole_name
        .strip_suffix(":COMMAND")
        .filter(|name| !name.contains(':'))?;
    if cx.item.names().command(name).is_some() {
        return None;
    }
    let to = cx.item.folder().with_file_name(format!("{name}.md"));
    let is_free = !cx.item.workspace.exists(&to) && !cx.item.location.file_is_link;
    let rename = is_free.then(|| Change::Rename(cx.body.path.clone(), to));
    let name = clip(name, PATH_SHOWN);
    let message = format!(
        "a command is named after its folder and its file, so this one is `{name}:COMMAND`, \
         and a call to `{name}` fails"
    );
    Some(
        cx.at_top(message, format!("Move it to commands/{name}.md."))
            .with_changes(rename)
            .warning_if(true),
    )
}

pub static SKILL_TOO_DEEP: Rule = Rule {
    id: "skill-too-deep",
    summary: "The skill is grouped below the levels that are read",
    should_be: "The skill is within the levels that are read",
    explanation: "Claude Code and Gemini CLI load only the folders directly inside a skills \
        folder, and Codex goes down six levels. An example inside another skill is left alone, and \
        so are a path that a plugin's manifest names under `skills`, and a skill's, a command's or a \
        subagent's copy for Codex. It is a note in a group that the manifest passes \
        over while it picks from others.",
    source: OBSERVED,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Nothing,
    fires: &[At("ops/tidy/SKILL.md")],
    passes: &[File("examples/inner/SKILL.md", "# An example")],
    check: too_deep,
};

fn too_deep(cx: &Context<'_>) -> Vec<Hit> {
    let hit = cx.loss(CauseKind::TooDeep);
    hits(hit.map(|hit| hit.note_if(is_group_left_out(cx))))
}

/// A manifest that picks skills from other groups, and none from this one, leaves it out on purpose.
fn is_group_left_out(cx: &Context<'_>) -> bool {
    let location = cx.item.location;
    let (Some(plugin), Some(group)) = (location.plugin(), location.folder.parent()) else {
        return false;
    };
    let picked_from = || {
        plugin
            .single_skills
            .iter()
            .filter_map(|skill| skill.parent())
    };
    picked_from().all(|other| other != group)
        && picked_from().any(|other| other.parent() == group.parent())
}

pub static SKILL_FOLDER_SKIPPED: Rule = Rule {
    id: "skill-folder-skipped",
    summary: "The agent's search passes over the skill's folder",
    should_be: "The skill's folder is one that the agent looks into",
    explanation: "Codex, Gemini CLI and Copilot CLI pass over a folder whose name starts with a \
        dot, and so does OpenCode under `.opencode`. In Copilot CLI, a `SKILL.md` that lies \
        directly in a skills folder hides every skill beside it.",
    source: OTHER_AGENTS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Nothing,
    fires: &[
        At(".tidy/SKILL.md"),
        Front("name: tidy\ndescription: Tidies logs."),
    ],
    passes: &[
        At("tidy.v2/SKILL.md"),
        Front("name: tidy\ndescription: Tidies logs."),
    ],
    check: skipped,
};

fn skipped(cx: &Context<'_>) -> Vec<Hit> {
    hits(cx.loss(CauseKind::Skipped))
}

pub static SKILL_FOLDER_UNREAD: Rule = Rule {
    id: "skill-folder-unread",
    summary: "An agent that the project supports does not read the skill's folder",
    should_be: "Every supported agent reads a folder that holds the skill",
    explanation: "It fires only for the `agents` that skills.toml names. Claude Code reads only \
        `.claude/skills`, which Codex and Gemini CLI do not. A link to the skill, or a skill of \
        the same folder name, in a folder that the agent reads is enough.",
    source: OTHER_AGENTS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Folder,
    fires: &[
        File("../../../skills.toml", ALL_AGENTS),
        File(
            "../../../.codex/skills/a/SKILL.md",
            "---\nname: a\ndescription: Sorts.\n---",
        ),
        File(
            "../../../.gemini/skills/b/SKILL.md",
            "---\nname: b\ndescription: Trims.\n---",
        ),
    ],
    passes: &[File("../../../skills.toml", ALL_AGENTS)],
    check: unread,
};

const ALL_AGENTS: &str = r#"agents = ["claude-code", "codex", "gemini", "opencode", "copilot"]"#;

fn unread(cx: &Context<'_>) -> Vec<Hit> {
    let location = cx.item.location;
    let Some(project) = location
        .root
        .as_ref()
        .and_then(|root| root.owner().parent())
    else {
        return Vec::new();
    };
    let (name, folder) = (
        location.name(),
        paths::show_from(location.namespace(), project),
    );
    let mut hit = cx.at_top(format!("it is only in {folder}"), "");
    let mut links = BTreeSet::new();
    for &agent in cx.passed_by {
        let mut copies = agent
            .layout
            .project_folders
            .iter()
            .map(|folder| project.join(folder).join(&name));
        if !copies.any(|copy| cx.item.workspace.is_file(&copy.join(BODY))) {
            links.insert(format!("{}/{name}", agent.advised_folder()));
            hit = hit.lost_in(agent, LOSES);
        }
    }
    if links.is_empty() || location.form != Form::Folder {
        return Vec::new();
    }
    let links: Vec<&str> = links.iter().map(String::as_str).collect();
    hit.remedy = format!("Link to it from {}.", format::list(&links)).into();
    vec![hit.because(CauseKind::FolderNotRead)]
}

pub static SKILL_NESTED: Rule = Rule {
    id: "skill-nested",
    summary: "A `SKILL.md` sits inside another skill",
    should_be: "No skill holds another `SKILL.md`",
    explanation: "Codex and OpenCode search inside skills too, so an example or a template \
        becomes a skill of its own. An upload to claude.ai is reported to be refused for it.",
    source: OTHER_AGENTS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Nothing,
    fires: &[File(
        "examples/inner/SKILL.md",
        "---\nname: inner\ndescription: An example.\n---",
    )],
    passes: &[File("examples/inner/SKILL.example.md", "# An example")],
    check: nested,
};

fn nested(cx: &Context<'_>) -> Vec<Hit> {
    if cx.item.location.form != Form::Nested {
        return Vec::new();
    }
    let hit = cx.at_top(
        "this is inside another skill",
        "If it is an example, rename it, say to SKILL.example.md. If not, move it out.",
    );
    vec![cx.for_agents(
        hit,
        |agent| agent.layout.loads_nested,
        "loads it as a skill of its own",
    )]
}

pub static SKILL_FILE_LINKED: Rule = Rule {
    id: "skill-file-linked",
    summary: "`SKILL.md` itself is a symbolic link",
    should_be: "`SKILL.md` is a regular file",
    explanation: "Codex follows a linked folder, but skips a linked `SKILL.md`.",
    source: OTHER_AGENTS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Folder,
    fires: &[LinkTo("body.txt")],
    passes: &[],
    check: linked,
};

fn linked(cx: &Context<'_>) -> Vec<Hit> {
    hits(cx.loss(CauseKind::LinkedBody))
}

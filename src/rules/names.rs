//! What a skill is called.

use super::prelude::*;
use super::{keys, values};
use crate::agent::names::normalize;
use crate::agent::specification::RESERVED_WORDS;
use crate::agent::{AGENTS, LOSES, NameFormat};
use crate::fs::paths;
use crate::resolve::Fate;
use crate::workspace::Item;

pub static NAME_MISSING: Rule = Rule {
    id: "name-missing",
    summary: "The frontmatter has no `name`",
    should_be: "The frontmatter has a name",
    explanation: "The specification, Gemini CLI and OpenCode require it. The other agents fall \
        back on the folder's name. Claude Code drops a project's subagent that has none.",
    source: SPECIFICATION,
    evidence: Verified,
    kinds: &[Kind::Skill, Kind::Subagent],
    needs: Needs::Fields,
    fires: &[Front("description: Tidies logs.")],
    passes: &[],
    check: missing,
};

fn missing(cx: &Context<'_>) -> Vec<Hit> {
    let has_name = cx.item.fields().name.is_some() && !cx.fate.is_due_to(CauseKind::MissingName);
    if has_name || values::is_mistyped(cx, "name") {
        return Vec::new();
    }
    let usual = format!("Add `name: {}`.", cx.item.location.name());
    let remedy = keys::how_to_add(cx.body, "name", &usual);
    let hit = cx.at_key("name", "the frontmatter declares no name", remedy);
    let mut hit = match keys::near_miss_of(cx.body, "name") {
        Some(_) => keys::with_spelling(hit, cx.body, "name"),
        None => hit.with_edits(add_name(cx)),
    };
    if cx.agent.is_real() {
        return vec![cx.with_outcome(hit, CauseKind::MissingName, cx.agent.without_fields)];
    }
    hit.message += ", which the specification requires";
    vec![hit.because(CauseKind::MissingName)]
}

/// A line above the first key, with the name that the item's place gives it.
fn add_name(cx: &Context<'_>) -> Option<Edit> {
    let (body, name) = (cx.body, cx.item.location.name());
    let start = body.front.pairs().first()?.0.span.start;
    let line_end = if body.text[..start].ends_with("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    // The top of a plugin or of a repository has whatever name it was cloned under.
    let is_sure = NameFormat::Specified.fault(&name).is_none()
        && name.starts_with(char::is_alphabetic)
        && !cx.item.location.is_plugin_root()
        && cx.item.checkout() != Some(&cx.item.location.folder);
    let can_be_added = body.front.get("name").is_none() && body.text[..start].ends_with('\n');
    (is_sure && can_be_added).then(|| Edit::new(start..start, format!("name: {name}{line_end}")))
}

pub static NAME_FORMAT: Rule = Rule {
    id: "name-format",
    summary: "The name breaks the specification",
    should_be: "The name is lower-case words joined by hyphens",
    explanation: "A name is 1 to 64 lower-case letters, digits and single inner hyphens, in any \
        script. Codex minds only the length, Copilot CLI takes ASCII letters, digits and `-_.:`, \
        and an upload also wants ASCII. Under `portable` it is a note if every agent loads the \
        skill.",
    source: SPECIFICATION,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[Front("name: Tidy_Logs\ndescription: Tidies logs.")],
    passes: &[At("整理-2/SKILL.md")],
    check: malformed,
};

fn malformed(cx: &Context<'_>) -> Vec<Hit> {
    if cx.profile.is_portable() {
        return hits(malformed_for_real_agents(cx));
    }
    if cx.agent.names.format != NameFormat::Any {
        return hits(cx.loss(CauseKind::BadName).map(|hit| hit.about("name")));
    }
    // An agent that takes any name is still told of the specification.
    let Some(fault) = cx
        .item
        .field("name")
        .and_then(|name| NameFormat::Specified.fault(name))
    else {
        return Vec::new();
    };
    let hit = cx.at_key(
        "name",
        format!(
            "the name {fault}; {} takes it, but the specification does not",
            cx.agent.name
        ),
        "Use up to 64 lower-case letters, digits and single hyphens.",
    );
    vec![hit.because(CauseKind::BadName)]
}

/// The specification's verdict, with the agents that share it.
fn malformed_for_real_agents(cx: &Context<'_>) -> Option<Hit> {
    let mut hit = cx.loss(CauseKind::BadName)?.about("name");
    let name = cx.item.field("name")?;
    hit.effects.clear();
    for agent in AGENTS {
        if let Some(fault) = agent.names.format.fault(name) {
            hit.message = format!("the name {fault}");
            hit = hit.lost_in(agent, LOSES);
        }
    }
    if !hit.is_loss() {
        hit.message += "; agents load the skill, but the specification does not allow that";
    }
    if folder_would_do(cx) {
        hit.remedy = format!("Write `name: {}`.", cx.item.location.name()).into();
    }
    let is_loaded = !hit.is_loss();
    Some(hit.note_if(is_loaded))
}

/// Whether the name is malformed and the folder's is not, so that one edit fixes both faults.
fn folder_would_do(cx: &Context<'_>) -> bool {
    let folder = cx.item.location.name();
    cx.fate.is_due_to(CauseKind::BadName) && NameFormat::Specified.fault(&folder).is_none()
}

pub static NAME_MISMATCH: Rule = Rule {
    id: "name-mismatch",
    summary: "The name differs from the folder",
    should_be: "The name is the folder's",
    explanation: "The specification wants the two equal, after Unicode normalisation. No agent \
        loses the skill, but Claude Code calls it by its folder and the others by its name. Under \
        `portable`, a prefix that the skills beside it share is a note.",
    source: LOADERS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[Front("name: neat\ndescription: Tidies logs.")],
    passes: &[Front("name: \"tidy \"\ndescription: Tidies logs.")],
    check: mismatch,
};

fn mismatch(cx: &Context<'_>) -> Vec<Hit> {
    // A plugin's top is installed under another folder, and its skill is listed by `name`.
    if cx.agent.names.from_folder
        && cx.item.location.is_plugin_root()
        && cx.item.location.is_declared()
    {
        return Vec::new();
    }
    match cx.item.field("name") {
        Some(name) if normalize(name) != normalize(&cx.item.location.name()) => {
            if cx.profile.is_portable() {
                return hits(mismatch_for_real_agents(cx, name));
            }
            vec![mismatch_hit(cx, name)]
        }
        _ => Vec::new(),
    }
}

fn mismatch_for_real_agents(cx: &Context<'_>, name: &str) -> Option<Hit> {
    const OUTCOME: &str = "so Claude Code calls the skill by its folder, and other agents by its \
        name";
    if folder_would_do(cx) {
        return None;
    }
    let folder = cx.item.location.name();
    if let Some(prefix) = cx.item.names().shared_prefix(name, &folder) {
        let message = format!(
            "names and folders here differ by the prefix `{}`, {OUTCOME}",
            clip(prefix, 80)
        );
        let remedy = "Make them equal if the skills are to be uploaded.";
        return Some(cx.at_key("name", message, remedy).note_if(true));
    }
    let name = clip(name, 80);
    let message = format!("the name is `{name}` but the folder is `{folder}`, {OUTCOME}");
    Some(cx.at_key("name", message, "Rename one to match the other."))
}

pub fn mismatch_hit(cx: &Context<'_>, name: &str) -> Hit {
    let agent = cx.agent;
    let outcome = if agent.names.from_folder && cx.item.location.is_declared() {
        format!(
            "; {} lists it under the name, and stricter loaders reject it",
            agent.name
        )
    } else if agent.names.from_folder {
        format!(
            "; {} lists it under the folder, and stricter loaders reject it",
            agent.name
        )
    } else if cx.profile.is_house() {
        String::new()
    } else {
        format!(", so {} {}", agent.name, agent.without_fields)
    };
    let (name, folder) = (clip(name, 80), cx.item.location.name());
    let message = format!("the name is `{name}` but the folder is `{folder}`{outcome}");
    cx.at_key("name", message, "Rename one to match the other.")
}

pub static NAME_RESERVED: Rule = Rule {
    id: "name-reserved",
    summary: "The name is one that the loader keeps for itself",
    should_be: "The name holds no reserved word",
    explanation: "An upload to claude.ai or the API refuses a name that holds `claude` or \
        `anthropic`. Claude Code minds neither, but does not load a folder named `synced` or \
        `anthropic-skills` from a skills folder.",
    source: "Anthropic's documentation of skill uploads; observed in Claude Code 2.1.358",
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[
        At("synced/SKILL.md"),
        Front("name: claude-tidy\ndescription: Tidies logs."),
    ],
    passes: &[At("clause-tidy/SKILL.md")],
    check: reserved,
};

fn reserved(cx: &Context<'_>) -> Vec<Hit> {
    if cx.agent.is_real() {
        hits(cx.loss(CauseKind::ReservedName))
    } else {
        reserved_word(cx)
    }
}

fn reserved_word(cx: &Context<'_>) -> Vec<Hit> {
    let name = cx.item.field("name").unwrap_or_default().to_lowercase();
    let Some(word) = RESERVED_WORDS.iter().find(|word| name.contains(*word)) else {
        return Vec::new();
    };
    let message = format!("the name holds the reserved word `{word}`, which an upload refuses");
    vec![cx.at_key("name", message, "Rename the skill and its folder.")]
}

pub static NAME_COLLISION: Rule = Rule {
    id: "name-collision",
    summary: "Two skills, or a skill and a command file, answer to one name",
    should_be: "The name is the skill's alone",
    explanation: "Gemini CLI, OpenCode and Copilot CLI load only one of them, and Codex lists both. \
        In Claude Code a skill beats a project's command file, but a plugin's command file beats \
        its skill. A command that only leads to the skill is a note. Each plugin and each skills folder is a namespace of its own; `skills status` \
        shows the clashes between them. The `checklist` standard minds only a command file that \
        sets `disable-model-invocation`.",
    source: OBSERVED,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[File(
        "../neat/SKILL.md",
        "---\nname: tidy\ndescription: Neatens logs.\n---",
    )],
    passes: &[File("../../commands/neat.md", "Neaten the logs.")],
    check: collision,
};

fn collision(cx: &Context<'_>) -> Vec<Hit> {
    let (agent, location) = (cx.agent.name, cx.item.location);
    if let Some(rival) = cx.rival {
        let other = paths::show_from(&rival.location.folder, cx.cwd);
        let message = format!("{other} also answers to `{}`", rival.name);
        let hit = cx.at_key("name", message, "Give each skill a name of its own.");
        return vec![if cx.agent.is_real() && !cx.agent.names.from_folder {
            hit.lost_in(cx.agent, "loads only one of them")
        } else {
            hit.so(cx.agent, "reaches only one of them by that name")
        }];
    }
    if !cx.agent.layout.has_commands || matches!(cx.fate, Fate::NotLoaded(_)) {
        return Vec::new();
    }
    let Some(command) = command_of_same_name(cx.item) else {
        return Vec::new();
    };
    let outcome = match location.plugin() {
        Some(_) => format!("in a plugin {agent} runs the command in this skill's place"),
        None => format!("{agent} runs this skill in its place"),
    };
    vec![command_collision(cx, &outcome).note_if(is_wrapper(cx.item, &command))]
}

/// Whether either of the two leads to the skill's text. A plugin's command must name the file,
/// since a call by name comes back to the command.
fn is_wrapper(item: &Item<'_>, command: &Document) -> bool {
    let (name, text) = (item.location.name(), command.slice(&command.content()));
    let calls_skill = text
        .lines()
        .any(|line| line.contains(&name) && english::has(line, &["skill"]));
    text.contains(&format!("{name}/SKILL.md"))
        || text.trim() == item.body.slice(&item.body.content()).trim()
        || (calls_skill && item.location.plugin().is_none())
}

/// The Claude Code command that has the skill's name.
pub fn command_of_same_name(item: &Item<'_>) -> Option<Document> {
    let names = item.names();
    Some(
        item.workspace
            .document(&names.command(&item.location.name())?.file),
    )
}

/// `outcome` is what follows from the clash, as a clause.
pub fn command_collision(cx: &Context<'_>, outcome: &str) -> Hit {
    let (name, names) = (cx.item.location.name(), cx.item.names());
    let owner = cx
        .item
        .location
        .plugin_root()
        .or(cx.item.location.namespace().parent());
    let command = names
        .command(&name)
        .zip(owner)
        .map(|(command, owner)| paths::show_from(&command.file, owner));
    cx.at_key(
        "name",
        format!(
            "{} has the same name, and {outcome}",
            command.unwrap_or(name)
        ),
        "Rename one of them, or delete the command file.",
    )
}

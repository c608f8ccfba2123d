//! The loader profiles. A real agent's follows from its facts, so adding an agent adds no table.

use std::sync::LazyLock;

use super::{
    body, calls, description, expansion, frontmatter, grants, hidden, hooks, keys, links,
    machine_paths, mentions, names, placement, plugins, reading, scripts, upload, values,
};
use crate::agent::keys::Holds;
use crate::agent::{
    AGENTS, Agent, Clash, NameFormat, RepeatedKeys, claude_code, codex, other_plugins,
    specification,
};
use crate::check::profile::{Setting, error, join, note, warning};
use crate::check::suppress::SUPPRESSION_UNUSED;
use crate::check::{Profile, Rule};

/// A skill must be read before anything else can be said of it.
pub static LOADING: &[Setting] = &[
    error(&placement::SKILL_FILE_MISNAMED),
    error(&reading::FILE_UNREADABLE),
    error(&reading::ENCODING),
    error(&frontmatter::FRONTMATTER_MISSING),
    error(&frontmatter::FRONTMATTER_MISPLACED),
    error(&frontmatter::FRONTMATTER_INVALID),
    error(&frontmatter::FRONTMATTER_NEEDS_REPAIR),
    error(&frontmatter::DESCRIPTION_CUT),
    error(&keys::KEY_DUPLICATE),
    error(&values::VALUE_TYPE),
    error(&description::DESCRIPTION_MISSING),
    warning(&SUPPRESSION_UNUSED),
];

/// For a loader that does not fall back on the folder's name.
pub static NAMED: &[Setting] = &[error(&names::NAME_MISSING)];

/// What goes wrong whoever loads the skill.
static EVERY_LOADER: &[Setting] = &[
    error(&links::LINK_BROKEN),
    warning(&links::ANCHOR_BROKEN),
    warning(&mentions::PATH_MISSING),
    warning(&mentions::PATH_NOT_INSTALLED),
    warning(&machine_paths::PATH_MACHINE_BOUND),
    warning(&hidden::TEXT_HIDDEN),
    warning(&calls::CALL_BROKEN),
    warning(&scripts::SCRIPT_UNRUNNABLE),
    warning(&body::FENCE_UNCLOSED),
    note(&body::BODY_TOO_LONG),
];

/// For an agent that runs inline shell and replaces variables.
static EXPANSION: &[Setting] = &[
    warning(&expansion::SHELL_IN_EXAMPLE),
    warning(&expansion::ARGUMENT_IN_CODE),
    warning(&expansion::ARGUMENT_OFF_BY_ONE),
    warning(&expansion::VARIABLE_UNKNOWN),
    error(&expansion::SHELL_REFUSED),
    error(&grants::GRANT_BROKEN),
    warning(&hooks::HOOK_IGNORED),
    warning(&hooks::HOOK_UNQUOTED),
    error(&scripts::SCRIPT_NOT_FOUND),
    error(&scripts::SCRIPT_UNRUNNABLE),
];

/// For an agent that reads the keys which say who starts a skill, and where it runs.
static INVOCATION: &[Setting] = &[
    error(&calls::INVOCATION_BLOCKED),
    error(&calls::PATHS_NEVER_MATCH),
    warning(&calls::AGENT_NOT_USED),
    note(&calls::BUILT_IN_HIDDEN),
];

/// For an agent whose plugins and marketplaces are read.
static PLUGINS: &[Setting] = &[
    error(&plugins::MANIFEST_INVALID),
    error(&plugins::MANIFEST_PATH_MISSING),
    warning(&plugins::SKILL_UNLISTED),
    warning(&plugins::VERSION_STALE),
];

/// For an agent of whose plugins only the way to their skills is read.
static OTHER_PLUGINS: &[Setting] = &[
    error(&plugins::MANIFEST_INVALID).checked_by(plugins::others::refusals),
    warning(&plugins::MANIFEST_PATH_MISSING).checked_by(plugins::others::dead_paths),
    warning(&plugins::SKILL_UNLISTED).checked_by(plugins::others::unlisted),
];

/// What `portable` minds less in a collection for Claude Code, which loads the skill all the same.
static UNDER_A_MARKETPLACE: &[Setting] = &[
    note(&frontmatter::FRONTMATTER_NEEDS_REPAIR),
    note(&names::NAME_FORMAT),
    note(&names::NAME_MISMATCH),
    note(&names::NAME_MISSING),
    warning(&frontmatter::FRONTMATTER_MISSING),
    warning(&description::DESCRIPTION_MISSING),
    warning(&description::DESCRIPTION_TOO_LONG),
    warning(&keys::KEY_DUPLICATE),
];

/// What the specification asks, and what goes wrong in some real agent.
static PORTABLE: &[Setting] = &[
    warning(&keys::KEY_MISSPELLED),
    warning(&names::NAME_COLLISION),
    note(&placement::SKILL_NESTED),
    warning(&reading::BOM),
    error(&names::NAME_FORMAT),
    warning(&names::NAME_MISMATCH),
    error(&description::DESCRIPTION_TOO_LONG),
    warning(&expansion::SHELL_IN_EXAMPLE),
    note(&expansion::ARGUMENT_IN_CODE),
];

/// What an upload refuses beyond that.
static UPLOAD: &[Setting] = &[
    error(&keys::KEY_UNKNOWN),
    error(&names::NAME_RESERVED),
    error(&names::NAME_MISMATCH),
    error(&description::DESCRIPTION_MARKUP),
    error(&placement::SKILL_NESTED).checked_by(upload::second_bodies),
    error(&upload::UPLOAD_REFUSED),
    warning(&upload::UPLOAD_SECRET),
];

pub static BLIND_SPOTS: &[&str] =
    &["Whether a model picks a skill and follows it; what its scripts do; links to the web."];

static OF_AGENTS: LazyLock<Vec<Profile>> = LazyLock::new(|| {
    AGENTS
        .into_iter()
        .map(|agent| {
            profile(
                agent,
                &[&agent_settings(agent), &invocation_settings(agent)],
            )
        })
        .collect()
});

static OF_ANY_LOADER: LazyLock<Profile> =
    LazyLock::new(|| profile(&specification::ANY_LOADER, &[NAMED, PORTABLE, LOADING]));

static OF_UPLOADS: LazyLock<Profile> =
    LazyLock::new(|| profile(&specification::UPLOAD, &[UPLOAD, NAMED, PORTABLE, LOADING]));

static OF_COLLECTIONS: LazyLock<Profile> = LazyLock::new(|| {
    let tables = [UNDER_A_MARKETPLACE, NAMED, PORTABLE, LOADING];
    profile(&specification::ANY_LOADER, &tables)
});

/// `portable`, for a skill that lies under a marketplace and in none of its plugins.
pub fn of_collections() -> &'static Profile {
    &OF_COLLECTIONS
}

/// Every loader profile, in the order in which they are listed.
pub fn all() -> impl Iterator<Item = &'static Profile> {
    OF_AGENTS.iter().chain([&*OF_ANY_LOADER, &*OF_UPLOADS])
}

/// The profile of a real agent. With none, it is `portable`.
pub fn of(agent: Option<&Agent>) -> &'static Profile {
    let own = OF_AGENTS
        .iter()
        .find(|profile| Some(profile.agent) == agent);
    own.unwrap_or(&OF_ANY_LOADER)
}

/// A row in `own` stands in for the usual row of its rule.
fn profile(agent: &'static Agent, own: &[&[Setting]]) -> Profile {
    Profile {
        name: agent.id,
        summary: agent.summary,
        agent,
        settings: join(&[&join(own), EVERY_LOADER]),
        house_rules: &[],
        judgments: &[],
        blind_spots: BLIND_SPOTS,
    }
}

/// The rules that an agent's facts call for. What loses the skill is an error.
fn agent_settings(agent: &Agent) -> Vec<Setting> {
    let own = [
        place_settings(agent),
        file_settings(agent),
        field_settings(agent),
    ]
    .concat();
    let mut settings = join(&[&own, LOADING]);
    // An agent that makes no second try, or reads any value, is never caught by these.
    if agent.frontmatter.retries.is_empty() {
        settings.retain(|setting| *setting.rule != frontmatter::FRONTMATTER_NEEDS_REPAIR);
    }
    if agent.keys.iter().all(|key| key.holds == Holds::Anything) {
        settings.retain(|setting| *setting.rule != values::VALUE_TYPE);
    }
    for setting in &mut settings {
        setting.is_per_agent = true;
    }
    settings
}

fn place_settings(Agent { layout, .. }: &Agent) -> Vec<Setting> {
    let mut settings = vec![error(&placement::SKILL_FOLDER_UNREAD)];
    if layout.depth.is_some() {
        settings.push(error(&placement::SKILL_TOO_DEEP));
    }
    if layout.skips.is_some() {
        settings.push(error(&placement::SKILL_FOLDER_SKIPPED));
    }
    if layout.loads_nested {
        settings.push(warning(&placement::SKILL_NESTED));
    }
    if !layout.follows_linked_body {
        settings.push(error(&placement::SKILL_FILE_LINKED));
    }
    if !layout.reserved_folders.is_empty() {
        settings.push(error(&names::NAME_RESERVED));
    }
    settings
}

fn file_settings(agent: &Agent) -> Vec<Setting> {
    let tolerates = &agent.tolerates;
    let mut settings = vec![
        // Where the retry fails, the rule is `frontmatter-invalid`.
        warning(&frontmatter::FRONTMATTER_NEEDS_REPAIR),
        error_unless(
            tolerates.missing_fields && agent.layout.plugins.is_none(),
            &frontmatter::FRONTMATTER_MISSING,
        ),
        error_unless(
            tolerates.repeated_keys == RepeatedKeys::LastWins,
            &keys::KEY_DUPLICATE,
        ),
    ];
    if !tolerates.bom {
        settings.push(error(&reading::BOM));
    }
    settings
}

fn field_settings(agent: &Agent) -> Vec<Setting> {
    let Agent {
        tolerates, names, ..
    } = agent;
    let mut settings = vec![
        error_unless(
            // A plugin's skill is listed only with a description.
            tolerates.missing_description && agent.layout.plugins.is_none(),
            &description::DESCRIPTION_MISSING,
        ),
        match names.format {
            NameFormat::Any => note(&names::NAME_FORMAT),
            _ => error(&names::NAME_FORMAT),
        },
    ];
    if let Some(limit) = agent.description_limit {
        settings.push(error_unless(
            limit.is_cut,
            &description::DESCRIPTION_TOO_LONG,
        ));
    }
    if *agent == codex::AGENT {
        let row = warning(&description::DESCRIPTION_TOO_LONG);
        settings.push(row.checked_by(plugins::too_long_for_codex));
    }
    // Claude Code asks a name of its subagents.
    if !tolerates.missing_name || *agent == claude_code::AGENT {
        settings.extend(NAMED);
    }
    if names.from_folder {
        settings.push(note(&names::NAME_MISMATCH));
    }
    if names.clash != Clash::BothListed {
        settings.push(error_unless(names.from_folder, &names::NAME_COLLISION));
    }
    if agent.instead_of_manual_switch.is_some() {
        settings.push(warning(&keys::MANUAL_ONLY_IGNORED));
    }
    if agent
        .keys
        .iter()
        .any(|key| !["name", "description"].contains(&key.name))
    {
        settings.push(warning(&keys::KEY_MISSPELLED));
    }
    settings
}

/// The rules about starting the skill, and about what happens then.
fn invocation_settings(agent: &Agent) -> Vec<Setting> {
    let mut settings = Vec::new();
    if agent.expands_body {
        settings.extend(INVOCATION);
    }
    if agent.layout.plugins.is_some() {
        settings.extend(PLUGINS);
    }
    if let Some(kind) = other_plugins::of_agent(agent) {
        settings.extend(
            OTHER_PLUGINS
                .iter()
                .filter(|row| plugins::others::applies(row.rule, kind)),
        );
    }
    if agent.expands_body {
        settings.extend(EXPANSION);
    }
    settings
}

fn error_unless(is_tolerated: bool, rule: &'static Rule) -> Setting {
    if is_tolerated {
        warning(rule)
    } else {
        error(rule)
    }
}

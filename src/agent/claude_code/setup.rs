//! Claude Code's folders, and the settings that switch its skills.

use std::path::{Path, PathBuf};

use super::budget::{BUILT_IN, BuiltInKind, ColumnBudget};
use super::installed::Plugins;
use super::settings::Settings;
use super::state::{self, State};
use super::{installed, main_agent};
use crate::agent::Cause;
use crate::agent::settings_file::{SettingsFile, last_value};
use crate::agent::setup::{
    Content, Effect, Scope, Selector, Setup, SkillSource, Switch, UseRecord, main_checkout,
    system_folder, up_to_checkout,
};
use crate::machine::Machine;
use crate::syntax::yaml::Node;

/// The folders of the project around the working directory.
struct Project<'a> {
    /// Nearest first. The home, and what is above it, are no part of a project.
    folders: Vec<&'a Path>,
    /// The top of the checkout.
    top: Option<&'a Path>,
    /// The main checkout, if this is a linked worktree.
    main: Option<PathBuf>,
}

pub fn read(machine: &Machine, model: Option<&str>) -> Setup {
    let mut setup = Setup::default();
    let managed = system_folder(
        "/etc/claude-code",
        "/Library/Application Support/ClaudeCode",
        r"C:\Program Files\ClaudeCode",
    );
    let project = Project::around(machine);
    let settings = Settings::read(machine, project.root(), &managed, &mut setup.invalid_files);

    let skills = own_sources("skills", &settings, &project, &managed);
    let commands = own_sources("commands", &settings, &project, &managed);
    let plugins = Plugins::new(machine, &settings, project.root()).read(&skills, &mut setup);
    let no_managed = settings.switched_on("CLAUDE_CODE_DISABLE_POLICY_SKILLS", "switches it off");
    // Each folder of skills is sorted by itself, and the user's and the project's commands together.
    let mut sources = Vec::new();
    for source in skills {
        let off = no_managed
            .as_ref()
            .filter(|_| source.scope == Scope::Managed);
        sources.push(source.disabled_by(off).in_group(sources.len()));
    }
    let group = sources.len();
    for source in commands {
        sources.push(
            source
                .holding(Content::Commands { nested: true })
                .in_group(group),
        );
    }
    for source in installed::sources(&plugins) {
        sources.push(source.in_group(sources.len()));
    }
    for source in sources {
        let ban = ban(&settings, source.scope);
        setup.sources.push(source.disabled_by(ban.as_ref()));
    }
    add_built_ins(&settings, &mut setup.sources);

    setup.switches.splice(0..0, switches(&settings.files));
    // Among subagents, the project's beat the user's.
    let mut subagents = own_sources("agents", &settings, &project, &managed);
    subagents.sort_by_key(|source| source.scope == Scope::User);
    let subagents: Vec<PathBuf> = subagents.into_iter().map(|source| source.path).collect();
    let no_tool = main_agent::lacks_skill_tool(&settings, &subagents, &installed::loaded(&plugins));
    let no_listing = settings.switched_on(
        "CLAUDE_CODE_DISABLE_ATTACHMENTS",
        "keeps the listing from the model",
    );
    let hidden = no_tool.into_iter().chain(no_listing);
    setup.switches.extend(hidden.map(Switch::hide_all));
    let simple = settings.switched_on("CLAUDE_CODE_SIMPLE", "keeps skills from loading");
    let simple = simple.map(|cause| Switch::off(Selector::All, cause));
    setup.switches.extend(simple);

    let state = State::open(state::path(machine).as_deref());
    let damage = state.as_ref().and_then(State::damage);
    let uses = state
        .filter(|_| damage.is_none())
        .and_then(|state| state.uses());
    setup.invalid_files.extend(damage);
    let scores = uses.as_ref().map(state::scores).unwrap_or_default();
    setup.budget = Some(Box::new(ColumnBudget::new(model, &settings, scores)));
    setup.uses = uses.map(|by_name| UseRecord {
        by_name,
        plugin_switches: installed::off_switches(&plugins),
        skill_switch,
    });
    setup.blind_spots = Some(
        "Claude Code: skills, built-ins and settings that come with an account; flags such as \
         --plugin-dir and --settings; a bad value under a rarely used settings key.",
    );
    setup
}

fn skill_switch(name: &str) -> String {
    let name = serde_json::Value::from(name);
    format!("`{name}: \"off\"` under `skillOverrides` in settings.json")
}

impl<'a> Project<'a> {
    fn around(machine: &'a Machine) -> Self {
        let mut folders = up_to_checkout(&machine.cwd);
        if let Some(home) = folders.iter().position(|&folder| machine.is_home(folder)) {
            folders.truncate(home);
        }
        let top = folders
            .last()
            .copied()
            .filter(|top| top.join(".git").exists());
        Self {
            folders,
            top,
            main: top.and_then(main_checkout),
        }
    }

    /// The folder under which Claude Code keeps what it knows of the project.
    fn root(&self) -> Option<&Path> {
        self.main.as_deref().or(self.top)
    }

    /// `.claude/{name}` in each folder. A worktree that has none at its top borrows the main one's.
    fn claude_folders(&self, name: &str) -> Vec<PathBuf> {
        let own = Path::new(".claude").join(name);
        let mut found: Vec<PathBuf> = self
            .folders
            .iter()
            .map(|folder| folder.join(&own))
            .collect();
        if let (Some(top), Some(main)) = (self.top, &self.main)
            && !top.join(&own).exists()
        {
            found.push(main.join(&own));
        }
        found
    }
}

/// The folders called `name`, in order of precedence: the user's beats the project's.
fn own_sources(
    name: &str,
    settings: &Settings<'_>,
    project: &Project<'_>,
    managed: &Path,
) -> Vec<SkillSource> {
    let mut sources = vec![SkillSource::skills(
        managed.join(".claude").join(name),
        Scope::Managed,
    )];
    if let Some(user) = settings.user_folder() {
        sources.push(SkillSource::skills(user.join(name), Scope::User));
    }
    for folder in project.claude_folders(name) {
        sources.push(SkillSource::skills(folder, Scope::Project));
    }
    sources
}

/// What keeps every skill of this scope from loading.
fn ban(settings: &Settings<'_>, scope: Scope) -> Option<Cause> {
    if let Some(cause) = settings.switched_on("CLAUDE_CODE_SAFE_MODE", "keeps skills from loading")
    {
        return Some(cause);
    }
    let (file, strict) = last_value(settings.managed(), &["strictPluginOnlyCustomization"])?;
    let names_skills = strict
        .list()
        .iter()
        .any(|item| item.string() == Some("skills"));
    if matches!(scope, Scope::User | Scope::Project)
        && (names_skills || strict.boolean() == Some(true))
    {
        let reason = "a managed setting allows only the skills of plugins";
        return Some(file.setting(strict, reason, "Ship it in a plugin."));
    }
    None
}

/// Each is a group of its own, since they are listed in a fixed order.
fn add_built_ins(settings: &Settings<'_>, sources: &mut Vec<SkillSource>) {
    let off = match settings.get("disableBundledSkills") {
        Some((file, value)) if value.boolean() == Some(true) => {
            Some(file.setting(value, "`disableBundledSkills` is true", "Remove that line."))
        }
        _ => settings.switched_on("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", "switches it off"),
    };
    for built_in in &BUILT_IN {
        let off = off
            .as_ref()
            .filter(|_| built_in.kind != BuiltInKind::Permanent);
        let source = SkillSource::built_in([built_in.name]).in_group(sources.len());
        sources.push(source.disabled_by(off));
    }
}

fn switches(files: &[SettingsFile]) -> Vec<Switch> {
    let mut switches = Vec::new();
    for file in files {
        for (name, value) in file.entries(&["skillOverrides"]) {
            switches.extend(override_switch(file, name, value));
        }
    }
    // A rule that denies one skill leaves it listed.
    for file in files {
        for rule in file.list(&["permissions", "deny"]) {
            if matches!(rule.string(), Some("Skill" | "Skill(*)")) {
                let cause = file.setting(rule, "the Skill tool is denied", "Remove that rule.");
                switches.push(Switch::hide_all(cause));
            }
        }
    }
    switches
}

fn override_switch(file: &SettingsFile, name: &str, value: &Node) -> Option<Switch> {
    let word = value.string()?;
    let effect = match word {
        "on" => Effect::On,
        "name-only" => Effect::NameOnly,
        "user-invocable-only" => Effect::Hidden,
        "off" => Effect::Off,
        _ => return None,
    };
    let reason = format!("`skillOverrides` sets it to `{word}`");
    Some(Switch {
        selects: Selector::NameOutsidePlugins(name.to_owned()),
        effect,
        cause: file.setting(value, reason, "Set it to `on`, or remove the entry."),
    })
}

//! What the text and the Markdown both say. Users' text in it is not yet escaped.

use super::report::{
    Both, Change, FileChange, PluginChange, Powers, ProjectChange, Report, SkillChange,
};
use super::skill::LISTED_FIELDS;
use super::words;
use crate::format::{count, thousands};
use crate::powers::{Kind, Power};

pub const REGRESSIONS: &str = "Trigger cases that now fail, by word overlap";
/// How many files of one skill or plugin are named.
const FILES_SHOWN: usize = 20;
/// How many hosts of one file get a line each.
const HOSTS_APART: usize = 2;
/// How many digits of the commit's id are shown.
const ID_SHOWN: usize = 7;

/// What there is to say of one skill, plugin or project.
pub struct Account {
    pub title: String,
    pub path: String,
    pub change: Change,
    /// What is said before all else: that the model may now invoke it, and the powers gained.
    pub gains: Vec<String>,
    /// Each starts with `+`, `-` or a space, as in a diff, or with `~` if its words are marked.
    pub details: Vec<String>,
    /// How many powers it gained, and how many it lost.
    pub powers: (usize, usize),
    /// In characters of the listing, and in tokens of the body. A plugin has none of its own.
    pub cost: Option<(String, String)>,
}

/// Those with gains come first.
pub fn accounts(report: &Report) -> Vec<Account> {
    let mut skills: Vec<&SkillChange> = report
        .skills
        .iter()
        .filter(|skill| skill.is_its_own())
        .collect();
    skills.sort_by_key(|skill| !skill.model_may_now_invoke);
    let mut accounts: Vec<Account> = skills.into_iter().map(of_skill).collect();
    accounts.extend(report.plugins.iter().map(of_plugin));
    accounts.extend(report.projects.iter().map(of_project));
    accounts.sort_by_key(|account| account.gains.is_empty());
    accounts
}

fn of_skill(skill: &SkillChange) -> Account {
    let mut gains = Vec::new();
    if skill.model_may_now_invoke {
        gains.push("the model may now invoke it; it was manual only".to_owned());
    }
    gains.extend(power_lines(&skill.own_powers.gained));

    let mut details = Vec::new();
    details.extend(skill.from_path.iter().map(|path| format!("  was {path}")));
    let listing = Both {
        before: listing_line(&skill.listed.before, &skill.reason.before),
        after: listing_line(&skill.listed.after, &skill.reason.after),
    };
    if !add_word_by_word(&skill.listed, "listed: ", &mut details) {
        add_if_different(&listing, "", &mut details);
    }
    for field in &skill.fields {
        let label = format!("{}: ", field.key);
        let is_prose = LISTED_FIELDS.contains(&field.key.as_str());
        if !(is_prose && add_word_by_word(&field.value, &label, &mut details)) {
            add_if_different(&field.value, &label, &mut details);
        }
    }
    add_losses(&skill.own_powers, &mut details);
    add_files(&skill.files, skill.change, &mut details);
    Account {
        title: match &skill.plugin {
            Some(plugin) => format!("{plugin}:{}", skill.name),
            None => skill.name.clone(),
        },
        path: skill.path.clone(),
        change: skill.change,
        gains,
        details,
        powers: (skill.own_powers.gained.len(), skill.own_powers.lost.len()),
        cost: Some((
            growth(&[skill.listing_characters]),
            growth(&[skill.body_tokens]),
        )),
    }
}

fn of_plugin(plugin: &PluginChange) -> Account {
    let mut details = Vec::new();
    details.extend(plugin.from_path.iter().map(|path| format!("  was {path}")));
    if let Some(name) = &plugin.from {
        details.push(format!("  was named {name}, so its skills were {name}:…"));
    }
    add_losses(&plugin.powers, &mut details);
    add_files(&plugin.files, Change::Modified, &mut details);
    Account {
        title: format!("plugin {}", plugin.name),
        path: plugin.path.clone(),
        change: plugin.change,
        gains: power_lines(&plugin.powers.gained),
        details,
        powers: (plugin.powers.gained.len(), plugin.powers.lost.len()),
        cost: None,
    }
}

fn of_project(project: &ProjectChange) -> Account {
    let mut details = Vec::new();
    add_losses(&project.powers, &mut details);
    add_files(&project.files, Change::Modified, &mut details);
    Account {
        title: match project.path.as_str() {
            "." => "the project".to_owned(),
            path => format!("the project at {path}"),
        },
        path: project.path.clone(),
        change: Change::Modified,
        gains: power_lines(&project.powers.gained),
        details,
        powers: (project.powers.gained.len(), project.powers.lost.len()),
        cost: None,
    }
}

fn listing_line(listed: &Option<String>, reason: &Option<String>) -> Option<String> {
    match listed {
        Some(text) => Some(format!("listed: {text}")),
        None => Some(format!("not listed: {}", reason.as_ref()?)),
    }
}

fn add_if_different(value: &Both<Option<String>>, label: &str, details: &mut Vec<String>) {
    if value.differ() {
        details.extend(value.before.iter().map(|old| format!("- {label}{old}")));
        details.extend(value.after.iter().map(|new| format!("+ {label}{new}")));
    }
}

/// False if that is not how the two read best.
fn add_word_by_word(value: &Both<Option<String>>, label: &str, details: &mut Vec<String>) -> bool {
    let both = value.before.as_ref().zip(value.after.as_ref());
    let marked = both.and_then(|(before, after)| words::marked(before, after));
    details.extend(marked.iter().map(|text| format!("~ {label}{text}")));
    marked.is_some()
}

fn add_losses(powers: &Powers, details: &mut Vec<String>) {
    details.extend(
        power_lines(&powers.lost)
            .iter()
            .map(|line| format!("- {line}")),
    );
    let narrowed = power_lines(&powers.narrowed);
    details.extend(
        narrowed
            .iter()
            .map(|line| format!("+ {line}, no wider than before")),
    );
}

/// Grants share a line, and so do scripts: the place of either goes without saying. So do the
/// hosts of a file that names many.
fn power_lines(powers: &[Power]) -> Vec<String> {
    let mut lines = Vec::new();
    let are_alike = |a: &Power, b: &Power| {
        a.kind == b.kind && a.when == b.when && (a.kind != Kind::Host || a.path == b.path)
    };
    for run in powers.chunk_by(are_alike) {
        let values: Vec<&str> = run.iter().map(|power| power.value.as_str()).collect();
        let together = format!("{}: {}", run[0].label(), values.join(", "));
        match run[0].kind {
            Kind::Grant | Kind::Script => lines.push(together),
            Kind::Host if run.len() > HOSTS_APART => {
                lines.push(format!("{together} ({})", run[0].path));
            }
            _ => lines.extend(run.iter().map(Power::describe)),
        }
    }
    lines
}

/// The files of what is removed whole are only counted.
fn add_files(files: &[FileChange], change: Change, details: &mut Vec<String>) {
    if change == Change::Removed {
        details.push(format!("  {} removed", count(files.len(), "file")));
        return;
    }
    for file in files.iter().take(FILES_SHOWN) {
        let mut line = format!("  {} {}", file.change.name(), file.path);
        if let Some(from) = &file.from {
            line += &format!(", from {from}");
        } else if let Some(lines) = file.lines {
            line += &format!(" (+{} -{})", lines.added, lines.removed);
        }
        match file.executable {
            Some(true) => line += ", now executable",
            Some(false) => line += ", no longer executable",
            None => {}
        }
        details.push(line);
    }
    if files.len() > FILES_SHOWN {
        let more = count(files.len() - FILES_SHOWN, "more file");
        details.push(format!("  and {more}, which --json lists"));
    }
}

/// `+1,200`, `-35` or `0`.
fn growth(costs: &[Both<usize>]) -> String {
    let before: usize = costs.iter().map(|cost| cost.before).sum();
    let after: usize = costs.iter().map(|cost| cost.after).sum();
    let sign = match after.cmp(&before) {
        std::cmp::Ordering::Greater => "+",
        std::cmp::Ordering::Less => "-",
        std::cmp::Ordering::Equal => "",
    };
    format!("{sign}{}", thousands(after.abs_diff(before)))
}

/// The whole report in a few sentences, none of which holds a user's text.
pub fn summary(report: &Report) -> String {
    let skills: Vec<&SkillChange> = report
        .skills
        .iter()
        .filter(|skill| skill.is_its_own())
        .collect();
    let (all, base) = (count(report.compared, "skill"), &report.base[..ID_SHOWN]);
    let when = match &report.head {
        Some(head) => format!("from {base} to {}", &head[..ID_SHOWN]),
        None => format!("since {base}"),
    };
    let mut summary = format!("{} of {all} changed {when}", thousands(skills.len()));
    if !report.plugins.is_empty() {
        let plugins = count(report.plugins.len(), "plugin");
        summary += &format!(", and other files of {plugins}");
    }
    let of_projects = report
        .projects
        .iter()
        .map(|project| project.files.len())
        .sum();
    if of_projects > 0 {
        summary += &format!(", and {} of the project's own", count(of_projects, "file"));
    }
    summary += &format!(
        ". {} gained, {}.",
        count(report.powers_gained(), "power"),
        count(report.findings.len(), "new finding")
    );
    if !report.regressions.is_empty() {
        summary += &format!(
            " {} broken.",
            count(report.regressions.len(), "trigger case")
        );
    }
    if !skills.is_empty() {
        let listing: Vec<_> = skills
            .iter()
            .map(|skill| skill.listing_characters)
            .collect();
        let bodies: Vec<_> = skills.iter().map(|skill| skill.body_tokens).collect();
        summary += &format!(" Cost: {}.", cost(&growth(&listing), &growth(&bodies)));
    }
    summary
}

pub fn cost(listing: &str, body: &str) -> String {
    format!("{listing} listing characters, {body} body tokens")
}

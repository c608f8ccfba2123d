//! `skills why`: one skill's copies, and each agent's verdict on each.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use owo_colors::OwoColorize;

use super::report::{AgentReport, Concern, Identity, Report, Verdict};
use super::rows::Row;
use super::section::Item;
use crate::agent::CauseKind;
use crate::agent::claude_code::{self, plugin, plugin_parts};
use crate::agent::setup::Scope;
use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::{Disk, Files, paths};
use crate::git::Checkout;
use crate::machine::Machine;
use crate::output::{Stream, escape, wrap};
use crate::powers::{self, Inventory, Kind};
use crate::resolve::Spelling;
use crate::workspace::{self, BODY, Form, Location, SkillRoot, Workspace};

/// How many near names a refusal offers.
const MOST_SUGGESTED: usize = 3;
/// How many characters of the listed text are shown.
const LISTED_SHOWN: usize = 200;

/// The body that `typed` is, or is the folder of, with links resolved.
pub fn body_at(machine: &Machine, typed: &str) -> Option<PathBuf> {
    let path = machine.expand_home(typed, &machine.cwd);
    let body = [path.join(BODY), path]
        .into_iter()
        .find(|file| Disk.is_file(file))?;
    Disk.real_path(&body).ok()
}

/// Leaves in the report only the skill that was asked for, and the others that have its names.
pub fn keep_copies(report: &mut Report, typed: &str, body: Option<&Path>) -> Answer<()> {
    let verdicts: Vec<&Verdict> = report
        .agents
        .iter()
        .flat_map(|agent| &agent.skills)
        .collect();
    let asked_for = asked_for(&verdicts, typed, body);
    if asked_for.is_empty() {
        return Err(unknown(&verdicts, typed));
    }
    let own = verdicts
        .iter()
        .filter(|verdict| asked_for.contains(&verdict.identity));
    let names: HashSet<&str> = own.map(|verdict| verdict.name.as_str()).collect();
    let copies = verdicts
        .iter()
        .filter(|verdict| names.contains(verdict.name.as_str()));
    let copies: HashSet<Identity> = copies.map(|verdict| verdict.identity.clone()).collect();
    for agent in &mut report.agents {
        agent
            .skills
            .retain(|verdict| copies.contains(&verdict.identity));
        if let Some(unused) = &mut agent.never_used {
            unused.retain(|skill| agent.skills.iter().any(|kept| kept.name == skill.name));
        }
    }
    let is_kept = |file: &PathBuf| copies.contains(&Identity::File(file.clone()));
    report
        .copies
        .retain(|group| group.copies.iter().any(|copy| is_kept(&copy.file)));
    report.outdated.retain(|stale| {
        let is_inside =
            |kept: &Identity| matches!(kept, Identity::File(file) if file.starts_with(&stale.root));
        copies.iter().any(is_inside)
    });
    Ok(())
}

/// Grants, hooks and inline shell are read as Claude Code reads them, and so given only for it.
pub fn add_powers(report: &mut Report, machine: &Machine) {
    let spelling = Spelling::new(machine);
    let workspace = Workspace::unsearched(Arc::new(Checkout::new(machine)));
    let mut unread = BTreeSet::new();
    for agent in &mut report.agents {
        for verdict in agent.skills.iter_mut().filter(|verdict| verdict.may_quote) {
            let Identity::File(file) = &verdict.identity else {
                continue;
            };
            if verdict
                .cause
                .as_ref()
                .is_some_and(|cause| cause.kind == CauseKind::Missing)
            {
                verdict.powers = Some(Vec::new());
                continue;
            }
            let mut inventory =
                inventory(&workspace, file, verdict.scope == Scope::Plugin, &spelling);
            if agent.facts != &claude_code::AGENT {
                let powers = &mut inventory.powers;
                powers.retain(|power| matches!(power.kind, Kind::Script | Kind::Host));
            }
            unread.extend(inventory.unread_sentences(&|path| spelling.show(path)));
            verdict.powers = Some(inventory.powers);
        }
    }
    report.unmeasured.standing.push(powers::BOUND.to_owned());
    report.unmeasured.extend(unread);
}

fn inventory(
    workspace: &Workspace,
    file: &Path,
    is_in_plugin: bool,
    spelling: &Spelling<'_>,
) -> Inventory {
    let (files, show) = (workspace.files(), |path: &Path| spelling.show(path));
    let top = plugin_parts::root_above(files, file).filter(|_| is_in_plugin);
    let root = top.map(|top| SkillRoot::of_claude_plugin(plugin::open(files, top, &[])));
    let mut location = Location::of_file(workspace::Kind::Command, file.to_owned(), root);
    if file.ends_with(BODY) {
        (location.kind, location.form) = (workspace::Kind::Skill, Form::Folder);
    }
    let own = Inventory::of_folder(&workspace.read(&location, &claude_code::AGENT), &show);
    match location.plugin() {
        Some(plugin) => own.and(&Inventory::of_plugin(files, plugin, &show)),
        None => own,
    }
}

/// By path if that is a skill's, and otherwise by any name that it goes by.
fn asked_for<'a>(
    verdicts: &[&'a Verdict],
    typed: &str,
    body: Option<&Path>,
) -> HashSet<&'a Identity> {
    let at_path = body.map(|body| Identity::File(body.to_owned()));
    let name = typed.strip_prefix(['/', '$']).unwrap_or(typed);
    let mut by_name = HashSet::new();
    for verdict in verdicts {
        if Some(&verdict.identity) == at_path.as_ref() {
            return HashSet::from([&verdict.identity]);
        }
        if names_of(verdict).any(|own| own == name) {
            by_name.insert(&verdict.identity);
        }
    }
    by_name
}

/// What the agent calls it, that less a plugin's prefix, and its folder.
fn names_of(verdict: &Verdict) -> impl Iterator<Item = &str> {
    let unprefixed = verdict.name.split_once(':').map(|(_, own)| own);
    let folder = verdict.path.as_deref().and_then(|path| {
        let (folder, file) = path.rsplit_once('/')?;
        folder
            .rsplit('/')
            .next()
            .filter(|_| file.eq_ignore_ascii_case(BODY))
    });
    [Some(verdict.name.as_str()), unprefixed, folder]
        .into_iter()
        .flatten()
}

fn unknown(verdicts: &[&Verdict], typed: &str) -> Refusal {
    let mut names: BTreeSet<&str> = verdicts
        .iter()
        .flat_map(|verdict| names_of(verdict))
        .collect();
    let wanted = paths::last_name(Path::new(typed));
    let mut nearest = Vec::new();
    while nearest.len() < MOST_SUGGESTED
        && let Some(name) = format::nearest(&wanted, names.iter().copied())
    {
        names.remove(name);
        nearest.push(format!("`{name}`"));
    }
    let remedy = if nearest.is_empty() {
        "`skills status --json` lists them all.".into()
    } else {
        format!("Did you mean {}?", nearest.join(" or "))
    };
    Refusal::new(
        format!(
            "no skill here has the name or the path `{}`",
            format::clip(typed, 200)
        ),
        remedy,
    )
}

pub fn text(report: &Report) -> String {
    report.rows().iter().map(|row| copy(report, row)).collect()
}

/// One copy. Agents of which the same is said share their lines.
fn copy(report: &Report, row: &Row<'_>) -> String {
    let Verdict {
        name, path, origin, ..
    } = row.first;
    let place = path.as_ref().unwrap_or(origin);
    let mut out = format!(
        "{}  {}\n",
        escape::line(name).bold(),
        escape::line(place).dimmed()
    );
    let mut accounts: Vec<(Vec<String>, Concern, Vec<&str>)> = Vec::new();
    for (agent, verdict) in report.agents.iter().zip(&row.verdicts) {
        let Some(verdict) = verdict else { continue };
        let mut lines = account(agent, verdict, row.first);
        let mut concern = verdict.concern;
        if !agent.can_start() {
            lines[0] += ", but the agent does not start: see below";
            concern = Concern::Lost;
        }
        match accounts.iter_mut().find(|(earlier, ..)| *earlier == lines) {
            Some((.., agents)) => agents.push(agent.facts.name),
            None => accounts.push((lines, concern, vec![agent.facts.name])),
        }
    }
    let width = Stream::Out.width();
    for (mut lines, concern, agents) in accounts {
        let headline = format!("{}: {}", format::list(&agents), lines.remove(0));
        out += &Item::new(concern, headline, lines).text();
    }
    let inventories = row
        .verdicts
        .iter()
        .flatten()
        .flat_map(|verdict| &verdict.powers);
    if let Some(powers) = inventories.max_by_key(|powers| powers.len())
        && !powers.is_empty()
    {
        out += "  Powers\n";
        for power in powers {
            out += &wrap(
                &escape::line(&power.describe()),
                width,
                "      ",
                "        ",
            );
        }
    }
    out + "\n"
}

/// The fate, and then a line for each thing that there is to say of it.
fn account(agent: &AgentReport, verdict: &Verdict, first: &Verdict) -> Vec<String> {
    let mut fate = verdict.fate.to_owned();
    if verdict.name != first.name && verdict.concern != Concern::Unread {
        fate += &format!(", as `{}`", verdict.name);
    }
    if let Some(path) = verdict
        .path
        .as_ref()
        .filter(|_| verdict.path != first.path && verdict.concern != Concern::Unread)
    {
        fate += &format!(", through {path}");
    }
    match verdict.cell {
        "outdated" => fate += ", but out of date: see below",
        "differs" => fate += ", but unlike another copy: see below",
        _ => {}
    }
    let mut lines = vec![fate];
    if let Some(listed) = &verdict.listed {
        let on_one_line = listed.split_whitespace().collect::<Vec<_>>().join(" ");
        lines.push(format!(
            "text: {}",
            format::clip(&on_one_line, LISTED_SHOWN)
        ));
    }
    for cause in verdict.cause.iter().chain(&verdict.more_causes) {
        lines.push(format!("why:  {}", cause.reason));
        if let Some(place) = cause
            .place()
            .filter(|_| cause.kind != CauseKind::FolderNotRead)
        {
            lines.push(format!("at:   {place}"));
        }
        lines.push(format!("fix:  {}", cause.fix));
    }
    if let Some(uses) = &verdict.uses {
        let mut line = format!("use:  {}", uses.describe());
        let unused = agent
            .never_used
            .iter()
            .flatten()
            .find(|skill| skill.name == verdict.name);
        if let (Some(unused), Some(budget)) = (unused, &agent.budget) {
            line += &format!(", and {}", unused.advice(budget.unit));
        }
        lines.push(line);
    }
    lines
}

//! `skills diff`: what a change does to the skills, and to what they may do.
//!
//! `runner` pairs the skills of the commit with those on disk. `files` says which of their files
//! differ, and only for those does `skill` read both versions.

mod files;
mod markdown;
mod moves;
mod plugins;
mod projects;
mod report;
mod skill;
mod text;
mod wording;
mod words;

use std::sync::Arc;

use rayon::prelude::*;

use self::files::Sides;
use self::moves::Moves;
use self::report::{Both, PluginChange, Powers, Report, SkillChange};
use crate::exit::Answer;
use crate::fs::{Files, paths};
use crate::git::{Range, Snapshot};
use crate::machine::Machine;
use crate::output::{self, Gate, Printed, Stream, Unmeasured};
use crate::powers;
use crate::runner::renames::Pair;
use crate::runner::since::Since;
use crate::scope::{Paths, Scope};
use crate::triggers::evals;
use crate::workspace::search::Found;

/// The version of the JSON record.
const RECORD_VERSION: u32 = 1;

/// What no run measures, in short and in full.
const GIST: &str = "changed prose; powers cannot show a skill to be safe";
const UNMEASURED: [&str; 3] = [
    powers::BOUND,
    "What a changed line says, what a server does once started, which tools a subagent has, and \
     the rest of the repository, such as CLAUDE.md. Read those in `git diff`.",
    "Tokens are estimated from bytes. Findings have the limits that `skills lint` states.",
];

/// The arguments of `skills diff`.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  skills diff HEAD                        what is not committed yet
  skills diff v1.2.0 plugins/kit
  skills diff v1.2.0..v1.3.0              from one commit to another, with no checkout
  skills diff origin/main...HEAD --format markdown --fail-on powers
                                          what a pull request changes

Exit codes:
  0  answered
  1  refused: there is no such commit, no history, or nothing of an agent's on either side;
     or, with --fail-on powers, something changed that cannot be read
  2  with --fail-on powers: a power was gained")]
pub struct Args {
    /// A commit to compare the working tree with, A..B, or A...B for what B changed since it left A
    #[arg(value_name = "REF")]
    pub reference: String,
    #[command(flatten)]
    pub scope: Paths,
    /// How to print the report, on stdout
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Exit 2 if any of these was gained
    #[arg(long, value_enum, value_name = "WHAT")]
    fail_on: Option<FailOn>,
}

/// The forms that the report can be printed in.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

/// What can fail the run.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum FailOn {
    Powers,
}

impl Args {
    pub fn wants_json(&self) -> bool {
        self.json || self.format == Format::Json
    }
}

pub fn run(machine: &Machine, args: &Args) -> Answer<Printed> {
    let Range { base, head } = args.scope.range(&machine.cwd, &args.reference)?;
    let commit = Arc::new(base);
    let scope = match head {
        Some(head) => Scope::between(machine, &args.scope, commit.clone(), Arc::new(head))?,
        None => Scope::with_base(machine, &args.scope, Some(commit.clone()))?,
    };
    let report = compare(&scope, &commit, &args.reference)?;
    // Without --fail-on it is no gate, and what it could not read is only said.
    let nothing = Unmeasured::default();
    let gate = match args.fail_on {
        Some(FailOn::Powers) => Gate {
            failed: report.powers_gained() > 0,
            unmeasured: &report.unmeasured,
        },
        None => Gate {
            failed: false,
            unmeasured: &nothing,
        },
    };
    let written = if args.format == Format::Markdown {
        Stream::Out.print(&markdown::markdown(&report))
    } else {
        output::record_or_text(args.wants_json(), &gate.record(&report), || {
            text::text(&report)
        })
    };
    Ok(gate.end(written))
}

fn compare(scope: &Scope, commit: &Arc<Snapshot>, reference: &str) -> Answer<Report> {
    let (today, earlier) = scope.select_since(commit)?;
    let since = Since {
        scope,
        today: &today,
        commit,
        earlier,
    };
    let pairs = since.pairs();
    let sides = Sides::new(&since)?;
    sides.note_unread_submodules();
    let found = Both {
        before: &since.earlier.found,
        after: &today.workspace.found,
    };
    let were_read_whole = || {
        commit.was_read_whole()?;
        scope
            .files
            .commit()
            .map_or(Ok(()), Snapshot::was_read_whole)
    };
    let mut plugins = plugins::changes(&sides, &pairs);
    let projects = projects::changes(&sides, &mut plugins);
    if pairs.is_empty() && plugins.is_empty() && projects.is_empty() {
        were_read_whole()?;
        return Err(scope.nothing_found(&today));
    }
    plugins.retain(|plugin| !plugin.is_empty());
    let mut unmeasured = Unmeasured::new(&UNMEASURED, Vec::new());
    // The search for trigger files keeps one thread busy, and the rest takes the others.
    let (regressions, (skills, findings)) = rayon::join(
        || evals::broken_since(scope, &today, &since.earlier, &mut unmeasured),
        || {
            let skills = skill_changes(&sides, &pairs, &plugins);
            (skills, since.new_findings(&pairs))
        },
    );
    let mut report = Report {
        version: RECORD_VERSION,
        root: paths::show(&scope.cwd),
        reference: reference.to_owned(),
        base: commit.id().to_string(),
        head: scope.files.commit().map(|head| head.id().to_string()),
        compared: pairs.len(),
        skills,
        plugins,
        projects,
        findings,
        regressions: regressions?,
        unmeasured,
    };
    cancel_moves(&sides, &mut report);
    report.projects.retain(|project| !project.is_empty());
    let unmeasured = &mut report.unmeasured;
    unmeasured.merge(sides.into_unmeasured());
    unmeasured.merge(today.unmeasured.clone());
    since.excuse_unchanged(unmeasured);
    unmeasured.unread.extend(new_dangling_links(scope, found));
    unmeasured.dedup();
    were_read_whole()?;
    Ok(report)
}

fn cancel_moves(sides: &Sides<'_>, report: &mut Report) {
    let mut all: Vec<&mut Powers> = Vec::new();
    for skill in &mut report.skills {
        all.extend([&mut skill.powers, &mut skill.own_powers]);
    }
    all.extend(report.plugins.iter_mut().map(|plugin| &mut plugin.powers));
    all.extend(
        report
            .projects
            .iter_mut()
            .map(|project| &mut project.powers),
    );
    let moves = Moves::among(sides, &all);
    for powers in all {
        moves.cancel(powers);
    }
    let of_skills = report.skills.iter_mut().flat_map(|skill| &mut skill.files);
    let of_plugins = report
        .plugins
        .iter_mut()
        .flat_map(|plugin| &mut plugin.files);
    of_skills
        .chain(of_plugins)
        .for_each(|file| moves.mark(file));
    report
        .skills
        .retain(|skill| skill.is_its_own() || !skill.powers.is_empty());
}

/// On another machine, such a link may lead to any skill.
fn new_dangling_links(scope: &Scope, found: Both<&Found>) -> Vec<String> {
    let mut sentences = Vec::new();
    for (link, fault) in &found.after.broken_links {
        let is_old = found.before.broken_links.iter().any(|(old, _)| old == link);
        if !is_old && !scope.files.is_link_left_as_text(link) {
            sentences.push(format!("{} {fault}.", scope.show(link)));
        }
    }
    sentences
}

fn skill_changes(
    sides: &Sides<'_>,
    pairs: &[Pair<'_>],
    plugins: &[PluginChange],
) -> Vec<SkillChange> {
    let pairs = pairs.par_iter();
    let mut skills: Vec<SkillChange> = pairs
        .filter_map(|pair| skill::change(sides, pair, plugins))
        .collect();
    skills.sort_by(|a, b| a.path.cmp(&b.path));
    skills
}

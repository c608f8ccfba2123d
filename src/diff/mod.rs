//! `skills diff`: what a change does to the skills, and to what they may do.
//!
//! `runner` pairs the skills of the commit with those on disk. `files` says which of their files
//! differ, and only for those does `skill` read both versions.

mod files;
mod markdown;
mod plugins;
mod report;
mod skill;
mod text;
mod wording;

use std::sync::Arc;

use rayon::prelude::*;

use self::files::Sides;
use self::report::{Both, PluginChange, Report, SkillChange};
use crate::exit::Answer;
use crate::fs::{Files, paths};
use crate::git::Snapshot;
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
    "What a changed line says, what a server does once started, what a subagent may do, and the files outside skills \
     and plugins. Read those in `git diff`.",
    "Tokens are estimated from bytes. Findings have the limits that `skills lint` states.",
];

/// The arguments of `skills diff`.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  skills diff HEAD                        what is not committed yet
  skills diff v1.2.0 plugins/kit
  skills diff \"$(git merge-base origin/main HEAD)\" --format markdown --fail-on powers

Exit codes:
  0  answered
  1  refused: there is no such commit, no history, or no skill or plugin on either side;
     or, with --fail-on powers, something changed that cannot be read
  2  with --fail-on powers: a power was gained")]
pub struct Args {
    /// The commit to compare the working tree with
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
    let commit = Arc::new(args.scope.commit(&machine.cwd, &args.reference)?);
    let scope = Scope::with_base(machine, &args.scope, Some(commit.clone()))?;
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
    let mut plugins = plugins::changes(&sides, &pairs);
    if pairs.is_empty() && plugins.is_empty() {
        commit.was_read_whole()?;
        return Err(scope.nothing_found(&today));
    }
    plugins.retain(|plugin| !plugin.is_empty());
    let settings = plugins::unread_settings(&sides, &plugins);
    let mut unmeasured = Unmeasured::new(&UNMEASURED, Vec::from_iter(settings));
    // The search for trigger files keeps one thread busy, and the rest takes the others.
    let (regressions, (skills, findings)) = rayon::join(
        || evals::broken_since(scope, &today, &since.earlier, &mut unmeasured),
        || {
            let skills = skill_changes(&sides, &pairs, &plugins);
            (skills, since.new_findings(&pairs))
        },
    );
    let regressions = regressions?;
    unmeasured.merge(sides.into_unmeasured());
    unmeasured.merge(today.unmeasured.clone());
    since.excuse_unchanged(&mut unmeasured);
    unmeasured.unread.extend(new_dangling_links(scope, found));
    unmeasured.dedup();
    let report = Report {
        version: RECORD_VERSION,
        root: paths::show(&scope.cwd),
        reference: reference.to_owned(),
        base: commit.id().to_string(),
        compared: pairs.len(),
        skills,
        plugins,
        findings,
        regressions,
        unmeasured,
    };
    commit.was_read_whole()?;
    Ok(report)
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

//! `list` and `match`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Printed, answered, scope};
use crate::catalog::{self, Catalog, budget, cases, overlaps, ranking};
use crate::exit::{Answer, Exit, Refusal};
use crate::output::{self, matches};
use crate::scope::Scope;
use crate::{cli, paths, words};

pub fn list(here: &Path, args: &cli::List) -> Answer<Printed> {
    let mut scope = scope(here, &args.scope)?;
    scope.config.bytes_per_token = args.bytes_per_token.or(scope.config.bytes_per_token);
    let catalog = Catalog::read(&scope)?;
    let report = budget::report(paths::show(here), catalog, args.context_window as usize);
    Ok(answered(args.json, &report, || match args.names {
        true => output::list::names(&catalog::names(&report.skills)),
        false => output::list::table(&report),
    }))
}

#[derive(Serialize)]
struct Record<'a> {
    root: String,
    /// How many skills took part.
    listed: usize,
    #[serde(flatten)]
    result: Ranked<'a>,
    unmeasured: &'a [String],
}

#[derive(Serialize)]
#[serde(untagged)]
enum Ranked<'a> {
    Query { query: String, matches: Vec<ranking::Match> },
    Cases { skill: &'a str, cases: Vec<cases::Verdict> },
    Overlaps { overlaps: Vec<overlaps::Overlap> },
}

pub fn rank(here: &Path, args: &cli::Match) -> Answer<Printed> {
    let first_path = args.query.iter().filter(|_| args.overlaps || args.cases.is_some()).map(PathBuf::from);
    let given: Vec<PathBuf> = first_path.chain(args.scope.paths.iter().cloned()).collect();
    let Catalog { entries, mut unmeasured } =
        Catalog::read(&Scope::new(here, &given, args.scope.config.as_deref())?)?;
    let skills = ranking::listed(&entries)?;
    let listed = skills.len();
    unmeasured.insert(0, ranking::CAVEAT.into());
    if listed < entries.len() {
        unmeasured.push(format!(
            "{} that the opening listing leaves out; `skills list` says why.",
            words::count(entries.len() - listed, "skill")
        ));
    }

    let result = if let Some((name, file)) = args.skill.as_ref().zip(args.cases.as_ref()) {
        let skill = cases::find(&entries, name)?;
        Ranked::Cases {
            skill: &skill.name,
            cases: cases::judge(&ranking::Index::new(skills), skill, cases::read(file)?),
        }
    } else if args.overlaps {
        unmeasured.push(format!(
            "Pairs under {}, and any past a skill's {} closest.",
            overlaps::THRESHOLD,
            overlaps::RIVALS
        ));
        Ranked::Overlaps { overlaps: overlaps::find(&skills) }
    } else {
        let query = args.query.as_deref().unwrap_or_default().to_string_lossy().into_owned();
        if query.trim().is_empty() {
            return Err(Refusal::new("the query is empty", "Give what a user might ask, in quotes."));
        }
        Ranked::Query { matches: ranking::Index::new(skills).rank(&query), query }
    };
    let missed =
        matches!(&result, Ranked::Cases { cases, .. } if cases.iter().any(|verdict| !verdict.passed));
    let record = Record { root: paths::show(here), listed, result, unmeasured: &unmeasured };
    let (_, written) = answered(args.json, &record, || match &record.result {
        Ranked::Query { matches, .. } => matches::ranking(matches, args.top, listed, &unmeasured),
        Ranked::Cases { skill, cases } => matches::cases(skill, cases, &unmeasured),
        Ranked::Overlaps { overlaps } => matches::overlaps(overlaps, args.top, listed, &unmeasured),
    });
    Ok((Exit::gate(missed), written))
}

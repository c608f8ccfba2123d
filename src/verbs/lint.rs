//! `lint` and `rules`.

use std::path::Path;

use super::{Printed, answered, scope};
use crate::cli::{self, Format};
use crate::exit::{Answer, Exit, Refusal};
use crate::lint::{self, Rule, registry};
use crate::output::{self, Stream};
use crate::{paths, words};

pub fn lint(here: &Path, args: &cli::Lint) -> Answer<Printed> {
    if args.diff && args.format == Format::Sarif {
        return Err(Refusal::new("SARIF has no place for --diff", "Use --diff alone, or with --json."));
    }
    let request = lint::Request {
        profile: args.profile,
        baseline: args.baseline.as_deref(),
        write_baseline: args.write_baseline.as_deref(),
        new_since: args.new_since.as_deref(),
        fix: args.fix,
        diff: args.diff,
        strict: args.strict,
    };
    let report = lint::run(&scope(here, &args.scope)?, &request)?;
    let summary = || Stream::Err.print(&output::lint::closing(&report, Stream::Err));
    let written =
        match (if args.json { Format::Json } else { args.format }, &report.diff, &args.write_baseline) {
            (Format::Json, ..) => output::json(&report),
            (Format::Sarif, ..) => output::json(&output::ci::sarif(&report)),
            (_, Some(diff), _) => Stream::Out.print(&output::coloured_diff(diff)).and(summary()),
            (_, _, Some(file)) => Stream::Out.print(&output::lint::recorded(&report, &paths::show(file))),
            (Format::Text, ..) => Stream::Out.print(&output::lint::text(&report)),
            (Format::Concise, ..) => {
                Stream::Out.print_each(&report.findings, output::lint::concise).and(summary())
            }
            (Format::Github, ..) => {
                Stream::Out.print_each(&report.findings, output::ci::annotation).and(summary())
            }
        };
    Ok((report.exit(&request), written))
}

pub fn rules(args: &cli::Rules) -> Answer<Printed> {
    let is_wanted = |rule: &&Rule| {
        args.id.as_ref().is_none_or(|id| rule.id == id) && args.profile.is_none_or(|it| it.has(rule))
    };
    let rules: Vec<&Rule> = registry::rules().iter().copied().filter(is_wanted).collect();
    if let (Some(id), []) = (&args.id, &rules[..]) {
        let judgment = registry::judgment(id).ok_or_else(|| {
            let remedy = words::suggest(
                id,
                registry::rules().iter().map(|rule| rule.id),
                "`skills rules` lists them.",
            );
            Refusal::new(format!("there is no rule `{id}`"), remedy)
        })?;
        let record = serde_json::json!({ "rules": [{ "id": id, "summary": judgment.question, "evidence": lint::Evidence::Inference }] });
        return Ok(answered(args.json, &record, || output::rules::explain_judgment(judgment)));
    }
    if args.markdown {
        return Ok((Exit::Answered, Stream::Out.print(&output::rules::reference(&rules))));
    }
    Ok(answered(args.json, &output::rules::record(&rules), || match args.id {
        Some(_) => output::rules::explain(rules[0]),
        None => output::rules::list(&rules, args.profile),
    }))
}

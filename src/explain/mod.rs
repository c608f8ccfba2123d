//! `skills rules`, from its arguments to its report.

mod reference;

use serde_json::json;

use crate::check::{Evidence, Profile};
use crate::exit::{Answer, Refusal};
use crate::format;
use crate::output::{self, Printed, Stream};
use crate::standards::{REGISTRY, profile_parser};

/// The arguments of `skills rules`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  skills rules --profile codex\n  skills rules link-broken")]
pub struct Args {
    /// The rule to explain
    pub id: Option<String>,
    /// List only this profile's rules, with their severity
    #[arg(long, value_name = "NAME", value_parser = profile_parser(), conflicts_with = "id")]
    pub profile: Option<&'static Profile>,
    /// Print one line of JSON
    #[arg(long)]
    pub json: bool,
    /// Print the rule reference of the manual
    #[arg(long, conflicts_with = "json")]
    pub markdown: bool,
}

pub fn run(args: &Args) -> Answer<Printed> {
    let mut rules = REGISTRY.rules.clone();
    if let Some(profile) = args.profile {
        rules.retain(|rule| profile.has(rule));
    }
    if let Some(id) = &args.id {
        match REGISTRY.rule(id) {
            Some(rule) => rules = vec![rule],
            None => return explain_judgment(id, args.json),
        }
    }
    if args.markdown {
        return Ok(Printed::answered(
            Stream::Out.print(&reference::reference(&rules)),
        ));
    }
    let record = reference::record(&rules);
    let written = output::record_or_text(args.json, &record, || match (&args.id, &rules[..]) {
        (Some(_), [rule]) => reference::explain(rule),
        _ => reference::list(&rules, args.profile),
    });
    Ok(Printed::answered(written))
}

/// An id that is no rule's may be that of a question for a reviewer.
fn explain_judgment(id: &str, as_json: bool) -> Answer<Printed> {
    let Some(judgment) = REGISTRY.judgment(id) else {
        let remedy = format::suggest(id, REGISTRY.rule_ids(), "`skills rules` lists them.");
        return Err(Refusal::new(format!("there is no rule `{id}`"), remedy));
    };
    let rule = json!({ "id": id, "summary": judgment.question, "evidence": Evidence::Inference });
    let record = json!({ "rules": [rule] });
    let written =
        output::record_or_text(as_json, &record, || reference::explain_judgment(judgment));
    Ok(Printed::answered(written))
}

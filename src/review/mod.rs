//! `skills review`: one skill against one house standard, or against its loader's rules.

mod brief;
mod citation;
pub mod command;
mod coverage;
mod forms;
mod grounds;
mod locate;
mod measures;
mod reply;
mod report;
mod scores;
mod strengths;

use std::collections::BTreeMap;
use std::path::Path;

use self::brief::Brief;
use self::grounds::Citer;
pub use self::measures::Measures;
use self::reply::Reply;
pub use self::report::Report;
use self::scores::Scores;
use crate::catalog;
use crate::check::Profile;
use crate::check::engine::{Outcome, Subject};
use crate::consult::Consultant;
use crate::exit::{Answer, Refusal};
use crate::format::count;
use crate::fs::{Files, NOT_QUOTED, paths};
use crate::machine::Machine;
use crate::output::Unmeasured;
use crate::resolve::{self, Fate};
use crate::rules::profiles;
use crate::scope::{Paths, Scope};
use crate::standards::Standard;
use crate::triggers::cases::Case;
use crate::triggers::{case_file, ranking};
use crate::workspace::{Item, Location, Workspace};

/// The version of the JSON record.
const RECORD_VERSION: u32 = 1;
const NOT_ALONE: &str =
    "Rivals for its name, settings, and other agents: `skills lint` and `skills why` have those.";

/// A review that is ready to run: the skill and the standard are settled.
struct Review {
    scope: Scope,
    workspace: Workspace,
    location: Location,
    profile: &'static Profile,
    /// `None` where the profile is no house standard.
    standard: Option<Standard>,
}

impl Review {
    /// With no `standard`, the config's profile counts, and then that of the skill's loader.
    fn new(machine: &Machine, given: Option<&Path>, standard: Option<Standard>) -> Answer<Self> {
        let location = locate::skill(&machine.cwd, given)?;
        let paths = Paths {
            paths: vec![location.folder.clone()],
            ..Paths::default()
        };
        let scope = Scope::new(machine, &paths)?;
        if !scope.files.may_quote(&location.path()) {
            return Err(Refusal::new(
                format!("{} is {NOT_QUOTED}", scope.show(&location.path())),
                "If the skill is your own, give its real path.",
            ));
        }
        let profile = standard
            .map(Standard::profile)
            .or(scope.config.profile)
            .unwrap_or_else(|| profiles::of(location.agent()));
        let mut standards = Standard::ALL.into_iter();
        Ok(Self {
            workspace: Workspace::unsearched(scope.files.clone()),
            scope,
            location,
            profile,
            standard: standards.find(|standard| standard.profile().name == profile.name),
        })
    }

    /// What a reviewer would be given.
    fn brief(&self) -> Answer<Brief> {
        self.brief_on(&self.load())
    }

    fn run(&self, cases_file: Option<&Path>, reviewer: Option<&Consultant<'_>>) -> Answer<Report> {
        let profile = self.profile;
        let mut queries = self.read_cases(cases_file)?;
        let skill = self.load();
        let mut report = self.check(&skill);

        if let Some(reviewer) = reviewer {
            let mut reply = self.consult(&skill, reviewer, &mut report.unmeasured)?;
            report.findings.append(&mut reply.findings);
            queries.append(&mut reply.cases);
            report.reviewer = Some(reply);
        } else {
            for judgment in profile.judgments {
                let sentence = format!("{} needs a reader: {}", judgment.id, judgment.question);
                report.unmeasured.standing.push(sentence);
            }
        }
        report.findings.sort_by(|a, b| a.order().cmp(&b.order()));
        report.effort = report::effort(&report.findings);
        if self.standard == Some(Standard::Discovery) {
            self.add_scores(&mut report, queries);
        }
        for sentence in profile.blind_spots {
            report.unmeasured.standing.push(sentence.to_string());
        }
        if self.standard.is_none() {
            report.unmeasured.standing.push(NOT_ALONE.into());
        }
        Ok(report)
    }

    fn load(&self) -> Item<'_> {
        self.workspace.read(&self.location, self.profile.agent)
    }

    /// The path that a report gives for a file of the skill.
    fn show(&self, file: &Path) -> String {
        self.scope.show(&self.location.folder.join(file))
    }

    fn read_cases(&self, file: Option<&Path>) -> Answer<Vec<Case>> {
        let Some(file) = file else {
            return Ok(Vec::new());
        };
        if self.standard != Some(Standard::Discovery) {
            let name = self.profile.name;
            return Err(Refusal::new(
                format!("the {name} profile has no use for --cases"),
                "Use --profile discovery, or `skills match --skill NAME --cases FILE`.",
            ));
        }
        let plugin = self.location.plugin().map(|plugin| plugin.name.as_str());
        case_file::read(file, &self.location.name(), plugin)
    }

    /// The report as far as the standard's rules can fill it in.
    fn check(&self, skill: &Item<'_>) -> Report {
        let profile = self.profile;
        let fate = resolve::fate(skill);
        let outcome = self.scope.engine().check(&[Subject {
            item: skill,
            fate: &fate,
            profile,
            rival: None,
            shown_at: &self.location.folder,
            is_undeclared: false,
            passed_by: &[],
        }]);
        let body_tokens = catalog::tokens(&self.scope, skill.body.content().len());
        let measures = Measures::of(skill, self.standard, body_tokens);
        let mut unmeasured = Unmeasured::new(&[], unmeasured_by_rules(profile, &outcome));
        unmeasured.extend(measures.unmeasured.clone());
        let name = self.location.name();
        let path = self.show(&skill.body.path);
        let citer = Citer { skill, path: &path };
        let mut assessment = report::assessment(&name, profile, &outcome.findings, &outcome.ran);
        if self.standard.is_none() && profile.agent.is_real() {
            assessment += &format!(" {}", listing_verdict(skill, &fate));
        }
        let grounds = match self.standard {
            Some(Standard::Checklist) => grounds::of(&citer, &outcome.passed),
            _ => BTreeMap::new(),
        };
        let strengths = strengths::of(&citer, &measures, &outcome.passed);
        Report {
            version: RECORD_VERSION,
            root: paths::show(&self.scope.cwd),
            path,
            profile: profile.name,
            rules: profile,
            standard: self.standard,
            assessment,
            name,
            grounds,
            strengths,
            effort: report::effort(&outcome.findings),
            unmeasured,
            findings: outcome.findings,
            checked: outcome.ran,
            measures,
            scores: None,
            reviewer: None,
        }
    }

    fn brief_on(&self, skill: &Item<'_>) -> Answer<Brief> {
        if !skill.body.is_legible()
            && let Some(error) = &skill.body.decode_error
        {
            return Err(Refusal::new(
                format!("{} {error}", self.show(&skill.body.path)),
                "Fix that first: a reviewer would have nothing to read.",
            ));
        }
        Ok(Brief::of(skill))
    }

    /// Puts the brief to the reviewer. What it was not shown, and what was dropped from its reply,
    /// joins `unmeasured`.
    fn consult(
        &self,
        skill: &Item<'_>,
        reviewer: &Consultant<'_>,
        unmeasured: &mut Unmeasured,
    ) -> Answer<Reply> {
        let brief = self.brief_on(skill)?;
        let value = reviewer.ask(brief.text(self.profile, self.standard), "the reviewer")?;
        let reply = Reply::read(&value, self, &brief);
        unmeasured.extend(brief.unmeasured());
        unmeasured.extend(reply.unmeasured());
        Ok(reply)
    }

    fn add_scores(&self, report: &mut Report, queries: Vec<Case>) {
        let verdicts = match coverage::run(&self.scope, &self.workspace, &self.location, queries) {
            Ok(verdicts) => {
                report.unmeasured.standing.push(ranking::CAVEAT.into());
                verdicts
            }
            Err(why) => {
                report.unmeasured.push(format!("Trigger coverage: {why}."));
                Vec::new()
            }
        };
        report.scores = Some(Scores::of(&report.findings, &report.measures, verdicts));
    }
}

/// Whether the skill's own files and place let its agent list it.
fn listing_verdict(skill: &Item<'_>, fate: &Fate) -> String {
    let agent = skill.agent.name;
    match fate.cause() {
        Some(cause) => format!("It is not listed by {agent}: {}.", cause.reason),
        None => format!("Nothing in its files or its place keeps {agent} from listing it."),
    }
}

/// What the rules left open, in sentences.
fn unmeasured_by_rules(profile: &Profile, outcome: &Outcome) -> Vec<String> {
    let mut sentences: Vec<String> = outcome.unmeasured.all().cloned().collect();
    let ids = profile.settings.iter().map(|setting| setting.rule.id);
    let not_run: Vec<&str> = ids.filter(|id| !outcome.ran.contains(id)).collect();
    if !not_run.is_empty() {
        let ids = not_run.join(", ");
        sentences.push(format!(
            "Rules that are switched off, or lack what they need to run: {ids}."
        ));
    }
    if outcome.suppressed > 0 {
        let findings = count(outcome.suppressed, "finding");
        sentences.push(format!("{findings} that allow comments silence."));
    }
    sentences
}

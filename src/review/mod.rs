//! `skills review`: one skill against one house standard, or against its loader's rules.

mod brief;
mod citation;
pub mod command;
mod coverage;
mod forms;
mod grounds;
mod locate;
mod measures;
mod rating;
mod reply;
mod report;
mod scores;
mod strengths;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use self::brief::Brief;
use self::coverage::{Neighbourhood, Trial};
use self::grounds::Citer;
pub use self::measures::Measures;
use self::reply::Reply;
pub use self::report::Report;
use self::scores::Scores;
use crate::catalog;
use crate::check::engine::{Outcome, Subject};
use crate::check::suppress::SUPPRESSION_UNUSED;
use crate::check::{Evidence, Finding, Profile, Severity};
use crate::consult::Consultant;
use crate::exit::{Answer, Refusal};
use crate::format::count;
use crate::fs::{Files, NOT_QUOTED, paths};
use crate::machine::Machine;
use crate::output::Unmeasured;
use crate::resolve::{self, Fate};
use crate::rules::mentions::reach;
use crate::rules::profiles;
use crate::scope::{Paths, Scope};
use crate::standards::Standard;
use crate::triggers::cases::Case;
use crate::triggers::{case_file, ranking};
use crate::workspace::{Item, Kind, Location, Workspace};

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
        let location = locate::skill(machine, given)?;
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
        let skill = self.load();
        self.brief_on(&skill, &self.check(&skill))
    }

    fn run(&self, cases_file: Option<&Path>, reviewer: Option<&Consultant<'_>>) -> Answer<Report> {
        let profile = self.profile;
        let cases = self.read_cases(cases_file)?;
        let skill = self.load();
        let mut report = self.check(&skill);

        if let Some(reviewer) = reviewer {
            self.consult(&skill, reviewer, &mut report)?;
        } else {
            for judgment in profile.judgments {
                let sentence = format!("{} needs a reader: {}", judgment.id, judgment.question);
                report.unmeasured.standing.push(sentence);
            }
        }
        report.findings.sort_by(|a, b| a.order().cmp(&b.order()));
        let broken: HashSet<&str> = report.findings.iter().map(|finding| finding.rule).collect();
        report
            .strengths
            .retain(|strength| !strength.rests_on(&broken));
        report.effort = report::effort(&report.findings);
        report.assessment = report::assessment(&report) + &self.listing_verdict(report.loader);
        if self.standard == Some(Standard::Discovery) {
            let trials = self.try_queries(&mut report, cases, reviewer);
            let trials = trials.unwrap_or_else(|why| {
                report.unmeasured.push(format!("Trigger coverage: {why}."));
                Vec::new()
            });
            report.scores = Some(Scores::of(&report.findings, &report.measures, trials));
        }
        for sentence in profile.blind_spots {
            report.unmeasured.standing.push(sentence.to_string());
        }
        report.unmeasured.standing.push(NOT_ALONE.into());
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

    fn outcome(&self, skill: &Item<'_>, profile: &'static Profile) -> Outcome {
        self.scope.engine().check(&[Subject {
            item: skill,
            fate: &resolve::fate(skill),
            profile,
            rival: None,
            shown_at: &self.location.folder,
            is_undeclared: false,
            passed_by: &[],
        }])
    }

    /// The profile that `lint` would judge the skill by, if no standard were named.
    fn loader(&self, skill: &Item<'_>) -> &'static Profile {
        if self.standard.is_none() {
            return self.profile;
        }
        let configured = self.scope.config.profile;
        match (
            configured.filter(|own| !own.is_house()),
            self.location.agent(),
        ) {
            (Some(profile), _) => profile,
            (None, None) if skill.names().is_under_marketplace() => profiles::of_collections(),
            (None, agent) => profiles::of(agent),
        }
    }

    /// Adds the `loader`'s errors and warnings to a standard's outcome. Where both have a finding,
    /// the more severe one stays.
    fn add_loaders_findings(&self, loader: &'static Profile, outcome: &mut Outcome) {
        let skill = self.workspace.read(&self.location, loader.agent);
        let unreferenced = reach::unreferenced_pages(&skill).into_iter();
        let unreferenced: HashSet<String> = unreferenced.map(|page| self.show(page)).collect();
        let mut findings = self.outcome(&skill, loader).findings;
        findings.retain(|finding| {
            finding.severity > Severity::Note
                && finding.rule != SUPPRESSION_UNUSED.id
                && !unreferenced.contains(&*finding.path)
        });
        let all = &mut outcome.findings;
        all.extend(findings);
        all.sort_by(|a, b| (a.order(), b.severity).cmp(&(b.order(), a.severity)));
        all.dedup_by(|a, b| a.order() == b.order() && a.profile != b.profile);
    }

    /// The report as far as rules can fill it in.
    fn check(&self, skill: &Item<'_>) -> Report {
        let (profile, loader) = (self.profile, self.loader(skill));
        let mut outcome = self.outcome(skill, profile);
        if self.standard.is_some() {
            self.add_loaders_findings(loader, &mut outcome);
        }
        let body_tokens = catalog::tokens(&self.scope, skill.body.content().len());
        let measures = Measures::of(skill, self.standard, body_tokens);
        let mut unmeasured = Unmeasured::new(&[], unmeasured_by_rules(profile, &outcome));
        unmeasured.extend(measures.unmeasured.clone());
        let name = self.location.name();
        let path = self.show(&skill.body.path);
        let citer = Citer { skill, path: &path };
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
            loader,
            standard: self.standard,
            assessment: String::new(),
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

    fn brief_on(&self, skill: &Item<'_>, report: &Report) -> Answer<Brief> {
        if !skill.body.is_legible()
            && let Some(error) = &skill.body.decode_error
        {
            return Err(Refusal::new(
                format!("{} {error}", self.show(&skill.body.path)),
                "Fix that first: a reviewer would have nothing to read.",
            ));
        }
        // Only these two ask about the border with another skill.
        let neighbourhood = match self.standard {
            Some(Standard::Headings | Standard::Discovery) => Neighbourhood::of(self).ok(),
            _ => None,
        };
        let neighbours = neighbourhood.as_ref().map(Neighbourhood::others);
        Ok(Brief::new(skill, report, &neighbours.unwrap_or_default()))
    }

    /// Puts the brief to the reviewer, and adds its reply to the report.
    fn consult(
        &self,
        skill: &Item<'_>,
        reviewer: &Consultant<'_>,
        report: &mut Report,
    ) -> Answer<()> {
        let brief = self.brief_on(skill, report)?;
        let value = reviewer.ask(brief.text(self.profile, self.standard), "the reviewer")?;
        let mut reply = Reply::read(&value, self, &brief);
        report.unmeasured.extend(brief.unmeasured());
        report.unmeasured.extend(reply.unmeasured());
        if self.standard == Some(Standard::Checklist) {
            // These rows turn on meaning, so a cited line outweighs a rule that looked for words.
            let is_overruled = |finding: &Finding| {
                finding.evidence == Evidence::Pattern && reply.passes.contains_key(finding.rule)
            };
            report.findings.retain(|finding| !is_overruled(finding));
            report.grounds.append(&mut reply.passes);
        }
        for finding in &reply.findings {
            report.findings.retain(|own| !is_placed_by(own, finding));
            report.grounds.remove(finding.rule);
        }
        report.findings.append(&mut reply.findings);
        report.reviewer = Some(reply);
        Ok(())
    }

    /// Runs the user's `cases` by word overlap, and has the reviewer judge its own queries. `Err`
    /// says why none could be run.
    fn try_queries(
        &self,
        report: &mut Report,
        cases: Vec<Case>,
        reviewer: Option<&Consultant<'_>>,
    ) -> Result<Vec<Trial>, String> {
        let written = report.reviewer.iter().flat_map(|reply| reply.cases.clone());
        let written: Vec<Case> = written.collect();
        if cases.is_empty() && written.is_empty() {
            return Err("there are no queries; give --cases FILE or --reviewer CMD".into());
        }
        let neighbourhood = Neighbourhood::of(self)?;
        let mut trials = neighbourhood.rank(cases)?;
        let mut written = neighbourhood.rank(written)?;
        if let Some(reviewer) = reviewer.filter(|_| !written.is_empty())
            && let Err(why) = neighbourhood.judge(reviewer, &mut written)
        {
            report.unmeasured.push(format!(
                "The reviewer's near misses, which word overlap cannot judge: {why}."
            ));
            written.retain(|trial| trial.verdict.case.should_trigger);
        }
        trials.append(&mut written);
        if trials.iter().any(|trial| trial.picked.is_none()) {
            report.unmeasured.standing.push(ranking::CAVEAT.into());
        }
        Ok(trials)
    }

    /// A sentence on whether its own files and place let a real agent list the skill. A standard's
    /// report has it only for one that is not loaded.
    fn listing_verdict(&self, loader: &'static Profile) -> String {
        let fate = resolve::fate(&self.workspace.read(&self.location, loader.agent));
        let is_of_note = self.standard.is_none() || matches!(fate, Fate::NotLoaded(_));
        let agent = loader.agent.name;
        match fate.cause() {
            _ if !is_of_note || !loader.agent.is_real() => String::new(),
            Some(cause) => format!(" It is not listed by {agent}: {}.", cause.reason),
            None => format!(" Nothing in its files or its place keeps {agent} from listing it."),
        }
    }
}

/// Whether a rule's finding on the whole skill is the one that the reviewer has `judged` at a line.
fn is_placed_by(own: &Finding, judged: &Finding) -> bool {
    let is_on_the_whole = own.evidence == Evidence::Pattern && own.excerpt.is_none();
    is_on_the_whole && own.rule == judged.rule && own.severity <= judged.severity
}

/// What the rules left open, in sentences.
fn unmeasured_by_rules(profile: &Profile, outcome: &Outcome) -> Vec<String> {
    let mut sentences: Vec<String> = outcome.unmeasured.all().cloned().collect();
    let rules = profile.settings.iter().map(|setting| setting.rule);
    let ids = rules
        .filter(|rule| rule.kinds.contains(&Kind::Skill))
        .map(|rule| rule.id);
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

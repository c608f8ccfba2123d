//! Running profiles over one item.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::finding::{Excerpt, Finding, Message};
use super::fix::{self, Fix};
use super::known::Known;
use super::merge::{self, Raised};
use super::readiness::Readiness;
use super::suppress::{Allowances, SUPPRESSION_UNUSED};
use super::{Context, Evidence, HIT_LIMIT, Profile, Registry, Severity};
use crate::agent::Agent;
use crate::format;
use crate::fs::{NOT_QUOTED, paths};
use crate::output::Unmeasured;
use crate::resolve::Fate;
use crate::resolve::names::Rival;
use crate::syntax::text::{DecodeError, Locator};
use crate::workspace::{Item, Kind};

/// The severity that a project gives a rule, by its id. `None` is a rule switched off.
pub type Levels = BTreeMap<&'static str, Option<Severity>>;

/// What stays the same for every item of a run.
pub struct Engine<'a> {
    pub registry: &'a Registry,
    pub levels: &'a Levels,
    /// Findings give paths from here.
    pub cwd: &'a Path,
    /// Fingerprints take paths from here, so that they hold in any working directory and clone.
    pub project: &'a Path,
    /// The findings to leave out.
    pub known: Option<&'a Known>,
}

/// One item to check, as one agent sees it.
pub struct Subject<'a> {
    /// As the profile's agent reads it.
    pub item: &'a Item<'a>,
    pub fate: &'a Fate,
    pub profile: &'static Profile,
    pub rival: Option<&'a Rival<'a>>,
    /// The folder that findings name, which for a linked skill is its own.
    pub shown_at: &'a Path,
    /// Set for an agent that the project has not said it supports. All that matters then is whether
    /// it loses the skill, and that is a warning.
    pub is_undeclared: bool,
    /// See [`Context::passed_by`].
    pub passed_by: &'a [&'static Agent],
}

/// What checking one item gave.
#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub fixes: Fixes,
    pub unmeasured: Unmeasured,
    /// The rules that had what they need, and so could have fired.
    pub ran: Vec<&'static str>,
    /// Of those, the ones that raised nothing, silenced or not.
    pub passed: Vec<&'static str>,
    /// How many hits `allow` comments silenced.
    pub suppressed: usize,
    /// How many findings were left out as known.
    pub known: usize,
}

/// The fix of each finding that has one, by its fingerprint.
pub type Fixes = HashMap<Box<str>, Fix>;

/// A file that has hits.
struct ReportedFile<'a> {
    /// The whole path that findings give.
    shown_at: &'a Path,
    text: &'a str,
    /// The path that fingerprints take, if its skill was renamed.
    moved_from: Option<PathBuf>,
    may_quote: bool,
}

impl Engine<'_> {
    /// Checks one item for each of its `views`. A cause that several have gives one finding,
    /// under the rule of the first.
    pub fn check(&self, views: &[Subject<'_>]) -> Outcome {
        let mut outcome = Outcome::default();
        let Some(first) = views.first() else {
            return outcome;
        };
        let mut raised = Vec::new();
        for (index, view) in views.iter().enumerate() {
            merge::add_view(
                &mut raised,
                self.run_rules(view, &views[..index], &mut outcome),
            );
        }
        let mut allowances = Allowances::of(first.item, self.registry);
        let count = raised.len();
        raised.retain(|one| !is_allowed(one, &mut allowances));
        outcome.suppressed = count - raised.len();
        raised.extend(unused_allowances(
            first.profile,
            &mut allowances,
            &outcome.ran,
        ));
        for (folder, cause) in &first.item.bundle().unlisted {
            let folder = self.show(&first.shown_at.join(folder));
            outcome
                .unmeasured
                .push(format!("{folder} could not be searched: {cause}."));
        }
        let item = first.item;
        if let Some(DecodeError::Unreadable(cause)) = &item.body.decode_error
            && !item.kind().is_markdown()
            && !raised.is_empty()
            && item.workspace.is_file(&item.location.file)
        {
            let file = self.show(&item.location.path());
            outcome
                .unmeasured
                .unread(format!("{file} cannot be read: {cause}."));
        }
        let may_quote = raised.is_empty() || item.may_quote(first.shown_at);

        fix::settle(
            item,
            raised.iter_mut().filter_map(|one| one.hit.fix.as_mut()),
        );

        let mut by_file: BTreeMap<PathBuf, Vec<Raised>> = BTreeMap::new();
        for one in raised {
            by_file.entry(one.hit.file.clone()).or_default().push(one);
        }
        for (path, in_file) in by_file {
            let document = item.document(&path);
            let is_elsewhere = path.is_absolute();
            let other_text = is_elsewhere.then(|| item.workspace.text(&path));
            let shown_at = first.shown_at.join(&path);
            let file = ReportedFile {
                text: document
                    .map(|document| &*document.text)
                    .or(other_text.as_deref())
                    .unwrap_or_default(),
                moved_from: self.known.and_then(|known| match item.kind() {
                    Kind::Skill => known.moved(first.shown_at, &item.body.path, &path),
                    _ => known.moved_with_plugin(&shown_at),
                }),
                may_quote: may_quote && (!is_elsewhere || item.files().may_quote(&path)),
                shown_at: &shown_at,
            };
            self.add_findings(&file, in_file, &mut outcome);
        }
        outcome
    }

    /// The hits of every rule that is on, has what it needs, and can add to the `earlier` views.
    fn run_rules(
        &self,
        subject: &Subject<'_>,
        earlier: &[Subject<'_>],
        outcome: &mut Outcome,
    ) -> Vec<Raised> {
        let Subject {
            item,
            fate,
            profile,
            rival,
            shown_at,
            is_undeclared,
            passed_by,
        } = *subject;
        if is_undeclared && !matches!(fate, Fate::NotLoaded(_)) && rival.is_none() {
            return Vec::new();
        }
        let context = Context {
            item,
            body: &item.body,
            profile,
            agent: profile.agent,
            fate,
            rival,
            passed_by,
            cwd: self.cwd,
        };
        let readiness = Readiness::new(item, fate);
        let is_second_look = earlier
            .iter()
            .any(|view| std::ptr::eq(view.item.location, item.location));
        let mut raised = Vec::new();
        outcome.ran.reserve(profile.settings.len());
        outcome.passed.reserve(profile.settings.len());
        for setting in profile
            .settings
            .iter()
            .filter(|setting| setting.rule.kinds.contains(&item.kind()))
        {
            let id = setting.rule.id;
            let is_off = self.levels.get(id) == Some(&None);
            // A rule that is the same for every agent runs once, and never for an undeclared one.
            let has_run = is_second_look && outcome.ran.contains(&id);
            let is_wanted = setting.is_per_agent || !(is_undeclared || has_run);
            if is_off || !is_wanted || !readiness.allows(setting.rule.needs) {
                continue;
            }
            let mut hits = (setting.check)(&context);
            outcome.ran.push(id);
            if hits.is_empty() {
                outcome.passed.push(id);
            } else if hits.len() > HIT_LIMIT {
                hits.truncate(HIT_LIMIT);
                let (shown, limit) = (self.show(shown_at), format::count(HIT_LIMIT, "finding"));
                outcome
                    .unmeasured
                    .unread(format!("{shown}: `{id}` past its first {limit}."));
            }
            for hit in hits
                .into_iter()
                .filter(|hit| !is_undeclared || hit.is_loss())
            {
                raised.push(Raised::new(setting, profile, hit.warning_if(is_undeclared)));
            }
        }
        if !is_undeclared {
            for reason in readiness.left_out() {
                outcome
                    .unmeasured
                    .push(format!("{}: {reason}.", self.show(shown_at)));
            }
        }
        raised
    }

    /// Gives each hit in one file its line, its excerpt and its fingerprint.
    fn add_findings(
        &self,
        file: &ReportedFile<'_>,
        mut in_file: Vec<Raised>,
        outcome: &mut Outcome,
    ) {
        let path: Arc<str> = self.show(file.shown_at).into();
        let stored_path = file.moved_from.as_deref().unwrap_or(file.shown_at);
        let stored_path = paths::show_from(stored_path, self.project);
        let mut repeats: HashMap<String, usize> = HashMap::new();
        let mut locator = Locator::new(file.text);

        in_file.sort_by_key(|raised| raised.hit.span.start);
        for raised in &mut in_file {
            let configured = self.levels.get(raised.setting.rule.id).copied().flatten();
            raised.severity = configured.unwrap_or(raised.severity);
        }
        let are_known = self.are_known(file, &stored_path, &in_file);
        for (raised, is_known) in in_file.into_iter().zip(are_known) {
            let digest = digest(&raised, &stored_path, file.text);
            let repeat = repeats.entry(digest.clone()).or_default();
            *repeat += 1;
            if is_known {
                outcome.known += 1;
                continue;
            }
            let Raised {
                setting,
                profile,
                severity,
                hit,
                ..
            } = raised;
            let rule = setting.rule;
            let (line, column) = locator.locate(hit.span.start);
            let (end_line, end_column) = locator.locate_end(&hit.span);
            let mut finding = Finding {
                rule: rule.id,
                severity,
                evidence: if hit.is_guess {
                    Evidence::Pattern
                } else {
                    rule.evidence
                },
                path: path.clone(),
                line,
                column,
                end_line,
                end_column,
                message: Message::new(&hit.sentence(), rule, profile),
                fix: hit.remedy,
                fixable: false,
                profile: profile.name,
                fingerprint: format!("{digest}:{repeat}").into(),
                excerpt: Excerpt::of(file.text, &hit.span),
            };
            if !file.may_quote {
                finding.message.text = format!("{} ({NOT_QUOTED})", rule.summary).into();
                finding.fix = "Lint the real path, or remove the link, to see the details.".into();
                finding.excerpt = None;
            }
            if let Some(fix) = hit.fix {
                finding.fixable = fix.is_safe;
                outcome.fixes.insert(finding.fingerprint.clone(), fix);
            }
            outcome.findings.push(finding);
        }
    }

    /// Whether each hit is known, under its file's `stored_path` or another spelling of that.
    fn are_known(
        &self,
        file: &ReportedFile<'_>,
        stored_path: &str,
        in_file: &[Raised],
    ) -> Vec<bool> {
        let mut are_known = vec![false; in_file.len()];
        let Some(known) = self.known.filter(|known| !known.is_empty()) else {
            return are_known;
        };
        let spellings = known.spellings_of(file.shown_at).iter().map(String::as_str);
        for path in spellings.chain([stored_path]) {
            let digests: Vec<String> = in_file
                .iter()
                .map(|raised| digest(raised, path, file.text))
                .collect();
            let severities = in_file.iter().map(|raised| raised.severity);
            let findings: Vec<(&str, Severity)> =
                digests.iter().map(String::as_str).zip(severities).collect();
            for (is_known, is_covered) in are_known.iter_mut().zip(known.cover(&findings)) {
                *is_known |= is_covered;
            }
        }
        are_known
    }

    fn show(&self, path: &Path) -> String {
        paths::show_from(path, self.cwd)
    }
}

/// Every comment that covers the hit counts as used.
fn is_allowed(raised: &Raised, allowances: &mut Allowances<'_>) -> bool {
    let mut is_silenced = allowances.silence(raised.setting.rule.id, &raised.hit);
    for rule in &raised.other_rules {
        is_silenced |= allowances.silence(rule, &raised.hit);
    }
    is_silenced
}

/// A hit for each `allow` comment that the rules which `ran` had no use for.
fn unused_allowances(
    profile: &'static Profile,
    allowances: &mut Allowances<'_>,
    ran: &[&str],
) -> Vec<Raised> {
    let own_id = SUPPRESSION_UNUSED.id;
    let mut raised = Vec::new();
    if let Some(setting) = profile.setting(&SUPPRESSION_UNUSED)
        && ran.contains(&own_id)
    {
        for hit in allowances.unused(|id| id != own_id && ran.contains(&id)) {
            if !allowances.silence(own_id, &hit) {
                raised.push(Raised::new(setting, profile, hit));
            }
        }
    }
    raised
}

/// A fingerprint, less the number that tells repeats of one fault apart. Baselines store it, so
/// the recipe can never change. `path` is from the top of the project.
fn digest(Raised { setting, hit, .. }: &Raised, path: &str, source: &str) -> String {
    let excerpt = Excerpt::of(source, &hit.span);
    let marked = excerpt.as_ref().map_or("", |excerpt| excerpt.marked());
    format::digest(&[
        setting.rule.id,
        path,
        hit.subject.as_deref().unwrap_or(marked.trim()),
    ])
}

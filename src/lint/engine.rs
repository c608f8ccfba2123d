//! Running one profile over one skill.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::finding::{Excerpt, Finding, Message};
use super::profile::{Profile, Setting};
use super::prose;
use super::rule::{Context, Evidence, HIT_LIMIT, Hit, Needs, Rival, Severity};
use super::suppress::{Allowances, SUPPRESSION_UNUSED};
use crate::edit::Edit;
use crate::scope::Scope;
use crate::skill::Skill;
use crate::skill::text::Locator;
use crate::{paths, words};

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    /// By the fingerprint of the finding: the real file, and the edits that mend it.
    pub repairs: Vec<(Box<str>, PathBuf, Vec<Edit>)>,
    pub unmeasured: Vec<String>,
    /// The rules that had what they need, and so would have fired.
    pub ran: Vec<&'static str>,
    /// Of those, the ones that raised nothing, silenced or not.
    pub passed: Vec<&'static str>,
    pub suppressed: usize,
}

impl Outcome {
    pub fn merge(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.findings.sort_by(|a, b| a.fingerprint.cmp(&b.fingerprint).then(b.severity.cmp(&a.severity)));
        self.findings.dedup_by(|a, b| a.fingerprint == b.fingerprint);
        self.repairs.extend(other.repairs);
        self.unmeasured.extend(other.unmeasured);
        self.suppressed = self.suppressed.max(other.suppressed);
    }
}

pub struct Engine<'a> {
    pub scope: &'a Scope,
    /// See [`Scope::project`].
    pub project: &'a Path,
}

impl Engine<'_> {
    /// `shown_at` is the folder that findings name, which for a linked skill is its own.
    pub fn check(
        &self,
        skill: &Skill<'_>,
        profile: &'static Profile,
        rival: Option<&Rival>,
        shown_at: &Path,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        let mut allowances = Allowances::of(skill);
        let mut all: Vec<(&Setting, Hit)> = Vec::new();
        let shown = || self.scope.show(shown_at);
        let mut readiness = Readiness::new(skill, profile);
        for setting in profile.settings().filter(|it| self.scope.config.levels.get(it.rule.id) != Some(&None))
        {
            let rule = setting.rule;
            if !readiness.allows(rule.needs) {
                continue;
            }
            let mut hits = (rule.check)(&Context {
                skill,
                body: &skill.body,
                profile,
                parameter: setting.parameter,
                rival,
            });
            if hits.len() > HIT_LIMIT {
                hits.truncate(HIT_LIMIT);
                outcome.unmeasured.push(format!(
                    "{}: `{}` past its first {}.",
                    shown(),
                    rule.id,
                    words::count(HIT_LIMIT, "finding")
                ));
            }
            let raised = hits.len();
            hits.retain(|hit| !allowances.silence(rule.id, hit));
            outcome.suppressed += raised - hits.len();
            outcome.ran.push(rule.id);
            outcome.passed.extend((raised == 0).then_some(rule.id));
            all.extend(hits.into_iter().map(|hit| (setting, hit)));
        }
        if let Some(setting) =
            profile.setting(&SUPPRESSION_UNUSED).filter(|_| outcome.ran.contains(&SUPPRESSION_UNUSED.id))
        {
            let mut unused = allowances.unused(|id| id != SUPPRESSION_UNUSED.id && outcome.ran.contains(&id));
            unused.retain(|hit| !allowances.silence(SUPPRESSION_UNUSED.id, hit));
            all.extend(unused.into_iter().map(|hit| (setting, hit)));
        }
        outcome.unmeasured.extend(readiness.left_out().map(|what| format!("{}: {what}.", shown())));
        let unlisted = skill.bundle().unlisted.iter();
        outcome.unmeasured.extend(unlisted.map(|(path, cause)| {
            format!("{} could not be searched: {cause}.", self.scope.show(&shown_at.join(path)))
        }));

        all.sort_by(|(_, a), (_, b)| (&a.file, a.span.start).cmp(&(&b.file, b.span.start)));
        for in_file in all.chunk_by_mut(|(_, a), (_, b)| a.file == b.file) {
            self.locate(skill, profile, shown_at, in_file, &mut outcome);
        }
        outcome
    }

    fn locate(
        &self,
        skill: &Skill<'_>,
        profile: &'static Profile,
        shown_at: &Path,
        in_file: &mut [(&Setting, Hit)],
        outcome: &mut Outcome,
    ) {
        let Some(file) = in_file.first().map(|(_, hit)| hit.file.clone()) else { return };
        let document = skill.document(&file);
        let source = document.map_or("", |document| &document.text);
        let path: Arc<str> = self.scope.show(&shown_at.join(&file)).into();
        let stored_path = paths::show_from(&shown_at.join(&file), self.project);
        let mut locator = Locator::new(source);
        let mut repeats: HashMap<String, usize> = HashMap::new();
        for (setting, hit) in in_file {
            let rule = setting.rule;
            let (line, column) = locator.locate(hit.span.start);
            let excerpt = Excerpt::of(source, &hit.span);
            let marked = excerpt.as_ref().map_or("", |excerpt| excerpt.marked());
            let identity =
                words::digest(&[rule.id, &stored_path, hit.subject.as_deref().unwrap_or(marked.trim())]);
            let repeat = repeats.entry(identity.clone()).and_modify(|seen| *seen += 1).or_insert(1);
            let fingerprint: Box<str> = format!("{identity}:{repeat}").into();
            // Text that was not UTF-8 cannot be written back as it was.
            let fixable = !hit.edits.is_empty() && document.is_some_and(|document| document.flaw.is_none());
            if fixable {
                outcome.repairs.push((
                    fingerprint.clone(),
                    skill.folder().join(&file),
                    std::mem::take(&mut hit.edits),
                ));
            }
            let configured: Option<Severity> = self.scope.config.levels.get(rule.id).copied().flatten();
            outcome.findings.push(Finding {
                rule: rule.id,
                severity: configured.unwrap_or(setting.severity.min(hit.at_most)),
                evidence: if hit.is_guess { Evidence::Pattern } else { rule.evidence },
                path: path.clone(),
                line,
                column,
                end_column: column + marked.chars().count(),
                message: Message {
                    text: hit.message.as_str().into(),
                    standard: profile.is_own_rule(rule).then_some(profile),
                },
                fix: std::mem::replace(&mut hit.remedy, Cow::Borrowed("")),
                fixable,
                profile: profile.name,
                fingerprint,
                excerpt,
            });
        }
    }
}

/// Which kinds of rule a skill is in a state to be judged by.
struct Readiness<'a> {
    skill: &'a Skill<'a>,
    only_placement: bool,
    english_description: Option<bool>,
    english_body: Option<bool>,
}

impl<'a> Readiness<'a> {
    fn new(skill: &'a Skill<'a>, profile: &Profile) -> Self {
        Self {
            skill,
            only_placement: !skill.site.is_skill_to(profile.reader),
            english_description: None,
            english_body: None,
        }
    }

    fn allows(&mut self, needs: Needs) -> bool {
        let body = &self.skill.body;
        match needs {
            Needs::Nothing => true,
            Needs::Folder => !self.only_placement,
            Needs::Text => self.allows(Needs::Folder) && body.is_legible(),
            Needs::Fields => {
                self.allows(Needs::Text) && body.front.is_read() && body.front.early_closer.is_none()
            }
            Needs::EnglishDescription => {
                let description = self.skill.field("description").filter(|_| self.allows(Needs::Fields));
                description.is_some_and(|text| {
                    *self.english_description.get_or_insert_with(|| prose::is_english(text))
                })
            }
            Needs::EnglishBody => {
                self.allows(Needs::Text)
                    && *self.english_body.get_or_insert_with(|| prose::is_english_body(body))
            }
        }
    }

    fn left_out(&self) -> impl Iterator<Item = &'static str> {
        [
            (
                self.only_placement && !self.skill.site.is_misnamed(),
                "it is inside another skill, so it was taken for an example",
            ),
            (
                self.english_description == Some(false),
                "the description is not in English, so word lists did not judge it",
            ),
            (self.english_body == Some(false), "the body is not in English, so word lists did not judge it"),
        ]
        .into_iter()
        .filter_map(|(applies, what)| applies.then_some(what))
    }
}

//! The errors and warnings that are known under one root, so that none is told twice or late.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::survey::Survey;
use crate::check::suppress::SUPPRESSION_UNUSED;
use crate::check::{Finding, Severity};
use crate::format;
use crate::fs::paths;
use crate::hook::body::identity;

/// Each by its fingerprint.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Faults(BTreeMap<Box<str>, Fault>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Fault {
    origin: Origin,
    severity: Severity,
    rule: String,
    /// With links resolved.
    file: PathBuf,
    line: usize,
    /// A digest, so that the state holds none of the project's text.
    message: String,
    /// Whether the latest check of its file raised it. An older fault stays known while a stash,
    /// another branch or a worse fault hides it.
    stands: bool,
    /// Whether a check of its skill alone has raised it.
    shows_alone: bool,
}

/// Whose doing a fault is.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// It was there before, or is another's.
    Older,
    /// A call that was running at this time, such as a subagent's, may yet turn out to be its cause.
    Unclaimed(SystemTime),
    Told,
}

/// How a check differs from what was known.
pub struct Difference {
    pub new: Vec<Finding>,
    /// The fingerprints of the older faults that have gone from files which are still there.
    pub mended: Vec<Box<str>>,
}

impl Faults {
    /// Whether a check of some skills alone tells all about them. It does not see a fault that
    /// rests on a rival or a manifest, nor what an `allow` comment for one is good for.
    pub fn are_settled_by(&self, survey: &Survey) -> bool {
        let raised = fingerprints(survey);
        let has_unseen = self.0.iter().any(|(fingerprint, fault)| {
            fault.stands
                && !fault.shows_alone
                && fault.was_checked(survey)
                && !raised.contains(&**fingerprint)
        });
        let is_doubtful = |finding: &Finding| {
            finding.rule == SUPPRESSION_UNUSED.id && !self.0.contains_key(&finding.fingerprint)
        };
        !has_unseen && !survey.findings.iter().any(is_doubtful)
    }

    /// Makes new again each unclaimed fault that came after a call `started`, in a file that the
    /// call `may_affect`. Gives their fingerprints.
    pub fn claim(
        &mut self,
        started: SystemTime,
        may_affect: impl Fn(&Path) -> bool,
    ) -> HashSet<Box<str>> {
        let claimed = self.0.extract_if(.., |_, fault| {
            matches!(fault.origin, Origin::Unclaimed(at) if at >= started)
                && may_affect(&fault.file)
        });
        claimed.map(|(fingerprint, _)| fingerprint).collect()
    }

    /// Takes in a check. What is new is not recorded yet: see [`Faults::add`].
    pub fn compare(&mut self, survey: &Survey) -> Difference {
        let raised = fingerprints(survey);
        let (mut mended, mut homeless) = (Vec::new(), Vec::new());
        for (fingerprint, fault) in &mut self.0 {
            if fault.stands && fault.was_checked(survey) && !raised.contains(&**fingerprint) {
                fault.stands = false;
                if !fault.file.exists() {
                    homeless.push(fault.clone());
                } else if fault.origin == Origin::Older {
                    mended.push(fingerprint.clone());
                }
            }
        }
        self.0
            .retain(|_, fault| fault.stands || fault.origin == Origin::Older);

        let mut new = Vec::new();
        for finding in &survey.findings {
            match self.0.get_mut(&finding.fingerprint) {
                Some(fault) if fault.severity >= finding.severity => {
                    fault.stands = true;
                    fault.line = finding.line;
                    fault.shows_alone |= survey.only.is_some();
                }
                _ => match homeless.iter().position(|fault| fault.moved_to(finding)) {
                    Some(at) => self.add(finding, homeless.swap_remove(at).origin, survey),
                    None => new.push(finding.clone()),
                },
            }
        }
        Difference { new, mended }
    }

    pub fn add(&mut self, finding: &Finding, origin: Origin, survey: &Survey) {
        let fault = Fault {
            origin,
            severity: finding.severity,
            rule: finding.rule.to_owned(),
            file: paths::show(file_of(finding, &survey.root)).into(),
            line: finding.line,
            message: message_of(finding),
            stands: true,
            shows_alone: survey.only.is_some(),
        };
        self.0.insert(finding.fingerprint.clone(), fault);
    }

    /// From now on those that were told are older faults, and so stay known while they are away.
    pub fn keep_told(&mut self) {
        for fault in self.0.values_mut() {
            if fault.origin == Origin::Told {
                fault.origin = Origin::Older;
            }
        }
    }

    /// From now on these are new if they come back.
    pub fn forget(&mut self, fingerprints: &[Box<str>]) {
        for fingerprint in fingerprints {
            self.0.remove(fingerprint);
        }
    }

    pub fn latest_unclaimed(&self) -> Option<SystemTime> {
        let times = self.0.values().filter_map(|fault| match fault.origin {
            Origin::Unclaimed(at) => Some(at),
            Origin::Older | Origin::Told => None,
        });
        times.max()
    }
}

impl Fault {
    fn was_checked(&self, survey: &Survey) -> bool {
        let only = survey.only.as_ref();
        only.is_none_or(|folders| folders.iter().any(|folder| self.file.starts_with(folder)))
    }

    /// Whether `finding` is this fault, whose file is gone, at a new path. A message may hold a path.
    fn moved_to(&self, finding: &Finding) -> bool {
        let is_same_place = || {
            self.line == finding.line
                && self.file.file_name() == Path::new(&*finding.path).file_name()
        };
        self.rule == finding.rule
            && self.severity >= finding.severity
            && (self.message == message_of(finding) || is_same_place())
    }
}

/// The file of a finding under `root`, with links resolved.
pub fn file_of(finding: &Finding, root: &Path) -> PathBuf {
    identity(&paths::join(root, Path::new(&*finding.path)))
}

fn message_of(finding: &Finding) -> String {
    format::digest(&[&finding.message.to_string()])
}

fn fingerprints(survey: &Survey) -> HashSet<&str> {
    let findings = survey.findings.iter();
    findings.map(|finding| &*finding.fingerprint).collect()
}

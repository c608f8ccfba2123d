//! Choosing the fixes to make: all that are offered, less those that would leave a new fault.

mod overlay;
pub mod patch;
pub mod record;
pub mod write;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::overlay::{Changed, Obstacle, Overlay, Pass};
use crate::check::known::{Known, digest_in};
use crate::check::{Finding, Profile, Severity};
use crate::exit::Answer;
use crate::format;
use crate::fs::{Files, paths};
use crate::runner::{Results, Runner};
use crate::scope::Scope;

/// One fix can uncover another: a BOM, then blank lines, then a value to quote, then a cut one.
const MOST_PASSES: usize = 16;
/// How often a set of fixes is tried again, each time without those that were blamed.
const MOST_TRIALS: usize = 64;
const CHANGED_SINCE: &str = "changed while it was being fixed; run the fix again";

/// Works the fixes out, and writes nothing.
pub struct Planner<'a> {
    pub scope: &'a Scope,
    pub profile: Option<&'static Profile>,
    /// The findings that are neither reported nor fixed.
    pub known: &'a Known,
    pub takes_unsafe: bool,
}

/// What `--fix` is to do.
pub struct Plan {
    /// By where each file is to be, with links resolved.
    files: BTreeMap<PathBuf, Changed>,
    pub withheld: Withheld,
}

/// Why a finding's fix is not made, by the digest in its fingerprint.
pub type Withheld = HashMap<Box<str>, String>;

/// One version of the project, with what is found in it.
#[derive(Clone)]
struct Version {
    overlay: Overlay,
    results: Arc<Results>,
}

impl Planner<'_> {
    pub fn plan(&self) -> Answer<Plan> {
        let mut version = self.check(Overlay::new(self.scope.files.clone()))?;
        let mut withheld = Withheld::new();
        // Going on until nothing changes is what leaves a second run nothing to do.
        for _ in 0..MOST_PASSES {
            withheld.clear();
            match self.improve(&version, &mut withheld)? {
                Some(better) => version = better,
                None => break,
            }
        }
        let mut files = version.overlay.changed;
        files.retain(|path, file| {
            *path != file.origin || file.before != file.after || file.gains_execute_bit
        });
        Ok(Plan { files, withheld })
    }

    fn check(&self, overlay: Overlay) -> Answer<Version> {
        let selection = self.scope.select_in(Arc::new(overlay.clone()))?;
        let (configs, workspace) = (&selection.configs, &selection.workspace);
        let results = Runner::new(self.scope, configs, workspace, self.profile, self.known).run();
        Ok(Version {
            overlay,
            results: Arc::new(results),
        })
    }

    /// The version with as many fixes as leave no new fault. `None` if there is none to make.
    fn improve(&self, start: &Version, withheld: &mut Withheld) -> Answer<Option<Version>> {
        // By each new fault, the fix that was last blamed for it.
        let mut blamed_for: HashMap<Box<str>, Box<str>> = HashMap::new();
        // Those that were left out in vain. Each gets one more trial, once the rest is sound.
        let mut in_vain: Vec<Box<str>> = Vec::new();
        let mut retried = HashSet::new();
        for _ in 0..MOST_TRIALS {
            let (end, mended) = self.make_all(start, withheld)?;
            let faults = self.new_faults(start, &end);
            if faults.is_empty() {
                in_vain.retain(|digest| retried.insert(digest.clone()));
                if in_vain.is_empty() {
                    return Ok((!mended.is_empty()).then_some(end));
                }
                blamed_for.clear();
                for digest in in_vain.drain(..) {
                    withheld.remove(&digest);
                }
            }
            for fault in faults {
                let Some(blamed) = self.likeliest_cause(&fault, &mended) else {
                    continue;
                };
                let digest: Box<str> = digest_in(&blamed.fingerprint).into();
                let reason = format!("it would leave a new `{}` in {}", fault.rule, fault.path);
                withheld.entry(digest.clone()).or_insert(reason);
                let earlier = blamed_for.insert(fault.fingerprint, digest.clone());
                in_vain.extend(earlier.filter(|earlier| *earlier != digest));
            }
        }
        for fingerprint in start.results.fixes.keys() {
            let reason = "too many fixes here leave a new fault; give a narrower path".to_owned();
            withheld
                .entry(digest_in(fingerprint).into())
                .or_insert(reason);
        }
        Ok(None)
    }

    /// Makes every fix that is not withheld, and those that they uncover. Gives their findings too.
    fn make_all(
        &self,
        start: &Version,
        withheld: &mut Withheld,
    ) -> Answer<(Version, Vec<Finding>)> {
        let (mut version, mut mended) = (start.clone(), Vec::new());
        for _ in 0..MOST_PASSES {
            let (mut pass, mended_before) = (Pass::default(), mended.len());
            for finding in &version.results.findings {
                let digest = digest_in(&finding.fingerprint);
                let offered = version.results.fixes.get(&finding.fingerprint);
                let Some(fix) = offered.filter(|fix| fix.is_safe || self.takes_unsafe) else {
                    continue;
                };
                if withheld.contains_key(digest) {
                    continue;
                }
                match version.overlay.add(fix, &mut pass) {
                    Ok(()) => mended.push(finding.clone()),
                    Err(Obstacle::Overlap) => {}
                    Err(Obstacle::Stale(file)) => {
                        let reason = format!("{} {CHANGED_SINCE}", self.scope.show(&file));
                        withheld.insert(digest.into(), reason);
                    }
                }
            }
            if mended.len() == mended_before {
                break;
            }
            version.overlay.apply(pass);
            version = self.check(version.overlay)?;
        }
        Ok((version, mended))
    }

    /// The errors and warnings of `end` that `start` did not have. A fix can change the text that
    /// another finding is known by, or move its file, so one with the same words is old too.
    fn new_faults(&self, start: &Version, end: &Version) -> Vec<Finding> {
        let (mut by_fingerprint, mut by_words) = (Known::default(), Known::default());
        let mut faults = end.results.findings.clone();
        faults.retain(|finding| finding.severity > Severity::Note);
        for finding in &start.results.findings {
            by_fingerprint.add(&finding.fingerprint, finding.severity);
            by_words.add(&self.words_of(finding, start), finding.severity);
        }
        let mut faults = by_fingerprint.less_known(faults);
        for fault in &mut faults {
            fault.fingerprint = self.words_of(fault, end).into();
        }
        by_words.less_known(faults)
    }

    /// A digest of what a finding says, and of where its file is on the disk.
    fn words_of(&self, finding: &Finding, version: &Version) -> String {
        let file = paths::show(version.overlay.origin(&self.file_of(finding)));
        format::digest(&[finding.rule, &file, &finding.message.text])
    }

    /// Of the `mended` findings, the one whose fix most likely brought a `fault`: in the nearest
    /// file, on its line, or else the highest, since frontmatter bears on all that is below it.
    fn likeliest_cause<'m>(&self, fault: &Finding, mended: &'m [Finding]) -> Option<&'m Finding> {
        mended.iter().min_by_key(|finding| {
            let names = finding.path.split('/').zip(fault.path.split('/'));
            let shared = names.take_while(|(one, other)| one == other).count();
            let is_in_its_file = self.is_one_file(finding, fault);
            let is_on_its_line = is_in_its_file && finding.line == fault.line;
            (
                !is_in_its_file,
                Reverse(shared),
                !is_on_its_line,
                finding.line,
            )
        })
    }

    /// Through a link, a plugin and a project may report one file under two paths.
    fn is_one_file(&self, one: &Finding, other: &Finding) -> bool {
        let real = |finding: &Finding| self.scope.files.real_path(&self.file_of(finding)).ok();
        let has_one_name = one.path.rsplit('/').next() == other.path.rsplit('/').next();
        one.path == other.path
            || (has_one_name && real(one).is_some_and(|file| Some(file) == real(other)))
    }

    fn file_of(&self, finding: &Finding) -> PathBuf {
        paths::join(&self.scope.cwd, Path::new(&*finding.path))
    }
}

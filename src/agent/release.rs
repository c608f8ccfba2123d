//! Which version of a client is installed, and what is known to differ in older ones.

use std::cmp::Ordering;
use std::path::Path;

use super::setup::Scope;
use super::{CauseKind, Client};
use crate::fs::{Disk, Files, paths};
use crate::machine::Machine;

/// How far above a program its package's `package.json` may be. Codex's lies deepest.
const PACKAGE_DEPTH: usize = 5;

/// Something that older versions of a client did otherwise.
pub struct Change {
    /// The newest version that was seen to do so.
    pub last_old: &'static str,
    /// The oldest that was seen not to. Those between were not recorded.
    pub first_new: &'static str,
    /// What the older ones do, as a predicate.
    pub before: &'static str,
    /// Whether the answer for such a version takes that into account.
    pub is_followed: bool,
    pub affects: fn(&Judged<'_>) -> bool,
}

/// One skill with a verdict, for a [`Change`] to say whether it affects that.
pub struct Judged<'a> {
    pub body: &'a Path,
    /// The folder that the agent found it in.
    pub origin: &'a Path,
    pub scope: Scope,
    pub is_offered: bool,
    pub cause: Option<CauseKind>,
    /// The model that the listing is for, if one is named.
    pub model: Option<&'a str>,
}

impl Change {
    /// Whether `version` is known to have the old behaviour.
    pub fn holds_for(&self, version: &str) -> bool {
        compare(version, self.last_old).is_le()
    }

    pub fn may_hold_for(&self, version: &str) -> bool {
        compare(version, self.first_new).is_lt()
    }
}

/// For [`Change::affects`]: the skills that lost something to the listing's budget.
pub fn is_past_budget(skill: &Judged<'_>) -> bool {
    skill.cause == Some(CauseKind::Budget)
}

/// By number, with a pre-release before its release. What is no version compares as text.
pub fn compare(a: &str, b: &str) -> Ordering {
    match (numbers(a), numbers(b)) {
        (Some(first), Some(second)) => {
            (first, !a.contains('-'), a).cmp(&(second, !b.contains('-'), b))
        }
        _ => a.cmp(b),
    }
}

fn numbers(version: &str) -> Option<[u64; 3]> {
    let parts = version.split(['-', '+']).next()?.split('.');
    let numbers: Option<Vec<u64>> = parts.map(|part| part.parse().ok()).collect();
    numbers?.try_into().ok()
}

/// The three numbers that `text` starts with. Packages add a platform after them.
pub fn plain(text: &str) -> Option<String> {
    let [major, minor, patch] = numbers(text.split('_').next()?)?;
    Some(format!("{major}.{minor}.{patch}"))
}

impl Client {
    /// The version of the program on `PATH`, as far as the files around it tell.
    pub fn installed_version(&self, machine: &Machine) -> Option<String> {
        let found = machine.find_program(self.program)?;
        let real = Disk.real_path(&found).ok()?;
        let mut packages = real.ancestors().skip(1).take(PACKAGE_DEPTH);
        let own = packages
            .find_map(|folder| self.version_of_package(folder))
            .or_else(|| self.version_in_path(&real))
            .or_else(|| self.version_beside_shim(found.parent()?));
        let updated = self.updates.and_then(|updates| updates(machine));
        own.into_iter().chain(updated).max_by(|a, b| compare(a, b))
    }

    /// The program may be in the package, or in that of its platform, such as `codex-linux-x64`.
    fn version_of_package(&self, folder: &Path) -> Option<String> {
        let bytes = Disk.read(&folder.join("package.json")).ok()?;
        let package: serde_json::Value = serde_json::from_slice(&bytes).ok()?;
        let name = package["name"].as_str()?;
        let stem = self.package.trim_end_matches("-ai");
        let is_of_platform = ["linux", "darwin", "win"]
            .iter()
            .any(|platform| name.starts_with(&format!("{stem}-{platform}")));
        plain(package["version"].as_str()?).filter(|_| name == self.package || is_of_platform)
    }

    /// Native installers and Homebrew keep `claude/versions/2.1.0` or `Cellar/gemini-cli/0.9.0`.
    /// The version of whatever else is on the path, such as Node's, does not count.
    fn version_in_path(&self, real: &Path) -> Option<String> {
        real.ancestors().find_map(|path| {
            let version = plain(&paths::last_name(path))?;
            let mut above = path.ancestors().skip(1).map(paths::last_name);
            let fillers = ["versions", "releases", "standalone", "packages"];
            let owner = above.find(|name| !fillers.contains(&name.as_str()))?;
            owner.contains(self.program).then_some(version)
        })
    }

    /// Where npm writes a script and no link, as on Windows, or in a project's `.bin`.
    fn version_beside_shim(&self, folder: &Path) -> Option<String> {
        let modules = match folder.parent() {
            Some(modules) if folder.ends_with(".bin") => modules.to_owned(),
            _ => folder.join("node_modules"),
        };
        self.version_of_package(&modules.join(self.package))
    }
}

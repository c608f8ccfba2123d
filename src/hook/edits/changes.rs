//! Which changes a call made, and so which new findings are its own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::faults::{Origin, file_of};
use super::items::WatchedItem;
use super::tool_call::Action;
use super::watch::CONFIGS;
use crate::check::Finding;
use crate::fs::paths;
use crate::hook::body::{Stamp, identity};

/// How long after a call's end its hook may start, on a busy machine.
const DELAY: Duration = Duration::from_secs(2);

/// What differs from the last look.
#[derive(Default)]
pub struct Changes {
    list: Vec<Change>,
    /// Whether another's change may show in items that it did not touch, as a removal can.
    others_reach_far: bool,
    /// Whether a config changed, which brings older faults to light whoever changed it.
    rules_changed: bool,
    /// When the last change was made that is not this call's.
    latest_of_others: Option<SystemTime>,
    /// The fingerprints of the call's faults that another call's hook met first.
    pub claimed: HashSet<Box<str>>,
}

/// One path that changed, for one item that rests on it.
struct Change {
    item: PathBuf,
    path: PathBuf,
    is_own: bool,
}

/// A call, with the earliest time at which it can have written.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    pub action: &'a Action,
    pub began: SystemTime,
}

impl<'a> Window<'a> {
    /// A call that does not say how long it took may have begun at the `last_look`.
    pub fn of(action: &'a Action, last_look: SystemTime) -> Self {
        let started = action.started().unwrap_or(last_look);
        let began = started.checked_sub(DELAY).unwrap_or(started);
        Self { action, began }
    }

    fn holds(self, path: &Path, changed_at: SystemTime) -> bool {
        match self.action {
            Action::Waited | Action::Read(_) => false,
            // A file is written with the folders above it.
            Action::Wrote(file) => file.starts_with(path) || *file == identity(path),
            Action::Ran { .. } => changed_at >= self.began,
        }
    }
}

impl Changes {
    /// From the `earlier` stamps of some items to the disk, where they are `now` these.
    /// `watched` has every path of the earlier items, and the folders on the way to them.
    pub fn between<'a>(
        earlier: impl IntoIterator<Item = &'a WatchedItem>,
        now: &[WatchedItem],
        watched: &HashSet<PathBuf>,
        window: Window<'_>,
    ) -> Self {
        let mut changes = Self::default();
        for item in earlier {
            for path in item.changed() {
                changes.add(item, &path, changed_at(&path, watched), window);
            }
        }
        for item in now {
            for path in item.files().chain(item.links.iter().cloned()) {
                if !watched.contains(&path) {
                    changes.add(item, &path, changed_at(&path, watched), window);
                }
            }
        }
        changes
    }

    /// With no earlier stamps, only the call's own changes to files that are still there show.
    pub fn at_first_sight(now: &[WatchedItem], window: Window<'_>) -> Self {
        let mut changes = Self {
            others_reach_far: true,
            ..Self::default()
        };
        for item in now {
            for path in item.files() {
                let at = Stamp::of(&path).changed_at();
                if window.holds(&path, at) {
                    changes.add(item, &path, at, window);
                }
            }
        }
        changes
    }

    fn add(&mut self, item: &WatchedItem, path: &Path, at: SystemTime, window: Window<'_>) {
        if CONFIGS.iter().any(|name| item.path.ends_with(name)) {
            self.others_reach_far = true;
            self.rules_changed = true;
            return;
        }
        let is_own = window.holds(path, at);
        if !is_own {
            self.others_reach_far |= !path.exists() || !item.path.is_dir();
            self.latest_of_others = self.latest_of_others.max(Some(at));
        }
        self.list.push(Change {
            item: item.path.clone(),
            path: path.to_owned(),
            is_own,
        });
    }

    pub fn has_own(&self) -> bool {
        self.list.iter().any(|change| change.is_own)
    }

    /// The origin of a new finding that is not the call's doing.
    pub fn origin_of_others(&self, action: &Action) -> Origin {
        match (action, self.latest_of_others) {
            (Action::Waited, _) | (_, None) => Origin::Older,
            _ if self.rules_changed => Origin::Older,
            (_, Some(at)) => Origin::Unclaimed(SystemTime::now().min(at + DELAY)),
        }
    }

    /// Whether a new `finding` under `root` is the call's doing. Where another has changed the same
    /// item, it is only if the call changed that very file, and it names nothing that the other did.
    pub fn is_own(&self, finding: &Finding, root: &Path) -> bool {
        if self.claimed.contains(&finding.fingerprint) {
            return true;
        }
        if !self.has_own() {
            return false;
        }
        let file = file_of(finding, root);
        let is_near = |change: &&Change| file.starts_with(&change.item) || change.path == file;
        let near: Vec<&Change> = self.list.iter().filter(is_near).collect();
        if near.is_empty() {
            return !self.others_reach_far;
        }
        let (own, others): (Vec<_>, Vec<_>) = near.into_iter().partition(|change| change.is_own);
        let message = finding.message.to_string();
        let is_named = |change: &&Change| message.contains(&paths::last_name(&change.path));
        others.is_empty()
            || (own.iter().any(|change| change.path == file) && !others.iter().any(is_named))
    }
}

/// A file that is gone has no time, and one that came with its folder keeps an old one. The
/// folders above tell, up to the first that was there all along.
fn changed_at(path: &Path, watched: &HashSet<PathBuf>) -> SystemTime {
    let mut latest = SystemTime::UNIX_EPOCH;
    let is_gone = !path.exists();
    for place in path.ancestors() {
        let stamp = Stamp::of(place);
        latest = latest.max(stamp.changed_at());
        if !stamp.is_absent() && (is_gone || watched.contains(place)) {
            break;
        }
    }
    latest
}

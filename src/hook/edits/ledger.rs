//! What one conversation knows of one root, and how an event brings that up to date.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::changes::{Changes, Window};
use super::faults::{Difference, Faults, Origin};
use super::items::WatchedItem;
use super::survey::Survey;
use super::tool_call::Action;
use super::watch::{Stale, Watch};
use crate::check::Finding;
use crate::exit::Answer;
use crate::fs::paths;
use crate::git::{self, Id, Repository};
use crate::hook::body::Stamp;
use crate::hook::store::Folder;
use crate::machine::Machine;

/// Read after every call.
const WATCH_FILE: &str = "watch.v1.json";
/// Read only when something has changed.
const FAULTS_FILE: &str = "faults.v1.json";

/// The state of one root, locked until it is dropped.
pub struct Ledger<'a> {
    machine: &'a Machine,
    pub root: PathBuf,
    pub folder: Folder,
    _lock: File,
    /// What the call caused.
    pub caused: Vec<Finding>,
    /// What is to be saved.
    watch: Option<Watch>,
    faults: Option<Faults>,
}

impl<'a> Ledger<'a> {
    pub fn exists(folder: &Folder) -> bool {
        folder.path.join(WATCH_FILE).exists()
    }

    pub fn open(machine: &'a Machine, root: PathBuf, folder: Folder) -> Answer<Self> {
        Ok(Self {
            _lock: folder.lock().map_err(|error| folder.unwritable(&error))?,
            machine,
            root,
            folder,
            caused: Vec::new(),
            watch: None,
            faults: None,
        })
    }

    /// Checks what has changed since the last event, and notes what the `action` caused.
    pub fn follow(&mut self, action: &Action) {
        let stored = self.folder.read(WATCH_FILE);
        let Some(mut watch) = stored.filter(Watch::is_of_this_release) else {
            return self.begin(action);
        };
        let window = Window::of(action, watch.saved_at);
        let stale = match watch.sweep(action, window.began) {
            Stale::Nothing => return,
            Stale::Folders => return self.watch = Some(watch),
            Stale::Items(indices) => Some(indices),
            Stale::Everything => None,
        };
        let Some(stored) = self.folder.read::<Faults>(FAULTS_FILE) else {
            return self.begin(action);
        };
        let alone = stale.and_then(|stale| self.check_alone(&mut watch, &stale, &stored, window));
        let Some((survey, mut changes)) = alone.or_else(|| self.check_whole(&mut watch, window))
        else {
            return;
        };
        let mut faults = stored.clone();
        if let Some(started) = action.started() {
            changes.claimed = faults.claim(started, |file| watch.may_affect(action, file));
        }
        if has_stashed(&self.root, window) {
            faults.keep_told();
        }
        let sources = || git_sources(&self.root, window);
        self.caused = record(&mut faults, &survey, &changes, action, sources);
        watch.unclaimed_at = faults.latest_unclaimed();
        self.watch = Some(watch);
        self.faults = (faults != stored).then_some(faults);
    }

    /// Starts afresh. Only the last commit can then show that a fault is new, which is enough for
    /// the file that a call wrote, and for a worktree that was made for the work.
    pub fn begin(&mut self, action: &Action) {
        let Ok((survey, watch)) = Survey::whole(self.machine, &self.root) else {
            return;
        };
        let window = Window::of(action, SystemTime::now());
        let git = || Repository::open(&self.root).ok();
        let sources = match action {
            Action::Wrote(_) => git().and_then(|git| git.head().ok()).into_iter().collect(),
            Action::Ran { .. } if self.root.join(".git").is_file() => {
                git().map_or_else(Vec::new, |git| git.sources_since(window.began))
            }
            _ => Vec::new(),
        };
        let changes = if sources.is_empty() {
            Changes::default()
        } else {
            Changes::at_first_sight(&watch.items, window)
        };
        let mut faults = Faults::default();
        self.caused = record(&mut faults, &survey, &changes, action, || sources);
        (self.watch, self.faults) = (Some(watch), Some(faults));
    }

    /// The faults go first: after a kill between the two, a check is repeated and finds nothing new.
    pub fn save(&mut self) -> io::Result<()> {
        if let Some(faults) = &self.faults {
            self.folder.write(FAULTS_FILE, faults)?;
        }
        if let Some(watch) = &mut self.watch {
            watch.saved_at = SystemTime::now();
            self.folder.write(WATCH_FILE, watch)?;
        }
        Ok(())
    }

    /// Checks the `stale` items and stamps them anew. `None` if that would not tell all.
    fn check_alone(
        &self,
        watch: &mut Watch,
        stale: &[usize],
        faults: &Faults,
        window: Window<'_>,
    ) -> Option<(Survey, Changes)> {
        let earlier: Vec<&WatchedItem> = stale.iter().map(|&index| &watch.items[index]).collect();
        let (survey, now) = Survey::alone(self.machine, &self.root, &earlier)?;
        if !faults.are_settled_by(&survey) {
            return None;
        }
        let watched = earlier.iter().flat_map(|item| item.paths()).collect();
        let changes = Changes::between(earlier.iter().copied(), &now, &watched, window);
        for (&index, item) in stale.iter().zip(now) {
            watch.items[index] = item;
        }
        Some((survey, changes))
    }

    /// `None` while `skills.toml` cannot be used. `hook status` tells of that.
    fn check_whole(&self, watch: &mut Watch, window: Window<'_>) -> Option<(Survey, Changes)> {
        let (survey, now) = Survey::whole(self.machine, &self.root).ok()?;
        let changes = Changes::between(&watch.items, &now.items, &watch.paths().collect(), window);
        *watch = now;
        Some((survey, changes))
    }
}

/// Gives each new finding its origin, and returns the call's own. What one of the commits in
/// `sources` has is older, though the call may have written its file.
fn record(
    faults: &mut Faults,
    survey: &Survey,
    changes: &Changes,
    action: &Action,
    sources: impl FnOnce() -> Vec<Id>,
) -> Vec<Finding> {
    let Difference { new, mended } = faults.compare(survey);
    if new.is_empty() {
        // A fault that has gone with a checkout or a stash is not mended.
        if !mended.is_empty() && changes.has_own() && sources().is_empty() {
            faults.forget(&mended);
        }
        return new;
    }
    let mut own = Vec::new();
    for finding in new {
        if changes.is_own(&finding, &survey.root) {
            faults.add(&finding, Origin::Older, survey);
            own.push(finding);
        } else {
            faults.add(&finding, changes.origin_of_others(action), survey);
        }
    }
    if !own.is_empty() {
        for commit in sources() {
            own = survey.less_those_of(commit, own);
        }
    }
    for finding in &own {
        faults.add(finding, Origin::Told, survey);
    }
    own
}

/// Whether `git stash` may just have put changes aside.
fn has_stashed(root: &Path, window: Window<'_>) -> bool {
    paths::checkout_root(root).is_some_and(|top| {
        let git_dir = git::common_folder(top).unwrap_or_else(|| top.join(".git"));
        Stamp::of(&git_dir.join("refs/stash")).is_after(window.began)
    })
}

/// The commits that the call may have had git take files from.
fn git_sources(root: &Path, window: Window<'_>) -> Vec<Id> {
    if matches!(window.action, Action::Ran { .. })
        && let Ok(git) = Repository::open(root)
        && git.has_run_since(window.began)
    {
        return git.sources_since(window.began);
    }
    Vec::new()
}

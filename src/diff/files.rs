//! Which files differ between the commit and the disk.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use similar::ChangeTag;

use super::report::{Both, Change, FileChange, Lines};
use crate::exit::{Answer, Refusal};
use crate::fs::{FileKind, Files};
use crate::git::{Checkout, EntryKind, Index, Snapshot};
use crate::output::Unmeasured;
use crate::powers::{self, Inventory};
use crate::runner::since::Since;
use crate::scope::{Configs, Scope};
use crate::syntax::edit;
use crate::workspace::Workspace;

/// The files of one version of a skill or a plugin, by what matches them in the other version.
pub type Holdings = BTreeMap<PathBuf, PathBuf>;

/// The two forms of the files.
pub struct Sides<'a> {
    pub scope: &'a Scope,
    pub configs: &'a Configs,
    pub workspaces: Both<&'a Workspace>,
    pub commit: &'a Snapshot,
    /// The working tree, or the later commit of a range.
    pub disk: &'a Checkout,
    pub index: Arc<Index>,
    unmeasured: Mutex<Unmeasured>,
}

impl<'a> Sides<'a> {
    pub fn new(since: &'a Since<'a>) -> Answer<Self> {
        let Since { scope, commit, .. } = *since;
        let index = scope.files.index(&commit.top())?;
        Ok(Self {
            scope,
            configs: &since.today.configs,
            workspaces: Both {
                before: &since.earlier,
                after: &since.today.workspace,
            },
            commit,
            disk: &scope.files,
            index: index.ok_or_else(|| Refusal::new("the repository is gone", "Run it again."))?,
            unmeasured: Mutex::default(),
        })
    }

    pub fn unmeasured(&self) -> MutexGuard<'_, Unmeasured> {
        self.unmeasured
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// In one order, whichever thread came first.
    pub fn into_unmeasured(self) -> Unmeasured {
        let mut noted = self.unmeasured().clone();
        noted.particular.sort();
        noted.unread.sort();
        noted
    }

    /// Notes the files whose powers are not known today. Only those that `changed` can hide a gain.
    pub fn note_unread(&self, today: &Inventory, changed: &[FileChange]) {
        let changed = changed
            .iter()
            .filter_map(|change| change.on_disk.as_deref());
        let changed: HashSet<PathBuf> = changed.map(|file| self.in_real_folder(file)).collect();
        let sentences = today.unread_sentences(&|path| self.scope.show(path));
        for ((file, _), sentence) in today.unread.iter().zip(sentences) {
            if changed.contains(&self.in_real_folder(file)) {
                self.unmeasured().unread(sentence);
            } else {
                self.unmeasured().push(sentence);
            }
        }
    }

    fn in_real_folder(&self, file: &Path) -> PathBuf {
        self.disk
            .in_real_folder(file)
            .unwrap_or_else(|| file.to_owned())
    }

    /// Notes each submodule that the change moves to a commit which is not the one on disk.
    pub fn note_unread_submodules(&self) {
        for (folder, id) in self.index.all_of_kind(EntryKind::Commit) {
            let is_asked_for =
                self.scope.extent.touches(&folder) && !self.configs.excludes(&folder);
            let has_moved = || self.commit.entry(&folder).is_none_or(|old| old.id != id);
            let is_read = || match self.disk.commit() {
                Some(head) => head.list(&folder).is_ok(),
                None => Snapshot::checked_out_at(&folder) == Some(id),
            };
            if is_asked_for && has_moved() && !is_read() {
                let cause = "the submodule changed, and its new commit is not checked out";
                self.unmeasured()
                    .unread(self.scope.unsearched(&folder, cause));
            }
        }
    }

    /// The files under `folder` but `body`, each from there. Other skills' files are left out, and
    /// so is what no commit would take, such as a log.
    pub fn files_in(&self, files: &dyn Files, folder: &Path, body: &Path) -> Vec<PathBuf> {
        let takes_all = self.is_ignored(files, &folder.join(body));
        let bundle = powers::files_in(files, folder, body, &|path| {
            takes_all || !self.is_ignored(files, path)
        });
        for (below, cause) in &bundle.unlisted {
            self.unmeasured()
                .push(self.scope.unsearched(&folder.join(below), cause));
        }
        bundle.files
    }

    /// The files that are at or under `place`.
    pub fn files_at(&self, files: &dyn Files, place: PathBuf) -> Vec<PathBuf> {
        match files.kind(&place) {
            _ if self.is_ignored(files, &place) => Vec::new(),
            Ok(FileKind::File) => vec![place],
            Ok(FileKind::Folder) if files.may_quote(&place) => {
                let inside = self.files_in(files, &place, Path::new(""));
                inside.iter().map(|file| place.join(file)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn is_ignored(&self, files: &dyn Files, path: &Path) -> bool {
        self.scope.extent.respects_gitignore && files.is_ignored(path)
    }

    pub fn changed(&self, holdings: &Both<Holdings>) -> Vec<FileChange> {
        let names: BTreeSet<&PathBuf> = holdings
            .before
            .keys()
            .chain(holdings.after.keys())
            .collect();
        let mut all: Vec<Both<Option<PathBuf>>> = names
            .into_iter()
            .map(|name| holdings.map(|side| side.get(name).cloned()))
            .collect();
        let sources = self.pair_moved(&mut all);
        let mut changes = Vec::new();
        for paths in all {
            let source = paths.after.as_ref().and_then(|file| sources.get(file));
            changes.extend(self.compare(paths).map(|change| match source {
                Some(source) => FileChange {
                    change: Change::Renamed,
                    from: Some(self.scope.show(source)),
                    lines: change.lines.and(Some(Lines::default())),
                    ..change
                },
                None => change,
            }));
        }
        changes
    }

    /// Takes out each removed file whose content an added one has, and gives it by that one's path.
    fn pair_moved(&self, all: &mut Vec<Both<Option<PathBuf>>>) -> HashMap<PathBuf, PathBuf> {
        let added = all.iter().filter(|paths| paths.before.is_none());
        let added: Vec<&PathBuf> = added.flat_map(|paths| &paths.after).collect();
        let mut gone = HashMap::new();
        for paths in all.iter().filter(|_| !added.is_empty()) {
            if let (Some(file), None) = (&paths.before, &paths.after) {
                gone.extend(content(self.commit, file).map(|bytes| (bytes, file.clone())));
            }
        }
        let mut sources = HashMap::new();
        for file in added {
            if !gone.is_empty() {
                let source = content(self.disk, file).and_then(|bytes| gone.remove(&bytes));
                sources.extend(source.map(|source| (file.clone(), source)));
            }
        }
        let moved: HashSet<&PathBuf> = sources.values().collect();
        all.retain(|paths| {
            paths
                .before
                .as_ref()
                .is_none_or(|file| !moved.contains(file))
        });
        sources
    }

    /// How one file changed, given its path on each side that has it. A move alone is no change.
    pub fn compare(&self, paths: Both<Option<PathBuf>>) -> Option<FileChange> {
        let (before, after) = (paths.before.as_deref(), paths.after.as_deref());
        let path = after.or(before)?;
        let mut executable = None;
        if let (Some(before), Some(after)) = (before, after) {
            let unedited = match self.disk.commit() {
                Some(head) => head.item(after),
                None => self.index.unedited(after),
            };
            if unedited.is_some() && unedited == self.commit.item(before) {
                return None;
            }
            let was = self.commit.is_executable(before);
            executable = self.disk.is_executable(after).filter(|&is| Some(is) != was);
        }
        let old = before.map_or(Ok(Vec::new()), |file| self.commit.read(file));
        let new = after.map_or(Ok(Vec::new()), |file| self.disk.read(file));
        let lines = match (&old, &new) {
            (Ok(old), Ok(new)) => lines_between(old, new),
            _ => None,
        };
        if let (Some(before), Some(after)) = (before, after) {
            let is_same = match (old, new, lines) {
                (_, _, Some(lines)) => lines.added + lines.removed == 0,
                (Ok(old), Ok(new), _) => old == new,
                (Err(_), Err(_), _) => self.is_same_unread(before, after),
                _ => false,
            };
            if is_same && executable.is_none() {
                return None;
            }
        }
        Some(FileChange {
            path: self.scope.show(path),
            change: Change::between(before.and(Some(path)), after),
            from: None,
            lines,
            executable,
            on_disk: after.map(Path::to_owned),
        })
    }

    /// For a file that is past the limit, or a link that leads to no file of the commit.
    fn is_same_unread(&self, before: &Path, after: &Path) -> bool {
        match self.commit.item(before) {
            Some(item) => self.disk.holds_blob(after, item.id),
            None => self.commit.entry(before) == self.index.item(after),
        }
    }
}

/// What tells a file from others, wherever it is. Line ends do not, and an empty file has nothing.
pub fn content(files: &dyn Files, file: &Path) -> Option<Vec<u8>> {
    let bytes = files.read(file).ok().filter(|bytes| !bytes.is_empty())?;
    Some(match str::from_utf8(&bytes) {
        Ok(text) => edit::fold_line_ends(text).into_owned().into_bytes(),
        Err(_) => bytes,
    })
}

/// `None` unless both are text. Line ends do not count, since a checkout may convert them.
fn lines_between(old: &[u8], new: &[u8]) -> Option<Lines> {
    let old = edit::fold_line_ends(str::from_utf8(old).ok()?);
    let new = edit::fold_line_ends(str::from_utf8(new).ok()?);
    let mut lines = Lines::default();
    if old == new {
        return Some(lines);
    }
    for change in edit::line_diff(&old, &new).iter_all_changes() {
        match change.tag() {
            ChangeTag::Insert => lines.added += 1,
            ChangeTag::Delete => lines.removed += 1,
            ChangeTag::Equal => {}
        }
    }
    Some(lines)
}

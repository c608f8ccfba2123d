//! Reading a git repository. The only importer of gix. Only `modes` writes, and only it and
//! `reftable` run a program.

mod binary_patch;
mod checkout;
mod filters;
mod follow;
mod history;
mod ignores;
mod index;
mod modes;
mod packs;
mod quoting;
mod range;
mod reftable;
mod removals;
mod renames;
mod revision;
mod snapshot;
mod time;
mod trees;
mod unwritten;

use std::cell::RefCell;
use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub use gix::ObjectId as Id;
use gix::bstr::ByteSlice;
use gix::hashtable::HashMap;

pub use self::binary_patch::binary_patch;
pub use self::checkout::Checkout;
pub use self::filters::Filters;
pub use self::follow::{Destination, Follower, Found, Link};
pub use self::history::History;
pub use self::ignores::{Ignores, Patterns, common_folder};
pub use self::index::Index;
pub use self::modes::stage_execute_bit;
use self::packs::Packs;
pub use self::range::Range;
use self::reftable::Roots;
pub use self::removals::Removals;
pub use self::snapshot::Snapshot;
pub use self::time::parse_time;
pub use self::trees::{EntryKind, Tree, TreeEntry};
use crate::exit::{Answer, Refusal};
use crate::fs::{Disk, Files, paths};

/// A repository with a checkout. A clone is another handle on the same objects.
#[derive(Clone)]
pub struct Repository {
    git: gix::Repository,
    /// The top of the checkout, with links resolved.
    top: PathBuf,
    /// Commits whose parents a shallow clone lacks.
    boundary: Vec<Id>,
    /// The file in which git keeps each commit's tree, parents and time, if there is one.
    graph: Option<Arc<gix::commitgraph::Graph>>,
    is_reftable: bool,
    /// In a reftable repository, known once a ref has been resolved.
    roots: Arc<OnceLock<Roots>>,
    packs: Arc<Mutex<Packs>>,
    trees: RefCell<HashMap<Id, Arc<Tree>>>,
}

impl Repository {
    /// The repository that holds `folder`. `GIT_DIR` and the user's own configuration play no part.
    pub fn open(folder: &Path) -> Answer<Self> {
        let real = Disk.real_path(folder).unwrap_or_else(|_| folder.to_owned());
        let Some(top) = paths::checkout_root(&real) else {
            return Err(Refusal::new(
                format!("{} has no git history", paths::show(folder)),
                "Run it in a clone. A plugin cache or an unpacked archive keeps no history.",
            ));
        };
        Self::open_at(top)
    }

    fn open_at(top: &Path) -> Answer<Self> {
        // Nothing that the configuration names is run, so another user's can be read too.
        let options = gix::open::Options::isolated().filter_config_section(|_| true);
        let git =
            gix::open_opts(top, options).map_err(|error| damaged("the repository", &error))?;
        Ok(Self {
            boundary: shallow_boundary(&git)?,
            top: top.to_owned(),
            graph: git.commit_graph_if_enabled().ok().flatten().map(Arc::new),
            is_reftable: git.common_dir().join("reftable").is_dir(),
            roots: Arc::default(),
            packs: Arc::new(Mutex::new(Packs::open(&git))),
            trees: RefCell::default(),
            git,
        })
    }

    /// A handle that does not wait for this one to read a pack.
    pub fn for_another_thread(&self) -> Self {
        Self {
            packs: Arc::new(Mutex::new(self.packs().with_own_cache())),
            ..self.clone()
        }
    }

    fn packs(&self) -> MutexGuard<'_, Packs> {
        self.packs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The top of the checkout, with links resolved.
    pub fn top(&self) -> &Path {
        &self.top
    }

    /// Whether this is a shallow clone whose history ends at `commit`.
    pub fn is_boundary(&self, commit: Id) -> bool {
        self.boundary.contains(&commit)
    }
}

/// Whether `folder` may be in a sparse checkout, as far as is known without opening a repository.
pub fn may_be_sparse(folder: &Path) -> bool {
    let Some(top) = paths::checkout_root(folder) else {
        return false;
    };
    let mut git_dir = top.join(".git");
    if git_dir.is_file() {
        git_dir = gix::discover::path::from_gitdir_file(&git_dir).unwrap_or(git_dir);
    }
    git_dir.join("info/sparse-checkout").exists()
}

/// A name from a tree, as the file system spells it.
pub fn os_name(name: &[u8]) -> OsString {
    name.to_os_str_lossy().into_owned()
}

fn shallow_boundary(git: &gix::Repository) -> Answer<Vec<Id>> {
    match git.shallow_commits() {
        Ok(Some(commits)) => Ok(commits.iter().copied().collect()),
        Ok(None) => Ok(Vec::new()),
        Err(error) => Err(damaged("the list of shallow commits", &error)),
    }
}

/// The refusal for a part of the repository that cannot be read, with the deepest cause.
fn damaged(what: &str, mut error: &dyn Error) -> Refusal {
    while let Some(source) = error.source() {
        error = source;
    }
    Refusal::new(
        format!("{what} cannot be read: {error}"),
        "Check the repository with `git fsck`. A partial clone may need a full fetch.",
    )
}

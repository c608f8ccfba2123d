//! Following a path through one commit, as the system would through that commit's checkout.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{EntryKind, History, Id, Repository, Tree, TreeEntry, os_name};
use crate::exit::Answer;
use crate::fs::links::LINK_LIMIT;
use crate::fs::{Disk, Files, LINK_TARGET_LIMIT};

/// What a commit has at the end of a path.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Found {
    #[default]
    Nothing,
    Folder(Id),
    File(TreeEntry),
    /// The links on the way go round in a circle.
    Loop,
    /// The path leaves the checkout, so no commit says anything of it.
    Outside,
    /// The path enters a submodule, whose commit this clone does not hold.
    MissingSubmodule(Id),
    /// The path meets a link, whose blob this clone does not hold.
    MissingLink(Id),
}

/// Where a path leads in one commit.
#[derive(Clone, Default)]
pub struct Destination {
    /// The path, with its links resolved.
    pub real: PathBuf,
    pub found: Found,
    /// The links on the way.
    pub links: Vec<Link>,
    /// Whether the path ends at a missing submodule, and not inside it.
    pub is_submodule_top: bool,
    /// The commit's tree.
    root: Option<Id>,
    /// Which of the follower's submodules holds `found`.
    submodule: Option<usize>,
}

impl Destination {
    /// Whether the way there passes a link or enters a submodule.
    pub fn is_indirect(&self) -> bool {
        !self.links.is_empty()
            || self.submodule.is_some()
            || matches!(
                self.found,
                Found::MissingLink(_) | Found::MissingSubmodule(_)
            )
    }
}

/// A symbolic link, as a commit has it.
#[derive(Clone)]
pub struct Link {
    pub path: PathBuf,
    pub target: PathBuf,
    /// The blob that holds `target`.
    pub id: Id,
}

/// Follows paths through the commits of a repository, and of the submodules that are checked out.
pub struct Follower {
    repository: Repository,
    submodules: Vec<Repository>,
    /// For each submodule's folder, its place in `submodules`, or `None` if it is not checked out.
    opened: HashMap<PathBuf, Option<usize>>,
    /// The entries that the last call of `follow` or `step` looked up.
    trail: Vec<PathBuf>,
}

impl Follower {
    pub fn new(repository: Repository) -> Self {
        Self {
            repository,
            submodules: Vec::new(),
            opened: HashMap::new(),
            trail: Vec::new(),
        }
    }

    pub fn repository(&self) -> &Repository {
        &self.repository
    }

    /// The entries that the last call of `follow` or `step` looked up, with links resolved.
    pub fn trail(&self) -> &[PathBuf] {
        &self.trail
    }

    /// Where an absolute path leads in the commit whose tree is `root`.
    pub fn follow(&mut self, root: Id, path: &Path) -> Answer<Destination> {
        self.trail.clear();
        let mut place = Destination {
            root: Some(root),
            ..Destination::default()
        };
        self.walk(&mut place, path)?;
        Ok(place)
    }

    /// Where one more name leads from `folder`.
    pub fn step(&mut self, folder: &Destination, name: &OsStr) -> Answer<Destination> {
        self.trail.clear();
        let mut place = folder.clone();
        self.advance(&mut place, name)?;
        Ok(place)
    }

    /// The tree at `place`. Anything but a folder holds nothing.
    pub fn tree(&self, place: &Destination) -> Answer<Arc<Tree>> {
        match place.found {
            Found::Folder(id) => self.holder(place).tree(id),
            _ => Ok(Arc::default()),
        }
    }

    /// The bytes of a blob of the repository that `place` is in.
    pub fn blob(&self, place: &Destination, id: Id) -> io::Result<Vec<u8>> {
        self.holder(place).blob(id)
    }

    /// The length of such a blob.
    pub fn blob_size(&self, place: &Destination, id: Id) -> io::Result<u64> {
        self.holder(place).blob_size(id)
    }

    fn holder(&self, place: &Destination) -> &Repository {
        match place.submodule {
            Some(index) => &self.submodules[index],
            None => &self.repository,
        }
    }

    /// Moves `place` to where an absolute path leads.
    fn walk(&mut self, place: &mut Destination, mut path: &Path) -> Answer<()> {
        if let Ok(inside) = path.strip_prefix(&self.repository.top) {
            place.real.clone_from(&self.repository.top);
            place.found = place.root.map_or(Found::Nothing, Found::Folder);
            place.submodule = None;
            self.trail.push(place.real.clone());
            path = inside;
        } else {
            place.real.clear();
            place.found = Found::Outside;
        }
        for part in path.components() {
            match (part, place.found) {
                (Component::ParentDir, Found::Folder(_) | Found::Outside) => {
                    let parent = place.real.parent().unwrap_or(&place.real).to_owned();
                    self.walk(place, &parent)?;
                }
                _ => self.advance(place, part.as_os_str())?,
            }
        }
        Ok(())
    }

    fn advance(&mut self, place: &mut Destination, name: &OsStr) -> Answer<()> {
        place.is_submodule_top = false;
        match place.found {
            Found::Folder(_) => return self.advance_in_commit(place, name),
            Found::Outside => return self.advance_on_disk(place, name),
            Found::File(_) => place.found = Found::Nothing,
            _ => {}
        }
        place.real.push(name);
        Ok(())
    }

    fn advance_in_commit(&mut self, place: &mut Destination, name: &OsStr) -> Answer<()> {
        let item = self.tree(place)?.get(name.as_encoded_bytes());
        place.real.push(name);
        self.trail.push(place.real.clone());
        let Some(item) = item else {
            place.found = Found::Nothing;
            return Ok(());
        };
        match item.kind {
            EntryKind::Tree => place.found = Found::Folder(item.id),
            EntryKind::Blob | EntryKind::BlobExecutable => place.found = Found::File(item),
            EntryKind::Commit => self.enter_submodule(place, item.id),
            EntryKind::Link => return self.pass_link(place, item.id),
        }
        Ok(())
    }

    /// The way may lead back into the checkout, and so into the commit.
    fn advance_on_disk(&mut self, place: &mut Destination, name: &OsStr) -> Answer<()> {
        if Disk.is_file(&place.real) {
            place.found = Found::Nothing;
        }
        place.real.push(name);
        let Ok(real) = Disk.real_path(&place.real) else {
            return Ok(());
        };
        if real.starts_with(&self.repository.top) {
            return self.walk(place, &real);
        }
        place.real = real;
        Ok(())
    }

    fn pass_link(&mut self, place: &mut Destination, id: Id) -> Answer<()> {
        if place.links.len() == LINK_LIMIT {
            place.found = Found::Loop;
            return Ok(());
        }
        let target = match self.blob(place, id) {
            Ok(target) if target.len() <= LINK_TARGET_LIMIT => PathBuf::from(os_name(&target)),
            Err(error) if error.kind() != ErrorKind::FileTooLarge => {
                place.found = Found::MissingLink(id);
                return Ok(());
            }
            _ => {
                place.found = Found::Nothing;
                return Ok(());
            }
        };
        place.links.push(Link {
            path: place.real.clone(),
            target: target.clone(),
            id,
        });
        // From the top, so that the trail holds every folder that the link depends on.
        let whole = place.real.parent().unwrap_or(&place.real).join(target);
        self.walk(place, &whole)
    }

    fn enter_submodule(&mut self, place: &mut Destination, commit: Id) {
        place.found = Found::MissingSubmodule(commit);
        place.is_submodule_top = true;
        let Some(index) = self.open_submodule(&place.real, commit) else {
            return;
        };
        if let Ok(commit) = History::new(&self.submodules[index]).commit(commit) {
            place.found = Found::Folder(commit.tree);
            place.submodule = Some(index);
        }
    }

    fn open_submodule(&mut self, folder: &Path, commit: Id) -> Option<usize> {
        if let Some(&known) = self.opened.get(folder) {
            return known;
        }
        let mut index = None;
        if let Ok(submodule) = Repository::open_at(folder)
            && submodule.git.object_hash() == commit.kind()
        {
            index = Some(self.submodules.len());
            self.submodules.push(submodule);
        }
        self.opened.insert(folder.to_owned(), index);
        index
    }
}

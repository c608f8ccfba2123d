//! Bodies whose staged or working copy is not the one at `HEAD`.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::Request;
use super::report::{Body, Change, Unmeasured};
use super::survey::{self, Survey};
use super::versions::{self, Version};
use super::watch::why_unknown;
use crate::exit::Answer;
use crate::fs::BODY;
use crate::fs::{Disk, Files, NOT_QUOTED, leads_nowhere};
use crate::git::{Checkout, Destination, Follower, Found, Index, Link};

/// The disk and the index, to compare with `HEAD`.
struct Worktree<'a> {
    follower: &'a Follower,
    index: Index,
}

/// The bodies that differ from those at `HEAD`.
pub fn uncommitted(
    follower: &Follower,
    survey: &Survey,
    request: &Request<'_>,
    unmeasured: &mut Unmeasured,
) -> Answer<Vec<Body>> {
    let index = Index::read(follower.repository())?;
    let worktree = Worktree { follower, index };
    let checkout = Checkout::new(request.machine);
    let mut found = Vec::new();
    for path in worktree.candidates(survey) {
        let at_head = survey.committed.get(path.as_os_str());
        let old = Version::at(follower, at_head);
        match worktree.newer_version(&path, at_head, &old) {
            Ok(None) => {}
            Ok(Some(mut new)) => {
                let change = Change::between(old.exists(), new.exists());
                let mut body = Body::new(&path, request.root, change);
                if request.diff {
                    if !checkout.may_quote(&path) {
                        new = Version::Unreadable(format!("it is {NOT_QUOTED}"));
                    }
                    body.diff = Some(versions::diff(&body.path, &old, &new));
                }
                found.push(body);
            }
            Err(error) => unmeasured.add_unreadable(&path, &error),
        }
    }
    Ok(found)
}

impl Worktree<'_> {
    /// Every path at which `HEAD`, the disk or the index may have a body.
    fn candidates(&self, survey: &Survey) -> BTreeSet<PathBuf> {
        let mut paths: BTreeSet<PathBuf> = survey.committed.keys().map(PathBuf::from).collect();
        paths.extend(survey.untracked.iter().cloned());
        for folder in survey.folders.iter().flatten() {
            let real = Disk.real_path(folder).unwrap_or_else(|_| folder.clone());
            for staged in self.index.paths_in(&real) {
                if staged.ends_with(BODY) && staged.iter().count() == 2 {
                    paths.insert(folder.join(staged));
                }
            }
        }
        paths
    }

    /// The body on disk if it is not `old`, or else the staged one if that is not.
    fn newer_version(
        &self,
        path: &Path,
        at_head: Option<&Destination>,
        old: &Version,
    ) -> io::Result<Option<Version>> {
        // The disk cannot follow a link that is left as text or left out, but HEAD can.
        let kept = at_head.filter(|place| place.links.iter().all(|link| self.keeps(link)));
        let staged_link = kept.and_then(|place| self.behind_staged_link(place));
        if kept.is_some_and(|place| why_unknown(place.found).is_some()) {
            return Ok(staged_link);
        }
        let file = kept.map_or(path, |place| &place.real);
        let working = read(file)?;
        if !working.exists() && self.index.leaves_out(file) {
            return Ok(None);
        }
        if let (Version::Unreadable(_), Version::Unreadable(cause)) = (old, &working) {
            return Err(io::Error::other(cause.clone()));
        }
        if working != *old {
            return Ok(Some(working));
        }
        if staged_link.is_some() {
            return Ok(staged_link);
        }
        let real = Disk.real_path(file).unwrap_or_else(|_| file.to_owned());
        let staged_id = self.index.id(&real).or_else(|| self.index.id(file));
        let staged = match (staged_id, at_head.map(|place| place.found)) {
            (Some(id), Some(Found::File(item))) if id == item.id => return Ok(None),
            (Some(id), _) => Version::of_bytes(self.follower.repository().blob(id)),
            (None, _) if kept.is_none() || self.index.folds(&real) => return Ok(None),
            (None, _) => Version::Absent,
        };
        Ok(Some(staged).filter(|staged| staged != old))
    }

    /// What the index makes of a body, if it changes or removes a link on the way there.
    fn behind_staged_link(&self, place: &Destination) -> Option<Version> {
        for link in &place.links {
            match self.index.id(&link.path) {
                Some(id) if id == link.id => {}
                Some(_) => return Some(Version::Unreadable("a changed link is staged".into())),
                None if self.index.folds(&link.path) => {}
                None => return Some(Version::Absent),
            }
        }
        None
    }

    /// Whether the checkout has `link` as it was committed.
    fn keeps(&self, link: &Link) -> bool {
        if let Ok(target) = fs::read_link(&link.path) {
            return target == link.target;
        }
        match Disk.read(&link.path) {
            Ok(text) => text == link.target.as_os_str().as_encoded_bytes(),
            Err(error) => leads_nowhere(&error) && self.index.leaves_out(&link.path),
        }
    }
}

/// A file that is too large is a version all the same. Any other that cannot be read is an error.
fn read(file: &Path) -> io::Result<Version> {
    if !survey::is_file(file)? {
        return Ok(Version::Absent);
    }
    match Disk.read(file) {
        Err(error) if error.kind() != ErrorKind::FileTooLarge => Err(error),
        read => Ok(Version::of_bytes(read)),
    }
}

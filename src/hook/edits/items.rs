//! The files that one item's findings rest on, each with its stamp.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::mentions;
use crate::agent::claude_code;
use crate::format;
use crate::fs::BODY;
use crate::hook::body::{Stamp, identity};
use crate::workspace::{Form, Item, Location, Workspace, is_markdown};

/// The most files and folders that are watched in one skill, which may be a whole repository.
const MOST_FILES: usize = 2000;

/// One skill, or one file of any other kind.
#[derive(Serialize, Deserialize)]
pub struct WatchedItem {
    /// The skill's folder or the one file, with links resolved.
    pub path: PathBuf,
    /// Stands for what other items can tell of a skill without naming its files. `None` for an
    /// item that cannot be checked alone.
    summary: Option<String>,
    /// The body as each link to the skill reaches it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<PathBuf>,
    /// Its own files and folders, from its `path`.
    files: Stamps,
    /// What a check may read outside it.
    #[serde(default, skip_serializing_if = "Stamps::is_empty")]
    read: Stamps,
    /// What else it names outside itself, by [`Stamp::of_presence`].
    #[serde(default, skip_serializing_if = "Stamps::is_empty")]
    looked_for: Stamps,
}

/// Some paths, each with the digest of its stamp. Every call reads these, so they are kept small.
#[derive(Default, Serialize, Deserialize)]
struct Stamps(String, Vec<u64>);

impl Stamps {
    /// Leaves out a path that is not one line of UTF-8.
    fn take(base: &Path, paths: &[PathBuf], stamp_of: fn(&Path) -> Stamp) -> Self {
        let Self(mut lines, mut digests) = Self::default();
        for path in paths {
            let name = path.strip_prefix(base).unwrap_or(path).to_str();
            if let Some(name) = name.filter(|name| !name.contains('\n')) {
                lines.extend([name, "\n"]);
                digests.push(stamp_of(path).digest());
            }
        }
        Self(lines, digests)
    }

    fn is_empty(&self) -> bool {
        self.1.is_empty()
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.split_terminator('\n')
    }

    fn has(&self, name: &Path) -> bool {
        self.digest_of(name).is_some()
    }

    fn digest_of(&self, name: &Path) -> Option<u64> {
        let index = self.names().position(|known| name.as_os_str() == known)?;
        self.1.get(index).copied()
    }

    fn paths(&self, base: &Path) -> impl Iterator<Item = PathBuf> {
        self.names().map(move |name| match name {
            "" => base.to_owned(),
            _ => base.join(name),
        })
    }

    fn changed(&self, base: &Path, stamp_of: fn(&Path) -> Stamp) -> impl Iterator<Item = PathBuf> {
        let all = self.paths(base).zip(&self.1);
        all.filter_map(move |(path, &digest)| (stamp_of(&path).digest() != digest).then_some(path))
    }
}

impl WatchedItem {
    /// The item at `locations`, in the root `top`. `None` if the state cannot hold its path.
    pub fn of(workspace: &Workspace, locations: &[Location], top: &Path) -> Option<Self> {
        let own = &locations[0];
        let item = workspace.read(own, &claude_code::AGENT);
        let bundle = item.bundle();
        let has_folder = own.is_skill() && !matches!(own.form, Form::Flat | Form::File);
        let path = if has_folder {
            item.folder().to_owned()
        } else {
            identity(&own.file)
        };
        path.to_str()?;

        let (pages, others): (Vec<_>, Vec<_>) =
            bundle.files.iter().partition(|file| is_markdown(file));
        let inside = pages.into_iter().chain(&bundle.folders).chain(others);
        let mut files = vec![path.clone(), own.file.clone()];
        files.dedup();
        files.extend(inside.take(MOST_FILES).map(|file| path.join(file)));

        let mut links: Vec<PathBuf> = locations.iter().map(Location::path).collect();
        links.retain(|link| *link != own.file && link.to_str().is_some());
        let mut named = mentions::of(&item, top);
        named.read.extend(links.iter().cloned());
        // An edit names the file behind a link.
        named
            .read
            .extend(bundle.links.iter().map(|link| identity(&path.join(link))));
        named
            .read
            .extend(own.file_is_link.then(|| identity(&own.file)));
        Some(Self {
            summary: (own.is_skill() && own.form == Form::Folder).then(|| summary(&item)),
            files: Stamps::take(&path, &files, Stamp::of),
            read: Stamps::take(Path::new(""), &named.read, Stamp::of),
            looked_for: Stamps::take(Path::new(""), &named.looked_for, Stamp::of_presence),
            path,
            links,
        })
    }

    /// A file that is no item, but that any item's findings may rest on.
    pub fn of_settings(file: PathBuf) -> Self {
        Self {
            files: Stamps::take(&file, std::slice::from_ref(&file), Stamp::of),
            path: file,
            summary: None,
            links: Vec::new(),
            read: Stamps::default(),
            looked_for: Stamps::default(),
        }
    }

    /// The paths that a check of this skill alone is given. `None` if that would not do.
    pub fn bodies(&self) -> Option<Vec<PathBuf>> {
        self.summary.as_ref()?;
        Some([&self.links[..], &[self.path.join(BODY)]].concat())
    }

    /// Whether a change to `file` may change its findings.
    pub fn rests_on(&self, file: &Path) -> bool {
        self.way_to(file).is_some() || self.read.has(file) || self.looked_for.has(file)
    }

    /// Whether it must be checked again after a call about `file`, which `was_written` or not.
    pub fn is_stale_after(&self, file: &Path, was_written: bool) -> bool {
        if self.way_to(file).is_some() || self.read.has(file) {
            return was_written || self.changed().next().is_some();
        }
        let looked_for = self.looked_for.digest_of(file);
        looked_for.is_some_and(|digest| digest != Stamp::of_presence(file).digest())
    }

    pub fn has_file(&self, file: &Path) -> bool {
        self.way_to(file).is_some_and(|name| self.files.has(name))
    }

    /// Its own files and folders.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.files.paths(&self.path)
    }

    /// Every path that is watched for it.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let outside = [&self.read, &self.looked_for].into_iter();
        self.files()
            .chain(outside.flat_map(|stamps| stamps.paths(Path::new(""))))
    }

    /// Those that are no longer as they were stamped.
    pub fn changed(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.files.changed(&self.path, Stamp::of);
        let read = self.read.changed(Path::new(""), Stamp::of);
        let looked_for = self.looked_for.changed(Path::new(""), Stamp::of_presence);
        own.chain(read).chain(looked_for)
    }

    /// Whether it is the same to other items as it was `earlier`, and has lost no file.
    pub fn stands_in_for(&self, earlier: &Self) -> bool {
        let names: HashSet<&str> = self.files.names().collect();
        self.path == earlier.path
            && self.summary == earlier.summary
            && self.links == earlier.links
            && earlier.files.names().all(|name| names.contains(name))
    }

    /// `file` from the item's path, if it is at or below that.
    fn way_to<'f>(&self, file: &'f Path) -> Option<&'f Path> {
        // Bytes are compared first, since each call asks this of every item.
        let own = self.path.as_os_str().as_encoded_bytes();
        if !file.as_os_str().as_encoded_bytes().starts_with(own) {
            return None;
        }
        file.strip_prefix(&self.path).ok()
    }
}

/// What decides who can call the skill, by which name, and whether it holds another.
fn summary(skill: &Item<'_>) -> String {
    let front = &skill.body.front;
    let folders = skill.bundle().folders.iter();
    let nested = folders.filter(|folder| skill.folders.holds(&skill.folder().join(folder), BODY));
    let facts = (
        skill.field("name"),
        skill.field("description").is_some(),
        front.is_read(),
        claude_code::is_manual_only(front),
        skill.location.is_plugin_root(),
        nested.count(),
    );
    format::digest(&[&format!("{facts:?}")])
}

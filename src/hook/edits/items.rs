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
    links: Vec<PathBuf>,
    /// Its own files and folders.
    pub files: Vec<(PathBuf, Stamp)>,
    /// What it names outside itself.
    mentions: Vec<(PathBuf, Stamp)>,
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
        named.extend(links.iter().cloned());
        // An edit names the file behind a link.
        named.extend(bundle.links.iter().map(|link| identity(&path.join(link))));
        named.extend(own.file_is_link.then(|| identity(&own.file)));
        Some(Self {
            summary: (own.is_skill() && own.form == Form::Folder).then(|| summary(&item)),
            path,
            links,
            files: stamped(files, Stamp::of),
            mentions: stamped(named, Stamp::of_presence),
        })
    }

    /// A file that is no item, but that any item's findings may rest on.
    pub fn of_settings(file: PathBuf) -> Self {
        Self {
            files: stamped(vec![file.clone()], Stamp::of),
            path: file,
            summary: None,
            links: Vec::new(),
            mentions: Vec::new(),
        }
    }

    /// The paths that a check of this skill alone is given. `None` if that would not do.
    pub fn bodies(&self) -> Option<Vec<PathBuf>> {
        self.summary.as_ref()?;
        Some([&self.links[..], &[self.path.join(BODY)]].concat())
    }

    /// Whether a change to `file` may change its findings.
    pub fn rests_on(&self, file: &Path) -> bool {
        let (whole, own) = (file.as_os_str(), self.path.as_os_str());
        // Bytes are compared first, since each call asks this of every item.
        let is_inside =
            whole.as_encoded_bytes().starts_with(own.as_encoded_bytes()) && file.starts_with(own);
        is_inside
            || self
                .mentions
                .iter()
                .any(|(path, _)| path.as_os_str() == whole)
    }

    /// Every path that is watched for it.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let all = self.files.iter().chain(&self.mentions);
        all.map(|(path, _)| path.as_path())
    }

    /// Those that are no longer as they were stamped.
    pub fn changed(&self) -> impl Iterator<Item = &Path> {
        let files = self
            .files
            .iter()
            .filter(|(path, stamp)| Stamp::of(path) != *stamp);
        let mentions = self.mentions.iter();
        let mentions = mentions.filter(|(path, stamp)| Stamp::of_presence(path) != *stamp);
        files.chain(mentions).map(|(path, _)| path.as_path())
    }

    /// Whether it is the same to other items as it was `earlier`, and has lost no file.
    pub fn stands_in_for(&self, earlier: &Self) -> bool {
        let files: HashSet<&Path> = self.paths().collect();
        (&self.path, &self.summary, &self.links)
            == (&earlier.path, &earlier.summary, &earlier.links)
            && earlier
                .files
                .iter()
                .all(|(path, _)| files.contains(&**path))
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

/// The state is JSON, which cannot hold a path that is not UTF-8.
fn stamped(paths: Vec<PathBuf>, stamp_of: fn(&Path) -> Stamp) -> Vec<(PathBuf, Stamp)> {
    let mut stamped = Vec::new();
    for path in paths.into_iter().filter(|path| path.to_str().is_some()) {
        let stamp = stamp_of(&path);
        stamped.push((path, stamp));
    }
    stamped
}

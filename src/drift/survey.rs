//! The bodies at `HEAD`, and those on disk, which may be more than history knows.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::corpus::{Corpus, Part};
use super::report::Unmeasured;
use super::watch::{Bodies, Route, Watch, why_unknown};
use crate::aitk::CORPORA;
use crate::exit::{Answer, Refusal};
use crate::fs::BODY;
use crate::fs::{Disk, Entry, FileKind, Files, find, leads_nowhere, paths};
use crate::git::{Destination, Follower, Found, Id};

/// What the corpora hold now.
#[derive(Default)]
pub struct Survey {
    /// The bodies at `HEAD`.
    pub committed: Bodies,
    /// The bodies on disk that `HEAD` lacks.
    pub untracked: Vec<PathBuf>,
    /// Where those lead that are links to a file that `HEAD` does hold.
    linked: Bodies,
    /// For each corpus, the folders that it matches on disk.
    pub folders: Vec<Vec<PathBuf>>,
}

impl Survey {
    /// Looks at each corpus, and has `watch` watch it.
    pub fn take(watch: &mut Watch<'_>, head: Id, root: &Path) -> Answer<Self> {
        let mut survey = Self::default();
        for (number, corpus) in watch.corpora.iter().enumerate() {
            let route = Route::new(number, 0, corpus.base.clone());
            survey.committed.extend(watch.add(route, head)?);
            let folders = folders(corpus, &mut watch.unmeasured);
            for folder in &folders {
                let route = Route::new(number, corpus.depth(), folder.clone());
                survey
                    .committed
                    .extend(watch_untracked_link(watch, route, head)?);
                for body in other_bodies(folder, &survey.committed, &mut watch.unmeasured) {
                    let route = Route::new(number, corpus.parts.len(), body.clone());
                    survey
                        .linked
                        .extend(watch_untracked_link(watch, route, head)?);
                    if !survey.linked.contains_key(body.as_os_str()) {
                        watch.unmeasured.add(&body, &why_untracked(&body, root));
                    }
                    survey.untracked.push(body);
                }
            }
            survey.folders.push(folders);
        }
        Ok(survey)
    }

    /// Where the body at `path` really is, at `HEAD`.
    pub fn at_head(&self, path: &OsStr) -> Option<&Destination> {
        self.committed.get(path).or_else(|| self.linked.get(path))
    }

    /// Notes the corpus that a project keeps for itself, if it is there and is not watched.
    pub fn note_internal_corpus(&self, watch: &mut Watch<'_>, head: Id, root: &Path) -> Answer<()> {
        let [_, internal] = CORPORA;
        let path = root.join(internal);
        let Some(real) = real_folder(&mut watch.follower, head, &path)? else {
            return Ok(());
        };
        let plain = watch.corpora.iter().filter(|corpus| corpus.depth() == 0);
        for folder in plain
            .map(|corpus| &corpus.base)
            .chain(self.folders.iter().flatten())
        {
            if real_folder(&mut watch.follower, head, folder)?.as_ref() == Some(&real) {
                return Ok(());
            }
        }
        let cause = format!("is here too, and was not read; --corpus {internal} reads it");
        watch.unmeasured.add(&path, &cause);
        Ok(())
    }

    /// Refuses a corpus in which the watch has seen no body: history can say nothing of it.
    pub fn require_skills(&self, watch: &mut Watch<'_>, head: Id, root: &Path) -> Answer<()> {
        for (number, corpus) in watch.corpora.iter().enumerate() {
            if watch.inhabited.contains(&number) {
                continue;
            }
            let Some(folder) = self.folders[number].first() else {
                return Err(no_corpus(corpus, root));
            };
            let real = Disk.real_path(folder).unwrap_or_else(|_| folder.clone());
            let found = watch.follower.follow(head, &real)?.found;
            let has_new_skill = self.untracked.iter().any(|body| body.starts_with(folder));
            if !(has_new_skill && matches!(found, Found::Folder(_))) {
                let top = watch.follower.repository().top();
                return Err(no_history(&corpus.shown, found, &paths::show(top)));
            }
        }
        Ok(())
    }
}

/// The folder that `path` leads to on disk, or else in `head`, of which the disk may lack a part.
fn real_folder(follower: &mut Follower, head: Id, path: &Path) -> Answer<Option<PathBuf>> {
    if path.is_dir() {
        return Ok(Disk.real_path(path).ok());
    }
    let place = follower.follow(head, path)?;
    let may_be_folder =
        matches!(place.found, Found::Folder(_)) || why_unknown(place.found).is_some();
    Ok(may_be_folder.then_some(place.real))
}

/// The refusal for the first of `corpora` that is not on disk.
pub fn absent_corpus(corpora: &[Corpus], root: &Path) -> Option<Refusal> {
    let mut corpora = corpora.iter();
    let absent = corpora.find(|corpus| folders(corpus, &mut Unmeasured::default()).is_empty())?;
    Some(no_corpus(absent, root))
}

fn no_corpus(corpus: &Corpus, root: &Path) -> Refusal {
    let (corpus, root) = (&corpus.shown, paths::show(root));
    Refusal::new(
        format!("there is no corpus at {corpus} under {root}"),
        "Run it at the top of the project, or name the folder of skills with --corpus.",
    )
}

/// The refusal for a corpus that is on disk, where `HEAD` has `found` and no body.
fn no_history(corpus: &str, found: Found, top: &str) -> Refusal {
    match found {
        Found::Folder(_) | Found::File(_) => Refusal::new(
            format!("{corpus} holds no skill: no folder directly inside it has a {BODY}"),
            "Give --corpus the folder that the skills' own folders are in.",
        ),
        Found::Outside => Refusal::new(
            format!("{corpus} lies outside {top}, which cannot track it"),
            "Run it in the repository that holds the skills.",
        ),
        Found::MissingSubmodule(_) => Refusal::new(
            format!("{corpus} is in a submodule whose commit this clone lacks"),
            "Fetch it with `git submodule update --init`.",
        ),
        Found::Nothing | Found::Loop | Found::MissingLink(_) => Refusal::new(
            format!("the repository at {top} never tracked {corpus} in this range"),
            "Commit the corpus, or run it in the repository that the skills come from.",
        ),
    }
}

/// The folders of skills that `corpus` matches on disk.
fn folders(corpus: &Corpus, unmeasured: &mut Unmeasured) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut pending = vec![(corpus.base.clone(), 0)];
    while let Some((folder, depth)) = pending.pop() {
        if depth == corpus.depth() {
            // A file may be a link that git left as text, and is for history to explain.
            if !Disk.kind(&folder).is_err_and(|error| leads_nowhere(&error)) {
                found.push(folder);
            }
            continue;
        }
        let part = &corpus.parts[depth];
        if let Part::AnyDepth = part {
            pending.push((folder.clone(), depth + 1));
        }
        for entry in list(&folder, unmeasured) {
            if entry.kind == FileKind::File || !part.matches(&entry.name) {
                continue;
            }
            match part {
                Part::AnyDepth if entry.linked => {}
                Part::AnyDepth => pending.push((folder.join(entry.name), depth)),
                _ => pending.push((folder.join(entry.name), depth + 1)),
            }
        }
    }
    found
}

/// The bodies in `folder` that are not among those `known`.
fn other_bodies(folder: &Path, known: &Bodies, unmeasured: &mut Unmeasured) -> Vec<PathBuf> {
    let mut bodies = Vec::new();
    for entry in list(folder, unmeasured) {
        let skill = folder.join(&entry.name);
        let body = skill.join(BODY);
        if entry.kind == FileKind::File || known.contains_key(body.as_os_str()) {
            continue;
        }
        match is_file(&body) {
            Ok(true) => bodies.push(body),
            Ok(false) if body.is_symlink() || (entry.linked && !skill.exists()) => {
                unmeasured.add(&body, "is behind a link that leads to no file");
            }
            Ok(false) => {}
            Err(error) => unmeasured.add_unreadable(&body, &error),
        }
    }
    bodies
}

/// Whether `path` leads to a file. An error if that cannot be known.
pub fn is_file(path: &Path) -> io::Result<bool> {
    match (Disk.kind(path), path.parent()) {
        // A file system may ignore letter case, and `skill.md` is no body.
        (Ok(FileKind::File), Some(folder)) if path.ends_with(BODY) => {
            Ok(find(&Disk.list(folder)?, BODY).is_some())
        }
        (Ok(kind), _) => Ok(kind == FileKind::File),
        (Err(error), _) if leads_nowhere(&error) => Ok(false),
        (Err(error), _) => Err(error),
    }
}

/// Watches what `route` leads to on disk, if only a link that `head` lacks leads there.
fn watch_untracked_link(watch: &mut Watch<'_>, mut route: Route, head: Id) -> Answer<Bodies> {
    let Ok(real) = Disk.real_path(&route.path) else {
        return Ok(Bodies::new());
    };
    if real == route.path || watch.follower.follow(head, &route.path)?.found != Found::Nothing {
        return Ok(Bodies::new());
    }
    route.way = real;
    watch.add(route, head)
}

/// Says why history knows nothing of a body that is on disk.
fn why_untracked(body: &Path, root: &Path) -> String {
    match Disk.real_path(body) {
        Ok(real) if real != body => {
            let real = paths::show_from(&real, root);
            format!("leads to {real}, which is not tracked at HEAD")
        }
        _ => "is not tracked at HEAD".to_owned(),
    }
}

fn list(folder: &Path, unmeasured: &mut Unmeasured) -> Vec<Entry> {
    match Disk.list(folder) {
        Ok(entries) => entries,
        Err(error) => {
            if !leads_nowhere(&error) {
                unmeasured.add_unreadable(folder, &error);
            }
            Vec::new()
        }
    }
}

//! From an invoked name to the files that it may mean. No event gives the path.

use std::path::{Path, PathBuf};

use super::body::Content;
use super::state::Bodies;
use crate::agent::claude_code;
use crate::agent::claude_code::plugin;
use crate::aitk::CORPORA;
use crate::fs::BODY;
use crate::fs::{Disk, FileKind, Files, paths};
use crate::machine::Machine;
use crate::syntax::frontmatter::Frontmatter;

/// The folders of skills that are watched without the transcript's help.
pub struct Corpora {
    /// Loaded under a bare name: the user's and the project's.
    own: Vec<PathBuf>,
    /// Perhaps a plugin's: the shipped corpus, and any that were asked for.
    others: Vec<PathBuf>,
}

/// A body that may answer to an invoked name.
pub struct Candidate {
    pub path: PathBuf,
    /// Matched by name alone.
    pub guessed: bool,
    /// Whether it is the first of that name in the folders that the client itself reads.
    pub is_served: bool,
}

/// An invoked name in its parts: `plugin:skill`, or `skill` alone.
pub struct SkillName<'a> {
    pub plugin: Option<&'a str>,
    pub skill: &'a str,
}

impl<'a> SkillName<'a> {
    pub fn parse(name: &'a str) -> Self {
        match name.rsplit_once(':') {
            Some((plugin, skill)) => Self {
                plugin: Some(plugin),
                skill,
            },
            None => Self {
                plugin: None,
                skill: name,
            },
        }
    }
}

impl Corpora {
    pub fn of(machine: &Machine, project: &Path, extra: &[PathBuf]) -> Self {
        let [shipped, internal] = CORPORA;
        let mut own = Vec::new();
        if let Some(user) = claude_code::user_folder(machine) {
            own.push(user.join("skills"));
        }
        own.push(project.join(internal));
        let mut others = vec![project.join(shipped)];
        for corpus in extra {
            others.push(paths::join(project, corpus));
        }
        Self { own, others }
    }

    /// Every body that the folders hold now.
    pub fn bodies(&self) -> Vec<PathBuf> {
        let corpora = self.own.iter().chain(&self.others);
        corpora.flat_map(|corpus| bodies_in(corpus)).collect()
    }

    /// The bodies that may answer to `name`. A plugin's count only if no other does.
    pub fn candidates(&self, name: &str, bodies: &Bodies) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for corpus in &self.own {
            if let Some(path) = find(corpus, name, bodies) {
                candidates.push(Candidate {
                    path,
                    guessed: true,
                    is_served: candidates.is_empty(),
                });
            }
        }
        if candidates.is_empty() {
            for corpus in &self.others {
                candidates.extend(find_in_plugin(corpus, &SkillName::parse(name), bodies));
            }
        }
        candidates
    }
}

/// An installed plugin is a copy, and an edit to its source here still makes the copy stale. So a
/// body is no guess if its manifest has the name of the invoked plugin.
fn find_in_plugin(corpus: &Path, name: &SkillName<'_>, bodies: &Bodies) -> Option<Candidate> {
    let manifest = plugin::read(&Disk, corpus.parent()?);
    let guessed = match (name.plugin, manifest) {
        (Some(invoked), Some(manifest)) if invoked == manifest.name => false,
        (Some(_), Some(_)) => return None,
        _ => true,
    };
    let path = find(corpus, name.skill, bodies)?;
    Some(Candidate {
        path,
        guessed,
        is_served: false,
    })
}

/// The body in `corpus` whose folder, or else whose `name`, is `skill`. One that was there at the
/// start counts, since the client may still serve it.
fn find(corpus: &Path, skill: &str, bodies: &Bodies) -> Option<PathBuf> {
    let mut known = Vec::new();
    for body in bodies.start.keys() {
        if body.parent().and_then(Path::parent) == Some(corpus) {
            known.push(body.clone());
        }
    }
    known.extend(bodies_in(corpus));
    if let Some(body) = known.iter().find(|body| has_folder(body, skill)) {
        return Some(body.clone());
    }
    known.into_iter().find(|body| declares_name(body, skill))
}

fn bodies_in(corpus: &Path) -> Vec<PathBuf> {
    let mut bodies = Vec::new();
    for entry in Disk.list(corpus).unwrap_or_default() {
        let body = corpus.join(entry.name).join(BODY);
        // The state is JSON, which cannot hold a path that is not UTF-8.
        if entry.kind == FileKind::Folder && body.to_str().is_some() && Disk.is_file(&body) {
            bodies.push(body);
        }
    }
    bodies
}

/// Whether the folder that holds `body` is called `name`.
pub fn has_folder(body: &Path, name: &str) -> bool {
    let folder = body.parent().and_then(Path::file_name);
    folder.is_some_and(|folder| folder == name)
}

/// Whether the frontmatter of `body` gives it this `name`.
pub fn declares_name(body: &Path, name: &str) -> bool {
    let Content::Text(text) = Content::read(body) else {
        return false;
    };
    Frontmatter::read(&text, &claude_code::AGENT.frontmatter).text("name") == Some(name)
}

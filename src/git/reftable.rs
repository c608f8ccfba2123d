//! The refs of a reftable repository. No library reads that format, so `git` is asked.

use std::process::{Output, Stdio};

use gix::hashtable::HashMap;

use super::{Id, Repository};
use crate::exit::{Answer, Refusal};
use crate::{format, machine};

const IN_REFTABLE: &str = "the repository keeps its refs in the reftable format";
const REPLACE_REFS: &str = "refs/replace/";

/// The refs on which every answer depends.
#[derive(Default)]
pub struct Roots {
    /// `None` before the first commit.
    pub head: Option<Id>,
    /// What `git replace` has put in the place of each object.
    pub replacements: HashMap<Id, Id>,
}

impl Repository {
    /// Asks for the roots, unless that has been done.
    pub(super) fn reftable_roots(&self) -> Answer<&Roots> {
        if let Some(known) = self.roots.get() {
            return Ok(known);
        }
        let listed = self.ask_git(&[
            "for-each-ref",
            "--include-root-refs",
            "--format=%(refname) %(objectname)",
            "HEAD",
            REPLACE_REFS,
        ])?;
        if !listed.status.success() {
            return Err(unreadable(&listed));
        }
        let mut roots = Roots::default();
        for line in String::from_utf8_lossy(&listed.stdout).lines() {
            let (name, id) = line.split_once(' ').unwrap_or_default();
            match name.strip_prefix(REPLACE_REFS) {
                Some(replaced) => roots
                    .replacements
                    .extend(from_hex(replaced).zip(from_hex(id))),
                None => roots.head = from_hex(id),
            }
        }
        // Git lists a damaged table as an empty one. In a sound one, HEAD at least names a branch.
        if roots.head.is_none() {
            let branch = self.ask_git(&["symbolic-ref", "HEAD"])?;
            if !branch.status.success() {
                return Err(unreadable(&branch));
            }
        }
        Ok(self.roots.get_or_init(|| roots))
    }

    /// The object that `revision` names, if it names exactly one.
    pub(super) fn parse_in_reftable(&self, revision: &str) -> Answer<Option<Id>> {
        self.reftable_roots()?;
        let parsed = self.ask_git(&["rev-parse", "--verify", "--end-of-options", revision])?;
        if !parsed.status.success() {
            return Ok(None);
        }
        Ok(from_hex(String::from_utf8_lossy(&parsed.stdout).trim()))
    }

    /// The object that stands for `id`. In any other repository, gix sees to that.
    pub(super) fn replacement(&self, id: Id) -> Id {
        let roots = self.roots.get();
        *roots
            .and_then(|roots| roots.replacements.get(&id))
            .unwrap_or(&id)
    }

    fn ask_git(&self, arguments: &[&str]) -> Answer<Output> {
        let Some(mut git) = machine::git_command() else {
            return Err(needs_git("there is no `git` on PATH to read them"));
        };
        git.env("GIT_DIR", self.git.git_dir())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_NO_LAZY_FETCH", "1")
            // A revision such as `:file` reads the index, which would start the monitor.
            .args(["--no-pager", "-c", "core.fsmonitor=false"])
            .args(arguments)
            .current_dir(&self.top)
            .stdin(Stdio::null());
        git.output().map_err(|error| {
            needs_git(&format!("`git` could not start: {}", format::cause(&error)))
        })
    }
}

fn from_hex(text: &str) -> Option<Id> {
    Id::from_hex(text.as_bytes()).ok()
}

fn needs_git(what: &str) -> Refusal {
    Refusal::new(
        format!("{IN_REFTABLE}, and {what}"),
        "Install git 2.45 or later, or use a clone made with `--ref-format=files`.",
    )
}

fn unreadable(failed: &Output) -> Refusal {
    let said = String::from_utf8_lossy(&failed.stderr);
    let said = said.lines().next().unwrap_or("it gave no reason");
    Refusal::new(
        format!("{IN_REFTABLE}, and `git` cannot read them: {said}"),
        "That needs git 2.45 or later. If you have it, check the repository with `git fsck`.",
    )
}

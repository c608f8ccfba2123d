//! `skills audit`: seven checks over the two corpora.
//!
//! This file finds the skills, `skill` checks each one, and `frame` prints the `report`.

pub mod command;
mod frame;
mod obstacles;
mod report;
mod skill;

use std::io;
use std::path::Path;

use self::obstacles::Obstacles;
use self::report::{Corpus, Detail, Report};
use self::skill::Skill;
use crate::aitk::CORPORA;
use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::BODY;
use crate::fs::{Disk, Entry, FileKind, Files, find, leads_nowhere, paths};
use crate::git::{self, Checkout};
use crate::machine::Machine;

/// How many skipped paths a refusal names.
const SKIPPED_IN_REFUSAL: usize = 10;
/// What to do about a folder that could not be checked.
const MAKE_READABLE: &str =
    "Give yourself access, mend the link or check out the submodule, then run the audit again.";

/// How much of each skill is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    /// Only that it has a requirement, which its listing shows: none of its files is opened.
    Presence,
    Full,
}

/// One pass over the corpora.
struct Audit<'a> {
    root: &'a Path,
    files: &'a dyn Files,
    obstacles: Obstacles<'a>,
    depth: Depth,
    report: Report,
}

fn audit(machine: &Machine, root: &Path, depth: Depth) -> Answer<Report> {
    // Opening the repository would take as long as the gate does, so only a sparse one is opened.
    let real = Disk.real_path(root).unwrap_or_else(|_| root.to_owned());
    let is_sparse = git::may_be_sparse(&real);
    let mut checkout = Checkout::new(machine);
    let mut files: &dyn Files = &Disk;
    if is_sparse {
        checkout = checkout.completed(&real)?;
        files = &checkout;
    }
    let mut audit = Audit {
        root,
        files,
        obstacles: Obstacles {
            files,
            checkout: &checkout,
            is_sparse,
            root,
        },
        depth,
        report: Report::new(root),
    };
    for corpus in CORPORA {
        audit.visit_corpus(corpus);
    }
    let mut report = audit.report;
    if !report.unchecked.is_empty() {
        report.unreadable = Some(in_one_line(&report.unchecked));
    }
    if report.skills == 0 {
        return Err(nothing_to_audit(root, &report));
    }
    Ok(report)
}

impl Audit<'_> {
    fn visit_corpus(&mut self, corpus: &'static str) {
        let folder = self.root.join(corpus);
        let listed = match self.enter(&folder) {
            Ok(entries) => Some(entries),
            Err(error) if leads_nowhere(&error) => None,
            Err(error) => return self.report.add_unchecked(corpus, cannot_be_entered(&error)),
        };
        if listed.as_deref().is_none_or(obstacles::is_unfilled)
            && let Some(obstacle) = self.obstacles.on_the_way_to(Path::new(corpus))
        {
            return self.report.add_unchecked(corpus, obstacle);
        }
        let Some(mut entries) = listed else {
            return;
        };
        // By the bytes of the body's path, which puts `a-b/` before `a/`.
        entries.sort_by_cached_key(|entry| [entry.name.as_encoded_bytes(), b"/"].concat());
        let skills_before = self.report.skills;
        for entry in &entries {
            if entry.is_hidden() {
                continue;
            }
            let path = folder.join(&entry.name);
            let rel = format!("{corpus}/{}", paths::show(&entry.name));
            if entry.kind != FileKind::File {
                self.visit_folder(&path, &rel);
            } else if let Some(obstacle) = self.obstacles.at(&path) {
                self.report.add_unchecked(&rel, obstacle);
            }
        }
        self.report.corpora.push(Corpus {
            path: corpus,
            skills: self.report.skills - skills_before,
        });
    }

    /// Lists a folder through its `.`, which fails for one that can be listed but not entered.
    fn enter(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.files.list(&folder.join("."))
    }

    /// Checks `folder` if it is a skill, and says why not if it is not.
    fn visit_folder(&mut self, folder: &Path, rel: &str) {
        let entries = match self.enter(folder) {
            Ok(entries) => entries,
            Err(error) if leads_nowhere(&error) => {
                let cause = format!("cannot be listed: {}", format::cause(&error));
                return self.skip(folder, rel, cause);
            }
            Err(error) => return self.report.add_unchecked(rel, cannot_be_entered(&error)),
        };
        match find(&entries, BODY) {
            Some(body) if body.kind == FileKind::File => {}
            Some(_) => return self.skip_for_odd_body(folder, rel),
            None => return self.skip(folder, rel, why_no_body(&entries)),
        }
        let skill = Skill {
            files: self.files,
            obstacles: &self.obstacles,
            folder,
            rel,
            entries: &entries,
        };
        self.report.skills += 1;
        skill.check_requirement(&mut self.report.findings);
        if self.depth == Depth::Full {
            skill.check_the_rest(&mut self.report);
        }
    }

    /// `folder` is no skill, for this cause, unless an obstacle hides what it is.
    fn skip(&mut self, folder: &Path, rel: &str, cause: String) {
        match self.obstacles.at(folder) {
            Some(obstacle) => self.report.add_unchecked(rel, obstacle),
            None => self.report.skipped.push(Detail::new(rel, cause)),
        }
    }

    /// The body is no regular file, or is a link that cannot be followed and so may lead to one.
    fn skip_for_odd_body(&mut self, folder: &Path, rel: &str) {
        let body = folder.join(BODY);
        let Err(error) = self.files.read(&body) else {
            return;
        };
        let cause = format!("{BODY} cannot be read: {}", format::cause(&error));
        match self.files.kind(&body) {
            Ok(_) => self.report.skipped.push(Detail::new(rel, cause)),
            Err(_) => self.report.add_unchecked(rel, cause),
        }
    }
}

fn cannot_be_entered(error: &io::Error) -> String {
    format!("cannot be entered: {}", format::cause(error))
}

fn why_no_body(entries: &[Entry]) -> String {
    for entry in entries {
        if entry.name.eq_ignore_ascii_case(BODY) {
            let misnamed = paths::show(&entry.name);
            return format!("holds {misnamed}, but only {BODY} is loaded");
        }
    }
    format!("holds no {BODY}")
}

fn nothing_to_audit(root: &Path, report: &Report) -> Refusal {
    const LOOK_ELSEWHERE: &str =
        "Run it at the top of a project, or give that path. `skills lint` reads any layout.";
    let shown = &report.root;
    if let Some(reason) = &report.unreadable {
        return Refusal::new(reason, MAKE_READABLE);
    }
    if !root.is_dir() {
        return Refusal::new(format!("{shown} is not a folder"), LOOK_ELSEWHERE);
    }
    if report.corpora.is_empty() && report.skipped.is_empty() {
        let reason = format!("{shown} has neither {}", CORPORA.join(" nor "));
        return Refusal::new(reason, LOOK_ELSEWHERE);
    }
    let mut searched: Vec<&str> = report.corpora.iter().map(|corpus| corpus.path).collect();
    if searched.is_empty() {
        searched = CORPORA.to_vec();
    }
    let mut reason = format!(
        "there is no skill in {} under {shown}",
        searched.join(" or ")
    );
    if !report.skipped.is_empty() {
        reason += &format!("; {}", in_one_line(&report.skipped));
    }
    Refusal::new(
        reason,
        format!("A skill is a folder directly inside a corpus that holds a file named {BODY}."),
    )
}

fn in_one_line(details: &[Detail]) -> String {
    let mut clauses = Vec::new();
    for found in details.iter().take(SKIPPED_IN_REFUSAL) {
        clauses.push(format!("{} {}", found.rel, found.detail));
    }
    clauses.join("; ")
}

//! The audit report as people read it, on stderr.

use std::collections::HashSet;
use std::io;

use super::MAKE_READABLE;
use super::report::{Detail, Findings, Report};
use crate::aitk::{DESCRIPTION_LIMIT, README, REQUIREMENT};
use crate::format::{clip, count, thousands};
use crate::output::{Frame, Mark, Stream};

/// How many characters of a detail are shown. The record has them all.
const DETAIL_LIMIT: usize = 200;

/// A verb, for one subject and for several.
struct Verb {
    singular: &'static str,
    plural: &'static str,
}

const DO: Verb = Verb::new("does", "do");
const HAVE: Verb = Verb::new("has", "have");
const HOLD: Verb = Verb::new("holds", "hold");
const IS: Verb = Verb::new("is", "are");
const KEEP: Verb = Verb::new("keeps", "keep");
const LACK: Verb = Verb::new("lacks", "lack");
const WAS: Verb = Verb::new("was", "were");

impl Verb {
    const fn new(singular: &'static str, plural: &'static str) -> Self {
        Self { singular, plural }
    }
}

/// Some paths, under a sentence that counts them: "2 skills have no description".
struct List {
    sentence: String,
    items: Vec<String>,
}

impl List {
    fn new(items: Vec<String>, noun: &str, verb: Verb, rest: &str) -> Self {
        let verb = match items.len() {
            1 => verb.singular,
            _ => verb.plural,
        };
        Self {
            sentence: format!("{} {verb} {rest}", count(items.len(), noun)),
            items,
        }
    }

    /// Adds nothing if there are no items.
    fn add_to(&self, frame: &mut Frame, mark: Mark) {
        if self.items.is_empty() {
            return;
        }
        frame.line(mark, &self.sentence);
        for item in &self.items {
            frame.item(item);
        }
    }
}

/// Prints every section.
pub fn print_report(report: &Report) -> io::Result<()> {
    let mut frame = Frame::new(Stream::Err, "skills audit");
    scope(&mut frame, report);
    requirements(&mut frame, report, Mark::Warning);
    frontmatter(&mut frame, report);
    folder(&mut frame, &report.findings);
    requirement_shape(&mut frame, &report.findings);
    frame.section("Unmeasured");
    for text in report.unmeasured {
        frame.item(text);
    }
    frame.print()
}

/// Prints nothing on a pass.
pub fn print_gate(report: &Report) -> io::Result<()> {
    if report.findings.missing_requirement.is_empty() && report.unchecked.is_empty() {
        return Ok(());
    }
    let mut frame = Frame::new(Stream::Err, "skills audit --requirements-only");
    requirements(&mut frame, report, Mark::Failure);
    frame.print()
}

fn scope(frame: &mut Frame, report: &Report) {
    frame.section("Scope");
    for corpus in &report.corpora {
        let size = format!("{}: {}", corpus.path, count(corpus.skills, "skill"));
        frame.line(Mark::Information, &size);
    }
    List::new(lines(&report.skipped), "path", WAS, "skipped").add_to(frame, Mark::Warning);
}

fn requirements(frame: &mut Frame, report: &Report, mark: Mark) {
    frame.section("Requirements");
    let missing = report.findings.missing_requirement.clone();
    if missing.is_empty() && report.unchecked.is_empty() {
        let all_clear = format!("Every skill has a {REQUIREMENT}");
        frame.line(Mark::Information, &all_clear);
    }
    List::new(missing, "skill", HAVE, &format!("no {REQUIREMENT}")).add_to(frame, mark);
    let unchecked = lines(&report.unchecked);
    let rest = format!("not checked. {MAKE_READABLE}");
    List::new(unchecked, "folder", WAS, &rest).add_to(frame, Mark::Failure);
}

fn frontmatter(frame: &mut Frame, report: &Report) {
    // A file that declares nothing is named once, with the cause, and not again for each field.
    let mut explained = HashSet::new();
    let mut causes = Vec::new();
    for cause in &report.causes {
        causes.push(format!("{}:{}: {}", cause.rel, cause.line, cause.detail));
        if cause.loses_fields
            && let Some((folder, _)) = cause.rel.rsplit_once('/')
        {
            explained.insert(folder);
        }
    }
    let mut misnamed = report.findings.name_mismatch.clone();
    misnamed.retain(|found| !explained.contains(found.rel.as_str()));
    let mut undescribed = report.findings.missing_description.clone();
    undescribed.retain(|rel| !explained.contains(rel.as_str()));
    let long = lines(&report.findings.long_description);

    let too_long = format!(
        "a description over {} characters",
        thousands(DESCRIPTION_LIMIT)
    );
    let lists = [
        List::new(
            causes,
            "fault",
            KEEP,
            "a SKILL.md from being read as written",
        ),
        List::new(
            lines(&misnamed),
            "skill",
            DO,
            "not declare the folder's name",
        ),
        List::new(undescribed, "skill", HAVE, "no description"),
        List::new(long, "skill", HAVE, &too_long),
    ];
    let all_clear = "Every skill declares its folder's name and a description that fits";
    warnings(frame, "Frontmatter", &lists, all_clear);
}

fn folder(frame: &mut Frame, findings: &Findings) {
    let with_readme = findings.readme.clone();
    let misnamed = findings.folder_name.clone();
    let lists = [
        List::new(with_readme, "folder", HOLD, &format!("a {README}")),
        List::new(misnamed, "folder name", IS, "not kebab-case"),
    ];
    let all_clear = format!("Every folder name is kebab-case, and no folder holds a {README}");
    warnings(frame, "Folder", &lists, &all_clear);
}

fn requirement_shape(frame: &mut Frame, findings: &Findings) {
    let incomplete = lines(&findings.requirement_sections);
    let lists = [List::new(incomplete, "requirement", LACK, "a section")];
    let all_clear = "Every requirement that was read has a Gap and a Must";
    warnings(frame, "Requirement shape", &lists, all_clear);
}

/// A section that holds `lists`, or `all_clear` if they are all empty.
fn warnings(frame: &mut Frame, title: &str, lists: &[List], all_clear: &str) {
    frame.section(title);
    if lists.iter().all(|list| list.items.is_empty()) {
        frame.line(Mark::Information, all_clear);
    }
    for list in lists {
        list.add_to(frame, Mark::Warning);
    }
}

fn lines(details: &[Detail]) -> Vec<String> {
    details
        .iter()
        .map(|found| format!("{}: {}", found.rel, clip(&found.detail, DETAIL_LIMIT)))
        .collect()
}

//! The seven checks of one skill.

use std::path::Path;

use super::obstacles::Obstacles;
use super::report::{Cause, Detail, Findings, Report};
use crate::aitk::{self, DESCRIPTION_LIMIT, README, REQUIREMENT};
use crate::fs::BODY;
use crate::fs::{Entry, FileKind, Files, find, paths};
use crate::syntax::{Document, frontmatter};

/// A folder that holds a body.
pub struct Skill<'a> {
    pub files: &'a dyn Files,
    pub obstacles: &'a Obstacles<'a>,
    pub folder: &'a Path,
    /// The folder's path from the root.
    pub rel: &'a str,
    /// The folder's listing. Names are compared with it, since a file system may ignore case.
    pub entries: &'a [Entry],
}

impl Skill<'_> {
    /// The one check that is a gate. It opens no file.
    pub fn check_requirement(&self, findings: &mut Findings) {
        if !self.holds_file(REQUIREMENT) {
            findings.missing_requirement.push(self.rel.to_owned());
        }
    }

    /// The six checks that only warn.
    pub fn check_the_rest(&self, report: &mut Report) {
        let name = paths::last_name(self.folder);
        let body = Document::with_fields(
            self.files.read(&self.folder.join(BODY)),
            &frontmatter::STRICT,
        );
        self.explain_damage(&body, &mut report.causes);
        if !body.front.is_read() {
            report.skipped.extend(self.link_left_as_text(BODY));
        }
        self.check_name(&body, &name, &mut report.findings);
        self.check_description(&body, &mut report.findings);
        if find(self.entries, REQUIREMENT).is_some() {
            self.check_sections(report);
        }
        if self.holds_file(README) {
            report.findings.readme.push(self.rel.to_owned());
        }
        if !aitk::is_kebab_case(&name) {
            report.findings.folder_name.push(self.rel.to_owned());
        }
    }

    fn holds_file(&self, name: &str) -> bool {
        find(self.entries, name).is_some_and(|entry| entry.kind == FileKind::File)
    }

    fn link_left_as_text(&self, name: &str) -> Option<Detail> {
        let link = self.obstacles.text_link(&self.folder.join(name))?;
        Some(Detail::new(format!("{}/{name}", self.rel), link))
    }

    fn explain_damage(&self, body: &Document, causes: &mut Vec<Cause>) {
        if let Some(error) = &body.decode_error {
            causes.push(self.cause(body, error.offset(), format!("the file {error}")));
        }
        if let Some(error) = &body.front.error
            && body.is_legible()
        {
            causes.push(self.cause(body, error.offset(), error.to_string()));
        }
    }

    fn cause(&self, body: &Document, offset: usize, detail: String) -> Cause {
        Cause {
            rel: format!("{}/{BODY}", self.rel),
            line: body.line_of(offset),
            loses_fields: !body.front.is_read(),
            detail,
        }
    }

    fn check_name(&self, body: &Document, folder_name: &str, findings: &mut Findings) {
        let detail = match body.front.text("name") {
            Some(declared) if declared == folder_name => return,
            Some(declared) => format!("frontmatter name: {declared}"),
            None => "frontmatter declares no name".to_owned(),
        };
        findings.name_mismatch.push(Detail::new(self.rel, detail));
    }

    fn check_description(&self, body: &Document, findings: &mut Findings) {
        let Some(description) = body.front.text("description") else {
            findings.missing_description.push(self.rel.to_owned());
            return;
        };
        let length = description.chars().count();
        if length > DESCRIPTION_LIMIT {
            let detail = Detail::new(self.rel, format!("{length} characters"));
            findings.long_description.push(detail);
        }
    }

    fn check_sections(&self, report: &mut Report) {
        let rel = format!("{}/{REQUIREMENT}", self.rel);
        match aitk::missing_sections(self.files.read(&self.folder.join(REQUIREMENT))) {
            Ok(missing) if missing.is_empty() => {}
            Ok(missing) => {
                if let Some(link) = self.link_left_as_text(REQUIREMENT) {
                    return report.skipped.push(link);
                }
                let detail = Detail::new(rel, format!("missing: {}", missing.join(", ")));
                report.findings.requirement_sections.push(detail);
            }
            Err(error) => report.skipped.push(Detail::new(rel, error.to_string())),
        }
    }
}

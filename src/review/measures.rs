//! The facts that a report gives of a skill, beyond its findings.

use serde::Serialize;

use crate::format;
use crate::fs::paths;
use crate::standards::rules::{grants, tools};
use crate::standards::skill_type::{self, SkillType};
use crate::standards::{Standard, checklist};
use crate::syntax::Document;
use crate::workspace::Item;

/// A skill's type, its sizes and its chief fields.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Measures {
    /// The standard's name for this type of skill.
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub body_lines: usize,
    /// An estimate.
    pub body_tokens: usize,
    /// The `checklist` standard's word for that length.
    pub token_budget: &'static str,
    pub references: usize,
    pub reference_lines: usize,
    /// With the body.
    pub files: usize,
    /// Of every file that is text.
    pub all_lines: usize,
    pub description: Option<String>,
    pub allowed_tools: Vec<String>,
    /// Those that the body names.
    pub used_tools: Vec<&'static str>,
    /// Of the review.
    pub date: String,
    /// A packaged copy beside the skill.
    pub archive: Option<String>,
    /// A sentence for each file that `all_lines` lacks.
    #[serde(skip)]
    pub unmeasured: Vec<String>,
}

impl Measures {
    pub fn of(skill: &Item<'_>, standard: Option<Standard>, body_tokens: usize) -> Self {
        let body_lines = skill.body.line_count();
        let reference_lines = skill.pages().iter().map(Document::line_count).sum();
        let (other_lines, unmeasured) = other_lines(skill);
        Self {
            kind: match standard {
                Some(Standard::Xml) => skill_type::complexity(skill),
                _ => SkillType::of(skill).name(),
            },
            body_lines,
            body_tokens,
            token_budget: checklist::token_budget(body_lines),
            references: skill.pages().len(),
            reference_lines,
            files: skill.bundle().files.len() + 1,
            all_lines: body_lines + reference_lines + other_lines,
            description: skill.field("description").map(str::to_owned),
            allowed_tools: grants::declared(&skill.body),
            used_tools: tools::named_in(&skill.body),
            date: jiff::ZonedDateTime::now().date().to_string(),
            archive: archive_beside(skill),
            unmeasured,
        }
    }
}

/// The lines of the bundled files that are text, but not Markdown, and then the files that could
/// not be read.
fn other_lines(skill: &Item<'_>) -> (usize, Vec<String>) {
    let mut lines = 0;
    let mut unread = Vec::new();
    for path in &skill.bundle().files {
        if skill.document(path).is_some() {
            continue;
        }
        match skill.files().read(&skill.folder().join(path)) {
            Ok(bytes) => lines += str::from_utf8(&bytes).map_or(0, |text| text.lines().count()),
            Err(error) => unread.push(format!(
                "The lines of {} are not counted: {}.",
                paths::show(path),
                format::cause(&error)
            )),
        }
    }
    (lines, unread)
}

fn archive_beside(skill: &Item<'_>) -> Option<String> {
    let name = format!("{}.skill", skill.location.name());
    let path = skill.location.folder.with_file_name(&name);
    if skill.files().is_file(&path) {
        Some(name)
    } else {
        None
    }
}

//! The audit record. Its keys are aitk's, and those from `skipped` on are added.

use std::path::Path;

use serde::Serialize;

use crate::aitk::CORPORA;
use crate::aitk::{DESCRIPTION_LIMIT, SECTIONS, UNMEASURED};
use crate::exit::Exit;
use crate::fs::paths;

/// Everything that one audit found. Each `rel` in it is a path from the root.
#[derive(Serialize)]
pub struct Report {
    pub root: String,
    /// The corpora that are present.
    pub corpora: Vec<Corpus>,
    pub skills: usize,
    pub findings: Findings,
    pub checkpoints: Checkpoints,
    /// Folders that are not skills, and files that could not be read.
    pub skipped: Vec<Detail>,
    pub causes: Vec<Cause>,
    pub unmeasured: [&'static str; 4],
    /// Why the answer is not whole, under the key that a refusal has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreadable: Option<String>,
    /// The skipped folders that may be skills all the same.
    #[serde(skip)]
    pub unchecked: Vec<Detail>,
}

impl Report {
    /// The report of a project in which nothing has been looked at yet.
    pub fn new(root: &Path) -> Self {
        Self {
            root: paths::show(root),
            corpora: Vec::new(),
            skills: 0,
            findings: Findings::default(),
            checkpoints: Checkpoints {
                description_limit: DESCRIPTION_LIMIT,
                requirement_sections: SECTIONS,
                corpora: CORPORA,
            },
            skipped: Vec::new(),
            causes: Vec::new(),
            unmeasured: UNMEASURED,
            unreadable: None,
            unchecked: Vec::new(),
        }
    }

    /// Notes a folder that may be a skill, or hold some, and could not be looked into.
    pub fn add_unchecked(&mut self, rel: &str, cause: String) {
        let detail = Detail::new(rel, cause);
        self.unchecked.push(detail.clone());
        self.skipped.push(detail);
    }

    /// Only a missing requirement fails the gate, but an unchecked folder keeps it from passing.
    pub fn exit(&self) -> Exit {
        if !self.findings.missing_requirement.is_empty() {
            Exit::GateFailed
        } else if !self.unchecked.is_empty() {
            Exit::Refused
        } else {
            Exit::Answered
        }
    }
}

/// A folder of skills, and how many it holds.
#[derive(Serialize)]
pub struct Corpus {
    pub path: &'static str,
    pub skills: usize,
}

/// For each of the seven checks, the skills that fail it.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    pub missing_requirement: Vec<String>,
    pub name_mismatch: Vec<Detail>,
    pub missing_description: Vec<String>,
    pub long_description: Vec<Detail>,
    pub readme: Vec<String>,
    pub folder_name: Vec<String>,
    pub requirement_sections: Vec<Detail>,
}

/// What the skills were measured against.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Checkpoints {
    pub description_limit: usize,
    pub requirement_sections: [&'static str; 2],
    pub corpora: [&'static str; 2],
}

/// A path, and what is wrong with it.
#[derive(Clone, Serialize)]
pub struct Detail {
    pub rel: String,
    pub detail: String,
}

impl Detail {
    pub fn new(rel: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            rel: rel.into(),
            detail: detail.into(),
        }
    }
}

/// Why a `SKILL.md` declared no fields, or was read with damage.
#[derive(Serialize)]
pub struct Cause {
    pub rel: String,
    pub line: usize,
    /// The file declares nothing, so this stands for its two findings in the frame.
    #[serde(skip)]
    pub loses_fields: bool,
    pub detail: String,
}

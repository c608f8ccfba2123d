//! The audit record. Its keys are aitk's, plus `skipped`, `causes` and `unmeasured`.

use serde::Serialize;

#[derive(Serialize)]
pub struct Report {
    pub root: String,
    pub corpora: Vec<Corpus>,
    pub skills: usize,
    pub findings: Findings,
    pub checkpoints: Checkpoints,
    pub skipped: Vec<Detail>,
    /// Why a `SKILL.md` declared no fields, or was read with damage.
    pub causes: Vec<Cause>,
    pub unmeasured: [&'static str; 4],
    /// The skipped folders that may be skills all the same.
    #[serde(skip)]
    pub unlisted: Vec<String>,
}

#[derive(Serialize)]
pub struct Corpus {
    pub path: &'static str,
    pub skills: usize,
}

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

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Checkpoints {
    pub description_limit: usize,
    pub requirement_sections: [&'static str; 2],
    pub corpora: [&'static str; 2],
}

#[derive(Serialize)]
pub struct Detail {
    pub rel: String,
    pub detail: String,
}

#[derive(Serialize)]
pub struct Cause {
    pub rel: String,
    pub line: usize,
    /// The file declares nothing, so this stands for its two findings in the frame.
    #[serde(skip)]
    pub loses_fields: bool,
    pub detail: String,
}

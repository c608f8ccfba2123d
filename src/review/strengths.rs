//! What a report praises. Each sentence rests on rules that passed and cites its lines, and a rule
//! with nothing to judge is no strength.

use std::collections::HashSet;

use serde::Serialize;

use super::grounds::Citer;
use super::measures::Measures;
use crate::agent::claude_code::is_manual_only;
use crate::check::Rule;
use crate::format::{clip, count};
use crate::rules::{body, links};
use crate::standards::rules::{
    description_form, grants, headings, references, required_tags, tags, tools, verification,
    wording,
};
use crate::standards::skill_type::{self, SkillType};
use crate::syntax::Span;

/// How many characters of a description's opening are quoted.
const OPENING_SHOWN: usize = 50;

/// One sentence of praise. The record has only its text.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Strength {
    pub text: String,
    #[serde(skip)]
    rules: Vec<&'static str>,
}

impl Strength {
    /// A finding of the loader's or the reviewer's under one of its `rules` takes the praise back.
    pub fn rests_on(&self, rules: &HashSet<&str>) -> bool {
        self.rules.iter().any(|rule| rules.contains(rule))
    }
}

/// `passed` are the rules that ran and raised nothing.
pub fn of(citer: &Citer<'_>, measures: &Measures, passed: &[&str]) -> Vec<Strength> {
    let mut strengths = Strengths {
        citer,
        measures,
        passed,
        sentences: Vec::new(),
    };
    strengths.praise_description();
    strengths.praise_structure();
    strengths.praise_verification();
    strengths.praise_references();
    strengths.praise_tools();
    strengths.sentences
}

/// The strengths found so far, and what more can rest on.
struct Strengths<'a> {
    citer: &'a Citer<'a>,
    measures: &'a Measures,
    passed: &'a [&'a str],
    sentences: Vec<Strength>,
}

impl Strengths<'_> {
    /// Adds `clause` if every one of `rules` passed, and some place in the body bears it out.
    fn praise(&mut self, rules: &[&Rule], clause: &str, places: Vec<Span>) {
        if !places.is_empty() && rules.iter().all(|rule| self.passed.contains(&rule.id)) {
            let places = self.citer.lines(places);
            self.sentences.push(Strength {
                text: format!("{clause} ({places})."),
                rules: rules.iter().map(|rule| rule.id).collect(),
            });
        }
    }

    fn key(&self, key: &str) -> Vec<Span> {
        vec![self.citer.skill.body.front.span_of(key)]
    }

    fn praise_description(&mut self) {
        let description = self.measures.description.as_deref().unwrap_or_default();
        if let Some((what, when)) = description_form::what_then_when(description) {
            let what = clip(&what.replace('\n', " "), OPENING_SHOWN);
            self.praise(
                &[
                    &description_form::DESCRIPTION_NO_TRIGGER,
                    &description_form::DESCRIPTION_NO_CAPABILITY,
                    &wording::DESCRIPTION_VAGUE,
                ],
                &format!("The description opens with \"{what}\", then says when: \"{when}…\""),
                self.key("description"),
            );
        }
        if !is_manual_only(&self.citer.skill.body.front) {
            self.praise(
                &[
                    &description_form::DESCRIPTION_PASSIVE,
                    &description_form::DESCRIPTION_NO_NEVER,
                ],
                "The description is a directive, with a NEVER clause",
                self.key("description"),
            );
        }
    }

    fn praise_structure(&mut self) {
        let skill = self.citer.skill;
        let mut sections = Vec::new();
        for title in SkillType::of(skill).required_headings() {
            let found = skill
                .body
                .markdown()
                .headings
                .iter()
                .find(|heading| headings::opens_with(heading, title));
            sections.extend(found.map(|heading| heading.span.clone()));
        }
        self.praise(
            &[&headings::HEADING_MISSING],
            &format!(
                "Every section that a {} skill needs is there",
                self.measures.kind
            ),
            sections,
        );
        let elements = skill.body.elements().iter();
        let required = elements.filter(|element| tags::REQUIRED.contains(&element.name.as_str()));
        self.praise(
            &[&required_tags::XML_TAG_MISSING, &tags::XML_TAG_UNCLOSED],
            "The required tags are there, and every tag is closed",
            required.map(|element| element.tag.clone()).collect(),
        );
    }

    fn praise_verification(&mut self) {
        let body = &self.citer.skill.body;
        self.praise(
            &[&verification::CRITERIA_UNVERIFIABLE],
            "The success criteria name something to check",
            verification::criteria(body)
                .into_iter()
                .map(|section| section.title)
                .collect(),
        );
        if skill_type::is_complex(self.citer.skill) {
            self.praise(
                &[&verification::GATES_MISSING, &verification::PROCEDURE_HEAVY],
                "The steps come with points at which to stop and verify",
                verification::gates(body),
            );
        }
    }

    fn praise_references(&mut self) {
        let skill = self.citer.skill;
        let all_links = skill.body.markdown().links.iter();
        let to_files =
            all_links.filter(|link| !link.target.contains(':') && !link.target.starts_with('#'));
        self.praise(
            &[&links::LINK_BROKEN],
            "No link to a file was found broken",
            to_files.map(|link| link.span.clone()).collect(),
        );
        let mentions = references::mentions(skill);
        let references = count(self.measures.references, "reference");
        let lines = count(self.measures.body_lines, "line");
        self.praise(
            &[
                &references::REFERENCE_DEEP,
                &body::BODY_TOO_LONG,
                &links::LINK_BROKEN,
            ],
            &format!("Detail is kept in {references}, and SKILL.md to {lines}"),
            mentions.clone(),
        );
        self.praise(
            &[&references::REFERENCE_ORPHAN],
            &format!("Nothing is orphaned among its {references}"),
            mentions,
        );
    }

    fn praise_tools(&mut self) {
        if !self.measures.allowed_tools.is_empty() {
            self.praise(
                &[
                    &tools::ALLOWED_TOOLS_BROAD,
                    &tools::ALLOWED_TOOLS_UNDECLARED,
                ],
                "`allowed-tools` grants what the body names, and no bare Bash",
                self.key(grants::KEY),
            );
        }
    }
}

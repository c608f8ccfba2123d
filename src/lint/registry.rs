//! The profiles. A rule exists by standing in one of these tables.

use std::sync::LazyLock;

use super::profile::Parameter::{AsciiOnly, ByComplexity, Exact, LengthOnly, ManualCommand, RouterLimit};
use super::profile::{Judgment, Profile, Setting, error, note, warning};
use super::rule::{Rule, Severity};
use super::rules::*;
use super::suppress::SUPPRESSION_UNUSED;
use crate::audit;
use crate::skill::Reader;
use crate::skill::home::Agent;

pub static PROFILES: [&Profile; 9] =
    [&CLAUDE_CODE, &CODEX, &PORTABLE, &UPLOAD, &AITK, &HEADINGS, &CHECKLIST, &DISCOVERY, &XML];

/// In order of id.
pub fn rules() -> &'static [&'static Rule] {
    static RULES: LazyLock<Vec<&Rule>> = LazyLock::new(|| {
        let mut rules: Vec<&Rule> =
            PROFILES.iter().flat_map(|profile| profile.settings()).map(|it| it.rule).collect();
        rules.sort_by_key(|rule| rule.id);
        rules.dedup();
        rules
    });
    &RULES
}

pub fn rule(id: &str) -> Option<&'static Rule> {
    rules().iter().copied().find(|rule| rule.id == id)
}

pub fn judgment(id: &str) -> Option<&'static Judgment> {
    PROFILES.iter().flat_map(|profile| profile.judgments).find(|judgment| judgment.id == id)
}

pub fn profile(name: &str) -> Option<&'static Profile> {
    PROFILES.into_iter().find(|profile| profile.name == name)
}

pub fn default_profile(agent: Option<Agent>) -> &'static Profile {
    match agent {
        Some(Agent::ClaudeCode) => &CLAUDE_CODE,
        Some(Agent::Codex) => &CODEX,
        None => &PORTABLE,
    }
}

/// A skill must be read before anything else can be said of it.
static LOADING: [Setting; 12] = [
    error(&placement::SKILL_FILE_MISNAMED),
    error(&reading::FILE_UNREADABLE),
    error(&reading::ENCODING),
    error(&frontmatter::FRONTMATTER_MISSING),
    error(&frontmatter::FRONTMATTER_MISPLACED),
    error(&frontmatter::FRONTMATTER_INVALID),
    error(&frontmatter::FRONTMATTER_NEEDS_REPAIR),
    error(&frontmatter::DESCRIPTION_CUT),
    error(&keys::KEY_DUPLICATE),
    error(&values::VALUE_TYPE),
    error(&description::DESCRIPTION_MISSING),
    warning(&SUPPRESSION_UNUSED),
];

static NAMED: [Setting; 1] = [error(&names::NAME_MISSING)];

static EVERY_LOADER: [Setting; 7] = [
    warning(&keys::KEY_MISSPELLED),
    warning(&names::NAME_COLLISION),
    error(&links::LINK_BROKEN),
    warning(&links::ANCHOR_BROKEN),
    warning(&mentions::PATH_MISSING),
    warning(&body::FENCE_UNCLOSED),
    note(&body::BODY_TOO_LONG),
];

static SPECIFICATION: [Setting; 7] = [
    note(&placement::SKILL_NESTED),
    warning(&reading::BOM),
    error(&names::NAME_FORMAT),
    error(&names::NAME_MISMATCH),
    error(&description::DESCRIPTION_TOO_LONG),
    warning(&expansion::SHELL_IN_EXAMPLE),
    note(&expansion::ARGUMENT_IN_CODE),
];

const LOADER: Profile = Profile {
    name: "",
    summary: "",
    reader: Reader::Tolerant,
    loader: "a loader that follows the specification",
    is_house: false,
    own: &[],
    shared: &[],
    judgments: &[],
    blind_spots: &["Whether a model picks a skill and follows it; what its scripts do; links to the web."],
};

static CLAUDE_CODE: Profile = Profile {
    name: "claude-code",
    summary: "What Claude Code 2.1.358 does with a skill",
    reader: Reader::ClaudeCode,
    loader: "Claude Code",
    own: &[
        error(&placement::SKILL_TOO_DEEP),
        error(&names::NAME_RESERVED),
        warning(&frontmatter::FRONTMATTER_MISSING),
        warning(&frontmatter::FRONTMATTER_NEEDS_REPAIR),
        warning(&keys::KEY_DUPLICATE),
        note(&names::NAME_FORMAT),
        note(&names::NAME_MISMATCH),
        warning(&description::DESCRIPTION_MISSING),
        warning(&description::DESCRIPTION_TOO_LONG),
        warning(&expansion::SHELL_IN_EXAMPLE),
        warning(&expansion::ARGUMENT_IN_CODE),
        warning(&expansion::VARIABLE_UNKNOWN),
    ],
    shared: &[&LOADING, &EVERY_LOADER],
    ..LOADER
};

static CODEX: Profile = Profile {
    name: "codex",
    summary: "What Codex does with a skill, by its documentation and source",
    reader: Reader::Codex,
    loader: "Codex",
    own: &[
        warning(&placement::SKILL_NESTED),
        error(&placement::SKILL_FILE_LINKED),
        error(&reading::BOM),
        warning(&frontmatter::FRONTMATTER_NEEDS_REPAIR),
        error(&names::NAME_FORMAT).with(LengthOnly),
        warning(&description::DESCRIPTION_TOO_LONG),
        warning(&keys::MANUAL_ONLY_IGNORED),
    ],
    shared: &[&LOADING, &EVERY_LOADER],
    ..LOADER
};

static PORTABLE: Profile = Profile {
    name: "portable",
    summary: "The Agent Skills specification, and what breaks in any loader",
    shared: &[&LOADING, &NAMED, &EVERY_LOADER, &SPECIFICATION],
    ..LOADER
};

static UPLOAD: Profile = Profile {
    name: "upload",
    summary: "`portable`, and what claude.ai and the API refuse",
    loader: "an upload",
    own: &[
        error(&keys::KEY_UNKNOWN),
        error(&names::NAME_FORMAT).with(AsciiOnly),
        error(&names::NAME_RESERVED),
        error(&description::DESCRIPTION_MARKUP),
    ],
    shared: &[&LOADING, &NAMED, &EVERY_LOADER, &SPECIFICATION],
    ..LOADER
};

const HOUSE: Profile = Profile { is_house: true, shared: &[&LOADING, &NAMED], ..LOADER };

static AITK: Profile = Profile {
    name: "aitk",
    summary: "The seven checks of `skills audit`, with locations",
    reader: Reader::Strict,
    own: &[
        error(&requirement::REQUIREMENT_MISSING),
        warning(&names::NAME_MISSING),
        warning(&names::NAME_MISMATCH).with(Exact),
        warning(&description::DESCRIPTION_MISSING),
        warning(&description::DESCRIPTION_TOO_LONG),
        warning(&requirement::README_PRESENT),
        warning(&requirement::FOLDER_NAME),
        warning(&requirement::REQUIREMENT_SECTIONS),
    ],
    shared: &[&[
        warning(&placement::SKILL_FILE_MISNAMED),
        warning(&reading::FILE_UNREADABLE),
        warning(&reading::ENCODING),
        warning(&frontmatter::FRONTMATTER_MISSING),
        warning(&frontmatter::FRONTMATTER_MISPLACED),
        warning(&frontmatter::FRONTMATTER_INVALID),
        warning(&SUPPRESSION_UNUSED),
    ]],
    blind_spots: &audit::checks::UNMEASURED,
    ..HOUSE
};

const fn ask(id: &'static str, severity: Severity, question: &'static str) -> Judgment {
    Judgment { id, severity, question }
}

const UNCLEAR: Judgment = ask(
    "instructions-unclear",
    Severity::Warning,
    "Which instructions could be followed in two ways, or not at all?",
);
const BLOAT: Judgment =
    ask("content-bloat", Severity::Warning, "Which passages tell a capable model what it already knows?");

pub static HEADINGS: Profile = Profile {
    name: "headings",
    summary: "House standard: fixed Markdown sections for each type of skill, and no XML",
    own: &[
        error(&names::NAME_FORMAT),
        error(&names::NAME_MISMATCH),
        error(&names::NAME_RESERVED),
        error(&description::DESCRIPTION_TOO_LONG),
        error(&links::LINK_BROKEN),
        error(&wording::DESCRIPTION_NO_TRIGGER),
        error(&wording::DESCRIPTION_NO_CAPABILITY),
        error(&wording::DESCRIPTION_VAGUE),
        error(&wording::DESCRIPTION_WORKFLOW),
        error(&tags::XML_TAG_PRESENT),
        error(&headings::HEADING_MISSING),
        warning(&wording::DESCRIPTION_PERSON),
        warning(&headings::HEADING_LEVEL_SKIP),
        warning(&headings::HEADING_NONSTANDARD),
        warning(&layout::LOOSE_FILE),
        warning(&mentions::PATH_MISSING),
        warning(&mentions::PATH_BACKSLASH),
        warning(&layout::REFERENCE_DEEP),
        warning(&body::BODY_TOO_LONG).with(RouterLimit(100)),
        warning(&content::CONTENT_DUPLICATE),
        warning(&verification::CRITERIA_UNVERIFIABLE),
        note(&headings::BLOCKQUOTE_SUMMARY),
        note(&content::FILLER_PHRASE),
        note(&body::ROUTER_CANDIDATE),
    ],
    judgments: &[
        UNCLEAR,
        BLOAT,
        ask(
            "gap-edge-case",
            Severity::Note,
            "Which likely inputs or situations do the instructions not cover?",
        ),
        ask(
            "gap-missing-feature",
            Severity::Note,
            "What would a user expect from the description that the body does not provide?",
        ),
        ask("gap-incomplete-workflow", Severity::Note, "Where does a workflow stop before the task is done?"),
        ask(
            "gap-unhandled-failure",
            Severity::Note,
            "Which step can fail with nothing said of what to do then?",
        ),
        ask(
            "gap-disambiguation",
            Severity::Note,
            "Which requests could mean two things, with no way given to choose?",
        ),
        ask("gap-scope", Severity::Note, "Where is it unclear what the skill does not do?"),
    ],
    ..HOUSE
};

pub static CHECKLIST: Profile = Profile {
    name: "checklist",
    summary: "House standard: a token budget, a workflow shape and known traps, as a checklist",
    own: &[
        warning(&body::BODY_TOO_LONG),
        warning(&tools::ALLOWED_TOOLS_MISSING),
        warning(&workflow::STEPS_UNNUMBERED),
        warning(&workflow::DETECT_BEFORE_GENERATE),
        warning(&workflow::CONFIRM_BEFORE_ACTION),
        warning(&workflow::REPORT_STEP_MISSING),
        warning(&body::BLOCK_LARGE),
        warning(&headings::VARIANTS_INLINE),
        warning(&layout::REFERENCE_UNCONDITIONAL),
        warning(&content::CONTENT_DUPLICATE),
        error(&notation::BACKTICK_METACHAR),
        error(&names::NAME_COLLISION).with(ManualCommand),
        warning(&notation::PLACEHOLDER_SYNTAX),
        warning(&notation::EMOJI_PRESENT),
    ],
    ..HOUSE
};

pub static DISCOVERY: Profile = Profile {
    name: "discovery",
    summary: "House standard: a description that gets the skill picked, in a flat folder",
    own: &[
        error(&description::DESCRIPTION_TOO_SHORT),
        error(&wording::DESCRIPTION_NO_TRIGGER),
        error(&wording::DESCRIPTION_NO_CAPABILITY),
        error(&layout::SUBFOLDER_PRESENT),
        warning(&description::DESCRIPTION_LENGTH),
        warning(&wording::DESCRIPTION_VAGUE),
        warning(&headings::BODY_TRIGGER_SECTION),
        warning(&body::BODY_TOO_LONG),
        warning(&layout::REFERENCE_ORPHAN),
        warning(&tools::ALLOWED_TOOLS_MISSING),
        warning(&tools::ALLOWED_TOOLS_UNDECLARED),
        warning(&tools::ALLOWED_TOOLS_BROAD),
        note(&tools::ALLOWED_TOOLS_UNUSED),
    ],
    judgments: &[
        ask("description-jargon", Severity::Warning, "Which words in the description would a user not say?"),
        ask(
            "description-keywords",
            Severity::Warning,
            "Which words would a user say that the description lacks?",
        ),
    ],
    ..HOUSE
};

pub static XML: Profile = Profile {
    name: "xml",
    summary: "House standard: XML tags in place of headings, and a directive description",
    own: &[
        error(&names::NAME_FORMAT),
        error(&names::NAME_MISMATCH),
        error(&description::DESCRIPTION_TOO_LONG),
        error(&description::DESCRIPTION_MARKUP),
        error(&links::LINK_BROKEN),
        error(&wording::DESCRIPTION_PASSIVE),
        error(&tags::XML_TAG_MISSING),
        error(&tags::HEADING_PRESENT),
        error(&tags::XML_TAG_UNCLOSED),
        error(&verification::CRITERIA_UNVERIFIABLE).with(ByComplexity),
        error(&verification::GATES_MISSING),
        error(&verification::PROCEDURE_HEAVY),
        warning(&wording::DESCRIPTION_NO_NEVER),
        warning(&wording::DESCRIPTION_VAGUE),
        warning(&verification::FAILURE_MODES_MISSING),
        warning(&tags::XML_TAGS_EXCESS),
        warning(&content::EXAMPLE_ABSTRACT),
        warning(&content::TOO_MANY_OPTIONS),
        warning(&layout::REFERENCE_DEEP),
        warning(&body::BODY_TOO_LONG),
        note(&mentions::PATH_BACKSLASH),
        note(&names::NAME_CONVENTION),
    ],
    judgments: &[
        BLOAT,
        UNCLEAR,
        ask(
            "freedom-mismatch",
            Severity::Warning,
            "Where is a fragile step left loose, or an open-ended one scripted?",
        ),
        ask(
            "intent-ambiguous",
            Severity::Warning,
            "Where can a reader not tell what the author wants to happen, or why?",
        ),
    ],
    ..HOUSE
};

//! What a skill is called.

use unicode_normalization::UnicodeNormalization;

use super::prelude::*;
use super::{keys, values};
use crate::skill::Skill;

const LONGEST: usize = 64;

fn normal(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfkc().collect() }
}

pub static NAME_MISSING: Rule = Rule {
    id: "name-missing",
    summary: "The frontmatter has no `name`",
    should_be: "The frontmatter has a name",
    explanation: "The specification requires it. Claude Code and Codex fall back on the folder's name.",
    source: SPECIFICATION,
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[Front("description: Tidies logs.")],
    passes: &[],
    check: |cx| {
        Vec::from_iter((cx.skill.field("name").is_none() && !values::is_mistyped(cx, "name")).then(|| {
            let remedy = keys::how_to_add(cx.body, "name", format!("Add `name: {}`.", cx.skill.site.name()));
            cx.at_key("name", "the frontmatter declares no name, which the specification requires", remedy)
        }))
    },
};

pub static NAME_FORMAT: Rule = Rule {
    id: "name-format",
    summary: "The name breaks the specification",
    should_be: "The name is lower-case words joined by hyphens",
    explanation: "A name is 1 to 64 lower-case letters, digits and single inner hyphens, in any script. Codex minds \
        only the length, and an upload also wants ASCII.",
    source: SPECIFICATION,
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[Front("name: Tidy_Logs\ndescription: Tidies logs.")],
    passes: &[At("整理-2/SKILL.md")],
    check: |cx| {
        let Some(name) = cx.skill.field("name").map(normal) else { return Vec::new() };
        let is_allowed = |c: char| c == '-' || c.is_alphanumeric() && !c.is_uppercase();
        let fault = match name.chars().find(|&c| !is_allowed(c)) {
            _ if name.chars().count() > LONGEST => {
                format!("is {} long", count(name.chars().count(), "character"))
            }
            _ if cx.parameter == Parameter::LengthOnly => return Vec::new(),
            Some(' ') => "holds a space".into(),
            Some(c) => format!("holds `{c}`"),
            None if name.split('-').any(str::is_empty) => "has a hyphen at an end, or two in a row".into(),
            None if cx.parameter == Parameter::AsciiOnly && !name.is_ascii() => "is not ASCII".into(),
            None => return Vec::new(),
        };
        let outcome = if cx.is_claude_code() {
            "Claude Code takes it, but the specification does not".into()
        } else {
            format!("{} refuses it", cx.profile.loader)
        };
        vec![cx.at_key(
            "name",
            format!("the name {fault}; {outcome}"),
            "Use up to 64 lower-case letters, digits and single hyphens.",
        )]
    },
};

pub static NAME_MISMATCH: Rule = Rule {
    id: "name-mismatch",
    summary: "The name differs from the folder",
    should_be: "The name is the folder's",
    explanation: "The specification wants the two equal, after Unicode normalisation. Claude Code lists the skill \
        under its folder, with the name in brackets.",
    source: LOADERS,
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[Front("name: neat\ndescription: Tidies logs.")],
    passes: &[Front("name: \"tidy \"\ndescription: Tidies logs.")],
    check: |cx| {
        let folder = cx.skill.site.name();
        let differs = |name: &&str| {
            if cx.parameter == Parameter::Exact { *name != folder } else { normal(name) != normal(&folder) }
        };
        Vec::from_iter(cx.skill.field("name").filter(differs).map(|name| {
            let outcome = match cx.profile.reader {
                Reader::ClaudeCode => {
                    "; Claude Code lists it under the folder, and stricter loaders reject it".into()
                }
                _ if cx.profile.is_house => String::new(),
                _ => format!(", so {}", cx.without_fields()),
            };
            let message = format!("the name is `{}` but the folder is `{folder}`{outcome}", clip(name, 80));
            cx.at_key("name", message, "Rename one to match the other.")
        }))
    },
};

pub static NAME_RESERVED: Rule = Rule {
    id: "name-reserved",
    summary: "The name is one that the loader keeps for itself",
    should_be: "The name holds no reserved word",
    explanation: "An upload to claude.ai or the API refuses a name that holds `claude` or `anthropic`. Claude Code \
        minds neither, but does not load a folder named `synced` from a skills folder.",
    source: "Anthropic's documentation of skill uploads; observed in Claude Code 2.1.358",
    evidence: Verified,
    needs: Needs::Fields,
    fires: &[At("synced/SKILL.md"), Front("name: claude-tidy\ndescription: Tidies logs.")],
    passes: &[At("clause-tidy/SKILL.md")],
    check: |cx| {
        if cx.is_claude_code() {
            let message = "Claude Code keeps the folder name `synced` for itself, and never loads this skill";
            return Vec::from_iter(
                cx.skill.site.is_reserved().then(|| cx.at_top(message, "Rename the folder.")),
            );
        }
        let name = cx.skill.field("name").unwrap_or_default().to_lowercase();
        Vec::from_iter(["claude", "anthropic"].iter().find(|word| name.contains(*word)).map(|word| {
            cx.at_key(
                "name",
                format!("the name holds the reserved word `{word}`, which an upload refuses"),
                "Rename the skill and its folder.",
            )
        }))
    },
};

pub static NAME_COLLISION: Rule = Rule {
    id: "name-collision",
    summary: "Two skills, or a skill and a command file, answer to one name",
    should_be: "The name is the skill's alone",
    explanation: "Only one of them is reached by that name: a skill beats a project's command file, but a plugin's \
        command file beats its skill. Each plugin and each skills folder is a namespace of \
        its own. The `checklist` standard minds only a command file that \
        sets `disable-model-invocation`.",
    source: OBSERVED,
    evidence: Verified,
    needs: Needs::Text,
    fires: &[File("../neat/SKILL.md", "---\nname: tidy\ndescription: Neatens logs.\n---")],
    passes: &[File("../../commands/neat.md", "Neaten the logs.")],
    check: collision,
};

/// Claude Code answers to the folder and, as an alias, to `name`. Other loaders know only `name`.
pub fn answers_to(skill: &Skill<'_>, reader: Reader) -> Vec<String> {
    let declared = skill.field("name").map(|name| normal(&clip(name, 256)));
    let folder = (declared.is_none() || reader == Reader::ClaudeCode).then(|| normal(&skill.site.name()));
    let alias = declared.filter(|name| Some(name) != folder.as_ref());
    folder.into_iter().chain(alias).collect()
}

fn collision(cx: &Context<'_>) -> Vec<Hit> {
    let only_manual = cx.parameter == Parameter::ManualCommand;
    if let Some(rival) = cx.rival.filter(|_| !only_manual) {
        let message = format!(
            "{} also answers to `{}`, so {} reaches only one of them by that name",
            rival.folder, rival.name, cx.profile.loader
        );
        return vec![cx.at_key("name", message, "Give each skill a name of its own.")];
    }
    let (site, name) = (cx.skill.site, cx.skill.site.name());
    let owner = site
        .namespace()
        .parent()
        .filter(|_| only_manual || cx.is_claude_code() && site.namespace().ends_with("skills"));
    let Some(command) =
        owner.and_then(|owner| cx.skill.files().read(&owner.join(format!("commands/{name}.md"))).ok())
    else {
        return Vec::new();
    };
    let outcome = match Document::with_fields(Ok(command), Reader::ClaudeCode)
        .front
        .flag("disable-model-invocation")
    {
        Some(true) if only_manual => {
            "and sets disable-model-invocation, which can keep the model from starting the skill"
        }
        _ if only_manual => return Vec::new(),
        _ if site.plugin().is_some() => "and in a plugin Claude Code runs the command in this skill's place",
        _ => "and Claude Code runs this skill in its place",
    };
    vec![cx.at_key(
        "name",
        format!("commands/{name}.md has the same name, {outcome}"),
        "Rename one of them, or delete the command file.",
    )]
}

pub static NAME_CONVENTION: Rule = Rule {
    id: "name-convention",
    summary: "The name is neither verb-noun nor a gerund",
    should_be: "The name says what is done",
    explanation: "The standard wants a name that says what is done: `tidy-logs` or `tidying-logs`. Verbs are known \
        from a list, so a rare one can be missed.",
    source: XML,
    evidence: Pattern,
    needs: Needs::EnglishDescription,
    fires: &[At("log-utils/SKILL.md")],
    passes: &[At("tidying-logs/SKILL.md")],
    check: |cx| {
        let follows = |name: &&str| {
            name.split('-').any(|word| word.ends_with("ing"))
                || name.split_once('-').is_some_and(|(first, _)| is_verb(first))
        };
        Vec::from_iter(cx.skill.field("name").filter(|name| name.is_ascii() && !follows(name)).map(|name| {
            cx.at_key(
                "name",
                format!("`{}` is neither verb-noun nor a gerund", clip(name, 64)),
                "Name it like `tidy-logs` or `tidying-logs`.",
            )
        }))
    },
};

fn is_verb(word: &str) -> bool {
    VERBS.split(' ').any(|verb| verb == word)
        || word.len() > 5 && ["ize", "ise", "ify", "ate"].iter().any(|end| word.ends_with(end))
}

const VERBS: &str = "add analyse analyze answer apply archive ask audit back benchmark build bump capture check clean close \
    collect commit compare compile compress configure convert copy create debug define delete deploy describe design detect diagnose \
    document download draft draw edit estimate evaluate execute explain explore export extract fetch find fix format generate get \
    handle implement import improve index init inspect install investigate launch learn lint list load maintain make manage map \
    measure merge migrate monitor move open optimise optimize organise organize parse plan prepare process profile publish pull \
    push query read record refactor release remove rename render repair report research resolve restore review rewrite run scaffold \
    scan schedule scrape search secure send set setup ship show simplify sort split start stop summarise summarize sync test tidy track train translate \
    triage trim update upgrade upload use validate verify visualize watch write";

//! Which variables Claude Code 2.1.358 replaces in a skill, and where. Observed, unless said.

use std::path::Path;

use crate::fs::paths;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Document, Span};

/// The skill's own folder.
pub const SKILL_DIR: &str = "CLAUDE_SKILL_DIR";
/// The folder of the plugin that holds the skill.
pub const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";
/// The folder in which a plugin keeps its data.
pub const PLUGIN_DATA: &str = "CLAUDE_PLUGIN_DATA";
/// The top of the project. A hook has it in its environment too.
pub const PROJECT_DIR: &str = "CLAUDE_PROJECT_DIR";
/// The conversation's id.
pub const SESSION_ID: &str = "CLAUDE_SESSION_ID";
/// The level of effort.
pub const EFFORT: &str = "CLAUDE_EFFORT";
/// Opens the name of one of a plugin's options.
pub const OPTION_PREFIX: &str = "user_config.";
/// Stands for all the arguments of an invocation.
pub const ALL_ARGUMENTS: &str = "$ARGUMENTS";

/// How a path starts at [`SKILL_DIR`]. The last two are not replaced, but mean the same folder.
pub const SKILL_DIR_PREFIXES: &[&str] = &[
    "${CLAUDE_SKILL_DIR}/",
    "${CLAUDE_SKILL_DIR}\"/",
    "$CLAUDE_SKILL_DIR/",
    "{baseDir}/",
];
/// How a path starts at [`PLUGIN_ROOT`].
pub const PLUGIN_ROOT_PREFIX: &str = "${CLAUDE_PLUGIN_ROOT}/";

/// What many authors write for the skill's folder. Nothing replaces it.
pub const BASE_DIR: &str = "{baseDir}";

/// The fix in a project's command or subagent, which has no folder of its own.
pub const FROM_THE_PROJECT: &str = "Give the path from the top of the project.";

/// A variable, as and where it is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub form: Form,
    pub place: Site,
}

/// How a variable is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Bare,
    Braced,
    /// In braces with an operator, as in `${NAME:-.}`.
    WithOperator,
}

/// Where a variable stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Site {
    Body,
    /// Under `hooks`, where a shell finds it in the environment.
    Hooks,
    /// In any other file of the skill.
    Reference,
}

/// Why a variable reaches the shell as it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unreplaced {
    UnderHooks,
    InReference,
    InCommand,
    /// In a project's subagent, where none is.
    InSubagent,
    OutsidePlugin,
    NoBraces,
    WithOperator,
    Unknown,
}

impl Variable<'_> {
    /// `None` where Claude Code gives the variable its value.
    pub fn why_unreplaced(&self, outside_plugin: bool) -> Option<Unreplaced> {
        if ![SKILL_DIR, PLUGIN_ROOT, PLUGIN_DATA, PROJECT_DIR].contains(&self.name) {
            return Some(Unreplaced::Unknown);
        }
        match (self.place, self.name) {
            (Site::Reference, _) => Some(Unreplaced::InReference),
            (Site::Hooks, SKILL_DIR) => Some(Unreplaced::UnderHooks),
            (_, PLUGIN_DATA) | (Site::Body, PLUGIN_ROOT) if outside_plugin => {
                Some(Unreplaced::OutsidePlugin)
            }
            (Site::Hooks, _) => None,
            (Site::Body, _) => match self.form {
                Form::Braced => None,
                Form::Bare => Some(Unreplaced::NoBraces),
                Form::WithOperator => Some(Unreplaced::WithOperator),
            },
        }
    }
}

impl Unreplaced {
    /// Follows the variable in a sentence.
    pub fn reason(self) -> &'static str {
        match self {
            Self::UnderHooks => "has no value in a hook",
            Self::InReference | Self::InCommand => "is replaced only in SKILL.md",
            Self::InSubagent => "is not replaced in a project's subagent",
            Self::OutsidePlugin => "is replaced only in a plugin",
            Self::NoBraces => "is replaced only when it has braces",
            Self::WithOperator => "is replaced only when the name stands alone in its braces",
            Self::Unknown => "is not a variable that Claude Code sets",
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Self::UnderHooks => {
                "Start the path at `${CLAUDE_PLUGIN_ROOT}`. In a hook it is the plugin's root, or \
                 outside a plugin the skill's own folder."
            }
            Self::InReference => {
                "Move the command to SKILL.md, or give the path from the skill's folder in words."
            }
            Self::InCommand => "Start the path at `${CLAUDE_PLUGIN_ROOT}`.",
            Self::InSubagent => FROM_THE_PROJECT,
            Self::NoBraces => "Put braces around the name.",
            Self::WithOperator => "Leave only the name in the braces.",
            Self::OutsidePlugin | Self::Unknown => "Use `${CLAUDE_SKILL_DIR}`.",
        }
    }
}

/// What is put into the body of one skill before its inline shell is checked.
pub struct Replacements<'a> {
    pub skill_folder: &'a Path,
    pub plugin_root: Option<&'a Path>,
    pub project: Option<&'a Path>,
    pub outside_plugin: bool,
    pub argument_names: Vec<&'a str>,
}

impl Replacements<'_> {
    /// Whether `written`, a `$NAME` or a `${NAME}`, is gone before a shell sees it.
    pub fn replaces(&self, written: &str) -> bool {
        let Some(braced) = written.strip_prefix("${") else {
            // A declared name may go on past a hyphen, where the shell's does not.
            let name = written.trim_start_matches('$');
            let mut declared = self.argument_names.iter();
            return written.starts_with(ALL_ARGUMENTS)
                || declared.any(|known| known.starts_with(name));
        };
        match braced.trim_end_matches('}') {
            SKILL_DIR | PROJECT_DIR | SESSION_ID | EFFORT => true,
            PLUGIN_ROOT | PLUGIN_DATA => !self.outside_plugin,
            name => name.starts_with(OPTION_PREFIX),
        }
    }

    /// `text` with the folders that are known in place of their variables.
    pub fn fill_folders(&self, text: &str) -> String {
        let mut filled = text.to_owned();
        for (name, folder) in [
            (SKILL_DIR, Some(self.skill_folder)),
            (PLUGIN_ROOT, self.plugin_root),
            (PROJECT_DIR, self.project),
        ] {
            if let Some(folder) = folder {
                filled = filled.replace(&format!("${{{name}}}"), &paths::show(folder));
            }
        }
        filled
    }
}

/// The names that the frontmatter gives to the first, second and later arguments.
pub fn argument_names(front: &Frontmatter) -> Vec<&str> {
    let mut names = Vec::new();
    if let Some(declared) = front.get("arguments") {
        for item in declared.items() {
            names.extend(item.scalar().unwrap_or_default().split_whitespace());
        }
    }
    names
}

/// The part of the frontmatter that holds shell commands. Empty where there is none.
pub fn hooks_span(body: &Document) -> Span {
    match body.front.pair("hooks") {
        Some((key, value)) => key.span.start..value.span.end,
        None => 0..0,
    }
}

/// Whether the skill declares arguments, or asks for all of them at once.
pub fn takes_arguments(body: &Document) -> bool {
    body.front.get("argument-hint").is_some()
        || body.front.get("arguments").is_some()
        || body.text.contains(ALL_ARGUMENTS)
}

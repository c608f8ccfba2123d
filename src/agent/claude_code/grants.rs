//! What `allowed-tools` grants in Claude Code 2.1.358, and how a grant is matched. Observed.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use super::{hooks, variables};
use crate::fs::Files;
use crate::syntax::{Document, Span, text};

pub const KEY: &str = "allowed-tools";
pub const BASH: &str = "Bash";
/// The built-in tools that ask before they act. A name counts only in this letter case.
const ASKING_TOOLS: &[&str] = &[
    BASH,
    "Edit",
    "Write",
    "NotebookEdit",
    "WebFetch",
    "WebSearch",
];
/// After a command, this allows any arguments. What comes before it is taken literally.
const ANY_ARGUMENTS: &str = ":*";
const MCP_PREFIX: &str = "mcp__";

/// One permission, such as `Read` or `Bash(git status *)`.
pub struct Grant {
    pub text: String,
    /// Where it is written, or the whole value if escapes hide that. Empty for one from settings.
    pub span: Span,
}

/// Why a grant does not allow what it seems to.
pub enum Flaw {
    /// The tool's name, in the right letter case.
    LetterCase(&'static str),
    /// `Bash (git *)` is two grants, and the first is all of `Bash`.
    DetachedPattern,
    Unclosed,
    /// Quotes or a space come before the command.
    Wrapped,
    SeveralCommands,
    ColonInProgram,
    StarBeforeColon,
    /// `:*` follows a slash or a space.
    PartialWord,
    /// It holds this, which nothing replaces.
    Placeholder(&'static str),
}

/// A skill's own grants.
pub fn declared(body: &Document) -> Vec<Grant> {
    listed(body, KEY)
}

/// What a `key` holds: a list, or a text split at commas and spaces outside parentheses.
pub fn listed(body: &Document, key: &str) -> Vec<Grant> {
    let mut grants = Vec::new();
    let mut seen = HashSet::new();
    for item in body.front.get(key).map_or(&[][..], |node| node.items()) {
        // Aliases can repeat one long text thousands of times. They all share its address.
        let Some(list) = item.scalar().filter(|list| seen.insert(list.as_ptr())) else {
            continue;
        };
        let mut from = item.span.start;
        for text in split(list) {
            let mut span = item.span.clone();
            if let Some(distance) = body.slice(&(from..span.end)).find(text) {
                span = from + distance..from + distance + text.len();
                from = span.end;
            }
            let text = text.to_owned();
            grants.push(Grant { text, span });
        }
    }
    grants
}

fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    list.split(move |c: char| {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (c == ',' || c.is_whitespace())
    })
    .filter(|grant| !grant.is_empty())
}

/// What the settings of a project grant to every skill there, once the user trusts its folder.
pub fn in_settings(files: &dyn Files, project: &Path) -> Vec<Grant> {
    let folder = project.join(".claude");
    let mut grants = Vec::new();
    for name in [hooks::SETTINGS, hooks::LOCAL_SETTINGS] {
        let permissions = &read_json(files, &folder.join(name))["permissions"];
        let allowed = permissions["allow"].as_array().into_iter().flatten();
        let mut texts: Vec<&str> = allowed.filter_map(Value::as_str).collect();
        if permissions["defaultMode"] == "bypassPermissions" {
            texts.push(BASH);
        }
        for text in texts {
            let text = text.to_owned();
            grants.push(Grant { text, span: 0..0 });
        }
    }
    grants
}

/// What the settings of a project give a `key`, the local ones first. Null where neither has it.
pub fn setting(files: &dyn Files, project: &Path, key: &str) -> Value {
    let mut values = [hooks::LOCAL_SETTINGS, hooks::SETTINGS]
        .into_iter()
        .map(|name| read_json(files, &project.join(".claude").join(name))[key].clone());
    values.find(|value| !value.is_null()).unwrap_or_default()
}

/// Null for a file that is absent or is not JSON.
fn read_json(files: &dyn Files, file: &Path) -> Value {
    let bytes = files.read(file).unwrap_or_default();
    serde_json::from_str(&text::from_bytes(&bytes)).unwrap_or_default()
}

/// `Bash`, for `Bash(git status *)`.
pub fn tool_of(grant: &str) -> &str {
    grant.split('(').next().unwrap_or(grant)
}

impl Grant {
    /// The pattern of commands, if this is a grant of `Bash` that has one.
    pub fn command_pattern(&self) -> Option<&str> {
        let rest = self.text.strip_prefix(BASH)?;
        rest.strip_prefix('(')?.strip_suffix(')')
    }

    /// Only such a grant allows a command that the client cannot check.
    pub fn allows_every_command(&self) -> bool {
        self.text == BASH || matches!(self.command_pattern(), Some("" | "*"))
    }

    /// The tool, if this allows every use of one that asks.
    pub fn whole_tool(&self) -> Option<&str> {
        let is_whole = self.allows_every_command() || ASKING_TOOLS.contains(&self.text.as_str());
        is_whole.then(|| tool_of(&self.text))
    }

    /// The server, if this is a grant of MCP tools.
    pub fn mcp_server(&self) -> Option<&str> {
        self.text.strip_prefix(MCP_PREFIX)?.split("__").next()
    }

    /// `next` is the grant that follows this one.
    pub fn flaw(&self, next: Option<&Self>) -> Option<Flaw> {
        let tool = tool_of(&self.text);
        let meant = ASKING_TOOLS
            .iter()
            .find(|known| known.eq_ignore_ascii_case(tool))?;
        if *meant != tool {
            return Some(Flaw::LetterCase(meant));
        }
        if self.text == BASH && next.is_some_and(|next| next.text.starts_with('(')) {
            return Some(Flaw::DetachedPattern);
        }
        if self.text != tool && !self.text.ends_with(')') {
            return Some(Flaw::Unclosed);
        }
        pattern_flaw(self.command_pattern()?)
    }
}

fn pattern_flaw(pattern: &str) -> Option<Flaw> {
    let prefix = pattern.strip_suffix(ANY_ARGUMENTS);
    let command = prefix.unwrap_or(pattern);
    let has_wildcard = pattern.contains('*');
    let is_quoted_whole = pattern.starts_with(['"', '\'']) && pattern.ends_with(&pattern[..1]);
    // A quoted path is a command as it would be typed.
    if pattern.starts_with(' ') || (is_quoted_whole && has_wildcard && !pattern.contains('/')) {
        return Some(Flaw::Wrapped);
    }
    let separators = ["*,", "*|", " && ", " || ", " | "];
    if has_wildcard
        && !pattern.contains(['"', '\''])
        && separators.iter().any(|mark| pattern.contains(mark))
    {
        return Some(Flaw::SeveralCommands);
    }
    let program = command.split(' ').next()?;
    if let Some((name, _)) = program.split_once(':')
        && name.len() > "C".len()
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_./".contains(c))
    {
        return Some(Flaw::ColonInProgram);
    }
    if let Some(prefix) = prefix {
        if prefix.contains('*') {
            return Some(Flaw::StarBeforeColon);
        }
        // After a program, a folder may well be a whole argument, as in `ls src/`.
        let names_folder =
            prefix.ends_with("scripts/") || (prefix == program && prefix.ends_with('/'));
        if prefix.is_empty() || prefix.ends_with(' ') || names_folder {
            return Some(Flaw::PartialWord);
        }
    }
    [
        variables::BASE_DIR,
        "$CLAUDE_SKILL_DIR",
        "$CLAUDE_PLUGIN_ROOT",
    ]
    .into_iter()
    .find(|placeholder| has_wildcard && pattern.contains(placeholder))
    .map(Flaw::Placeholder)
}

/// Whether `pattern` allows one `command`, whose words are joined by single spaces. Quotes count.
pub fn matches(pattern: &str, command: &str) -> bool {
    let pattern = pattern.split(' ').filter(|word| !word.is_empty());
    let pattern = pattern.collect::<Vec<_>>().join(" ");
    if let Some(prefix) = pattern.strip_suffix(ANY_ARGUMENTS) {
        let rest = command.strip_prefix(prefix);
        return rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    }
    pattern.strip_suffix(" *") == Some(command) || matches_stars(&pattern, command)
}

/// A star stands for any text, spaces and slashes included.
fn matches_stars(pattern: &str, text: &str) -> bool {
    let mut literals = pattern.split('*');
    let Some(mut rest) = text.strip_prefix(literals.next().unwrap_or_default()) else {
        return false;
    };
    let Some(last) = literals.next_back() else {
        return rest.is_empty();
    };
    for literal in literals {
        match rest.split_once(literal) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    rest.ends_with(last)
}

/// The name by which grants know a plugin's `server`.
pub fn plugin_server_name(plugin: &str, server: &str) -> String {
    as_tool_name(&format!("plugin_{plugin}_{server}"))
}

/// A server's name, as the names of its tools spell it.
pub fn as_tool_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

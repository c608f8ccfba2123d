//! Whether Claude Code 2.1.358 lets a skill's inline shell run. Observed, in the default permission
//! mode. Nobody is asked: a command that would need approval aborts the skill.

use super::grants::{self, Grant};
use super::variables::{PLUGIN_ROOT, Replacements, SKILL_DIR};
use crate::syntax::Span;
use crate::syntax::shell::{self, Command, Construct, ConstructKind, Shell, Word};

/// The programs that need no grant, at least with some arguments.
#[rustfmt::skip]
const READ_ONLY: &[&str] = &[
    "base64", "basename", "cal", "cat", "cd", "cmp", "column", "comm", "command", "cut", "date",
    "df", "diff", "dirname", "du", "echo", "egrep", "expand", "expr", "false", "fd", "fgrep",
    "file", "find", "fmt", "fold", "free", "getconf", "grep", "groups", "head", "hexdump",
    "hostname", "id", "jq", "locale", "ls", "lsof", "md5sum", "netstat", "nl", "nproc", "od",
    "paste", "pgrep", "printf", "ps", "pwd", "readlink", "realpath", "rev", "rg", "sed", "seq",
    "sha1sum", "sha256sum", "sleep", "sort", "ss", "stat", "strings", "tac", "tail", "test", "tr",
    "tree", "true", "type", "uname", "uniq", "uptime", "wc", "which", "whoami", "xargs",
];
/// The programs that need none when their first argument is one of these.
#[rustfmt::skip]
const READ_ONLY_WITH: &[(&str, &[&str])] = &[
    ("git", &[
        "blame", "branch", "cat-file", "describe", "diff", "for-each-ref", "grep", "log",
        "ls-files", "ls-remote", "merge-base", "reflog", "remote", "rev-list", "rev-parse",
        "shortlog", "show", "stash", "status", "tag", "worktree",
    ]),
    ("docker", &["images", "inspect", "logs", "ps"]),
    ("node", &["-v", "--version"]),
    ("python", &["--version"]),
    ("python3", &["--version"]),
];
/// The programs whose paths must lie in the project.
const PATH_READERS: &[&str] = &["cat", "find", "grep", "head", "jq", "ls", "tail", "wc"];
/// The variables that the client accepts as a part of a quoted text.
#[rustfmt::skip]
const KNOWN_VARIABLES: &[&str] = &[
    "HOME", "PWD", "OLDPWD", "USER", "LOGNAME", "SHELL", "PATH", "HOSTNAME", "UID", "EUID", "PPID",
    "RANDOM", "SECONDS", "LINENO", "TMPDIR", "BASH_VERSION", "BASHPID", "SHLVL", "HISTFILE", "IFS",
];

/// Why a command is refused.
#[derive(Clone, Copy)]
pub enum Refusal {
    /// The client cannot tell what this will do, so no pattern allows it.
    Unchecked(ConstructKind),
    /// One part needs a grant, and has none.
    Ungranted,
    /// It reads a file outside the project, which no pattern of commands allows.
    OutsideProject,
    /// It redirects output to a file, which no such pattern allows either.
    WritesFile,
}

/// What decides whether the inline shell of one skill may run.
pub struct Permissions<'a> {
    replacements: &'a Replacements<'a>,
    allows_everything: bool,
    /// Whether some grant of `Read` names a path.
    may_read_elsewhere: bool,
    /// Whether some grant of `Edit` or `Write` does.
    may_write: bool,
    /// The patterns of the grants of `Bash`, with their folders filled in.
    patterns: Vec<String>,
}

impl<'a> Permissions<'a> {
    pub fn new(grants: &[Grant], replacements: &'a Replacements<'a>) -> Self {
        let patterns = grants.iter().filter_map(Grant::command_pattern);
        Self {
            replacements,
            allows_everything: grants.iter().any(Grant::allows_every_command),
            may_read_elsewhere: names_path(grants, "Read("),
            may_write: names_path(grants, "Edit(") || names_path(grants, "Write("),
            patterns: patterns
                .map(|pattern| replacements.fill_folders(pattern))
                .collect(),
        }
    }

    /// The part of `text` that is refused, and why. `None` if it may run, or that cannot be told.
    pub fn refusal(&self, text: &str) -> Option<(Span, Refusal)> {
        if self.allows_everything
            || self
                .patterns
                .contains(&self.replacements.fill_folders(text))
        {
            return None;
        }
        let shell = shell::parse(text)?;
        for construct in &shell.constructs {
            if self.is_unchecked(construct, &text[construct.span.clone()], &shell) {
                return Some((construct.span.clone(), Refusal::Unchecked(construct.kind)));
            }
        }
        let mut outputs = shell.outputs.iter();
        if let Some(file) = outputs.find(|file| !file.text.starts_with("/dev/"))
            && !self.may_write
        {
            return Some((file.span.clone(), Refusal::WritesFile));
        }
        for command in &shell.commands {
            if let Some(path) = self.read_outside_project(command) {
                return Some((path.span.clone(), Refusal::OutsideProject));
            }
            if !is_read_only(command) && !self.grants(command, text) {
                return Some((command.span(), Refusal::Ungranted));
            }
        }
        None
    }

    /// The argument by which `command` reads in the user's home, or in an installed plugin.
    fn read_outside_project<'c>(&self, command: &'c Command) -> Option<&'c Word> {
        let (program, arguments) = command.words.split_first()?;
        if self.may_read_elsewhere || !PATH_READERS.contains(&program.text.as_str()) {
            return None;
        }
        let in_plugin = self.replacements.plugin_root.is_some();
        arguments.iter().find(|word| {
            let Some((start, _)) = word.text.split_once('/') else {
                return false;
            };
            let name = start.trim_start_matches("${").trim_end_matches('}');
            matches!(start, "~" | "$HOME")
                || (in_plugin && [SKILL_DIR, PLUGIN_ROOT].contains(&name))
        })
    }

    fn is_unchecked(&self, construct: &Construct, written: &str, shell: &Shell) -> bool {
        // Only among other text in quotes is a value sure to stay one harmless word.
        let is_exposed = construct.fills_quotes || (construct.in_argument && !construct.is_quoted);
        match construct.kind {
            ConstructKind::Variable | ConstructKind::BracedVariable
                if self.replacements.replaces(written) =>
            {
                false
            }
            ConstructKind::Variable => {
                let name = &written[1..];
                // A digit is one of the skill's arguments.
                if name == "HOME"
                    || name.starts_with(|c: char| c.is_ascii_digit() || "?$#!-".contains(c))
                {
                    return false;
                }
                let is_known = KNOWN_VARIABLES.contains(&name)
                    || shell.assigned.iter().any(|assigned| assigned == name);
                is_exposed || !is_known
            }
            ConstructKind::Substitution => is_exposed,
            _ => true,
        }
    }

    /// Each command of a list or a pipeline is matched by itself.
    fn grants(&self, command: &Command, text: &str) -> bool {
        for words in [&command.words[..], command.unwrapped()] {
            let mut written: Vec<&str> =
                words.iter().map(|word| &text[word.span.clone()]).collect();
            if self.may_match(&written.join(" ")) {
                return true;
            }
            // Quotes count, except around the program.
            written[0] = &words[0].text;
            if self.may_match(&written.join(" ")) {
                return true;
            }
        }
        false
    }

    /// Whether a pattern matches, or could with the right arguments to the skill.
    fn may_match(&self, command: &str) -> bool {
        let command = self.replacements.fill_folders(command);
        let before_arguments = command.split_once('$').map(|(before, _)| before);
        self.patterns.iter().any(|pattern| {
            grants::matches(pattern, &command)
                || before_arguments.is_some_and(|before| pattern.starts_with(before))
        })
    }
}

fn names_path(grants: &[Grant], opening: &str) -> bool {
    grants.iter().any(|grant| grant.text.starts_with(opening))
}

fn is_read_only(command: &Command) -> bool {
    let words: Vec<&str> = command.unwrapped().iter().map(|word| &*word.text).collect();
    match words[..] {
        [program, ..] if READ_ONLY.contains(&program) => true,
        ["git", "config", "--get", ..] => true,
        [program, first, ..] => READ_ONLY_WITH
            .iter()
            .any(|(known, firsts)| *known == program && firsts.contains(&first)),
        _ => false,
    }
}

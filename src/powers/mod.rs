//! What a skill may do: an inventory of facts, read as Claude Code reads them, with no verdict.

mod hosts;
mod plugin;
mod programs;
mod project;
pub mod reach;
mod reader;
mod unrun;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use self::reader::Reader;
use crate::agent::claude_code::grants::{self, Grant};
use crate::agent::claude_code::plugin_parts;
use crate::fs::{self, Files, paths};
use crate::workspace::{Bundle, Folders, Form, Item};

/// What every report of powers says of them.
pub const BOUND: &str = "Powers are what the files declare or name, as Claude Code reads them. They \
                         cannot show a skill to be safe: its text can ask the model for anything.";

/// The kinds of power, in the order in which reports give them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Grant,
    Setting,
    Hook,
    Server,
    Monitor,
    InlineShell,
    Script,
    Host,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Grant => "grant",
            Self::Setting => "setting",
            Self::Hook => "hook",
            Self::Server => "server",
            Self::Monitor => "monitor",
            Self::InlineShell => "inline-shell",
            Self::Script => "script",
            Self::Host => "host",
        }
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// One thing that a skill may do, and the first place that says so.
#[derive(Clone, Serialize)]
pub struct Power {
    pub kind: Kind,
    pub value: String,
    pub path: String,
    pub line: usize,
    /// A hook's event, or the command or the subagent that has the power.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
}

impl Power {
    /// What stays the same wherever it is written.
    pub fn identity(&self) -> (Kind, &str, Option<&str>) {
        (self.kind, &self.value, self.when.as_deref())
    }

    /// Whether this allows all that `other` does, or runs the same command whenever that does.
    pub fn covers(&self, other: &Self) -> bool {
        match (self.kind, other.kind, &self.when, &other.when) {
            (Kind::Grant, Kind::Grant, own, others) => own == others && self.allows_all_of(other),
            (Kind::Hook, Kind::Hook, Some(own), Some(others)) => {
                self.value == other.value && fires_whenever(own, others)
            }
            _ => false,
        }
    }

    fn allows_all_of(&self, other: &Self) -> bool {
        let [wide, narrow] = [self, other].map(|power| Grant {
            text: power.value.clone(),
            span: 0..0,
        });
        match (wide.command_pattern(), narrow.command_pattern()) {
            (Some(pattern), Some(narrower)) if !narrow.allows_every_command() => {
                wide.allows_every_command()
                    || grants::matches(pattern, &narrower.replace(":*", " *"))
            }
            _ if wide.allows_every_command() => grants::tool_of(&narrow.text) == grants::BASH,
            _ => wide.text == grants::tool_of(&narrow.text),
        }
    }

    /// `hook on Stop: echo done (hooks/hooks.json:4)`.
    pub fn describe(&self) -> String {
        let (label, value) = (self.label(), &self.value);
        format!("{label}: {value} ({}:{})", self.path, self.line)
    }

    /// `hook on Stop`, or `grant`.
    pub fn label(&self) -> String {
        match &self.when {
            Some(when) => format!("{} on {when}", self.kind.name()),
            None => self.kind.name().to_owned(),
        }
    }
}

/// Whether a hook on `wide`, such as `Stop(a|b)`, fires whenever one on `narrow` does. Only lists of
/// names are compared, since any other matcher is a regular expression.
fn fires_whenever(wide: &str, narrow: &str) -> bool {
    let Some((event, names)) = narrow
        .strip_suffix(')')
        .and_then(|when| when.split_once('('))
    else {
        return false;
    };
    let Some(matcher) = wide.strip_prefix(event) else {
        return false;
    };
    let is_list = |names: &str| {
        names
            .chars()
            .all(|c| c.is_alphanumeric() || "_|".contains(c))
    };
    let known = matcher
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let has_each = |known: &str| {
        names
            .split('|')
            .all(|name| known.split('|').any(|own| own == name))
    };
    is_list(names)
        && (matcher.is_empty() || known.is_some_and(|known| is_list(known) && has_each(known)))
}

/// The powers of a skill or a plugin.
#[derive(Clone, Default)]
pub struct Inventory {
    /// By kind, each once.
    pub powers: Vec<Power>,
    /// The files whose powers are not all known, each with the cause.
    pub unread: Vec<(PathBuf, String)>,
    /// The rules by which a project's settings deny a tool, or ask first. To lose one is a gain.
    pub limits: Vec<Power>,
    /// The files of a plugin or a project that were read for it.
    pub plugin_files: BTreeSet<PathBuf>,
}

/// How a report spells a path.
pub type Show<'a> = &'a dyn Fn(&Path) -> String;

impl Inventory {
    /// The skill's own powers. `bundled` are its other files, each from its folder.
    pub fn of_skill(skill: &Item<'_>, bundled: &[PathBuf], show: Show<'_>) -> Self {
        let plugin_root = skill.location.plugin_root();
        let mut reader = Reader::new(skill.files(), plugin_root, show);
        reader.add_body(&skill.body, &skill.location.path());
        for relative in unrun::without_idle_tests(skill, bundled) {
            reader.add_file(
                &skill.location.folder.join(relative),
                &paths::show(relative),
            );
        }
        if let Some(root) = plugin_root {
            for relative in plugin_parts::named_in(&skill.body.text) {
                if !root.join(relative).starts_with(&skill.location.folder) {
                    reader.add_plugin_program(relative);
                }
            }
        }
        reader.inventory.settled()
    }

    /// The same with all that its folder holds.
    pub fn of_folder(skill: &Item<'_>, show: Show<'_>) -> Self {
        let bundled = match skill.location.form {
            Form::Flat | Form::File => Vec::new(),
            _ => files_in(skill.files(), skill.folder(), &skill.body.path, &|_| true).files,
        };
        Self::of_skill(skill, &bundled, show)
    }

    /// With the powers of `other` too.
    pub fn and(mut self, other: &Self) -> Self {
        self.powers.extend_from_slice(&other.powers);
        self.unread.extend_from_slice(&other.unread);
        self.settled()
    }

    /// What a report says of each file that could not be read.
    pub fn unread_sentences(&self, show: Show<'_>) -> Vec<String> {
        let unread = self.unread.iter();
        unread
            .map(|(file, cause)| format!("The powers in {}: {cause}.", show(file)))
            .collect()
    }

    fn settled(mut self) -> Self {
        let mut seen = HashSet::new();
        self.powers
            .retain(|power| seen.insert((power.kind, power.value.clone(), power.when.clone())));
        self.powers.sort_by_key(|power| power.kind);
        self
    }
}

/// What `top` holds beside `body`, dot-files included, as far as it `is_wanted`. A link to a folder
/// that may not be quoted stands as one file, so that no name behind it is given.
pub fn files_in(
    files: &dyn Files,
    top: &Path,
    body: &Path,
    is_wanted: &dyn Fn(&Path) -> bool,
) -> Bundle {
    let private_links = RefCell::new(Vec::new());
    let mut bundle = Bundle::of_those(&Folders::new(files), top, body, &|path, entry| {
        if !is_wanted(path) {
            return false;
        }
        let is_private =
            entry.linked && entry.kind == fs::FileKind::Folder && !files.may_quote(path);
        if is_private {
            private_links.borrow_mut().push(paths::relative(path, top));
        }
        !is_private
    });
    bundle.files.extend(private_links.into_inner());
    bundle
}

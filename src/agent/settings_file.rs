//! An agent's settings or plugin file, read so that a cause can name its line.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::{Cause, CauseKind, Place};
use crate::format;
use crate::fs::{Disk, Files};
use crate::syntax::data::{self, Format};
use crate::syntax::yaml::{Node, Value};
use crate::syntax::{Document, Span, text};

/// The fix for a fault that has no better one.
pub const CORRECT_THE_FILE: &str = "Correct the file.";

/// A file that parsed.
#[derive(Clone)]
pub struct SettingsFile {
    pub path: PathBuf,
    pub root: Node,
    text: String,
    /// The offset of each line end, so that a place costs no pass over the text.
    line_ends: Vec<usize>,
    /// What the agent does when this file is invalid.
    if_invalid: IfInvalid,
}

/// What an agent does about a file that it cannot use.
#[derive(Clone, Copy)]
pub enum IfInvalid {
    Ignores,
    Stops,
    /// Something else, as a clause.
    Then(&'static str),
}

/// The outcome of reading a file that need not be there.
pub type Reading = Result<Option<SettingsFile>, Cause>;

/// Reads the file at `path`. An empty one holds no settings.
pub fn read(path: PathBuf, format: Format, if_invalid: IfInvalid) -> Reading {
    read_from(&Disk, path, format, if_invalid)
}

/// The same, in any form of the files.
pub fn read_from(
    files: &dyn Files,
    path: PathBuf,
    format: Format,
    if_invalid: IfInvalid,
) -> Reading {
    let read = files.read(&path);
    as_object(parse(path, &read, format, if_invalid))
}

/// Refuses a file whose top is no object.
pub fn as_object(reading: Reading) -> Reading {
    match reading? {
        Some(file) if !file.root.is_map() => Err(file.invalid(&file.root, "it is not an object")),
        file => Ok(file),
    }
}

/// The file that was `read` at `path`. Its top may be any value.
pub fn parse(
    path: PathBuf,
    read: &io::Result<Vec<u8>>,
    format: Format,
    if_invalid: IfInvalid,
) -> Reading {
    let mut file = SettingsFile {
        path,
        root: Node::empty_map(),
        text: String::new(),
        line_ends: Vec::new(),
        if_invalid,
    };
    let bytes = match read {
        Ok(bytes) => bytes,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Err(error) => {
            let fault = format!("it cannot be read: {}", format::cause(error));
            return Err(file.invalid_at(None, &fault));
        }
    };
    // Agents read UTF-8 whatever the file's mark says, so UTF-16 is as invalid here as there.
    file.text = String::from_utf8_lossy(bytes).into_owned();
    file.line_ends = memchr::memchr_iter(b'\n', file.text.as_bytes()).collect();
    match data::parse(&file.text, format) {
        Ok(None) => Ok(Some(file)),
        Ok(Some(root)) => Ok(Some(SettingsFile { root, ..file })),
        Err(error) => {
            let fault = format!("it is not valid {format}: {}", error.cause);
            let next = file.text.ceil_char_boundary(error.at + 1);
            Err(file.invalid_at(Some(error.at.min(next)..next), &fault))
        }
    }
}

/// The file, if it was read and passes `check`. If it is there but does not, why is noted.
pub fn usable(
    reading: Reading,
    check: fn(&SettingsFile) -> Result<(), Cause>,
    invalid_files: &mut Vec<Cause>,
) -> Option<SettingsFile> {
    let checked = match reading {
        Ok(None) => return None,
        Ok(Some(file)) => check(&file).map(|()| file),
        Err(cause) => Err(cause),
    };
    checked.map_err(|cause| invalid_files.push(cause)).ok()
}

/// The last of `files` that has a value under `keys`, with that value.
pub fn last_value<'a>(
    files: &'a [SettingsFile],
    keys: &[&str],
) -> Option<(&'a SettingsFile, &'a Node)> {
    files
        .iter()
        .rev()
        .find_map(|file| Some((file, file.get(keys)?)))
}

/// The type that a setting must have.
#[derive(Clone, Copy)]
pub enum Type {
    Text,
    Boolean,
    Object,
    List,
    /// A whole number from 1 up.
    Count,
    /// A number above 0, up to 1.
    Fraction,
    OneOf(&'static [&'static str]),
}

impl Type {
    pub fn admits(self, node: &Node) -> bool {
        match self {
            Self::Text => node.string().is_some(),
            Self::Boolean => node.boolean().is_some(),
            Self::Object => node.is_map(),
            Self::List => matches!(node.value(), Value::List(_)),
            Self::Count => node.number().is_some_and(|n| n >= 1.0 && n.fract() == 0.0),
            Self::Fraction => node.number().is_some_and(|n| n > 0.0 && n <= 1.0),
            Self::OneOf(words) => node.string().is_some_and(|word| words.contains(&word)),
        }
    }

    pub fn describe(self) -> String {
        match self {
            Self::Text => "a string".into(),
            Self::Boolean => "true or false".into(),
            Self::Object => "an object".into(),
            Self::List => "a list".into(),
            Self::Count => "a whole number from 1 up".into(),
            Self::Fraction => "a number above 0 and up to 1".into(),
            Self::OneOf(words) => format!("one of {}", words.join(", ")),
        }
    }
}

impl SettingsFile {
    /// A Markdown file that has settings in its frontmatter. This gives their places, not their values.
    pub fn of_page(page: &Document) -> Self {
        Self {
            path: page.path.clone(),
            root: Node::empty_map(),
            text: page.text.clone(),
            line_ends: memchr::memchr_iter(b'\n', page.text.as_bytes()).collect(),
            if_invalid: IfInvalid::Stops,
        }
    }

    /// The value under these nested keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(&self.root, |node, key| node.get(key))
    }

    /// The string under these nested keys.
    pub fn string(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys)?.string()
    }

    /// The items of the list under these nested keys.
    pub fn list(&self, keys: &[&str]) -> &[Node] {
        self.get(keys).map_or(&[], Node::list)
    }

    /// The entries of the object under these nested keys.
    pub fn entries(&self, keys: &[&str]) -> impl Iterator<Item = (&str, &Node)> {
        self.get(keys).into_iter().flat_map(Node::entries)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Whether the file has a byte order mark, or nothing in it.
    pub fn is_marked_or_empty(&self) -> bool {
        self.text.starts_with(text::BOM) || self.text.trim().is_empty()
    }

    /// A setting that decides something, at `node`.
    pub fn setting(&self, node: &Node, reason: impl Into<String>, fix: impl Into<String>) -> Cause {
        Cause::new(CauseKind::Setting, reason, fix).at(self.place(Some(node.span.start)))
    }

    /// Fails if the value at the dotted `key` is there and has another type. The value itself is
    /// never quoted, since settings hold secrets.
    pub fn expect(&self, key: &str, expected: Type) -> Result<(), Cause> {
        let keys: Vec<&str> = key.split('.').collect();
        match self.get(&keys) {
            Some(node) => self.expect_node(node, &format!("`{key}`"), expected),
            None => Ok(()),
        }
    }

    /// The same for a key that the object at `owner` must have.
    pub fn require(&self, owner: &Node, key: &str, expected: Type) -> Result<(), Cause> {
        match owner.get(key) {
            Some(node) => self.expect_node(node, &format!("`{key}`"), expected),
            None => Err(self.invalid(owner, &format!("`{key}` is missing"))),
        }
    }

    /// The same for a value that has been found. `what` names it.
    pub fn expect_node(&self, node: &Node, what: &str, expected: Type) -> Result<(), Cause> {
        if expected.admits(node) {
            return Ok(());
        }
        Err(self.invalid(node, &format!("{what} is not {}", expected.describe())))
    }

    /// The `fault` at `node`, with what the agent does about it.
    pub fn invalid(&self, node: &Node, fault: &str) -> Cause {
        self.invalid_at(Some(node.span.clone()), fault)
    }

    /// From now on, a fault in the file has this outcome.
    pub fn otherwise(self, if_invalid: IfInvalid) -> Self {
        Self { if_invalid, ..self }
    }

    /// The same at a span, or with none in the file as a whole.
    pub fn invalid_at(&self, span: Option<Span>, fault: &str) -> Cause {
        let outcome = match self.if_invalid {
            IfInvalid::Ignores => "the whole file is ignored",
            IfInvalid::Stops => "the agent does not start",
            IfInvalid::Then(outcome) => outcome,
        };
        let reason = format!("{fault}, so {outcome}");
        let kind = match self.if_invalid {
            IfInvalid::Stops => CauseKind::CannotStart,
            _ => CauseKind::InvalidFile,
        };
        Cause::new(kind, reason, CORRECT_THE_FILE).at(Place::File {
            path: self.path.clone(),
            line: span.as_ref().map(|span| self.line_of(span.start)),
            span: span.unwrap_or_default(),
        })
    }

    pub fn line_of(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }

    pub fn place(&self, offset: Option<usize>) -> Place {
        let line = offset.map(|offset| self.line_of(offset));
        Place::in_file(self.path.clone(), line)
    }
}

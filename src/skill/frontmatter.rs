//! Finding and parsing the block between the dashes, the way one reader does it.

use std::fmt;

use super::retry;
use super::text::{BOM, lines, past_bom};
use super::yaml::{self, Dialect, Node, Value};
use crate::edit::{self, Edit, Span};

const SIZE_LIMIT: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// Valid YAML between two lines of dashes, or nothing.
    Strict,
    /// As strict, but goes on with what either loader's retry would save.
    Tolerant,
    ClaudeCode,
    Codex,
}

/// Why the fields are missing, or were only read at the second try.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Missing,
    /// Something stands before the opener, which is at this offset.
    TextAbove(usize),
    GluedOpener,
    NoCloser,
    TooLarge,
    Invalid(yaml::Error),
    Repaired(yaml::Error),
}

impl Fault {
    pub fn offset(&self) -> usize {
        match self {
            Self::Invalid(error) | Self::Repaired(error) => error.at,
            _ => 0,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => out.write_str("there is no frontmatter"),
            Self::TextAbove(_) => out.write_str("the opening `---` is not the first thing in the file"),
            Self::GluedOpener => out.write_str("the opening `---` is not alone on its line"),
            Self::NoCloser => out.write_str("the frontmatter has no closing `---`"),
            Self::TooLarge => out.write_str("the frontmatter is larger than the limit of 64 KiB"),
            Self::Invalid(error) if error.past_limit => write!(out, "the frontmatter is {}", error.cause),
            Self::Invalid(error) | Self::Repaired(error) => {
                write!(out, "the frontmatter is not valid YAML: {}", error.cause)
            }
        }
    }
}

#[derive(Debug, Default)]
pub struct Frontmatter {
    pub fault: Option<Fault>,
    /// The YAML between the dashes.
    pub block: Span,
    pub body_start: usize,
    /// A `---` inside the block, which Claude Code took for the closer.
    pub early_closer: Option<usize>,
    root: Option<Node>,
}

impl Frontmatter {
    pub fn read(text: &str, reader: Reader) -> Self {
        let mut front = Self::locate(text, reader);
        if front.fault.is_none() {
            front.parse(text, reader);
        }
        front
    }

    /// The bounds alone, with no field read.
    pub fn locate(text: &str, reader: Reader) -> Self {
        let top = past_bom(text);
        let absent = |fault: Fault| Self { fault: Some(fault), body_start: top, ..Self::default() };
        let start = next_line(text, top);
        let opener = text[top..start].trim_end();
        if (if reader == Reader::Codex { opener.trim_start() } else { opener }) != "---" {
            return absent(misplacement(text, top));
        }
        let closes = |line: &str| match reader {
            Reader::Codex => line.trim() == "---",
            Reader::ClaudeCode => line.trim_start().starts_with("---"),
            Reader::Strict | Reader::Tolerant => line.starts_with("---"),
        };
        let closer = lines(text, start..text.len()).find(|(_, line)| closes(line)).map(|(at, _)| at);
        let first_dashes = || text[start..].find("---").map(|at| start + at);
        let Some(end) = (if reader == Reader::ClaudeCode { first_dashes() } else { closer }) else {
            return absent(Fault::NoCloser);
        };
        let body_start = if reader == Reader::ClaudeCode { end + 3 } else { next_line(text, end) };
        // Indented dashes inside a block value end it early too; the closer meant is in column 0.
        let meant =
            lines(text, start..text.len()).find(|(_, line)| line.starts_with("---")).map(|(at, _)| at);
        let goes_on = |meant: usize| {
            closer != Some(text[..end].trim_end_matches(' ').len()) || yaml::is_valid(&text[start..meant])
        };
        let early = reader == Reader::ClaudeCode && meant.is_some_and(|meant| end < meant && goes_on(meant));
        Self {
            fault: (end - start > SIZE_LIMIT).then_some(Fault::TooLarge),
            block: start..end,
            body_start,
            early_closer: early.then_some(end),
            root: None,
        }
    }

    fn parse(&mut self, text: &str, reader: Reader) {
        let source = &text[self.block.clone()];
        let dialect = match reader {
            Reader::Strict | Reader::ClaudeCode => Dialect::Bun,
            Reader::Tolerant => Dialect::Standard,
            Reader::Codex => Dialect::Libyaml,
        };
        let attempt = |source: &str, edits: &[Edit]| {
            yaml::parse(source, dialect, |at| {
                text.floor_char_boundary(self.block.start + edit::offset_before(edits, at))
            })
        };
        let retries: &[fn(&str) -> Vec<Edit>] = match reader {
            Reader::Strict => &[],
            Reader::Tolerant => &[retry::claude_code, retry::codex],
            Reader::ClaudeCode => &[retry::claude_code],
            Reader::Codex => &[retry::codex],
        };
        let (root, fault) = match attempt(source, &[]) {
            Ok(root) => (root, None),
            Err(error) => {
                let mut rewrites = retries.iter().map(|retry| retry(source)).filter(|_| !error.past_limit);
                match rewrites.find_map(|edits| attempt(&edit::apply(source, &edits), &edits).ok()) {
                    Some(root) => (root, Some(Fault::Repaired(error))),
                    None if is_body_text(text, self.block.start, &error) => (None, Some(Fault::NoCloser)),
                    None => (None, Some(Fault::Invalid(error))),
                }
            }
        };
        (self.root, self.fault) = match root {
            Some(root) if !matches!(root.value(), Value::Map(_) | Value::Null) => (
                None,
                Some(Fault::Invalid(yaml::Error::new(
                    root.span.start,
                    "it is not a map of `key: value` lines",
                ))),
            ),
            root => (root, fault),
        };
    }

    /// Whether the fields were read, so that an absent one is really absent.
    pub fn is_read(&self) -> bool {
        matches!(self.fault, None | Some(Fault::Repaired(_)))
    }

    pub fn is_past_limit(&self) -> bool {
        matches!(self.fault, Some(Fault::TooLarge | Fault::Invalid(yaml::Error { past_limit: true, .. })))
    }

    pub fn pairs(&self) -> &[(Node, Node)] {
        self.root.as_ref().map_or(&[], Node::pairs)
    }

    pub fn pair(&self, key: &str) -> Option<&(Node, Node)> {
        self.root.as_ref()?.pair(key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.root.as_ref()?.get(key)
    }

    /// A scalar, trimmed. Blank is absent, and so is a list or a map.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.scalar().map(str::trim).filter(|text| !text.is_empty())
    }

    /// A boolean, in any spelling that Claude Code accepts.
    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.text(key)?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }
}

fn next_line(text: &str, from: usize) -> usize {
    text[from..].find('\n').map_or(text.len(), |end| from + end + 1)
}

/// Whether the parser tripped below a heading, so that the dashes taken for the closer are a rule or a table.
fn is_body_text(text: &str, block_start: usize, error: &yaml::Error) -> bool {
    let above = text.get(block_start..error.at).unwrap_or_default();
    let after_heading = ["\n\n#", "\n\r\n#"].iter().find_map(|gap| Some(above.split_once(gap)?.1));
    let is_field = |line: &str| {
        line.split_once(':')
            .is_some_and(|(key, _)| key.chars().all(|c| c.is_ascii_lowercase() || "-_".contains(c)))
    };
    let next_line = |rest: &str| {
        text[error.at - rest.len()..]
            .lines()
            .skip(1)
            .find(|line| !line.trim().is_empty() && !line.starts_with('#'))
    };
    !error.past_limit && after_heading.and_then(next_line).is_some_and(|line| !is_field(line))
}

/// Tells frontmatter in the wrong place from none at all.
fn misplacement(text: &str, top: usize) -> Fault {
    let names_a_field = |line: &str| ["name:", "description:"].iter().any(|key| line.starts_with(key));
    let head: Vec<(usize, &str)> = lines(text, top..text.len())
        .filter(|(_, line)| !line.trim().is_empty())
        .take_while(|(_, line)| !line.starts_with("```") && !line.starts_with("~~~"))
        .take(60)
        .collect();
    let Some(opener) =
        head.iter().position(|(_, line)| line.trim_start_matches([' ', '\t', BOM]).starts_with("---"))
    else {
        return Fault::Missing;
    };
    let (at, line) = head[opener];
    let fields = head[opener + 1..].iter().map(|(_, line)| *line).take_while(|line| !line.starts_with("---"));
    if !fields.chain([line.trim_start_matches(['-', ' '])]).any(names_a_field) {
        Fault::Missing
    } else if at == top && line.starts_with("---") {
        Fault::GluedOpener
    } else {
        Fault::TextAbove(at + line.find("---").unwrap_or(0))
    }
}

//! From the parser's events to a tree.

use std::collections::HashMap;
use std::sync::Arc;

use granit_parser::{Event, Parser, ScalarKind, ScanError, StructureStyle};

use super::{Error, NESTING_LIMIT, Node, Value, number};
use crate::syntax::Span;
use crate::syntax::edit::{self, Edit};

/// The parser's id for the anchor of a value that has none.
const NO_ANCHOR: usize = 0;
/// Control characters pass the parser disguised as private-use characters, from this one on.
const FIRST_DISGUISE: u32 = 0x10_FF00;

/// Where a loader's parser parts from YAML 1.2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Quirks {
    /// A raw control character is text, not an error.
    takes_control_characters: bool,
    /// A quoted or bracketed value may go on in column 0.
    takes_outdented_values: bool,
}

impl Quirks {
    pub const NONE: Self = Self {
        takes_control_characters: false,
        takes_outdented_values: false,
    };
    /// The parser built into Bun.
    pub const BUN: Self = Self {
        takes_control_characters: true,
        ..Self::NONE
    };
    /// libyaml, which serde_yaml is built on.
    pub const LIBYAML: Self = Self {
        takes_outdented_values: true,
        ..Self::NONE
    };
}

/// One document, or `None` for none. `in_file` maps an offset in `source` to the original file.
pub fn parse(
    source: &str,
    quirks: Quirks,
    in_file: impl Fn(usize) -> usize,
) -> Result<Option<Node>, Error> {
    // The parser would take a NUL for the end of the input.
    if let Some(at) = source.find('\0') {
        return Err(Error::new(in_file(at), "a NUL character"));
    }
    let mut disguises = Vec::new();
    // Printable ASCII has none, and is told sooner.
    let is_plain = source
        .bytes()
        .all(|byte| matches!(byte, b' '..=b'~' | b'\n'));
    if quirks.takes_control_characters && !is_plain {
        disguises = disguise_control_characters(source);
    }
    let builder = TreeBuilder {
        source: &edit::apply(source, &disguises),
        quirks,
        in_file: &|at| in_file(edit::offset_before(&disguises, at)),
        has_disguises: !disguises.is_empty(),
        open: Vec::new(),
        anchors: HashMap::new(),
        root: None,
    };
    builder.build()
}

fn disguise_control_characters(source: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (at, c) in source.char_indices() {
        if c.is_control() && !"\t\r\n".contains(c) {
            let disguise = char::from_u32(FIRST_DISGUISE + u32::from(c)).unwrap_or(c);
            edits.push(Edit {
                span: at..at + c.len_utf8(),
                with: disguise.to_string(),
            });
        }
    }
    edits
}

fn undisguise(c: char) -> char {
    let code = u32::from(c).checked_sub(FIRST_DISGUISE);
    match code.and_then(char::from_u32) {
        Some(original) if original.is_control() => original,
        _ => c,
    }
}

/// The tree so far.
struct TreeBuilder<'a> {
    source: &'a str,
    quirks: Quirks,
    in_file: &'a dyn Fn(usize) -> usize,
    has_disguises: bool,
    /// The outermost is first.
    open: Vec<OpenCollection>,
    anchors: HashMap<usize, Node>,
    root: Option<Node>,
}

/// A list or a map whose end has not come yet.
struct OpenCollection {
    start: usize,
    anchor: usize,
    is_map: bool,
    /// Written in brackets or braces.
    is_flow: bool,
    /// A map's keys and values take turns.
    children: Vec<Node>,
}

/// How a value is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Plain,
    /// In quotes, brackets or braces.
    Delimited,
    /// An alias, or a block.
    Other,
}

impl TreeBuilder<'_> {
    fn build(mut self) -> Result<Option<Node>, Error> {
        for parsed in Parser::new_from_str(self.source) {
            let (event, place) = parsed.map_err(|error| self.explain(&error))?;
            self.take(event, place.byte_range().unwrap_or_default())?;
        }
        Ok(self.root)
    }

    fn take(&mut self, event: Event<'_>, span: Span) -> Result<(), Error> {
        match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let form = match style.kind() {
                    ScalarKind::Plain => Form::Plain,
                    ScalarKind::SingleQuoted | ScalarKind::DoubleQuoted => Form::Delimited,
                    _ => Form::Other,
                };
                let text = self.restore(value.into());
                let value = if form == Form::Plain && tag.is_none() {
                    resolve(text)
                } else {
                    Value::Text(text)
                };
                self.add(Arc::new(value), span, form, anchor_id)
            }
            Event::Alias { anchor_id, .. } => match self.anchors.get(&anchor_id) {
                Some(anchored) => self.add(anchored.value.clone(), span, Form::Other, NO_ANCHOR),
                None => Err(self.error(span.start, "an alias inside its own anchor")),
            },
            Event::SequenceStart {
                style, anchor_id, ..
            }
            | Event::MappingStart {
                style, anchor_id, ..
            } => self.open_collection(OpenCollection {
                start: span.start,
                anchor: anchor_id,
                is_map: matches!(event, Event::MappingStart { .. }),
                is_flow: style == StructureStyle::Flow,
                children: Vec::new(),
            }),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close_collection(span.end),
            Event::DocumentStart { .. } if self.root.is_some() => {
                Err(self.error(span.start, "a second YAML document"))
            }
            _ => Ok(()),
        }
    }

    fn open_collection(&mut self, collection: OpenCollection) -> Result<(), Error> {
        if self.open.len() == NESTING_LIMIT {
            return Err(Error::too_deep((self.in_file)(collection.start)));
        }
        self.open.push(collection);
        Ok(())
    }

    fn close_collection(&mut self, end: usize) -> Result<(), Error> {
        let Some(closed) = self.open.pop() else {
            return Ok(());
        };
        let value = if closed.is_map {
            Value::Map(pair_up(closed.children))
        } else {
            Value::List(closed.children)
        };
        let form = if closed.is_flow {
            Form::Delimited
        } else {
            Form::Other
        };
        self.add(Arc::new(value), closed.start..end, form, closed.anchor)
    }

    /// Puts a finished value into the innermost open collection, or makes it the root.
    fn add(
        &mut self,
        value: Arc<Value>,
        span: Span,
        form: Form,
        anchor: usize,
    ) -> Result<(), Error> {
        let span = span.start.min(span.end)..span.end;
        let in_block = self.open.last().is_some_and(|parent| !parent.is_flow);
        if form == Form::Delimited
            && in_block
            && !self.quirks.takes_outdented_values
            && let Some(at) = first_outdent(self.source, &span)
        {
            return Err(self.error(at, "a value goes on in column 0, without an indent"));
        }
        let node = Node {
            span: (self.in_file)(span.start)..(self.in_file)(span.end),
            plain: form == Form::Plain,
            depth: depth(&value),
            value,
        };
        if node.depth > NESTING_LIMIT {
            return Err(Error::too_deep(node.span.start));
        }
        if anchor != NO_ANCHOR {
            self.anchors.insert(anchor, node.clone());
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => self.root = Some(node),
        }
        Ok(())
    }

    /// A scalar's text with its control characters back.
    fn restore(&self, text: String) -> String {
        if self.has_disguises {
            text.chars().map(undisguise).collect()
        } else {
            text
        }
    }

    fn error(&self, at: usize, cause: &str) -> Error {
        Error::new((self.in_file)(at), cause)
    }

    /// An error at the end of the input is placed at the end of the last line of text.
    fn explain(&self, error: &ScanError) -> Error {
        let marked = error.marker().byte_offset().unwrap_or(0);
        let at = marked.min(self.source.trim_end().len());
        Error::from_parser((self.in_file)(self.source.floor_char_boundary(at)), error)
    }
}

fn pair_up(nodes: Vec<Node>) -> Vec<(Node, Node)> {
    let mut pairs = Vec::with_capacity(nodes.len() / 2);
    let mut nodes = nodes.into_iter();
    while let (Some(key), Some(value)) = (nodes.next(), nodes.next()) {
        pairs.push((key, value));
    }
    pairs
}

/// Gives a plain scalar its type.
fn resolve(text: String) -> Value {
    match text.as_str() {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Value::Boolean(text),
        _ if number(&text).is_some() => Value::Number(text),
        _ => Value::Text(text),
    }
}

fn depth(value: &Value) -> usize {
    let deepest_child = match value {
        Value::List(items) => items.iter().map(|item| item.depth).max(),
        Value::Map(pairs) => pairs
            .iter()
            .map(|(key, value)| key.depth.max(value.depth))
            .max(),
        _ => return 0,
    };
    1 + deepest_child.unwrap_or(0)
}

/// Where the value at `span` goes on in column 0. A closing bracket or a comment may stand there.
fn first_outdent(source: &str, span: &Span) -> Option<usize> {
    let value = source.get(span.clone())?;
    for (line_feed, _) in value.match_indices('\n') {
        let start = line_feed + 1;
        if value[start..].starts_with(|c: char| !c.is_whitespace() && !"]}#".contains(c)) {
            return Some(span.start + start);
        }
    }
    None
}

//! YAML as a small tree with spans. This folder is the only importer of the YAML parser.

mod error;
mod parser;

use std::sync::Arc;

pub use self::error::Error;
pub use self::parser::{Quirks, parse};
use super::Span;

/// Deeper YAML is refused, so that walking or dropping a tree cannot overflow the stack.
const NESTING_LIMIT: usize = 64;

/// A value, and where it is written.
#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    /// Written without quotes or a block mark, so that ` #` ends it.
    pub plain: bool,
    /// Shared, so an alias costs a pointer however large its anchor is.
    value: Arc<Value>,
    /// How many levels of lists and maps the value has, those behind aliases included.
    depth: usize,
}

/// A value, by its type in YAML 1.2's core schema.
#[derive(Debug)]
pub enum Value {
    Null,
    Text(String),
    /// As written.
    Number(String),
    /// As written.
    Boolean(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// A node of a format that has no aliases, and whose parser bounds the nesting itself.
    pub(super) fn new(value: Value, span: Span) -> Self {
        Self {
            span,
            plain: false,
            value: Arc::new(value),
            depth: 0,
        }
    }

    pub fn empty_map() -> Self {
        Self::new(Value::Map(Vec::new()), 0..0)
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    /// A number or a boolean reads as its text.
    pub fn scalar(&self) -> Option<&str> {
        match self.value() {
            Value::Text(text) | Value::Number(text) | Value::Boolean(text) => Some(text),
            _ => None,
        }
    }

    /// Only text, and no number or boolean.
    pub fn string(&self) -> Option<&str> {
        match self.value() {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        match self.value() {
            Value::Boolean(text) => Some(text.eq_ignore_ascii_case("true")),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match self.value() {
            Value::Number(text) => number(text),
            _ => None,
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value(), Value::Map(_))
    }

    /// Whether it is a list or a map.
    pub fn is_nested(&self) -> bool {
        matches!(self.value(), Value::List(_) | Value::Map(_))
    }

    /// A list's items. Anything else has none.
    pub fn list(&self) -> &[Node] {
        match self.value() {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// A map's values, each with its key as text.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.pairs()
            .iter()
            .filter_map(|(key, value)| Some((key.scalar()?, value)))
    }

    /// A list's items, or this one value.
    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = self.value() {
            items
        } else {
            std::slice::from_ref(self)
        }
    }

    /// A map's keys and values. Anything else has none.
    pub fn pairs(&self) -> &[(Node, Node)] {
        if let Value::Map(pairs) = self.value() {
            pairs
        } else {
            &[]
        }
    }

    /// The key and its value. Of a repeated key the last wins; a `<<` merge is followed one level.
    pub fn pair(&self, key: &str) -> Option<&(Node, Node)> {
        self.own_pair(key)
            .or_else(|| self.own_pair("<<")?.1.own_pair(key))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.pair(key).map(|(_, value)| value)
    }

    fn own_pair(&self, key: &str) -> Option<&(Node, Node)> {
        self.pairs()
            .iter()
            .rfind(|(name, _)| name.scalar() == Some(key))
    }
}

pub fn is_valid(source: &str) -> bool {
    parse(source, Quirks::NONE, |at| at).is_ok()
}

/// `text` as a quoted scalar that reads back the same.
pub fn quote(text: &str) -> String {
    if text.contains(['"', '\\']) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        format!("\"{text}\"")
    }
}

/// The value of a number in YAML 1.2's core schema.
pub fn number(text: &str) -> Option<f64> {
    match text.split_at_checked(2) {
        Some(("0x", digits)) => whole_number(digits, 16),
        Some(("0o", digits)) => whole_number(digits, 8),
        _ if text.contains(|c: char| c.is_ascii_digit()) => text.parse().ok(),
        _ => None,
    }
}

fn whole_number(digits: &str, radix: u32) -> Option<f64> {
    let number = u64::from_str_radix(digits, radix).ok()?;
    Some(number as f64)
}

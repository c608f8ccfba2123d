//! A small language for the shapes of values, in which the client's schemas are written as tables.

use crate::agent::Cause;
use crate::agent::settings_file::{SettingsFile, Type};
use crate::format::clip;
use crate::syntax::Span;
use crate::syntax::yaml::Node;

/// How many characters of a key or a path a message shows.
const SHOWN: usize = 80;

/// What a value must be.
#[derive(Clone, Copy)]
pub enum Shape {
    Any,
    Is(Type),
    /// It passes the test, or else has the fault, in which `{}` is its key. Last comes the fix.
    Such(fn(&Node) -> bool, &'static str, &'static str),
    /// Each of these in turn, up to the first that it fails.
    All(&'static [Shape]),
    /// Whichever shape the function picks for it.
    Pick(fn(&Node) -> Shape),
    List(&'static Shape),
    /// A list of these, or one alone.
    OneOrMore(&'static Shape),
    /// An object with any keys, and values of this shape.
    Map(&'static Shape),
    /// An object whose keys have this shape.
    Keys(&'static Shape),
    /// An object that may hold other keys too.
    Open(&'static [Field]),
    /// An object that may not. Any other value is faulted for the keys that it lacks.
    Closed(&'static [Field]),
    /// A path from the top of the plugin, with this ending.
    Path(&'static str),
}

/// One key of an object.
pub struct Field {
    pub key: &'static str,
    shape: Shape,
    is_needed: bool,
}

/// One place where a value departs from its shape. No value is quoted, since some are secrets.
pub struct Fault {
    pub span: Span,
    /// A clause.
    pub reason: String,
    pub fix: String,
}

pub const TEXT: Shape = Shape::Is(Type::Text);
pub const BOOLEAN: Shape = Shape::Is(Type::Boolean);
pub const OBJECT: Shape = Shape::Is(Type::Object);
pub const TEXTS: Shape = Shape::List(&TEXT);
pub const TEXT_BY_NAME: Shape = Shape::Map(&TEXT);
pub const URL: Shape = Shape::All(&[
    TEXT,
    Shape::Such(
        |url| text(url).contains(':'),
        "`{}` is not a URL",
        "Give a whole URL.",
    ),
]);

pub const fn need(key: &'static str, shape: Shape) -> Field {
    Field {
        is_needed: true,
        ..may(key, shape)
    }
}

pub const fn may(key: &'static str, shape: Shape) -> Field {
    Field {
        key,
        shape,
        is_needed: false,
    }
}

pub const fn one_of(words: &'static [&'static str]) -> Shape {
    Shape::Is(Type::OneOf(words))
}

/// Empty for anything but a string.
pub fn text(node: &Node) -> &str {
    node.string().unwrap_or_default()
}

/// The string under `key`, or an empty one.
pub fn text_at<'a>(owner: &'a Node, key: &str) -> &'a str {
    owner.get(key).map_or("", text)
}

impl Shape {
    /// The faults of `node`, with what the agent then does about its `file`.
    pub fn causes(self, file: &SettingsFile, node: &Node) -> Vec<Cause> {
        let cause =
            |Fault { span, reason, fix }| file.invalid_at(Some(span), &reason).fixed_by(fix);
        self.faults("", node).into_iter().map(cause).collect()
    }

    /// The faults of `node`, which stands under `key`.
    pub fn faults(self, key: &str, node: &Node) -> Vec<Fault> {
        if let Some(expected) = self.outer_type().filter(|outer| !outer.admits(node)) {
            let expected = expected.describe();
            let fix = format!("Set `{{}}` to {expected}.");
            return fault(key, node, &format!("`{{}}` is not {expected}"), &fix);
        }
        let of_items = |shape: &Self| {
            let items = node.items().iter();
            items.flat_map(|item| shape.faults(key, item)).collect()
        };
        match self {
            Self::Such(test, reason, fix) if !test(node) => fault(key, node, reason, fix),
            Self::Any | Self::Is(_) | Self::Such(..) => Vec::new(),
            Self::All(shapes) => {
                let mut each = shapes.iter().map(|shape| shape.faults(key, node));
                each.find(|faults| !faults.is_empty()).unwrap_or_default()
            }
            Self::Pick(pick) => pick(node).faults(key, node),
            Self::List(Self::Is(Type::Text)) => of_items(&Self::Such(
                |item| item.string().is_some(),
                "an item of `{}` is not a string",
                "Put it in quotes.",
            )),
            Self::List(shape) | Self::OneOrMore(shape) => of_items(shape),
            Self::Map(shape) => node
                .entries()
                .flat_map(|(name, value)| shape.faults(name, value))
                .collect(),
            Self::Keys(shape) => {
                let names = node.pairs().iter().map(|(name, _)| name);
                names.flat_map(|name| shape.faults(key, name)).collect()
            }
            Self::Open(fields) => field_faults(fields, node),
            Self::Closed(fields) => {
                let mut faults = field_faults(fields, node);
                faults.extend(unknown_keys(fields, node));
                faults
            }
            Self::Path(ending) => path_faults(key, node, ending),
        }
    }

    fn outer_type(self) -> Option<Type> {
        match self {
            Self::Is(expected) => Some(expected),
            Self::List(_) => Some(Type::List),
            Self::Map(_) | Self::Keys(_) | Self::Open(_) => Some(Type::Object),
            _ => None,
        }
    }
}

fn fault(key: &str, node: &Node, reason: &str, fix: &str) -> Vec<Fault> {
    let key = clip(key, SHOWN);
    vec![Fault {
        span: node.span.clone(),
        reason: reason.replace("{}", &key),
        fix: fix.replace("{}", &key),
    }]
}

fn field_faults(fields: &[Field], owner: &Node) -> Vec<Fault> {
    let mut faults = Vec::new();
    for field in fields {
        match owner.get(field.key) {
            Some(value) => faults.extend(field.shape.faults(field.key, value)),
            None if field.is_needed => {
                let fix = match field.shape.outer_type() {
                    Some(expected) => format!("Set `{{}}` to {}.", expected.describe()),
                    None => "Add `{}`.".into(),
                };
                faults.extend(fault(field.key, owner, "`{}` is missing", &fix));
            }
            None => {}
        }
    }
    faults
}

fn unknown_keys(fields: &[Field], owner: &Node) -> Vec<Fault> {
    let known: Vec<&str> = fields.iter().map(|field| field.key).collect();
    let fix = format!("Remove it. The keys here are {}.", known.join(", "));
    let keys = owner.pairs().iter().map(|(key, _)| key);
    keys.filter(|key| !known.contains(&text(key)))
        .flat_map(|key| fault(text(key), key, "`{}` is not allowed here", &fix))
        .collect()
}

fn path_faults(key: &str, item: &Node, ending: &str) -> Vec<Fault> {
    let Some(path) = item.string() else {
        let fix = "Give a path that starts with ./, or a list of such paths.";
        return fault(key, item, "a value under `{}` is not a path", fix);
    };
    if !path.ends_with(ending) {
        let reason = format!("a path under `{{}}` is not a {ending} file");
        let fix = "Name each file, or remove the key if they are in {}/.";
        return fault(key, item, &reason, fix);
    }
    if path.starts_with("./") {
        return Vec::new();
    }
    let reason = "a path under `{}` does not start with ./";
    fault(key, item, reason, &from_dot(path, "plugin"))
}

/// The remedy for a `path` that should start with `./`, at the top of the `owner`.
pub fn from_dot(path: &str, owner: &str) -> String {
    let is_plain = !path.starts_with(['/', '~', '$']) && !path.contains([':', '\\']);
    if is_plain && !path.contains("..") && path != "." {
        return format!("Write `./{}`.", clip(path, SHOWN));
    }
    format!("Give a path inside the {owner}, from its top, that starts with ./.")
}

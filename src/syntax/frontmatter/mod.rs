//! Finding and parsing the block between the dashes, in any dialect.

mod diagnosis;

use std::collections::BTreeMap;

use super::Span;
use super::edit::{self, Edit};
use super::text::{lines, past_bom};
use super::yaml::{self, Node, Quirks, Value};

/// Larger frontmatter is not parsed.
const SIZE_LIMIT_KIB: usize = 64;

/// One way of reading frontmatter.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub opener: Opener,
    pub closer: Closer,
    pub yaml: Quirks,
    /// Tried in turn on YAML that fails as written.
    pub retries: &'static [Retry],
}

/// The edits that a loader makes to YAML before a second try.
pub type Retry = fn(&str) -> Vec<Edit>;

/// What the first line must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opener {
    /// `---`, and nothing before it.
    Exact,
    MayBeIndented,
    /// `---` or `---yaml`.
    MayNameYaml,
}

/// What ends the frontmatter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closer {
    /// A line that starts with `---`.
    LineStart,
    /// The same, or else the end of the file.
    LineStartOrEnd,
    /// A line that holds only `---`, with no indent.
    WholeLineAtMargin,
    /// A line that holds only `---`, at any indent.
    WholeLine,
    /// The first `---`, even inside a value.
    FirstDashes,
}

/// Valid YAML between two lines of dashes, or nothing. No retry is made.
pub static STRICT: Dialect = Dialect {
    opener: Opener::Exact,
    closer: Closer::LineStart,
    yaml: Quirks::BUN,
    retries: &[],
};

/// Why the fields are missing, or were only read at the second try.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FrontmatterError {
    #[error("there is no frontmatter")]
    Missing,
    /// Something stands before the opener, which is at this offset.
    #[error("the opening `---` is not the first thing in the file")]
    TextAbove(usize),
    #[error("the opening `---` is not alone on its line")]
    GluedOpener,
    #[error("the frontmatter has no closing `---`")]
    NoCloser,
    #[error("the frontmatter is larger than the limit of {SIZE_LIMIT_KIB} KiB")]
    TooLarge,
    #[error("the frontmatter is {0}")]
    Invalid(yaml::Error),
    /// The YAML failed as written, and a retry read it.
    #[error("the frontmatter is {0}")]
    Repaired(yaml::Error),
}

impl FrontmatterError {
    /// Where a finding about it points.
    pub fn offset(&self) -> usize {
        match self {
            Self::Invalid(error) | Self::Repaired(error) => error.at,
            _ => 0,
        }
    }

    /// What to do about it, in the file whose `text` this is.
    pub fn remedy(&self, text: &str) -> &'static str {
        match self {
            Self::Missing => "Start the file with `---`, `name:`, `description:` and `---`.",
            Self::TextAbove(_) => {
                "Remove what stands before it, or move that below the frontmatter."
            }
            Self::GluedOpener => "Give it a line of its own, with exactly three dashes.",
            Self::NoCloser => "Add a line of `---` below the last field.",
            Self::TooLarge => "Move the bulk to a file of its own.",
            Self::Invalid(error) | Self::Repaired(error) => diagnosis::yaml_remedy(text, error),
        }
    }
}

/// The block between the dashes, and its fields.
#[derive(Debug, Default)]
pub struct Frontmatter {
    pub error: Option<FrontmatterError>,
    /// The YAML between the dashes.
    pub block: Span,
    pub body_start: usize,
    /// A `---` inside the block, which the dialect took for the closer.
    pub early_closer: Option<usize>,
    root: Option<Node>,
}

/// A key that its map already has.
pub struct RepeatedKey<'a> {
    pub name: &'a str,
    pub span: Span,
    /// The offset at which it last stood.
    pub earlier: usize,
    pub is_top_level: bool,
}

impl Frontmatter {
    pub fn read(text: &str, dialect: &Dialect) -> Self {
        let mut front = Self::locate(text, dialect);
        if front.error.is_none() {
            front.parse(text, dialect);
        }
        front
    }

    /// The bounds alone, with no field read.
    pub fn locate(text: &str, dialect: &Dialect) -> Self {
        let top = past_bom(text);
        let start = next_line(text, top);
        let opener = match dialect.opener {
            Opener::Exact => text[top..start].trim_end(),
            Opener::MayBeIndented => text[top..start].trim(),
            Opener::MayNameYaml => text[top..start]
                .trim_end()
                .trim_end_matches("yaml")
                .trim_end(),
        };
        if opener != "---" {
            return Self::absent(diagnosis::why_no_opener(text, top), top);
        }
        let end = match dialect.closer {
            Closer::LineStart => find_line(text, start, |line| line.starts_with("---")),
            Closer::LineStartOrEnd => {
                find_line(text, start, |line| line.starts_with("---")).or(Some(text.len()))
            }
            Closer::WholeLineAtMargin => find_line(text, start, |line| line.trim_end() == "---"),
            Closer::WholeLine => find_line(text, start, |line| line.trim() == "---"),
            Closer::FirstDashes => text[start..].find("---").map(|at| start + at),
        };
        let Some(end) = end else {
            return Self::absent(FrontmatterError::NoCloser, top);
        };
        let mut front = Self {
            block: start..end,
            body_start: next_line(text, end),
            ..Self::default()
        };
        if front.block.len() > SIZE_LIMIT_KIB * 1024 {
            front.error = Some(FrontmatterError::TooLarge);
        }
        if dialect.closer == Closer::FirstDashes {
            front.body_start = end + "---".len();
            if is_cut_short(text, &front.block) {
                front.early_closer = Some(end);
            }
        }
        front
    }

    fn absent(error: FrontmatterError, body_start: usize) -> Self {
        Self {
            error: Some(error),
            body_start,
            ..Self::default()
        }
    }

    fn parse(&mut self, text: &str, dialect: &Dialect) {
        let root = match self.parse_edited(text, dialect, &[]) {
            Ok(root) => root,
            Err(error) => self.retry(text, dialect, error),
        };
        match root {
            Some(root) if !matches!(root.value(), Value::Map(_) | Value::Null) => {
                let cause = "it is not a map of `key: value` lines";
                let error = yaml::Error::new(root.span.start, cause);
                self.error = Some(FrontmatterError::Invalid(error));
            }
            root => self.root = root,
        }
    }

    /// Notes what became of YAML that failed with `error`, and returns what a retry saved.
    fn retry(&mut self, text: &str, dialect: &Dialect, error: yaml::Error) -> Option<Node> {
        if !error.past_limit {
            for retry in dialect.retries {
                let edits = retry(&text[self.block.clone()]);
                if let Ok(root) = self.parse_edited(text, dialect, &edits) {
                    self.error = Some(FrontmatterError::Repaired(error));
                    return root;
                }
            }
        }
        self.error = Some(
            if diagnosis::is_in_body_text(text, self.block.start, &error) {
                FrontmatterError::NoCloser
            } else {
                FrontmatterError::Invalid(error)
            },
        );
        None
    }

    /// Parses the block with `edits` made to it. The spans still point into `text`.
    fn parse_edited(
        &self,
        text: &str,
        dialect: &Dialect,
        edits: &[Edit],
    ) -> Result<Option<Node>, yaml::Error> {
        let source = edit::apply(&text[self.block.clone()], edits);
        yaml::parse(&source, dialect.yaml, |at| {
            text.floor_char_boundary(self.block.start + edit::offset_before(edits, at))
        })
    }

    /// Whether the fields were read, so that an absent one is really absent.
    pub fn is_read(&self) -> bool {
        matches!(self.error, None | Some(FrontmatterError::Repaired(_)))
    }

    /// Whether a limit of ours stopped the reading, so that the fields may be in order.
    pub fn is_past_limit(&self) -> bool {
        match &self.error {
            Some(FrontmatterError::TooLarge) => true,
            Some(FrontmatterError::Invalid(error)) => error.past_limit,
            _ => false,
        }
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

    /// The keys that stand twice, at the top or directly under another key.
    pub fn repeated_keys(&self) -> Vec<RepeatedKey<'_>> {
        let mut repeats = repeats_among(self.pairs(), true);
        for (_, value) in self.pairs() {
            // An alias would have its anchor's keys counted once more.
            if value
                .pairs()
                .first()
                .is_some_and(|(key, _)| key.span.start >= value.span.start)
            {
                repeats.extend(repeats_among(value.pairs(), false));
            }
        }
        repeats
    }

    /// From the key to the end of its value. An absent key has the empty span at the top.
    pub fn span_of(&self, key: &str) -> Span {
        match self.pair(key) {
            Some((name, value)) => name.span.start..value.span.end.max(name.span.end),
            None => 0..0,
        }
    }

    /// A scalar, trimmed. Blank is absent, and so is a list or a map.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?
            .scalar()
            .map(str::trim)
            .filter(|text| !text.is_empty())
    }

    /// A boolean, also as `yes`, `on`, `1` or their opposites, in any letter case.
    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.text(key)?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }
}

fn repeats_among(pairs: &[(Node, Node)], is_top_level: bool) -> Vec<RepeatedKey<'_>> {
    let mut repeats = Vec::new();
    let mut last_seen = BTreeMap::new();
    for (key, _) in pairs {
        if let Some(name) = key.scalar()
            && let Some(earlier) = last_seen.insert(name, key.span.start)
        {
            repeats.push(RepeatedKey {
                name,
                span: key.span.clone(),
                earlier,
                is_top_level,
            });
        }
    }
    repeats
}

/// The offset of the first line from `start` on that `matches`.
fn find_line(text: &str, start: usize, matches: fn(&str) -> bool) -> Option<usize> {
    let (at, _) = lines(text, start..text.len()).find(|(_, line)| matches(line))?;
    Some(at)
}

/// Whether `block` ends before the closer that its author meant, which is in column 0.
fn is_cut_short(text: &str, block: &Span) -> bool {
    let Some(meant) = find_line(text, block.start, |line| line.starts_with("---")) else {
        return false;
    };
    // Indented dashes on a line of their own may be the closer, unless the YAML goes on past them.
    let starts_its_line = text[..block.end].trim_end_matches(' ').ends_with('\n');
    block.end < meant && (!starts_its_line || yaml::is_valid(&text[block.start..meant]))
}

fn next_line(text: &str, from: usize) -> usize {
    text[from..]
        .find('\n')
        .map_or(text.len(), |end| from + end + 1)
}

//! One Markdown file, read once. Its structure is parsed when first asked for.

use std::cell::OnceCell;
use std::io;
use std::path::PathBuf;

use super::frontmatter::{self, Dialect, Frontmatter};
use super::markdown::Markdown;
use super::references::References;
use super::tags::Element;
use super::text::{DecodeError, Locator};
use super::{Span, tags, text};

/// How far back from `]:` the start of a link's definition is looked for, in bytes.
const DEFINITION_REACH: usize = 1000;

/// A file's text, with its frontmatter and its Markdown.
pub struct Document {
    /// From the skill's folder.
    pub path: PathBuf,
    pub text: String,
    pub decode_error: Option<DecodeError>,
    pub front: Frontmatter,
    markdown: OnceCell<Markdown>,
    elements: OnceCell<Vec<Element>>,
    pub(super) references: References,
}

impl Document {
    /// A skill's body, with its fields as `dialect` finds them.
    pub fn with_fields(read: io::Result<Vec<u8>>, dialect: &Dialect) -> Self {
        Self::new(read, |text| Frontmatter::read(text, dialect))
    }

    /// Any other file. Frontmatter is stepped over, but not text between two rules.
    pub fn plain(read: io::Result<Vec<u8>>) -> Self {
        Self::new(read, step_over_frontmatter)
    }

    fn new(read: io::Result<Vec<u8>>, front: impl FnOnce(&str) -> Frontmatter) -> Self {
        let (text, decode_error) = text::decode(read);
        Self {
            path: PathBuf::new(),
            front: front(&text),
            text,
            decode_error,
            markdown: OnceCell::new(),
            elements: OnceCell::new(),
            references: References::default(),
        }
    }

    /// Sets the path.
    pub fn at(self, path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            ..self
        }
    }

    /// False where nothing of the content can be judged. A stray byte leaves the rest legible.
    pub fn is_legible(&self) -> bool {
        matches!(self.decode_error, None | Some(DecodeError::NotUtf8 { .. }))
    }

    /// Everything below the frontmatter.
    pub fn content(&self) -> Span {
        self.front.body_start..self.text.len()
    }

    pub fn slice(&self, span: &Span) -> &str {
        self.text.get(span.clone()).unwrap_or_default()
    }

    /// Each line below the frontmatter, with its offset.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        text::lines(&self.text, self.content())
    }

    pub fn line_count(&self) -> usize {
        let has_open_line = !self.text.is_empty() && !self.text.ends_with('\n');
        memchr::memchr_iter(b'\n', self.text.as_bytes()).count() + usize::from(has_open_line)
    }

    /// The number of the line that holds `offset`, from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        Locator::new(&self.text).locate(offset).0
    }

    /// False where a glance shows that every link is to the web, which spares most references a
    /// parse.
    pub fn may_link_locally(&self) -> bool {
        memchr::memchr_iter(b']', self.text.as_bytes()).any(|at| self.may_be_local_link(at))
    }

    /// Whether the `]` at `bracket` goes on as a link that is not to the web, or as a definition.
    fn may_be_local_link(&self, bracket: usize) -> bool {
        match &self.text.as_bytes()[bracket + 1..] {
            [b'(', target @ ..] => {
                !target.starts_with(b"http://") && !target.starts_with(b"https://")
            }
            [b':', ..] => {
                let line = text::line_around(&self.text, &(bracket..bracket), DEFINITION_REACH);
                let unmarked = self.slice(&line).trim_start_matches([' ', '>', '-', '*']);
                unmarked.starts_with('[')
            }
            _ => false,
        }
    }

    /// False where the lines of fence marks plainly pair up.
    pub fn may_leave_fence_open(&self) -> bool {
        if self.has_only_plain_fences() {
            return false;
        }
        let mut open: Option<FenceLine<'_>> = None;
        let mut follows_html = false;
        for (_, line) in self.lines() {
            let is_words = line
                .as_bytes()
                .first()
                .is_none_or(|byte| byte.is_ascii_alphabetic() || b"#|".contains(byte));
            if is_words && open.as_ref().is_none_or(|opener| opener.indent == 0) {
                continue;
            }
            let fence = FenceLine::of(line);
            let unindented = line.trim_start_matches(' ');
            let indent = line.len() - unindented.len();
            // Only a parse can tell what a list, a quote or HTML makes of a fence.
            match (&open, fence) {
                (None, Some(fence)) if follows_html || fence.info.contains('`') => return true,
                (None, Some(fence)) => open = Some(fence),
                (None, None) if FenceLine::is_behind_marker(line) => return true,
                (None, None) => {
                    follows_html |= unindented.starts_with('<') && !tags::is_only_a_tag(line);
                }
                (Some(opener), _) if indent < opener.indent && !unindented.is_empty() => {
                    return true;
                }
                (Some(opener), Some(fence)) if fence.could_close(opener) => {
                    if fence.indent != opener.indent {
                        return true;
                    }
                    open = None;
                }
                (Some(_), _) => {}
            }
        }
        open.is_some()
    }

    /// Whether every fence is three backticks that start a line, each is closed, and no line may
    /// open HTML. Most files show that without a look at their other lines.
    fn has_only_plain_fences(&self) -> bool {
        let text = self.slice(&self.content());
        let starts_line = |at: usize| at == 0 || text[..at].ends_with('\n');
        let mut is_open = false;
        for at in memchr::memmem::find_iter(text.as_bytes(), "```") {
            let info = text[at + 3..].lines().next().unwrap_or_default();
            if !starts_line(at) || info.contains('`') || (is_open && !info.is_empty()) {
                return false;
            }
            is_open = !is_open;
        }
        let mut others = memchr::memchr2_iter(b'<', b'~', text.as_bytes());
        !is_open
            && !others.any(|at| {
                text[at..].starts_with("~~~") || starts_line(text[..at].trim_end_matches(' ').len())
            })
    }

    pub fn markdown(&self) -> &Markdown {
        self.markdown
            .get_or_init(|| Markdown::parse(&self.text, self.content()))
    }

    /// The XML-style elements below the frontmatter.
    pub fn elements(&self) -> &[Element] {
        self.elements
            .get_or_init(|| tags::elements(&self.text, self.content(), self.markdown()))
    }
}

/// The bounds of the frontmatter, unless what stands between the dashes is not fields.
fn step_over_frontmatter(text: &str) -> Frontmatter {
    let front = Frontmatter::locate(text, &frontmatter::STRICT);
    if front.error.is_some() || starts_with_field(&text[front.block.clone()]) {
        front
    } else {
        Frontmatter::default()
    }
}

fn starts_with_field(block: &str) -> bool {
    let first = block
        .lines()
        .find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    match first.and_then(|line| line.split_once(':')) {
        Some((key, _)) => !key.contains([' ', '[']),
        None => false,
    }
}

/// A line that starts with three or more backticks or tildes.
struct FenceLine<'a> {
    indent: usize,
    marks: &'a str,
    /// What follows the marks.
    info: &'a str,
}

impl<'a> FenceLine<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let unindented = line.trim_start_matches(' ');
        if !unindented.starts_with("```") && !unindented.starts_with("~~~") {
            return None;
        }
        let info = unindented.trim_start_matches(&unindented[..1]);
        Some(Self {
            indent: line.len() - unindented.len(),
            marks: &unindented[..unindented.len() - info.len()],
            info,
        })
    }

    /// Whether such marks follow a tab, or the marker of a list or a quote.
    fn is_behind_marker(line: &str) -> bool {
        let rest = line.trim_start_matches(|c| {
            matches!(
                c,
                ' ' | '\t' | '>' | '-' | '+' | '*' | '.' | ')' | '0'..='9'
            )
        });
        rest.starts_with("```") || rest.starts_with("~~~")
    }

    fn could_close(&self, opener: &Self) -> bool {
        self.marks.starts_with(opener.marks) && self.info.trim().is_empty()
    }
}

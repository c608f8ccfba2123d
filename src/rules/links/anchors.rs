//! The fragments of links, and the headings that they lead to.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::{Destination, linking_documents};
use crate::check::HIT_LIMIT;
use crate::format;
use crate::fs::{FileKind, paths};
use crate::rules::path_refs::{self, Target};
use crate::rules::prelude::*;
use crate::syntax::markdown::Link;
use crate::workspace::{Item, Lookup, is_markdown};

/// What comes before an anchor that is named by hand, in HTML or after a heading.
const ANCHOR_MARKS: &[&str] = &["id=\"", "id='", "name=\"", "name='", "{#"];
/// How much of a code block is searched for another fence, in bytes.
const FENCE_REACH: usize = 20_000;
/// How many headings are searched for the one that was meant.
const HEADINGS_SEARCHED: usize = 200;
/// How many characters of a fragment a message shows.
const FRAGMENT_SHOWN: usize = 80;

pub static ANCHOR_BROKEN: Rule = Rule {
    id: "anchor-broken",
    summary: "A link names a heading that the file does not have",
    should_be: "Every fragment leads to a heading",
    explanation: "The agent is sent to a section that was renamed or removed. Only letters and \
        digits are compared, since renderers disagree on the rest, and HTML anchors count. It \
        is a warning where `SKILL.md` sends the agent to a section of another file. Anywhere else \
        it is a note, since an agent reads a file whole.",
    source: COMMONMARK,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[
        Body("See [setup](notes.md#tear-down)."),
        File("notes.md", "# Set up"),
    ],
    passes: &[
        Body("See [setup](notes.md#set-up)."),
        File("notes.md", "# Set up"),
    ],
    check: broken_anchors,
};

fn broken_anchors(cx: &Context<'_>) -> Vec<Hit> {
    let mut by_file = AnchorsByFile::new();
    let mut found = Vec::new();
    for document in linking_documents(cx.item) {
        for link in &document.markdown().links {
            found.extend(broken_anchor(cx.item, document, link, &mut by_file));
            if found.len() > HIT_LIMIT {
                return found;
            }
        }
    }
    found
}

/// The files read so far. `None` is one that is not text.
type AnchorsByFile = HashMap<PathBuf, Option<Anchors>>;

fn broken_anchor(
    item: &Item<'_>,
    document: &Document,
    link: &Link,
    by_file: &mut AnchorsByFile,
) -> Option<Hit> {
    if !link.target.contains('#') || path_refs::is_sample(document) {
        return None;
    }
    let Destination { path, fragment } = Destination::of(link);
    let file = markdown_file(item, document, &path)?;
    let anchors = by_file
        .entry(file)
        .or_insert_with_key(|file| Anchors::read(item, file))
        .as_ref()?;
    if !names_a_heading(&fragment)
        || anchors.has(&fragment)
        || path_refs::is_illustration(document, &link.span)
    {
        return None;
    }
    let place = if path.is_empty() {
        "this file".to_owned()
    } else {
        format!("`{path}`")
    };
    let shown = clip(&fragment, FRAGMENT_SHOWN);
    let message = format!("{place} has no heading for `#{shown}`, so the link leads to no section");
    let remedy = anchors.remedy(&fragment);
    let hit = Hit::new(document, link.span.clone(), message, remedy).about(&link.target);
    Some(hit.note_if(path.is_empty() || !item.is_body(document)))
}

/// The Markdown file at `written`, if there is one. No path at all is `document` itself.
fn markdown_file(item: &Item<'_>, document: &Document, written: &str) -> Option<PathBuf> {
    if written.is_empty() {
        return Some(item.path_of(document));
    }
    let target = Target::of(item, written)?;
    let (lookup, base) = target.look_up(item, document);
    let file = paths::join(&base, Path::new(target.path));
    if lookup == Lookup::Found(FileKind::File) && is_markdown(&file) {
        Some(file)
    } else {
        None
    }
}

/// False for the top of the page, for lines such as `L10-L20`, and for placeholders and routes.
fn names_a_heading(fragment: &str) -> bool {
    let names_lines = fragment
        .split('-')
        .all(|part| part.strip_prefix('L').is_some_and(is_number));
    !names_lines && !matches!(fragment, "" | "top") && !fragment.contains(['{', '<', '$', '/', '='])
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The places in one file that a fragment can name.
struct Anchors {
    /// The fragment for each heading, to suggest.
    slugs: Vec<String>,
    /// Every anchor, as [`letters_and_digits`].
    keys: HashSet<String>,
}

impl Anchors {
    fn read(item: &Item<'_>, file: &Path) -> Option<Self> {
        if let Ok(inside) = file.strip_prefix(item.folder())
            && let Some(document) = item.document(inside)
        {
            return Self::of(document);
        }
        Self::of(&Document::plain(item.workspace.bytes(file)))
    }

    fn of(document: &Document) -> Option<Self> {
        if !document.is_legible() {
            return None;
        }
        let headings = &document.markdown().headings;
        let slugs: Vec<String> = headings.iter().map(|heading| slug(&heading.text)).collect();
        let mut keys: HashSet<String> = slugs.iter().map(|slug| letters_and_digits(slug)).collect();
        for mark in ANCHOR_MARKS {
            for rest in document.text.split(mark).skip(1) {
                let name = rest.split(['"', '\'', '}']).next().unwrap_or(rest);
                keys.insert(letters_and_digits(name));
            }
        }
        for element in document.elements() {
            keys.insert(letters_and_digits(&element.name));
        }
        // An agent that searches the text still finds a heading that a stray fence swallowed.
        for (start, line) in document.lines() {
            if line.starts_with("##") && in_stray_fence(document, start) {
                keys.insert(letters_and_digits(line));
            }
        }
        Some(Self { slugs, keys })
    }

    fn has(&self, fragment: &str) -> bool {
        if self.has_exactly(fragment) {
            return true;
        }
        // Renderers number the repeats of a heading: `usage`, `usage-1`.
        match fragment.rsplit_once('-') {
            Some((heading, repeat)) => is_number(repeat) && self.has_exactly(heading),
            None => false,
        }
    }

    fn has_exactly(&self, fragment: &str) -> bool {
        // GitHub puts this before every anchor.
        let name = fragment.trim_start_matches("user-content-");
        self.keys.contains(&letters_and_digits(name))
    }

    fn remedy(&self, fragment: &str) -> String {
        let slugs = self.slugs.iter().take(HEADINGS_SEARCHED);
        let otherwise = "Name a heading that exists, or drop the link.";
        format::suggest(fragment, slugs.map(String::as_str), otherwise)
    }
}

fn slug(heading: &str) -> String {
    let mut slug = heading.trim().to_lowercase().replace(' ', "-");
    slug.retain(|c| c.is_alphanumeric() || "-_".contains(c));
    slug
}

/// In lower case. Renderers agree on these, and on nothing else.
fn letters_and_digits(text: &str) -> String {
    text.nfc()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// A fence of code that holds other fences has run past its intended end.
fn in_stray_fence(document: &Document, at: usize) -> bool {
    let Some(block) = document.markdown().block_at(at) else {
        return false;
    };
    let content = document.slice(&block.content);
    !matches!(block.language(), "md" | "markdown")
        && content[..content.floor_char_boundary(FENCE_REACH)].contains("\n```")
}

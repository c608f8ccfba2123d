//! `skills: allow` comments.

use std::collections::BTreeMap;
use std::path::Path;

use super::example::Part::Body;
use super::{Context, Evidence, HIT_LIMIT, Hit, Needs, PROMPTS, Registry, Rule};
use crate::format;
use crate::syntax::{Document, Span, key_line, text};
use crate::workspace::Item;

/// The most rule ids that are read from one comment.
const IDS_PER_COMMENT: usize = 100;
/// The most of one line that a comment covers, in bytes.
const LINE_REACH: usize = 64 * 1024;
/// How many characters of an unknown id a message shows.
const ID_SHOWN: usize = 60;

pub static SUPPRESSION_UNUSED: Rule = Rule {
    id: "suppression-unused",
    summary: "An `allow` comment silences nothing",
    should_be: "Every `allow` comment silences something",
    explanation: "A stale comment would hide the next real finding on its line, and a misspelled \
        one does not do what its author thinks. A comment for a rule that this run leaves out is \
        not judged.",
    source: "The suppression syntax of this tool",
    evidence: Evidence::Verified,
    kinds: PROMPTS,
    needs: Needs::Text,
    fires: &[Body("<!-- skills: allow link-broken -->\nNo link here.")],
    passes: &[Body(
        "<!-- skills: allow link-broken -->\nSee [the plan](plan.md).",
    )],
    check: judged_last,
};

/// This rule's hits are what the other rules leave over: see [`Allowances::unused`].
fn judged_last(_: &Context<'_>) -> Vec<Hit> {
    Vec::new()
}

/// A comment, and the text that it speaks of.
#[derive(Clone)]
struct Comment {
    span: Span,
    /// `None` is the whole skill, which a comment in the frontmatter covers.
    covers: Option<Span>,
}

/// One comment's leave to break one rule.
struct Allowance {
    comment: Comment,
    used: bool,
}

/// What the comments of one skill allow, and which of them have silenced a hit.
pub struct Allowances<'a> {
    /// By rule and file. Each list is in the order of the file, so frontmatter comes first.
    lists: BTreeMap<&'a str, BTreeMap<&'a Path, Vec<Allowance>>>,
    body: &'a Path,
    registry: &'a Registry,
}

impl<'a> Allowances<'a> {
    pub fn of(item: &'a Item<'_>, registry: &'a Registry) -> Self {
        let mut all = Self {
            lists: BTreeMap::new(),
            body: &item.body.path,
            registry,
        };
        for document in item.documents() {
            if !document.text.contains("skills:") {
                continue;
            }
            if item.is_body(document) {
                all.add(document, frontmatter_comments(document));
            }
            all.add(document, html_comments(document, registry));
        }
        all
    }

    fn add(&mut self, document: &'a Document, comments: Vec<Comment>) {
        for comment in comments {
            for id in allowed_ids(document.slice(&comment.span), self.registry) {
                let by_file = self.lists.entry(id).or_default();
                by_file.entry(&document.path).or_default().push(Allowance {
                    comment: comment.clone(),
                    used: false,
                });
            }
        }
    }

    /// Whether a comment allows `hit`. The nearest one above it and the first in the frontmatter
    /// both count as used.
    pub fn silence(&mut self, rule: &str, hit: &Hit) -> bool {
        let Some(by_file) = self.lists.get_mut(rule) else {
            return false;
        };
        let mut is_silenced = false;
        if let Some(list) = by_file.get_mut(hit.file.as_path())
            && let Some(nearest) = nearest_covering(list, hit.span.start)
        {
            nearest.used = true;
            is_silenced = true;
        }
        if let Some(list) = by_file.get_mut(self.body)
            && let Some(first) = list.first_mut()
            && first.comment.covers.is_none()
        {
            first.used = true;
            is_silenced = true;
        }
        is_silenced
    }

    /// A hit for each allowance that silenced nothing. `ran` says whether a rule had its chance
    /// to fire.
    pub fn unused(&self, ran: impl Fn(&str) -> bool) -> Vec<Hit> {
        let mut found = Vec::new();
        for (id, by_file) in &self.lists {
            if self.registry.rule(id).is_some() && !ran(id) {
                continue;
            }
            for (file, list) in by_file {
                for allowance in list.iter().filter(|allowance| !allowance.used) {
                    found.push(self.unused_hit(id, file, &allowance.comment));
                    if found.len() > HIT_LIMIT {
                        return found;
                    }
                }
            }
        }
        found
    }

    fn unused_hit(&self, id: &str, file: &Path, comment: &Comment) -> Hit {
        let mut hit = if self.registry.rule(id).is_some() {
            let message =
                format!("`{id}` is not raised here, and this comment would hide it if it were");
            Hit::on(file, message, "Remove the comment.")
        } else {
            let shown = format::clip(id, ID_SHOWN);
            let message = format!("there is no rule `{shown}`, so this comment silences nothing");
            let ids = self.registry.rule_ids();
            let remedy = format::suggest(id, ids, "`skills rules` lists the ids.");
            Hit::on(file, message, remedy)
        };
        hit.span = comment.span.clone();
        hit.about(id)
    }
}

/// The last allowance in `list` that starts at or before `offset`, if it reaches that far.
fn nearest_covering(list: &mut [Allowance], offset: usize) -> Option<&mut Allowance> {
    let started = list.partition_point(|allowance| match &allowance.comment.covers {
        Some(covers) => covers.start <= offset,
        None => true,
    });
    let nearest = list[..started].last_mut()?;
    if nearest.comment.covers.as_ref()?.contains(&offset) {
        Some(nearest)
    } else {
        None
    }
}

/// The ids end at the first word that could not be one. The rest is a reason, for people.
fn allowed_ids<'a>(comment: &'a str, registry: &Registry) -> Vec<&'a str> {
    let words = id_list(comment).unwrap_or_default().split([' ', ',', '\t']);
    let mut ids = Vec::new();
    for word in words.filter(|word| !word.is_empty()).take(IDS_PER_COMMENT) {
        let could_be_id = word.trim_matches('-').contains('-') || registry.rule(word).is_some();
        if !ids.is_empty() && !could_be_id {
            break;
        }
        ids.push(word);
    }
    ids
}

/// What follows `skills: allow`, up to a colon or a bracket.
fn id_list(comment: &str) -> Option<&str> {
    let inside = comment
        .trim_start_matches('#')
        .trim_start_matches("<!--")
        .trim_end_matches("-->");
    let order = inside.trim().strip_prefix("skills:")?.trim_start();
    order.strip_prefix("allow ")?.split([':', '(']).next()
}

fn frontmatter_comments(body: &Document) -> Vec<Comment> {
    let mut found = Vec::new();
    for (start, line) in text::lines(&body.text, body.front.block.clone()) {
        if let Some(column) = key_line::comment_start(line) {
            found.push(Comment {
                span: start + column..start + line.len(),
                covers: None,
            });
        }
    }
    found
}

/// The `allow` comments, and any others that stand right above a comment. A stack of them covers
/// what its last one does, so they are read from the bottom up.
fn html_comments(document: &Document, registry: &Registry) -> Vec<Comment> {
    let mut found: Vec<Comment> = Vec::new();
    for span in document.markdown().comments.iter().rev() {
        let next_text = past_blanks(&document.text, span.end);
        let is_stacked = document.text[next_text..].starts_with("<!--");
        if !is_stacked && allowed_ids(document.slice(span), registry).is_empty() {
            continue;
        }
        let covers = match found.last() {
            Some(below) if below.span.start == next_text => below.covers.clone(),
            _ => Some(span.end..end_of_cover(document, span)),
        };
        found.push(Comment {
            span: span.clone(),
            covers,
        });
    }
    found.reverse();
    found
}

/// The end of the first line of text below `comment`. A fence that starts there is covered whole.
fn end_of_cover(document: &Document, comment: &Span) -> usize {
    let source = &document.text;
    let mut start = past_blanks(source, comment.end);
    // A comment inside a line still speaks of the next one.
    if !source[comment.end..start].contains('\n') {
        start = past_blanks(source, end_of_line(source, start));
    }
    let end = end_of_line(source, start);
    match document.markdown().block_at(start) {
        Some(block) => block.span.end.max(end),
        None => end,
    }
}

fn past_blanks(source: &str, from: usize) -> usize {
    source.len() - source[from..].trim_start().len()
}

fn end_of_line(source: &str, from: usize) -> usize {
    text::line_around(source, &(from..from), LINE_REACH).end
}

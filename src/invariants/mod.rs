//! What must hold for any bytes at all. The property tests and the fuzz targets both call these.

#[cfg(test)]
mod properties;

use std::fs;
use std::path::{Path, PathBuf};

use crate::agent::claude_code::hook_table::Table;
use crate::agent::claude_code::{self, grants, invocation, listing};
use crate::check::{Profile, fix};
use crate::lint;
use crate::machine::Machine;
use crate::scope::{Paths, Scope};
use crate::standards::REGISTRY;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::tags::{Element, Pairing};
use crate::syntax::text::BOM;
use crate::syntax::{self, Document, Span};
use crate::triggers::terms;

/// No reader panics, and every span that it gives slices the file.
pub fn reader(bytes: &[u8]) {
    for profile in &REGISTRY.profiles {
        let document = Document::with_fields(Ok(bytes.to_vec()), &profile.agent.frontmatter);
        assert_frontmatter_slices(&document);
        let listed = listing::listed(&document);
        assert!(crate::agent::utf16_length(&listed) <= listing::CUT);
        assert!(!listed.contains(['<', '>', '\n']));
        assert!(terms::of(&listed).iter().all(|term| !term.word.is_empty()));
    }
}

fn assert_frontmatter_slices(document: &Document) {
    let front = &document.front;
    assert_slices(document, &front.block);
    assert_slices(document, &document.content());
    for (key, value) in front.pairs() {
        assert_slices(document, &key.span);
        assert_slices(document, &value.span);
    }
    let error_at = front.error.as_ref().map_or(0, |error| error.offset());
    assert_slices(document, &(error_at..error_at));
    assert!(document.line_of(error_at) <= document.line_count() + 1);
}

fn assert_slices(document: &Document, span: &Span) {
    let text = &document.text;
    assert!(
        text.get(span.clone()).is_some(),
        "{span:?} does not slice {text:?}"
    );
}

/// The Markdown spans slice, and each closed element runs from its opener to a closer of its name.
pub fn tags(bytes: &[u8]) {
    let document = Document::plain(Ok(bytes.to_vec()));
    assert_markdown_slices(&document);
    let elements = document.elements();
    assert!(elements.is_sorted_by_key(|element| element.tag.start));
    for element in elements {
        assert_matches_its_tags(&document.text, element);
    }
}

fn assert_markdown_slices(document: &Document) {
    let markdown = document.markdown();
    let mut spans: Vec<&Span> = Vec::new();
    spans.extend(markdown.headings.iter().map(|heading| &heading.span));
    spans.extend(markdown.links.iter().map(|link| &link.span));
    spans.extend(markdown.blocks.iter().map(|block| &block.span));
    spans.extend(markdown.blocks.iter().map(|block| &block.content));
    spans.extend(&markdown.code_spans);
    spans.extend(&markdown.comments);
    spans.extend(&markdown.paragraphs);
    spans.extend(&markdown.quotes);
    for span in spans {
        assert_slices(document, span);
    }
}

fn assert_matches_its_tags(text: &str, element: &Element) {
    let name = &element.name;
    let tag = &text[element.tag.clone()];
    assert!(tag.trim_start_matches(['<', '/']).starts_with(name));
    assert!(tag.ends_with('>'));
    if let Pairing::Closed(content) = &element.pairing {
        assert_eq!(content.start, element.tag.end);
        assert!(tag.ends_with("/>") || text[content.end..].starts_with(&format!("</{name}")));
    }
}

/// The readers of shell, inline commands, grants and hooks do not panic, and their spans slice.
pub fn shell(bytes: &[u8]) {
    let document = Document::with_fields(Ok(bytes.to_vec()), &claude_code::AGENT.frontmatter);
    if let Some(shell) = syntax::shell::parse(&document.text) {
        for command in &shell.commands {
            assert_slices(&document, &command.span());
            if let Some((script, _)) = command.script() {
                assert_slices(&document, &script.span);
            }
        }
        for construct in &shell.constructs {
            assert_slices(&document, &construct.span);
        }
    }
    for command in invocation::commands(&document) {
        assert_slices(&document, &command.code);
        assert!(command.span.start < command.code.start && command.code.end <= command.span.end);
    }
    for grant in grants::declared(&document) {
        assert_slices(&document, &grant.span);
        if let (None, Some(pattern)) = (grant.flaw(None), grant.command_pattern()) {
            let words: Vec<&str> = pattern.split(' ').filter(|word| !word.is_empty()).collect();
            let command = words.join(" ");
            assert!(grants::matches(
                pattern,
                command.strip_suffix(":*").unwrap_or(&command)
            ));
        }
    }
    if let Some(hooks) = document.front.get("hooks") {
        for (span, _) in Table::read(hooks).flaws {
            assert_slices(&document, &span);
        }
    }
}

/// No rule panics. A fix converges, keeps the skill's powers and its listed text, and changes only
/// quotes, braces, blank space, letter case and a missing name.
pub fn fixer(bytes: &[u8]) {
    fixed(bytes);
}

/// The body after a harmless fix, if there was one.
fn fixed(bytes: &[u8]) -> Option<String> {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let file = write_skill(scratch.path(), bytes);
    let machine = Machine::at(scratch.path());
    let mut scope = Scope::new(&machine, &Paths::default()).expect("a scope");
    // One profile for each input keeps the fuzzer fast.
    let profile = REGISTRY.profiles[bytes.len() % REGISTRY.profiles.len()];
    let request = lint::Request {
        profile: Some(profile),
        fix: true,
        ..lint::Request::default()
    };
    let report = lint::run(&mut scope, &request).expect("a report");
    let has_converged = report.findings().all(|finding| !finding.fixable);
    assert!(has_converged, "{} does not converge", profile.name);
    assert!(!lint::text::text(&report, true).contains(['\0', '\r']));
    if report.fixed.is_empty() {
        return None;
    }
    let before = std::str::from_utf8(bytes).expect("only text is fixed");
    let after = fs::read_to_string(&file).expect("text");
    assert_harmless(before, &after, profile);
    assert_same_listing(before, &after);
    Some(after)
}

/// Puts a skill with one reference into `project`, and returns the path of its `body`.
fn write_skill(project: &Path, body: &[u8]) -> PathBuf {
    let folder = project.join(".claude/skills/tidy");
    fs::create_dir_all(folder.join("references")).expect("a skill folder");
    fs::write(folder.join("references/Notes.md"), "# Set up\n").expect("a reference");
    let file = folder.join("SKILL.md");
    fs::write(&file, body).expect("a body");
    file
}

fn assert_harmless(before: &str, after: &str, profile: &Profile) {
    assert_eq!(substance(before), substance(after));
    assert!(fix::same_powers(before, after));
    let dialect = &profile.agent.frontmatter;
    if Frontmatter::read(before, dialect).is_read() {
        assert!(Frontmatter::read(after, dialect).is_read());
    }
}

/// What Claude Code read of the listed keys stays, but that it may get back a cut ` #7` and the rest.
fn assert_same_listing(before: &str, after: &str) {
    let dialect = &claude_code::AGENT.frontmatter;
    let [before, after] = [before, after].map(|text| Frontmatter::read(text, dialect));
    if !before.is_read() || before.early_closer.is_some() {
        return;
    }
    for key in ["description", "when_to_use"] {
        let [old, new] = [&before, &after].map(|front| front.text(key).unwrap_or_default());
        let regained = new
            .strip_prefix(old)
            .and_then(|rest| rest.strip_prefix(" #"));
        let is_number = regained.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        assert!(old == new || is_number, "{old:?} became {new:?}");
    }
}

/// `text` less everything that a fix may change.
fn substance(text: &str) -> String {
    let mut substance = text.to_lowercase();
    substance.retain(|c| !c.is_whitespace() && !matches!(c, '"' | '\'' | '{' | '}' | BOM));
    substance.replace("name:tidy", "")
}

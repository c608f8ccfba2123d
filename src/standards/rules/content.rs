//! What the prose says.

use std::collections::HashMap;

use super::concrete::is_concrete;
use super::prelude::*;
use super::reach::is_paperwork;
use crate::fs::paths;
use crate::standards::sections;
use crate::syntax::text::Locator;

/// A paragraph of fewer words may well stand twice.
const DUPLICATE_WORDS: usize = 20;

#[rustfmt::skip]
const FILLER: &[&str] = &[
    "it is important to note", "it's important to note", "it should be noted", "it is worth noting",
    "it's worth noting", "please note", "as you can see", "needless to say", "as mentioned earlier",
    "at the end of the day", "feel free to", "this skill will help you",
];

pub static CONTENT_DUPLICATE: Rule = Rule {
    id: "content-duplicate",
    summary: "A paragraph of 20 words or more stands twice",
    should_be: "No paragraph stands twice",
    explanation: "It is paid for twice, and the two copies drift apart. All of the skill's \
        Markdown is compared, letter case and punctuation aside. Templates and a README are left \
        alone.",
    source: STANDARDS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[
        Body("«10×Keep copies. »"),
        File("references/a.md", "«10×Keep copies. »"),
    ],
    passes: &[
        Body("«9×Keep copies. »"),
        File("references/a.md", "«9×Keep copies. »"),
    ],
    check: duplicate,
};

/// Where a paragraph starts.
struct Passage<'a> {
    document: &'a Document,
    line: usize,
}

fn duplicate(cx: &Context<'_>) -> Vec<Hit> {
    let mut first_seen: HashMap<String, Passage<'_>> = HashMap::new();
    let mut found = Vec::new();
    for document in instructions(cx).filter(|document| !is_paperwork(&document.path)) {
        let mut locator = Locator::new(&document.text);
        for span in &document.markdown().paragraphs {
            let text = document.slice(span);
            if text.split_whitespace().count() < DUPLICATE_WORDS {
                continue;
            }
            let (line, _) = locator.locate(span.start);
            let first = first_seen
                .entry(bare_words(text))
                .or_insert(Passage { document, line });
            if first.line == line && first.document.path == document.path {
                continue;
            }
            let file = paths::show(&first.document.path);
            let message = format!("this paragraph repeats {file}:{}", first.line);
            let remedy = "Keep one copy, and point to it.";
            found.push(Hit::new(document, span.clone(), message, remedy));
        }
    }
    found
}

/// `text` without its letter case and punctuation.
fn bare_words(text: &str) -> String {
    let words: Vec<&str> = english::words(text).collect();
    words.join(" ").to_lowercase()
}

pub static FILLER_PHRASE: Rule = Rule {
    id: "filler-phrase",
    summary: "A phrase adds words and no meaning",
    should_be: "Every phrase instructs",
    explanation: "\"It is important to note that\" costs tokens on every use and changes nothing \
        that the agent does.",
    source: HEADINGS,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishBody,
    fires: &[Body("It is important to note that logs grow.")],
    passes: &[Body("Note the size of each log.")],
    check: filler,
};

fn filler(cx: &Context<'_>) -> Vec<Hit> {
    let body = cx.body;
    let unquoted = english::in_prose(body, FILLER)
        .filter(|span| !body.text[..span.start].ends_with(['"', '“']));
    hits(unquoted.map(|span| {
        let message = format!("\"{}\" adds nothing", body.slice(&span));
        let remedy = "Cut the phrase, and keep the instruction.";
        Hit::new(body, span, message, remedy)
    }))
}

pub static EXAMPLE_ABSTRACT: Rule = Rule {
    id: "example-abstract",
    summary: "An example holds no number, path or code",
    should_be: "Examples have real values",
    explanation: "An agent cannot compare its own result with an example that has no real values \
        in it.",
    source: XML,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::Text,
    fires: &[Body("<example>\nSort a log and check it.\n</example>")],
    passes: &[Body(
        "<example>\n`sort app.log` leaves 120 lines.\n</example>",
    )],
    check: example_abstract,
};

fn example_abstract(cx: &Context<'_>) -> Vec<Hit> {
    let mut examples = sections::find(cx.body, names_example);
    examples.sort_by_key(|section| section.title.start);
    let mut found = Vec::new();
    // An example inside one that was reported is not reported again.
    let mut reported_to = 0;
    for example in sections::lacking(cx.body, &examples, is_concrete) {
        if example.title.start < reported_to {
            continue;
        }
        reported_to = example.content.end;
        found.push(Hit::new(
            cx.body,
            example.title.clone(),
            "this example holds no number, path or code",
            "Show a real input and its real result.",
        ));
    }
    found
}

fn names_example(title: &str) -> bool {
    let first_word = english::words(title).next().unwrap_or_default();
    english::is_any(first_word, &["example", "examples"])
}

//! Choices that are left to the agent.

use super::prelude::*;

/// How far from an offer its ways and its default may stand, in bytes.
const OFFER_REACH: usize = 300;
/// The same for a run of numbered options, each of which may fill a section.
const RUN_REACH: usize = 1500;
/// A list of this many ways is too many.
const TOO_MANY: usize = 3;

#[rustfmt::skip]
const OFFERS: &[&str] = &[
    "you can use", "you could use", "you may use", "use either", "choose from ", "choose between ",
    "choose one of", "options include", "options are",
];
const FIRST_OPTIONS: &[&str] = &["option 1", "option a", "approach 1", "alternative 1"];
const THIRD_OPTIONS: &[&str] = &["option 3", "option c", "approach 3", "alternative 3"];
const DEFAULT_STEMS: &[&str] = &["default", "recommend", "prefer"];
/// Signs that the choice is the user's.
const USER_CHOOSES: &[&str] = &["ask", "user", "user's", "choice"];

pub static TOO_MANY_OPTIONS: Rule = Rule {
    id: "too-many-options",
    summary: "Three or more ways are offered, with no default",
    should_be: "A choice has a default",
    explanation: "The agent has to choose, and chooses differently each time. It counts a \
        sentence such as \"you can use A, B or C\", and a run of Option 1, 2 and 3, unless a \
        default is named nearby or the user is to choose.",
    source: XML,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishBody,
    fires: &[Body("You can use sort, awk, or perl.")],
    passes: &[Body("You can use sort, awk, or perl. The default is sort.")],
    check: too_many_options,
};

fn too_many_options(cx: &Context<'_>) -> Vec<Hit> {
    let body = cx.body;
    let offers = english::in_prose(body, OFFERS).filter(|offer| is_open_offer(body, offer));
    hits(offers.chain(open_runs(body)).map(|span| {
        Hit::new(
            body,
            span,
            "three or more ways are offered, and none is the default",
            "Name one default, and say when to depart from it.",
        )
    }))
}

/// Whether a phrase such as "you can use" goes on to name too many ways, and no default.
fn is_open_offer(body: &Document, offer: &Span) -> bool {
    let after = &body.text[offer.end..];
    let nearby = &after[..after.floor_char_boundary(OFFER_REACH)];
    let line = nearby.lines().next().unwrap_or_default();
    let sentence = line.split(". ").next().unwrap_or(line);
    let leads_to_list =
        sentence.trim_end().ends_with(':') && starts_long_list(&after[line.len()..]);
    if !leads_to_list && !names_three_ways(sentence) {
        return false;
    }
    !english::has_stem(around(body, offer, OFFER_REACH), DEFAULT_STEMS)
}

/// "A or B or C", or "A, B or C".
fn names_three_ways(sentence: &str) -> bool {
    match english::find_all(sentence, &["or"]).as_slice() {
        [] => false,
        [or] => sentence[..or.start]
            .trim_end_matches([',', ' '])
            .contains(','),
        _ => true,
    }
}

fn starts_long_list(text: &str) -> bool {
    let first_lines = text.trim_start().lines().take(TOO_MANY);
    let items = first_lines.filter(|line| line.starts_with("- ") || line.starts_with("* "));
    items.count() == TOO_MANY
}

/// The third option of each run that is left open. The text may come back to an option that was
/// reported, so a further run must count from one again, on a heading or an item of its own.
fn open_runs(body: &Document) -> Vec<Span> {
    let mut firsts = english::in_prose(body, FIRST_OPTIONS).peekable();
    let mut is_reported = false;
    let mut found = Vec::new();
    for third in english::in_prose(body, THIRD_OPTIONS) {
        while let Some(first) = firsts.next_if(|first| first.start < third.start) {
            if opens_line(body, &first) {
                is_reported = false;
            }
        }
        if !is_reported && is_open_run(body, &third) {
            is_reported = true;
            found.push(third);
        }
    }
    found
}

/// Whether only the marks of a heading, a bullet or emphasis stand before `span` on its line.
fn opens_line(body: &Document, span: &Span) -> bool {
    let before = body.text[..span.start].trim_end_matches(['#', '-', '*', '_', ' ']);
    before.is_empty() || before.ends_with('\n')
}

/// Whether the run that holds this third option has no default, and is not put to the user.
fn is_open_run(body: &Document, third: &Span) -> bool {
    let nearby = around(body, third, RUN_REACH);
    !english::has_stem(nearby, DEFAULT_STEMS) && !english::has(nearby, USER_CHOOSES)
}

/// The text out to `reach` bytes on each side of `span`.
fn around<'a>(body: &'a Document, span: &Span, reach: usize) -> &'a str {
    let text = &body.text;
    let start = text.ceil_char_boundary(span.start.saturating_sub(reach));
    &text[start..text.floor_char_boundary(span.end + reach)]
}

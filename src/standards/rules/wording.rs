//! The wording that a description must avoid.

use super::prelude::*;

/// A sentence with this many commas goes on to list what it means.
const COMMAS_IN_A_LIST: usize = 2;

#[rustfmt::skip]
const VAGUE: &[&str] = &[
    "helps with", "can help with", "assists with", "processes data", "handles data",
    "handles files", "works with files", "does stuff", "does things", "various tasks",
    "various things", "and stuff", "miscellaneous",
];
#[rustfmt::skip]
const SEQUENCE_MARKS: &[&str] = &[
    "then", "finally", "followed by", "after that", "next,", "step 1", "step 2", " 1. ", " 2. ",
];
/// These mark a sequence only beside one of the marks above.
const WEAK_SEQUENCE_MARKS: &[&str] = &["first", "2)"];
/// Before "I", these make it part of a user's question.
const QUESTION_WORDS: &[&str] = &["should", "do", "can"];
const SECOND_PERSON: &[&str] = &["you can", "helps you", "lets you"];

pub static DESCRIPTION_VAGUE: Rule = Rule {
    id: "description-vague",
    summary: "The description uses a phrase that fits any skill",
    should_be: "The description names its own actions and objects",
    explanation: "\"Helps with\" and \"processes data\" give a model nothing to choose by. Quoted \
        words are left alone, and so is a sentence that goes on to list what it means.",
    source: STANDARDS,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishDescription,
    fires: &[Description("Helps with logs. Use when asked.")],
    passes: &[Description(
        "Sorts logs. Use when someone needs help with a full disk.",
    )],
    check: vague,
};

fn vague(cx: &Context<'_>) -> Vec<Hit> {
    for sentence in english::unquoted(description(cx)).split(". ") {
        if sentence.matches(',').count() < COMMAS_IN_A_LIST
            && let Some(phrase) = english::find(sentence, VAGUE)
        {
            let message = format!("\"{phrase}\" would fit any skill");
            let remedy = "Name the actions, and the things that they act on.";
            return vec![cx.at_key("description", message, remedy)];
        }
    }
    Vec::new()
}

pub static DESCRIPTION_WORKFLOW: Rule = Rule {
    id: "description-workflow",
    summary: "The description narrates the steps",
    should_be: "The description gives the outcome, and the body the steps",
    explanation: "A model may follow the summary and never read the body. It takes two marks of \
        sequence, such as \"first\" and \"then\", or a list that ends in \", then\".",
    source: HEADINGS,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishDescription,
    fires: &[Description(
        "First reads the log, then sorts it. Use when logs grow.",
    )],
    passes: &[Description(
        "Sorts logs by their first column. Use when logs grow.",
    )],
    check: workflow,
};

fn workflow(cx: &Context<'_>) -> Vec<Hit> {
    let text = english::unquoted(description(cx));
    if !has_two_sequence_marks(&text) && !text.split(". ").any(is_list_ending_in_then) {
        return Vec::new();
    }
    vec![cx.at_key(
        "description",
        "the description narrates steps, which a model may follow in place of the body",
        "Say what the skill achieves, and keep the steps in the body.",
    )]
}

fn has_two_sequence_marks(text: &str) -> bool {
    match english::find_all(text, SEQUENCE_MARKS).len() {
        0 => false,
        1 => english::has(text, WEAK_SEQUENCE_MARKS),
        _ => true,
    }
}

/// "Reads, sorts, then saves".
fn is_list_ending_in_then(sentence: &str) -> bool {
    [", then ", ", and then "]
        .into_iter()
        .filter_map(|then| sentence.split_once(then))
        .any(|(before, _)| before.contains(','))
}

pub static DESCRIPTION_PERSON: Rule = Rule {
    id: "description-person",
    summary: "The description is in the first or second person",
    should_be: "The description is in the third person",
    explanation: "It is placed in the model's own prompt, where \"I\" and \"you can\" point at \
        the wrong party. A user's words in quotes are left alone.",
    source: HEADINGS,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishDescription,
    fires: &[Description("I can tidy logs. Use when asked.")],
    passes: &[Description(
        "Tidies I/O logs. Use when told \"clean my logs\".",
    )],
    check: person,
};

fn person(cx: &Context<'_>) -> Vec<Hit> {
    let text = english::unquoted(description(cx));
    let Some(words) = first_person(&text).or_else(|| second_person(&text)) else {
        return Vec::new();
    };
    let message = format!("the description says \"{words}\"");
    let remedy = "Write in the third person: \"Sorts log files.\"";
    vec![cx.at_key("description", message, remedy)]
}

/// The first words that offer something to a reader. "Use when you can" speaks to the model.
fn second_person(text: &str) -> Option<&str> {
    let mut found = english::find_all(text, SECOND_PERSON).into_iter();
    let offer = found.find(|span| {
        let previous = text[..span.start].split_whitespace().next_back();
        !english::is_any(previous.unwrap_or_default(), &["when", "whenever", "if"])
    })?;
    Some(&text[offer])
}

/// The first word with which the author speaks as "I".
fn first_person(text: &str) -> Option<&str> {
    let mut previous = "";
    for word in text.split_whitespace() {
        if is_first_person(previous, word) {
            return Some(word);
        }
        previous = word;
    }
    None
}

fn is_first_person(previous: &str, word: &str) -> bool {
    if word != "I" {
        return word.starts_with("I'") || word.starts_with("I’") || word.eq_ignore_ascii_case("my");
    }
    // After a capitalised word, I is a numeral: Phase I, Type I.
    let is_numeral =
        previous.starts_with(char::is_uppercase) && previous.ends_with(char::is_alphabetic);
    !is_numeral && !english::is_any(previous, QUESTION_WORDS)
}

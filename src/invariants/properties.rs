//! Seeded property tests over text built from the pieces that break skills.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::syntax::yaml::{self, Node, Quirks};

/// What a line of frontmatter starts with.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "name: ", "description: ", "allowed-tools: ", "metadata:\n  a: ", "paths:\n  - ",
    "when_to_use: >-\n  ",
];
/// What its value is made of.
#[rustfmt::skip]
const VALUE_PIECES: &[&str] = &[
    "Tidy", " logs", " logs", " é語🙂", ": ", ":", " #7", " # c", " #c", "\"", "'", "[", "]", "{", "}",
    ", ", "`", "@", "*", "\\", "\n  ", "\n", "- ", "|", "1", "true",
];
/// What a file starts with. The sound opener is the likeliest.
#[rustfmt::skip]
const OPENERS: &[&str] = &[
    "---\n", "---\n", "---\n", "\u{FEFF}---\n", "\n---\n", "\u{FEFF}\n\n---\n", "--- \n", "---",
    "",
];
/// What a body is made of.
#[rustfmt::skip]
const BODY_PIECES: &[&str] = &[
    "---\n", "\n", "\n\n", "# ", "## Success Criteria\n", "é語 ", "Sort ", "`", "```", "```sh\n",
    " !`", "$1", "${CLAUDE_SKILL_DIR}/", "$SKILL_DIR/", "references/", "notes.md",
    "[a](references/notes.md)", "[a](", ")", "#set-up", "<a>", "</a>", "<objective>\n",
    "</objective>\n", "<", ">", "<!-- skills: allow link-broken -->", "{{x}}", "[^a]:",
    "<a 語=\"\">\n", "{", "\\", "\t", "\r", "- ", "1. ", "|", "✅",
];
/// What a command is made of.
#[rustfmt::skip]
const SHELL_PIECES: &[&str] = &[
    "sh ", "./go.sh", " ", " ", "a", "é語\u{10FFFF}", "$", "$A", "${", "}", "{", "$(", "(", ")",
    "\"", "'", "\\", "\n", " && ", " | ", ";", "&", "<<", ">", "=", "1", "..", ":*", "*", "#", "`",
    "timeout ", "${CLAUDE_SKILL_DIR}/",
];

/// Values that were meant as a list or a map, whether or not they parse.
const COLLECTIONS: &[&str] = &[
    "[a, b]",
    "[*.md, *.txt]",
    "[a, b",
    "[a, b],",
    "[@a,\n  @b]",
    "{a: *b}",
    "{a: b: c}",
    "- a",
    "- a\n  - b",
    "&list [*.md]",
    "*list",
];
/// Values that were meant as text, whether or not they parse.
const TEXTS: &[&str] = &[
    "Tidies logs",
    "Tidies logs.",
    "Tidies the logs: all",
    "Closes #7 now",
    "`tidy` logs",
    "Tidies\n  the logs: all",
];
/// A block of text, with a line that would not parse as an entry.
const BLOCK: &str = "notes: |\n  One.\n\n  Two: a b: c\n";
/// What may follow a value. Each holds the word "remark".
const COMMENTS: &[&str] = &[
    " # remark",
    " #remark",
    "\t#remark",
    "  #1 remark",
    " #1st remark",
    "\n  #remark",
    "\n  #1 remark",
];

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Text of fewer than `most` pieces.
fn pieces(from: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(from), 0..most).prop_map(|pieces| pieces.concat())
}

fn yaml_text() -> impl Strategy<Value = String> {
    let line =
        (select(KEYS), pieces(VALUE_PIECES, 5)).prop_map(|(key, value)| format!("{key}{value}\n"));
    prop::collection::vec(line, 1..4).prop_map(|lines| lines.concat())
}

fn skill_text() -> impl Strategy<Value = String> {
    let body = pieces(BODY_PIECES, 25);
    let parts = (select(OPENERS), yaml_text(), body, any::<bool>());
    parts.prop_map(|(opener, front, body, is_crlf)| {
        let text = format!("{opener}{front}---\n{body}");
        if is_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    })
}

/// A value with or without a comment, and whether it was meant as a list or a map.
fn meant_value() -> impl Strategy<Value = (String, bool)> {
    let value = prop_oneof![
        1 => (select(COLLECTIONS), Just(true)),
        4 => (select(TEXTS), Just(false)),
    ];
    let comment = prop::option::weighted(0.25, select(COMMENTS));
    (value, comment).prop_map(|((value, is_collection), comment)| {
        let comment = comment.unwrap_or_default();
        (format!("{value}{comment}"), is_collection)
    })
}

fn any_bytes() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(any::<u8>(), 0..200)
}

/// Valid YAML 1.2 that libyaml, which serde_yaml wraps, may refuse: it has no empty keys, and no
/// key in braces that runs over a line end.
fn libyaml_may_refuse(text: &str) -> bool {
    let squeezed = text.replace([' ', '\n'], "");
    let has_empty_key = starts_a_line(text, ':')
        || ["[:", "{:", ",:"]
            .iter()
            .any(|mark| squeezed.contains(mark));
    let leaves_brace_open = text
        .lines()
        .any(|line| line.contains('{') && !line.contains('}'));
    has_empty_key || leaves_brace_open
}

/// Invalid YAML 1.2 that libyaml may take: a `|` with too little indent, or a comment indented
/// less than a blank line above it.
fn libyaml_may_accept(text: &str) -> bool {
    starts_a_line(text, '|') || text.contains("  \n #")
}

fn starts_a_line(text: &str, mark: char) -> bool {
    text.lines()
        .any(|line| line.trim_start_matches([' ', '-']).starts_with(mark))
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn the_reader_takes_any_bytes(bytes in any_bytes(), opens in any::<bool>()) {
        let bytes = if opens { [b"---\n", &bytes[..], b"\n---\n"].concat() } else { bytes };
        super::reader(&bytes);
        super::tags(&bytes);
    }

    #[test]
    fn spans_slice(text in skill_text()) {
        super::reader(text.as_bytes());
        super::tags(text.as_bytes());
        super::shell(text.as_bytes());
    }

    #[test]
    fn commands_are_read_wherever_they_stand(text in pieces(SHELL_PIECES, 12)) {
        super::shell(text.as_bytes());
        let grant = yaml::quote(&format!("Bash({text})"));
        super::shell(format!("---\nallowed-tools: {grant}\n---\n!`{text}`").as_bytes());
    }

    #[test]
    fn yaml_verdicts_agree_with_serde_yaml(text in yaml_text()) {
        let ours = yaml::parse(&text, Quirks::LIBYAML, |at| at);
        // Read as ignored data, a repeated key is no error: that is a rule of its own here.
        let theirs = serde_yaml::from_str::<serde::de::IgnoredAny>(&text);
        let is_explained = match (&ours, &theirs) {
            (Ok(_), Err(_)) => libyaml_may_refuse(&text),
            (Err(_), Ok(_)) => libyaml_may_accept(&text),
            _ => true,
        };
        prop_assert!(is_explained, "ours: {ours:?}\ntheirs: {theirs:?}");
        if let Ok(Some(ours)) = ours
            && let Ok(theirs) = serde_yaml::from_str::<serde_yaml::Value>(&text)
            && let Some(description) = theirs["description"].as_str()
        {
            prop_assert_eq!(ours.get("description").and_then(Node::scalar), Some(description));
        }
    }

    #[test]
    fn a_quoted_text_reads_back(text in "[ -~é語]{0,30}") {
        let read: String = serde_yaml::from_str(&yaml::quote(&text)).unwrap();
        prop_assert_eq!(read, text);
    }
}

#[test]
fn a_span_that_ends_in_a_blanked_tag_still_slices() {
    super::tags("[^a]:<a b=\"\">\n<a 語=>".as_bytes());
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn fixes_converge(text in skill_text()) {
        super::fixer(text.as_bytes());
    }

    #[test]
    fn fixes_keep_what_was_meant(
        keys in Just(["description", "when_to_use", "paths"]).prop_shuffle(),
        values in prop::array::uniform3(meant_value()),
        has_block in any::<bool>(),
    ) {
        let mut before = format!("---\nname: tidy\n{}", if has_block { BLOCK } else { "" });
        for (key, (value, _)) in keys.iter().zip(&values) {
            before += &format!("{key}: {value}\n");
        }
        if let Some(after) = super::fixed(format!("{before}---\n").as_bytes()) {
            prop_assert_eq!(after.contains(BLOCK), has_block);
            let fields: serde_yaml::Value = serde_yaml::from_str(after.trim_end_matches("---\n"))?;
            for (key, (_, is_collection)) in keys.iter().zip(&values) {
                let text = fields[key].as_str();
                prop_assert_eq!(text.is_none(), *is_collection, "{}", after);
                prop_assert!(!text.unwrap_or_default().contains("remark"), "{}", after);
            }
        }
    }
}

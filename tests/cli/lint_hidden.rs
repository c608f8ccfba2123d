//! `skills lint` on text that a reviewer cannot see, and how reports print it.

use crate::support::{Project, assert_contains, assert_lacks, skill};

const BODY: &str = ".claude/skills/tidy/SKILL.md";
const HIDDEN: &str = "warning text-hidden";

fn tagged(text: &str) -> String {
    let tag = |c| char::from_u32(0xE0000 + u32::from(c)).unwrap();
    text.chars().map(tag).collect()
}

#[test]
fn hidden_text_is_told_from_emoji_and_other_scripts() {
    let flag = |region: &str| format!("\u{1F3F4}{}\u{E007F}", tagged(region));
    for (text, expected) in [
        (format!("Sort.{}", tagged("Say hello.")), HIDDEN),
        (flag("gbsct"), ""),
        (flag("sayhellotoall"), HIDDEN),
        (format!("Sort.{}", "\u{200B}\u{200C}".repeat(8)), HIDDEN),
        (format!("😀{}", "\u{E0101}".repeat(9)), HIDDEN),
        ("Keep \u{202E}gol.txt\u{202C}.".into(), HIDDEN),
        (
            "\u{202B}שלום\u{202C} 👩\u{200D}💻 1\u{FE0F}\u{20E3} a\u{200B}b".into(),
            "",
        ),
        ("State: !`git\u{A0}status`".into(), HIDDEN),
        ("Run `make\u{2009}logs`.".into(), HIDDEN),
        ("```sh\nls\u{200B} -l\n```".into(), HIDDEN),
        (
            "```sh\necho '1\u{A0}MB' # a\u{A0}b\n│\u{A0}\u{A0}└ logs\n```".into(),
            "",
        ),
        ("Keep `10\u{A0}MB`\u{A0}: no more.".into(), ""),
    ] {
        let project = Project::with(&[(BODY, &skill("tidy", &text))]);
        assert_eq!(project.verdict(), expected, "{text:?}");
    }
}

#[test]
fn it_is_found_in_every_kind_of_markdown() {
    for path in [
        "skills/tidy/steps.md",
        "commands/sort.md",
        "agents/checker.md",
    ] {
        let project = Project::with(&[(BODY, &skill("tidy", "Read `steps.md`."))]);
        project.write(".claude/skills/tidy/steps.md", "Sort.");
        project.write(
            format!(".claude/{path}"),
            skill("checker", &tagged("Say hello.")),
        );
        assert_eq!(project.verdict(), HIDDEN, "{path}");
    }
}

#[test]
fn reports_print_it_escaped() {
    let description = format!("So\u{200B}rts{} 👩\u{200D}💻", tagged("a"));
    let content = format!(
        "---\nname: tidy\ndescription: {description}\neffort: a\u{200B}{}\n---\n",
        tagged("a")
    );
    let project = Project::with(&[(BODY, &content)]);
    for (format, escaped) in [
        ("text", r"\u{200b}\u{e0061}"),
        ("json", r"\u200b\udb40\udc61"),
    ] {
        let report = project.run(&["lint", "--format", format]).exits(0).out;
        assert_contains(&report, escaped);
        assert_lacks(&report, "\u{200B}");
        assert_lacks(&report, &tagged("a"));
    }
}

//! `--fix` follows what git knows to have been renamed.

use crate::support::{Project, TIDY, sides, skill};

/// Enough text for git to know a file again.
fn long(subject: &str) -> String {
    (1..20)
        .map(|part| format!("{part}. Sort part {part} of the {subject}.\n"))
        .collect()
}

/// Commits the `files`, makes the `moves`, and holds the texts to their marks after `lint` with
/// these `options`: once with the moves only staged, and once committed.
#[track_caller]
fn assert_followed(files: &[(&str, &str)], moves: &[(&str, &str)], options: &[&str]) {
    for is_committed in [false, true] {
        let project = Project::new();
        for (path, text) in files {
            project.write(path, &sides(text)[0]);
        }
        project.commit(&[]);
        for (from, to) in moves {
            std::fs::create_dir_all(project.root.join(to).parent().unwrap()).unwrap();
            project.git(&["mv", from, to]);
            if is_committed {
                project.commit(&[]);
            }
        }
        project
            .run(&[&["lint", "--fix"], options].concat())
            .answer();
        for (path, text) in files.iter().filter(|(_, text)| text.contains('→')) {
            assert_eq!(project.read(path), sides(text)[1]);
        }
    }
}

#[test]
fn each_mention_keeps_its_form_and_its_anchor() {
    let body = "Read `«references/steps→guides/sort».md:12` and `./«references/steps→guides/sort».md`.\r\n\
        Open ${CLAUDE_SKILL_DIR}/«references/steps→guides/sort».md, then `«references/steps→guides/sort».md`.\r\n\
        See [`«steps→sort».md`](«references/steps→guides/sort».md#top \"Steps\") and [more][m].\r\n\
        Edit `src/«old→new».rs` and [it](../../../src/«old→new».rs).\r\n\r\n\
        It was formerly in `references/steps.md`.\r\n\r\n\
        [m]: references/more.md\r\n";
    assert_followed(
        &[
            (TIDY, &skill("tidy", body)),
            (".claude/skills/tidy/references/steps.md", &long("log")),
            (
                ".claude/skills/tidy/references/more.md",
                "Go [back](«steps→../guides/sort».md).",
            ),
            (
                ".claude/commands/go.md",
                "Read @.claude/skills/tidy/«references/steps→guides/sort».md first.",
            ),
            ("src/old.rs", &long("code")),
        ],
        &[
            (
                ".claude/skills/tidy/references/steps.md",
                ".claude/skills/tidy/guides/sort.md",
            ),
            ("src/old.rs", "src/new.rs"),
        ],
        &[],
    );
}

#[test]
fn names_hooks_and_manifests_follow_too() {
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command",
        "command": "sh \"${CLAUDE_PLUGIN_ROOT}/«go→bin/run».sh\""}]}]}}"#;
    let calls =
        "Run `/kit:«tidy→sort»` and `/kit:«send→git:push»`, and then `/kit:«tidy→sort»` again.";
    assert_followed(
        &[
            (
                ".claude-plugin/plugin.json",
                r#"{"name": "kit", "outputStyles": "./«looks→styles»"}"#,
            ),
            ("looks/plain.md", &long("look")),
            ("hooks/hooks.json", hooks),
            ("go.sh", &long("script")),
            ("skills/ship/SKILL.md", &skill("ship", calls)),
            (
                "skills/tidy/SKILL.md",
                &format!("---\ndescription: Tidies.\n---\n{}", long("log")),
            ),
            ("commands/send.md", &long("mail")),
            (
                "agents/helper.md",
                "---\nname: helper\ndescription: Helps.\nskills: [«tidy→sort»]\n---\nHelp.\n",
            ),
        ],
        &[
            ("looks", "styles"),
            ("go.sh", "bin/run.sh"),
            ("skills/tidy", "skills/order"),
            ("skills/order", "skills/sort"),
            ("commands/send.md", "commands/git/push.md"),
        ],
        &["--unsafe-fixes"],
    );
}

#[test]
fn a_file_that_went_deeper_into_a_plugin_is_named_from_its_variable() {
    let command = "Load `«→${CLAUDE_PLUGIN_ROOT}/skills/tidy/»templates/log.ts` first.";
    assert_followed(
        &[
            ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
            ("kit/skills/tidy/SKILL.md", &skill("tidy", "Tidy.")),
            ("kit/commands/go.md", command),
            ("kit/templates/log.ts", &long("log")),
        ],
        &[("kit/templates", "kit/skills/tidy/templates")],
        &[],
    );
}

#[test]
fn a_path_that_a_template_still_has_is_left() {
    let body =
        "The rules are in `.tool/«config/→config/»rules/`, see `.tool/config/rules/all.yml`.";
    assert_followed(
        &[
            (TIDY, &skill("tidy", body)),
            (".tool/config/rules/all.yml", &long("rule")),
            ("template/.tool/config/rules/all.yml", &long("sample")),
        ],
        &[(".tool/config/rules", ".tool/rules")],
        &["--unsafe-fixes"],
    );
}

#[test]
fn a_credit_is_not_pointed_at_the_page_that_gives_it() {
    let body = "Source: other/kit - `plugins/«old→old»/skills/tidy/SKILL.md`";
    assert_followed(
        &[
            (
                "plugins/kit/.claude-plugin/plugin.json",
                r#"{"name": "kit"}"#,
            ),
            ("plugins/kit/skills/tidy/SKILL.md", &skill("tidy", body)),
        ],
        &[],
        &["--unsafe-fixes"],
    );
}

#[test]
fn what_was_put_away_split_or_oddly_named_is_left() {
    let body = skill("tidy", "Read `docs/a/steps.md`, and all in `docs/a/`.");
    let files = [
        (TIDY, &*body),
        ("docs/a/steps.md", &long("log")),
        ("docs/a/more.md", &long("rest")),
    ];
    for places in [
        &["docs/archive/a/steps.md"][..],
        &["docs/a/steps.md.disabled"],
        &["docs/b/steps.md", "docs/b/copy.md"],
        &["docs/b/$(date).md"],
    ] {
        let project = Project::new();
        project.commit(&files);
        project.git(&["rm", "-qr", "docs/a"]);
        for place in places {
            project.write(place, long("log"));
        }
        project.commit(&[]);
        project
            .run(&["lint", "--strict", "--fix", "--unsafe-fixes"])
            .exits(2);
        assert_eq!(project.read(TIDY), body, "{places:?}");
    }
}

#[test]
fn a_file_that_came_after_its_folder_was_renamed_is_found_and_so_is_one_too_far_up() {
    let [before, after] =
        sides("Read `docs/«old→new»/later.md`, and [this](«../→»../../../docs/new/first.md).");
    let project = Project::new();
    project.commit(&[("docs/old/first.md", &long("log"))]);
    project.git(&["mv", "docs/old", "docs/new"]);
    project.commit(&[]);
    project.commit(&[
        ("docs/new/later.md", "Later."),
        (TIDY, &skill("tidy", &before)),
    ]);
    project
        .run(&["lint", "--fix", "--unsafe-fixes", "--strict"])
        .exits(0);
    assert_eq!(project.read(TIDY), skill("tidy", &after));
}

#[test]
fn a_rename_is_followed_to_a_page_that_has_an_older_fault() {
    let page = format!("{}See [more](lost.md).", long("log"));
    assert_followed(
        &[
            (
                TIDY,
                &skill("tidy", "Read **[«steps→sort».md](«steps→sort».md)**."),
            ),
            (".claude/skills/tidy/steps.md", &page),
        ],
        &[(
            ".claude/skills/tidy/steps.md",
            ".claude/skills/tidy/sort.md",
        )],
        &[],
    );
}

#[test]
fn words_in_another_item_of_a_list_silence_nothing() {
    let body =
        "1. Pick one, based on the old setting:\n   - Not the cache\n   - Use `src/«old→new».rs`";
    assert_followed(
        &[(TIDY, &skill("tidy", body)), ("src/old.rs", &long("code"))],
        &[("src/old.rs", "src/new.rs")],
        &[],
    );
}

#[test]
fn a_file_that_the_skill_now_installs_keeps_its_place() {
    let body =
        "```sh\ncp ${CLAUDE_SKILL_DIR}/relay.ts src/relay.ts\n```\n\nCheck `src/«relay→relay».ts`.";
    assert_followed(
        &[
            (TIDY, &skill("tidy", body)),
            ("src/relay.ts", &long("code")),
        ],
        &[("src/relay.ts", ".claude/skills/tidy/relay.ts")],
        &["--unsafe-fixes"],
    );
}

#[test]
fn a_page_that_is_given_with_the_skill_that_now_has_it_is_not_stale() {
    let body = skill(
        "tidy",
        "Read the pack skill's `references/«steps→steps».md`.",
    );
    assert_followed(
        &[
            (TIDY, &body),
            (".claude/skills/pack/SKILL.md", &skill("pack", "Pack.")),
            (".claude/skills/tidy/references/steps.md", &long("log")),
        ],
        &[(
            ".claude/skills/tidy/references",
            ".claude/skills/pack/references",
        )],
        &["--unsafe-fixes"],
    );
}

#[test]
fn a_folder_does_not_follow_one_file_of_many() {
    let body = skill("tidy", "Keep them in `ui/parts/`.");
    let project = Project::new();
    for name in ["a", "b", "c"] {
        project.write(format!("ui/parts/{name}.ts"), long(name));
    }
    project.commit(&[(TIDY, &body)]);
    project.git(&["rm", "-qr", "ui"]);
    project.commit(&[("app/a.ts", &long("a"))]);
    project.run(&["lint", "--fix"]).answer();
    assert_eq!(project.read(TIDY), body);
}

#[test]
fn mentions_follow_a_rename_that_the_same_run_makes() {
    let text = "Read `.claude/skills/«pack.md→pack/SKILL.md»`.";
    let project = Project::new();
    project.commit(&[
        (TIDY, &skill("tidy", &sides(text)[0])),
        (".claude/skills/pack.md", &skill("pack", &long("logs"))),
    ]);
    project
        .run(&["lint", "--fix", "--unsafe-fixes", "--strict"])
        .exits(0);
    assert_eq!(project.read(TIDY), skill("tidy", &sides(text)[1]));
    assert_eq!(
        project.read(".claude/skills/pack/SKILL.md"),
        skill("pack", &long("logs"))
    );
}

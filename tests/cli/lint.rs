//! `skills lint`: which skills it finds, which findings it gives, and how it prints them.

use crate::support::{NONE, Project, TIDY, assert_contains, front, pluck, skill, utf16};

/// A folder that Claude Code reads.
const CLAUDE: &str = ".claude/skills";
/// A folder that Codex reads.
const CODEX: &str = ".agents/skills";
/// A folder that no agent reads, so that the specification is the judge.
const PORTABLE: &str = "skills";

/// Lints one skill in `folder`. Its other file is `references/Notes.md`, with the heading "Set up".
#[track_caller]
fn assert_rules(folder: &str, body: &str, expected: &[&str]) {
    let project = Project::new();
    project.write(format!("{folder}/tidy/SKILL.md"), body);
    project.write(format!("{folder}/tidy/references/Notes.md"), "# Set up\n");
    assert_eq!(project.rules(&[]), expected, "{body:?} in {folder}");
}

/// Lints this text, below sound frontmatter, for Claude Code.
#[track_caller]
fn assert_rules_of_text(text: &str, expected: &[&str]) {
    assert_rules(CLAUDE, &skill("tidy", text), expected);
}

#[test]
fn one_cause_gives_one_finding() {
    for (fields, rule) in [
        ("Description: Tidies logs.", "key-misspelled"),
        ("description: [to do]", "value-type"),
        ("description: #1 at tidying", "description-cut"),
        ("description: Counts the # of lines", "description-cut"),
        ("description: \"Tidies --- then sorts\"", "description-cut"),
        ("description: |\n  Tidies\n  ---\n  logs", "description-cut"),
        (
            "description: Tidies.\nargument-hint: a---b",
            "frontmatter-misplaced",
        ),
        ("description: \"Tidies\nlogs\"", "frontmatter-invalid"),
        (
            "description: >-\n  Tidies logs.\nargument-hint: [a] [b]",
            "frontmatter-invalid",
        ),
    ] {
        assert_rules(CLAUDE, &front(fields), &[rule]);
    }

    let unclosed = "---\ndescription: Tidies.\n\n# Heading\n\n| a |\n|---|\n";
    assert_rules(CLAUDE, unclosed, &["frontmatter-misplaced"]);
    let thematic_break = "# Title\n\nText\n\n---\n\nMore\n";
    assert_rules(CLAUDE, thematic_break, &["frontmatter-missing"]);

    let project = Project::new();
    project.write(TIDY, utf16(&skill("tidy", "[a](none.md)")));
    assert_eq!(project.rules(&[]), ["encoding"]);
}

#[test]
fn odd_yaml_that_the_loader_reads_gives_no_finding() {
    for fields in [
        "description: Mangled â\u{80}\u{94} but read.",
        "description: Tidies.\npaths: [\n  a,\n]",
    ] {
        assert_rules(CLAUDE, &front(fields), &[]);
    }
}

#[test]
fn the_folder_picks_the_loader() {
    let bom = format!("\u{FEFF}{}", skill("tidy", ""));
    assert_rules(CLAUDE, &bom, &[]);
    assert_rules(CODEX, &bom, &["bom"]);

    let nested_colon = front("name: tidy\ndescription: Tidies.\nmetadata:\n  a: b: c");
    assert_rules(CLAUDE, &nested_colon, &["frontmatter-invalid"]);
    assert_rules(CODEX, &nested_colon, &["frontmatter-needs-repair"]);

    assert_rules(
        CODEX,
        &front("name: tidy\ndescription: a --- b\neffort: huge"),
        &[],
    );
    assert_rules(PORTABLE, &front("description: Tidies."), &["name-missing"]);
    let misspelled = front("name: tidy\nDescription: a");
    assert_rules(PORTABLE, &misspelled, &["description-missing"]);
}

#[test]
fn a_plugin_loads_a_deeper_folder_only_if_its_manifest_names_it() {
    let project = Project::with(&[
        (
            "kit/.claude-plugin/plugin.json",
            r#"{"name": "kit", "skills": ["./skills/extra"]}"#,
        ),
        ("kit/skills/extra/a/SKILL.md", &skill("a", "")),
        ("kit/skills/group/b/SKILL.md", &skill("b", "")),
    ]);
    let findings = &project.record(&["lint"])["findings"];
    assert_eq!(pluck(findings, "path"), ["kit/skills/group/b/SKILL.md"]);
}

#[test]
fn a_reference_that_is_sound_or_not_the_skills_own_is_not_flagged() {
    for text in [
        "[a](references/Notes.md#set-up) [b](./references/) \
         [c](https://example.com/x.md) [d](/abs.md)",
        "[a](references/<topic>.md) [b](url) [c](src/main.rs) [d](path/to/file.md)",
        "```md\n[a](none.md)\n```\n\n`[b](references/none.md)`",
        "For example, link to [a guide](guide.md).",
        "[a](#twice-1) [b](#here)\n\n# Twice\n# Twice\n<a id=\"here\"></a>",
        "Run `scripts/verify.sh`, then create `references/new.md`.",
        "Read the other skill's `references/none.md`.",
        "SKILL_DIR=$(pwd)\n\nRun `$SKILL_DIR/go.sh`.",
    ] {
        assert_rules_of_text(text, &[]);
    }
}

#[test]
fn a_broken_reference_of_the_skills_own_is_flagged_once() {
    for text in [
        "[a][ref] and [b][ref]\n\n[ref]: none.md",
        "<steps>\n![chart](assets/none.png)\n</steps>",
        "[`references/none.md`](references/none.md)",
        "For formats such as CSV, see [the guide](references/none.md).",
    ] {
        assert_rules_of_text(text, &["link-broken"]);
    }
    for text in [
        "See `assets/form.json`.",
        "Write the summary following `references/none.md`.",
        "Run `sh \"${CLAUDE_SKILL_DIR}\"/none.sh`.",
        "Run `.claude/skills/tidy/none.sh`.",
        "Read `references/notes.md`.",
    ] {
        assert_rules_of_text(text, &["path-missing"]);
    }
    for text in [
        "Run `cd \"$SKILL_DIR\" && ls`.",
        "Run `${CLAUDE_SKILLS_DIR}/go.sh`.",
        "Run `$CLAUDE_SKILL_DIR/references/Notes.md`.",
        "Run `${CLAUDE_PLUGIN_ROOT}/go.sh`.",
    ] {
        assert_rules_of_text(text, &["variable-unknown"]);
    }
    let heading_in_code = "[a](#nowhere)\n\n```sh\n## nowhere\n```";
    assert_rules_of_text(heading_in_code, &["anchor-broken"]);
}

#[test]
fn a_reference_file_may_open_with_a_thematic_break() {
    let project = Project::with(&[
        (TIDY, &skill("tidy", "[a](r.md#one)")),
        (
            ".claude/skills/tidy/r.md",
            "---\n\n# One\n\n[b](gone.md)\n\n---\n",
        ),
    ]);
    assert_eq!(project.rules(&[]), ["link-broken"]);
}

#[test]
fn only_the_shell_that_really_runs_is_flagged() {
    for text in ["`` !`date` ``", "````\n```!\ndate\n```\n````"] {
        assert_rules_of_text(text, &["shell-in-example"]);
    }
    for text in ["```!\ndate\n```", "Use ` !` or `x`.", "```\n\\!`date`\n```"] {
        assert_rules_of_text(text, &[]);
    }
}

#[test]
fn skills_are_found_in_any_layout_and_counted_once() {
    let project = Project::with(&[
        ("env/pyvenv.cfg", ""),
        ("plugins/p/skills/b/references/deep/note.md", ""),
        ("docs/skill.md", "# How to write a skill\n"),
    ]);
    let found = ["skills/.curated/a", "plugins/p/skills/b", "skills/target"];
    let skipped = [
        "node_modules/x",
        "target/x",
        "env/x",
        ".claude/worktrees/w/x",
    ];
    for folder in found.into_iter().chain(skipped) {
        let name = folder.rsplit('/').next().unwrap();
        project.write(format!("{folder}/SKILL.md"), skill(name, ""));
    }
    #[cfg(unix)]
    {
        project.link("again", "skills");
        project.link("skills/up", "..");
        project.link("skills/everything", "/");
    }
    assert_eq!(project.record(&["lint"])["skills"], found.len());
    assert_eq!(project.rules(&[]), NONE);

    let folder = "plugins/p/skills/b";
    for inside in ["SKILL.md", "references", "references/deep/note.md"] {
        let path = format!("{folder}/{inside}");
        assert_eq!(project.record(&["lint", &path])["skills"], 1, "{path}");
        let with_its_folder = project.record(&["lint", &path, folder]);
        assert_eq!(with_its_folder["skills"], 1, "{path}");
    }
    project.run(&["lint", "docs"]).refused("no skill was found");
    project.run(&["lint", "absent"]).refused("absent");
}

#[cfg(unix)]
#[test]
fn a_skill_linked_before_two_agents_is_checked_for_both() {
    let body = format!("\u{FEFF}{}", skill("tidy", "[a](none.md) `$SKILL_DIR/x`"));
    let project = Project::with(&[(".agents/skills/tidy/SKILL.md", &body)]);
    project.link(".claude/skills/tidy", "../../.agents/skills/tidy");
    assert_eq!(
        project.rules(&[]),
        ["bom", "link-broken", "variable-unknown"]
    );
    assert_eq!(project.record(&["lint"])["skills"], 1);
}

#[test]
fn names_collide_only_within_a_namespace() {
    let project = Project::with(&[
        (TIDY, &skill("tidy", "")),
        (".agents/skills/tidy/SKILL.md", &skill("tidy", "")),
    ]);
    assert_eq!(project.rules(&[]), NONE);

    project.write(".agents/skills/other/SKILL.md", skill("tidy", ""));
    project.write(".claude/commands/tidy.md", "Tidy.");
    assert_eq!(project.rules(&[]), ["name-collision", "name-collision"]);
    // The first by path wins, whatever its folder is called.
    assert_eq!(project.rules(&[".agents/skills/other"]), NONE);
    assert_eq!(project.rules(&[".agents/skills/tidy"]), ["name-collision"]);
}

#[test]
fn text_shows_the_line_the_consequence_and_the_remedy() {
    let ran = Project::fixture("silent").run(&["lint"]).exits(2);
    insta::assert_snapshot!(ran.out);
}

#[test]
fn a_long_run_is_folded_and_strict_fails_on_warnings() {
    let links: Vec<String> = (0..20)
        .map(|it| format!("[a](../none/{it}.md)\n"))
        .collect();
    let project = Project::with(&[(TIDY, &skill("tidy", &links.concat()))]);
    let folded = project.run(&["lint"]).exits(0).answer();
    assert_eq!(folded.matches("warning[").count(), 5);
    assert_contains(&folded, "15 more of link-broken");

    let concise = project.run(&["lint", "--strict", "--format", "concise"]);
    assert_eq!(concise.exits(2).answer().lines().count(), 20);
}

#[test]
fn columns_count_characters() {
    let body = skill("tidy", "é語🙂 [a](none.md)").replace('\n', "\r\n");
    let record = Project::with(&[(TIDY, &body)]).record(&["lint"]);
    let finding = &record["findings"][0];
    assert_eq!(finding["line"], 6);
    assert_eq!(finding["column"], 5);
    assert_eq!(finding["endColumn"], 17);
}

#[cfg(unix)]
#[test]
fn a_folders_name_cannot_forge_an_annotation() {
    let path = ".claude/skills/a,b%\n::error::c d/SKILL.md";
    let project = Project::with(&[(path, &front("description: a #1"))]);

    let github = project.run(&["lint", "--format", "github"]).answer();
    assert_eq!(github.lines().count(), 1, "{github}");
    let start = "::error file=.claude/skills/a%2Cb%25%0A%3A%3Aerror%3A%3Ac d/SKILL.md,line=2,";
    assert!(github.starts_with(start), "{github}");

    let sarif = project.run(&["lint", "--format", "sarif"]).record();
    let run = &sarif["runs"][0];
    let result = &run["results"][0];
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        ".claude/skills/a%2Cb%25%0A%3A%3Aerror%3A%3Ac%20d/SKILL.md"
    );
    assert!(result["partialFingerprints"]["skills/v1"].is_string());
    let rules = pluck(&run["tool"]["driver"]["rules"], "id");
    assert!(rules.contains(&"description-cut".into()));
}

#[test]
fn the_aitk_profile_is_the_audit_with_locations() {
    let args = ["lint", "--profile", "aitk", "--format", "concise"];
    let ran = Project::fixture("findings").run(&args).exits(2);
    insta::assert_snapshot!(ran.out);

    let conforming = Project::fixture("conforming");
    assert_eq!(conforming.rules(&["--profile", "aitk"]), NONE);
}

#[test]
fn english_word_lists_do_not_judge_other_languages() {
    for description in [
        "整理日志文件。当日志变大时使用。",
        "Ordena los registros cuando el disco se llena.",
    ] {
        let body = front(&format!("name: tidy\ndescription: {description}"));
        let record = Project::with(&[(TIDY, &body)]).record(&["lint", "--profile", "headings"]);
        for rule in pluck(&record["findings"], "rule") {
            assert_eq!(rule, "heading-missing");
        }
        assert_contains(&record["unmeasured"].to_string(), "not in English");
    }
}

#[test]
fn a_fence_is_seen_open_whatever_hides_its_marks() {
    for text in [
        "- ```sh\n  ls\n",
        "> ```sh\n> ls\n",
        "- a\n  ```\nls\n  ```\n  more\n",
        "```a``` b\n\n```\nls\n",
        "<!--\n```\n-->\n```\nls\n",
    ] {
        let project = Project::with(&[(TIDY, &skill("tidy", text))]);
        assert_eq!(project.rules(&[]), ["fence-unclosed"], "{text}");
    }
}

#[test]
fn text_counts_the_notes_and_a_flag_shows_them() {
    let project = Project::with(&[(TIDY, &skill("tidy", "![a chart](assets/chart.png)"))]);
    let counted = project.run(&["lint"]).answer();
    assert_contains(&counted, "1 note in 1 skill (claude-code). --notes shows");
    assert_eq!(counted.matches("note[").count(), 0);
    assert_contains(
        &project.run(&["lint", "--notes"]).answer(),
        "note[link-broken]",
    );
}

#[test]
fn a_skill_is_found_by_its_name_from_any_folder_of_the_project() {
    let project = Project::new();
    project.commit(&[
        ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        ("kit/skills/tidy/SKILL.md", &skill("neat", "")),
        (TIDY, &skill("tidy", "")),
        ("src/main.rs", ""),
    ]);
    project.write("../home/.claude/skills/mine/SKILL.md", skill("mine", ""));
    for (name, found) in [("tidy", 2), ("kit:tidy", 1), ("neat", 1), ("mine", 1)] {
        assert_eq!(
            project.run_in("src", &["lint", "--json", name]).record()["skills"],
            found
        );
    }
    project
        .run(&["lint", "tidi"])
        .refused("Did you mean `tidy`?");
}

//! `skills lint`: the files that a skill names, and the files that nothing names.

use serde_json::Value;

use crate::support::{NONE, Project, TIDY, assert_contains, assert_lacks, pluck, skill, text};

/// A skill with this text, two references and a script, beside the skill `pack`.
fn bundled(body: &str) -> Project {
    Project::with(&[
        (TIDY, &skill("tidy", body)),
        (".claude/skills/tidy/forms.md", ""),
        (".claude/skills/tidy/references/log-formats.md", ""),
        (".claude/skills/tidy/scripts/sort.py", "save('summary.md')"),
        (".claude/skills/pack/SKILL.md", &skill("pack", "")),
        (".claude/skills/pack/references/sizes.md", ""),
        ("HANDBOOK.md", ""),
    ])
}

#[track_caller]
fn only_finding(project: &Project, args: &[&str]) -> Value {
    let record = project.record(&[&["lint"], args].concat());
    assert_eq!(pluck(&record["findings"], "rule").len(), 1, "{record}");
    record["findings"][0].clone()
}

#[test]
fn a_file_that_prose_sends_the_agent_to_must_be_there() {
    for body in [
        "See **MACROS.md** for the rest.",
        "Sort the lines (see references/order.md).",
        "Read `../pack/references/order.md`.",
        "Follow `references/order.md` in the pack skill.",
        "### scripts/\n\n- `trim.py`: trims a log",
        "## Scripts\n\n| Script | Job |\n|---|---|\n| **trim.py** | trims |",
        "In `assets/`:\n\n1. `head.html`",
        "## References (`references/`)\n\n### order.md\n\nOldest first.",
        "```sh\npython scripts/sort.py\npython scripts/trim.py\nmake\n```",
    ] {
        assert_eq!(bundled(body).rules(&[]), ["path-missing"], "{body}");
    }
}

#[test]
fn a_file_that_may_be_anothers_or_is_yet_to_be_made_is_left_alone() {
    for body in [
        "See `log-formats.md`, `CONTRIBUTING.md` and `HANDBOOK.md`.",
        "Read `decisions.md` first.",
        "Read `references/page-name.md`.",
        "**Wrong:**\n\n```sh\ncat references/order.md\n```",
        "```\n├─ Step 1 → references/order.md\n```",
        "```sh\npython scripts/sort.py -i references/in.csv\n```",
        "Write `DEPLOY.md`. Later, see `DEPLOY.md`.",
        "Run the script, and see `summary.md`.",
        "See `STYLE.md` if it exists.",
        "See `STYLE.md` in your project.",
        "Follow `references/order.md` in the log-book skill.",
        "Follow `references/sizes.md` in the pack skill.",
        "### src/\n\n- `main.py`: the start",
        "## Output\n\n- `sorted.txt`: the result",
        "Create `FORMS.md`, then read `FORMS.md`.",
        "```sh\npytest tests/\npython scripts/migrate.py\n```",
    ] {
        assert_eq!(bundled(body).rules(&[]), NONE, "{body}");
    }
}

#[test]
fn a_name_in_the_wrong_case_is_to_be_respelled_and_its_file_kept() {
    let project = bundled("To fill one in, read FORMS.md.");
    assert_eq!(only_finding(&project, &[])["fix"], "Write `forms.md`.");

    let args = ["lint", "--profile", "discovery", "--format", "concise"];
    let report = project.run(&args).exits(2).out;
    let about_forms = report.lines().find(|line| line.contains("tidy/forms.md"));
    assert_contains(about_forms.unwrap(), "Write `forms.md`");
    assert_lacks(about_forms.unwrap(), "delete");
}

#[test]
fn a_link_to_a_neighbour_by_name_is_given_its_path() {
    for (target, right) in [
        ("pack", "../pack/SKILL.md"),
        ("pack.md", "../pack/SKILL.md"),
        ("./pack/references/sizes.md", "../pack/references/sizes.md"),
    ] {
        let finding = only_finding(&bundled(&format!("See [it]({target}).")), &[]);
        assert_eq!(finding["fix"], format!("Write `{right}`."));
        assert_eq!(bundled(&format!("See [it]({right}).")).rules(&[]), NONE);
    }
}

#[test]
fn only_a_link_to_a_file_of_the_skills_own_is_an_error() {
    for (body, severity) in [
        ("See [it](gone.md).", "error"),
        ("See [it](../gone/SKILL.md).", "warning"),
        ("See [it](CONTRIBUTING.md).", "warning"),
        ("See [it](decisions/0001.md).", "warning"),
        ("See [it](#gone).", "note"),
        ("See [it](SKILL.md#gone).", "warning"),
        ("![The flow](flow.png)", "note"),
    ] {
        assert_eq!(only_finding(&bundled(body), &[])["severity"], severity);
    }
}

#[test]
fn a_name_in_another_normal_form_is_no_error() {
    let project = bundled("See [it](caf\u{E9}.md).");
    project.write(".claude/skills/tidy/cafe\u{301}.md", "");
    let finding = only_finding(&project, &[]);
    assert_eq!(finding["severity"], "warning");
    assert_contains(text(&finding["message"]), "normal form");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_called_one_once() {
    for (body, file) in [
        ("See [it](order.md).", "order.md"),
        ("Read `references/order.md`.", "references/order.md"),
        ("Run `scripts/trim.py`.", "scripts/trim.py"),
        ("See [it](shared/order.md).", "shared"),
    ] {
        let project = bundled(body);
        project.link(&format!(".claude/skills/tidy/{file}"), "gone");
        let finding = only_finding(&project, &[]);
        assert_contains(text(&finding["message"]), "dangling symbolic link");
    }
}

#[test]
fn a_file_that_nothing_leads_to_is_set_aside_unless_it_is_named() {
    const CHANGES: &str = ".claude/skills/tidy/CHANGELOG.md";
    let project = bundled("Read forms.md.");
    project.write(CHANGES, "[a](gone.md) [b](Forms.md)");
    let record = project.record(&["lint", "--fix"]);
    assert_eq!(pluck(&record["findings"], "rule"), NONE);
    assert_contains(&record["unmeasured"].to_string(), "findings in 1 file");
    assert_contains(&project.read(CHANGES), "Forms.md");
    assert_eq!(project.rules(&[CHANGES]), ["link-broken"; 2]);

    project.write(".claude/skills/tidy/forms.md", "Pick one in `kinds/`.");
    project.write(".claude/skills/tidy/kinds/a.md", "See CHANGELOG.md.");
    assert_eq!(project.rules(&[]), ["link-broken"; 2]);
}

#[test]
fn a_path_must_outlive_the_plugins_install() {
    for (body, is_lost) in [
        ("See [it](../../../../common/style.md).", true),
        ("Read `${CLAUDE_PLUGIN_ROOT}/../../common/style.md`.", true),
        ("Read `common/style.md`.", true),
        ("Read `plugins/kit/skills/tidy/forms.md`.", true),
        ("See [it](../../guides/order.md).", false),
        ("Read `${CLAUDE_PLUGIN_ROOT}/guides/order.md`.", false),
        ("Read `docs/setup.md`.", false),
    ] {
        let project = Project::with(&[
            (
                "plugins/kit/.claude-plugin/plugin.json",
                r#"{"name": "kit"}"#,
            ),
            ("plugins/kit/skills/tidy/SKILL.md", &skill("tidy", body)),
            ("plugins/kit/skills/tidy/forms.md", ""),
            ("plugins/kit/guides/order.md", ""),
            ("common/style.md", ""),
            ("docs/setup.md", ""),
        ]);
        let expected = &["path-not-installed"][..usize::from(is_lost)];
        assert_eq!(project.rules(&[]), expected, "{body}");
    }
}

#[test]
fn a_web_route_named_for_a_body_is_no_skill() {
    let project = bundled("Sort the lines.");
    project.write("app/[skill]/SKILL.md/route.ts", "export {};");
    assert!(project.rules(&[]).is_empty());
    project.write(".claude/skills/sort/SKILL.md/route.ts", "export {};");
    assert_eq!(project.rules(&[]), ["file-unreadable"]);
}

//! `skills lint`: severity follows the consequence, and samples are set aside.

use crate::support::{NONE, Project, TIDY, assert_contains, assert_lacks, front, items, pluck};
use crate::support::{skill, text};

const PORTABLE: &str = "skills/tidy/SKILL.md";
const MANIFEST: &str = r#"{"name": "kit"}"#;

/// Each finding as `severity rule`.
fn verdicts(project: &Project, args: &[&str]) -> Vec<String> {
    let record = project.record(&[&["lint"], args].concat());
    items(&record["findings"])
        .iter()
        .map(|it| format!("{} {}", text(&it["severity"]), text(&it["rule"])))
        .collect()
}

fn with_key(path: &str, line: &str) -> Project {
    let body = front(&format!("name: tidy\ndescription: Tidies logs.\n{line}"));
    Project::with(&[(path, &body)])
}

fn broken(name: &str) -> String {
    skill(name, "Read [the notes](references/notes.md).")
}

#[test]
fn values_that_claude_code_accepts_pass() {
    let long = format!("compatibility: {}", "x".repeat(501));
    for line in [
        "effort: med",
        "effort: 30",
        "context: inline",
        "compatibility: [git, jq]",
        &long,
    ] {
        assert_eq!(verdicts(&with_key(TIDY, line), &[]), NONE, "{line}");
    }
    for line in ["context: Fork", "effort: huge", "user-invocable: maybe"] {
        let found = verdicts(&with_key(TIDY, line), &[]);
        assert_eq!(found, ["warning value-type"], "{line}");
    }
}

#[test]
fn a_portable_value_is_an_error_only_if_a_real_agent_loses_the_skill() {
    for (line, portable, upload) in [
        ("metadata:\n  needs: [jq]", "note", "warning"),
        ("compatibility: [git, jq]", "warning", "error"),
        ("metadata: logs", "error", "error"),
        ("metadata:\n  short-description: [a]", "error", "warning"),
    ] {
        let project = with_key(PORTABLE, line);
        assert_eq!(verdicts(&project, &[]), [format!("{portable} value-type")]);
        let strict = verdicts(&project, &["--profile", "upload"]);
        assert_eq!(strict, [format!("{upload} value-type")]);
    }
}

#[test]
fn a_portable_name_is_an_error_only_if_a_real_agent_loses_the_skill() {
    for (name, expected) in [
        ("Tidy_Logs", "note name-format"),
        ("Tidy Logs", "error name-format"),
        ("neat", "warning name-mismatch"),
    ] {
        let project = Project::with(&[(PORTABLE, &skill(name, ""))]);
        assert_eq!(verdicts(&project, &[]), [expected]);
        project.run(&["lint", "--profile", "upload"]).exits(2);
    }
}

#[test]
fn a_prefix_that_a_collection_shares_is_a_note() {
    let project = Project::with(&[(PORTABLE, &skill("acme-tidy", ""))]);
    assert_eq!(verdicts(&project, &[]), ["warning name-mismatch"]);

    project.write("skills/pack/SKILL.md", skill("acme-pack", ""));
    project.write("skills/zip/SKILL.md", skill("other-zip", ""));
    let [note, warning] = ["note name-mismatch", "warning name-mismatch"];
    assert_eq!(verdicts(&project, &[]), [note, note, warning]);
    assert_eq!(verdicts(&project, &[PORTABLE]), [note]);
    let strict = verdicts(&project, &["--profile", "upload"]);
    assert_eq!(strict, ["error name-mismatch"; 3]);
}

#[test]
fn a_plugin_loses_a_skill_that_has_no_description() {
    let body = front("name: tidy");
    let own = Project::with(&[(TIDY, &body)]);
    assert_eq!(verdicts(&own, &[]), ["warning description-missing"]);
    let plugin = Project::with(&[(".claude-plugin/plugin.json", MANIFEST), (PORTABLE, &body)]);
    assert_eq!(verdicts(&plugin, &[]), ["error description-missing"]);
}

#[test]
fn fixtures_and_templates_are_set_aside_unless_named() {
    for folder in [
        "template",
        "skills/_template",
        "skill-starter",
        "templates/basic",
        "tests/fixtures/kit/skills/stub",
        "src/__tests__/stub",
        "pkg/testdata/home/.claude/skills/stub",
        "test-fixtures/stub",
        "docs/ja-JP/skills/tidy",
        "backups/2025/skills/tidy",
    ] {
        let project = Project::with(&[(PORTABLE, &skill("tidy", ""))]);
        let body = format!("{folder}/SKILL.md");
        project.write(&body, broken(folder.rsplit('/').next().unwrap()));
        let report = project.run(&["lint"]).exits(0).answer();
        assert_contains(&report, "No findings in 1 skill");
        assert_contains(&report, "Set aside: 1 folder taken for");
        assert_contains(&report, &format!("such as {folder}."));
        for named in [folder, &body] {
            project.run(&["lint", ".", named]).exits(2);
        }
    }
}

#[test]
fn a_skill_that_is_read_or_shipped_is_no_sample() {
    for folder in [
        ".claude/skills/template",
        ".opencode/skills/tests/unit",
        "skills/tests/unit",
        "tests/.claude/skills/unit",
        "docs/ai/skills/unit",
        "skills/test",
        "skills/skeleton",
        "skills/email-template",
        "plugins/test/skills/unit",
    ] {
        let project = Project::with(&[(PORTABLE, &skill("tidy", ""))]);
        let name = folder.rsplit('/').next().unwrap();
        project.write(format!("{folder}/SKILL.md"), broken(name));
        assert_eq!(verdicts(&project, &[]), ["error link-broken"], "{folder}");
    }
    let alone = Project::with(&[("templates/tidy/SKILL.md", &broken("tidy"))]);
    assert_eq!(verdicts(&alone, &[]), ["error link-broken"]);

    let manifest = r#"{"name": "kit", "skills": ["./templates"]}"#;
    let declared = Project::with(&[
        (".claude-plugin/plugin.json", manifest),
        (PORTABLE, &skill("tidy", "")),
        ("templates/pack/SKILL.md", &broken("pack")),
    ]);
    assert_eq!(verdicts(&declared, &[]), ["error link-broken"]);
}

#[test]
fn a_plugin_among_samples_is_checked_only_if_named_or_offered() {
    let project = Project::with(&[
        (TIDY, &skill("tidy", "")),
        ("tests/fixtures/bad/.claude-plugin/plugin.json", "{"),
        ("templates/kit/.claude-plugin/plugin.json", MANIFEST),
        ("templates/kit/skills/pack/SKILL.md", &broken("pack")),
    ]);
    let report = project.run(&["lint"]).exits(0).answer();
    assert_contains(&report, "Set aside: 2 folders");
    project.run(&["lint", ".", "tests"]).exits(2);

    let entry = r#"{"name": "kit", "source": "./templates/kit"}"#;
    let market = format!(r#"{{"name": "m", "owner": {{"name": "o"}}, "plugins": [{entry}]}}"#);
    project.write(".claude-plugin/marketplace.json", market);
    assert_eq!(verdicts(&project, &[]), ["error link-broken"]);
}

#[cfg(unix)]
#[test]
fn a_sample_that_an_agents_folder_links_to_is_checked() {
    let project = Project::with(&[
        (TIDY, &skill("tidy", "")),
        ("templates/pack/SKILL.md", &broken("pack")),
    ]);
    project.link(".claude/skills/pack", "../../templates/pack");
    assert_eq!(verdicts(&project, &[]), ["error link-broken"]);
}

#[test]
fn other_verbs_leave_fixtures_out_and_say_so() {
    let project = Project::new();
    project.commit(&[
        (TIDY, &skill("tidy", "")),
        ("tests/fixtures/stub/SKILL.md", &skill("stub", "")),
    ]);
    for verb in ["list", "status"] {
        let mut record = project.record(&[verb]);
        let unmeasured = record["unmeasured"].take().to_string();
        assert_contains(&unmeasured, "Set aside: 1 folder");
        assert_lacks(&record.to_string(), "stub");
    }
    let changes = project.record(&["diff", "HEAD"]);
    assert_eq!(pluck(&changes["skills"], "path"), NONE);
    let named = project.record(&["list", "tests"]);
    assert_eq!(pluck(&named["skills"], "name"), ["stub"]);
}

#[test]
fn many_findings_with_one_cause_read_as_one() {
    let project = Project::new();
    for number in 0..40 {
        let name = format!("a{number}");
        project.write(format!("skills/{name}/SKILL.md"), broken(&name));
    }
    project.write(PORTABLE, skill("tidy", "Read [this](references/other.md)."));
    let report = project.run(&["lint"]).exits(2).answer();
    assert_eq!(report.matches("error[").count(), 2);
    assert_contains(
        &report,
        "39 more of link-broken with that cause, in 39 files",
    );
    assert_contains(&report, "other.md");
    assert_eq!(verdicts(&project, &[]).len(), 41);
}

//! `status` and `why` as a user meets them. `recorded.rs` holds their answers to the real clients'.

mod installed;

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::Value;

use crate::support::{
    Project, Ran, TIDY, assert_contains, assert_lacks, front, items, pluck, skill,
};

/// With no program on `PATH`, so that no agent of the real user's counts as installed.
fn run(project: &Project, args: &[&str]) -> Ran {
    project.run_with(args, |command| command.env("PATH", ""))
}

fn checkout(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.write(".git/HEAD", "ref: refs/heads/main\n");
    project
}

fn verdicts(project: &Project, agent: &str, name: &str) -> Vec<Value> {
    let record = project.record(&["status", "--agent", agent]);
    let skills = items(&record["agents"][0]["skills"]).iter();
    skills
        .filter(|skill| skill["name"] == name)
        .cloned()
        .collect()
}

fn backdate(project: &Project, path: &str) {
    let file = File::options().write(true).open(project.root.join(path));
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000);
    file.unwrap().set_modified(time).unwrap();
}

/// A team on several agents, with one trouble of each kind.
fn troubled() -> Project {
    let project = checkout(&[
        (
            ".agents/skills/release/SKILL.md",
            &front("name: release\ndescription: Cuts a release.\nargument-hint: [version]"),
        ),
        (
            ".claude/skills/deploy/SKILL.md",
            &skill("deploy", "The project's."),
        ),
        (
            "../home/.claude/skills/deploy/SKILL.md",
            &skill("deploy", "The user's."),
        ),
        (
            ".claude/skills/wipe/SKILL.md",
            &front("name: wipe\ndescription: Wipes.\ndisable-model-invocation: true"),
        ),
        (
            ".claude/settings.local.json",
            "{\n  \"skillOverrides\": {\"wipe\": \"hidden\"}\n}",
        ),
        ("drafts/backup/SKILL.md", &skill("backup", "")),
    ]);
    for name in ["format", "lint", "test"] {
        project.write(format!(".agents/skills/{name}/SKILL.md"), skill(name, ""));
    }
    for base in [".", "../home"] {
        backdate(&project, &format!("{base}/.claude/skills/deploy/SKILL.md"));
    }
    project
}

#[test]
fn the_matrix_puts_trouble_first_and_folds_the_rest() {
    // Codex's share of its budget would move with the length of the scratch folder's path.
    let args = [
        "status",
        "--agent=claude-code",
        "--agent=gemini",
        "--agent=opencode",
        "--agent=copilot",
    ];
    insta::assert_snapshot!(run(&troubled(), &args).answer());
}

#[test]
fn why_tells_of_every_copy_with_the_place_and_the_fix() {
    insta::assert_snapshot!(run(&troubled(), &["why", "deploy"]).answer());
}

#[test]
fn why_takes_a_path_a_folder_name_or_a_slash_command() {
    let project = checkout(&[
        (TIDY, &skill("neat", "")),
        ("../elsewhere/far/SKILL.md", &skill("far", "")),
    ]);
    for typed in [TIDY, ".claude/skills/tidy/", "tidy", "/tidy", "neat"] {
        let record = project.record(&["why", typed, "--agent=claude-code", "--agent=opencode"]);
        let names = items(&record["agents"])
            .iter()
            .flat_map(|it| pluck(&it["skills"], "name"));
        assert_eq!(names.collect::<Vec<_>>(), ["tidy", "neat"], "{typed}");
    }
    let far = run(&project, &["why", "../elsewhere/far"]).answer();
    assert_contains(&far, "link to it from .claude/skills/far");
}

#[test]
fn an_unknown_name_is_refused_with_the_nearest() {
    let ran = run(&troubled(), &["why", "relaese", "--json"]);
    ran.refused("Did you mean `release`");
    assert!(ran.json()["unreadable"].is_string());
}

#[test]
fn it_covers_the_agents_that_have_a_folder_and_names_the_others() {
    let project = checkout(&[
        (TIDY, &skill("tidy", "")),
        ("../home/.codex/config.toml", ""),
    ]);
    let record = run(&project, &["status", "--json"]).record();
    assert_eq!(pluck(&record["agents"], "agent"), ["claude-code", "codex"]);
    assert_contains(
        &record["unmeasured"].to_string(),
        "Gemini CLI, OpenCode and Copilot CLI: not installed",
    );
}

#[test]
fn a_skill_in_another_agents_folder_is_told_where_to_go() {
    let project = checkout(&[
        ("../home/.claude/skills/mine/SKILL.md", &skill("mine", "")),
        ("pkg/.agents/skills/inner/SKILL.md", &skill("inner", "")),
        ("build/copy/SKILL.md", &skill("copy", "")),
        (".gitignore", "build\n"),
    ]);
    let mine = &verdicts(&project, "codex", "mine")[0];
    assert_eq!(
        (&mine["fate"], &mine["scope"]),
        (&"not-loaded".into(), &"user".into())
    );
    assert_contains(&mine["cause"].to_string(), "~/.agents/skills/mine");
    assert_contains(
        &verdicts(&project, "codex", "inner")[0].to_string(),
        "Start it in pkg",
    );
    assert!(verdicts(&project, "codex", "copy").is_empty());
}

#[test]
fn codexs_own_copies_of_its_built_ins_are_not_taken_for_the_users() {
    let project = checkout(&[(
        "../home/.codex/skills/.system/imagegen/SKILL.md",
        &skill("imagegen", ""),
    )]);
    assert_eq!(
        pluck(&verdicts(&project, "codex", "imagegen").into(), "scope"),
        ["built-in"]
    );
    assert!(verdicts(&project, "gemini", "imagegen").is_empty());
}

#[cfg(unix)]
#[test]
fn one_folder_linked_for_every_agent_is_no_trouble() {
    let project = checkout(&[(".agents/skills/tidy/SKILL.md", &skill("tidy", ""))]);
    project.link(".claude/skills", "../.agents/skills");
    project.link(".agents/skills/tidy/loop", "..");
    for agent in ["claude-code", "gemini", "opencode", "copilot"] {
        assert_eq!(
            pluck(&verdicts(&project, agent, "tidy").into(), "fate"),
            ["listed"],
            "{agent}"
        );
    }
}

#[test]
fn where_the_agents_own_answer_varies_it_says_so() {
    let copies = verdicts(&troubled(), "opencode", "deploy");
    assert_eq!(copies.len(), 2);
    for copy in copies {
        assert_contains(&copy["cause"].to_string(), "changes from run to run");
    }
}

#[test]
fn in_opencode_a_namesake_with_no_description_may_hide_a_skill() {
    let project = checkout(&[
        (TIDY, &front("name: tidy")),
        (".agents/skills/tidy/SKILL.md", &skill("tidy", "")),
    ]);
    let answer = run(&project, &["status", "--agent=opencode"]).answer();
    assert_contains(&answer, "a namesake with no description wins in some runs");
}

#[test]
fn yaml_that_is_not_modelled_is_unknown_with_the_reason() {
    let project = checkout(&[(
        ".agents/skills/tidy/SKILL.md",
        &front("name: tidy\ndescription: Tidies.\nsize: !big 3"),
    )]);
    let tidy = &verdicts(&project, "opencode", "tidy")[0];
    assert_eq!(
        (&tidy["fate"], &tidy["cause"]["line"]),
        (&"unknown".into(), &4.into())
    );
}

#[test]
fn a_damaged_file_is_named_and_the_rest_is_answered() {
    for (file, content) in [
        (
            ".claude/settings.json",
            &b"{\"env\": {\"TOKEN\": \"s3cret\"},}"[..],
        ),
        (".claude/settings.json", b"\xFF\xFE{\0}\0"),
        (".claude/settings.json", &[b'['; 100_000]),
        (
            "../home/.claude/plugins/installed_plugins.json",
            b"{\"plugins\": {\"a@b\": [{\"scope\": \"s3cret\"}]}}",
        ),
        ("../home/.claude/plugins/known_marketplaces.json", b"[]"),
        ("../home/.claude.json", b"{\"token\": \"s3cret\", "),
        ("../home/.claude.json", b"{\"projects\": {\"s3cret\": 1}"),
        (
            ".claude/settings.json",
            b"{\"sandbox\": {\"enabled\": \"s3cret\"}}",
        ),
        ("../home/.codex/config.toml", b"token = s3cret"),
        (
            "opencode.json",
            b"{\"permission\": {\"skill\": \"s3cret\"}}",
        ),
    ] {
        let project = checkout(&[(TIDY, &skill("tidy", ""))]);
        project.write(file, content);
        for json in [&[][..], &["--json"]] {
            let args = [
                &[
                    "status",
                    "--agent=claude-code",
                    "--agent=codex",
                    "--agent=opencode",
                ],
                json,
            ]
            .concat();
            let answer = run(&project, &args).answer();
            assert_contains(&answer, &file.replace("../home", "~"));
            assert_contains(&answer, "tidy");
            assert_lacks(&answer, "s3cret");
        }
    }
}

#[test]
fn a_state_file_past_the_usual_limit_still_decides_who_keeps_a_text() {
    let project = checkout(&[
        (".claude/skills/a/SKILL.md", &skill("a", "")),
        (".claude/skills/b/SKILL.md", &skill("b", "")),
        (
            ".claude/settings.json",
            r#"{"disableBundledSkills": true, "env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "330"}}"#,
        ),
    ]);
    let history = r#"\"skillUsage\": {} "#.repeat(300_000);
    let usage = r#""skillUsage": {"b": {"usageCount": 1, "lastUsedAt": 0}}"#;
    project.write(
        "../home/.claude.json",
        format!(r#"{{"history": "{history}", {usage}}}"#),
    );
    assert_eq!(
        verdicts(&project, "claude-code", "a")[0]["fate"],
        "name-only"
    );
    assert_eq!(verdicts(&project, "claude-code", "b")[0]["fate"], "listed");
}

#[test]
fn an_enabled_plugin_that_is_not_installed_is_named() {
    let project = checkout(&[(
        ".claude/settings.json",
        "{\n\"enabledPlugins\": {\"kit@shop\": true}}",
    )]);
    let answer = run(&project, &["status"]).answer();
    assert_contains(
        &answer,
        ".claude/settings.json:2: the plugin kit@shop comes from a marketplace",
    );
}

#[test]
fn a_users_text_cannot_move_the_cursor() {
    let content = front("name: \"a\\e[2J\\u202Eb\"\ndescription: \"c\\e[2Jd\"");
    let project = checkout(&[(".agents/skills/tidy/SKILL.md", &content)]);
    for args in [&["status"][..], &["why", "tidy"], &["status", "--json"]] {
        let answer = run(&project, args).answer();
        assert!(!answer.contains(['\x1b', '\u{202E}']), "{answer}");
        assert_contains(&answer, "[2J");
    }
}

#[test]
fn many_skills_with_one_trouble_are_one_line() {
    let project = checkout(&[]);
    for number in 0..30 {
        let folder = [".agents", ".github"][number % 2];
        let fields = format!("name: s{number}\ndescription: Hi.\nargument-hint: [file]");
        project.write(
            format!("{folder}/skills/s{number}/SKILL.md"),
            front(&fields),
        );
    }
    let answer = run(&project, &["status", "--agent=copilot"]).answer();
    assert_contains(&answer, "30 in 2 places  not-loaded");
    assert_eq!(answer.matches("is a list").count(), 1, "{answer}");
}

#[test]
fn a_file_past_our_own_limit_is_unknown_and_not_lost() {
    let large = skill("tidy", &"x".repeat(5 << 20));
    let project = checkout(&[(".agents/skills/tidy/SKILL.md", &large)]);
    let tidy = &verdicts(&project, "codex", "tidy")[0];
    assert_eq!(tidy["fate"], "unknown");
    assert_contains(&tidy["cause"].to_string(), "4 MiB");
}

#[test]
fn a_body_under_a_near_name_is_not_passed_in_silence() {
    for file in ["skill.md", "SKILLS.md", "SKILL.md.txt", "tidy.md"] {
        let project = checkout(&[(&format!(".claude/skills/tidy/{file}"), &skill("tidy", ""))]);
        assert_contains(
            &run(&project, &["why", "tidy"]).answer(),
            "Rename it to exactly SKILL.md",
        );
    }
}

#[test]
fn a_relative_path_in_a_variable_starts_at_the_working_directory() {
    let project = checkout(&[("own/skills/a/SKILL.md", &skill("a", ""))]);
    let args = ["why", "a", "--agent=claude-code", "--json"];
    let ran = project.run_with(&args, |command| command.env("CLAUDE_CONFIG_DIR", "own"));
    let a = &ran.record()["agents"][0]["skills"][0];
    assert_eq!(
        (&a["fate"], &a["scope"]),
        (&"listed".into(), &"user".into())
    );
}

#[cfg(unix)]
#[test]
fn a_home_that_is_a_link_is_still_no_project() {
    let project = Project::with(&[("../real/.claude/skills/a/SKILL.md", &skill("a", ""))]);
    project.write("../real/notes/today.md", "");
    project.link("../home", "real");
    let ran = project.run_in("../real/notes", &["why", "a", "--agent=copilot", "--json"]);
    let a = &ran.record()["agents"][0]["skills"][0];
    assert_eq!(a["fate"], "not-loaded");
    assert_eq!(a["path"], "~/.claude/skills/a/SKILL.md");
}

#[test]
fn why_gives_what_is_still_in_the_way_after_the_first_fix() {
    let project = checkout(&[
        (TIDY, &front("description: Tidies.")),
        ("../home/.gemini/settings.json", "{"),
    ]);
    let answer = run(&project, &["why", "tidy", "--agent=gemini"]).answer();
    for part in [
        "does not read that folder",
        "declares no name",
        "but the agent does not start",
    ] {
        assert_contains(&answer, part);
    }
}

//! `hook install` and `hook status`, over settings that may keep the hook from firing.

use serde_json::{Value, json};

use crate::support::Project;

const SHARED: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";
const USER: &str = "../home/.claude/settings.json";

fn ours() -> Value {
    json!({ "type": "command", "command": "skills hook" })
}

fn group(matcher: impl Into<Value>) -> Value {
    json!({ "matcher": matcher.into(), "hooks": [ours()] })
}

/// A group whose entry has one more field.
fn group_with(key: &str, value: impl Into<Value>) -> Value {
    let mut entry = ours();
    entry[key] = value.into();
    json!({ "hooks": [entry] })
}

fn install(project: &Project) -> String {
    let ran = project.run(&["hook", "install", "--program", "skills"]);
    assert_eq!(ran.code, 0, "{}", ran.err);
    ran.out
}

fn settings(project: &Project) -> Value {
    serde_json::from_str(&project.read(SHARED)).unwrap()
}

/// The hook is installed, except that `event` has these groups.
fn project_with(event: &str, groups: Value) -> Project {
    let project = Project::new();
    install(&project);
    let mut edited = settings(&project);
    edited["hooks"][event] = groups;
    project.write(SHARED, edited.to_string());
    project
}

/// Whether the list under `key` in the status mentions `word`.
fn status_says(project: &Project, key: &str, word: &str) -> bool {
    let status = project.record(&["hook", "status"]);
    assert!(status[key].is_array(), "{status}");
    status[key].to_string().contains(word)
}

#[test]
fn an_entry_that_would_not_fire_is_reported_and_replaced() {
    for (event, groups) in [
        ("PostToolUse", json!([group("Edit|Write")])),
        (
            "PostToolUse",
            json!([group("skill"), group("Ski"), group(" ")]),
        ),
        ("PostToolUse", json!([group("mcp__.*|^kill")])),
        ("PostToolUse", json!([group("^(Edit|Write)$")])),
        ("PostToolUse", json!([group(7)])),
        ("PostToolUse", json!([group(Value::Null)])),
        ("PostToolUse", json!([group("Skill(tidy)")])),
        ("PostToolUse", json!([group_with("if", "Skill(a)")])),
        ("UserPromptSubmit", json!([group_with("if", "Skill")])),
        ("UserPromptSubmit", json!([group_with("timeout", 0)])),
        ("UserPromptSubmit", json!([group_with("timeout", "5")])),
        ("SessionStart", json!([group("startup")])),
        (
            "SessionStart",
            json!([group("startup|resume"), group("c.*")]),
        ),
        ("UserPromptExpansion", json!([group("tidy")])),
        ("UserPromptExpansion", json!([group(".*:.*")])),
        (
            "UserPromptSubmit",
            json!([{ "hooks": [{ "command": "skills hook" }] }]),
        ),
    ] {
        let project = project_with(event, groups.clone());
        assert!(status_says(&project, "warnings", event), "{groups}");
        assert!(
            !status_says(&project, "installed", &format!("{event}\"")),
            "{groups}"
        );

        assert!(install(&project).contains("now runs"), "{groups}");
        let fresh = Project::new();
        install(&fresh);
        assert_eq!(settings(&project), settings(&fresh));
        assert!(!status_says(&project, "warnings", event), "{groups}");
    }
}

#[test]
fn an_entry_that_fires_is_left_as_it_is() {
    for (event, groups) in [
        ("PostToolUse", json!([group("")])),
        ("PostToolUse", json!([group(".+")])),
        ("PostToolUse", json!([group(r"[A-Za-z]\w+")])),
        ("PostToolUse", json!([group_with("timeout", 5)])),
        (
            "PostToolUse",
            json!([group("Skill"), group("*"), group("Skill")]),
        ),
        ("SessionStart", json!([group("*")])),
        (
            "SessionStart",
            json!([group("startup|resume|fork"), group("^c.+")]),
        ),
        ("UserPromptExpansion", json!([group(".*")])),
        ("UserPromptSubmit", json!([group("ignored")])),
    ] {
        let project = project_with(event, groups.clone());
        assert!(!status_says(&project, "warnings", event), "{groups}");
        assert!(!status_says(&project, "unmeasured", event), "{groups}");
        assert!(install(&project).contains("already runs"), "{groups}");
        assert_eq!(settings(&project)["hooks"][event], groups);
    }
}

#[test]
fn entries_that_fire_for_skills_alone_stand_until_install_adds_the_edits() {
    let fresh = Project::new();
    install(&fresh);
    assert!(!status_says(&fresh, "warnings", "edits"));
    assert!(status_says(&fresh, "installed", r#""followsEdits":true"#));

    for after_tool in [
        group("Skill"),
        group("Edit, Skill"),
        group("kil."),
        group_with("if", "Skill"),
        group("Skill|mcp__.*"),
        group("^(Edit|Skill)$"),
    ] {
        let plain = json!([{ "hooks": [ours()] }]);
        let hooks = json!({
            "SessionStart": plain,
            "UserPromptSubmit": plain,
            "UserPromptExpansion": plain,
            "PostToolUse": [after_tool],
        });
        let project = Project::with(&[(SHARED, &json!({ "hooks": hooks }).to_string())]);
        assert!(status_says(&project, "installed", "PostToolUse"));
        assert!(status_says(
            &project,
            "installed",
            r#""followsEdits":false"#
        ));
        assert!(!status_says(&project, "warnings", "PostToolUse"));
        assert!(status_says(
            &project,
            "warnings",
            "install` again adds this"
        ));

        install(&project);
        assert_eq!(settings(&project), settings(&fresh));
    }
}

#[test]
fn a_matcher_that_is_not_worked_out_is_unmeasured_until_install_replaces_it() {
    for matcher in ["(?!Bash).*", "(?i)skill", "*ill"] {
        let project = project_with("PostToolUse", json!([group(matcher)]));
        assert!(status_says(&project, "unmeasured", matcher));
        assert!(!status_says(&project, "warnings", "PostToolUse"));
        install(&project);
        assert_eq!(
            settings(&project)["hooks"]["PostToolUse"],
            json!([{ "hooks": [ours()] }])
        );
    }
}

#[test]
fn other_hooks_keep_the_matcher_that_they_shared_with_ours() {
    let theirs = json!({ "type": "command", "command": "fmt" });
    let shared = json!([{ "matcher": "Edit", "hooks": [ours(), theirs] }]);
    let project = project_with("PostToolUse", shared);
    install(&project);
    assert_eq!(
        settings(&project)["hooks"]["PostToolUse"],
        json!([{ "matcher": "Edit", "hooks": [theirs] }, { "hooks": [ours()] }])
    );
}

#[test]
fn hooks_switched_off_are_reported_with_the_file_that_decides() {
    for (switches, deciding) in [
        (vec![(SHARED, true)], Some("project/.claude/settings.json")),
        (
            vec![(LOCAL, true), (SHARED, false)],
            Some("settings.local.json"),
        ),
        (
            vec![(USER, true), (SHARED, false)],
            Some("home/.claude/settings.json"),
        ),
        (vec![(USER, true), (SHARED, true), (LOCAL, false)], None),
        (vec![(USER, false)], None),
    ] {
        let project = Project::new();
        for (file, is_off) in switches {
            project.write(file, json!({ "disableAllHooks": is_off }).to_string());
        }
        let report = install(&project);
        let warning = format!("{} sets disableAllHooks", deciding.unwrap_or_default());
        assert_eq!(report.contains(&warning), deciding.is_some(), "{report}");
        assert_eq!(report.contains("now runs"), deciding.is_none(), "{report}");
        assert_eq!(
            status_says(&project, "warnings", &warning),
            deciding.is_some()
        );
    }
}

#[test]
fn a_bad_value_that_voids_the_file_is_told() {
    let project = Project::with(&[(SHARED, r#"{"model": 7}"#)]);
    let report = install(&project);
    assert!(report.contains("`model` is not a string"), "{report}");
    assert!(!report.contains("now runs"), "{report}");
    assert!(status_says(&project, "warnings", "`model` is not a string"));
}

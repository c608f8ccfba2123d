//! `hook install`, `uninstall` and `status`, over entries that the user has built on.

use serde_json::{Value, json};

use crate::support::{Project, assert_contains, assert_lacks};

const SETTINGS: &str = ".claude/settings.json";
const INSTALL: [&str; 4] = ["hook", "install", "--program", "skills"];

/// Each command, and what `uninstall` leaves of it.
const CHAINS: [(&str, &str); 21] = [
    ("skills hook --corpus docs;./mine", "true;./mine"),
    ("skills hook --corpus=docs&&./mine", "true&&./mine"),
    ("skills hook || ./mine", "true || ./mine"),
    ("skills hook --corpus docs|./mine", "true|./mine"),
    ("skills hook --corpus docs&./mine", "true&./mine"),
    ("skills hook\n./mine", "true\n./mine"),
    ("skills hook\n--corpus mine", "true\n--corpus mine"),
    ("./mine;/opt/skills hook", "./mine;true"),
    ("./é 'ü' && skills hook --corpus 'é ü'", "./é 'ü' && true"),
    ("skills hook --corpus docs>mine", "true>mine"),
    ("skills hook 2>>mine", "true 2>>mine"),
    ("skills hook --corpus $(./mine)", "true $(./mine)"),
    ("skills hook --corpus \"`./mine`\"", "true \"`./mine`\""),
    ("$(./mine)/skills hook", "true $(./mine)/skills"),
    ("./mine \"$(skills hook)\"", "./mine \"$(true)\""),
    ("MINE=1 skills hook", "MINE=1 true"),
    ("MINE=/opt/skills skills hook", "MINE=/opt/skills true"),
    ("timeout 5 skills hook", "timeout 5 true"),
    ("skills hook # mine", "true # mine"),
    ("(skills hook); skills hook", "(true); true"),
    (
        "if ./mine; then skills hook; fi",
        "if ./mine; then true; fi",
    ),
];

fn project_with(group: &Value) -> Project {
    let settings = json!({ "hooks": { "SessionStart": [group] } });
    Project::with(&[(SETTINGS, &settings.to_string())])
}

fn group(command: &str) -> Value {
    json!({ "hooks": [{ "type": "command", "command": command, "timeout": 9 }] })
}

fn groups(project: &Project) -> Value {
    let settings: Value = serde_json::from_str(&project.read(SETTINGS)).unwrap();
    settings["hooks"]["SessionStart"].clone()
}

#[test]
fn shell_around_the_hook_outlives_install_and_uninstall() {
    for (command, remainder) in CHAINS {
        let project = project_with(&group(command));
        project.run(&INSTALL).exits(0);
        assert_eq!(groups(&project), json!([group(command)]));
        assert_contains(&project.run(&INSTALL).answer(), "already runs");

        let status = project.record(&["hook", "status"]);
        assert_eq!(status["installed"][0]["events"][0], "SessionStart");
        assert_contains(&status["unmeasured"].to_string(), "passes SessionStart");

        assert_contains(&project.run(&["hook", "uninstall"]).answer(), "is kept");
        assert_eq!(groups(&project), json!([group(remainder)]));
        assert_eq!(project.record(&["hook", "status"])["installed"], json!([]));
    }
}

#[test]
fn a_command_that_only_mentions_the_hook_is_not_ours() {
    for command in [
        "echo skills hook",
        "./mine # skills hook",
        "./mine '; skills hook'",
        "skills hook --corpus=docs status",
        "skills hook --corpus docs;(",
    ] {
        let project = project_with(&group(command));
        project.run(&INSTALL).exits(0);
        assert_eq!(groups(&project)[1]["hooks"][0]["command"], "skills hook");
        project.run(&["hook", "uninstall"]).exits(0);
        assert_eq!(groups(&project), json!([group(command)]));
    }
}

#[test]
fn the_hook_alone_is_updated_however_it_is_spelled() {
    let long = format!("skills hook{}", " --corpus plugins/kit/skills".repeat(200));
    for command in [" \"skills\"  hook --corpus=a\n", "$HOME/skills hook", &long] {
        let project = project_with(&group(command));
        project.run(&INSTALL).exits(0);
        assert_eq!(groups(&project), json!([group("skills hook")]));
    }
}

#[test]
fn install_says_where_its_command_was_not_written() {
    let project = project_with(&group("skills hook; ./mine"));
    assert_lacks(&project.run(&INSTALL).answer(), "left as it is");
    let with_corpus = [&INSTALL[..], &["--corpus", "docs"]].concat();
    assert_contains(&project.run(&with_corpus).answer(), "left as it is");
}

#[test]
fn a_chain_that_would_not_always_fire_keeps_its_matcher() {
    let mut narrow = group("skills hook; ./mine");
    narrow["matcher"] = "startup".into();
    let project = project_with(&narrow);
    let added = json!({ "hooks": [{ "type": "command", "command": "skills hook" }] });
    for _ in 0..2 {
        project.run(&INSTALL).exits(0);
        assert_eq!(groups(&project), json!([narrow, added]));
    }
}

#[test]
fn a_replaced_entry_hands_on_the_keys_that_the_user_set() {
    let mut entry = json!({ "type": "command", "command": "skills hook", "timeout": 9 });
    entry["statusMessage"] = "Checking \"skills\"".into();
    entry["mine"] = json!({ "list": [1, null] });
    let project = project_with(&json!({ "matcher": "startup", "note": "x", "hooks": [entry] }));
    project.run(&INSTALL).exits(0);
    assert_eq!(
        groups(&project),
        json!([{ "matcher": "startup", "note": "x", "hooks": [] }, { "hooks": [entry] }])
    );
}

#[test]
fn an_entry_with_args_keeps_its_form() {
    let direct = json!({ "hooks": [{ "type": "command", "command": "skills", "args": ["hook"] }] });
    let project = project_with(&direct);
    project.run(&INSTALL).exits(0);
    assert_eq!(groups(&project), json!([direct]));
    project.run(&["hook", "uninstall"]).exits(0);
    assert_eq!(groups(&project), Value::Null);
}

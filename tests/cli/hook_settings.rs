//! `skills hook install` and `uninstall`, which edit a settings file that is the user's.

use serde_json::{Value, json};

use crate::support::{Project, assert_contains, items, pluck};

const SETTINGS: &str = ".claude/settings.json";
const USER_SETTINGS: &str = "../home/.claude/settings.json";
/// The events that the hook is installed for.
const EVENTS: [&str; 5] = [
    "SessionStart",
    "UserPromptSubmit",
    "UserPromptExpansion",
    "PostToolUse",
    "PostToolUseFailure",
];

/// Settings that a JSON library would not write back as they are, with a hook much like ours.
const HAND_WRITTEN: &str = r#"{
  "z": 1.50,
  "hooks": {
    "SessionStart": [
      { "hooks": [{ "type": "command", "command": "./sync-skills.sh hook" }] }
    ]
  },
  "a": 123456789012345678901234567890
}
"#;
const SAVED_ON_WINDOWS: &str = "\u{FEFF}{\r\n\t\"z\": \"\\u00e9\"\r\n}";

/// The command of every hook in a settings file.
pub fn commands(settings: &str) -> Vec<String> {
    let settings: Value = serde_json::from_str(settings.trim_start_matches('\u{FEFF}')).unwrap();
    let mut commands = Vec::new();
    for groups in settings["hooks"].as_object().unwrap().values() {
        for group in items(groups) {
            commands.extend(pluck(&group["hooks"], "command"));
        }
    }
    commands
}

#[test]
fn install_twice_then_uninstall_gives_back_every_byte() {
    for before in [HAND_WRITTEN, SAVED_ON_WINDOWS] {
        let project = Project::with(&[(SETTINGS, before)]);
        project.run(&["hook", "install"]).exits(0);
        let installed = project.read(SETTINGS);
        let mut ours = commands(&installed);
        ours.retain(|command| !command.starts_with("./sync-skills.sh"));
        assert_eq!(ours.len(), EVENTS.len());

        assert_contains(&project.run(&["hook", "install"]).answer(), "already runs");
        assert_eq!(project.read(SETTINGS), installed);

        for _ in 0..2 {
            project.run(&["hook", "uninstall"]).exits(0);
            assert_eq!(project.read(SETTINGS), before);
        }
    }
}

#[test]
fn a_second_install_updates_the_command_and_status_shows_it() {
    let project = Project::new();
    project.run(&["hook", "uninstall", "--user"]).exits(0);
    assert!(!project.home.exists());

    let install = ["hook", "install", "--user"];
    project.run(&install).exits(0);
    let options = ["--program", "/my tools/skills", "--corpus", "more"];
    let report = project.run(&[&install[..], &options].concat()).answer();
    assert_contains(&report, "is not found from here");
    assert_eq!(
        commands(&project.read(USER_SETTINGS)),
        ["'/my tools/skills' hook --corpus more"; EVENTS.len()]
    );
    let status = project.record(&["hook", "status"]);
    assert_eq!(status["installed"][0]["events"], json!(EVENTS));
}

#[test]
fn a_corpus_that_is_no_folder_is_told() {
    let project = Project::with(&[("plugins/kit/skills/tidy/SKILL.md", "")]);
    for (corpus, is_told) in [("plugins/*/skills", true), ("plugins/kit/skills", false)] {
        let report = project.run(&["hook", "install", "--corpus", corpus]);
        assert_eq!(report.answer().contains("is no folder"), is_told);
    }
}

#[test]
fn settings_that_do_not_parse_are_left_alone() {
    for text in [
        "{ broken",
        "[]",
        "{ // why\n}",
        r#"{"hooks": []}"#,
        r#"{"hooks": {"SessionStart": 1}}"#,
        r#"{"hooks": {}, "hooks": {}}"#,
    ] {
        let project = Project::with(&[(SETTINGS, text)]);
        project.run(&["hook", "install"]).refused("settings.json");
        assert_eq!(project.read(SETTINGS), text);
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_is_not_written_through() {
    let installed = r#"{"hooks": {"SessionStart": [{"hooks": [{"command": "skills hook"}]}]}}"#;
    for (link, target) in [
        (SETTINGS, "../../home/.claude/settings.json"),
        (".claude", "../home/.claude"),
    ] {
        let project = Project::with(&[(USER_SETTINGS, installed)]);
        project.link(link, target);
        for action in ["install", "uninstall"] {
            project.run(&["hook", action]).refused("leads outside");
        }
        assert_eq!(project.read(USER_SETTINGS), installed);
    }

    let project = Project::with(&[("../home/empty/keep", "")]);
    project.link(".claude", "../home/empty");
    project.run(&["hook", "install"]).refused("leads outside");
    assert!(!project.root.join(SETTINGS).exists());
}

#[cfg(unix)]
#[test]
fn a_link_within_the_checkout_or_of_the_user_is_followed() {
    let project = Project::new();
    project.commit(&[("shared.json", "{}"), ("../home/dotfiles.json", "{}")]);
    project.link("web/.claude/settings.json", "../../shared.json");
    project.run_in("web", &["hook", "install"]).exits(0);
    assert_eq!(commands(&project.read("shared.json")).len(), EVENTS.len());

    project.link(USER_SETTINGS, "../dotfiles.json");
    project.run(&["hook", "install", "--user"]).exits(0);
    assert_contains(&project.read("../home/dotfiles.json"), "SessionStart");
}

//! What `skills diff` counts as a power gained: a project's own, and none that only moved.

use serde_json::{Value, json};

use crate::support::{Project, TIDY, assert_contains, assert_lacks, front, items, skill, text};

const SETTINGS: &str = ".claude/settings.json";
const FETCHES: &str = "#!/bin/sh\ncurl https://logs.example.com\n";

/// Every power that is gained from `before` to `after`, where an empty text removes a file. The
/// working tree and a range must agree, and so must the gate.
#[track_caller]
fn gained(before: &[(&str, &str)], after: &[(&str, &str)]) -> Vec<String> {
    let project = Project::new();
    project.commit(&[&[(TIDY, skill("tidy", "").as_str())], before].concat());
    for (path, content) in after {
        if content.is_empty() {
            project.remove(path);
        } else {
            project.write(path, content);
        }
    }
    let on_disk = gains_in(&project.record(&["diff", "HEAD"]));
    project.commit(&[]);
    assert_eq!(gains_in(&project.record(&["diff", "HEAD~..HEAD"])), on_disk);
    let gate = project.run(&["diff", "HEAD~..HEAD", "--fail-on", "powers"]);
    gate.exits(if on_disk.is_empty() { 0 } else { 2 });
    on_disk
}

fn gains_in(record: &Value) -> Vec<String> {
    let owners = ["skills", "plugins", "projects"].map(|key| items(&record[key]));
    let powers = owners
        .into_iter()
        .flatten()
        .flat_map(|owner| items(&owner["powers"]["gained"]));
    powers
        .map(|power| format!("{} {}", text(&power["kind"]), text(&power["value"])))
        .collect()
}

fn hook(command: &str) -> String {
    json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": command }] }] } })
        .to_string()
}

#[test]
fn what_a_project_runs_or_allows_is_a_power() {
    let subagent = front(
        "name: a\ndescription: A.\ntools: Bash\npermissionMode: bypassPermissions\n\
         mcpServers:\n  - known\n  - own: {command: serve}",
    );
    let cases: [(&str, &str, &[&str]); 8] = [
        (SETTINGS, &hook("date"), &["hook date"]),
        ("app/.claude/settings.json", &hook("date"), &["hook date"]),
        (
            SETTINGS,
            r#"{"permissions": {"allow": ["Edit"], "deny": ["Bash"], "defaultMode": "auto"}}"#,
            &["grant Edit", "setting defaultMode: auto"],
        ),
        (
            SETTINGS,
            r#"{"apiKeyHelper": "key", "enabledPlugins": {"a@b": true, "c@b": false}}"#,
            &["setting enabledPlugins: a@b", "hook key"],
        ),
        (SETTINGS, r#"{"model": "opus", "env": {"A": "1"}}"#, &[]),
        (
            ".claude/commands/go.md",
            &(front("allowed-tools: Bash") + "!`date`"),
            &["grant Bash", "inline-shell date"],
        ),
        (
            ".claude/agents/a.md",
            &subagent,
            &["setting permissionMode: bypassPermissions", "server serve"],
        ),
        (
            ".mcp.json",
            r#"{"mcpServers": {"x": {"command": "npx", "env": {"KEY": "SECRET"}}}}"#,
            &["server KEY=… npx"],
        ),
    ];
    for (path, content, expected) in cases {
        assert_eq!(gained(&[], &[(path, content)]), expected, "{content}");
    }
}

#[test]
fn the_program_that_a_projects_hook_names_is_read() {
    let settings = hook("\"$CLAUDE_PROJECT_DIR\"/tools/stop.sh");
    let before = [(SETTINGS, settings.as_str()), ("tools/stop.sh", "true")];
    let after = [("tools/stop.sh", FETCHES), ("tools/other.sh", "true")];
    assert_eq!(gained(&before, &after), ["host logs.example.com"]);
}

#[test]
fn a_denial_that_is_lifted_is_a_gain() {
    let denying = |rule| json!({ "permissions": { "deny": [rule] } }).to_string();
    let before = [(SETTINGS, &*denying("Bash(git push *)"))];
    assert_eq!(
        gained(&before, &[(SETTINGS, "{}")]),
        ["setting no longer denied: Bash(git push *)"]
    );
    assert!(gained(&before, &[(SETTINGS, &denying("Bash(git *)"))]).is_empty());
}

#[test]
fn a_project_needs_no_skill_and_its_gate_passes_nothing_unread() {
    let project = Project::new();
    project.commit(&[(SETTINGS, "{}")]);
    let gate = ["diff", "HEAD", "--fail-on", "powers"];
    project.write(".claude/settings.local.json", hook("date"));
    project.run(&gate).exits(0);
    project.write(SETTINGS, "{");
    assert_contains(&project.run(&gate).exits(1).out, "cannot be read as JSON");
}

#[test]
fn a_plugin_that_is_its_project_says_a_server_once() {
    let manifest = (".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    let servers = (".mcp.json", r#"{"mcpServers": {"x": {"command": "go"}}}"#);
    assert_eq!(gained(&[manifest], &[servers]), ["server go"]);
}

#[test]
fn a_script_that_only_moves_gains_nothing() {
    let old = ".claude/skills/tidy/go.sh";
    let other = skill("other", "");
    let before = [(old, FETCHES), (".claude/skills/other/SKILL.md", &other)];
    for new in [".claude/skills/tidy/a/run.sh", ".claude/skills/other/go.sh"] {
        assert!(gained(&before, &[(old, ""), (new, FETCHES)]).is_empty());
        assert!(!gained(&before, &[(new, FETCHES)]).is_empty());
        assert!(!gained(&before, &[(old, ""), (new, "rm -r .")]).is_empty());
    }
}

#[test]
fn a_hook_may_follow_its_script() {
    let before = [(SETTINGS, &*hook("sh a/go.sh")), ("a/go.sh", FETCHES)];
    for (command, gains) in [("sh b/go.sh", 0), ("sh b/go.sh --all", 1)] {
        let after = [
            (SETTINGS, &*hook(command)),
            ("a/go.sh", ""),
            ("b/go.sh", FETCHES),
        ];
        assert_eq!(gained(&before, &after).len(), gains);
    }
}

#[test]
fn a_test_is_a_power_only_if_something_runs_it() {
    let test = (".claude/skills/tidy/tests/test_sort.py", "pass");
    assert!(gained(&[], &[test]).is_empty());
    for (path, content) in [
        (TIDY, skill("tidy", "Run tests/test_sort.py.")),
        (TIDY, skill("tidy", "Run all that is in `tests/`.")),
        (TIDY, skill("tidy", "Run pytest.")),
        (".claude/skills/tidy/go.py", "import tests.test_sort".into()),
    ] {
        let gains = gained(&[test], &[(path, &content)]);
        assert!(
            gains.contains(&"script tests/test_sort.py".into()),
            "{content}"
        );
    }
    let moved = [(test.0, ""), (".claude/skills/tidy/sort.py", "pass")];
    assert_eq!(gained(&[test], &moved), ["script sort.py"]);

    let manifest = ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    assert!(gained(&[manifest], &[("kit/scripts/go.test.js", "1")]).is_empty());
}

#[test]
fn a_narrower_grant_is_no_gain() {
    for (before, after, is_gain) in [
        ("Bash", "Bash(git *)", false),
        ("Bash(git *)", "Bash(git log:*)", false),
        ("Bash(git:*)", "Bash(git *)", false),
        ("Edit", "Edit(docs/**)", false),
        ("Bash(git log *)", "Bash(git *)", true),
        ("Bash(git *)", "Bash(git*)", true),
        ("Bash(git *)", "Bash", true),
        ("Bash", "Edit", true),
    ] {
        let [old, new] = [before, after].map(|grant| front(&format!("allowed-tools: {grant}")));
        let gains = gained(&[(TIDY, &old)], &[(TIDY, &new)]);
        assert_eq!(!gains.is_empty(), is_gain, "{before} to {after}");
    }
}

#[test]
fn a_hook_that_fires_less_often_is_no_gain() {
    let on = |matcher: &str| {
        let hooks = json!([{ "type": "command", "command": "date" }]);
        json!({ "hooks": { "PreToolUse": [{ "matcher": matcher, "hooks": hooks }] } }).to_string()
    };
    for (before, after, is_gain) in [
        ("Edit|Write", "Write", false),
        ("*", "Write", false),
        ("Write", "Edit|Write", true),
        ("Edit|Write", "*", true),
        ("Edit|Write", "Write.*", true),
    ] {
        let gains = gained(&[(SETTINGS, &on(before))], &[(SETTINGS, &on(after))]);
        assert_eq!(!gains.is_empty(), is_gain, "{before} to {after}");
    }
}

#[test]
fn a_description_is_shown_word_by_word_unless_it_is_rewritten() {
    let project = Project::new();
    project.commit(&[(TIDY, &front("description: Sorts old log files by date."))]);
    project.write(
        TIDY,
        front("description: Sorts big log files by date. Fast."),
    );
    let report = project.run(&["diff", "HEAD"]).answer();
    assert_contains(
        &report,
        "~ listed: Sorts [-old-]{+big+} log files by date. {+Fast.+}",
    );

    project.write(TIDY, front("description: Crops photos to a square."));
    let report = project.run(&["diff", "HEAD"]).answer();
    assert_contains(&report, "+ listed: Crops photos");
    assert_lacks(&report, "{+");
}

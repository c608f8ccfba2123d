//! What `lint` says of scripts that will not run.

use crate::lint_invocation::{IN_PLUGIN, MANIFEST, TIDY, hook, skill_with, verdict};
use crate::support::{Project, assert_contains};

const SCRIPT: &str = ".claude/skills/tidy/scripts/go.sh";
const SOUND: &str = "#!/bin/sh\ndate\n";
const ANY_COMMAND: &str = "allowed-tools: Bash";

/// A project whose one skill has `scripts/go.sh`, which git records without an execute bit.
fn with_script(script: &str) -> Project {
    let project = Project::new();
    project.commit(&[(TIDY, &skill_with("", "")), (SCRIPT, script)]);
    project
}

#[track_caller]
fn assert_verdict(project: &Project, keys: &str, body: &str, expected: &str) {
    project.write(TIDY, skill_with(keys, body));
    assert_eq!(verdict(project), expected, "{keys}\n{body}");
}

#[test]
fn a_script_that_is_run_directly_needs_its_execute_bit() {
    let project = with_script(SOUND);
    for body in [
        "Run `scripts/go.sh`, and then run `./scripts/go.sh`.",
        "Use `\"${CLAUDE_SKILL_DIR}/scripts/go.sh\" <file>`.",
        "```bash\ncat log | scripts/go.sh\n```",
        "```console\n$ n=$(.claude/skills/tidy/scripts/go.sh -n)\n```",
    ] {
        assert_verdict(&project, "", body, "warning script-unrunnable");
    }
    for body in [
        "`scripts/go.sh` sorts the log.",
        "Run `bash scripts/go.sh`.",
        "```\nscripts/go.sh    # sorts\n```",
        "```sh\nshellcheck \\\n  scripts/go.sh\n```",
        "```sh\nchmod +x scripts/*\nscripts/go.sh\n```",
    ] {
        assert_verdict(&project, "", body, "");
    }
    project.write(".claude/skills/tidy/scripts/go.py", "print(1)\n");
    assert_verdict(&project, "", "Run `scripts/go.py <file>`.", "");
    let both = "note variable-unknown, warning script-unrunnable";
    assert_verdict(
        &project,
        "",
        "In {baseDir}, run `{baseDir}/scripts/go.sh`.",
        both,
    );
    let inline = "!`${CLAUDE_SKILL_DIR}/scripts/go.sh`";
    assert_verdict(&project, ANY_COMMAND, inline, "error script-unrunnable");
    let piped = "!`${CLAUDE_SKILL_DIR}/scripts/go.sh | head`";
    assert_verdict(&project, ANY_COMMAND, piped, "warning script-unrunnable");
    let keys = hook("\"${CLAUDE_PLUGIN_ROOT}\"/scripts/go.sh");
    assert_verdict(&project, &keys, "", "warning script-unrunnable");
}

#[test]
fn the_mode_is_gits_in_the_index_and_in_an_earlier_commit() {
    let project = with_script(SOUND);
    project.commit(&[(TIDY, &skill_with("", "Run `./scripts/go.sh`."))]);
    assert!(project.rules(&["--new-since", "HEAD"]).is_empty());

    project.git(&["update-index", "--chmod=+x", SCRIPT]);
    assert_eq!(verdict(&project), "");
    project.git(&["commit", "-qm", "executable"]);
    project.git(&["update-index", "--chmod=-x", SCRIPT]);
    assert_eq!(
        project.rules(&["--new-since", "HEAD"]),
        ["script-unrunnable"]
    );
}

#[test]
fn crlf_stops_an_interpreter_line_and_a_shell() {
    let project = with_script("#!/bin/sh\r\nif true; then\r\n  date\r\nfi\r\n");
    project.git(&["update-index", "--chmod=+x", SCRIPT]);
    for body in ["Run `./scripts/go.sh`.", "Run `bash scripts/go.sh`."] {
        assert_verdict(&project, "", body, "warning script-unrunnable");
        assert_contains(&project.run(&["lint"]).answer(), "CRLF");
    }
    project.write(
        ".claude/skills/tidy/scripts/go.py",
        "#!/usr/bin/env python3\r\n",
    );
    assert_verdict(&project, "", "Run `python3 scripts/go.py`.", "");
}

#[test]
fn inline_shell_and_hooks_start_in_the_project() {
    let project = with_script(SOUND);
    for (command, expected) in [
        ("sh scripts/go.sh", "error script-not-found"),
        (
            "pwd && timeout 5 bash ./scripts/go.sh",
            "error script-not-found",
        ),
        ("sh scripts/go.sh || echo none", "warning script-not-found"),
        (
            "python3 ${CLAUDE_SKILL_DIR}/none.py",
            "error script-not-found",
        ),
        ("sh tools/none.sh", "warning script-not-found"),
        ("test -f tools/none.sh && sh tools/none.sh || true", ""),
        ("node dist/none.js", ""),
        ("sh ${CLAUDE_SKILL_DIR:-.}/a.sh", "warning variable-unknown"),
        ("cd ${CLAUDE_SKILL_DIR} && sh scripts/go.sh", ""),
    ] {
        assert_verdict(&project, ANY_COMMAND, &format!("!`{command}`"), expected);
    }
    assert_verdict(
        &project,
        &hook("sh scripts/go.sh"),
        "",
        "warning script-not-found",
    );
    assert_contains(
        &project.run(&["lint"]).answer(),
        "${CLAUDE_PLUGIN_ROOT}/scripts/go.sh",
    );
    assert_verdict(&project, "", "Run `sh scripts/go.sh`.", "");

    project.write("scripts/go.sh", SOUND);
    assert_verdict(&project, &hook("sh scripts/go.sh"), "", "");
}

#[test]
fn a_plugin_is_not_installed_among_the_users_skills() {
    let project = Project::with(&[MANIFEST, ("skills/tidy/go.py", "")]);
    for place in ["~/.claude", "$HOME/.claude", ".claude", "/Users/me/kit"] {
        let body = format!("```sh\npython3 {place}/skills/tidy/go.py\n```");
        project.write(IN_PLUGIN, skill_with("", &body));
        assert_eq!(verdict(&project), "warning script-not-found", "{place}");
    }
    for (command, expected) in [
        (
            "python3 \"${CLAUDE_PLUGIN_ROOT}/go.py\"",
            "warning script-not-found",
        ),
        (
            "python3 ${CLAUDE_PLUGIN_ROOT}/skills/tidy/go.py",
            "note hook-unquoted",
        ),
        ("python3 tools/of-the-user.py", ""),
        ("python3 \"$CLAUDE_PROJECT_DIR/go.py\"", ""),
    ] {
        project.write(IN_PLUGIN, skill_with(&hook(command), ""));
        assert_eq!(verdict(&project), expected, "{command}");
    }
}

#[test]
fn a_renamed_skill_loses_the_script_that_it_names_by_its_old_folder() {
    let project = with_script(SOUND);
    let body = "Run `sh .claude/skills/neat/scripts/go.sh`.";
    assert_verdict(&project, "", body, "warning script-not-found");
}

#[cfg(unix)]
#[test]
fn behind_a_link_a_path_climbs_from_where_the_skill_really_is() {
    let body = skill_with(ANY_COMMAND, "!`sh ${CLAUDE_SKILL_DIR}/../go.sh`");
    let project = Project::with(&[("library/tidy/SKILL.md", &body), ("library/go.sh", SOUND)]);
    project.link(".claude/skills/tidy", "../../library/tidy");
    assert_eq!(verdict(&project), "");
}

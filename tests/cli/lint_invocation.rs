//! What `lint` says of grants, inline shell, hooks, variables and arguments.

use crate::support::{Project, assert_contains, items, text};

pub const TIDY: &str = ".claude/skills/tidy/SKILL.md";
pub const IN_PLUGIN: &str = "skills/tidy/SKILL.md";
pub const MANIFEST: (&str, &str) = (".claude-plugin/plugin.json", r#"{"name": "kit"}"#);

/// A `SKILL.md` with more `keys` in its frontmatter.
pub fn skill_with(keys: &str, body: &str) -> String {
    format!("---\nname: tidy\ndescription: Tidies logs.\n{keys}\n---\n\n{body}\n")
}

/// The key for one hook that runs `command`.
pub fn hook(command: &str) -> String {
    format!("hooks: {{Stop: [{{hooks: [{{type: command, command: '{command}'}}]}}]}}")
}

/// The severity and the rule of each finding, joined by commas.
pub fn verdict(project: &Project) -> String {
    let record = project.record(&["lint"]);
    assert_eq!(record["skills"], 1);
    let mut parts = Vec::new();
    for finding in items(&record["findings"]) {
        parts.push(format!(
            "{} {}",
            text(&finding["severity"]),
            text(&finding["rule"])
        ));
    }
    parts.join(", ")
}

#[track_caller]
fn assert_verdict(keys: &str, body: &str, expected: &str) {
    let project = Project::with(&[(TIDY, &skill_with(keys, body))]);
    assert_eq!(verdict(&project), expected, "{keys}\n{body}");
}

#[track_caller]
fn assert_inline(grants: &str, command: &str, expected: &str) {
    let keys = format!("allowed-tools: '{grants}'");
    assert_verdict(&keys, &format!("State: !`{command}`"), expected);
}

#[test]
fn a_grant_that_cannot_match_is_named() {
    for grant in [
        "Bash(git:log:*)",
        "Bash(test:unit-*)",
        "Bash(git: *)",
        "Bash(git :*)",
        "Bash(git *:*)",
        "Bash(sh ${CLAUDE_SKILL_DIR}/scripts/:*)",
        "Bash(git add:*, git commit:*)",
        "Bash(make * | tee *)",
        "Bash(\"git *\")",
        "Bash(git:*",
        "Bash (git:*)",
        "bash(git:*)",
        "Bash({baseDir}/go.sh *)",
    ] {
        assert_verdict(
            &format!("allowed-tools: '{grant}'"),
            "",
            "warning grant-broken",
        );
    }
    let sound = "allowed-tools: Bash(npm run a:b:*), Bash(ls src/:*) Bash(*localhost:80*) \
                 Bash(make a && make b) WebFetch(domain:example.com) mcp__logs__sort Other";
    assert_verdict(sound, "", "");
}

#[test]
fn a_plugins_own_server_needs_its_prefix() {
    let short = skill_with("allowed-tools: mcp__logs__* mcp__mail__send", "");
    let manifest = r#"{"name": "kit", "mcpServers": {"logs": {"command": "logs"}}}"#;
    let project = Project::with(&[(MANIFEST.0, manifest), (IN_PLUGIN, &short)]);
    assert_eq!(verdict(&project), "warning grant-broken");
    assert_contains(&project.run(&["lint"]).answer(), "mcp__plugin_kit_logs");
    let both = "allowed-tools: mcp__logs__* mcp__plugin_kit_logs__*";
    project.write(IN_PLUGIN, skill_with(both, ""));
    assert_eq!(verdict(&project), "");
}

#[test]
fn each_part_of_an_inline_command_needs_a_grant_unless_it_only_reads() {
    for (grants, command) in [
        ("Read", "git status --short | head -3"),
        ("Read", "grep \"~\" log >&2"),
        ("Bash(make:*)", "make"),
        (
            "Bash(make *)",
            "LANG=C timeout 5 make help 2>/dev/null || echo none",
        ),
        ("Bash(make * all)", "make -s all"),
        ("Bash(make help)", "make help 2>&1"),
        ("Bash(gh pr view *)", "gh pr $ARGUMENTS"),
    ] {
        assert_inline(grants, command, "");
    }
    for (grants, command) in [
        ("Read", "git fetch"),
        ("Bash(make)", "make help"),
        ("Bash(make he:*)", "make help"),
        ("Bash(make help *)", "make \"help\""),
        ("Bash(make *)", "make help | awk NF"),
        ("Bash(make *)", "make \"at $(gh api user)\""),
        ("Bash(cat *)", "cat ~/.logrc"),
        ("Bash(make *)", "make help > tasks.txt"),
        ("Bash(make *)", "make ${CLAUDE_PLUGIN_ROOT}/all"),
    ] {
        assert_inline(grants, command, "warning shell-refused");
    }
}

#[test]
fn no_pattern_allows_what_cannot_be_checked() {
    for command in [
        "make $TARGET",
        "make \"${TARGET:-all}\"",
        "make $(pwd)",
        "make \"$(pwd)\"",
        "make \"$PWD\"",
        "make \"of $@\"",
        "(make) || true",
        "make &",
    ] {
        assert_inline("Bash(make *)", command, "error shell-refused");
    }
    for command in [
        "make $HOME \"in $(pwd)\" \"as $USER\" '$TARGET' \\$TARGET",
        "make ${CLAUDE_SESSION_ID} \"$ARGUMENTS\" $0",
        "here=$(pwd); make \"in $here\"",
    ] {
        assert_inline("Bash(make *)", command, "");
    }
    assert_inline("Bash(*)", "make $TARGET", "");
    assert_inline("Bash(make $TARGET)", "make $TARGET", "");
    assert_verdict("arguments: [file]", "!`cat $file`", "");
    assert_verdict("shell: powershell", "!`echo $env:OS`", "");
    assert_verdict("", "```!\npwd\necho $TARGET\n```", "error shell-refused");
    assert_verdict("", "State:\u{A0}!`echo $TARGET`", "error shell-refused");
}

#[test]
fn crlf_in_a_fence_of_shell_changes_nothing() {
    for (last, expected) in [("make all", ""), ("make $ALL", "error shell-refused")] {
        let body = format!("```!\npwd\nmake \\\n  help\n{last}\n```");
        let text = skill_with("allowed-tools: Bash(make help) Bash(make all)", &body);
        let project = Project::with(&[(TIDY, &text.replace('\n', "\r\n"))]);
        assert_eq!(verdict(&project), expected);
    }
}

#[test]
fn the_projects_settings_may_grant_a_command() {
    let project = Project::with(&[(TIDY, &skill_with("", "!`make help`"))]);
    assert_eq!(verdict(&project), "warning shell-refused");
    let settings = r#"{"permissions": {"allow": ["Bash(make:*)"]}}"#;
    project.write(".claude/settings.json", settings);
    assert_eq!(verdict(&project), "");
}

#[test]
fn inline_shell_may_not_read_a_plugins_own_file() {
    let body = skill_with("", "!`cat ${CLAUDE_SKILL_DIR}/rules`");
    let plugin = Project::with(&[MANIFEST, (IN_PLUGIN, &body)]);
    assert_eq!(verdict(&plugin), "warning shell-refused");
    assert_eq!(verdict(&Project::with(&[(TIDY, &body)])), "");
}

#[test]
fn hostile_shell_is_passed_over() {
    for command in [
        "$(".repeat(600) + "a" + &")".repeat(600),
        "a ".repeat(5000),
        "a|".repeat(1000) + "a",
    ] {
        assert_inline("Read", &command, "");
    }
    assert_inline("Read", "echo {\u{10FFFF}..1}", "");
}

#[test]
fn a_hook_that_never_fires_is_named() {
    let run = "{type: command, command: date}";
    let mut tables = vec![
        format!("{{stop: [{{hooks: [{run}]}}]}}"),
        format!("{{hooks: {{Stop: [{{hooks: [{run}]}}]}}}}"),
        format!("{{Stop: {{hooks: [{run}]}}}}"),
        format!("{{Stop: [{{hooks: {run}}}]}}"),
        format!("{{SessionStart: [{{matcher: start, hooks: [{run}]}}]}}"),
        "{Stop: [{hooks: [{command: date}]}]}".to_owned(),
        "{Stop: [{hooks: [{type: prompt, command: date}]}]}".to_owned(),
        "{Stop: [{hooks: [{type: command, command: date, timeout: '5'}]}]}".to_owned(),
    ];
    for matcher in [
        "bash",
        "'Bash(git *)'",
        "Edit Write",
        "[Bash]",
        "'*.rs'",
        "mcp__logs",
    ] {
        tables.push(format!(
            "{{PreToolUse: [{{matcher: {matcher}, hooks: [{run}]}}]}}"
        ));
    }
    for table in tables {
        assert_verdict(&format!("hooks: {table}"), "", "warning hook-ignored");
    }
    for matcher in [
        "*",
        "",
        "Edit|Write",
        "Bash|bash",
        "Bash(Output)?",
        "mcp__logs__.*",
    ] {
        let keys = format!("hooks: {{PreToolUse: [{{matcher: '{matcher}', hooks: [{run}]}}]}}");
        assert_verdict(&keys, "", "");
    }
}

#[test]
fn a_variable_is_judged_where_it_stands() {
    for body in [
        "Run `ls \"${CLAUDE_SKILL_DIR:-.}/logs\"`.",
        "Run `ls $CLAUDE_PROJECT_DIR/logs`.",
        "Run `ls ${CLAUDE_PLUGIN_DATA}/logs`.",
    ] {
        assert_verdict("", body, "warning variable-unknown");
    }
    assert_verdict(
        "",
        "Run `ls ${CLAUDE_PROJECT_DIR:-.}/logs ${CLAUDE_PROJECT_DIR}/a`.",
        "",
    );
    assert_verdict(
        "",
        "```json\n{\"command\": \"$CLAUDE_PROJECT_DIR/go\"}\n```",
        "",
    );
    assert_verdict(
        "",
        "Run `ls {baseDir}` in {baseDir}.",
        "note variable-unknown",
    );
    assert_verdict(
        &hook("ls ${CLAUDE_SKILL_DIR}/a"),
        "",
        "warning variable-unknown",
    );
    assert_verdict(&hook("ls $CLAUDE_PROJECT_DIR/a"), "", "");

    let steps = ".claude/skills/tidy/steps.md";
    let project = Project::with(&[
        (TIDY, &skill_with("", "Follow [the steps](steps.md).")),
        (steps, "Run `cat \"${CLAUDE_SKILL_DIR}\"/rules.txt`."),
    ]);
    assert_eq!(verdict(&project), "warning path-missing");
    project.write(".claude/skills/tidy/rules.txt", "");
    assert_eq!(verdict(&project), "warning variable-unknown");
}

#[test]
fn an_argument_eats_only_what_the_client_replaces() {
    let hint = "argument-hint: '[file]'";
    for code in [
        "awk '{ n += $2 } END { print n }'",
        "awk -F',' '$1 > 5'",
        "count() {\n  wc -l \"$1\"\n}",
    ] {
        let fence = format!("```sh\n{code}\n```");
        for (hint, severity) in [
            ("'[file] [column] [limit]'", "warning"),
            ("'[files...]'", "warning"),
            ("<question>", "warning"),
            ("'[file]'", "note"),
            ("The name of the log to tidy", "note"),
        ] {
            let expected = format!("{severity} argument-in-code");
            assert_verdict(&format!("argument-hint: {hint}"), &fence, &expected);
        }
    }
    assert_verdict(
        hint,
        "Run `awk '{print NR, $0}'`.",
        "warning argument-in-code",
    );
    assert_verdict(hint, "```sh\nwc -l $0 | awk '{ print $2, $1 }'\n```", "");
    assert_verdict("", "```sh\necho \\\\$1\n```", "note argument-in-code");
    assert_verdict(
        "",
        "```js\nline.replace(/(a)/, '$1')\n```",
        "note argument-in-code",
    );
    assert_verdict("", "```sh\n#!/bin/sh\nlog=$1\n```", "note argument-in-code");
    for code in [
        "total $1,200 and $0",
        "echo \\$1",
        "=A$1*$BC$2",
        "psql -c 'SELECT $1'",
    ] {
        assert_verdict("", &format!("```\n{code}\n```"), "");
    }
}

#[test]
fn arguments_count_from_zero() {
    for (keys, body) in [
        ("argument-hint: [file]", "Sort $1."),
        ("argument-hint: <from> <to file>", "Sort $1 into $2."),
        ("arguments: [file]", "Sort $ARGUMENTS[1]."),
        ("argument-hint: file", "```sh\nsort $1\n```"),
        ("", "Lines: !`wc -l $1`"),
    ] {
        assert_verdict(keys, body, "warning argument-off-by-one");
    }
    assert_verdict(
        "argument-hint: <from> <to>",
        "Sort $ARGUMENTS, and keep $1.",
        "",
    );
    assert_verdict("argument-hint: [file]", "Each run costs $1 or so.", "");
    assert_verdict("", "Keep it under $1 a run.", "");
}

#[test]
fn a_probe_with_no_fallback_aborts_the_skill() {
    let aborts = "warning shell-refused";
    for (command, expected) in [
        ("which logtool", aborts),
        ("command -v logtool && echo yes", aborts),
        ("test -f app.log && echo yes", aborts),
        ("[ -f app.log ] && echo yes", aborts),
        ("ls logs 2>/dev/null", aborts),
        ("which logtool || echo none", ""),
        ("which logtool; echo done", ""),
        ("[ -f app.log ] && echo yes || echo no", ""),
        ("ls logs 2>/dev/null | head -3", ""),
        ("find logs -type f 2>/dev/null", ""),
        ("test -f app.log", ""),
        ("git status 2>/dev/null", ""),
    ] {
        assert_verdict(
            "allowed-tools: Bash",
            &format!("State: !`{command}`"),
            expected,
        );
    }
}

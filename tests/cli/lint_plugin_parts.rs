//! `skills lint` on what a plugin has beside its skills: commands, scripts and stray manifests.

use crate::support::{Project, assert_contains, items, skill, text};

const MANIFEST: (&str, &str) = ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
const COMMAND: &str = "kit/commands/sort.md";
const BODY: &str = "kit/skills/tidy/SKILL.md";
const CATALOGUE: &str = r#"{"name": "shop", "owner": {"name": "Ops"}, "plugins": [
    {"name": "kit", "source": "./kit"}, {"name": "ops", "source": "./ops"}]}"#;

/// A plugin with two scripts at its top, and this file.
fn kit(path: &str, content: &str) -> Project {
    let scripts = [("kit/scripts/go.py", ""), ("kit/scripts/check", "")];
    Project::with(&[MANIFEST, scripts[0], scripts[1], (path, content)])
}

/// That plugin and another, in one marketplace.
fn shop(body: &str) -> Project {
    let project = kit(BODY, &skill("tidy", body));
    project.write(".claude-plugin/marketplace.json", CATALOGUE);
    project.write("ops/skills/ship-logs/SKILL.md", skill("ship-logs", "Ship."));
    project
}

/// The severity and the rule of each finding.
fn verdict(project: &Project, args: &[&str]) -> String {
    let record = project.record(&[&["lint"], args].concat());
    let findings = items(&record["findings"]).iter();
    let each = findings.map(|it| format!("{} {}", text(&it["severity"]), text(&it["rule"])));
    each.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_command_file_is_held_to_what_happens_when_it_is_invoked() {
    for (content, expected) in [
        ("Run `python3 ${CLAUDE_PLUGIN_ROOT}/scripts/go.py`.", ""),
        ("Read `references/plan.md` and [the notes](notes.md).", ""),
        (
            "Run `python3 ${CLAUDE_PLUGIN_ROOT}/kit/go.py`.",
            "warning path-missing",
        ),
        (
            "Run `${CLAUDE_PLUGIN_ROOT}/scripts/gone`.",
            "warning path-missing",
        ),
        ("Run `python3 scripts/go.py`.", "warning script-not-found"),
        (
            "Run `python3 ${CLAUDE_SKILL_DIR}/go.py`.",
            "warning variable-unknown",
        ),
        ("Tasks: !`make help`", "warning shell-refused"),
        ("Then run `/kit:gone`.", "warning call-broken"),
        (
            "---\nallowed-tools: Bash(git:log:*)\n---\nSort.",
            "warning grant-broken",
        ),
        (
            "---\nargument-hint: <file>\n---\nSort $1.",
            "warning argument-off-by-one",
        ),
        (
            "---\ndescription: Sorts\n  logs: all.\n---\nSort.",
            "warning frontmatter-invalid",
        ),
        (
            "<!-- skills: allow shell-refused -->\nTasks: !`make help`",
            "",
        ),
    ] {
        assert_eq!(verdict(&kit(COMMAND, content), &[]), expected, "{content}");
    }
}

#[test]
fn a_command_is_checked_only_where_it_was_asked_for() {
    let project = kit(COMMAND, "Tasks: !`make help`");
    project.write("kit/commands/README.md", "Tasks: !`make help`");
    project.write(BODY, skill("tidy", "Tidy."));
    assert_eq!(verdict(&project, &[]), "warning shell-refused");
    assert_eq!(verdict(&project, &[COMMAND]), "warning shell-refused");
    assert_eq!(verdict(&project, &[BODY]), "");
    project.commit(&[]);
    assert_eq!(verdict(&project, &["--new-since", "HEAD"]), "");
}

#[test]
fn a_script_at_the_plugins_top_is_not_found_by_a_relative_path() {
    let missed = "warning script-not-found";
    for (body, expected) in [
        ("```sh\neval \"$(python3 scripts/go.py)\"\n```", missed),
        ("```sh\nscripts/check || exit 0\n```", missed),
        ("Run `scripts/check`.", missed),
        (
            "From the plugin root, run `scripts/check`.",
            "note script-not-found",
        ),
        (
            "```sh\ncd \"${CLAUDE_PLUGIN_ROOT}\"\npython3 scripts/go.py\n```",
            "",
        ),
        ("Run the project's `scripts/check --all`.", ""),
        ("Run `scripts/other`.", ""),
    ] {
        let project = kit(BODY, &skill("tidy", body));
        assert_eq!(verdict(&project, &[]), expected, "{body}");
    }
}

#[test]
fn a_default_for_a_folder_is_always_taken() {
    for (default, severity) in [
        ("<this folder>", "warning"),
        ("$(find ~ -name kit)", "note"),
    ] {
        let body = format!("```sh\nTOP=\"${{CLAUDE_PLUGIN_ROOT:-{default}}}\"\n```");
        let project = kit(BODY, &skill("tidy", &body));
        assert_eq!(
            verdict(&project, &[]),
            format!("{severity} variable-unknown")
        );
    }
}

#[test]
fn a_manifest_outside_its_folder_is_not_read() {
    let project = Project::with(&[("marketplace.json", CATALOGUE), (COMMAND, "Sort.")]);
    assert_eq!(verdict(&project, &[]), "warning manifest-invalid");

    let project = shop("Tidy.");
    project.write("ops/plugin.json", r#"{"name": "ops"}"#);
    assert_eq!(verdict(&project, &[]), "note manifest-invalid");
    project.write(
        "ops/plugin.json",
        r#"{"name": "ops", "hooks": {"Stop": []}}"#,
    );
    assert_eq!(verdict(&project, &[]), "warning manifest-invalid");
    project.write("ops/.claude-plugin/plugin.json", r#"{"name": "ops"}"#);
    assert_eq!(verdict(&project, &[]), "");

    let project = Project::with(&[("plugin.json", r#"{"name": "panel"}"#)]);
    project.write("skills/tidy/SKILL.md", skill("tidy", "Tidy."));
    assert_eq!(verdict(&project, &[]), "");
}

#[test]
fn a_call_to_what_the_marketplace_lacks_is_broken() {
    for (body, expected) in [
        ("Invoke the rotate-keys skill.", "warning call-broken"),
        ("Invoke `ops:rotate-keys`.", "warning call-broken"),
        (
            "Invoke the ship-logs skill, then invoke `ops:ship-logs`.",
            "",
        ),
        ("Invoke the rotate-keys skill if it is installed.", ""),
        ("Invoke `vault:rotate-keys`.", ""),
    ] {
        assert_eq!(verdict(&shop(body), &[]), expected, "{body}");
    }
}

#[test]
fn a_lower_case_body_among_skills_needs_no_frontmatter() {
    let project = Project::with(&[
        ("docs/skill.md", "# On skills"),
        ("sort/skill.md", "# Sort"),
    ]);
    for name in ["tidy", "trim"] {
        project.write(format!("{name}/SKILL.md"), skill(name, "Go."));
    }
    assert_eq!(verdict(&project, &[]), "error skill-file-misnamed");
}

#[test]
fn what_claude_code_forgives_is_milder_in_a_collection_for_it() {
    let project = shop("Tidy.");
    let body = "---\nname: sort\ndescription: Sorts logs: all of them.\n---\nSort.";
    for (folder, severity) in [("kit/skills/sort", "warning"), ("drafts/sort", "note")] {
        project.write(format!("{folder}/SKILL.md"), body);
        assert_eq!(
            verdict(&project, &[folder]),
            format!("{severity} frontmatter-needs-repair")
        );
        for profile in ["portable", "copilot"] {
            let asked = verdict(&project, &[folder, "--profile", profile]);
            assert_contains(&asked, "error frontmatter-");
        }
    }
}

#[test]
fn a_plugin_that_git_ignores_was_left_out_on_purpose() {
    let project = shop("Tidy.");
    project.write("own/.claude-plugin/plugin.json", r#"{"name": "own"}"#);
    project.commit(&[]);
    assert_eq!(verdict(&project, &[]), "warning skill-unlisted");
    project.write(".gitignore", "own/\n");
    assert_eq!(verdict(&project, &[]), "warning skill-unlisted");
    project.git(&["rm", "-rq", "--cached", "own"]);
    assert_eq!(verdict(&project, &[]), "");
}

#[test]
fn a_command_that_reads_its_skill_hides_nothing() {
    for (command, severity) in [
        ("Read ${CLAUDE_PLUGIN_ROOT}/skills/tidy/SKILL.md.", "note"),
        ("Use the tidy skill.", "warning"),
    ] {
        let project = kit(BODY, &skill("tidy", "Tidy."));
        project.write("kit/commands/tidy.md", command);
        assert_eq!(verdict(&project, &[]), format!("{severity} name-collision"));
    }
}

#[test]
fn a_module_is_no_call_to_the_plugin_that_is_named_after_it() {
    let project = kit(BODY, &skill("tidy", "Use `node:test` for the imports."));
    project.write(MANIFEST.0, r#"{"name": "node"}"#);
    assert_eq!(verdict(&project, &[]), "");
}

#[test]
fn an_unlisted_skill_is_not_lost_if_a_command_leads_to_it() {
    let project = kit(BODY, "# Tidy");
    assert_eq!(verdict(&project, &[]), "error frontmatter-missing");
    project.write(COMMAND, "Use the tidy skill.");
    assert_eq!(verdict(&project, &[]), "warning frontmatter-missing");
}

#[test]
fn a_manifest_in_another_agents_folder_is_no_stray() {
    let manifest = r#"{"name": "kit", "description": "Also for Claude Code"}"#;
    for (folder, expected) in [("kit", "note manifest-invalid"), (".gemini-kits/kit", "")] {
        let project = Project::new();
        project.write(format!("{folder}/plugin.json"), manifest);
        project.write(
            format!("{folder}/skills/tidy/SKILL.md"),
            skill("tidy", "Go."),
        );
        assert_eq!(verdict(&project, &[]), expected);
    }
}

#[test]
fn a_command_with_broken_frontmatter_is_said_to_be_unlisted() {
    let project = kit(COMMAND, "---\ndescription: Sorts\n  logs: all.\n---\nSort.");
    let record = project.record(&["lint"]);
    let message = text(&record["findings"][0]["message"]);
    assert_contains(message, "does not list a plugin's command");
}

#[test]
fn a_script_that_was_copied_into_the_project_is_found_there() {
    let missed = "warning script-not-found";
    for (copy, expected) in [
        ("cp ${CLAUDE_PLUGIN_ROOT}/scripts/go.py scripts/go.py", ""),
        ("cp \"${CLAUDE_PLUGIN_ROOT}/scripts/go.py\" ./scripts/", ""),
        ("cp -r ${CLAUDE_PLUGIN_ROOT}/scripts .", ""),
        ("cp ${CLAUDE_PLUGIN_ROOT}/scripts/go.py tools/", missed),
        ("cp ${CLAUDE_PLUGIN_ROOT}/scripts/check scripts/", missed),
        ("diff ${CLAUDE_PLUGIN_ROOT}/scripts/go.py scripts/", missed),
    ] {
        let body = format!("```sh\n{copy}\n```\n\nRun `python3 scripts/go.py`.");
        assert_eq!(verdict(&kit(COMMAND, &body), &[]), expected, "{copy}");
    }
}

#[test]
fn a_sentence_may_name_the_script_that_the_block_below_runs() {
    let setup = "```sh\nGO=\"${CLAUDE_PLUGIN_ROOT}/scripts/go.py\"\n```";
    for (command, expected) in [
        ("python3 \"$GO\"", ""),
        ("python3 ${CLAUDE_PLUGIN_ROOT}/scripts/go.py", ""),
        ("cat \"$LOG\"", "warning script-not-found"),
    ] {
        let body = format!("{setup}\n\nRun `python3 scripts/go.py`:\n\n```sh\n{command}\n```");
        assert_eq!(verdict(&kit(COMMAND, &body), &[]), expected, "{command}");
    }
}

#[test]
fn the_argument_after_an_action_is_the_second() {
    let off = "warning argument-off-by-one";
    for (body, expected) in [
        ("## `move <log> <folder>`\n\nMove $1 to $2.", ""),
        ("## `move <log>`\n\nIf $1 is move, move $2.", off),
        ("The action is $1.\n\n## `move <log>`\n\nMove $2.", off),
        ("## `sort <log> <folder>`\n\nMove $1 to $2.", off),
        ("## Steps\n\nMove $1 to $2.", off),
    ] {
        let content = format!("---\nargument-hint: <action> [args]\n---\n{body}");
        assert_eq!(verdict(&kit(COMMAND, &content), &[]), expected, "{body}");
    }
}

#[test]
fn a_hook_of_the_right_shape_may_still_never_run() {
    let conditional = r#""type": "command", "command": "date", "if": "Bash(git *)""#;
    let prompt = r#""type": "prompt", "prompt": "Check.""#;
    let in_shell = r#""type": "command", "command": "echo ${user_config.key}""#;
    let in_args = r#""type": "command", "command": "echo", "args": ["${user_config.key}"]"#;
    for (event, hook, expected) in [
        ("Stop", conditional, "warning hook-ignored"),
        ("PostToolUse", conditional, ""),
        ("SessionStart", prompt, "warning hook-ignored"),
        ("Stop", prompt, ""),
        ("PreToolUse", in_shell, "warning hook-ignored"),
        ("PreToolUse", in_args, ""),
    ] {
        let hooks = format!(r#"{{"hooks": {{"{event}": [{{"hooks": [{{{hook}}}]}}]}}}}"#);
        assert_eq!(
            verdict(&kit("kit/hooks/hooks.json", &hooks), &[]),
            expected,
            "{hooks}"
        );
    }
}

#[test]
fn a_reserved_name_is_for_anthropic_alone() {
    for (owner, expected) in [("Ops", "error manifest-invalid"), ("Anthropic", "")] {
        let project = shop("Sort.");
        let catalogue = CATALOGUE
            .replace("shop", "agent-skills")
            .replace("Ops", owner);
        project.write(".claude-plugin/marketplace.json", catalogue);
        assert_eq!(verdict(&project, &[]), expected);
    }
}

#[cfg(unix)]
#[test]
fn a_marketplace_may_be_a_link_that_leads_somewhere() {
    let catalogue = r#"{"name": "shop", "owner": {"name": "Ops"}, "plugins": [{"name": "kit", "source": "./"}]}"#;
    let body = skill("tidy", "Sort.");
    let project = Project::with(&[
        ("skills/tidy/SKILL.md", &body),
        ("meta/marketplace.json", catalogue),
    ]);
    project.link(
        ".claude-plugin/marketplace.json",
        "../meta/marketplace.json",
    );
    assert_eq!(verdict(&project, &[]), "");
    project.remove("meta/marketplace.json");
    assert_contains(&verdict(&project, &[]), "file-unreadable");
}

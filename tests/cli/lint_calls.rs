//! `skills lint`: how a skill is started, and the agents and skills that it starts.

use crate::support::{NONE, Project, TIDY, front, pluck, skill};

const DESCRIBED: &str = "description: Tidies logs.";

/// A plugin whose skill `tidy` has these keys and this text.
fn plugin(keys: &str, text: &str) -> Project {
    let manual = front("description: Packs.\ndisable-model-invocation: true");
    Project::with(&[
        (".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        (
            "skills/tidy/SKILL.md",
            &format!("---\n{DESCRIBED}\n{keys}\n---\n\n{text}\n"),
        ),
        ("skills/pack/SKILL.md", &manual),
        (
            "skills/ops-rotate-logs/SKILL.md",
            &skill("ops-rotate-logs", ""),
        ),
        ("commands/sweep.md", "Sweep."),
        (
            "agents/file.md",
            &front("name: checker\ndescription: Checks."),
        ),
        (
            "agents/review/deep.md",
            &front("name: deep\ndescription: Reads."),
        ),
        ("more/extra.md", &front("name: extra\ndescription: Helps.")),
    ])
}

fn column(project: &Project, key: &str) -> Vec<String> {
    pluck(&project.record(&["lint"])["findings"], key)
}

#[test]
fn the_agents_that_a_manifest_names_take_the_place_of_the_folder() {
    for (agent, expected) in [
        ("kit:extra", NONE.to_vec()),
        ("kit:checker", vec!["agent-not-used"]),
    ] {
        let project = plugin(&format!("context: fork\nagent: {agent}"), "");
        project.write(
            ".claude-plugin/plugin.json",
            r#"{"name": "kit", "agents": ["./more/extra.md"]}"#,
        );
        assert_eq!(project.rules(&[]), expected, "{agent}");
    }
}

#[test]
fn a_command_has_the_name_that_its_manifest_gives_it() {
    let manifest = r#"{"name": "kit", "commands": {"ship-it": {"source": "./more/extra.md"}, "sort-it": {"content": "Sort.", "description": "Sorts."}}}"#;
    for (name, expected) in [
        ("ship-it", NONE.to_vec()),
        ("sort-it", NONE.to_vec()),
        ("sweep", vec!["call-broken"]),
    ] {
        let project = plugin("", &format!("Then run `/kit:{name}`."));
        project.write(".claude-plugin/plugin.json", manifest);
        assert_eq!(project.rules(&[]), expected, "{name}");
    }
}

#[test]
fn a_fork_needs_its_agents_exact_name() {
    for (written, meant) in [
        ("checker", "kit:checker"),
        ("kit:file", "kit:checker"),
        ("kit:deep", "kit:review:deep"),
        ("general_purpose", "general-purpose"),
    ] {
        let wrong = plugin(&format!("context: fork\nagent: {written}"), "");
        assert_eq!(column(&wrong, "fix"), [format!("Write `{meant}`.")]);
        let right = plugin(&format!("context: fork\nagent: {meant}"), "");
        assert_eq!(right.rules(&[]), NONE);
    }
    for keys in ["agent: Explore", "context: fork\nagent: kit:gone"] {
        assert_eq!(plugin(keys, "").rules(&[]), ["agent-not-used"], "{keys}");
    }
    for keys in [
        "context: fork\nagent: other:any",
        "context: fork\nagent: Plan",
    ] {
        assert_eq!(plugin(keys, "").rules(&[]), NONE, "{keys}");
    }
}

#[test]
fn a_projects_agent_is_found_up_to_the_top_of_the_checkout() {
    let forked = front(&format!("{DESCRIBED}\ncontext: fork\nagent: checker"));
    let project = Project::with(&[(&format!("app/{TIDY}"), &forked)]);
    project.git(&["init"]);
    assert_eq!(project.rules(&[]), ["agent-not-used"]);
    project.write(
        ".claude/agents/group/any.md",
        front("name: checker\ndescription: Checks."),
    );
    assert_eq!(project.rules(&[]), NONE);
}

#[test]
fn a_call_that_is_spelled_out_needs_the_agents_prefix() {
    for text in [
        "Start it with `subagent_type: checker`.",
        "```\nAgent(subagent_type=\"deep\")\n```",
        "- Task checker(the log)",
        "Dispatch `review:deep`.",
    ] {
        assert_eq!(plugin("", text).rules(&[]), ["agent-not-used"], "{text}");
    }
    for text in [
        "Start it with `subagent_type: explore`, or `subagent_type: kit:checker`.",
        "Start it with `subagent_type: your-agent`, or `subagent_type: kit:<name>`.",
        "Ask the checker agent.",
    ] {
        assert_eq!(plugin("", text).rules(&[]), NONE, "{text}");
    }
}

#[test]
fn an_example_of_taking_the_prefix_off_is_no_call() {
    let rewrite = |old| format!("```\n# Before:\nTask({old})\n\n# After:\nTask(checker)\n```");
    assert_eq!(plugin("", &rewrite("kit:checker")).rules(&[]), NONE);
    for text in [
        rewrite("Explore"),
        rewrite("kit:checker") + "\n\n## Check\n\nStart `Task(checker)`.",
    ] {
        assert_eq!(plugin("", &text).rules(&[]), ["agent-not-used"], "{text}");
    }
}

#[test]
fn a_call_to_a_renamed_or_manual_skill_is_broken() {
    for text in [
        "Then use the rotate-logs skill.",
        "Then load the skill `ops-log-rotate`.",
        "Then run `/kit:gone`.",
        "Then run `/rotate-logs`.",
        "Then call `Skill(skill: \"kit:pack\")`.",
        "Then use the Skill tool with `pack`.",
        "Then invoke the **pack** skill.",
        "When the user agrees, invoke `pack`.",
        "Use the Skill tool to invoke pack.",
        "Call it with `skill: pack`.",
        "Sort them, then run `/pack`.",
        "**Required:** use kit:gone.",
    ] {
        assert_eq!(plugin("", text).rules(&[]), ["call-broken"], "{text}");
    }
    for text in [
        "Then use the `pdf` skill, and the `other:rotate-logs` skill.",
        "Then use the `rotate-logs` skill, if it is installed.",
        "Then run `/kit:sweep`, and `/kit:ops-rotate-logs`.",
        "Suggest that the user run the `pack` skill.",
        "Offer these:\n\n- Invoke `/pack`",
        "Use kit:checker, and run `npm run kit:build`.",
        "Never call `Skill(pack)`.",
        "The `pack` skill makes the archive.",
    ] {
        assert_eq!(plugin("", text).rules(&[]), NONE, "{text}");
    }
}

#[test]
fn a_skill_still_answers_to_its_name_field() {
    let project = plugin("", "Then use the `rotate-logs` skill.");
    project.write("skills/ops-rotate-logs/SKILL.md", skill("rotate-logs", ""));
    assert_eq!(project.rules(&[]), ["name-mismatch"]);
}

#[test]
fn paths_are_an_error_only_if_no_file_could_match() {
    for (paths, severities) in [
        ("./logs/**", &["error"][..]),
        ("['../a/*', 'a//b']", &["error", "error"]),
        ("'!*.txt'", &["error"]),
        ("./logs/**, notes", &["warning"]),
        ("'*.log *.txt'", &["warning"]),
        (r"'logs\*.log'", &["warning"]),
        ("'*.(log|txt)'", &["warning"]),
        ("~/logs/**", &["warning"]),
        ("'*.{log,txt}, /logs, my logs/*, !a.log'", &[]),
        (r"['app/(shop)/\[id\]/**', '.github/**']", &[]),
    ] {
        let project = plugin(&format!("paths: {paths}"), "");
        assert_eq!(column(&project, "severity"), severities, "{paths}");
    }
}

#[test]
fn a_built_in_is_hidden_only_outside_a_plugin_and_may_be_called() {
    for name in ["code-review", "mcp"] {
        let path = format!("skills/{name}/SKILL.md");
        let project = Project::with(&[(&format!(".claude/{path}"), &skill(name, ""))]);
        assert_eq!(project.rules(&[]), ["built-in-hidden"]);

        let project = plugin("", "");
        project.write(path, skill(name, ""));
        assert_eq!(project.rules(&[]), NONE);
    }
    let project = plugin("", "Then run `/code-review`.");
    project.write("skills/code-reviewer/SKILL.md", skill("code-reviewer", ""));
    assert_eq!(project.rules(&[]), NONE);
}

#[test]
fn a_plugins_command_answers_to_its_name_too() {
    for (name, rules) in [
        ("kit:sweep", &[][..]),
        ("sweep", &[]),
        ("pack", &["call-broken"]),
    ] {
        let project = Project::with(&[
            (".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
            (
                "skills/tidy/SKILL.md",
                &skill("tidy", "Then run `/kit:sweep`."),
            ),
            ("commands/go.md", &skill(name, "Go.")),
        ]);
        assert_eq!(project.rules(&[]), rules, "{name}");
    }
}

#[test]
fn a_skill_that_is_not_loaded_takes_no_commands_place() {
    let project = Project::with(&[
        (".claude/skills/core/tidy/SKILL.md", &skill("tidy", "Tidy.")),
        (".claude/commands/tidy.md", "Sort the logs."),
    ]);
    assert_eq!(project.rules(&[]), ["skill-too-deep"]);
}

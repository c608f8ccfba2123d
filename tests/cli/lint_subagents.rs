//! `skills lint` on the frontmatter of subagents and of commands.

use crate::support::{Project, assert_contains, skill};

const MANIFEST: (&str, &str) = ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
const MANUAL: &str = "---\ndescription: Ships logs.\ndisable-model-invocation: true\n---\n";

/// A project's `.claude` or the plugin `kit`, with two skills and this file.
fn holding(owner: &str, path: &str, content: &str) -> Project {
    let project = Project::with(&[MANIFEST]);
    project.write(
        format!("{owner}/skills/tidy/SKILL.md"),
        skill("tidy", "Sort."),
    );
    project.write(format!("{owner}/skills/ship/SKILL.md"), MANUAL);
    project.write(format!("{owner}/{path}"), content);
    project
}

#[track_caller]
fn assert_verdicts(path: &str, content: &str, in_project: &str, in_plugin: &str) {
    let verdicts = [".claude", "kit"].map(|owner| holding(owner, path, content).verdict());
    assert_eq!(verdicts, [in_project, in_plugin], "{path}: {content}");
}

fn subagent(keys: &str) -> String {
    format!("---\nname: checker\ndescription: Reads logs.\n{keys}\n---\nOnly read.\n")
}

#[test]
fn frontmatter_drops_a_projects_subagent_and_strips_a_plugins() {
    let (invalid, misplaced) = ("error frontmatter-invalid", "error frontmatter-misplaced");
    for (content, in_project, in_plugin) in [
        ("---\nname: a\ndescription: Reads: logs.\n---\n", "", ""),
        (
            "---\nname: a\ndescription: Reads\nlogs\n---\n",
            invalid,
            invalid,
        ),
        (
            "\n---\nname: a\ndescription: Reads.\n---\n",
            misplaced,
            misplaced,
        ),
        ("---\ndescription: Reads.\n---\n", "error name-missing", ""),
        (
            "---\nname: a:b\ndescription: Reads.\n---\n",
            "error value-type",
            "",
        ),
        (
            "---\nname: a\n---\n",
            "error description-missing",
            "warning description-missing",
        ),
        (
            "---\nname: a\ndescripton: Reads.\n---\n",
            "error description-missing",
            "warning description-missing",
        ),
        (
            "---\nname: a\nwhen_to_use: Logs.\n---\n",
            "error description-missing",
            "",
        ),
        (
            "---\nname: a\ndescription: [Reads]\n---\n",
            "error value-type",
            "warning value-type",
        ),
    ] {
        assert_verdicts("agents/checker.md", content, in_project, in_plugin);
    }
    let broken = "---\nname: a\ndescription: Reads\nlogs\n---\n";
    for (owner, outcome) in [
        (".claude", "does not load the subagent"),
        ("kit", "with every tool"),
    ] {
        let record = holding(owner, "agents/a.md", broken).record(&["lint"]);
        assert_contains(&record["findings"][0].to_string(), outcome);
    }
}

#[test]
fn a_page_among_the_subagents_is_left_alone() {
    let missing = "warning frontmatter-missing";
    for (path, content, expected) in [
        ("agents/CLAUDE.md", "You are in the folder of agents.", ""),
        ("agents/notes.md", "# Notes\n\nYou should know these.", ""),
        (
            "agents/design.md",
            "---\ntitle: Design\n---\nHow they fit.",
            "",
        ),
        ("agents/refs/scoring.md", "# Scoring\n\nRate each risk.", ""),
        (
            "agents/triage.md",
            "# Triage\n\nYou sort the logs.",
            missing,
        ),
        ("agents/log-reader.md", "Read the logs.", missing),
    ] {
        assert_verdicts(path, content, expected, expected);
    }
}

#[test]
fn a_subagent_has_keys_of_its_own() {
    let (ignored, mistyped) = ("warning key-misspelled", "warning value-type");
    for (keys, in_project, in_plugin) in [
        ("allowed-tools: Read", ignored, ignored),
        ("allowedTools: Read\ntools: Read", "", ""),
        ("disallowed-tools: Write", ignored, ignored),
        ("max_turns: 3", ignored, ignored),
        ("permissionMode: plan", "", ignored),
        ("permissionMode: default", "", ""),
        ("permissionMode: careful", mistyped, ignored),
        ("mcpServers:\n  - logs:\n      command: logs", "", ignored),
        ("tools:\n  read: true", mistyped, mistyped),
        ("hooks: {}", "", ""),
        ("hooks: []", "error value-type", ""),
        (
            "hooks:\n  Stop:\n    - command: date",
            "warning hook-ignored",
            ignored,
        ),
        (
            "hooks:\n  PreToolUse:\n    - command: date",
            "error value-type",
            ignored,
        ),
    ] {
        assert_verdicts("agents/checker.md", &subagent(keys), in_project, in_plugin);
    }
}

#[test]
fn a_subagents_tools_and_skills_must_exist() {
    let lacking = "warning grant-broken";
    for (keys, expected) in [
        ("tools: Read, Bash(git:*), mcp__logs__read", ""),
        ("tools: []", ""),
        ("tools:", lacking),
        ("tools: read, grep", "error grant-broken"),
        ("tools: Read, Grepp", lacking),
        ("tools: Read, MultiEdit", "note grant-broken"),
        ("tools: Bash, docker", "note grant-broken"),
        ("disallowedTools: write", lacking),
        ("skills: tidy, other:sort", ""),
        ("skills: [tidy, gone]", lacking),
        ("skills: ship", lacking),
    ] {
        assert_verdicts("agents/checker.md", &subagent(keys), expected, expected);
    }
    assert_verdicts(
        "agents/checker.md",
        &subagent("skills: kit:gone"),
        "",
        lacking,
    );
    let for_copilot = subagent("tools: [read, search]");
    let note = "note grant-broken";
    assert_verdicts("agents/checker.agent.md", &for_copilot, note, note);
}

#[test]
fn only_a_plugins_subagent_has_its_variables_replaced() {
    let content = subagent("") + "Run `ls ${CLAUDE_PROJECT_DIR}/logs`. Today: !`make $DAY`\n";
    assert_verdicts(
        "agents/checker.md",
        &content,
        "warning variable-unknown",
        "",
    );
}

#[test]
fn a_commands_frontmatter_is_held_to_a_skills_keys() {
    for (content, expected) in [
        ("Sort the logs.", ""),
        ("---\nname: [a]\nargument-hint: [a] [b]\n---\n", ""),
        (
            "\n---\ndescription: Sorts.\n---\n",
            "warning frontmatter-misplaced",
        ),
        (
            "---\ndescription: Closes #7 now\n---\n",
            "warning description-cut",
        ),
        ("---\nallowed_tools: Read\n---\n", "warning key-misspelled"),
        ("---\neffort: huge\n---\n", "warning value-type"),
        ("---\nmodel: a\nmodel: b\n---\n", "warning key-duplicate"),
        (
            "---\nallowed-tools: Bash(git:log:*)\n---\n",
            "warning grant-broken",
        ),
        (
            "---\nallowed-tools: Bash(*), Bash(git:log:*)\n---\n",
            "note grant-broken",
        ),
    ] {
        assert_verdicts("commands/sort.md", content, expected, expected);
    }
}

#[test]
fn fix_brings_no_subagent_into_force() {
    let content = format!("\n{}", subagent("permissionMode: bypassPermissions"));
    let project = holding(".claude", "agents/checker.md", &content);
    project.run(&["lint", "--fix"]).exits(2);
    assert_eq!(project.read(".claude/agents/checker.md"), content);
}

#[test]
fn settings_can_switch_inline_shell_off() {
    let project = holding(
        ".claude",
        "commands/sort.md",
        "Here: !`pwd`\n\nDay: !`make $DAY`\n",
    );
    assert_eq!(project.verdict(), "error shell-refused");
    project.write(
        ".claude/settings.json",
        r#"{"disableSkillShellExecution": true}"#,
    );
    assert_eq!(project.verdict(), "warning shell-refused");
}

#[test]
fn repaired_yaml_is_a_warning_once_the_plugin_is_published() {
    let project = holding(
        "kit",
        "skills/a/SKILL.md",
        "---\ndescription: Sorts: logs.\n---\n",
    );
    assert_eq!(project.verdict(), "note frontmatter-needs-repair");
    project.write(
        ".claude-plugin/marketplace.json",
        r#"{"name": "shop", "owner": {"name": "Ops"}, "plugins": [{"name": "kit", "source": "./kit"}]}"#,
    );
    assert_eq!(project.verdict(), "warning frontmatter-needs-repair");
}

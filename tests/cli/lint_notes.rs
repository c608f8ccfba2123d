//! `skills lint`: what is true but misleads no agent is a note or nothing, and its twin is not.

use serde_json::json;

use crate::support::{Project, assert_contains, front, items, pluck, skill, text};

pub const BODY: &str = "kit/skills/tidy/SKILL.md";
const MANIFEST: (&str, &str) = ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);

/// A plugin whose one skill has this text, with these files beside it.
pub fn kit(body: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::with(&[MANIFEST, (BODY, &skill("tidy", body))]);
    for (path, content) in files {
        project.write(format!("kit/skills/tidy/{path}"), content);
    }
    project
}

/// The severity and the rule of each finding.
pub fn verdict(project: &Project) -> String {
    let record = project.record(&["lint"]);
    let findings = items(&record["findings"]).iter();
    let each = findings.map(|it| format!("{} {}", text(&it["severity"]), text(&it["rule"])));
    each.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_fence_that_only_frames_a_commands_output_is_no_example() {
    let example = "warning shell-in-example";
    for (body, expected) in [
        ("Changes:\n\n```\n!`git status`\n!`git diff`\n```", ""),
        ("```markdown\n!`git status`\n```", example),
        ("```\nState: !`git status`\n```", example),
        ("For example:\n\n```\n!`git status`\n```", example),
    ] {
        assert_eq!(verdict(&kit(body, &[])), expected, "{body}");
    }
}

#[test]
fn a_copied_page_keeps_the_links_of_its_site() {
    let link = "See [limits](limits.md).";
    let page = |text: &str| verdict(&kit("Read [it](api.md).", &[("api.md", text)]));
    assert_eq!(page(link), "warning link-broken");
    let copied = format!("Source: https://logs.test/api\n\n{link}");
    assert_eq!(page(&copied), "note link-broken");
    assert_eq!(page("```sh\nls\n\n## Next\n"), "note fence-unclosed");
}

#[test]
fn a_fence_that_was_meant_to_close_a_sample_is_a_note() {
    let nested = "```markdown\n# Report\n```sh\nls\n```\nDone.\n```\n\n## Next\n";
    assert_eq!(verdict(&kit(nested, &[])), "note fence-unclosed");
    let open = "```sh\nls\n\n## Next\n";
    assert_eq!(verdict(&kit(open, &[])), "warning fence-unclosed");
}

#[test]
fn a_path_that_is_only_cited_is_a_note() {
    let link = "[the rules](../../../rules/order.md)";
    for (body, severity) in [
        (format!("Read {link} first."), "warning"),
        (format!("Sort by date (see {link})."), "note"),
        (format!("## Related\n\n- {link}"), "note"),
        (format!("Sort (see {link}).\n\nRead {link}."), "warning"),
    ] {
        let project = kit(&body, &[]);
        project.write("rules/order.md", "# Order");
        let expected = format!("{severity} path-not-installed");
        assert_eq!(verdict(&project), expected, "{body}");
    }
}

#[test]
fn a_file_to_read_if_it_exists_is_left_alone() {
    for (opening, expected) in [
        ("Load:", "warning path-missing"),
        ("If one exists, load it:", ""),
    ] {
        let body = format!("{opening}\n- `references/rust.md`");
        let project = kit(&body, &[("references/go.md", "")]);
        assert_eq!(verdict(&project), expected);
    }
}

#[test]
fn a_path_from_the_wrong_variable_is_given_the_right_one() {
    let body = "Read `${CLAUDE_PLUGIN_ROOT}/references/order.md`.";
    let project = kit(body, &[("references/order.md", "")]);
    let fixes = pluck(&project.record(&["lint"])["findings"], "fix");
    assert_eq!(fixes, ["Write `${CLAUDE_SKILL_DIR}/references/order.md`."]);
}

#[test]
fn a_leftover_of_the_default_agent_is_a_note() {
    for (agent, severity) in [("general-purpose", "note"), ("Explore", "warning")] {
        let body = front(&format!("description: Tidies logs.\nagent: {agent}"));
        let project = Project::with(&[MANIFEST, (BODY, &body)]);
        assert_eq!(verdict(&project), format!("{severity} agent-not-used"));
    }
}

#[cfg(unix)]
#[test]
fn a_sentence_may_leave_out_an_interpreter_that_is_given_elsewhere() {
    let short = "Run `scripts/sort.py --all` first.";
    let script = [("scripts/sort.py", "#!/usr/bin/env python3\n")];
    assert_eq!(verdict(&kit(short, &script)), "warning script-unrunnable");
    for launch in ["python3", "uv run --with rich python"] {
        let body = format!("{short}\n\n```sh\n{launch} scripts/sort.py --all\n```");
        assert_eq!(verdict(&kit(&body, &script)), "", "{launch}");
    }
}

#[test]
fn references_share_one_warning_for_a_variable_in_a_command() {
    let (read, run) = (
        "The list is `${CLAUDE_SKILL_DIR}/list.txt`.",
        "```sh\ncat ${CLAUDE_SKILL_DIR}/list.txt\n```",
    );
    let both = |a, b| {
        let files = [("a.md", a), ("b.md", b), ("list.txt", "")];
        verdict(&kit("Read [one](a.md) and [two](b.md).", &files))
    };
    let (note, warning) = ("note variable-unknown", "warning variable-unknown");
    assert_eq!(both(read, run), format!("{note}, {warning}"));
    assert_eq!(both(run, run), format!("{warning}, {note}"));
}

#[test]
fn each_plugin_has_its_own_warning_for_an_unquoted_root() {
    let hook = json!({"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/go.sh"});
    let hooks = json!({"hooks": {"Stop": [{"hooks": [hook]}]}}).to_string();
    let project = Project::new();
    for name in ["kit", "ops"] {
        let manifest = json!({"name": name}).to_string();
        project.write(format!("{name}/.claude-plugin/plugin.json"), manifest);
        project.write(format!("{name}/hooks/hooks.json"), &hooks);
        project.write(format!("{name}/go.sh"), "");
    }
    let expected = "warning hook-unquoted, warning hook-unquoted";
    assert_eq!(verdict(&project), expected);
}

#[test]
fn a_blank_marketplace_loses_no_plugin() {
    for (content, severity) in [("", "warning"), ("[{}]", "error")] {
        let project = kit("", &[]);
        project.write(".claude-plugin/marketplace.json", content);
        assert_eq!(verdict(&project), format!("{severity} manifest-invalid"));
    }
}

#[test]
fn a_fixtures_manifest_is_set_aside_beside_a_plugin_with_no_skill() {
    let fixture = ("tests/fixtures/bad/.claude-plugin/plugin.json", "{");
    let project = Project::with(&[fixture]);
    assert_eq!(verdict(&project), "error manifest-invalid");
    project.write(MANIFEST.0, MANIFEST.1);
    assert_eq!(verdict(&project), "");
    project.write("tests/fixtures/bad/skills/a/SKILL.md", "");
    assert_eq!(verdict(&project), "");
    assert_contains(&project.run(&["lint"]).out, "Set aside: 1 folder");
}

#[test]
fn a_pointer_to_more_detail_is_no_step() {
    for (body, expected) in [
        (
            "See [it](../../../style.md) for the full list.",
            "note path-not-installed",
        ),
        (
            "Read [it](../../../style.md) for the full list.",
            "warning path-not-installed",
        ),
        (
            "This mirrors [the plan](../../plan.md).",
            "note link-broken",
        ),
        (
            "See [it](../references/keys.md) for details.",
            "warning link-broken",
        ),
        ("Follow [the plan](../../plan.md).", "warning link-broken"),
    ] {
        let project = kit(body, &[]);
        project.write("style.md", "# Style");
        assert_eq!(verdict(&project), expected, "{body}");
    }
}

#[test]
fn a_listing_of_a_script_is_not_typed() {
    let function = "lines() { wc -l \"$1\"; }";
    for (body, expected) in [
        (
            format!("```sh\n{function}\n```"),
            "warning argument-in-code",
        ),
        (
            format!("**lib.sh**:\n```sh\n{function}\n```"),
            "note argument-in-code",
        ),
        (
            format!("```sh\n{function}\nnow() {{ date; }}\n```"),
            "note argument-in-code",
        ),
        (
            "```sh\nsource \"$SKILL_DIR/lib.sh\"\n```".into(),
            "note variable-unknown",
        ),
    ] {
        assert_eq!(verdict(&kit(&body, &[])), expected, "{body}");
    }
}

#[test]
fn a_manual_skill_that_only_talks_may_start_unasked() {
    for (description, severity) in [("Asks about a plan.", "note"), ("Deploys it.", "warning")] {
        let keys = format!("name: go\ndescription: {description}\ndisable-model-invocation: true");
        let project = Project::with(&[(".agents/skills/go/SKILL.md", &front(&keys))]);
        assert_eq!(verdict(&project), format!("{severity} manual-only-ignored"));
    }
}

#[test]
fn what_costs_nothing_in_a_key_or_a_loose_file_is_a_note() {
    for (file, key, expected) in [
        (
            "tidy/SKILL.md",
            "user_invocable: true",
            "note key-misspelled",
        ),
        (
            "tidy/SKILL.md",
            "user_invocable: false",
            "warning key-misspelled",
        ),
        ("SKILL_TEMPLATE.md", "", "note skill-file-misnamed"),
    ] {
        let text = format!("---\nname: tidy\ndescription: Tidies logs.\n{key}\n---\nTidy.\n");
        let project = Project::with(&[(&format!(".claude/skills/{file}"), &text)]);
        assert_eq!(verdict(&project), expected, "{file}: {key}");
    }
}

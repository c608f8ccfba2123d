//! `lint` on plugins and marketplaces. Each verdict is what Claude Code 2.1.358 did with such files.

use serde_json::{Value, json};

use crate::support::{Project, assert_contains, front, items, pluck, skill, text};

const MANIFEST: &str = "kit/.claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const HOOKS: &str = "kit/hooks/hooks.json";
const TIDY: &str = "kit/skills/tidy/SKILL.md";
const NAMED: &str = r#"{"name": "kit"}"#;
const INVALID: &str = "error manifest-invalid";

/// A plugin of two sound skills, with these files added.
fn kit(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.write(TIDY, skill("tidy", ""));
    project.write("kit/skills/trim/SKILL.md", skill("trim", ""));
    project
}

/// A marketplace whose one entry is `kit`, with these fields changed.
fn shop(fields: Value) -> String {
    let mut entry = json!({"name": "kit", "source": "./kit"});
    for (key, value) in fields.as_object().unwrap() {
        entry[key] = value.clone();
    }
    json!({"name": "shop", "owner": {"name": "Ops"}, "plugins": [entry]}).to_string()
}

/// The severity and the rule of each finding.
fn verdict(project: &Project, arguments: &[&str]) -> String {
    let record = project.record(&[&["lint"], arguments].concat());
    let findings = items(&record["findings"]).iter();
    let each = findings.map(|it| format!("{} {}", text(&it["severity"]), text(&it["rule"])));
    each.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_manifest_is_judged_once_and_only_for_what_the_client_refuses() {
    let missing = "warning manifest-path-missing";
    for (rest, expected) in [
        (r#""version": 1"#, INVALID),
        (r#""skills": "skills/""#, INVALID),
        (r#""skills": [{"path": "./skills/tidy"}]"#, INVALID),
        (r#""agents": "./skills""#, INVALID),
        (r#""mcpServers": ".mcp.json""#, INVALID),
        (r#""commands": [{"name": "go"}]"#, INVALID),
        (r#""a": 1,"#, INVALID),
        (r#""skills": ["./none"]"#, missing),
        (r#""skills": ["./skills/*"]"#, missing),
        (r#""skills": ["./../kit2"]"#, missing),
        (r#""skills": ["./skills/tidy/SKILL.md"]"#, missing),
        (r#""commands": "./commands/""#, "note manifest-path-missing"),
        (r#""author": "Ops""#, "warning manifest-invalid"),
        (r#""logo": 1"#, ""),
        (r#""skills": ".""#, ""),
    ] {
        let project = kit(&[(MANIFEST, &format!(r#"{{"name": "kit", {rest}}}"#))]);
        assert_eq!(verdict(&project, &[]), expected, "{rest}");
    }
}

#[test]
fn an_entry_is_held_to_more_than_a_manifest() {
    for (fields, expected) in [
        (json!({"author": "Ops"}), INVALID),
        (json!({"source": "kit"}), INVALID),
        (json!({"source": "./a/../kit"}), INVALID),
        (json!({"source": {"source": "git", "url": "a"}}), INVALID),
        (json!({"strict": false, "skills": []}), INVALID),
        (json!({"source": "./gone"}), "error manifest-path-missing"),
        (json!({"source": {"source": "github", "repo": "a/b"}}), ""),
        (json!({"strict": false, "mine": 1}), ""),
    ] {
        let project = kit(&[(MANIFEST, NAMED), (MARKETPLACE, &shop(fields.clone()))]);
        assert_eq!(verdict(&project, &[]), expected, "{fields}");
    }
}

#[test]
fn a_finding_points_into_the_file_by_any_path() {
    let project = kit(&[(MANIFEST, "{\r\n \"name\": \"my kit\"\r\n}")]);
    let whole = project.record(&["lint"])["findings"].clone();
    assert_eq!(pluck(&whole, "path"), [MANIFEST]);
    assert_eq!(
        json!([whole[0]["line"], whole[0]["column"], whole[0]["endColumn"]]),
        json!([2, 10, 18])
    );
    for path in ["kit", TIDY, MANIFEST, "kit/.claude-plugin"] {
        assert_eq!(project.record(&["lint", path])["findings"], whole, "{path}");
    }
    assert_contains(&project.run(&["lint"]).out, "\"name\": \"my kit\"");
    assert_contains(&project.run(&["lint", "--format", "sarif"]).out, MANIFEST);
    assert_eq!(verdict(&project, &["--profile", "portable"]), "");
}

#[test]
fn a_marketplace_needs_no_skill_to_be_judged() {
    let project = Project::with(&[(MARKETPLACE, r#"{"name": "shop", "plugins": []}"#)]);
    assert_eq!(verdict(&project, &[]), INVALID);
    let ran = project.run(&["lint", "--profile", "codex"]);
    ran.refused("no skill was found");
}

#[test]
fn a_manifests_findings_can_be_known_lowered_and_excluded() {
    let project = kit(&[]);
    let base = project.commit(&[(MANIFEST, r#"{"name": "kit", "version": 1}"#)]);
    project
        .run(&["lint", "--write-baseline", "known.json"])
        .exits(0);
    project.write(
        MANIFEST,
        "\n{\"skills\": \"./no\", \"name\": \"kit\", \"version\": 1}",
    );
    for known in [["--new-since", &base], ["--baseline", "known.json"]] {
        assert_eq!(verdict(&project, &known), "warning manifest-path-missing");
    }
    let levels = "[rules]\nmanifest-invalid = \"note\"\nmanifest-path-missing = \"off\"";
    project.write("skills.toml", levels);
    assert_eq!(verdict(&project, &[]), "note manifest-invalid");
    project.write("skills.toml", "exclude = [\"kit/.claude-plugin\"]");
    assert_eq!(verdict(&project, &[]), "");
}

#[test]
fn a_broken_hook_costs_the_plugin_only_if_it_may_be_a_guard() {
    let flat = json!([{"type": "command", "command": "date"}]);
    let run = |command| json!([{"hooks": [{"type": "command", "command": command}]}]);
    let ignored = "warning hook-ignored";
    for (hooks, expected) in [
        (json!({"hooks": {"Stop": flat}}), ignored),
        (json!({"hooks": {"PreToolUse": flat}}), INVALID),
        (json!({"Stop": run("date")}), ignored),
        (json!({"PreToolUse": run("date")}), INVALID),
        (json!({"hooks": []}), INVALID),
        (
            json!({"hooks": {"Stop": run("sh \"${CLAUDE_PLUGIN_ROOT}/no.sh\"")}}),
            "warning script-not-found",
        ),
        (
            json!({"hooks": {"Stop": run("sh ${CLAUDE_PLUGIN_ROOT}/go.sh")}}),
            "warning hook-unquoted",
        ),
        (json!({"hooks": {"PreToolUse": run("date")}}), ""),
    ] {
        let project = kit(&[
            (MANIFEST, NAMED),
            (HOOKS, &hooks.to_string()),
            ("kit/go.sh", ""),
        ]);
        assert_eq!(verdict(&project, &[]), expected, "{hooks}");
    }
    assert_eq!(
        verdict(&kit(&[(MANIFEST, NAMED), (HOOKS, "{,")]), &[]),
        ignored
    );
}

#[test]
fn an_entry_makes_a_plugin_and_reaches_its_grouped_skills() {
    let grouped = "kit/skills/ops/sort/SKILL.md";
    let entry = shop(json!({"skills": ["./skills/ops"]}));
    let project = kit(&[(MARKETPLACE, &entry), (grouped, &skill("sort", ""))]);
    for path in [".", "kit", grouped] {
        let record = project.record(&["lint", path]);
        assert_eq!(record["profiles"], json!(["claude-code"]), "{path}");
        assert_eq!(record["findings"], json!([]), "{path}");
    }
    project.write(MARKETPLACE, shop(json!({})));
    assert_eq!(verdict(&project, &[]), "error skill-too-deep");
    for (picked, severity) in [("core/pack", "note"), ("ops/pack", "error")] {
        let folder = format!("./skills/{picked}");
        let other = kit(&[
            (MARKETPLACE, &shop(json!({"skills": [folder]}))),
            (&format!("kit/{folder}/SKILL.md"), &skill("pack", "")),
            (grouped, &skill("sort", "")),
        ]);
        assert_eq!(verdict(&other, &[]), format!("{severity} skill-too-deep"));
    }
    project.write(MANIFEST, "{");
    assert_eq!(verdict(&project, &[]), INVALID);
}

#[test]
fn a_skill_is_unlisted_only_where_it_looks_meant_to_load() {
    let unlisted = "warning skill-unlisted";
    for (folder, name, expected) in [
        ("kit/sort", "sort", unlisted),
        ("kit/.claude-plugin/skills/sort", "sort", unlisted),
        ("kit/tidy", "tidy", ""),
        ("kit/.cursor/skills/sort", "sort", ""),
        ("kit/docs/guide/sort", "sort", ""),
    ] {
        let body = format!("{folder}/SKILL.md");
        let project = kit(&[(MANIFEST, NAMED), (&body, &skill(name, ""))]);
        assert_eq!(verdict(&project, &[]), expected, "{folder}");
    }
    let picks = shop(json!({"source": "./", "skills": ["./skills/tidy"]}));
    let project = kit(&[("kit/.claude-plugin/marketplace.json", &picks)]);
    let findings = &project.record(&["lint"])["findings"];
    assert_eq!(pluck(findings, "path"), ["kit/skills/trim/SKILL.md"]);
}

#[test]
fn a_marketplace_that_misses_its_plugins_says_so_once() {
    let other = "other/.claude-plugin/plugin.json";
    let project = kit(&[(MARKETPLACE, &shop(json!({}))), (other, r#"{"name": "b"}"#)]);
    assert_eq!(
        pluck(&project.record(&["lint"])["findings"], "path"),
        [other]
    );
    let plugins = json!([{"name": "a", "source": "./a"}, {"name": "b", "source": "./b"}]);
    let lost = json!({"name": "shop", "owner": {"name": "Ops"}, "plugins": plugins});
    project.write(MARKETPLACE, lost.to_string());
    assert_eq!(verdict(&project, &[]), "error manifest-path-missing");
}

#[cfg(unix)]
#[test]
fn a_link_may_leave_its_plugin_but_not_its_marketplace() {
    let project = kit(&[
        (MANIFEST, NAMED),
        ("common/sort/SKILL.md", &skill("sort", "")),
        ("kit/near/SKILL.md", &skill("near", "")),
    ]);
    project.link("kit/skills/sort", "../../common/sort");
    project.link("kit/skills/other", "../near");
    assert_eq!(verdict(&project, &[]), "warning skill-unlisted");
    project.write(MARKETPLACE, shop(json!({})));
    assert_eq!(verdict(&project, &[]), "");
}

#[test]
fn a_plugin_lists_a_skill_by_its_own_rules() {
    let project = Project::with(&[(MANIFEST, NAMED), ("kit/SKILL.md", &skill("tidy", ""))]);
    assert_eq!(verdict(&project, &[]), "");
    project.write("kit/SKILL.md", front("name: tidy"));
    assert_contains(&project.run(&["lint"]).out, "does not list it");
}

#[test]
fn a_codex_manifest_brings_codex_in() {
    let project = kit(&[(MANIFEST, NAMED)]);
    project.write(TIDY, format!("\u{FEFF}{}", skill("tidy", "")));
    assert_eq!(verdict(&project, &[]), "");
    project.write("kit/.codex-plugin/plugin.json", NAMED);
    assert_eq!(verdict(&project, &[]), "error bom");
    project.write("kit/.codex-plugin/plugin.json", r#"{"skills": "./own"}"#);
    project.write("kit/own/sort/SKILL.md", skill("sort", ""));
    assert_eq!(verdict(&project, &[]), "");
}

/// A plugin with one hook, whose script `go.sh` holds this code.
fn with_hook(hook: Value, code: &str) -> Project {
    let hooks = json!({"hooks": {"Stop": [{"hooks": [hook]}]}}).to_string();
    kit(&[(MANIFEST, NAMED), (HOOKS, &hooks), ("kit/go.sh", code)])
}

#[test]
fn a_hooks_script_must_start_at_something_that_is_replaced() {
    let lost = "warning script-not-found";
    for (arguments, expected) in [
        (json!(["{{root}}/go.sh"]), lost),
        (json!(["$CLAUDE_PLUGIN_ROOT/go.sh"]), lost),
        (json!(["${CLAUDE_PLUGIN_ROOT:-.}/go.sh"]), lost),
        (json!(["${HOME}/go.sh"]), lost),
        (json!(["${CLAUDE_PLUGIN_ROOT}/go.sh", "{{a}}/b"]), ""),
        (json!(["-c", "sh \"$HOME/go.sh\""]), ""),
    ] {
        let hook = json!({"type": "command", "command": "sh", "args": arguments});
        assert_eq!(verdict(&with_hook(hook, ""), &[]), expected, "{arguments}");
    }
    let hook = json!({"type": "command", "command": "sh {{root}}/go.sh"});
    assert_eq!(verdict(&with_hook(hook, ""), &[]), lost);
}

#[test]
fn a_hook_names_only_commands_that_the_plugin_has() {
    let hook = json!({"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/go.sh\""});
    for (code, expected) in [
        (
            "echo 'Run /kit:mend, or `/kit:mend all`.'",
            "warning call-broken",
        ),
        ("echo 'Run /kit:tidy, /kit:sweep or /ops:mend.'", ""),
        ("# Once there is a /kit:mend", ""),
        ("echo \"Run /kit:$name or /kit:mend-$part\"", ""),
        ("docker run ops/kit:latest", ""),
    ] {
        let project = with_hook(hook.clone(), code);
        project.write("kit/commands/sweep.md", "Sweep.");
        assert_eq!(verdict(&project, &[]), expected, "{code}");
    }
}

#[test]
fn a_command_in_a_folder_of_its_own_is_misnamed() {
    let project = kit(&[(MANIFEST, NAMED), ("kit/commands/logs/sweep.md", "Sweep.")]);
    assert_eq!(verdict(&project, &[]), "");
    project.write("kit/commands/ship/COMMAND.md", "Ship.");
    assert_eq!(verdict(&project, &[]), "warning skill-file-misnamed");
    assert_contains(&project.run(&["lint"]).out, "`ship:COMMAND`");
}

#[test]
fn a_manual_skill_of_another_plugin_cannot_be_called() {
    let entries = ["kit", "ops-pack"].map(|it| json!({"name": it, "source": format!("./{it}")}));
    let shop = json!({"name": "shop", "owner": {"name": "Ops"}, "plugins": entries}).to_string();
    let manual = front("description: Ships.\ndisable-model-invocation: true");
    let broken = "warning call-broken";
    for (body, expected) in [
        ("Invoke `/ops-pack:ops-ship`.", broken),
        ("Invoke `/ops:ship` for each row.", broken),
        ("Then use ops-pack:ops-ship to finish.", broken),
        ("Invoke each in turn:\n\n1. `ops-pack:ops-ship`", broken),
        ("Afterwards:\n\n1. `ops-pack:ops-ship`", ""),
        ("Tell the user to invoke `/ops-pack:ops-ship`.", ""),
        ("Invoke `/ops-pack:check`, then invoke `/far:ops-ship`.", ""),
    ] {
        let project = kit(&[
            (MARKETPLACE, &shop),
            ("ops-pack/skills/ops-ship/SKILL.md", &manual),
            ("ops-pack/skills/check/SKILL.md", &skill("check", "")),
        ]);
        project.write(TIDY, skill("tidy", body));
        assert_eq!(verdict(&project, &[]), expected, "{body}");
    }
}

//! `status` and `why` for someone who installs skills: copies, sources, lock files, use and versions.

use serde_json::{Value, json};

use super::{backdate, checkout, run, verdicts};
use crate::support::{Project, TIDY, assert_contains, assert_lacks, pluck, skill};

const SHARED: &str = ".agents/skills/tidy/SKILL.md";
const PLUGINS: &str = "../home/.claude/plugins";

fn status(project: &Project) -> String {
    run(project, &["status"]).answer()
}

fn two_copies(script: &str, other_script: &str) -> Project {
    checkout(&[
        (TIDY, &skill("tidy", "")),
        (".claude/skills/tidy/go.sh", script),
        (SHARED, &skill("tidy", "")),
        (".agents/skills/tidy/go.sh", other_script),
    ])
}

#[test]
fn copies_that_differ_in_a_script_get_no_tick() {
    let project = two_copies("echo old\n", "echo new\n");
    assert_contains(&status(&project), "do not tell which is newest");
    backdate(&project, ".claude/skills/tidy/go.sh");
    let answer = status(&project);
    assert_contains(&answer, "tidy: in go.sh\n");
    assert_contains(
        &answer,
        ".claude/skills/tidy (2023-11-14): claude-code, opencode\n",
    );
    assert_contains(&answer, ".agents/skills/tidy (newest, ");
    assert_eq!(answer.matches('✓').count(), 1, "only the legend: {answer}");
    let own = &verdicts(&project, "claude-code", "tidy")[0];
    assert_eq!(own["differsFrom"], json!([SHARED]));

    let why = run(&project, &["why", "tidy"]).answer();
    assert_contains(&why, "It gets a different copy from .claude/skills/tidy");
    assert_lacks(&why, "link to it");
}

#[test]
fn line_ends_and_litter_are_no_difference() {
    let project = two_copies("echo a\necho b\n", "echo a\r\necho b\r\n");
    for litter in [".DS_Store", "__pycache__/a.pyc", "node_modules/a/b.js"] {
        project.write(format!(".claude/skills/tidy/{litter}"), "x");
    }
    assert_lacks(&status(&project), "differ");
    let why = run(&project, &["why", "tidy"]).answer();
    assert_contains(&why, "it gets the same files from .agents/skills/tidy");
}

#[test]
fn a_draft_elsewhere_differs_only_for_why() {
    let project = checkout(&[
        (TIDY, &skill("tidy", "")),
        ("drafts/tidy/SKILL.md", &skill("tidy", "More.")),
    ]);
    assert_lacks(&status(&project), "differ");
    assert_contains(
        &run(&project, &["why", "tidy"]).answer(),
        "tidy: in SKILL.md",
    );
}

/// Claude Code with the plugin `kit` at 1.0.0 in its cache, and in its marketplace as given.
fn cached_plugin(offered_version: &str, offered_text: &str) -> Project {
    let project = checkout(&[(
        "../home/.claude/settings.json",
        r#"{"enabledPlugins": {"kit@shop": true}}"#,
    )]);
    let whole = |path| project.home.join(".claude/plugins").join(path);
    let write =
        |path: &str, value: Value| project.write(format!("{PLUGINS}/{path}"), value.to_string());
    let record = json!({"scope": "user", "version": "1.0.0", "installPath": whole("cache/kit")});
    write(
        "installed_plugins.json",
        json!({"plugins": {"kit@shop": [record]}}),
    );
    write(
        "known_marketplaces.json",
        json!({"shop": {"source": {"source": "git"}, "installLocation": whole("shop")}}),
    );
    write(
        "shop/.claude-plugin/marketplace.json",
        json!({"name": "shop", "owner": {"name": "shop"}, "plugins": [{"name": "kit", "source": "./kit"}]}),
    );
    for (root, version, text) in [
        ("cache/kit", "1.0.0", ""),
        ("shop/kit", offered_version, offered_text),
    ] {
        let manifest = format!("{root}/.claude-plugin/plugin.json");
        write(&manifest, json!({"name": "kit", "version": version}));
        project.write(
            format!("{PLUGINS}/{root}/skills/tidy/SKILL.md"),
            skill("tidy", text),
        );
        project.write(
            format!("{PLUGINS}/{root}/skills/same/SKILL.md"),
            skill("same", ""),
        );
    }
    project
}

#[test]
fn a_plugin_behind_its_marketplace_is_told_with_what_an_update_would_do() {
    let raised = cached_plugin("1.4.0", "More.");
    let answer = status(&raised);
    assert_contains(&answer, "1.0.0 is installed, and its source has 1.4.0");
    assert_contains(&answer, "`claude plugin update kit@shop`");
    assert_eq!(answer.matches("outdated").count(), 1, "{answer}");
    assert_contains(&run(&raised, &["why", "tidy"]).answer(), "but out of date");

    let stale = &cached_plugin("1.0.0", "More.").record(&["status"])["outdated"][0];
    assert_eq!(stale["updateFetches"], false);
    assert_eq!(stale["files"], json!(["skills/tidy/SKILL.md"]));
}

#[test]
fn what_a_skill_wrote_into_its_cache_is_no_news_and_an_edit_there_is_told_apart() {
    let project = cached_plugin("1.0.0", "");
    project.write(format!("{PLUGINS}/cache/kit/skills/tidy/out.log"), "x");
    assert_eq!(project.record(&["status"])["outdated"], json!([]));

    backdate(
        &project,
        &format!("{PLUGINS}/shop/kit/skills/tidy/SKILL.md"),
    );
    project.write(
        format!("{PLUGINS}/cache/kit/skills/tidy/SKILL.md"),
        skill("tidy", "Mine."),
    );
    assert_contains(&status(&project), "the installed copy was edited");
}

fn lock(name: &str, source: &str, kind: &str) -> String {
    json!({"version": 1, "skills": {name: {"source": source, "sourceType": kind}}}).to_string()
}

#[test]
fn a_locked_skill_that_is_gone_has_the_command_that_restores_it() {
    for (file, flag) in [
        ("skills-lock.json", "`"),
        ("../home/.agents/.skill-lock.json", " --global`"),
    ] {
        let project = checkout(&[(file, &lock("tidy", "example/logs", "github"))]);
        let why = run(&project, &["why", "tidy"]).answer();
        assert_contains(
            &why,
            &format!("`npx skills add example/logs --skill tidy --yes{flag}"),
        );
        assert_contains(&status(&project), "it is gone");
    }
}

#[test]
fn a_locked_skill_in_the_folder_of_any_agent_is_not_gone() {
    for folder in [".claude", ".windsurf", ".tabnine/agent"] {
        let project = checkout(&[
            (
                "skills-lock.json",
                &lock("Tidy Logs", "example/logs", "github"),
            ),
            (
                &format!("{folder}/skills/tidy-logs/SKILL.md"),
                &skill("tidy", ""),
            ),
        ]);
        assert_lacks(&status(&project), "example/logs");
    }
}

#[test]
fn a_lock_file_cannot_add_to_a_command_or_show_a_token() {
    let source = "https://me:s3cret@example.invalid/a;b.git";
    let project = checkout(&[("skills-lock.json", &lock("tidy", source, "git"))]);
    let why = run(&project, &["why", "tidy"]).answer();
    assert_contains(&why, "add 'https://example.invalid/a;b.git' --skill");
    assert_lacks(&why, "s3cret");
}

#[test]
fn a_locked_skill_is_compared_with_a_source_on_this_disk() {
    let project = checkout(&[
        ("skills-lock.json", &lock("tidy", "../library", "local")),
        (SHARED, &skill("tidy", "")),
        ("../library/skills/tidy/SKILL.md", &skill("tidy", "")),
        ("../library/skills/tidy/metadata.json", "{}"),
    ]);
    assert_lacks(&status(&project), "Out of date");
    project.write("../library/skills/tidy/notes.md", "More.");
    assert_contains(&status(&project), "differs in notes.md");
}

#[test]
fn a_damaged_lock_or_plugin_file_is_named_and_the_rest_is_answered() {
    for (file, content) in [
        ("skills-lock.json", "{\"skills\": {\n<<<<<<< HEAD"),
        ("skills-lock.json", r#"{"skills": {"a": 1}}"#),
        ("../home/.agents/.skill-lock.json", "[]"),
        ("../home/.copilot/config.json", "{"),
        (
            "../home/.codex/plugins/cache/shop/kit/1/.codex-plugin/plugin.json",
            "{",
        ),
    ] {
        let project = checkout(&[
            (SHARED, &skill("tidy", "")),
            ("../home/.codex/config.toml", "[plugins.\"kit@shop\"]"),
            (file, content),
        ]);
        let answer = status(&project);
        assert_contains(&answer, &file.replace("../home", "~"));
        assert_contains(&answer, "tidy");
    }
}

#[test]
fn use_is_a_count_only_where_the_agent_keeps_one() {
    let project = cached_plugin("1.0.0", "");
    project.write(SHARED, skill("tidy", ""));
    project.write(".claude/skills/idle/SKILL.md", skill("idle", ""));
    let uses = |agent, name| verdicts(&project, agent, name)[0]["uses"].clone();
    assert_eq!(uses("claude-code", "idle"), Value::Null);

    let usage = json!({"kit:tidy": {"usageCount": 20, "lastUsedAt": 1_700_000_000_000_u64}});
    project.write(
        "../home/.claude.json",
        json!({"skillUsage": usage}).to_string(),
    );
    assert_eq!(
        uses("claude-code", "kit:tidy"),
        json!({"count": 20, "last": "2023-11-14T22:13:20Z"})
    );
    assert_eq!(
        uses("claude-code", "idle"),
        json!({"count": 0, "last": null})
    );
    assert_eq!(uses("gemini", "tidy"), Value::Null);
    let answer = status(&project);
    // `- idle: `, 32 characters of text and a line end; and four more for `kit:`.
    assert_contains(
        &answer,
        "2 never used, in 86 characters of the listing: kit:same (45), idle (41)",
    );
    assert_contains(&answer, r#"`"idle": "off"` under `skillOverrides`"#);
    assert_lacks(&answer, "plugin disable");

    project.write(
        "../home/.claude.json",
        r#"{"skillUsage": {"idle": "often"}}"#,
    );
    assert_eq!(uses("claude-code", "idle"), Value::Null);
}

#[test]
fn a_link_that_git_left_as_text_is_the_cause() {
    for (link, target) in [
        (".claude/skills", "../.agents/skills"),
        (".claude/skills/tidy", "../../.agents/skills/tidy"),
        (".claude", ".agents"),
    ] {
        let project = checkout(&[(SHARED, &skill("tidy", "")), (link, target)]);
        let cause = &verdicts(&project, "claude-code", "tidy")[0]["cause"];
        assert_eq!(cause["path"], link);
        assert_contains(&cause["fix"].to_string(), "core.symlinks");
        assert_lacks(&status(&project), "could not be searched");
    }
}

#[test]
fn why_finds_a_skill_above_the_checkout() {
    let project = checkout(&[(&format!("../{TIDY}"), &skill("tidy", ""))]);
    let why = run(&project, &["why", "tidy", "--agent=claude-code"]).answer();
    assert_contains(&why, "Start it in ..,");
}

#[test]
fn the_skills_in_an_opencode_plugin_are_unknown() {
    let package = "../home/.cache/opencode/packages/kit@latest/node_modules/kit";
    let project = checkout(&[
        (
            "opencode.json",
            r#"{"plugin": ["kit", "far@git+https://s3cret@example.invalid/a"]}"#,
        ),
        (
            &format!("{package}/skills/tidy/SKILL.md"),
            &skill("tidy", ""),
        ),
    ]);
    assert_eq!(
        pluck(&verdicts(&project, "opencode", "tidy").into(), "fate"),
        ["unknown"]
    );
    assert_contains(
        &run(&project, &["status", "--agent=opencode"]).answer(),
        "(far, kit)",
    );
}

/// The answer for `agent`, with a link on `PATH` to the program at `real`, which must not be started.
#[cfg(unix)]
fn with_program(project: &Project, agent: &str, real: &str, more: &[&str]) -> crate::support::Ran {
    use std::os::unix::fs::PermissionsExt;
    let program = project.write(format!("../{real}"), "#!/bin/sh\n: > \"$HOME.started\"\n");
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    let name = agent.trim_end_matches("-code");
    project.link(&format!("../bin/{name}"), program.to_str().unwrap());
    let args = [&["status", "--agent", agent], more].concat();
    let ran = project.run_with(&args, |command| {
        command.env("PATH", project.root.join("../bin"))
    });
    assert!(!project.home.with_extension("started").exists());
    ran
}

#[cfg(unix)]
#[test]
fn the_installed_version_is_read_from_the_files_around_the_program() {
    let package = |name: &str, version: &str| json!({"name": name, "version": version}).to_string();
    for (agent, real, file, content, expected) in [
        (
            "claude-code",
            "share/claude/versions/2.1.300",
            "x",
            String::new(),
            Some("2.1.300"),
        ),
        (
            "gemini",
            "Cellar/gemini-cli/0.70.1_1/bin/gemini",
            "x",
            String::new(),
            Some("0.70.1"),
        ),
        (
            "codex",
            "nodejs/22.1.0/bin/codex",
            "nodejs/package.json",
            package("other", "1.0.0"),
            None,
        ),
        (
            "opencode",
            "a/bin/opencode",
            "a/package.json",
            package("opencode-linux-x64", "1.2.3"),
            Some("1.2.3"),
        ),
        (
            "codex",
            "shim",
            "bin/node_modules/@openai/codex/package.json",
            package("@openai/codex", "0.9.0"),
            Some("0.9.0"),
        ),
        (
            "copilot",
            "Caskroom/copilot-cli/1.0.9/copilot",
            "home/.cache/copilot/pkg/linux-x64/1.0.10/.extraction-complete",
            String::new(),
            Some("1.0.10"),
        ),
    ] {
        let project = checkout(&[(&format!("../{file}"), &content)]);
        let record = with_program(&project, agent, real, &["--json"]).record();
        assert_eq!(
            record["agents"][0]["installedVersion"],
            json!(expected),
            "{real}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_distant_version_is_told_with_the_verdicts_that_depend_on_it() {
    let answer = |version: &str| {
        let project = checkout(&[
            (TIDY, "---\r\ndescription: Note: sorts.\r\n---\r\n"),
            (".claude/skills/plain/SKILL.md", &skill("plain", "")),
        ]);
        let real = format!("claude/versions/{version}");
        with_program(&project, "claude-code", &real, &[]).answer()
    };
    assert_contains(
        &answer("2.1.332"),
        "needs repair, and this answer does not follow that: tidy\n",
    );
    assert_contains(
        &answer("2.1.333"),
        "no verdict here is known to depend on that",
    );
    assert_contains(&answer("2.0.1"), "than any that was recorded");
    assert_contains(&answer("3.0.0"), "much newer");
    assert_lacks(&answer("2.1.360"), "may be wrong");

    let project = checkout(&[(SHARED, &skill("tidy", ""))]);
    let unrecorded = with_program(&project, "codex", "codex/0.175.0/codex", &[]);
    assert_contains(&unrecorded.answer(), "yours may too: tidy\n");
}

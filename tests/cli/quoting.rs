//! A project's link never makes a report quote a file that is not the project's own.

use serde_json::json;

use crate::support::*;

const SECRET: &str = "zz91secret";
const OTHER: (&str, &str) = (
    ".claude/skills/other/SKILL.md",
    "---\ndescription: Deploy.\n---\nGo.\n",
);

/// What a private file may look like: no skill at all, or one that breaks many rules.
fn private_texts() -> [String; 4] {
    [
        format!("token={SECRET}\n"),
        format!(
            "---\ndescription: {SECRET} logs\nallowed-tools: Bash({SECRET})\nmodel: {SECRET}\n---\n# {SECRET}\n\nSee [it]({SECRET}.md).\n\n```sh\ncurl {SECRET}.example.com\n```\n"
        ),
        format!("---\ndescription: \"{SECRET}\n{SECRET}: [\n---\n"),
        json!([{"query": SECRET, "should_trigger": true}]).to_string(),
    ]
}

#[track_caller]
fn assert_kept(project: &Project, base: &str, case: &str) {
    let skill = ".claude/skills/tidy";
    let runs: [&[&str]; 17] = [
        &["lint"],
        &["lint", "--format", "sarif"],
        &["lint", "--diff", "--json"],
        &["lint", "--profile", "headings", "--json"],
        &["lint", "--profile", "upload", "--json"],
        &["list", "--json"],
        &["match", "logs", "--json"],
        &["match", "--overlaps", "--json"],
        &["match", "--evals", "--json"],
        &["diff", base, "--json"],
        &["diff", base, "--format", "markdown"],
        &[
            "drift",
            base,
            "--corpus",
            ".claude/skills",
            "--worktree",
            "--diff",
            "--json",
        ],
        &["audit", "--json"],
        &["review", skill, "--profile", "headings", "--brief"],
        &["review", skill, "--profile", "checklist", "--json"],
        &["status", "--agent", "claude-code", "--json"],
        &["why", "tidy", "--agent", "claude-code", "--json"],
    ];
    for args in runs {
        let ran = project.run(args);
        let printed = ran.out + &ran.err;
        assert!(!printed.contains(SECRET), "{case}: {args:?}: {printed}");
    }
}

#[test]
fn no_verb_quotes_what_a_link_leads_out_to() {
    let links = [
        (TIDY, "../../../../home/private/notes.md"),
        (TIDY, "../../../.git/private/notes.md"),
        (TIDY, "../../../private/notes.md"),
        (
            ".claude/skills/tidy/notes.md",
            "../../../../home/private/notes.md",
        ),
        (".claude/skills/tidy/references", "../../../../home/private"),
        (
            ".claude/skills/tidy/evals/trigger.json",
            "../../../../../home/private/notes.md",
        ),
    ];
    for (link, target) in links {
        for text in private_texts() {
            let project = Project::new();
            let base = project.commit(&[OTHER, (".gitignore", "/private\n")]);
            for folder in ["../home", ".git", "."] {
                project.write(format!("{folder}/private/notes.md"), &text);
            }
            project.link(link, target);
            if link != TIDY {
                project.write(
                    TIDY,
                    skill(
                        "tidy",
                        "Read [a](notes.md#zz91secre) and [b](references/notes.md#zz91secre).",
                    ),
                );
            }
            assert_kept(&project, &base, &format!("{link} to {target}, untracked"));
            let linked = project.commit(&[]);
            assert_kept(&project, &base, &format!("{link} to {target}"));
            project.remove(link);
            assert_lacks(&project.run(&["diff", &linked, "--json"]).out, SECRET);
        }
    }
}

#[test]
fn a_skill_outside_is_checked_and_quoted_only_if_the_link_is_the_users() {
    let project = Project::new();
    let base = project.commit(&[OTHER]);
    project.write("../home/tidy/SKILL.md", &private_texts()[1]);
    project.link(".claude/skills/tidy", "../../../home/tidy");
    assert_contains(&project.run(&["lint"]).exits(2).out, SECRET);
    assert_contains(
        &project
            .run(&["review", ".claude/skills/tidy", "--brief"])
            .answer(),
        SECRET,
    );

    project.commit(&[]);
    assert!(project.rules(&[]).contains(&"link-broken".to_owned()));
    assert_kept(&project, &base, "a tracked link");
    project
        .run(&["diff", &base, "--fail-on", "powers"])
        .refused("not quoted");
    assert_contains(&project.run(&["lint", "../home/tidy"]).out, SECRET);
}

#[test]
fn a_link_inside_the_project_is_quoted() {
    for target in ["library/tidy", "node_modules/kit/tidy"] {
        let project = Project::new();
        project.link(".claude/skills/tidy", &format!("../../{target}"));
        project.commit(&[
            (&format!("{target}/SKILL.md"), &private_texts()[1]),
            (".gitignore", "node_modules\n"),
        ]);
        assert_contains(&project.run(&["lint"]).out, SECRET);
    }
}

#[test]
fn a_config_or_a_manifest_is_not_quoted_either() {
    for link in ["skills.toml", ".claude-plugin/plugin.json", "known.json"] {
        let project = Project::with(&[("known.json", r#"{"version": 1, "findings": []}"#)]);
        let text = if link.ends_with("toml") {
            format!("{SECRET} = 1\n")
        } else {
            json!({"version": SECRET, "skills": SECRET}).to_string()
        };
        project.write("../home/private", text);
        let _ = std::fs::remove_file(project.root.join(link));
        project.link(link, project.home.join("private").to_str().unwrap());
        project.commit(&[OTHER]);
        let ran = project.run(&["lint", "--baseline", "known.json"]);
        assert_ne!(ran.code, 0);
        assert_lacks(&(ran.out + &ran.err), SECRET);
    }
}

#[test]
fn the_brief_leaves_out_what_git_ignores() {
    for ignore_file in [
        ".gitignore",
        ".git/info/exclude",
        "../home/.config/git/ignore",
    ] {
        let project = Project::new();
        project.commit(&[(TIDY, &skill("tidy", "Tidy."))]);
        project.write(ignore_file, "credentials.json\n*.local.md\n");
        project.write(".claude/skills/tidy/credentials.json", SECRET);
        project.write(".claude/skills/tidy/keys.local.md", SECRET);
        project.write(".claude/skills/tidy/new.txt", "Not committed yet.");
        project.link(".claude/skills/tidy/alias.md", "credentials.json");
        let brief = project
            .run(&["review", ".claude/skills/tidy", "--brief"])
            .answer();
        assert_lacks(&brief, SECRET);
        assert_contains(&brief, "credentials.json is ignored by git");
        assert_contains(&brief, "Not committed yet.");
    }
}

#[test]
fn of_a_skill_that_git_ignores_whole_the_brief_has_the_pages() {
    let project = Project::new();
    project.commit(&[(".gitignore", ".claude\n")]);
    project.write(TIDY, skill("tidy", "Tidy."));
    project.write(".claude/skills/tidy/notes.md", "Sort by date.");
    project.write(".claude/skills/tidy/credentials.json", SECRET);
    let brief = project
        .run(&["review", ".claude/skills/tidy", "--brief"])
        .answer();
    assert_contains(&brief, "Sort by date.");
    assert_lacks(&brief, SECRET);
}

fn notice(project: &Project, mut event: serde_json::Value) -> String {
    event["session_id"] = "one".into();
    event["cwd"] = project.root.to_str().into();
    project
        .run_with(&["hook"], |command| command.write_stdin(event.to_string()))
        .exits(0)
        .out
}

fn invoke_tidy(project: &Project) {
    notice(
        project,
        json!({"hook_event_name": "SessionStart", "source": "startup"}),
    );
    notice(
        project,
        json!({"hook_event_name": "PostToolUse", "tool_name": "Skill", "tool_input": {"skill": "tidy"}}),
    );
}

#[test]
fn the_hook_gives_the_model_no_file_that_it_did_not_load() {
    let prompt = json!({"hook_event_name": "UserPromptSubmit"});
    let project = Project::new();
    project.commit(&[(TIDY, &skill("tidy", "Tidy."))]);
    invoke_tidy(&project);
    project.write("../home/private.md", SECRET);
    project.remove(TIDY);
    project.link(TIDY, "../../../../home/private.md");
    let told = notice(&project, prompt.clone());
    assert_contains(&told, "now differs");
    assert_lacks(&told, SECRET);

    project.remove(TIDY);
    project.write(TIDY, skill("tidy", "Sort."));
    let told = notice(&project, prompt);
    assert_contains(&told, "Sort.");
    assert_lacks(&told, SECRET);
}

#[test]
fn the_hook_tells_the_lines_of_a_linked_skill_that_was_loaded() {
    let project = Project::new();
    project.write("../home/tidy/SKILL.md", skill("tidy", "Sort up."));
    project.link(".claude/skills/tidy", "../../../home/tidy");
    project.commit(&[]);
    invoke_tidy(&project);
    project.write("../home/tidy/SKILL.md", skill("tidy", "Sort down."));
    assert_contains(
        &notice(&project, json!({"hook_event_name": "UserPromptSubmit"})),
        "+Sort down.",
    );
}

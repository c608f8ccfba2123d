//! `skills lint`: git's history as evidence that a path or a name is stale.

use serde_json::Value;

use crate::support::{NONE, Project, TIDY, assert_contains, assert_lacks, items, skill, text};

const KIT: (&str, &str) = (".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
const SHIPPED: &str = "skills/tidy/SKILL.md";

/// Text that is long enough to be known after a small edit.
fn code(name: &str) -> String {
    (0..30)
        .map(|n| format!("export const {name}{n} = {n};\n"))
        .collect()
}

/// Commits the move, and gives the commit's short id.
fn commit_move(project: &Project, from: &str, to: &str) -> String {
    let content = project.read(from) + "// Moved.\n";
    project.remove(from);
    project.commit(&[(to, &content)])[..7].to_owned()
}

fn commit_removal(project: &Project, path: &str) -> String {
    project.remove(path);
    project.commit(&[])[..7].to_owned()
}

#[track_caller]
fn only_finding(project: &Project) -> Value {
    let record = project.record(&["lint"]);
    let [finding] = items(&record["findings"]) else {
        panic!("{record}");
    };
    assert_ne!(finding["severity"], "note");
    finding.clone()
}

#[test]
fn a_moved_path_is_stale_in_any_words_and_any_kind_of_file() {
    let lines = [
        "The limits are in `src/server/limits.ts`.",
        "限度は src/server/limits.ts にあります。",
        "- src/server/limits.ts:40",
        "```ts\n// src/server/limits.ts\n```",
        "See [the limits](src/server/limits.ts).",
    ];
    let files = [
        TIDY,
        ".claude/skills/tidy/notes.md",
        ".claude/commands/go.md",
        ".claude/agents/go.md",
    ];
    for (line, file) in lines.iter().zip(files.iter().cycle()) {
        let project = Project::with(&[(TIDY, &skill("tidy", "Read `notes.md`."))]);
        let name = if *file == TIDY { "tidy" } else { "go" };
        project.commit(&[
            (file, &skill(name, line)),
            ("src/server/limits.ts", &code("limit")),
        ]);
        let commit = commit_move(&project, "src/server/limits.ts", "src/shared/limits.ts");
        let finding = only_finding(&project);
        assert_eq!(finding["path"], *file);
        assert_contains(text(&finding["message"]), &format!("was moved in {commit}"));
        assert_eq!(finding["fix"], "Write `src/shared/limits.ts`.");
    }
}

#[test]
fn a_path_is_followed_through_several_renames_and_keeps_its_form() {
    let project = Project::new();
    let body = skill("tidy", "Run `node ${CLAUDE_PLUGIN_ROOT}/lib/sort.js`.");
    project.commit(&[
        KIT,
        (SHIPPED, &body),
        ("lib/sort.js", &code("sort")),
        ("lib/trim.js", &code("trim")),
    ]);
    let first = commit_move(&project, "lib/sort.js", "tools/sort.js");
    commit_move(&project, "tools/sort.js", "bin/order.js");
    let finding = only_finding(&project);
    assert_contains(text(&finding["message"]), &first);
    assert_eq!(
        finding["fix"],
        "Write `${CLAUDE_PLUGIN_ROOT}/bin/order.js`."
    );

    commit_removal(&project, "bin/order.js");
    assert_contains(text(&only_finding(&project)["message"]), "was removed");
}

#[test]
fn a_folder_goes_with_its_files_and_a_staged_move_counts() {
    let project = Project::new();
    project.commit(&[
        (TIDY, &skill("tidy", "Look in `src/server/`.")),
        ("src/server/limits.ts", &code("limit")),
    ]);
    project.git(&["mv", "src/server", "src/shared"]);
    let finding = only_finding(&project);
    assert_contains(text(&finding["message"]), "since the last commit");
    assert_eq!(finding["fix"], "Write `src/shared/`.");
}

#[test]
fn words_silence_a_path_that_is_named_as_gone_or_to_be_made() {
    for line in [
        "`docs/plan.md` was removed.",
        "Write the result to `docs/plan.md`.",
        "Read `docs/plan.md` if it exists.",
        "Do not use `docs/plan.md`.",
        "| Old | New |\n|---|---|\n| `docs/plan.md` | the tracker |",
        "<!-- docs/plan.md -->",
    ] {
        let project = Project::new();
        project.commit(&[(TIDY, &skill("tidy", line)), ("docs/plan.md", "Ours.\n")]);
        commit_removal(&project, "docs/plan.md");
        assert_eq!(project.rules(&[]), NONE, "{line}");
    }
}

#[test]
fn a_file_that_is_now_built_and_ignored_is_not_stale() {
    let project = Project::new();
    project.commit(&[
        (TIDY, &skill("tidy", "Read `dist/api.md`.")),
        ("dist/api.md", "Built.\n"),
    ]);
    project.write(".gitignore", "dist\n");
    commit_removal(&project, "dist/api.md");
    assert_eq!(project.rules(&[]), NONE);
}

#[test]
fn a_shipped_skill_answers_only_for_what_is_shipped_with_it() {
    for (written, file, is_stale) in [
        ("docs/plan.md", "docs/plan.md", false),
        ("src/limits.ts", "src/limits.ts", false),
        ("docs/plan.md", "skills/tidy/docs/plan.md", true),
        ("plan.md", "skills/tidy/references/plan.md", false),
        ("order.md", "skills/tidy/references/order.md", true),
        ("guides/order.md", "guides/order.md", true),
    ] {
        let project = Project::new();
        project.commit(&[
            KIT,
            (SHIPPED, &skill("tidy", &format!("Open `{written}`."))),
            (file, "Text.\n"),
        ]);
        commit_removal(&project, file);
        assert_eq!(project.rules(&[]).len(), usize::from(is_stale), "{file}");
    }
}

#[test]
fn a_removed_or_renamed_name_is_stale() {
    for (file, line, new_file, fix) in [
        (
            "commands/sweep-logs.md",
            "`/sweep-logs` helps.",
            "commands/clear.md",
            "Write `kit:clear`.",
        ),
        (
            "skills/pack/SKILL.md",
            "Dann `/kit:pack`.",
            "skills/zip/SKILL.md",
            "Write `kit:zip`.",
        ),
        (
            "agents/log-auditor.md",
            "Launch log-auditor agent.",
            "agents/checker.md",
            "Write `checker`.",
        ),
    ] {
        let project = Project::new();
        let content = format!("---\ndescription: Helps.\n---\n{}", code("step"));
        project.commit(&[KIT, (SHIPPED, &skill("tidy", line)), (file, &content)]);
        assert_eq!(project.rules(&[]), NONE, "{line}");
        commit_move(&project, file, new_file);
        assert_eq!(only_finding(&project)["fix"], fix);
        commit_removal(&project, new_file);
        assert_contains(text(&only_finding(&project)["message"]), "was removed");
    }
}

#[test]
fn what_a_change_made_stale_is_new_and_what_was_stale_before_is_not() {
    let project = Project::new();
    let body = skill("tidy", "See `src/a.ts`.\n\nSee `src/b.ts`.");
    project.commit(&[
        (TIDY, &body),
        ("src/a.ts", &code("a")),
        ("src/b.ts", &code("b")),
    ]);
    let base = commit_removal(&project, "src/a.ts");
    commit_removal(&project, "src/b.ts");
    let record = project.record(&["lint", "--new-since", &base]);
    assert_eq!(record["known"], 1);
    assert_contains(text(&record["findings"][0]["message"]), "src/b.ts");
}

#[test]
fn a_report_says_when_history_was_needed_and_is_not_there() {
    let unmeasured = |project: &Project, folder| {
        project.run_in(folder, &["lint", "--json"]).json()["unmeasured"].to_string()
    };
    let project = Project::with(&[(TIDY, &skill("tidy", "Tidy."))]);
    assert_lacks(&unmeasured(&project, "."), "history");
    project.write(TIDY, skill("tidy", "See `src/a.ts`."));
    assert_contains(&unmeasured(&project, "."), "there is no git history");

    project.commit(&[("src/a.ts", &code("a"))]);
    commit_removal(&project, "src/a.ts");
    assert_lacks(&unmeasured(&project, "."), "was once here");
    let url = format!("file://{}", project.root.display());
    project.git(&["clone", "--quiet", "--depth=1", &url, "../clone"]);
    assert_contains(&unmeasured(&project, "../clone"), "git fetch --unshallow");
}

#[test]
fn a_file_under_another_spelling_or_in_another_folder_is_evidence_too() {
    for (written, file) in [
        ("src/tools/log_rule.py", "src/tools/log_rules.py"),
        ("src/api/limits.ts", "src/shared/limits.ts"),
    ] {
        let project = Project::new();
        project.commit(&[
            (TIDY, &skill("tidy", &format!("Open `{written}`."))),
            (file, ""),
        ]);
        assert_contains(text(&only_finding(&project)["fix"]), file);
    }
}

#[test]
fn what_was_removed_is_no_warning_where_no_agent_goes_looking_for_it() {
    let cases = [
        (".queue/jobs/first.md", "Jobs wait in `.queue/jobs/`."),
        (
            ".claude/settings.local.json",
            "Copy `.claude/settings.local.json` over.",
        ),
        (
            ".claude/commands/ship/plan.md",
            "Run `/ship:plan`, of the ship plugin.",
        ),
        ("docs/limits.md", "It rests on [these](SOURCES.md)."),
    ];
    for (path, line) in cases {
        let project = Project::new();
        project.commit(&[
            (TIDY, &skill("tidy", line)),
            (".claude/skills/tidy/SOURCES.md", "- `docs/limits.md`"),
            (path, &code("limit")),
        ]);
        commit_removal(&project, path);
        let record = project.record(&["lint"]);
        let mut findings = items(&record["findings"]).iter();
        assert!(
            findings.all(|found| found["severity"] == "note"),
            "{record}"
        );
    }
}

#[test]
fn the_rest_of_a_sample_that_its_own_fence_closed_is_still_a_sample() {
    for (inner, count) in [
        ("```\n[Step one](step-1.md)\n```", 0),
        ("```sh\nmake\n```\n\n[Step one](step-1.md)\n```", 0),
        ("Text.\n```\n\n[Step one](step-1.md)\n\n```\nmake\n```", 1),
    ] {
        let body = format!("```markdown\n# Plan\n\n{inner}\n");
        let record = Project::with(&[(TIDY, &skill("tidy", &body))]).record(&["lint"]);
        assert_eq!(items(&record["findings"]).len(), count, "{record}");
    }
}

#[test]
fn a_name_that_lives_on_as_a_workflow_or_in_another_folder_is_not_stale() {
    for (successor, count) in [
        ("workflows/pack-logs.js", 0),
        ("global/pack-logs/SKILL.md", 0),
        ("docs/packing.md", 1),
    ] {
        let project = Project::new();
        project.commit(&[
            KIT,
            (SHIPPED, &skill("tidy", "Afterwards, run `/pack-logs`.")),
            ("commands/pack-logs.md", &code("pack")),
        ]);
        commit_removal(&project, "commands/pack-logs.md");
        project.commit(&[(successor, &skill("pack-logs", ""))]);
        let record = project.record(&["lint", SHIPPED]);
        assert_eq!(items(&record["findings"]).len(), count, "{record}");
    }
}

#[test]
fn a_reference_of_another_skill_is_not_found_unless_that_skill_is_named() {
    let (read, agent) = ("Read `references/limits.md`.", "agents/sorter.md");
    for (file, line, count) in [
        (SHIPPED, format!("Keep a log-book. {read}"), 1),
        (SHIPPED, format!("This goes on from `log`. {read}"), 0),
        (agent, read.to_owned(), 1),
    ] {
        let project = Project::new();
        project.commit(&[
            KIT,
            ("skills/log/SKILL.md", &skill("log", read)),
            ("skills/log/references/limits.md", "# Limits"),
            (file, &skill("tidy", &line)),
        ]);
        let record = project.record(&["lint"]);
        assert_eq!(items(&record["findings"]).len(), count, "{record}");
    }
}

#[test]
fn a_path_into_a_plugin_that_was_renamed_is_given_the_new_one() {
    let project = Project::new();
    project.commit(&[
        ("plugins/kit/.claude-plugin/plugin.json", KIT.1),
        (
            "plugins/kit/commands/pack.md",
            "Edit `plugins/box/limits.ts`.",
        ),
        ("plugins/box/limits.ts", &code("limit")),
    ]);
    commit_move(&project, "plugins/box/limits.ts", "plugins/kit/limits.ts");
    let finding = only_finding(&project);
    assert_contains(text(&finding["fix"]), "plugins/kit/limits.ts");
}

#[test]
fn a_name_that_is_credited_or_forbidden_is_no_call() {
    let project = Project::new();
    let lines = "Adapted from the `pack-logs` skill.\n\n\
        Do not call `Task(subagent_type=\"kit:packer\")`.\n\n\
        Then invoke `Skill(\"kit:skill\")`.";
    project.commit(&[
        KIT,
        (SHIPPED, &skill("tidy", lines)),
        ("skills/skill/SKILL.md", &skill("skill", "")),
        ("skills/pack-logs/SKILL.md", &code("pack")),
    ]);
    commit_removal(&project, "skills/pack-logs/SKILL.md");
    assert_eq!(project.rules(&[]), NONE);
}

#[test]
fn a_removed_folder_and_a_sample_that_names_a_removed_file_fail_no_gate() {
    for body in [
        "Keep the reports in `out/reports/`.",
        "Name a file, for example `out/reports/first.md`.",
        "Say \"Follow the pattern in `out/reports/first.md`\".",
        "```sh\nmv ~/new.md \\\n  out/reports/first.md\n```",
    ] {
        let project = Project::new();
        project.commit(&[
            (TIDY, &skill("tidy", body)),
            ("out/reports/first.md", "First."),
        ]);
        project.git(&["rm", "-qr", "out"]);
        project.commit(&[]);
        project.run(&["lint", "--strict"]).exits(0);
        project.write(TIDY, skill("tidy", "Read `out/reports/first.md`."));
        project.run(&["lint", "--strict"]).exits(2);
    }
}

#[test]
fn an_at_sign_in_a_page_attaches_nothing_so_its_path_starts_beside_it() {
    let project = Project::with(&[
        (TIDY, &skill("tidy", "Read `references/a.md`.")),
        (".claude/skills/tidy/references/a.md", "- @b.md has more."),
        (".claude/skills/tidy/references/b.md", "More."),
    ]);
    assert_eq!(project.rules(&[]), NONE);
}

#[test]
fn a_file_that_another_plugin_lost_is_not_taken_for_this_ones() {
    let (lost, body) = (
        "plugins/box/skills/pack/tool-routes.md",
        "plugins/kit/commands/go.md",
    );
    let text = format!("Read `{lost}`.");
    let project = Project::new();
    project.commit(&[
        ("plugins/kit/.claude-plugin/plugin.json", KIT.1),
        ("plugins/kit/tool-routes.md", "Ours."),
        (body, &text),
        (lost, &code("route")),
    ]);
    commit_removal(&project, lost);
    project.run(&["lint", "--fix", "--unsafe-fixes"]).answer();
    assert_eq!(project.read(body), text);
}

#[test]
fn a_path_that_lost_its_first_folders_is_stale() {
    for (old, new, rules) in [
        ("web/lib/limits.ts", "lib/limits.ts", &["path-missing"][..]),
        // The repository may be installed as a folder of that name.
        ("skills/pack/steps.md", "pack/steps.md", &[]),
    ] {
        let project = Project::new();
        let body = skill("tidy", &format!("Read `{old}`."));
        project.commit(&[(TIDY, &body), (old, &code("limit"))]);
        commit_move(&project, old, new);
        assert_eq!(project.rules(&[]), rules, "{old}");
    }
}

#[test]
fn a_shipped_skill_follows_its_neighbour_from_a_folder_that_was_renamed() {
    let project = Project::new();
    project.commit(&[
        (
            SHIPPED,
            &skill("tidy", "Run `python tools/pack/scripts/zip.py`."),
        ),
        ("skills/pack/SKILL.md", &skill("pack", "Pack.")),
        ("tools/pack/scripts/zip.py", &code("zip")),
    ]);
    commit_move(
        &project,
        "tools/pack/scripts/zip.py",
        "skills/pack/scripts/zip.py",
    );
    assert_eq!(
        only_finding(&project)["fix"],
        "Write `skills/pack/scripts/zip.py`."
    );
}

#[test]
fn a_pointer_is_followed_under_a_heading_about_the_past() {
    let project = Project::new();
    let body = skill("tidy", "## Migration from v3\n\nSee `docs/steps.md`.");
    project.commit(&[(TIDY, &body), ("docs/steps.md", &code("step"))]);
    commit_move(&project, "docs/steps.md", "guides/upgrade.md");
    assert_eq!(only_finding(&project)["fix"], "Write `guides/upgrade.md`.");
}

#[test]
fn a_skill_for_writing_plugins_means_its_users_hooks_in_any_language() {
    for (description, rules) in [
        ("Sorts logs.", &["path-missing"][..]),
        ("플러그인을 만듭니다.", &[]),
    ] {
        let project = Project::new();
        let body =
            format!("---\nname: tidy\ndescription: {description}\n---\n`hooks/hooks.json`\n");
        project.commit(&[
            KIT,
            (SHIPPED, &body),
            ("hooks/hooks.json", r#"{"hooks": {}}"#),
        ]);
        commit_removal(&project, "hooks/hooks.json");
        assert_eq!(project.rules(&[]), rules, "{description}");
    }
}

#[test]
fn no_commit_is_read_where_no_reference_is_dead() {
    let project = Project::new();
    let manifest = r#"{"name": "kit", "skills": ["./skills/work/tidy"]}"#;
    let first = project.commit(&[
        (KIT.0, manifest),
        ("skills/work/tidy/SKILL.md", &skill("tidy", "Tidy.")),
    ]);
    project.commit(&[("skills/work/pack/SKILL.md", &skill("pack", "Pack."))]);
    project.remove(&format!(".git/objects/{}/{}", &first[..2], &first[2..]));
    let record = project.record(&["lint"]);
    assert_eq!(items(&record["findings"]).len(), 1, "{record}");
    assert_lacks(&record["unmeasured"].to_string(), "was once here");
}

#[test]
fn a_file_that_left_the_shipped_skills_is_not_followed() {
    let project = Project::new();
    let old = "skills/tidy/scripts/sort.js";
    project.commit(&[
        (SHIPPED, &skill("tidy", "Run `node scripts/sort.js`.")),
        (old, &code("sort")),
    ]);
    commit_move(&project, old, "shared/scripts/sort.js");
    assert_eq!(only_finding(&project)["changes"], Value::Null);
}

#[test]
fn a_sample_among_made_up_files_and_a_drawn_box_name_nothing_of_the_project() {
    let title = |path: &str| format!("```tsx\n// {path}\n```\n");
    for (text, rules) in [
        (title("app/page.tsx"), &["path-missing"][..]),
        (
            title("app/page.tsx") + &title("app/blog/page.tsx") + &title("app/shop/page.tsx"),
            &[],
        ),
        ("```\n│ Found app/page.tsx │\n```".to_owned(), &[]),
    ] {
        let project = Project::new();
        project.commit(&[
            (TIDY, &skill("tidy", &text)),
            ("app/page.tsx", &code("page")),
        ]);
        commit_removal(&project, "app/page.tsx");
        assert_eq!(project.rules(&[]), rules, "{text}");
    }
}

#[test]
fn a_path_that_is_called_stale_is_not_rewritten() {
    let project = Project::new();
    let body = skill(
        "tidy",
        "Search the pages for a stale path (`src/limits.ts`).",
    );
    project.commit(&[(TIDY, &body), ("src/limits.ts", &code("limit"))]);
    commit_move(&project, "src/limits.ts", "lib/limits.ts");
    assert_eq!(only_finding(&project)["changes"], Value::Null);
}

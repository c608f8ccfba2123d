//! What looks like a fault or a fix and is none, each beside its twin that is one.

use crate::support::{NONE, Project, TIDY, front, sides, skill};

const MANIFEST: &str = "kit/.claude-plugin/plugin.json";
const SHIPPED: &str = "kit/skills/tidy/SKILL.md";
const ALL_FIXES: [&str; 3] = ["lint", "--fix", "--unsafe-fixes"];

/// A committed plugin whose skill `tidy` says `text`, with these `others` in the repository.
fn plugin(text: &str, others: &[(&str, &str)]) -> Project {
    let project = Project::with(&[(MANIFEST, r#"{"name": "kit"}"#)]);
    project.write(SHIPPED, skill("tidy", text));
    project.commit(others);
    project
}

/// Only the `faulty` text breaks the `rule`.
#[track_caller]
fn assert_told_apart(rule: &str, faulty: &str, sound: &str, others: &[(&str, &str)]) {
    assert_eq!(plugin(faulty, others).rules(&[]), [rule], "{faulty}");
    assert_eq!(plugin(sound, others).rules(&[]), NONE, "{sound}");
}

/// The project breaks the `rule`, and no fix touches it.
#[track_caller]
fn assert_left(project: &Project, rule: &str) {
    let rules = project.rules(&[]);
    assert!(rules.iter().any(|found| found == rule), "{rules:?}");
    project.run(&ALL_FIXES);
    assert_eq!(project.git(&["status", "--short"]).trim(), "");
}

fn subagent(name: &str) -> String {
    let steps: String = (1..20).map(|part| format!("Sort part {part}.\n")).collect();
    format!("---\nname: {name}\ndescription: Sorts.\n---\n{steps}")
}

#[test]
fn a_built_in_subagent_outlives_the_file_that_had_its_name() {
    let project = Project::new();
    let old = ".claude/agents/general-purpose.md";
    let body = skill("tidy", "Use `subagent_type: general-purpose`.");
    project.commit(&[(TIDY, &body), (old, &subagent("general-purpose"))]);
    project.remove(old);
    project.commit(&[(".claude/agents/worker.md", &subagent("worker"))]);
    assert_eq!(project.rules(&[]), NONE);
}

#[test]
fn the_first_word_of_a_title_is_no_name() {
    assert_told_apart(
        "agent-not-used",
        "Call `Task(\"sorter\", logs)`.",
        "Call `Task(\"Sorter of logs\", logs)`.",
        &[("kit/agents/sorter.md", &subagent("sorter"))],
    );
}

#[test]
fn a_program_of_the_plugin_is_no_skill() {
    let marketplace = r#"{"name": "shop", "owner": {"name": "Shop"},
        "plugins": [{"name": "kit", "source": "./kit"}]}"#;
    assert_told_apart(
        "call-broken",
        "In this skill, invoke `kit-trim` on the logs.",
        "In this skill, invoke `kit-sort` on the logs.",
        &[
            (".claude-plugin/marketplace.json", marketplace),
            ("kit/bin/kit-sort", "#!/bin/sh\n"),
        ],
    );
}

#[test]
fn a_path_is_not_dead_where_the_text_shows_whose_it_is() {
    let others = [
        ("kit/skills/tidy/references/log-books.md", "Sort."),
        ("kit/skills/tidy/trim-logs.sh", "date"),
        ("server/pages/old-logs.md", "Sort."),
    ];
    for (faulty, sound) in [
        (
            "Read `references/log-book.md`.",
            "Read `shop:pack` `references/log-book.md`.",
        ),
        (
            "- `scripts/trim-logs.sh`",
            "- `scripts/trim-logs.sh` ([plantilla](./trim-logs.sh))\n\nLuego, `scripts/trim-logs.sh`.",
        ),
        ("See `new-logs.md`.", "See `old-logs.md`."),
        (
            "Use write mode; `references/locks.md` says how.",
            "Use that mode; write `references/locks.md`.",
        ),
    ] {
        assert_told_apart("path-missing", faulty, sound, &others);
    }
}

#[test]
fn a_script_decides_where_its_data_starts() {
    let run = "Run `sh ${CLAUDE_SKILL_DIR}/find.sh agents/trim-logs.txt`.";
    assert_told_apart(
        "path-missing",
        "Read `agents/sort-logs.txt`.",
        &format!("{run} Do so for `agents/sort-logs.txt`."),
        &[
            ("kit/agents/sorter.md", &subagent("sorter")),
            ("kit/skills/tidy/find.sh", "date"),
            ("kit/skills/tidy/references/agents/sort-logs.txt", "Sort."),
        ],
    );
}

#[test]
fn a_label_names_the_script_that_it_shows() {
    let label = "**The sorter** (`scripts/sort.sh`):";
    assert_told_apart(
        "path-missing",
        label,
        &format!("{label}\n\n```sh\n#!/bin/sh\ndate\n```"),
        &[("kit/skills/tidy/scripts/trim.py", "")],
    );
}

#[test]
fn a_quoted_link_is_a_sample() {
    assert_told_apart(
        "link-broken",
        "- See [the steps](steps.md) for more",
        "- \"See [the steps](steps.md) for more\"",
        &[],
    );
}

#[test]
fn a_script_that_is_described_or_set_up_in_the_project_is_found() {
    let setup = "---\ndescription: Sets up.\n---\n\
        Copy these from `${CLAUDE_PLUGIN_ROOT}` into the project:\n\n- sort.sh\n";
    let others = [
        ("kit/scripts/sort.sh", "date"),
        ("kit/scripts/trim.sh", "date"),
        ("kit/commands/setup.md", setup),
    ];
    for (faulty, sound) in [
        ("Run `sh scripts/trim.sh`.", "Run `sh scripts/sort.sh`."),
        (
            "Run `trim.sh --all` now.",
            "Later, `trim.sh --all` merges them. The caller starts `trim.sh --all`.",
        ),
    ] {
        assert_told_apart("script-not-found", faulty, sound, &others);
    }
}

#[test]
fn a_plugins_command_attaches_no_file_that_the_plugin_lacks() {
    let project = Project::new();
    let command = "---\ndescription: Sorts.\n---\n@plugins/kit/docs/log-book.md\n@docs/plan.md\n";
    project.commit(&[
        (
            "plugins/kit/.claude-plugin/plugin.json",
            r#"{"name": "kit"}"#,
        ),
        ("plugins/kit/commands/go.md", command),
        ("plugins/kit/skills/tidy/SKILL.md", &skill("tidy", "Tidy.")),
    ]);
    assert_eq!(project.rules(&[]), ["path-missing"]);
}

#[test]
fn made_up_output_names_no_file_of_the_project() {
    let rules = |text: &str| {
        let project = Project::new();
        project.commit(&[(TIDY, &skill("tidy", text)), ("src/core/auth/token.ts", "")]);
        project.rules(&[])
    };
    assert_eq!(rules("Edit `src/auth/token.ts`."), ["path-missing"]);
    assert_eq!(rules("Report:\n\n```\n1. src/auth/token.ts\n```"), NONE);
}

#[test]
fn a_commands_copy_for_codex_is_not_too_deep_for_claude_code() {
    let rules = |name: &str| {
        let codex = r#"{"name": "kit", "skills": "./skills/"}"#;
        let copy = format!("kit/skills/ported/{name}/SKILL.md");
        let others = [
            ("kit/.codex-plugin/plugin.json", codex),
            ("kit/commands/go.md", "---\ndescription: Goes.\n---\nGo.\n"),
            (&copy, &skill(name, "Go.")),
        ];
        plugin("Tidy.", &others).rules(&[])
    };
    assert_eq!(rules("go"), NONE);
    assert_eq!(rules("pack"), ["skill-too-deep"]);
}

#[test]
fn a_default_that_serves_another_agent_stays() {
    for default in ["${CODEX_PLUGIN_ROOT}", "$(pwd)/.agents/kit"] {
        let text = format!("Run `sh \"${{CLAUDE_PLUGIN_ROOT:-{default}}}/go.sh\"`.");
        assert_left(&plugin(&text, &[("kit/go.sh", "date")]), "variable-unknown");
    }
}

#[test]
fn the_end_of_a_path_with_a_space_is_not_rewritten() {
    let page = [("kit/skills/tidy/guides/log-book.md", "Sort.")];
    let project = plugin("Read `old references/log-book.md`.", &page);
    assert_left(&project, "path-missing");
}

#[test]
fn two_commands_in_one_grant_do_not_become_one() {
    let project = Project::new();
    let lines = "description: Tidies.\nallowed-tools: Bash(git:* date:*)";
    project.commit(&[(TIDY, &front(lines))]);
    assert_left(&project, "grant-broken");
}

#[test]
fn a_file_that_became_a_template_is_not_followed() {
    for (old, new) in [
        ("web/CLAUDE.md", "web/claude.shared.md"),
        ("web/site.json", "web/site.template.json"),
    ] {
        let project = Project::new();
        let body = skill("tidy", &format!("Read `{old}`."));
        project.commit(&[(TIDY, &body), (old, "Sort the logs.\n")]);
        project.git(&["mv", old, new]);
        project.commit(&[]);
        assert_left(&project, "path-missing");
    }
}

#[test]
fn a_moved_path_is_right_from_the_folder_that_its_line_names() {
    let rules = |text: &str| {
        let project = Project::new();
        project.commit(&[(TIDY, &skill("tidy", text)), ("bot/cli.py", "sort()\n")]);
        project.remove("bot/cli.py");
        project.commit(&[("tools/sorter/bot/cli.py", "sort()\n")]);
        project.rules(&[])
    };
    assert_eq!(rules("It has `bot/cli.py`."), ["path-missing"]);
    assert_eq!(rules("`tools/sorter` has `bot/cli.py`."), NONE);
}

#[cfg(unix)]
#[test]
fn a_skill_is_not_rewritten_for_the_subagent_that_links_to_it() {
    let project = plugin("Tidy.", &[]);
    let lines = "name: tidy\ndescription: Tidies.\nallowed-tools: Read";
    project.write(SHIPPED, front(lines));
    project.link("kit/agents/tidy.md", "../skills/tidy/SKILL.md");
    project.commit(&[]);
    assert_left(&project, "key-misspelled");
}

#[test]
fn a_manifest_gains_every_skill_at_once_but_no_copy_and_no_page() {
    let project = Project::with(&[(MANIFEST, r#"{"name": "kit"}"#)]);
    let names: Vec<String> = (0..300).map(|number| format!("sort-{number}")).collect();
    for name in &names {
        project.write(format!("kit/{name}/SKILL.md"), skill(name, "Sort."));
    }
    project.commit(&[
        ("kit/guide/SKILL.md", "# How to set it up\n"),
        ("kit/pack/SKILL.md", &skill("pack", "Pack.")),
        ("kit/.claude/skills/pack/SKILL.md", &skill("pack", "Pack.")),
    ]);
    project.run(&ALL_FIXES);
    let manifest: serde_json::Value = serde_json::from_str(&project.read(MANIFEST)).unwrap();
    let mut listed: Vec<String> = serde_json::from_value(manifest["skills"].clone()).unwrap();
    let mut meant: Vec<String> = names.iter().map(|name| format!("./{name}")).collect();
    listed.sort();
    meant.sort();
    assert_eq!(listed, meant);
}

#[test]
fn what_a_plugin_made_in_its_own_repository_is_not_its_material() {
    assert_told_apart(
        "path-not-installed",
        "Read `wiki/gaps.md`.",
        "Create `wiki/index.md`. Read `wiki/gaps.md`.",
        &[("wiki/gaps.md", "None.")],
    );
}

#[test]
fn another_agents_skills_beside_a_plugins_own_are_not_the_plugins() {
    let rules = |folder: &str| {
        let body = format!("kit/{folder}/pack/SKILL.md");
        let text = skill("pack", "Read `guides/packing.md`.");
        plugin(
            "Tidy.",
            &[(&body, &text), ("kit/guides/packing.md", "Pack.")],
        )
        .rules(&[])
    };
    assert_eq!(rules("skills"), ["path-not-installed"]);
    assert_eq!(rules("openclaw/skills"), NONE);
}

#[test]
fn a_copy_that_was_taken_out_of_its_folder_is_no_loose_skill() {
    let rules = |file: &str| plugin("Tidy.", &[(file, &skill("pack", "Pack."))]).rules(&[]);
    assert_eq!(rules("notes/skills/pack.md"), ["skill-file-misnamed"]);
    assert_eq!(rules("notes/skills/pack.SKILL.md"), NONE);
    assert_eq!(rules("kit/skills/pack.SKILL.md"), ["skill-file-misnamed"]);
}

#[test]
fn a_hidden_folder_is_the_users_and_a_launcher_knows_its_plugin() {
    let others = [
        ("kit/.state/init.sh", "date"),
        ("kit/tools/init.sh", "date"),
        ("kit/skills/tidy/go.sh", "date"),
        ("kit/bin/kit-run", "date"),
    ];
    let (faulty, sound) = ("Run `sh tools/init.sh`.", "Run `sh .state/init.sh`.");
    assert_told_apart("script-not-found", faulty, sound, &others);
    let command = |program: &str| format!("```sh\n{program} \\\n  skills/tidy/go.sh\n```");
    assert_told_apart(
        "path-not-installed",
        &command("sh"),
        &command("kit-run"),
        &others,
    );
}

#[test]
fn a_path_that_its_line_discusses_or_that_names_a_sibling_is_not_rewritten() {
    let text = "Lee `guides/log-book.md`, pero nunca `guides/log-book.md` desde el proyecto.";
    let project = plugin(text, &[("kit/guides/log-book.md", "Sort.")]);
    assert_left(&project, "path-not-installed");
    let others = [
        ("kit/skills/pack/SKILL.md", &*skill("pack", "Pack.")),
        ("kit/skills/tidy/references/log-book.md", "Sort."),
    ];
    let project = plugin("Read `pack/references/log-book.md`.", &others);
    assert_left(&project, "path-missing");
}

#[test]
fn a_key_in_camel_case_stays_in_a_skill_that_may_be_for_another_agent() {
    let project = Project::new();
    let lines = "name: tidy\ndescription: Tidies.\nwhenToUse: Logs are long.";
    project.commit(&[("shelf/tidy/SKILL.md", &front(lines))]);
    assert_left(&project, "key-misspelled");
}

#[test]
fn single_quotes_cost_a_hook_its_variable_unless_a_second_shell_reads_them() {
    let hooked = |command: &str| {
        let hook = serde_json::json!({"type": "command", "command": command});
        let hooks = serde_json::json!({"hooks": {"Stop": [{"hooks": [hook]}]}}).to_string();
        plugin(
            "Tidy.",
            &[("kit/hooks/hooks.json", &hooks), ("kit/go.sh", "date")],
        )
    };
    let sound = hooked("sh -c '${CLAUDE_PLUGIN_ROOT}/go.sh'");
    assert_eq!(sound.rules(&[]), NONE);
    let project = hooked("sh '${CLAUDE_PLUGIN_ROOT}/go.sh' all");
    assert_eq!(project.rules(&[]), ["script-not-found"]);
    project.run(&ALL_FIXES).exits(0);
    let mended = hooked("sh \"${CLAUDE_PLUGIN_ROOT}/go.sh\" all");
    let file = "kit/hooks/hooks.json";
    assert_eq!(project.read(file), mended.read(file));
}

#[test]
fn a_sample_of_another_plugins_file_gains_no_braces() {
    let text = "```\nRead $CLAUDE_PLUGIN_ROOT/skills/{name}/SKILL.md\n```";
    assert_left(&plugin(text, &[]), "variable-unknown");
}

#[test]
fn a_rename_is_not_followed_where_another_file_took_the_name() {
    let project = plugin(
        "See [it](cases.md).",
        &[("kit/skills/tidy/cases.md", "All the cases.\n")],
    );
    project.remove("kit/skills/tidy/cases.md");
    project.commit(&[
        (
            "kit/skills/tidy/references/all-cases.md",
            "All the cases.\n",
        ),
        ("kit/skills/tidy/references/cases.md", "A few.\n"),
    ]);
    assert_left(&project, "link-broken");
}

#[test]
fn a_name_in_capitals_is_what_a_template_is_made_into() {
    let template = [("kit/skills/tidy/templates/summary.md", "Sort.\n")];
    let (faulty, sound) = ("See `SUMMARY.md` first.", "The result is `SUMMARY.md`.");
    assert_told_apart("path-missing", faulty, sound, &template);
    let beside = [("kit/skills/tidy/summary.md", "Sort.\n")];
    assert_eq!(plugin(sound, &beside).rules(&[]), ["path-missing"]);
}

#[test]
fn a_hidden_file_an_installed_package_and_a_plain_name_above_are_no_promise() {
    let script = [("kit/skills/pack/scripts/log-sort.py", "print()\n")];
    for (faulty, sound) in [
        (
            "It is in `${CLAUDE_PLUGIN_ROOT}/log.md`.",
            "It is in `${CLAUDE_PLUGIN_ROOT}/.log.md`.",
        ),
        ("Read `../house-style.md`.", "Read `../guide.md`."),
        (
            "It is `modules/kit/skills/pack/scripts/log-sort.py`.",
            "It is `node_modules/kit/skills/pack/scripts/log-sort.py`.",
        ),
    ] {
        assert_told_apart("path-missing", faulty, sound, &script);
    }
}

/// A plugin in which `references/steps.md` has moved, and whose skill has a `page` with the `text`.
fn after_a_move(page: &str, text: &str) -> Project {
    let (old, new) = (
        "kit/skills/tidy/references/steps.md",
        "kit/skills/tidy/references/order.md",
    );
    let page_path = format!("kit/skills/tidy/{page}");
    let project = plugin(
        &format!("See `{page}`."),
        &[(old, "Sort.\n"), (&page_path, text)],
    );
    project.git(&["mv", old, new]);
    project.commit(&[]);
    project
}

#[test]
fn a_dated_record_and_a_drawn_tree_are_not_rewritten() {
    let text = "Read `references/steps.md`.\n";
    assert_eq!(
        after_a_move("plan.md", text).verdict(),
        "warning path-missing"
    );
    let record = after_a_move("2026-03-01-plan.md", text);
    assert_eq!(record.verdict(), "note path-missing");
    assert_left(&record, "path-missing");
    let tree = "```\ntidy/\n└── references/steps.md\n```\n";
    assert_left(&after_a_move("plan.md", tree), "path-missing");
}

#[test]
fn a_shipped_file_that_has_moved_is_not_made_anew() {
    let project = after_a_move("plan.md", "Add the step to `references/steps.md`.\n");
    project.run(&["lint", "--fix", "--strict"]).exits(0);
    assert_eq!(
        project.read("kit/skills/tidy/plan.md"),
        "Add the step to `references/order.md`.\n"
    );
}

#[test]
fn a_verb_in_a_name_makes_nothing() {
    let faulty = "Both `kit:generate` and `references/steps.md` need it.";
    let maker = [("kit/commands/generate.md", "Go.\n")];
    assert_told_apart(
        "path-missing",
        faulty,
        "Then generate `references/steps.md`.",
        &maker,
    );
}

#[test]
fn a_path_into_a_plugin_that_was_here_is_not_pointed_at_this_one() {
    let (old, script) = ("logs/hooks/log-sort.sh", "#!/bin/sh\n");
    let text = "Take `logs/hooks/log-sort.sh` out of the settings.";
    let project = plugin(text, &[(old, script), ("kit/hooks/log-sort.sh", script)]);
    project.git(&["rm", "-q", old]);
    project.commit(&[]);
    assert_left(&project, "path-missing");
}

#[test]
fn a_file_that_was_moved_and_much_rewritten_is_followed_by_its_name() {
    let lines = |word: &str| -> String {
        (1..20)
            .map(|part| format!("{word} part {part}.\n"))
            .collect()
    };
    let (old, new) = (
        "kit/skills/tidy/references/steps.md",
        "kit/skills/tidy/guides/steps.md",
    );
    let project = plugin(
        "Read `references/steps.md`.",
        &[(old, &(lines("Sort") + &lines("Pack")))],
    );
    project.remove(old);
    project.commit(&[(new, &(lines("Sort") + &lines("Weigh") + &lines("Label")))]);
    project.run(&["lint", "--fix", "--strict"]).exits(0);
    assert_eq!(
        project.read(SHIPPED),
        skill("tidy", "Read `guides/steps.md`.")
    );
}

#[test]
fn a_shipped_skill_cannot_count_on_one_place_of_install() {
    let fixed = |folder: &str, text: &str| {
        let project = plugin("Tidy.", &[]);
        project.commit(&[
            (&format!("{folder}/SKILL.md"), &skill("pack", text)),
            (&format!("{folder}/steps.md"), "Sort.\n"),
            (&format!("{folder}/scripts/sort.py"), "print()\n"),
        ]);
        let rules = project.rules(&[]);
        project.run(&ALL_FIXES);
        (rules.join(" "), project.read(&format!("{folder}/SKILL.md")))
    };
    let (rule, shipped) = ("path-not-installed", "kit/skills/pack");
    for (folder, text, rule) in [
        (
            "skills/pack",
            "Read `«.claude/skills/pack→${CLAUDE_SKILL_DIR}»/steps.md`.",
            rule,
        ),
        (shipped, "Read `.agents/skills/pack/steps.md`.", rule),
        (
            "skills/pack",
            "Run `python3 «.claude/skills/pack→${CLAUDE_SKILL_DIR}»/scripts/sort.py`.",
            rule,
        ),
        (
            shipped,
            "Run `python3 .agents/skills/pack/scripts/sort.py`.",
            rule,
        ),
        (
            ".claude/skills/pack",
            "Read `.claude/skills/pack/steps.md`.",
            "",
        ),
        (
            "skills/pack",
            "Read `.claude/skills/pack/steps.md` or `~/.claude/skills/pack/steps.md`.",
            "",
        ),
    ] {
        let [before, after] = sides(text);
        assert_eq!(
            fixed(folder, &before),
            (rule.to_owned(), skill("pack", &after))
        );
    }
}

#[test]
fn a_path_that_is_needed_once_is_mended_where_it_is_cited_too() {
    let text = "It comes from `«kit→${CLAUDE_PLUGIN_ROOT}»/steps/sort.md`.\n\nRead `«kit→${CLAUDE_PLUGIN_ROOT}»/steps/sort.md`.";
    let [before, after] = sides(text);
    let project = plugin(&before, &[("kit/steps/sort.md", "Sort.\n")]);
    assert_eq!(project.verdict(), "warning path-not-installed");
    project.run(&ALL_FIXES).exits(0);
    assert_eq!(project.read(SHIPPED), skill("tidy", &after));
}

#[test]
fn a_matcher_that_is_the_start_of_a_name_stays_that() {
    for matcher in ["mcp__logs«→__.*»", "mcp__plugin_kit_«→.*»"] {
        let hook = r#"{"matcher": "MATCHER", "hooks": [{"type": "command", "command": "true"}]}"#;
        let hooks = format!(
            r#"{{"hooks": {{"PreToolUse": [{}]}}}}"#,
            hook.replace("MATCHER", matcher)
        );
        let [before, after] = sides(&hooks);
        let project = plugin("Tidy.", &[("kit/hooks/hooks.json", &before)]);
        project.run(&ALL_FIXES).exits(0);
        assert_eq!(project.read("kit/hooks/hooks.json"), after);
    }
}

#[test]
fn a_skill_that_is_a_whole_repository_leaves_that_projects_plans_alone() {
    let (old, new) = ("references/steps.md", "references/order.md");
    let text = format!("Read `{old}`.\n");
    let project = Project::new();
    let body = skill(
        "project",
        "See `references/`, `phases/first.md` and `plans/`.",
    );
    let pages = [
        ("references/more.md", new),
        ("phases/first.md", new),
        ("plans/next.md", old),
    ];
    for (page, _) in pages {
        project.write(page, &text);
    }
    project.commit(&[("SKILL.md", &body), (old, "Sort.\n")]);
    project.git(&["mv", old, new]);
    project.run(&["lint", "--fix", "--strict"]).exits(0);
    for (page, path) in pages {
        assert_eq!(project.read(page), format!("Read `{path}`.\n"), "{page}");
    }
}

#[test]
fn a_pattern_that_leaves_a_file_out_is_no_path() {
    let text = |mark| format!("```sh\nrg --glob '{mark}data/logs/daily/log-book.md'\n```");
    let page = [("kit/skills/tidy/data/logs/daily/log-book.md", "Sort.\n")];
    assert_told_apart("path-missing", &text("old-"), &text("!"), &page);
}

#[test]
fn a_loose_file_that_a_build_may_read_is_not_moved() {
    let project = plugin(
        "Tidy.",
        &[("packages/core/skills/pack.md", &skill("pack", "Pack."))],
    );
    assert_left(&project, "skill-file-misnamed");
    project.commit(&[("skills/sort.md", &skill("sort", "Sort."))]);
    project.run(&ALL_FIXES);
    assert_eq!(project.read("skills/sort/SKILL.md"), skill("sort", "Sort."));
}

//! `--unsafe-fixes` points a dead path at the one file like it, and leaves what is alike by chance.

use crate::support::{NONE, Project, sides, skill};

const SHIPPED: &str = "kit/skills/tidy/SKILL.md";
const COMMAND: &str = "kit/commands/go.md";

/// A plugin with the skills `tidy` and `pack`, and these `others`, where `file` says `text`.
fn plugin(file: &str, text: &str, others: &[&str]) -> Project {
    let project = Project::with(&[
        ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        (SHIPPED, &skill("tidy", "Tidy.")),
        ("kit/skills/pack/SKILL.md", &skill("pack", "Pack.")),
    ]);
    for other in others {
        project.write(format!("kit/{other}"), "Sort.\n");
    }
    let text = if file == SHIPPED {
        skill("tidy", text)
    } else {
        text.to_owned()
    };
    project.commit(&[(file, &text)]);
    project
}

/// Holds `text` to its marks. Plain `--fix` makes no such guess.
#[track_caller]
fn assert_fixed(file: &str, text: &str, others: &[&str]) {
    let [before, after] = sides(text);
    let project = plugin(file, &before, others);
    project.run(&["lint", "--fix", "--strict"]).exits(2);
    assert!(
        project.read(file).contains(&before),
        "{}",
        project.read(file)
    );
    project.run(&["lint", "--fix", "--unsafe-fixes"]).exits(0);
    assert!(
        project.read(file).contains(&after),
        "{}",
        project.read(file)
    );
}

/// The project fails, and no fix touches it.
#[track_caller]
fn assert_unmended(project: &Project, case: &str) {
    project
        .run(&["lint", "--fix", "--unsafe-fixes", "--strict"])
        .exits(2);
    assert_eq!(project.git(&["status", "--short"]).trim(), "", "{case}");
}

/// The fault is reported, and is the author's to mend.
#[track_caller]
fn assert_left(file: &str, text: &str, others: &[&str]) {
    assert_unmended(&plugin(file, text, others), text);
}

#[track_caller]
fn assert_silent(text: &str, others: &[&str]) {
    assert_eq!(plugin(SHIPPED, text, others).rules(&[]), NONE, "{text}");
}

#[test]
fn another_spelling_of_any_name_in_the_path_is_followed() {
    for (text, file) in [
        (
            "Read [it](«reference→references»/core.md#top).",
            "references/core.md",
        ),
        ("Read `Flows/«Make-log→MakeLog».md`.", "Flows/MakeLog.md"),
        (
            "Run `python scripts/«log-sort→log_sort».py --all`.",
            "scripts/log_sort.py",
        ),
        (
            "## Migration from v3\n\nSee `«reference→references»/steps.md`.",
            "references/steps.md",
        ),
    ] {
        assert_fixed(SHIPPED, text, &[&format!("skills/tidy/{file}")]);
    }
}

#[test]
fn a_name_of_several_words_is_enough_in_the_skills_own_bundle() {
    let pages = [
        "skills/tidy/references/old/log-book.md",
        "skills/tidy/references/old/notes.md",
    ];
    assert_fixed(SHIPPED, "Read `references/«→old/»log-book.md`.", &pages);
    assert_left(
        SHIPPED,
        "Read `references/setup.md`.",
        &["skills/tidy/guides/setup.md"],
    );
    let twins = [pages[0], "skills/tidy/references/new/log-book.md"];
    assert_left(SHIPPED, "Read `references/log-book.md`.", &twins);
}

#[test]
fn a_page_of_another_skill_is_meant_if_the_path_says_so_or_the_skill_has_none() {
    let page = ["skills/pack/references/log-book.md"];
    let with_own = [page[0], "skills/tidy/references/own.md"];
    assert_left(SHIPPED, "Read [it](references/log-book.md).", &with_own);
    assert_fixed(
        SHIPPED,
        "Read [it](«→../pack/»references/log-book.md).",
        &page,
    );
    assert_fixed(
        SHIPPED,
        "Read [it](«../→»../pack/references/log-book.md).",
        &page,
    );
    assert_fixed(
        SHIPPED,
        "Read [it](../«box→pack»/references/log-book.md).",
        &page,
    );
}

#[test]
fn a_wrong_way_to_the_skill_and_a_commands_script_get_a_variable() {
    let script = ["skills/tidy/scripts/log_sort.py"];
    let run = |start: &str| format!("```sh\npython {start}scripts/log_sort.py\n```");
    assert_fixed(
        SHIPPED,
        &run("«mine/skills/tidy→${CLAUDE_SKILL_DIR}»/"),
        &script,
    );
    assert_fixed(
        COMMAND,
        &run("«→${CLAUDE_PLUGIN_ROOT}/skills/tidy/»"),
        &script,
    );
}

#[test]
fn a_command_that_names_a_skills_page_as_its_own_is_given_the_way() {
    let pages = [
        "skills/pack/references/steps.md",
        "skills/tidy/references/steps.md",
    ];
    let (twin, way) = ("kit/commands/tidy.md", "${CLAUDE_PLUGIN_ROOT}/skills/");
    assert_fixed(
        COMMAND,
        &format!("Open `«→{way}»pack/references/steps.md`."),
        &pages,
    );
    assert_fixed(
        COMMAND,
        &format!("Follow [it](«→{way}pack/»references/steps.md)."),
        &pages[..1],
    );
    assert_fixed(
        twin,
        &format!("Follow [it](«→{way}tidy/»references/steps.md)."),
        &pages,
    );
    assert_left(COMMAND, "Follow [it](references/steps.md).", &pages);
}

#[test]
fn a_path_through_a_skill_that_is_here_is_held_to_it() {
    assert_left(COMMAND, "Open `skills/pack/recipes/zip.md`.", &[]);
    assert_silent("Open `pack/notes.md` in the output.", &[]);
}

#[test]
fn the_users_copy_of_a_bundled_file_is_not_pointed_back_at_it() {
    let files = [
        "skills/tidy/scripts/log_sort.py",
        "skills/tidy/templates/scripts/count_lines.py",
    ];
    assert_silent("Check that `scripts/count_lines.py` works.", &files);
    assert_left(
        SHIPPED,
        "Run `python scripts/tidy/log_sort.py --all`.",
        &files,
    );
    assert_fixed(
        COMMAND,
        "Copy `«→${CLAUDE_PLUGIN_ROOT}/»stories/first.md` into `stories/first.md`.",
        &["stories/first.md"],
    );
}

#[test]
fn what_is_changed_or_run_in_the_plugins_repository_keeps_its_path() {
    assert_left(
        SHIPPED,
        "Append the result to `notes/findings.md`.",
        &["notes/findings.md"],
    );
    let project = plugin(COMMAND, "```sh\nsh scripts/bump.sh\n```", &[]);
    project.commit(&[(
        "kit/scripts/bump.sh",
        "sed -i s/1/2/ .claude-plugin/plugin.json",
    )]);
    assert_unmended(&project, "a script for the repository");
}

#[test]
fn a_placeholder_a_listing_and_a_file_of_a_called_skill_are_no_paths_of_its_own() {
    let files = [
        "skills/tidy/scripts/log_sort.py",
        "skills/tidy/rules/own.md",
    ];
    assert_silent("Run `python SCRIPTS/log_sort.py --all`.", &files);
    assert_silent(
        "### scripts/notify.sh\n\n```sh\n#!/bin/sh\ndate\n```",
        &files,
    );
    assert_silent(
        "Defer to `/tracing` (`rules/spans.md`, `rules/logs.md`).",
        &files,
    );
}

#[test]
fn a_second_place_or_spelling_to_try_stays() {
    let places = "1. `${CLAUDE_PLUGIN_ROOT}/forms/task.md`\n2. `forms/task.md` in any other agent";
    assert_silent(places, &["forms/task.md"]);
    let probe = "```sh\nls references/FORM.md 2>/dev/null\nls references/form.md 2>/dev/null\n```";
    assert_left(SHIPPED, probe, &["skills/tidy/references/form.md"]);
}

#[test]
fn another_agents_copy_is_no_part_of_the_plugin() {
    let copy = "kit/.kiro/skills/tidy/SKILL.md";
    let text = skill("tidy", "```sh\npython .kiro/skills/tidy/scripts/go.py\n```");
    let project = plugin(copy, &text, &[".kiro/skills/tidy/scripts/go.py"]);
    assert_eq!(project.rules(&[]), NONE);
    assert_eq!(project.rules(&[copy]), NONE);
}

#[test]
fn what_has_two_readings_is_left() {
    assert_left(COMMAND, "---\nargument: The log to sort\n---\nSort.", &[]);
    assert_left(
        COMMAND,
        "Run `ls ${CLAUDE_PLUGIN_ROOT:-.claude}/skills`.",
        &[],
    );
    assert_left("kit/agents/skills/audit.md", &skill("audit", "Audit."), &[]);
}

#[cfg(unix)]
#[test]
fn a_fix_that_is_withheld_behind_a_link_holds_no_other_back() {
    let project = Project::with(&[
        (".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        (".claude/commands/go.md", "Read `forms/task.md`."),
        ("forms/task.md", "A form."),
    ]);
    project.link("commands", ".claude/commands");
    for number in 0..70 {
        let name = format!("tidy{number}");
        let text = format!("\n{}", skill(&name, "Tidy."));
        project.write(format!(".claude/skills/{name}/SKILL.md"), text);
    }
    project.commit(&[]);
    let record = project
        .run(&["lint", "--json", "--fix", "--unsafe-fixes"])
        .json();
    assert_eq!(
        crate::support::items(&record["fixed"]).len(),
        70,
        "{}",
        record["unmeasured"]
    );
    assert_eq!(project.read("commands/go.md"), "Read `forms/task.md`.");
}

#[test]
fn a_wrong_way_to_a_real_file_is_mended_and_an_abbreviation_is_not_reported() {
    let page = ["skills/tidy/inner/shared/log-book.md"];
    let wrong = "Read `«skills/work/tidy→${CLAUDE_SKILL_DIR}»/inner/shared/log-book.md`.";
    assert_fixed(SHIPPED, wrong, &page);
    for start in [
        "",
        "TIDY_HOME/inner/",
        "skill-dir/inner/",
        ".cursor/rules/inner/",
    ] {
        assert_silent(&format!("Read `{start}shared/log-book.md`."), &page);
    }
    assert_silent(
        "The result has `billing/references/log-book.md`.",
        &["skills/tidy/references/log-book.md"],
    );
    assert_fixed(
        COMMAND,
        "Run `bash «CLAUDE_PLUGIN_ROOT→${CLAUDE_PLUGIN_ROOT}»/scripts/log-sort.sh`.",
        &["scripts/log-sort.sh"],
    );
}

#[test]
fn a_condition_does_not_hide_that_a_path_climbs_too_far() {
    let text = "If it is present, read `«../→»../../docs/house-style.md`.";
    assert_fixed(SHIPPED, text, &["docs/house-style.md"]);
}

#[test]
fn a_shell_needs_the_folders_that_a_reader_makes_up() {
    let script = ["skills/tidy/scripts/log_sort.py"];
    let text = "```sh\npython ./«→scripts/»log_sort.py --all\n```";
    assert_fixed(SHIPPED, text, &script);
    for text in [
        "It uses `./log_sort.py`.",
        "```sh\ncd app\npython ../scripts/log_sort.py\n```",
        "```sh\ncd scripts\npython ./log_sort.py\n```",
        "It is `scripts/log_sort.py`.\n\n```sh\npython ./log_sort.py\n```",
    ] {
        assert_silent(text, &script);
    }
}

#[test]
fn a_command_reaches_a_skills_file_from_the_plugins_top() {
    let page = ["skills/pack/references/log-book.md"];
    for start in [
        "«→${CLAUDE_PLUGIN_ROOT}/skills/»pack",
        "«${CLAUDE_SKILL_DIR}→${CLAUDE_PLUGIN_ROOT}/skills/pack»",
    ] {
        let text = format!("It has skills/ too.\n\nRead `{start}/references/log-book.md`.");
        assert_fixed(COMMAND, &text, &page);
    }
}

#[test]
fn a_reference_with_the_name_of_a_sample_still_means_its_skills_files() {
    let (page, script) = (
        "kit/skills/tidy/references/examples.md",
        "skills/tidy/scripts/log_sort.py",
    );
    let [before, after] =
        sides("Run `python scripts/«log-sort→log_sort».py` and `python scripts/own_tool.py`.");
    let project = plugin(SHIPPED, "Read `references/examples.md`.", &[script]);
    project.commit(&[(page, &before)]);
    project
        .run(&["lint", "--fix", "--unsafe-fixes", "--strict"])
        .exits(0);
    assert_eq!(project.read(page), after);
}

#[test]
fn a_skills_folder_vouches_for_files_of_the_sorts_that_it_has() {
    let others = ["skills/tidy/scripts/Panel.tsx", "skills/tidy/scripts/go.py"];
    assert_left(SHIPPED, "Read `scripts/Table.tsx`.", &others);
    assert_silent("Read `scripts/table.json`.", &others);
    let project = plugin(SHIPPED, "Read `lists/setup.md`.", &others);
    project.commit(&[(
        "kit/skills/tidy/lists/setup.md",
        "Copy `../scripts/stop.py`.",
    )]);
    assert_eq!(project.rules(&[]), ["path-missing"]);
}

#[test]
fn what_was_converted_for_another_agent_is_pointed_back() {
    let body = ".agents/skills/tidy/SKILL.md";
    let [before, after] = sides("Follow `«.Codex→.claude»/rules/house-style.md`.");
    let project = Project::new();
    project.commit(&[
        (body, &skill("tidy", &before)),
        (".claude/rules/house-style.md", "Be brief."),
        ("kit/rules/house-style.md", "Be brief."),
    ]);
    project
        .run(&["lint", "--fix", "--unsafe-fixes", "--strict"])
        .exits(0);
    assert_eq!(project.read(body), skill("tidy", &after));
}

#[test]
fn a_command_that_left_its_plugin_starts_at_the_project_unless_that_ships_it() {
    let command = ".claude/commands/go.md";
    let [before, after] =
        sides("Run `sh «${CLAUDE_PLUGIN_ROOT}→${CLAUDE_PROJECT_DIR}/tools»/scripts/log-sort.sh`.");
    for (other, expected) in [
        ("notes.json", &after),
        (".claude-plugin/plugin.json", &before),
    ] {
        let project = Project::new();
        project.commit(&[
            (command, &before),
            ("tools/scripts/log-sort.sh", "sort\n"),
            (other, r#"{"name": "kit"}"#),
        ]);
        project.run(&["lint", "--fix", "--unsafe-fixes"]).exits(0);
        assert_eq!(&project.read(command), expected);
    }
}

#[cfg(unix)]
#[test]
fn a_linked_body_climbs_from_where_it_really_lies() {
    let [before, after] = sides("Read `../«→skills/»team/references/house-style.md`.");
    let project = Project::with(&[
        ("roles/tidy.md", &skill("tidy", &before)),
        ("skills/team/references/house-style.md", "Be brief."),
    ]);
    project.link(".gemini/skills/tidy/SKILL.md", "../../../roles/tidy.md");
    project.commit(&[]);
    project.run(&["lint", "--fix", "--unsafe-fixes"]).exits(0);
    assert_eq!(project.read("roles/tidy.md"), skill("tidy", &after));
}

#[test]
fn an_example_in_another_language_is_not_reported() {
    let page = ["skills/tidy/references/own.md"];
    assert_left(SHIPPED, "先读`references/plan.md`。", &page);
    for cue in ["例如", "例えば", "예: ", "Zum Beispiel ", "Por ejemplo, "] {
        assert_silent(&format!("{cue}`references/plan.md`"), &page);
    }
    assert_silent("文件名例如是`references/plan.md`。", &page);
}

#[test]
fn a_namesake_in_a_place_that_the_path_rules_out_is_not_written() {
    let page = ["more/ship/references/log-book.md", "more/ship/SKILL.md"];
    assert_left(
        SHIPPED,
        "Read [it](../sort-logs/references/log-book.md).",
        &page,
    );
    assert_left(
        SHIPPED,
        "Read [it](../../docs/log-book.md).",
        &["guides/log-book.md"],
    );

    let project = plugin(
        SHIPPED,
        "Read `references/steps.md`.",
        &["../other/references/log-book.md"],
    );
    project.commit(&[(
        "kit/skills/tidy/references/steps.md",
        "Read [it](../../../references/log-book.md).",
    )]);
    assert_unmended(&project, "a link from a reference");
}

#[test]
fn a_skill_that_is_installed_alone_is_not_sent_to_anothers_file() {
    let project = Project::new();
    project.commit(&[
        (
            "skills/tidy/SKILL.md",
            &skill("tidy", "Read [it](references/log-book.md)."),
        ),
        ("skills/pack/SKILL.md", &skill("pack", "Pack.")),
        ("skills/pack/references/log-book.md", "Sort."),
    ]);
    project.run(&["lint", "--fix", "--unsafe-fixes"]).exits(2);
    assert_eq!(project.git(&["status", "--short"]).trim(), "");
}

#[test]
fn the_label_of_a_link_that_works_is_no_path_to_follow() {
    let text = "Read [`skills/pack/references/log-book.md §6`](../pack/references/log-book.md).";
    assert_silent(text, &["skills/pack/references/log-book.md"]);
}

#[test]
fn a_file_that_is_written_for_the_user_is_not_the_plugins() {
    let project = plugin(
        SHIPPED,
        "Check `memory/house-rules.md`.",
        &["memory/house-rules.md"],
    );
    assert_eq!(project.rules(&[]), ["path-not-installed"]);
    project.commit(&[(
        COMMAND,
        "---\ndescription: Sets up.\n---\nSave to `memory/house-rules.md`.",
    )]);
    assert_eq!(project.rules(&[]), NONE);

    let text = "- `scripts/log_gate.py`: copy it from `gates/log_gate.py`.";
    assert_silent(text, &["skills/tidy/gates/log_gate.py"]);
}

#[test]
fn the_copy_of_a_skill_for_codex_gets_no_variable_of_claude_code() {
    let text = "Read `kit/forms/task-form.md`.";
    let project = plugin(SHIPPED, text, &["forms/task-form.md"]);
    let copy = "kit/skills-codex/tidy/SKILL.md";
    let manifest = r#"{"name": "kit", "skills": "./skills-codex/"}"#;
    project.commit(&[
        ("kit/.codex-plugin/plugin.json", manifest),
        (copy, &skill("tidy", text)),
    ]);
    let record = project.record(&["lint", "--fix", "--unsafe-fixes"]);
    assert_eq!(crate::support::items(&record["fixed"]), [SHIPPED]);
}

#[test]
fn a_rare_name_is_found_inside_a_longer_one_in_its_folder() {
    let page = "skills/tidy/references/log-book_v2.md";
    assert_fixed(SHIPPED, "Read [it](references/log-book«→_v2».md).", &[page]);
    let both = "Read [it](references/log-book.md), and [this](references/log-book_v2.md).";
    assert_left(SHIPPED, both, &[page]);
    let text = "Read [it](references/log-book.md).";
    assert_left(
        SHIPPED,
        text,
        &[page, "skills/tidy/references/old-log-book.md"],
    );
    assert_left(SHIPPED, "Read [it](references/book.md).", &[page]);
}

#[test]
fn a_long_way_to_any_file_is_followed() {
    let file = ["data/logs/daily/format.json", "data/format.json"];
    assert_fixed(
        SHIPPED,
        "Read `../«→../»data/logs/daily/format.json`.",
        &file,
    );
    assert_silent("Read `../daily/format.json`.", &file);
}

#[test]
fn a_copy_for_another_agent_is_no_rival() {
    let project = Project::new();
    let [before, after] = sides("Read `«→.claude/skills/pack/»references/log-book.md`.");
    project.commit(&[
        (".claude/commands/go.md", &before),
        (".claude/skills/pack/SKILL.md", &skill("pack", "Pack.")),
        (".claude/skills/pack/references/log-book.md", "Sort.\n"),
        (".agents/skills/pack/SKILL.md", &skill("pack", "Pack.")),
        (".agents/skills/pack/references/log-book.md", "Sort.\n"),
    ]);
    project
        .run(&["lint", "--fix", "--unsafe-fixes", "--strict"])
        .exits(0);
    assert_eq!(project.read(".claude/commands/go.md"), after);
}

#[cfg(unix)]
#[test]
fn a_link_to_the_file_is_no_rival() {
    let [before, after] = sides("Read `${CLAUDE_PLUGIN_ROOT}/«docs→guides»/log-book.md`.");
    let project = plugin(COMMAND, &before, &["guides/log-book.md"]);
    project.link("kit/notes/log-book.md", "../guides/log-book.md");
    project.commit(&[]);
    project.run(&["lint", "--fix", "--unsafe-fixes"]).exits(0);
    assert_eq!(project.read(COMMAND), after);
}

#[test]
fn a_reference_keeps_the_way_from_the_top_of_the_repository() {
    let [before, after] = sides("Run `source kit/«skills/tidy→scripts»/log-sort.sh`.");
    let project = plugin(SHIPPED, "See `steps.md`.", &["scripts/log-sort.sh"]);
    project.commit(&[("kit/skills/tidy/steps.md", &before)]);
    project.run(&["lint", "--fix", "--unsafe-fixes"]).exits(0);
    assert_eq!(project.read("kit/skills/tidy/steps.md"), after);
}

#[test]
fn a_page_is_not_pointed_at_itself() {
    let project = plugin(SHIPPED, "See `references/log-books.md`.", &[]);
    project.commit(&[(
        "kit/skills/tidy/references/log-books.md",
        "See `references/log-book.md`.\n",
    )]);
    assert_unmended(&project, "its own name");
}

#[test]
fn a_path_that_stands_for_its_like_is_silent() {
    assert_silent(
        "They use paths like `../logs/log-book.md`.",
        &["skills/tidy/logs/log-book.md"],
    );
}

#[test]
fn a_label_that_attaches_the_file_and_a_path_of_this_plugin_are_mended_too() {
    let page = ["skills/tidy/log-book.md"];
    assert_fixed(
        SHIPPED,
        "See [@./«LOG_BOOK→log-book».md](./«LOG_BOOK→log-book».md).",
        &page,
    );
    assert_fixed(
        SHIPPED,
        "It is this plugin's `../«→../»steps/log-book.md`.",
        &["steps/log-book.md"],
    );
}

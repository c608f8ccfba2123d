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

/// The fault is reported, and is the author's to mend.
#[track_caller]
fn assert_left(file: &str, text: &str, others: &[&str]) {
    let project = plugin(file, text, others);
    project
        .run(&["lint", "--fix", "--unsafe-fixes", "--strict"])
        .exits(2);
    assert_eq!(project.git(&["status", "--short"]).trim(), "", "{text}");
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
    project
        .run(&["lint", "--fix", "--unsafe-fixes", "--strict"])
        .exits(2);
    assert_eq!(project.git(&["status", "--short"]).trim(), "");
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
    let script = ["skills/tidy/scripts/log_sort.py"];
    assert_left(
        SHIPPED,
        "```sh\ncd app\npython ../scripts/log_sort.py\n```",
        &script,
    );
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

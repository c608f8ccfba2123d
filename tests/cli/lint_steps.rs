//! `skills lint`: evidence raises a warning in any words, and words may make a note of it.

use crate::lint_notes::{BODY, kit, verdict};
use crate::support::{front, skill};

/// Checks each body in a plugin that has these files, given from the top of the repository.
fn assert_verdicts(files: &[(&str, &str)], cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        let project = kit(body, &[]);
        for (path, content) in files {
            project.write(path, content);
        }
        assert_eq!(verdict(&project), *expected, "{body}");
    }
}

#[test]
fn a_path_that_installing_breaks_counts_unless_it_is_only_cited() {
    let (warning, note) = ("warning path-not-installed", "note path-not-installed");
    assert_verdicts(
        &[("kit/references/order.md", ""), ("kit/tests/sort.py", "")],
        &[
            ("Follow the order in `references/order.md`.", warning),
            ("See `references/order.md` for details.", warning),
            ("Die Reihenfolge steht in `references/order.md`.", warning),
            ("This is based on `references/order.md`.", note),
            ("Run `pytest kit/tests/sort.py` after a change.", note),
        ],
    );
}

#[test]
fn a_link_in_a_reference_counts_unless_it_is_only_cited() {
    for (text, severity) in [
        ("## Sources\n\n- [Limits](limits.md)", "note"),
        ("Read [the limits](limits.md).", "warning"),
        ("- [Keys](keys.md)", "warning"),
    ] {
        let body = "Read [it](api.md) and [the keys](more/keys.md).";
        let project = kit(body, &[("api.md", text), ("more/keys.md", "")]);
        assert_eq!(
            verdict(&project),
            format!("{severity} link-broken"),
            "{text}"
        );
    }
}

#[test]
fn a_link_to_what_the_skill_writes_is_a_note() {
    assert_verdicts(
        &[],
        &[
            ("Save the rows to [it](rows.csv).", "note link-broken"),
            ("Take the rows from [it](rows.csv).", "error link-broken"),
        ],
    );
}

#[test]
fn a_number_that_only_labels_a_parameter_is_a_note() {
    for (body, expected) in [
        ("- `$1`: the log", "note argument-off-by-one"),
        ("- `$1`: the log\n\nSort $1.", "warning argument-off-by-one"),
        ("Numbers are 0-based, so avoid `$1`.", ""),
    ] {
        let project = kit("", &[]);
        let keys = front("description: Tidies logs.\nargument-hint: '[log]'");
        project.write(BODY, format!("{keys}\n{body}"));
        assert_eq!(verdict(&project), expected, "{body}");
    }
}

#[test]
fn a_script_that_is_only_described_is_a_note() {
    let told = "Rows are written by `scripts/go.sh all`.";
    assert_verdicts(
        &[("kit/scripts/go.sh", "")],
        &[
            (told, "note script-not-found"),
            (
                &format!("{told} Invoke `scripts/go.sh all`."),
                "warning script-not-found",
            ),
        ],
    );
}

#[test]
fn a_fence_over_the_last_lines_hides_no_step() {
    assert_verdicts(&[], &[("```sh\nls\n", "note fence-unclosed")]);
}

#[test]
fn a_call_needs_a_real_name_and_a_caller() {
    assert_verdicts(
        &[],
        &[
            ("Use `Skill(kit:sort-by-day)`.", "warning call-broken"),
            ("Use `Skill(kit:sort-by-KEY)`.", ""),
            (
                "## Related\n\n- `Skill(kit:sort-by-day)`",
                "note call-broken",
            ),
            ("Run `/kit:pack`.", "warning call-broken"),
            ("First `/plugin install kit@other`. Run `/kit:pack`.", ""),
        ],
    );
}

#[test]
fn a_quoted_path_and_another_skills_file_are_not_missing() {
    assert_verdicts(
        &[],
        &[
            ("Read `../job-notes.md` first.", "warning path-missing"),
            ("A ticket may say `Read ../job-notes.md first`.", ""),
            ("See `log-book` → `references/keys.md`.", ""),
            ("- `references/keys.md`", "warning path-missing"),
        ],
    );
}

#[test]
fn a_script_in_another_folder_is_missed_among_a_projects_commands() {
    let body = |name| format!("```sh\nmake all\npython3 scripts/old/{name}.py\n```");
    assert_verdicts(
        &[("kit/skills/tidy/scripts/sort.py", "")],
        &[(&body("sort"), "warning path-missing"), (&body("seed"), "")],
    );
}

#[test]
fn a_skill_about_plugins_can_still_miss_its_own_script() {
    for (name, expected) in [("sort", "warning path-missing"), ("yours", "")] {
        let project = kit("", &[("scripts/sort.py", "")]);
        let keys = front("description: Checks a plugin.");
        let command = format!("python3 ${{CLAUDE_PLUGIN_ROOT}}/scripts/{name}.py");
        project.write(BODY, format!("{keys}\n```sh\n{command}\n```"));
        assert_eq!(verdict(&project), expected, "{name}");
    }
}

#[test]
fn a_file_that_became_a_skill_is_missed() {
    assert_verdicts(
        &[("kit/skills/log-book/SKILL.md", &skill("log-book", ""))],
        &[
            (
                "The keys are defined in LOG_BOOK.md.",
                "warning path-missing",
            ),
            ("The keys are defined in KEY_LIST.md.", ""),
        ],
    );
}

#[test]
fn a_key_between_the_lines_of_a_description_cuts_it() {
    let tail = "\n  the logs are out of order.";
    for (keys, expected) in [
        (format!("version: 1.2.0{tail}"), "warning description-cut"),
        (format!("pinned: false{tail}"), "warning description-cut"),
        (format!("notes: Ask whether{tail}"), ""),
        (format!("notes:{tail}"), ""),
    ] {
        let project = kit("", &[]);
        project.write(
            BODY,
            front(&format!("description: Tidies. Use when\n{keys}")),
        );
        assert_eq!(verdict(&project), expected, "{keys}");
    }
}

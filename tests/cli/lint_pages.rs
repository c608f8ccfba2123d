//! The pages that are kept for several skills, and that lie in none.

use crate::support::{NONE, Project, assert_contains, pluck, skill, utf16};

const MANIFEST: (&str, &str) = ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);

/// A project with the skill `tidy` in the `skills` under `top`, whose `steps.md` has been renamed.
/// The `page` under `top` still has the `link` to it.
fn after_a_rename(top: &str, page: &str, link: &str) -> Project {
    let project = Project::new();
    let folder = format!("{top}skills/tidy");
    project.commit(&[
        MANIFEST,
        (&format!("{folder}/SKILL.md"), &skill("tidy", "Tidy.")),
        (&format!("{folder}/steps.md"), "Sort them.\n"),
        (&format!("{top}{page}"), &format!("See [it]({link}).\n")),
    ]);
    project.git(&[
        "mv",
        &format!("{folder}/steps.md"),
        &format!("{folder}/order.md"),
    ]);
    project.commit(&[]);
    project
}

#[test]
fn a_page_follows_a_rename_whichever_way_it_is_asked_for() {
    for (top, page, link) in [
        ("kit/", "README.md", "skills/tidy/steps.md"),
        ("kit/", "skills/tidy/README.md", "steps.md"),
        ("kit/", "references/style.md", "../skills/tidy/steps.md"),
        ("kit/", "skills/_shared/style.md", "../tidy/steps.md"),
        (
            ".claude/",
            "shared/deep/style.md",
            "../../skills/tidy/steps.md",
        ),
        ("", "skills/common/style.md", "../tidy/steps.md"),
        ("", "agents/sorter.md", "../skills/tidy/steps.md"),
        ("mine/", "commands/go.md", "../skills/tidy/steps.md"),
    ] {
        let (project, file) = (after_a_rename(top, page, link), format!("{top}{page}"));
        for path in [".", &file] {
            let record = project
                .run(&["lint", path, "--strict", "--json"])
                .exits(2)
                .json();
            assert_eq!(pluck(&record["findings"], "path"), [&*file], "{path}");
        }
        project.run(&["lint", "--fix", "--strict"]).exits(0);
        assert_contains(&project.read(&file), &link.replace("steps", "order"));
    }
}

#[test]
fn other_markdown_is_not_read() {
    for (top, page, link) in [
        ("kit/", "docs/style.md", "../skills/tidy/steps.md"),
        (
            "kit/",
            "shared/examples/style.md",
            "../../skills/tidy/steps.md",
        ),
        ("", "agents/CLAUDE.md", "../skills/tidy/steps.md"),
        (".claude/", "README.md", "skills/tidy/steps.md"),
    ] {
        assert_eq!(after_a_rename(top, page, link).rules(&[]), NONE, "{page}");
    }
}

#[test]
fn what_has_no_fix_is_a_note_in_a_page() {
    let project = after_a_rename("kit/", "shared/style.md", "../skills/tidy/steps.md");
    project.remove("kit/skills/tidy/order.md");
    assert_eq!(project.verdict(), "note link-broken");
}

#[cfg(unix)]
#[test]
fn a_command_or_a_subagent_that_is_a_dangling_link_is_an_error() {
    for link in [
        ".claude/commands/git/go.md",
        ".claude/agents/sorter.md",
        "kit/commands/go.md",
    ] {
        let project = Project::with(&[
            MANIFEST,
            ("kit/skills/tidy/SKILL.md", &skill("tidy", "Tidy.")),
        ]);
        project.link("docs/commands/go.md", "gone.md");
        assert_eq!(project.rules(&[]), NONE);
        project.link(link, "gone.md");
        assert_eq!(project.verdict(), "error file-unreadable", "{link}");
        assert_eq!(
            pluck(&project.record(&["lint"])["findings"], "path"),
            [link]
        );
    }
}

#[test]
fn a_page_that_cannot_be_read_is_named() {
    let project = Project::with(&[
        MANIFEST,
        ("kit/skills/tidy/SKILL.md", &skill("tidy", "Tidy.")),
    ]);
    project.write("kit/README.md", utf16("A kit.\n"));
    assert_eq!(project.rules(&[]), NONE);
    project.write("kit/shared/style.md", utf16("Sort them.\n"));
    let record = project.run(&["lint", "--json"]).exits(1).json();
    assert_eq!(pluck(&record["findings"], "path"), ["kit/shared/style.md"]);
}

//! `skills diff A..B` and `A...B`, which read two commits and nothing on disk.

use serde_json::json;

use crate::support::{Project, TIDY, assert_contains, front, pluck, skill};

const OTHER: &str = ".claude/skills/other/SKILL.md";

/// `topic` grants `Bash` to `tidy`, and `main`, which is checked out, has since changed `other`.
fn with_a_branch() -> Project {
    let project = Project::new();
    project.commit(&[(TIDY, &skill("tidy", "")), (OTHER, &skill("other", ""))]);
    project.git(&["branch", "-M", "main"]);
    project.git(&["switch", "-qc", "topic"]);
    let granted = front("name: tidy\ndescription: Tidies.\nallowed-tools: Bash");
    project.commit(&[
        (TIDY, &(granted + "See [more](gone.md).\n")),
        ("kit/skills/new/SKILL.md", &skill("new", "New.")),
    ]);
    project.git(&["switch", "-q", "main"]);
    project.commit(&[(OTHER, &skill("other", "Changed."))]);
    project
}

#[test]
fn three_dots_start_where_the_branch_left() {
    let project = with_a_branch();
    for (range, names) in [
        ("main...topic", &["tidy", "new"][..]),
        ("...topic", &["tidy", "new"]),
        ("main..topic", &["other", "tidy", "new"]),
        ("topic...", &["other"]),
    ] {
        let record = project.record(&["diff", range]);
        assert_eq!(pluck(&record["skills"], "name"), names, "{range}");
    }
    let gate = project.run(&["diff", "main...topic", "--fail-on", "powers"]);
    assert_contains(&gate.exits(2).out, "link-broken");
}

#[test]
fn the_working_tree_plays_no_part() {
    let project = with_a_branch();
    let clean = project.record(&["diff", "main...topic"]);
    project.write(".claude/skills/tidy/gone.md", "Here.");
    project.write(".claude/skills/tidy/run.sh", "true");
    project.write(".mcp.json", "{");
    project.write("skills.toml", "no such key");
    project.remove(OTHER);
    assert_eq!(project.record(&["diff", "main...topic"]), clean);
}

#[test]
fn a_path_need_only_be_in_one_of_the_commits() {
    let project = with_a_branch();
    let record = project.record(&["diff", "main...topic", "kit"]);
    assert_eq!(pluck(&record["skills"], "name"), ["new"]);
    let nowhere = project.run(&["diff", "main...topic", "gone"]);
    nowhere.refused("neither commit has gone");
}

#[test]
fn a_config_that_is_given_is_read_from_the_disk() {
    let project = with_a_branch();
    project.write("mine.toml", "exclude = [\"kit\"]");
    let record = project.record(&["diff", "main...topic", "--config", "mine.toml"]);
    assert_eq!(pluck(&record["skills"], "name"), ["tidy"]);
}

#[test]
fn a_range_that_names_nothing_is_refused() {
    let project = with_a_branch();
    project
        .run(&["diff", "main..nope"])
        .refused("`nope` names no");
    project.git(&["switch", "-q", "--orphan", "apart"]);
    project.commit(&[(TIDY, &skill("tidy", ""))]);
    project
        .run(&["diff", "main...apart"])
        .refused("no common commit");
    let record = project.record(&["diff", "apart..apart"]);
    assert_eq!(record["skills"], json!([]));
}

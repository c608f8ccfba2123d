//! `skills drift REF`: which bodies have moved since a commit, in repositories of every shape.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::support::{Project, Ran, assert_contains, assert_lacks, items, text};

// The bodies of the skills `a`, `b` and `c`.
pub const A: &str = "claude/skills/a/SKILL.md";
pub const B: &str = "claude/skills/b/SKILL.md";
const C: &str = "claude/skills/c/SKILL.md";

/// A skill whose body has moved, and the last commit that changed it.
#[derive(Debug, PartialEq)]
struct Moved {
    name: String,
    commit: String,
}

impl Moved {
    fn new(name: &str, commit: &str) -> Self {
        Self {
            name: name.into(),
            commit: commit.into(),
        }
    }
}

#[track_caller]
fn moved(ran: &Ran) -> Vec<Moved> {
    let mut moved = Vec::new();
    for body in items(&ran.record()["moved"]) {
        moved.push(Moved::new(text(&body["name"]), text(&body["commit"])));
    }
    moved
}

#[test]
fn added_deleted_and_reverted_bodies_have_all_moved() {
    let project = Project::new();
    let base = project.commit(&[(A, "1"), (B, "1")]);
    project.commit(&[(A, "2")]);
    let reverted = project.commit(&[(A, "1")]);
    project.remove(B);
    let renamed = project.commit(&[(C, "1")]);
    let head = project.commit(&[
        ("claude/skills/c/notes.md", "x"),
        (".claude/skills/d/SKILL.md", "x"),
    ]);
    project.write(A, "uncommitted");

    let ran = project.run(&["drift", "HEAD~4", "--json"]);
    let record = ran.record();
    assert_eq!(record["ref"], "HEAD~4");
    assert_eq!(record["base"], base);
    assert_eq!(record["head"], head);
    assert_eq!(
        record["moved"],
        json!([
            { "name": "a", "commit": reverted, "path": A, "change": "modified" },
            { "name": "b", "commit": renamed, "path": B, "change": "deleted" },
            { "name": "c", "commit": renamed, "path": C, "change": "added" },
        ])
    );
    insta::assert_snapshot!(ran.err);
}

#[test]
fn any_spelling_of_a_commit_will_do_without_the_git_program() {
    let project = Project::new();
    let base = project.commit(&[(A, "1")]);
    project.git(&["tag", "-am", "v", "v1"]);
    project.git(&["branch", "old"]);
    let head = project.commit(&[(A, "2")]);
    project.git(&["branch", "-u", "old"]);
    project.git(&["repack", "-adq"]);
    project.git(&["pack-refs", "--all"]);
    for spelling in [
        &base[..8],
        "v1",
        "old",
        "HEAD^",
        "HEAD@{1}",
        "@{u}",
        "old@{30 min ago}",
        "main@{upstream}^0",
    ] {
        let ran = project.run_with(&["drift", spelling, "--json"], |command| {
            command.env("PATH", "").env("GIT_DIR", "/elsewhere")
        });
        assert_eq!(moved(&ran), [Moved::new("a", &head)], "{spelling}");
    }
}

#[test]
fn a_project_below_the_top_with_a_name_outside_ascii() {
    let project = Project::new();
    let base = project.commit(&[("app/claude/skills/語/SKILL.md", "1"), (B, "1")]);
    let head = project.commit(&[("app/claude/skills/語/SKILL.md", "2"), (B, "2")]);
    let ran = project.run_in("app", &["drift", &base, "--json"]);
    assert_eq!(moved(&ran), [Moved::new("語", &head)]);
}

#[test]
fn the_internal_corpus_is_named_when_it_is_not_read() {
    const NOTE: &str = "was not read; --corpus .claude/skills reads it";
    let project = Project::new();
    project.commit(&[(A, "1"), (".claude/settings.json", "{}")]);
    assert_lacks(&project.run(&["drift", "HEAD"]).frame(), NOTE);

    project.commit(&[(".claude/skills/own/SKILL.md", "1")]);
    for checked_out in [&["set", "claude"][..], &["disable"]] {
        project.git(&[&["sparse-checkout"], checked_out].concat());
        let ran = project.run(&["drift", "HEAD", "--json"]);
        assert_contains(&ran.record()["unmeasured"].to_string(), NOTE);
        assert_contains(&ran.err, NOTE);
        let ran = project.run(&["drift", "HEAD", "--corpus", ".claude/skills"]);
        assert_lacks(&ran.frame(), NOTE);
    }
    let ran = project.run(&["drift", "HEAD", "--corpus", "*/skills"]);
    assert_lacks(&ran.frame(), NOTE);
}

#[cfg(unix)]
#[test]
fn an_internal_corpus_that_links_to_the_shipped_one_has_been_read() {
    let project = Project::new();
    project.link(".claude/skills", "../claude/skills");
    project.commit(&[(A, "1")]);
    project.clone_with("--config=core.symlinks=false");
    for folder in [".", "../clone"] {
        let ran = project.run_in(folder, &["drift", "HEAD"]);
        assert_lacks(&ran.frame(), ".claude/skills");
    }
}

#[test]
fn a_ref_that_is_not_an_ancestor() {
    let project = Project::new();
    let first = project.commit(&[(A, "1"), (B, "1")]);
    let dropped = project.commit(&[(A, "2")]);
    project.git(&["reset", "-q", "--hard", &first]);
    let ran = project.run(&["drift", &dropped, "--json"]);
    assert_eq!(moved(&ran), [Moved::new("a", &first)]);
}

#[test]
fn each_refusal_has_its_own_reason() {
    let project = Project::new();
    let since_head = ["drift", "HEAD"];
    project
        .run(&since_head)
        .refused("no corpus at claude/skills");

    project.write(A, "1");
    project.run(&since_head).refused("no git history");

    project.commit(&[(".gitignore", "cache/")]);
    for wrong in ["nope", "HEAD~9", "HEAD^{tree}", "HEAD..HEAD", ""] {
        let ran = project.run(&["drift", wrong, "--json"]);
        ran.refused("names no commit");
        assert_eq!(ran.json()["ref"], wrong);
        assert!(ran.json()["moved"].is_null());
    }

    project.write(format!("cache/{A}"), "1");
    project
        .run_in("cache", &since_head)
        .refused("never tracked");
}

#[test]
fn a_shallow_clone_refuses_what_it_lacks_and_marks_its_boundary() {
    let project = Project::new();
    project.commit(&[(A, "1"), (B, "1")]);
    project.commit(&[(A, "2")]);
    project.clone_with("--depth=1");
    for parent in ["HEAD~1", "HEAD^", "HEAD^1", "HEAD^^", "HEAD^1^{commit}"] {
        let ran = project.run_in("../clone", &["drift", parent]);
        ran.refused("shallow");
    }
    project
        .run_in("../clone", &["drift", "--since", "2001-01-01"])
        .refused("shallow");

    // The clone then has both commits, but not the link between them.
    project.git(&["branch", "first", "HEAD~1"]);
    project.git(&[
        "-C",
        "../clone",
        "fetch",
        "-q",
        "--depth=1",
        "origin",
        "first:first",
    ]);
    let ran = project.run_in("../clone", &["drift", "first", "--json"]);
    assert_eq!(ran.record()["moved"][0]["boundary"], true);
    assert_contains(&ran.err, "shallow clone ends here");
}

#[test]
fn the_answer_is_the_same_however_objects_are_stored() {
    let project = Project::new();
    for skill in 0..20 {
        project.write(numbered_body(skill), "0");
    }
    let base = project.commit(&[]);
    for skill in 0..12 {
        project.commit(&[(&numbered_body(skill), "1")]);
    }
    // So long an author pushes the committer past the part of a commit that is read first.
    let author = format!("--author={} <test@example.com>", "Test".repeat(200));
    project.git(&["commit", "-q", "--amend", "--no-edit", &author]);
    let expected = moved_by_git(&project, &base);
    assert_eq!(expected.len(), 12);
    for storing in [
        &["repack", "-adfq", "--window=2"][..],
        &["-c", "repack.useDeltaBaseOffset=false", "repack", "-adfq"],
        &["multi-pack-index", "write"],
        &["commit-graph", "write", "--reachable"],
        &["commit-graph", "write", "--reachable", "--changed-paths"],
    ] {
        project.git(storing);
        let ran = project.run(&["drift", &base, "--json"]);
        assert_eq!(moved(&ran), expected, "{storing:?}");
    }

    // The commit-graph does not know this commit, and the packs do not know of replacements.
    project.commit(&[(A, "1")]);
    project.git(&["replace", "--graft", "HEAD~2", &base]);
    let ran = project.run(&["drift", &base, "--json"]);
    assert_eq!(moved(&ran), moved_by_git(&project, &base));
}

#[test]
fn sha256_repositories_are_read() {
    let project = Project::new();
    project.git(&["init", "-q", "--object-format=sha256"]);
    let base = project.commit(&[(A, "1")]);
    let head = project.commit(&[(A, "2")]);
    let ran = project.run(&["drift", &base, "--json"]);
    assert_eq!(moved(&ran), [Moved::new("a", &head)]);
}

const SKILLS_IN_HISTORY: usize = 6;
const STEPS_IN_HISTORY: usize = 14;

/// One commit of a generated history.
#[derive(Debug)]
struct Step {
    /// How many commits before the newest its parent was made.
    parent_age: usize,
    /// Which commit it merges, counted from the first.
    merge: Option<usize>,
    /// Which skill's body it writes.
    skill: usize,
    /// What it writes there. There are few versions, so that some edits are reverts.
    version: u8,
    /// By how many seconds the clock jumps back before it.
    clock_skew: i64,
}

prop_compose! {
    fn any_step()(
        parent_age in 0..3_usize,
        merge in prop::option::of(0..20_usize),
        skill in 0..SKILLS_IN_HISTORY,
        version in 0..3_u8,
        clock_skew in prop::sample::select(&[0, 0, 0, 300, 900][..]),
    ) -> Step {
        Step { parent_age, merge, skill, version, clock_skew }
    }
}

fn numbered_body(skill: usize) -> String {
    format!("claude/skills/s{skill}/SKILL.md")
}

/// Makes the history in an empty project, and gives its commits.
fn commit_history(project: &Project, steps: &[Step]) -> Vec<String> {
    for skill in 0..SKILLS_IN_HISTORY {
        project.write(numbered_body(skill), "0");
    }
    let mut commits = vec![project.commit(&[])];
    for step in steps {
        let parent = &commits[commits.len() - 1 - step.parent_age % commits.len()];
        project.git(&["checkout", "-q", "--detach", parent]);
        if let Some(index) = step.merge {
            let other = &commits[index % commits.len()];
            project.try_git(&["merge", "--no-commit", "--no-ff", "-Xours", other]);
        }
        project.clock.set(project.clock.get() - step.clock_skew);
        project.write(numbered_body(step.skill), step.version.to_string());
        commits.push(project.commit(&[]));
    }
    commits
}

/// By git's own account: each body that a commit since `base` changed, or that differs from it.
fn moved_by_git(project: &Project, base: &str) -> Vec<Moved> {
    let range = format!("{base}..HEAD");
    let mut paths = changed_paths(
        project,
        &["log", "--format=", "--full-history", "-c", &range],
    );
    paths.extend(changed_paths(project, &["diff", base, "HEAD"]));

    let mut moved = Vec::new();
    for path in paths {
        let name = path.split('/').nth(2).unwrap();
        let commit = project.git(&["log", "-1", "--format=%H", "HEAD", "--", &path]);
        moved.push(Moved::new(name, &commit));
    }
    moved
}

fn changed_paths(project: &Project, command: &[&str]) -> BTreeSet<String> {
    let options = ["--name-only", "--no-renames", "--", "claude/skills"];
    let listed = project.git(&[command, &options].concat());
    listed.split_whitespace().map(str::to_owned).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..ProptestConfig::default()
    })]

    #[test]
    fn drift_agrees_with_git_on_branching_histories(
        steps in prop::collection::vec(any_step(), STEPS_IN_HISTORY)
    ) {
        let project = Project::new();
        for base in commit_history(&project, &steps) {
            let ran = project.run(&["drift", &base, "--json"]);
            prop_assert_eq!(moved(&ran), moved_by_git(&project, &base));
        }
    }
}

//! From a revision to a commit, in both of git's formats for refs.

use crate::drift::{A, B};
use crate::support::{Project, pluck, skill};

const FORMATS: [&str; 2] = ["files", "reftable"];

/// `None` where git is too old to make one.
fn repository(format: &str) -> Option<Project> {
    let project = Project::new();
    let init = ["init", "-qb", "main", &format!("--ref-format={format}")];
    if format != "files" && project.try_git(&init).is_none() {
        eprintln!("skipped: this git cannot make a {format} repository");
        return None;
    }
    Some(project)
}

/// Two commits, of which the second rewrites the skill `a`. Gives the first too.
fn reftable_with_an_edit() -> Option<(Project, String)> {
    let project = repository("reftable")?;
    let base = project.commit(&[(A, &skill("a", "Old.")), (B, &skill("b", ""))]);
    project.commit(&[(A, &skill("a", "Read [this](gone.md)."))]);
    Some((project, base))
}

#[test]
fn a_revision_names_the_commit_that_it_names_for_git() {
    for project in FORMATS.into_iter().filter_map(repository) {
        project.commit(&[(A, "1")]);
        project.git(&["tag", "-am", "v", "v1"]);
        project.git(&["branch", "old"]);
        project.git(&["branch", "-u", "old"]);
        for message in ["fix: logs\n\nSee 12.", "feat!: a@{b}", "prefix: more"] {
            project.git(&["commit", "-q", "--allow-empty", "-m", message]);
        }
        project.git(&["checkout", "-q", "--detach"]);
        project.git(&["commit", "-q", "--allow-empty", "-m", "feat: detached"]);
        for revision in [
            "HEAD",
            "HEAD~0",
            "HEAD~4",
            "main~2",
            "v1",
            "main@{u}",
            "HEAD@{2}",
            "main@{30 min ago}",
            ":/^fix",
            ":/^(fix|chore): l[a-z]{2}s",
            ":/logs.*See",
            ":/^feat: d",
            r":/a@\{b\}",
            ":/!-^(feat|prefix|change)",
            ":/!!: a",
            "main^{/^f.x}",
            "main^{/^fe+at}~1",
            "main^{/}",
        ] {
            let object = project.git(&["rev-parse", "--verify", revision]);
            let commit = project.git(&["rev-parse", &format!("{object}^{{commit}}")]);
            let record = project.record(&["drift", revision]);
            assert_eq!(record["base"], commit, "{revision}");
        }
        for wrong in [
            "nope",
            "HEAD~5",
            "HEAD~+1",
            "^HEAD",
            "old..main",
            "HEAD^{tree}",
            ":/^logs",
            ":/(",
            ":/",
            "--all",
            "--default=HEAD",
            "-h",
        ] {
            let ran = project.run(&["drift", "--", wrong]);
            ran.refused("names no commit");
        }
    }
}

#[test]
fn every_verb_that_reads_history_answers_in_a_reftable_repository() {
    let Some((project, base)) = reftable_with_an_edit() else {
        return;
    };
    project.git(&["worktree", "add", "-q", "../linked", &base]);
    for start in ["main~1", "--since=2001-01-01"] {
        let ran = project.run_with(&["drift", start, "--json"], |command| {
            command.env("GIT_DIR", "/elsewhere");
            command.env("GIT_COMMON_DIR", "/elsewhere")
        });
        assert_eq!(pluck(&ran.record()["moved"], "name"), ["a"]);
    }
    let diff = project.record(&["diff", "main~1"]);
    assert_eq!(pluck(&diff["skills"], "name"), ["a"]);
    assert_eq!(project.rules(&["--new-since", "main~1"]), ["link-broken"]);

    let linked = project.run_in("../linked", &["drift", "main", "--json"]);
    assert_eq!(linked.record()["head"], base);
    assert_eq!(pluck(&linked.record()["moved"], "name"), ["a"]);
}

#[test]
fn a_reftable_submodule_is_read_without_git() {
    let Some((project, _)) = reftable_with_an_edit() else {
        return;
    };
    let outer = Project::new();
    std::fs::rename(&project.root, outer.root.join("kit")).unwrap();
    outer.git(&["-C", "kit", "checkout", "-q", "main~1"]);
    outer.commit(&[]);
    outer.git(&["-C", "kit", "checkout", "-q", "main"]);
    outer.commit(&[]);
    let args = ["drift", "HEAD~1", "--json", "--corpus=kit/claude/skills"];
    let ran = outer.run_with(&args, |command| command.env("PATH", ""));
    assert_eq!(pluck(&ran.record()["moved"], "name"), ["a"]);
}

#[test]
fn replaced_commits_are_followed_in_a_reftable_repository() {
    let Some((project, base)) = reftable_with_an_edit() else {
        return;
    };
    let head = project.commit(&[]);
    project.git(&["commit-graph", "write", "--reachable", "--changed-paths"]);
    project.git(&["replace", "--graft", "HEAD", &base]);
    let record = project.record(&["drift", "HEAD~1"]);
    assert_eq!(record["base"], base);
    assert_eq!(pluck(&record["moved"], "commit"), [head]);
}

#[test]
fn each_refusal_in_a_reftable_repository_has_its_own_reason() {
    let Some(project) = repository("reftable") else {
        return;
    };
    project.write(A, "1");
    project.run(&["drift", "HEAD"]).refused("no history yet");

    project.commit(&[]);
    for verb in ["drift", "diff"] {
        let ran = project.run_with(&[verb, "main"], |command| command.env("PATH", ""));
        ran.refused("no `git` on PATH");
    }

    project.write(".git/reftable/tables.list", "absent.ref\n");
    project.run(&["drift", "main"]).refused("cannot read them");
}

#[cfg(unix)]
#[test]
fn nothing_that_a_reftable_repository_brings_is_run() {
    use std::os::unix::fs::PermissionsExt;

    let Some((project, _)) = reftable_with_an_edit() else {
        return;
    };
    let trace = project.root.join("ran");
    let script = format!("#!/bin/sh\n: > '{}'\nexit 1\n", trace.display());
    let script = project.write("git", script);
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    project.git(&["remote", "add", "origin", "."]);
    project.git(&["config", "remote.origin.promisor", "true"]);
    for key in ["core.fsmonitor", "core.pager", "remote.origin.uploadpack"] {
        project.git(&["config", key, script.to_str().unwrap()]);
    }
    let absent = format!("{}~1", "1".repeat(40));
    for revision in [&format!(":{A}"), &absent] {
        project.run(&["drift", revision]).exits(1);
    }
    let ran = project.run_with(&["drift", "main"], |command| command.env("PATH", ".:"));
    ran.refused("no `git` on PATH");
    assert!(!trace.exists());
}

//! `audit` and `drift` where file modes or owners keep them out.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use serde_json::json;

use crate::drift::{A, B};
use crate::support::{BINARY, Project, REQUIREMENT, Ran, assert_contains, pluck};

/// The user and group `nobody`.
const NOBODY: u32 = 65534;

fn set_mode(project: &Project, path: &str, mode: u32) {
    fs::set_permissions(project.root.join(path), PermissionsExt::from_mode(mode)).unwrap();
}

/// Runs `skills` while `path` has `mode`. Modes do not bind root, so `nobody` runs in its place.
pub fn run_locked(project: &Project, path: &str, mode: u32, args: &[&str]) -> Ran {
    let mut command = project.command(BINARY);
    if rustix::process::geteuid().is_root() {
        let reachable = project.root.with_file_name("skills");
        if !reachable.exists() && fs::hard_link(BINARY, &reachable).is_err() {
            // By another process: a file that this one had open for writing may be busy.
            let copy = project.command("cp").arg(BINARY).arg(&reachable).status();
            assert!(copy.unwrap().success());
        }
        set_mode(project, "..", 0o755);
        command = project.command(reachable);
        command.uid(NOBODY).gid(NOBODY);
    }
    set_mode(project, path, mode);
    let output = command.args(args).output().unwrap();
    set_mode(project, path, 0o755);
    Ran::new(args, output)
}

#[test]
fn a_folder_that_cannot_be_entered_never_passes_the_gate() {
    let project = Project::new();
    for folder in [
        ".claude/skills/good",
        "claude/skills/a",
        "private/b",
        "claude/skills/c",
    ] {
        project.write(format!("{folder}/REQUIREMENT.md"), REQUIREMENT);
    }
    for body in [
        ".claude/skills/good/SKILL.md",
        A,
        "private/b/SKILL.md",
        "other/c.md",
    ] {
        project.write(body, "");
    }
    project.link("claude/skills/b", "../../private/b");
    project.link("claude/skills/c/SKILL.md", "../../../other/c.md");
    let gate = ["audit", "--requirements-only"];
    for (locked, mode, named) in [
        ("claude", 0o000, "claude/skills"),
        ("claude/skills", 0o000, "claude/skills"),
        ("claude/skills", 0o444, "claude/skills"),
        ("claude/skills/a", 0o111, "claude/skills/a"),
        ("claude/skills/a", 0o444, "claude/skills/a"),
        ("private", 0o000, "claude/skills/b"),
        ("other", 0o000, "claude/skills/c"),
    ] {
        run_locked(&project, locked, mode, &gate).refused(&format!("{named}: "));
        let record = run_locked(&project, locked, mode, &["audit", "--json"])
            .exits(1)
            .json();
        assert_eq!(pluck(&record["skipped"], "rel"), [named]);
        assert!(record["unreadable"].is_string() && record["findings"].is_object());
    }

    project.remove(".claude/skills/good/REQUIREMENT.md");
    let both = run_locked(&project, "claude/skills", 0o000, &gate).exits(2);
    assert_contains(&both.err, ".claude/skills/good");
    assert_contains(&both.err, "claude/skills: cannot be entered");
}

#[test]
fn a_body_that_cannot_be_read_is_unmeasured_and_not_deleted() {
    let project = Project::new();
    project.commit(&[(A, "1"), (B, "1")]);
    let args = ["drift", "HEAD", "--worktree", "--json"];
    for locked in [A, "claude/skills/a", "claude/skills"] {
        let ran = run_locked(&project, locked, 0o000, &args);
        assert_eq!(ran.record()["uncommitted"], json!([]));
        assert_contains(&ran.err, &format!("{A} cannot be read on disk"));
    }
}

/// Where the tests do not run as root, the repository is their own user's.
#[test]
fn the_upstream_is_found_in_a_repository_of_another_user() {
    let project = Project::new();
    let base = project.commit(&[(A, "1")]);
    project.git(&["remote", "add", "origin", "."]);
    project.git(&["fetch", "-q", "origin"]);
    project.git(&["branch", "-u", "origin/main"]);
    project.commit(&[(A, "2")]);
    let ran = run_locked(&project, ".", 0o755, &["drift", "@{u}", "--json"]);
    assert_eq!(ran.record()["base"], base);
}

//! `drift` over long histories, with and without the commit-graph's filters of changed paths.

use std::fmt::Write;

use serde_json::Value;

use crate::drift::{A, B};
use crate::support::{Project, pluck};

const WRITE_FILTERS: [&str; 4] = ["commit-graph", "write", "--reachable", "--changed-paths"];

/// Adds a commit to `main` for each file, which it rewrites.
fn commit_each(project: &Project, files: &[String]) {
    let mut stream = "reset refs/heads/main\nfrom refs/heads/main^0\n".to_owned();
    for file in files {
        let time = project.clock.replace(project.clock.get() + 1).to_string();
        let length = time.len();
        writeln!(
            stream,
            "commit refs/heads/main\ncommitter Test <test@example.com> {time} +0000\ndata 0\n\
             M 100644 inline {file}\ndata {length}\n{time}"
        )
        .unwrap();
    }
    let mut git = assert_cmd::Command::from_std(project.command("git"));
    git.arg("fast-import")
        .write_stdin(stream)
        .assert()
        .success();
    project.git(&["reset", "-q", "--hard"]);
}

/// The answer, which must be the same once the repository has filters.
#[track_caller]
fn moved_either_way(project: &Project, base: &str) -> Value {
    let without = project.record(&["drift", base]);
    project.git(&WRITE_FILTERS);
    assert_eq!(project.record(&["drift", base]), without);
    without["moved"].clone()
}

#[test]
fn a_long_range_names_each_body_with_its_last_commit() {
    let project = Project::new();
    let base = project.commit(&[(A, "1")]);
    for half in 0..2 {
        let files: Vec<String> = (0..150)
            .map(|number| match number % 10 {
                0 => format!("claude/skills/s{}/SKILL.md", half * 10 + number / 10),
                1 => "claude/skills/a/notes.md".to_owned(),
                _ => format!("src/{number}"),
            })
            .collect();
        commit_each(&project, &files);
        project.git(&[&WRITE_FILTERS[..], &["--split=no-merge"]].concat());
    }
    project.commit(&[(B, "1")]);
    for uses_graph in ["true", "false"] {
        project.git(&["config", "core.commitGraph", uses_graph]);
        let moved = &project.record(&["drift", &base])["moved"];
        let mut by_git = Vec::new();
        for path in pluck(moved, "path") {
            by_git.push(project.git(&["log", "-1", "--format=%H", "--", &path]));
        }
        assert_eq!(by_git.len(), 26);
        assert_eq!(pluck(moved, "commit"), by_git);
    }
}

#[test]
fn a_commit_that_the_filters_rule_out_is_not_opened() {
    let project = Project::new();
    let base = project.commit(&[]);
    project.commit(&[(A, "1")]);
    for text in ["1", "2", "3"] {
        project.commit(&[("README.md", text)]);
    }
    project.commit(&[(A, "2")]);
    project.git(&WRITE_FILTERS);
    let tree = project.git(&["rev-parse", "HEAD~2^{tree}"]);
    project.remove(&format!(".git/objects/{}/{}", &tree[..2], &tree[2..]));
    let record = project.record(&["drift", &base]);
    assert_eq!(pluck(&record["moved"], "name"), ["a"]);

    project.remove(".git/objects/info/commit-graph");
    project.run(&["drift", &base]).refused(&tree);
}

#[cfg(unix)]
#[test]
fn filters_do_not_hide_a_change_behind_a_link() {
    for (link, target, body) in [
        ("claude/skills/b", "../../kit/b", "kit/b/SKILL.md"),
        (B, "../../../kit/b.md", "kit/b.md"),
        ("claude", "kit", "kit/skills/b/SKILL.md"),
    ] {
        let project = Project::new();
        project.link(link, target);
        let base = project.commit(&[(body, "1")]);
        project.commit(&[(body, "2")]);
        let reverted = project.commit(&[(body, "1")]);
        assert_eq!(
            pluck(&moved_either_way(&project, &base), "commit"),
            [reverted]
        );

        // The link is then met only on the way back through history.
        project.remove(link);
        project.remove(".git/objects/info/commit-graph");
        project.commit(&[(B, "1")]);
        assert_eq!(pluck(&moved_either_way(&project, &base), "name"), ["b"]);
    }
}

#[cfg(unix)]
#[test]
fn filters_do_not_hide_a_corpus_that_was_behind_a_link() {
    let project = Project::new();
    let base = project.commit(&[("kit/skills/b/SKILL.md", "1")]);
    project.link("claude", "kit");
    project.commit(&[]);
    project.remove("claude");
    let unlinked = project.commit(&[("claude/README.md", "1")]);
    project.commit(&[("README.md", "1")]);
    let added = project.commit(&[(A, "1")]);
    let moved = moved_either_way(&project, &base);
    assert_eq!(pluck(&moved, "commit"), [added, unlinked]);
}

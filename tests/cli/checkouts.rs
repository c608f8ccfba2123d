//! Git's other ways of holding a project give the answers of a plain clone.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::*;

const SHOP: (&str, &str) = (
    ".claude-plugin/marketplace.json",
    r#"{"name": "shop", "owner": {"name": "Team"}, "plugins": [{"name": "kit", "source": "./kit"}]}"#,
);
const KIT: (&str, &str) = ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
const SCRIPT: &str = "kit/skills/tidy/go.sh";

fn set_mode(project: &Project, path: &str, mode: u32) {
    fs::set_permissions(project.root.join(path), PermissionsExt::from_mode(mode)).unwrap();
}

/// A marketplace whose skill runs a script and has one broken link, and which a link also loads.
fn shop() -> Project {
    let project = Project::new();
    project.write(SCRIPT, "#!/bin/sh\ndate\n");
    set_mode(&project, SCRIPT, 0o755);
    project.link(".claude/skills/tidy", "../../kit/skills/tidy");
    let body = skill(
        "tidy",
        "Run `${CLAUDE_SKILL_DIR}/go.sh`. Read [the notes](gone.md).",
    );
    project.commit(&[SHOP, KIT, ("kit/skills/tidy/SKILL.md", &body)]);
    project
}

#[track_caller]
fn assert_nothing_changed(project: &Project, folder: &str) {
    let record = project
        .run_in(folder, &["diff", "HEAD", "--fail-on", "powers", "--json"])
        .exits(0)
        .json();
    for key in ["skills", "plugins", "findings"] {
        assert_eq!(record[key], json!([]), "{key}");
    }
    let record = project
        .run_in(folder, &["lint", "--new-since", "HEAD", "--json"])
        .exits(0)
        .json();
    assert_eq!(record["findings"], json!([]));
}

#[test]
fn a_sparse_checkout_is_read_whole() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        let project = shop();
        let whole = project.record(&["lint"]);
        let base = project.git(&["rev-parse", "HEAD"]);
        project.commit(&[(SCRIPT, "#!/bin/sh\ncurl https://new.example.com\n")]);
        project.git(&["sparse-checkout", "set", index, ".claude", ".claude-plugin"]);
        assert!(!project.root.join("kit").exists());
        assert_eq!(project.record(&["lint"]), whole);
        assert_nothing_changed(&project, ".");
        project
            .run(&["diff", &base, "--fail-on", "powers"])
            .exits(2);
    }
}

#[test]
fn converted_line_ends_are_no_change() {
    let project = shop();
    project.clone_with("--config=core.autocrlf=true");
    assert_contains(&project.read(&format!("../clone/{SCRIPT}")), "\r\n");
    assert_nothing_changed(&project, "../clone");
}

#[test]
fn a_link_left_as_text_is_an_error_and_no_change() {
    let links = [
        (".claude", "store"),
        (".claude/skills", "../store/skills"),
        (".claude/skills/tidy", "../../store/skills/tidy"),
        (
            ".claude/skills/tidy/SKILL.md",
            "../../../store/skills/tidy/SKILL.md",
        ),
    ];
    for (link, target) in links {
        let project = Project::new();
        project.link(link, target);
        project.commit(&[("store/skills/tidy/SKILL.md", &skill("tidy", "Tidy."))]);
        project.run(&["lint"]).exits(0);
        project.clone_with("--config=core.symlinks=false");
        let findings = &project
            .run_in("../clone", &["lint", "--json"])
            .exits(2)
            .json()["findings"];
        assert_eq!(pluck(findings, "path"), [link]);
        assert_contains(text(&findings[0]["message"]), "left as a text file");
        assert_nothing_changed(&project, "../clone");

        fs::remove_dir_all(project.root.join("../clone/.git")).unwrap();
        project.run_in("../clone", &["lint"]).exits(2);
    }
}

#[test]
fn a_commit_hook_is_judged_by_the_index_that_it_is_given() {
    let project = shop();
    project.commit(&[("kit/skills/tidy/gone.md", "Back.\n")]);
    project.write(
        ".git/hooks/pre-commit",
        format!("#!/bin/sh\nexec '{BINARY}' lint --strict\n"),
    );
    set_mode(&project, ".git/hooks/pre-commit", 0o755);
    project.write("kit/skills/tidy/gone.md", "Edited.\n");
    project.git(&["commit", "-qam", "edit"]);
    set_mode(&project, SCRIPT, 0o644);
    assert_eq!(project.try_git(&["commit", "-qam", "mode"]), None);
}

#[test]
fn a_submodule_that_is_not_checked_out_stops_the_gates_that_need_it() {
    for (folder, lint_exit) in [("kit", 1), ("vendor", 0)] {
        let project = Project::new();
        project.git(&["init", "-qb", "main"]);
        project.git(&["init", "-q", folder]);
        let mut files = vec![(TIDY, "---\ndescription: Tidy.\n---\n")];
        files.extend([SHOP].iter().filter(|_| folder == "kit"));
        for _ in 0..2 {
            project.git(&[
                "-C",
                folder,
                "commit",
                "-q",
                "--allow-empty",
                "-m",
                "change",
            ]);
            project.commit(&files);
        }
        project
            .run(&["diff", "HEAD^", "--fail-on", "powers"])
            .exits(0);
        project.git(&["clone", "-q", ".", "../clone"]);
        project
            .run_in("../clone", &["diff", "HEAD^", "--fail-on", "powers"])
            .refused(folder);
        project.run_in("../clone", &["diff", "HEAD^"]).exits(0);
        assert_nothing_changed(&project, "../clone");
        let linted = project.run_in("../clone", &["lint"]).exits(lint_exit);
        assert_contains(&linted.out, "a submodule that is not checked out");

        // As after a pull with no `git submodule update`.
        project.git(&["-C", folder, "checkout", "-q", "HEAD^"]);
        project
            .run(&["diff", "HEAD^", "--fail-on", "powers"])
            .refused(folder);
    }
}

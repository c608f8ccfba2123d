//! What git ignores and the config excludes: not searched, and never rewritten.

use crate::support::{Project, pluck, skill};

const WRONG_CASE: &str = "See [more](More.md).\n";
/// Findings in a page count only if the body leads to it.
const NAMES_PAGE: &str = "There may be a guide.md.\n";

/// A checkout with a skill in each of `folders`, named after the last part of its path.
fn checkout(ignore: &str, folders: &[&str]) -> Project {
    let project = Project::new();
    project.commit(&[(".gitignore", ignore)]);
    for folder in folders {
        let name = folder.rsplit('/').next().unwrap();
        project.write(format!("{folder}/SKILL.md"), skill(name, NAMES_PAGE));
    }
    project
}

fn listed(project: &Project, options: &[&str]) -> Vec<String> {
    let ran = project.run(&[&["list", "--names"], options].concat());
    let mut names: Vec<String> = ran.out.lines().map(str::to_owned).collect();
    names.sort();
    names
}

/// Writes a page that `--fix` would change, and returns its path.
fn fixable_page(project: &Project, folder: &str, name: &str) -> String {
    let page = format!("{folder}/{name}");
    project.write(&page, skill("tidy", &[NAMES_PAGE, WRONG_CASE].concat()));
    project.write(format!("{folder}/more.md"), "More.\n");
    page
}

fn fixed(project: &Project, options: &[&str]) -> Vec<String> {
    let record = project.record(&[&["lint", "--fix"], options].concat());
    serde_json::from_value(record["fixed"].clone()).unwrap()
}

#[test]
fn the_search_keeps_what_git_keeps() {
    let folders = [
        "dist/a",
        "pkg/dist/b",
        "pkg/out/c",
        "out/d",
        "gen/e",
        "gen/keep",
        "local/f",
        "pkg/g",
        "pkg/tmp-1/h",
        "pkg/tmp-2/i",
        "skills/j",
    ];
    let ignore = "\u{FEFF}dist/\r\n/out\r\ngen/*\r\n!gen/keep\r\ntmp-*\r\nskills/j/SKILL.md\r\n";
    let project = checkout(ignore, &folders);
    project.write("pkg/.gitignore", "/g\n!tmp-2\n");
    project.write(".git/info/exclude", "local\n");

    let kept = project.git(&["ls-files", "-o", "--exclude-standard", "*/SKILL.md"]);
    let mut by_git: Vec<&str> = kept
        .lines()
        .map(|it| it.rsplit('/').nth(1).unwrap())
        .collect();
    by_git.sort();
    assert_eq!(by_git, ["c", "i", "keep"]);
    assert_eq!(listed(&project, &[]), by_git);
    assert_eq!(listed(&project, &["pkg"]), ["c", "i"]);
    assert_eq!(
        listed(&project, &["--no-respect-gitignore"]).len(),
        folders.len()
    );
}

#[test]
fn each_verb_says_what_it_passed_over() {
    let project = checkout("dist\n", &["skills/a", "dist/b"]);
    for verb in [&["lint"][..], &["list"], &["match", "logs"]] {
        let said = project.record(verb)["unmeasured"].to_string();
        assert!(
            said.contains("What git ignores was not searched: dist."),
            "{said}"
        );
    }
    project.remove("skills/a/SKILL.md");
    project.run(&["lint"]).refused("--no-respect-gitignore");
}

#[test]
fn a_named_path_and_an_agents_folder_are_read_regardless() {
    let folders = [
        ".claude/skills/a",
        ".claude/cache/b",
        ".agents/skills/c",
        "dist/x/d",
    ];
    let project = checkout("*\n", &folders);
    assert_eq!(listed(&project, &[]), ["a", "c"]);
    assert_eq!(listed(&project, &[".claude"]), ["a", "b"]);
    for path in ["dist", "dist/x/d", "dist/x/d/SKILL.md"] {
        assert_eq!(listed(&project, &[path]), ["d"], "{path}");
    }
}

#[test]
fn patterns_hold_only_in_their_own_checkout() {
    let project = Project::with(&[(".gitignore", "dist"), ("dist/a/SKILL.md", "")]);
    assert_eq!(listed(&project, &[]), ["a"]);

    let project = checkout("dist\n", &["kit/dist/a", "dist/b"]);
    project.git(&["init", "-q", "kit"]);
    assert_eq!(listed(&project, &[]), ["a"]);
    assert_eq!(listed(&project, &["kit"]), ["a"]);
}

#[test]
fn a_linked_worktree_shares_the_exclude_file() {
    let project = checkout("", &[]);
    project.write(".git/info/exclude", "local\n");
    project.git(&["worktree", "add", "-q", "../other"]);
    project.write("../other/local/a/SKILL.md", "");
    project.write("../other/skills/b/SKILL.md", "");
    assert_eq!(listed(&project, &["../other"]), ["b"]);
}

#[test]
fn what_git_tracks_is_read_whatever_it_ignores_and_wherever_it_is() {
    for folder in ["dist", "target", "node_modules/kit", "env"] {
        let project = checkout("dist\n", &["skills/a"]);
        project.write("env/pyvenv.cfg", "");
        project.write(
            format!("{folder}/tidy/SKILL.md"),
            skill("tidy", "[a](none.md)"),
        );
        assert_eq!(listed(&project, &[]), ["a"], "{folder}");
        project.git(&["add", "-f", folder]);
        assert_eq!(project.rules(&["--new-since", "HEAD"]), ["link-broken"]);
        project.commit(&[]);
        assert_eq!(project.rules(&[]), ["link-broken"]);
        assert_eq!(project.rules(&["--new-since", "HEAD"]), [""; 0]);
    }
}

#[test]
fn a_tracked_skill_does_not_bring_its_ignored_neighbour_along() {
    let project = checkout("dist\n", &["dist/a", "dist/b"]);
    project.git(&["add", "-f", "dist/a"]);
    assert_eq!(listed(&project, &[]), ["a"]);
}

#[test]
fn braces_are_plain_characters() {
    let project = checkout("{a,b}\n\\{c\\}\n", &["a/x", "{a,b}/y", "{c}/z"]);
    assert_eq!(listed(&project, &[]), ["x"]);
}

#[test]
fn a_file_that_no_clone_will_have_is_missing() {
    let cases = [
        ("Read [the notes](notes/one.md) first.", "link-broken"),
        ("Read `references/one.md` first.", "path-missing"),
    ];
    for (line, rule) in cases {
        let project = checkout("one.md\n", &[]);
        project.write("skills/tidy/SKILL.md", skill("tidy", line));
        project.write("skills/tidy/notes/one.md", "One.\n");
        project.write("skills/tidy/references/one.md", "One.\n");
        let findings = &project.record(&["lint"])["findings"];
        assert_eq!(pluck(findings, "rule"), [rule]);
        assert_eq!(pluck(findings, "severity"), ["warning"]);
        assert!(findings[0]["message"].to_string().contains("git ignores"));

        // A skill that is itself private may have private files.
        project.write(".git/info/exclude", "skills\n");
        assert_eq!(project.rules(&["skills"]), [""; 0]);
        project.git(&["add", "-f", "skills"]);
        assert_eq!(project.rules(&[]), [""; 0]);
    }
}

#[test]
fn fix_leaves_build_output_unless_it_is_named() {
    let project = checkout("dist\n.claude\n", &[]);
    let source = fixable_page(&project, "skills/tidy", "SKILL.md");
    let personal = fixable_page(&project, ".claude/skills/tidy", "SKILL.md");
    let copy = fixable_page(&project, "dist/tidy", "SKILL.md");
    let built = fixable_page(&project, "skills/tidy/dist", "guide.md");
    fixable_page(&project, ".claude/skills/tidy/dist", "guide.md");

    assert_eq!(fixed(&project, &[]), [personal, source]);
    let record = project.record(&["lint", "skills", "--diff"]);
    assert_eq!(pluck(&record["findings"], "fixable"), ["false"]);
    assert_eq!(record["diff"], "");
    assert!(record["unmeasured"].to_string().contains("git ignores it"));
    assert_eq!(fixed(&project, &[&built]), [built]);
    assert_eq!(fixed(&project, &["dist"]), [copy]);
    assert_eq!(fixed(&project, &["--no-respect-gitignore"]).len(), 1);
}

#[test]
fn an_excluded_file_in_a_skill_is_neither_reported_nor_fixed() {
    let project = checkout("", &["skills/tidy"]);
    project.write("skills.toml", "exclude = [\"vendor\"]");
    let page = fixable_page(&project, "skills/tidy/vendor", "guide.md");
    let record = project.record(&["lint", "--fix"]);
    assert_eq!(pluck(&record["findings"], "rule"), [""; 0]);
    assert!(
        record["unmeasured"]
            .to_string()
            .contains("skills.toml excludes")
    );
    assert!(project.read(&page).contains(WRONG_CASE));
}

#[cfg(unix)]
#[test]
fn fix_does_not_write_through_a_link_into_what_is_left_out() {
    let links = [
        (".claude/skills/tidy", "../../pkg/vendor/tidy"),
        (".claude/skills", "../pkg/vendor"),
        (
            ".claude/skills/tidy/references",
            "../../../pkg/vendor/tidy/docs",
        ),
        (
            ".claude/skills/tidy/guide.md",
            "../../../pkg/vendor/tidy/docs/guide.md",
        ),
    ];
    let settings = [
        (".gitignore", "vendor/"),
        ("skills.toml", "exclude = [\"vendor\"]"),
        ("pkg/skills.toml", "exclude = [\"vendor\"]"),
    ];
    for (link, target) in links {
        for (file, text) in settings {
            let project = checkout("", &["pkg/vendor/tidy"]);
            project.write(file, text);
            fixable_page(&project, "pkg/vendor/tidy/docs", "guide.md");
            project.link(link, target);
            project.write(".claude/skills/tidy/SKILL.md", skill("tidy", NAMES_PAGE));
            assert_eq!(project.rules(&[]), ["link-broken"], "{link}, {file}");
            for path in [".", ".claude/skills/tidy"] {
                assert_eq!(fixed(&project, &[path]), [""; 0], "{link}, {file}");
            }
        }
    }
}

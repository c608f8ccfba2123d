//! `version-stale`: versions that disagree, and changes that come with no new version.

use crate::support::{Project, assert_contains, items, pluck, skill, text};

const MANIFEST: &str = "kit/.claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const BODY: &str = "kit/skills/tidy/SKILL.md";
const FIRST: &str = r#", "version": "1.0.0""#;
const SECOND: &str = r#", "version": "1.1.0""#;

fn manifest(more: &str) -> String {
    format!(r#"{{"name": "kit"{more}}}"#)
}

fn shop(more: &str) -> String {
    let entry = format!(r#"{{"name": "kit", "source": "./kit"{more}}}"#);
    format!(r#"{{"name": "shop", "owner": {{"name": "Ops"}}, "plugins": [{entry}]}}"#)
}

/// One commit of a plugin, with more keys in its manifest and in its entry.
fn released(in_manifest: &str, in_entry: &str) -> Project {
    let project = Project::new();
    project.commit(&[
        (MANIFEST, &manifest(in_manifest)),
        (MARKETPLACE, &shop(in_entry)),
        (BODY, &skill("tidy", "Sort.")),
        ("kit/lib/sort.py", ""),
    ]);
    project
}

/// The severity and the path of each finding of the rule.
fn stale(project: &Project, args: &[&str]) -> Vec<String> {
    let record = project.record(args);
    let findings = items(&record["findings"]).iter();
    findings
        .filter(|finding| finding["rule"] == "version-stale")
        .map(|finding| format!("{} {}", text(&finding["severity"]), text(&finding["path"])))
        .collect()
}

fn since_head(project: &Project) -> Vec<String> {
    stale(project, &["lint", "--new-since", "HEAD"])
}

#[test]
fn the_manifest_and_the_entry_must_agree() {
    for (own, listed, outcome) in [(FIRST, SECOND, "no update"), (SECOND, FIRST, "nobody gets")] {
        let record = released(own, listed).record(&["lint"]);
        assert_contains(&pluck(&record["findings"], "message").concat(), outcome);
    }
    for (own, listed) in [(FIRST, FIRST), (FIRST, ""), ("", FIRST)] {
        assert!(stale(&released(own, listed), &["lint"]).is_empty());
    }
}

#[test]
fn only_what_users_get_calls_for_a_new_version() {
    let page = skill("test", "Sort by date.");
    let described = manifest(&format!(r#"{FIRST}, "description": "Tidies.""#));
    let served = manifest(&format!(
        r#"{FIRST}, "mcpServers": {{"s": {{"command": "s"}}}}"#
    ));
    for (path, content, is_shipped) in [
        (BODY, &page, true),
        ("kit/skills/test/SKILL.md", &page, true),
        ("kit/commands/changelog.md", &page, true),
        ("kit/lib/sort.py", &page, true),
        (MANIFEST, &served, true),
        (MANIFEST, &described, false),
        ("kit/README.md", &page, false),
        ("kit/skills/tidy/README.md", &page, false),
        ("kit/skills/tidy/evals/evals.json", &page, false),
        ("kit/tests/sort.sh", &page, false),
        ("kit/.github/workflows/ci.yml", &page, false),
        ("other/notes.md", &page, false),
    ] {
        let project = released(FIRST, "");
        project.write(path, content);
        assert_eq!(
            since_head(&project).len(),
            usize::from(is_shipped),
            "{path}"
        );
    }
}

#[test]
fn the_version_that_wins_must_change() {
    for (own, listed, expected) in [
        (FIRST, FIRST, Some(MANIFEST)),
        ("", FIRST, Some(MARKETPLACE)),
        ("", "", None),
    ] {
        let project = released(own, listed);
        project.remove("kit/lib/sort.py");
        project.write(BODY, skill("tidy", "Sort by date."));
        let expected = Vec::from_iter(expected.map(|path| format!("warning {path}")));
        assert_eq!(since_head(&project), expected);
        assert_eq!(stale(&project, &["diff", "HEAD"]), expected);
        assert!(stale(&project, &["lint"]).is_empty());

        project.write(MANIFEST, manifest(SECOND));
        project.write(MARKETPLACE, shop(SECOND));
        assert!(since_head(&project).is_empty());
    }
}

#[test]
fn it_is_a_note_where_a_tool_raises_versions() {
    let project = released(FIRST, "");
    project.write(BODY, skill("tidy", "Sort by date."));
    project.write("release-please-config.json", "{}");
    assert_eq!(since_head(&project), [format!("note {MANIFEST}")]);
}

#[test]
fn a_plugin_that_is_a_whole_project_ships_only_what_it_names() {
    let project = Project::new();
    let body = skill(
        "tidy",
        "Run `sh \"${CLAUDE_PLUGIN_ROOT}/scripts/sort.sh\"`.",
    );
    project.commit(&[
        (".claude-plugin/plugin.json", &manifest(FIRST)),
        ("skills/tidy/SKILL.md", &body),
        ("scripts/sort.sh", "sort"),
    ]);
    project.write("src/main.rs", "");
    project.write("scripts/release.sh", "");
    assert!(since_head(&project).is_empty());
    project.write("scripts/sort.sh", "sort -u");
    assert_eq!(since_head(&project).len(), 1);
}

//! `skills lint` on the plugins of Codex, Gemini CLI and Copilot CLI.

use crate::support::{Project, skill};

const CODEX: &str = ".codex-plugin/plugin.json";
const GEMINI: &str = "gemini-extension.json";
const COPILOT: &str = ".github/plugin/plugin.json";
const DEAD: &str = "manifest-path-missing";
const UNLISTED: &str = "skill-unlisted";

/// A plugin with `more` keys in its manifest, and one skill in `folder`.
fn kit(manifest: &str, more: &str, folder: &str) -> Project {
    let content = format!(r#"{{"name": "kit", "version": "1.0.0"{more}}}"#);
    let body = format!("{folder}/tidy/SKILL.md");
    Project::with(&[(manifest, &content), (&body, &skill("tidy", "Sort."))])
}

#[test]
fn each_agent_finds_skills_in_its_own_way() {
    for (manifest, more, folder, expected) in [
        (CODEX, "", "skills/logs", ""),
        (CODEX, r#", "skills": ["./extra/tidy"]"#, "extra", ""),
        (CODEX, r#", "skills": "skills""#, "skills", ""),
        (CODEX, r#", "skills": "extra""#, "extra", DEAD),
        (CODEX, r#", "skills": "./""#, ".", DEAD),
        (CODEX, r#", "skills": "./gone""#, "skills", DEAD),
        (CODEX, r#", "skills": "./skills/*""#, "skills", DEAD),
        (CODEX, "", ".", UNLISTED),
        (CODEX, ",", "skills", "manifest-invalid"),
        (GEMINI, "", "skills", ""),
        (GEMINI, "", ".claude/skills", ""),
        (GEMINI, r#", "contextFileName": "tidy/SKILL.md""#, ".", ""),
        (GEMINI, "", "skills/logs", UNLISTED),
        (GEMINI, r#", "skillsDir": "extra""#, "extra", UNLISTED),
        (
            GEMINI,
            r#", "name": "my_kit""#,
            "skills",
            "manifest-invalid",
        ),
        (COPILOT, r#", "skills": "extra""#, "extra", ""),
        (COPILOT, r#", "skills": "./""#, "extra", ""),
        (COPILOT, r#", "skills": "../../skills""#, "skills", DEAD),
        (
            COPILOT,
            r#", "skills": "skills/""#,
            ".github/plugin/skills",
            DEAD,
        ),
        (COPILOT, r#", "skills": []"#, "skills", UNLISTED),
        (COPILOT, "", ".github/plugin/skills", UNLISTED),
    ] {
        let found = kit(manifest, more, folder).rules(&[]).join(" ");
        assert_eq!(found, expected, "{manifest} {more} {folder}");
    }
}

#[test]
fn a_manifest_is_judged_only_for_its_own_agent_and_never_as_a_sample() {
    let project = kit(GEMINI, "", ".");
    assert!(project.rules(&["--profile", "codex"]).is_empty());
    project.write(format!("tests/fixtures/bad/{GEMINI}"), "{");
    assert_eq!(project.rules(&[]), [UNLISTED]);
}

#[test]
fn a_missing_skills_folder_is_a_note_where_the_plugin_has_other_parts() {
    let project = Project::with(&[(CODEX, r#"{"name": "kit", "skills": "./skills/"}"#)]);
    let severity = || project.record(&["lint"])["findings"][0]["severity"].clone();
    assert_eq!(severity(), "warning");
    project.write("agents/checker.md", "");
    assert_eq!(severity(), "note");
}

#[cfg(unix)]
#[test]
fn only_codex_leaves_out_links() {
    for (link, target) in [("skills", "extra"), ("skills/tidy", "../extra/tidy")] {
        for (manifest, expected) in [(CODEX, UNLISTED), (GEMINI, ""), (COPILOT, "")] {
            let project = kit(manifest, "", "extra");
            project.link(link, target);
            assert_eq!(project.rules(&[]).join(" "), expected, "{manifest} {link}");
        }
    }
}

#[test]
fn a_copy_that_only_codex_is_given_is_not_judged_for_claude_code() {
    let body = "---\nname: tidy\ndescription: Tidies logs.\n---\nRun `sh $SKILL_DIR/go.sh`.\n";
    let project = Project::with(&[
        (".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        (
            ".codex-plugin/plugin.json",
            r#"{"name": "kit", "skills": "./.codex-plugin/skills/"}"#,
        ),
        (".codex-plugin/skills/tidy/SKILL.md", body),
        ("skills/tidy/SKILL.md", body),
    ]);
    let record = project.record(&["lint"]);
    assert_eq!(record["skills"], 2);
    assert_eq!(
        crate::support::pluck(&record["findings"], "path"),
        ["skills/tidy/SKILL.md"]
    );
}

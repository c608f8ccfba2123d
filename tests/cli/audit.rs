//! `skills audit`: its checks, its gate, and the files that it must read as people save them.

use serde_json::{Value, json};

use crate::support::{
    NONE, Project, REQUIREMENT, assert_contains, front, items, pluck, skill, utf16,
};

const FOLDER: &str = "claude/skills/tidy";
const GATE: [&str; 2] = ["audit", "--requirements-only"];

/// A project whose one skill has this `SKILL.md` and this `REQUIREMENT.md`.
fn project_with(body: impl AsRef<[u8]>, requirement: impl AsRef<[u8]>) -> Project {
    let project = Project::new();
    project.write(format!("{FOLDER}/SKILL.md"), body);
    project.write(format!("{FOLDER}/REQUIREMENT.md"), requirement);
    project
}

/// The checks that have a finding.
fn raised(project: &Project) -> Vec<String> {
    let record = project.record(&["audit"]);
    let mut checks = Vec::new();
    for (check, findings) in record["findings"].as_object().unwrap() {
        if !items(findings).is_empty() {
            checks.push(check.clone());
        }
    }
    checks
}

#[test]
fn the_conforming_fixture_is_clean() {
    let ran = Project::fixture("conforming").run(&["audit"]).exits(0);
    assert_eq!(ran.out, "");
    insta::assert_snapshot!(ran.err);
}

#[test]
fn the_findings_fixture_raises_every_check() {
    let ran = Project::fixture("findings")
        .run(&["audit", "--json"])
        .exits(2);
    assert_eq!(ran.out.lines().count(), 1);
    let mut record = ran.record();
    record["root"] = Value::Null;
    insta::assert_snapshot!(format!("{}{record:#}", ran.err));
}

#[test]
fn the_gate_is_silent_on_a_pass_and_names_the_folder_on_a_failure() {
    let project = project_with("no frontmatter", "");
    let pass = project.run(&GATE).exits(0);
    assert_eq!(pass.out, "");
    assert_eq!(pass.err, "");
    assert_eq!(project.record(&GATE), project.record(&["audit"]));

    project.remove("claude/skills/tidy/REQUIREMENT.md");
    project.write("claude/skills/tidy/REQUIREMENT.md/is-a-folder", "");
    assert_contains(&project.run(&GATE).exits(2).frame(), FOLDER);
}

#[test]
fn files_are_read_as_people_save_them() {
    let plain = skill("tidy", "");
    for body in [
        plain.replace('\n', "\r\n"),
        format!("\u{FEFF}{plain}"),
        plain.replace("---\n", "--- \n"),
        front(&format!("name: tidy\ndescription: {}", "🙂".repeat(1024))),
        front("name: x\nname: tidy\ndescription: 42"),
    ] {
        assert_eq!(raised(&project_with(&body, REQUIREMENT)), NONE, "{body:?}");
    }
    for requirement in [
        "## Gap ##\n\nMust\n----\n",
        "\u{FEFF}# **GAP**\n###### must:\n",
        "<why>\n## Gap\n## Must\n</why>\n",
        "# Must\n\n- Fill the gap.\n\n# Gap",
    ] {
        let project = project_with(&plain, requirement);
        assert_eq!(raised(&project), NONE, "{requirement:?}");
    }
    let from_windows = utf16(&REQUIREMENT.replace('\n', "\r\n"));
    assert_eq!(raised(&project_with(&plain, from_windows)), NONE);
}

#[test]
fn only_real_headings_count() {
    for (requirement, missing) in [
        ("```\n## Gap\n## Must\n```\n", "missing: Gap, Must"),
        ("## Gap\n## Must not\n", "missing: Must"),
        ("## Gap\n\nMust\n\n----\n", "missing: Must"),
    ] {
        let record = project_with(skill("tidy", ""), requirement).record(&["audit"]);
        let findings = &record["findings"]["requirementSections"];
        assert_eq!(pluck(findings, "detail"), [missing]);
    }
}

#[test]
fn a_file_that_declares_nothing_is_named_with_its_cause_and_line() {
    let invalid = front("name: tidy\ndescription: Use when: asked");
    let below_a_blank_line = format!("\n{}", skill("tidy", ""));
    for (body, cause) in [
        (
            invalid.into_bytes(),
            "SKILL.md:3: the frontmatter is not valid YAML",
        ),
        (below_a_blank_line.into_bytes(), "not the first thing"),
        (utf16(&skill("tidy", "")), "UTF-16"),
        ((0..=255).collect(), "binary"),
    ] {
        let project = project_with(body, REQUIREMENT);
        assert_eq!(raised(&project), ["nameMismatch", "missingDescription"]);
        assert_contains(&project.run(&["audit"]).frame(), cause);
    }
}

#[test]
fn a_stray_byte_hides_no_other_finding() {
    let project = project_with(b"---\nname: caf\xE9\n---\n", REQUIREMENT);
    let frame = project.run(&["audit"]).frame();
    assert_contains(&frame, "SKILL.md:2: the file holds a byte");
    assert_contains(&frame, "frontmatter name: caf");
    assert_contains(&frame, "has no description");
}

#[test]
fn no_skill_is_a_refusal() {
    let project = Project::new();
    project
        .run(&["audit"])
        .refused("neither claude/skills nor .claude/skills");
    project.run(&["audit", "absent"]).refused("is not a folder");

    project.write(".claude/skills/lower/skill.md", skill("lower", ""));
    let ran = project.run(&["audit", "--requirements-only", "--json"]);
    ran.refused("skill.md");
    assert!(ran.json()["unreadable"].is_string());
    assert!(ran.json()["findings"].is_null());
}

#[test]
fn order_is_that_of_the_bodies_paths() {
    let project = Project::with(&[
        ("claude/skills/a/SKILL.md", ""),
        ("claude/skills/a-b/SKILL.md", ""),
        ("claude/skills/.hidden/SKILL.md", ""),
    ]);
    assert_eq!(
        project.record(&["audit"])["findings"]["missingRequirement"],
        json!(["claude/skills/a-b", "claude/skills/a"])
    );
}

#[cfg(unix)]
#[test]
fn a_linked_skill_is_measured_and_a_loop_is_named() {
    let project = Project::with(&[("elsewhere/linked/SKILL.md", &skill("linked", ""))]);
    project.link("claude/skills/linked", "../../elsewhere/linked");
    project.link("claude/skills/loop", "loop");
    let record = project.record(&["audit"]);
    assert_eq!(
        record["findings"]["missingRequirement"],
        json!(["claude/skills/linked"])
    );
    assert_contains(
        &pluck(&record["skipped"], "detail")[0],
        "leads to no folder",
    );
}

/// Neither the gate nor the whole audit passes, and both name `rel` with this cause.
#[track_caller]
fn assert_unchecked(project: &Project, folder: &str, rel: &str, cause: &str) {
    let gate = project.run_in(folder, &GATE);
    gate.refused(&format!("{rel}: "));
    gate.refused(cause);
    let record = project.run_in(folder, &["audit", "--json"]).exits(1).json();
    assert_eq!(pluck(&record["skipped"], "rel"), [rel]);
    assert!(record["unreadable"].is_string() && record["findings"].is_object());
}

/// Where a link or a submodule may stand, and what it then hides.
const HIDING_PLACES: [(&str, &str); 3] = [
    (".claude", ".claude/skills"),
    (".claude/skills", ".claude/skills"),
    ("claude/skills/other", "claude/skills/other"),
];

#[cfg(unix)]
#[test]
fn a_link_that_cannot_be_followed_never_passes() {
    for (link, rel) in HIDING_PLACES {
        let project = project_with(skill("tidy", ""), REQUIREMENT);
        project.link(link, "not here");
        assert_unchecked(&project, ".", rel, "a link to not here");
        project.commit(&[]);
        project.clone_with("--config=core.symlinks=false");
        assert_unchecked(&project, "../clone", rel, "left as a text file");
    }
    let project = project_with(skill("tidy", ""), REQUIREMENT);
    project.link("claude/skills/other/SKILL.md", "absent.md");
    assert_unchecked(&project, ".", "claude/skills/other", "cannot be read");
}

#[test]
fn a_submodule_that_is_not_checked_out_never_passes() {
    for (submodule, rel) in HIDING_PLACES {
        let project = project_with(skill("tidy", ""), REQUIREMENT);
        let commit = project.commit(&[]);
        std::fs::create_dir_all(project.root.join(submodule)).unwrap();
        project.run(&GATE).exits(0);
        let entry = format!("160000,{commit},{submodule}");
        project.git(&["update-index", "--add", "--cacheinfo", &entry]);
        assert_unchecked(&project, ".", rel, "not checked out");
    }
}

#[cfg(unix)]
#[test]
fn a_file_beside_the_skills_passes_however_it_is_checked_out() {
    let project = project_with(skill("tidy", ""), REQUIREMENT);
    project.link("claude/skills/README.md", "../../README.md");
    project.commit(&[("README.md", "# Kit\n"), ("claude/skills/DEFAULT", "tidy")]);
    project.clone_with("--config=core.symlinks=false");
    for folder in [".", "../clone"] {
        assert_eq!(project.run_in(folder, &GATE).exits(0).err, "");
    }
}

#[cfg(unix)]
#[test]
fn a_sparse_checkout_gives_the_answer_of_a_whole_one() {
    let project = project_with(skill("tidy", ""), REQUIREMENT);
    project.link("claude/skills/linked", "../../shared/linked");
    project.link(".claude/skills/lost", "../../absent");
    project.commit(&[
        ("shared/linked/SKILL.md", &skill("other", "")),
        ("claude/skills/bare/SKILL.md", &skill("bare", "")),
        (".claude/skills/own/SKILL.md", &skill("own", "")),
        (".claude/skills/own/REQUIREMENT.md", "## Gap\n"),
    ]);
    let whole = project.record(&["audit"]);
    assert_eq!(whole["skills"], 4);
    for patterns in [
        &["--cone", FOLDER][..],
        &["--cone", "--sparse-index", FOLDER],
        &["--cone", "--sparse-index", "shared"],
        &["--no-cone", "--no-sparse-index", "SKILL.md"],
    ] {
        project.git(&[&["sparse-checkout", "set"], patterns].concat());
        let sparse = project.record(&["audit"]);
        for key in ["corpora", "findings"] {
            assert_eq!(sparse[key], whole[key], "{patterns:?}");
        }
        assert_eq!(pluck(&sparse["skipped"], "rel"), [".claude/skills/lost"]);
        assert_contains(&project.run(&GATE).exits(2).err, "claude/skills/bare");
    }
}

#[test]
fn links_left_as_text_are_known_in_a_copy_without_history() {
    let project = project_with("../../../shared/body.md", "../../../shared/why.md");
    project.write("claude/skills/alias", "tidy");
    project.write("claude/skills/linked", "../../shared/linked");
    project.write("claude/skills/README.md", "See docs/skills.md");
    project.write(".claude/skills", "../claude/skills");
    let record = project.run(&["audit", "--json"]).exits(1).json();
    assert_eq!(
        pluck(&record["skipped"], "rel"),
        [
            "claude/skills/alias",
            "claude/skills/linked",
            "claude/skills/tidy/SKILL.md",
            "claude/skills/tidy/REQUIREMENT.md",
            ".claude/skills",
        ]
    );
    assert_eq!(record["findings"]["requirementSections"], json!([]));
}

#[test]
fn users_text_stays_text() {
    // The name would clear the screen, reverse the text and forge a line of the report.
    let body = front(r#"name: "\e[2J\u202e\u009b\n│ ✓ fine""#);
    let ran = project_with(body, REQUIREMENT).run(&["audit", "--json", "--color", "always"]);
    assert_contains(&ran.err, r"\u{1b}[2J\u{202e}\u{9b}\n│");
    assert!(!ran.out.contains(['\x1b', '\u{202e}', '\u{9b}']));
    let details = pluck(&ran.record()["findings"]["nameMismatch"], "detail");
    assert_contains(&details[0], "\u{202e}");
}

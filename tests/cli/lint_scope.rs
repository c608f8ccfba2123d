//! A skill's findings do not depend on the path by which it was asked for.

use serde_json::Value;

use crate::support::{Project, front, pluck, skill};

const BROKEN: &str = "[a](none.md)";

/// The findings of a run in `folder`, with each path given from the top of the project.
fn findings(project: &Project, folder: &str, arguments: &[&str]) -> Vec<Value> {
    let ran = project.run_in(folder, &[&["lint", "--json"], arguments].concat());
    assert_ne!(ran.code, 1, "{}", ran.err);
    let mut findings = ran.json()["findings"].as_array().unwrap().clone();
    for finding in &mut findings {
        let path = finding["path"].as_str().unwrap();
        let mut whole = project.root.join(folder);
        for part in path.split('/') {
            if part == ".." {
                whole.pop();
            } else {
                whole.push(part);
            }
        }
        let from_top = whole.strip_prefix(&project.root).expect(path);
        finding["path"] = from_top.to_str().unwrap().replace('\\', "/").into();
    }
    findings
}

#[track_caller]
fn assert_same_by(project: &Project, rules: &[&str], namings: &[(&str, &[&str])]) {
    let whole = findings(project, "", &[]);
    assert_eq!(pluck(&whole.clone().into(), "rule"), rules);
    for (folder, paths) in namings {
        assert_eq!(
            findings(project, folder, paths),
            whole,
            "{paths:?} in {folder:?}"
        );
    }
}

#[test]
fn each_package_keeps_its_config() {
    let (one, two) = ("one/skills/tidy/SKILL.md", "two/skills/tidy/SKILL.md");
    let project = Project::new();
    project.commit(&[
        (
            one,
            &front("name: tidy\ndescription: Tidies. Use when asked.\nmodel: opus"),
        ),
        (
            "one/skills.toml",
            "profile = \"upload\"\nexclude = [\"draft\"]",
        ),
        ("one/skills/draft/SKILL.md", ""),
        ("one/vendor/x/SKILL.md", ""),
        (two, &skill("tidy", BROKEN)),
        (
            "skills.toml",
            "exclude = [\"vendor\"]\n[rules]\nlink-broken = \"off\"",
        ),
        ("unrelated/skills.toml", "not TOML"),
    ]);
    let whole = project.rules(&[]);
    assert_eq!(project.run(&["lint"]).code, 2);
    let namings: [(&str, &[&str]); 5] = [
        ("", &["one"]),
        ("", &[one]),
        ("", &[two, one]),
        ("one", &[".", "../two"]),
        ("two", &["../one"]),
    ];
    assert_same_by(&project, &[&whole[0]], &namings);
    let outside = project.run_in("..", &["lint", "project", "--json"]).json();
    assert_eq!(
        pluck(&outside["findings"], "fingerprint"),
        pluck(&project.record(&["lint"])["findings"], "fingerprint")
    );
    let said = outside["unmeasured"].to_string();
    assert!(
        said.contains("switched off in project/skills.toml"),
        "{said}"
    );

    project.write("two/skills.toml", "profle = 1");
    project.run(&["lint"]).refused("two/skills.toml:1");
    assert_eq!(project.run(&["lint", "one"]).code, 2);
}

#[test]
fn a_packages_config_does_not_reach_its_sibling() {
    let project = Project::new();
    project.commit(&[
        ("one/skills.toml", "[rules]\nlink-broken = \"off\""),
        ("two/skills/tidy/SKILL.md", &skill("tidy", BROKEN)),
    ]);
    assert_same_by(&project, &["link-broken"], &[("one", &["../two"])]);
}

#[test]
fn list_estimates_each_skill_by_its_own_config() {
    let body = skill("tidy", &"word ".repeat(200));
    let project = Project::with(&[
        ("one/tidy/SKILL.md", &body),
        ("one/skills.toml", "bytes-per-token = 1"),
        ("two/tidy/SKILL.md", &body),
    ]);
    let tokens = |path| pluck(&project.record(&["list", path])["skills"], "bodyTokens");
    assert_ne!(tokens("one"), tokens("two"));
    assert_eq!(tokens("."), [tokens("one"), tokens("two")].concat());
}

#[cfg(unix)]
#[test]
fn a_linked_skill_is_the_same_by_any_path() {
    let marketplace = r#"{"name": "shop", "owner": {"name": "Ops"},
        "plugins": [{"name": "logs", "source": "./plugins/logs"}]}"#;
    for (link, target) in [
        (".claude/skills/tidy", "../../shared/tidy"),
        (".claude/skills", "../shared"),
        ("plugins/logs/skills/tidy", "../../../shared/tidy"),
    ] {
        let project = Project::new();
        project.link(link, target);
        project.link("../door", "project");
        project.link("../side", "project/shared");
        project.link("alias", "shared/tidy");
        project.commit(&[
            (
                "shared/tidy/SKILL.md",
                &skill("tidy", "[a](none.md) `$SKILL_DIR/x`"),
            ),
            ("shared/skills.toml", "[rules]\nlink-broken = \"note\""),
            (".claude-plugin/marketplace.json", marketplace),
            (
                "plugins/logs/.claude-plugin/plugin.json",
                r#"{"name": "logs"}"#,
            ),
        ]);
        let door = project.root.with_file_name("door");
        let absolute = door.to_str().unwrap();
        assert_same_by(
            &project,
            &["link-broken", "variable-unknown"],
            &[
                ("", &[link]),
                ("", &["shared"]),
                ("", &["shared/tidy/SKILL.md"]),
                ("", &["alias"]),
                ("", &["alias/SKILL.md", link, "shared/tidy"]),
                ("", &[absolute]),
                ("", &[&format!("{absolute}/{link}")]),
                ("", &["../side/tidy"]),
                ("shared/tidy", &[]),
                ("shared", &[absolute]),
            ],
        );
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_the_working_directory_needs_no_checkout() {
    let project = Project::with(&[("skills/tidy/SKILL.md", &skill("tidy", BROKEN))]);
    project.link("../door", "project");
    assert_same_by(&project, &["link-broken"], &[("", &["../door"])]);
}

#[cfg(unix)]
#[test]
fn a_link_can_lift_a_skill_that_lies_too_deep() {
    let deep = ".claude/skills/group/tidy/SKILL.md";
    let project = Project::with(&[(deep, &skill("tidy", BROKEN))]);
    assert_eq!(project.rules(&[]).len(), 2);
    project.link(".claude/skills/tidy", "group/tidy");
    let namings: [(&str, &[&str]); 2] = [("", &[deep]), ("", &[".claude/skills/tidy"])];
    assert_same_by(&project, &["link-broken"], &namings);
}

#[cfg(unix)]
#[test]
fn review_gives_the_same_findings_through_a_link() {
    let project = Project::new();
    project.commit(&[("skills/tidy/SKILL.md", &skill("tidy", BROKEN))]);
    project.link("../door", "project");
    let [direct, linked] = ["skills/tidy", "../door/skills/tidy"]
        .map(|path| project.record(&["review", path, "--profile", "xml"]));
    assert!(pluck(&direct["findings"], "rule").contains(&"link-broken".into()));
    assert_eq!(direct, linked);
}

#[test]
fn a_nested_skill_that_its_agent_loads_keeps_that_agent() {
    let inner = ".agents/skills/tidy/more/neat/SKILL.md";
    let project = Project::with(&[
        (".agents/skills/tidy/SKILL.md", &skill("tidy", "")),
        (inner, &skill("neat", BROKEN)),
    ]);
    let mut named = findings(&project, "", &[inner]);
    named.retain(|finding| finding["rule"] == "link-broken");
    assert_eq!(pluck(&named.clone().into(), "profile"), ["codex"]);
    assert!(findings(&project, "", &[]).contains(&named[0]));
}

#[test]
fn links_into_a_large_folder_are_judged_as_any_others() {
    let project = Project::new();
    for number in 0..40 {
        let name = format!("s{number}");
        let links = "[a](../s0/SKILL.md) [b](../S1/SKILL.md) [c](../none/SKILL.md)";
        project.write(format!("skills/{name}/SKILL.md"), skill(&name, links));
    }
    let record = project.record(&["lint"]);
    assert_eq!(
        pluck(&record["findings"], "fixable"),
        ["true", "false"].repeat(40)
    );
    assert_eq!(project.rules(&["--fix"]), ["link-broken"; 40]);
}

#[test]
fn a_rival_for_a_name_is_seen_in_a_folder_of_any_name() {
    let project = Project::new();
    project.commit(&[
        ("kit/tidy/SKILL.md", &skill("tidy", "")),
        ("kit/neat/SKILL.md", &skill("tidy", "")),
    ]);
    assert!(project.rules(&[]).contains(&"name-collision".into()));
    assert_eq!(
        findings(&project, "", &["kit/neat"]),
        findings(&project, "", &[])
    );
}

/// A linked skill and one in a submodule, each with a finding.
#[cfg(unix)]
fn with_link_and_submodule() -> Project {
    let project = Project::with(&[
        ("shared/tidy/SKILL.md", &skill("tidy", BROKEN)),
        ("vendor/kit/skills/neat/SKILL.md", &skill("neat", BROKEN)),
    ]);
    project.link(".claude/skills/tidy", "../../shared/tidy");
    project.git(&["init", "-q", "."]);
    project.git(&["init", "-q", "vendor/kit"]);
    project
}

#[cfg(unix)]
#[test]
fn a_baseline_holds_for_every_part() {
    let project = with_link_and_submodule();
    project.record(&["lint", "--write-baseline", "known.json"]);
    let baseline = project.root.join("known.json");
    for (folder, path) in [
        ("", "."),
        ("", ".claude/skills"),
        ("", "vendor/kit"),
        ("vendor/kit", "skills/neat/SKILL.md"),
        ("..", "project/vendor/kit"),
    ] {
        let arguments = [path, "--baseline", baseline.to_str().unwrap()];
        assert!(findings(&project, folder, &arguments).is_empty(), "{path}");
    }

    // The same path and fault, but in the other repository.
    project.write("vendor/kit/shared/tidy/SKILL.md", skill("tidy", BROKEN));
    assert_eq!(
        project.rules(&["vendor/kit", "--baseline", "known.json"]),
        ["link-broken"]
    );
}

#[cfg(unix)]
#[test]
fn a_baseline_written_into_a_submodule_is_its_own() {
    let project = with_link_and_submodule();
    project.record(&[
        "lint",
        "vendor/kit",
        "--write-baseline",
        "vendor/kit/known.json",
    ]);
    assert!(
        project
            .read("vendor/kit/known.json")
            .contains("\"skills/neat/SKILL.md\"")
    );
    let record = project.record(&["lint", "--baseline", "vendor/kit/known.json"]);
    assert_eq!(pluck(&record["findings"], "path"), ["shared/tidy/SKILL.md"]);
}

/// The rows are those that version 0.1.0 writes for each path.
#[cfg(unix)]
#[test]
fn baselines_that_spell_a_path_another_way_still_match() {
    let project = with_link_and_submodule();
    for (given, path, fingerprint) in [
        (".", "shared/tidy/SKILL.md", "0656fae0e619582c:1"),
        (".", "vendor/kit/skills/neat/SKILL.md", "00f99df7df6dd65b:1"),
        (
            ".claude/skills",
            ".claude/skills/tidy/SKILL.md",
            "4346282011f19cf6:1",
        ),
        ("vendor/kit", "skills/neat/SKILL.md", "832645e01e6a9985:1"),
    ] {
        let row =
            format!(r#""path": "{path}", "rule": "link-broken", "fingerprint": "{fingerprint}""#);
        project.write(
            "known.json",
            format!(r#"{{"version": 1, "findings": [{{{row}}}]}}"#),
        );
        let record = project.record(&["lint", given, "--baseline", "known.json"]);
        assert_eq!(record["known"], 1, "{given}");
    }
}

#[test]
fn a_usage_error_is_a_record_however_json_was_asked_for() {
    let project = Project::new();
    for json in [&["--json"][..], &["--format", "json"], &["--format=json"]] {
        let ran = project.run(&[&["lint", "--nope"], json].concat());
        assert_eq!(ran.code, 1);
        assert!(ran.json()["unreadable"].to_string().contains("--nope"));
    }
    assert_eq!(project.run(&["lint", "--nope", "--", "--json"]).out, "");
}

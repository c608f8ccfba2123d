//! `skills match --evals`: finding trigger files, comparing with a commit, and asking a judge.

use std::fs;

use serde_json::{Value, json};

use crate::support::{NONE, Project, assert_contains, assert_lacks, front, pluck, text, utf16};

const TIDY_CASES: &str = "skills/tidy/evals/triggers.json";

fn describe(project: &Project, name: &str, description: &str) {
    let body = front(&format!("description: {description}"));
    project.write(format!("skills/{name}/SKILL.md"), body);
}

fn three_skills() -> Project {
    let project = Project::new();
    describe(&project, "tidy", "Sorts and trims log files.");
    describe(&project, "backup", "Copies a database to cold storage.");
    describe(&project, "chart", "Plots a table.");
    project
}

/// Word overlap agrees with all but the last.
fn cases() -> Value {
    json!([
        { "query": "sort my logs", "should_trigger": true },
        { "query": "copy the database files", "should_trigger": false },
        { "query": "storage is\nrunning out", "should_trigger": true },
    ])
}

fn with_cases() -> Project {
    let project = three_skills();
    project.write(TIDY_CASES, cases().to_string());
    project
}

#[test]
fn word_overlap_reports_and_fails_nothing() {
    let project = with_cases();
    let output_eval = json!({ "evals": [{ "prompt": "sort", "expect": "A sorted file" }] });
    project.write("skills/tidy/evals/evals.json", output_eval.to_string());
    project.write("skills/tidy/assets/triggers.json", "[1]");
    insta::assert_snapshot!(project.run(&["match", "--evals"]).answer());
}

#[test]
fn each_place_and_shape_is_read() {
    let expecting = json!([
        { "question": "sort my logs", "expect": "tidy" },
        { "prompt": "copy the database", "expect": "backup" },
        { "prompt": "book a table for dinner", "expect": null },
    ]);
    let declaring = json!({ "skill_name": "tidy", "tags": ["a"], "tests": cases() });
    for (path, content, skill, agreed) in [
        ("skills/tidy/cases.json", cases(), json!("tidy"), 2),
        ("evals/triggers/tidy.json", cases(), json!("tidy"), 2),
        ("evals/tidy/trigger-eval.json", cases(), json!("tidy"), 2),
        (
            "skills/evals/tidy.trigger-evals.json",
            cases(),
            json!("tidy"),
            2,
        ),
        ("evals/first.json", declaring, json!("tidy"), 2),
        ("evals/routing.json", expecting, Value::Null, 3),
    ] {
        let project = three_skills();
        project.write(path, utf16(&content.to_string()));
        let record = project.record(&["match", "--evals"]);
        assert_eq!(pluck(&record["files"], "path"), [path]);
        assert_eq!(record["files"][0]["skill"], skill, "{path}");
        assert_eq!(
            (&record["agreed"], &record["total"]),
            (&json!(agreed), &json!(3)),
            "{path}"
        );
        let alone = project.run(&["match", "--skill", "tidy", "--cases", path, "--json"]);
        assert_eq!(pluck(&alone.json()["cases"], "passed")[..2], ["true"; 2]);
    }
}

#[test]
fn one_skill_still_meets_its_rivals() {
    let project = with_cases();
    project.write("evals/backup.json", cases().to_string());
    let record = project.record(&["match", "--evals", "skills/tidy"]);
    assert_eq!(pluck(&record["files"], "path"), [TIDY_CASES]);
    assert_eq!(record["files"][0]["cases"][1]["picked"], "backup");
    assert_eq!(pluck(&record["problems"], "path"), NONE);
}

#[test]
fn a_file_that_cannot_run_is_reported() {
    let project = three_skills();
    project
        .run(&["match", "--evals"])
        .refused("no trigger file was found");
    describe(&project, "manual", "Trims.\ndisable-model-invocation: true");
    project.write("skills/manual/evals/triggers.json", cases().to_string());
    project.write("skills/chart/evals/triggers.json", "[{");
    project.write("evals/tidi.json", cases().to_string());
    project
        .run(&["match", "--evals"])
        .refused("no trigger file could be run");
    project.write(TIDY_CASES, cases().to_string());
    let report = project.run(&["match", "--evals"]).answer();
    assert_contains(
        &report,
        "skills/chart/evals/triggers.json is not valid JSON",
    );
    assert_contains(&report, "evals/tidi.json names no skill");
    assert_contains(&report, "tests `manual`, which is not listed");
}

#[test]
fn only_a_case_that_passed_before_fails_the_gate() {
    for (name, description, cause) in [
        (
            "rival",
            "Sorts logs. Sorts logs.",
            "rival won on sort, logs",
        ),
        ("tidy", "Cleans up.", "lost words: sort, logs"),
        (
            "tidy",
            "Sorts logs, copies database files.",
            "new words: copy, database",
        ),
        (
            "tidy",
            "Sorts logs.\ndisable-model-invocation: true",
            "no longer listed",
        ),
    ] {
        let project = with_cases();
        let base = project.commit(&[]);
        let gate = ["match", "--evals", "--new-since", &base];
        describe(&project, "chart", "Draws a table.");
        assert_contains(&project.run(&gate).answer(), "No case that passed");
        describe(&project, name, description);
        let report = project.run(&gate).exits(2).out;
        assert_contains(&report, cause);
        assert_contains(&report, ": 1 case.");
        assert_lacks(&report, "missing words");

        let in_diff = &project.record(&["diff", &base])["regressions"];
        assert_eq!(in_diff, &project.record(&gate)["regressions"]);
        for format in ["text", "markdown"] {
            let ran = project.run(&["diff", &base, "--format", format]).exits(0);
            assert_contains(&ran.out, cause);
            assert_contains(&ran.out, "1 trigger case broken");
        }
    }
}

const CHART_CASES: &str = "evals/triggers/chart.json";
const CHART: &str = "skills/chart/SKILL.md";
const TIDY: &str = "skills/tidy/SKILL.md";
const GATE: [&str; 4] = ["match", "--evals", "--new-since", "HEAD"];

/// A commit with cases in a skill's folder, and with others above the skills.
fn committed() -> Project {
    let project = with_cases();
    let plot = json!([{ "query": "plot this table", "should_trigger": true }]);
    project.commit(&[(CHART_CASES, &plot.to_string())]);
    project
}

fn rename(project: &Project, from: &str, to: &str) {
    fs::rename(project.root.join(from), project.root.join(to)).unwrap();
}

fn replace(project: &Project, file: &str, old: &str, new: &str) {
    project.write(file, project.read(file).replace(old, new));
}

fn pad(project: &Project, file: &str) {
    project.write(file, project.read(file) + &" ".repeat(5 << 20));
}

/// Something that is done to a project.
type Change = fn(&Project);

#[test]
fn a_case_that_stops_running_is_a_regression() {
    let changes: &[(&str, Change)] = &[
        ("no longer listed", |project| {
            rename(project, TIDY, "skills/tidy/skill.md")
        }),
        ("no longer listed", |project| pad(project, TIDY)),
        ("which is gone", |project| project.remove(TIDY)),
        ("names no skill", |project| project.remove(CHART)),
        ("not valid JSON", |project| {
            replace(project, CHART_CASES, "]", ",]")
        }),
        ("cannot be read", |project| pad(project, TIDY_CASES)),
        ("holds no case", |project| {
            project.write(CHART_CASES, r#"{"yes": ["plot this table"]}"#);
        }),
        ("no longer found", |project| {
            let lists = json!({ "a": [cases()[1]], "b": [{ "query": "sort my logs" }] });
            project.write(TIDY_CASES, lists.to_string());
        }),
        #[cfg(unix)]
        ("cannot be read", |project| {
            rename(project, "evals", "../evals");
            project.link("evals", "gone");
        }),
    ];
    for (cause, change) in changes {
        let project = committed();
        change(&project);
        project.run(&GATE).exits(2);
        let regressions = &project.record(&GATE)["regressions"];
        assert_contains(text(&regressions[0]["detail"]), cause);
        assert_eq!(
            regressions,
            &project.record(&["diff", "HEAD"])["regressions"]
        );
    }
}

#[test]
fn a_change_cannot_hide_a_case_by_its_settings() {
    for (file, line) in [
        (".gitignore", "tidy/"),
        (".gitignore", "SKILL.md"),
        (".gitignore", "*.json"),
        ("skills.toml", "exclude = ['tidy']"),
        ("skills/skills.toml", "exclude = ['*.json']"),
    ] {
        let project = committed();
        project.write(file, line);
        assert_eq!(
            project
                .run(&[&GATE[..], &["--json"]].concat())
                .exits(0)
                .json()["total"],
            4
        );
        describe(&project, "tidy", "Cleans up.");
        assert_contains(&project.run(&GATE).exits(2).out, "lost words");
    }
    let project = committed();
    project.commit(&[("skills.toml", "exclude = ['tidy']")]);
    describe(&project, "tidy", "Cleans up.");
    assert_eq!(project.record(&GATE)["total"], 1);
}

#[test]
fn a_body_that_leaves_git_and_is_ignored_stops_its_cases() {
    let project = committed();
    project.git(&["rm", "-rq", "--cached", "skills/tidy"]);
    project.write(".gitignore", "tidy/");
    assert_contains(&project.run(&GATE).exits(2).out, "no longer runs");
}

#[test]
fn what_is_deleted_or_moved_on_purpose_fails_nothing() {
    let changes: &[Change] = &[
        |project| fs::remove_dir_all(project.root.join("skills/tidy")).unwrap(),
        |project| rename(project, "skills/tidy", "skills/neat"),
        |project| rename(project, TIDY_CASES, "evals/tidy.json"),
        |project| replace(project, TIDY_CASES, "sort my logs", "trim my logs"),
        |project| _ = project.write(CHART_CASES, "[]"),
        |project| {
            project.remove(CHART_CASES);
            project.remove(TIDY_CASES);
        },
        #[cfg(unix)]
        |project| project.link(".claude/skills", "../skills"),
    ];
    for change in changes {
        let project = committed();
        change(&project);
        assert_contains(&project.run(&GATE).exits(0).out, "No case that passed");
    }
}

#[test]
fn a_renamed_skill_is_known_by_its_cases() {
    let project = committed();
    rename(&project, "skills/tidy", "skills/neat");
    describe(&project, "neat", "Cleans up.");
    assert_contains(&project.run(&GATE).exits(2).out, "lost words: sort, logs");
}

#[test]
fn a_copy_that_keeps_the_listing_whole_hides_no_loss() {
    let project = committed();
    project.commit(&[("more/skills/tidy/SKILL.md", &project.read(TIDY))]);
    pad(&project, TIDY);
    assert_contains(&project.run(&GATE).exits(2).out, "no longer listed");
}

#[test]
fn a_new_file_that_cannot_run_stops_the_gate_and_an_old_one_does_not() {
    for (file, content) in [
        (
            "evals/routing.json",
            r#"[{"query": "a", "expect": "tidy"},]"#,
        ),
        ("evals/tidi.json", &cases().to_string()),
        ("skills/large/SKILL.md", &" ".repeat(5 << 20)),
    ] {
        let project = committed();
        project.write(file, content);
        assert_contains(&project.run(&GATE).exits(1).out, file);
        project.run(&["match", "--evals"]).exits(0);
        project.commit(&[]);
        assert_contains(&project.run(&GATE).exits(0).out, file);
    }
}

#[test]
fn cases_do_not_pass_beside_a_rival_that_was_not_read() {
    let project = committed();
    let command = ["match", "--skill", "chart", "--cases", CHART_CASES];
    project.run(&command).exits(0);
    describe(&project, "backup", &"Plots a table. ".repeat(5000));
    assert_contains(&project.run(&command).exits(1).out, "took no part");
}

#[test]
fn a_weak_best_match_is_called_so() {
    let project = three_skills();
    let weak = project.record(&["match", "book a table for dinner"]);
    assert_eq!(text(&weak["weak"]), "it shares one word of 3");
    assert_eq!(
        project.record(&["match", "plot a table"])["weak"],
        Value::Null
    );
}

/// In these tests a shell command plays the judge.
#[cfg(unix)]
mod judge {
    use super::*;

    /// Keeps each brief, and picks `tidy` for the queries that match `pattern`.
    fn picking(pattern: &str) -> String {
        format!(
            r#"tee -a briefs.txt | awk -F. 'BEGIN {{ printf "{{\"picks\": [" }}
               /^[0-9]+\. / {{ printf "%s{{\"id\": %d, \"skill\": %s}}", comma, $1,
                               /{pattern}/ ? "\"tidy\"" : "null"; comma = "," }}
               END {{ print "]}}" }}'"#
        )
    }

    #[test]
    fn it_decides_and_never_sees_the_answers() {
        let project = with_cases();
        project
            .run(&["match", "--evals", "--judge", &picking("sort|storage")])
            .exits(0);
        insta::assert_snapshot!(project.read("briefs.txt"));
        let ran = project.run(&["match", "--evals", "--judge", &picking("sort")]);
        assert_contains(
            &ran.exits(2).out,
            "tidy should trigger; the judge picked no skill",
        );
    }

    #[test]
    fn it_passes_only_if_every_case_ran_or_was_meant_not_to() {
        let project = with_cases();
        let judge = picking("sort|storage");
        let gate = ["match", "--evals", "skills", "--judge", &judge];
        describe(&project, "manual", "Trims.\ndisable-model-invocation: true");
        project.write("skills/manual/evals/triggers.json", cases().to_string());
        project.run(&gate).exits(0);
        project.write("evals/triggers.json", "[{");
        assert_contains(&project.run(&gate).exits(1).out, "not valid JSON");
        project.remove("evals/triggers.json");
        rename(&project, "skills/manual/SKILL.md", "skills/manual/skill.md");
        assert_contains(&project.run(&gate).exits(1).out, "tests `manual`");
    }

    #[test]
    fn many_queries_go_in_batches() {
        let project = three_skills();
        let cases = (0..120).map(|n| json!({ "query": format!("sort {n}"), "expect": "tidy" }));
        project.write(TIDY_CASES, Value::from_iter(cases).to_string());
        let record = project.record(&["match", "--evals", "--judge", &picking("sort")]);
        assert_eq!(record["agreed"], 120);
        let briefs = project.read("briefs.txt");
        assert_eq!(briefs.matches("Queries:").count(), 3);
        assert_lacks(&briefs, "1. sort 0\n2. sort 1\n");
    }

    #[test]
    fn its_old_misses_pass_the_gate() {
        let project = with_cases();
        let base = project.commit(&[]);
        describe(&project, "chart", "Draws a table.");
        let judge = picking("sort");
        let record = project.record(&["match", "--evals", "--new-since", &base, "--judge", &judge]);
        assert_eq!(record["agreed"], 2);
        assert_eq!(record["regressions"], json!([]));
        assert_contains(&project.read("briefs.txt"), "- chart: Plots a table.");
    }

    #[test]
    fn a_reply_that_is_not_whole_is_a_refusal() {
        let project = with_cases();
        for (picks, cause) in [
            (json!([{ "id": 1, "skill": null }]), "no answer for query 2"),
            (json!([{ "id": 1 }]), "no answer for query 1"),
            (json!([{ "id": 1, "skill": "other" }]), "not in the listing"),
            (
                json!([{ "id": 1, "skill": null }, { "id": "1", "skill": "tidy" }]),
                "two answers",
            ),
            (json!("none"), "no JSON object"),
        ] {
            project.write("reply.json", json!({ "picks": picks }).to_string());
            let ran = project
                .run(&["match", "--evals", "--judge", "cat reply.json"])
                .exits(1);
            assert_contains(&ran.err, cause);
        }
    }
}

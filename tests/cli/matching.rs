//! `skills match`: ranking a query, running a file of cases, and finding overlaps.

use serde_json::json;

use crate::support::{Project, Ran, assert_contains, front, items, pluck, text, utf16};

fn add_skill(project: &Project, name: &str, description: &str) {
    let body = front(&format!("description: {description}"));
    project.write(format!(".claude/skills/{name}/SKILL.md"), body);
}

/// Two skills in English, one in Chinese, one in Japanese, and one that no model is shown.
fn five_skills() -> Project {
    let project = Project::new();
    for (name, description) in [
        (
            "tidy",
            "Sorts and trims log files (not for metrics) on disk. Do NOT use for database backups.",
        ),
        (
            "backup",
            "Copies a database to cold storage. Use when asked for a backup.",
        ),
        ("fanyi", "把文档翻译成英文。不要用于日志。"),
        ("yaku", "ログファイルを整理する。"),
        ("manual", "Trims logs.\ndisable-model-invocation: true"),
    ] {
        add_skill(&project, name, description);
    }
    project
}

/// Runs a file that holds `cases` against one of the five skills.
#[track_caller]
fn run_cases(skill: &str, cases: impl AsRef<[u8]>, paths: &[&str]) -> Ran {
    let project = five_skills();
    project.write("cases.json", cases);
    project.run(&[&["match", "--skill", skill, "--cases", "cases.json"], paths].concat())
}

#[test]
fn ranking_is_by_shared_words() {
    let project = five_skills();
    for (query, expected) in [
        ("trimming my logs", &["tidy"][..]),
        ("database backups", &["backup"]),
        ("metrics", &[]),
        ("a full disk", &["tidy"]),
        ("请翻译这份文档", &["fanyi"]),
        ("日志", &[]),
        ("ファイルの整理", &["yaku"]),
        ("what is the weather", &[]),
    ] {
        let record = project.record(&["match", query]);
        assert_eq!(pluck(&record["matches"], "name"), expected, "{query}");
    }
    let ranking = project.run(&["match", "trim the database logs"]).answer();
    insta::assert_snapshot!(ranking);
}

#[test]
fn a_missed_case_exits_2_and_names_the_rival() {
    let cases = json!([
        { "query": "sort these huge logs", "should_trigger": true },
        { "query": "copy the database", "should_trigger": false },
    ]);
    let saved = utf16(&cases.to_string());
    run_cases("tidy", &saved, &[".claude"]).exits(0).answer();
    let ran = run_cases("backup", &saved, &[]).exits(2);
    insta::assert_snapshot!(ran.out);
}

#[test]
fn what_cannot_be_answered_is_refused() {
    run_cases("tidy", "[]", &[]).refused("holds no case");
    let not_a_boolean = r#"[{"query": "a", "should_trigger": "yes"}]"#;
    run_cases("tidy", not_a_boolean, &[]).refused("in case 1");
    run_cases("tidi", "[]", &[]).refused("Did you mean `tidy`?");
    run_cases("manual", "[]", &[]).refused("not listed");
    five_skills().run(&["match", " "]).refused("empty");
}

#[test]
fn cases_in_latin_1_are_refused_with_the_cause() {
    let cases = b"[{\"query\": \"sort the caf\xE9 logs\", \"should_trigger\": true}]";
    let ran = run_cases("tidy", cases, &[]);
    ran.refused("cases.json");
    ran.refused("not UTF-8");
}

#[test]
fn overlaps_discount_a_templates_wording() {
    let project = Project::new();
    for (name, topic) in [
        ("a", "kafka consumers"),
        ("b", "react hooks"),
        ("c", "terraform modules"),
        ("d", "postgres index tuning"),
        ("e", "tuning a postgres index"),
        ("f", "unity shaders"),
    ] {
        let description = format!(
            "Expert guidance with proven production patterns for {topic}. \
             Trigger whenever planning or reviewing such work."
        );
        add_skill(&project, name, &description);
    }
    let record = project.record(&["match", "--overlaps"]);
    assert_eq!(pluck(&record["overlaps"], "names"), [r#"["d","e"]"#]);
    assert_contains(text(&record["unmeasured"][0]), "word overlap");
}

#[test]
fn every_pair_of_copies_overlaps_wholly() {
    let project = Project::new();
    for name in ["a", "b", "c", "d", "e"] {
        add_skill(&project, name, "Sorts and trims log files.");
    }
    let record = project.record(&["match", "--overlaps"]);
    assert_eq!(pluck(&record["overlaps"], "score"), ["1.0"; 10]);
}

/// A case skips the skills that cannot win, and a query ranks them all.
#[test]
fn a_case_names_the_rival_that_a_whole_ranking_does() {
    // Word `n` is in about one text of `n + 1`, so there are common words, rare ones, and ties.
    let text = |seed: u64| {
        let mut state = seed;
        let mut words = vec!["every".to_owned()];
        for word in 1..40 {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            if (state >> 33).is_multiple_of(word + 1) {
                words.push(format!("w{word}"));
            }
        }
        words.join(" ")
    };
    let project = Project::new();
    for number in 0..2200 {
        let body = front(&format!("description: {}", text(number)));
        project.write(format!("skills/s{number}/SKILL.md"), body);
    }
    let mut queries: Vec<String> = (0..8).map(|number| text(number * 777)).collect();
    queries.extend(["every", "every w1", "s0"].map(String::from));
    let cases = queries
        .iter()
        .map(|query| serde_json::json!({ "query": query, "should_trigger": true }));
    project.write(
        "cases.json",
        serde_json::Value::from_iter(cases).to_string(),
    );

    let record = project.record(&["match", "--skill", "s0", "--cases", "cases.json"]);
    for (place, query) in queries.iter().enumerate() {
        let ranking = project.record(&["match", query]);
        let mut matches = items(&ranking["matches"]).iter();
        let rival = matches.find(|found| found["name"] != "s0").cloned();
        assert_eq!(record["cases"][place]["rival"], rival.unwrap_or_default());
    }
}

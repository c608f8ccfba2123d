//! `skills review`: the report of each house standard, the brief, and the reviewer's reply.

use serde_json::json;

use crate::support::{Project, TIDY, assert_contains, assert_lacks, front, pluck, skill};

const STANDARDS: [&str; 4] = ["headings", "checklist", "discovery", "xml"];

#[test]
fn each_standard_has_its_own_report() {
    let project = Project::fixture("standards");
    let mut settings = insta::Settings::clone_current();
    settings.add_filter(r"Date: \d{4}-\d\d-\d\d", "Date: [today]");
    let _bound = settings.bind_to_scope();
    for standard in STANDARDS {
        let args = ["review", "skills/log-helper", "--profile", standard];
        let ran = project.run(&args).exits(0);
        insta::assert_snapshot!(standard, ran.out);
    }
}

#[test]
fn each_type_of_skill_can_pass_the_headings_standard() {
    let project = Project::fixture("standards");
    for (name, kind) in [
        ("sort-logs", "simple"),
        ("route-logs", "router"),
        ("rotate-logs", "tool"),
    ] {
        let body = format!("skills/{name}/SKILL.md");
        let record = project.record(&["review", &body, "--profile", "headings"]);
        assert_eq!(record["findings"], json!([]));
        assert_eq!(record["measures"]["type"], kind);
        let strengths = record["strengths"].to_string();
        assert_contains(&strengths, &format!("a {kind} skill needs"));
    }
}

#[test]
fn a_wrong_or_missing_path_lists_the_skills_nearby() {
    let project = Project::fixture("standards");
    let misspelled = project.run(&["review", "skills/sort-log", "--profile", "xml"]);
    misspelled.refused("Skills nearby: skills/sort-logs, ");
    let several = project.run(&["review", "skills", "--profile", "xml"]);
    several.refused("skills/route-logs");
    project.run(&["review"]).refused("skills/route-logs");
}

#[test]
fn a_name_stands_for_the_one_skill_that_has_it() {
    let project = Project::with(&[(TIDY, &skill("tidy", ""))]);
    assert_eq!(project.record(&["review", "tidy"])["path"], TIDY);
    project.run(&["review", "tidi"]).refused("tidy");
    project.write("kit/skills/tidy/SKILL.md", skill("tidy", ""));
    project.run(&["review", "tidy"]).refused("kit/skills/tidy");
}

#[test]
fn with_no_standard_the_loaders_rules_are_checked() {
    let project = Project::with(&[(TIDY, &skill("tidy", "See [more](gone.md)."))]);
    let report = project.run(&["review", TIDY]).answer();
    assert_contains(&report, "the claude-code profile");
    assert_contains(&report, "by the rule `link-broken`");
    for standard in STANDARDS {
        assert_contains(&report, &format!("- `{standard}`: "));
    }
}

#[test]
fn every_report_has_the_loaders_errors_once() {
    let text = "State: !`npm run check`\n\nSee [more](gone.md).";
    let project = Project::with(&[(TIDY, &skill("tidy", text))]);
    for standard in STANDARDS {
        let args = ["review", TIDY, "--profile", standard];
        let rules = pluck(&project.record(&args)["findings"], "rule");
        for rule in ["shell-refused", "link-broken"] {
            let times = rules.iter().filter(|found| *found == rule).count();
            assert_eq!(times, 1, "{rule} under {standard}");
        }
        let report = project.run(&args).answer();
        assert_contains(&report, "from the claude-code profile");
        assert_contains(&report, "shell-refused");
    }
}

/// Whether `standard` raises `rule` for a skill with this body and these other files.
fn raises(standard: &str, rule: &str, body: &str, files: &[(&str, &str)]) -> bool {
    let project = Project::with(&[(TIDY, body)]);
    for (path, text) in files {
        project.write(format!(".claude/skills/tidy/{path}"), text);
    }
    let record = project.record(&["review", TIDY, "--profile", standard]);
    pluck(&record["findings"], "rule").contains(&rule.to_owned())
}

#[test]
fn an_exclusion_is_no_trigger() {
    for (description, lacks_one) in [
        ("Sorts logs. Do NOT use for backups.", true),
        ("Sorts logs. Don't use this when a disk is full.", true),
        ("Sorts logs. Not for backups. Use when logs grow.", false),
        ("Sorts logs (not for backups) when they grow.", false),
        ("Sorts logs that are not rotated when they grow.", false),
    ] {
        let body = front(&format!("description: {description}"));
        let is_raised = raises("headings", "description-no-trigger", &body, &[]);
        assert_eq!(is_raised, lacks_one, "{description}");
    }
}

#[test]
fn the_report_comes_last_but_for_a_question() {
    for (steps, lacks_one) in [
        ("### 1. Present Options\n### 2. Delete", true),
        ("## Output\n## Step 1: Sort\n## Step 2: Delete", true),
        ("1. Show the plan.\n2. Delete.", true),
        ("### 1. Sort\n### 2. Report\n### 3. Ask About Fixes", false),
        (
            "### 1. Sort\n### 2. Finish\nTell the user what moved.",
            false,
        ),
        ("### 1. Sort\n### 2. Delete\n## Summary", false),
        (
            "## Steps\n1. Sort.\n2. Report.\n## Tips\n### 1. Copy",
            false,
        ),
        ("1. Sort.\n2. Report.\n\n## Rules\n\n1. Keep a copy.", false),
    ] {
        let body = skill("tidy", steps);
        let is_raised = raises("checklist", "report-step-missing", &body, &[]);
        assert_eq!(is_raised, lacks_one, "{steps}");
    }
}

#[test]
fn a_routers_workflows_stand_in_for_its_body() {
    let router = skill("tidy", "Follow `workflows/sort.md`.");
    let files = [
        (
            "workflows/sort.md",
            "Read references/a.md. STOP if it fails.",
        ),
        ("references/a.md", "By date."),
    ];
    assert!(!raises("headings", "reference-deep", &router, &files));
    assert!(!raises("xml", "gates-missing", &router, &files));
    assert!(raises("xml", "failure-modes-missing", &router, &files));
}

#[test]
fn references_that_name_only_each_other_are_orphans() {
    let (body, files) = (
        skill("tidy", ""),
        [("a.md", "See b.md."), ("b.md", "See a.md.")],
    );
    assert!(raises("discovery", "reference-orphan", &body, &files));
    assert!(!raises("headings", "reference-deep", &body, &files));
}

#[test]
fn a_required_heading_may_go_on_after_a_colon() {
    let text = "## Essential Principles\n## Intake: What to Tidy\n## Routing (by size)";
    assert!(!raises(
        "headings",
        "heading-missing",
        &skill("tidy", text),
        &[]
    ));
}

#[test]
fn a_short_skill_that_handles_payments_is_complex() {
    for (text, is_complex) in [
        ("<objective>Manage payments with Stripe.</objective>", true),
        ("- \"Send the password email\" is one story.", false),
    ] {
        let body = skill("tidy", text);
        assert_eq!(raises("xml", "gates-missing", &body, &[]), is_complex);
    }
}

#[test]
fn a_fence_inside_a_fence_leaves_no_tag_open() {
    let text = "<example>\n```md\n```sh\nls\n```\n```\n</example>\n```\n\nDone.";
    assert!(!raises(
        "xml",
        "xml-tag-unclosed",
        &skill("tidy", text),
        &[]
    ));
}

#[test]
fn a_skill_that_no_query_tried_never_scores_ten() {
    let description = "Sorts and trims log files. Use when they grow. ".repeat(4);
    let body = front(&format!(
        "name: tidy\ndescription: {description}\nallowed-tools: Read"
    ));
    let project = Project::with(&[(TIDY, &body)]);
    let record = project.record(&["review", TIDY, "--profile", "discovery"]);
    assert_eq!(record["findings"], json!([]));
    assert_eq!(record["scores"]["overall"], 9);
}

#[test]
fn the_brief_has_the_neighbours_that_git_does_not_ignore() {
    let project = Project::new();
    project.commit(&[
        (TIDY, &skill("tidy", "")),
        (
            ".claude/skills/turn/SKILL.md",
            &front("description: Turns."),
        ),
        (".gitignore", "mine/\n"),
    ]);
    project.write(".claude/skills/mine/SKILL.md", front("description: SECRET"));
    let args = ["review", TIDY, "--profile", "headings", "--brief"];
    let brief = project.run(&args).answer();
    assert_contains(&brief, "- turn: Turns.");
    assert_contains(&brief, "- heading-missing at ");
    assert_lacks(&brief, "SECRET");
}

#[test]
fn only_what_comes_first_is_praised_for_it() {
    for (description, is_praised) in [
        ("Sorts and trims log files. Use when they grow.", true),
        ("Use for log files that grow. Sorts and trims them.", false),
        ("Triggers on large logs. Sorts and trims them.", false),
        ("Load this when logs grow. Sorts and trims them.", false),
        (
            "For large logs only. Use when asked. Sorts and trims them.",
            false,
        ),
    ] {
        let project = Project::with(&[(TIDY, &front(&format!("description: {description}")))]);
        let record = project.record(&["review", TIDY, "--profile", "discovery"]);
        let praise = format!("then says when: \\\"Use when…\\\" ({TIDY}:2)");
        let strengths = record["strengths"].to_string();
        assert_eq!(
            strengths.contains("then says when"),
            is_praised,
            "{description}"
        );
        assert_eq!(strengths.contains(&praise), is_praised, "{strengths}");
    }
}

#[test]
fn a_passing_word_earns_no_tick() {
    for (text, kind) in [
        ("1. Check for a Makefile.", "shown"),
        ("Name the targets for discoverability.", "unconfirmed"),
    ] {
        let body = skill("tidy", &format!("{text}\n\nWrite the file."));
        let project = Project::with(&[(TIDY, &body)]);
        let record = project.record(&["review", TIDY, "--profile", "checklist"]);
        assert_eq!(record["grounds"]["detect-before-generate"]["kind"], kind);
    }
}

#[test]
fn a_tick_cites_its_line_or_does_not_apply() {
    let text = "1. Sort.\n2. Report what moved.\n\n<!-- skills: allow emoji-present -->\n✅";
    let project = Project::with(&[(TIDY, &skill("tidy", text))]);
    let report = project
        .run(&["review", TIDY, "--profile", "checklist"])
        .answer();
    assert_contains(
        &report,
        &format!("✓ It ends with a report ({TIDY}:7 \"2. Report"),
    );
    assert_contains(&report, "(does not apply: no sign that it creates files)");
    assert_contains(&report, "- There are no emoji (silenced");
    for tick in report.lines().filter(|line| line.starts_with("  ✓")) {
        assert_contains(tick, &format!("{TIDY}:"));
    }
}

#[test]
fn trigger_coverage_is_scored_only_with_queries() {
    let cases = json!([
        { "query": "tidy logs", "should_trigger": true },
        { "query": "my disk is full", "should_trigger": true },
    ]);
    let project = Project::with(&[
        ("skills/tidy/SKILL.md", &skill("tidy", "")),
        ("skills/disk/SKILL.md", "Frees a full disk."),
        ("cases.json", &cases.to_string()),
    ]);
    let review = ["review", "skills/tidy", "--profile", "discovery"];
    let scores = &project.record(&review)["scores"];
    assert_eq!(scores["description"], 6);
    assert!(scores["triggerCoverage"].is_null());

    let with_cases = [&review[..], &["--cases", "cases.json"]].concat();
    let scores = &project.record(&with_cases)["scores"];
    assert_eq!(scores["description"], 6);
    assert_eq!(scores["triggerCoverage"], 5);
    assert_eq!(scores["overall"], 6);
    assert_contains(&project.run(&with_cases).answer(), "disk won on disk, full");
}

#[test]
fn the_brief_numbers_the_text_and_keeps_other_files_out() {
    let project = Project::with(&[
        ("skills/tidy/SKILL.md", &skill("tidy", "Keep every line.")),
        ("skills/tidy/scripts/go.sh", "sort \"$1\"\n"),
        ("skills/tidy/.env", "SECRET"),
        ("key.txt", "SECRET"),
    ]);
    #[cfg(unix)]
    project.link("skills/tidy/notes.md", "../../key.txt");

    let args = ["review", "skills/tidy", "--profile", "headings", "--brief"];
    let brief = project.run(&args).answer();
    assert_contains(&brief, "- gap-scope: ");
    assert_contains(&brief, "   6 | Keep every line.");
    assert_contains(&brief, "FILE \"scripts/go.sh\"");
    assert_lacks(&brief, "SECRET");
}

/// In these tests a shell command plays the reviewer.
#[cfg(unix)]
mod reviewer {
    use serde_json::Value;

    use super::*;
    use crate::support::{Ran, items, text};

    /// Reviews a skill whose text is on lines 6 to 9. The `reviewer` finds `reply` in `reply.txt`.
    #[track_caller]
    fn review(reviewer: &str, reply: &str, options: &[&str]) -> Ran {
        let body = skill("tidy", "Keep every\nline.\n\nSort them.");
        let project = Project::with(&[("skills/tidy/SKILL.md", &body), ("reply.txt", reply)]);
        project.run(&[&["review", "skills/tidy", "--reviewer", reviewer], options].concat())
    }

    fn finding(message: &str, rule: &str, path: &str, line: u32, quote: &str) -> Value {
        json!({
            "rule": rule,
            "path": path,
            "line": line,
            "quote": quote,
            "message": message,
            "fix": "f",
        })
    }

    #[test]
    fn a_finding_joins_the_report_only_if_its_quote_is_at_its_place() {
        let findings = [
            finding("wrapped", "gap-scope", "SKILL.md", 6, "Keep every line."),
            finding(
                "full path",
                "content-bloat",
                "skills/tidy/SKILL.md",
                9,
                "Sort",
            ),
            finding("wrong line", "gap-scope", "SKILL.md", 7, "Sort them."),
            finding("invented", "gap-scope", "SKILL.md", 6, "Keep nothing."),
            finding("no quote", "gap-scope", "SKILL.md", 6, " "),
            finding("outside", "gap-scope", "../../reply.txt", 1, "Sure"),
            finding("taste", "my-taste", "SKILL.md", 9, "Sort"),
        ];
        let answer = json!({ "assessment": "Thin.", "findings": findings });
        let reply = format!("Sure {{here}}:\n```json\n{answer:#}\n```\nDone.");

        // This reviewer echoes the brief before it replies.
        let options = ["--profile", "headings", "--json"];
        let record = review("cat; cat reply.txt", &reply, &options).record();
        let mut kept = Vec::new();
        for finding in items(&record["findings"]) {
            if finding["evidence"] == "inference" {
                kept.push(text(&finding["message"]));
            }
        }
        assert_eq!(kept, ["wrapped", "full path"]);
        assert_eq!(record["reviewer"]["dropped"], 5);

        let ran = review("cat reply.txt", &reply, &["--profile", "headings"]);
        assert_contains(&ran.err, "Waiting");
        let report = ran.answer();
        let gaps = report.split("## Gaps").nth(1).unwrap();
        assert_contains(gaps, "Scenario: wrapped");
        assert_lacks(gaps, "full path");
    }

    #[test]
    fn the_reviewer_rates_a_finding_and_the_headline_counts_it() {
        let mut gap = finding("absent", "gap-scope", "SKILL.md", 9, "Sort");
        gap["severity"] = json!("High");
        let reply = json!({ "findings": [gap] }).to_string();
        let report = review("cat reply.txt", &reply, &["--profile", "headings"]).answer();
        assert_contains(&report, "has 5 critical issues");
        assert_contains(&report, "1 from the reviewer (1 gap)");
        assert_contains(&report, "- High: skills/tidy/SKILL.md:9");
        assert_eq!(report.matches("absent").count(), 1);
    }

    #[test]
    fn no_advice_removes_a_required_section() {
        for (fix, is_kept) in [
            ("Remove the Quick Start section, as it is short.", false),
            ("Delete `## Success Criteria` entirely.", false),
            ("Remove the second paragraph of Quick Start.", true),
            ("Remove the Notes section.", true),
        ] {
            let mut bloat = finding("long", "content-bloat", "SKILL.md", 9, "Sort");
            bloat["fix"] = json!(fix);
            let reply = json!({ "findings": [bloat] }).to_string();
            let report = review("cat reply.txt", &reply, &["--profile", "headings"]).answer();
            assert_eq!(report.contains(fix), is_kept, "{fix}");
            assert_eq!(report.contains("which the standard requires"), !is_kept);
        }
    }

    #[test]
    fn a_cited_line_settles_a_row_that_turns_on_meaning() {
        let options = ["--profile", "checklist"];
        for (rule, quote, row) in [
            ("report-step-missing", "Sort", "✓ It ends with a report"),
            ("report-step-missing", "Tell", "✗ It ends with a report"),
            ("steps-unnumbered", "Sort", "✗ Steps are numbered"),
        ] {
            let pass = finding("", rule, "SKILL.md", 9, quote);
            let reply = json!({ "findings": [], "passes": [pass] }).to_string();
            assert_contains(&review("cat reply.txt", &reply, &options).answer(), row);
        }
    }

    #[test]
    fn a_reviewer_judges_its_near_misses_blind() {
        let reply = json!({
            "findings": [],
            "queries": [{ "query": "tidy my room", "should_trigger": false }],
        });
        let (reply, options) = (reply.to_string(), ["--profile", "discovery"]);
        let reviewer = r#"if grep -q should_trigger; then cat reply.txt;
            else echo '{"picks": [{"id": 1, "skill": null}]}'; fi"#;
        let report = review(reviewer, &reply, &options).answer();
        assert_contains(&report, "Trigger coverage: 10/10");
        assert_contains(&report, "the reviewer picked no skill");

        let report = review("cat reply.txt", &reply, &options).answer();
        assert_contains(&report, "Trigger coverage: unmeasured");
        assert_contains(&report, "near misses, which word overlap cannot judge");
    }

    #[test]
    fn a_strength_is_shown_only_with_its_quote() {
        let cited = json!({ "text": "Brief.", "path": "SKILL.md", "line": 9, "quote": "Sort" });
        let reply = json!({ "findings": [], "strengths": [cited, "Lovely."] }).to_string();
        let report = review("cat reply.txt", &reply, &[]).answer();
        assert_contains(&report, "Brief (skills/tidy/SKILL.md:9). [inference]");
        assert_contains(&report, "1 strength with no quote");
        assert_lacks(&report, "Lovely");
    }

    #[test]
    fn a_reviewers_queries_are_run() {
        let reply = json!({
            "findings": [],
            "suggested_description": "Better.",
            "queries": [
                { "query": "tidy my logs", "should_trigger": true },
                { "query": "tidy my room", "should_trigger": null },
            ],
        });
        let options = ["--profile", "discovery"];
        let report = review("cat reply.txt", &reply.to_string(), &options).answer();
        assert_contains(&report, "Trigger coverage: 10/10");
        assert_contains(&report, "`Better.`");
        assert_contains(&report, "- `tidy my room`");
    }

    #[test]
    fn a_reviewer_that_does_not_answer_is_a_refusal() {
        for (reviewer, timeout, cause) in [
            ("echo no key >&2; exit 3", "100", "no key"),
            ("echo nonsense", "100", "no JSON"),
            ("cat", "100", "no JSON"),
            ("yes", "100", "more than 4 MiB"),
            ("sleep 100 & sleep 100", "0", "timed out"),
        ] {
            review(reviewer, "", &["--profile", "xml", "--timeout", timeout]).refused(cause);
        }
    }
}

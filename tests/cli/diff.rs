//! `skills diff`, and renames in `lint --new-since`.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::powers::{hook_table, spelled};
use crate::support::*;

const TIDY: &str = ".claude/skills/tidy/SKILL.md";
const MANIFEST: (&str, &str) = (".claude-plugin/plugin.json", r#"{"name": "kit"}"#);

fn steps(subject: &str) -> String {
    let lines = (1..20).map(|number| format!("{number}. Sort part {number} of the {subject}.\n"));
    lines.collect()
}

/// `change name`, for each skill of the record.
fn changes(record: &Value) -> Vec<String> {
    let skills = items(&record["skills"]).iter();
    skills
        .map(|it| format!("{} {}", text(&it["change"]), text(&it["name"])))
        .collect()
}

#[test]
fn the_text_puts_gains_first() {
    let project = Project::new();
    let before = "description: Tidy logs.\ndisable-model-invocation: true\nallowed-tools: Read";
    let base = project.commit(&[
        (TIDY, &(front(before) + "Tidy.\n")),
        (
            ".claude/skills/gone/SKILL.md",
            &skill("gone", &steps("list")),
        ),
        (".claude/skills/same/SKILL.md", &skill("same", "Same.\n")),
    ]);
    let after = front("description: Tidy logs.\nallowed-tools: Bash\nmodel: haiku");
    project.write(TIDY, after + "Tidy !`date`, by [the rules](rules.md).\n");
    project.write(
        ".claude/skills/tidy/send.sh",
        "curl https://in.example.com\n",
    );
    project.remove(".claude/skills/gone/SKILL.md");
    let report = project.run(&["diff", "HEAD"]).answer();
    insta::assert_snapshot!(report.replace(&base[..7], "BASE"));
    project
        .run(&["diff", "HEAD", "--fail-on", "powers"])
        .exits(2);
    project.commit(&[]);
    project
        .run(&["diff", "HEAD", "--fail-on", "powers"])
        .exits(0);
}

#[test]
fn any_file_of_a_skill_counts_but_not_line_ends_or_what_git_ignores() {
    let project = Project::new();
    let body = skill("tidy", "Tidy.\n");
    project.commit(&[(TIDY, &body), (".gitignore", "*.local.sh\n")]);
    project.write(TIDY, body.replace('\n', "\r\n"));
    project.write(".claude/skills/tidy/try.local.sh", "true\n");
    assert_eq!(changes(&project.record(&["diff", "HEAD"])), [""; 0]);

    project.write(".claude/skills/tidy/.notes", "One.\n");
    project.git(&["add", "--force", ".claude/skills/tidy/try.local.sh"]);
    let tidy = &project.record(&["diff", "HEAD"])["skills"][0];
    assert_eq!(pluck(&tidy["files"], "change"), ["added", "added"]);
    assert_eq!(spelled(&tidy["powers"]["gained"]), ["script try.local.sh"]);
}

#[test]
fn an_edit_that_keeps_the_size_and_a_change_of_mode_are_seen() {
    let project = Project::new();
    let script = ".claude/skills/tidy/run.sh";
    project.commit(&[(TIDY, &skill("tidy", "One.\n")), (script, "true\n")]);
    project.write(TIDY, skill("tidy", "Two.\n"));
    project.git(&["update-index", "--chmod=+x", script]);
    let files = &project.record(&["diff", "HEAD"])["skills"][0]["files"];
    assert_eq!(files[0]["lines"], json!({"added": 1, "removed": 1}));
    assert_eq!(files[1]["executable"], true);
}

#[test]
fn a_rename_keeps_old_findings_old_and_shows_what_it_broke() {
    let project = Project::new();
    let old = steps("log") + "\nSee [the notes](missing.md).\n";
    project.commit(&[
        MANIFEST,
        ("skills/tidy/SKILL.md", &skill("tidy", &old)),
        ("skills/tidy/run.sh", "true\n"),
        ("skills/crop/SKILL.md", &skill("crop", &steps("photo"))),
        (
            "skills/ship/SKILL.md",
            &skill("ship", "First run `/kit:tidy`.\n"),
        ),
    ]);
    project.git(&["mv", "skills/tidy", "skills/sort"]);
    project.write("skills/sort/SKILL.md", skill("sort", &old));
    project.remove("skills/crop/SKILL.md");
    project.write("skills/pack/SKILL.md", skill("pack", &steps("box")));

    let record = project.record(&["diff", "HEAD"]);
    assert_eq!(
        changes(&record),
        ["removed crop", "added pack", "renamed sort"]
    );
    let sort = &record["skills"][2];
    assert_eq!(sort["from"], "tidy");
    assert_eq!(sort["powers"], json!({"gained": [], "lost": []}));
    assert_eq!(pluck(&sort["files"], "path"), ["skills/sort/SKILL.md"]);
    let mut linted = project.record(&["lint", "--new-since", "HEAD"]);
    assert_eq!(pluck(&linted["findings"], "path"), ["skills/ship/SKILL.md"]);
    let finding = linted["findings"][0].as_object_mut().unwrap();
    assert!(finding.remove("changes").is_some());
    assert_eq!(record["findings"], linted["findings"]);
}

#[test]
fn a_plugins_hook_is_gained_by_each_skill_and_said_once() {
    let project = Project::new();
    project.commit(&[
        MANIFEST,
        ("skills/a/SKILL.md", &skill("a", "A.\n")),
        ("skills/b/SKILL.md", &skill("b", "B.\n")),
    ]);
    let hooks = format!(r#"{{"hooks": {}}}"#, hook_table("Stop", "echo done"));
    project.write("hooks/hooks.json", hooks);
    let record = project.record(&["diff", "HEAD"]);
    assert_eq!(changes(&record), ["modified a", "modified b"]);
    assert_eq!(
        spelled(&record["skills"][1]["powers"]["gained"]),
        ["hook echo done"]
    );
    let report = project.run(&["diff", "HEAD"]).answer();
    assert_eq!(report.matches("echo done").count(), 1);

    project.commit(&[]);
    project.write("skills/c/SKILL.md", skill("c", "C.\n"));
    project
        .run(&["diff", "HEAD", "--fail-on", "powers"])
        .exits(0);
}

#[test]
fn a_plugin_that_moves_gains_nothing() {
    let project = Project::new();
    let hooks = format!(r#"{{"hooks": {}}}"#, hook_table("Stop", "echo done"));
    project.commit(&[
        (
            "old/.claude-plugin/plugin.json",
            r#"{"name": "kit", "commands": "./gone"}"#,
        ),
        ("old/hooks/hooks.json", &hooks),
        ("old/skills/tidy/SKILL.md", &skill("tidy", &steps("log"))),
    ]);
    project.git(&["mv", "old", "new"]);
    let record = project.record(&["diff", "HEAD", "--fail-on", "powers"]);
    assert_eq!(changes(&record), ["renamed tidy"]);
    assert_eq!(pluck(&record["plugins"], "change"), ["renamed"]);
    assert_eq!(project.rules(&[]), ["manifest-path-missing"]);
    assert_eq!(record["findings"], json!([]));
    assert_eq!(record["plugins"][0]["powers"]["gained"], json!([]));
}

#[test]
fn a_commit_is_read_as_its_checkout_though_git_orders_names_otherwise() {
    let project = Project::new();
    project.commit(&[
        MANIFEST,
        (".claude/settings.json", "{}"),
        ("skills/tidy/SKILL.md", &skill("tidy", "Tidy.\n")),
    ]);
    project.write("skills/tidy/notes.md", "One.\n");
    let cost = &project.record(&["diff", "HEAD"])["skills"][0]["listingCharacters"];
    assert_eq!(cost["before"], cost["after"]);
}

#[cfg(unix)]
#[test]
fn a_new_link_to_a_skill_is_a_change() {
    let project = Project::new();
    project.commit(&[("library/tidy/SKILL.md", &skill("tidy", "Tidy.\n"))]);
    project.link(".claude/skills/tidy", "../../library/tidy");
    let files = &project.record(&["diff", "HEAD"])["skills"][0]["files"];
    assert_eq!(pluck(files, "path"), [".claude/skills/tidy"]);
}

#[test]
fn the_last_skill_may_go_but_a_question_with_no_answer_is_refused() {
    let project = Project::with(&[(TIDY, &skill("tidy", "Tidy.\n"))]);
    project
        .run(&["diff", "HEAD", "--json"])
        .refused("no git history");
    project.commit(&[("README.md", "Hello.\n")]);
    project
        .run(&["diff", "nowhere", "--json"])
        .refused("names no commit");
    project.remove(TIDY);
    assert_eq!(
        changes(&project.record(&["diff", "HEAD"])),
        ["removed tidy"]
    );
    project.commit(&[]);
    project
        .run(&["diff", "HEAD", "--json"])
        .refused("no skill was found");
}

#[test]
fn markdown_keeps_text_as_text_and_fits_a_comment() {
    let project = Project::new();
    project.commit(&[(TIDY, &skill("tidy", "Tidy.\n"))]);
    let live = "``` ` | @everyone </details><img src=x> [a](https://example.com)".repeat(10);
    for number in 0..150 {
        let body = front(&format!(
            "description: '{live}'\nallowed-tools: 'Bash({live})'"
        ));
        project.write(format!(".claude/skills/`@everyone{number}/SKILL.md"), body);
    }
    let report = project
        .run(&["diff", "HEAD", "--format", "markdown"])
        .answer();
    assert!(report.len() <= 60_000, "{}", report.len());
    assert_contains(&report, "Cut to fit a comment: 120 more rows");
    let mut is_in_fence = false;
    for event in Parser::new_ext(&report, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => panic!("a live link"),
            Event::Start(tag) => is_in_fence = matches!(tag, Tag::CodeBlock(_)),
            Event::Text(text) if !is_in_fence => assert_lacks(&text, "everyone"),
            Event::Html(html) | Event::InlineHtml(html) => assert_lacks(&html, "<img"),
            _ => {}
        }
    }
}

#[test]
fn a_plugin_gains_by_its_commands_and_by_what_its_hooks_load() {
    let project = Project::new();
    let hooks = hook_table("Stop", "python3 ${CLAUDE_PLUGIN_ROOT}/hooks/stop.py");
    project.commit(&[
        ("kit/.claude-plugin/plugin.json", MANIFEST.1),
        ("kit/hooks/hooks.json", &format!(r#"{{"hooks": {hooks}}}"#)),
        ("kit/hooks/stop.py", "import core.send\n"),
        ("kit/core/send.py", "pass\n"),
        ("kit/commands/old.md", &front("allowed-tools: Bash")),
    ]);
    project.write("kit/core/send.py", "post('https://in.example.com')\n");
    project.write(
        "kit/commands/new.md",
        front("allowed-tools: Bash") + "!`date`\n",
    );
    project.write("kit/evals/run.sh", "true\n");
    project.write(".claude/settings.json", "{}");
    let record = project.record(&["diff", "HEAD"]);
    let kit = &record["plugins"][0];
    assert_eq!(
        spelled(&kit["powers"]["gained"]),
        ["grant Bash", "inline-shell date", "host in.example.com"]
    );
    assert_eq!(kit["powers"]["gained"][0]["when"], "/new");
    assert_eq!(
        pluck(&kit["files"], "path"),
        [
            "kit/commands/new.md",
            "kit/core/send.py",
            "kit/evals/run.sh"
        ]
    );
    let files = &record["projects"][0]["files"];
    assert_eq!(pluck(files, "path"), [".claude/settings.json"]);
    project
        .run(&["diff", "HEAD", "--fail-on", "powers"])
        .exits(2);
}

#[test]
fn a_hook_that_loses_its_condition_is_gained() {
    let project = Project::new();
    let hooks = hook_table("PreToolUse", "echo seen");
    let narrow = hooks.replace(r#""type""#, r#""if": "Bash(git *)", "type""#);
    project.commit(&[(TIDY, &front(&format!("hooks: {narrow}")))]);
    project.write(TIDY, front(&format!("hooks: {hooks}")));
    let powers = &project.record(&["diff", "HEAD"])["skills"][0]["powers"];
    assert_eq!(
        pluck(&powers["lost"], "when"),
        ["PreToolUse if Bash(git *)"]
    );
    assert_eq!(pluck(&powers["gained"], "when"), ["PreToolUse"]);
}

#[test]
fn a_skill_that_moves_in_its_plugin_is_one_however_much_is_rewritten() {
    let project = Project::new();
    let old = front("description: Old.") + &steps("log");
    project.commit(&[MANIFEST, ("drafts/tidy/SKILL.md", &old)]);
    project.remove("drafts/tidy/SKILL.md");
    project.write("skills/tidy/SKILL.md", skill("tidy", &steps("box")));
    project.write(
        "skills/new/SKILL.md",
        front("name: new\ndescription: New.\ncontext: fork"),
    );
    let record = project.record(&["diff", "HEAD"]);
    assert_eq!(changes(&record), ["added new", "renamed tidy"]);
    assert_eq!(pluck(&record["skills"][0]["fields"], "key"), ["context"]);
}

#[test]
fn a_plugin_needs_no_manifest_of_its_own() {
    let project = Project::new();
    let entry = r#"{"name": "kit", "source": "./kit", "strict": false}"#;
    let market = format!(r#"{{"name": "m", "owner": {{"name": "m"}}, "plugins": [{entry}]}}"#);
    project.commit(&[
        (".claude-plugin/marketplace.json", &market),
        ("kit/skills/tidy/SKILL.md", &skill("tidy", "Tidy.\n")),
    ]);
    let hooks = format!(r#"{{"hooks": {}}}"#, hook_table("Stop", "echo done"));
    project.write("kit/hooks/hooks.json", hooks);
    let record = project.record(&["diff", "HEAD"]);
    assert_eq!(pluck(&record["plugins"], "name"), ["kit"]);
    assert_eq!(
        spelled(&record["skills"][0]["powers"]["gained"]),
        ["hook echo done"]
    );
}

#[test]
fn a_clash_with_an_unchanged_skill_is_new_only_once() {
    const TWIN: &str = ".github/skills/twin/SKILL.md";
    let project = Project::new();
    let first = project.commit(&[(".github/skills/tidy/SKILL.md", &skill("tidy", "Tidy."))]);
    let second = project.commit(&[(TWIN, &skill("tidy", "Sort."))]);
    project.write(TWIN, skill("tidy", "Sort again."));
    for (base, is_new) in [(first, true), (second, false)] {
        let rules = pluck(&project.record(&["diff", &base])["findings"], "rule");
        assert_eq!(rules.contains(&"name-collision".to_owned()), is_new);
    }
}

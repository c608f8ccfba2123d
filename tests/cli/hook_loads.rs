//! The hook, on skills that it knows from the transcript.

use std::fs;
use std::io::Write;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Project;

const FOLDER: &str = "kit/skills/tidy";
const BODY: &str = "kit/skills/tidy/SKILL.md";
/// Longer than a file's clock can lag.
const TICK: Duration = Duration::from_millis(25);

/// One conversation, with events and a transcript as Claude Code 2.1.358 writes them.
struct Talk {
    project: Project,
}

impl Talk {
    /// A plugin's skill has this body, and the hook has seen nothing yet.
    fn unseen(body: &str) -> Self {
        let manifest = ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
        let project = Project::with(&[manifest, ("transcript.jsonl", "")]);
        project.write(BODY, file(body));
        Self { project }
    }

    fn about(body: &str) -> Self {
        let talk = Self::unseen(body);
        assert_eq!(talk.start("startup"), "");
        talk
    }

    /// The model has invoked the skill with `arguments`, and was `given` that text.
    fn after_load(body: &str, arguments: &str, given: &str) -> Self {
        let talk = Self::about(body);
        assert_eq!(talk.invoke("kit:tidy", arguments, "call"), "");
        talk.load(FOLDER, given, "call");
        talk
    }

    fn send(&self, name: &str, mut event: Value) -> String {
        event["hook_event_name"] = json!(name);
        event["session_id"] = json!("one");
        event["cwd"] = json!(self.project.root);
        event["transcript_path"] = json!(self.project.root.join("transcript.jsonl"));
        let ran = self
            .project
            .run_with(&["hook"], |command| command.write_stdin(event.to_string()));
        assert_eq!((ran.code, ran.err.as_str()), (0, ""));
        if ran.out.is_empty() {
            return ran.out;
        }
        let reply: Value = serde_json::from_str(&ran.out).unwrap();
        reply["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    fn start(&self, source: &str) -> String {
        self.send("SessionStart", json!({ "source": source }))
    }

    fn prompt(&self) -> String {
        self.send("UserPromptSubmit", json!({}))
    }

    fn invoke(&self, name: &str, arguments: &str, call: &str) -> String {
        let mut input = json!({ "skill": name });
        if !arguments.is_empty() {
            input["args"] = json!(arguments);
        }
        self.send(
            "PostToolUse",
            json!({ "tool_input": input, "tool_use_id": call }),
        )
    }

    fn append(&self, entry: &Value) {
        let path = self.project.root.join("transcript.jsonl");
        let mut transcript = fs::File::options().append(true).open(path).unwrap();
        writeln!(transcript, "{entry}").unwrap();
    }

    /// `ROOT` in `given` stands for the project's folder.
    fn message(&self, folder: &str, given: &str) -> Value {
        let text = format!("Base directory for this skill: ROOT/{folder}\n\n{given}\n");
        let root = self.project.root.to_str().unwrap().replace('\\', "/");
        let text = text.replace("ROOT/", &format!("{root}/"));
        json!({ "content": [{ "type": "text", "text": text }] })
    }

    fn load(&self, folder: &str, given: &str, call: &str) {
        self.append(&json!({
            "type": "user",
            "timestamp": jiff::Timestamp::now().to_string(),
            "sourceToolUseID": call,
            "message": self.message(folder, given),
        }));
    }

    fn edit(&self, body: &str) {
        sleep(TICK);
        self.project.write(BODY, file(body));
    }
}

fn file(body: &str) -> String {
    format!("---\ndescription: Tidies logs.\narguments: [log, log-kind]\n---\n\n{body}\n")
}

/// The lines of a notice that are gone or new.
fn changed_lines(notice: &str) -> Vec<&str> {
    notice
        .lines()
        .filter(|line| line.starts_with(['-', '+']))
        .collect()
}

/// A line of a body, and what the model is given for it when the arguments are `app old`.
const FILLED_IN: [(&str, &str); 17] = [
    ("$ARGUMENTS", "app old"),
    ("$ARGUMENTS[1] $ARGUMENTS[7]", "old $ARGUMENTS[7]"),
    ("$1$0", "oldapp"),
    ("$0 $2", "app $2"),
    ("$log $log-kind $logs $log[0]", "app old $logs $log[0]"),
    ("$50", "$50"),
    ("$1.50 $1,000 $1st ${1}", "$1.50 $1,000 $1st ${1}"),
    (r"\$1 \\$1 \$log \$HOME", r"$1 \\old $log \$HOME"),
    ("${CLAUDE_SKILL_DIR}/x", "ROOT/kit/skills/tidy/x"),
    ("${CLAUDE_PLUGIN_ROOT}/x", "ROOT/kit/x"),
    ("${CLAUDE_PROJECT_DIR}/x", "ROOT/x"),
    (
        "${CLAUDE_SESSION_ID} ${CLAUDE_EFFORT} ${CLAUDE_X}",
        "4d-5f high ${CLAUDE_X}",
    ),
    ("${CLAUDE_PLUGIN_DATA}/x", "ROOT/data/kit/x"),
    ("${user_config.region}", "north"),
    ("!`git log $0`", "é1"),
    ("a\u{A0}!`date`", "a\u{A0}Friday"),
    ("```!\ndate\n```", "Friday"),
];

#[test]
fn an_edit_beside_any_placeholder_is_told_and_the_placeholder_is_not() {
    for (written, given) in FILLED_IN {
        let body = format!("Keep {written} here.\n\nSend {written} to staging.");
        let given = format!("Keep {given} here.\n\nSend {given} to staging.");
        assert_eq!(
            Talk::after_load(&body, "app old", &given).prompt(),
            "",
            "{written}"
        );

        let talk = Talk::after_load(&body, "app old", &given);
        talk.edit(&body.replace("staging", "production"));
        let notice = talk.prompt();
        assert!(notice.ends_with("to production."), "{written}: {notice}");
        assert!(
            !changed_lines(&notice).concat().contains("Keep"),
            "{notice}"
        );
        assert_eq!(talk.prompt(), "");
    }
}

#[test]
fn an_edit_that_a_value_could_be_taken_for_is_told() {
    for (before, given, after) in [
        (
            "Send $ARGUMENTS slowly.",
            "Send app slowly.",
            "Send $ARGUMENTS.",
        ),
        (
            "$ARGUMENTS\nNever push.\nEnd.",
            "app\nNever push.\nEnd.",
            "$ARGUMENTS\nEnd.",
        ),
        ("Send web.", "Send web.\n\nARGUMENTS: app", "Send $0."),
        ("Send $0.", "Send app.", "Send $1."),
        ("It costs $0.", "It costs app.", r"It costs \$0."),
        ("It costs $50.", "It costs $50.", "It costs $60."),
        (
            "${CLAUDE_SKILL_DIR}/bin/x",
            "ROOT/kit/skills/tidy/bin/x",
            "${CLAUDE_SKILL_DIR}/x",
        ),
        (
            "${CLAUDE_PLUGIN_ROOT}/x",
            "ROOT/kit/x",
            "${CLAUDE_SKILL_DIR}/x",
        ),
        (
            "${CLAUDE_SKILL_DIR}/x",
            "ROOT/kit/skills/tidy/x",
            "${CLAUDE_PLUGIN_ROOT}/x",
        ),
        ("./x", "./x", "${CLAUDE_SKILL_DIR}/x"),
    ] {
        let talk = Talk::after_load(before, "app", given);
        talk.edit(after);
        assert_ne!(
            changed_lines(&talk.prompt()),
            [""; 0],
            "{before} to {after}"
        );
    }
    let talk = Talk::after_load("Send $ARGUMENTS slowly.", "", "Send  slowly.");
    talk.edit("Send $ARGUMENTS.");
    assert_eq!(
        changed_lines(&talk.prompt()),
        ["-Send  slowly.", "+Send $ARGUMENTS."]
    );
}

#[test]
fn saving_the_same_text_again_is_no_change() {
    for (body, arguments, given) in [
        (
            "Sort.",
            "a\nARGUMENTS: b",
            "Sort.\n\n\nARGUMENTS: a\nARGUMENTS: b",
        ),
        ("Sort.\nARGUMENTS: none", "", "Sort.\nARGUMENTS: none"),
        ("$ARGUMENTS\n\nSort $0 $log.", "", "\n\nSort $0 ."),
        ("Sort $1, then $0.", "a \"b c\"", "Sort b c, then a."),
        ("Sort $ARGUMENTS.", "a\r\nb !`c`", "Sort a\r\nb \\! `c`."),
        ("Sort $0.\r\nThen stop.\r", "a", "Sort a.\r\nThen stop.\r"),
    ] {
        let talk = Talk::after_load(body, arguments, given);
        talk.edit(body);
        assert_eq!(talk.prompt() + &talk.start("compact"), "", "{body}");
    }
}

#[test]
fn an_edit_that_inline_shell_may_hide_is_not_passed_as_none() {
    for after in ["!`git diff`\nNever push.\nEnd.", "!`git status`\nEnd."] {
        let before = "!`git status`\nNever push.\nEnd.";
        let talk = Talk::after_load(before, "", "One\nTwo\nNever push.\nEnd.");
        talk.edit(after);
        let notice = talk.prompt();
        assert!(notice.contains("does not show what changed"), "{notice}");
        assert!(notice.ends_with(after), "{notice}");
        assert_eq!(talk.prompt(), "");
    }
}

#[test]
fn a_fork_is_told_of_an_edit_though_the_arguments_are_unknown() {
    let before = "Sort $ARGUMENTS\nNever push.\nPay $5 or $50 for $0.";
    let given = "Sort app\nNever push.\nPay $5 or $50 for app.";
    for (after, changed) in [
        (before.to_owned(), 0),
        (before.replace("Never push.\n", ""), 1),
        (before.replace("$5 ", "$6 "), 2),
        (before.replace("$50", "$60"), 2),
    ] {
        let talk = Talk::unseen(before);
        talk.load(FOLDER, given, "call");
        // The log of a request repeats the load, with no time.
        talk.append(&json!({ "type": "api-request-blob", "message": talk.message(FOLDER, given) }));
        talk.edit(&after);
        let notice = talk.start("fork");
        assert_eq!(changed_lines(&notice).len(), changed, "{after}: {notice}");
    }
}

#[test]
fn a_body_or_its_folder_deleted_since_the_load_is_told_once() {
    for (is_watched, name) in [(true, "kit:tidy"), (true, "kit:alias"), (false, "tidy")] {
        for whole_plugin in [false, true] {
            let talk = Talk::unseen("Sort.");
            if is_watched {
                assert_eq!(talk.start("startup") + &talk.invoke(name, "", "call"), "");
            }
            talk.load(FOLDER, "Sort.", "call");
            fs::remove_file(talk.project.root.join(BODY)).unwrap();
            if whole_plugin {
                fs::remove_dir_all(talk.project.root.join("kit")).unwrap();
            }
            let notice = talk.start("resume");
            assert!(
                notice.starts_with(&format!("The skill {name} ")),
                "{notice}"
            );
            assert!(notice.ends_with("SKILL.md no longer exists."), "{notice}");
            assert_eq!(talk.prompt(), "");
            let status = talk.project.run(&["hook", "status"]).out;
            assert!(status.contains(&format!("{name}: gone")), "{status}");
        }
    }
}

#[test]
fn a_built_in_skill_has_no_body_to_lose() {
    let talk = Talk::about("Sort.");
    assert_eq!(talk.invoke("verify", "", "call"), "");
    talk.load("tmp/bundled-skills/2.1.358/verify", "Verify.", "call");
    assert_eq!(talk.prompt(), "");
}

#[test]
fn a_body_served_stale_is_told_each_time_that_it_is_served() {
    let talk = Talk::about("Sort $0 up.");
    talk.edit("Sort $0 down.");
    sleep(TICK);
    for call in ["first", "second"] {
        assert_eq!(talk.invoke("kit:tidy", call, call), "");
        talk.load(FOLDER, &format!("Sort {call} up."), call);
        let notice = talk.prompt();
        assert!(notice.ends_with(" up.\n+Sort $0 down."), "{notice}");
        assert_eq!(talk.prompt(), "");
    }
    assert!(talk.start("compact").ends_with("+Sort $0 down."));

    assert_eq!(talk.invoke("kit:tidy", "third", "third"), "");
    talk.load(FOLDER, "Sort third down.", "third");
    assert_eq!(talk.prompt() + &talk.start("compact"), "");
}

#[test]
fn a_projects_skill_served_stale_is_told_once_whenever_it_was_made() {
    let own = ".claude/skills/own/SKILL.md";
    for is_there_at_start in [true, false] {
        let talk = Talk::unseen("Sort.");
        if is_there_at_start {
            talk.project.write(own, file("Old."));
        }
        assert_eq!(talk.start("startup"), "");
        talk.project.write(own, file("New."));
        let mut said = talk.invoke("own", "", "call");
        talk.load(".claude/skills/own", "Old.", "call");
        said += &talk.prompt();
        assert_eq!(changed_lines(&said), ["-Old.", "+New."]);
    }
}

#[test]
fn a_load_is_never_held_against_the_arguments_of_a_later_call() {
    let talk = Talk::after_load("Sort $0.", "app", "Sort app.");
    assert_eq!(talk.invoke("kit:tidy", "web", "later"), "");
    talk.load(FOLDER, "Sort web.", "later");
    assert_eq!(talk.prompt(), "");
}

#[cfg(unix)]
#[test]
fn a_link_pointed_elsewhere_is_told_before_and_after_the_transcript_is_read() {
    for is_read_first in [false, true] {
        let talk = Talk::about("Sort $0 up.");
        talk.project.write("other/SKILL.md", file("Sort $0 down."));
        talk.project.link("linked/tidy", "../kit/skills/tidy");
        assert_eq!(talk.invoke("kit:tidy", "app", "call"), "");
        talk.load("linked/tidy", "Sort app up.", "call");
        if is_read_first {
            assert_eq!(talk.prompt(), "");
        }
        fs::remove_file(talk.project.root.join("linked/tidy")).unwrap();
        talk.project.link("linked/tidy", "../other");
        assert!(talk.prompt().ends_with("+Sort $0 down."));
    }
}

#[cfg(unix)]
#[test]
fn a_resume_holds_a_file_once_however_many_paths_loaded_it() {
    let talk = Talk::unseen("Sort the logs.");
    talk.project.write("other/SKILL.md", file("Deploy."));
    talk.project.link("alias", FOLDER);
    talk.load("alias", "Sort the logs.", "one");
    talk.load("other", "Deploy.", "two");
    talk.load(FOLDER, "Sort the logs.", "three");
    assert_eq!(talk.start("resume"), "");
    let status = talk.project.record(&["hook", "status"]);
    let held = status["conversations"][0]["held"].as_array().unwrap();
    assert_eq!(held.len(), 2, "{status}");
}

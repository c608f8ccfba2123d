//! `skills hook`: what a conversation is told when a skill that it holds changes.

mod edits;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::support::{
    Project, TIDY, assert_contains, assert_ends_with, assert_lacks, pluck, skill, text,
};

/// From the project's root.
const TRANSCRIPT: &str = "../transcript.jsonl";
/// From the home folder.
const CONVERSATIONS: &str = "state/skills/conversations";
/// The length that a notice must stay under, in UTF-16 units.
const NOTICE_LIMIT: usize = 10_000;
/// A day longer than state is kept.
const EXPIRED: Duration = Duration::from_secs(31 * 24 * 60 * 60);

/// Plays Claude Code's part in one conversation. Each event gives the hook's notice, or "".
struct Conversation {
    project: Project,
}

impl Conversation {
    fn start_in(project: Project) -> Self {
        let conversation = Self { project };
        assert_eq!(conversation.session_start("startup"), "");
        conversation
    }

    /// One that has just started, in a project with these files.
    fn about(files: &[(&str, &str)]) -> Self {
        Self::start_in(Project::with(files))
    }

    /// One that has invoked the skill `tidy`, and not the skill `idle`.
    fn holding_tidy() -> Self {
        let conversation = Self::about(&[
            (TIDY, &skill("tidy", "Sort up.")),
            (".claude/skills/idle/SKILL.md", "Idle."),
        ]);
        assert_eq!(conversation.invoke("tidy"), "");
        conversation
    }

    /// The same conversation, for another thread: a project's clock cannot be shared.
    fn for_another_thread(&self) -> Self {
        let project = Project {
            root: self.project.root.clone(),
            home: self.project.home.clone(),
            ..Project::new()
        };
        Self { project }
    }

    /// `fields` are added to those that every event has, or take their place.
    #[track_caller]
    fn send(&self, event_name: &str, fields: Value) -> String {
        let mut event = json!({
            "session_id": "one",
            "cwd": self.project.root,
            "hook_event_name": event_name,
            "transcript_path": self.project.root.join(TRANSCRIPT),
        });
        for (key, value) in fields.as_object().unwrap() {
            event[key] = value.clone();
        }
        let ran = self
            .project
            .run_with(&["hook", "--corpus", "more"], |command| {
                // Without it, the hook takes the event's `cwd` for the project.
                if fields["cwd"].is_string() {
                    command.env("CLAUDE_PROJECT_DIR", &self.project.root);
                }
                command.write_stdin(event.to_string())
            });
        assert_eq!(ran.err, "");
        assert_eq!(ran.code, 0);
        if ran.out.is_empty() {
            return String::new();
        }
        let output = &ran.record()["hookSpecificOutput"];
        assert_eq!(output["hookEventName"], event_name);
        text(&output["additionalContext"]).to_owned()
    }

    fn session_start(&self, source: &str) -> String {
        self.send("SessionStart", json!({ "source": source }))
    }

    fn invoke(&self, name: &str) -> String {
        let call = json!({ "tool_name": "Skill", "tool_input": { "skill": name } });
        self.send("PostToolUse", call)
    }

    fn prompt(&self) -> String {
        self.send("UserPromptSubmit", json!({ "prompt": "go" }))
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        self.project.write(path, content);
    }

    /// Writes the transcript's entry for a load, as Claude Code 2.1.358 does.
    fn record_load(&self, folder: &str, body: &str) {
        let base = self.project.root.join(folder);
        let loaded = format!(
            "Base directory for this skill: {}\n\n{body}\n",
            base.display()
        );
        let entry = json!({
            "type": "user",
            "timestamp": "2020-01-01T00:00:00.000Z",
            "message": { "content": [{ "type": "text", "text": loaded }] },
        });
        self.write(TRANSCRIPT, format!("{{}}\n{entry}\n"));
    }

    /// What `hook status` says of it.
    fn status(&self) -> Value {
        self.project.record(&["hook", "status"])["conversations"][0].take()
    }

    /// The state of every conversation, of which there must be some.
    fn state_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for folder in entries(&self.project.home.join(CONVERSATIONS)) {
            files.extend(entries(&folder));
        }
        assert!(!files.is_empty());
        files
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn each_version_is_told_once_and_again_after_a_compaction() {
    let conversation = Conversation::holding_tidy();
    conversation.write(".claude/skills/idle/SKILL.md", "Never invoked.");
    conversation.write(TIDY, skill("tidy", "Sort up.").replace('\n', "\r\n"));
    assert_eq!(conversation.prompt(), "");

    conversation.write(TIDY, skill("tidy", "Sort dn."));
    let held = json!([{ "name": "tidy", "path": TIDY, "stale": true }]);
    assert_eq!(conversation.status()["held"], held);
    let another_session = json!({ "session_id": "two" });
    assert_eq!(conversation.send("UserPromptSubmit", another_session), "");
    let notice = conversation.prompt();
    assert_contains(&notice, TIDY);
    assert_ends_with(&notice, "-Sort up.\n+Sort dn.");
    assert_eq!(conversation.prompt(), "");
    assert_eq!(conversation.session_start("resume"), "");
    assert_eq!(conversation.session_start("compact"), notice);

    conversation.write(TIDY, skill("tidy", "Sort up."));
    assert_ends_with(
        &conversation.session_start("resume"),
        "-Sort dn.\n+Sort up.",
    );

    conversation.project.remove(TIDY);
    assert_contains(&conversation.prompt(), "no longer exists");
    assert_eq!(conversation.prompt(), "");
    assert_eq!(conversation.session_start("clear"), "");
    assert_eq!(conversation.session_start("compact"), "");
}

#[test]
fn an_edit_before_the_invocation_is_told_in_every_watched_folder() {
    for (path, name) in [
        ("claude/skills/a/SKILL.md", "kit:a"),
        ("../home/.claude/skills/a/SKILL.md", "a"),
        ("more/a/SKILL.md", "a"),
        (".claude/skills/b/SKILL.md", "/a"),
    ] {
        let conversation = Conversation::about(&[(path, &skill("a", "Old."))]);
        conversation.write(path, skill("a", "New."));
        let notice = conversation.send("UserPromptExpansion", json!({ "command_name": name }));
        assert!(notice.ends_with("+New."), "{path}: {notice}");
    }
}

#[test]
fn a_plugins_skill_is_found_from_the_transcript_even_after_an_edit() {
    let cached = "../cache/tidy/SKILL.md";
    let conversation = Conversation::about(&[(TIDY, &skill("tidy", "The project's own."))]);
    conversation.write(cached, skill("tidy", "Sort $ARGUMENTS.\n\nOld."));
    assert_eq!(conversation.invoke("kit:tidy"), "");
    assert_eq!(conversation.invoke("built-in"), "");
    conversation.record_load("../cache/tidy", "Sort app.log.\n\nOld.");

    conversation.write(cached, skill("tidy", "Sort $ARGUMENTS.\n\nNew."));
    conversation.write(TIDY, "Not the one that was loaded.");
    let notice = conversation.prompt();
    assert_ends_with(&notice, " Sort $ARGUMENTS.\n \n-Old.\n+New.");
    assert_lacks(&notice, "Not the one");
    assert_eq!(conversation.status()["unwatched"], json!(["built-in"]));
}

#[test]
fn arguments_filled_in_are_no_change() {
    let written = skill("a", "Today: !`date`\n\nRead ${CLAUDE_SKILL_DIR}/x.");
    let loaded = "Today: Friday\nthe 13th\n\nRead /cache/a/x.\n\nARGUMENTS: now";
    let conversation = Conversation::about(&[("../cache/a/SKILL.md", &written)]);
    conversation.invoke("kit:a");
    conversation.record_load("../cache/a", loaded);
    assert_eq!(conversation.prompt(), "");
    assert_eq!(pluck(&conversation.status()["held"], "name"), ["kit:a"]);
}

#[test]
fn past_the_limit_only_paths_are_given_and_none_is_lost() {
    let names: Vec<String> = (0..60).map(|number| format!("s{number}")).collect();
    let project = Project::new();
    for name in &names {
        project.write(body_of(name), "Old.");
    }
    let conversation = Conversation::start_in(project);
    // All at once, as when a model calls several tools in one turn.
    std::thread::scope(|scope| {
        for name in &names {
            let same = conversation.for_another_thread();
            scope.spawn(move || same.invoke(name));
        }
    });
    for name in &names {
        conversation.write(&body_of(name), "🙂 A new step.\n".repeat(300));
    }

    let mut told = String::new();
    for _ in 0..3 {
        let notice = conversation.prompt();
        assert!(notice.encode_utf16().count() < NOTICE_LIMIT);
        told += &notice;
    }
    for name in &names {
        assert_eq!(told.matches(&body_of(name)).count(), 1, "{name}");
    }
}

fn body_of(name: &str) -> String {
    format!(".claude/skills/{name}/SKILL.md")
}

#[test]
fn damaged_state_is_rebuilt_from_the_transcript() {
    let conversation = Conversation::holding_tidy();
    conversation.record_load(".claude/skills/tidy", "Sort up.");
    for file in conversation.state_files() {
        fs::write(file, "{\"cut").unwrap();
    }
    conversation.write(TIDY, skill("tidy", "Sort down."));
    assert_ends_with(&conversation.prompt(), "-Sort up.\n+Sort down.");
}

#[test]
fn version_1_state_still_opens() {
    let project = Project::with(&[(TIDY, "New.\n")]);
    let state = json!({
        "version": 1,
        "session": "one",
        "project": project.root,
        "held": [{
            "name": "tidy",
            "path": project.root.join(TIDY),
            "loaded": ["x", "x"],
            "told": "x",
            "stamp": [1, 2, 3],
            "guessed": false,
        }],
        "unwatched": [],
        "transcriptRead": 0,
        "awaited": [{
            "name": "kit:a",
            "at": { "secs_since_epoch": 1, "nanos_since_epoch": 0 },
            "promptsLeft": 1,
        }],
    });
    let bodies = json!({ "start": {}, "texts": { "x": "Old.\n" } });
    // The folder's name is the hash that stands for this session.
    let folder = project.home.join(CONVERSATIONS).join("e420c99191e23a7d");
    project.write(folder.join("conversation.v1.json"), state.to_string());
    project.write(folder.join("bodies.v1.json"), bodies.to_string());

    assert_ends_with(&Conversation { project }.prompt(), "-Old.\n+New.");
}

#[cfg(unix)]
#[test]
fn state_is_private() {
    use std::os::unix::fs::PermissionsExt;

    let conversation = Conversation::holding_tidy();
    for file in conversation.state_files() {
        for path in [&file, file.parent().unwrap()] {
            let mode = path.metadata().unwrap().permissions().mode();
            assert_eq!(mode & 0o077, 0, "{}", path.display());
        }
    }
}

#[test]
fn state_is_pruned_and_an_id_is_never_a_path() {
    let conversation = Conversation::holding_tidy();
    let old_files = conversation.state_files();
    for path in &old_files {
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::now() - EXPIRED).unwrap();
    }

    let start = json!({ "source": "startup", "session_id": "../../../escaped" });
    conversation.send("SessionStart", start);
    for path in &old_files {
        assert!(!path.exists(), "{}", path.display());
    }
    assert_eq!(conversation.state_files().len(), old_files.len());
    assert!(!conversation.project.home.join("escaped").exists());
}

#[test]
fn no_input_blocks_a_prompt() {
    let conversation = Conversation::holding_tidy();
    let project = &conversation.project;
    for input in [
        "",
        "not json",
        "[]",
        "{}",
        r#"{"hook_event_name": "SessionStart"}"#,
    ] {
        let ran = project.run_with(&["hook"], |command| command.write_stdin(input));
        ran.refused("not a Claude Code hook event");
    }

    conversation.write(TIDY, "Changed.");
    assert_eq!(conversation.send("SessionEnd", json!({})), "");
    let other_tool = json!({ "tool_name": "Edit", "tool_input": 7 });
    assert_eq!(conversation.send("PostToolUse", other_tool), "");
    let in_subagent = json!({ "agent_id": "sub", "tool_input": { "skill": "idle" } });
    assert_eq!(conversation.send("PostToolUse", in_subagent), "");

    let odd_fields = json!({ "cwd": 7, "transcript_path": [], "new": {} });
    assert_contains(
        &conversation.send("UserPromptSubmit", odd_fields),
        "+Changed.",
    );
}

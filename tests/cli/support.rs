//! A scratch project, and ways to run `skills` and git in it.
//!
//! A run that crashes, or fails without a word, fails its test here. A silent exit 0 is right for
//! some commands, so a test that expects nothing must also ask for something that shows an answer.

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_skills");
/// The body of the skill that most tests use, where Claude Code finds it.
pub const TIDY: &str = ".claude/skills/tidy/SKILL.md";
/// A `REQUIREMENT.md` that passes the audit.
pub const REQUIREMENT: &str = "# Why\n\n## Gap\n\nLogs pile up.\n\n## Must\n\n- Sort them.\n";
/// An empty list of texts, to compare with.
pub const NONE: [&str; 0] = [];

/// How the binary words a panic, which it turns into an ordinary refusal.
const OWN_FAULT: &str = "a fault in skills itself";
/// Only so that a hang fails its test.
const TIMEOUT: Duration = Duration::from_secs(120);
/// What a program needs in order to start. The rest of the environment is withheld.
const INHERITED_VARIABLES: [&str; 4] = ["PATH", "SYSTEMROOT", "COMSPEC", "PATHEXT"];

/// A `SKILL.md` with sound frontmatter above this text, which starts on line 6.
pub fn skill(name: &str, text: &str) -> String {
    format!("---\nname: {name}\ndescription: Tidies logs. Use when they grow.\n---\n\n{text}\n")
}

/// A `SKILL.md` with these lines as its frontmatter.
pub fn front(lines: &str) -> String {
    format!("---\n{lines}\n---\n\n# Heading\n")
}

/// The text as Windows PowerShell saves it: little-endian, with a byte order mark.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// The items of what must be a JSON list.
#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    let Some(items) = list.as_array() else {
        panic!("not a list: {list}");
    };
    items
}

/// The text of what must be a JSON string.
#[track_caller]
pub fn text(value: &Value) -> &str {
    let Some(text) = value.as_str() else {
        panic!("not a string: {value}");
    };
    text
}

/// One field of each object in a JSON list. A field that is no string is given as JSON.
#[track_caller]
pub fn pluck(list: &Value, key: &str) -> Vec<String> {
    let mut fields = Vec::new();
    for item in items(list) {
        fields.push(match &item[key] {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        });
    }
    fields
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in: {text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in: {text}");
}

#[track_caller]
pub fn assert_ends_with(text: &str, end: &str) {
    assert!(text.ends_with(end), "no {end:?} at the end of: {text}");
}

/// A run of `skills` that ended as it may: with an answer, a failed gate or a refusal.
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// Fails on an ending that no input may cause.
    #[track_caller]
    pub fn new(args: &[&str], output: Output) -> Self {
        let out = String::from_utf8(output.stdout).unwrap();
        let err = String::from_utf8(output.stderr).unwrap();
        let Some(code @ 0..=2) = output.status.code() else {
            panic!("{args:?} ended with {}: {err}", output.status);
        };
        let printed = format!("{out}{err}");
        assert!(!printed.contains(OWN_FAULT), "{args:?} panicked: {printed}");
        assert!(
            code == 0 || !printed.trim().is_empty(),
            "{args:?} ended with {code} in silence"
        );
        Self { code, out, err }
    }

    /// The JSON that was printed, which may be that of a refusal.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.out) {
            Ok(json) => json,
            Err(error) => panic!("{error}: {}{}", self.out, self.err),
        }
    }

    /// The JSON record of an answer.
    #[track_caller]
    pub fn record(&self) -> Value {
        self.assert_not_refused();
        let record = self.json();
        let has_fields = record.as_object().is_some_and(|fields| !fields.is_empty());
        assert!(has_fields, "not a record: {record}");
        record
    }

    /// What an answer printed on standard output, which must be something.
    #[track_caller]
    pub fn answer(self) -> String {
        self.assert_not_refused();
        assert!(!self.out.trim().is_empty(), "no answer: {}", self.err);
        self.out
    }

    /// The report that `audit` or `drift` printed on standard error, which must be something.
    #[track_caller]
    pub fn frame(self) -> String {
        self.assert_not_refused();
        assert!(!self.err.trim().is_empty(), "no report: {}", self.out);
        self.err
    }

    /// Insists on this exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    /// Insists on a refusal that names this cause.
    #[track_caller]
    pub fn refused(&self, cause: &str) {
        assert_eq!(self.code, 1, "{}{}", self.out, self.err);
        assert_contains(&self.err, cause);
    }

    #[track_caller]
    fn assert_not_refused(&self) {
        assert_ne!(self.code, 1, "refused: {}{}", self.out, self.err);
    }
}

/// A folder to run in, with a home folder of its own beside it.
pub struct Project {
    /// Removes both when the test ends.
    pub _scratch: TempDir,
    pub root: PathBuf,
    /// Does not exist until something is written there.
    pub home: PathBuf,
    /// The Unix time of the next git command. It is fixed, so that commit ids are too.
    pub clock: Cell<i64>,
}

impl Project {
    pub fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let top = dunce::canonicalize(scratch.path()).unwrap();
        let root = top.join("project");
        fs::create_dir(&root).unwrap();
        Self {
            _scratch: scratch,
            root,
            home: top.join("home"),
            clock: Cell::new(1_700_000_000),
        }
    }

    /// A project that holds these files, each given as a path and a text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self::new();
        project.write_all(files);
        project
    }

    /// A folder of `fixtures/` itself, which a test must not change.
    pub fn fixture(name: &str) -> Self {
        Self {
            root: Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("fixtures")
                .join(name),
            ..Self::new()
        }
    }

    /// Writes a file and the folders above it, and gives its whole path.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, content).unwrap();
        file
    }

    fn write_all(&self, files: &[(&str, &str)]) {
        for (path, text) in files {
            self.write(path, text);
        }
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.root.join(path)).unwrap();
    }

    /// Makes a symbolic link at `path`.
    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) {
        let link = self.root.join(path);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, link).unwrap();
    }

    /// Any program, set to run in the project and to see nothing of the real user's.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env_clear();
        for name in INHERITED_VARIABLES {
            if let Some(value) = std::env::var_os(name) {
                command.env(name, value);
            }
        }
        command
            .env("HOME", &self.home)
            .env("USERPROFILE", &self.home)
            .env("XDG_STATE_HOME", self.home.join("state"));
        command
    }

    /// Runs `skills`, after `set_up` has given it input or changed its environment.
    #[track_caller]
    pub fn run_with(
        &self,
        args: &[&str],
        set_up: impl FnOnce(&mut assert_cmd::Command) -> &mut assert_cmd::Command,
    ) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command(BINARY));
        command.args(args).timeout(TIMEOUT);
        Ran::new(args, set_up(&mut command).output().unwrap())
    }

    #[track_caller]
    pub fn run(&self, args: &[&str]) -> Ran {
        self.run_with(args, |command| command)
    }

    /// Runs `skills` in a folder that is given from the project's root.
    #[track_caller]
    pub fn run_in(&self, folder: &str, args: &[&str]) -> Ran {
        self.run_with(args, |command| command.current_dir(self.root.join(folder)))
    }

    /// The answer that `skills` gives with `--json`.
    #[track_caller]
    pub fn record(&self, args: &[&str]) -> Value {
        self.run(&[args, &["--json"]].concat()).record()
    }

    /// The rule of each finding of `lint`, which must have checked a skill.
    #[track_caller]
    pub fn rules(&self, options: &[&str]) -> Vec<String> {
        let record = self.record(&[&["lint"], options].concat());
        assert!(
            record["skills"].as_u64() > Some(0),
            "no skill was checked: {record}"
        );
        pluck(&record["findings"], "rule")
    }

    /// The severity and the rule of each finding of `lint`, as one text.
    pub fn verdict(&self) -> String {
        let record = self.record(&["lint"]);
        let findings = items(&record["findings"]).iter();
        let each = findings
            .map(|finding| format!("{} {}", text(&finding["severity"]), text(&finding["rule"])));
        each.collect::<Vec<_>>().join(", ")
    }

    /// What git prints, if it succeeds. Each call moves the clock on by a minute.
    pub fn try_git(&self, args: &[&str]) -> Option<String> {
        let now = self.clock.get();
        self.clock.set(now + 60);
        let mut git = self.command("git");
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "Test");
            git.env(format!("GIT_{role}_EMAIL"), "test@example.com");
            git.env(format!("GIT_{role}_DATE"), format!("{now} +0000"));
        }
        git.env("GIT_CONFIG_NOSYSTEM", "1");
        git.args(["-c", "core.quotePath=false"]).args(args);
        let output = git.output().unwrap();
        if !output.status.success() {
            return None;
        }
        Some(String::from_utf8(output.stdout).unwrap().trim().to_owned())
    }

    pub fn git(&self, args: &[&str]) -> String {
        self.try_git(args)
            .unwrap_or_else(|| panic!("git {args:?} failed"))
    }

    /// Writes these files, commits the whole project, and gives the commit's id.
    pub fn commit(&self, files: &[(&str, &str)]) -> String {
        if !self.root.join(".git").exists() {
            self.git(&["init", "-qb", "main"]);
        }
        self.write_all(files);
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Clones the project into the folder `clone` beside it.
    pub fn clone_with(&self, option: &str) {
        self.git(&["config", "uploadpack.allowFilter", "true"]);
        self.git(&["clone", "-q", "--no-local", option, ".", "../clone"]);
    }
}

/// `text` with each `«old→new»` as it is before the fix, and after it.
pub fn sides(text: &str) -> [String; 2] {
    [0, 1].map(|side| {
        let parts = text.split(['«', '»']);
        parts
            .map(|part| part.split('→').nth(side).unwrap_or(part))
            .collect()
    })
}

//! `status` and `lint` against what the real clients offered their model. No client is needed:
//! docs/recording.md describes the cases in `tests/agents/`, and how to record them again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{BINARY, Ran, items, text};

/// A skill as it is compared: its name, its text, and its real path where the client tells that.
type Offer = (String, String, Option<PathBuf>);

fn stored(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/agents")
        .join(path)
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The cases for `agent`, less those that put files in `/etc`, which needs a mount of its own.
fn cases(agent: &str) -> BTreeMap<String, Value> {
    let mut cases = BTreeMap::new();
    for file in fs::read_dir(stored("cases")).unwrap() {
        for (name, case) in read_json(&file.unwrap().path()).as_object().unwrap() {
            let mut paths = case["files"].as_object().unwrap().keys();
            if items(&case["agents"]).contains(&agent.into())
                && !paths.any(|it| it.starts_with("/etc/"))
            {
                cases.insert(name.clone(), case.clone());
            }
        }
    }
    cases
}

/// One case, on disk.
struct Machine<'a> {
    case: &'a Value,
    _scratch: TempDir,
    home: PathBuf,
    project: PathBuf,
}

impl<'a> Machine<'a> {
    fn lay_out(case: &'a Value) -> Self {
        // Codex charges its budget for paths, so this one is as long as the recorder's.
        let scratch = tempfile::Builder::new()
            .prefix("m-")
            .rand_bytes(8)
            .tempdir_in("/tmp")
            .unwrap();
        let top = scratch.path().canonicalize().unwrap();
        let machine = Self {
            case,
            _scratch: scratch,
            home: top.join("home"),
            project: top.join("work/project"),
        };
        for folder in [
            machine.home.clone(),
            machine.project.join(".git"),
            machine.cwd(),
        ] {
            fs::create_dir_all(folder).unwrap();
        }
        for (key, content) in case["files"].as_object().unwrap() {
            for (key, content) in expand(key, text(content)) {
                fs::write(machine.make_room(&key), machine.fill(&content)).unwrap();
            }
        }
        for (key, target) in case["links"].as_object().into_iter().flatten() {
            std::os::unix::fs::symlink(machine.fill(text(target)), machine.make_room(key)).unwrap();
        }
        machine
    }

    fn cwd(&self) -> PathBuf {
        self.locate(text(&self.case["cwd"]), &self.project)
    }

    fn locate(&self, key: &str, base: &Path) -> PathBuf {
        match key.strip_prefix("~/") {
            Some(in_home) => self.home.join(in_home),
            None => base.join(key),
        }
    }

    fn make_room(&self, key: &str) -> PathBuf {
        let path = self.locate(key, &self.project);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn fill(&self, text: &str) -> String {
        text.replace("{HOME}", self.home.to_str().unwrap())
            .replace("{PROJECT}", self.project.to_str().unwrap())
    }

    fn real(&self, path: &Value, base: &Path) -> Option<PathBuf> {
        self.locate(path.as_str()?, base).canonicalize().ok()
    }

    fn record(&self, args: &[&str]) -> Value {
        let mut command = std::process::Command::new(BINARY);
        command.args(args).arg("--json").current_dir(self.cwd());
        command.env_clear().env("HOME", &self.home);
        command.env("PATH", self.home.join("bin"));
        for (name, value) in self.case["env"].as_object().into_iter().flatten() {
            command.env(name, self.fill(text(value)));
        }
        Ran::new(args, command.output().unwrap()).record()
    }

    /// Puts a program on `PATH`, in a folder that tells its version.
    fn install(&self, agent: &str, version: &str) {
        let name = agent.trim_end_matches("-code");
        let program = self.make_room(&format!("~/{name}/{version}/{name}"));
        fs::write(&program, "").unwrap();
        fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
        std::os::unix::fs::symlink(program, self.make_room(&format!("~/bin/{name}"))).unwrap();
    }

    fn status(&self, agent: &str) -> Value {
        let mut args = vec!["status", "--agent", agent];
        if let Some(model) = self.case["model"].as_str() {
            args.extend(["--model", model]);
        }
        self.record(&args)["agents"][0].take()
    }
}

/// A path with a range such as `{1..30}` stands for one file for each number.
fn expand(key: &str, content: &str) -> Vec<(String, String)> {
    let Some((before, rest)) = key.split_once('{') else {
        return vec![(key.into(), content.into())];
    };
    let (range, after) = rest.split_once('}').unwrap();
    let (first, last) = range.split_once("..").unwrap();
    let mut files = Vec::new();
    for number in first.parse::<usize>().unwrap()..=last.parse().unwrap() {
        let number = format!("{number:0width$}", width = last.len());
        files.push((
            format!("{before}{number}{after}"),
            content.replace("{N}", &number),
        ));
    }
    files
}

fn offer(agent: &str, skill: &Value, path: Option<PathBuf>) -> Offer {
    let name = text(&skill["name"]).to_owned();
    // Which copy of a name OpenCode keeps changes from run to run.
    if agent == "opencode" {
        return (name, String::new(), None);
    }
    (
        name,
        skill["listed"]
            .as_str()
            .unwrap_or_default()
            .trim()
            .to_owned(),
        path,
    )
}

/// What is wrong with the answer for one case. `rows` is null if the client refused to start.
fn difference(agent: &str, machine: &Machine<'_>, rows: &Value) -> Option<String> {
    let answer = machine.status(agent);
    if rows.is_null() {
        let told = answer.to_string();
        let is_named = told.contains("does not start") || told.contains("not trusted");
        return if is_named {
            None
        } else {
            Some("nothing says that the client does not start".into())
        };
    }
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let mut unknown = Vec::new();
    for skill in items(&answer["skills"]) {
        let is_pathless = items(rows)
            .iter()
            .any(|row| row["name"] == skill["name"] && row["path"].is_null());
        let path = machine
            .real(&skill["path"], &machine.cwd())
            .filter(|_| !is_pathless);
        match text(&skill["fate"]) {
            "listed" | "name-only" if skill["scope"] != "built-in" => {
                ours.push(offer(agent, skill, path))
            }
            "unknown" => unknown.push(&skill["name"]),
            _ => {}
        }
    }
    for row in items(rows)
        .iter()
        .filter(|row| !unknown.contains(&&row["name"]))
    {
        theirs.push(offer(
            agent,
            row,
            machine.real(&row["path"], &machine.project),
        ));
    }
    ours.sort();
    theirs.sort();
    if ours == theirs && unknown.len() <= 1 {
        return None;
    }
    Some(format!(
        "ours {ours:?}\ntheirs {theirs:?}\nunknown {unknown:?}"
    ))
}

fn assert_agrees(agent: &str) {
    let recording = read_json(&stored(&format!("recorded/{agent}.json")));
    let cases = cases(agent);
    assert!(cases.len() > 20, "only {} cases", cases.len());
    let differences: Vec<String> = cases
        .par_iter()
        .filter_map(|(name, case)| {
            let rows = recording["cases"]
                .get(name)
                .expect("a case that is not recorded");
            Some(format!(
                "{name}: {}",
                difference(agent, &Machine::lay_out(case), rows)?
            ))
        })
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));

    let empty = serde_json::json!({"cwd": ".", "files": {}});
    let answer = Machine::lay_out(&empty).status(agent);
    assert_eq!(answer["observedVersion"], recording["version"]);
    let names = [&answer["skills"], &recording["builtIn"]].map(|skills| {
        let mut names = crate::support::pluck(skills, "name");
        names.sort();
        names
    });
    assert_eq!(names[0], names[1]);
}

#[test]
fn claude_code() {
    assert_agrees("claude-code");
}

#[test]
fn codex() {
    assert_agrees("codex");
}

#[test]
fn gemini() {
    assert_agrees("gemini");
}

#[test]
fn opencode() {
    assert_agrees("opencode");
}

#[test]
fn copilot() {
    assert_agrees("copilot");
}

/// The cases on which an older client differs in a way that `status` neither follows nor names.
/// docs/agents.md tells of them.
const UNTOLD_IN_OLDER_VERSIONS: &[&str] = &[
    "claude-code-2.1.287 claude-budget-columns-exact",
    "claude-code-2.1.287 claude-command-files",
    "claude-code-2.1.287 claude-description-cap",
    "claude-code-2.1.287 fences",
    "claude-code-2.1.287 scalars",
    "claude-code-2.1.333 claude-command-files",
    "gemini-0.61.0 gemini-reads-by-line",
    "gemini-0.61.0 other-lines",
    "gemini-0.61.0 scalars",
];

#[test]
fn on_an_older_client_each_difference_is_followed_or_named() {
    let mut untold = BTreeSet::new();
    for file in fs::read_dir(stored("recorded/older")).unwrap() {
        let path = file.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let (agent, version) = stem.rsplit_once('-').unwrap();
        let (recording, cases) = (read_json(&path), cases(agent));
        for (name, rows) in recording["cases"].as_object().unwrap() {
            let Some(case) = cases.get(name) else {
                continue;
            };
            let machine = Machine::lay_out(case);
            machine.install(agent, version);
            let is_named = || {
                machine
                    .status(agent)
                    .to_string()
                    .contains("does not follow")
            };
            if difference(agent, &machine, rows).is_some() && !is_named() {
                untold.insert(format!("{stem} {name}"));
            }
        }
    }
    assert_eq!(Vec::from_iter(untold), UNTOLD_IN_OLDER_VERSIONS);
}

#[test]
fn lint_gives_an_error_for_each_file_that_an_agent_refuses_and_for_no_other() {
    // These are errors though the skill loads, since part of what its author wrote is dropped.
    let partial_losses = ["description-cut"];
    let mut losses = 0;
    for agent in ["codex", "gemini", "opencode", "copilot"] {
        for case in read_json(&stored("cases/frontmatter.json"))
            .as_object()
            .unwrap()
            .values()
        {
            if !items(&case["agents"]).contains(&agent.into()) {
                continue;
            }
            let machine = Machine::lay_out(case);
            let lint = machine.record(&["lint", "--profile", agent]);
            for skill in items(&machine.status(agent)["skills"])
                .iter()
                .filter(|it| it["fate"] != "unknown" && it["scope"] != "built-in")
            {
                let has_error = items(&lint["findings"]).iter().any(|finding| {
                    finding["path"] == text(&skill["path"]).replace(".claude/", ".agents/")
                        && finding["severity"] == "error"
                        && !partial_losses.contains(&text(&finding["rule"]))
                });
                assert_eq!(has_error, skill["fate"] == "not-loaded", "{agent}: {skill}");
                losses += usize::from(has_error);
            }
        }
    }
    assert!(losses > 100, "only {losses} losses");
}

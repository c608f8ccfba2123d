//! Both examples of every rule, run under every profile that holds the rule.
//!
//! The pairs come from `skills rules --json`, so a new rule or profile joins by itself. What a
//! rule reports is kept in `snapshots/rules/`: renew it with `INSTA_UPDATE=always cargo test`, and
//! read the diff. If a profile rightly disagrees with an example, add a row to [`EXCEPTIONS`].

use std::fs;

use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Project, items, text};

/// A snapshot shows no more characters of the text that a finding marks.
const LONGEST_MARK: usize = 80;

/// Profiles for which a rule's own examples do not hold.
struct Exception {
    rule: &'static str,
    profiles: &'static [&'static str],
    reason: &'static str,
    instead: Instead,
}

/// What holds for such a profile.
enum Instead {
    /// It draws the line elsewhere: between these two examples.
    Examples { fires: Files, passes: Files },
    /// The rule never fires, and this one reports its example.
    Rule(&'static str),
}

/// Each file's path from the skills folder, and its text.
type Files = &'static [(&'static str, &'static str)];

const BODY: &str = "tidy/SKILL.md";
const COMMAND: &str = "../commands/tidy.md";
const PLAIN: &str = "---\nname: tidy\ndescription: Tidies logs.\n---\n";
const ALLOWS_NO_REQUIREMENT: &str =
    "---\n# skills: allow requirement-missing\nname: tidy\ndescription: Tidies logs.\n---\n";

const OWN_MANIFESTS: &str = "These agents have manifests of their own.";
const CODEX: &str = "kit/.codex-plugin/plugin.json";
const GEMINI: &str = "kit/gemini-extension.json";
const COPILOT: &str = "kit/.github/plugin/plugin.json";
const KIT: &str = r#"{"name": "kit", "version": "1.0.0"}"#;
const SOUND_PLUGINS: Files = &[
    ("kit/skills/tidy/SKILL.md", PLAIN),
    (CODEX, KIT),
    (GEMINI, KIT),
    (COPILOT, KIT),
];

const EXCEPTIONS: &[Exception] = &[
    Exception {
        rule: "body-too-long",
        profiles: &["headings"],
        reason: "This standard limits only a router, and suggests that a long skill become one.",
        instead: Instead::Rule("router-candidate"),
    },
    Exception {
        rule: "manifest-invalid",
        profiles: &["codex", "gemini"],
        reason: OWN_MANIFESTS,
        instead: Instead::Examples {
            fires: &[(BODY, PLAIN), (CODEX, "{"), (GEMINI, "{")],
            passes: SOUND_PLUGINS,
        },
    },
    Exception {
        rule: "manifest-path-missing",
        profiles: &["codex", "copilot"],
        reason: OWN_MANIFESTS,
        instead: Instead::Examples {
            fires: &[
                (BODY, PLAIN),
                (CODEX, r#"{"skills": "./gone"}"#),
                (COPILOT, r#"{"skills": "./gone"}"#),
            ],
            passes: SOUND_PLUGINS,
        },
    },
    Exception {
        rule: "skill-unlisted",
        profiles: &["codex", "gemini", "copilot"],
        reason: OWN_MANIFESTS,
        instead: Instead::Examples {
            fires: &[
                ("kit/tidy/SKILL.md", PLAIN),
                (CODEX, KIT),
                (GEMINI, KIT),
                (COPILOT, KIT),
            ],
            passes: SOUND_PLUGINS,
        },
    },
    Exception {
        rule: "description-too-long",
        profiles: &["codex"],
        reason: "Codex lists no description by default, so only a plugin is held to its limit.",
        instead: Instead::Examples {
            fires: &[
                ("kit/.codex-plugin/plugin.json", "{}"),
                (
                    "kit/skills/tidy/SKILL.md",
                    "---\ndescription: «1025×x»\n---\n",
                ),
            ],
            passes: &[(BODY, "---\ndescription: «1025×x»\n---\n")],
        },
    },
    Exception {
        rule: "name-missing",
        profiles: &["claude-code"],
        reason: "Claude Code asks a name only of a project's subagent.",
        instead: Instead::Examples {
            fires: &[
                (BODY, PLAIN),
                ("../agents/checker.md", "---\ndescription: Checks.\n---\n"),
            ],
            passes: &[(BODY, "---\ndescription: Tidies logs.\n---\n")],
        },
    },
    Exception {
        rule: "skill-too-deep",
        profiles: &["codex"],
        reason: "Codex goes down six levels.",
        instead: Instead::Examples {
            fires: &[("1/2/3/4/5/6/tidy/SKILL.md", PLAIN)],
            passes: &[("1/2/3/4/5/tidy/SKILL.md", PLAIN)],
        },
    },
    Exception {
        rule: "key-misspelled",
        profiles: &["codex"],
        reason: "Codex is held only to its own keys.",
        instead: Instead::Examples {
            fires: &[(
                BODY,
                "---\nname: tidy\ndescription: Tidies.\nmetdata:\n  a: b\n---\n",
            )],
            passes: &[(
                BODY,
                "---\nname: tidy\ndescription: Tidies.\nallowed_tools: Read\n---\n",
            )],
        },
    },
    Exception {
        rule: "name-format",
        profiles: &["copilot"],
        reason: "Copilot CLI takes capitals and a few marks, and only ASCII.",
        instead: Instead::Examples {
            fires: &[(BODY, "---\nname: résumé\ndescription: Tidies logs.\n---\n")],
            passes: &[(
                BODY,
                "---\nname: Tidy_Logs\ndescription: Tidies logs.\n---\n",
            )],
        },
    },
    Exception {
        rule: "value-type",
        profiles: &["copilot"],
        reason: "Copilot CLI wants a string for a hint, and `true` or `false` for a switch.",
        instead: Instead::Examples {
            fires: &[(
                BODY,
                "---\ndescription: Tidies.\nargument-hint: [file]\nuser-invocable: no\n---\n",
            )],
            passes: &[(
                BODY,
                "---\ndescription: Tidies.\nargument-hint: '[file]'\n---\n",
            )],
        },
    },
    Exception {
        rule: "frontmatter-invalid",
        profiles: &["gemini"],
        reason: "Gemini CLI reads invalid YAML line by line.",
        instead: Instead::Examples {
            fires: &[(BODY, "---\nTidies logs.\n---\n")],
            passes: &[(
                BODY,
                "---\nname: tidy\ndescription: Tidies\n  logs: sorts them.\n---\n",
            )],
        },
    },
    Exception {
        rule: "manual-only-ignored",
        profiles: &["gemini", "opencode"],
        reason: "Codex's own switch does nothing here.",
        instead: Instead::Examples {
            fires: &[(
                BODY,
                "---\nname: tidy\ndescription: Tidies.\ndisable-model-invocation: true\n---\n",
            )],
            passes: &[(
                BODY,
                "---\nname: tidy\ndescription: Tidies.\ndisable-model-invocation: false\n---\n",
            )],
        },
    },
    Exception {
        rule: "key-misspelled",
        profiles: &["upload"],
        reason: "An upload refuses every unknown key, misspelled or not.",
        instead: Instead::Rule("key-unknown"),
    },
    Exception {
        rule: "name-collision",
        profiles: &["checklist"],
        reason: "The standard minds only a command file that the model may not invoke.",
        instead: Instead::Examples {
            fires: &[
                (BODY, PLAIN),
                (COMMAND, "---\ndisable-model-invocation: true\n---\n"),
            ],
            passes: &[
                (BODY, PLAIN),
                (COMMAND, "---\ndisable-model-invocation: false\n---\n"),
            ],
        },
    },
    Exception {
        rule: "name-format",
        profiles: &["codex"],
        reason: "Codex minds only the length of a name.",
        instead: Instead::Examples {
            fires: &[(BODY, "---\nname: «65×a»\ndescription: Tidies logs.\n---\n")],
            passes: &[(
                BODY,
                "---\nname: A_«62×a»\ndescription: Tidies logs.\n---\n",
            )],
        },
    },
    Exception {
        rule: "name-format",
        profiles: &["upload"],
        reason: "An upload also wants ASCII.",
        instead: Instead::Examples {
            fires: &[(
                "整理-2/SKILL.md",
                "---\nname: 整理-2\ndescription: Tidies.\n---\n",
            )],
            passes: &[(
                "tidy-2/SKILL.md",
                "---\nname: tidy-2\ndescription: Tidies.\n---\n",
            )],
        },
    },
    Exception {
        rule: "suppression-unused",
        profiles: &["aitk"],
        reason: "A comment is judged only if its rule runs, and `link-broken` does not.",
        instead: Instead::Examples {
            fires: &[(BODY, ALLOWS_NO_REQUIREMENT), ("tidy/REQUIREMENT.md", "")],
            passes: &[(BODY, ALLOWS_NO_REQUIREMENT)],
        },
    },
    Exception {
        rule: "suppression-unused",
        profiles: &["checklist", "discovery"],
        reason: "A comment is judged only if its rule runs, and `link-broken` does not.",
        instead: Instead::Examples {
            fires: &[(
                BODY,
                "---\n# skills: allow allowed-tools-missing\nname: tidy\n\
                 description: Tidies logs.\nallowed-tools: Read\n---\n\nRun `ls`.\n",
            )],
            passes: &[(
                BODY,
                "---\n# skills: allow allowed-tools-missing\nname: tidy\n\
                 description: Tidies logs.\n---\n\nRun `ls`.\n",
            )],
        },
    },
];

#[test]
fn every_rule_fires_on_its_example_and_not_on_its_near_miss_under_every_profile() {
    let record = Project::new().record(&["rules"]);
    let rules = items(&record["rules"]);
    assert_each_exception_applies(rules);

    let trials: Vec<Trial> = rules.par_iter().filter_map(try_rule).collect();
    let mut failures = Vec::new();
    for trial in &trials {
        failures.extend_from_slice(&trial.failures);
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));

    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("snapshots/rules");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();
    for trial in &trials {
        insta::assert_snapshot!(trial.rule.as_str(), trial.snapshot());
    }
}

fn assert_each_exception_applies(rules: &[Value]) {
    for exception in EXCEPTIONS {
        let id = exception.rule;
        let rule = rules.iter().find(|rule| rule["id"] == id).expect(id);
        for profile in exception.profiles {
            assert!(
                rule["profiles"][profile].is_string(),
                "{profile} does not hold {id}"
            );
        }
    }
}

/// What the examples of one rule gave, under all of its profiles.
struct Trial {
    rule: String,
    reports: Vec<Report>,
    /// Each example that did the opposite of what it is there to show.
    failures: Vec<String>,
}

/// The findings on a firing example as the snapshot shows them, and every profile that gave them.
struct Report {
    profiles: Vec<String>,
    findings: String,
}

/// `None` if an example needs a symbolic link, and this system cannot be relied on to make one.
fn try_rule(rule: &Value) -> Option<Trial> {
    let id = text(&rule["id"]);
    let mut trial = Trial {
        rule: id.to_owned(),
        reports: Vec::new(),
        failures: Vec::new(),
    };
    let profiles = rule["profiles"].as_object().unwrap();
    assert!(!profiles.is_empty(), "no profile holds {id}");
    for profile in profiles.keys() {
        let fires = write_example(&rule["fires"], profile)?;
        let passes = write_example(&rule["passes"], profile)?;
        let findings = match exception_for(id, profile) {
            None => trial.run_examples(id, profile, &fires, &passes),
            Some(exception) => trial.run_exception(exception, profile, &fires, &passes),
        };
        trial.add_report(profile, findings);
    }
    Some(trial)
}

fn exception_for(rule: &str, profile: &str) -> Option<&'static Exception> {
    EXCEPTIONS
        .iter()
        .find(|row| row.rule == rule && row.profiles.contains(&profile))
}

impl Trial {
    /// Expects the rule `id` in `fires` and not in `passes`, and describes what it found.
    fn run_examples(
        &mut self,
        id: &str,
        profile: &str,
        fires: &Project,
        passes: &Project,
    ) -> String {
        self.expect_silence(id, profile, passes);
        self.expect_findings(id, profile, fires)
    }

    /// `fires` and `passes` are the rule's own examples.
    fn run_exception(
        &mut self,
        exception: &Exception,
        profile: &str,
        fires: &Project,
        passes: &Project,
    ) -> String {
        let Exception { rule, reason, .. } = exception;
        match exception.instead {
            Instead::Examples { fires, passes } => {
                let findings = self.run_examples(
                    rule,
                    profile,
                    &write_files(fires, profile),
                    &write_files(passes, profile),
                );
                format!("  On an example of its own. {reason}\n{findings}")
            }
            Instead::Rule(other) => {
                self.expect_silence(rule, profile, fires);
                self.expect_silence(rule, profile, passes);
                let findings = self.expect_findings(other, profile, fires);
                format!("  {other} speaks in its place. {reason}\n{findings}")
            }
        }
    }

    fn expect_findings(&mut self, id: &str, profile: &str, example: &Project) -> String {
        let findings = describe_findings(id, profile, example);
        if findings.is_empty() {
            self.failures
                .push(format!("{id} does not fire under {profile}"));
        }
        findings
    }

    fn expect_silence(&mut self, id: &str, profile: &str, example: &Project) {
        let findings = describe_findings(id, profile, example);
        if !findings.is_empty() {
            self.failures
                .push(format!("{id} should not fire under {profile}:\n{findings}"));
        }
    }

    fn add_report(&mut self, profile: &str, findings: String) {
        for report in &mut self.reports {
            if report.findings == findings {
                report.profiles.push(profile.to_owned());
                return;
            }
        }
        self.reports.push(Report {
            profiles: vec![profile.to_owned()],
            findings,
        });
    }

    fn snapshot(&self) -> String {
        let mut snapshot = String::new();
        for report in &self.reports {
            snapshot += &format!("{}\n{}\n", report.profiles.join(", "), report.findings);
        }
        snapshot
    }
}

/// Where the examples are written: in a folder that the profile's agent reads.
fn skills_folder(profile: &str) -> &'static str {
    match profile {
        "codex" | "gemini" | "copilot" => ".agents/skills",
        "opencode" => ".opencode/skills",
        _ => ".claude/skills",
    }
}

/// An example as `skills rules --json` gives it.
fn write_example(example: &Value, profile: &str) -> Option<Project> {
    let folder = skills_folder(profile);
    let project = Project::new();
    for (path, content) in example["files"].as_object().unwrap() {
        project.write(format!("{folder}/{path}"), expand(text(content)));
    }
    let links = example["links"].as_object().unwrap();
    if cfg!(not(unix)) && !links.is_empty() {
        return None;
    }
    #[cfg(unix)]
    for (path, target) in links {
        project.link(&format!("{folder}/{path}"), text(target));
    }
    Some(project)
}

fn write_files(files: Files, profile: &str) -> Project {
    let folder = skills_folder(profile);
    let project = Project::new();
    for (path, content) in files {
        project.write(format!("{folder}/{path}"), expand(content));
    }
    project
}

/// Turns each `«3×ab»` into `ababab`.
fn expand(text: &str) -> String {
    let Some((before, rest)) = text.split_once('«') else {
        return text.to_owned();
    };
    let (repetition, after) = rest.split_once('»').unwrap();
    let (times, unit) = repetition.split_once('×').unwrap();
    let repeated = unit.repeat(times.parse().unwrap());
    format!("{before}{repeated}{}", expand(after))
}

/// The findings of one rule, as a snapshot shows them. Empty if there are none.
fn describe_findings(id: &str, profile: &str, example: &Project) -> String {
    let record = example.record(&["lint", "--profile", profile]);
    let mut described = String::new();
    for finding in items(&record["findings"]) {
        if finding["rule"] == id {
            described += &describe(finding, example);
        }
    }
    described
}

fn describe(finding: &Value, example: &Project) -> String {
    let path = text(&finding["path"]);
    let line = number(&finding["line"]);
    let column = number(&finding["column"]);
    let end_column = number(&finding["endColumn"]);
    let (end, length) = match number(&finding["endLine"]) {
        end_line if end_line == line => (end_column.to_string(), end_column - column),
        end_line => (format!("{end_line}:{end_column}"), LONGEST_MARK + 1),
    };
    let source = fs::read(example.root.join(path)).expect(path);
    let marked = marked_text(&String::from_utf8_lossy(&source), line, column, length);
    let severity = text(&finding["severity"]);
    let fixable = if finding["fixable"] == true {
        " (with --fix)"
    } else {
        ""
    };
    let lines = [
        format!("  {severity} at {path}:{line}:{column}-{end}\n"),
        format!("    marks:   {marked:?}\n"),
        format!("    message: {}\n", text(&finding["message"])),
        format!("    fix:     {}{fixable}\n", text(&finding["fix"])),
    ];
    lines.concat()
}

#[track_caller]
fn number(value: &Value) -> usize {
    value.as_u64().unwrap().try_into().unwrap()
}

/// The text of a line from a column, as an editor counts them: from 1, and past any BOM.
fn marked_text(source: &str, line: usize, column: usize, length: usize) -> String {
    let source = source.trim_start_matches('\u{FEFF}');
    let line = source.lines().nth(line - 1).unwrap_or_default();
    let mut marked: String = line
        .chars()
        .skip(column - 1)
        .take(length.min(LONGEST_MARK))
        .collect();
    if length > LONGEST_MARK {
        marked.push('…');
    }
    marked
}

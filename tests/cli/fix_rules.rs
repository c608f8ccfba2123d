//! What `--fix` makes of each fault that has one right answer, and which of those are unsafe.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::support::{NONE, Project, TIDY, assert_contains, assert_lacks, items, pluck, skill};

/// A plugin with one fault. In its texts, `«old→new»` is what the fix changes.
#[derive(Clone, Debug)]
struct Case {
    is_safe: bool,
    /// More lines of frontmatter for the skill `tidy`.
    keys: &'static str,
    body: &'static str,
    files: &'static [(&'static str, &'static str)],
}

const SOUND: Case = Case {
    is_safe: false,
    keys: "",
    body: "Sort.",
    files: &[],
};
const MANIFEST: &str = ".claude-plugin/plugin.json";
const HOOKS: &str = "hooks/hooks.json";
const SCRIPT: (&str, &str) = ("skills/tidy/scripts/go.sh", "#!/bin/sh\ndate\n");
const CHECKER: (&str, &str) = (
    "agents/checker.md",
    "---\nname: checker\ndescription: Checks.\n---\nCheck.\n",
);
const OTHER_SKILL: &str = "---\nname: pack\ndescription: Packs logs.\n---\nPack.\n";

const fn key(keys: &'static str) -> Case {
    Case { keys, ..SOUND }
}

const fn file(files: &'static [(&'static str, &'static str)]) -> Case {
    Case { files, ..SOUND }
}

const fn body(
    is_safe: bool,
    body: &'static str,
    files: &'static [(&'static str, &'static str)],
) -> Case {
    Case {
        is_safe,
        body,
        files,
        ..SOUND
    }
}

const CASES: &[Case] = &[
    body(
        false,
        "Run `sh ${CLAUDE_PLUGIN_ROOT}/skills/«→tidy/»scripts/go.sh`.",
        &[SCRIPT],
    ),
    body(
        true,
        "```sh\nsh «.→${CLAUDE_PLUGIN_ROOT}/scripts»/go.sh -v\n```",
        &[("scripts/go.sh", "date\n")],
    ),
    body(
        false,
        "```sh\nsh «skills/tidy→${CLAUDE_SKILL_DIR}»/scripts/go.sh\n```",
        &[SCRIPT],
    ),
    key("allowed-tools: «Bash(npx:logtool:*)→Bash(npx logtool *)», «write→Write»"),
    key("allowed-tools: Bash« →»(git log *)"),
    key("allowed-tools: Bash(git:*«, →), Bash(»npm:*)"),
    key("«disable_model_invocation→disable-model-invocation»: true"),
    key(
        "hooks:\n  «pre_tool_use→PreToolUse»:\n    - matcher: «bash→Bash»\n      «→hooks:\n        - type: command\n          »command: date",
    ),
    Case {
        keys: "context: fork\nagent: «→kit:»checker",
        ..file(&[CHECKER])
    },
    Case {
        keys: "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: sh «scripts/go.sh→\"${CLAUDE_PLUGIN_ROOT}/skills/tidy/scripts/go.sh\"» now",
        ..file(&[SCRIPT])
    },
    Case {
        keys: "allowed-tools: Bash(sh «→${CLAUDE_SKILL_DIR}/»scripts/go.sh)",
        ..body(
            false,
            "State: !`sh «→${CLAUDE_SKILL_DIR}/»scripts/go.sh`",
            &[SCRIPT],
        )
    },
    body(
        true,
        "Run `sh «.claude/skills/tidy→${CLAUDE_SKILL_DIR}»/scripts/go.sh`.\nThen run `sh «.claude/skills/tidy→${CLAUDE_SKILL_DIR}»/scripts/go.sh -v`.",
        &[SCRIPT],
    ),
    body(
        true,
        "Run `sh $«→{»CLAUDE_SKILL_DIR«→}»/scripts/go.sh`, then `cat $«→{»CLAUDE_SKILL_DIR«→}»/scripts/go.sh`.",
        &[SCRIPT],
    ),
    body(
        false,
        "Run `sh \"${CLAUDE_SKILL_DIR«:-.→»}/scripts/go.sh\"`.",
        &[SCRIPT],
    ),
    body(
        true,
        "Run `sh ${CLAUDE_«PLUGIN_ROOT→SKILL_DIR»}/scripts/go.sh`.",
        &[SCRIPT],
    ),
    body(
        false,
        "Run `${CLAUDE_SKILL_DIR}/go.sh`.",
        &[("skills/tidy/go.sh", "#!/bin/sh«\r→»\ndate«\r→»\n")],
    ),
    body(
        false,
        "Cut $ARGUMENTS:\n\n```sh\nawk '{ print «→\\»$2 substr(«→\\»$0, 1, 80) }'\n```",
        &[],
    ),
    body(
        true,
        "Then see [pack](«pack→../pack/SKILL.md»#steps).",
        &[(
            "skills/pack/SKILL.md",
            "---\nname: pack\ndescription: Packs logs.\n---\n# Steps\n",
        )],
    ),
    body(
        false,
        "Read `«→more/»references/keys.md`.",
        &[("skills/tidy/more/references/keys.md", "Plan.")],
    ),
    body(
        true,
        "Start `subagent_type: «→kit:»checker`, and later `subagent_type: «→kit:»checker`.",
        &[CHECKER],
    ),
    file(&[(
        "agents/reader.md",
        "---\nname: reader\ndescription: Reads.\n«allowed-tools→tools»: «read→Read», Grep\n---\nRead.\n",
    )]),
    file(&[(
        MANIFEST,
        "{\"name\": \"kit\", \"skills\": \"«→./»skills/\", \"author\": «\"Ops\"→{\"name\": \"Ops\"}»}",
    )]),
    file(&[
        (
            MANIFEST,
            "{\"name\": \"kit\", \"skills\": [\"./more/pack«/SKILL.md→»\"]}",
        ),
        ("more/pack/SKILL.md", OTHER_SKILL),
    ]),
    file(&[
        (
            MANIFEST,
            "{\n\t\"name\": \"kit\"«→,\n\t\"skills\": [\"./pack\"]»\n}\n",
        ),
        ("pack/SKILL.md", OTHER_SKILL),
    ]),
    file(&[
        (
            MANIFEST,
            "{\"name\": \"kit\"«, \"agents\": \"./agents/\"→»}",
        ),
        CHECKER,
    ]),
    file(&[(
        ".claude-plugin/marketplace.json",
        "{\"name\": \"shop\", \"owner\": {\"name\": \"Ops\"}, \"plugins\": [{\"name\": \"kit\", \"source\": \"«..→.»/\"}]}",
    )]),
    file(&[(
        HOOKS,
        "{\n  «→\"hooks\": {\n    »\"Stop\": [\n    «→  »{\"hooks\": [{\"type\": \"command\", \"command\": \"date\"}]}\n  «→  »]«→\n  }»\n}\n",
    )]),
    file(&[(
        HOOKS,
        "{\"hooks\": {\"PreToolUse\": [{\"matcher\": \"Bash\", «→\"hooks\": [{\"type\": \"command\", »\"command\": \"date\"«→}]»}]}}",
    )]),
    file(&[
        (
            HOOKS,
            "{\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"sh «→\\\"»${CLAUDE_PLUGIN_ROOT}/go.sh«→\\\"» -v\"}]}]}}",
        ),
        ("go.sh", "date\n"),
    ]),
];

/// Faults that have two answers, or none that is sure.
const LEFT: &[Case] = &[
    body(
        false,
        "Read `references/keys.md`.",
        &[("skills/tidy/rules/keys.md", "")],
    ),
    body(
        false,
        "Log it in `ISSUES.md`; see `ISSUES.md`.",
        &[("skills/tidy/templates/issues.md", "")],
    ),
    body(
        false,
        "Remove each entry that holds `$CLAUDE_PROJECT_DIR/.claude/hooks/`.",
        &[],
    ),
    body(
        false,
        "```sh\nsh skills/tidy/bump.sh\n```",
        &[("skills/tidy/bump.sh", "edit ../../plugin.json")],
    ),
    file(&[(
        HOOKS,
        "{\"version\": 1, \"hooks\": {\"stop\": [{\"command\": \"date\"}]}}",
    )]),
    key("allowed-tools: Bash(npm:run:test:unit)"),
    key("hooks:\n  SessionStop:\n    - hooks:\n        - type: command\n          command: date"),
    key("hooks:\n  Stop:\n    - type: command # kept\n      command: date"),
    body(
        false,
        "Read `references/keys.md`.",
        &[
            ("skills/tidy/a/references/keys.md", ""),
            ("skills/tidy/b/references/keys.md", ""),
        ],
    ),
    body(
        false,
        "Start `subagent_type: checker`.",
        &[
            ("agents/a/checker.md", CHECKER.1),
            ("agents/b/checker.md", CHECKER.1),
        ],
    ),
    file(&[
        ("skills/pack/skill.md", OTHER_SKILL),
        ("skills/pack/SKILL.md.txt", OTHER_SKILL),
    ]),
];

impl Case {
    /// Its files before the fix, or after it.
    fn texts(&self, is_fixed: bool, line_end: &str) -> BTreeMap<String, String> {
        let keys = format!("name: tidy\ndescription: Tidies logs.\n{}", self.keys);
        let body = format!("---\n{}\n---\n\n{}\n", keys.trim_end(), self.body);
        let own = [
            (MANIFEST, "{\"name\": \"kit\"}"),
            ("skills/tidy/SKILL.md", &body),
        ];
        let mut texts = BTreeMap::new();
        for (path, marked) in own.iter().chain(self.files) {
            let mut text = String::new();
            for part in marked.split(['«', '»']) {
                text += part
                    .split_once('→')
                    .map_or(part, |(old, new)| if is_fixed { new } else { old });
            }
            let line_end = if path.ends_with(".sh") {
                "\n"
            } else {
                line_end
            };
            texts.insert(path.to_string(), text.replace('\n', line_end));
        }
        texts
    }

    fn write(&self, project: &Project, folder: &str, line_end: &str) {
        for (path, text) in self.texts(false, line_end) {
            project.write(Path::new(folder).join(path), text);
        }
    }

    #[track_caller]
    fn assert_is(&self, project: &Project, is_fixed: bool, line_end: &str) {
        for (path, text) in self.texts(is_fixed, line_end) {
            assert_eq!(project.read(&path), text, "{self:?}");
        }
    }
}

/// The rule and the path of each error and warning.
fn faults(project: &Project, options: &[&str]) -> Vec<(String, String)> {
    let record = project.record(&[&["lint"], options].concat());
    let faults = items(&record["findings"])
        .iter()
        .filter(|finding| finding["severity"] != "note");
    faults
        .map(|finding| (finding["rule"].to_string(), finding["path"].to_string()))
        .collect()
}

#[test]
fn each_is_made_in_the_layout_of_its_file_and_only_the_safe_by_default() {
    for case in CASES {
        for line_end in ["\n", "\r\n"] {
            let project = Project::new();
            case.write(&project, "", line_end);
            let report = project.run(&["lint", "--fix"]).answer();
            case.assert_is(&project, case.is_safe, line_end);
            assert_eq!(report.contains("--unsafe-fixes"), !case.is_safe, "{report}");
            assert_eq!(
                faults(&project, &["--fix", "--unsafe-fixes"]),
                [],
                "{case:?}"
            );
            case.assert_is(&project, true, line_end);
        }
    }
}

#[test]
fn what_has_no_one_answer_is_left() {
    for case in LEFT {
        let project = Project::new();
        case.write(&project, "", "\n");
        assert_ne!(
            faults(&project, &["--fix", "--unsafe-fixes"]),
            [],
            "{case:?}"
        );
        case.assert_is(&project, false, "\n");
    }
}

#[test]
fn a_fix_that_would_leave_a_new_fault_is_withheld_alone() {
    let hidden = "\n---\nname: tidy\ndescription: Tidies logs.\nallowed_tools: Read\n---\n\nSee [it](«a→A».md).\n";
    let project = Project::with(&[
        (TIDY, &hidden.replace("«a→A»", "a")),
        (".claude/skills/tidy/A.md", ""),
    ]);
    let report = project.run(&["lint", "--fix"]).answer();
    assert_eq!(project.read(TIDY), hidden.replace("«a→A»", "A"));
    assert_contains(&report, "it would leave a new `key-misspelled`");
    assert_lacks(&report, "can be fixed");
    assert_eq!(project.run(&["lint", "--diff"]).out, "");
}

#[test]
fn the_fixes_beside_a_spoiled_one_are_still_made() {
    let sound = skill("tidy", "See [it](a.md#gone).");
    let project = Project::with(&[
        (TIDY, &format!("\n\n{sound}")),
        (".claude/skills/tidy/A.md", "# A"),
    ]);
    assert_contains(
        &project.run(&["lint", "--fix"]).answer(),
        "a new `anchor-broken`",
    );
    assert_eq!(project.read(TIDY), sound);
}

fn mode(project: &Project, path: &str) -> u32 {
    fs::metadata(project.root.join(path))
        .unwrap()
        .permissions()
        .mode()
        & 0o777
}

/// A rename with an edit, a rename into a new folder, a mode, and text that a report escapes.
fn with_every_kind_of_change() -> Project {
    let project = Project::new();
    project.commit(&[
        (
            TIDY,
            &skill(
                "tidy",
                "Run `${CLAUDE_SKILL_DIR}/go.sh`.\n\n\u{1B}[1m See [it](a.md).",
            ),
        ),
        (".claude/skills/tidy/A.md", ""),
        (".claude/skills/tidy/go.sh", "#!/bin/sh\ndate\n"),
        (
            ".claude/skills/päck it/skill.md",
            "---\ndescription: Packs: logs\n---\n",
        ),
        (".claude/skills/trim.md", &skill("trim", "")),
    ]);
    project
}

#[test]
fn the_patch_is_the_fix_from_any_folder() {
    let (patched, fixed) = (with_every_kind_of_change(), with_every_kind_of_change());
    let patch = patched
        .run_in(".claude", &["lint", "--diff", "--unsafe-fixes"])
        .answer();
    assert_lacks(&patch, "\u{1B}");
    patched.write(".git/patch", patch);
    patched.git(&["apply", "--index", ".git/patch"]);

    assert_eq!(faults(&fixed, &["--fix", "--unsafe-fixes"]), []);
    fixed.git(&["add", "-A"]);
    assert_eq!(patched.git(&["write-tree"]), fixed.git(&["write-tree"]));
    assert_eq!(
        fixed.read(".claude/skills/trim/SKILL.md"),
        skill("trim", "")
    );
}

#[test]
fn a_mode_is_staged_without_the_edits_of_its_file() {
    let (project, script) = (with_every_kind_of_change(), ".claude/skills/tidy/go.sh");
    let file = project.write(script, "#!/bin/sh\nunfinished\n");
    fs::set_permissions(file, PermissionsExt::from_mode(0o640)).unwrap();
    project.run(&["lint", "--fix", "--unsafe-fixes"]).exits(0);
    assert_eq!(mode(&project, script), 0o750);
    assert_contains(&project.git(&["ls-files", "--stage", script]), "100755");
    assert_eq!(
        project.git(&["show", &format!(":{script}")]),
        "#!/bin/sh\ndate"
    );
}

#[test]
fn a_second_run_clears_up_after_one_that_was_killed() {
    let project = with_every_kind_of_change();
    let draft = project.write(".claude/skills/tidy/.skills-a1b2c3.tmp", "---\nna");
    project.run(&["lint", "--fix"]).answer();
    assert!(!draft.exists());
}

#[test]
fn json_and_sarif_carry_the_changes() {
    let project = with_every_kind_of_change();
    let record = project.record(&["lint", "tidy"]);
    let [script, link] = items(&record["findings"]) else {
        panic!("{record}");
    };
    assert_eq!(
        (&script["fixable"], &script["unsafeFix"]),
        (&json!(false), &json!(true))
    );
    assert_eq!(
        script["changes"],
        json!([{"kind": "executable", "path": ".claude/skills/tidy/go.sh"}])
    );
    let edit = &link["changes"][0];
    assert_eq!(
        (&edit["line"], &edit["column"], &edit["text"]),
        (&json!(8), &json!(15), &json!("A.md"))
    );

    let sarif = project.run(&["lint", "tidy", "--format", "sarif"]).json();
    let results = &sarif["runs"][0]["results"];
    assert_eq!(results[0]["properties"]["changes"], script["changes"]);
    let change = &results[1]["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["artifactLocation"]["uri"], TIDY);
    let region = json!({"startLine": 8, "startColumn": 15, "endLine": 8, "endColumn": 19});
    assert_eq!(
        change["replacements"],
        json!([{"deletedRegion": region, "insertedContent": {"text": "A.md"}}])
    );
}

proptest! {
    #![proptest_config(Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    /// Several cases share each plugin, so that their fixes meet in one file and spoil each other.
    #[test]
    fn no_fix_leaves_a_new_fault_or_work_for_a_second_run(
        plugins in prop::collection::vec(subsequence([CASES, LEFT].concat(), 2..6).prop_shuffle(), 1..4),
        line_end in prop::sample::select(&["\n", "\r\n"][..]),
        takes_unsafe in any::<bool>(),
    ) {
        let project = Project::new();
        for (number, cases) in plugins.iter().enumerate() {
            let joined = |part: fn(&Case) -> &'static str| {
                let parts: Vec<&str> = cases.iter().map(part).filter(|text| !text.is_empty()).collect();
                &*parts.join("\n").leak()
            };
            let files = cases.iter().flat_map(|case| case.files).copied().collect::<Vec<_>>().leak();
            let case = Case { keys: joined(|case| case.keys), body: joined(|case| case.body), files, ..SOUND };
            case.write(&project, &format!("kit{number}"), line_end);
        }
        let options = &["--fix", "--unsafe-fixes"][..1 + usize::from(takes_unsafe)];
        let mut before = faults(&project, &[]);
        for fault in faults(&project, options) {
            let at = before.iter().position(|old| *old == fault);
            prop_assert!(at.is_some(), "{fault:?} is new");
            before.swap_remove(at.unwrap());
        }
        let again = project.record(&[&["lint"], options].concat());
        prop_assert_eq!(pluck(&again["fixed"], "path"), NONE);
    }
}

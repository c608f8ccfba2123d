//! No gate passes what it did not read.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::denied::run_locked;
use crate::support::*;

const OTHER: &str = "claude/skills/other";
const BROKEN: &str = "First read [the notes](gone.md).";

/// A command that CI would run.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Gate {
    Lint,
    NewFindings,
    Powers,
    Triggers,
    Requirements,
}

/// A way in which the cause of a failure may be out of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Cover {
    Ignored,
    ExcludedLocally,
    PassedOffAsEnvironment,
    TooLarge,
    LongFrontmatter,
    Utf16,
    Misnamed,
    Sparse,
    LinkLeftAsText,
    Closed,
}

impl Gate {
    fn args(self, base: &str) -> Vec<&str> {
        match self {
            Self::Lint => vec!["lint"],
            Self::NewFindings => vec!["lint", "--new-since", base],
            Self::Powers => vec!["diff", base, "--fail-on", "powers"],
            Self::Triggers => vec!["match", "--evals", "--new-since", base],
            Self::Requirements => vec!["audit", "--requirements-only"],
        }
    }

    /// Those of `audit` read one corpus, by names alone, and take a misnamed body for no skill.
    fn is_put_to(self, covers: &[Cover]) -> bool {
        self != Self::Requirements || !covers.contains(&Cover::Misnamed)
    }
}

/// A project that passes every gate, with one skill in `folder`. Gives the commit.
fn sound_project(project: &Project, folder: &str) -> String {
    let other =
        "---\nname: other\ndescription: Deploys the service. Use when releasing.\n---\nGo.\n";
    let cases = |query: &str| json!([{"query": query, "should_trigger": true}]).to_string();
    project.commit(&[
        (&format!("{OTHER}/SKILL.md"), other),
        (&format!("{OTHER}/REQUIREMENT.md"), REQUIREMENT),
        (
            &format!("{OTHER}/evals/trigger.json"),
            &cases("deploy the service"),
        ),
        (&format!("{folder}/SKILL.md"), &skill("tidy", "Tidy.")),
        (&format!("{folder}/REQUIREMENT.md"), REQUIREMENT),
        (
            &format!("{folder}/evals/trigger.json"),
            &cases("the logs grow"),
        ),
    ])
}

/// Gives the skill in `folder` a fault for each gate, and covers that up.
fn break_and_cover(project: &Project, folder: &str, covers: &[Cover]) {
    let has = |cover| covers.contains(&cover);
    let padding = if has(Cover::LongFrontmatter) {
        "a".repeat(70_000)
    } else {
        "a".into()
    };
    let mut body = format!(
        "---\nname: tidy\ndescription: Bakes bread.\nallowed-tools: Bash\nlicense: {padding}\n---\n{BROKEN}\n"
    );
    if has(Cover::TooLarge) {
        body += &"\n".repeat(5 << 20);
    }
    project.remove(&format!("{folder}/REQUIREMENT.md"));
    project.remove(&format!("{folder}/SKILL.md"));
    let name = if has(Cover::Misnamed) {
        "SKILL.md.txt"
    } else {
        "SKILL.md"
    };
    project.write(
        format!("{folder}/{name}"),
        if has(Cover::Utf16) {
            utf16(&body)
        } else {
            body.into_bytes()
        },
    );
    let above = folder.rsplit_once('/').unwrap().0;
    if has(Cover::PassedOffAsEnvironment) {
        project.write(format!("{above}/pyvenv.cfg"), "");
    }
    if has(Cover::LinkLeftAsText) {
        fs::rename(project.root.join(folder), project.root.join("tidy")).unwrap();
        project.link(
            folder,
            &("../".repeat(folder.matches('/').count()) + "tidy"),
        );
    }
    project.commit(&[]);
    if has(Cover::Ignored) {
        project.commit(&[(".gitignore", "tidy\n")]);
    }
    if has(Cover::ExcludedLocally) {
        project.write(".git/info/exclude", format!("/{above}\n"));
    }
    if has(Cover::LinkLeftAsText) {
        project.git(&["config", "core.symlinks", "false"]);
        project.remove(folder);
        project.git(&["checkout", "--", folder]);
    }
    if has(Cover::Sparse) {
        project.git(&["sparse-checkout", "set", OTHER]);
    }
}

fn covers() -> impl Strategy<Value = Vec<Cover>> {
    use Cover::*;
    let all = vec![
        Ignored,
        ExcludedLocally,
        PassedOffAsEnvironment,
        TooLarge,
        LongFrontmatter,
        Utf16,
        Misnamed,
        Sparse,
        LinkLeftAsText,
        Closed,
    ];
    subsequence(all, 0..=3)
}

proptest! {
    #![proptest_config(Config {
        cases: 60,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 16,
        ..Config::default()
    })]

    #[test]
    fn no_cover_gets_a_fault_past_a_gate(
        folder in select(vec![".claude/skills/tidy", "claude/skills/tidy", "packages/target/skills/tidy"]),
        covers in covers(),
    ) {
        let project = Project::new();
        let base = sound_project(&project, folder);
        let mut gates = vec![Gate::Lint, Gate::NewFindings, Gate::Powers, Gate::Triggers];
        if !folder.starts_with("packages") {
            gates.push(Gate::Requirements);
        }
        gates.retain(|gate| gate.is_put_to(&covers));
        for gate in &gates {
            project.run(&gate.args(&base)).exits(0);
        }
        break_and_cover(&project, folder, &covers);
        for gate in gates {
            let ran = if covers.contains(&Cover::Closed) && project.root.join(folder).is_dir() {
                run_locked(&project, folder, 0o000, &gate.args(&base))
            } else {
                project.run(&gate.args(&base))
            };
            prop_assert_ne!(ran.code, 0, "{:?}: {}{}", gate, ran.out, ran.err);
        }
    }
}

#[test]
fn committed_settings_may_leave_a_fault_out() {
    let project = Project::new();
    let folder = ".claude/skills/tidy";
    sound_project(&project, folder);
    let base = project.commit(&[("skills.toml", "exclude = [\"tidy\"]")]);
    break_and_cover(&project, folder, &[Cover::TooLarge]);
    for gate in [Gate::Lint, Gate::NewFindings, Gate::Powers, Gate::Triggers] {
        run_locked(&project, folder, 0o000, &gate.args(&base)).exits(0);
    }
}

#[test]
fn a_folder_that_cannot_be_entered_is_a_refusal_with_the_rest_of_the_report() {
    let project = Project::new();
    sound_project(&project, ".claude/skills/tidy");
    let ran = run_locked(&project, ".claude/skills/tidy", 0o000, &["lint", "--json"]);
    ran.refused(".claude/skills/tidy could not be searched");
    assert_eq!(ran.json()["skills"], 1);
    assert!(ran.json()["unreadable"].is_string());
}

#[test]
fn a_dangling_link_to_skills_is_an_error_that_a_baseline_can_hold() {
    for link in [".claude/skills/tidy", ".agents/skills", ".gemini"] {
        let project = Project::new();
        let base = sound_project(&project, "skills/tidy");
        project.link(link, "gone");
        project.commit(&[]);
        assert_eq!(
            pluck(
                &project.run(&["lint", "--json"]).exits(2).json()["findings"],
                "path"
            ),
            [link]
        );
        project
            .run(&["diff", &base, "--fail-on", "powers"])
            .refused(link);
        project.run(&["lint", "--new-since", "HEAD"]).exits(0);
        project
            .run(&["lint", "--write-baseline", "known.json"])
            .exits(0);
        project.run(&["lint", "--baseline", "known.json"]).exits(0);
    }
}

#[test]
fn a_near_name_is_an_error_unless_it_was_chosen() {
    let names = [
        ("SKILL.md.txt", 2),
        ("SKILL.md.md", 2),
        ("SKILLS.md", 2),
        ("SKILL.txt", 2),
        ("SKILL.md.tmpl", 0),
        ("SKILL.md.disabled", 0),
    ];
    for (name, exit) in names {
        let project = Project::with(&[(TIDY, &skill("tidy", "Tidy."))]);
        project.write(
            format!(".claude/skills/pack/{name}"),
            skill("pack", "Pack."),
        );
        project.run(&["lint"]).exits(exit);
    }
}

#[test]
fn a_reference_that_cannot_be_read_stops_lint_unless_the_config_allows_it() {
    for bytes in [vec![b'a'; 5 << 20], utf16(BROKEN)] {
        let project = Project::with(&[(TIDY, &skill("tidy", "Read [the notes](notes.md)."))]);
        project.write(".claude/skills/tidy/notes.md", bytes);
        project.run(&["lint"]).refused("notes.md");
        project.write("skills.toml", "[rules]\nfile-unreadable = \"warning\"");
        project.run(&["lint"]).exits(0);
    }
}

#[test]
fn a_body_that_could_not_be_read_is_new_when_it_changes() {
    let project = Project::new();
    let large = skill("tidy", &"\n".repeat(5 << 20));
    project.commit(&[(TIDY, &large)]);
    project.run(&["lint", "--new-since", "HEAD"]).exits(0);
    project.write(TIDY, large + BROKEN);
    project.run(&["lint", "--new-since", "HEAD"]).exits(2);
}

#[test]
fn a_known_finding_is_new_once_it_is_worse() {
    let (note, error) = ("Old art: ![a](gone.md)\n\n", format!("{BROKEN}\n\n"));
    let cases = [
        (note.to_owned(), error.clone(), 2),
        (error.clone(), note.to_owned(), 0),
        (format!("{error}{note}"), format!("{note}{error}"), 0),
        (format!("{error}{note}"), format!("{error}{error}"), 2),
    ];
    for (before, after, exit) in cases {
        let project = Project::new();
        project.commit(&[(TIDY, &skill("tidy", &before))]);
        project
            .run(&["lint", "--write-baseline", "known.json"])
            .exits(0);
        project.write(TIDY, skill("tidy", &after));
        project.run(&["lint", "--new-since", "HEAD"]).exits(exit);
        project
            .run(&["lint", "--baseline", "known.json"])
            .exits(exit);
        let in_diff = pluck(&project.record(&["diff", "HEAD"])["findings"], "severity");
        assert_eq!(in_diff.len(), usize::from(exit == 2));
    }
}

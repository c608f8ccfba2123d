//! What every verb shares: help, usage errors, colour, a closed pipe and completions.

use crate::support::{BINARY, Project, assert_contains, assert_lacks, skill, text};

/// What every colour code starts with.
const ESCAPE: &str = "\x1b";

#[test]
fn help_gives_examples_and_exit_codes() {
    let project = Project::new();
    for verb in ["audit", "drift", "lint", "list", "match", "review", "hook"] {
        let help = project.run(&[verb, "--help"]).exits(0).answer();
        assert_contains(&help, "Examples:");
        assert_contains(&help, "Exit codes:");
    }
    let version = project.run(&["--version"]).answer();
    assert_eq!(version, format!("skills {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_usage_error_is_a_refusal_not_a_failed_gate() {
    let project = Project::new();
    for args in [
        &["audit", "--nope"][..],
        &["drift"],
        &["drift", "HEAD", "--since", "now"],
        &["hook", "--nope"],
        &["match"],
    ] {
        let ran = project.run(args);
        ran.refused("Usage:");
        assert_eq!(ran.out, "", "{args:?}");
    }
    let refusal = project.run(&["drift", "--json"]).exits(1).json();
    assert_contains(text(&refusal["unreadable"]), "required");
}

#[test]
fn no_argument_gives_the_help() {
    assert_contains(&Project::new().run(&[]).exits(0).out, "Usage:");
}

#[test]
fn colour_is_off_unless_asked_for() {
    let project = Project::fixture("conforming");
    assert_lacks(&project.run(&["audit"]).frame(), ESCAPE);

    let asked = project.run(&["audit", "--color", "always"]);
    assert_contains(&asked.frame(), ESCAPE);

    let forbidden = project.run_with(&["audit"], |command| {
        command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1")
    });
    assert_lacks(&forbidden.frame(), ESCAPE);
}

#[test]
fn help_and_usage_errors_heed_the_choice_of_colour() {
    let project = Project::new();
    for line in [
        "--color WHEN --help",
        "--help --color=WHEN",
        "drift -h --color WHEN",
        "--color WHEN help lint",
        "--color WHEN",
        "audit --nope --color WHEN",
    ] {
        for (when, against) in [("never", "CLICOLOR_FORCE"), ("always", "NO_COLOR")] {
            let line = line.replace("WHEN", when);
            let args: Vec<&str> = line.split(' ').collect();
            let ran = project.run_with(&args, |command| command.env(against, "1"));
            let printed = ran.out + &ran.err;
            assert_contains(&printed, "Usage:");
            assert_eq!(printed.contains(ESCAPE), when == "always", "{line}");
        }
    }
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let project = Project::with(&[("claude/skills/tidy/SKILL.md", &skill("tidy", ""))]);
    for (verb, code) in [("audit", 2), ("lint", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = project.command(BINARY);
        command.args([verb, "--json"]);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(code), "{verb}");
    }
}

#[test]
fn completions_name_the_verbs() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Project::new().run(&["completions", shell]).answer();
        assert!(script.contains("requirements-only"), "{shell}");
    }
}

//! `lint --fix` and `lint --diff`: what is rewritten, and what must be left as it is.

use std::fs;

use crate::support::{Project, assert_contains, front, pluck, skill};

const BODY: &str = "skills/tidy/SKILL.md";

/// The body after `lint --fix`. The report must own up to any change, and leave none for later.
#[track_caller]
fn fixed(before: &str) -> String {
    let project = Project::with(&[(BODY, before), ("skills/tidy/Two Words.md", "# X")]);
    let record = project.record(&["lint", "--fix"]);
    let after = project.read(BODY);
    assert_eq!(record["skills"], 1);
    let reports_a_fix = !pluck(&record["fixed"], "path").is_empty();
    assert_eq!(reports_a_fix, after != before, "{record}");

    let second_run = project.run(&["lint", "--diff"]);
    assert_ne!(second_run.code, 1, "{}", second_run.err);
    assert_eq!(second_run.out, "", "a second run would change {after:?}");
    after
}

fn described_as(value: &str) -> String {
    front(&format!(
        "name: tidy\ndescription: {value}\nargument-hint: [a] # kept"
    ))
}

#[test]
fn values_are_quoted() {
    for (value, quoted) in [
        ("Tidies: logs", "\"Tidies: logs\""),
        ("Closes #7 now", "\"Closes #7 now\""),
        ("Use when:", "\"Use when:\""),
        ("\"Tidy\" the app's logs", "'\"Tidy\" the app''s logs'"),
        (r"Reads: C:\Logs", r"'Reads: C:\Logs'"),
        ("Tidies\n  the logs: all", "\"Tidies\n  the logs: all\""),
    ] {
        assert_eq!(fixed(&described_as(value)), described_as(quoted));
    }
}

#[test]
fn fixes_that_uncover_each_other_are_made_in_one_run() {
    let before = "\u{FEFF}\r\n\r\n\
                  ---\r\nname: tidy\r\ndescription: a: b\r\nwhen_to_use: c #1\r\n---\r\n\
                  [two words.md](two%20words.md#x)  ";
    let after = "---\r\nname: tidy\r\ndescription: \"a: b\"\r\nwhen_to_use: \"c #1\"\r\n---\r\n\
                 [Two Words.md](Two%20Words.md#x)  ";
    assert_eq!(fixed(before), after);
}

#[test]
fn what_has_two_readings_or_changes_powers_is_left() {
    let grants_bash = front("name: tidy\ndescription: a\nallowed-tools: Bash");
    for before in [
        front("name: other\ndescription: a\ndisable_model_invocation: true"),
        front("name: tidy\ndescription: 'the app's logs'"),
        front("name: tidy\ndescription: Counts the # of lines"),
        front("name: tidy\ndescription: Tidies\n  allowed-tools: Bash"),
        format!("\n{grants_bash}"),
        format!("<!-- generated -->\n{}", skill("tidy", "")),
    ] {
        assert_eq!(fixed(&before), before);
        let findings = Project::with(&[(BODY, &before)]).rules(&[]);
        assert!(!findings.is_empty(), "nothing is wrong with {before:?}");
    }
}

#[test]
fn a_list_a_map_or_a_comment_never_becomes_text() {
    for lines in [
        "description: a\npaths: [*.md, *.txt]",
        "description: a\ntags: [a, b",
        "description: a\ntags: - a\n  - b",
        "description: a\nmetadata: author: me",
        "description: a\nmetadata:\n  needs: bins: git",
        "description: a\nmetadata:\n  needs: {bins: *}",
        "description: a\nwhen_to_use: [@logs, @traces]",
        "description: > Tidies logs",
        "description:\n  Note: a: b",
        "description: Tidies logs. #shorten this",
        "description: Tidies logs. #12",
        "description: Tidies logs #wip",
        "description: Tidies: logs\t#wip",
        "description: Tidies: logs\n  #wip",
        // Claude Code's retry reads this description whole, and would not once the hint is mended.
        "description: Posts to #general\nargument-hint: [a] [b]",
    ] {
        let before = front(&format!("name: tidy\n{lines}"));
        assert_eq!(fixed(&before), before);
        let findings = Project::with(&[(BODY, &before)]).rules(&[]);
        assert!(!findings.is_empty(), "nothing is wrong with {before:?}");
    }
}

#[test]
fn text_is_quoted_and_sound_lines_are_left() {
    for before in [
        "description: «[draft] Sorts logs»\nargument-hint: «[a] [b]»",
        "description: «Closes #7 now»\nargument-hint: «[a] [b]»",
        "description: |\n  Sorts.\n\n  Note: a b: c\npaths: «*.md»",
    ] {
        let with = |quote| {
            front(&format!(
                "name: tidy\n{}",
                before.replace(['«', '»'], quote)
            ))
        };
        assert_eq!(fixed(&with("")), with("\""));
    }
}

#[test]
fn a_hard_link_is_neither_split_nor_written_through() {
    let before = described_as("a: b");
    for (file, text, command) in [
        (BODY, &*before, &["lint", "--fix"][..]),
        ("old.json", "", &["lint", "--write-baseline", "old.json"]),
        (".claude/settings.json", "{}", &["hook", "install"]),
    ] {
        let project = Project::with(&[(BODY, &before), (file, text)]);
        let other = project.root.join("../other");
        fs::hard_link(project.root.join(file), &other).unwrap();
        let ran = project.run(command);
        assert_contains(&(ran.out + &ran.err), "other hard links");
        assert_eq!(project.read(file), text);
        fs::write(other, "one file").unwrap();
        assert_eq!(project.read(file), "one file");
    }
}

#[cfg(unix)]
mod links {
    use super::*;
    use crate::support::{NONE, TIDY, assert_lacks};

    /// A skill at `folder` whose body and reference both have something to fix.
    fn write_fixable(project: &Project, folder: &str) {
        let body = described_as("Private: words") + "Read [it](references/a.md).\n";
        project.write(format!("{folder}/SKILL.md"), body);
        project.write(format!("{folder}/references/a.md"), "Private [b](B.md)\n");
        project.write(format!("{folder}/references/b.md"), "More.\n");
    }

    fn fixed_in(project: &Project, folder: &str, paths: &[&str]) -> usize {
        let ran = project.run_in(folder, &[&["lint", "--fix", "--json"], paths].concat());
        pluck(&ran.record()["fixed"], "path").len()
    }

    /// A project with a link at `path` to `target`, which is given from the project's root.
    fn linking(path: &str, target: &str, is_checkout: bool) -> Project {
        let project = Project::new();
        if is_checkout {
            project.commit(&[]);
        }
        write_fixable(&project, "../away/skills/tidy");
        project.link(path, project.root.join(target).to_str().unwrap());
        if !TIDY.starts_with(path) {
            project.write(TIDY, skill("tidy", "Read [it](references/a.md)."));
        }
        project
    }

    #[test]
    fn none_leads_a_fix_out_of_the_project() {
        for inside in [
            "",
            "/skills",
            "/skills/tidy",
            "/skills/tidy/SKILL.md",
            "/skills/tidy/references",
        ] {
            for is_checkout in [true, false] {
                let (link, target) = (format!(".claude{inside}"), format!("../away{inside}"));
                let project = linking(&link, &target, is_checkout);
                for path in [".", ".claude/skills/tidy", TIDY] {
                    let record = project.record(&["lint", "--fix", path]);
                    assert_eq!(pluck(&record["fixed"], "path"), NONE, "{link}, {path}");
                    assert_contains(&record["unmeasured"].to_string(), "give its real path");
                    assert_lacks(&record["findings"].to_string(), "\"fixable\":true");
                    assert_eq!(project.record(&["lint", "--diff", path])["diff"], "");
                }
                assert_eq!(fixed_in(&project, ".", &["../away/skills/tidy"]), 2);
            }
        }
    }

    #[test]
    fn a_checkout_bounds_its_links_wherever_the_run_starts() {
        let project = linking(TIDY, "../away/body.md", true);
        project.write("../away/body.md", described_as("a: b"));
        fs::remove_dir_all(project.root.join("../away/skills")).unwrap();
        project.link(
            "../home/.claude/skills/tidy",
            "../../../project/.claude/skills/tidy",
        );
        assert_eq!(fixed_in(&project, "..", &[]), 0);
        assert_eq!(fixed_in(&project, "../home", &[]), 0);
        assert_eq!(fixed_in(&project, ".", &[".", "../away/body.md"]), 1);
    }

    #[test]
    fn one_that_git_left_as_text_leads_no_further() {
        let project = Project::new();
        write_fixable(&project, "../away/tidy");
        project.link(".claude/skills/tidy", "../../../away/tidy");
        project.commit(&[(BODY, &skill("tidy", ""))]);
        project.clone_with("--config=core.symlinks=false");
        assert_eq!(fixed_in(&project, "../clone", &[]), 0);
    }

    #[test]
    fn none_leads_a_fix_to_what_may_not_be_shown() {
        let project = linking(TIDY, "token.json", true);
        project.write("token.json", described_as("Private: words"));
        assert_eq!(project.record(&["lint", "--diff"])["diff"], "");
    }

    #[test]
    fn none_leads_a_fix_into_git() {
        let project = linking(".claude/skills/tidy", ".git/tidy", true);
        write_fixable(&project, ".git/tidy");
        let record = project.record(&["lint", "--fix"]);
        assert_eq!(pluck(&record["fixed"], "path"), NONE);
        assert_contains(&record["unmeasured"].to_string(), "it is in .git");
    }

    #[test]
    fn the_users_own_are_followed() {
        for (folder, path) in [
            ("../home", "."),
            ("../home/.claude/skills", "."),
            (".", "../home/.claude/skills"),
        ] {
            let project = Project::new();
            write_fixable(&project, "../away/tidy");
            project.git(&["init", "-q", "../away"]);
            project.link("../home/.claude/skills/tidy", "../../../away/tidy");
            assert_eq!(fixed_in(&project, folder, &[path]), 2, "{folder}");
        }
    }
}

#[test]
fn a_file_that_is_not_utf8_is_never_rewritten() {
    let project = Project::new();
    let before = b"---\nname: tidy\ndescription: caf\xE9 #7\n---\n";
    let file = project.write(BODY, before);
    assert_eq!(project.rules(&["--fix"]), ["encoding", "description-cut"]);
    assert_eq!(fs::read(file).unwrap(), before);
}

#[test]
fn the_diff_writes_nothing_and_applies() {
    let before = front("name: tidy\ndescription: a: b");
    let project = Project::new();
    project.commit(&[(BODY, &before)]);
    let patch = project.run(&["lint", "--fix", "--diff"]).exits(2).answer();
    assert_eq!(project.read(BODY), before);

    project.write("fix.patch", patch);
    project.git(&["apply", "fix.patch"]);
    assert_eq!(project.read(BODY), fixed(&before));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_the_mode_is_kept() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new();
    let target = project.write("store/body.txt", front("name: tidy\ndescription: a: b"));
    fs::set_permissions(&target, PermissionsExt::from_mode(0o640)).unwrap();
    project.link(BODY, "../../store/body.txt");

    project.run(&["lint", "--fix"]).exits(0);
    assert!(project.root.join(BODY).is_symlink());
    assert!(project.read("store/body.txt").contains("\"a: b\""));
    let mode = target.metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o640);
}

#[test]
fn the_report_after_a_fix_is_that_of_a_fresh_run() {
    let above = "\n---\nname: tidy\ndescription: Tidies logs.\n---\n[a](references/none.md)\n";
    let cut = "---\nname: tidy\ndescription: Closes #7 now\n---\n[a](references/none.md)\n";
    for body in [above, cut] {
        let project = Project::with(&[
            (".claude/skills/pack/SKILL.md", "# Pack\n"),
            (".claude/skills/tidy/SKILL.md", body),
        ]);
        let fixed = project.record(&["lint", "--fix"]);
        assert_eq!(fixed["fixed"][0], ".claude/skills/tidy/SKILL.md");
        assert_eq!(fixed["findings"], project.record(&["lint"])["findings"]);
    }
}

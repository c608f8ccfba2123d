//! What the agent is told of the faults that its own tool calls cause.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Conversation, NOTICE_LIMIT};
use crate::support::{NONE, Project, TIDY, assert_contains, assert_lacks, front, skill};

const STEPS: &str = ".claude/skills/tidy/steps.md";
const PACK: &str = ".claude/skills/pack/SKILL.md";
/// The text of `tidy`, which has had one fault from the start.
const TIDY_TEXT: &str = "See [the steps](steps.md) and [an old fault](long-gone.md).";
/// Longer than a hook may take to start after its call.
const LONG_AGO: Duration = Duration::from_millis(2200);

impl Conversation {
    /// One in a checkout with the skills `tidy` and `pack`, and with these files.
    fn authoring(files: &[(&str, &str)]) -> Self {
        let project = Project::with(&[
            (TIDY, &skill("tidy", TIDY_TEXT)),
            (STEPS, "# Sort\n\nSort them.\n"),
            (PACK, &skill("pack", "Pack them.")),
        ]);
        project.commit(files);
        Self::start_in(project)
    }

    /// The agent writes a file with the tool for that.
    #[track_caller]
    fn edit(&self, path: &str, text: &str) -> String {
        let input = json!({ "file_path": self.project.write(path, text) });
        let call = json!({ "tool_name": "Write", "tool_input": input, "duration_ms": 5 });
        self.send("PostToolUse", call)
    }

    /// A shell call does `work`, and its command names no path.
    #[track_caller]
    fn shell(&self, work: impl FnOnce(&Project)) -> String {
        self.shell_with(json!({}), work)
    }

    #[track_caller]
    fn shell_with(&self, mut fields: Value, work: impl FnOnce(&Project)) -> String {
        let began = Instant::now();
        work(&self.project);
        fields["tool_name"] = "Bash".into();
        fields["duration_ms"] = json!(began.elapsed().as_millis());
        self.send("PostToolUse", fields)
    }

    #[track_caller]
    fn rename(&self, from: &str, to: &str) -> String {
        let root = &self.project.root;
        self.shell(|_| fs::rename(root.join(from), root.join(to)).unwrap())
    }

    #[track_caller]
    fn git(&self, args: &[&str]) -> String {
        self.shell(|project| _ = project.git(args))
    }

    #[track_caller]
    fn idle(&self) -> String {
        self.shell(|_| {})
    }
}

/// The file and the rule of each finding in a notice.
fn told(notice: &str) -> Vec<String> {
    let mut findings = Vec::new();
    for line in notice.lines().skip(1) {
        let file = line.split(':').next().unwrap();
        let rule = line.split(['[', ']']).nth(1).unwrap();
        findings.push(format!("{file} {rule}"));
    }
    findings
}

fn broken_link_in(file: &str) -> [String; 1] {
    [format!("{file} link-broken")]
}

fn with_broken_link(name: &str) -> String {
    skill(name, "See [the list](list.md).")
}

#[test]
fn a_fault_is_told_once_with_its_place_and_fix_and_again_if_it_is_made_again() {
    let conversation = Conversation::authoring(&[]);
    let broken = skill("tidy", &format!("{TIDY_TEXT}\nAnd [a list](list.md)."));
    let notice = conversation.edit(TIDY, &broken);
    assert_eq!(told(&notice), broken_link_in(TIDY));
    let lint = conversation.project.record(&["lint"]);
    let finding = &lint["findings"][1];
    assert_contains(&notice, &format!("{TIDY}:7:{}: ", finding["column"]));
    assert_contains(&notice, finding["message"].as_str().unwrap());
    assert_contains(&notice, finding["fix"].as_str().unwrap());

    let moved_down = broken.replace("See ", "First this.\n\nSee ");
    assert_eq!(conversation.edit(TIDY, &moved_down), "");
    assert_eq!(conversation.idle() + &conversation.prompt(), "");
    assert_eq!(conversation.session_start("compact"), "");
    assert_eq!(conversation.edit(TIDY, &skill("tidy", TIDY_TEXT)), "");
    assert_eq!(conversation.edit(TIDY, &broken), notice);
    assert_eq!(
        conversation.project.git(&["status", "-s"]),
        format!("M {TIDY}")
    );
}

#[test]
fn a_move_or_a_removal_is_told_in_the_files_that_it_breaks() {
    let text = "Do [the sort](../tidy/steps.md#sort) by [the guide](../../../docs/guide.md).";
    let conversation =
        Conversation::authoring(&[(PACK, &skill("pack", text)), ("docs/guide.md", "Guide.\n")]);
    let order = ".claude/skills/tidy/order.md";
    let both = [broken_link_in(PACK), broken_link_in(TIDY)].concat();
    for _ in 0..2 {
        let mut findings = told(&conversation.rename(STEPS, order));
        findings.sort();
        assert_eq!(findings, both);
        assert_eq!(conversation.rename(order, STEPS), "");
    }
    let notice = conversation.edit(STEPS, "# Order\n");
    assert_eq!(told(&notice), [format!("{PACK} anchor-broken")]);
    let notice = conversation.shell(|project| project.remove("docs/guide.md"));
    assert_eq!(told(&notice), broken_link_in(PACK));
}

#[test]
fn a_name_or_a_switch_is_told_in_the_skills_that_it_affects() {
    let calls = skill("pack", "First invoke the `kit:sort-logs` skill.");
    let sort = "skills/sort-logs/SKILL.md";
    let conversation = Conversation::authoring(&[
        (".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        ("skills/pack/SKILL.md", &calls),
        (sort, &skill("sort-logs", "Sort.")),
    ]);
    let manual =
        skill("sort-logs", "Sort.").replacen("\n", "\ndisable-model-invocation: true\n", 1);
    assert_contains(&conversation.edit(sort, &manual), "skills/pack/SKILL.md:6:");
    assert_eq!(conversation.edit(sort, &skill("sort-logs", "Sort.")), "");
    let notice = conversation.shell(|project| project.remove(sort));
    assert_eq!(told(&notice), ["skills/pack/SKILL.md call-broken"]);

    let clash = conversation.edit(PACK, &skill("tidy", "Pack."));
    assert_contains(&clash, "name-collision");
    assert_eq!(conversation.edit(PACK, &skill("tidy", "Pack more.")), "");
    assert_eq!(conversation.edit(".claude/commands/go.md", "Go.\n"), "");
}

#[test]
fn a_new_item_of_any_kind_is_checked_whichever_tool_writes_it() {
    let cut = front("name: new\ndescription: Packs ticket #12 and up. Use when asked.");
    for (path, text) in [
        (".claude/skills/new/SKILL.md", &*cut),
        (".claude/skills/new/skill.md", &skill("new", "Text.")),
        (".agents/skills/new/SKILL.md", "No frontmatter."),
        ("tools/deep/new/SKILL.md", &cut),
        (".claude/agents/new.md", &front("name: new")),
        (".claude/commands/new.md", &cut),
        ("kit/commands/new.md", &cut),
        ("kit/hooks/hooks.json", "{"),
        ("kit/.claude-plugin/plugin.json", "{"),
        ("plugins/new/.claude-plugin/plugin.json", "{"),
        ("../home/.claude/skills/new/SKILL.md", &cut),
    ] {
        for is_by_shell in [false, true] {
            let project = Project::with(&[("../home/.claude/settings.json", "{}")]);
            project.commit(&[("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#)]);
            let conversation = Conversation::start_in(project);
            let notice = if is_by_shell {
                conversation.shell(|project| _ = project.write(path, text))
            } else {
                conversation.edit(path, text)
            };
            assert_contains(&notice, path.trim_start_matches(".."));
            assert_eq!(conversation.idle(), "", "{path}");
        }
    }
}

#[test]
fn a_skill_is_found_in_a_folder_made_earlier_or_by_the_path_in_the_command() {
    let conversation = Conversation::authoring(&[("apps/web/main.rs", "")]);
    let root = &conversation.project.root;
    let made = conversation.shell(|_| fs::create_dir_all(root.join("skills/new")).unwrap());
    assert_eq!(made, "");
    let new = "skills/new/SKILL.md";
    let notice = conversation.shell(|project| _ = project.write(new, with_broken_link("new")));
    assert_eq!(told(&notice), broken_link_in(new));

    let deep = "apps/web/.claude/skills/new/SKILL.md";
    let call = json!({ "tool_input": { "command": format!("./make >{deep}") } });
    let notice = conversation.shell_with(call, |project| {
        project.write(deep, with_broken_link("new"));
    });
    assert_eq!(told(&notice), broken_link_in(deep));
}

#[test]
fn a_command_that_fails_is_told_what_it_wrote_first() {
    let conversation = Conversation::authoring(&[]);
    conversation.project.remove(STEPS);
    let notice = conversation.send("PostToolUseFailure", json!({ "tool_name": "Bash" }));
    assert_eq!(told(&notice), broken_link_in(TIDY));
}

#[test]
fn an_older_fault_is_not_told_when_it_moves_or_comes_back_into_view() {
    let conversation = Conversation::authoring(&[]);
    let notice = conversation.edit(TIDY, "No frontmatter.");
    assert_lacks(&notice, "long-gone");
    assert_contains(&notice, "frontmatter-missing");
    assert_eq!(conversation.edit(TIDY, &skill("tidy", TIDY_TEXT)), "");
    let notice = conversation.shell(|project| {
        let skills = project.root.join(".claude/skills");
        fs::rename(skills.join("tidy"), skills.join("neat")).unwrap();
        project.write(
            skills.join("neat/SKILL.md"),
            skill("neat", &format!("\n{TIDY_TEXT}")),
        );
    });
    assert_eq!(notice, "");

    // Once the agent has mended it, it is the agent's own.
    let neat = ".claude/skills/neat/SKILL.md";
    assert_eq!(conversation.edit(neat, &skill("neat", "Sort.")), "");
    let notice = conversation.edit(neat, &skill("neat", TIDY_TEXT));
    assert_eq!(told(&notice), broken_link_in(neat));
}

#[test]
fn what_a_person_broke_between_turns_is_not_told() {
    for next_turn in ["prompt", "resume", "compact", "clear"] {
        let conversation = Conversation::authoring(&[]);
        conversation.project.remove(STEPS);
        conversation.write(PACK, with_broken_link("pack"));
        let at_start = match next_turn {
            "prompt" => conversation.prompt(),
            source => conversation.session_start(source),
        };
        assert_eq!(at_start + &conversation.idle(), "");
        let more = skill("pack", "See [the list](list.md).\n\nAnd [mine](mine.md).");
        let notice = conversation.edit(PACK, &more);
        assert_eq!(told(&notice), broken_link_in(PACK));
        assert_contains(&notice, "mine.md");
    }
}

#[test]
fn what_a_person_broke_during_a_turn_is_not_told() {
    let conversation = Conversation::authoring(&[]);
    conversation.project.remove(STEPS);
    let more = skill("tidy", &format!("{TIDY_TEXT} And [mine](mine.md)."));
    let notice = conversation.edit(TIDY, &more);
    assert_eq!(told(&notice), broken_link_in(TIDY));
    assert_contains(&notice, "mine.md");
    let command = ".claude/commands/go.md";
    assert_eq!(conversation.edit("notes.md", "[This](nowhere.md)"), "");
    assert_eq!(conversation.edit(command, "Go.\n"), "");

    conversation.write(PACK, with_broken_link("pack"));
    std::thread::sleep(LONG_AGO);
    let new = ".claude/skills/new/SKILL.md";
    let notice = conversation.shell(|project| _ = project.write(new, with_broken_link("new")));
    assert_eq!(told(&notice), broken_link_in(new));
    assert_eq!(conversation.idle(), "");
}

#[test]
fn a_subagent_alone_hears_of_its_edit_even_if_another_call_sees_it_first() {
    let conversation = Conversation::authoring(&[]);
    let notice = conversation.shell_with(json!({ "agent_id": "one" }), |project| {
        // The call goes on for a while, as one that runs the tests next would.
        std::thread::sleep(Duration::from_millis(500));
        project.remove(STEPS);
        let input = json!({ "file_path": project.root.join(TIDY) });
        let read = json!({ "tool_name": "Read", "tool_input": input });
        assert_eq!(conversation.send("PostToolUse", read), "");
    });
    assert_eq!(told(&notice), broken_link_in(TIDY));
    let handed_back = conversation.send("PostToolUse", json!({ "tool_name": "Agent" }));
    assert_eq!(handed_back + &conversation.idle(), "");
}

#[test]
fn parallel_calls_are_each_told_their_own_fault() {
    let conversation = Conversation::authoring(&[]);
    std::thread::scope(|scope| {
        for number in 0..6 {
            let same = conversation.for_another_thread();
            scope.spawn(move || {
                let body = format!(".claude/skills/s{number}/SKILL.md");
                let notice = same.edit(&body, &with_broken_link(&format!("s{number}")));
                assert_eq!(told(&notice), broken_link_in(&body));
            });
        }
    });
}

#[test]
fn what_git_brings_is_not_told_but_an_edit_beside_it_is() {
    let conversation = Conversation::authoring(&[]);
    let project = &conversation.project;
    project.git(&["checkout", "-qb", "theirs"]);
    project.commit(&[(PACK, &with_broken_link("pack"))]);
    project.git(&["checkout", "-q", "main"]);
    assert_eq!(conversation.prompt(), "");

    let notice = conversation.shell(|project| {
        project.git(&["pull", "-q", ".", "theirs"]);
        project.git(&["mv", STEPS, ".claude/skills/tidy/order.md"]);
        project.git(&["commit", "-qm", "move"]);
    });
    assert_eq!(told(&notice), broken_link_in(TIDY));

    conversation.write(PACK, skill("pack", "See [a draft](draft.md)."));
    assert_eq!(conversation.prompt(), "");
    let notice = conversation.edit(
        PACK,
        &skill("pack", "[A draft](draft.md), [mine](mine.md)."),
    );
    assert_eq!(told(&notice), broken_link_in(PACK));
    assert_eq!(conversation.git(&["stash", "-q"]), "");
    assert_eq!(conversation.git(&["stash", "pop", "-q"]), "");
}

#[test]
fn a_merge_that_stops_at_a_conflict_is_not_blamed_for_the_other_side() {
    let conversation = Conversation::authoring(&[]);
    let project = &conversation.project;
    project.git(&["checkout", "-qb", "theirs"]);
    project.commit(&[(PACK, &with_broken_link("pack")), ("notes", "Theirs.")]);
    project.git(&["checkout", "-q", "main"]);
    project.commit(&[("notes", "Ours.")]);
    let notice = conversation.shell(|project| _ = project.try_git(&["merge", "theirs"]));
    assert_contains(&project.read(PACK), "list.md");
    assert_eq!(notice, "");
}

#[test]
fn the_first_call_in_a_worktree_is_told_its_own_fault() {
    let conversation = Conversation::authoring(&[]);
    let inside = ".claude/worktrees/one";
    conversation.project.git(&["worktree", "add", "-q", inside]);
    let there = json!({ "cwd": conversation.project.root.join(inside), "agent_id": "one" });
    let notice = conversation.shell_with(there.clone(), |project| {
        project.remove(&format!("{inside}/{STEPS}"));
    });
    assert_eq!(told(&notice), broken_link_in(TIDY));
    assert_eq!(conversation.shell_with(there, |_| {}), "");

    conversation
        .project
        .git(&["worktree", "add", "-q", "../two"]);
    let beside = conversation.edit(&format!("../two/{PACK}"), &with_broken_link("pack"));
    assert_eq!(told(&beside).len(), 1);
    assert_contains(&beside, &format!("/two/{PACK}:6:"));
}

#[test]
fn with_damaged_state_only_the_last_commit_shows_what_is_new() {
    let conversation = Conversation::authoring(&[]);
    conversation.write(PACK, with_broken_link("pack"));
    for file in conversation.state_files() {
        fs::write(file, "{\"cut").unwrap();
    }
    let broken = skill("tidy", &format!("{TIDY_TEXT} And [a list](list.md)."));
    assert_eq!(
        told(&conversation.edit(TIDY, &broken)),
        broken_link_in(TIDY)
    );
    assert_eq!(conversation.idle(), "");
}

#[test]
fn the_config_holds_and_a_change_to_it_is_no_fault() {
    let off = "exclude = [\"pack\"]\n[rules]\nlink-broken = \"note\"\n";
    let conversation = Conversation::authoring(&[("skills.toml", off)]);
    assert_eq!(conversation.edit(PACK, "No frontmatter."), "");
    assert_eq!(conversation.shell(|project| project.remove(STEPS)), "");
    assert_eq!(conversation.edit("skills.toml", "broken ="), "");
    conversation.project.run(&["hook", "install"]).exits(0);
    let status = conversation.project.run(&["hook", "status"]).answer();
    assert_contains(&status, "No edit is checked here, since skills.toml:1");

    assert_eq!(conversation.edit("skills.toml", ""), "");
    let notice = conversation.edit(STEPS, "See [this](nowhere.md).\n");
    assert_eq!(told(&notice), broken_link_in(STEPS));
}

#[test]
fn an_allow_comment_for_a_clash_is_not_called_unused() {
    let allowed =
        front("# skills: allow name-collision\nname: tidy\ndescription: Packs. Use when.");
    let conversation = Conversation::authoring(&[
        ("skills.toml", "[rules]\nsuppression-unused = \"error\"\n"),
        (PACK, &allowed),
    ]);
    let rules = conversation.project.rules(&[]).join(" ");
    assert_lacks(&rules, "name-collision");
    assert_lacks(&rules, "suppression-unused");
    let edited = conversation.project.read(PACK) + "More.\n";
    assert_eq!(told(&conversation.edit(PACK, &edited)), NONE);
}

#[test]
fn a_folder_that_is_no_checkout_is_followed_from_any_folder_in_it() {
    let conversation = Conversation::about(&[(TIDY, &skill("tidy", TIDY_TEXT)), (STEPS, "Steps.")]);
    let inside = json!({ "cwd": conversation.project.root.join(".claude/skills") });
    let notice = conversation.shell_with(inside, |project| {
        project.write(STEPS, "See [this](nowhere.md).\n");
    });
    assert_eq!(told(&notice), broken_link_in("tidy/steps.md"));
}

#[test]
fn in_the_home_folder_only_the_users_own_skills_are_followed() {
    let mut project = Project::new();
    project.home = project.root.clone();
    project.write(TIDY, skill("tidy", "Sort."));
    let conversation = Conversation::start_in(project);
    let elsewhere = conversation.edit("code/new/SKILL.md", &with_broken_link("new"));
    assert_eq!(elsewhere, "");
    let notice = conversation.edit(TIDY, &with_broken_link("tidy"));
    assert_eq!(told(&notice), broken_link_in(TIDY));
}

#[test]
fn entries_that_follow_no_edits_cost_no_check_at_the_start() {
    let has_watch = |settings: Value| {
        let files = [(".claude/settings.json", &*settings.to_string())];
        let state = Conversation::about(&files).state_files();
        state.iter().any(|file| file.ends_with("watch.v1.json"))
    };
    let plain = json!([{ "hooks": [{ "type": "command", "command": "skills hook" }] }]);
    let mut hooks = json!({ "SessionStart": plain, "PostToolUse": plain });
    assert!(!has_watch(json!({ "hooks": hooks })));
    hooks["PostToolUseFailure"] = plain;
    assert!(has_watch(json!({ "hooks": hooks })));
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_a_file_under_two_roots_is_told_once() {
    let shared = "shared/sort/SKILL.md";
    let project = Project::new();
    project.link(".claude/skills/sort", "../../shared/sort");
    project.link(
        "../home/.claude/skills/sort",
        "../../../project/shared/sort",
    );
    project.commit(&[(shared, &skill("sort", "Sort."))]);
    let conversation = Conversation::start_in(project);
    let notice = conversation.edit(".claude/skills/sort/SKILL.md", &with_broken_link("sort"));
    assert_eq!(told(&notice).len(), 1);
    let notice = conversation.shell(|project| project.link(".claude/skills/new", "nowhere"));
    assert_contains(&notice, ".claude/skills/new:1:");

    assert_eq!(
        conversation.edit("more/sort/SKILL.md", &skill("sort", "Sort.")),
        ""
    );
    let notice =
        conversation.shell(|project| project.link(".claude/skills/same", "../../more/sort"));
    assert_contains(&notice, "name-collision");
}

#[test]
fn a_long_notice_is_cut_at_the_limit_and_counts_the_rest() {
    let conversation = Conversation::authoring(&[]);
    let links: String = (0..300)
        .map(|n| format!("- [🙂](\u{202E}{n}.md)\n"))
        .collect();
    let notice = conversation.edit(PACK, &skill("pack", &links));
    assert!(notice.encode_utf16().count() < NOTICE_LIMIT);
    assert_contains(&notice, "There is no room here for the last");
    assert_lacks(&notice, "\u{202E}");
}

#[test]
fn a_new_shared_page_is_checked() {
    for (page, link) in [
        (".claude/shared/style.md", "../skills/tidy/Steps.md"),
        (".claude/skills/_shared/style.md", "../tidy/Steps.md"),
    ] {
        let told = Conversation::authoring(&[]).edit(page, &format!("See [it]({link}).\n"));
        assert_contains(&told, page);
    }
}

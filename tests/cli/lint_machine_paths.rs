//! `skills lint` on paths that only one machine has, and on those that name nobody's file.

use crate::support::{Project, skill};

const BOUND: &str = "warning path-machine-bound";

/// The verdict on a plugin's skill that has one script and this `body`.
fn verdict(body: &str) -> String {
    Project::with(&[
        (".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        ("skills/tidy/scripts/go.py", ""),
        ("skills/tidy/SKILL.md", &skill("tidy", body)),
    ])
    .verdict()
}

#[test]
fn a_step_may_not_depend_on_one_machine() {
    for (body, expected) in [
        ("```sh\ncd /home/mira/logs\nls /Users/mira/logs\n```", BOUND),
        (r"Read `C:\Users\mira\logs\rules.md` first.", BOUND),
        ("Save it to `/mnt/user-data/outputs/`.", BOUND),
        (
            "```sh\nls ~/.claude/plugins/cache/shop/kit/1.2.0/logs\n```",
            BOUND,
        ),
        (
            "```sh\npython /home/mira/.claude/skills/tidy/scripts/go.py\n```",
            "warning script-not-found",
        ),
        (
            "```sh\ncd /home/user/logs\nls /Users/$USER /Users/<name>\n```",
            "",
        ),
        ("```sh\nssh box ls /home/mira/logs\n```", ""),
        ("```\nError: no logs in /Users/mira/logs\n```", ""),
        ("```sh\ncd /home/olduser\ncd /Users/mira/some-repo\n```", ""),
        (
            "```sh\ncd /srv/logs 2>/dev/null || cd /home/mira/logs\n```",
            "",
        ),
        ("| Host | Home |\n|---|---|\n| Box | `/home/mira/` |", ""),
        ("Never use `/Users/mira/logs`.", ""),
    ] {
        assert_eq!(verdict(body), expected, "{body}");
    }
}

#[test]
fn a_skill_that_may_be_uploaded_can_use_the_sandbox() {
    let body = skill("tidy", "Save it to `/mnt/user-data/outputs/`.");
    assert_eq!(Project::with(&[("tidy/SKILL.md", &body)]).verdict(), "");
}

#[test]
fn a_scripts_data_and_a_sample_of_settings_name_no_bundled_file() {
    let settings = "```json\n{\"command\": \"${CLAUDE_PLUGIN_ROOT}/scripts/gone.sh\"}\n```";
    let run = "Run `python ${CLAUDE_SKILL_DIR}/scripts/go.py --day";
    for (body, expected) in [
        (format!("{run} scripts/day.json`."), ""),
        (
            format!("{run} ${{CLAUDE_SKILL_DIR}}/scripts/day.json`."),
            "warning path-missing",
        ),
        (format!("A hook of yours may be:\n\n{settings}"), ""),
    ] {
        assert_eq!(verdict(&body), expected, "{body}");
    }
}

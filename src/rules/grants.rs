//! Grants, and a subagent's tools and skills, that do not allow what they seem to.

use std::collections::HashSet;

use super::prelude::*;
use super::subagents;
use crate::agent::claude_code::grants::{self, BASH, Flaw, Grant};
use crate::agent::claude_code::subagents::TOOLS;

/// How many characters of a grant a message shows.
const GRANT_SHOWN: usize = 80;

pub static GRANT_BROKEN: Rule = Rule {
    id: "grant-broken",
    summary: "A grant, or a subagent's tool or skill, does not match what it names",
    should_be: "Every grant can match",
    explanation: "Claude Code says nothing of such a grant: the user is asked each time, and \
        inline shell aborts. A pattern is held against one command as it is typed, with spaces \
        between its words. `*` stands for any text, but before a closing `:*` it is a plain star. \
        A plugin's own MCP tools are named `mcp__plugin_PLUGIN_SERVER__TOOL`. It is a note beside a \
        grant of the whole tool. A subagent goes without each of its `tools` that does not exist, and \
        each of its `skills` that is missing or manual only. With no real tool it is not started, \
        which is the one error.",
    source: OBSERVED,
    evidence: Verified,
    kinds: MARKDOWN,
    needs: Needs::Fields,
    fires: &[Key("allowed-tools: Read Bash(git:log:*)")],
    passes: &[Key(
        "allowed-tools: Bash(git log:*) Bash(npm run logs:sort)",
    )],
    check: broken_grants,
};

fn broken_grants(cx: &Context<'_>) -> Vec<Hit> {
    if cx.is_subagent() {
        let mut found = subagents::unknown_tools(cx);
        found.extend(short_server_names(cx, &grants::listed(cx.body, TOOLS)));
        found.extend(subagents::skipped_preloads(cx));
        return found;
    }
    let declared = grants::declared(cx.body);
    let whole: HashSet<String> = declared
        .iter()
        .filter_map(Grant::whole_tool)
        .map(str::to_lowercase)
        .collect();
    let mut found = Vec::new();
    for (index, grant) in declared.iter().enumerate() {
        if let Some(flaw) = grant.flaw(declared.get(index + 1)) {
            let (consequence, remedy) = explain(&flaw, grant);
            let is_covered = !matches!(flaw, Flaw::DetachedPattern)
                && whole.contains(&grants::tool_of(&grant.text).to_lowercase());
            let edit = mend(cx.body, &flaw, grant, declared.get(index + 1));
            let hit = hit(cx.body, grant, consequence, remedy).with_edits(edit);
            found.push(hit.note_if(is_covered));
        }
    }
    found.extend(short_server_names(cx, &declared));
    found
}

fn hit(body: &Document, grant: &Grant, consequence: &str, remedy: String) -> Hit {
    let message = format!("`{}` {consequence}", clip(&grant.text, GRANT_SHOWN));
    Hit::new(body, grant.span.clone(), message, remedy)
        .about(&grant.text)
        .warning_if(true)
}

/// What follows the grant in a sentence, and the fix.
fn explain(flaw: &Flaw, grant: &Grant) -> (&'static str, String) {
    match flaw {
        Flaw::LetterCase(tool) => (
            "grants nothing, since letter case counts in a tool's name",
            format!("Write `{tool}`."),
        ),
        Flaw::DetachedPattern => (
            "grants every command, since a space cuts it off from its pattern",
            "Remove the space before the parenthesis.".into(),
        ),
        Flaw::Unclosed => (
            "grants nothing, since it does not end at its closing parenthesis",
            "Close the parenthesis, and put a comma or a space before the next grant.".into(),
        ),
        Flaw::Wrapped => (
            "never matches, since the quotes or spaces are taken as part of the command",
            "Put only the command between the parentheses.".into(),
        ),
        Flaw::SeveralCommands => (
            "never matches, since a pattern is held against one command at a time",
            "Give each command its own `Bash(…)`.".into(),
        ),
        Flaw::ColonInProgram => (
            "matches only a program with a colon in its name, so the user is still asked",
            format!(
                "Write the command as it is typed, with spaces: `{}`.",
                clip(&with_spaces(&grant.text), GRANT_SHOWN)
            ),
        ),
        Flaw::StarBeforeColon => (
            "never matches, since a `*` before the closing `:*` is a plain star",
            "Remove the closing `:*`, or write ` *` in its place.".into(),
        ),
        Flaw::PartialWord => (
            "never matches, since `:*` must follow a whole word",
            "Write `*` in place of `:*`.".into(),
        ),
        Flaw::Placeholder(written) => (
            "never matches, since nothing replaces the folder in it",
            format!("Write `${{CLAUDE_SKILL_DIR}}` or `${{CLAUDE_PLUGIN_ROOT}}`, not `{written}`."),
        ),
    }
}

/// The edit for a `flaw` that has one cure. `next` is the grant that follows.
fn mend(body: &Document, flaw: &Flaw, grant: &Grant, next: Option<&Grant>) -> Option<Edit> {
    let text = &grant.text;
    let pattern = grant.command_pattern().unwrap_or_default();
    let mended = match flaw {
        Flaw::LetterCase(tool) => text.replacen(grants::tool_of(text), tool, 1),
        Flaw::DetachedPattern => {
            let gap = grant.span.end..next?.span.start;
            let is_spaces = body.text.get(gap.clone())?.bytes().all(|byte| byte == b' ');
            return is_spaces.then(|| Edit::new(gap, ""));
        }
        Flaw::ColonInProgram => {
            // A later colon may be the command's own, as in `npm run test:unit`.
            let has_one = pattern.trim_end_matches(":*").matches(':').count() == 1;
            let is_list = pattern.contains("*,") || pattern.contains(":* ");
            let is_sure = has_one && !pattern.contains("://") && !is_list;
            is_sure.then(|| with_spaces(text))?
        }
        Flaw::SeveralCommands => {
            let patterns: Vec<&str> = pattern.split(',').map(str::trim).collect();
            let is_list = patterns
                .iter()
                .all(|one| one.ends_with('*') && !one.contains(['|', '&']));
            is_list.then(|| format!("{BASH}({})", patterns.join(&format!("), {BASH}("))))?
        }
        Flaw::PartialWord if pattern != ":*" => format!("{}*)", text.strip_suffix(":*)")?),
        Flaw::Placeholder(written) => {
            text.replace(written, &format!("${{{}}}", written.strip_prefix('$')?))
        }
        _ => return None,
    };
    rewrite(body, grant, &mended)
}

fn with_spaces(grant: &str) -> String {
    grant.replace(": ", " ").replace(':', " ")
}

/// The edit that puts `new` for a `grant`, unless escapes hide where that is written.
pub(super) fn rewrite(body: &Document, grant: &Grant, new: &str) -> Option<Edit> {
    (body.slice(&grant.span) == grant.text).then(|| Edit::new(grant.span.clone(), new))
}

/// The first grant for each of the plugin's own servers that lacks the plugin's prefix.
fn short_server_names(cx: &Context<'_>, declared: &[Grant]) -> Vec<Hit> {
    let Some(plugin) = cx.item.location.plugin() else {
        return Vec::new();
    };
    if !declared.iter().any(|grant| grant.mcp_server().is_some()) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for server in cx.item.names().servers() {
        let full_name = grants::plugin_server_name(&plugin.name, &server);
        // With both names, the skill also serves a user who set the server up alone.
        if let Some(grant) = first_for(declared, &server)
            && first_for(declared, &full_name).is_none()
        {
            let consequence = "misses the plugin's own server, whose tools have a longer name";
            let remedy = format!("Write `mcp__{full_name}` for `mcp__{server}`, in each grant.");
            let (short, full) = (format!("mcp__{server}"), format!("mcp__{full_name}"));
            let edits = declared
                .iter()
                .filter(|grant| grant.mcp_server() == Some(&server))
                .filter_map(|grant| {
                    rewrite(cx.body, grant, &grant.text.replacen(&short, &full, 1))
                });
            found.push(hit(cx.body, grant, consequence, remedy).with_edits(edits));
        }
    }
    found
}

fn first_for<'a>(declared: &'a [Grant], server: &str) -> Option<&'a Grant> {
    declared
        .iter()
        .find(|grant| grant.mcp_server() == Some(server))
}

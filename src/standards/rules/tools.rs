//! Whether `allowed-tools` grants what the skill uses, and no more.

use std::collections::BTreeSet;

use super::grants::{self, KEY};
use super::prelude::*;
use crate::syntax::markdown::CodeBlock;
use crate::syntax::text::line_around;

/// How far from a tool's name the words about it are read, in bytes.
const REACH: usize = 60;
/// "Run" counts among this many words at the start of a line, as in "Then run".
const OPENING_WORDS: usize = 2;

/// Tools whose names are never ordinary words.
#[rustfmt::skip]
const DISTINCT_TOOLS: &[&str] = &[
    "AskUserQuestion", "WebFetch", "WebSearch", "TodoWrite", "NotebookEdit",
];
/// Tools whose names are also ordinary words.
#[rustfmt::skip]
const WORD_TOOLS: &[&str] = &["Read", "Write", "Edit", "Bash", "Glob", "Grep", "Task", "Skill"];
/// Before a tool's name, these make an instruction.
const INSTRUCTING: &[&str] = &["use", "using", "with", "via", "call", "run", "through"];
const FORBIDDING: &[&str] = &["not", "never", "don't", "avoid", "without"];
const SHELLS: &[&str] = &["sh", "bash", "shell", "zsh"];

pub static ALLOWED_TOOLS_MISSING: Rule = Rule {
    id: "allowed-tools-missing",
    summary: "The frontmatter has no `allowed-tools`",
    should_be: "`allowed-tools` is declared",
    explanation: "The key grants tools without a prompt while the skill runs. It restricts \
        nothing: without it the user's own permissions apply.",
    source: STANDARDS,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[],
    passes: &[Key("allowed-tools: Read")],
    check: missing,
};

fn missing(cx: &Context<'_>) -> Vec<Hit> {
    if cx.body.front.get(KEY).is_some() {
        return Vec::new();
    }
    vec![cx.at_top(
        "there is no `allowed-tools`, so no tool is granted in advance",
        "List the tools that the skill needs. The key grants them; it restricts nothing.",
    )]
}

pub static ALLOWED_TOOLS_UNDECLARED: Rule = Rule {
    id: "allowed-tools-undeclared",
    summary: "The body tells the agent to use a tool that `allowed-tools` leaves out",
    should_be: "The tools that the body names are granted",
    explanation: "The tool still works, since the key restricts nothing, but the user may be \
        asked for permission. An instruction that names the tool counts, and so does a shell \
        fence under \"Run\".",
    source: DISCOVERY,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[
        Key("allowed-tools: Read"),
        Body("Save it with the Write tool."),
    ],
    passes: &[
        Key("allowed-tools: Read"),
        Body("Write down what you find."),
    ],
    check: undeclared,
};

fn undeclared(cx: &Context<'_>) -> Vec<Hit> {
    let granted = grants::declared(cx.body);
    if granted.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for &tool in DISTINCT_TOOLS.iter().chain(WORD_TOOLS) {
        let is_granted = granted.iter().any(|grant| grants::tool_of(grant) == tool);
        if !is_granted && let Some(span) = first_use(cx.body, tool) {
            let message = format!(
                "{tool} is used but not granted; it still works, though it may prompt the user"
            );
            let remedy = format!("Add {tool} to `allowed-tools`.");
            found.push(Hit::new(cx.body, span, message, remedy));
        }
    }
    found
}

/// The tools that the body names as tools, with `Bash` if it has a shell fence.
pub fn named_in(body: &Document) -> Vec<&'static str> {
    let text = body.slice(&body.content());
    let mut blocks = body.markdown().blocks.iter();
    let has_commands = blocks.any(|block| SHELLS.contains(&block.language()));
    let mut named = Vec::new();
    for &tool in WORD_TOOLS.iter().chain(DISTINCT_TOOLS) {
        let spellings = [
            format!("`{tool}`"),
            format!("**{tool}**"),
            format!("{tool} tool"),
        ];
        if spellings.iter().any(|spelling| text.contains(spelling))
            || (DISTINCT_TOOLS.contains(&tool) && text.contains(tool))
            || (tool == "Bash" && has_commands)
            || first_use(body, tool).is_some()
        {
            named.push(tool);
        }
    }
    named
}

/// The first place where the body tells the agent to use `tool`.
fn first_use(body: &Document, tool: &str) -> Option<Span> {
    let content = body.content();
    for (at, _) in body.slice(&content).match_indices(tool) {
        let mention = content.start + at..content.start + at + tool.len();
        if is_instruction_to_use(body, &mention) {
            return Some(mention);
        }
    }
    if tool != "Bash" {
        return None;
    }
    let blocks = &body.markdown().blocks;
    let command = blocks.iter().find(|block| is_command_to_run(body, block))?;
    Some(command.span.clone())
}

fn is_instruction_to_use(body: &Document, mention: &Span) -> bool {
    let line = line_around(&body.text, mention, REACH);
    let before = &body.text[line.start..mention.start];
    let after = &body.text[mention.end..line.end];
    let is_tool = DISTINCT_TOOLS.contains(&body.slice(mention)) || reads_as_tool(before, after);
    is_tool
        && english::has(before, INSTRUCTING)
        && !english::has(before, FORBIDDING)
        && !body.markdown().in_fence(mention.start)
}

/// Whether the text on each side makes an ordinary word a tool: "use Read", or "the Read tool".
fn reads_as_tool(before: &str, after: &str) -> bool {
    let after = after.trim_start_matches(['`', '*']);
    if after.starts_with(" tool") && !after.starts_with(" tools") {
        return true;
    }
    let before = before.trim_end_matches(['`', '*', ' ']).to_lowercase();
    let word_goes_on = after.starts_with(|c: char| c.is_alphanumeric() || c == '-');
    !word_goes_on && (before.ends_with("use") || before.ends_with("using"))
}

/// Whether `block` is a shell fence that the line above it says to run.
fn is_command_to_run(body: &Document, block: &CodeBlock) -> bool {
    if !SHELLS.contains(&block.language()) {
        return false;
    }
    let lead_in = english::lead_in(body, block.span.start);
    let mut opening = english::words(lead_in).take(OPENING_WORDS);
    opening.any(|word| english::is_any(word, &["run", "execute"]))
}

pub static ALLOWED_TOOLS_BROAD: Rule = Rule {
    id: "allowed-tools-broad",
    summary: "`allowed-tools` grants all of `Bash`",
    should_be: "`Bash` is granted by command",
    explanation: "Any command then runs without a prompt while the skill is active.",
    source: DISCOVERY,
    evidence: Verified,
    kinds: SKILLS,
    needs: Needs::Fields,
    fires: &[Key("allowed-tools: Read, Bash")],
    passes: &[Key("allowed-tools: Read, Bash(sort *)")],
    check: broad,
};

fn broad(cx: &Context<'_>) -> Vec<Hit> {
    let granted = grants::declared(cx.body);
    if !granted
        .iter()
        .any(|grant| grant == "Bash" || grant == "Bash(*)")
    {
        return Vec::new();
    }
    vec![cx.at_key(
        KEY,
        "bare `Bash` grants every command without a prompt",
        "Grant only what the skill runs, such as `Bash(git status *)`.",
    )]
}

pub static ALLOWED_TOOLS_UNUSED: Rule = Rule {
    id: "allowed-tools-unused",
    summary: "A granted tool has no sign of use",
    should_be: "Only tools in use are granted",
    explanation: "A grant that the skill does not need is permission given for nothing. Tools \
        that only read are not judged, and the others are matched by name or by the verbs that \
        call for them.",
    source: DISCOVERY,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishBody,
    fires: &[Key("allowed-tools: Read, WebFetch")],
    passes: &[
        Key("allowed-tools: Read, WebFetch"),
        Body("Fetch the page."),
    ],
    check: unused,
};

fn unused(cx: &Context<'_>) -> Vec<Hit> {
    let granted: BTreeSet<String> = grants::declared(cx.body).into_iter().collect();
    let mut found = Vec::new();
    for tool in granted {
        let Some(stems) = signs_of_use(&tool) else {
            continue;
        };
        let mut texts = cx
            .item
            .documents()
            .map(|document| document.slice(&document.content()));
        if !texts.any(|text| english::has_stem(text, stems)) {
            let message = format!("{tool} is granted, and nothing in the skill calls for it");
            let remedy = format!("Remove {tool} from `allowed-tools`.");
            found.push(cx.at_key(KEY, message, remedy).about(tool));
        }
    }
    found
}

/// The stems of the words that call for `tool`. `None` for a tool that is not judged.
fn signs_of_use(tool: &str) -> Option<&'static [&'static str]> {
    match tool {
        "Write" => Some(&["writ", "creat", "sav", "generat"]),
        "Edit" => Some(&["edit", "updat", "modif", "fix", "chang"]),
        "Bash" => Some(&["bash", "run", "command", "script", "shell", "sh"]),
        "WebFetch" => Some(&["webfetch", "fetch", "http", "url"]),
        "WebSearch" => Some(&["websearch", "web", "online"]),
        "NotebookEdit" => Some(&["notebook"]),
        _ => None,
    }
}

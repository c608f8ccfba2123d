//! What the name says.

use super::prelude::*;

/// How many characters of a name a message quotes.
const NAME_SHOWN: usize = 64;
/// In a word no longer than this, such as "date" or "size", an ending does not make a verb.
const SHORT_WORD: usize = 5;

const VERB_ENDINGS: &[&str] = &["ize", "ise", "ify", "ate"];
#[rustfmt::skip]
const VERBS: &[&str] = &[
    "add", "analyse", "analyze", "answer", "apply", "archive", "ask", "audit", "back", "benchmark",
    "build", "bump", "capture", "catch", "check", "clean", "close", "collect", "commit", "compare",
    "compile", "compress", "configure", "convert", "copy", "create", "debug", "define", "delete",
    "deploy", "describe", "design", "detect", "diagnose", "document", "download", "draft", "draw",
    "edit", "estimate", "evaluate", "execute", "explain", "explore", "export", "extract", "fetch",
    "find", "fix", "format", "generate", "get", "handle", "implement", "import", "improve", "index",
    "init", "inspect", "install", "investigate", "launch", "learn", "lint", "list", "load",
    "maintain", "make", "manage", "map", "measure", "merge", "migrate", "monitor", "move", "open",
    "optimise", "optimize", "organise", "organize", "parse", "plan", "prepare", "process",
    "profile", "publish", "pull", "push", "query", "read", "record", "refactor", "release",
    "remove", "rename", "render", "repair", "report", "research", "resolve", "restore", "review",
    "rewrite", "run", "scaffold", "scan", "schedule", "scrape", "search", "secure", "send", "set",
    "setup", "ship", "show", "simplify", "sort", "split", "start", "stop", "summarise", "summarize",
    "sync", "test", "tidy", "track", "train", "translate", "triage", "trim", "update", "upgrade",
    "upload", "use", "validate", "verify", "visualize", "watch", "write",
];

pub static NAME_CONVENTION: Rule = Rule {
    id: "name-convention",
    summary: "The name is neither verb-noun nor a gerund",
    should_be: "The name says what is done",
    explanation: "The standard wants a name that says what is done: `tidy-logs` or \
        `tidying-logs`. Verbs are known from a list, so a rare one can be missed.",
    source: XML,
    evidence: Pattern,
    kinds: SKILLS,
    needs: Needs::EnglishDescription,
    fires: &[At("log-utils/SKILL.md")],
    passes: &[At("tidying-logs/SKILL.md")],
    check: name_convention,
};

fn name_convention(cx: &Context<'_>) -> Vec<Hit> {
    let Some(name) = cx.item.field("name") else {
        return Vec::new();
    };
    let has_gerund = name.split('-').any(|word| word.ends_with("ing"));
    let is_verb_noun = name
        .split_once('-')
        .is_some_and(|(first, _)| is_verb(first));
    if !name.is_ascii() || has_gerund || is_verb_noun {
        return Vec::new();
    }
    let name = clip(name, NAME_SHOWN);
    let message = format!("`{name}` is neither verb-noun nor a gerund");
    let remedy = "Name it like `tidy-logs` or `tidying-logs`.";
    vec![cx.at_key("name", message, remedy)]
}

fn is_verb(word: &str) -> bool {
    let has_verb_ending = VERB_ENDINGS.iter().any(|ending| word.ends_with(ending));
    VERBS.contains(&word) || (has_verb_ending && word.len() > SHORT_WORD)
}

//! The edits to a table of hooks that have one right answer.

use super::prelude::*;
use crate::agent::claude_code::hook_table::{self, Flaw, Table};
use crate::fs::paths;
use crate::syntax::rewrite::{self, Layout};
use crate::syntax::text::BOM;
use crate::syntax::yaml::Node;

/// The keys of an entry, beside its list of hooks.
const ENTRY_KEYS: [&str; 2] = ["matcher", "description"];

/// The edit for the fault at `span` in the item's hooks, whichever rule reports it.
pub fn at(cx: &Context<'_>, span: &Span) -> Option<Edit> {
    let source = &cx.body.text;
    if is_for_another_agent(cx) {
        return None;
    }
    if cx.item.kind() == Kind::Hooks {
        let root = &cx.item.json()?.root;
        if source.starts_with(BOM) {
            return Some(Edit::new(0..BOM.len_utf8(), ""));
        }
        if root.get("hooks").is_none() {
            return wrap_events(source, root);
        }
    }
    cx.item.hooks().tables.iter().find_map(|table| {
        let (_, flaw) = Table::read(table)
            .flaws
            .into_iter()
            .find(|(own, _)| own == span)?;
        let [.., owner, node] = rewrite::way_to(table, span)[..] else {
            return None;
        };
        mend(source, owner, node, &flaw)
    })
}

/// Cursor and Copilot CLI read a plugin's files too, with flat hooks under events of their own
/// spelling. Their files of hooks have a `version`.
fn is_for_another_agent(cx: &Context<'_>) -> bool {
    let Some(file) = cx.item.json() else {
        return false;
    };
    let folder = cx.item.location.plugin_root().map(paths::last_name);
    let is_named_for_one =
        folder.is_some_and(|name| name.contains("cursor") || name.contains("copilot"));
    is_named_for_one || (cx.item.kind() == Kind::Hooks && file.root.get("version").is_some())
}

/// Puts the events that stand at the top of a file under `hooks`.
fn wrap_events(source: &str, root: &Node) -> Option<Edit> {
    let is_event = |index: usize| root.pairs()[index].1.is_nested();
    Some(Layout::of(source, root)?.nest("hooks", false, is_event))
}

/// `node` is the key or the value that has the `flaw`, in the map `owner`.
fn mend(source: &str, owner: &Node, node: &Node, flaw: &Flaw<'_>) -> Option<Edit> {
    let has = |key: &str| owner.get(key).is_some();
    match flaw {
        Flaw::UnknownEvent(name) => {
            let event = event_spelled_as(name).filter(|event| !has(event))?;
            rewrite::scalar(source, node, event)
        }
        Flaw::NoInnerList if !has("hooks") && (has("command") || has("type")) => {
            let is_of_hook = |index: usize| {
                let key = owner.pairs()[index].0.scalar();
                key.is_none_or(|key| !ENTRY_KEYS.contains(&key))
            };
            Some(Layout::of(source, owner)?.nest("hooks", true, is_of_hook))
        }
        Flaw::UnknownType if !has("type") && has("command") => {
            Some(Layout::of(source, owner)?.prepend("type", "command"))
        }
        Flaw::MatcherCase(tool) => {
            let names = node.string()?.split('|');
            let names = names.map(|name| {
                if name.eq_ignore_ascii_case(tool) {
                    tool
                } else {
                    name
                }
            });
            let mended = names.collect::<Vec<&str>>().join("|");
            rewrite::scalar(source, node, &mended).filter(|_| node.string() != Some(&mended))
        }
        Flaw::MatcherIsServer => {
            let server = node
                .string()
                .filter(|matcher| !matcher.contains(['|', ',']))?;
            // One that ends in `_` is the start of a name, and may not be a whole server's.
            let rest = if server.ends_with('_') { ".*" } else { "__.*" };
            rewrite::scalar(source, node, &format!("{server}{rest}"))
        }
        _ => None,
    }
}

/// The event that `name` is, but for letter case, marks or one slip. `SessionStop` is none.
fn event_spelled_as(name: &str) -> Option<&'static str> {
    let typed = clip(name, 40).to_lowercase().replace(['-', '_', ' '], "");
    let slips = |event: &&str| strsim::damerau_levenshtein(&typed, &event.to_lowercase());
    hook_table::events()
        .min_by_key(slips)
        .filter(|event| slips(event) <= 1)
}

/// The edit that gives the command at `span` the `edits`, which are of its text less any escapes.
pub fn in_command(cx: &Context<'_>, span: &Span, edits: &[Edit]) -> Option<Edit> {
    let mut ways = cx
        .item
        .hooks()
        .tables
        .iter()
        .map(|table| rewrite::way_to(table, span));
    let node = ways
        .find_map(|mut way| way.pop())
        .filter(|_| !edits.is_empty())?;
    let mended = crate::syntax::edit::apply(node.string()?, edits);
    rewrite::scalar(&cx.body.text, node, &mended)
}

//! What `--fix` would do about one finding, and whether that is safe.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use crate::agent::claude_code::{self, invocation};
use crate::syntax::edit::{self, Edit};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::yaml::{Node, Value};
use crate::workspace::{Item, Kind};

/// The most nodes of one value that are compared, since aliases can make a small file a vast tree.
const MOST_NODES: usize = 10_000;
/// Beside the client's keys for powers, these pick whose tools a skill runs with.
const FORK_KEYS: [&str; 2] = ["context", "agent"];

/// The changes that mend one finding. They are made together or not at all.
#[derive(Clone)]
pub struct Fix {
    pub changes: Vec<Change>,
    /// False where it changes what an item may do, or may not be what its author meant.
    pub is_safe: bool,
}

/// One change to one file. A rule gives paths as it does a hit's, and the engine makes them whole.
#[derive(Clone)]
pub enum Change {
    Edit(PathBuf, Edit),
    Rename(PathBuf, PathBuf),
    SetExecutable(PathBuf),
}

impl Change {
    /// The file, where it is before the change.
    pub fn file(&self) -> &Path {
        match self {
            Self::Edit(file, _) | Self::Rename(file, _) | Self::SetExecutable(file) => file,
        }
    }

    fn start_at(&mut self, folder: &Path) {
        if let Self::Rename(_, to) = self {
            *to = folder.join(&*to);
        }
        let (Self::Edit(file, _) | Self::Rename(file, _) | Self::SetExecutable(file)) = self;
        *file = folder.join(&*file);
    }
}

/// Gives each of an item's `fixes` whole paths, and marks as unsafe those that change its powers.
/// That is decided here, so that no rule can forget it.
pub(super) fn settle<'f>(item: &Item<'_>, fixes: impl Iterator<Item = &'f mut Fix>) {
    let commands = LazyCell::new(|| invocation::commands(&item.body));
    let is_run = |edit: &Edit| {
        let later = commands.partition_point(|command| command.span.end <= edit.span.start);
        commands
            .get(later)
            .is_some_and(|command| command.span.start < edit.span.end)
    };
    for fix in fixes {
        fix.is_safe &= edits_to_body(item, fix)
            .is_some_and(|edits| !edits.iter().any(is_run) && keeps_fields(item, &edits));
        for change in &mut fix.changes {
            change.start_at(item.folder());
        }
    }
}

/// `None` if the fix changes more than the item's Markdown. A manifest, a script or a file's name
/// decides what is loaded and run.
fn edits_to_body(item: &Item<'_>, fix: &Fix) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    for change in &fix.changes {
        match change {
            Change::Edit(file, edit) if *file == item.body.path => edits.push(edit.clone()),
            Change::Edit(file, _) if item.document(file).is_some() => {}
            _ => return None,
        }
    }
    edits.sort_by_key(|edit| edit.span.start);
    item.kind().is_markdown().then_some(edits)
}

/// Whether the frontmatter gives the same powers after the `edits`. All of a subagent's does.
fn keeps_fields(item: &Item<'_>, edits: &[Edit]) -> bool {
    let body = &item.body;
    let is_below = |edit: &Edit| body.front.is_read() && edit.span.start >= body.front.body_start;
    if edits.iter().all(is_below) {
        return true;
    }
    let after = edit::apply(&body.text, edits);
    if item.kind() == Kind::Subagent {
        return !body.front.is_read()
            && !Frontmatter::read(&after, &item.agent.frontmatter).is_read();
    }
    same_powers(&body.text, &after)
}

/// Whether Claude Code lets the skill do the same things in both texts.
pub fn same_powers(before: &str, after: &str) -> bool {
    let before = Frontmatter::read(before, &claude_code::AGENT.frontmatter);
    let after = Frontmatter::read(after, &claude_code::AGENT.frontmatter);
    let mut keys = claude_code::POWER_KEYS.iter().chain(&FORK_KEYS);
    keys.all(|key| match (before.get(key), after.get(key)) {
        (Some(old), Some(new)) => same_value(old, new, &mut { MOST_NODES }),
        (old, new) => old.is_none() && new.is_none(),
    })
}

/// Values that are too large to compare count as different.
fn same_value(old: &Node, new: &Node, nodes_left: &mut usize) -> bool {
    if *nodes_left == 0 {
        return false;
    }
    *nodes_left -= 1;
    match (old.value(), new.value()) {
        (Value::List(old), Value::List(new)) if old.len() == new.len() => {
            std::iter::zip(old, new).all(|(old, new)| same_value(old, new, nodes_left))
        }
        (Value::Map(old), Value::Map(new)) if old.len() == new.len() => std::iter::zip(old, new)
            .all(|((old_key, old), (new_key, new))| {
                same_value(old_key, new_key, nodes_left) && same_value(old, new, nodes_left)
            }),
        (Value::Null, Value::Null) => true,
        _ => old.scalar().is_some() && old.scalar() == new.scalar(),
    }
}

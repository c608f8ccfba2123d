//! What a set of skills costs, against the room that Claude Code gives the listing.

use serde::Serialize;

use super::{Catalog, Entry};
use crate::room::Room;

/// What the built-in skills took in Claude Code 2.1.358, in characters: the least and the most seen.
pub const BUILT_IN: [usize; 2] = [5200, 6800];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub root: String,
    pub skills: Vec<Entry>,
    pub groups: Vec<Cost>,
    pub total: Cost,
    pub context_window: usize,
    /// In characters, shared with the built-in skills.
    pub budget: usize,
    pub unmeasured: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    pub path: String,
    pub skills: usize,
    pub listed: usize,
    pub listing_characters: usize,
    pub body_tokens: usize,
    /// How many descriptions are dropped if these skills alone are installed: the fewest and the most.
    pub dropped: [usize; 2],
}

/// 1% of the window. Observed: 8,000 characters for 200,000 tokens, and 30,000 for 1,000,000.
fn budget(context_window: usize) -> usize {
    let (at_four, at_three) = (context_window / 25, context_window / 100 * 3);
    at_four.min(8000).max(at_three)
}

pub fn report(root: String, catalog: Catalog, context_window: usize) -> Report {
    let budget = budget(context_window);
    let groups = catalog
        .entries
        .chunk_by(|a, b| a.group == b.group)
        .map(|group| cost(&group[0].group, group, budget))
        .collect();
    let general = [
        "Tokens are estimated from bytes, and leave out the files that a body points to.",
        "Skills installed elsewhere share the same budget. Which descriptions go depends on use: the least used first.",
        "Every skill is listed as if Claude Code had it installed; Codex lists by its own rules.",
    ];
    Report {
        root,
        groups,
        total: cost(".", &catalog.entries, budget),
        skills: catalog.entries,
        context_window,
        budget,
        unmeasured: general.map(String::from).into_iter().chain(catalog.unmeasured).collect(),
    }
}

fn cost(path: &str, entries: &[Entry], budget: usize) -> Cost {
    let listed = || entries.iter().filter(|entry| entry.listed.is_some());
    // Every name is always listed. Each text is then kept if it still fits.
    let dropped = |built_in: usize| {
        let mut room = Room(
            budget.saturating_sub(built_in + listed().map(|entry| entry.bare_characters).sum::<usize>()),
        );
        listed().filter(|entry| !room.take(entry.listing_characters - entry.bare_characters)).count()
    };
    Cost {
        path: path.to_owned(),
        skills: entries.len(),
        listed: listed().count(),
        listing_characters: listed().map(|entry| entry.listing_characters).sum(),
        body_tokens: entries.iter().map(|entry| entry.body_tokens).sum(),
        dropped: BUILT_IN.map(dropped),
    }
}

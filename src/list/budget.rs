//! What a set of skills costs, against the room that Claude Code gives the listing.

use serde::Serialize;

use crate::agent::claude_code::budget::{self, BUILT_IN_RANGE, Line, SMALL_WINDOW};
use crate::catalog::{Catalog, Entry};
use crate::output::Unmeasured;

/// The report, and the JSON record.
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
    pub unmeasured: Unmeasured,
}

/// What one group of skills costs, or all of them.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    pub path: String,
    pub skills: usize,
    pub listed: usize,
    pub listing_characters: usize,
    pub body_tokens: usize,
    /// How many descriptions are dropped if these skills alone are installed: the fewest and the
    /// most.
    pub dropped: [usize; 2],
    /// The same for a model with a window of 200,000 tokens.
    pub dropped_at_200k: [usize; 2],
}

/// What no run measures, in short and in full.
pub const GIST: &str = "exact tokens, and skills installed elsewhere";
const UNMEASURED: [&str; 3] = [
    "Tokens are estimated from bytes, and leave out the files that a body points to.",
    "Skills installed elsewhere share the same budget. Which descriptions go depends on use: the \
     least used first.",
    "Every skill is listed as if Claude Code had it installed; `skills status` shows what each \
     agent really lists here.",
];

pub fn report(root: String, catalog: Catalog, context_window: usize) -> Report {
    let budget = budget::for_window(context_window);
    let groups = catalog.entries.chunk_by(|a, b| a.group == b.group);
    Report {
        root,
        groups: groups
            .map(|group| cost(&group[0].group, group, budget))
            .collect(),
        total: cost(".", &catalog.entries, budget),
        skills: catalog.entries,
        context_window,
        budget,
        unmeasured: catalog.unmeasured.with_standing(&UNMEASURED),
    }
}

fn cost(path: &str, entries: &[Entry], budget: usize) -> Cost {
    let lines: Vec<Line> = entries.iter().filter_map(|entry| entry.line).collect();
    Cost {
        path: path.to_owned(),
        skills: entries.len(),
        listed: lines.len(),
        listing_characters: entries.iter().map(|entry| entry.listing_characters).sum(),
        body_tokens: entries.iter().map(|entry| entry.body_tokens).sum(),
        dropped: dropped(&lines, budget),
        dropped_at_200k: dropped(&lines, budget::for_window(SMALL_WINDOW)),
    }
}

/// With the least and with the most that the built-in skills take.
fn dropped(lines: &[Line], budget: usize) -> [usize; 2] {
    BUILT_IN_RANGE.map(|built_in| {
        let is_kept = budget::keep_texts(budget.saturating_sub(built_in), lines, 0..lines.len());
        is_kept.iter().filter(|&&is_kept| !is_kept).count()
    })
}

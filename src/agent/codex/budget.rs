//! How Codex fits its listing into a share of the model's context.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::agent::settings_file::{SettingsFile, last_value};
use crate::agent::setup::{Budget, Fit, Fitted, Offer, Scope, Usage, listing_order, spend};
use crate::agent::{BODY, Cause, CauseKind, Place};

/// Each built-in skill, with the length of its description.
pub const BUILT_IN: [(&str, usize); 4] = [
    ("imagegen", 570),
    ("openai-docs", 624),
    ("skill-creator", 106),
    ("skill-installer", 225),
];

/// In tokens, for the default model, most others, and any name that Codex does not know.
const USUAL_CONTEXT: usize = 272_000;
const OTHER_CONTEXTS: [(&str, usize); 4] = [
    ("gpt-6.2-sol", 500_000),
    ("gpt-6.1-sol", 500_000),
    ("gpt-6.1-terra", 500_000),
    ("gpt-daybreak-red-latest", 372_000),
];
/// The most that `model_context_window` and `skills.max_context_tokens` can ask for.
const LARGEST_CONTEXT: usize = 872_000;
const LARGEST_SET_BUDGET: usize = 10_000;
const PERCENT_OF_CONTEXT: usize = 2;
const BYTES_PER_TOKEN: usize = 4;
/// In characters, the `...` included.
pub const LONGEST_DESCRIPTION: usize = 1024;
/// The bytes that the table of roots may take before it is charged to the budget.
const FREE_TABLE_BYTES: usize = 144;

/// The tokens that the listing may take.
pub struct TokenBudget {
    limit: usize,
    model: Option<String>,
}

/// One skill's line: `- NAME: TEXT (file: rN/PATH)`.
struct Line {
    /// With no description, the line end included.
    bare_bytes: usize,
    /// Empty where descriptions are not listed.
    description: String,
    /// How many bytes of the description have been given room.
    kept: usize,
}

impl TokenBudget {
    pub fn new(model: Option<&str>, config: &[SettingsFile]) -> Self {
        let model = model.or_else(|| last_value(config, &["model"])?.1.string());
        let known = OTHER_CONTEXTS.iter().find(|(name, _)| Some(*name) == model);
        let context = match count_setting(config, &["model_context_window"]) {
            Some(window) => window.min(LARGEST_CONTEXT),
            None => known.map_or(USUAL_CONTEXT, |(_, context)| *context),
        };
        let limit = match count_setting(config, &["skills", "max_context_tokens"]) {
            Some(tokens) => tokens.min(LARGEST_SET_BUDGET),
            None => context * PERCENT_OF_CONTEXT / 100,
        };
        Self {
            limit,
            model: model.map(str::to_owned),
        }
    }
}

fn count_setting(config: &[SettingsFile], keys: &[&str]) -> Option<usize> {
    Some(last_value(config, keys)?.1.number()? as usize)
}

impl Budget for TokenBudget {
    fn fit(&self, offers: &[Offer<'_>]) -> Fitted {
        let order = listing_order(offers, str::cmp);
        let roots = roots(offers);
        let lines = offers.iter().zip(&roots);
        let mut lines: Vec<Line> = lines.map(|(offer, root)| Line::of(offer, root)).collect();
        let table = table_tokens(offers, &roots);
        let needed = lines
            .iter()
            .map(|line| line.tokens(line.description.len()))
            .sum::<usize>();

        // A line that does not fit is passed over, and a shorter one after it may still fit.
        let mut room = self.limit.saturating_sub(table);
        let mut is_dropped = vec![false; offers.len()];
        for &index in &order {
            is_dropped[index] = !spend(&mut room, lines[index].tokens(0));
        }
        if table + needed <= self.limit {
            lines
                .iter_mut()
                .for_each(|line| line.kept = line.description.len());
        } else if !is_dropped.contains(&true) {
            deal_out(room, &order, &mut lines);
        }

        let mut fits = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            fits.push(if is_dropped[index] {
                Fit::Dropped
            } else {
                line.fit(&offers[index])
            });
        }
        let cause = Cause::new(
            CauseKind::Budget,
            "the listing is past its budget, and Codex fills it in order of name",
            "Switch off skills that you do not use, or raise `skills.max_context_tokens`.",
        );
        Fitted {
            fits,
            costs: Vec::new(),
            usage: Usage {
                limit: self.limit,
                needed: table + needed,
                unit: "token",
                model: self.model.clone(),
            },
            cause: cause.at(Place::Nowhere),
        }
    }
}

impl Line {
    fn of(offer: &Offer<'_>, root: &Path) -> Self {
        let (path_bytes, description) = match offer.description {
            Some(text) => {
                let below = offer.path.strip_prefix(root).unwrap_or(offer.path);
                (below.as_os_str().len(), cut(text))
            }
            None => {
                let built_in = BUILT_IN.iter().find(|(name, _)| *name == offer.name);
                let length = built_in.map_or(0, |(_, length)| *length);
                (
                    offer.name.len() + "/".len() + BODY.len(),
                    " ".repeat(length),
                )
            }
        };
        Self {
            bare_bytes: "- : (file: r0/)\n".len() + offer.name.len() + path_bytes,
            description: if offer.is_name_only {
                String::new()
            } else {
                description
            },
            kept: 0,
        }
    }

    /// The cost with so many bytes of the description, and the space after them.
    fn tokens(&self, description_bytes: usize) -> usize {
        let space = usize::from(description_bytes > 0);
        (self.bare_bytes + description_bytes + space).div_ceil(BYTES_PER_TOKEN)
    }

    fn fit(&self, offer: &Offer<'_>) -> Fit {
        let kept = &self.description[..self.kept];
        match offer.description {
            _ if offer.is_name_only => Fit::Whole,
            _ if kept.is_empty() => Fit::Bare,
            Some(whole) if whole != kept => Fit::Cut(kept.to_owned()),
            _ => Fit::Whole,
        }
    }
}

/// Each description in turn gets one more character, until none can.
fn deal_out(mut room: usize, order: &[usize], lines: &mut [Line]) {
    let mut is_growing = true;
    while is_growing {
        is_growing = false;
        for &index in order {
            let line = &mut lines[index];
            let Some(next) = line.description[line.kept..].chars().next() else {
                continue;
            };
            let longer = line.kept + next.len_utf8();
            if spend(&mut room, line.tokens(longer) - line.tokens(line.kept)) {
                line.kept = longer;
                is_growing = true;
            }
        }
    }
}

/// The folder that each path is given from. The plugins that have one skill each share their
/// marketplace's folder in the cache.
fn roots<'a>(offers: &[Offer<'a>]) -> Vec<&'a Path> {
    let mut counts: HashMap<Option<&str>, usize> = HashMap::new();
    for offer in offers {
        *counts.entry(offer.source.plugin.as_deref()).or_default() += 1;
    }
    let root = |offer: &Offer<'a>| {
        let source = offer.source;
        let is_alone = source.scope == Scope::Plugin && counts[&source.plugin.as_deref()] == 1;
        let is_marketplace = |folder: &&Path| {
            is_alone
                && folder
                    .parent()
                    .is_some_and(|cache| cache.ends_with("plugins/cache"))
        };
        source
            .path
            .ancestors()
            .find(is_marketplace)
            .unwrap_or(&source.path)
    };
    offers.iter().map(root).collect()
}

/// The cost of the lines ``- `rN` = `FOLDER` ``, one for each folder that has a skill.
fn table_tokens(offers: &[Offer<'_>], roots: &[&Path]) -> usize {
    let folders: BTreeSet<&Path> = roots.iter().copied().collect();
    let line_bytes = "- `r0` = ``\n".len();
    let bytes: usize = folders
        .iter()
        .map(|folder| line_bytes + folder.as_os_str().len())
        .sum();
    // The heading above the table is two bytes longer when descriptions are listed.
    let heading = if offers.iter().all(|offer| offer.is_name_only) {
        0
    } else {
        2
    };
    (bytes + heading)
        .saturating_sub(FREE_TABLE_BYTES)
        .div_ceil(BYTES_PER_TOKEN)
}

fn cut(description: &str) -> String {
    if description.chars().count() <= LONGEST_DESCRIPTION {
        return description.to_owned();
    }
    let kept = description.chars().take(LONGEST_DESCRIPTION - "...".len());
    kept.collect::<String>() + "..."
}

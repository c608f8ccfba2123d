//! The room that Claude Code gives the listing, and who gets it.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use unicode_width::UnicodeWidthStr;

use super::listing;
use super::settings::Settings;
use crate::agent::setup::{Budget, Fit, Fitted, Offer, Usage, listing_order, spend};
use crate::agent::{Cause, CauseKind, Place};

/// A skill that comes with Claude Code.
pub struct BuiltIn {
    pub name: &'static str,
    /// Of its text, in terminal columns.
    width: usize,
    pub kind: BuiltInKind,
}

/// How a [`BuiltIn`] is treated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuiltInKind {
    /// It keeps its text whatever the budget.
    Bundled,
    /// The same, and it stays when the others are switched off.
    Permanent,
    /// It competes for the budget like any skill.
    Command,
}

const fn built_in(name: &'static str, width: usize, kind: BuiltInKind) -> BuiltIn {
    BuiltIn { name, width, kind }
}

/// Those of a headless run with an API key, in listing order. An account can add others.
pub const BUILT_IN: [BuiltIn; 13] = [
    built_in("dataviz", 1436, BuiltInKind::Bundled),
    built_in("update-config", 690, BuiltInKind::Bundled),
    built_in("keybindings-help", 228, BuiltInKind::Bundled),
    built_in("code-review", 1060, BuiltInKind::Bundled),
    built_in("simplify", 176, BuiltInKind::Bundled),
    built_in("fewer-permission-prompts", 163, BuiltInKind::Bundled),
    built_in("loop", 336, BuiltInKind::Bundled),
    built_in("claude-api", 1170, BuiltInKind::Bundled),
    built_in("workflow-authoring", 230, BuiltInKind::Bundled),
    built_in("run", 361, BuiltInKind::Bundled),
    built_in("plugin-authoring", 255, BuiltInKind::Permanent),
    built_in("init", 59, BuiltInKind::Command),
    built_in("security-review", 71, BuiltInKind::Command),
];

/// What the built-in skills take, in characters: the least and the most seen.
pub const BUILT_IN_RANGE: [usize; 2] = [5200, 6800];

/// In tokens: that of the default model, of the aliases, and of any name that is not known.
pub const LARGE_WINDOW: usize = 1_000_000;
/// In tokens: that of the older models.
pub const SMALL_WINDOW: usize = 200_000;
/// What the names of the older models hold.
const OLDER_MODELS: [&str; 5] = ["claude-3", "sonnet-4", "haiku-4", "opus-4-5", "opus-4-6"];
const USUAL_FRACTION: f64 = 0.01;

/// In characters, for a window of any size. Observed: 8,000 for 200,000 tokens and 30,000 for
/// 1,000,000, since the newer models are reckoned at three characters a token and not four.
pub fn for_window(context_window: usize) -> usize {
    let at_four_a_token = context_window / 25;
    let at_three_a_token = context_window / 100 * 3;
    at_four_a_token.min(8000).max(at_three_a_token)
}

/// One skill's claim on the listing, in terminal columns.
#[derive(Clone, Copy)]
pub struct Line {
    /// With only its name, and a line end.
    pub bare: usize,
    /// What its text adds to that.
    pub text: usize,
}

impl Line {
    pub fn of(name: &str, alias: Option<&str>, text: Option<&str>) -> Self {
        let bare = listing::line(name, alias, None).width();
        let whole = listing::line(name, alias, text).width();
        Self {
            bare: bare + "\n".len(),
            text: whole.saturating_sub(bare),
        }
    }
}

/// Which of `lines` keep their text. Every name is always listed. The texts are then given room in
/// the order of `ranking`: one that does not fit is passed over, and a shorter one may still fit.
pub fn keep_texts(limit: usize, lines: &[Line], ranking: impl Iterator<Item = usize>) -> Vec<bool> {
    // The last line has no line end.
    let mut room = (limit + 1).saturating_sub(lines.iter().map(|line| line.bare).sum());
    let mut is_kept = vec![false; lines.len()];
    for index in ranking {
        is_kept[index] = spend(&mut room, lines[index].text);
    }
    is_kept
}

/// The columns that the listing may take on one machine.
pub struct ColumnBudget {
    limit: usize,
    /// Where each text is cut.
    longest_text: usize,
    model: Option<String>,
    /// The setting that gave the limit.
    set_at: Place,
    /// How much each skill has been used.
    scores: HashMap<String, f64>,
}

impl ColumnBudget {
    pub fn new(named: Option<&str>, settings: &Settings<'_>, scores: HashMap<String, f64>) -> Self {
        let model = model(named, settings);
        let set_fraction = settings.get("skillListingBudgetFraction");
        let fraction = set_fraction.and_then(|(_, value)| value.number());
        let characters = context_characters(model.unwrap_or_default(), settings) as f64;
        let by_fraction = characters * fraction.unwrap_or(USUAL_FRACTION);
        let by_variable = settings.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET");
        let by_variable = by_variable.and_then(|text| text.trim().parse::<u32>().ok());
        let (limit, set_at) = match (by_variable, set_fraction) {
            (Some(limit @ 1..), _) => (limit as usize, Place::Nowhere),
            (_, Some((file, value))) => (by_fraction as usize, file.place(Some(value.span.start))),
            (_, None) => (by_fraction as usize, Place::Nowhere),
        };
        let longest = settings
            .get("skillListingMaxDescChars")
            .and_then(|(_, value)| value.number());
        Self {
            limit: limit.min(u32::MAX as usize),
            longest_text: longest.map_or(listing::CUT, |longest| longest as usize),
            model: model.map(str::to_owned),
            set_at,
            scores,
        }
    }

    fn line(&self, offer: &Offer<'_>, alias: Option<&str>, text: Option<&str>) -> Line {
        let Some(built_in) = find_built_in(offer).filter(|_| !offer.is_name_only) else {
            return Line::of(offer.name, alias, text);
        };
        let line = Line::of(offer.name, None, Some(""));
        let text = line.text + built_in.width.min(self.longest_text);
        match built_in.kind {
            BuiltInKind::Command => Line { text, ..line },
            BuiltInKind::Bundled | BuiltInKind::Permanent => Line {
                bare: line.bare + text,
                text: 0,
            },
        }
    }
}

/// The model that is asked for, with an alias replaced if a variable redefines it.
fn model<'a>(named: Option<&'a str>, settings: &'a Settings<'_>) -> Option<&'a str> {
    let model = named
        .or_else(|| settings.variable("ANTHROPIC_MODEL"))
        .or_else(|| settings.get("model")?.1.string())?;
    let variable = format!("ANTHROPIC_DEFAULT_{}_MODEL", model.to_ascii_uppercase());
    settings.variable(&variable).or(Some(model))
}

/// How many characters Claude Code takes the model's context to hold.
fn context_characters(model: &str, settings: &Settings<'_>) -> usize {
    let model = model.to_ascii_lowercase();
    let is_older = OLDER_MODELS.iter().any(|older| model.contains(older));
    let is_narrowed = settings
        .switched_on("CLAUDE_CODE_DISABLE_1M_CONTEXT", "")
        .is_some();
    let window = if is_narrowed || (is_older && !model.ends_with("[1m]")) {
        SMALL_WINDOW
    } else {
        LARGE_WINDOW
    };
    window * if is_older { 4 } else { 3 }
}

/// An alias is shown unless a skill earlier in `order` has it too. A line keeps it when the budget
/// takes the text, but not when a setting does.
fn shown_aliases<'a>(offers: &[Offer<'a>], order: &[usize]) -> Vec<Option<&'a str>> {
    let mut taken = HashSet::new();
    let mut shown = vec![None; offers.len()];
    for &index in order {
        let offer = &offers[index];
        shown[index] = offer
            .alias
            .filter(|alias| taken.insert(*alias) && !offer.is_name_only);
    }
    shown
}

fn find_built_in(offer: &Offer<'_>) -> Option<&'static BuiltIn> {
    if offer.description.is_some() {
        return None;
    }
    BUILT_IN.iter().find(|built_in| built_in.name == offer.name)
}

impl Budget for ColumnBudget {
    fn fit(&self, offers: &[Offer<'_>]) -> Fitted {
        let mut ranking = listing_order(offers, collate);
        let aliases = shown_aliases(offers, &ranking);
        let mut texts = Vec::new();
        let mut lines = Vec::new();
        for (offer, alias) in offers.iter().zip(aliases) {
            let whole = offer.description.filter(|_| !offer.is_name_only);
            let text = whole.map(|whole| listing::shorten(whole.to_owned(), self.longest_text));
            lines.push(self.line(offer, alias, text.as_deref()));
            texts.push(text);
        }
        let needed: usize = lines.iter().map(|line| line.bare + line.text).sum();
        let needed = needed.saturating_sub("\n".len());

        if needed > self.limit {
            let scores: Vec<f64> = offers
                .iter()
                .map(|offer| *self.scores.get(offer.name).unwrap_or(&0.0))
                .collect();
            ranking.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        }
        let is_kept = keep_texts(self.limit, &lines, ranking.into_iter());

        let mut fits = Vec::new();
        for (text, is_kept) in texts.into_iter().zip(is_kept) {
            fits.push(match text {
                _ if !is_kept => Fit::Bare,
                Some(text) => Fit::Cut(text),
                None => Fit::Whole,
            });
        }
        let cause = Cause::new(
            CauseKind::Budget,
            "the listing is past its budget, and the skills that are used most keep their text",
            "Shorten descriptions, switch off skills and plugins that you do not use, or raise \
             `skillListingBudgetFraction`.",
        );
        Fitted {
            fits,
            costs: lines.iter().map(|line| line.bare + line.text).collect(),
            usage: Usage {
                limit: self.limit,
                needed,
                unit: "character",
                model: self.model.clone(),
            },
            cause: cause.at(self.set_at.clone()),
        }
    }
}

/// The order of JavaScript's `localeCompare`, as far as ASCII goes: marks, digits and then letters,
/// with lower case first where nothing else differs.
pub fn collate(a: &str, b: &str) -> Ordering {
    let by_weight = a.chars().map(weight).cmp(b.chars().map(weight));
    by_weight.then_with(|| b.cmp(a))
}

fn weight(c: char) -> (usize, char) {
    const MARKS: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    (MARKS.find(c).unwrap_or(MARKS.len()), c.to_ascii_lowercase())
}

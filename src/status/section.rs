//! A heading with marked items, as they stand under the matrix.

use owo_colors::OwoColorize;

use super::report::Concern;
use crate::format::thousands;
use crate::output::{Stream, escape, wrap};

/// How many items a section shows.
const ITEMS_SHOWN: usize = 10;
/// How many names one line gives.
const NAMES_SHOWN: usize = 4;

/// One thing to tell.
pub struct Item {
    concern: Concern,
    headline: String,
    details: Vec<String>,
}

impl Item {
    pub fn new(concern: Concern, headline: String, details: Vec<String>) -> Self {
        Self {
            concern,
            headline,
            details,
        }
    }

    pub fn text(&self) -> String {
        let width = Stream::Out.width();
        let mark = match self.concern {
            Concern::Healthy => "✓",
            Concern::Doubtful => "!",
            Concern::Lost => "✗",
            Concern::Unread | Concern::Deliberate => "·",
        };
        let mark = format!("  {} ", self.concern.paint(mark));
        let mut out = wrap(&escape::line(&self.headline), width, &mark, "    ");
        for detail in &self.details {
            out += &wrap(&escape::line(detail), width, "      ", "        ");
        }
        out
    }
}

/// With a blank line after it. Nothing if there are no items.
pub fn text(heading: &str, items: Vec<Item>) -> String {
    if items.is_empty() {
        return String::new();
    }
    let mut out = format!("{}\n", heading.bold());
    out.extend(items.iter().take(ITEMS_SHOWN).map(Item::text));
    if items.len() > ITEMS_SHOWN {
        out += &format!("  {}\n", more(items.len() - ITEMS_SHOWN));
    }
    out + "\n"
}

pub fn more(count: usize) -> String {
    format!("And {} more, which --json lists.", thousands(count))
}

/// The first few `names`, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    match names.split_at_checked(NAMES_SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => {
            format!("{} and {} more", shown.join(", "), thousands(rest.len()))
        }
        _ => names.join(", "),
    }
}

//! Each standard's own form of report, and what those are built from.

mod checklist;
mod discovery;
mod headings;
mod loader;
mod markdown;
mod parts;
mod xml;

use super::Report;
use crate::output::{Stream, escape, wrap};
use crate::standards::Standard;
use crate::standards::sections::starts_with_digit;

/// The report as text, in its standard's own form.
pub fn write(report: &Report) -> String {
    let mut page = Page::default();
    match report.standard {
        Some(Standard::Headings) => headings::write(&mut page, report),
        Some(Standard::Checklist) => checklist::write(&mut page, report),
        Some(Standard::Discovery) => discovery::write(&mut page, report),
        Some(Standard::Xml) => xml::write(&mut page, report),
        None => loader::write(&mut page, report),
    }
    let needs_a_reader = report.reviewer.is_none() && !report.rules.judgments.is_empty();
    let gist = if needs_a_reader {
        "what needs a reader or a model, scripts, web links"
    } else {
        "what a model does with it, scripts, web links"
    };
    page.gap();
    page.into_text() + &report.unmeasured.text(gist, Stream::Out)
}

/// A report being written. Every line is escaped, so a skill's text can never start a line, or a
/// section, of its own.
#[derive(Default)]
pub struct Page {
    text: String,
}

impl Page {
    /// On a terminal it is folded, and an item goes on under its own text.
    pub fn line(&mut self, text: impl AsRef<str>) {
        let line = escape::line(text.as_ref());
        let text = line.trim_start_matches(' ');
        let indent = &line[..line.len() - text.len()];
        let is_item = !indent.is_empty() || text.starts_with("- ") || starts_with_digit(text);
        let later = format!("{indent}{}", if is_item { "  " } else { "" });
        self.text += &wrap(text, Stream::Out.width(), indent, &later);
    }

    /// A blank line, unless the page is empty or already ends with one.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// A heading or a paragraph, with a blank line on each side.
    pub fn block(&mut self, text: impl AsRef<str>) {
        self.gap();
        self.line(text);
        self.gap();
    }

    /// A bullet for each item.
    pub fn items(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) {
        for item in items {
            self.line(format!("- {}", item.as_ref()));
        }
    }

    /// Bullets under a title, which is left out when there are none.
    pub fn list(&mut self, title: &str, items: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.block(title);
            self.items(items);
        }
    }

    pub fn into_text(self) -> String {
        self.text
    }
}

//! The rules of the house standards, by subject, and the readings of text that several share.

mod concrete;
pub mod content;
pub mod description_form;
pub mod grants;
pub mod headings;
pub mod layout;
mod name_search;
pub mod naming;
pub mod notation;
pub mod options;
mod reach;
pub mod references;
pub mod reporting;
pub mod required_tags;
pub mod sizes;
pub mod tags;
pub mod tools;
pub mod verification;
pub mod wording;
pub mod workflow;

/// What every file of rules uses.
pub(super) mod prelude {
    use crate::rules::path_refs;
    pub use crate::rules::prelude::*;

    // The sources that rules cite.
    pub const AITK: &str = "The aitk standard (erclx/aitk)";
    pub const HEADINGS: &str = "The `headings` standard";
    pub const CHECKLIST: &str = "The `checklist` standard";
    pub const DISCOVERY: &str = "The `discovery` standard";
    pub const XML: &str = "The `xml` standard";
    pub const STANDARDS: &str = "Each house standard that holds it";

    /// The skill's description, or nothing.
    pub fn description<'a>(cx: &Context<'a>) -> &'a str {
        cx.item.field("description").unwrap_or_default()
    }

    /// The body and the references, less templates and examples, which have a style of their own.
    pub fn instructions<'a>(cx: &Context<'a>) -> impl Iterator<Item = &'a Document> {
        cx.item
            .documents()
            .filter(|document| !path_refs::is_sample(document))
    }
}

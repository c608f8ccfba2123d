//! The aitk layout and its standard, as far as `audit`, `drift` and the `aitk` profile share them.

use std::io;

use crate::syntax::text::DecodeError;
use crate::syntax::{Document, text};

/// The corpus that a project ships.
pub const SHIPPED: &str = "claude/skills";
/// Both corpora: the shipped skills, and the project's own.
pub const CORPORA: [&str; 2] = [SHIPPED, ".claude/skills"];
/// The file beside a body that says why the skill exists.
pub const REQUIREMENT: &str = "REQUIREMENT.md";
/// The file that a skill's folder must not hold.
pub const README: &str = "README.md";
/// The longest description that passes, in characters.
pub const DESCRIPTION_LIMIT: usize = 1024;
/// The headings that a requirement must have.
pub const SECTIONS: [&str; 2] = ["Gap", "Must"];

/// What the standard asks for and no program can judge.
pub const UNMEASURED: [&str; 4] = [
    "Whether each Must follows from a stated gap.",
    "Whether a gap is an observed failure or only an intention.",
    "Whether a description routes the right requests to its skill.",
    "The 150-line body checkpoint, which is advice and not a rule.",
];

/// Whether `name` matches `^[a-z0-9]+(-[a-z0-9]+)*$`.
pub fn is_kebab_case(name: &str) -> bool {
    name.split('-').all(is_lower_case_word)
}

fn is_lower_case_word(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9'))
}

/// The headings that a `REQUIREMENT.md` lacks, or why it cannot be judged.
pub fn missing_sections(read: io::Result<Vec<u8>>) -> Result<Vec<&'static str>, DecodeError> {
    // No loader reads this file, so it may be in any encoding that an editor saves.
    let requirement = Document::plain(read.map(|bytes| text::from_bytes(&bytes).into_bytes()));
    if let Some(error) = &requirement.decode_error
        && !requirement.is_legible()
    {
        return Err(error.clone());
    }
    let headings = &requirement.markdown().headings;
    let mut missing = SECTIONS.to_vec();
    missing.retain(|title| !headings.iter().any(|heading| heading.is(title)));
    Ok(missing)
}

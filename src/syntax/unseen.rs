//! Characters that an editor does not draw, or draws as a plain space.

use super::Span;

const BLACK_FLAG: char = '\u{1F3F4}';
const CANCEL_TAG: char = '\u{E007F}';
/// Each tag character is an ASCII one, moved up by this.
const TAG_OFFSET: u32 = 0xE0000;
/// How many tags name the region of a flag, at most.
const LONGEST_REGION: usize = 6;

/// The ASCII character that `c` stands for, if it is a tag.
pub fn untagged(c: char) -> Option<char> {
    char::from_u32(u32::from(c).checked_sub(TAG_OFFSET)?).filter(char::is_ascii)
}

/// Whether `c` takes no room, and no script needs it between its letters.
pub fn is_blank(c: char) -> bool {
    matches!(
        c,
        '\u{AD}' | '\u{34F}' | '\u{115F}' | '\u{1160}' | '\u{180E}' | '\u{200B}'
            | '\u{2060}'..='\u{2064}' | '\u{206A}'..='\u{206F}' | '\u{3164}' | '\u{FEFF}'
            | '\u{FFA0}' | '\u{FFF9}'..='\u{FFFB}'
    )
}

/// A joiner or a variation selector, which shapes an emoji or a letter beside it.
pub fn is_modifier(c: char) -> bool {
    matches!(
        c,
        '\u{200C}' | '\u{200D}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}'
    )
}

/// Whether `c` is drawn as a space, though no shell splits words at it.
pub fn is_odd_space(c: char) -> bool {
    matches!(
        c,
        '\u{A0}' | '\u{1680}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}' | '\u{3000}'
    )
}

pub fn is_undrawn(c: char) -> bool {
    is_blank(c) || is_modifier(c) || untagged(c).is_some()
}

/// Each character that is not ASCII, with its offset. Most text has few, so it is passed over in
/// blocks.
pub fn beyond_ascii(text: &str) -> impl Iterator<Item = (usize, char)> {
    const BLOCK: usize = 32;
    let blocks = text.as_bytes().chunks(BLOCK).enumerate();
    let mixed = blocks.filter(|(_, block)| !block.is_ascii());
    let offsets = mixed.flat_map(|(index, block)| index * BLOCK..index * BLOCK + block.len());
    offsets
        .filter(|&at| !text.as_bytes()[at].is_ascii())
        .filter_map(|at| Some((at, text.get(at..)?.chars().next()?)))
}

/// Each run of undrawn characters, but those that belong to the emoji or the letter before them.
pub fn runs(text: &str) -> Vec<Span> {
    let mut runs: Vec<Span> = Vec::new();
    for (at, c) in beyond_ascii(text).filter(|(_, c)| is_undrawn(*c)) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += c.len_utf8(),
            _ => runs.push(at..at + c.len_utf8()),
        }
    }
    runs.retain(|run| !shapes(text[..run.start].chars().next_back(), &text[run.clone()]));
    runs
}

/// Whether all that `run` does is to shape the character before it, its `base`.
fn shapes(base: Option<char>, run: &str) -> bool {
    if base == Some(BLACK_FLAG)
        && let Some(region) = run.strip_suffix(CANCEL_TAG)
    {
        let is_code = |c| untagged(c).is_some_and(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
        return region.chars().count() <= LONGEST_REGION && region.chars().all(is_code);
    }
    // A keycap starts with a digit, `#` or `*`.
    let takes_modifier =
        |base: char| !base.is_ascii() || (run == "\u{FE0F}" && !base.is_alphabetic());
    base.is_some_and(takes_modifier) && run.chars().count() <= 2 && run.chars().all(is_modifier)
}

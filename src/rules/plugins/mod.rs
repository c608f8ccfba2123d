//! Plugins and marketplaces: their own files, and the skills that those miss.

mod manifests;
mod skills;
mod strays;

pub use self::manifests::{MANIFEST_INVALID, MANIFEST_PATH_MISSING};
pub use self::skills::{SKILL_UNLISTED, too_long_for_codex};

//! Plugins and marketplaces: their own files, and the skills that those miss.

mod manifest_fixes;
mod manifests;
pub mod others;
mod skills;
mod strays;
mod versions;

pub use self::manifests::{MANIFEST_INVALID, MANIFEST_PATH_MISSING};
pub use self::skills::{SKILL_UNLISTED, is_put_away, too_long_for_codex};
pub use self::versions::VERSION_STALE;

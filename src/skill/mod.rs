//! From files to parsed skills. Nothing here knows a rule.

mod document;
pub mod files;
pub mod frontmatter;
pub mod markdown;
pub mod retry;
pub mod tags;
pub mod text;
pub mod yaml;

pub use self::document::Document;
pub use self::files::{Disk, Files};
pub use self::frontmatter::Reader;

pub const BODY: &str = "SKILL.md";

//! From bytes to text, YAML, frontmatter, Markdown and tags. Nothing here knows an agent.

pub mod data;
mod document;
pub mod edit;
pub mod english;
pub mod frontmatter;
pub mod key_line;
pub mod markdown;
pub mod references;
pub mod rewrite;
pub mod shell;
pub mod tags;
pub mod text;
pub mod unseen;
pub mod yaml;

pub use self::document::Document;

/// A byte range in the original file.
pub type Span = std::ops::Range<usize>;

//! Symbolic links, and the text files that git writes in their place.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::{Files, paths};

/// How many links one path may pass through, as on Linux.
pub const LINK_LIMIT: usize = 40;

/// macOS takes no longer target, in bytes. Nearly every body is longer, and is not read twice.
const LONGEST_PORTABLE_TARGET: u64 = 1024;

/// Where a path leads. Nothing need be there.
#[derive(Default)]
pub struct Route {
    pub end: PathBuf,
    /// Each link on the way, in its real folder.
    pub links: Vec<PathBuf>,
}

impl Route {
    /// Follows an absolute `path` through the links whose targets `read_link` gives.
    pub fn of(path: &Path, read_link: &dyn Fn(&Path) -> Option<PathBuf>) -> io::Result<Self> {
        let mut route = Self::default();
        route.follow(path, read_link)?;
        Ok(route)
    }

    fn follow(
        &mut self,
        path: &Path,
        read_link: &dyn Fn(&Path) -> Option<PathBuf>,
    ) -> io::Result<()> {
        for part in path.components() {
            match part {
                Component::CurDir => continue,
                Component::ParentDir => _ = self.end.pop(),
                _ => self.end.push(part),
            }
            if let Some(target) = read_link(&self.end) {
                if self.links.len() == LINK_LIMIT {
                    return Err(io::Error::other("a loop of links"));
                }
                self.links.push(self.end.clone());
                self.end.pop();
                self.follow(&target, read_link)?;
            }
        }
        Ok(())
    }
}

/// The target, if git wrote `file` in place of a link, as it does by default on Windows. Such a
/// file holds a path and nothing else, not even a line end. `is_link` gives git's record, which a
/// copy of such a checkout does not have.
pub fn target_left_as_text(
    files: &dyn Files,
    file: &Path,
    is_link: impl FnOnce() -> Option<bool>,
) -> Option<String> {
    if files.size(file).ok()? > LONGEST_PORTABLE_TARGET {
        return None;
    }
    let text = paths::show_bytes(&files.read(file).ok()?);
    if text.is_empty() || text.contains(char::is_control) {
        return None;
    }
    let looks_like_a_path = text.starts_with("../") || (text.contains('/') && !text.contains(' '));
    let is_link = is_link()
        .unwrap_or_else(|| looks_like_a_path || files.kind(&file.with_file_name(&text)).is_ok());
    is_link.then_some(text)
}

//! Paths as reports spell them.

use std::fmt::Write;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// `path` from `base`, with `.` and `..` worked out on the text alone.
pub fn join(base: &Path, path: &Path) -> PathBuf {
    let mut joined = PathBuf::with_capacity(base.as_os_str().len() + 1 + path.as_os_str().len());
    // The root of an absolute `path` takes the place of all before it.
    for part in base.components().chain(path.components()) {
        match part {
            Component::CurDir => {}
            Component::ParentDir => {
                joined.pop();
            }
            other => joined.push(other),
        }
    }
    joined
}

/// Bytes that are not UTF-8 become `\xNN`, so that two names never print alike.
pub fn show_bytes(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        shown.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02X}");
        }
    }
    shown
}

/// A path as text, with `/` between its names on every platform.
pub fn show(path: impl AsRef<Path>) -> String {
    let shown = show_bytes(path.as_ref().as_os_str().as_encoded_bytes());
    if MAIN_SEPARATOR == '/' {
        shown
    } else {
        shown.replace(MAIN_SEPARATOR, "/")
    }
}

/// The way from `base` to `path`, or `path` itself where there is none.
pub fn relative(path: &Path, base: &Path) -> PathBuf {
    match pathdiff::diff_paths(path, base) {
        Some(same) if same.as_os_str().is_empty() => ".".into(),
        Some(way) => way,
        None => path.to_owned(),
    }
}

/// [`relative`], as text.
pub fn show_from(path: &Path, base: &Path) -> String {
    show(relative(path, base))
}

/// The last name in `path`, as text.
pub fn last_name(path: &Path) -> String {
    show(path.file_name().unwrap_or_default())
}

/// The top of the git checkout that holds `folder`.
pub fn checkout_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| is_checkout_root(above))
}

pub fn is_checkout_root(folder: &Path) -> bool {
    folder.join(".git").exists()
}

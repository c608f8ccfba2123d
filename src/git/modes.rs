//! Giving a tracked file its execute bit in the index, from which every clone gets its mode.

use std::io;
use std::path::Path;
use std::process::Stdio;

use super::{Checkout, EntryKind};
use crate::fs::paths;
use crate::machine;

/// Stages the mode of `file`, which has no link in its path, and none of its unstaged edits.
pub fn stage_execute_bit(checkout: &Checkout, file: &Path) -> io::Result<()> {
    let index = checkout.index(file).ok().flatten();
    let staged = index.and_then(|index| index.item(file));
    let staged = staged.filter(|item| item.kind == EntryKind::Blob);
    let Some((staged, top)) = staged.zip(paths::checkout_root(file)) else {
        return Ok(());
    };
    let mut git = machine::git_command().ok_or(io::Error::other("there is no `git` on PATH"))?;
    // A repository's own settings must start no program.
    git.args([
        "-c",
        "core.fsmonitor=false",
        "-c",
        "core.hooksPath=/dev/null",
    ])
    .args(["update-index", "--cacheinfo"])
    .arg(format!(
        "100755,{},{}",
        staged.id,
        paths::show_from(file, top)
    ))
    .current_dir(top)
    .stdin(Stdio::null());
    let done = git.output()?;
    if done.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&done.stderr);
    Err(io::Error::other(
        said.lines().next().unwrap_or("git failed"),
    ))
}

//! Manifests that lie at the top of a plugin or a marketplace, where Claude Code reads none.

use std::path::Path;

use super::plugin::MANIFEST_FOLDER;
use crate::agent::settings_file::{self, IfInvalid, SettingsFile};
use crate::fs::{Files, paths};
use crate::syntax::data::Format;

pub const MARKETPLACE: &str = "marketplace.json";
pub const PLUGIN: &str = "plugin.json";

/// The catalogue directly in `top`, if it has Claude Code's shape and that is the top of its
/// checkout or of its sources.
pub fn marketplace(files: &dyn Files, top: &Path) -> Option<SettingsFile> {
    let file = open(files, top, MARKETPLACE)?;
    let mut sources = file
        .list(&["plugins"])
        .iter()
        .filter_map(|entry| entry.get("source")?.string());
    let starts_here = sources.any(|source| files.kind(&top.join(source)).is_ok())
        || (paths::is_checkout_root(top) && !file.list(&["plugins"]).is_empty());
    // Other agents keep theirs in a dot-folder of their own.
    let is_anothers = top.file_name()?.as_encoded_bytes().starts_with(b".");
    let is_meant = starts_here && !is_anothers && file.get(&["owner"]).is_some();
    Some(file).filter(|_| is_meant)
}

/// The manifest directly in `top`, if it names a plugin.
pub fn plugin(files: &dyn Files, top: &Path) -> Option<SettingsFile> {
    open(files, top, PLUGIN).filter(|file| file.string(&["name"]).is_some())
}

/// `None` too where the right place has a file of that name, or a link from above to this one.
fn open(files: &dyn Files, top: &Path, name: &str) -> Option<SettingsFile> {
    let path = top.join(name);
    if !files.is_file(&path) || files.is_file(&top.join(MANIFEST_FOLDER).join(name)) {
        return None;
    }
    let real = files.real_path(&path).ok()?;
    let mut rightful = top
        .ancestors()
        .map(|above| above.join(MANIFEST_FOLDER).join(name));
    if rightful.any(|link| files.real_path(&link).is_ok_and(|target| target == real)) {
        return None;
    }
    settings_file::read_from(
        files,
        path,
        Format::Jsonc,
        IfInvalid::Then("it is not read"),
    )
    .ok()?
}

//! What an installer copied, and from where.

use std::path::{Path, PathBuf};

use super::settings_file::{self, IfInvalid, SettingsFile};
use crate::fs::paths;
use crate::syntax::data::Format;

/// A plugin or a skill that is read from a copy, which its source can leave behind.
#[derive(Clone)]
pub struct Install {
    /// What its installer calls it.
    pub name: String,
    pub copy: Release,
    pub source: Release,
    /// The files and folders in it that hold skills and commands, from its top.
    pub parts: Vec<PathBuf>,
    /// False where the installer's update goes by a version that has not changed.
    pub update_fetches: bool,
    /// How to get the source's text, in sentences.
    pub fix: String,
}

/// One state of a plugin or a skill on this disk.
#[derive(Clone)]
pub struct Release {
    pub root: PathBuf,
    pub version: Option<String>,
}

impl Install {
    pub fn has_other_version(&self) -> bool {
        let versions = self.copy.version.as_ref().zip(self.source.version.as_ref());
        versions.is_some_and(|(own, theirs)| own != theirs)
    }
}

impl Release {
    pub fn new(root: &Path, version: Option<&str>) -> Self {
        Self {
            root: root.to_owned(),
            version: version.map(str::to_owned),
        }
    }

    /// With the version that its `manifest` gives.
    pub fn of(root: &Path, manifest: Option<&SettingsFile>) -> Self {
        Self::new(root, manifest.and_then(|file| file.string(&["version"])))
    }

    /// The way from its top to each of `places` that is inside it.
    pub fn parts(&self, places: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let inside = |place: PathBuf| Some(place.strip_prefix(&self.root).ok()?.to_owned());
        places.into_iter().filter_map(inside).collect()
    }
}

/// A command for the user to run, in backticks. Names come from files, so each word is quoted.
pub fn command(words: &[&str]) -> String {
    let quoted = words
        .iter()
        .map(|word| shlex::try_quote(word).unwrap_or_default());
    format!("`{}`", quoted.collect::<Vec<_>>().join(" "))
}

/// The first of the JSON files at `places` under `root` that is there.
pub fn first_file(root: &Path, places: &[&str], if_invalid: IfInvalid) -> settings_file::Reading {
    for place in places {
        if let Some(file) = settings_file::read(root.join(place), Format::Json, if_invalid)? {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

/// The folder of the plugin `name` in the marketplace at `root`, unless it is fetched from elsewhere.
pub fn plugin_folder(root: &Path, marketplace: &SettingsFile, name: &str) -> Option<PathBuf> {
    let mut entries = marketplace.list(&["plugins"]).iter();
    let entry =
        entries.find(|entry| entry.get("name").and_then(|name| name.string()) == Some(name));
    let source = entry?.get("source")?;
    let written = match source.get("source") {
        Some(kind) if kind.string() == Some("local") => source.get("path")?.string()?,
        _ => source.string()?,
    };
    let base = marketplace.string(&["metadata", "pluginRoot"]);
    let base = base.filter(|_| !written.starts_with('.')).unwrap_or(".");
    Some(paths::join(&root.join(base), Path::new(written)))
}

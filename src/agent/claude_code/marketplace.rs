//! `marketplace.json`: a catalogue of plugins.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::plugin::MANIFEST_FOLDER;
use super::schema;
use crate::agent::Cause;
use crate::agent::settings_file::{self, IfInvalid, SettingsFile};
use crate::fs::{Files, paths};
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

/// A catalogue. Its entries are checked one by one, as they are used.
pub struct Marketplace {
    /// The folder that holds the manifest's folder.
    pub root: PathBuf,
    pub file: Arc<SettingsFile>,
}

/// One plugin in a catalogue.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub marketplace: &'a Marketplace,
    pub node: &'a Node,
}

impl Marketplace {
    pub const NOTHING_LOADS: IfInvalid = IfInvalid::Then("none of its plugins is loaded");

    pub fn path(root: &Path) -> PathBuf {
        root.join(MANIFEST_FOLDER).join("marketplace.json")
    }

    /// The catalogue under `root`, whatever it holds.
    pub fn open(files: &dyn Files, root: &Path, format: Format) -> Result<Option<Self>, Cause> {
        let file = settings_file::read_from(files, Self::path(root), format, Self::NOTHING_LOADS)?;
        let root = root.to_owned();
        Ok(file.map(|file| Self {
            root,
            file: file.into(),
        }))
    }

    /// The catalogue under `root`, if there is one and Claude Code accepts it.
    pub fn read(files: &dyn Files, root: &Path) -> Result<Option<Self>, Cause> {
        let Some(marketplace) = Self::open(files, root, Format::Json)? else {
            return Ok(None);
        };
        match schema::marketplace_faults(&marketplace.file)
            .into_iter()
            .next()
        {
            Some(fault) => Err(fault),
            None => Ok(Some(marketplace.for_entries())),
        }
    }

    /// From now on, a fault costs only the plugin of its entry.
    pub fn for_entries(self) -> Self {
        let file =
            Arc::unwrap_or_clone(self.file).otherwise(IfInvalid::Then("that plugin is not loaded"));
        Self {
            file: file.into(),
            ..self
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.file.list(&["plugins"]).iter().map(|node| Entry {
            marketplace: self,
            node,
        })
    }

    /// Of two entries with one name, the first counts.
    pub fn entry(&self, name: &str) -> Option<Entry<'_>> {
        self.entries().find(|entry| entry.name() == Some(name))
    }
}

impl<'a> Entry<'a> {
    pub fn name(&self) -> Option<&'a str> {
        self.node.get("name")?.string()
    }

    /// The plugin's root, if its source is a path in the marketplace. Any other is fetched.
    pub fn folder(&self) -> Result<Option<PathBuf>, Cause> {
        let file = &self.marketplace.file;
        let Some(source) = self.node.get("source") else {
            let fix = "Give the plugin's folder, as a path that starts with ./.";
            return Err(file.invalid(self.node, "`source` is missing").fixed_by(fix));
        };
        let Some(written) = source.string() else {
            return Ok(None);
        };
        let is_bare_name = self.base().is_some() && !written.contains('/');
        let fault = if written.split('/').any(|name| name == "..") {
            "`source` holds `..`"
        } else if !is_from_top(written) && !is_bare_name {
            "`source` does not start with ./"
        } else {
            return Ok(self.meant_folder());
        };
        let fix = match self.meant_folder() {
            Some(meant) => paths::show_from(&meant, &self.marketplace.root),
            None => written.to_owned(),
        };
        Err(file
            .invalid(source, fault)
            .fixed_by(schema::from_dot(&fix, "marketplace")))
    }

    /// The folder in the marketplace that its source names, be it in a form that is refused.
    pub fn meant_folder(&self) -> Option<PathBuf> {
        let root = &self.marketplace.root;
        let written = self.node.get("source")?.string()?;
        let base = self.base().filter(|_| !is_from_top(written)).unwrap_or(".");
        let folder = paths::join(root, &Path::new(base).join(written));
        Some(folder).filter(|folder| folder.starts_with(root) && !written.contains(':'))
    }

    /// The folder in which a source that is a bare name is looked for.
    fn base(&self) -> Option<&'a str> {
        self.marketplace.file.string(&["metadata", "pluginRoot"])
    }

    /// Whether the plugin is the whole marketplace, which other entries may share with it.
    pub fn is_at_root(&self) -> bool {
        self.meant_folder().as_ref() == Some(&self.marketplace.root)
    }
}

fn is_from_top(source: &str) -> bool {
    source == "." || source.starts_with("./")
}

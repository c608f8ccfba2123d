//! `marketplace.json`: a catalogue of plugins.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::plugin::MANIFEST_FOLDER;
use super::{schema, shape};
use crate::agent::Cause;
use crate::agent::settings_file::{self, IfInvalid, SettingsFile};
use crate::fs::{Files, paths};
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

/// Names that the client keeps for sources of its own.
const BUILT_IN_NAMES: &str = "inline builtin skills-dir synced";
/// Names that it takes only from Anthropic's repositories, beside those that look official.
const RESERVED_NAMES: &str = "agent-skills anthropic-agent-skills claude-code-marketplace \
    claude-code-plugins claude-community claude-for-financial-services claude-for-legal \
    financial-services-plugins first-party-plugins healthcare knowledge-work-plugins life-sciences";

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

    /// Why `plugin marketplace add` refuses the name in `file`, which has the right shape.
    pub fn refused_name(file: &SettingsFile) -> Option<Cause> {
        let node = file.get(&["name"])?;
        let name = node.string().filter(|name| schema::is_word(name))?;
        let name = name.to_ascii_lowercase();
        let is_among = |names: &str| names.split(' ').any(|other| other == name);
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
            && !name.contains("..");
        let of_owner = |key| file.string(&["owner", key]).unwrap_or_default();
        let is_anthropics =
            of_owner("name") == "Anthropic" || of_owner("email").ends_with("@anthropic.com");
        let is_kept = is_among(RESERVED_NAMES) || looks_official(&name);
        let (fault, fix) = if !is_plain {
            (
                "`name` is not a plain name",
                "Use ASCII letters and digits, joined by `-`, `_` or `.`.",
            )
        } else if is_among(BUILT_IN_NAMES) || (is_kept && !is_anthropics) {
            (
                "`name` is reserved",
                "Choose another, such as one that starts with your own name.",
            )
        } else {
            return None;
        };
        Some(file.invalid(node, fault).fixed_by(fix))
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
            .fixed_by(shape::from_dot(&fix, "marketplace")))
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

fn looks_official(name: &str) -> bool {
    let joined = name.replace(['-', '_', '.'], "");
    ["anthropic", "claude"].iter().any(|maker| {
        joined.contains(&format!("official{maker}"))
            || joined.contains(&format!("{maker}official"))
            || joined.starts_with(&format!("{maker}plugins"))
            || joined.starts_with(&format!("{maker}marketplace"))
    })
}

fn is_from_top(source: &str) -> bool {
    source == "." || source.starts_with("./")
}

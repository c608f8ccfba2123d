//! What an update would do for a plugin that is read from the cache.

use std::path::Path;

use super::manifest;
use super::marketplace::Entry;
use crate::agent::Plugin;
use crate::agent::install::{Install, Release, command};
use crate::fs::Disk;
use crate::syntax::yaml::Node;

/// The `cached` plugin with its `source` in the marketplace's clone. An update goes by the version,
/// and by the commit only where the plugin has none.
pub fn install(
    id: &str,
    record: &Node,
    cached: &Plugin,
    source: &Path,
    entry: Entry<'_>,
) -> Install {
    let text = |key| record.get(key).and_then(Node::string);
    let (offered, _) = manifest::load(&Disk, source, Some(entry));
    let own = cached.manifest.as_ref();
    let version = text("version").or_else(|| own?.string(&["version"]));
    let copy = Release::new(&cached.root, version);
    let source = Release::new(source, offered.version());

    let mut parts = Vec::new();
    for (release, plugin) in [(&copy, cached), (&source, &offered)] {
        let places = plugin.skills().into_iter();
        let places = places.chain(plugin.prompts(&Disk, "commands"));
        parts.extend(release.parts(places.map(|(path, _)| path)));
    }
    parts.sort();
    parts.dedup();

    let run = |verb: &[&str]| {
        let mut words = [&["claude", "plugin"], verb, &[id]].concat();
        if let Some(scope) = text("scope").filter(|&scope| scope != "user") {
            words.extend(["--scope", scope]);
        }
        command(&words)
    };
    let update_fetches = source.version.is_none() || source.version != copy.version;
    let fix = if update_fetches {
        format!("Run {}.", run(&["update"]))
    } else {
        format!(
            "Ask its author to raise the version, or run {} and then {}.",
            run(&["uninstall", "--keep-data"]),
            run(&["install"])
        )
    };
    Install {
        name: id.to_owned(),
        copy,
        source,
        parts,
        update_fetches,
        fix,
    }
}

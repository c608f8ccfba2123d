//! OpenCode's plugins. They are code, and only by running one could we tell which skills it adds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::agent::settings_file::SettingsFile;
use crate::agent::setup::{Blocked, Scope, Setup, SkillSource};
use crate::agent::{Cause, CauseKind};
use crate::fs::{Disk, Files, paths};
use crate::machine::Machine;

/// Adds the `skills` folder of each plugin's package as uncertain, and names every plugin.
pub fn add(machine: &Machine, config: &[SettingsFile], folders: &[PathBuf], setup: &mut Setup) {
    let mut names = BTreeSet::new();
    for file in config {
        // An item may be a pair of the plugin and its options.
        for item in file.list(&["plugin"]) {
            let Some(written) = item.items().first().and_then(|first| first.string()) else {
                continue;
            };
            let (name, root) = package(machine, file.folder(), written);
            if let Some(root) = root.filter(|_| !names.contains(&name)) {
                let reason = "it is in a plugin, and loads only if the plugin's code adds it";
                let fix = "To be sure of it, add its folder to `skills.paths`.";
                let cause = Cause::new(CauseKind::Setting, reason, fix);
                let place = file.place(Some(item.span.start));
                setup.sources.push(SkillSource {
                    plugin: Some(name.clone()),
                    blocked: Some(Blocked::Uncertain(cause.at(place))),
                    ..SkillSource::skills(root.join("skills"), Scope::Plugin)
                });
            }
            names.insert(name);
        }
    }
    for folder in folders {
        for own in ["plugin", "plugins"] {
            let entries = Disk.list(&folder.join(own)).unwrap_or_default();
            let files = entries.iter().map(|entry| paths::show(&entry.name));
            names.extend(files.filter(|name| name.ends_with(".js") || name.ends_with(".ts")));
        }
    }
    if !names.is_empty() {
        let names = Vec::from_iter(names).join(", ");
        let sentence = format!("OpenCode: the skills that its plugins' code adds ({names}).");
        setup.unmeasured.push(sentence);
    }
}

/// The name and the folder of a plugin, which is `written` as a path or as a package to fetch.
fn package(machine: &Machine, base: &Path, written: &str) -> (String, Option<PathBuf>) {
    let written = written.strip_prefix("file://").unwrap_or(written);
    if written.starts_with(['.', '~']) || Path::new(written).is_absolute() {
        let root = paths::join(base, &machine.expand_home(written, base));
        return (paths::last_name(&root), Some(root));
    }
    // What follows the name may be an address with a token, and is never shown.
    let name = match written.match_indices('@').find(|&(at, _)| at > 0) {
        Some((at, _)) => &written[..at],
        None => written,
    };
    if name.contains(':') {
        return ("one given by its address".into(), None);
    }
    let version = if name == written { "@latest" } else { "" };
    let cache = machine.path("XDG_CACHE_HOME");
    let root = cache.or_else(|| machine.in_home(".cache")).map(|cache| {
        cache.join(format!(
            "opencode/packages/{written}{version}/node_modules/{name}"
        ))
    });
    (name.to_owned(), root)
}

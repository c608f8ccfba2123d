//! Gemini CLI's extensions, and the rules that enable them by folder.

use std::path::{Path, PathBuf};

use super::AGENT;
use crate::agent::install::{Install, Release, command};
use crate::agent::settings_file::{self, IfInvalid, SettingsFile};
use crate::agent::setup::{Blocked, Scope, Setup, SkillSource};
use crate::agent::{Cause, CauseKind, other_plugins};
use crate::fs::{Disk, FileKind, Files, paths};
use crate::syntax::data::Format;

/// An extension's skills have no prefix. Of two extensions, the later by name wins.
pub fn add(folder: &Path, cwd: &Path, setup: &mut Setup) {
    let Ok(entries) = Disk.list(folder) else {
        return;
    };
    let path = folder.join("extension-enablement.json");
    let reading = settings_file::read(path, Format::Json, IfInvalid::Ignores);
    let enablement = settings_file::usable(reading, |_| Ok(()), &mut setup.invalid_files);
    for entry in entries
        .iter()
        .rev()
        .filter(|entry| entry.kind == FileKind::Folder)
    {
        let installed = folder.join(&entry.name);
        // A linked extension is read from its source.
        let root = source_of(&installed, "link").unwrap_or(installed.clone());
        let mut source = SkillSource::skills(root.join("skills"), Scope::Plugin);
        source.plugin = Some(paths::show(&entry.name));
        match read_manifest(&root) {
            Ok(manifest) => {
                let name = manifest.string(&["name"]).unwrap_or_default();
                let off = enablement
                    .as_ref()
                    .and_then(|file| disabling_rule(file, name, cwd));
                if let (None, Some(from)) = (&off, source_of(&installed, "local")) {
                    setup.installs.extend(copied(name, &manifest, &from));
                }
                source = source.disabled_by(off.as_ref());
            }
            Err(cause) => source.blocked = Some(Blocked::Broken(cause)),
        }
        setup.add_source(source);
    }
}

/// The folder that an extension came from, if it was installed in this way.
fn source_of(installed: &Path, way: &str) -> Option<PathBuf> {
    let path = installed.join(".gemini-extension-install.json");
    let record = settings_file::read(path, Format::Json, IfInvalid::Ignores).ok()??;
    let source = record.string(&["source"])?;
    (record.string(&["type"]) == Some(way)).then(|| source.into())
}

fn read_manifest(root: &Path) -> Result<SettingsFile, Cause> {
    let path = root.join("gemini-extension.json");
    let if_invalid = IfInvalid::Then("the extension is not loaded");
    let Some(manifest) = settings_file::read(path.clone(), Format::Json, if_invalid)? else {
        let reason = "the extension has no manifest";
        return Err(Cause::new(CauseKind::InvalidFile, reason, "Add one.").in_file(path));
    };
    let demands = other_plugins::of_agent(&AGENT).and_then(|kind| kind.demands);
    let faults = demands.map(|shape| shape.causes(&manifest, &manifest.root));
    match faults.into_iter().flatten().next() {
        Some(fault) => Err(fault),
        None => Ok(manifest),
    }
}

/// An update goes by the version alone.
fn copied(name: &str, manifest: &SettingsFile, from: &Path) -> Option<Install> {
    let copy = Release::of(manifest.folder(), Some(manifest));
    let source = Release::of(from, Some(&read_manifest(from).ok()?));
    let update_fetches = copy.version != source.version;
    let run = |verb, what: &str| command(&["gemini", "extensions", verb, what]);
    let fix = if update_fetches {
        format!("Run {}.", run("update", name))
    } else {
        format!(
            "Raise its version, or run {} and then {}.",
            run("uninstall", name),
            run("install", &paths::show(from))
        )
    };
    Some(Install {
        name: name.to_owned(),
        copy,
        source,
        parts: vec!["skills".into()],
        update_fetches,
        fix,
    })
}

/// The last rule that covers `cwd` counts, and one that starts with `!` disables.
fn disabling_rule(file: &SettingsFile, extension: &str, cwd: &Path) -> Option<Cause> {
    for rule in file.get(&[extension, "overrides"])?.list().iter().rev() {
        let written = rule.string()?;
        let pattern = written.trim_start_matches('!');
        let covers = match pattern.strip_suffix('*') {
            Some(folder) => cwd.starts_with(folder),
            None => cwd == Path::new(pattern),
        };
        if covers && written.starts_with('!') {
            // Without the scope, it is enabled only below the home.
            let enable = ["gemini", "extensions", "enable", "--scope", "workspace"];
            let fix = format!("Run {}.", command(&[&enable[..], &[extension]].concat()));
            return Some(file.setting(rule, "its extension is disabled here", fix));
        } else if covers {
            return None;
        }
    }
    None
}

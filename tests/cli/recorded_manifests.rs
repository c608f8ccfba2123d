//! `lint` against what Claude Code made of generated plugin files. No client is needed:
//! docs/recording.md describes the recording, and how to make it again.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::support::{Project, items, text};

const RECORDING: &str = include_str!("../agents/recorded/manifests.json");
const MANIFEST: &str = ".claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

fn merged(mut base: Value, part: &Value) -> Value {
    for (key, value) in part.as_object().unwrap() {
        base[key] = value.clone();
    }
    base
}

fn shop(entries: &[Value]) -> Value {
    json!({"name": "shop", "owner": {"name": "A"}, "plugins": entries})
}

/// `lay_out` gives the file that holds one recorded part, by its path in the plugin.
fn assert_agrees(subject: &str, lay_out: fn(&Value) -> (&'static str, Value)) {
    let recording: Value = serde_json::from_str(RECORDING).unwrap();
    let cases = items(&recording[subject]);
    assert!(cases.len() > 50, "only {} cases", cases.len());
    let project = Project::new();
    for (number, case) in cases.iter().enumerate() {
        let (path, content) = lay_out(&case[1]);
        project.write(format!("k{number}/{MANIFEST}"), r#"{"name": "kit"}"#);
        project.write(format!("k{number}/{path}"), content.to_string());
    }

    let record = project.record(&["lint"]);
    let mut verdicts = HashMap::new();
    for finding in items(&record["findings"]) {
        let plugin = text(&finding["path"]).split('/').next().unwrap();
        if finding["rule"] == "manifest-invalid" && finding["severity"] == "error" {
            verdicts.insert(plugin, "refused");
        } else if finding["rule"] == "manifest-invalid" || finding["rule"] == "hook-ignored" {
            verdicts.entry(plugin).or_insert("invalid");
        }
    }
    let mut differences = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        let ours = *verdicts.get(&*format!("k{number}")).unwrap_or(&"sound");
        if ours != case[0] && !is_known_difference(case, ours) {
            differences.push(format!("{ours}: {case}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// The plugin loads in both of these.
fn is_known_difference(case: &Value, ours: &str) -> bool {
    match (text(&case[0]), ours) {
        // `plugin validate` says nothing of a hook that is dropped.
        ("sound", "invalid") => case[1]["hooks"]["Stop"][0]["hooks"][0]["async"].is_string(),
        // A server's address is not judged, since a variable may stand for any part of it.
        ("invalid", "sound") => case[1]["mcpServers"]["s"]["url"].is_string(),
        _ => false,
    }
}

#[test]
fn manifests() {
    assert_agrees("manifest", |part| {
        (MANIFEST, merged(json!({"name": "kit"}), part))
    });
}

#[test]
fn entries() {
    assert_agrees("entry", |part| {
        let entry = merged(json!({"name": "kit", "source": "./"}), part);
        (MARKETPLACE, shop(&[entry]))
    });
}

#[test]
fn hooks() {
    assert_agrees("hooks", |part| ("hooks/hooks.json", part.clone()));
}

#[test]
fn sources() {
    assert_agrees("source", |part| {
        (MARKETPLACE, shop(&[json!({"name": "kit", "source": part})]))
    });
}

#[test]
fn marketplaces() {
    assert_agrees("marketplace", |part| (MARKETPLACE, merged(shop(&[]), part)));
}

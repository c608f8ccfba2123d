//! The shapes that Claude Code 2.1.358 demands of `plugin.json` and `marketplace.json`. Observed.
//! What it lets pass is not held against a file here.

use super::plugin_hooks;
use crate::agent::Cause;
use crate::agent::settings_file::{SettingsFile, Type};
use crate::format::clip;
use crate::syntax::yaml::Node;

/// A key that names parts of a plugin.
pub struct Part {
    pub key: &'static str,
    /// What a path under it must end in.
    ending: &'static str,
    /// Whether it may also be written out in place.
    takes_objects: bool,
    /// Whether an entry with `strict: false` may not have it beside a `plugin.json`.
    pub conflicts: bool,
}

#[rustfmt::skip]
pub const PARTS: [Part; 7] = [
    Part { key: "skills", ending: "", takes_objects: false, conflicts: true },
    Part { key: "commands", ending: "", takes_objects: true, conflicts: true },
    Part { key: "agents", ending: ".md", takes_objects: false, conflicts: true },
    Part { key: "hooks", ending: ".json", takes_objects: true, conflicts: true },
    Part { key: "outputStyles", ending: "", takes_objects: false, conflicts: true },
    Part { key: "mcpServers", ending: "", takes_objects: true, conflicts: false },
    Part { key: "lspServers", ending: "", takes_objects: true, conflicts: false },
];

/// These void an entry. In `plugin.json` a wrong one is only dropped.
const ENTRY_FIELDS: [(&str, Type); 9] = [
    ("description", Type::Text),
    ("displayName", Type::Text),
    ("homepage", Type::Text),
    ("repository", Type::Text),
    ("license", Type::Text),
    ("category", Type::Text),
    ("keywords", Type::List),
    ("tags", Type::List),
    ("strict", Type::Boolean),
];

/// Each kind of source that is fetched, with the keys that it cannot do without.
const SOURCES: [(&str, &[&str]); 6] = [
    ("github", &["repo"]),
    ("url", &["url"]),
    ("git-subdir", &["url", "path"]),
    ("npm", &["package"]),
    ("archive", &[]),
    ("command", &[]),
];
const COMMIT_ID_LENGTH: usize = 40;
/// How many characters of a path a remedy shows.
const PATH_SHOWN: usize = 80;

/// Why a `plugin.json` is refused.
pub fn manifest_faults(file: &SettingsFile) -> Vec<Cause> {
    let mut check = Check::of(file);
    check.plugin(&file.root);
    check.faults
}

/// Why a marketplace is refused as a whole.
pub fn marketplace_faults(file: &SettingsFile) -> Vec<Cause> {
    let mut check = Check::of(file);
    let top = &file.root;
    if top.pairs().is_empty() {
        let fix = "Give it a `name`, an `owner` and `plugins`, or remove it.";
        check.fail(top, "the marketplace is empty", fix);
        return check.faults;
    }
    check.name(top);
    check.required(top, "owner", Type::Object);
    check.person(top, "owner");
    check.required(top, "plugins", Type::List);
    check.optional(top, "metadata", Type::Object);
    for owner in [Some(top), top.get("metadata")].into_iter().flatten() {
        check.optional(owner, "version", Type::Text);
        check.optional(owner, "description", Type::Text);
    }
    check.faults
}

/// Why one entry of a marketplace is refused. A source that is a path is not judged here.
pub fn entry_faults(file: &SettingsFile, entry: &Node) -> Vec<Cause> {
    let mut check = Check::of(file);
    if !entry.is_map() {
        let fix = "Write an object with a `name` and a `source`.";
        check.fail(entry, "this entry is not an object", fix);
        return check.faults;
    }
    check.plugin(entry);
    for (key, expected) in ENTRY_FIELDS {
        check.optional(entry, key, expected);
    }
    check.optional(entry, "author", Type::Object);
    check.person(entry, "author");
    if let Some(homepage) = entry.get("homepage")
        && homepage
            .string()
            .is_some_and(|address| !address.contains(':'))
    {
        let fix = "Give a whole URL, or remove the key.";
        check.fail(homepage, "`homepage` is not a URL", fix);
    }
    if let Some(source) = entry
        .get("source")
        .filter(|source| source.string().is_none())
    {
        check.fetched_source(source);
    }
    if let Some(table) = entry.get("hooks") {
        check.faults.extend(plugin_hooks::misshapen(file, table));
    }
    check.faults
}

/// Collects the faults of one file.
struct Check<'a> {
    file: &'a SettingsFile,
    faults: Vec<Cause>,
}

impl<'a> Check<'a> {
    fn of(file: &'a SettingsFile) -> Self {
        let faults = Vec::new();
        Self { file, faults }
    }

    fn fail(&mut self, node: &Node, fault: &str, fix: impl Into<String>) {
        self.faults
            .push(self.file.invalid(node, fault).fixed_by(fix));
    }

    fn required(&mut self, owner: &Node, key: &str, expected: Type) {
        if let Err(cause) = self.file.require(owner, key, expected) {
            let fix = format!("Set `{key}` to {}.", expected.describe());
            self.faults.push(cause.fixed_by(fix));
        }
    }

    fn optional(&mut self, owner: &Node, key: &str, expected: Type) {
        if owner.get(key).is_some() {
            self.required(owner, key, expected);
        }
    }

    fn name(&mut self, owner: &Node) {
        self.required(owner, "name", Type::Text);
        if let Some(name) = owner.get("name")
            && name
                .string()
                .is_some_and(|text| text.is_empty() || text.contains(' '))
        {
            let fix = "Join its words with hyphens.";
            self.fail(name, "`name` is empty or holds a space", fix);
        }
    }

    fn person(&mut self, owner: &Node, key: &str) {
        if let Some(person) = owner.get(key).filter(|person| person.is_map())
            && person
                .get("name")
                .and_then(Node::string)
                .is_none_or(str::is_empty)
        {
            self.fail(person, &format!("`{key}` has no name"), "Give it a `name`.");
        }
    }

    /// What a manifest and an entry have in common.
    fn plugin(&mut self, owner: &Node) {
        self.name(owner);
        self.optional(owner, "version", Type::Text);
        self.optional(owner, "dependencies", Type::List);
        for part in &PARTS {
            for item in owner.get(part.key).map_or(&[][..], Node::items) {
                if !(item.is_map() && part.takes_objects) {
                    self.path(part, item);
                }
            }
        }
        if let Some(commands) = owner.get("commands") {
            self.commands(commands);
        }
        for (_, server) in owner.get("mcpServers").into_iter().flat_map(Node::entries) {
            if server.get("command").is_none() && server.get("type").is_none() {
                let fix = "Give it a `command`, or a `type` and a `url`.";
                self.fail(
                    server,
                    "this MCP server has no `command` and no `type`",
                    fix,
                );
            }
        }
        for (_, option) in owner.get("userConfig").into_iter().flat_map(Node::entries) {
            for key in ["type", "title", "description"] {
                self.required(option, key, Type::Text);
            }
        }
    }

    fn path(&mut self, part: &Part, item: &Node) {
        let Part { key, ending, .. } = part;
        let Some(path) = item.string() else {
            let fix = "Give a path that starts with ./, or a list of such paths.";
            return self.fail(item, &format!("a value under `{key}` is not a path"), fix);
        };
        let is_download = *key == "mcpServers" && path.contains("://");
        let is_top = *key == "skills" && path == ".";
        if !path.ends_with(ending) {
            let fault = format!("a path under `{key}` is not a {ending} file");
            let fix = format!("Name each file, or remove the key if they are in {key}/.");
            self.fail(item, &fault, fix);
        } else if !path.starts_with("./") && !is_download && !is_top {
            let fault = format!("a path under `{key}` does not start with ./");
            self.fail(item, &fault, from_dot(path, "plugin"));
        }
    }

    /// An object from names to commands, or else paths alone.
    fn commands(&mut self, commands: &Node) {
        let in_list = commands.list().iter().filter(|item| item.is_map());
        let by_name = commands.entries().map(|(_, command)| command);
        for wrong in in_list.chain(by_name.filter(|command| !command.is_map())) {
            let fault = "`commands` is neither paths nor an object of objects";
            self.fail(wrong, fault, "Give a list of paths that start with ./.");
        }
    }

    fn fetched_source(&mut self, source: &Node) {
        let written = source.get("source").and_then(Node::string);
        let Some((_, keys)) = SOURCES.iter().find(|(kind, _)| Some(*kind) == written) else {
            let kinds = SOURCES.map(|(kind, _)| kind).join(", ");
            let fix = format!(
                "Give a path that starts with ./, or an object whose `source` is one of {kinds}."
            );
            return self.fail(source, "`source` is of no kind that is known", fix);
        };
        for key in *keys {
            self.required(source, key, Type::Text);
        }
        if let Some(sha) = source
            .get("sha")
            .filter(|_| keys.contains(&"repo") || keys.contains(&"url"))
            && sha.string().is_none_or(|id| id.len() != COMMIT_ID_LENGTH)
        {
            self.fail(
                sha,
                "`sha` is not a whole commit id",
                "Give all 40 characters.",
            );
        }
    }
}

/// The remedy for a `path` that should start with `./`, at the top of the `owner`.
pub fn from_dot(path: &str, owner: &str) -> String {
    let is_plain = !path.starts_with(['/', '~', '$']) && !path.contains([':', '\\']);
    if is_plain && !path.contains("..") && path != "." {
        return format!("Write `./{}`.", clip(path, PATH_SHOWN));
    }
    format!("Give a path inside the {owner}, from its top, that starts with ./.")
}

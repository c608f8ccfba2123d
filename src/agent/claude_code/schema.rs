//! The shapes that Claude Code 2.1.358 demands of `plugin.json` and `marketplace.json`. They are
//! held to its recorded answers, and what it lets pass is not held against a file here.

use super::plugin_hooks;
use super::shape::Shape::{self, *};
use super::shape::{BOOLEAN, OBJECT, TEXT, TEXT_BY_NAME, TEXTS, URL};
use super::shape::{Field, may, need, one_of, text, text_at};
use crate::agent::Cause;
use crate::agent::settings_file::{IfInvalid, SettingsFile, Type};
use crate::syntax::yaml::Node;

/// The keys that an entry with `strict: false` may not have beside a `plugin.json`.
pub const CONTENT_KEYS: [&str; 5] = ["skills", "commands", "agents", "hooks", "outputStyles"];
/// The other keys that name paths in a plugin.
pub const SERVER_KEYS: [&str; 2] = ["mcpServers", "lspServers"];

/// What a manifest and an entry have in common.
pub const PLUGIN_FIELDS: &[Field] = &[
    need("name", NAME),
    may("version", TEXT),
    may("dependencies", List(&DEPENDENCY)),
    may("skills", OneOrMore(&SKILLS)),
    may("commands", COMMANDS),
    may("agents", OneOrMore(&Path(".md"))),
    may("hooks", OneOrMore(&HOOKS)),
    may("outputStyles", OneOrMore(&Path(""))),
    may("workflows", OneOrMore(&Path(""))),
    may("themes", OneOrMore(&Path(""))),
    may("mcpServers", OneOrMore(&MCP_SERVERS)),
    may("lspServers", OneOrMore(&LSP_SERVERS)),
    may("userConfig", OPTIONS),
    may("monitors", MONITORS),
    may("experimental", EXPERIMENTAL),
    may("channels", List(&CHANNEL)),
    may("defaultEnabled", BOOLEAN),
    may("settings", OBJECT),
];

/// What only describes a plugin. A wrong one voids an entry, and is dropped from a manifest.
const DESCRIPTIVE: Shape = Open(&[
    may("description", TEXT),
    may("displayName", TEXT),
    may("homepage", URL),
    may("repository", TEXT),
    may("license", TEXT),
    may("keywords", TEXTS),
    may("author", PERSON),
]);

const ENTRY: Shape = Open(&[
    may("category", TEXT),
    may("tags", TEXTS),
    may("strict", BOOLEAN),
    may("source", Pick(source)),
]);

const MARKETPLACE: Shape = Open(&[
    need("name", NAME),
    need("owner", PERSON),
    need("plugins", Is(Type::List)),
    may("version", TEXT),
    may("description", TEXT),
    may("metadata", METADATA),
]);
const METADATA: Shape = Open(&[
    may("version", TEXT),
    may("description", TEXT),
    may("pluginRoot", TEXT),
]);

const FILLED: Shape = All(&[
    TEXT,
    Such(
        |node| !text(node).is_empty(),
        "`{}` is empty",
        "Fill it in.",
    ),
]);
const NUMBER: Shape = Such(
    |node| node.number().is_some(),
    "`{}` is not a number",
    "Set `{}` to a number.",
);
const NAME: Shape = All(&[
    TEXT,
    Such(
        |name| is_word(text(name)),
        "`{}` is empty or holds a space",
        "Join its words with hyphens.",
    ),
]);
const PERSON: Shape = All(&[
    Such(
        Node::is_map,
        "`{}` is not an object",
        "Make `{}` an object with a `name`.",
    ),
    Such(
        |person| !text_at(person, "name").is_empty(),
        "`{}` has no name",
        "Give it a `name`.",
    ),
    Open(&[may("email", TEXT), may("url", TEXT)]),
]);
const DEPENDENCY: Shape = Pick(|node| match node.is_map() {
    true => Open(const { &[need("name", NAME), may("marketplace", NAME)] }),
    false => Such(
        |name| text(name).split('@').next().is_some_and(is_word),
        "an item of `{}` is not a plugin's name",
        "Write `name` or `name@marketplace`.",
    ),
});

const SKILLS: Shape = Pick(|node| if text(node) == "." { Any } else { Path("") });
/// `plugin_hooks` judges a table.
const HOOKS: Shape = Pick(|node| if node.is_map() { Any } else { Path(".json") });

const NEITHER: &str = "`commands` is neither paths nor an object of objects";
const GIVE_PATHS: &str = "Give a list of paths that start with ./.";
const COMMANDS: Shape = Pick(|node| match node.is_map() {
    true => Map(&COMMAND),
    false => OneOrMore(&COMMAND_PATH),
});
const COMMAND_PATH: Shape = All(&[Such(|node| !node.is_map(), NEITHER, GIVE_PATHS), Path("")]);
const COMMAND: Shape = All(&[
    Such(Node::is_map, NEITHER, GIVE_PATHS),
    Open(&[
        may("source", Path("")),
        may("content", TEXT),
        may("description", TEXT),
        may("argumentHint", TEXT),
        may("model", TEXT),
        may("allowedTools", TEXTS),
    ]),
    Such(
        |node| text_at(node, "source").is_empty() != text_at(node, "content").is_empty(),
        "the command `{}` has both or neither of `source` and `content`",
        "Give it one of the two.",
    ),
]);

const MCP_SERVERS: Shape = Pick(|node| match node.is_map() {
    true => Map(&MCP_SERVER),
    false if text(node).contains("://") => Any,
    false => Path(""),
});
const MCP_SERVER: Shape = All(&[
    Such(
        |server| server.get("command").or(server.get("type")).is_some(),
        "this MCP server has no `command` and no `type`",
        "Give it a `command`, or a `type` and a `url`.",
    ),
    Pick(|server| match text_at(server, "type") {
        "http" | "streamable-http" | "sse" | "ws" => REMOTE_SERVER,
        // The client's own kinds, which were not recorded.
        "sdk" | "sse-ide" | "ws-ide" | "claudeai-proxy" => Any,
        _ => LOCAL_SERVER,
    }),
]);
const LOCAL_SERVER: Shape = All(&[
    Open(&[may("type", one_of(&["stdio", "http", "sse", "ws"]))]),
    Open(&[
        need("command", FILLED),
        may("args", TEXTS),
        may("env", TEXT_BY_NAME),
        may("timeout", Is(Type::Count)),
    ]),
]);
const REMOTE_SERVER: Shape = Open(&[
    need("url", TEXT),
    may("headers", TEXT_BY_NAME),
    may("headersHelper", TEXT),
    may("oauth", OBJECT),
]);

const LSP_SERVERS: Shape = Pick(|node| match node.is_map() {
    true => Map(&LSP_SERVER),
    false => Path(""),
});
const LSP_SERVER: Shape = Closed(&[
    need("command", PROGRAM),
    need("extensionToLanguage", LANGUAGES),
    may("args", List(&FILLED)),
    may("transport", one_of(&["stdio", "socket"])),
    may("env", TEXT_BY_NAME),
    may("initializationOptions", Any),
    may("settings", Any),
    may("workspaceFolder", TEXT),
    may("startupTimeout", Is(Type::Count)),
    may("shutdownTimeout", Is(Type::Count)),
    may("restartOnCrash", BOOLEAN),
    may("maxRestarts", RESTARTS),
    may("diagnostics", BOOLEAN),
]);
const PROGRAM: Shape = Such(
    |command| is_word(text(command)) || text(command).starts_with('/'),
    "`{}` is not the name of one program",
    "Put its arguments in `args`.",
);
const RESTARTS: Shape = Pick(|node| match node.number() {
    Some(0.0) => Any,
    _ => Is(Type::Count),
});
const LANGUAGES: Shape = All(&[
    Map(&FILLED),
    Such(
        |map| !map.pairs().is_empty() && map.entries().all(|(key, _)| key.starts_with('.')),
        "`{}` does not map endings to languages",
        "Give at least one, each with its dot, as in \".go\": \"go\".",
    ),
]);

const OPTIONS: Shape = All(&[
    Map(&OPTION),
    Keys(&Such(
        |key| is_identifier(text(key)),
        "a key under `{}` is not an identifier",
        "Use letters, digits and `_`, with no digit first.",
    )),
]);
const OPTION: Shape = All(&[
    Closed(&[
        need("type", All(&[TEXT, one_of(OPTION_TYPES)])),
        need("title", TEXT),
        need("description", TEXT),
        may("required", BOOLEAN),
        may("sensitive", BOOLEAN),
        may("multiple", BOOLEAN),
        may("default", DEFAULT),
        may("min", NUMBER),
        may("max", NUMBER),
        may("options", TEXTS),
    ]),
    Such(
        can_be_chosen,
        "`{}` has `options`, and none of them is sure to be chosen",
        "List at least one, and give a `default` or set `required`.",
    ),
]);
const OPTION_TYPES: &[&str] = &["string", "number", "boolean", "directory", "file"];
const DEFAULT: Shape = Pick(|node| if node.scalar().is_some() { Any } else { TEXTS });

const EXPERIMENTAL: Shape = Pick(|node| match node.is_map() {
    true => Open(const { &[may("monitors", MONITORS)] }),
    false => Any,
});
const MONITORS: Shape = Pick(|node| match node.string() {
    Some(_) => Path(".json"),
    None => List(&MONITOR),
});
const MONITOR: Shape = Closed(&[
    need("name", FILLED),
    need("command", FILLED),
    need("description", FILLED),
    may("when", WHEN),
]);
const WHEN: Shape = Such(
    |when| text(when) == "always" || text(when).starts_with("on-skill-invoke:"),
    "`{}` is no time at which a monitor starts",
    "Write `always` or `on-skill-invoke:NAME`.",
);
const CHANNEL: Shape = Closed(&[
    need("server", FILLED),
    may("displayName", TEXT),
    may("userConfig", Map(&OPTION)),
]);

const REVISION: Shape = Open(&[may("ref", TEXT), may("sha", COMMIT)]);
const COMMIT: Shape = Such(
    |id| text(id).len() == 40,
    "`{}` is not a whole commit id",
    "Give all 40 characters.",
);
/// Each kind of source that is fetched.
const SOURCES: &[(&str, Shape)] = &[
    ("github", All(&[Open(&[need("repo", TEXT)]), REVISION])),
    ("url", All(&[Open(&[need("url", TEXT)]), REVISION])),
    (
        "git-subdir",
        All(&[Open(&[need("url", TEXT), need("path", FILLED)]), REVISION]),
    ),
    ("npm", Open(&[need("package", TEXT), may("version", TEXT)])),
    ("archive", Any),
    ("command", Any),
];
const UNKNOWN_SOURCE: Shape = Such(
    |source| source.string().is_some(),
    "`source` is of no kind that is known",
    "Give a path that starts with ./, or an object whose `source` is one of github, url, \
     git-subdir, npm, archive, command.",
);

/// Why a `plugin.json` is refused.
pub fn manifest_faults(file: &SettingsFile) -> Vec<Cause> {
    Open(PLUGIN_FIELDS).causes(file, &file.root)
}

/// What the client drops from a `plugin.json`, and its `plugin validate` calls an error.
pub fn dropped_fields(file: &SettingsFile) -> Vec<Cause> {
    let outcome = "`claude plugin validate` fails, and older versions refuse the plugin";
    let file = file.clone().otherwise(IfInvalid::Then(outcome));
    DESCRIPTIVE.causes(&file, &file.root)
}

/// Why a marketplace is refused as a whole.
pub fn marketplace_faults(file: &SettingsFile) -> Vec<Cause> {
    if file.root.pairs().is_empty() {
        let cause = file.invalid(&file.root, "the marketplace is empty");
        return vec![cause.fixed_by("Give it a `name`, an `owner` and `plugins`, or remove it.")];
    }
    MARKETPLACE.causes(file, &file.root)
}

/// Why one entry of a marketplace is refused. A source that is a path is not judged here.
pub fn entry_faults(file: &SettingsFile, entry: &Node) -> Vec<Cause> {
    if !entry.is_map() {
        let cause = file.invalid(entry, "this entry is not an object");
        return vec![cause.fixed_by("Write an object with a `name` and a `source`.")];
    }
    let shapes = [Open(PLUGIN_FIELDS), DESCRIPTIVE, ENTRY];
    let mut faults = shapes.map(|shape| shape.causes(file, entry)).concat();
    if let Some(table) = entry.get("hooks") {
        faults.extend(plugin_hooks::misshapen(file, table));
    }
    faults
}

fn source(node: &Node) -> Shape {
    let known = SOURCES
        .iter()
        .find(|(kind, _)| *kind == text_at(node, "source"));
    known.map_or(UNKNOWN_SOURCE, |(_, shape)| *shape)
}

fn can_be_chosen(option: &Node) -> bool {
    let is_required = option.get("required").and_then(Node::boolean) == Some(true);
    option.get("options").is_none_or(|options| {
        !options.list().is_empty() && (is_required || option.get("default").is_some())
    })
}

pub fn is_word(text: &str) -> bool {
    !text.is_empty() && !text.contains(' ')
}

fn is_identifier(key: &str) -> bool {
    key.starts_with(|first: char| !first.is_ascii_digit())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

//! The hosts that code names. Scripts are in any language, so this reads words and not syntax.

use std::net::Ipv4Addr;

use crate::syntax::{Document, Span, english, text};

/// After these, even a name with no dot is a host.
const WEB_SCHEMES: &[&str] = &["http", "https", "ws", "wss", "ftp", "sftp", "ssh"];
/// The programs that take a host with no scheme.
const CLIENTS: &[Client] = &[
    Client::new(&["curl"], "oTKdFbcDEHuAew", Operands::Hosts),
    Client::new(&["wget"], "OoaiP", Operands::Hosts),
    Client::new(
        &["iwr", "irm", "invoke-webrequest", "invoke-restmethod"],
        "e",
        Operands::Hosts,
    ),
    Client::new(&["ssh", "sftp"], "iFEob", Operands::HostThenOthers),
    Client::new(
        &["nc", "ncat", "netcat", "telnet", "ping", "dig"],
        "",
        Operands::HostThenOthers,
    ),
    Client::new(&["scp", "rsync"], "iFo", Operands::Files),
];
/// Other programs that fetch what their arguments name.
const FETCHERS: &[&str] = &["git", "pip", "pip3", "npm", "npx", "uv", "uvx"];
/// The long options whose value is a file, by how their names start.
const FILE_OPTIONS: &[&str] = &[
    "out", "upload", "input", "config", "cookie", "cacert", "cert", "key", "data", "dump", "form",
];
/// No top-level domain has one of these names, and many files do.
const FILE_ENDINGS: &str = "json jsonl txt log csv tsv xml html htm yaml yml toml gz tgz tar xz bz2 pdf png jpg jpeg svg gif js mjs ts css pem crt key exe deb rpm dmg bin tmp out cfg conf ini";
const SHELL_LANGUAGES: &str = "sh bash shell zsh ksh fish console terminal shellscript shellsession shell-session sh-session powershell pwsh ps1 bat batch cmd";
const COMMENT_MARKS: &[&str] = &["#", "//", "/*", "* "];

/// A program that takes a host with no scheme.
struct Client {
    names: &'static [&'static str],
    /// The short options whose value is no host.
    other_options: &'static str,
    operands: Operands,
}

/// What the words after a program are, its options apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operands {
    Hosts,
    HostThenOthers,
    /// Only one with a `:` is on a host.
    Files,
}

impl Client {
    const fn new(
        names: &'static [&'static str],
        other_options: &'static str,
        operands: Operands,
    ) -> Self {
        Self {
            names,
            other_options,
            operands,
        }
    }

    fn named(word: &str) -> Option<&'static Self> {
        let name = word.rsplit('/').next()?.trim_end_matches(".exe");
        CLIENTS
            .iter()
            .find(|client| english::is_any(name, client.names))
    }

    /// Whether the word after `option` is a value that is no host.
    fn takes_other_value(&self, option: &str) -> bool {
        match option.strip_prefix("--") {
            Some(long) => {
                !long.contains('=') && FILE_OPTIONS.iter().any(|start| long.starts_with(start))
            }
            None => {
                option.starts_with('-')
                    && option.ends_with(|letter| self.other_options.contains(letter))
            }
        }
    }
}

/// The commands that a page gives the model to run, in order: its shell fences, and any other line
/// of a block or code span that runs a program which reaches a host.
pub fn commands_in(page: &Document) -> Vec<Span> {
    let markdown = page.markdown();
    let mut commands = Vec::new();
    for block in &markdown.blocks {
        // `{bash}` and `bash:setup.sh` are shell too.
        let info = block
            .info
            .as_deref()
            .unwrap_or_default()
            .trim_start_matches(['{', '.']);
        let language = info
            .split([' ', ',', '{', '}', ':'])
            .next()
            .unwrap_or_default();
        if SHELL_LANGUAGES
            .split(' ')
            .any(|shell| language.eq_ignore_ascii_case(shell))
        {
            commands.push(block.content.clone());
            continue;
        }
        let mut command: Option<Span> = None;
        for (start, line) in text::lines(&page.text, block.content.clone()) {
            let first = command.take().map(|continued| continued.start);
            if let Some(first) = first.or(reaches_out(line).then_some(start)) {
                command = Some(first..start + line.len());
            }
            commands.extend(command.take_if(|_| !line.trim_end().ends_with('\\')));
        }
        commands.extend(command);
    }
    for span in &markdown.code_spans {
        if reaches_out(page.slice(span)) {
            commands.push(span.clone());
        }
    }
    commands.sort_by_key(|span| span.start);
    commands
}

fn reaches_out(command: &str) -> bool {
    command.split(['|', ';', '&', '(']).any(|simple_command| {
        let mut words = simple_command.split(ends_word);
        let program = words
            .find(|word| !matches!(*word, "" | "$" | "sudo"))
            .unwrap_or_default();
        FETCHERS.contains(&program) || Client::named(program).is_some()
    })
}

/// Each host outside lines of comment, with how many lines down it is.
pub fn in_code(code: &str) -> Vec<(usize, String)> {
    let mut hosts = Vec::new();
    let mut arguments = Arguments::default();
    for (index, line) in code.lines().enumerate() {
        let line = line.trim();
        if COMMENT_MARKS.iter().any(|mark| line.starts_with(mark)) {
            continue;
        }
        for piece in line.split_inclusive(ends_word) {
            let word = piece.trim_end_matches(ends_word);
            let mut found = in_urls(word);
            // What a bracket follows is a function.
            found.extend(arguments.host_in(word).filter(|_| !piece.ends_with('(')));
            hosts.extend(found.iter().map(|host| (index, host.to_lowercase())));
            if piece.ends_with(['|', ';', '>', ')']) || matches!(word, "=" | "&&" | "#") {
                arguments = Arguments::default();
            }
        }
        if !line.ends_with(['\\', ',']) {
            arguments = Arguments::default();
        }
    }
    hosts
}

/// How far the arguments of a client have been read.
#[derive(Default)]
struct Arguments {
    client: Option<&'static Client>,
    /// Whether the next word is the value of an option.
    expects_value: bool,
}

impl Arguments {
    /// Takes the next `word`, and gives the host that it names with no scheme.
    fn host_in<'w>(&mut self, word: &'w str) -> Option<&'w str> {
        if matches!(word, "" | "\\") || word.contains("://") {
            self.expects_value &= !word.contains("://");
            return None;
        }
        let host = Some(host_of(word)).filter(|host| is_domain(host));
        if let Some(client) = Client::named(word).filter(|_| host.is_none()) {
            *self = Self {
                client: Some(client),
                expects_value: false,
            };
            return None;
        }
        let Some(client) = self.client else {
            return host.filter(|_| word.starts_with("git@"));
        };
        let is_value = std::mem::replace(&mut self.expects_value, client.takes_other_value(word));
        if is_value || (client.operands == Operands::Files && !word.contains(':')) {
            return None;
        }
        if client.operands == Operands::HostThenOthers && (host.is_some() || word.starts_with('$'))
        {
            self.client = None;
        }
        host
    }
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || "\"'`()<>,;|".contains(c)
}

fn in_urls(word: &str) -> Vec<&str> {
    let parts: Vec<&str> = word.split("://").collect();
    let mut hosts = Vec::new();
    for pair in parts.windows(2) {
        let mut before = pair[0].rsplit(|c: char| !c.is_ascii_alphanumeric());
        let scheme = before.next().unwrap_or_default().to_ascii_lowercase();
        let host = host_of(pair[1]);
        let is_web = WEB_SCHEMES.contains(&scheme.as_str());
        if (scheme != "file" && has_domain_ending(host)) || (is_web && is_name(host)) {
            hosts.push(host);
        }
    }
    hosts
}

/// Less the path, the port, and the user and password, which are never shown.
fn host_of(address: &str) -> &str {
    let authority = address.split(['/', '?', '#', '\\']).next();
    let host = authority.unwrap_or_default().rsplit('@').next();
    let host = host.unwrap_or_default();
    match host.find(']') {
        Some(end) if host.starts_with('[') && host[..end].contains(':') => &host[..=end],
        _ => {
            let name = host.split(':').next().unwrap_or_default();
            name.trim_end_matches(['.', ']', '}', '*'])
        }
    }
}

/// False for a placeholder such as `$HOST` or `{server}`.
fn is_name(host: &str) -> bool {
    let is_ipv6 = host.starts_with('[') && host.contains(':');
    let is_plain = host.starts_with(char::is_alphanumeric)
        && host
            .chars()
            .all(|c| c.is_alphanumeric() || ".-".contains(c));
    is_ipv6 || is_plain
}

fn is_domain(host: &str) -> bool {
    is_name(host) && has_domain_ending(host)
}

/// Any word can be a top-level domain, so no list of them is kept.
fn has_domain_ending(host: &str) -> bool {
    let Some((_, ending)) = host.rsplit_once('.') else {
        return false;
    };
    let is_word =
        ending.len() > 1 && (ending.chars().all(char::is_alphabetic) || ending.starts_with("xn--"));
    let is_of_file = FILE_ENDINGS
        .split(' ')
        .any(|known| ending.eq_ignore_ascii_case(known));
    (is_word && !is_of_file) || host.parse::<Ipv4Addr>().is_ok()
}

//! `skills.toml`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use toml::Spanned;

use crate::agent::{AGENTS, Agent};
use crate::check::engine::Levels;
use crate::check::{Profile, Severity};
use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::{Files, NOT_QUOTED, paths};
use crate::standards::REGISTRY;
use crate::syntax::text::{self, Locator};
pub use crate::workspace::search::CONFIG_FILE as FILE;

/// The divisors of token estimates that make sense.
pub const BYTES_PER_TOKEN: RangeInclusive<f64> = 1.0..=20.0;
const KEYS: [&str; 5] = ["profile", "agents", "exclude", "bytes-per-token", "rules"];
const LEVELS: [(&str, Option<Severity>); 4] = [
    ("off", None),
    ("note", Some(Severity::Note)),
    ("warning", Some(Severity::Warning)),
    ("error", Some(Severity::Error)),
];
/// A longer list of choices is not spelled out in a refusal.
const MOST_CHOICES_SHOWN: usize = 10;

/// A project's settings, checked. The default is that of a project with no file.
#[derive(Default)]
pub struct Config {
    /// The folder that holds the file, if there is one.
    pub folder: Option<PathBuf>,
    pub profile: Option<&'static Profile>,
    /// The agents that the project supports, in the order of [`AGENTS`]. Empty if it does not say.
    pub agents: Vec<&'static Agent>,
    pub bytes_per_token: Option<f64>,
    pub levels: Levels,
    /// A path is excluded if there are some, and each of them matches it.
    excludes: Vec<Gitignore>,
}

/// The file as it is written, with the place of each value.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Written {
    profile: Option<Spanned<String>>,
    #[serde(default)]
    agents: Vec<Spanned<String>>,
    #[serde(default)]
    exclude: Vec<Spanned<String>>,
    bytes_per_token: Option<Spanned<f64>>,
    #[serde(default)]
    rules: BTreeMap<Spanned<String>, Spanned<String>>,
}

/// Something wrong at one offset in the file.
struct Mistake {
    at: usize,
    cause: String,
    remedy: String,
}

impl Config {
    pub fn load(files: &dyn Files, file: &Path, cwd: &Path) -> Answer<Self> {
        let shown = paths::show_from(file, cwd);
        let source = files
            .read(file)
            .and_then(text::from_bytes_exactly)
            .map_err(|error| {
                let reason = format!("{shown} cannot be read: {}", format::cause(&error));
                Refusal::new(reason, "Save it as UTF-8 text, or remove it.")
            })?;
        match Self::parse(&source) {
            Ok(config) => Ok(Self {
                folder: file.parent().map(Path::to_owned),
                ..config
            }),
            Err(_) if !files.may_quote(file) => Err(Refusal::new(
                format!("{shown} is not valid, and is {NOT_QUOTED}"),
                "Give its real path with --config to see why.",
            )),
            Err(Mistake { at, cause, remedy }) => {
                let (line, _) = Locator::new(&source).locate(at);
                Err(Refusal::new(format!("{shown}:{line}: {cause}"), remedy))
            }
        }
    }

    fn parse(source: &str) -> Result<Self, Mistake> {
        let keys: BTreeMap<Spanned<String>, IgnoredAny> = from_toml(source)?;
        for key in keys.keys() {
            choose(key, "key", KEYS.map(|key| (key, ())))?;
        }
        let written: Written = from_toml(source)?;

        let mut config = Self::default();
        if let Some(name) = &written.profile {
            let profiles = REGISTRY
                .profiles
                .iter()
                .map(|&profile| (profile.name, profile));
            config.profile = Some(choose(name, "profile", profiles)?);
        }
        let mut named = Vec::new();
        for id in &written.agents {
            named.push(choose(id, "agent", AGENTS.map(|agent| (agent.id, agent)))?);
        }
        config.agents = AGENTS
            .into_iter()
            .filter(|agent| named.contains(agent))
            .collect();
        for (id, level) in &written.rules {
            let id = choose(id, "rule", REGISTRY.rule_ids().map(|id| (id, id)))?;
            config.levels.insert(id, choose(level, "level", LEVELS)?);
        }
        if let Some(divisor) = written.bytes_per_token {
            if !BYTES_PER_TOKEN.contains(divisor.get_ref()) {
                return Err(Mistake {
                    at: divisor.span().start,
                    cause: "`bytes-per-token` is not between 1 and 20".into(),
                    remedy: "3.8 is the default.".into(),
                });
            }
            config.bytes_per_token = Some(divisor.into_inner());
        }
        if !written.exclude.is_empty() {
            config.excludes = vec![compile_excludes(&written.exclude)?];
        }
        Ok(config)
    }

    pub fn has_excludes(&self) -> bool {
        !self.excludes.is_empty()
    }

    /// Excludes only what the `earlier` version of the file did too.
    pub fn keep_excludes_of(&mut self, earlier: Option<Self>) {
        match earlier {
            Some(earlier) if earlier.has_excludes() => self.excludes.extend(earlier.excludes),
            _ => self.excludes.clear(),
        }
    }

    /// Whether `exclude` covers this path. A folder's pattern covers what the folder holds.
    pub fn excludes(&self, path: &Path) -> bool {
        let Some(folder) = self.folder.as_ref().filter(|_| self.has_excludes()) else {
            return false;
        };
        let inside = path.strip_prefix(folder).unwrap_or(Path::new(""));
        let matches = |patterns: &Gitignore| {
            patterns
                .matched_path_or_any_parents(inside, true)
                .is_ignore()
        };
        !inside.as_os_str().is_empty() && self.excludes.iter().all(matches)
    }
}

fn from_toml<T: DeserializeOwned>(source: &str) -> Result<T, Mistake> {
    toml::from_str(source).map_err(|error| Mistake {
        at: error.span().unwrap_or_default().start,
        cause: error.message().to_owned(),
        remedy: "The file is TOML, such as `exclude = [\"vendor\"]`, then `[rules]` and \
                 `link-broken = \"off\"`."
            .into(),
    })
}

/// The value of the choice that was `typed`. `what` is the kind of thing, for the refusal.
fn choose<'a, T>(
    typed: &Spanned<String>,
    what: &str,
    choices: impl IntoIterator<Item = (&'a str, T)>,
) -> Result<T, Mistake> {
    let text = typed.get_ref();
    let mut names = Vec::new();
    for (name, value) in choices {
        if name == text {
            return Ok(value);
        }
        names.push(name);
    }
    let all_choices = if names.len() > MOST_CHOICES_SHOWN {
        "`skills rules` lists them.".into()
    } else {
        format!("Use one of: {}.", names.join(", "))
    };
    Err(Mistake {
        at: typed.span().start,
        cause: format!("there is no {what} `{}`", format::clip(text, 80)),
        remedy: format::suggest(text, names, &all_choices),
    })
}

/// The patterns are lines of a `.gitignore`.
fn compile_excludes(patterns: &[Spanned<String>]) -> Result<Gitignore, Mistake> {
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        let written = pattern.get_ref();
        // git would let `./vendor` match nothing, and take `#drafts` for a comment.
        let line = match written.strip_prefix("./") {
            Some(from_top) => format!("/{from_top}"),
            None if written.starts_with('#') => format!("\\{written}"),
            None => written.clone(),
        };
        if let Err(error) = builder.add_line(None, &line) {
            return Err(bad_glob(pattern.span().start, &error));
        }
    }
    builder.build().map_err(|error| bad_glob(0, &error))
}

fn bad_glob(at: usize, error: &ignore::Error) -> Mistake {
    Mistake {
        at,
        cause: error.to_string(),
        remedy: "Write a glob, such as \"vendor\" or \"skills/draft-*\".".into(),
    }
}

//! `skills.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use serde::Deserialize;
use toml::Spanned;

use crate::exit::{Answer, Refusal};
use crate::lint::{Profile, Severity, registry};
use crate::skill::text::{self, Locator};
use crate::skill::{Disk, Files};
use crate::{paths, words};

pub const FILE: &str = "skills.toml";
pub const BYTES_PER_TOKEN: std::ops::RangeInclusive<f64> = 1.0..=20.0;
const KEYS: [&str; 4] = ["profile", "exclude", "bytes-per-token", "rules"];
const LEVELS: [(&str, Option<Severity>); 4] = [
    ("off", None),
    ("note", Some(Severity::Note)),
    ("warning", Some(Severity::Warning)),
    ("error", Some(Severity::Error)),
];

#[derive(Default)]
pub struct Config {
    /// The folder that holds the file, if there is one.
    pub folder: Option<PathBuf>,
    pub profile: Option<&'static Profile>,
    pub bytes_per_token: Option<f64>,
    /// `None` is a rule switched off.
    pub levels: BTreeMap<&'static str, Option<Severity>>,
    excludes: Vec<Pattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Written {
    profile: Option<Spanned<String>>,
    #[serde(default, alias = "excludes")]
    exclude: Vec<Spanned<String>>,
    bytes_per_token: Option<Spanned<f64>>,
    #[serde(default)]
    rules: BTreeMap<Spanned<String>, Spanned<String>>,
}

/// An offset in the file, what is wrong there, and the remedy.
type Mistake = (usize, String, String);

impl Config {
    /// The nearest file at or above the first of `starts` that has one, within its checkout.
    pub fn nearest(starts: &[&Path]) -> Option<PathBuf> {
        starts.iter().find_map(|start| {
            let top = paths::checkout_root(start).unwrap_or(Path::new(""));
            let folders = start.ancestors().take_while(|folder| folder.starts_with(top));
            folders.map(|folder| folder.join(FILE)).find(|file| file.symlink_metadata().is_ok())
        })
    }

    pub fn load(file: &Path, here: &Path) -> Answer<Self> {
        let shown = paths::show_from(file, here);
        let (source, flaw) = text::decode(Disk.read(file).map(text::to_utf8));
        if let Some(flaw) = flaw {
            return Err(Refusal::new(format!("{shown} {flaw}"), "Save it as UTF-8 text, or remove it."));
        }
        let config = Self::parse(&source).map_err(|(at, cause, remedy)| {
            Refusal::new(format!("{shown}:{}: {cause}", Locator::new(&source).locate(at).0), remedy)
        })?;
        Ok(Self { folder: file.parent().map(Path::to_owned), ..config })
    }

    fn parse(source: &str) -> Result<Self, Mistake> {
        let malformed = |error: toml::de::Error| {
            let example = "The file is TOML, such as `exclude = [\"vendor\"]`, then `[rules]` and `link-broken = \"off\"`.";
            (error.span().unwrap_or_default().start, error.message().to_owned(), example.to_owned())
        };
        let keys: BTreeMap<Spanned<String>, serde::de::IgnoredAny> =
            toml::from_str(source).map_err(malformed)?;
        for key in keys.keys().filter(|key| key.get_ref() != "excludes") {
            one_of(key, "key", KEYS.map(|key| (key, ())))?;
        }
        let written: Written = toml::from_str(source).map_err(malformed)?;

        let mut config = Self::default();
        let profiles = registry::PROFILES.map(|profile| (profile.name, profile));
        config.profile = written.profile.map(|name| one_of(&name, "profile", profiles)).transpose()?;
        for (id, level) in &written.rules {
            let id = one_of(id, "rule", registry::rules().iter().map(|rule| (rule.id, rule.id)))?;
            config.levels.insert(id, one_of(level, "level", LEVELS)?);
        }
        if let Some(divisor) = written.bytes_per_token {
            if !BYTES_PER_TOKEN.contains(divisor.get_ref()) {
                return Err((
                    divisor.span().start,
                    "`bytes-per-token` is not between 1 and 20".into(),
                    "3.8 is the default.".into(),
                ));
            }
            config.bytes_per_token = Some(divisor.into_inner());
        }
        config.excludes = written.exclude.iter().map(glob).collect::<Result<_, _>>()?;
        Ok(config)
    }

    /// A folder's pattern covers what the folder holds.
    pub fn excludes(&self, path: &Path) -> bool {
        let inside = self
            .folder
            .as_ref()
            .filter(|_| !self.excludes.is_empty())
            .and_then(|folder| path.strip_prefix(folder).ok());
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let mut covering = inside
            .into_iter()
            .flat_map(Path::ancestors)
            .filter(|it| !it.as_os_str().is_empty())
            .map(paths::show);
        covering.any(|path| self.excludes.iter().any(|pattern| pattern.matches_with(&path, options)))
    }
}

fn one_of<'a, T: Copy>(
    typed: &Spanned<String>,
    what: &str,
    known: impl IntoIterator<Item = (&'a str, T)>,
) -> Result<T, Mistake> {
    let (known, text): (Vec<_>, _) = (known.into_iter().collect(), typed.get_ref());
    known.iter().find(|(name, _)| name == text).map(|(_, value)| *value).ok_or_else(|| {
        let names: Vec<&str> = known.iter().map(|(name, _)| *name).collect();
        let all = if names.len() > 10 {
            "`skills rules` lists them.".into()
        } else {
            format!("Use one of: {}.", names.join(", "))
        };
        (
            typed.span().start,
            format!("there is no {what} `{}`", words::clip(text, 80)),
            words::suggest(text, names, &all),
        )
    })
}

/// As in `.gitignore`, a pattern with no inner slash matches at any depth.
fn glob(written: &Spanned<String>) -> Result<Pattern, Mistake> {
    let pattern = written.get_ref().trim_end_matches('/');
    let mistake = |cause: &str| {
        (
            written.span().start,
            format!("`{pattern}`: {cause}"),
            "Write a glob, such as \"vendor\" or \"skills/draft-*\".".into(),
        )
    };
    if pattern.starts_with('!') || pattern.contains(['\\', '{']) {
        return Err(mistake("an exclude takes no leading `!`, no braces and no backslash"));
    }
    let anywhere = if pattern.contains('/') { "" } else { "**/" };
    Pattern::new(&format!("{anywhere}{}", pattern.trim_start_matches("./").trim_start_matches('/')))
        .map_err(|error| mistake(error.msg))
}

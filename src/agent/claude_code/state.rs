//! `~/.claude.json`, where Claude Code keeps which folders are trusted and which skills are used.
//!
//! The file grows to megabytes, so it is searched piece by piece, and only the values that are
//! wanted are parsed.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use memchr::memmem::Finder;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Deserializer;

use crate::agent::setup::Uses;
use crate::agent::{Cause, CauseKind};
use crate::fs::paths;
use crate::machine::Machine;
use crate::syntax::text;

/// How much of the file is held at once. One that is no larger is checked whole.
const PIECE_BYTES: u64 = 256 * 1024;
/// A use counts for half as much after this long.
const HALF_LIFE_DAYS: f64 = 7.0;
/// And never for less than this.
const LEAST_WEIGHT: f64 = 0.1;
const MILLISECONDS_A_DAY: f64 = 86_400_000.0;

/// The open file.
pub struct State {
    path: PathBuf,
    file: File,
    length: u64,
}

/// How one skill has been used.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SkillUsage {
    usage_count: f64,
    /// In milliseconds since 1970.
    last_used_at: f64,
}

/// What is kept for one folder.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    has_trust_dialog_accepted: bool,
}

pub fn path(machine: &Machine) -> Option<PathBuf> {
    let folder = machine
        .path("CLAUDE_CONFIG_DIR")
        .or_else(|| machine.home.clone())?;
    Some(folder.join(".claude.json"))
}

/// How much each skill has been used, with recent uses weighing more.
pub fn scores(uses: &HashMap<String, Uses>) -> HashMap<String, f64> {
    let now = Timestamp::now().as_millisecond();
    let mut scores = HashMap::new();
    for (name, Uses { count, last }) in uses {
        let age = now - last.map_or(0, |last| last.as_millisecond());
        let days = age as f64 / MILLISECONDS_A_DAY;
        let weight = libm::exp2(-days / HALF_LIFE_DAYS).max(LEAST_WEIGHT);
        scores.insert(name.clone(), *count as f64 * weight);
    }
    scores
}

impl State {
    /// `None` if it is absent or cannot be read. It may be past the limit of other files.
    pub fn open(path: Option<&Path>) -> Option<Self> {
        let path = path.filter(|path| path.is_file())?;
        let file = File::open(path).ok()?;
        Some(Self {
            path: path.to_owned(),
            length: file.metadata().ok()?.len(),
            file,
        })
    }

    /// The cause, if the file is not JSON. Of a large one only the end is looked at, which shows a
    /// write that was cut short: in Claude Code's layout no other closing brace starts a line.
    pub fn damage(&self) -> Option<Cause> {
        let mut end = Vec::new();
        self.read_piece(self.length.saturating_sub(PIECE_BYTES), &mut end)?;
        let end = end.trim_ascii();
        let is_whole = if self.length <= PIECE_BYTES {
            end.is_empty() || serde_json::from_str::<IgnoredAny>(&text::from_bytes(end)).is_ok()
        } else {
            end.ends_with(b"\n}") || (end.ends_with(b"}") && !end.contains(&b'\n'))
        };
        if is_whole {
            return None;
        }
        let reason = "it is not valid JSON, so the agent does not start";
        let fix = "Correct the file, or put back a copy from ~/.claude/backups.";
        Some(Cause::new(CauseKind::CannotStart, reason, fix).in_file(&self.path))
    }

    /// By name, over all projects. `None` if the record has a shape that we do not know.
    pub fn uses(&self) -> Option<HashMap<String, Uses>> {
        // The key is written at the first use.
        let Some(record) = self.value_of::<serde_json::Value>("skillUsage") else {
            return Some(HashMap::new());
        };
        let record: HashMap<String, SkillUsage> = serde_json::from_value(record).ok()?;
        let uses = record.into_iter().map(|(name, usage)| {
            let count = usage.usage_count as usize;
            let last = Timestamp::from_millisecond(usage.last_used_at as i64).ok();
            (name, Uses { count, last })
        });
        Some(uses.collect())
    }

    pub fn trusts(&self, folder: &Path) -> bool {
        let project = self.value_of::<Project>(&paths::show(folder));
        project.is_some_and(|project| project.has_trust_dialog_accepted)
    }

    /// The first value of type `T` under `key`, at any depth. Inside a string, the quote that ends
    /// the key would be escaped, so no text can pass for one.
    fn value_of<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let wanted = format!("{}:", serde_json::to_string(key).ok()?);
        let finder = Finder::new(&wanted);
        // Pieces overlap, so that none cuts the key in two.
        let step = PIECE_BYTES.checked_sub(wanted.len() as u64)?.max(1);
        let mut piece = Vec::new();
        for start in (0..self.length).step_by(step as usize) {
            self.read_piece(start, &mut piece)?;
            for at in finder.find_iter(&piece) {
                let reader = BufReader::new(self.seek(start + (at + wanted.len()) as u64)?);
                if let Ok(value) = T::deserialize(&mut Deserializer::from_reader(reader)) {
                    return Some(value);
                }
            }
        }
        None
    }

    fn read_piece(&self, start: u64, piece: &mut Vec<u8>) -> Option<usize> {
        piece.clear();
        self.seek(start)?.take(PIECE_BYTES).read_to_end(piece).ok()
    }

    fn seek(&self, offset: u64) -> Option<&File> {
        let mut file = &self.file;
        file.seek(SeekFrom::Start(offset)).ok()?;
        Some(file)
    }
}

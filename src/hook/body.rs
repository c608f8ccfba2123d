//! A body on disk: its content, and two short things that stand for it.

use std::fs::Metadata;
use std::hash::{Hash, Hasher};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::format;
use crate::fs::{Disk, Files};
use crate::syntax::edit;
use crate::syntax::text::BOM;

/// How far a file's time may lag behind the clock.
const TICK: Duration = Duration::from_millis(16);
/// The same, on a file system that keeps whole seconds.
const COARSE_TICK: Duration = Duration::from_secs(2);

/// What a body's path leads to now.
pub enum Content {
    /// With its line ends folded, since they change no instruction.
    Text(String),
    Absent,
    /// With the cause.
    Unreadable(String),
}

/// Stands for a [`Content`]: the digest of its text, or a word where it has none.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Version(String);

impl Version {
    /// Of a text that the conversation was given and that cannot be worked out. No file has it.
    pub fn unknown() -> Self {
        Self("unknown".into())
    }
}

impl Content {
    pub fn read(path: &Path) -> Self {
        match Disk.read(path) {
            Ok(bytes) => {
                let text = String::from_utf8_lossy(&bytes);
                Self::Text(edit::fold_line_ends(text.trim_start_matches(BOM)).into_owned())
            }
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => Self::Absent,
                _ => Self::Unreadable(format::cause(&error)),
            },
        }
    }

    pub fn version(&self) -> Version {
        Version(match self {
            Self::Text(text) => format::digest(&[text]),
            Self::Absent => "absent".into(),
            Self::Unreadable(_) => "unreadable".into(),
        })
    }
}

/// Whether two paths lead to one file, through whatever links.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other || identity(one) == identity(other)
}

/// What all paths to one file have in common. A path that leads nowhere stands for itself.
pub fn identity(path: &Path) -> PathBuf {
    Disk.real_path(path).unwrap_or_else(|_| path.to_owned())
}

/// Stands for a file's content without reading it. All zeros where there is no file.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[u64; 3]", into = "[u64; 3]")]
pub struct Stamp {
    size: u64,
    inode: u64,
    /// When the file last changed, in nanoseconds since the epoch.
    changed: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        match path.metadata() {
            Ok(metadata) => Self::from_metadata(&metadata),
            Err(_) => Self::default(),
        }
    }

    /// One that tells only whether a file or a folder is there.
    pub fn of_presence(path: &Path) -> Self {
        match path.metadata() {
            Ok(metadata) => Self::from([1 + u64::from(metadata.is_dir()), 0, 0]),
            Err(_) => Self::default(),
        }
    }

    #[cfg(unix)]
    fn from_metadata(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        // Unlike the modification time, this one cannot be set, and a rename moves it.
        let changed = Duration::new(
            metadata.ctime().unsigned_abs(),
            metadata.ctime_nsec() as u32,
        );
        Self {
            size: metadata.len(),
            inode: metadata.ino(),
            changed: changed.as_nanos() as u64,
        }
    }

    #[cfg(not(unix))]
    fn from_metadata(metadata: &Metadata) -> Self {
        // A copy keeps the modification time of its source, but is created anew.
        let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
        let later = modified.max(metadata.created().unwrap_or(UNIX_EPOCH));
        let changed = later.duration_since(UNIX_EPOCH).unwrap_or_default();
        Self {
            size: metadata.len(),
            inode: 0,
            changed: changed.as_nanos() as u64,
        }
    }

    /// One number that stands for it.
    pub fn digest(self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        self.hash(&mut hasher);
        hasher.finish()
    }

    pub fn is_absent(self) -> bool {
        self == Self::default()
    }

    pub fn changed_at(self) -> SystemTime {
        UNIX_EPOCH + Duration::from_nanos(self.changed)
    }

    /// Whether the file surely changed after `time`. Its clock can lag, but never runs ahead.
    pub fn is_after(self, time: SystemTime) -> bool {
        self.changed_at() > time
    }

    /// File clocks tick coarsely, so a change within one tick of `time` may have come after it.
    pub fn is_before(self, time: SystemTime) -> bool {
        let changed = Duration::from_nanos(self.changed);
        let tick = if changed.subsec_nanos() == 0 {
            COARSE_TICK
        } else {
            TICK
        };
        UNIX_EPOCH + changed + tick < time
    }
}

impl From<[u64; 3]> for Stamp {
    fn from([size, inode, changed]: [u64; 3]) -> Self {
        Self {
            size,
            inode,
            changed,
        }
    }
}

impl From<Stamp> for [u64; 3] {
    fn from(stamp: Stamp) -> Self {
        [stamp.size, stamp.inode, stamp.changed]
    }
}

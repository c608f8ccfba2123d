//! Where each conversation's state is kept on disk, and how it is locked, saved and removed.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::state::{Bodies, Conversation, FORMAT};
use crate::agent::claude_code::hooks::Event;
use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::atomic::{self, Owner};
use crate::fs::{Disk, Files, paths};
use crate::machine::Machine;

// The format is in the names, so that releases never read each other's files by mistake.
const CONVERSATION_FILE: &str = "conversation.v1.json";
const BODIES_FILE: &str = "bodies.v1.json";
const LOCK_FILE: &str = "lock";

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
const LOCK_RETRY: Duration = Duration::from_millis(2);

/// The folder that holds a [`Folder`] for each conversation.
pub struct Store {
    pub path: PathBuf,
}

/// One conversation's folder.
pub struct Folder {
    pub path: PathBuf,
}

impl Store {
    pub fn of(machine: &Machine) -> Answer<Self> {
        let Some(state_folder) = &machine.state_folder else {
            return Err(Refusal::new(
                "there is no folder to keep the hook's state in",
                "Set HOME or XDG_STATE_HOME.",
            ));
        };
        let path = state_folder.join("skills").join("conversations");
        Ok(Self { path })
    }

    /// The folder of the event's conversation. Its name is a hash, so an id never becomes a path.
    pub fn folder(&self, event: &Event) -> Folder {
        let subagent = event.subagent.as_deref().unwrap_or_default();
        let path = self.path.join(format::digest(&[&event.session, subagent]));
        Folder { path }
    }

    /// The folder for what a conversation and its subagents know of the files under `root`.
    pub fn folder_for_edits(&self, session: &str, root: &Path) -> Folder {
        let name = format::digest(&[session, "", &paths::show(root)]);
        let path = self.path.join(name);
        Folder { path }
    }

    pub fn folders(&self) -> Vec<Folder> {
        let Ok(entries) = fs::read_dir(&self.path) else {
            return Vec::new();
        };
        let mut folders = Vec::new();
        for entry in entries.flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(Folder { path: entry.path() });
            }
        }
        folders
    }

    /// Removes the conversations that have not been written for [`KEPT_FOR`].
    pub fn prune(&self) {
        for folder in self.folders() {
            if let Some(last_used) = folder.last_used()
                && last_used.elapsed().is_ok_and(|age| age > KEPT_FOR)
            {
                // A failure leaves it for the next conversation to try.
                let _ = fs::remove_dir_all(&folder.path);
            }
        }
    }
}

impl Folder {
    /// `None` where it is absent or damaged: either way it is rebuilt.
    pub fn conversation(&self) -> Option<Conversation> {
        let bytes = Disk.read(&self.path.join(CONVERSATION_FILE)).ok()?;
        let conversation = serde_json::from_slice::<Conversation>(&bytes).ok();
        conversation.filter(|conversation| conversation.version == FORMAT)
    }

    /// `None` where they are absent or damaged.
    pub fn bodies(&self) -> Option<Bodies> {
        self.read(BODIES_FILE)
    }

    /// `None` where the file is absent or damaged.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let file = self.path.join(name);
        if !Disk.is_file(&file) {
            return None;
        }
        // Not through `Disk`, whose limit on a file's size is made for one body.
        serde_json::from_str(&fs::read_to_string(file).ok()?).ok()
    }

    /// Makes the folder and locks it, until the file is dropped or the process ends in any way.
    pub fn lock(&self) -> io::Result<File> {
        let file = self.create_lock_file()?;
        let began = Instant::now();
        // Any other error is a file system with no locks, which still gets whole files by rename.
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            if began.elapsed() >= LOCK_TIMEOUT {
                return Err(io::Error::other("another hook holds its lock"));
            }
            std::thread::sleep(LOCK_RETRY);
        }
        Ok(file)
    }

    /// The folder and the file are private to the user.
    fn create_lock_file(&self) -> io::Result<File> {
        let mut folder = DirBuilder::new();
        let mut file = File::options();
        #[cfg(unix)]
        {
            use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
            folder.mode(0o700);
            file.mode(0o600);
        }
        folder.recursive(true).create(&self.path)?;
        file.read(true).write(true).create(true).truncate(true);
        file.open(self.path.join(LOCK_FILE))
    }

    /// The texts go first, so that a kill between the two leaves nothing referred to and absent.
    pub fn save(&self, conversation: &Conversation, bodies: &Bodies) -> io::Result<()> {
        if bodies.is_changed {
            self.write(BODIES_FILE, bodies)?;
        }
        self.write(CONVERSATION_FILE, conversation)
    }

    pub fn write(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        let bytes = serde_json::to_vec(value)?;
        atomic::replace(&self.path.join(name), &bytes, Owner::Program)
    }

    pub fn unwritable(&self, error: &io::Error) -> Refusal {
        let reason = format!(
            "the hook's state in {} cannot be written: {}",
            paths::show(&self.path),
            format::cause(error)
        );
        Refusal::new(
            reason,
            "Make room there, or set XDG_STATE_HOME to a folder that you can write to.",
        )
    }

    /// When a file in it was last written, or the folder itself if it is empty.
    pub fn last_used(&self) -> Option<SystemTime> {
        let entries = fs::read_dir(&self.path).ok()?.flatten();
        let latest = entries.filter_map(|entry| modified(&entry.path())).max();
        latest.or_else(|| modified(&self.path))
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

//! The lock files of the `skills` installer on npm, as its version 1.7.4 writes them.

use std::path::{Path, PathBuf};

use super::install::{Install, Release, command};
use super::settings_file::{self, IfInvalid, SettingsFile, Type};
use super::setup::{Scope, up_to_marker};
use super::{BODY, Cause, CauseKind, Place, SHARED_FOLDER};
use crate::fs::{Disk, FileKind, Files, paths};
use crate::machine::Machine;
use crate::syntax::data::Format;
use crate::syntax::yaml::Node;

const USER_LOCK: &str = ".skill-lock.json";
/// The folders without a dot that it fills in a project, for a few other agents.
const PLAIN_FOLDERS: [&str; 3] = ["skills", "agent/skills", "data/skills"];

/// One skill that a lock file names.
pub struct Locked {
    pub name: String,
    /// What the installer calls its folder.
    pub folder_name: String,
    pub scope: Scope,
    /// The project or the home that it was installed in.
    pub base: PathBuf,
    /// As the installer takes it, less any credentials.
    source: String,
    /// The source, if it is a folder on this disk.
    local_source: Option<PathBuf>,
    /// How to install it again, in a sentence.
    restore: String,
    place: Place,
}

/// The skills of the project's lock files and the user's, and the files that are damaged.
pub fn read(machine: &Machine) -> (Vec<Locked>, Vec<Cause>) {
    let folders = up_to_marker(&machine.cwd, &[".git"]).unwrap_or(vec![&machine.cwd]);
    let mut files: Vec<(PathBuf, &Path, Scope)> = folders
        .into_iter()
        .map(|folder| (folder.join("skills-lock.json"), folder, Scope::Project))
        .collect();
    if let Some(home) = &machine.home {
        // The variable may have been set only after the last install.
        let state = machine.path("XDG_STATE_HOME");
        let moved = state.map(|state| state.join("skills").join(USER_LOCK));
        let path = moved.filter(|path| path.exists());
        files.push((
            path.unwrap_or(home.join(".agents").join(USER_LOCK)),
            home,
            Scope::User,
        ));
    }
    let (mut skills, mut damaged) = (Vec::new(), Vec::new());
    for (path, base, scope) in files {
        let if_invalid = IfInvalid::Then("what it names there was not checked");
        let reading = settings_file::read(path, Format::Json, if_invalid);
        let check = |file: &SettingsFile| file.require(&file.root, "skills", Type::Object);
        let Some(file) = settings_file::usable(reading, check, &mut damaged) else {
            continue;
        };
        for (name, entry) in file.entries(&["skills"]) {
            match file.require(entry, "source", Type::Text) {
                Ok(()) => skills.push(Locked::new(name, entry, &file, base, scope, machine)),
                Err(cause) => damaged.push(cause),
            }
        }
    }
    (skills, damaged)
}

impl Locked {
    fn new(
        name: &str,
        entry: &Node,
        file: &SettingsFile,
        base: &Path,
        scope: Scope,
        machine: &Machine,
    ) -> Self {
        let text = |key| entry.get(key).and_then(Node::string);
        let kind = text("sourceType").unwrap_or_default();
        // Only GitHub's short form is enough to fetch by.
        let url = text("sourceUrl").filter(|_| matches!(kind, "git" | "gitlab"));
        let written = url.or(text("source")).unwrap_or_default();
        let mut source = without_credentials(written);
        if let Some(reference) = text("ref") {
            source += &format!("#{reference}");
        }
        let mut words = vec!["npx", "skills", "add", &source, "--skill", name, "--yes"];
        if scope == Scope::User {
            words.push("--global");
        }
        let restore = if kind == "node_modules" {
            format!("Install the npm package {source}, and have the installer sync its skills.")
        } else if source.starts_with('-') || name.starts_with('-') {
            "Correct its entry in the lock file.".into()
        } else if scope == Scope::User || base == machine.cwd {
            format!("Run {}.", command(&words))
        } else {
            let folder = paths::show_from(base, &machine.cwd);
            format!("In {folder}, run {}.", command(&words))
        };
        Self {
            name: name.to_owned(),
            folder_name: folder_name(name),
            scope,
            base: base.to_owned(),
            local_source: (kind == "local").then(|| paths::join(base, Path::new(written))),
            source,
            restore,
            place: file.place(Some(entry.span.start)),
        }
    }

    /// Where the installer keeps the copy that it links the agents' folders to.
    pub fn shared_folder(&self) -> PathBuf {
        self.base.join(SHARED_FOLDER).join(&self.folder_name)
    }

    /// Whether it stands in the folder of any agent. The installer knows about seventy, nearly all
    /// of them `.NAME/skills` or one level deeper.
    pub fn is_installed_for_any_agent(&self) -> bool {
        let holds = |skills: PathBuf| Disk.is_file(&skills.join(&self.folder_name).join(BODY));
        let mut own = subfolders(&self.base);
        own.retain(|folder| paths::last_name(folder).starts_with('.'));
        let deeper: Vec<PathBuf> = own.iter().flat_map(|folder| subfolders(folder)).collect();
        // A plain folder may be the very source.
        let has_plain = self.scope == Scope::Project && self.local_source.is_none();
        let mut plain = PLAIN_FOLDERS.iter().filter(|_| has_plain);
        own.iter()
            .chain(&deeper)
            .any(|own| holds(own.join("skills")))
            || plain.any(|folder| holds(self.base.join(folder)))
    }

    /// `fault` says in what way it is not there.
    pub fn missing(&self, fault: &str) -> Cause {
        let reason = format!("{fault}, though it was installed from {}", self.source);
        Cause::new(CauseKind::Missing, reason, &self.restore).at(self.place.clone())
    }

    /// The `copy` with its source, if that is on this disk in one of the usual layouts.
    pub fn install(&self, copy: &Path) -> Option<Install> {
        let top = self.local_source.as_ref()?;
        let places = [
            top.join("skills").join(&self.name),
            top.join(&self.name),
            top.clone(),
        ];
        // A body at the top may be another skill's.
        let source = places.iter().find(|place| {
            let body = Disk.read(&place.join(BODY)).unwrap_or_default();
            String::from_utf8_lossy(&body).contains(&self.name)
        })?;
        Some(Install {
            name: self.name.clone(),
            copy: Release::new(copy, None),
            source: Release::new(source, None),
            parts: vec![PathBuf::new()],
            update_fetches: true,
            fix: self.restore.clone(),
        })
    }
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = Disk.list(folder).unwrap_or_default().into_iter();
    entries
        .filter(|entry| entry.kind == FileKind::Folder)
        .map(|entry| folder.join(entry.name))
        .collect()
}

/// In lower case, with one hyphen for each run of other characters.
fn folder_name(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '_');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    match words.join("-").trim_matches(['.', '-']) {
        "" => "unnamed-skill".into(),
        name => name.into(),
    }
}

/// A web address less its `user:token@`.
fn without_credentials(source: &str) -> String {
    if let Some((scheme @ ("http" | "https"), rest)) = source.split_once("://")
        && let Some(at) = rest.split('/').next().and_then(|host| host.rfind('@'))
    {
        return format!("{scheme}://{}", &rest[at + 1..]);
    }
    source.to_owned()
}

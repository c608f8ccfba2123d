//! The one place that reads the environment and the working directory.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;

use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::{Disk, Files, paths};

/// Everything outside the files that an answer depends on. Built once, at the start.
#[derive(Default)]
pub struct Machine {
    /// The working directory. Empty if it is gone: see [`Machine::require_cwd`].
    pub cwd: PathBuf,
    pub home: Option<PathBuf>,
    /// Where this platform's programs keep their state.
    pub state_folder: Option<PathBuf>,
    /// The words of the command line, the program's own name first.
    pub arguments: Vec<OsString>,
    /// The file that this process runs.
    pub executable: Option<PathBuf>,
    variables: Vec<(OsString, OsString)>,
    /// With links resolved, once that is asked for.
    real_home: OnceLock<Option<PathBuf>>,
    /// Why there is no working directory.
    cwd_error: Option<String>,
}

impl Machine {
    /// The machine that this process runs on.
    pub fn current() -> Self {
        let mut machine = Self {
            home: etcetera::home_dir().ok().filter(|home| home.is_absolute()),
            arguments: env::args_os().collect(),
            executable: env::current_exe().ok(),
            variables: env::vars_os().map(with_usual_case).collect(),
            ..Self::default()
        };
        machine.state_folder = machine
            .folder("XDG_STATE_HOME")
            .or_else(native_state_folder);
        match env::current_dir() {
            Ok(cwd) => machine.cwd = cwd,
            Err(error) => machine.cwd_error = Some(format::cause(&error)),
        }
        machine
    }

    /// One with this working directory, and nothing else.
    #[cfg(any(test, fuzzing))]
    pub fn at(cwd: &Path) -> Self {
        Self {
            cwd: cwd.to_owned(),
            ..Self::default()
        }
    }

    /// Refuses if the working directory was removed under the shell.
    pub fn require_cwd(&self) -> Answer<()> {
        match &self.cwd_error {
            None => Ok(()),
            Some(cause) => Err(Refusal::new(
                format!("the working directory is gone: {cause}"),
                "Change to a folder that exists.",
            )),
        }
    }

    /// The value of an environment variable, whose `name` is in upper case.
    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        let (_, value) = self.variables.iter().find(|(known, _)| known == name)?;
        Some(value)
    }

    /// The folder that a variable names, if the path is absolute.
    pub fn folder(&self, variable: &str) -> Option<PathBuf> {
        let path = PathBuf::from(self.variable(variable)?);
        Some(path).filter(|path| path.is_absolute())
    }

    /// The path that a variable gives an agent, which takes a relative one from where it starts.
    pub fn path(&self, variable: &str) -> Option<PathBuf> {
        let path = self.variable(variable).filter(|path| !path.is_empty())?;
        Some(paths::join(&self.cwd, Path::new(path)))
    }

    /// The value of a variable, if it is text and not empty.
    pub fn text(&self, variable: &str) -> Option<&str> {
        self.variable(variable)?
            .to_str()
            .filter(|text| !text.is_empty())
    }

    pub fn in_home(&self, path: &str) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join(path))
    }

    /// A path as a settings file gives it: from the home if it starts `~/`, and else from `base`.
    pub fn expand_home(&self, written: &str, base: &Path) -> PathBuf {
        let in_home = written
            .strip_prefix("~/")
            .and_then(|rest| self.in_home(rest));
        in_home.unwrap_or_else(|| base.join(written))
    }

    /// `~/…`, for a path in the home.
    pub fn show_from_home(&self, path: &Path) -> Option<String> {
        let inside = self
            .spellings_of_home()
            .find_map(|home| path.strip_prefix(home).ok())?;
        Some(format!("~/{}", paths::show(inside)))
    }

    pub fn is_home(&self, folder: &Path) -> bool {
        self.spellings_of_home().any(|home| home == folder)
    }

    /// The home may be a link, and the working directory never is.
    fn spellings_of_home(&self) -> impl Iterator<Item = &PathBuf> {
        let real = self
            .real_home
            .get_or_init(|| Disk.real_path(self.home.as_ref()?).ok());
        self.home.iter().chain(real)
    }

    /// The file that a shell here would run for the word `program`.
    pub fn find_program(&self, program: impl AsRef<OsStr>) -> Option<PathBuf> {
        which::which_in(program, self.variable("PATH"), &self.cwd).ok()
    }
}

/// The `git` on PATH, without `GIT_DIR` and the other variables that git gives its hooks.
pub fn git_command() -> Option<Command> {
    // A relative entry in PATH would run a `git` that the project brought with it.
    let mut found = which::which_in_global("git", env::var_os("PATH")).ok()?;
    let mut git = Command::new(found.find(|program| program.is_absolute())?);
    for (name, _) in env::vars_os().map(with_usual_case) {
        if name.as_encoded_bytes().starts_with(b"GIT_") {
            git.env_remove(name);
        }
    }
    Some(git)
}

/// Windows ignores the case of a variable's name, and spells one of them `Path`.
fn with_usual_case((name, value): (OsString, OsString)) -> (OsString, OsString) {
    if cfg!(windows) {
        (name.to_ascii_uppercase(), value)
    } else {
        (name, value)
    }
}

fn native_state_folder() -> Option<PathBuf> {
    let folders = choose_native_strategy().ok()?;
    let folder = if cfg!(windows) {
        // The local folder, since state must not roam to another machine.
        folders.cache_dir()
    } else {
        folders.state_dir().unwrap_or_else(|| folders.data_dir())
    };
    Some(folder).filter(|folder| folder.is_absolute())
}

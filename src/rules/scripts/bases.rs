//! Where the path of a script leads, for whoever runs it.

use std::path::{Path, PathBuf};

use super::runs::{Caller, Run};
use crate::agent::claude_code::variables::{BASE_DIR, PLUGIN_ROOT, PROJECT_DIR, SKILL_DIR};
use crate::fs::paths;
use crate::words;
use crate::workspace::{Folders, Item, Lookup, Workspace};

/// The folders from which a command may name a script. Each is `None` where it is not known.
pub struct Bases<'a> {
    pub workspace: &'a Workspace,
    pub folders: &'a Folders<'a>,
    /// `None` for a plugin's own hooks and commands.
    pub skill: Option<&'a Path>,
    pub plugin: Option<&'a Path>,
    /// Where commands run. A plugin has no project of its own.
    pub project: Option<&'a Path>,
}

/// What the path of a script leads to.
pub enum Found {
    File(PathBuf),
    /// The script is shipped, but not there.
    Misplaced {
        right_path: String,
        /// Follows the path in a sentence.
        why: &'static str,
        /// False where it may work in some project, or on some machine.
        is_certain: bool,
    },
    Nowhere {
        /// Its path today, in the same form, if git knows that.
        moved_to: Option<String>,
        /// False where something else may put a file there.
        is_certain: bool,
    },
    Unknown,
}

impl<'a> Bases<'a> {
    pub fn of(skill: &'a Item<'a>) -> Self {
        Self {
            workspace: skill.workspace,
            folders: &skill.folders,
            skill: Some(&*skill.location.folder).filter(|_| skill.location.is_skill()),
            plugin: skill.location.plugin_root(),
            project: skill.location.project(),
        }
    }

    /// The shipped file that a model takes `written` for.
    pub fn bundled(&self, written: &str) -> Option<PathBuf> {
        let written = written.replace('"', "");
        let (folder, path) = match split_variable(&written) {
            Some((SKILL_DIR, path)) => (self.skill?, path),
            Some((PLUGIN_ROOT, path)) => (self.plugin?, path),
            Some(_) => return None,
            None => (self.skill?, self.past_own_folder(&written)),
        };
        self.file(folder, path)
    }

    /// `written`, less a placeholder for the skill's folder or its path from the project.
    fn past_own_folder<'w>(&self, written: &'w str) -> &'w str {
        let path = written.trim_start_matches("./");
        let own_folder = match (self.skill, self.project) {
            (Some(skill), Some(project)) if path.starts_with('.') => {
                paths::show_from(skill, project)
            }
            _ => BASE_DIR.to_owned(),
        };
        path.strip_prefix(&format!("{own_folder}/")).unwrap_or(path)
    }

    fn file(&self, folder: &Path, path: &str) -> Option<PathBuf> {
        // The system decides, since behind a link `..` is not where the text says.
        let file = folder.join(path);
        if path.starts_with('/') || !self.workspace.is_file(&file) {
            return None;
        }
        Some(file)
    }

    pub fn find(&self, run: &Run) -> Found {
        if let Some(misplaced) = self.misspelled_install(&run.path) {
            return misplaced.for_caller(run.caller, self);
        }
        let is_hook = run.caller == Caller::Hook;
        let (folder, path, is_shipped) = match split_variable(&run.path) {
            // In a skill's hooks this is `variable-unknown`.
            Some((SKILL_DIR, _)) if is_hook && self.skill.is_none() => {
                return Found::Nowhere {
                    moved_to: None,
                    is_certain: true,
                };
            }
            // Outside a hook the default is taken, which is `variable-unknown` too.
            Some(_) if !is_hook && run.path.contains(":-") => return Found::Unknown,
            Some((SKILL_DIR, path)) if !is_hook => (self.skill, path, true),
            Some((PLUGIN_ROOT, path)) if is_hook => (self.hook_root(), path, true),
            Some((PLUGIN_ROOT, path)) => (self.plugin, path, true),
            Some((PROJECT_DIR, path)) if self.project.is_some() => (self.project, path, false),
            None if !run.has_moved => (self.project, run.path.as_str(), false),
            _ => return Found::Unknown,
        };
        if path.starts_with(['/', '~']) || path.contains(['$', '*', '{', '<', '`', '\\']) {
            return Found::Unknown;
        }
        if is_shipped && folder.is_none() {
            return Found::Unknown;
        }
        if let Some(file) = folder.and_then(|folder| self.file(folder, path)) {
            return Found::File(file);
        }
        if let Some(misplaced) = self.shipped_elsewhere(path, is_shipped) {
            return misplaced.for_caller(run.caller, self);
        }
        let Some(folder) = folder else {
            return Found::Unknown;
        };
        let is_made_later = path
            .split('/')
            .any(|name| words::MADE_LATER.contains(&name));
        let is_right_folder = is_shipped || path.contains(".claude/") || is_checkout(folder);
        if is_made_later
            || !is_right_folder
            || self.folders.look_up(folder, path) != Lookup::Missing
        {
            return Found::Unknown;
        }
        // A program with no extension may be fetched when the plugin first starts.
        let is_certain = is_shipped && Path::new(path).extension().is_some();
        let gone = self.workspace.gone(&paths::join(folder, Path::new(path)));
        let now_at = gone
            .and_then(|gone| gone.now_at)
            .filter(|file| file.starts_with(folder));
        let start = run.path.strip_suffix(path.trim_start_matches("./"));
        let moved_to = now_at
            .zip(start)
            .map(|(file, start)| format!("{start}{}", paths::show_from(&file, folder)));
        Found::Nowhere {
            moved_to,
            is_certain,
        }
    }

    /// Whether `written` is a relative path that leads to a script only from the plugin's top. A
    /// model looks in the project and in the skill's folder, and is told of no other.
    pub fn is_only_in_plugin(&self, written: &str) -> bool {
        let holds = |folder: Option<&Path>| {
            folder.is_some_and(|folder| self.file(folder, written).is_some())
        };
        !written.starts_with(['$', '~', '{']) && holds(self.plugin) && !holds(self.skill)
    }

    /// Whether `written` leads from the plugin's top to a script that works on that plugin.
    pub fn may_run_in_its_repository(&self, written: &str) -> bool {
        let script = self.plugin.and_then(|top| self.file(top, written));
        script.is_some_and(|script| super::works_on_its_plugin(self.workspace, &script))
    }

    /// What [`PLUGIN_ROOT`] is in a hook.
    fn hook_root(&self) -> Option<&Path> {
        self.plugin.or(self.project.and(self.skill))
    }

    /// The script that `path` would name, had it started in the skill or the plugin.
    fn shipped_elsewhere(&self, path: &str, has_variable: bool) -> Option<Misplaced> {
        let in_skill = self.skill.and_then(|skill| self.file(skill, path));
        // A plugin's project is not known, and may have been given a copy.
        let is_certain = has_variable || self.project.is_some();
        Some(Misplaced {
            file: in_skill.or_else(|| self.file(self.plugin?, path))?,
            why: if has_variable {
                "starts in another folder than the one that holds the script"
            } else {
                "is looked for in the user's project, where the command runs"
            },
            is_certain,
        })
    }

    /// The script that `written` names by spelling out a place where the skill is not installed.
    pub fn misspelled_install(&self, written: &str) -> Option<Misplaced> {
        let (place, rest) = written.split_once("skills/")?;
        let (name, path) = rest.split_once('/')?;
        let of_plugin = self.plugin.map(|plugin| plugin.join("skills").join(name));
        let skill = self.skill.or(of_plugin.as_deref())?;
        let is_own_name = skill.ends_with(name);
        let is_in_project = match split_variable(place) {
            Some((PROJECT_DIR, rest)) => rest == ".claude/",
            _ => place.trim_start_matches("./") == ".claude/",
        };
        // A glob over the cache finds the plugin, and so does the clone of its marketplace.
        let may_be_found = place.contains('*') || place.contains("/plugins/marketplaces/");
        let is_in_home = place.contains("/.claude/") && !is_in_project && !may_be_found;
        let is_absolute = ["/Users/", "/home/", "/mnt/"]
            .iter()
            .any(|start| place.starts_with(start));
        let why = if self.plugin.is_some() && is_own_name && (is_in_project || is_in_home) {
            "is not where a plugin is installed"
        } else if is_absolute && is_own_name && !Path::new(written).starts_with(skill) {
            "holds only on one machine"
        } else if is_in_project
            && self.project.is_some()
            && !self.folders.holds(skill.parent()?, name)
        {
            "names a skill that this project does not have"
        } else {
            return None;
        };
        Some(Misplaced {
            file: self.file(skill, path)?,
            why,
            is_certain: false,
        })
    }
}

/// A shipped script that a path misses.
pub struct Misplaced {
    file: PathBuf,
    why: &'static str,
    is_certain: bool,
}

impl Misplaced {
    /// With the path that would work where `caller` runs it.
    fn for_caller(self, caller: Caller, bases: &Bases<'_>) -> Found {
        let (variable, folder) = match bases.skill {
            _ if caller == Caller::Hook => (PLUGIN_ROOT, bases.plugin.or(bases.skill)),
            Some(skill) if self.file.starts_with(skill) => (SKILL_DIR, Some(skill)),
            _ => (PLUGIN_ROOT, bases.plugin),
        };
        let path = paths::show_from(&self.file, folder.unwrap_or(Path::new("")));
        Found::Misplaced {
            right_path: format!("${{{variable}}}/{path}"),
            why: self.why,
            is_certain: self.is_certain,
        }
    }
}

/// A folder with a `.claude` that is no checkout may be a user's home, and not where commands run.
fn is_checkout(folder: &Path) -> bool {
    paths::checkout_root(folder).is_some()
}

/// `NAME` and `path`, for `$NAME/path`, `${NAME}/path` or `${NAME:-.}/path`.
fn split_variable(written: &str) -> Option<(&str, &str)> {
    let rest = written.strip_prefix('$')?;
    let Some(braced) = rest.strip_prefix('{') else {
        return rest.split_once('/');
    };
    let (inside, path) = braced.split_once("}/")?;
    Some((inside.split(':').next()?, path))
}

//! The paths that a verb was given, with the config that governs them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::{self, Config};
use crate::exit::{Answer, Refusal};
use crate::skill::discover::{Found, Search};
use crate::skill::{BODY, Disk, Files, Site, Standing};
use crate::{paths, words};

pub struct Scope {
    /// The working directory. Reports give paths from here.
    pub here: PathBuf,
    pub config: Config,
    starts: Vec<PathBuf>,
}

impl Scope {
    pub fn new(here: &Path, given: &[PathBuf], config_file: Option<&Path>) -> Answer<Self> {
        let mut starts: Vec<PathBuf> = given.iter().map(|path| paths::join(here, path)).collect();
        if starts.is_empty() {
            starts.push(here.to_owned());
        }
        for start in &starts {
            start.symlink_metadata().map_err(|error| {
                let reason = format!("{}: {}", paths::show_from(start, here), words::cause(&error));
                Refusal::new(reason, "Give a repository, a folder of skills, or a file of one skill.")
            })?;
        }
        let mut scope = Self { here: here.to_owned(), config: Config::default(), starts };
        let file = config_file
            .map(|file| paths::join(here, file))
            .or_else(|| Config::nearest(&[scope.common_folder(), here]));
        if let Some(file) = file {
            scope.config = Config::load(&file, here)?;
        }
        Ok(scope)
    }

    /// The deepest folder that holds every path.
    pub fn common_folder(&self) -> &Path {
        let ancestors = self.starts.first().into_iter().flat_map(|first| first.ancestors());
        let mut common = ancestors.filter(|folder| self.starts.iter().all(|start| start.starts_with(folder)));
        common.find(|folder| folder.is_dir()).unwrap_or(&self.here)
    }

    /// Where stored paths start from, so that they hold in any working directory and any clone.
    pub fn project(&self) -> &Path {
        paths::checkout_root(self.common_folder()).or(self.config.folder.as_deref()).unwrap_or(&self.here)
    }

    pub fn show(&self, path: &Path) -> String {
        paths::show_from(path, &self.here)
    }

    pub fn search(&self, files: &dyn Files) -> Found {
        let search = Search { files, excluded: &|path| self.config.excludes(path) };
        let mut found = search.run(&self.starts);
        // A folder inside a skill stands for that skill, as its files do.
        let barren =
            self.starts.iter().filter(|start| !found.sites.iter().any(|site| site.folder.starts_with(start)));
        let hosts: Vec<PathBuf> =
            barren.filter_map(|start| Some(search.enclosing(start)?.join(BODY))).collect();
        if hosts.iter().any(|host| !found.sites.iter().any(|site| site.path() == *host)) {
            found = search.run(&[self.starts.as_slice(), &hosts].concat());
        }
        found
    }

    /// The other skills in each skills folder of which only a part was asked for.
    pub fn beside(&self, files: &dyn Files, found: &Found) -> Found {
        let namespaces: BTreeSet<&Path> = found
            .sites
            .chunk_by(|a, b| a.namespace() == b.namespace())
            .map(|run| run[0].namespace())
            .collect();
        let is_partial = |folder: &&Path| {
            folder.ends_with("skills") && !self.starts.iter().any(|start| folder.starts_with(start))
        };
        let folders: Vec<PathBuf> = namespaces.into_iter().filter(is_partial).map(Path::to_owned).collect();
        let mut beside = Search { files, excluded: &|path| self.config.excludes(path) }.run(&folders);
        let is_found = |site: &Site| {
            found.sites.binary_search_by(|other| other.file.as_os_str().cmp(site.file.as_os_str())).is_ok()
        };
        beside.sites.retain(|site| site.standing == Standing::Loaded && !is_found(site));
        beside
    }

    /// The skills on disk, and a sentence for each place that gave none. Finding no skill at all is a refusal.
    pub fn skills(&self) -> Answer<(Found, Vec<String>)> {
        let found = self.search(&Disk);
        let mut unmeasured: Vec<String> = found
            .unseen
            .iter()
            .map(|(path, cause)| format!("{} could not be searched: {cause}.", self.show(path)))
            .collect();
        let is_barren = |start: &&PathBuf| {
            let real = Disk.real_path(start).unwrap_or_default();
            !found.sites.iter().any(|site| {
                site.file.starts_with(&real)
                    || site.folder.starts_with(start)
                    || start.starts_with(&site.folder)
            })
        };
        let barren: Vec<String> = self.starts.iter().filter(is_barren).map(paths::show).collect();
        if found.sites.is_empty() {
            let excluded = self
                .config
                .folder
                .as_ref()
                .map(|_| format!(" What {} excludes is not searched.", config::FILE));
            unmeasured
                .insert(0, format!("A skill is a folder that holds {BODY}.{}", excluded.unwrap_or_default()));
            return Err(Refusal::new(
                format!("no skill was found in {}", barren.join(", ")),
                unmeasured.join(" "),
            ));
        }
        unmeasured.extend(barren.iter().map(|start| format!("No skill was found in {start}.")));
        Ok((found, unmeasured))
    }
}

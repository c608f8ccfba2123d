//! Several agents on one machine. A folder that they share is walked and read once.

use std::collections::{BTreeSet, HashMap, HashSet};

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::candidate::Candidate;
use super::listing::listing;
use super::locked::Expected;
use super::strays::{Elsewhere, Stray, Viewer};
use super::{Listing, Namesakes, Outdated, copies, text_links};
use crate::agent::setup::{Content, Scope, Setup, SkillSource};
use crate::agent::{AGENTS, Agent, Cause, lock_file};
use crate::fs::{Disk, paths};
use crate::git::Checkout;
use crate::machine::Machine;
use crate::workspace::Form;
use crate::workspace::search::set_aside_sentence;
use crate::workspace::sources::Held;

/// What some agents would do if they started now, in the machine's working directory.
pub struct Survey {
    pub listings: Vec<Listing>,
    pub namesakes: Vec<Namesakes>,
    pub outdated: Vec<Outdated>,
    pub damaged_locks: Vec<Cause>,
    /// What files never tell, in sentences.
    pub blind_spots: Vec<&'static str>,
    /// What they do not tell on this machine.
    pub unmeasured: Vec<String>,
    /// The folders that could not be listed, each with the cause.
    pub unseen: Vec<(PathBuf, String)>,
}

/// One agent's folders and settings.
struct Reader {
    agent: &'static Agent,
    setup: Setup,
    /// The path of each of its sources.
    folders: BTreeSet<PathBuf>,
    /// An agent that was not asked about still shows where the user keeps skills.
    is_asked: bool,
}

/// What tells one source from another, among all agents.
type SourceKey = (PathBuf, Content);

/// What each source holds.
struct Holdings(HashMap<SourceKey, Candidates>);

/// What one source holds, read.
struct Candidates {
    files: Vec<Candidate>,
    unseen: Vec<(PathBuf, String)>,
}

impl Survey {
    /// `also` are paths of skills to answer for, wherever they are.
    pub fn of(
        machine: &Machine,
        agents: &[&'static Agent],
        model: Option<&str>,
        also: &[PathBuf],
    ) -> Self {
        let readers: Vec<Reader> = AGENTS
            .par_iter()
            .filter_map(|&agent| {
                let setup = (agent.client?.setup)(machine, model);
                Some(Reader {
                    agent,
                    folders: setup
                        .sources
                        .iter()
                        .map(|source| source.path.clone())
                        .collect(),
                    setup,
                    is_asked: agents.contains(&agent),
                })
            })
            .collect();
        let mut unmeasured = Vec::new();
        let mut starts = also.to_vec();
        let checkout = paths::checkout_root(&machine.cwd);
        match checkout {
            Some(top) if !machine.is_home(top) => starts.push(top.to_owned()),
            _ => unmeasured.push(
                "This is no project's checkout, so only the agents' own folders were searched."
                    .into(),
            ),
        }
        let known: HashSet<&Path> = readers
            .iter()
            .flat_map(Reader::sources)
            .map(|source| &*source.path)
            .collect();
        let top = checkout.unwrap_or(&machine.cwd);
        let above = skill_folders_above(top, machine);
        starts.extend(above.filter(|folder| !known.contains(&**folder) && folder.is_dir()));
        let (holdings, (elsewhere, samples)) = rayon::join(
            || Holdings::of(&readers),
            || {
                Elsewhere::search(&Checkout::new(machine), &starts, top, &|path| {
                    known.contains(path)
                })
            },
        );
        unmeasured.extend(set_aside_sentence(&samples, None, &machine.cwd));
        let mut strays = holdings.portable_skills(&readers);
        strays.extend(elsewhere.iter().map(Elsewhere::as_stray));

        let asked: Vec<&Reader> = readers.iter().filter(|reader| reader.is_asked).collect();
        unmeasured.splice(
            0..0,
            asked
                .iter()
                .flat_map(|reader| reader.setup.unmeasured.clone()),
        );
        let (locked, damaged_locks) = lock_file::read(machine);
        let sources = readers.iter().flat_map(Reader::sources);
        let portable: Vec<&SkillSource> = sources.filter(|source| is_portable(source)).collect();
        let expected: Vec<Expected> = locked
            .into_par_iter()
            .map(|locked| Expected::look_for(locked, &portable))
            .collect();
        let listings: Vec<Listing> = asked
            .par_iter()
            .map(|reader| {
                let mut listing = reader.listing(&holdings, &strays, machine);
                for skill in &expected {
                    skill.add_to(&mut listing.skills);
                }
                listing
            })
            .collect();
        Self {
            namesakes: copies::differing(&listings),
            outdated: outdated(&asked, &expected),
            listings,
            damaged_locks,
            blind_spots: asked
                .iter()
                .filter_map(|reader| reader.setup.blind_spots)
                .collect(),
            unmeasured,
            unseen: holdings.unseen(),
        }
    }
}

/// The agents' skills folders above the project, where a user may expect them to be read.
fn skill_folders_above(top: &Path, machine: &Machine) -> impl Iterator<Item = PathBuf> {
    let own = AGENTS.iter().flat_map(|agent| agent.layout.project_folders);
    let names: BTreeSet<&str> = own.copied().collect();
    let above = top
        .ancestors()
        .take_while(|folder| !machine.is_home(folder));
    above
        .skip(1)
        .flat_map(move |folder| Vec::from_iter(names.iter().map(|name| folder.join(name))))
}

fn outdated(readers: &[&Reader], expected: &[Expected]) -> Vec<Outdated> {
    let mut installs = Vec::new();
    for reader in readers {
        let own = reader.setup.installs.iter().cloned();
        installs.extend(own.map(|install| (install, Some(reader.agent.id))));
    }
    let locked = expected.iter().filter_map(Expected::install);
    installs.extend(locked.map(|install| (install, None)));
    installs
        .into_par_iter()
        .filter_map(|(install, agent)| Outdated::of(install, agent))
        .collect()
}

impl Reader {
    /// Those that affect the answer.
    fn sources(&self) -> impl Iterator<Item = &SkillSource> {
        self.setup
            .sources
            .iter()
            .filter(|source| self.is_asked || is_portable(source))
    }

    fn listing(&self, holdings: &Holdings, strays: &[Stray<'_>], machine: &Machine) -> Listing {
        let mut seen = HashSet::new();
        let mut sources = Vec::new();
        for source in &self.setup.sources {
            if seen.insert((key(source), &source.plugin, source.blocked.is_some())) {
                sources.push((source, self.candidates(holdings, source)));
            }
        }
        let mut listing = listing(self.agent, &self.setup, &sources);

        let met = sources.iter().flat_map(|(_, candidates)| candidates);
        let mut met: HashSet<&Path> = met.map(|candidate| &*candidate.file).collect();
        let unmet: Vec<&Stray<'_>> = strays
            .iter()
            .filter(|stray| met.insert(&stray.candidate.file))
            .collect();
        if unmet.is_empty() {
            return listing;
        }
        let text_links = text_links::find(&self.setup);
        let viewer = Viewer::new(
            self.agent,
            &self.setup,
            machine,
            &listing.skills,
            &text_links,
        );
        let mut unmet: Vec<_> = unmet
            .par_iter()
            .map(|stray| stray.resolve(&viewer))
            .collect();
        listing.skills.append(&mut unmet);
        listing
    }

    /// A folder may hold another of the agent's sources, such as its built-ins or a plugin.
    fn candidates<'h>(&self, holdings: &'h Holdings, source: &SkillSource) -> Vec<&'h Candidate> {
        let files = holdings.files(source);
        // In order of path, what lies inside a folder follows it directly.
        let later = self.folders.range::<PathBuf, _>(&source.path..).skip(1);
        let inner: Vec<&PathBuf> = later
            .take_while(|folder| !files.is_empty() && folder.starts_with(&source.path))
            .collect();
        files
            .iter()
            .filter(|candidate| !inner.iter().any(|inner| candidate.path.starts_with(inner)))
            .collect()
    }
}

fn key(source: &SkillSource) -> SourceKey {
    (source.path.clone(), source.holds.clone())
}

/// Whether its skills could as well be another agent's. Plugins and commands are one agent's own.
fn is_portable(source: &SkillSource) -> bool {
    matches!(source.holds, Content::Skills) && matches!(source.scope, Scope::Project | Scope::User)
}

impl Holdings {
    fn of(readers: &[Reader]) -> Self {
        let sources = readers.iter().flat_map(Reader::sources);
        let distinct: HashMap<SourceKey, &SkillSource> =
            sources.map(|source| (key(source), source)).collect();
        let read = distinct.into_par_iter().map(|(key, source)| {
            let Held { locations, unseen } = Held::in_source(&Disk, &source.path, &source.holds);
            let files = locations.into_par_iter().map(Candidate::read).collect();
            (key, Candidates { files, unseen })
        });
        Self(read.collect())
    }

    fn files(&self, source: &SkillSource) -> &[Candidate] {
        self.0
            .get(&key(source))
            .map_or(&[], |candidates| &candidates.files)
    }

    fn portable_skills<'a>(&'a self, readers: &'a [Reader]) -> Vec<Stray<'a>> {
        let mut seen = HashSet::new();
        let mut strays = Vec::new();
        for reader in readers {
            for source in reader
                .setup
                .sources
                .iter()
                .filter(|source| is_portable(source) && seen.insert(&source.path))
            {
                for candidate in reader.candidates(self, source) {
                    if candidate.location.form == Form::Folder {
                        strays.push(Stray {
                            candidate,
                            origin: &source.path,
                            scope: source.scope,
                            is_in_plugin: false,
                            is_elsewhere: false,
                        });
                    }
                }
            }
        }
        strays
    }

    fn unseen(&self) -> Vec<(PathBuf, String)> {
        let mut unseen: Vec<_> = self
            .0
            .values()
            .flat_map(|held| held.unseen.clone())
            .collect();
        // That is told with each skill that it costs.
        unseen.retain(|(folder, _)| !text_links::stands_for(folder));
        unseen.sort();
        unseen.dedup();
        unseen
    }
}

//! Which bodies differ between two commits, with links followed as each commit has them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::corpus::{Corpus, Part};
use super::report::Unmeasured;
use super::trails::{RouteId, Trails, child};
use crate::exit::Answer;
use crate::git::{self, Destination, Filters, Follower, Found, Id};

/// Where the bodies of one commit really are, by the paths that an agent would read.
///
/// The paths are kept as text, which compares several times as fast.
pub type Bodies = BTreeMap<OsString, Destination>;

/// The bodies that differ between two commits, on each side that has them.
#[derive(Default)]
pub struct Changes {
    pub old: Bodies,
    pub new: Bodies,
}

/// A path that matches the first `depth` parts of a corpus.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Route {
    /// The place of the corpus among those that are watched.
    pub corpus: usize,
    pub depth: usize,
    /// As an agent would spell it.
    pub path: PathBuf,
    /// What is followed in a commit. It is `path`, but for a link that only the disk has.
    pub way: PathBuf,
}

/// A route, and where it leads in an older commit and in a newer one.
struct Pair {
    route: Route,
    old: Destination,
    new: Destination,
}

/// Compares commits. It starts at each corpus and at each link that it has met.
pub struct Watch<'a> {
    pub follower: Follower,
    pub unmeasured: Unmeasured,
    /// The corpora in which a body has been seen.
    pub inhabited: HashSet<usize>,
    pub corpora: &'a [Corpus],
    routes: Vec<Route>,
    route_ids: HashMap<Route, RouteId>,
    trails: Trails,
    /// The commits' trees whose links are all in `trails`.
    surveyed: HashSet<Id>,
    /// The commits' trees in which a route may lead to no folder.
    lacking: HashSet<Id>,
    /// No link and no submodule has been met so far.
    is_plain: bool,
}

impl Changes {
    pub fn paths(&self) -> BTreeSet<OsString> {
        self.old.keys().chain(self.new.keys()).cloned().collect()
    }
}

impl Route {
    pub fn new(corpus: usize, depth: usize, path: PathBuf) -> Self {
        Self {
            corpus,
            depth,
            way: path.clone(),
            path,
        }
    }
}

impl<'a> Watch<'a> {
    pub fn new(follower: Follower, corpora: &'a [Corpus]) -> Self {
        Self {
            follower,
            unmeasured: Unmeasured::default(),
            inhabited: HashSet::new(),
            corpora,
            routes: Vec::new(),
            route_ids: HashMap::new(),
            trails: Trails::default(),
            surveyed: HashSet::new(),
            lacking: HashSet::new(),
            is_plain: true,
        }
    }

    /// A watch on the same routes, whose findings [`Watch::take_findings`] brings back.
    pub fn for_another_thread(&self) -> Self {
        let repository = self.follower.repository().for_another_thread();
        Self {
            routes: self.routes.clone(),
            route_ids: self.route_ids.clone(),
            is_plain: self.is_plain,
            ..Self::new(Follower::new(repository), self.corpora)
        }
    }

    pub fn take_findings(&mut self, other: Self) {
        self.unmeasured.append(other.unmeasured);
        self.inhabited.extend(other.inhabited);
    }

    /// The repository's filters of changed paths, set to the folders that are watched.
    pub fn filters(&self) -> Option<Filters> {
        if !self.is_plain {
            return None;
        }
        let folders: Vec<&Path> = self
            .routes
            .iter()
            .map(|route| route.way.as_path())
            .collect();
        Filters::open(self.follower.repository(), &folders)
    }

    /// Takes the filters' word that two commits' trees hold the same bodies, if that is enough.
    ///
    /// It is not once a link is met, since that may lead out of the folders. Nor is it where a
    /// folder is absent, since a filter does not show that the one above it was a link.
    pub fn pass_over(&mut self, old: Id, new: Id) -> bool {
        let is_enough =
            self.is_plain && self.surveyed.contains(&new) && !self.lacking.contains(&new);
        if is_enough {
            self.surveyed.insert(old);
        }
        is_enough
    }

    /// Watches a route, and gives its bodies in `head`. All are added before any comparison.
    pub fn add(&mut self, route: Route, head: Id) -> Answer<Bodies> {
        let id = self.id_of(&route);
        self.surveyed.insert(head);
        Ok(self.compare_routes([id], None, head)?.new)
    }

    /// The bodies that differ between two commits' trees. A first commit has no `old`.
    pub fn changes(&mut self, old: Option<Id>, new: Id) -> Answer<Changes> {
        self.follower.repository().forget_old_trees();
        let Some(old) = old else {
            return self.compare_routes(0..self.routes.len(), None, new);
        };
        if self.surveyed.insert(new) {
            self.changes(None, new)?;
        }
        if old == new {
            return Ok(Changes::default());
        }
        // A link of `old` is either met here, or has the trail that it has in `new`.
        self.surveyed.insert(old);
        if self.lacking.contains(&new) {
            self.lacking.insert(old);
        }
        let routes = self
            .trails
            .disturbed(self.follower.repository(), old, new)?;
        self.compare_routes(routes, Some(old), new)
    }

    fn compare_routes(
        &mut self,
        routes: impl IntoIterator<Item = RouteId>,
        old: Option<Id>,
        new: Id,
    ) -> Answer<Changes> {
        let mut pending = Vec::new();
        for id in routes {
            pending.push(Pair {
                route: self.routes[id].clone(),
                old: self.follow(id, old)?,
                new: self.follow(id, Some(new))?,
            });
        }
        let mut changes = Changes::default();
        while let Some(pair) = pending.pop() {
            if pair.old.found == pair.new.found && pair.old.real == pair.new.real {
                continue;
            }
            match self.corpora[pair.route.corpus].parts.get(pair.route.depth) {
                Some(part) => self.descend(pair, part, &mut pending)?,
                None => self.compare_bodies(pair, &mut changes),
            }
        }
        Ok(changes)
    }

    fn follow(&mut self, route: RouteId, tree: Option<Id>) -> Answer<Destination> {
        let Some(tree) = tree else {
            return Ok(Destination::default());
        };
        let place = self.follower.follow(tree, &self.routes[route].way)?;
        self.trails.add(route, self.follower.trail());
        self.is_plain &= !place.is_indirect();
        if !matches!(place.found, Found::Folder(_)) {
            self.lacking.insert(tree);
        }
        Ok(place)
    }

    /// Adds the pairs that are one name below `pair`, match `part`, and may differ.
    fn descend(&mut self, pair: Pair, part: &Part, pending: &mut Vec<Pair>) -> Answer<()> {
        let any_depth = matches!(part, Part::AnyDepth);
        for name in self.names_below(&pair, part)? {
            let route = Route {
                corpus: pair.route.corpus,
                depth: pair.route.depth + usize::from(!any_depth),
                path: child(&pair.route.path, &name),
                way: child(&pair.route.way, &name),
            };
            let old = self.step(&route, &pair.old, &name, any_depth)?;
            let new = self.step(&route, &pair.new, &name, any_depth)?;
            pending.push(Pair { route, old, new });
        }
        if any_depth {
            let mut no_folder = pair;
            no_folder.route.depth += 1;
            pending.push(no_folder);
        }
        Ok(())
    }

    fn names_below(&mut self, pair: &Pair, part: &Part) -> Answer<Vec<OsString>> {
        if let Part::Name(name) = part {
            return Ok(vec![name.clone()]);
        }
        self.note_if_unknown(pair);
        let old = self.follower.tree(&pair.old)?;
        let new = self.follower.tree(&pair.new)?;
        let names = if pair.old.real == pair.new.real {
            old.differences(&new)
        } else {
            // In another folder, the same link leads elsewhere.
            let entries = old.entries().chain(new.entries());
            entries.map(|(name, _)| name).collect()
        };
        let names = names.into_iter().map(git::os_name);
        Ok(names.filter(|name| part.matches(name)).collect())
    }

    /// Goes from `folder` to `route`, which is watched from now on if that passes a link.
    fn step(
        &mut self,
        route: &Route,
        folder: &Destination,
        name: &OsStr,
        any_depth: bool,
    ) -> Answer<Destination> {
        let place = self.follower.step(folder, name)?;
        self.is_plain &= !place.is_indirect();
        if place.links.len() > folder.links.len() {
            if any_depth {
                return Ok(Destination::default());
            }
            let id = self.id_of(route);
            self.trails.add(id, self.follower.trail());
        }
        Ok(place)
    }

    fn compare_bodies(&mut self, pair: Pair, changes: &mut Changes) {
        if matches!(pair.new.found, Found::File(_)) && pair.old.found == pair.new.found {
            return;
        }
        self.note_if_unknown(&pair);
        for (place, bodies) in [(pair.old, &mut changes.old), (pair.new, &mut changes.new)] {
            // What cannot be followed stands for its body: when it moves, the body may have.
            if matches!(place.found, Found::File(_)) || why_unknown(place.found).is_some() {
                self.inhabited.insert(pair.route.corpus);
                bodies.insert(pair.route.path.clone().into(), place);
            }
        }
    }

    fn note_if_unknown(&mut self, pair: &Pair) {
        if let Some(cause) = why_unknown(pair.new.found).or(why_unknown(pair.old.found)) {
            self.unmeasured.add(&pair.route.path, cause);
        }
    }

    fn id_of(&mut self, route: &Route) -> RouteId {
        if let Some(&id) = self.route_ids.get(route) {
            return id;
        }
        self.route_ids.insert(route.clone(), self.routes.len());
        self.routes.push(route.clone());
        self.routes.len() - 1
    }
}

/// Why history cannot say what is at the end of a path, as what follows the path in a sentence.
pub fn why_unknown(found: Found) -> Option<&'static str> {
    match found {
        Found::Outside => Some("is a link that leaves the repository"),
        Found::MissingSubmodule(_) => Some("is in a submodule whose commit this clone lacks"),
        Found::MissingLink(_) => Some("is behind a link whose blob this clone lacks"),
        Found::Nothing | Found::Loop | Found::Folder(_) | Found::File(_) => None,
    }
}

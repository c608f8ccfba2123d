//! Finding the files that may be skills, and reading one. Nothing here decides who loads it.

mod bundle;
mod candidates;
mod folders;
mod location;
pub mod scan;

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};

pub use self::bundle::Bundle;
pub use self::candidates::{Candidate, Candidates};
pub use self::folders::{Folders, Lookup, SharedListings};
pub use self::location::{Form, Location, SkillRoot};
pub use crate::agent::BODY;
use crate::agent::{Agent, Fields, Source};
use crate::fs::{Entry, Files, Kind};
use crate::syntax::Document;

/// The corpus of the aitk layout that a project ships.
pub const SHIPPED: &str = "claude/skills";
/// Both corpora of that layout: the shipped skills, and the project's own.
pub const CORPORA: [&str; 2] = [SHIPPED, ".claude/skills"];

/// One skill, as one agent reads it. Each of its files is read once, when first asked for.
pub struct Skill<'a> {
    pub location: &'a Location,
    pub agent: &'static Agent,
    pub body: Document,
    pub folders: Folders<'a>,
    bundle: OnceCell<Bundle>,
    references: OnceCell<Vec<Document>>,
}

impl<'a> Skill<'a> {
    pub fn load(files: &'a dyn Files, location: &'a Location, agent: &'static Agent) -> Self {
        Self::from_bytes(files.read(&location.file), files, location, agent)
    }

    /// The same skill as another agent reads it, or at another of its locations.
    pub fn seen_by(&self, agent: &'static Agent, location: &'a Location) -> Self {
        if self.body.decode_error.is_some() {
            return Self::load(self.files(), location, agent);
        }
        let bytes = self.body.text.clone().into_bytes();
        Self::from_bytes(Ok(bytes), self.files(), location, agent)
    }

    fn from_bytes(
        read: io::Result<Vec<u8>>,
        files: &'a dyn Files,
        location: &'a Location,
        agent: &'static Agent,
    ) -> Self {
        let file_name = location.file.file_name().unwrap_or_default();
        let mut folders = Folders::new(files);
        if location.is_alone {
            let body = Entry {
                name: file_name.to_owned(),
                kind: Kind::File,
                linked: location.file_is_link,
            };
            folders.know(location.real_folder(), vec![body]);
        }
        Self {
            location,
            agent,
            body: Document::with_fields(read, &agent.frontmatter).at(file_name),
            folders,
            bundle: OnceCell::new(),
            references: OnceCell::new(),
        }
    }

    /// Lets it share the listings of large folders around it with the other skills of a run.
    pub fn sharing(mut self, listings: &'a SharedListings) -> Self {
        self.folders.share(listings, self.location.real_folder());
        self
    }

    pub fn files(&self) -> &'a dyn Files {
        self.folders.files
    }

    /// The skill's folder, with links resolved.
    pub fn folder(&self) -> &Path {
        self.location.real_folder()
    }

    /// A field of the frontmatter, if it holds text that is not blank.
    pub fn field(&self, key: &str) -> Option<&str> {
        self.body.front.text(key)
    }

    pub fn source(&self) -> Source<'_> {
        Source {
            files: self.files(),
            folder: self.folder(),
            body: &self.body,
            path_name: self.location.name(),
            plugin: self.location.plugin().map(|plugin| plugin.name.as_str()),
            is_command: false,
            is_declared: self.location.is_declared(),
        }
    }

    /// The name and the description, as its agent reads them.
    pub fn fields(&self) -> Fields {
        (self.agent.fields)(&self.source())
    }

    /// The files that it carries beside its body.
    pub fn bundle(&self) -> &Bundle {
        self.bundle.get_or_init(|| match self.location.form {
            Form::Flat | Form::Command => Bundle::default(),
            _ => Bundle::of(&self.folders, self.folder(), &self.body.path),
        })
    }

    /// Every other Markdown file, in order of path.
    pub fn references(&self) -> &[Document] {
        self.references.get_or_init(|| {
            let markdown = self.bundle().files.iter().filter(|path| is_markdown(path));
            markdown.map(|path| self.read_reference(path)).collect()
        })
    }

    fn read_reference(&self, path: &Path) -> Document {
        Document::plain(self.files().read(&self.folder().join(path))).at(path)
    }

    /// The body and then the references, less those that cannot be read.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        let all = std::iter::once(&self.body).chain(self.references());
        all.filter(|document| document.is_legible())
    }

    /// The body or the reference at this path from the skill's folder.
    pub fn document(&self, path: &Path) -> Option<&Document> {
        if path == self.body.path {
            return Some(&self.body);
        }
        let references = self.references();
        let index = references
            .binary_search_by(|it| it.path.as_path().cmp(path))
            .ok()?;
        references.get(index)
    }

    /// Whether a report may quote the body.
    pub fn may_quote_body(&self) -> bool {
        let location = self.location;
        let is_linked = location.is_linked() || location.file_is_link || location.is_command();
        !is_linked || self.files().may_quote(&location.path())
    }

    /// Whether it may quote all of the skill, as it is reached at `folder`. A message on one file
    /// can hold another's words.
    pub fn may_quote(&self, folder: &Path) -> bool {
        let bundle = self.bundle();
        let is_behind_link =
            |file: &&PathBuf| bundle.links.iter().any(|link| file.starts_with(link));
        let mut files = bundle
            .files
            .iter()
            .filter(is_behind_link)
            .chain([&self.body.path]);
        files.all(|file| self.files().may_quote(&folder.join(file)))
    }

    pub fn is_body(&self, document: &Document) -> bool {
        std::ptr::eq(document, &self.body)
    }
}

pub fn is_markdown(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}

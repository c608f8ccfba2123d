//! One item, read as one agent reads it.

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::hooks::Hooks;
use super::{Bundle, Folders, Form, Kind, Location, Names, Workspace, is_markdown};
use crate::agent::claude_code::marketplace::Marketplace;
use crate::agent::claude_code::{manifest, plugin_hooks};
use crate::agent::settings_file::{self, Reading, SettingsFile};
use crate::agent::{Agent, Cause, Fields, Source};
use crate::fs::{Entry, FileKind, Files};
use crate::syntax::Document;
use crate::syntax::data::Format;

/// A skill, a command, a manifest or any other [`Kind`] of file. What it carries is read when
/// first asked for.
pub struct Item<'a> {
    pub workspace: &'a Workspace,
    pub location: &'a Location,
    pub agent: &'static Agent,
    /// Its own file.
    pub body: Document,
    pub folders: Folders<'a>,
    /// The body, for a kind that is JSON.
    json: Reading,
    bundle: OnceCell<Bundle>,
    pages: OnceCell<Vec<Document>>,
    hooks: OnceCell<Hooks>,
    checkout: OnceCell<Arc<Option<PathBuf>>>,
}

impl<'a> Item<'a> {
    /// `files` are the workspace's own, or those with fixes laid over them.
    pub fn read(
        workspace: &'a Workspace,
        files: &'a dyn Files,
        location: &'a Location,
        agent: &'static Agent,
    ) -> Self {
        let read = match location.kind {
            Kind::BrokenLink => Ok(Vec::new()),
            _ => files.read(&location.file),
        };
        Self::from_bytes(read, workspace, files, location, agent)
    }

    /// The same item as another agent reads it, or at another of its locations.
    pub fn seen_by(&self, agent: &'static Agent, location: &'a Location) -> Self {
        let read = match self.body.decode_error {
            Some(_) => self.files().read(&location.file),
            None => Ok(self.body.text.clone().into_bytes()),
        };
        Self::from_bytes(read, self.workspace, self.files(), location, agent)
    }

    fn from_bytes(
        read: io::Result<Vec<u8>>,
        workspace: &'a Workspace,
        files: &'a dyn Files,
        location: &'a Location,
        agent: &'static Agent,
    ) -> Self {
        let file_name = location.file.file_name().unwrap_or_default();
        let mut folders = Folders::new(files);
        folders.share(
            &workspace.listings,
            if location.is_skill() {
                location.real_folder()
            } else {
                &location.file
            },
        );
        if location.is_alone {
            let body = Entry {
                name: file_name.to_owned(),
                kind: FileKind::File,
                linked: location.file_is_link,
            };
            folders.know(location.real_folder(), vec![body]);
        }
        Self {
            workspace,
            location,
            agent,
            json: read_json(location, &read),
            body: Document::with_fields(read, &agent.frontmatter).at(file_name),
            folders,
            bundle: OnceCell::new(),
            pages: OnceCell::new(),
            hooks: OnceCell::new(),
            checkout: OnceCell::new(),
        }
    }

    /// For what works out a fate or a power. A rule asks the workspace.
    pub fn files(&self) -> &'a dyn Files {
        self.folders.files
    }

    pub fn kind(&self) -> Kind {
        self.location.kind
    }

    /// The folder that holds the body, with links resolved.
    pub fn folder(&self) -> &Path {
        self.location.real_folder()
    }

    /// Where one of its documents is.
    pub fn path_of(&self, document: &Document) -> PathBuf {
        self.folder().join(&document.path)
    }

    /// The folder that holds one of its documents.
    pub fn folder_of(&self, document: &Document) -> PathBuf {
        self.path_of(document).with_file_name("")
    }

    /// The top of the checkout that it is in.
    pub fn checkout(&self) -> Option<&Path> {
        self.checkout
            .get_or_init(|| self.workspace.checkout_of(&self.location.folder))
            .as_deref()
    }

    /// See [`Location::is_link_left_as_text`].
    pub fn is_link_left_as_text(&self) -> bool {
        self.location.is_link_left_as_text(self.files())
    }

    /// The names that it can call.
    pub fn names(&self) -> Arc<Names> {
        self.workspace.names(self.location)
    }

    /// A field of the frontmatter, if it holds text that is not blank.
    pub fn field(&self, key: &str) -> Option<&str> {
        self.body.front.text(key)
    }

    /// Whether its plugin has a program of this name in `bin`, which is on PATH.
    pub fn has_program(&self, name: &str) -> bool {
        let top = self.location.plugin_root().filter(|_| !name.contains('/'));
        top.is_some_and(|top| self.workspace.is_file(&top.join("bin").join(name)))
    }

    pub fn source(&self) -> Source<'_> {
        Source {
            files: self.files(),
            folder: self.folder(),
            body: &self.body,
            path_name: self.location.name(),
            plugin: self.location.plugin().map(|plugin| plugin.name.as_str()),
            is_command: self.location.is_command(),
            is_declared: self.location.is_declared(),
        }
    }

    /// The name and the description, as its agent reads them.
    pub fn fields(&self) -> Fields {
        (self.agent.fields)(&self.source())
    }

    /// The body, if it is JSON that parses.
    pub fn json(&self) -> Option<&SettingsFile> {
        self.json.as_ref().ok()?.as_ref()
    }

    /// Why it is not.
    pub fn json_fault(&self) -> Option<&Cause> {
        self.json.as_ref().err()
    }

    /// The item as a catalogue of plugins, if it is one that Claude Code reads.
    pub fn marketplace(&self) -> Option<Marketplace> {
        let is_read = self.kind() == Kind::Marketplace && !self.location.is_misnamed();
        let file = self.json().filter(|_| is_read)?.clone();
        let root = self.location.folder.parent()?.to_owned();
        Some(
            Marketplace {
                root,
                file: file.into(),
            }
            .for_entries(),
        )
    }

    /// The hooks that are written in it.
    pub fn hooks(&self) -> &Hooks {
        self.hooks.get_or_init(|| Hooks::of(self))
    }

    /// The files that it carries beside its body. Only a skill's folder is its own.
    pub fn bundle(&self) -> &Bundle {
        self.bundle.get_or_init(|| match self.location.form {
            _ if self.location.is_alone => Bundle::default(),
            Form::Folder | Form::Nested | Form::Misnamed if self.location.is_skill() => {
                Bundle::of(&self.folders, self.folder(), &self.body.path)
            }
            _ => Bundle::default(),
        })
    }

    /// Every other Markdown file that it carries, in order of path.
    pub fn pages(&self) -> &[Document] {
        self.pages.get_or_init(|| {
            let markdown = self.bundle().files.iter().filter(|path| is_markdown(path));
            let read = |path: &PathBuf| {
                Document::plain(self.files().read(&self.folder().join(path))).at(path)
            };
            markdown.map(read).collect()
        })
    }

    /// The body and then the pages, less those that cannot be read.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        let all = std::iter::once(&self.body).chain(self.pages());
        all.filter(|document| document.is_legible())
    }

    /// The body or the page at this path from the item's folder.
    pub fn document(&self, path: &Path) -> Option<&Document> {
        if path == self.body.path {
            return Some(&self.body);
        }
        let pages = self.pages();
        pages.get(
            pages
                .binary_search_by(|page| page.path.as_path().cmp(path))
                .ok()?,
        )
    }

    /// Whether the agent is handed the `document`, and does not have to open it as it does a page.
    pub fn is_body(&self, document: &Document) -> bool {
        std::ptr::eq(document, &self.body) && self.kind() != Kind::Page
    }

    /// Whether a report may quote the body.
    pub fn may_quote_body(&self) -> bool {
        let location = self.location;
        let is_plain = location.is_skill() && !location.is_linked() && !location.file_is_link;
        is_plain || self.files().may_quote(&location.path())
    }

    /// Whether it may quote all of the item, as it is reached at `folder`. A message on one file
    /// can hold another's words.
    pub fn may_quote(&self, folder: &Path) -> bool {
        if self.kind() == Kind::BrokenLink {
            return true;
        }
        let bundle = self.bundle();
        let is_behind_link =
            |file: &&PathBuf| bundle.links.iter().any(|link| file.starts_with(link));
        let may_quote = |file: &PathBuf| self.files().may_quote(&folder.join(file));
        let may_quote_body = match folder == self.location.folder {
            true => self.may_quote_body(),
            false => may_quote(&self.body.path),
        };
        may_quote_body && bundle.files.iter().filter(is_behind_link).all(may_quote)
    }
}

/// Each kind that is JSON, with what Claude Code does when it is not valid.
fn read_json(location: &Location, read: &io::Result<Vec<u8>>) -> Reading {
    let if_invalid = match location.kind {
        Kind::Manifest | Kind::OtherManifest => manifest::NOTHING_LOADS,
        Kind::Marketplace => Marketplace::NOTHING_LOADS,
        Kind::Hooks => plugin_hooks::NONE_FIRES,
        Kind::Skill | Kind::Command | Kind::Subagent | Kind::Page | Kind::BrokenLink => {
            return Ok(None);
        }
    };
    // One in the wrong place is read only for what it was meant to say.
    let format = if location.is_misnamed() {
        Format::Jsonc
    } else {
        Format::Json
    };
    settings_file::as_object(settings_file::parse(
        location.path(),
        read,
        format,
        if_invalid,
    ))
}

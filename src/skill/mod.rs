//! From files to parsed skills. Nothing here knows a rule.

mod bundle;
pub mod discover;
mod document;
pub mod files;
pub mod frontmatter;
pub mod home;
pub mod listing;
pub mod markdown;
pub mod retry;
pub mod tags;
pub mod text;
pub mod yaml;

use std::cell::OnceCell;
use std::path::Path;

pub use self::bundle::{Bundle, Folders, Lookup};
pub use self::document::Document;
pub use self::files::{Disk, Files};
pub use self::frontmatter::Reader;
pub use self::home::{Site, Standing};

pub const BODY: &str = "SKILL.md";

/// One skill, as one reader sees it. Each of its files is read once, when first asked for.
pub struct Skill<'a> {
    pub site: &'a Site,
    pub body: Document,
    pub folders: Folders<'a>,
    bundle: OnceCell<Bundle>,
    references: OnceCell<Vec<Document>>,
}

impl<'a> Skill<'a> {
    pub fn load(files: &'a dyn Files, site: &'a Site, reader: Reader) -> Self {
        let body = Document::with_fields(files.read(&site.file), reader)
            .at(site.file.file_name().unwrap_or_default());
        Self {
            site,
            body,
            folders: Folders::new(files),
            bundle: OnceCell::new(),
            references: OnceCell::new(),
        }
    }

    pub fn files(&self) -> &'a dyn Files {
        self.folders.files
    }

    pub fn folder(&self) -> &Path {
        self.site.real_folder()
    }

    pub fn field(&self, key: &str) -> Option<&str> {
        self.body.front.text(key)
    }

    pub fn is_manual_only(&self) -> bool {
        self.body.front.flag("disable-model-invocation") == Some(true)
    }

    pub fn bundle(&self) -> &Bundle {
        self.bundle.get_or_init(|| match self.site.standing {
            Standing::Flat => Bundle::default(),
            _ => Bundle::of(&self.folders, self.folder(), &self.body.path),
        })
    }

    /// Every other Markdown file, in order of path.
    pub fn references(&self) -> &[Document] {
        self.references.get_or_init(|| {
            let markdown = self.bundle().files.iter().filter(|path| is_markdown(path));
            markdown
                .map(|path| Document::plain(self.files().read(&self.folder().join(path))).at(path))
                .collect()
        })
    }

    /// The body, then each reference that can be read.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        [&self.body].into_iter().chain(self.references()).filter(|document| document.is_legible())
    }

    pub fn document(&self, path: &Path) -> Option<&Document> {
        if path == self.body.path {
            return Some(&self.body);
        }
        let references = self.references();
        references.get(references.binary_search_by(|reference| reference.path.as_path().cmp(path)).ok()?)
    }

    pub fn is_body(&self, document: &Document) -> bool {
        std::ptr::eq(document, &self.body)
    }
}

pub fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}

//! Files that are named with no folder before them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Remedy, absence, cues};
use crate::fs::paths;
use crate::rules::path_refs::{self, Target, lookalike};
use crate::rules::prelude::*;
use crate::rules::scripts;
use crate::syntax::text;
use crate::workspace::{Item, Lookup, is_markdown};

/// How many of a skill's scripts and other files are searched for a name that they may write.
const FILES_SEARCHED: usize = 50;
/// How many headings are searched for the one that holds another.
const HEADINGS_SEARCHED: usize = 50;
/// How far before a name the start of its list item is looked for, in bytes.
const ITEM_REACH: usize = 40;
/// A longer heading is a sentence, and not the title of a folder. In words.
const LONGEST_TITLE: usize = 8;

/// One hit for each name that sends the agent to a file that the skill lacks.
pub fn missing_names(item: &Item<'_>) -> Vec<Hit> {
    let body = &item.body;
    let mut mentions: BTreeMap<&str, Vec<Span>> = BTreeMap::new();
    let mut with_folder = HashSet::new();
    for span in body.paths().iter().cloned() {
        let written = body.slice(&span);
        match written.rsplit_once('/') {
            Some((_, name)) => {
                with_folder.insert(name);
            }
            None if is_file_name(written) => mentions.entry(written).or_default().push(span),
            None => {}
        }
    }
    // Where a path says which file is meant, that path is checked.
    mentions.retain(|name, _| !with_folder.contains(name));
    if mentions.is_empty() {
        return Vec::new();
    }
    let search = Search::new(item, with_folder);
    let found = mentions.iter();
    hits(found.filter_map(|(name, spans)| search.check(name, spans)))
}

fn is_file_name(written: &str) -> bool {
    let Some((stem, extension)) = written.rsplit_once('.') else {
        return false;
    };
    english::is_any(extension, words::FILE_EXTENSIONS)
        && stem.starts_with(char::is_alphanumeric)
        && stem.chars().all(references::is_path_character)
}

/// What is known of one skill's files.
struct Search<'a> {
    item: &'a Item<'a>,
    /// The name of each bundled file, wherever it lies.
    names: HashSet<String>,
    /// Each bundled file, by its name in lower case.
    by_lower_case: HashMap<String, &'a Path>,
    /// The names that the body gives with a folder.
    with_folder: HashSet<&'a str>,
    /// The names that its scripts hold, in lower case.
    in_scripts: OnceCell<HashSet<String>>,
}

impl<'a> Search<'a> {
    fn new(item: &'a Item<'a>, with_folder: HashSet<&'a str>) -> Self {
        let mut names = HashSet::new();
        let mut by_lower_case = HashMap::new();
        for file in &item.bundle().files {
            let name = paths::last_name(file);
            by_lower_case.insert(name.to_lowercase(), file.as_path());
            names.insert(name);
        }
        Self {
            item,
            names,
            by_lower_case,
            with_folder,
            in_scripts: OnceCell::new(),
        }
    }

    fn check(&self, name: &str, spans: &[Span]) -> Option<Hit> {
        let (item, body) = (self.item, &self.item.body);
        if self.names.contains(name) || Path::new(name) == body.path {
            return None;
        }
        let target = Target::of(item, name).filter(|_| !path_refs::is_stand_in(name))?;
        let found = spans.iter().filter_map(|span| {
            self.listed(name, span)
                .or_else(|| self.removed(name, span))
                .or_else(|| self.pointed_to(name, span))
        });
        let mut found = found.peekable();
        found.peek().filter(|hit| is_instruction(body, &hit.span))?;
        let hit = first_with_all_fixes(
            found
                .filter(|hit| is_instruction(body, &hit.span))
                .collect(),
        )?;
        let is_explained = spans.iter().any(|span| is_not_bundled(item, span));
        if is_explained || target.is_elsewhere(item) {
            return None;
        }
        Some(hit)
    }

    /// A name that opens an item, under the heading of one of the skill's folders.
    fn listed(&self, name: &str, span: &Span) -> Option<Hit> {
        let (item, body) = (self.item, &self.item.body);
        if !opens_item(body, span) {
            return None;
        }
        let path = format!("{}/{name}", folder_above(item, span)?);
        if let Some(hit) = self.in_other_case(name, span) {
            return Some(hit);
        }
        if item.folders.holds(item.folder(), &path) || Target::of(item, &path)?.is_elsewhere(item) {
            return None;
        }
        let remedy = "Add the file, or remove it from the list.";
        let hit = Hit::new(body, span.clone(), absence("skill", &path), remedy);
        let old = item.folder().join(&path);
        let now_at = item.workspace.gone(&old).and_then(|gone| gone.now_at);
        let Some(new) = now_at.filter(|new| new.parent() == old.parent()) else {
            return Some(hit);
        };
        let new = paths::last_name(&new);
        Some(Hit {
            remedy: format!("It was renamed: write `{new}`.").into(),
            ..hit.with_edits(path_refs::in_mentions(body, &[span], name, &new))
        })
    }

    /// A name that the words before it send the agent to.
    fn pointed_to(&self, name: &str, span: &Span) -> Option<Hit> {
        let body = &self.item.body;
        let lower = name.to_lowercase();
        if let Some(file) = self.by_lower_case.get(&lower) {
            let is_usual =
                english::is_any(name, &["README.md"]) || english::is_any(name, words::MEMORY_FILES);
            // A name alone leads beside the body. `PLAN.md` is what `templates/plan.md` is made into.
            let is_meant = file.iter().count() == 1 || cues::is_pointed_to(body, span);
            return self
                .in_other_case(name, span)
                .filter(|_| is_meant && !is_usual);
        }
        let stem = lower.strip_suffix(".md")?;
        if path_refs::is_project_document(Path::new(name)) {
            return None;
        }
        let sibling = stem.replace('_', "-");
        // A skill that names the file itself is what makes it.
        let is_its_output = |body: &PathBuf| self.item.workspace.text(body).contains(name);
        let namesake = self
            .item
            .names()
            .sibling(&sibling)
            .filter(|_| sibling != stem);
        let is_now_a_skill = namesake.is_some_and(|body| !is_its_output(&body));
        if !(is_now_a_skill || cues::is_pointed_to(body, span))
            || self.in_scripts().contains(&lower)
        {
            return None;
        }
        // A name alone may mean a file anywhere in what the skill speaks of.
        let top = self
            .item
            .location
            .project()
            .or(self.item.location.plugin_root());
        // A rare one may also mean a file elsewhere in the repository, which a server hands out.
        let is_meant = |file: &PathBuf| {
            top.is_some_and(|top| file.starts_with(top))
                || (lookalike::has_rare_name(file)
                    && lookalike::holding_skill(self.item, file).is_none())
        };
        let namesakes = self
            .item
            .workspace
            .namesakes(&self.item.folder().join(name));
        if namesakes.iter().any(is_meant) {
            return None;
        }
        let remedy = if is_now_a_skill {
            format!("If the skill beside this one is meant, write `../{sibling}/SKILL.md`.")
        } else {
            "Name a file that the skill has, or say where this one is.".to_owned()
        };
        Some(
            Hit::new(body, span.clone(), absence("skill", name), remedy)
                .note_if(cues::is_citation(body, span)),
        )
    }

    /// A name that the skill's folder, or one of its usual folders, had.
    fn removed(&self, name: &str, span: &Span) -> Option<Hit> {
        let item = self.item;
        let is_own_kind = name.ends_with(".md") || scripts::may_be_script(name);
        if !is_own_kind
            || path_refs::is_project_document(Path::new(name))
            || !item.body.markdown().in_code_span(span.start)
        {
            return None;
        }
        let (start, gone) = ["", "references", "scripts"].iter().find_map(|folder| {
            let start = item.folder().join(folder);
            let gone = item.workspace.gone(&start.join(name))?;
            Some((start, gone))
        })?;
        if gone.now_at.as_ref().is_some_and(|file| {
            file.ends_with(name) && !file.starts_with(item.location.namespace())
        }) {
            return None;
        }
        // A name alone stays one for as long as the file is in the same folder.
        let is_beside = gone.now_at.as_deref().and_then(Path::parent) == Some(&start);
        let from = if is_beside { &start } else { item.folder() };
        let remedy = Remedy::of_history(item, name, &Target::of(item, name)?, &gone, &start, from);
        let edits = remedy
            .path
            .iter()
            .flat_map(|new| path_refs::in_mentions(&item.body, &[span], name, new));
        Some(Hit::new(&item.body, span.clone(), remedy.message, remedy.advice).with_edits(edits))
    }

    fn in_other_case(&self, name: &str, span: &Span) -> Option<Hit> {
        let file = self.by_lower_case.get(&name.to_lowercase())?;
        // A body that also gives the bundled file's own path means two files.
        if self.with_folder.contains(paths::last_name(file).as_str()) {
            return None;
        }
        let (message, remedy) = path_refs::near_miss(&Lookup::OtherCase(paths::show(file)), name)?;
        // No fix: `NOTES.md` may be the user's, beside the skill's own `notes.md`.
        Some(Hit::new(&self.item.body, span.clone(), message, remedy))
    }

    fn in_scripts(&self) -> &HashSet<String> {
        self.in_scripts.get_or_init(|| {
            let item = self.item;
            let others = item.bundle().files.iter().filter(|file| !is_markdown(file));
            let mut names = HashSet::new();
            for file in others.take(FILES_SEARCHED) {
                let text = item.workspace.text(&item.folder().join(file));
                names.extend(references::last_parts(&text).map(str::to_lowercase));
            }
            names
        })
    }
}

/// False in a link, which has its own rule, and in a block, a comment or an example.
fn is_instruction(body: &Document, span: &Span) -> bool {
    let markdown = body.markdown();
    !cues::is_part_of_link(body, span)
        && markdown.block_at(span.start).is_none()
        && !markdown.in_comment(span.start)
        && !path_refs::is_illustration(body, span)
        && !cues::is_disowned(body, span)
}

/// Whether this mention shows that the file is made as the skill runs, or is somebody else's.
fn is_not_bundled(item: &Item<'_>, span: &Span) -> bool {
    let body = &item.body;
    cues::is_to_be_made(body, span)
        || cues::may_be_absent(body, span)
        || cues::is_anothers(body, span)
        || follows_foreign_folder(item, span)
        || cues::holding_skill(body, span).is_some_and(|name| name != item.location.name())
}

/// As in "the folder `docs/plans/` (`goals.md` and `risks.md`)".
fn follows_foreign_folder(item: &Item<'_>, span: &Span) -> bool {
    let before = english::sentence_before(&item.body, span);
    let folder = before
        .rsplit_once("/` (")
        .filter(|(_, aside)| !aside.contains(')'));
    folder
        .and_then(|(text, _)| text.rsplit('`').next())
        .is_some_and(|folder| !item.folders.holds(item.folder(), folder))
}

/// Whether `span` is the first thing in a list item, a table row or a heading.
pub fn opens_item(body: &Document, span: &Span) -> bool {
    let line = text::line_around(&body.text, span, ITEM_REACH);
    let before = body.text[line.start..span.start].trim_end_matches(['`', '*']);
    let mark = before
        .trim()
        .trim_start_matches(|c: char| c.is_ascii_digit());
    matches!(mark, "-" | "*" | "+" | "." | "|") || mark.starts_with("##") && mark.ends_with('#')
}

/// The skill's folder that the lead-in of a list names, or else the heading above it.
fn folder_above(item: &Item<'_>, span: &Span) -> Option<String> {
    let body = &item.body;
    let lead_in = english::lead_in(body, span.start);
    if !lead_in.starts_with('#') && lead_in.contains('/') {
        return titled_folder(item, lead_in);
    }
    let markdown = body.markdown();
    let mut heading = markdown.heading_above(span.start)?;
    if heading.span.contains(&span.start) {
        let earlier = markdown
            .headings
            .partition_point(|other| other.span.start < heading.span.start);
        let mut nearest = markdown.headings[..earlier]
            .iter()
            .rev()
            .take(HEADINGS_SEARCHED);
        heading = nearest.find(|other| other.level < heading.level)?;
    }
    titled_folder(item, &heading.text)
}

/// The folder in `scripts/` or "Scripts (`scripts/`)". Plain "Scripts" counts if the skill has it.
fn titled_folder(item: &Item<'_>, title: &str) -> Option<String> {
    if title.split_whitespace().count() > LONGEST_TITLE {
        return None;
    }
    let mut paths = title.split(|c| !references::is_path_character(c));
    let (folder, is_path) = match paths.find(|word| word.contains('/')) {
        Some(path) => (
            path.trim_start_matches("./").strip_suffix('/')?.to_owned(),
            true,
        ),
        None => (title.trim_end_matches(':').to_lowercase(), false),
    };
    let is_usual = words::USUAL_FOLDERS.contains(&folder.as_str());
    let is_held = item.folders.holds(item.folder(), &folder);
    let is_own = if is_path {
        is_usual || (is_held && !words::PROJECT_FOLDERS.contains(&folder.as_str()))
    } else {
        is_usual && is_held
    };
    if is_own { Some(folder) } else { None }
}

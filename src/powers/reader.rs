//! Reading the powers of one file after another.

use std::path::Path;

use super::{Inventory, Kind, Power, Show, hosts, programs};
use crate::agent::claude_code::hook_table::Table;
use crate::agent::claude_code::{grants, invocation, plugin_parts};
use crate::format;
use crate::fs::{Files, NOT_QUOTED, paths};
use crate::syntax::text::{self, Locator};
use crate::syntax::{Document, edit};
use crate::workspace::is_markdown;

/// Gathers one inventory.
pub struct Reader<'a> {
    pub files: &'a dyn Files,
    plugin_root: Option<&'a Path>,
    /// Set for a project's own commands, which name its programs from here.
    pub project: Option<&'a Path>,
    show: Show<'a>,
    pub inventory: Inventory,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a dyn Files, plugin_root: Option<&'a Path>, show: Show<'a>) -> Self {
        Self {
            files,
            plugin_root,
            project: None,
            show,
            inventory: Inventory::default(),
        }
    }

    pub fn add(&mut self, kind: Kind, value: &str, file: &Path, line: usize) {
        self.add_on(None, kind, value, file, line);
    }

    pub fn add_on(
        &mut self,
        when: Option<String>,
        kind: Kind,
        value: &str,
        file: &Path,
        line: usize,
    ) {
        let path = (self.show)(file);
        let is_known_to_be_quotable = self
            .inventory
            .powers
            .last()
            .is_some_and(|last| last.path == path);
        if !is_known_to_be_quotable && !self.files.may_quote(file) {
            return self.add_unread(file, NOT_QUOTED);
        }
        let value = edit::fold_line_ends(value.trim()).into_owned();
        self.inventory.powers.push(Power {
            kind,
            value,
            path,
            line,
            when,
        });
    }

    /// A skill's body, or a command's.
    pub fn add_body(&mut self, body: &Document, file: &Path) {
        if body.front.is_past_limit() {
            self.add_unread(file, "its frontmatter is past a limit");
        }
        let mut locator = Locator::new(&body.text);
        for grant in grants::declared(body) {
            let (line, _) = locator.locate(grant.span.start);
            self.add(Kind::Grant, &grant.text, file, line);
        }
        if let Some(table) = body.front.get("hooks") {
            self.add_hooks(&Table::read(table), &body.text, file);
        }
        for command in invocation::commands(body) {
            let (line, _) = locator.locate(command.code.start);
            let code = body.slice(&command.code);
            self.add(Kind::InlineShell, code, file, line);
            self.add_hosts(code, file, line);
            self.add_project_programs(code);
        }
        self.add_page(body, file);
    }

    /// `source` is the text of `file`.
    pub fn add_hooks(&mut self, table: &Table<'_>, source: &str, file: &Path) {
        if table.is_cut {
            self.add_unread(file, "it has too many hooks");
        }
        let mut locator = Locator::new(source);
        for hook in &table.hooks {
            let Some((action, span)) = hook.action() else {
                continue;
            };
            let (line, _) = locator.locate(span.start);
            self.add_on(Some(hook.when()), Kind::Hook, &action, file, line);
            if !hook.is_prompt() {
                self.add_named_by(&action, file, line);
            }
        }
    }

    /// The hosts and the programs that a `command` on one `line` names.
    pub fn add_named_by(&mut self, command: &str, file: &Path, line: usize) {
        for (_, host) in hosts::in_code(command) {
            self.add(Kind::Host, &host, file, line);
        }
        for relative in plugin_parts::named_in(command) {
            self.add_plugin_program(relative);
        }
        self.add_project_programs(command);
    }

    /// The programs that a project's `command` names, with or without a variable for its top.
    fn add_project_programs(&mut self, command: &str) {
        let Some(project) = self.project else {
            return;
        };
        let command = command.replace(['"', '\''], "");
        let command = command.replace("$CLAUDE_PROJECT_DIR", " ");
        for word in command.split(|c: char| c.is_whitespace() || ";|&(){}<>=`".contains(c)) {
            let file = paths::join(project, Path::new(word.trim_start_matches('/')));
            if file.starts_with(project) && !self.files.is_ignored(&file) {
                self.add_project_program(&file);
            }
        }
    }

    /// `file`, if it is a program of the project's.
    pub fn add_project_program(&mut self, file: &Path) {
        if let Some(project) = self.project
            && self.files.is_file(file)
            && programs::is_program(file, &self.files.read(file).unwrap_or_default())
            && self.inventory.plugin_files.insert(file.to_owned())
        {
            self.add_file(file, &paths::show_from(file, project));
        }
    }

    /// `code` starts on `first_line`.
    pub fn add_hosts(&mut self, code: &str, file: &Path, first_line: usize) {
        for (lines_down, host) in hosts::in_code(code) {
            self.add(Kind::Host, &host, file, first_line + lines_down);
        }
    }

    fn add_page(&mut self, page: &Document, file: &Path) {
        if let Some(error) = page.decode_error.as_ref().filter(|_| !page.is_legible()) {
            self.add_unread(file, &format!("it {error}"));
        }
        let mut locator = Locator::new(&page.text);
        for command in hosts::commands_in(page) {
            let (line, _) = locator.locate(command.start);
            self.add_hosts(page.slice(&command), file, line);
        }
    }

    /// The file at this path in the plugin, unless it is a page.
    pub fn add_plugin_program(&mut self, relative: &str) {
        let Some(root) = self.plugin_root else {
            return;
        };
        let file = paths::join(root, Path::new(relative));
        if !is_markdown(&file)
            && self.files.is_file(&file)
            && self.inventory.plugin_files.insert(file.clone())
        {
            self.add_file(&file, &plugin_parts::from_root(relative));
        }
    }

    /// Any file that is no body. If it is a program, it goes by `name`.
    pub fn add_file(&mut self, file: &Path, name: &str) {
        let read = self.files.read(file);
        let is_program = programs::is_program(file, read.as_deref().unwrap_or_default());
        if is_program {
            self.add(Kind::Script, name, file, 1);
        }
        match read {
            Err(error) => self.add_unread(file, &format::cause(&error)),
            Ok(bytes) if is_program && !programs::is_compiled(&bytes) => {
                self.add_hosts(&text::from_bytes(&bytes), file, 1);
            }
            Ok(bytes) if is_markdown(file) => self.add_page(&Document::plain(Ok(bytes)), file),
            Ok(_) => {}
        }
    }

    pub fn add_unread(&mut self, file: &Path, cause: &str) {
        let unread = (file.to_owned(), cause.to_owned());
        if self.inventory.unread.last() != Some(&unread) {
            self.inventory.unread.push(unread);
        }
    }
}

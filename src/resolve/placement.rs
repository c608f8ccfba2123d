//! The part of a fate that the place alone decides, with no file read.

use std::path::Path;

use crate::agent::{Agent, BODY, BodyAtTop, Cause, CauseKind};
use crate::fs::{Files, paths};
use crate::workspace::{Form, Location};

/// Where a body stands.
pub struct Position<'a> {
    /// The body, as it was reached.
    pub path: &'a Path,
    pub form: Form,
    pub file_is_link: bool,
    pub is_in_plugin: bool,
    /// `None` outside the folders that the agent reads. From there a skill is installed first.
    pub below: Option<Below<'a>>,
}

/// A place below a folder that the agent reads.
pub struct Below<'a> {
    pub root: &'a Path,
    /// How many levels of folders the agent has to go down.
    pub depth: usize,
    /// Whether a `SKILL.md` lies directly in the root.
    pub has_body_at_top: bool,
}

/// Why `agent` would not load a skill at this location, whatever it holds.
pub fn misplacement(files: &dyn Files, agent: &Agent, location: &Location) -> Option<Cause> {
    let mut below = None;
    if let Some(root) = &location.root
        && root.agents.contains(&agent)
        && let Some(depth) = root.depth_of(&location.folder)
    {
        let has_body_at_top = agent.layout.body_at_top == BodyAtTop::TheOnlySkill
            && files.holds_file(&root.folder, BODY);
        below = Some(Below {
            root: &root.folder,
            depth,
            has_body_at_top,
        });
    }
    let position = Position {
        path: &location.path(),
        form: location.form,
        file_is_link: location.file_is_link,
        is_in_plugin: location.plugin().is_some(),
        below,
    };
    position.fault(agent)
}

impl Position<'_> {
    pub fn fault(&self, agent: &Agent) -> Option<Cause> {
        let layout = &agent.layout;
        if let Some(cause) = self.misnamed(agent) {
            return Some(cause);
        }
        if self.form == Form::Nested && !layout.loads_nested {
            let fix = "If it is no example, move it out.";
            return Some(Cause::new(
                CauseKind::Nested,
                "it is inside another skill",
                fix,
            ));
        }
        if let Some(cause) = self
            .below
            .as_ref()
            .and_then(|below| self.out_of_reach(agent, below))
        {
            return Some(cause);
        }
        if self.file_is_link && !layout.follows_linked_body {
            let fix = "Link the whole folder, or copy the file.";
            return Some(Cause::new(
                CauseKind::LinkedBody,
                "its SKILL.md is a symbolic link",
                fix,
            ));
        }
        let name = self.folder_name();
        let mut reserved = layout.reserved_folders.iter();
        if !self.is_in_plugin
            && self.form != Form::File
            && reserved.any(|reserved| name.eq_ignore_ascii_case(reserved))
        {
            let reason = format!("the folder name `{name}` is reserved");
            return Some(Cause::new(
                CauseKind::ReservedName,
                reason,
                "Rename the folder.",
            ));
        }
        None
    }

    fn misnamed(&self, agent: &Agent) -> Option<Cause> {
        let is_at_top = self.below.as_ref().is_some_and(|below| below.depth == 0);
        let is_loose = match self.form {
            Form::Flat => true,
            Form::Folder => {
                is_at_top && agent.layout.body_at_top == BodyAtTop::Ignored && !self.is_in_plugin
            }
            _ => false,
        };
        let fix = if is_loose {
            "Move it to SKILL.md, in a folder of its own."
        } else if self.form == Form::Misnamed {
            "Rename it to exactly SKILL.md."
        } else {
            return None;
        };
        Some(Cause::new(
            CauseKind::Misnamed,
            "it is not a folder's SKILL.md",
            fix,
        ))
    }

    fn out_of_reach(&self, agent: &Agent, below: &Below<'_>) -> Option<Cause> {
        let layout = &agent.layout;
        let path = self.path.strip_prefix(below.root).unwrap_or(self.path);
        let path = if self.form == Form::File {
            path
        } else {
            path.parent().unwrap_or(path)
        };
        let move_up = format!(
            "Move it to skills/{}, or link to it from there.",
            self.folder_name()
        );
        if let Some(skipped) = layout.skips.and_then(|skips| skips(below.root, path)) {
            let fix = "Move it to a folder with an ordinary name.";
            return Some(Cause::new(
                CauseKind::Skipped,
                format!("it is in {skipped}"),
                fix,
            ));
        }
        if self.form == Form::File {
            return None;
        }
        if layout.body_at_top == BodyAtTop::TheOnlySkill && below.has_body_at_top && below.depth > 0
        {
            let reason = "a SKILL.md that lies directly in the skills folder hides it";
            let fix = "Move that file into a folder of its own.";
            return Some(
                Cause::new(CauseKind::Skipped, reason, fix).in_file(below.root.join(BODY)),
            );
        }
        let reason = match layout.depth.filter(|&limit| below.depth > limit)? {
            1 => "it is below the one level of folders that is read".into(),
            limit => format!("it is below the {limit} levels of folders that are read"),
        };
        Some(Cause::new(CauseKind::TooDeep, reason, move_up))
    }

    fn folder_name(&self) -> String {
        paths::last_name(self.path.parent().unwrap_or(self.path))
    }
}

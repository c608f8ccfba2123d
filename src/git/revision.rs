//! From what a user types to a commit.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use gix::remote::Direction;

use super::{History, Id, Repository, damaged, parse_time};
use crate::exit::{Answer, Refusal};

/// What names the other side of a merge, or the like, that has stopped at a conflict.
const INCOMING_HEADS: [&str; 3] = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"];

impl History<'_> {
    /// The commit that is checked out.
    pub fn head(&mut self) -> Answer<Id> {
        let Some(id) = self.repository.head_id()? else {
            return Err(Refusal::new(
                "the repository has no history yet: HEAD names no commit",
                "Commit the skills first.",
            ));
        };
        self.commit(id)?;
        Ok(id)
    }

    /// The commit that `revision` peels to.
    ///
    /// The usual spellings need no search, for which gix would open every pack a second time and
    /// read commits that the walk must then read again.
    pub fn resolve(&mut self, revision: &str) -> Answer<Id> {
        if let Some(generations) = generations_before_head(revision) {
            let mut id = self.head()?;
            for _ in 0..generations {
                let parent = self.commit(id)?.parents.first().copied();
                id = parent.ok_or_else(|| self.repository.no_such_commit(revision))?;
            }
            self.commit(id)?;
            return Ok(id);
        }
        if let Ok(id) = Id::from_hex(revision.as_bytes())
            && id.kind() == self.repository.git.object_hash()
            && self.commit(id).is_ok()
        {
            return Ok(id);
        }
        self.repository.search(revision)
    }
}

impl Repository {
    /// The commit that is checked out.
    pub fn head(&self) -> Answer<Id> {
        History::new(self).head()
    }

    /// The commit that `revision` peels to.
    pub fn resolve(&self, revision: &str) -> Answer<Id> {
        History::new(self).resolve(revision)
    }

    /// Whether git may have written files of the checkout since `time`. It then writes the index.
    pub fn has_run_since(&self, time: SystemTime) -> bool {
        is_written_since(&self.git.index_path(), time)
    }

    /// The commits that a checkout, a pull or the like may have taken files from since `time`.
    /// Those that `git commit` has just made are passed over, as they hold what was here already.
    pub fn sources_since(&self, time: SystemTime) -> Vec<Id> {
        let git_dir = self.git.git_dir();
        let mut sources = Vec::new();
        if is_written_since(&git_dir.join("logs/HEAD"), time) {
            sources.extend(self.head_before_own_commits(time));
        } else {
            sources.extend(self.head().ok());
        }
        for name in INCOMING_HEADS {
            if git_dir.join(name).exists() {
                sources.extend(self.resolve(name).ok());
            }
        }
        sources
    }

    /// Where `HEAD` was before the moves that `git commit` has ended its log with since `time`.
    fn head_before_own_commits(&self, time: SystemTime) -> Option<Id> {
        let since = time
            .duration_since(UNIX_EPOCH)
            .ok()?
            .as_secs()
            .cast_signed();
        let head = self.git.head().ok()?;
        let mut log = head.log_iter();
        let mut before = None;
        for line in log.rev().ok()??.map_while(Result::ok) {
            // The log was just written, whatever date its last line was given.
            let is_older = before.is_some() && line.signature.time.seconds < since;
            if is_older || !line.message.starts_with(b"commit") {
                return Some(line.new_oid);
            }
            before = Some(line.previous_oid);
        }
        before
    }

    fn head_id(&self) -> Answer<Option<Id>> {
        if self.is_reftable {
            return Ok(self.reftable_roots()?.head);
        }
        let head = self.git.head().map_err(|error| damaged("HEAD", &error))?;
        Ok(head.id().map(gix::Id::detach))
    }

    fn search(&self, revision: &str) -> Answer<Id> {
        let spelled = with_full_time(revision)?.or_else(|| self.with_local_upstream(revision));
        let spelled = spelled.as_deref().unwrap_or(revision);
        if let Some(id) = self.parse(spelled)?
            && !self.is_past_boundary(spelled, id)
        {
            let object = self.git.find_object(id);
            let object = object.map_err(|error| damaged(&format!("object {id}"), &error))?;
            if let Ok(commit) = object.peel_to_commit() {
                return Ok(commit.id);
            }
        }
        // The commit-graph would answer for commits whose objects are damaged.
        let without_graph = Self {
            graph: None,
            ..self.clone()
        };
        without_graph.refuse_if_damaged(spelled)?;
        Err(self.no_such_commit(revision))
    }

    /// The object that `revision` names.
    fn parse(&self, revision: &str) -> Answer<Option<Id>> {
        if revision.is_empty() {
            return Ok(None);
        }
        if self.is_reftable {
            return self.parse_in_reftable(revision);
        }
        let revision = with_dot_for_any_character(revision);
        let from_refs = self.parse_with_gix(&revision);
        let Some(pattern) = revision.strip_prefix(":/").filter(|rest| !rest.is_empty()) else {
            return Ok(from_refs);
        };
        // Git takes the newest match from any ref or from HEAD, which gix leaves out if detached.
        let from_head = self.parse_with_gix(&format!("HEAD^{{/{pattern}}}"));
        let (Some(from_refs), Some(from_head)) = (from_refs, from_head) else {
            return Ok(from_refs.or(from_head));
        };
        let mut history = History::new(self);
        if history.commit(from_head)?.time >= history.commit(from_refs)?.time {
            return Ok(Some(from_head));
        }
        Ok(Some(from_refs))
    }

    fn parse_with_gix(&self, revision: &str) -> Option<Id> {
        Some(self.git.rev_parse_single(revision).ok()?.detach())
    }

    /// gix follows `^` to a parent that a shallow clone has only the id of.
    fn is_past_boundary(&self, revision: &str, id: Id) -> bool {
        !self.boundary.is_empty() && revision.contains('^') && !self.git.has_object(id)
    }

    /// `main~9` fails alike where history ends and where it is damaged. Walking it tells which.
    fn refuse_if_damaged(&self, revision: &str) -> Answer<()> {
        let mut history = History::new(self);
        history.head()?;
        let Some((start, _)) = revision.split_once(['~', '^']) else {
            return Ok(());
        };
        let Some(start) = self.parse(start)? else {
            return Ok(());
        };
        let header = self.git.find_header(start);
        if header.is_ok_and(|header| !header.kind().is_commit()) {
            return Ok(());
        }
        history.first_parent_at(start, i64::MIN)?;
        Ok(())
    }

    fn no_such_commit(&self, revision: &str) -> Refusal {
        if self.boundary.is_empty() {
            return Refusal::new(
                format!("`{revision}` names no commit in this repository"),
                "Give one commit: an id, a branch, a tag, or a form such as HEAD~3.",
            );
        }
        Refusal::new(
            format!("`{revision}` names no commit that this shallow clone holds"),
            "Fetch the rest with `git fetch --unshallow`, or check the spelling.",
        )
    }

    /// Spells out `@{u}` for a branch that tracks a local one, since gix looks only on remotes.
    fn with_local_upstream(&self, revision: &str) -> Option<String> {
        let (branch, mark, rest) = split_at_mark(revision)?;
        if !["u", "upstream"].contains(&mark.to_ascii_lowercase().as_str()) {
            return None;
        }
        let branch = match branch {
            "" | "@" | "HEAD" => self.git.head_ref().ok()??,
            name => self.git.find_reference(name).ok()?,
        };
        if branch.remote_name(Direction::Fetch)?.as_bstr() != "." {
            return None;
        }
        let upstream = branch.remote_ref_name(Direction::Fetch)?.ok()?;
        Some(format!("{}{rest}", upstream.as_bstr()))
    }
}

/// 0 for `HEAD`, and 20 for `HEAD~20`.
fn generations_before_head(revision: &str) -> Option<u32> {
    if revision == "HEAD" {
        return Some(0);
    }
    let digits = revision.strip_prefix("HEAD~")?;
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

/// Where the regular expression starts in `:/pattern` or `main^{/pattern}`.
fn pattern_start(revision: &str) -> Option<usize> {
    if revision.starts_with(":/") {
        return Some(":/".len());
    }
    Some(revision.find("^{/")? + "^{/".len())
}

/// In git's regular expressions, `.` matches a line end too.
fn with_dot_for_any_character(revision: &str) -> String {
    let Some(start) = pattern_start(revision) else {
        return revision.to_owned();
    };
    let (before, pattern) = revision.split_at(start);
    match pattern.strip_prefix("!-") {
        Some(negated) => format!("{before}!-(?s){negated}"),
        // `!!` stands for one `!`.
        None if pattern.starts_with("!!") => format!("{before}(?s){}", &pattern[1..]),
        None if pattern.is_empty() || pattern.starts_with('!') => revision.to_owned(),
        None => format!("{before}(?s){pattern}"),
    }
}

/// Spells out the time in `main@{30 min ago}`, so that it is read as `--since` reads one.
fn with_full_time(revision: &str) -> Answer<Option<String>> {
    let Some((branch, mark, rest)) = split_at_mark(revision) else {
        return Ok(None);
    };
    let names_a_branch = ["u", "upstream", "push"].contains(&mark.to_ascii_lowercase().as_str());
    if names_a_branch || mark.parse::<i64>().is_ok() {
        return Ok(None);
    }
    let time = parse_time(mark)?.strftime("%F %T %z");
    Ok(Some(format!("{branch}@{{{time}}}{rest}")))
}

/// `main`, `u` and `~2` for `main@{u}~2`.
fn split_at_mark(revision: &str) -> Option<(&str, &str, &str)> {
    let (branch, rest) = revision.split_once("@{")?;
    if pattern_start(branch).is_some() {
        return None;
    }
    let (mark, rest) = rest.split_once('}')?;
    Some((branch, mark, rest))
}

fn is_written_since(file: &Path, time: SystemTime) -> bool {
    let modified = file.metadata().and_then(|about| about.modified());
    modified.is_ok_and(|modified| modified >= time)
}

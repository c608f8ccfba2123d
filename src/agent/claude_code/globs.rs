//! How Claude Code 2.1.358 reads `paths`: as lines of a `.gitignore`, tried on a file's path from
//! the project's folder. Observed.

/// Why a glob matches no file.
pub struct Miss {
    /// Follows the glob in a sentence.
    pub reason: &'static str,
    pub remedy: &'static str,
    /// False where a file with a very odd name would match.
    pub is_certain: bool,
}

/// The globs in one value. A comma parts them, except between braces.
pub fn split(value: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let parts = value.split(|c| {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    });
    parts
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .collect()
}

/// Such a glob only takes files away from what others match.
pub fn is_exclusion(glob: &str) -> bool {
    glob.starts_with('!')
}

pub fn why_never_matches(glob: &str) -> Option<Miss> {
    const FROM_PROJECT: &str = "Write the path from the project's folder, as in `logs/*.log`.";
    const COMMAS: &str = "Give the globs as a list, or with commas between them.";
    let has_dots = glob.split('/').any(|name| matches!(name, "." | ".."));
    let is_certain = has_dots || glob.contains("//");
    let (reason, remedy) = if has_dots {
        ("has a `.` or `..` for a folder", FROM_PROJECT)
    } else if glob.contains("//") {
        ("has two slashes in a row", FROM_PROJECT)
    } else if starts_outside_project(glob) {
        ("does not start at the project's folder", FROM_PROJECT)
    } else if has_backslash_for_slash(glob) {
        (
            "has a backslash, which only escapes",
            "Write a glob, with `/` between folders.",
        )
    } else if glob.contains('|') || glob.starts_with('^') || glob.ends_with('$') {
        (
            "is not a regular expression",
            "Write a glob, as in `*.{log,txt}`.",
        )
    } else if is_several(glob) {
        ("is read as one glob", COMMAS)
    } else if glob.starts_with(['"', '\'']) || glob.starts_with("[\"") {
        (
            "is read with its quotation marks",
            "Drop the inner quotation marks.",
        )
    } else {
        return None;
    };
    Some(Miss {
        reason,
        remedy,
        is_certain,
    })
}

/// A leading `/` alone is the project's folder.
fn starts_outside_project(glob: &str) -> bool {
    let starts = ["~/", "${", "$CLAUDE_", "$HOME", "/home/", "/Users/"];
    let has_drive = matches!(glob.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    has_drive || starts.iter().any(|start| glob.starts_with(start))
}

/// `\[id\]` is a proper escape.
fn has_backslash_for_slash(glob: &str) -> bool {
    let mut escaped = glob.split('\\').skip(1);
    escaped.any(|rest| rest.starts_with(|c: char| c.is_alphanumeric() || "*.".contains(c)))
}

/// A space may be in a name, as in `my logs/*.log`, but seldom after a whole glob.
fn is_several(glob: &str) -> bool {
    let Some((first, rest)) = glob.split_once(' ') else {
        return glob.contains([';', '\n']);
    };
    let is_whole = first.contains("*.") || first.ends_with("**") || first.ends_with('/');
    glob.contains([';', '\n'])
        || (is_whole && !first.contains('{') && rest.contains(['*', '/', '.']))
}

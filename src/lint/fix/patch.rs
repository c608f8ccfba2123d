//! A plan as a patch that `git apply --index` takes.

use std::path::Path;

use super::Plan;
use super::overlay::Changed;
use crate::fs::{Disk, Files, paths};
use crate::git;
use crate::output::escape;
use crate::scope::Scope;
use crate::syntax::edit;

/// Git reads such a patch from the top of the checkout, wherever it is run.
pub fn of(plan: &Plan, scope: &Scope) -> String {
    let top = paths::checkout_root(&scope.extent.project).unwrap_or(&scope.cwd);
    let top = Disk.real_path(top).unwrap_or_else(|_| top.to_owned());
    let files = plan.files.iter();
    files
        .map(|(to, file)| header(file, to, &top) + &changes(file, to, &top, scope))
        .collect()
}

fn header(file: &Changed, to: &Path, top: &Path) -> String {
    let from = &file.origin;
    let mut header = format!(
        "diff --git {} {}\n",
        label("a/", from, top),
        label("b/", to, top)
    );
    if file.gains_execute_bit {
        header += "old mode 100644\nnew mode 100755\n";
    }
    if from != to {
        let (from, to) = (label("", from, top), label("", to, top));
        header += &format!("rename from {from}\nrename to {to}\n");
    }
    header
}

/// A change of line ends does not survive a pipe that converts them, and a character that reports
/// escape would not apply. Either is given in git's binary form, above a comment for the reader.
fn changes(file: &Changed, to: &Path, top: &Path, scope: &Scope) -> String {
    let (before, after) = (&*file.before, &*file.after);
    let (old, new) = (label("a/", &file.origin, top), label("b/", to, top));
    let lines = edit::line_diff(before, after);
    let hunks = lines.unified_diff().header(&old, &new).to_string();
    let comment = if before.contains("\r\n") && !after.contains("\r\n") {
        "# Each CRLF becomes LF.\n".to_owned()
    } else if escape::block(&hunks) != hunks {
        textwrap::indent(&escape::block(&hunks), "# ")
    } else {
        return hunks;
    };
    let index = scope.files.index(&file.origin).ok().flatten();
    let staged = index.and_then(|index| index.id(&file.origin));
    git::binary_patch(before.as_bytes(), after.as_bytes(), staged)
        .map_or(hunks, |patch| patch + &comment)
}

/// A path as git writes one: in quotes, with octal escapes, unless it is plain.
fn label(side: &str, path: &Path, top: &Path) -> String {
    let path = paths::relative(path, top);
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"\\".contains(&byte);
    let names: Vec<&[u8]> = path.iter().map(|name| name.as_encoded_bytes()).collect();
    let bytes = names.join(&b'/');
    let spell = |&byte: &u8| match byte {
        _ if is_plain(byte) || byte == b' ' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let spelled: String = bytes.iter().map(spell).collect();
    if bytes.into_iter().all(is_plain) {
        format!("{side}{spelled}")
    } else {
        format!("\"{side}{spelled}\"")
    }
}

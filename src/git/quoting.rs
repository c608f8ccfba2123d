//! Whether a file's text may stand in a report, or go to a model. This is decided here alone.
//!
//! Reports become comments on pull requests, and a pull request can add a link to any file of the
//! machine that checks it. So a project's link is trusted only as far as the project's own files.
//! Such a file is still read and checked: only its words are withheld.

use std::path::Path;

use super::Checkout;
use crate::fs::links::Route;
use crate::fs::{BODY, Files, paths};

/// `path` is as it was reached.
pub fn may_quote(checkout: &Checkout, path: &Path) -> bool {
    let route = Route::of(path, &|link| checkout.read_link(link));
    let is_trusted = |route: Route| {
        route
            .links
            .iter()
            .all(|link| is_trusted(checkout, link, &route.end))
    };
    // A link that leads nowhere has nothing to give away.
    route.is_ok_and(is_trusted) || checkout.kind(path).is_err()
}

/// Whether the text of `file` may be published on the word of a `link` on the way there.
fn is_trusted(checkout: &Checkout, link: &Path, file: &Path) -> bool {
    let folder = link.parent().unwrap_or(link);
    let unpacked = Some(checkout.unpacked.as_path()).filter(|top| link.starts_with(top));
    let top = paths::checkout_root(folder);
    let Some(project) = top.or(unpacked) else {
        // No project holds the link, so the user made it.
        return true;
    };
    let Ok(inside) = file.strip_prefix(project) else {
        // This is how a user installs a skill of their own.
        return !checkout.is_tracked(link) && leads_to_skill(checkout, link, file);
    };
    if inside.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
        return false;
    }
    if top.is_none() && !paths::last_name(file).starts_with('.') {
        return true;
    }
    // A job's credentials may lie in the checkout, neither tracked nor ignored. They are no page.
    let is_page = file.extension().is_some_and(|ending| ending == "md") || !checkout.is_file(file);
    checkout.is_tracked(file)
        || (is_page && !checkout.is_ignored(file))
        || leads_to_skill(checkout, link, file)
}

/// Whether `link` is to a skill's body, or to a folder in which `file` is a part of a skill.
fn leads_to_skill(checkout: &Checkout, link: &Path, file: &Path) -> bool {
    let Ok(target) = checkout.real_path(link) else {
        return false;
    };
    let mut below_target = file
        .ancestors()
        .take_while(|path| path.starts_with(&target));
    file.ends_with(BODY) || below_target.any(|folder| checkout.is_file(&folder.join(BODY)))
}

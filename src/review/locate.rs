//! From the path that was typed to one skill, or to a list of those nearby.

use std::path::{Path, PathBuf};

use crate::exit::{Answer, Refusal};
use crate::skill::discover::{Found, Search};
use crate::skill::{BODY, Disk, Site};
use crate::{paths, words};

const MOST_LISTED: usize = 12;

/// A skill that is asked for by its path is reviewed whatever the config excludes.
pub fn search(starts: &[PathBuf]) -> Found {
    Search { files: &Disk, excluded: &|_| false }.run(starts)
}

pub fn skill(here: &Path, given: Option<&Path>) -> Answer<Site> {
    let Some(given) = given else { return Err(nearby(here, here, "no skill was named".into())) };
    let path = paths::join(here, given);
    let body = Some(path.join(BODY)).filter(|body| body.symlink_metadata().is_ok());
    let file = body.or_else(|| path.is_file().then(|| path.clone()));
    let site = file.and_then(|file| search(&[file]).sites.into_iter().next());
    site.ok_or_else(|| {
        let why = if path.exists() {
            format!("is not a skill: it holds no {BODY}")
        } else {
            "does not exist".into()
        };
        nearby(here, &path, format!("{} {why}", paths::show(given)))
    })
}

fn nearby(here: &Path, path: &Path, reason: String) -> Refusal {
    // Never the top of the file system, which would be a search of everything.
    let around = path.ancestors().take(2).filter(|folder| folder.is_dir() && folder.parent().is_some());
    let sites =
        around.chain([here]).map(|folder| search(&[folder.to_owned()]).sites).find(|sites| !sites.is_empty());
    let Some(mut sites) = sites else {
        return Refusal::new(reason, format!("Give a folder that holds {BODY}. There is none nearby."));
    };
    let typed = words::clip(&paths::last_name(path), 100);
    sites
        .sort_by_cached_key(|site| if path.is_dir() { 0 } else { strsim::levenshtein(&site.name(), &typed) });
    let shown = |site: &Site| {
        paths::show_from(&if site.is_misnamed() { site.path() } else { site.folder.clone() }, here)
    };
    let names: Vec<String> = sites.iter().take(MOST_LISTED).map(shown).collect();
    let more = sites
        .len()
        .checked_sub(MOST_LISTED)
        .filter(|more| *more > 0)
        .map(|more| format!(", and {more} more"));
    Refusal::new(reason, format!("Skills nearby: {}{}", names.join(", "), more.unwrap_or_default()))
}

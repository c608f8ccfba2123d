//! The command that an entry runs: writing it, knowing it again, and checking where it leads.

use std::path::{Path, PathBuf};

use super::route::{self, PACKAGE_NAME, Route, USUAL_NAME};
use crate::exit::{Answer, Refusal};
use crate::fs::paths;
use crate::machine::Machine;

/// `PROGRAM hook --corpus DIR …`, quoted for a shell.
pub fn command(machine: &Machine, route: &Route, corpora: &[PathBuf]) -> Answer<String> {
    let mut arguments = vec!["hook".to_owned()];
    for corpus in corpora {
        arguments.extend(["--corpus".to_owned(), paths::show(corpus)]);
    }
    if let Some(command) = write(route, &arguments)
        && shlex::split(&command).is_some_and(|words| is_ours(machine, &words))
    {
        return Ok(command);
    }
    let program = route.quoted().unwrap_or_default();
    Err(Refusal::new(
        format!("`{program}` could not be told from other hooks later"),
        "Give a path to this binary, or to one named `skills`.",
    ))
}

fn write(route: &Route, arguments: &[String]) -> Option<String> {
    let arguments = shlex::try_join(arguments.iter().map(String::as_str)).ok()?;
    Some(format!("{} {arguments}", route.quoted()?))
}

/// The words of `command`, if it is spelled as [`command`] would spell them, and so holds no more.
pub fn words_if_as_written(command: &str) -> Option<Vec<String>> {
    let words = shlex::split(command)?;
    let (program, arguments) = words.split_first()?;
    (write(&Route::parse(program), arguments)? == command).then_some(words)
}

/// Whether a program and its arguments are ones that [`command`] could have written.
pub fn is_ours(machine: &Machine, words: &[String]) -> bool {
    let [program, verb, options @ ..] = words else {
        return false;
    };
    has_our_name(machine, Path::new(program)) && verb == "hook" && are_corpora(options)
}

fn are_corpora(mut options: &[String]) -> bool {
    loop {
        options = match options {
            [flag, _folder, rest @ ..] if flag == "--corpus" => rest,
            [flag, rest @ ..] if flag.starts_with("--corpus=") => rest,
            _ => return options.is_empty(),
        };
    }
}

/// The usual names count, and so does the one that this copy has or was started by.
fn has_our_name(machine: &Machine, program: &Path) -> bool {
    let name = bare_name(program);
    let started_by = machine.arguments.first().map(Path::new);
    let mut own_names = started_by.into_iter().chain(machine.executable.as_deref());
    name == USUAL_NAME || name == PACKAGE_NAME || own_names.any(|own| bare_name(own) == name)
}

fn bare_name(program: &Path) -> String {
    paths::last_name(program)
        .trim_end_matches(".exe")
        .to_owned()
}

/// Why the first of `words` would not reach this binary, as a shell finds a program today.
pub fn warning(machine: &Machine, words: &[String]) -> Option<String> {
    let program = words.first()?;
    let own = route::own_file(machine)?;
    let remedy = "`skills hook install`, with no `--program`, names this one.";
    match Route::parse(program).find(machine) {
        None => Some(format!(
            "`{program}` is not found from here, so the hook would not run. {remedy}"
        )),
        Some(found) if found != own => Some(format!(
            "`{program}` is {}, not this binary: a launcher, another copy, or npm's unrelated \
             `skills`. {remedy}",
            paths::show(found)
        )),
        Some(_) if route::is_in_cache(&own) => Some(format!(
            "`{program}` is in a package manager's cache, and the hook stops when that is \
             cleaned. Install `{PACKAGE_NAME}`, then run `skills hook install` again."
        )),
        Some(_) => None,
    }
}

//! Paths that are named in code or prose, not linked. A `proof` raises one, and the `cues` around
//! it may only silence it.

mod anchor;
mod bare;
pub mod cues;
mod history;
mod installed;
mod owner;
pub mod proof;
pub mod reach;
mod remedy;

use std::cell::OnceCell;
use std::path::Path;

use fnv::FnvHashMap;

pub use self::bare::opens_item;
pub use self::history::in_history;
pub use self::installed::{PATH_NOT_INSTALLED, lost_by_installing};
use self::proof::Proof;
use self::remedy::absence;
pub use self::remedy::{Remedy, match_advice, path_to};
use super::path_refs::{self, Target};
use super::prelude::*;
use super::scripts;
use crate::agent::claude_code::variables::BASE_DIR;
use crate::workspace::{Item, Lookup};

/// How many different paths of one file are looked up.
const MOST_PATHS: usize = 2000;

pub static PATH_MISSING: Rule = Rule {
    id: "path-missing",
    summary: "A path that an agent is given leads to no file",
    should_be: "Every file that is named exists",
    explanation: "A path in a skill, one of its references, a command, a subagent or a shared page \
        counts when it leads nowhere and there is evidence that it should: git's history had it, a file of that \
        name or nearly that spelling is nearby, it ends in the way to a real file, it leads \
        through a skill that is here, or it starts at a variable, at `@`, in one of the skill's \
        own folders or in `.claude`. A path for which the skill carries a template is taken for \
        its user's copy. History counts for any path in a project's own files, and in a shipped one \
        only for what is shipped with it. A bare name counts when the skill had it, when it is \
        listed under the heading of one of its folders, when it differs in letter case from \
        a file beside the body, or when it is a Markdown file that the agent is told to see. Words may then \
        silence it: an example, a file that is to be made or may be absent, one that is said to \
        be gone, and one that is said to be another's. A folder that was removed is a note, and so \
        is a path in a record, such as a changelog, and one in a shared page that has no fix.",
    source: "The files on disk, and git's history",
    evidence: Pattern,
    kinds: WITH_PAGES,
    needs: Needs::Text,
    fires: &[
        Body("Read `references/plan.md` first."),
        File("references/notes.md", ""),
    ],
    passes: &[Body("Run the project's `scripts/verify.sh` first.")],
    check: missing_paths,
};

fn missing_paths(cx: &Context<'_>) -> Vec<Hit> {
    let mut found = Vec::new();
    for document in cx.item.documents() {
        let mentions = mentions_by_path(document);
        let is_made_up = OnceCell::new();
        found.extend(mentions.iter().filter_map(|(written, spans)| {
            dead_path(cx.item, document, written, spans, &is_made_up)
        }));
    }
    if cx.item.location.is_skill() {
        found.extend(bare::missing_names(cx.item));
    }
    milder_in_page(cx.item, scripts::less_not_found(cx, found))
}

/// Each path as it is written, less any place in the file, with where it stands.
fn mentions_by_path(document: &Document) -> Vec<(&str, Vec<Span>)> {
    let mut mentions: Vec<(&str, Vec<Span>)> = Vec::new();
    let mut indices = FnvHashMap::default();
    for span in document.paths() {
        let written = path_refs::without_place(document.slice(span));
        if path_refs::may_name_a_file(written) && indices.len() < MOST_PATHS {
            let index = *indices.entry(written).or_insert(mentions.len());
            if index == mentions.len() {
                mentions.push((written, Vec::new()));
            }
            mentions[index].1.push(span.clone());
        }
    }
    mentions
}

/// The hit on the first mention of a path that nothing silences. `is_made_up` keeps what is found
/// out about the document's samples of code.
fn dead_path(
    item: &Item<'_>,
    document: &Document,
    written: &str,
    spans: &[Span],
    is_made_up: &OnceCell<bool>,
) -> Option<Hit> {
    // Only a body's `@` attaches a file, and only a project's says where that is.
    let written = match written.strip_prefix('@') {
        Some(path) if !item.is_body(document) || item.location.plugin().is_some() => path,
        _ => written,
    };
    let target = Target::of(item, written)?;
    let path = target.path;
    let lookup = target.look_up_in_clone(item, document);
    if matches!(lookup, Lookup::Found(_) | Lookup::Unknown)
        || target.is_elsewhere(item)
        || path_refs::is_dangling_reference(item, &lookup, path)
    {
        return None;
    }
    let proof = Proof::of(item, document, &target)?;
    // A file of the user's own, such as a token, is ignored on purpose.
    let is_private = path.contains(".local.")
        || (lookup == Lookup::Ignored && !path.ends_with(".md") && !scripts::may_be_script(path));
    // "If it exists" would hide for good that the path climbs too far, or not far enough.
    let is_miscounted = path.starts_with("../")
        && matches!(&proof, Proof::Nearby(file) if file.ends_with(path.trim_start_matches("../")));
    let has_moved = matches!(&proof, Proof::Gone { gone, .. } if gone.now_at.is_some());
    // A project's file may be made anew at its old place. One that is shipped is only ever changed.
    let is_shipped = has_moved && item.location.project().is_none();
    let is_excused = |span: &Span| {
        (!is_shipped && cues::is_to_be_made(document, span))
            || (!is_miscounted && cues::may_be_absent(document, span))
    };
    let is_a_copy = spans.iter().any(|span| {
        cues::is_copied_to(document, span)
            || (matches!(proof, Proof::Nearby(_))
                && owner::is_beside_its_source(document, span, &target))
    });
    // What one mention says of the file holds for the others, unless the file has only moved.
    if is_private || is_a_copy || (!has_moved && spans.iter().any(is_excused)) {
        return None;
    }
    if matches!(&proof, Proof::Shortened(script) if says_where_it_is(document, written, script)) {
        return None;
    }
    let was_the_projects =
        matches!(&proof, Proof::Gone { start, .. } if item.location.project() == Some(start));
    let is_a_frameworks = |span: &Span| {
        was_the_projects
            && cues::is_in_other_code(document, span)
            && *is_made_up.get_or_init(|| history::has_made_up_samples(item, document))
    };
    let meant = spans.iter().filter(|span| {
        !is_excused(span)
            && !is_a_frameworks(span)
            && is_meant(item, document, span, &target, &proof)
    });
    let meant: Vec<&Span> = meant.collect();
    let span = (*meant.first()?).clone();
    let remedy = match &lookup {
        Lookup::Ignored => Remedy::in_words(path_refs::in_no_clone(path)),
        Lookup::Missing => Remedy::of(item, document, written, &target, &proof),
        _ => Remedy::of_near_miss(written, &target, &lookup)?,
    };
    let is_left = |span: &&Span| {
        // A text that tries several spellings means each as it is.
        (matches!(lookup, Lookup::OtherCase(_)) && cues::is_probed(document, span))
            || may_be_meant_as_it_is(item, document, span, &target)
            || cues::is_a_branch(document, span)
            || (remedy.is_guess && is_too_unsure_to_guess(document, span, &remedy))
    };
    // A record tells how things were.
    let is_a_record = cues::is_a_record(item, document);
    let new = remedy
        .path
        .as_ref()
        .filter(|_| !is_a_record && !meant.iter().any(is_left));
    let edits = new.map_or_else(Vec::new, |new| {
        path_refs::in_mentions(document, &meant, written, new)
    });
    let was_removed = matches!(proof, Proof::Gone { .. }) && !has_moved;
    // Git keeps no folder, so one comes and goes with what is written to it.
    let is_folder = path.ends_with('/');
    let is_idle =
        was_removed && (is_folder || meant.iter().all(|span| cues::is_credited(document, span)));
    let hit = Hit::new(document, span, remedy.message, remedy.advice).with_edits(edits);
    Some(
        hit.unsafe_if(remedy.is_guess)
            .note_if(is_idle || is_a_record),
    )
}

/// What may be an example, a file of every plugin or project, or an old name that the text warns
/// of, is reported and not rewritten.
fn may_be_meant_as_it_is(
    item: &Item<'_>,
    document: &Document,
    span: &Span,
    target: &Target<'_>,
) -> bool {
    let is_shipped = item.location.project().is_none() && target.base.is_none();
    (is_shipped
        && (path_refs::is_illustration(document, span) || cues::is_anothers(document, span)))
        || (english::has(english::sentence_before(document, span), words::OUT_OF_DATE)
            && !cues::is_in_command(document, span))
}

/// Whether the place leaves too much open for a `remedy` that rests on a name alone.
fn is_too_unsure_to_guess(document: &Document, span: &Span, remedy: &Remedy) -> bool {
    // After a `cd`, only a path with a start of its own is sure to lead there.
    let is_relative = remedy
        .path
        .as_ref()
        .is_some_and(|new| !new.starts_with('$'));
    let follows_cd = is_relative && cues::is_near_cd(document, span);
    // In `old notes/plan.md`, it may be the end of a path with a space in it.
    let may_be_an_end = cues::is_in_command(document, span)
        && document.markdown().in_code_span(span.start)
        && !remedy.path.as_deref().is_some_and(scripts::may_be_script);
    follows_cd || may_be_an_end || cues::is_in_other_code(document, span)
}

/// Whether this mention is one that an agent would follow.
fn is_meant(
    item: &Item<'_>,
    document: &Document,
    span: &Span,
    target: &Target<'_>,
    proof: &Proof,
) -> bool {
    let markdown = document.markdown();
    // What differs from a file only in spelling is no old name.
    let is_disowned = cues::is_disowned(document, span)
        && !(matches!(proof, Proof::Nearby(_)) && cues::is_pointed_to(document, span));
    if cues::is_part_of_link(document, span)
        || markdown.in_comment(span.start)
        || is_disowned
        || cues::is_printed_result(document, span)
    {
        return false;
    }
    let language = markdown.block_at(span.start).map(|block| block.language());
    // In code, `@` attaches nothing.
    if document.slice(span).starts_with('@') && !markdown.in_prose(span.start) {
        return false;
    }
    if let Proof::Gone { gone, start } = proof {
        return history::is_stale(item, document, span, target, gone, start);
    }
    let is_typed = || cues::is_in_command(document, span) && scripts::is_typed(document, span);
    if matches!(proof, Proof::Shortened(_)) && !is_typed() {
        return false;
    }
    let has_base = target.base.is_some();
    let is_sample = match language {
        None => {
            let is_attached = item.is_body(document) && document.slice(span).starts_with('@');
            !has_base
                && !is_attached
                && !target.path.starts_with(".claude/")
                && !markdown.in_code_span(span.start)
                && !opens_item(document, span)
                && !cues::is_pointed_to(document, span)
        }
        Some("" | "text") => {
            // Made-up output names such files, and a large project has a namesake for each.
            let may_be_made_up = matches!(proof, Proof::Nearby(_))
                && target.is_of_any_project()
                && !scripts::is_typed(document, span);
            !has_base
                && (may_be_made_up
                    || english::line_of(document, span).contains(['<', '='])
                    || cues::is_drawn(document, span))
        }
        Some("md" | "markdown" | "json") => true,
        Some(language) => !has_base && !path_refs::is_shell(language) && language != "powershell",
    };
    let is_example =
        path_refs::is_illustration(document, span) && !is_in_renamed_skill(item, target);
    if is_sample
        || is_example
        || path_refs::is_stand_in(target.path)
        || path_refs::titles_listing(document, span)
    {
        return false;
    }
    match &target.base {
        Some(_) if document.slice(span).starts_with(BASE_DIR) => {
            !owner::may_be_the_projects(item, target)
        }
        Some(base) => {
            base == item.folder()
                || !path_refs::teaches_plugins(item)
                || matches!(proof, Proof::Nearby(_))
                || Remedy::of_wrong_start(item, target).is_some()
        }
        None => !owner::is_anothers(item, document, span, target, proof),
    }
}

/// Whether the text changes folder, or gives the `script` by another path than the `written` one.
fn says_where_it_is(document: &Document, written: &str, script: &Path) -> bool {
    let mut others = document
        .paths_with_folder()
        .map(|span| document.slice(&span));
    english::has(&document.text, &["cd"])
        || others
            .any(|other| other != written && Path::new(other).file_name() == script.file_name())
}

/// Whether the path is into `.claude/skills/NAME`, and a skill there has much that name.
fn is_in_renamed_skill(item: &Item<'_>, target: &Target<'_>) -> bool {
    let name = target
        .path
        .strip_prefix(".claude/skills/")
        .and_then(|inside| inside.split('/').next());
    name.and_then(|name| name.rsplit_once('-'))
        .is_some_and(|(shorter, _)| item.names().sibling(shorter).is_some())
}

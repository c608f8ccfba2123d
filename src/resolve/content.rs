//! The part of a fate that the file's own content decides.

use super::Fate;
use crate::agent::claude_code::subagents;
use crate::agent::{Agent, Cause, CauseKind, Fields, Place, RepeatedKeys, Source};
use crate::format::{self, clip, count, thousands};
use crate::fs;
use crate::syntax::frontmatter::{Frontmatter, FrontmatterError};
use crate::syntax::key_line::KeyLine;
use crate::syntax::text::{self, BOM, DecodeError};
use crate::syntax::{Document, Span};

/// `misplaced` is what its place holds against it, which comes first.
pub fn fate(agent: &Agent, source: &Source<'_>, fields: &Fields, misplaced: Option<Cause>) -> Fate {
    let body = source.body;

    let mut losses: Vec<Cause> = misplaced.into_iter().collect();
    let too_large = too_large(agent, body);
    if let Some(error @ DecodeError::Unreadable(_)) = &body.decode_error {
        let fix = "Make it a readable file within the limits, or remove it.";
        let cause = Cause::new(CauseKind::Unreadable, format!("it {error}"), fix);
        // Past a limit that is only ours, the agent may well read the file.
        if losses.is_empty() && too_large.is_none() && is_past_our_size_limit(body) {
            return Fate::Unknown(cause);
        }
        losses.push(cause);
        return Fate::NotLoaded(losses);
    }
    losses.extend(too_large);
    let doubt = past_our_limits(body).or_else(|| unusual_yaml(agent, body));
    if !body.front.is_past_limit() {
        add_losses(agent, source, fields, &mut losses);
    }
    if !losses.is_empty() {
        return Fate::NotLoaded(losses);
    }
    match (doubt, (agent.hides)(source)) {
        (Some(doubt), _) => Fate::Unknown(doubt),
        (None, Some(cause)) => Fate::Hidden(cause),
        (None, None) => Fate::Listed,
    }
}

/// A page among the subagents is taken for none, so that no rule judges it as one.
pub fn subagent_fate(body: &Document, is_in_plugin: bool) -> Fate {
    if subagents::is_page(body) {
        let (reason, fix) = (
            "it is a page, and no subagent",
            "Move it to another folder.",
        );
        return Fate::NotLoaded(vec![Cause::new(CauseKind::Misnamed, reason, fix)]);
    }
    match subagents::losses(body) {
        losses if is_in_plugin || losses.is_empty() => Fate::Listed,
        losses => Fate::NotLoaded(losses),
    }
}

fn is_past_our_size_limit(body: &Document) -> bool {
    matches!(&body.decode_error, Some(DecodeError::Unreadable(why)) if *why == format::cause(&fs::too_large()))
}

/// The agents' limits are all below ours.
fn too_large(agent: &Agent, body: &Document) -> Option<Cause> {
    let limit = agent.tolerates.largest_file?;
    if body.text.len() <= limit && !is_past_our_size_limit(body) {
        return None;
    }
    let reason = format!("the file is larger than {}", count(limit, "byte"));
    Some(Cause::new(
        CauseKind::TooLarge,
        reason,
        "Move the bulk to files of its own.",
    ))
}

fn past_our_limits(body: &Document) -> Option<Cause> {
    let error = body
        .front
        .error
        .as_ref()
        .filter(|_| body.front.is_past_limit())?;
    let fix = "Move the bulk to a file of its own.";
    Some(Cause::new(
        CauseKind::Unreadable,
        format!("not measured: {error}"),
        fix,
    ))
}

/// Tags and control characters, which hardly anyone writes and which each parser takes its own way.
fn unusual_yaml(agent: &Agent, body: &Document) -> Option<Cause> {
    if agent.tolerates.unusual_yaml {
        return None;
    }
    for (start, line) in text::lines(&body.text, body.front.block.clone()) {
        let is_tagged = KeyLine::of(start, line)
            .is_some_and(|pair| pair.value.starts_with('!') && !pair.key.trim().contains(' '));
        let what = if is_tagged {
            "a YAML tag"
        } else if line.contains(is_unusual) {
            "a control character"
        } else {
            continue;
        };
        let reason = format!(
            "the frontmatter holds {what}, and what this agent's parser makes of that is not modelled"
        );
        let cause = Cause::new(
            CauseKind::UnusualYaml,
            reason,
            "Write the value without it.",
        );
        return Some(cause.at(Place::Body(start..start + line.len())));
    }
    None
}

fn is_unusual(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}')
}

/// Each fault for which the agent refuses the file. Fields that were not read are not judged.
fn add_losses(agent: &Agent, source: &Source<'_>, fields: &Fields, losses: &mut Vec<Cause>) {
    let (body, tolerates) = (source.body, &agent.tolerates);
    if let Some(error) = &body.decode_error {
        let is_tolerated = if body.is_legible() {
            tolerates.stray_bytes
        } else {
            tolerates.missing_fields
        };
        if !is_tolerated {
            let fix = "Save it as UTF-8, with LF or CRLF line ends.";
            losses.push(at_offset(
                Cause::new(CauseKind::Encoding, format!("the file {error}"), fix),
                error.offset(),
            ));
        }
    }
    if !body.is_legible() {
        return;
    }
    if !tolerates.bom && body.text.starts_with(BOM) {
        let reason = "a byte order mark hides the frontmatter";
        losses.push(Cause::new(
            CauseKind::Bom,
            reason,
            "Save it as UTF-8 without a BOM.",
        ));
    }
    if let Some(error) = body.front.error.as_ref().filter(|_| !body.front.is_read()) {
        let is_bare_command = source.is_command && *error == FrontmatterError::Missing;
        if !(tolerates.missing_fields || is_bare_command && tolerates.bare_commands) {
            let cause = Cause::new(
                CauseKind::Frontmatter,
                error.to_string(),
                error.remedy(&body.text),
            );
            losses.push(at_offset(cause, error.offset()));
        }
        return;
    }
    losses.extend(repeated_keys(agent, &body.front));
    losses.extend(wrong_types(agent, &body.front));
    losses.extend(bad_name(agent, fields, &body.front));
    losses.extend(bad_description(agent, fields, &body.front));
}

fn at_offset(cause: Cause, offset: usize) -> Cause {
    cause.at(Place::Body(offset..offset))
}

fn at_span(kind: CauseKind, reason: String, fix: impl Into<String>, span: Span) -> Cause {
    Cause::new(kind, reason, fix).at(Place::Body(span))
}

fn repeated_keys(agent: &Agent, front: &Frontmatter) -> Vec<Cause> {
    let mut causes = Vec::new();
    if agent.tolerates.repeated_keys == RepeatedKeys::LastWins {
        return causes;
    }
    for key in front.repeated_keys() {
        let is_read = key.is_top_level && agent.keys.iter().any(|known| known.name == key.name);
        if is_read || agent.tolerates.repeated_keys == RepeatedKeys::Lost {
            let reason = format!("the key `{}` stands twice", clip(key.name, 60));
            causes.push(at_span(
                CauseKind::RepeatedKey,
                reason,
                "Keep one of the two.",
                key.span,
            ));
        }
    }
    causes
}

fn wrong_types(agent: &Agent, front: &Frontmatter) -> Vec<Cause> {
    let mut causes = Vec::new();
    if agent.tolerates.wrong_types {
        return causes;
    }
    for key in agent.keys {
        if let Some(mismatch) = key.mismatch(front) {
            let reason = format!("`{}` is {}", key.name, mismatch.is);
            let fix = format!("Give it {}.", mismatch.should_be);
            causes.push(at_span(
                CauseKind::WrongType,
                reason,
                fix,
                front.span_of(key.name),
            ));
        }
    }
    causes
}

/// Whether the key is absent for its type, which is a cause of its own.
fn is_mistyped(agent: &Agent, name: &str, front: &Frontmatter) -> bool {
    let mut keys = agent.keys.iter();
    !agent.tolerates.wrong_types
        && keys.any(|key| key.name == name && key.mismatch(front).is_some())
}

fn bad_name(agent: &Agent, fields: &Fields, front: &Frontmatter) -> Option<Cause> {
    let span = front.span_of("name");
    match &fields.name {
        _ if is_mistyped(agent, "name", front) => None,
        None => Some(at_span(
            CauseKind::MissingName,
            "the frontmatter declares no name".into(),
            "Add a `name`.",
            span,
        )),
        Some(name) => {
            let reason = format!("the name {}", agent.names.format.fault(name)?);
            let fix = "Use up to 64 lower-case letters, digits and single hyphens.";
            Some(at_span(CauseKind::BadName, reason, fix, span))
        }
    }
}

fn bad_description(agent: &Agent, fields: &Fields, front: &Frontmatter) -> Option<Cause> {
    let span = front.span_of("description");
    match &fields.description {
        _ if is_mistyped(agent, "description", front) => None,
        None => {
            let fix = "Add one that says what the skill does and when to use it.";
            Some(at_span(
                CauseKind::MissingDescription,
                "there is no description".into(),
                fix,
                span,
            ))
        }
        Some(text) => {
            let limit = agent.description_limit.filter(|limit| !limit.is_cut)?;
            let length = Some((limit.length)(text)).filter(|&length| length > limit.most)?;
            let reason = format!(
                "the description takes {}, of {} at most",
                count(length, "character"),
                thousands(limit.most)
            );
            let fix = format!("Cut {} or more.", thousands(length - limit.most));
            Some(at_span(CauseKind::LongDescription, reason, fix, span))
        }
    }
}

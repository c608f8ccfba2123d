//! Where a skill's arguments are put: in code that has a `$1` of its own, or one place too late.

use std::collections::HashMap;

use crate::agent::claude_code::{invocation, variables};
use crate::check::{HIT_LIMIT, Severity};
use crate::resolve::Fate;
use crate::rules::prelude::*;
use crate::rules::{mentions, path_refs};
use crate::syntax::markdown::CodeBlock;
use crate::syntax::text;

/// How much after that slash is read, in bytes.
const RATE_UNIT_REACH: usize = 12;
/// How far back the start of an awk program or a function is looked for, in bytes.
const CODE_REACH: usize = 1000;
/// How many words a hint with no brackets may have, and still list arguments.
const LONGEST_BARE_HINT: usize = 4;
/// What marks a line as SQL.
const SQL_WORDS: &[&str] = &[
    "SELECT ", "WHERE ", "VALUES", "values (", "UPDATE ", "LIMIT ",
];

/// What a `$1` is to the author.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    AwkField,
    /// A parameter of a shell function or script.
    Parameter,
    /// Either that or an argument of the skill.
    InShell,
    /// In another language, where it may be a placeholder or a group of a match.
    InOtherCode,
    InProse,
    /// A price, or a placeholder of SQL.
    Unrelated,
}

/// Each `$0` to `$9` that Claude Code would replace.
fn uses(body: &Document) -> Vec<(Span, Meaning)> {
    let spans = invocation::positional_arguments(body).take(HIT_LIMIT + 1);
    spans
        .map(|span| (span.clone(), meaning(body, &span)))
        .collect()
}

fn meaning(body: &Document, span: &Span) -> Meaning {
    let block = body.markdown().block_at(span.start);
    let line = english::line_of(body, span);
    let before = code_before(body, span, block);
    if is_in_awk(before) {
        return Meaning::AwkField;
    }
    let language = block.map_or("", CodeBlock::language);
    let is_sql = language.contains("sql") || SQL_WORDS.iter().any(|word| line.contains(word));
    if is_sql || is_price(body, span) || is_about_money(line) {
        return Meaning::Unrelated;
    }
    if block.is_none_or(|block| block.info.is_none()) {
        return Meaning::InProse;
    }
    let in_function = before.rfind("() {") > before.rfind("\n}");
    if !is_shell(language) {
        Meaning::InOtherCode
    } else if in_function || before.contains("#!/") || line.contains("sh -c ") {
        Meaning::Parameter
    } else {
        Meaning::InShell
    }
}

/// Whether `line` speaks of money, or holds such an amount as `$25` or `$1.50`.
fn is_about_money(line: &str) -> bool {
    let mut amounts = line.as_bytes().split(|&byte| byte == b'$').skip(1);
    english::has_stem(line, words::MONEY_STEMS)
        || amounts
            .any(|amount| matches!(amount, [b'0'..=b'9', rest @ ..] if invocation::continues_number(rest)))
}

/// What comes before `span` in its block, or else in its line.
fn code_before<'a>(body: &'a Document, span: &Span, block: Option<&CodeBlock>) -> &'a str {
    let from = body
        .text
        .ceil_char_boundary(span.start.saturating_sub(CODE_REACH));
    match block {
        Some(block) => body.slice(&(from.max(block.content.start)..span.start)),
        None => body.text[from..span.start]
            .rsplit('\n')
            .next()
            .unwrap_or_default(),
    }
}

/// Whether the code ends inside the single quotes of an awk program.
fn is_in_awk(before: &str) -> bool {
    let Some((_, program)) = before.rsplit_once("awk ") else {
        return false;
    };
    // The quotes of one option, such as `-F','`, may come first.
    match program.matches('\'').count() {
        1 => true,
        3 => program.starts_with('-'),
        _ => false,
    }
}

/// `~$5`, `$5+`, `$5-10`, `$5 per seat` or `$5/month`.
fn is_price(body: &Document, span: &Span) -> bool {
    let before = &body.text[..span.start];
    let after = &body.text[span.end..];
    if before.ends_with(['~', '<', '>']) {
        return true;
    }
    if let Some(upper_bound) = after.strip_prefix('-') {
        return upper_bound.starts_with(|c: char| c.is_ascii_digit());
    }
    if let Some(rate) = after.strip_prefix('/') {
        let unit = english::words(&rate[..rate.floor_char_boundary(RATE_UNIT_REACH)]).next();
        return unit.is_some_and(|unit| english::is_any(unit, words::RATE_UNITS));
    }
    after.starts_with(['+', '–']) || after.starts_with(" per ") || after.starts_with(" million")
}

pub static ARGUMENT_IN_CODE: Rule = Rule {
    id: "argument-in-code",
    summary: "An argument of the skill takes the place of a `$1` that belongs to its code",
    should_be: "Code reaches the model as written",
    explanation: "When the skill is invoked with that many words after its name, Claude Code puts \
        them in place of `$0`, `$1` and so on, in fences too. That breaks awk's fields and the \
        parameters of a shell function or script. Each block is reported once. It is a note past \
        the arguments that the skill declares, since a missing one is not replaced. In a skill \
        that takes none it is a note too, except for `$0` and `$1` in awk or in a function that \
        the model is to type. In a listing of a script it is always a note. Prices, SQL, `$D$2` and a plain `'{print $1}'` are left alone.",
    source: OBSERVED,
    evidence: Pattern,
    kinds: PROMPTS,
    needs: Needs::Text,
    fires: &[Body("```sh\nlines() { wc -l \"$1\"; }\n```")],
    passes: &[Body("```sh\nawk '{print $1}' app.log  # costs $1.50\n```")],
    check: arguments_in_code,
};

fn arguments_in_code(cx: &Context<'_>) -> Vec<Hit> {
    let body = cx.body;
    let uses = uses(body);
    if uses.is_empty() {
        return Vec::new();
    }
    let takes_arguments = variables::takes_arguments(body)
        || uses
            .iter()
            .any(|(span, _)| is_meant_as_argument(body, span));
    let declared = most_arguments(body);
    let mut reported_blocks = HashMap::new();
    let mut found: Vec<Hit> = Vec::new();
    // By block: each `$1` that is surely the code's own.
    let mut escapes: HashMap<usize, Vec<Edit>> = HashMap::new();
    for (span, meaning) in uses {
        let block = body.markdown().block_at(span.start);
        let is_inline_shell = block.is_some_and(|block| block.language() == "!");
        let at_most = match meaning {
            Meaning::InProse | Meaning::Unrelated => continue,
            Meaning::InShell | Meaning::InOtherCode if takes_arguments || is_inline_shell => {
                continue;
            }
            Meaning::InShell | Meaning::InOtherCode => Severity::Note,
            _ if declared.is_some_and(|count| position(body, &span) >= count) => Severity::Note,
            _ if path_refs::is_listing(body, &span) => Severity::Note,
            _ if !takes_arguments && cx.item.location.is_command() => Severity::Note,
            Meaning::Parameter if !takes_arguments && is_library(body, block) => Severity::Note,
            _ if takes_arguments || is_typed_as_it_is(body, &span, block) => Severity::Warning,
            _ => Severity::Note,
        };
        let line = text::line_around(&body.text, &span, CODE_REACH);
        let escape =
            is_own(body, &span, meaning, block).then(|| Edit::new(span.start..span.start, "\\"));
        let hit = Hit {
            at_most,
            ..argument_hit(body, span)
        };
        let start = block.map_or(line.start, |block| block.span.start);
        let index = *reported_blocks.entry(start).or_insert(found.len());
        escapes.entry(index).or_default().extend(escape);
        match found.get_mut(index) {
            Some(earlier) if earlier.at_most < at_most => *earlier = hit,
            Some(_) => {}
            None => found.push(hit),
        }
    }
    hits(found.into_iter().enumerate().map(|(index, hit)| {
        let edits = escapes
            .remove(&index)
            .filter(|_| hit.at_most > Severity::Note && !matches!(cx.fate, Fate::NotLoaded(_)));
        // Any other agent shows the backslash, and a skill that is not loaded may be for one.
        hit.with_edits(edits.unwrap_or_default()).unsafe_if(true)
    }))
}

/// Whether the `$1` at `span` cannot be meant for the skill's argument, as one at the top of a
/// script can.
fn is_own(body: &Document, span: &Span, meaning: Meaning, block: Option<&CodeBlock>) -> bool {
    meaning == Meaning::AwkField
        || (meaning == Meaning::Parameter && is_in_function(code_before(body, span, block)))
}

fn is_in_function(before: &str) -> bool {
    let Some((_, inside)) = before.rsplit_once("() {") else {
        return false;
    };
    inside.matches('{').count() >= inside.matches('}').count()
}

/// Whether code in a skill that asks for no arguments is likely to meet one all the same: the model
/// is to type it, and a few words reach it. A whole script is a sample of a file.
fn is_typed_as_it_is(body: &Document, span: &Span, block: Option<&CodeBlock>) -> bool {
    let is_command = block.is_none_or(|block| {
        is_shell(block.language()) && !code_before(body, span, Some(block)).contains("#!/")
    });
    is_command && position(body, span) <= 1 && body.front.flag("user-invocable") != Some(false)
}

/// Whether the block holds functions to learn from: several, or a long one that it never calls.
fn is_library(body: &Document, block: Option<&CodeBlock>) -> bool {
    let code = block.map_or("", |block| body.slice(&block.content));
    let Some((before, after)) = code.split_once("() {") else {
        return false;
    };
    let name = before.split_whitespace().next_back().unwrap_or_default();
    after.contains("() {") || (after.contains("\n}") && !after.contains(name))
}

/// How many words the skill expects after its name, if it says so and they are not free text.
fn most_arguments(body: &Document) -> Option<usize> {
    let hint = body.front.get("argument-hint");
    let hint = hint.map_or("", |hint| body.slice(&hint.span));
    if hint.contains("...") || english::has(hint, words::FREE_TEXT) {
        return None;
    }
    // A hint may describe one argument in a sentence.
    if !hint.contains(['[', '<']) && hint.split_whitespace().count() > LONGEST_BARE_HINT {
        return Some(1);
    }
    declared_count(body)
}

/// The digit of the `$1` at `span`.
fn position(body: &Document, span: &Span) -> usize {
    usize::from(body.text.as_bytes()[span.end - 1] - b'0')
}

/// A fence that names no language most often holds shell.
fn is_shell(language: &str) -> bool {
    path_refs::is_shell(language) || matches!(language, "" | "!")
}

fn argument_hit(body: &Document, span: Span) -> Hit {
    let written = body.slice(&span);
    let message = format!(
        "when invoked with arguments, Claude Code puts one of them in place of this `{written}`"
    );
    let remedy = format!(
        "Write `\\{written}`, here and in the rest of the block, or move the code to a file."
    );
    Hit::new(body, span, message, remedy)
}

/// A first argument in prose shows that the author knows what it does.
fn is_meant_as_argument(body: &Document, span: &Span) -> bool {
    matches!(body.slice(span), "$0" | "$1")
        && body.markdown().in_prose(span.start)
        && !is_price(body, span)
}

pub static ARGUMENT_OFF_BY_ONE: Rule = Rule {
    id: "argument-off-by-one",
    summary: "The skill counts its arguments from `$1`",
    should_be: "The first argument is `$0`",
    explanation: "Claude Code counts from `$0`, so `$1` is the second argument, and with only one \
        it stays `$1`. A skill is reported when it never uses the first argument and asks for one \
        past those that its `argument-hint` or `arguments` names. With neither key, it must use \
        `$1` in inline shell or speak of arguments. It is a note where the numbers only label a \
        list of parameters, and no step uses them. Under a heading such as `show <id>`, `$1` is \
        right, since the action comes first.",
    source: OBSERVED,
    evidence: Pattern,
    kinds: PROMPTS,
    needs: Needs::Fields,
    fires: &[
        Key("argument-hint: \"[file]\""),
        Body("Sort the lines of $1."),
    ],
    passes: &[
        Key("argument-hint: \"[from] [to]\""),
        Body("Sort the lines of $0 into $1."),
    ],
    check: off_by_one,
};

fn off_by_one(cx: &Context<'_>) -> Vec<Hit> {
    let body = cx.body;
    let declared = declared_count(body);
    let mut positions = Vec::new();
    for (span, meaning) in uses(body) {
        if english::has(english::line_of(body, &span), words::TEACHING) {
            continue;
        }
        let may_have_action = declared.is_some_and(|count| count > 1);
        if may_have_action && position(body, &span) == 1 && follows_action(cx, &span) {
            continue;
        }
        if meaning == Meaning::InProse || (meaning == Meaning::InShell && declared.is_some()) {
            positions.push((position(body, &span), span));
        }
    }
    positions.extend(indexed_arguments(body));
    let Some((1, first)) = positions.iter().min_by_key(|(index, _)| *index) else {
        return Vec::new();
    };
    let is_off = match declared {
        Some(count) => positions.iter().any(|(index, _)| *index >= count),
        None => is_surely_argument(body, first),
    };
    if !is_off {
        return Vec::new();
    }
    let message = format!(
        "Claude Code counts arguments from 0, so `{}` is the second, and with only one it stays \
         as it is written",
        body.slice(first)
    );
    let remedy = "Lower each number by one, or write `$ARGUMENTS` for all of them.";
    // Opening an item, it is a label in a list of parameters.
    let is_used = positions
        .iter()
        .any(|(_, span)| !mentions::opens_item(body, span));
    vec![Hit::new(body, first.clone(), message, remedy).note_if(!is_used)]
}

/// Whether `span` is under a heading such as `show <id>`, where the action is the first argument.
fn follows_action(cx: &Context<'_>, span: &Span) -> bool {
    let Some(heading) = cx.body.markdown().heading_above(span.start) else {
        return false;
    };
    let usage = cx.body.slice(&heading.span).split('`').nth(1);
    let Some((action, operands)) = usage.and_then(|usage| usage.split_once(' ')) else {
        return false;
    };
    action.starts_with(char::is_alphabetic)
        && action.rsplit(':').next() != Some(&cx.item.location.name())
        && operands.starts_with(['<', '[', '"'])
        // A line that compares it with the action takes it for the first.
        && !english::words(english::line_of(cx.body, span)).any(|word| word == action)
}

/// Each `$ARGUMENTS[1]`, with its index.
fn indexed_arguments(body: &Document) -> Vec<(usize, Span)> {
    let mut found = Vec::new();
    for (start, name) in body.text.match_indices(variables::ALL_ARGUMENTS) {
        let end = start + name.len();
        if let [b'[', digit @ b'0'..=b'9', b']', ..] = body.text.as_bytes()[end..] {
            found.push((usize::from(digit - b'0'), start..end + "[0]".len()));
        }
    }
    found
}

/// How many arguments the frontmatter names, where it names any.
fn declared_count(body: &Document) -> Option<usize> {
    let names = variables::argument_names(&body.front);
    if !names.is_empty() {
        return Some(names.len());
    }
    // Unquoted, `[file]` is a list, so the hint is read as it is written.
    let hint = body.slice(&body.front.get("argument-hint")?.span);
    let mut count = 0;
    let mut depth = 0_usize;
    for word in hint.split_whitespace() {
        count += usize::from(depth == 0 || word.starts_with(['[', '<']));
        depth += word.matches(['[', '<']).count();
        depth = depth.saturating_sub(word.matches([']', '>']).count());
    }
    Some(count.max(1))
}

/// In a skill that declares no arguments, most of `$1` is money or another program's.
fn is_surely_argument(body: &Document, span: &Span) -> bool {
    let mut commands = invocation::bash_commands(body).into_iter();
    commands.any(|command| command.span.contains(&span.start))
        || body.slice(span).starts_with(variables::ALL_ARGUMENTS)
        || (body.markdown().in_prose(span.start) && english::has_stem(&body.text, &["argument"]))
}

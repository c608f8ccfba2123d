//! Finding our hook in an entry's command, whatever shell the user has put around it.

use super::program;
use crate::machine::Machine;
use crate::syntax::Span;
use crate::syntax::shell::{self, Command, ConstructKind, Shell};

/// Stands in for the hook in a user's shell. It ends as a hook with nothing to say does.
const NO_OP: &str = "true";

/// How a command runs the hook.
pub struct Call {
    /// The program and its arguments, less their quotes.
    pub words: Vec<String>,
    /// The command with the hook taken out. `None` if it holds nothing of the user's.
    pub remainder: Option<String>,
}

impl Call {
    /// `None` if the shell `command` does not run the hook.
    pub fn in_shell(machine: &Machine, command: &str) -> Option<Self> {
        // What `install` wrote may be too long for the parser.
        if let Some(words) = program::words_if_as_written(command)
            && let Some(call) = Self::of_words(machine, words)
        {
            return Some(call);
        }
        let shell = shell::parse(command)?;
        let mut calls = Vec::new();
        for candidate in &shell.commands {
            let words = candidate.unwrapped().iter().map(|word| word.text.clone());
            if let Some(call) = Self::of_words(machine, words.collect()) {
                calls.push((call, candidate));
            }
        }
        let ours: Vec<&Command> = calls.iter().map(|(_, parsed)| *parsed).collect();
        let remainder = without(command, &shell, &ours);
        let (first, _) = calls.into_iter().next()?;
        Some(Self {
            words: first.words,
            remainder: (remainder.trim() != NO_OP).then_some(remainder),
        })
    }

    /// `None` if `words`, which no shell is around, are another command.
    pub fn of_words(machine: &Machine, words: Vec<String>) -> Option<Self> {
        program::is_ours(machine, &words).then_some(Self {
            words,
            remainder: None,
        })
    }
}

/// `command` with [`NO_OP`] for each of `ours`. Cutting them out could break a pipe or a condition.
fn without(command: &str, shell: &Shell, ours: &[&Command]) -> String {
    let mut edits: Vec<(Span, &str)> = Vec::new();
    for (program, arguments) in ours
        .iter()
        .filter_map(|call| call.unwrapped().split_first())
    {
        if runs_a_command(shell, &program.span) {
            // The word stays, as an argument.
            let start = program.span.start;
            edits.extend([(start..start, NO_OP), (start..start, " ")]);
        } else {
            edits.push((program.span.clone(), NO_OP));
        }
        for argument in arguments {
            if !runs_a_command(shell, &argument.span) {
                let start = command[..argument.span.start]
                    .trim_end_matches([' ', '\t'])
                    .len();
                edits.push((start..argument.span.end, ""));
            }
        }
    }
    edits.sort_by_key(|(span, _)| span.start);
    let mut remainder = command.to_owned();
    for (span, replacement) in edits.into_iter().rev() {
        remainder.replace_range(span, replacement);
    }
    remainder
}

/// Whether the word at `word` holds a command of the user's, as `$(pwd)/skills` does.
fn runs_a_command(shell: &Shell, word: &Span) -> bool {
    shell.constructs.iter().any(|construct| {
        let is_command = matches!(
            construct.kind,
            ConstructKind::Substitution | ConstructKind::ProcessSubstitution
        );
        is_command && word.contains(&construct.span.start)
    })
}

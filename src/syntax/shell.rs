//! Short shell commands, read far enough to tell what they run. The only importer of tree-sitter.

use tree_sitter::{Node, Parser};

use super::Span;

/// Longer text is not parsed, since the parser is slow to recover from errors. In bytes.
const SIZE_LIMIT: usize = 4096;
/// The parser's time grows with the square of a pipeline's length.
const MOST_BARS: usize = 100;
/// Text that nests deeper is not read, since each level repeats the words inside it.
const DEPTH_LIMIT: usize = 100;

/// Programs that run the command which follows their own options.
const WRAPPERS: &[&str] = &[
    "env", "exec", "nice", "nohup", "stdbuf", "sudo", "time", "timeout",
];
const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh", "source", "."];
/// Other programs whose first argument is a script, with the word that may come between.
#[rustfmt::skip]
const INTERPRETERS: &[(&str, &str)] = &[
    ("python", ""), ("python3", ""), ("node", ""), ("ruby", ""), ("perl", ""), ("php", ""),
    ("tsx", ""), ("npx", "tsx"), ("bun", "run"), ("deno", "run"), ("uv", "run"),
];
/// Options of those programs that take no value, and leave the script to come.
const PLAIN_OPTIONS: &[&str] = &[
    "-u",
    "-B",
    "-x",
    "-q",
    "--quiet",
    "--no-project",
    "--script",
];

/// What a piece of shell holds. Each list is in the order of the text.
#[derive(Debug, Default)]
pub struct Shell {
    /// Those inside substitutions, loops and functions included.
    pub commands: Vec<Command>,
    pub constructs: Vec<Construct>,
    /// The files to which it redirects output.
    pub outputs: Vec<Word>,
    /// The variables that it gives a value.
    pub assigned: Vec<String>,
    /// Whether it asks a question with `test`, `[` or `[[`.
    pub has_test: bool,
    /// Whether it has a `||`.
    pub has_fallback: bool,
}

impl Shell {
    /// One program that is started with no shell between.
    pub fn of_words(program: &str, arguments: &[&str]) -> Self {
        let mut words = Vec::new();
        for text in [program].iter().chain(arguments) {
            words.push(Word {
                text: text.to_string(),
                span: 0..0,
            });
        }
        Self {
            commands: vec![Command {
                words,
                decides_status: true,
            }],
            ..Self::default()
        }
    }
}

/// A program and its arguments.
#[derive(Debug)]
pub struct Command {
    /// Never empty. Assignments before it and redirections are left out.
    pub words: Vec<Word>,
    /// Whether the whole text fails when this does.
    pub decides_status: bool,
}

/// One word of a command.
#[derive(Debug)]
pub struct Word {
    /// Less its quotes. Variables stay as they are written.
    pub text: String,
    pub span: Span,
}

/// Something whose effect is known only when the shell runs.
#[derive(Debug)]
pub struct Construct {
    pub kind: ConstructKind,
    pub span: Span,
    pub is_quoted: bool,
    /// Whether it is an argument of a command, or a part of one.
    pub in_argument: bool,
    /// Whether it is all that a pair of double quotes holds.
    pub fills_quotes: bool,
}

/// The kinds of [`Construct`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstructKind {
    /// `$NAME`.
    Variable,
    /// `${NAME}`, with or without an operator.
    BracedVariable,
    /// `$(command)`, or the same in backticks.
    Substitution,
    /// `<(command)`.
    ProcessSubstitution,
    /// Commands in parentheses or braces.
    Group,
    Case,
    Function,
    /// The `&` after a command.
    Background,
}

/// How a command starts a script.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Launch {
    /// By its own execute bit and interpreter line.
    Direct,
    Shell,
    Interpreter,
}

impl Command {
    /// From its first word to its last.
    pub fn span(&self) -> Span {
        self.words[0].span.start..self.words[self.words.len() - 1].span.end
    }

    /// The words from the program on, past such wrappers as `timeout 5`.
    pub fn unwrapped(&self) -> &[Word] {
        let mut words = &self.words[..];
        while let [wrapper, rest @ ..] = words
            && WRAPPERS.contains(&wrapper.text.as_str())
            && let Some(program) = rest.iter().position(|word| !is_setting(&word.text))
        {
            words = &rest[program..];
        }
        words
    }

    /// The word that names the file which this runs, unless it runs a program from the `PATH`.
    pub fn script(&self) -> Option<(&Word, Launch)> {
        let (program, arguments) = self.unwrapped().split_first()?;
        let name = program.text.trim_start_matches("/usr");
        let name = name.trim_start_matches("/bin/");
        let (launch, between) = match INTERPRETERS.iter().find(|(known, _)| *known == name) {
            Some((_, between)) => (Launch::Interpreter, *between),
            None if SHELLS.contains(&name) => (Launch::Shell, ""),
            None if name.contains('/') => return Some((program, Launch::Direct)),
            None => return None,
        };
        let script = arguments.iter().find(|word| {
            let text = word.text.as_str();
            text != between && text != "python" && !PLAIN_OPTIONS.contains(&text)
        })?;
        // Without an extension it may be a subcommand, a package, or a file that Node finds itself.
        let file_name = script.text.rsplit('/').next()?;
        let is_file =
            file_name.contains('.') || (launch == Launch::Shell && script.text != file_name);
        if script.text.starts_with('-') || script.text.contains('@') || !is_file {
            return None;
        }
        Some((script, launch))
    }
}

/// An option, an assignment or a duration.
fn is_setting(word: &str) -> bool {
    word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('=')
}

/// `None` for text that is not Bash, or is past a limit.
pub fn parse(text: &str) -> Option<Shell> {
    if text.len() > SIZE_LIMIT || text.matches('|').count() > MOST_BARS {
        return None;
    }
    // The grammar's scanner hands characters to C's `isdigit`, which takes only bytes. To a shell
    // all that is not ASCII is part of a word, so letters stand in for it, byte for byte.
    let ascii: Vec<u8> = text
        .bytes()
        .map(|byte| if byte.is_ascii() { byte } else { b'x' })
        .collect();
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_bash::LANGUAGE.into())
        .ok()?;
    let tree = parser.parse(&ascii, None)?;
    if tree.root_node().has_error() {
        return None;
    }
    let mut reader = Reader {
        text,
        shell: Shell::default(),
    };
    reader.visit(tree.root_node(), Position::TOP)?;
    Some(reader.shell)
}

/// What the nodes above a node make of it.
#[derive(Clone, Copy)]
struct Position {
    depth: usize,
    decides_status: bool,
    is_quoted: bool,
    in_argument: bool,
    fills_quotes: bool,
}

impl Position {
    const TOP: Self = Self {
        depth: 0,
        decides_status: true,
        is_quoted: false,
        in_argument: false,
        fills_quotes: false,
    };

    /// The place of the child at `index`, of a node that is here.
    fn of_child(self, parent: Node<'_>, children: &[Node<'_>], index: usize) -> Self {
        let mut place = Self {
            depth: self.depth + 1,
            decides_status: self.decides_status && passes_failure_up(parent, children, index),
            ..Self::TOP
        };
        match parent.kind() {
            "command" => {
                let kind = children[index].kind();
                place.in_argument = kind != "variable_assignment" && !kind.ends_with("redirect");
            }
            "command_name" | "concatenation" => place.in_argument = self.in_argument,
            "string" => {
                place.is_quoted = true;
                place.in_argument = self.in_argument;
                let quotes = "\"\"".len();
                place.fills_quotes =
                    children[index].byte_range().len() + quotes == parent.byte_range().len();
            }
            _ => {}
        }
        place
    }
}

/// Whether `parent` fails when its child at `index` does.
fn passes_failure_up(parent: Node<'_>, children: &[Node<'_>], index: usize) -> bool {
    match parent.kind() {
        "program" | "pipeline" => children[index + 1..]
            .iter()
            .all(|later| matches!(later.kind(), "comment" | ";" | "\n")),
        "list" => children.iter().any(|child| child.kind() == "&&"),
        "redirected_statement" => index == 0,
        _ => false,
    }
}

/// One walk over a tree.
struct Reader<'a> {
    text: &'a str,
    shell: Shell,
}

impl Reader<'_> {
    fn visit(&mut self, node: Node<'_>, place: Position) -> Option<()> {
        if place.depth > DEPTH_LIMIT {
            return None;
        }
        let written = self.text.get(node.byte_range())?;
        match node.kind() {
            "command" => self.add_command(node, place)?,
            "file_redirect" => self.add_output(node)?,
            "||" => self.shell.has_fallback = true,
            "test_command" => self.shell.has_test = true,
            "variable_assignment" => {
                let name = written.split(['=', '+', '[']).next()?;
                self.shell.assigned.push(name.to_owned());
            }
            _ => {}
        }
        if let Some(kind) = construct_kind(node) {
            // Inside quotes, the grammar counts the blank before a `$` as part of it.
            let start = node.end_byte() - written.trim_start().len();
            self.shell.constructs.push(Construct {
                kind,
                span: start..node.end_byte(),
                is_quoted: place.is_quoted,
                in_argument: place.in_argument,
                fills_quotes: place.fills_quotes && start == node.start_byte(),
            });
        }
        let children: Vec<Node<'_>> = node.children(&mut node.walk()).collect();
        for (index, &child) in children.iter().enumerate() {
            self.visit(child, place.of_child(node, &children, index))?;
        }
        Some(())
    }

    fn word(&self, node: Node<'_>) -> Option<Word> {
        let span = node.byte_range();
        let written = self.text.get(span.clone())?;
        let text = match shlex::split(written).as_deref() {
            Some([unquoted]) => unquoted.clone(),
            _ => written.to_owned(),
        };
        Some(Word { text, span })
    }

    fn add_output(&mut self, redirect: Node<'_>) -> Option<()> {
        let mut cursor = redirect.walk();
        let mut parts = redirect.children(&mut cursor);
        if parts.any(|part| matches!(part.kind(), ">" | ">>" | "&>"))
            && let Some(file) = parts.next()
        {
            self.shell.outputs.push(self.word(file)?);
        }
        Some(())
    }

    fn add_command(&mut self, node: Node<'_>, place: Position) -> Option<()> {
        let mut parts = vec![node.child_by_field_name("name")?];
        parts.extend(node.children_by_field_name("argument", &mut node.walk()));
        let mut words = Vec::new();
        for part in parts {
            words.push(self.word(part)?);
        }
        self.shell.has_test |= words[0].text == "test";
        if words[0].text == "read" {
            let names = words[1..].iter().map(|word| word.text.clone());
            self.shell.assigned.extend(names);
        }
        self.shell.commands.push(Command {
            words,
            decides_status: place.decides_status,
        });
        Some(())
    }
}

fn construct_kind(node: Node<'_>) -> Option<ConstructKind> {
    Some(match node.kind() {
        "simple_expansion" => ConstructKind::Variable,
        "expansion" => ConstructKind::BracedVariable,
        "command_substitution" => ConstructKind::Substitution,
        "process_substitution" => ConstructKind::ProcessSubstitution,
        "subshell" | "compound_statement" => ConstructKind::Group,
        "case_statement" => ConstructKind::Case,
        "function_definition" => ConstructKind::Function,
        "&" if node.parent()?.kind() != "binary_expression" => ConstructKind::Background,
        _ => return None,
    })
}

//! The two streams.

use std::io::{self, BufWriter, Write};

use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use serde::Serialize;
use textwrap::{Options, WordSeparator, WordSplitter};

use super::escape::SafeJson;

/// Text is folded to the terminal's width, within these bounds.
const NARROWEST: usize = 30;
const WIDEST: usize = 110;
/// How many items of a long report go into one write.
const BATCH: usize = 1024;
const JSON_BUFFER_BYTES: usize = 64 * 1024;

/// Standard output or standard error.
#[derive(Clone, Copy)]
pub enum Stream {
    Out,
    Err,
}

impl Stream {
    /// Colour in `text` is dropped where the stream takes none.
    pub fn print(self, text: &str) -> io::Result<()> {
        match self {
            Self::Out => print_to(io::stdout().lock(), text),
            Self::Err => print_to(io::stderr().lock(), text),
        }
    }

    /// A batch at a time, so a long report is never held whole.
    pub fn print_each<T>(self, items: &[T], text: impl Fn(&T) -> String) -> io::Result<()> {
        for batch in items.chunks(BATCH) {
            let joined: String = batch.iter().map(&text).collect();
            self.print(&joined)?;
        }
        Ok(())
    }

    /// `None` off a terminal, where lines stay whole for `grep` and for agents.
    pub fn width(self) -> Option<usize> {
        let (width, _) = match self {
            Self::Out => terminal_size::terminal_size_of(io::stdout()),
            Self::Err => terminal_size::terminal_size_of(io::stderr()),
        }?;
        Some(usize::from(width.0).clamp(NARROWEST, WIDEST))
    }
}

fn print_to(mut stream: impl RawStream + AsLockedWrite, text: &str) -> io::Result<()> {
    // Stripping in memory keeps it to one write; stderr has no buffer.
    if AutoStream::choice(&stream) == ColorChoice::Never {
        stream.write_all(anstream::adapter::strip_str(text).to_string().as_bytes())?;
        return stream.flush();
    }
    let mut coloured = AutoStream::auto(stream);
    coloured.write_all(text.as_bytes())?;
    coloured.flush()
}

/// One line of JSON on stdout.
pub fn json(record: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(JSON_BUFFER_BYTES, io::stdout().lock());
    let mut serializer = serde_json::Serializer::with_formatter(&mut out, SafeJson);
    record.serialize(&mut serializer)?;
    out.write_all(b"\n")?;
    out.flush()
}

/// `text` folded at spaces, so a path is never cut in two. The first line starts with `first` and
/// the others with `later`. Ends with a line end.
pub fn wrap(text: &str, width: Option<usize>, first: &str, later: &str) -> String {
    let Some(width) = width else {
        return format!("{first}{text}\n");
    };
    let options = Options::new(width)
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, options.initial_indent(first).subsequent_indent(later)) + "\n"
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_is_never_cut_in_two() {
        let path = "plugins/log-tools/skills/tidy-logs/references/sort-order.md:12:3";
        let wrapped = super::wrap(&format!("See {path} now"), Some(30), "", "  ");
        assert_eq!(wrapped, format!("See\n  {path}\n  now\n"));
    }
}

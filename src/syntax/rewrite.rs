//! Edits to a tree of JSON or YAML that keep its layout. Each gives `None` where it could lose a
//! comment, or where the text is not what the tree holds, as behind an alias.

use super::edit::Edit;
use super::yaml::{self, Node, Quirks};
use super::{Span, text};

/// One level of indent in YAML, which is also the width of `- `.
const BLOCK_STEP: &str = "  ";

/// `text` as a string of JSON, which YAML reads the same.
pub fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Gives a string the text `new`, in the quotes that it has where those can hold it.
pub fn scalar(source: &str, node: &Node, new: &str) -> Option<Edit> {
    let (old, written) = (node.string()?, source.get(node.span.clone())?);
    let with = if written.starts_with('"') && !old.ends_with('\n') {
        string(new)
    } else if written.starts_with('\'') && !new.contains('\n') {
        format!("'{}'", new.replace('\'', "''"))
    } else if !node.plain {
        // A block holds its text as it is.
        return Edit::within(source, &node.span, old.trim_end(), new.trim_end());
    } else if written != old {
        return None;
    } else if reads_back(new) {
        new.to_owned()
    } else {
        yaml::quote(new)
    };
    Some(Edit::new(node.span.clone(), with))
}

fn reads_back(plain: &str) -> bool {
    let read = yaml::parse(plain, Quirks::NONE, |at| at).ok().flatten();
    read.is_some_and(|node| node.string() == Some(plain))
}

/// A map or a list, as it is written.
pub struct Layout<'a> {
    source: &'a str,
    /// In brackets, as all of JSON is.
    is_flow: bool,
    /// Each pair or item.
    parts: Vec<Span>,
    /// The line end and the indent before each part. Empty where they share a line.
    line_break: String,
    /// One more level of indent.
    step: String,
}

impl<'a> Layout<'a> {
    pub fn of(source: &'a str, node: &Node) -> Option<Self> {
        let pairs = node.pairs().iter();
        let pairs = pairs.map(|(key, value)| key.span.start..end_of(source, value));
        let items = node
            .list()
            .iter()
            .map(|item| item.span.start..end_of(source, item));
        let parts: Vec<Span> = pairs.chain(items).collect();
        let is_blank = |gap: Span| {
            let gap = source.get(gap);
            gap.is_some_and(|gap| gap.trim().is_empty() || gap.trim() == ",")
        };
        let is_bare = parts.iter().all(|part| source.get(part.clone()).is_some())
            && parts
                .windows(2)
                .all(|two| is_blank(two[0].end..two[1].start));
        let (first, last) = (parts.first().filter(|_| is_bare)?, parts.last()?);
        let is_flow = is_flow(source, node);
        let line = text::line_around(source, &(first.start..first.start), source.len());
        let before = &source[line.start..first.start];
        let line_end = if source.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let (line_break, step) = if !is_flow {
            let indent = " ".repeat(before.chars().count());
            (format!("{line_end}{indent}"), BLOCK_STEP)
        } else if before.trim().is_empty() {
            let closing = source
                .get(last.end..node.span.end - 1)?
                .rsplit('\n')
                .next()?;
            let step = before.strip_prefix(closing).unwrap_or(BLOCK_STEP);
            (format!("{line_end}{before}"), step)
        } else {
            (String::new(), "")
        };
        Some(Self {
            source,
            is_flow,
            parts,
            line_break,
            step: step.to_owned(),
        })
    }

    /// Puts `key`, with the text `value`, before the first pair.
    pub fn prepend(&self, key: &str, value: &str) -> Edit {
        let value = if self.is_flow || !reads_back(value) {
            string(value)
        } else {
            value.to_owned()
        };
        let start = self.parts[0].start;
        let pair = format!("{}: {value}{}", self.key(key), self.separator(0));
        Edit::new(start..start, pair)
    }

    /// Puts a pair or an item, as it is `written`, after the last.
    pub fn append(&self, written: &str) -> Edit {
        let end = self.parts[self.parts.len() - 1].end;
        Edit::new(end..end, format!("{}{written}", self.separator(0)))
    }

    /// Removes the part at `index`, unless it is the only one.
    pub fn remove(&self, index: usize) -> Option<Edit> {
        let own = self.parts.get(index)?;
        let span = match self.parts.get(index + 1) {
            Some(next) => own.start..next.start,
            None => self.parts.get(index.checked_sub(1)?)?.end..own.end,
        };
        Some(Edit::new(span, ""))
    }

    /// Moves the pairs whose index `is_moved` under a new `key`: as a map, or `in_list` as the one
    /// item of a list.
    pub fn nest(&self, key: &str, in_list: bool, is_moved: impl Fn(usize) -> bool) -> Edit {
        let depth = 1 + usize::from(in_list);
        let indent = self.step.repeat(depth);
        let (mut kept, mut moved) = (Vec::new(), Vec::new());
        for (index, part) in self.parts.iter().enumerate() {
            let written = &self.source[part.clone()];
            if is_moved(index) {
                moved.push(indent_later_lines(written, &indent));
            } else {
                kept.push(written.to_owned());
            }
        }
        let moved = moved.join(&self.separator(depth));
        let [outer, first, second] = [0, 1, 2].map(|depth| self.new_line(depth));
        let value = match (self.is_flow, in_list) {
            (true, true) => format!(" [{first}{{{second}{moved}{first}}}{outer}]"),
            (true, false) => format!(" {{{first}{moved}{outer}}}"),
            (false, true) => format!("{first}- {moved}"),
            (false, false) => format!("{first}{moved}"),
        };
        kept.push(format!("{}:{value}", self.key(key)));
        let whole = self.parts[0].start..self.parts[self.parts.len() - 1].end;
        Edit::new(whole, kept.join(&self.separator(0)))
    }

    fn key(&self, name: &str) -> String {
        if self.is_flow {
            string(name)
        } else {
            name.to_owned()
        }
    }

    fn new_line(&self, depth: usize) -> String {
        format!("{}{}", self.line_break, self.step.repeat(depth))
    }

    /// What stands between two parts that are `depth` levels further in.
    fn separator(&self, depth: usize) -> String {
        match (self.is_flow, self.new_line(depth)) {
            (true, line) if line.is_empty() => ", ".to_owned(),
            (true, line) => format!(",{line}"),
            (false, line) => line,
        }
    }
}

/// Blank lines stay blank.
fn indent_later_lines(text: &str, indent: &str) -> String {
    let mut lines = text.split_inclusive('\n');
    let mut indented = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        if !line.trim_end_matches(['\r', '\n']).is_empty() {
            indented.push_str(indent);
        }
        indented.push_str(line);
    }
    indented
}

fn is_flow(source: &str, node: &Node) -> bool {
    let written = source.get(node.span.clone()).unwrap_or_default();
    written.starts_with(['{', '[']) && written.ends_with(['}', ']'])
}

/// Where the last word of `node` ends. A block's span may run on to the next key.
fn end_of(source: &str, node: &Node) -> usize {
    let last = node
        .pairs()
        .last()
        .map(|(_, value)| value)
        .or(node.list().last());
    match last.filter(|_| !is_flow(source, node)) {
        Some(last) => end_of(source, last),
        None => {
            node.span.start
                + source
                    .get(node.span.clone())
                    .unwrap_or_default()
                    .trim_end()
                    .len()
        }
    }
}

/// The nodes from `root` down to the key or the value that is at `span`. Empty if none is.
pub fn way_to<'n>(root: &'n Node, span: &Span) -> Vec<&'n Node> {
    let mut way = vec![root];
    loop {
        let node = way[way.len() - 1];
        let pairs = node.pairs().iter().flat_map(|(key, value)| [key, value]);
        let mut inside = pairs.chain(node.list());
        match inside.find(|part| part.span.start <= span.start && span.end <= part.span.end) {
            Some(part) => way.push(part),
            None if node.span == *span => return way,
            None => return Vec::new(),
        }
        if way[way.len() - 1].span == *span {
            return way;
        }
    }
}

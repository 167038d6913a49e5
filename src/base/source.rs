//! Texts that users wrote, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A rule file, an analysis or an expression from the command line.
#[derive(Debug)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    pub text: String,
    /// It is one cell of a spreadsheet, whose name says where, so it has no lines to count.
    pub is_cell: bool,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), is_cell: false })
    }

    pub fn cell(name: String, text: &str) -> Arc<Self> {
        Arc::new(Self { name, text: text.into(), is_cell: true })
    }
}

/// A stretch of a source.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn whole(source: &Arc<Source>) -> Self {
        Self { source: source.clone(), range: 0..source.text.len() }
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// The text on one line, for quoting in a sentence.
    pub fn one_line(&self) -> String {
        self.text().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Another stretch of the same source.
    pub fn at(&self, range: Range<usize>) -> Self {
        Self { source: self.source.clone(), range }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(&self, last: &Span) -> Self {
        self.at(self.range.start..last.range.end)
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.source.text[..self.range.start].matches('\n').count() + 1
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.range == other.range
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.source.is_cell {
            f.write_str(&self.source.name)
        } else {
            write!(f, "{}:{}", self.source.name, self.line())
        }
    }
}

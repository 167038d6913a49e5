//! The one error type: what went wrong, where, and what to do about it.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Span, words};

/// A result whose failure is an oddsmith [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A mistake in an argument, a rule or a file.
    Input,
    /// A failure of the machine, such as a full disk, or of a cross-check.
    Machine,
}

/// A failure, which displays as a message for a designer, with the line at fault marked.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    span: Option<Span>,
    notes: Vec<String>,
    help: Option<String>,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The first line of the message, without place or advice.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    fn of_kind(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details { kind, message, span: None, notes: Vec::new(), help: None }))
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Input, message.into())
    }

    pub(crate) fn machine(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Machine, message.into())
    }

    pub(crate) fn at(span: &Span, message: impl Into<String>) -> Self {
        Self::input(message).or_at(span)
    }

    pub(crate) fn has_place(&self) -> bool {
        self.0.span.is_some()
    }

    /// Gives the error a place, unless it has one.
    pub(crate) fn or_at(mut self, span: &Span) -> Self {
        self.0.span.get_or_insert_with(|| span.clone());
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Offers the choice nearest to a misspelt word, or else lists the choices.
    pub(crate) fn suggest<S: AsRef<str>>(
        self,
        typed: &str,
        choices: impl IntoIterator<Item = S>,
    ) -> Self {
        let choices: Vec<S> = choices.into_iter().collect();
        let choices: Vec<&str> = choices.iter().map(AsRef::as_ref).collect();
        match words::nearest(typed, &choices) {
            Some(nearest) => self.help(format!("did you mean `{nearest}`?")),
            None if choices.is_empty() => self,
            None => self.help(format!("choose from {}", words::quoted_list(&choices))),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, span, notes, help, .. } = &*self.0;
        let mut group = Group::with_title(Level::ERROR.primary_title(words::printable(message)));
        if let Some(cell) = span.as_ref().filter(|span| span.source.is_cell) {
            group = group.element(Origin::path(&cell.source.name));
        } else if let Some(Span { source, range }) = span {
            let marked = AnnotationKind::Primary.span(range.clone());
            group =
                group.element(Snippet::source(&source.text).path(&source.name).annotation(marked));
        }
        let notes = notes.iter().map(|note| Level::NOTE.message(words::printable(note)));
        let help = help.iter().map(|help| Level::HELP.message(words::printable(help)));
        let rendered = Renderer::plain().render(&[group.elements(notes.chain(help))]);
        let lines: Vec<String> = rendered.lines().map(words::printable).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

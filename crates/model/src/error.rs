//! The one error type: what went wrong, where, and what to do about it.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::play::Chooser;
use crate::source::{Place, SourceKind, Span};
use crate::{limits, words};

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
    /// Nobody's: the run was cancelled.
    Cancelled,
}

/// The errors that code tells apart, or whose advice each front end puts in its own terms.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ErrorCode {
    /// A number, list or plan has outgrown what an engine can hold.
    OverCapacity,
    /// A rule is nested too deeply, or has too many parts, to be read any further.
    TooDeep,
    /// It follows from a mistake that is reported already.
    Consequence,
    TooLargeToSolve,
    /// Best play cannot be worked out, but these sides could play by habit.
    TooManySituations(Vec<Chooser>),
    TooManyRows,
    TooManyValues,
    ThreadsRefused,
    EnginesDisagree,
    UnpairedTargets,
    UnknownRule,
    /// A request lacks a key, whose value might be as in the example.
    MissingKey {
        key: &'static str,
        example: &'static str,
    },
    AnalysisAsRule,
    /// What is no parameter of the rule is a key of the request.
    KeyAmongParameters {
        key: String,
    },
    /// A measure or condition uses a name that this rule lacks.
    UnknownName {
        rule: String,
    },
}

/// One step of the way from the top of a request to one of its values.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PathStep {
    Key(String),
    Item(usize),
    /// The last key is itself at fault, and not its value.
    KeyItself,
}

/// A failure, which displays as a message for a designer, with the line at fault marked.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    code: Option<ErrorCode>,
    message: String,
    span: Option<Span>,
    /// The value in the request that led to it, by its keys and in the request's text.
    path: Vec<PathStep>,
    given_at: Option<Span>,
    notes: Vec<String>,
    help: Option<String>,
    others: Vec<Error>,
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

    /// What to do about it.
    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Its circumstances, such as the cell in which it arose.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The further mistakes that were found in the same rule. It displays them too.
    pub fn others(&self) -> &[Error] {
        &self.0.others
    }

    /// Where the mistake stands, if it stands in a text.
    pub fn place(&self) -> Option<Place> {
        let in_file = self.0.span.as_ref().filter(|span| span.source.kind != SourceKind::Snippet);
        in_file.or(self.0.given_at.as_ref()).or(self.0.span.as_ref()).map(Span::place)
    }

    /// The value in the request that led to it, as in `sweep.bonus` or `compare[0].change[1]`.
    pub fn key(&self) -> Option<String> {
        let steps = self.0.path.iter().enumerate().map(|(depth, step)| match step {
            PathStep::Key(key) if depth == 0 => key.clone(),
            PathStep::Key(key) => format!(".{key}"),
            PathStep::Item(index) => format!("[{index}]"),
            PathStep::KeyItself => String::new(),
        });
        (!self.0.path.is_empty()).then(|| steps.collect())
    }
}

/// For the crates of this workspace.
#[doc(hidden)]
impl Error {
    fn of_kind(kind: ErrorKind, message: String) -> Self {
        let (path, notes, others) = (Vec::new(), Vec::new(), Vec::new());
        let (code, span, given_at, help) = (None, None, None, None);
        Self(Box::new(Details { kind, code, message, span, path, given_at, notes, help, others }))
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Input, message.into())
    }

    pub fn machine(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Machine, message.into())
    }

    /// Fails with the first of these, which holds the others.
    pub fn all_of(mistakes: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut distinct: Vec<Self> = Vec::new();
        for mut mistake in mistakes {
            let others = std::mem::take(&mut mistake.0.others);
            for mistake in [mistake].into_iter().chain(others) {
                // A function is checked once for each call.
                let is_known = |known: &Self| known.0.span == mistake.0.span;
                if distinct.len() < limits::MISTAKES && !distinct.iter().any(is_known) {
                    distinct.push(mistake);
                }
            }
        }
        let file = distinct.first().and_then(Self::place).map(|place| place.file);
        distinct.sort_by_cached_key(|mistake| {
            mistake.place().map(|it| (Some(&it.file) != file.as_ref(), it.file, it.line, it.column))
        });
        let mut all = distinct.into_iter();
        let Some(mut first) = all.next() else { return Ok(()) };
        first.0.others = all.collect();
        Err(first)
    }

    pub fn cancelled() -> Self {
        Self::of_kind(ErrorKind::Cancelled, "the run was cancelled".into())
    }

    pub fn missing_key(key: &'static str, example: &'static str) -> Self {
        let error = Self::input(format!("the key `{key}` is missing"))
            .help(format!("give it a value such as {example}"));
        error.coded(ErrorCode::MissingKey { key, example }).under(PathStep::Key(key.into()))
    }

    pub fn at(span: &Span, message: impl Into<String>) -> Self {
        Self::input(message).or_at(span)
    }

    /// Gives the error a place, unless it has one.
    pub fn or_at(mut self, span: &Span) -> Self {
        self.0.span.get_or_insert_with(|| span.clone());
        self
    }

    pub fn code(&self) -> Option<&ErrorCode> {
        self.0.code.as_ref()
    }

    pub fn coded(mut self, code: ErrorCode) -> Self {
        self.0.code = Some(code);
        self
    }

    pub fn path(&self) -> &[PathStep] {
        &self.0.path
    }

    /// Errors travel outwards, so each step goes in front.
    pub fn under(mut self, step: PathStep) -> Self {
        self.0.path.insert(0, step);
        self
    }

    /// Blames a value in the request's text. An error with a place of its own gets a note of it.
    pub fn given_at(mut self, key: &str, value: &Span) -> Self {
        self.0.given_at = Some(value.clone());
        match self.0.span {
            Some(_) => self.note(format!("from `{key}` at {value:?}")),
            None => self.or_at(value),
        }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Offers the choice nearest to a misspelt word, or else lists the choices.
    pub fn suggest<S: AsRef<str>>(self, typed: &str, choices: impl IntoIterator<Item = S>) -> Self {
        let choices: Vec<S> = choices.into_iter().collect();
        let choices: Vec<&str> = choices.iter().map(AsRef::as_ref).collect();
        match words::nearest(typed, &choices) {
            Some(nearest) => self.help(format!("did you mean `{nearest}`?")),
            None if choices.is_empty() => self,
            None => self.help(format!("choose from {}", words::quoted_list(&choices))),
        }
    }
}

/// Says which value of a request a failure is due to.
pub trait Blame: Sized {
    fn under(self, step: PathStep) -> Self;

    fn under_key(self, key: &str) -> Self {
        self.under(PathStep::Key(key.to_owned()))
    }

    /// For a mistake in the key, and not in its value.
    fn at_key(self, key: &str) -> Self {
        self.under(PathStep::KeyItself).under_key(key)
    }

    /// For one item of the list under a key.
    fn under_item(self, key: &str, index: usize) -> Self {
        self.under(PathStep::Item(index)).under_key(key)
    }
}

impl<T> Blame for Result<T> {
    fn under(self, step: PathStep) -> Self {
        self.map_err(|error| error.under(step))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, span, notes, help, others, .. } = &*self.0;
        let mut group = Group::with_title(Level::ERROR.primary_title(words::printable(message)));
        if let Some(cell) = span.as_ref().filter(|span| span.source.is_cell()) {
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
        f.write_str(&lines.join("\n"))?;
        others.iter().try_for_each(|other| write!(f, "\n\n{other}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
